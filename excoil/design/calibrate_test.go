package design_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil/design"
)

var trueFactors = map[string]float64{"h_air": 0.85, "h_tube": 1.2, "dP_air": 1.3, "dP_tube": 0.9}

// laboratory measures a coil that has the true factors, with noise in proportion to the usual uncertainties.
func laboratory(t *testing.T, noise float64, random *rand.Rand, airFlows, waterFlows []float64) (points []design.TestPoint) {
	t.Helper()
	factors, err := json.Marshal(trueFactors)
	require.NoError(t, err)
	off := func(sigma float64) float64 { return noise * sigma * random.NormFloat64() }
	for _, air := range airFlows {
		for _, water := range waterFlows {
			r := rateAlone(t, handler("chilled_water", `"factors": `+string(factors),
				fmt.Sprintf(`"air": {"T_in_C": 27, "RH_in": 0.5, "Vdot_m3_s": %g}, "water": {"T_in_C": 7, "mdot_kg_s": %g}`, air, water)))
			points = append(points, design.TestPoint{
				Inputs: map[string]any{"air.Vdot_m3_s": air, "water.mdot_kg_s": water},
				Measured: map[string]float64{
					"Q_total_W": r.QTotal * (1 + off(0.02)), "air.T_out_C": r.Air.TOut + off(0.2), "air.Twb_out_C": r.Air.TwbOut + off(0.2),
					"tube.T_out_F": 32 + 1.8*(r.Tube.TOut+off(0.2)),
					"air.dP_Pa":    r.Air.PressureDrop * (1 + off(0.05)), "tube.dP_Pa": r.Tube.PressureDrop * (1 + off(0.05)),
				},
			})
		}
	}
	return points
}

func calibrate(t *testing.T, points []design.TestPoint, fit ...string) *design.Fit {
	t.Helper()
	result, err := design.Calibrate(t.Context(), design.Calibration{Case: handler("chilled_water", humidAir, chilled), Points: points, Fit: fit})
	require.NoError(t, err)
	return result
}

var wideAir, wideWater = []float64{1, 2, 3.5}, []float64{0.7, 1.5, 5}

func TestLeavingAPointOutEqualsFittingTheOthers(t *testing.T) {
	points := laboratory(t, 0.5, rand.New(rand.NewPCG(3, 4)), []float64{1, 1.5, 2, 2.7, 3.5}, []float64{0.7, 1, 1.5, 3, 5})
	all := calibrate(t, points)
	for i := 0; i < len(points); i += 4 {
		factors, err := json.Marshal(calibrate(t, slices.Delete(slices.Clone(points), i, i+1)).Factors)
		require.NoError(t, err)
		unseen := rateAlone(t, handler("chilled_water", `"factors": `+string(factors), fmt.Sprintf(
			`"air": {"T_in_C": 27, "RH_in": 0.5, "Vdot_m3_s": %g}, "water": {"T_in_C": 7, "mdot_kg_s": %g}`,
			points[i].Inputs["air.Vdot_m3_s"], points[i].Inputs["water.mdot_kg_s"])))
		residuals := all.Points[i].Residuals
		drop := residuals[slices.IndexFunc(residuals, func(r design.Residual) bool { return r.Quantity == "air.dP_Pa" })]
		assert.InDelta(t, unseen.Air.PressureDrop-drop.Measured, *drop.LeftOut, 2e-4*drop.Measured, i)
	}
}

func TestKnownFactorsAreRecovered(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	exact := calibrate(t, laboratory(t, 0, random, wideAir, wideWater))
	require.Len(t, exact.Fitted, 4)
	assert.Empty(t, exact.Notes)
	for _, f := range exact.Fitted {
		assert.InEpsilon(t, trueFactors[f.Name], f.Value, 0.005, f.Name)
	}
	for _, p := range exact.Points {
		assert.InDelta(t, 0, p.Balance.Gap, 0.2)
	}

	const trials = 4
	var squares float64
	for range trials {
		noisy := calibrate(t, laboratory(t, 1, random, wideAir, wideWater))
		require.Len(t, noisy.Fitted, 4)
		for _, f := range noisy.Fitted {
			deviations := 1.96 * math.Log(f.Value/trueFactors[f.Name]) / math.Log(f.High/f.Value)
			assert.Less(t, math.Abs(deviations), 3.5, f)
			squares += deviations * deviations
		}
	}
	assert.InDelta(t, 1, math.Sqrt(squares/(4*trials)), 0.4, "the ranges are as wide as the errors")
}

func TestLeftOutResidualIsThatOfAFitToTheOthers(t *testing.T) {
	points := laboratory(t, 1, rand.New(rand.NewPCG(3, 4)), wideAir, []float64{2})
	for i := range points {
		points[i].Measured = map[string]float64{"air.dP_Pa": points[i].Measured["air.dP_Pa"]}
	}
	// The pressure drop is proportional to its factor, so weighted least squares has a closed form.
	var plain [3]float64
	var sum, squares float64
	for i, air := range wideAir {
		plain[i] = rateAlone(t, handler("chilled_water", fmt.Sprintf(`"air": {"T_in_C": 27, "RH_in": 0.5, "Vdot_m3_s": %g}`, air), chilled)).Air.PressureDrop
		if ratio := plain[i] / points[i].Measured["air.dP_Pa"]; i > 0 {
			sum, squares = sum+ratio, squares+ratio*ratio
		}
	}
	fit := calibrate(t, points)
	require.Len(t, fit.Fitted, 1)
	first := fit.Points[0].Residuals[0]
	assert.InEpsilon(t, plain[0], first.Measured+first.Before, 1e-9)
	assert.InEpsilon(t, plain[0]*sum/squares, first.Measured+*first.LeftOut, 1e-3)
	assert.Greater(t, *fit.Quantities[0].LeftOut, fit.Quantities[0].After)
}

func TestFactorsThatTheDataCannotSeparateAreNamed(t *testing.T) {
	points := laboratory(t, 0.5, rand.New(rand.NewPCG(5, 6)), []float64{2, 2.02, 2.04}, []float64{1.5})
	for _, p := range points {
		delete(p.Measured, "air.T_out_C")
		delete(p.Measured, "air.dP_Pa")
		delete(p.Measured, "tube.dP_Pa")
	}
	fit := calibrate(t, points)
	assert.Equal(t, [][2]string{{"h_air", "h_tube"}}, fit.Inseparable)
	assert.Regexp(t, `^The data cannot separate h_air from h_tube.* is held at 1\.`, fit.Notes[0])
	assert.Len(t, fit.Fitted, 1)

	fit = calibrate(t, points[:1], "h_air", "h_tube", "dP_air")
	assert.Len(t, fit.Fitted, 3)
	assert.InDelta(t, 1, fit.Factors.DPAir, 0.05)
	assert.Nil(t, fit.Quantities[0].LeftOut)
	assert.Regexp(t, `cannot separate h_air from h_tube.*do not determine dP_air.*no leave-one-out`, strings.Join(fit.Notes, " "))
}

func TestAPointThatDoesNotBalanceIsNamed(t *testing.T) {
	points := laboratory(t, 0, rand.New(rand.NewPCG(1, 2)), wideAir, []float64{2})
	leaving := (points[1].Measured["tube.T_out_F"] - 32) / 1.8
	points[1].Name, points[1].Measured["tube.T_out_F"] = "noon", 32+1.8*(7+1.2*(leaving-7))
	fit := calibrate(t, points)
	assert.InEpsilon(t, 2*4195*1.2*(leaving-7), fit.Points[1].Balance.Tube, 0.002)
	assert.InDelta(t, -200*0.2/2.2, fit.Points[1].Balance.Gap, 0.3)
	assert.Contains(t, strings.Join(fit.Notes, " "), "which no factor can mend, at: noon.")
}

// published returns the tests of one coil in the validation data.
func published(t *testing.T, file, prefix string) (c design.Calibration) {
	t.Helper()
	text, err := os.ReadFile("../../tools/validation/data/" + file)
	require.NoError(t, err)
	var data struct {
		Cases []struct {
			Name, Module string
			Inputs       map[string]map[string]any
			Expected     map[string]float64
		}
	}
	require.NoError(t, json.Unmarshal(text, &data))
	for _, test := range data.Cases {
		if !strings.HasPrefix(test.Name, prefix) {
			continue
		}
		point := design.TestPoint{Name: test.Name, Inputs: map[string]any{}, Measured: test.Expected}
		for group, members := range test.Inputs {
			for name, value := range members {
				point.Inputs[group+"."+name] = value
			}
		}
		c.Case, c.Points = design.Case{Module: test.Module, Inputs: json.RawMessage("{}")}, append(c.Points, point)
	}
	return c
}

func TestCalibrationPredictsMeasuredPointsThatItHasNotSeen(t *testing.T) {
	for _, c := range []struct{ file, coil, quantity string }{
		{"fan_coils.json", "tan-9mm-04", "air.Twb_out_C"},
		{"fan_coils.json", "tan-9mm-14", "air.T_out_C"},
		{"evaporator.json", "cetiat", "tube.dP_Pa"},
		{"evaporator.json", "cetiat", "Q_total_W"},
		{"condenser.json", "cetiat", "tube.subcooling_K"},
	} {
		fit, err := design.Calibrate(t.Context(), published(t, c.file, c.coil))
		require.NoError(t, err)
		q := fit.Quantities[slices.IndexFunc(fit.Quantities, func(q design.QuantityFit) bool { return q.Quantity == c.quantity })]
		t.Logf("%v: %.3g before, %.3g left out", c, q.Before, *q.LeftOut)
		assert.Less(t, *q.LeftOut, 0.75*q.Before, c)
		assert.Contains(t, fit.Inseparable, [2]string{"h_air", "h_tube"}, "each coil was tested at one air flow")
	}
}

func TestHeatBalanceOfPublishedTests(t *testing.T) {
	// The refrigerant's flow and its superheat or subcooling must give the duty that the laboratory reports.
	for _, file := range []string{"evaporator.json", "condenser.json"} {
		c := published(t, file, "cetiat")
		fit, err := design.Calibrate(t.Context(), c)
		require.NoError(t, err)
		for i, p := range fit.Points {
			assert.InEpsilon(t, c.Points[i].Measured["Q_total_W"], p.Balance.Tube, 0.02, p.Name)
		}
	}

	// By hand: 0.2025 kg/s of water warms by 4.95 K. On a chart, 0.2105 kg/s of air goes from 55.5 to 36.8 kJ/kg,
	// and its condensate takes 25 W.
	fit, err := design.Calibrate(t.Context(), published(t, "fan_coils.json", "tan-9mm-04"))
	require.NoError(t, err)
	assert.InEpsilon(t, 0.2025*4196*4.95, fit.Points[0].Balance.Tube, 0.002)
	assert.InEpsilon(t, 210.5*(55.5-36.8)-25, fit.Points[0].Balance.Air, 0.01)
	assert.Contains(t, strings.Join(fit.Notes, " "), "at: tan-9mm-04-1")
}

func TestBadCalibrationsAreRefused(t *testing.T) {
	duty := map[string]float64{"Q_total_W": 4e4}
	for want, c := range map[string]design.Calibration{
		"points: needs at least one":              {},
		"points: exceed the limit of 100":         {Points: make([]design.TestPoint, 101)},
		"nothing is measured":                     {Points: make([]design.TestPoint, 1)},
		`fit: must be h_air`:                      {Points: []design.TestPoint{{Measured: duty}}, Fit: []string{"UA"}},
		"uncertainty.Q_total_W: must name":        {Points: []design.TestPoint{{Measured: duty}}, Uncertainty: map[string]float64{"Q_total_W": 0}},
		"did you mean Q_total_W? (point 1)":       {Points: []design.TestPoint{{Measured: map[string]float64{"Q_totl_W": 1}}}},
		"air.dP_Pa: must be above 0":              {Points: []design.TestPoint{{Measured: map[string]float64{"air.dP_Pa": 0}}}},
		"tube.superheat_K: is not a quantity":     {Points: []design.TestPoint{{Measured: map[string]float64{"tube.superheat_K": 5}}}},
		"must be from 0 to 1, not 50 (point dry)": {Points: []design.TestPoint{{Measured: duty}, {Name: "dry", Inputs: map[string]any{"air.RH_in": 50}, Measured: duty}}},
	} {
		c.Case = handler("chilled_water", humidAir, chilled)
		_, err := design.Calibrate(t.Context(), c)
		assert.ErrorContains(t, err, want)
	}
}

func TestTestPointsAreReadFromCSV(t *testing.T) {
	c := handler("chilled_water", humidAir, chilled)
	points, labels, err := design.ReadTestPoints(c, strings.NewReader("Report 7\nrun;AIR.T_IN_F;Q_total_W;air.RH_out\nA;80,5;41.250;95%\nB;75;38.000;\n"), 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"run"}, labels)
	assert.Equal(t, []design.TestPoint{
		{Name: "A", Inputs: map[string]any{"air.T_in_F": 80.5}, Measured: map[string]float64{"Q_total_W": 41250, "air.RH_out": 0.95}},
		{Name: "B", Inputs: map[string]any{"air.T_in_F": 75.0}, Measured: map[string]float64{"Q_total_W": 38000}},
	}, points)

	for file, want := range map[string]string{
		"air.T_in_C,Q_totl_W\n27,4e4\n":      "did you mean Q_total_W?",
		"air.T_in_C,Q_total_W\n27,n/a\n":     `line 2: Q_total_W: must be a number, not "n/a"`,
		"Q_total_W,Q_total_MBH\n40000,136\n": "is given as Q_total_W too",
	} {
		_, _, err := design.ReadTestPoints(c, strings.NewReader(file), 0)
		assert.ErrorContains(t, err, want)
	}
}

func ExampleCalibrate() {
	fit, err := design.Calibrate(context.Background(), design.Calibration{
		Case: design.Case{Module: "hot_water", Inputs: json.RawMessage(`{
			"geometry": {"rows": 2, "tubes_per_row": 12, "tube_length_m": 0.6, "tube_pattern": "3/8", "fpi": 12, "fin_type": "plain"},
			"circuitry": {"circuits": 4},
			"air": {"T_in_C": 10},
			"water": {"T_in_C": 60, "mdot_kg_s": 0.3}
		}`)},
		Points: []design.TestPoint{
			{Inputs: map[string]any{"air.v_face_m_s": 1.5}, Measured: map[string]float64{"Q_total_W": 8400}},
			{Inputs: map[string]any{"air.v_face_m_s": 2.5}, Measured: map[string]float64{"Q_total_W": 11300}},
		},
		Fit: []string{"h_air"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("h_air %.1f\n", fit.Factors.HAir)
	// Output: h_air 0.8
}
