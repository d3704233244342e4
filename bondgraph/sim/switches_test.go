package sim_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

func ramp(from, to float64) func(float64) float64 {
	return func(t float64) float64 { return min(max(t, from), to) - from }
}

// pulses integrates a train of unit pulses.
func pulses(period, start, width float64) func(float64) float64 {
	return func(t float64) float64 {
		whole := math.Floor(t / period)
		return whole*width + ramp(start, start+width)(t-whole*period)
	}
}

func TestSwitchesInTime(t *testing.T) {
	into := func(flow string) string { return "Sf S flow=" + flow + " > C C1 capacitance=1" }
	narrow := math.Asin(0.99999)
	checkSolved(t, []solved{
		{name: "a nanosecond pulse", end: 10, graph: into("step(t - 3) - step(t - 3 - 1e-9)"), want: curves{"q_C1": ramp(3, 3+1e-9)}},
		{name: "a window", end: 10, graph: into("t > 3.001 && t < 3.002"), want: curves{"q_C1": ramp(3.001, 3.002)}},
		{name: "a window by abs", end: 10, graph: into("abs(t - 3) < 1e-6"), want: curves{"q_C1": ramp(3-1e-6, 3+1e-6)}},
		{name: "a window by a square", end: 10, graph: into("(t - 3)**2 < 1e-10"), want: curves{"q_C1": ramp(3-1e-5, 3+1e-5)}},
		{name: "a pulse train", end: 10, graph: into("t - 0.013*floor(t/0.013) < 1e-5 ? 1 : 0"), want: curves{"q_C1": pulses(0.013, 0, 1e-5)}},
		{name: "a pulse train through signals", end: 10, want: curves{"q_C1": pulses(0.1, 0, 0.003)}, graph: into("gate") + `
			signal phase=10*t - floor(10*t); gate=step(0.03 - phase)`},
		{name: "the crests of a sine", end: 10, graph: into("sin(40*t) > 0.99999"), want: curves{"q_C1": pulses(math.Pi/20, narrow/40, (math.Pi-2*narrow)/40)}},
		{name: "a square wave", end: 10, graph: into("sign(sin(PI*t))"), want: curves{"q_C1": func(t float64) float64 { return 1 - math.Abs(math.Mod(t, 2)-1) }}},
		{name: "a narrow triangle in a table", end: 10, graph: into("table(t, [3, 3.0001, 3.0002], [0, 1e4, 0])"),
			want: curves{"q_C1": func(t float64) float64 { return math.Floor(min(t/3, 1)) }}},
		{name: "a narrow triangle by max", end: 10, graph: into("max(0, 1e4 - 1e8*abs(t - 3))"),
			want: curves{"q_C1": func(t float64) float64 { return math.Floor(min(t/3, 1)) }}},
		{name: "a root that is undefined before its switch", end: 3, graph: into("t > 1 ? sqrt(t - 1) : 0"),
			want: curves{"q_C1": func(t float64) float64 { return math.Pow(max(t-1, 0), 1.5) / 1.5 }}},
		{name: "stairs", end: 3.3, graph: into("ceil(t) + round(t)"), want: curves{"f_S": func(t float64) float64 { return math.Ceil(t) + math.Round(t) }}},
		{name: "a switch quicker than the clock can tell", end: 2000, graph: `
			Se V effort=5 > 1 J > R Switch resistance=t < 1000 ? 1e30 : 1e-6
			J > C C1 capacitance=1e-9`,
			want: curves{"e_C1": func(t float64) float64 { return 5 * math.Floor(min(t/1000, 1)) }}},
	})
}

func TestSampleOnASwitch(t *testing.T) {
	m := sketch.Model(t, "signal from=step(t - 0.35); after=t > 0.35; last=t >= 1; first=t > 0")
	r, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(1.0), StepSize: new(0.01)})
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 1, 1}, r.Series("from")[34:37])
	assert.Equal(t, []float64{0, 0, 1}, r.Series("after")[34:37])
	assert.Equal(t, []float64{0, 1}, r.Series("last")[99:])
	assert.Equal(t, []float64{0, 1}, r.Series("first")[:2])
}

func TestSwitchesOnStates(t *testing.T) {
	const room = `
		Sf Heater flow=on ? 2 : 0 > 0 N > C Room capacitance=1
		N > Sf Loss flow=1
		`
	sawtooth := func(t float64) float64 { // up to 2, and then between 1 and 2
		if t < 1 {
			return t
		}
		return 2 - math.Abs(math.Mod(t-1, 2)-1)
	}
	rectified := func(t float64) float64 { // a half wave into R = L = 1, while it conducts
		t = math.Mod(t, 2*math.Pi)
		return max(0, math.Sin(t)-math.Cos(t)+math.Exp(-t)) / 2
	}
	checkSolved(t, []solved{
		{name: "a thermostat with hysteresis", end: 9, graph: room + "signal on=e_Room < 1 + on", want: curves{"e_Room": sawtooth}},
		{name: "a thermostat with a latch", end: 9, graph: room + "signal on=e_Room < 1 ? 1 : e_Room > 2 ? 0 : on", want: curves{"e_Room": sawtooth}},
		{name: "a thermostat without hysteresis slides", end: 9, graph: room + "signal on=e_Room < (t < 4 ? 2 : 3)", want: curves{
			"e_Room":   func(t float64) float64 { return min(t, 2) + ramp(4, 5)(t) },
			"f_Heater": func(t float64) float64 { return map[bool]float64{true: 2, false: 1}[t < 2 || 4 < t && t < 5] }}},
		{name: "a source is cut off before it explodes", end: 10, graph: "state x der=x < 1 ? exp(50*t) - 1 : 0\nstate y der=x - y",
			want: curves{"x": func(t float64) float64 { return min(1, math.Expm1(50*t)/50-t) }}},
		{name: "a quantiser slides", end: 5, graph: "state x der=2.5 - floor(x)",
			want: curves{"x": func(t float64) float64 {
				return 2.5*ramp(0, 0.4)(t) + 1.5*ramp(0.4, 0.4+1/1.5)(t) + 0.5*ramp(0.4+1/1.5, 2.4+1/1.5)(t)
			}}},
		{name: "modulation against a carrier", end: 5, graph: `
			state duty initial=0.25; der=0
			Sf S flow=duty > 100*t - floor(100*t) > C C1 capacitance=1`,
			want: curves{"q_C1": pulses(0.01, 0, 0.0025)}},
		{name: "a relay swings a mass", end: 12, graph: `
			1 V > I M mass=1
			V > C X equation=e = sign(q); q0=0.5`,
			want: curves{"f_M": func(t float64) float64 { return math.Abs(math.Mod(t+1, 4)-2) - 1 }}},
		{name: "a ball bounces on a spring", end: 12, graph: `
			Se G effort=1 > 1 V > I M mass=1
			V > C Floor equation=e = q > 0 ? 1e4*q : 0; q0=-0.5`,
			want: curves{"q_Floor": func(t float64) float64 {
				contact := (2*math.Pi - 2*math.Atan(100)) / 100
				if t = math.Mod(t, 2+contact); t > 1+contact {
					t -= 2 + contact
				} else if t > 1 {
					return 1e-4*(1-math.Cos(100*(t-1))) + 0.01*math.Sin(100*(t-1))
				}
				return (t*t - 1) / 2
			}}},
		{name: "a branch that is undefined past its switch", end: 3, limit: 1e-5, graph: "state x initial=1; der=x > 0 ? -1 - 0*sqrt(x) - x**1.5/1e9 : -2",
			want: curves{"x": func(t float64) float64 { return 1 - t - ramp(1, 3)(t) }}},
		{name: "a piecewise linear diode and a choke", end: 14, limit: 1e-5, want: curves{"f_L": rectified}, graph: `
			Se V effort=sin(t) > 1 J > I L inductance=1
			J > R D equation=e = f > 0 ? f : 1e9*f`},
		{name: "an ideal diode and a choke", end: 14, limit: 1e-5, want: curves{"f_L": rectified}, graph: `
			Se V effort=sin(t) > 1 J > I L inductance=1
			J > R D equation=f = max(e, 0)`},
		{name: "an exponential diode blocks a choke", end: 14, limit: 1e-4, graph: `
			Se V effort=1e5*sin(t) > 1 J > I L inductance=1e5
			J > R R1 resistance=1e5
			J > R D equation=f = 1e-12*(exp(e/0.026) - 1)`,
			want: curves{"f_L": rectified, "e_D": func(t float64) float64 { return map[bool]float64{true: 1e5 * math.Sin(t)}[rectified(t) == 0] }}},
	})
}

func TestASlidingStateFollowsAMovingTarget(t *testing.T) {
	target := curves{"x": func(t float64) float64 { return 1 + math.Sin(t)/2 }}
	checkSolved(t, []solved{
		{name: "of time", end: 6, graph: "state x initial=1; der=-3*sign(x*(x - 1 - sin(t)/2))", want: target},
		{name: "of a state", end: 6, graph: "state x initial=1; der=-3*sign(x*(x - y))\nstate y initial=1; der=cos(t)/2", want: target},
	})
}

func TestFriction(t *testing.T) {
	// Each half swing of a mass on a unit spring ends 0.2 nearer the middle, until the spring cannot move it.
	swing := func(t float64) float64 {
		half := math.Floor(t / math.Pi)
		if half >= 5 {
			return -0.05
		}
		return (0.95-0.2*half)*math.Cos(t) + 0.1*math.Cos(half*math.Pi)
	}
	oscillator := func(law string) string {
		return "1 V > I M mass=1\nV > C K capacitance=1; q0=1.05\nV > R F equation=" + law
	}
	checkSolved(t, []solved{
		{name: "an oscillator sticks", end: 20, graph: oscillator("e = 0.1*sign(f)"), want: curves{"q_K": swing}},
		{name: "the same by conditions", end: 20, graph: oscillator("e = f > 0 ? 0.1 : f < 0 ? -0.1 : 0"), want: curves{"q_K": swing}},
		{name: "a push holds, and then breaks away", end: 4, graph: `
			Se Push effort=1 + t > 1 V > I M mass=1
			V > R F equation=e = 3*sign(f)`,
			want: curves{"f_M": func(t float64) float64 { return math.Pow(ramp(2, 4)(t), 2) / 2 }, "e_F": func(t float64) float64 { return min(1+t, 3) }}},
		{name: "without a mass", end: 4, graph: `
			Se Push effort=t > 1 V > R B resistance=2
			V > R F equation=e = 1.5*sign(f)`,
			want: curves{"f_B": func(t float64) float64 { return ramp(1.5, 4)(t) / 2 }, "e_F": ramp(0, 1.5)}},
		{name: "a clutch locks, and opens", end: 4, graph: `
			Se Motor effort=1 > 1 W1 > I J1 inertia=1; f0=3
			W1 > 0 T > 1 W2 > I J2 inertia=1
			T > R Clutch equation=e = 2*step(3 - t)*sign(f)`,
			want: curves{"f_J2": func(t float64) float64 { return 2*ramp(0, 1)(t) + ramp(1, 3)(t)/2 }, "f_Clutch": func(t float64) float64 { return 3 - 3*ramp(0, 1)(t) + ramp(3, 4)(t) }}},
		{name: "a block on a block", end: 6, graph: `
			Se Push effort=t > 1 V1 > I Lower mass=1
			V1 > R Ground equation=e = 2*sign(f)
			V1 > 0 T > 1 V2 > I Upper mass=1
			T > R Between equation=e = sign(f)`,
			want: curves{"e_Upper": func(t float64) float64 { return ramp(2, 4)(t) / 2 }, "e_Lower": func(t float64) float64 { return ramp(2, 4)(t)/2 + ramp(4, 6)(t) }}},
		{name: "two brakes share the load", end: 4, graph: `
			Se Push effort=t > 1 V > I M mass=1
			V > R F1 equation=e = sign(f)
			R F2 equation=e = 2*sign(f) > V`,
			want: curves{"e_M": ramp(3, 4)}},
		{name: "brakes on both sides of a gear", end: 4, graph: `
			Se Push effort=4 - 2*step(t - 1) > 1 W1 > I J1 inertia=1
			W1 > R F1 equation=e = sign(f)
			W1 > TF G ratio=-2 > 1 W2 > R F2 equation=e = sign(f)`,
			want: curves{"f_J1": func(t float64) float64 { return ramp(0, 1)(t) - ramp(1, 2)(t) }, "e_F2": func(t float64) float64 { return -1 + math.Floor(min(t/2, 1))/3 }}},
		{name: "a dead zone lets it run free", end: 0.9, graph: `
			Se Push effort=1 > 1 V > I M mass=1
			V > R F equation=e = 0.5*sign(dead(f, 1))`,
			want: curves{"f_M": ramp(0, 1)}},
		{name: "frictions stick in a ring", end: 6, warning: "many solutions", graph: `
			Se Push effort=t > 1 V1 > I M1 mass=1
			V1 > R G1 equation=e = sign(f)
			V1 > 0 T > 1 V2 > I M2 mass=1.3
			T > R Between equation=e = 2*sign(f)
			V2 > R G2 equation=e = 3*sign(f)`,
			want: curves{"e_M1": ramp(3, 6), "f_M2": level(0)}},
		{name: "a spring in series, without a mass", end: 6, limit: 1e-5, warning: "F", graph: `
			Sf Drive flow=t < 2 ? 1 : -1 > 0 N > C K capacitance=1
			N > R F equation=e = 0.5*sign(f)`,
			want: curves{"q_K": func(t float64) float64 { return ramp(0, 0.5)(t) - ramp(2, 3)(t) }}},
	})
}

// Circuits whose diodes change their resistance by ten orders and more. Each law
// for the diode takes another way through the solver, and must give the same waves.
func TestPowerCircuitsAgreeAcrossDiodeLaws(t *testing.T) {
	const buck = `
		Se V effort=24 > 1 S > R Switch resistance=1e4*t - floor(1e4*t) < 0.4 ? 0.01 : 1e8
		S > 0 N > 1 J > I L inductance=1e-4
		1 JD > N
		JD > R D LAW
		J > 0 Out > C C1 capacitance=1e-4
		Out > R Load resistance=20`
	const bridge = `
		0 B > 1 S > 0 A > 1 J1 > 0 Out > C C1 capacitance=1e-4
		Se V effort=24*sin(6000*t) > S
		S > R Line resistance=0.5
		B > 1 J2 > Out
		1 J3 > A
		1 J4 > B
		J1 > R D1 LAW
		J2 > R D2 LAW
		J3 > R D3 LAW
		J4 > R D4 LAW
		Out > R Load resistance=20`
	run := func(circuit, law, solver string) *sim.Result {
		r, err := sim.Simulate(t.Context(), sketch.Model(t, strings.ReplaceAll(circuit, "LAW", law)), sim.Config{EndTime: new(0.002), StepSize: new(0.002 / 317), Solver: solver})
		require.NoError(t, err, law)
		return r
	}
	for _, circuit := range []string{buck, bridge} {
		want := run(circuit, "resistance=e > 0 ? 0.01 : 1e8", "auto")
		for _, law := range []string{"equation=f = e > 0 ? e/0.01 : e/1e8", "equation=e = min(0.01*f, 1e8*f)", "equation=f = 100*max(e, 0) + 1e-8*e"} {
			for solver, limit := range map[string]float64{"auto": 1e-5, "bdf2": 1e-3} {
				got := run(circuit, law, solver)
				for i, name := range want.Names {
					require.Less(t, deviation(got.Values[i], want.Values[i]), limit, "%s by %s with %s", name, solver, law)
				}
			}
		}
		// A steep exponential drops about as much.
		got := run(circuit, "equation=f = 1e-12*(exp(e/0.001) - 1)", "auto")
		assert.Less(t, deviation(got.Series("e_C1"), want.Series("e_C1")), 1e-2)
		assert.Equal(t, circuit == bridge, strings.Contains(strings.Join(got.Warnings, ""), "many solutions"))
	}
}
