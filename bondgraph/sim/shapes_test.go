package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

// A shape gives the earlier nodes to which node i of n is linked.
var shapes = []struct {
	name    string
	parents func(i, n int) []int
}{
	{"chain", func(i, _ int) []int { return []int{i - 1} }},
	{"star", func(_, _ int) []int { return []int{0} }},
	{"tree", func(i, _ int) []int { return []int{(i - 1) / 2} }},
	{"grid", func(i, n int) (parents []int) {
		side := int(math.Sqrt(float64(n)))
		if i%side > 0 {
			parents = append(parents, i-1)
		}
		if i >= side {
			parents = append(parents, i-side)
		}
		return parents
	}},
}

// A fabric says what hangs on each node N# and on each link J#. Each ~ is a number near 1.
var fabrics = []struct{ name, node, link string }{
	{"linear", plainNode, plainLink},
	{"corners", plainNode, "J# > I L# inertance=~\nJ# > R R# equation=e = 0.2*f + 0.4*f*abs(f)"},
	{"small-loops", plainNode, plainLink + "\nJ# > R V# equation=f = e + 4*e**3"},
	{"one-loop", "N# > 1 B# > R S# resistance=~\nB# > C C# capacitance=~; e0=~", plainLink},
	{"one-nonlinear-loop", "N# > 1 B# > R S# equation=e = f + f**3\nB# > C C# capacitance=~; e0=~", plainLink},
	{"dependent-pairs", plainNode + "\nN# > C D# capacitance=~", plainLink},
	{"dependent-links", plainNode + "\nN# > R G# resistance=~", "J# > C K# capacitance=~"},
	{"timers", plainNode + "\nSf H# flow=~*(sin(t) > 0.5) > N#", plainLink},
	{"thermostats", plainNode + "\nSf H# flow=on# - 0.4*e_C# > N#\nsignal on#=e_C# < 0.8 + 0.6*on#", "J# > R R# resistance=8*~"},
	{"friction", plainNode, "J# > I L# inertance=~\nJ# > R R# equation=e = 0.1*sign(f)"},
}

const plainNode, plainLink = "N# > C C# capacitance=~; e0=~", "J# > R R# resistance=~"

func TestFrequencyAnalysisRefusesTooManyStatesBeforeItSettlesThem(t *testing.T) {
	restless := plainNode + "\nSf H# flow=1 > N#"
	m := sketch.Model(t, weave(sim.MaxPoles+1, shapes[0].parents, restless, plainLink))
	_, err := sim.AnalyzeFrequency(t.Context(), m, sim.Linearization{Settle: true}, nil)
	require.ErrorContains(t, err, "past the limit of 1000 for finding poles")
}

func weave(n int, parents func(i, n int) []int, node, link string) string {
	var text strings.Builder
	numbers := 0.0
	write := func(lines, name string) {
		for _, r := range strings.ReplaceAll(lines, "#", name) + "\n" {
			if r != '~' {
				text.WriteRune(r)
				continue
			}
			numbers++
			fmt.Fprintf(&text, "%.4f", 1+0.3*math.Sin(1.7*numbers))
		}
	}
	write("Sf In flow=sin(t) > 0 N#\n"+node, "0")
	for i := 1; i < n; i++ {
		write("0 N#\n"+node, fmt.Sprint(i))
		for _, parent := range parents(i, n) {
			write(fmt.Sprintf("N%d > 1 J# > N%d\n%s", parent, i, link), fmt.Sprint(i, "x", parent))
		}
	}
	return text.String()
}

// Unit capacitors hold a charge at the effort at which unit resistors pass as much flow.
func TestAFloatingMeshOfCapacitorsIsLikeOneOfResistors(t *testing.T) {
	across := func(link string) float64 {
		graph := strings.Replace(weave(100, shapes[3].parents, "", link), "Sf In flow=sin(t) > 0 N0", "Sf In flow=1 > 1 Feed > 0 N0", 1)
		r, err := sim.Simulate(t.Context(), sketch.Model(t, graph+"N99 > Feed"), sim.Config{EndTime: new(1.0), StepSize: new(1.0), Outputs: []string{"e_In"}})
		require.NoError(t, err)
		return r.Values[0][1]
	}
	require.InEpsilon(t, across("J# > R R# resistance=1"), across("J# > C C# capacitance=1"), 1e-9)
}

func TestManySimpleLoopsAreSolvedAsOne(t *testing.T) {
	// Every node alike, so no link carries anything, and each pair of capacitors leaks by itself.
	graph := weave(40, shapes[2].parents, "N# > C C# capacitance=1; e0=2\nN# > C D# capacitance=3; e0=2\nN# > R G# resistance=0.5", plainLink)
	checkSolved(t, []solved{{name: "pairs", end: 2, graph: strings.Replace(graph, "sin(t)", "0", 1), want: curves{"f_D39": decay(-3, 0.5)}}})
}

// BenchmarkShapes compiles and runs each fabric in each shape, at tenfold sizes.
func BenchmarkShapes(b *testing.B) {
	for _, fabric := range fabrics {
		for _, shape := range shapes {
			for _, n := range []int{10, 100, 1000, 10_000} {
				if eventful := fabric.name == "thermostats" || fabric.name == "friction"; eventful && n > 1000 {
					continue // time grows as events times states
				}
				b.Run(fmt.Sprint(fabric.name, "/", shape.name, "/", n), func(b *testing.B) {
					m := sketch.Model(b, weave(n, shape.parents, fabric.node, fabric.link))
					b.ReportAllocs()
					for b.Loop() {
						r, err := sim.Simulate(b.Context(), m, sim.Config{EndTime: new(5.0), StepSize: new(0.05), Outputs: []string{"e_C0"}})
						require.NoError(b, err)
						b.ReportMetric(float64(r.Meta.Steps+r.Meta.RejectedSteps), "steps")
						b.ReportMetric(float64(r.Meta.Events), "events")
					}
				})
			}
		}
	}
}
