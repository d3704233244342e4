package modules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
)

// balanced turns a refrigerant coil's flow into a condition on its outlet.
func balanced(c coil) coil {
	switch c.module { //nolint:exhaustive // The others have no such mode.
	case excoil.DXEvaporator:
		return c.with(fields{"mode": "BALANCE", "ref.mdot_ref_kg_s": nil, "ref.superheat_K": 4})
	case excoil.DXCondenser:
		return c.with(fields{"mode": "BALANCE", "ref.mdot_ref_kg_s": nil, "ref.subcooling_K": 2})
	}
	return c
}

// unknowns gives the input that each solve_for stands for.
func unknowns(module excoil.Module) map[string]string {
	all := map[string]string{"rows": "geometry.rows", "tube_length_m": "geometry.tube_length_m", "fpi": "geometry.fpi"}
	switch module {
	case excoil.ChilledWater, excoil.HotWater:
		all["tube_flow"] = "water.mdot_kg_s"
	case excoil.DXEvaporator:
		all["T_sat"] = "ref.T_evap_C"
	case excoil.DXCondenser:
		all["T_sat"] = "ref.T_cond_C"
	case excoil.Steam:
		all["P_steam_kPa"] = "steam.P_steam_kPa"
	case excoil.DryCooler:
	}
	return all
}

func solved(input string, r *excoil.Performance) any {
	switch input {
	case "geometry.rows":
		return r.Geometry.Rows
	case "geometry.tube_length_m":
		return r.Geometry.TubeLength
	case "geometry.fpi":
		return r.Geometry.FPI
	case "water.mdot_kg_s":
		return r.Tube.MassFlow
	case "steam.P_steam_kPa":
		return *r.Tube.SteamGauge
	}
	return r.Tube.TSat
}

func dutyField(module excoil.Module) string {
	switch module { //nolint:exhaustive // The liquids share the default.
	case excoil.DXEvaporator, excoil.DXCondenser:
		return "ref.Q_target_W"
	case excoil.Steam:
		return "steam.Q_target_W"
	}
	return "target.Q_total_W"
}

// Each target is a little under what the random coil does, and so can be met.
func TestSizedCoilsRateBackToTheirTarget(t *testing.T) {
	t.Parallel()
	eachCoil(ordinary, func(c coil) {
		c = balanced(c)
		target := 0.93 * c.rate(t).QTotal
		for unknown, input := range unknowns(c.module) {
			sizing := c.with(fields{"mode": "SIZING", "solve_for": unknown, input: nil, dutyField(c.module): target})
			result := sizing.calculate(t)
			sized := &result.Results
			again := c.with(fields{input: solved(input, sized)}).rate(t)
			assert.InEpsilon(t, sized.QTotal, again.QTotal, 5e-4, sizing)
			assert.InDelta(t, 100*(again.QTotal/target-1), *sized.Margin, 0.06, sizing)
			switch rows := sized.Geometry.Rows; {
			case slices.Contains(result.Flags, "target_exceeded"):
				assert.Greater(t, again.QTotal, target, sizing)
			case unknown != "rows":
				assert.InEpsilon(t, target, again.QTotal, 5e-4, sizing)
			default:
				assert.GreaterOrEqual(t, again.QTotal, target*(1-1e-4), sizing)
				for fewer := rows - 1; fewer*sized.Geometry.TubesPerRow >= int(c.number("circuitry.circuits")); fewer-- {
					assert.Less(t, c.with(fields{input: fewer}).rate(t).QTotal, target, sizing)
				}
			}
		}
	})
}

func TestSearchesTakeTheSweepsOfFewRatings(t *testing.T) {
	t.Parallel()
	sweeps := map[string]int{}
	eachCoil(ordinary, func(c coil) {
		if _, ok := c.inputs["ref.refrigerant"]; !ok {
			return
		}
		balance := balanced(c).rate(t)
		sweeps["RATING"] += c.with(fields{"ref.mdot_ref_kg_s": balance.Tube.MassFlow}).rate(t).Solver.Sweeps
		sweeps["BALANCE"] += balance.Solver.Sweeps
		for unknown, input := range unknowns(c.module) {
			sizing := fields{"mode": "SIZING", "solve_for": unknown, input: nil, dutyField(c.module): 0.93 * balance.QTotal}
			sweeps[unknown] += balanced(c).with(sizing).rate(t).Solver.Sweeps
		}
	})
	for search, count := range sweeps {
		assert.Less(t, count, 5*sweeps["RATING"], search)
	}
}

func TestRowsThatBarelyMeetTheTargetAreEnough(t *testing.T) {
	for _, module := range []excoil.Module{excoil.DXEvaporator, excoil.DXCondenser} {
		c := balanced(standard(module)).with(fields{"circuitry.circuits": 3, "geometry.rows": 2})
		for share, rows := range map[float64]int{0.9995: 2, 1.0005: 3} {
			sizing := c.with(fields{"mode": "SIZING", "geometry.rows": nil, "ref.Q_target_W": share * c.rate(t).QTotal})
			assert.Equal(t, rows, sizing.rate(t).Geometry.Rows, sizing)
		}
	}
}

func TestSizingWarnsOfAnotherFlowWithTheSameSuperheat(t *testing.T) {
	c := standard(excoil.DXEvaporator).with(fields{
		"mode": "BALANCE", "geometry.rows": 5, "geometry.fpi": 10, "geometry.fin_type": "wavy", "circuitry.circuits": 2, "circuitry.flow": "parallel",
		"air.RH_in": 0.601, "air.v_face_m_s": 1.98, "ref.refrigerant": "R134a", "ref.T_evap_C": 11.9, "ref.superheat_K": 10.4,
		"ref.x_in": nil, "ref.T_liquid_C": 40, "ref.mdot_ref_kg_s": nil,
	})
	sized := c.with(fields{"mode": "SIZING", "solve_for": "tube_length_m", "ref.Q_target_W": 6834}).calculate(t)
	require.Less(t, c.with(fields{"geometry.tube_length_m": sized.Results.Geometry.TubeLength}).rate(t).QTotal, 0.9*6834)
	assert.Contains(t, sized.Flags, "several_flows")
}

func TestBalancedFlowRatesBackToItsOutlet(t *testing.T) {
	t.Parallel()
	eachCoil(ordinary, func(c coil) {
		if _, ok := c.inputs["ref.refrigerant"]; ok {
			b := balanced(c)
			again := c.with(fields{"ref.mdot_ref_kg_s": b.rate(t).Tube.MassFlow}).rate(t)
			assert.InDelta(t, b.number("ref.superheat_K"), again.Tube.Superheat, 0.03, b)
			assert.InDelta(t, b.number("ref.subcooling_K"), again.Tube.Subcooling, 0.03, b)
		}
	})
}

func TestEveryLiquidTarget(t *testing.T) {
	measures := map[string]func(*excoil.Performance) float64{
		"Q_sensible_W":  func(r *excoil.Performance) float64 { return r.QSensible },
		"air_T_out_C":   func(r *excoil.Performance) float64 { return r.Air.TOut },
		"air_Twb_out_C": func(r *excoil.Performance) float64 { return r.Air.TwbOut },
		"tube_T_out_C":  func(r *excoil.Performance) float64 { return r.Tube.TOut },
	}
	for _, module := range []excoil.Module{excoil.ChilledWater, excoil.HotWater, excoil.DryCooler} {
		known := standard(module).rate(t)
		for target, measure := range measures {
			for unknown, input := range unknowns(module) {
				sizing := standard(module).with(fields{"mode": "SIZING", "solve_for": unknown, input: nil, "target." + target: measure(known)})
				assert.InEpsilon(t, standard(module).number(input), solved(input, sizing.rate(t)), 2e-3, sizing)
			}
		}
	}
}

func TestLeavingWaterTemperatureSetsTheFlow(t *testing.T) {
	byTemperature := standard(excoil.ChilledWater).with(fields{"water.mdot_kg_s": nil, "water.T_out_C": 12})
	r := byTemperature.rate(t)
	assert.InDelta(t, 12, standard(excoil.ChilledWater).with(fields{"water.mdot_kg_s": r.Tube.MassFlow}).rate(t).Tube.TOut, 1e-3)

	sized := byTemperature.with(fields{"mode": "SIZING", "solve_for": "tube_length_m", "target.Q_total_W": 30e3}).rate(t)
	assert.InDelta(t, 12, sized.Tube.TOut, 1e-3)
	assert.InEpsilon(t, 30e3/(4196*5), sized.Tube.MassFlow, 1e-3)
}

func TestUnreachableTargetsGiveTheMostThatIsPossible(t *testing.T) {
	for _, module := range allModules {
		for unknown := range unknowns(module) {
			sizing := balanced(standard(module)).with(fields{"mode": "SIZING", "solve_for": unknown, dutyField(module): 1e8})
			refused := sizing.refusal(t)
			assert.Equal(t, excoil.Unreachable, refused.Code, sizing)
			assert.Equal(t, dutyField(module), refused.Details[0].Field)
			_, rest, found := strings.Cut(refused.Message, "the most that is possible is ")
			require.True(t, found, refused.Message)
			var most float64
			_, err := fmt.Sscan(rest, &most)
			require.NoError(t, err)
			assert.InEpsilon(t, 0.99*most, sizing.with(fields{dutyField(module): 0.99 * most}).rate(t).QTotal, 0.011, sizing)
			assert.Equal(t, excoil.Unreachable, sizing.with(fields{dutyField(module): 1.01 * most}).refusal(t).Code, sizing)
		}
	}
}

func TestFanCurveSetsTheAirFlow(t *testing.T) {
	fan := fields{"air.v_face_m_s": nil, "air.fan_curve": []fields{
		{"Vdot_m3_s": 0, "dP_Pa": 200}, {"Vdot_m3_s": 1, "dP_Pa": 150}, {"Vdot_m3_s": 2.5, "dP_Pa": 0},
	}}
	for _, module := range []excoil.Module{excoil.ChilledWater, excoil.HotWater, excoil.Steam, excoil.DXEvaporator, excoil.DXCondenser} {
		r := balanced(standard(module)).with(fan).rate(t)
		again := balanced(standard(module)).with(fields{"air.v_face_m_s": r.Air.FaceVelocity}).rate(t)
		assert.InDelta(t, 150-100*(r.Air.VolumeFlow-1), again.Air.PressureDrop, 0.05, module)
		assert.InEpsilon(t, again.QTotal, r.QTotal, 5e-4, module)
	}
	sized := standard(excoil.ChilledWater).with(fan).with(fields{"mode": "SIZING", "solve_for": "fpi", "target.Q_total_W": 22e3}).rate(t)
	assert.InEpsilon(t, 22e3, sized.QTotal, 1e-4)
	assert.InDelta(t, 150-100*(sized.Air.VolumeFlow-1), sized.Air.PressureDrop, 0.05)

	evaporator := balanced(standard(excoil.DXEvaporator)).with(fan)
	for unknown, input := range unknowns(evaporator.module) {
		sized := evaporator.with(fields{"mode": "SIZING", "solve_for": unknown, "ref.Q_target_W": 22e3}).rate(t)
		assert.GreaterOrEqual(t, sized.QTotal, 22e3*(1-1e-4), unknown)
		assert.InEpsilon(t, sized.QTotal, evaporator.with(fields{input: solved(input, sized)}).rate(t).QTotal, 5e-4, unknown)
	}
}
