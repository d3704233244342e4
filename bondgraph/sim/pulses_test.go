package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

func TestNoPulseAlongAPathIsSteppedOver(t *testing.T) {
	// x moves at unit speed, and meets a pulse of the given area between two samples.
	passes := func(name, pulse string, area float64) solved {
		return solved{name: name, end: 10, limit: 1e-5, graph: "state x der=1\nstate sum der=" + pulse,
			want: curves{"sum": func(t float64) float64 { return area * math.Floor(min(t/3, 1)) }}}
	}
	checkSolved(t, []solved{
		passes("a window by abs", "abs(x - 3) < 1e-6", 2e-6),
		passes("a triangle by abs", "max(0, 1 - 1e3*abs(x - 3))", 1e-3),
		passes("a triangle by min", "max(0, min(x - 3, 3.002 - x))", 1e-6),
		passes("a triangle by clamps", "clamp(x - 3, 0, 1e-3) - clamp(x - 3.001, 0, 1e-3)", 1e-6),
		passes("a triangle in a table", "table(x, [3, 3.0001, 3.0002], [0, 1, 0])", 1e-4),
		passes("a parabola", "max(0, x - 3)*max(0, 3.003 - x)", 27e-9/6),
		passes("the cap of a parabola", "max(0, 1 - 1e6*(x - 3)**2)", 4e-3/3),
		passes("the crest of a wave", "1e6*max(0, cos((x - 3)/2) - cos(1e-3))", 4e6*(math.Sin(1e-3)-1e-3*math.Cos(1e-3))),
		passes("a bell", "exp(-((x - 3)/1e-4)**2)", 1e-4*math.Sqrt(math.Pi)),
		passes("a bell in time", "exp(-((t - 3)/1e-6)**2)", 1e-6*math.Sqrt(math.Pi)),
		passes("a bell multiplied out", "exp(1e6*(3 - t)*(t - 3))", 1e-3*math.Sqrt(math.Pi)),
		passes("a notch in a level", "(exp(-((x - 3)/1e-4)**2) - 1) + 1", 1e-4*math.Sqrt(math.Pi)),
		passes("a hump in time", "1/(1 + ((t - 3)/1e-6)**4)", 1e-6*math.Pi/math.Sqrt2),
		passes("a soliton in time", "1/cosh(1e5*(t - 3))**2", 2e-5),
		passes("a window with smooth edges", "tanh(1e5*(t - 3)) - tanh(1e5*(t - 3.001))", 2e-3),
		passes("the top of a bell", "exp(-((x - 3)/0.01)**2) > 0.5", 0.02*math.Sqrt(math.Ln2)),
		passes("the top of a bell in time", "exp(-((t - 3)/0.01)**2) > 0.5", 0.02*math.Sqrt(math.Ln2)),
	})
}

func TestBellsOfEveryWidthAreSeen(t *testing.T) {
	var bells []solved
	for width := 0.3; width > 0.003; width *= 0.8 {
		bells = append(bells, solved{
			name: fmt.Sprint(width), end: 10, limit: 1e-5, graph: fmt.Sprintf("state sum der=exp(-((t - 6.03)/%g)**2)", width),
			want: curves{"sum": func(t float64) float64 { return width * math.Sqrt(math.Pi) / 2 * math.Erfc((6.03-t)/width) }},
		})
	}
	checkSolved(t, bells)
}

func TestABroadSmoothSourceStopsNothing(t *testing.T) {
	m := sketch.Model(t, "state x der=tanh(3*sin(5*t)) - x/(2 + sin(t))")
	r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(10.0)})
	require.NoError(t, err)
	assert.Zero(t, r.Meta.Events)
}

func TestAStateKeepsItsDigitsWhereTheyMatter(t *testing.T) {
	checkSolved(t, []solved{
		{name: "it dies away and comes back", end: 60, limit: 1e-5, graph: "state x initial=1; der=t < 30 ? -x : x",
			want: curves{"x": func(t float64) float64 { return math.Exp(math.Abs(t-30) - 30) }}},
		{name: "its logarithm is read", end: 40, graph: "C Tank capacitance=1; q0=1 > R Leak equation=f = e + e**3\nsignal level=log(q_Tank)",
			want: curves{"level": func(t float64) float64 { return -math.Log(2*math.Exp(2*t)-1) / 2 }}},
		{name: "it is small beside a brake that holds", end: 10, limit: 1e-5, graph: `
			Se Push effort=1 > 1 J > I Mass inertance=1e-4
			J > R Brake equation=e = 1e9*sign(f)
			1 K > C Cap capacitance=1e-6; e0=1e-3
			K > I Coil inertance=1e5`,
			want: curves{"e_Cap": func(t float64) float64 { return 1e-3 * math.Cos(math.Sqrt(10)*t) }}},
		{name: "a stiff reaction uses it up", end: 1, graph: "state a initial=1; der=-1e6*a*b\nstate b initial=2; der=-1e6*a*b",
			want: curves{"b": func(t float64) float64 { return 1 / (1 - math.Exp(-1e6*t)/2) }}},
	})
}

func TestRestOnASquareRootTakesFewSteps(t *testing.T) {
	for _, law := range []string{"e = f*abs(f)", "f = sign(e)*sqrt(abs(e))"} {
		r, err := sim.Simulate(t.Context(), sketch.Model(t, "C Tank capacitance=1; q0=1 > R Out equation="+law), sim.Config{EndTime: new(100.0)})
		require.NoError(t, err)
		assert.Less(t, r.Meta.Steps, 2000, law)
		for k, time := range r.Time {
			require.InDelta(t, max(0, 1-time/2), r.Series("f_Out")[k], 1e-4, law)
		}
	}
}

func TestADiodeThatConductsOnlyAtTheCrestsIsSeen(t *testing.T) {
	const angle = 1e-2
	m := sketch.Model(t, fmt.Sprintf("state level initial=%v; der=0\nstate charge der=max(0, sin(t) - level)", math.Cos(angle)))
	r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(200 * math.Pi)})
	require.NoError(t, err)
	assert.InEpsilon(t, 200*(math.Sin(angle)-angle*math.Cos(angle)), r.Series("charge")[500], 1e-4)
}

func TestAPeakDetectorWithoutAResistorStaysBelowItsSource(t *testing.T) {
	m := sketch.Model(t, "Se V effort=5*sin(t) > 1 J > R D equation=f = 1e-12*exp(e/0.026)\nJ > C C1 capacitance=1e-6")
	r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(7.0)})
	require.NoError(t, err)
	// The integral of the diode's law over the one crest, by Laplace's method.
	assert.InEpsilon(t, 5+0.026*math.Log(1e-6/0.026*math.Sqrt(2*math.Pi*0.026/5)), r.Series("e_C1")[500], 1e-5)
}

func TestCornersAtRestCostNoEvents(t *testing.T) {
	r, err := sim.Simulate(t.Context(), sketch.Model(t, `
		state a der=sin(t)
		state b der=sin(t)/3
		state c der=max(abs(a - 3*b), 1e-6)`), sim.Config{})
	require.NoError(t, err)
	assert.Less(t, r.Meta.Events, 50)
}

func TestCornersAheadOfAWaveCostFewEvents(t *testing.T) {
	const tanks = 100
	var graph strings.Builder
	graph.WriteString("Se S effort=1 > 0 N0\n")
	for i := range tanks {
		fmt.Fprintf(&graph, "N%d > 1 J%[2]d > 0 N%[2]d > C C%[2]d capacitance=1\nJ%[2]d > R R%[2]d equation=f = e/sqrt(max(abs(e), 1e-4))\n", i, i+1)
	}
	r, err := sim.Simulate(t.Context(), sketch.Model(t, graph.String()), sim.Config{EndTime: new(1.0), Outputs: []string{"e_C1"}})
	require.NoError(t, err)
	assert.Less(t, r.Meta.Events, tanks)
}

func TestAPeriodicSourceCannotHideBetweenSteps(t *testing.T) {
	for _, solver := range []string{"auto", "bdf2"} {
		m := sketch.Model(t, "state heat der=sin(2*PI*50*t)**2")
		r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(10.0), Solver: solver, Tolerance: new(1e-7)})
		require.NoError(t, err)
		assert.InDelta(t, 5, r.Series("heat")[500], 0.01, solver)
	}
}

func TestFewSamplesOfALinearModelAreExact(t *testing.T) {
	m := sketch.Model(t, `
		C A capacitance=1; e0=100000.01 > 1 J > R R1 resistance=1
		J > C B capacitance=1; e0=100000`)
	r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(5.0), StepSize: new(1.0)})
	require.NoError(t, err)
	for k, time := range r.Time {
		assert.InDelta(t, 0.01*math.Exp(-2*time), r.Series("f_R1")[k], 1e-8)
	}
}

func TestAnIdealSwitchOntoACapacitorIsExplained(t *testing.T) {
	m := sketch.Model(t, "Se V effort=1 > 1 J > R S resistance=t < 1.001 ? 1e12 : 0\nJ > C C1 capacitance=1")
	_, err := sim.Simulate(t.Context(), m, sim.Config{})
	assert.ErrorContains(t, err, "Add a small resistance")
}

func TestASweepCannotDisorderATable(t *testing.T) {
	m := sketch.Model(t, "parameter top=1\nstate area der=table(t, [0, top, 2], [0, 1, 0])")
	r, err := sim.Sweep(t.Context(), m, sim.SweepPlan{
		Axes: []sim.Axis{{Parameter: at("", "top"), Values: []float64{0.5, 3}}}, Outputs: []string{"area"}})
	require.NoError(t, err)
	assert.InDelta(t, 1, r.Runs[0].Outputs["area"].Value, 1e-8)
	assert.Contains(t, r.Runs[1].Error, "x values do not increase")
}

func TestLinearizeWarnsOfACorner(t *testing.T) {
	for law, warnings := range map[string]int{
		"sqrt(x)": 1, "max(x, 0)": 1, "max(x, 0) + min(x, 0)": 1, "sign(x)*abs(x)": 1,
		"x*abs(x)": 0, "sin(x)": 0, "x**3": 0, "max(x, -1)": 0, "abs(x)**1.5": 0,
	} {
		space, err := sim.Linearize(t.Context(), sketch.Model(t, "state x der=1 - ("+law+")"), sim.Linearization{})
		require.NoError(t, err, law)
		assert.Len(t, space.Warnings, warnings, law)
	}
}
