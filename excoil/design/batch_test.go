package design_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/modules"
)

const (
	handlerCoil = `"geometry": {"rows": 6, "tubes_per_row": 24, "tube_length_m": 1.2, "tube_pattern": "1/2", "fpi": 10, "fin_type": "wavy"},
		"circuitry": {"circuits": 12}`
	humidAir = `"air": {"T_in_C": 27, "RH_in": 0.5, "Vdot_m3_s": 2.2}`
	chilled  = `"water": {"T_in_C": 7, "mdot_kg_s": 2}`
	byFlow   = `"mode": "SIZING", "solve_for": "tube_flow"`
)

func handler(module string, members ...string) design.Case {
	return design.Case{Module: module, Inputs: json.RawMessage("{" + handlerCoil + "," + strings.Join(members, ",") + "}")}
}

func rateAlone(t *testing.T, c design.Case) *excoil.Performance {
	t.Helper()
	result, err := modules.Calculate(t.Context(), c.Module, c.Inputs)
	require.NoError(t, err)
	return &result.Results
}

func runBatch(t *testing.T, c design.Case, columns map[string][]any, outputs ...string) *design.Table {
	t.Helper()
	table, err := design.RunBatch(t.Context(), design.Batch{Case: c, Columns: columns, Outputs: outputs})
	require.NoError(t, err)
	return table
}

func TestEachRowIsTheCaseCalculatedAlone(t *testing.T) {
	table := runBatch(t, handler("chilled_water", humidAir, chilled), map[string][]any{
		"air.Twb_in_F":      {68, 59.0, 212, nil, 60, math.NaN()},
		"water.Vdot_m3_s":   {0.001, 0.002, 0.002, 0.002, -1, 0.002},
		"geometry.fin_type": {"plain", "slit", "plain", "plain", "plain", "plain"},
	}, "Q_total_W", "air.T_out_F", "circuits[11].Q_W", "circuits[12].Q_W", "geometry.rows", "tube.x_out", "flags")

	for row, members := range []struct {
		fins    string
		wetBulb int
		flow    float64
	}{{"plain", 20, 0.001}, {"slit", 15, 0.002}} {
		c := handler("chilled_water", fmt.Sprintf(`"air": {"T_in_C": 27, "Twb_in_C": %d, "Vdot_m3_s": 2.2}, "water": {"T_in_C": 7, "Vdot_m3_s": %g}`, members.wetBulb, members.flow))
		c.Inputs = []byte(strings.Replace(string(c.Inputs), "wavy", members.fins, 1))
		want := rateAlone(t, c)
		assert.InEpsilon(t, want.QTotal, table.Columns["Q_total_W"][row], 1e-12)
		assert.InDelta(t, 1.8*want.Air.TOut+32, table.Columns["air.T_out_F"][row], 1e-9)
		assert.InEpsilon(t, want.Circuits[11].Q, table.Columns["circuits[11].Q_W"][row], 1e-12)
	}
	assert.Equal(t, []design.Status{"ok", "ok", "INVALID_INPUT", "INVALID_INPUT", "INVALID_INPUT", "INVALID_INPUT"}, table.Status)
	assert.Equal(t, []any{6, 6, nil, nil, nil, nil}, table.Columns["geometry.rows"])
	assert.Equal(t, make([]any, 6), table.Columns["circuits[12].Q_W"])
	assert.Equal(t, make([]any, 6), table.Columns["tube.x_out"])
	assert.Contains(t, table.Columns["flags"][0], "wet")
	assert.Equal(t, []design.RowError{
		{3, "air.Twb_in_F: cannot exceed the dry bulb of 80.6 °F"},
		{4, "air.Twb_in_F: is empty"},
		{5, "water.Vdot_m3_s: must be at least 1e-12, not -1"},
		{6, "air.Twb_in_F: must be a finite number"},
	}, table.Errors)
}

func TestRowsMayGiveDifferentMembersOfAGroup(t *testing.T) {
	c := handler("chilled_water", humidAir, chilled)
	table := runBatch(t, c, map[string][]any{"air.RH_in": {0.5, nil, 0.5}, "air.Tdp_in_C": {nil, 10, 10}}, "Q_total_W")
	assert.Equal(t, []design.Status{"ok", "ok", "INVALID_INPUT"}, table.Status)
	assert.InEpsilon(t, rateAlone(t, c).QTotal, table.Columns["Q_total_W"][0], 1e-12)
}

func TestACoolingValveShutsModulatesAndSaturates(t *testing.T) {
	open := rateAlone(t, handler("chilled_water", humidAir, chilled))
	outputs := []string{"Q_total_W", "tube.mdot_kg_s", "air.T_out_C", "air.dP_Pa", "tube.T_out_C"}
	for target, values := range map[string][]any{
		"target.Q_total_W":     {0, 0.5 * open.QTotal, open.QTotal, 1.02 * open.QTotal, 1e7},
		"target.Q_sensible_W":  {0, 0.5 * open.QSensible, open.QSensible, 1.02 * open.QSensible, 1e7},
		"target.air_T_out_C":   {27, 20, open.Air.TOut, open.Air.TOut - 0.3, 5},
		"target.air_Twb_out_C": {21, 17, open.Air.TwbOut, open.Air.TwbOut - 0.3, 5},
	} {
		c := handler("chilled_water", humidAir, chilled, byFlow, `"target": {"tube_T_out_C": 12}`)
		table := runBatch(t, c, map[string][]any{target: values}, outputs...)
		require.Equal(t, []design.Status{"zero", "ok", "ok", "saturated", "saturated"}, table.Status, target)
		got := func(output, row int) any { return table.Columns[outputs[output]][row] }
		assert.Equal(t, []any{0.0, 0.0, 27.0, nil}, []any{got(0, 0), got(1, 0), got(2, 0), got(4, 0)})
		assert.InEpsilon(t, 0.8*open.Air.PressureDrop, got(3, 0), 0.2, "a dry coil still resists the air")
		assert.Less(t, got(1, 1), 2.0)
		for _, row := range []int{3, 4} {
			assert.InEpsilon(t, 2, got(1, row), 1e-12)
			assert.InEpsilon(t, open.QTotal, got(0, row), 1e-4)
		}
	}
}

func TestAValveWithNoCapSaturatesWhereSizingEnds(t *testing.T) {
	c := handler("chilled_water", humidAir, `"water": {"T_in_C": 7}`, byFlow)
	table := runBatch(t, c, map[string][]any{"target.Q_total_W": {1e6, -5}}, "tube.velocity_m_s", "margin_pct")
	assert.Equal(t, []design.Status{"saturated", "INVALID_INPUT"}, table.Status)
	assert.InEpsilon(t, 10, table.Columns["tube.velocity_m_s"][0], 0.01)
	assert.Less(t, table.Columns["margin_pct"][0], -90.0)
}

func TestAValveDoesNotOpenToHeatTheAirThatItShouldCool(t *testing.T) {
	c := handler("chilled_water", `"air": {"RH_in": 0.5, "Vdot_m3_s": 2.2}, "water": {"T_in_C": 7, "mdot_kg_s": 2}, "target": {"Q_total_W": 5000}`, byFlow)
	assert.Equal(t, []design.Status{"ok", "UNREACHABLE"}, runBatch(t, c, map[string][]any{"air.T_in_C": {27, 2}}, "Q_total_W").Status)
}

func TestAShutHeatingCoilWarnsOfFrostAndStillChecksItsRow(t *testing.T) {
	c := handler("hot_water", `"air": {"Vdot_m3_s": 2.2}, "water": {"T_in_C": 60, "Vdot_gpm": 10}`, byFlow)
	table := runBatch(t, c, map[string][]any{
		"air.T_in_C":         {25, -30, 0, -10, 10},
		"target.air_T_out_C": {20, -35, 20, 55, -999},
	}, "Q_total_W", "tube.Vdot_gpm", "flags")
	assert.Equal(t, []design.Status{"zero", "zero", "ok", "saturated", "INVALID_INPUT"}, table.Status)
	assert.Equal(t, []any{"dry", "dry freezing"}, table.Columns["flags"][:2])
	assert.InEpsilon(t, 10, table.Columns["tube.Vdot_gpm"][3], 1e-6)
	assert.Contains(t, table.Warnings, design.RowWarning{Code: "freezing", Rows: 2, FirstRow: 2,
		Message: "The flow is shut off in air below the liquid's freezing point of 0.0 °C: the coil will freeze."})
}

func TestWhatWouldFailEveryRowFailsTheBatch(t *testing.T) {
	good, one := handler("chilled_water", humidAir, chilled), []any{20}
	for want, b := range map[string]design.Batch{
		"columns: needs an input to vary":                          {Case: good},
		"columns.water.T_in_C: has 2 values, and air.T_in_C has 1": {Case: good, Columns: map[string][]any{"air.T_in_C": one, "water.T_in_C": {5, 6}}},
		"columns.air.T_in_F: is given as air.T_in_C too":           {Case: good, Columns: map[string][]any{"air.T_in_C": one, "air.T_in_F": one}},
		"did you mean air.T_in_C or water.T_in_C?":                 {Case: good, Columns: map[string][]any{"T_in_C": one}},
		"did you mean air.T_in_C or air.T_in_F?":                   {Case: good, Columns: map[string][]any{"air.T_in": one}},
		`outputs[0]: "air" is not a single value of the results`:   {Case: good, Columns: map[string][]any{"air.T_in_C": one}, Outputs: []string{"air"}},
		"water.T_in_F: must be from -76 to 392, not 500":           {Case: handler("chilled_water", humidAir, `"water": {"T_in_F": 500}`), Columns: map[string][]any{"air.T_in_C": one}},
		"water.T_in_C: is required":                                {Case: handler("chilled_water", humidAir), Columns: map[string][]any{"air.T_in_C": one}},
		"water.mdot_kg_s: is given more than once":                 {Case: handler("chilled_water", humidAir, `"water": {"T_in_C": 7, "mdot_kg_s": 1, "mdot_kg_s": 2}`), Columns: map[string][]any{"air.T_in_C": one}},
	} {
		_, err := design.RunBatch(t.Context(), b)
		require.ErrorContains(t, err, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := design.RunBatch(ctx, design.Batch{Case: good, Columns: map[string][]any{"air.T_in_C": one}})
	assert.ErrorIs(t, err, context.Canceled)
}

func ExampleRunBatch() {
	table, err := design.RunBatch(context.Background(), design.Batch{
		Case: design.Case{Module: "hot_water", Inputs: json.RawMessage(`{
			"mode": "SIZING", "solve_for": "tube_flow", "target": {"air_T_out_C": 30},
			"geometry": {"rows": 2, "tubes_per_row": 12, "tube_length_m": 0.6, "tube_pattern": "3/8", "fpi": 12, "fin_type": "plain"},
			"circuitry": {"circuits": 4},
			"air": {"v_face_m_s": 2.5},
			"water": {"T_in_C": 60, "mdot_kg_s": 0.3}
		}`)},
		Columns: map[string][]any{"air.T_in_C": {2, 18, 31}},
		Outputs: []string{"air.T_out_C"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.0f\n", table.Status, table.Columns["air.T_out_C"])
	// Output: [saturated ok zero] [26 30 31]
}

// humidYear is 8,760 hours in all of which a coil at 7 °C is wet.
func humidYear() (dryBulb, humidity []any) {
	for hour := range 8760 {
		season, day := math.Cos(2*math.Pi*float64(hour)/8760), math.Cos(2*math.Pi*float64(hour)/24)
		dryBulb, humidity = append(dryBulb, 25-3*season-3*day), append(humidity, 0.65+0.1*day)
	}
	return dryBulb, humidity
}

var yearCases = map[string]design.Case{
	"rating": handler("chilled_water", humidAir, chilled),
	"valve":  handler("chilled_water", humidAir, chilled, byFlow, `"target": {"air_T_out_C": 13}`),
}

func BenchmarkYear(b *testing.B) {
	dryBulb, humidity := humidYear()
	for name, c := range yearCases {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				table, err := design.RunBatch(b.Context(), design.Batch{
					Case: c, Columns: map[string][]any{"air.T_in_C": dryBulb, "air.RH_in": humidity}, Outputs: append(design.DefaultOutputs(), "wet_fraction"),
				})
				require.NoError(b, err)
				require.Empty(b, table.Errors)
				require.NotContains(b, table.Columns["wet_fraction"], 0.0)
			}
		})
	}
}
