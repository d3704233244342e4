package sim_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/internal/ode"
	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

var firstSeed = flag.Int("first", 0, "the seed of the first wild graph")

// The laws of a wild graph have no units: U is an effort, V a flow, X a state, T the
// time, W the state of some other store, and K a constant. The first of each are linear.
var (
	wildResistors = []string{
		"U = K*V", "V = K*U",
		"U = K*(2 + sin(T))*V", "U = K*(1 + W**2)*V", // modulated
		"U = K*V + V**3", "V = K*U + U*abs(U)", "U = K*V*abs(V)", "V = K*sign(U)*sqrt(abs(U))",
		"U = K*table(V, [-1, 0, 0.1, 2], [-3, 0, 0.5, 1]) + K*V/10", "U = K*tanh(100*V) + K*V/10", "U = K*dead(V, 0.2) + K*V/100",
		"V = K*(1e-9*(exp(U/0.03) - 1) + 1e-6*U)", "U = (V > 0 ? 0.01 : 1e4)*K*V", // diodes
		"U = (sin(5*T) > 0.3 ? 0.01 : 100)*K*V", // a switch
	}
	wildStores = []struct {
		law    string
		energy func(x float64) float64
	}{
		{"X", func(x float64) float64 { return x * x / 2 }},
		{"X", func(x float64) float64 { return x * x / 2 }},
		{"X + X**3", func(x float64) float64 { return x*x/2 + x*x*x*x/4 }},
		{"X + tanh(5*X)", func(x float64) float64 {
			return x*x/2 + (math.Abs(5*x)+math.Log1p(math.Exp(-math.Abs(10*x)))-math.Ln2)/5
		}},
		{"X + 100*max(X - 0.3, 0)", func(x float64) float64 { return x*x/2 + 50*math.Pow(max(x-0.3, 0), 2) }},
		{"(X > 0 ? 10*X : X)", func(x float64) float64 { return x*x/2 + 4.5*math.Pow(max(x, 0), 2) }},
	}
	wildSources = []string{
		"K", "K*step(T - 1.234)", "K*(2*T - floor(2*T) < 0.37)",
		"sin(K*T)", "K*table(T, [0.5, 0.6, 2], [0, 1, -1])", "K*exp(-((T - 1.5)/0.05)**2)",
	}
	wildRatios = []string{"K", "-K", "K*(1.5 + cos(T))", "K*(1.5 + sin(W))"}
)

// A wildGraph is passive but for its sources, and has a solution. Its junctions
// differ in their units by up to twelve decades; in those units, resistances spread
// over six and stores over three.
type wildGraph struct {
	strings.Builder
	rng            *rand.Rand
	linear         bool
	charge         float64 // 0 if it starts from rest
	second, watt   float64
	states         []string // without units
	supplied, lost []string
	stored         []func(r *sim.Result, k int) float64
}

type wildJunction struct {
	name, kind string
	volt       float64
}

func (g *wildGraph) spread(decades float64) float64 {
	x, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", math.Pow(10, decades*(g.rng.Float64()-0.5))), 64)
	return x
}

// pick chooses one of n laws, of which so many are linear.
func (g *wildGraph) pick(n, linear int) int {
	if g.linear || g.rng.IntN(3) == 0 {
		n = linear
	}
	return g.rng.IntN(n)
}

func (g *wildGraph) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *wildGraph) inUnits(law string, j wildJunction, k float64) string {
	other := "0"
	if len(g.states) > 0 {
		other = g.states[g.rng.IntN(len(g.states))]
	}
	return strings.NewReplacer("U", fmt.Sprintf("(e/%g)", j.volt), "V", fmt.Sprintf("(f/%g)", g.watt/j.volt),
		"T", fmt.Sprintf("(t/%g)", g.second), "W", other, "K", fmt.Sprint(k)).Replace(law)
}

func (g *wildGraph) resistor(j wildJunction, law string, k float64) {
	name := fmt.Sprint("R", len(g.lost))
	g.line("%s > R %s equation=%s", j.name, name, g.inUnits(law, j, k))
	g.lost = append(g.lost, fmt.Sprintf("e_%s*f_%[1]s", name))
}

func (g *wildGraph) store(j wildJunction, kind string) {
	name, shape, size := fmt.Sprint("S", len(g.stored)), wildStores[g.pick(len(wildStores), 2)], g.spread(3)
	output, state, unit := "U", "q", size*g.second*g.watt/j.volt
	if kind == "I" {
		output, state, unit = "V", "p", size*g.second*j.volt
	}
	law := strings.ReplaceAll(g.inUnits(output+" = "+shape.law, j, 0), "X", fmt.Sprintf("(%s/%g)", state, unit))
	g.line("%s > %s %s equation=%s; %s0=%.3g", j.name, kind, name, law, state, g.charge*float64(g.rng.IntN(2))*(g.rng.Float64()-0.5)*unit)
	g.states = append(g.states, fmt.Sprintf("(%s_%s/%g)", state, name, unit))
	g.stored = append(g.stored, func(r *sim.Result, k int) float64 { return size * shape.energy(r.Series(state + "_" + name)[k]/unit) })
}

func (g *wildGraph) source(j wildJunction) {
	name, law := fmt.Sprint("P", len(g.supplied)), wildSources[g.pick(len(wildSources), 3)]
	kind, unit := "Sf %s flow", g.watt/j.volt
	if j.kind == "1" {
		kind, unit = "Se %s effort", j.volt
	}
	held := ""
	if !g.linear && g.rng.IntN(6) == 0 { // a relay without hysteresis holds a store of its own
		g.store(j, map[string]string{"0": "C", "1": "I"}[j.kind])
		law, held = "K", "*("+g.states[len(g.states)-1]+" < 0.2)"
	}
	g.line(kind+"=%g*%s%s > %s", name, unit, g.inUnits(law, j, g.spread(2)), held, j.name)
	g.supplied = append(g.supplied, fmt.Sprintf("e_%s*f_%[1]s", name))
}

func (g *wildGraph) link(from, to wildJunction) {
	kind, unit := "TF", from.volt/to.volt
	if g.rng.IntN(2) == 0 {
		kind, unit = "GY", from.volt*to.volt/g.watt
	}
	g.line("%s > %s L%d ratio=%g*%s > %s", from.name, kind, g.Len(), unit, g.inUnits(wildRatios[g.pick(len(wildRatios), 2)], to, g.spread(1)), to.name)
}

func newWildGraph(seed int) *wildGraph {
	g := &wildGraph{rng: rand.New(rand.NewPCG(uint64(seed), 3)), linear: seed%8 == 7, supplied: []string{"0"}, lost: []string{"0"}}
	if seed%10 != 3 {
		g.charge = 1
	}
	g.second, g.watt = g.spread(12), g.spread(12)
	var all []wildJunction
	junction := func(volt float64) wildJunction {
		j := wildJunction{fmt.Sprint("J", g.Len()), fmt.Sprint(g.rng.IntN(2)), volt}
		g.line("%s %s", j.kind, j.name)
		g.resistor(j, wildResistors[g.pick(len(wildResistors), 2)], g.spread(6))
		return j
	}
	for i := range 2 + g.rng.IntN(6) {
		var j wildJunction
		if i == 0 {
			j = junction(g.spread(12))
		} else if from := all[g.rng.IntN(i)]; g.rng.IntN(2) == 0 {
			j = junction(from.volt)
			g.line("%s > %s", from.name, j.name)
		} else {
			j = junction(g.spread(12))
			g.link(from, j)
		}
		if i > 1 && g.rng.IntN(4) == 0 { // a branch closes a ring
			branch := wildJunction{fmt.Sprint("B", i), map[string]string{"0": "1", "1": "0"}[j.kind], j.volt}
			g.line("%s %s > %s", branch.kind, branch.name, j.name)
			g.resistor(branch, wildResistors[g.pick(len(wildResistors), 2)], g.spread(6))
			g.link(all[g.rng.IntN(i)], branch)
		}
		for range g.rng.IntN(3) {
			g.store(j, [...]string{"C", "I"}[g.rng.IntN(2)])
		}
		if j.kind == "1" && !g.linear && g.rng.IntN(4) == 0 {
			g.store(j, "I")
			g.resistor(j, "U = K*sign(V)", g.spread(2)/4)
		}
		if i == 0 || g.rng.IntN(3) == 0 {
			g.source(j)
		}
		all = append(all, j)
	}
	return g
}

// audit declares states that integrate the power of the sources and of the resistors.
func (g *wildGraph) audit() string {
	return fmt.Sprintf("state supplied der=(%s)/%g\nstate lost der=(%s)/%[2]g\n", strings.Join(g.supplied, " + "), g.watt*g.second, strings.Join(g.lost, " + "))
}

func (g *wildGraph) energy(r *sim.Result, k int) (sum float64) {
	for _, of := range g.stored {
		sum += of(r, k)
	}
	return sum
}

// Each graph runs with its audit, and again without, which makes other steps and may take another method.
func TestRandomWildGraphsKeepEnergyOrSayWhyNot(t *testing.T) {
	counts := map[string]int{}
	seeds := []int{67, 75, 89, 101, 120, 142, 261, 432, 717, 810, 904, 2531, 3876, 4090, 4146, 4608, 24709, 33593, 38793, 57605, 90613} // each shows another kind of difficulty
	for seed := range *graphs {
		seeds = append(seeds, *firstSeed+seed)
	}
	slices.Sort(seeds)
	for _, seed := range slices.Compact(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newWildGraph(seed)
			var runs [2]*sim.Result
			for i, graph := range []string{g.String() + g.audit(), g.String()} {
				var err error
				runs[i], err = sim.Simulate(t.Context(), sketch.Model(t, graph), sim.Config{EndTime: new(3 * g.second), StepSize: new(g.second / 10)})
				if failure, ok := errors.AsType[*bondgraph.Error](err); ok && (failure.Variable != "" || failure.Kind == bondgraph.PastLimit) {
					counts["failed"]++
					counts["failed: "+string(failure.Kind)]++
					t.Skipf("%v\n%s", err, graph)
				}
				require.NoError(t, err, graph)
				require.True(t, ode.Finite(slices.Concat(runs[i].Values...)), graph)
			}
			r := runs[0]
			supplied, lost, turnover := r.Series("supplied"), r.Series("lost"), 1e-9 // the least is for a graph in which nothing moves
			for k := range r.Time {
				turnover = max(turnover, g.energy(r, k)+lost[k])
			}
			for k := range r.Time {
				require.InDelta(t, g.energy(r, 0)+supplied[k], g.energy(r, k)+lost[k], 1e-4*turnover, "the balance of\n%s", g)
				require.InDelta(t, g.energy(r, k), g.energy(runs[1], k), 1e-4*turnover, "without the audit:\n%s", g)
			}
			c, err := equations.Analyze(t.Context(), sketch.Model(t, g.String()))
			require.NoError(t, err)
			for feature, has := range map[string]bool{
				"solved": true, "loops": len(c.AlgebraicLoops) > 0, "derivative causality": len(c.DerivativeCausality) > 0,
				"events": r.Meta.Events > 0, "friction": strings.Contains(g.String(), "sign((f"), "warnings": len(r.Warnings) > 0,
			} {
				if has {
					counts[feature]++
				}
			}
			for _, method := range runs[1].Meta.Methods {
				counts[method]++
			}
		})
	}
	t.Log(counts)
	assert.LessOrEqual(t, counts["failed"], *graphs/1000)
}
