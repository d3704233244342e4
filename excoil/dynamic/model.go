package dynamic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// A model is the coil in sections. This file finds its steady states, for the
// fit and for initial values; component.go writes the same laws as a bond graph.
type model struct {
	layout
	module excoil.Module
	design *excoil.Performance
	steam  bool
	// tubeIn is the design's entering liquid, or the saturation temperature of its steam.
	tubeIn float64

	metalCapacity, fluidCapacity float64 // J/K
	density                      float64 // of the entering fluid
	// The liquid's specific heat is cp + cpSlope·T.
	cp, cpSlope float64
	// thinning is −d ln μ/dT, and meanShare where the mean liquid lies from the entering liquid to the air.
	thinning, meanShare float64

	// cools tells that moisture may condense. Saturated air then holds exp(satA − satB/T) of it.
	cools      bool
	satA, satB float64
	// chill is how much colder than the mean metal the surface is on which moisture condenses,
	// as a share of the difference between air and metal.
	chill float64

	// conductance is between all the fluid and all the metal, in W/K. Its argument is the
	// liquid's flow as a share of the design's, or the steam's temperature.
	conductance curve
	// ntu is the air side's, by the air flow as a share of the design's.
	// Its logarithm rises by ntuSlope for each kelvin that the air enters warmer.
	ntu      curve
	ntuSlope float64
	// By the steam's temperature: what a kilogram gives up, and how far its pressure drop cools it towards the air.
	latent, sag curve
}

// A layout is stages along the air flow, each of lanes side by side. The fluid
// visits all the lanes of one stage before the next.
type layout struct {
	stages, lanes int
	withAir       bool
}

func (l layout) sections() int { return l.stages * l.lanes }

// section returns a place's number along the fluid's path, which turns back at each stage.
func (l layout) section(stage, lane int) int {
	if !l.withAir {
		stage = l.stages - 1 - stage
	}
	if stage%2 == 1 {
		lane = l.lanes - 1 - lane
	}
	return stage*l.lanes + lane
}

// wetKnee is the excess of humidity, in kg/kg, over which a section goes from dry to mostly wet.
const wetKnee = 5e-4

// A state is a steady state at the design's entering humidity.
type state struct {
	// tubeIn and flow are the liquid's. Steam is at tubeIn throughout.
	tubeIn, flow, airFlow   float64
	airIn, conductance, ntu float64

	metal, fluid     []float64 // by section
	airOut, humidity float64
	// duty is what the fluid gives up.
	duty float64
}

// march follows fluid and air past metal at s.metal, and gives the heat that each section's metal gains.
func (m *model) march(s *state, gain []float64) {
	conductance, t := s.conductance/float64(m.sections()), s.tubeIn
	s.duty = 0
	for i, metal := range s.metal {
		if !m.steam {
			// flow·(h(t) − h(t − fall)) = conductance·(t − fall − metal) is a quadratic in the fall.
			a, b, c := s.flow*m.cpSlope/2, s.flow*(m.cp+m.cpSlope*t)+conductance, conductance*(t-metal)
			t -= 2 * c / (b + math.Sqrt(b*b-4*a*c))
		}
		s.fluid[i], gain[i] = t, conductance*(t-metal)
		s.duty += gain[i]
	}

	contact, flow := -math.Expm1(-s.ntu/float64(m.stages)), s.airFlow/float64(m.lanes)
	var enthalpy, moisture float64
	for lane := range m.lanes {
		t, w := s.airIn, m.design.Air.WIn
		for stage := range m.stages {
			i := m.section(stage, lane)
			metal := s.metal[i]
			var condensed float64
			if m.cools {
				excess := max(w-math.Exp(m.satA-m.satB/(metal+m.chill*(metal-t)+fluid.ZeroCelsius)), 0)
				condensed = contact * excess * excess / (excess + wetKnee)
			}
			rise := contact * (metal - t)
			t += rise
			gain[i] += flow * (condensed*(fluid.LatentHeat+fluid.CpVapor*t-fluid.CpWater*metal) - fluid.AirCp(w)*rise)
			w -= condensed
		}
		enthalpy, moisture = enthalpy+fluid.AirEnthalpy(t, w), moisture+w
	}
	s.humidity = moisture / float64(m.lanes)
	s.airOut = fluid.AirTemperature(enthalpy/float64(m.lanes), s.humidity)
}

// settle finds the metal's temperatures by Newton's method, from those that s has. It leaves NaN in s.duty if it cannot.
func (m *model) settle(s *state) {
	n := m.sections()
	if len(s.metal) != n || math.IsNaN(s.duty) {
		s.metal, s.fluid = slices.Repeat([]float64{(s.tubeIn + m.design.Air.TIn) / 2}, n), make([]float64, n)
	}
	work, pivots := make([]float64, n*(n+2)), make([]int, n)
	gain, step, transposed := work[:n], work[n:2*n], blas64.General{Rows: n, Cols: n, Stride: n, Data: work[2*n:]}
	const mostSteps, nudge, tolerance = 50, 1e-6, 1e-5 // K; the error left is the square of the last step
	m.march(s, gain)
	for range mostSteps {
		copy(step, gain)
		for i, metal := range s.metal {
			slopes := transposed.Data[i*n : (i+1)*n]
			s.metal[i] += nudge
			m.march(s, slopes)
			s.metal[i] = metal
			for j := range slopes {
				slopes[j] = (step[j] - slopes[j]) / nudge
			}
		}
		if !lapack64.Getrf(transposed, pivots) {
			break
		}
		lapack64.Getrs(blas.Trans, transposed, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: step}, pivots)
		imbalance, size := floats.Norm(gain, 2), floats.Norm(step, math.Inf(1))
		floats.Add(s.metal, step)
		m.march(s, gain)
		if size < tolerance {
			return
		}
		// Condensation bends the balances sharply, so a whole step may overshoot.
		for share := 0.5; share > 1e-3 && !(floats.Norm(gain, 2) < imbalance); share /= 2 {
			floats.AddScaled(s.metal, -share, step)
			m.march(s, gain)
		}
	}
	s.duty = math.NaN()
}

// pose sets a state's conditions to those of a trial, with the curves as they stand.
func (m *model) pose(s *state, t trial) {
	d := m.design
	s.tubeIn, s.flow, s.airFlow = m.tubeIn, t.load*d.Tube.MassFlow, t.air*d.Air.MassFlow
	s.airIn = d.Air.TIn + t.warmer
	if m.steam {
		s.tubeIn = fastmath.Lerp(d.Air.TIn, m.tubeIn, t.load)
	}
	thinner := math.Exp(m.thinning * m.meanShare * t.warmer)
	s.conductance, s.ntu = m.conductance.at(m.argument(t.load)*thinner)*math.Pow(thinner, -prandtlShare), m.ntu.at(t.air)*math.Exp(m.ntuSlope*t.warmer)
}

// argument is that of the conductance at a load.
func (m *model) argument(load float64) float64 {
	if m.steam {
		return fastmath.Lerp(m.design.Air.TIn, m.tubeIn, load)
	}
	return load
}

// steady returns the steady state at a load and the design's air flow.
func (m *model) steady(load float64) *state {
	s := new(state)
	m.pose(s, atLoad(load))
	m.settle(s)
	return s
}

// tubeOut is the temperature at which the fluid leaves.
func (m *model) tubeOut(s *state) float64 {
	if m.steam {
		return fastmath.Lerp(s.tubeIn, m.design.Air.TIn, m.sag.at(s.tubeIn))
	}
	return s.fluid[len(s.fluid)-1]
}

// A curve is straight between its points and level beyond them, as BGIF's table is.
type curve struct{ xs, ys []float64 }

func (c *curve) set(x, y float64) {
	i, found := slices.BinarySearch(c.xs, x)
	if found {
		c.ys[i] = y
		return
	}
	c.xs, c.ys = slices.Insert(c.xs, i, x), slices.Insert(c.ys, i, y)
}

func (c *curve) at(x float64) float64 {
	switch i, _ := slices.BinarySearch(c.xs, x); i {
	case 0:
		return c.ys[0]
	case len(c.xs):
		return c.ys[i-1]
	default:
		return fastmath.Lerp(c.ys[i-1], c.ys[i], (x-c.xs[i-1])/(c.xs[i]-c.xs[i-1]))
	}
}
