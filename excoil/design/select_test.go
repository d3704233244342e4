package design_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/modules"
)

const (
	face      = `"geometry": {"fin_height_m": 0.762, "tube_length_m": 1.2}`
	summerAir = `"air": {"T_in_C": 26.7, "Twb_in_C": 19.4, "Vdot_m3_s": 2.2}`
)

func caseOf(module string, members ...string) design.Case {
	return design.Case{Module: module, Inputs: json.RawMessage("{" + strings.Join(members, ",") + "}")}
}

var schedules = map[string]design.Case{
	"water by flow": caseOf("chilled_water", face, summerAir, `"water": {"T_in_C": 7, "mdot_kg_s": 2.2}, "target": {"air_T_out_C": 13}`),
	"water by rise": caseOf("chilled_water", face, summerAir, `"water": {"T_in_C": 7, "T_out_C": 12}, "target": {"Q_total_W": 48000}`),
	"hot water":     caseOf("hot_water", face, summerAir, `"water": {"T_in_C": 80, "mdot_kg_s": 1}, "target": {"Q_total_W": 60000}`),
	"dry cooler":    caseOf("dry_cooler", face, summerAir, `"fluid": {"T_in_C": 45, "mdot_kg_s": 1}, "target": {"tube_T_out_C": 38}`),
	"steam":         caseOf("steam", face, summerAir, `"steam": {"P_steam_kPa": 100, "Q_target_W": 90000}`),
	"evaporator":    caseOf("dx_evap", face, summerAir, `"ref": {"refrigerant": "R454B", "T_evap_C": 7, "T_liquid_C": 40, "Q_target_W": 42000}`),
	"condenser":     caseOf("dx_cond", face, summerAir, `"ref": {"refrigerant": "R32", "T_cond_C": 42, "T_in_C": 70, "Q_target_W": 25000}`),
}

var ranks = []string{"mass", "air_dP", "tube_dP", "margin"}

func TestCandidatesRateAsReported(t *testing.T) {
	t.Parallel()
	for name, schedule := range schedules {
		list, err := design.Select(t.Context(), design.Selection{
			Case: schedule, Choices: design.Choices{FPI: []float64{12}}, Limits: design.Limits{TubeDrop: 50e3, AirDrop: 250},
		})
		require.NoError(t, err, name)
		require.NotEmpty(t, list.Candidates, name)
		assert.Nil(t, list.Binding)
		for i, c := range list.Candidates {
			again, err := modules.Calculate(t.Context(), schedule.Module, c.Inputs)
			require.NoError(t, err)
			assert.Empty(t, cmp.Diff(again.Results, c.Results), name)
			assert.GreaterOrEqual(t, c.Margin, 0.0)
			assert.LessOrEqual(t, c.Results.Tube.PressureDrop, 50e3)
			assert.LessOrEqual(t, c.Results.Air.PressureDrop, 250.0)
			assert.GreaterOrEqual(t, c.Results.Geometry.Mass, list.Candidates[max(i-1, 0)].Results.Geometry.Mass)
			for _, circuit := range c.Results.Circuits {
				assert.True(t, len(circuit.Tubes)%2 == 0 || name == "steam", "%s: a circuit ends at the far side", name)
			}
		}
	}
}

func TestSelectionFindsWhatBruteForceFinds(t *testing.T) {
	t.Parallel()
	choices := design.Choices{
		Rows: []int{3, 4, 6, 8}, FPI: []float64{8, 11, 14}, Circuits: []int{4, 6, 9, 12, 24},
		FinTypes: []excoil.FinType{excoil.Plain, excoil.Wavy}, Patterns: []excoil.Pattern{"1/2 in"},
	}
	best, passed := map[string]float64{"mass": 1e9, "air_dP": 1e9, "tube_dP": 1e9, "margin": 1e9}, 0
	measures := func(r *excoil.Performance) map[string]float64 {
		return map[string]float64{"mass": r.Geometry.Mass, "air_dP": r.Air.PressureDrop, "tube_dP": r.Tube.PressureDrop, "margin": r.Air.TOut}
	}
	for i := range 4 * 3 * 5 * 2 {
		result, err := modules.Calculate(t.Context(), "chilled_water", fmt.Appendf(nil,
			`{"geometry": {"tubes_per_row": 24, "tube_length_m": 1.2, "tube_pattern": "1/2", "rows": %d, "fpi": %g, "fin_type": %q},
			"circuitry": {"circuits": %d}, %s, "water": {"T_in_C": 7, "mdot_kg_s": 2.2}}`,
			choices.Rows[i%4], choices.FPI[i/4%3], choices.FinTypes[i/12%2], choices.Circuits[i/24], summerAir))
		require.NoError(t, err)
		if r := &result.Results; r.Air.TOut <= 13 && r.Tube.PressureDrop <= 60e3 && r.Tube.Velocity >= 0.8 && r.Geometry.Depth <= 0.2 {
			passed++
			for rank, value := range measures(r) {
				best[rank] = min(best[rank], value)
			}
		}
	}
	for rank, want := range best {
		list, err := design.Select(t.Context(), design.Selection{
			Case: schedules["water by flow"], Choices: choices, RankBy: rank, Limits: design.Limits{TubeDrop: 60e3, SlowestTube: 0.8, Depth: 0.2},
		})
		require.NoError(t, err)
		assert.Equal(t, 120, list.Evaluated)
		assert.Len(t, list.Candidates, min(passed, 5))
		assert.InEpsilon(t, want, measures(&list.Candidates[0].Results)[rank], 1e-12, rank)
		first := list.Candidates[0]
		assert.InDelta(t, 100*(13-first.Results.Air.TOut)/(26.7-13), first.Margin, 1e-9)
	}
}

func TestSelectionNamesWhatStandsInTheWay(t *testing.T) {
	t.Parallel()
	few := design.Choices{FPI: []float64{10}, Patterns: []excoil.Pattern{excoil.PatternHalf}}
	for limit, limits := range map[string]design.Limits{
		"air_dP_max_Pa": {AirDrop: 30, TubeDrop: 90e3}, "tube_dP_max_Pa": {TubeDrop: 100}, "depth_max_m": {Depth: 0.06}, "v_face_max_m_s": {FaceVelocity: 2},
	} {
		list, err := design.Select(t.Context(), design.Selection{Case: schedules["water by flow"], Choices: few, Limits: limits})
		require.NoError(t, err)
		assert.Empty(t, list.Candidates)
		assert.Equal(t, limit, list.Binding.Limit)
		assert.Greater(t, list.Binding.Value, list.Binding.Allowed)
		assert.GreaterOrEqual(t, list.Binding.Nearest.Margin, 0.0)
	}
	few.Rows = []int{1, 2}
	list, err := design.Select(t.Context(), design.Selection{Case: schedules["water by flow"], Choices: few})
	require.NoError(t, err)
	assert.Equal(t, "target", list.Binding.Limit)
	assert.Equal(t, 2, list.Binding.Nearest.Results.Geometry.Rows)
}

func TestSelectionKeepsTheGivenPassesAndFillsTheCoil(t *testing.T) {
	t.Parallel()
	list, err := design.Select(t.Context(), design.Selection{
		Case:    caseOf("chilled_water", face, summerAir, `"circuitry": {"passes": 8}, "water": {"T_in_C": 7, "mdot_kg_s": 2.2}, "target": {"Q_total_W": 1000}`),
		Choices: design.Choices{FPI: []float64{10}}, Count: 25,
	})
	require.NoError(t, err)
	require.Len(t, list.Candidates, 25)
	for _, c := range list.Candidates {
		assert.Len(t, c.Results.Circuits, c.Results.Geometry.Rows*c.Results.Geometry.TubesPerRow/8)
		assert.Len(t, c.Results.Circuits[0].Tubes, 8)
	}
}

func TestSelectionRefusesBadInput(t *testing.T) {
	water := `"water": {"T_in_C": 7, "mdot_kg_s": 2}`
	many := make([]int, 64)
	for i := range many {
		many[i] = i + 1
	}
	for field, s := range map[string]design.Selection{
		"target":                 {Case: caseOf("chilled_water", face, summerAir, water)},
		"geometry.tubes_per_row": {Case: caseOf("chilled_water", `"geometry": {"tubes_per_row": 20}`, summerAir, water)},
		"geometry.tube_length_m": {Case: caseOf("chilled_water", `"geometry": {"fin_height_m": 1}, "target": {"Q_total_W": 1}`, summerAir, water)},
		"circuitry":              {Case: caseOf("chilled_water", face, summerAir, water, `"circuitry": 12, "target": {"Q_total_W": 1}`)},
		"geometry.tube_od_m": {
			Case: caseOf("chilled_water", `"geometry": {"fin_height_m": 1, "tube_od_m": 0.016}`, summerAir, water), Choices: design.Choices{Patterns: excoil.Patterns()},
		},
		"solver.tube_states": {Case: caseOf("chilled_water", face, summerAir, water, `"solver": {"tube_states": true}`)},
		"water":              {Case: caseOf("chilled_water", face, summerAir, water, water)},
		"rank_by":            {Case: schedules["steam"], RankBy: "price"},
		"choices":            {Case: schedules["water by flow"], Choices: design.Choices{Rows: many, Circuits: many}},
	} {
		_, err := design.Select(t.Context(), s)
		var refused *excoil.Error
		require.ErrorAs(t, err, &refused)
		assert.Equal(t, field, refused.Details[0].Field, refused)
	}
}

func ExampleSelect() {
	list, err := design.Select(context.Background(), design.Selection{
		Case: design.Case{Module: "chilled_water", Inputs: json.RawMessage(`{
			"geometry": {"fin_height_m": 0.762, "tube_length_m": 1.2, "tube_pattern": "1/2"},
			"air": {"T_in_C": 26.7, "Twb_in_C": 19.4, "Vdot_m3_s": 2.2},
			"water": {"T_in_C": 7, "T_out_C": 12},
			"target": {"air_T_out_C": 13}
		}`)},
		Limits: design.Limits{AirDrop: 250, TubeDrop: 40e3},
	})
	if err != nil {
		log.Fatal(err)
	}
	best := list.Candidates[0].Results
	fmt.Printf("%d rows of %s fins at %g fpi, in %d circuits\n", best.Geometry.Rows, best.Geometry.FinType, best.Geometry.FPI, len(best.Circuits))
	// Output: 4 rows of wavy fins at 14 fpi, in 12 circuits
}

// BenchmarkSelect searches about 2,000 coils, on every core.
func BenchmarkSelect(b *testing.B) {
	for _, name := range []string{"water by flow", "water by rise", "evaporator", "condenser"} {
		for _, rank := range ranks {
			b.Run(name+"/"+rank, func(b *testing.B) {
				for b.Loop() {
					list, err := design.Select(b.Context(), design.Selection{
						Case: schedules[name], Choices: design.Choices{FPI: []float64{8, 9, 10, 11, 12, 14}}, Limits: design.Limits{TubeDrop: 50e3}, RankBy: rank,
					})
					require.NoError(b, err)
					b.ReportMetric(float64(list.Evaluated), "coils")
					b.ReportMetric(float64(list.Rated), "rated")
				}
			})
		}
	}
}
