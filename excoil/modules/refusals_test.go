package modules_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

func faultyFields(e *excoil.Error) []string {
	var names []string
	for _, d := range e.Details {
		names = append(names, d.Field)
	}
	return names
}

func TestBadInputIsRefusedByField(t *testing.T) {
	const (
		chilled, hot, cooler = excoil.ChilledWater, excoil.HotWater, excoil.DryCooler
		steam, evap, cond    = excoil.Steam, excoil.DXEvaporator, excoil.DXCondenser
		invalid, limit       = excoil.InvalidInput, excoil.LimitExceeded
		outside, unreachable = excoil.OutOfRange, excoil.Unreachable
	)
	fan := []fields{{"Vdot_m3_s": 0.1, "dP_Pa": 900}, {"Vdot_m3_s": 0.2, "dP_Pa": 800}}
	for _, bad := range []struct {
		module  excoil.Module
		changes fields
		code    excoil.Code
		fields  []string
		says    string
	}{
		{chilled, fields{"air.T_in_C": nil, "water.T_in_C": nil, "geometry.fpi": nil, "geometry.tube_wall_m": 0.005},
			invalid, []string{"air.T_in_C", "water.T_in_C", "geometry.fpi", "geometry.tube_wall_m"}, "required"},
		{chilled, fields{"air.RH_in": nil, "air.rh_in": 0.5, "water.mdot_kg_s": "1"},
			invalid, []string{"air.rh_in", "air.RH_in", "water.mdot_kg_s"}, "RH_in"},
		{chilled, fields{"air.RH_in": nil, "air.Twb_in_C": 31}, invalid, []string{"air.Twb_in_C"}, "dry bulb"},
		{chilled, fields{"air.RH_in": nil, "air.Twb_in_C": 2}, invalid, []string{"air.Twb_in_C"}, "dry air"},
		{chilled, fields{"air.RH_in": nil, "air.W_in_kg_kg": 0.05}, invalid, []string{"air.W_in_kg_kg"}, "saturation"},
		{chilled, fields{"air.T_in_C": 120}, outside, []string{"air.RH_in"}, "1 kg"},
		{chilled, fields{"air.v_face_m_s": 500}, outside, []string{"air.v_face_m_s"}, "face velocity"},
		{chilled, fields{"air.velocity_profile": []int{0, 0}}, invalid, []string{"air.velocity_profile"}, "some air"},
		{chilled, fields{"water.T_in_C": -6}, outside, []string{"water.T_in_C"}, "freezing"},
		{chilled, fields{"water.glycol_pct": 30}, invalid, []string{"water.glycol_type"}, "ethylene"},
		{chilled, fields{"water.mdot_kg_s": nil}, invalid, []string{"water.mdot_kg_s"}, "T_out_C"},
		{chilled, fields{"water.mdot_kg_s": 900}, outside, []string{"water.mdot_kg_s"}, "m/s"},
		{chilled, fields{"water.mdot_kg_s": nil, "water.T_out_C": 30}, unreachable, []string{"water.T_out_C"}, "between"},
		{chilled, fields{"mode": "BALANCE"}, invalid, []string{"mode"}, "SIZING"},
		{chilled, fields{"mode": "SIZING"}, invalid, []string{"target"}, "Q_total_W"},
		{chilled, fields{"solve_for": "fpi", "target.Q_total_W": 1}, invalid, []string{"solve_for", "target"}, "SIZING"},
		{chilled, fields{"mode": "SIZING", "target.air_T_out_C": 5}, unreachable, []string{"target.air_T_out_C"}, "7 °C"},
		{hot, fields{"geometry.rows": 17, "geometry.tubes_per_row": 1000}, limit, []string{"geometry.tubes_per_row"}, "16384"},
		{hot, fields{"geometry.rows": 65, "solver.segments": 201}, limit, []string{"geometry.rows", "solver.segments"}, "200"},
		{hot, fields{"geometry.fin_thickness_m": 0.003}, invalid, []string{"geometry.fin_thickness_m"}, "gap"},
		{hot, fields{"geometry.pitch_longitudinal_m": 0.0101}, invalid, []string{"geometry.pitch_longitudinal_m"}, "collar"},
		{hot, fields{"frost.thickness_m": 0.002}, invalid, []string{"frost.thickness_m", "frost.density_kg_m3"}, "blocks"},
		{hot, fields{"circuitry.circuits": 97}, invalid, []string{"circuitry.circuits"}, "96 tubes"},
		{hot, fields{"circuitry.passes": 13}, invalid, []string{"circuitry.passes"}, "96 tubes"},
		{hot, connections([]int{0, 1, 2}, []int{1, 2}), invalid, []string{"circuitry.to"}, "pair"},
		{hot, connections([]int{0, 1, 2, 3, 3}, []int{1, 2, 3, 2, 0}), invalid, []string{"circuitry"}, "loop"},
		{hot, connections([]int{0, 1, 5}, []int{1, 2, 0}), invalid, []string{"circuitry"}, "dead end at tube 2"},
		{hot, connections([]int{0, 97}, []int{97, 0}), invalid, []string{"circuitry"}, "96 tubes"},
		{cooler, fields{"air.v_face_m_s": nil, "air.fan_curve": fan}, invalid, []string{"air.fan_curve"}, "dry cooler"},
		{steam, fields{"steam.P_steam_kPa": -102}, outside, []string{"steam.P_steam_kPa"}, "steam data"},
		{steam, fields{"air.T_in_C": 130, "air.RH_in": nil}, invalid, []string{"steam.P_steam_kPa"}, "cannot heat"},
		{steam, fields{"mode": "SIZING"}, invalid, []string{"steam.Q_target_W"}, "required"},
		{evap, fields{"ref.mdot_ref_kg_s": 0}, invalid, []string{"ref.mdot_ref_kg_s"}, ""},
		{evap, fields{"ref.superheat_K": 5}, invalid, []string{"ref.superheat_K"}, "result"},
		{evap, fields{"mode": "BALANCE", "ref.mdot_ref_kg_s": nil}, invalid, []string{"ref.superheat_K"}, "required"},
		{evap, fields{"mode": "BALANCE", "ref.mdot_ref_kg_s": nil, "ref.superheat_K": 25}, unreachable, []string{"ref.superheat_K"}, "20 K"},
		{evap, fields{"ref.refrigerant": "R41OA", "ref.T_evap_C": nil}, invalid, []string{"ref.refrigerant", "ref.T_evap_C"}, "R410A"},
		{evap, fields{"ref.T_evap_C": -140}, outside, []string{"ref.T_evap_C"}, "dew points"},
		{evap, fields{"ref.x_in": nil, "ref.h_in_J_kg": 265}, outside, []string{"ref.h_in_J_kg"}, "IIR"},
		{evap, fields{"ref.x_in": nil, "ref.T_liquid_C": 90}, outside, []string{"ref.T_liquid_C"}, "bubble points"},
		{cond, fields{"ref.T_in_C": 30}, invalid, []string{"ref.T_in_C"}, "dew point"},
		{cond, fields{"ref.T_cond_C": nil, "ref.P_in_Pa": 4.78e6}, outside, []string{"ref.P_in_Pa"}, "pressures"},
	} {
		c := standard(bad.module).with(bad.changes)
		refused := c.refusal(t)
		assert.Equal(t, bad.code, refused.Code, refused)
		assert.ElementsMatch(t, bad.fields, faultyFields(refused), refused)
		assert.Contains(t, refused.Message, bad.says)
		assert.Equal(t, refused, modules.Validate(string(c.module), c.json()))
	}
}

func TestCoilsThatCannotRunNameTheCause(t *testing.T) {
	weakFan := []fields{{"Vdot_m3_s": 2, "dP_Pa": 5}, {"Vdot_m3_s": 3, "dP_Pa": 0}}
	for field, c := range map[string]coil{
		"ref.mdot_ref_kg_s": standard(excoil.DXCondenser).with(fields{"circuitry.circuits": 1, "ref.mdot_ref_kg_s": 0.5}),
		"steam.P_steam_kPa": standard(excoil.Steam).with(fields{"circuitry.circuits": 1}),
		"water.mdot_kg_s":   standard(excoil.HotWater).with(fields{"air.T_in_C": -30, "water.mdot_kg_s": 0.02}),
		"air.v_face_m_s":    standard(excoil.HotWater).with(fields{"air.v_face_m_s": 45, "geometry.rows": 64}),
		"air.fan_curve":     standard(excoil.HotWater).with(fields{"air.v_face_m_s": nil, "air.fan_curve": weakFan}),
	} {
		require.NoError(t, modules.Validate(string(c.module), c.json()))
		refused := c.refusal(t)
		assert.Equal(t, excoil.OutOfRange, refused.Code, refused)
		assert.Equal(t, []string{field}, faultyFields(refused))
	}
}

func TestTooManySegmentsInAllAreRefused(t *testing.T) {
	vast := standard(excoil.HotWater).with(unevenAir).with(fields{"geometry.tubes_per_row": 700, "solver.segments": 200})
	refused := vast.refusal(t)
	assert.Equal(t, excoil.LimitExceeded, refused.Code)
	assert.Equal(t, []string{"solver.segments"}, faultyFields(refused))
}

// Leaving out or garbling any one field must be an error or a result, and never a panic.
func TestEveryFieldMayBeAbsentOrAbsurd(t *testing.T) {
	for _, module := range allModules {
		for _, c := range []coil{standard(module), balanced(standard(module)).with(fields{"mode": "SIZING", dutyField(module): 1e4})} {
			for path := range c.inputs {
				for _, value := range []any{nil, 0, -1, 1e-300, 1e300, "x"} {
					if result, err := c.with(fields{path: value}).try(); err == nil {
						_, err = json.Marshal(result)
						assert.NoError(t, err, "%s = %v", path, value)
					}
				}
			}
		}
	}
}

func TestUnknownModule(t *testing.T) {
	refused := coil{module: "chiled_water"}.refusal(t)
	assert.Equal(t, excoil.UnsupportedModule, refused.Code)
	assert.Contains(t, refused.Message, "did you mean chilled_water")
}
