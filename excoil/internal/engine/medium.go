package engine

import (
	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
)

// medium is the fluid in the tubes. A march calls its methods from the outside
// in, and each holds until it is called again.
type medium interface {
	// enterBranch fixes the mass flux.
	enterBranch(flux float64)
	// enterTube fixes the pressure that correlations take.
	enterTube(pressure float64)
	// enterCell fixes the pressure that properties take.
	enterCell(pressure float64)
	// window fixes the phase, and bounds the enthalpies that one step from h may span,
	// given the landmark that the steps before it met.
	window(h float64, rising bool, landmark float64) (lo, hi float64)
	// flowAt describes the flow at an enthalpy within the window.
	flowAt(h float64, l *local)
	// exchange gives the outside's source, and the heat that the flow just described takes from it,
	// given an estimate of that heat.
	exchange(l *local, o *outside, expected float64, s *source) uptake
}

// uptake is the heat that the fluid takes at one state, and how fast that falls as the fluid warms.
type uptake struct{ heat, conductance float64 }

// through is the uptake of a fluid at t behind a resistance.
func (s *source) through(resistance, t float64) uptake {
	conductance := 1 / (s.resistance + resistance)
	return uptake{conductance * (s.t - t), conductance}
}

// local is the flow at one point of a tube.
type local struct {
	h, t, dTdh float64
	// film is the coefficient of a single phase, and prandtl its Prandtl number.
	film, prandtl float64
	// landmark tells where steps must be short: a liquid's Reynolds number, or the quality at which a wall is wholly dry.
	landmark float64
	hydraulics
}

func (l *local) tAt(h float64) float64 { return l.t + l.dTdh*(h-l.h) }

// hydraulics is what pressure drop and charge depend on.
type hydraulics struct {
	// density counts what the tube holds, slip included.
	density float64
	// gradient is the friction in Pa/m, and momentum the momentum flux in Pa.
	gradient, momentum float64
	// Fittings take the friction factor of a smooth wall, and the heads of [correlation.TwoPhase.Heads].
	darcy, head, separation float64
}

func (sum *hydraulics) add(h *hydraulics, weight float64) {
	sum.density += weight * h.density
	sum.gradient += weight * h.gradient
	sum.momentum += weight * h.momentum
	sum.darcy += weight * h.darcy
	sum.head += weight * h.head
	sum.separation += weight * h.separation
}

// bore is the inside of the tubes, with the flow through the current one.
type bore struct {
	diameter float64
	flux     float64
	// area is that of one cell, times the user's factor on the film.
	area float64
	// wall is the resistance from the root to the film.
	wall     float64
	nusselt  correlation.Gnielinski
	finned   bool
	microfin correlation.Microfin
	used     regimes
}

// drawnTubeRoughness is in metres.
const drawnTubeRoughness = 1.5e-6

// singlePhase describes the whole flow as the phase in the given state.
func (b *bore) singlePhase(h float64, state *fluid.State, l *local) {
	re := b.reynolds(state)
	l.h, l.t, l.dTdh, l.prandtl = h, state.T, 1/state.Cp, state.Prandtl()
	l.film = b.film(state, re)
	l.density, l.momentum = state.Density, b.flux*b.flux/state.Density
	l.darcy, l.head, l.separation = correlation.Churchill(re, drawnTubeRoughness/b.diameter), l.momentum/2, 0
	l.gradient = b.roughening(re) * l.darcy * l.head / b.diameter
}

func (b *bore) reynolds(state *fluid.State) float64 { return b.flux * b.diameter / state.Viscosity }

func (b *bore) film(state *fluid.State, re float64) float64 {
	return b.enhancement(re) * b.nusselt.At(re, state.Prandtl()) * state.Conductivity / b.diameter
}

// enhancement and roughening are the factors of microfins on a single phase's film, and on friction.
func (b *bore) enhancement(re float64) float64 {
	if b.finned {
		return b.microfin.Carnavos(re)
	}
	return 1
}

func (b *bore) roughening(re float64) float64 {
	if b.finned {
		return correlation.Schlager(re)
	}
	return 1
}

// resistance runs from the root to the fluid, through a film of coefficient h.
func (b *bore) resistance(h float64) float64 { return b.wall + 1/(h*b.area) }
