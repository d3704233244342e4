package sim_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

type curves map[string]func(t float64) float64

// A solved is a model with a closed form.
type solved struct {
	name, graph string
	end         float64
	want        curves  // NaN where a sample is not to be compared
	limit       float64 // on auto's error over a variable's peak: 1e-6, unless given
	method      string  // that auto must have used
	warning     string
}

// deviation returns the largest error over the peak of what is wanted.
func deviation(got, want []float64) float64 {
	peak, worst := 0.0, 0.0
	for k, w := range want {
		if !math.IsNaN(w) {
			peak, worst = max(peak, math.Abs(w)), max(worst, math.Abs(got[k]-w))
		}
	}
	return worst / cmp.Or(peak, 1)
}

func checkSolved(t *testing.T, cases []solved) {
	t.Helper()
	for _, c := range cases {
		for solver, limit := range map[string]float64{"auto": cmp.Or(c.limit, 1e-6), "bdf2": 1e-3} {
			t.Run(c.name+"/"+solver, func(t *testing.T) {
				r, err := sim.Simulate(t.Context(), sketch.Model(t, c.graph), sim.Config{EndTime: &c.end, StepSize: new(c.end / 211), Solver: solver})
				require.NoError(t, err)
				t.Logf("%v: %d steps, %d rejected, %d events, %.2f ms", r.Meta.Methods, r.Meta.Steps, r.Meta.RejectedSteps, r.Meta.Events, r.Meta.DurationMs)
				for name, curve := range c.want {
					want := make([]float64, len(r.Time))
					for k, time := range r.Time {
						want[k] = curve(time)
					}
					require.Contains(t, r.Names, name)
					assert.Less(t, deviation(r.Series(name), want), limit, name)
				}
				if c.method != "" && solver == "auto" {
					assert.Contains(t, r.Meta.Methods, c.method)
				}
				if c.warning == "" {
					assert.Empty(t, r.Warnings)
				} else if assert.Len(t, r.Warnings, 1) {
					assert.Contains(t, r.Warnings[0], c.warning)
				}
			})
		}
	}
}

func level(value float64) func(float64) float64 { return func(float64) float64 { return value } }

func decay(size, rate float64) func(float64) float64 {
	return func(t float64) float64 { return size * math.Exp(-rate*t) }
}

func rise(size, rate float64) func(float64) float64 {
	return func(t float64) float64 { return -size * math.Expm1(-rate*t) }
}

// root solves f(x) = 0 for an increasing f by bisection.
func root(low, high float64, f func(float64) float64) float64 {
	for range 200 {
		if middle := (low + high) / 2; f(middle) > 0 {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// lag is the response from rest of x' = (sin(w t) - x) / tau, and its slope.
func lag(w, tau float64) (x, slope func(float64) float64) {
	gain := 1 / (1 + w*w*tau*tau)
	return func(t float64) float64 { return gain * (math.Sin(w*t) + w*tau*(math.Exp(-t/tau)-math.Cos(w*t))) },
		func(t float64) float64 { return gain * w * (math.Cos(w*t) + w*tau*math.Sin(w*t) - math.Exp(-t/tau)) }
}

func TestSmoothModels(t *testing.T) {
	stiffCharge, stiffCurrent := lag(3, 1e-9)
	fastCharge, fastCurrent := lag(3, 1e-4)
	slowCharge, _ := lag(3, 1)
	checkSolved(t, []solved{
		{name: "series RLC", end: 5, method: "exponential", graph: `
			Se V effort=10 > 1 J > R R1 resistance=1
			J > I L inductance=0.5
			J > C C1 capacitance=0.1`,
			want: curves{"f_L": func(t float64) float64 { return 20 / math.Sqrt(19) * math.Exp(-t) * math.Sin(math.Sqrt(19)*t) }}},
		{name: "gyrator", end: 3, graph: `
			Se V effort=6 > 1 A > R Ra resistance=2
			A > GY K ratio=0.5 > 1 W > I J inertia=0.25`,
			want: curves{"f_J": rise(12, 0.5), "f_Ra": decay(3, 0.5)}},
		{name: "stiff and driven", end: 10, method: "rodas5p", limit: 1e-5, graph: `
			Se V effort=sin(3*t) > 1 J > R R1 resistance=1e-6
			J > C C1 capacitance=1e-3`,
			want: curves{"e_C1": stiffCharge, "f_C1": func(t float64) float64 { return 1e-3 * stiffCurrent(t) }}},
		{name: "mildly stiff and driven", end: 10, limit: 1e-5, graph: `
			Se V effort=sin(3*t) > 1 J > R R1 resistance=1e-4
			J > C C1 capacitance=1`,
			want: curves{"e_C1": fastCharge, "f_C1": fastCurrent}},
		{name: "a picofarad beside a farad", end: 5, graph: `
			Se V effort=100 > 1 J > R R1 resistance=100
			J > C Big capacitance=1
			Se U effort=1e-3*sin(3*t) > 1 K > R R2 resistance=1e12
			K > C Small capacitance=1e-12`,
			want: curves{"e_Big": rise(100, 0.01), "e_Small": func(t float64) float64 { return 1e-3 * slowCharge(t) }}},
		{name: "two stores joined by almost nothing", end: 5, method: "rodas5p", graph: `
			0 A > C C1 capacitance=1; q0=2
			A > 1 J > R Link resistance=1e-13
			J > 0 B > C C2 capacitance=1; q0=2
			B > R Leak resistance=1`,
			want: curves{"q_C1": decay(2, 0.5)}},
		{name: "states in very unlike units", end: 0.5, method: "exponential", graph: `
			state q der=2e-4 - 5*q - 5e-6*p
			state p der=2e9*q - 5*p`,
			want: curves{"p": func(t float64) float64 {
				return 4e5 / 10025 * (1 - math.Exp(-5*t)*(math.Cos(100*t)+0.05*math.Sin(100*t)))
			}}},
		{name: "a start as flat as t**9", end: 2, graph: `Sf S flow=9*t**8 > C C1 capacitance=1`,
			want: curves{"q_C1": func(t float64) float64 { return math.Pow(t, 9) }}},
		{name: "a smooth pulse into rest", end: 10, graph: `Sf S flow=exp(-((t - 7.01)/0.02)**2) > C C1 capacitance=1`,
			want: curves{"q_C1": func(t float64) float64 { return 0.01 * math.Sqrt(math.Pi) * math.Erfc((7.01-t)/0.02) }}},
		{name: "pendulum on its separatrix, through a modulated TF", end: 3, limit: 1e-5, graph: `
			1 W > I J inertia=1; f0=2
			W > C Angle equation=e = 0
			W > TF Arm ratio=sin(q_Angle) > Se Weight effort=1`,
			want: curves{"q_Angle": func(t float64) float64 { return 2 * math.Asin(math.Tanh(t)) }}},
		{name: "quadratic drag", end: 3, graph: `
			Se G effort=9 > 1 V > I M mass=1
			V > R Drag equation=e = k*f*abs(f); k=4`,
			want: curves{"f_M": func(t float64) float64 { return 1.5 * math.Tanh(6*t) }}},
		{name: "a modulated capacitor keeps its charge", end: 3, graph: `Sf S flow=0 > C C1 capacitance=2 + sin(t); e0=3`,
			want: curves{"e_C1": func(t float64) float64 { return 6 / (2 + math.Sin(t)) }}},
		{name: "a nonlinear store starts from its effort", end: 1, graph: `Sf S flow=1 > C C1 equation=e = q**3; e0=-8`,
			want: curves{"q_C1": func(t float64) float64 { return t - 2 }}},
		{name: "a start that depends on another state", end: 1, graph: `
			Sf S flow=0 > C C1 capacitance=2; e0=3*x
			state x initial=k + 1; der=0
			parameter k=4`,
			want: curves{"q_C1": level(30)}},
		{name: "integral control", end: 8, graph: `
			Sf Heater flow=2*error + integral > 0 N > C Room capacitance=1
			parameter goal=1
			signal error=goal - e_Room
			state integral der=error`,
			want: curves{"e_Room": func(t float64) float64 { return 1 + (t-1)*math.Exp(-t) }}},
		{name: "a tank fills from empty", end: 6, graph: `
			Sf In flow=1 > 0 P > C Tank capacitance=1
			P > R Out equation=f = sqrt(e)`,
			want: curves{"f_Out": func(t float64) float64 {
				return root(0, 1, func(s float64) float64 { return -2*s - 2*math.Log1p(-s) - t })
			}}},
	})
}

func TestLoops(t *testing.T) {
	diode := func(volts float64) float64 {
		return root(-10, 1, func(e float64) float64 { return e + 1000*1e-12*math.Expm1(e/0.026) - volts })
	}
	filling := func(t float64) float64 {
		return root(0, 1, func(s float64) float64 { return -2*s - 2*math.Log1p(-s) - t })
	}
	checkSolved(t, []solved{
		{name: "divider", end: 2, graph: `
			Se V effort=6 > 1 A > R R1 resistance=1
			A > 0 N > R R2 resistance=2
			N > 1 B > R R3 resistance=1/3
			B > C C1 capacitance=1`,
			want: curves{"e_C1": rise(4, 1)}},
		{name: "diode", end: 2, graph: `
			Se V effort=9*cos(5*t) > 1 J > R R1 resistance=1000
			J > R D equation=f = 1e-12*(exp(e/0.026) - 1)`,
			want: curves{"e_D": func(t float64) float64 { return diode(9 * math.Cos(5*t)) }}},
		{name: "a diode driven by its current", end: 2, graph: `Sf S flow=10**(3*sin(9*t) - 3) > R D equation=f = 1e-14*(exp(e/0.026) - 1)`,
			want: curves{"e_D": func(t float64) float64 { return 0.026 * math.Log1p(1e14*math.Pow(10, 3*math.Sin(9*t)-3)) }}},
		{name: "a diode is forced open onto a capacitor", end: 0.03, graph: `
			Se V effort=3 > 1 J > R D equation=f = 1e-12*exp(e/0.026)
			J > C C1 capacitance=1e-6`,
			want: curves{"e_C1": func(t float64) float64 { return 0.026 * math.Log1p(1e-6*t/0.026*math.Exp(3/0.026)) }}},
		{name: "two diodes in series", end: 2, graph: `
			Se V effort=5 + 4*cos(5*t) > 1 J > R R1 resistance=2000
			J > R D1 equation=f = 1e-12*(exp(e/0.026) - 1)
			J > R D2 equation=f = 1e-12*(exp(e/0.026) - 1)`,
			want: curves{"e_D2": func(t float64) float64 { return diode(2.5 + 2*math.Cos(5*t)) }}},
		{name: "a pipe network through zero flow", end: 7, graph: `
			Se P effort=1e5*sin(t) > 1 A > R R1 equation=e = 1e12*f*abs(f)
			A > 0 N > R R2 equation=e = 4e12*f*abs(f)
			N > R R3 equation=f = 5e-7*sign(e)*sqrt(abs(e))`,
			want: curves{"f_R1": func(t float64) float64 { return math.Copysign(math.Sqrt(5e-8*math.Abs(math.Sin(t))), math.Sin(t)) }}},
		{name: "an orifice solved backwards fills from empty", end: 6, graph: `
			Sf In flow=1 > 0 P > C Tank capacitance=1
			P > R Out equation=e = f*abs(f)`,
			want: curves{"f_Out": filling}},
		{name: "an orifice solved backwards drains to empty", end: 2.05, limit: 1e-4, graph: `C Tank capacitance=1; q0=1 > R Out equation=e = f*abs(f)`,
			want: curves{"q_Tank": func(t float64) float64 { return math.Pow(max(0, 1-t/2), 2) }, "f_Out": func(t float64) float64 { return max(0, 1-t/2) }}},
		{name: "two tanks level out", end: 3, limit: 1e-4, graph: `
			0 A > C T1 capacitance=1; q0=3
			A > 1 J > R Pipe equation=f = sign(e)*sqrt(abs(e))
			J > 0 B > C T2 capacitance=1; q0=2`,
			want: curves{"e_Pipe": func(t float64) float64 { return math.Pow(max(0, 1-t), 2) }}},
		{name: "a loop through an expression", end: 2, graph: `
			Se V effort=4 - 3*f_R1 > 1 J > R R1 resistance=1
			J > C C1 capacitance=0.25`,
			want: curves{"e_C1": rise(4, 1)}},
		{name: "a source that sags gives its capacitor a state", end: 2, graph: `Se V effort=4 - 2*f_V > C C1 capacitance=0.5`,
			want: curves{"e_C1": rise(4, 1)}},
		{name: "a resistance through zero", end: 2, graph: `
			Se V effort=1 > 1 J > R R1 resistance=2
			J > R R2 resistance=t - 1`,
			want: curves{"f_R1": func(t float64) float64 { return 1 / (1 + t) }}},
		{name: "a circuit without a ground", end: 2, warning: "no ground", graph: `
			0 Low > 1 A > 0 High > 1 B
			B > Low
			Sf S flow=2 > A
			B > I L inductance=1; f0=2
			B > R R1 resistance=3`,
			want: curves{"e_S": level(6)}},
		{name: "a ring of junctions", end: 2, warning: "ring", graph: `
			Sf S flow=1 > 0 A > 0 B > C C1 capacitance=1
			A > B`,
			want: curves{"q_C1": func(t float64) float64 { return t }}},
	})
}

func TestDerivativeCausality(t *testing.T) {
	checkSolved(t, []solved{
		{name: "an inductor on a flow source", end: 2, graph: `Sf S flow=sin(2*t) > I L inductance=3`,
			want: curves{"e_L": func(t float64) float64 { return 6 * math.Cos(2*t) }}},
		{name: "two masses collide and stay joined", end: 2, warning: "p_M2", graph: `
			1 V > I M1 mass=1; f0=4
			V > I M2 mass=3
			V > R B resistance=2`,
			want: curves{"f_M1": decay(1, 0.5), "e_M2": decay(-1.5, 0.5)}},
		{name: "gears engage", end: 2, warning: "p_J2", graph: `
			1 W1 > I J1 inertia=1; f0=5
			W1 > TF G ratio=0.5 > 1 W2 > I J2 inertia=16`,
			want: curves{"f_J1": level(1), "f_J2": level(0.5)}},
		{name: "a gear change keeps the momentum", end: 2, graph: `
			1 W1 > I J1 inertia=1; f0=3
			W1 > TF G ratio=t < 1 ? 1 : 2 > 1 W2 > I J2 inertia=1; f0=3`,
			want: curves{"f_J1": func(t float64) float64 { return 3 - 1.2*math.Floor(min(t, 1)) }}},
		{name: "a step across a capacitive divider", end: 4, graph: `
			Se V effort=8*step(t - 1) > 1 J > C C1 capacitance=1
			J > 0 N > C C2 capacitance=3
			N > R R1 resistance=0.25`,
			want: curves{"e_C2": func(t float64) float64 { return math.Floor(min(t, 1)) * 2 * math.Exp(1-t) }}},
		{name: "nonlinear capacitors share their charge", end: 1, warning: "conflicts", graph: `
			0 N > C C1 capacitance=1; q0=10
			N > C C2 equation=e = q**3`,
			want: curves{"q_C1": level(8), "q_C2": level(2)}},
		{name: "a yoke starts at dead centre", end: 6, graph: `
			1 V > I Slider mass=3
			1 W > TF Yoke ratio=sin(q_Angle) > V
			W > C Angle equation=e = 0
			W > I Crank inertia=1; f0=2`,
			want: curves{"f_Crank": func(t float64) float64 { // the energy stays, and the time is its integral over the angle
				inertia := func(angle float64) float64 { return 1 + 3*math.Pow(math.Sin(angle), 2) }
				angle := root(0, 12, func(end float64) float64 {
					sum := 0.0
					for k := range 100 {
						for _, node := range [...]float64{0.5 - 0.5/math.Sqrt(3), 0.5 + 0.5/math.Sqrt(3)} {
							sum += math.Sqrt(inertia((float64(k)+node)*end/100)) * end / 400
						}
					}
					return sum - t
				})
				return 2 / math.Sqrt(inertia(angle))
			}}},
		{name: "capacitors in parallel, away from the ground", end: 3, graph: `
			Se V effort=1 > 1 In > R R1 resistance=0.25
			In > 0 A > 1 J1 > 0 B > R R2 resistance=0.25
			A > 1 J2 > B
			J1 > C C1 capacitance=0.5
			J2 > C C2 capacitance=1.5`,
			want: curves{"e_C1": rise(1, 1), "f_C2": decay(1.5, 1)}},
		{name: "a differentiator feeds a differentiator", end: 2, warning: "p_L", graph: `
			Se V effort=sin(t) > C C1 capacitance=2
			Sf S flow=f_C1 > I L inductance=3`,
			want: curves{"e_L": func(t float64) float64 { return -6 * math.Sin(t) }}},
		{name: "a source follows a nonlinear loop", end: 2, graph: `
			Se V effort=t + t**3 > 1 J > R R1 resistance=1
			J > R R2 equation=e = f**3
			Se U effort=f_R1**2 > C C1 capacitance=1`,
			want: curves{"f_C1": func(t float64) float64 { return 2 * t }}},
		{name: "a store of no size", end: 2, graph: `
			Se V effort=sin(t) > 1 J > R R1 resistance=2
			J > I L inductance=0`,
			want: curves{"f_L": func(t float64) float64 { return math.Sin(t) / 2 }}},
	})
}
