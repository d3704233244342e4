package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// liquid is water or a brine.
type liquid struct {
	*bore
	properties *fluid.Liquid
}

func (m *liquid) enterBranch(flux float64) { m.flux = flux }

func (m *liquid) enterTube(float64) {}

func (m *liquid) enterCell(float64) {}

func (m *liquid) window(h float64, _ bool, reynolds float64) (lo, hi float64) {
	// A step spans about 2.5 K, and less in transitional flow, where the film changes by several percent a kelvin.
	const longest, steepest, reach = 10e3, 2900, 3000 // J/kg, and two Reynolds numbers
	step := longest * fastmath.Clamp(math.Abs(reynolds-steepest)/reach, 0.25, 1)
	return h - step, h + step
}

func (m *liquid) flowAt(h float64, l *local) {
	state, _ := m.properties.At(h)
	m.singlePhase(h, &state, l)
	l.landmark = m.reynolds(&state)
}

func (m *liquid) exchange(l *local, o *outside, expected float64, s *source) uptake {
	m.used |= singlePhaseFlow
	atWall, _ := m.properties.At(l.h + expected/(l.film*m.area*l.dTdh))
	resistance := m.resistance(l.film * correlation.GnielinskiWall(l.prandtl, atWall.Prandtl()))
	o.linearize(l.t, 1/resistance, s)
	return s.through(resistance, l.t)
}
