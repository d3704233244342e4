package sim_test

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

func TestStaticFrictionNeedsABandAndNotATestForExactRest(t *testing.T) {
	finalSpeed := func(law string) (float64, error) {
		graph := "Se F effort=t > 1 J > I M inertance=1\nJ > R Pad equation=e = " + law
		r, err := sim.Simulate(t.Context(), sketch.Model(t, graph), sim.Config{EndTime: new(4.0), Outputs: []string{"f_M"}})
		if err != nil {
			return 0, err
		}
		speeds := r.Values[0]
		return speeds[len(speeds)-1], nil
	}
	for _, law := range []string{"sign(f)*(f == 0 ? 2 : 1)", "f != 0 ? sign(f) : clamp(e_F, -2, 2)"} {
		_, err := finalSpeed(law)
		require.ErrorContains(t, err, "abs(f) < 1e-9", law)
	}
	// The speed is the integral of t - 1 from the breakaway, at t = 1 or 2.
	for law, want := range map[string]float64{"f == 0 ? 0 : sign(f)": 4.5, "sign(f)*(abs(f) < 1e-9 ? 2 : 1)": 4} {
		got, err := finalSpeed(law)
		require.NoError(t, err, law)
		assert.InEpsilon(t, want, got, 1e-4, law)
	}
}

func TestAFailedRunNamesItsTimeAndVariable(t *testing.T) {
	for _, c := range []struct {
		name, graph, variable, says string
		time                        float64
	}{
		{"a pole", "Sf S flow=q_C1**2 > C C1 capacitance=1; q0=1", "q_C1", "grows without bound", 1},
		{"a pole beside a stiff state", "state x initial=1; der=x**2\nstate y der=1e9*(x - y)", "", "grows without bound", 1},
		{"overflow", "state x initial=1; der=500*x", "x", "grows without bound", 1.41},
		{"a root of a negative number", "Se V effort=sqrt(1 - t) > 1 J > R R1 resistance=1\nJ > C C1 capacitance=1", "e_V", "not a finite number", 1},
		{"the same in an output", "signal a=1; b=log(1 - t); c=2*b", "b", "not a finite number", 1},
		{"a division by zero at the start", "Se V effort=1 > R R1 resistance=t", "f_V", "not a finite number", 0},
		{"a law without a solution", "Se V effort=t > R R1 equation=e = tanh(f)", "f_V", "no unique solution", 1},
		{"the same before a store", "Sf S flow=1 > 0 N > C C1 capacitance=1\nSe V effort=t > R R1 equation=e = tanh(f)\nSf T flow=f_R1 > N", "f_V", "", 1},
		{"an effort that no state gives", "Sf S flow=1 > C C1 equation=e = exp(q); e0=-1", "q_C1", "initial conditions", 0},
		{"a relay that closes in for ever", "state x initial=1; der=v\nstate v der=-50*sign(x) - 40*sign(v)", "v", "ever faster", math.NaN()},
	} {
		for _, solver := range []string{"auto", "bdf2"} {
			t.Run(c.name+"/"+solver, func(t *testing.T) {
				_, err := sim.Simulate(t.Context(), sketch.Model(t, c.graph), sim.Config{EndTime: new(2.0), StepSize: new(0.01), Solver: solver, Tolerance: new(1e-6)})
				failure, ok := errors.AsType[*bondgraph.Error](err)
				require.True(t, ok, err)
				assert.Equal(t, bondgraph.RunFailed, failure.Kind)
				assert.Contains(t, failure.Message, c.says)
				assert.Contains(t, failure.Message, `"`+failure.Variable+`"`)
				if c.variable != "" {
					assert.Equal(t, c.variable, failure.Variable)
				}
				if !math.IsNaN(c.time) {
					assert.InDelta(t, c.time, failure.Time, 0.025)
				}
			})
		}
	}
}

func TestADependentStoreDoesNotLeapToAnotherSolution(t *testing.T) {
	g := newWildGraph(11704) // the ratio between two stores follows one of them, so far that their tie folds over
	_, err := sim.Simulate(t.Context(), sketch.Model(t, g.String()), sim.Config{EndTime: new(3 * g.second)})
	assert.ErrorContains(t, err, "would leap")
}

func TestBadConfigsAreRefused(t *testing.T) {
	m := sketch.Model(t, "Sf S flow=1 > C C1 capacitance=1")
	for says, config := range map[string]sim.Config{
		"must be later":          {StartTime: new(2.0), EndTime: new(2.0)},
		"must be finite":         {EndTime: new(math.Inf(1))},
		"must be positive":       {StepSize: new(0.0)},
		"too fine":               {StartTime: new(1e15), EndTime: new(1e15 + 1)},
		"between 0 and 1":        {Tolerance: new(math.NaN())},
		"auto, bdf1 and bdf2":    {Solver: "rk4"},
		`Did you mean "q_C1"?`:   {Outputs: []string{"q_c1"}},
		"limit of 5000000 numbe": {StepSize: new(1e-300)},
	} {
		_, err := sim.Simulate(t.Context(), m, config)
		assert.ErrorContains(t, err, says)
	}
}

func TestEveryEndlessRunMeetsItsDeadline(t *testing.T) {
	for name, graph := range map[string]string{
		"steps":            "state x initial=1; der=1e9*y\nstate y der=-1e9*x**3",
		"events in time":   "state x der=sin(1e6*t) > 0",
		"events of states": "state x initial=1e-12; der=v\nstate v der=-sign(x)",
		"a scan":           "state x der=sin(1e6*t) + sin(1.1e6*t) > 2.0001",
	} {
		t.Run(name, func(t *testing.T) {
			m, err := sketch.Document(graph).Flatten(bondgraph.Limits{Duration: 20 * time.Millisecond})
			require.NoError(t, err)
			_, err = sim.Simulate(t.Context(), m, sim.Config{EndTime: new(100.0)})
			require.ErrorIs(t, err, context.DeadlineExceeded)
			assert.ErrorContains(t, err, "time limit")
		})
	}
}

// FuzzSimulate holds any graph to finite numbers or an error of ours.
func FuzzSimulate(f *testing.F) {
	for seed := range 8 {
		graph, _ := randomGraph(seed)
		f.Add(graph)
	}
	f.Add("signal on=x < 1 ? 1 : x > 2 ? 0 : on\nstate x der=on - floor(x) + table(t, [0, 1], [x, 2])")
	f.Add("Se V effort=abs(t - 1) > TF G ratio=sign(q_C1) > C C1 equation=e = dead(q, 1); e0=2")
	f.Fuzz(func(t *testing.T, graph string) {
		m, err := sketch.Document(graph).Flatten(bondgraph.Limits{Duration: 50 * time.Millisecond})
		var r *sim.Result
		if err == nil {
			if set, err := equations.Compile(t.Context(), m, equations.Options{Symbolic: true}); err == nil {
				set.Reduced()
			}
			_, _ = equations.Analyze(t.Context(), m)
			r, err = sim.Simulate(t.Context(), m, sim.Config{EndTime: new(2.0), StepSize: new(0.1), Tolerance: new(1e-4)})
		}
		if err != nil {
			var ours *bondgraph.Error
			require.ErrorAs(t, err, &ours)
			return
		}
		for _, series := range r.Values {
			for _, v := range series {
				require.False(t, math.IsNaN(v) || math.IsInf(v, 0))
			}
		}
	})
}

func TestSignalsThatOnlyDefineEachOtherDrawAWarning(t *testing.T) {
	r, err := sim.Simulate(t.Context(), sketch.Model(t, "signal a=b; b=a"), sim.Config{})
	require.NoError(t, err)
	assert.NotEmpty(t, r.Warnings)
}
