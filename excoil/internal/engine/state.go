package engine

import (
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// State is a refrigerant or steam as an engineer describes it.
type State struct {
	T, Quality            float64
	Superheat, Subcooling float64
	// Density is that of the phases moving together.
	Density float64
	// Covered is false beyond the fluid's data.
	Covered bool
}

// StateAt describes the fluid at one enthalpy. Above the critical pressure it counts as vapour.
func StateAt(isobar *fluid.Isobar, h float64) State {
	switch {
	case isobar.Supercritical:
		s, covered := isobar.Superheated(h)
		return State{T: s.T, Quality: 1, Density: s.Density, Covered: covered}
	case h >= isobar.HVapor:
		s, covered := isobar.Superheated(h)
		return State{T: s.T, Quality: 1, Superheat: max(s.T-isobar.Vapor.T, 0), Density: s.Density, Covered: covered}
	case h <= isobar.HLiquid:
		s, covered := isobar.Subcooled(h)
		return State{T: s.T, Subcooling: max(isobar.Liquid.T-s.T, 0), Density: s.Density, Covered: covered}
	}
	t, quality, _ := isobar.Boiling(h)
	return State{T: t, Quality: quality, Density: 1 / fastmath.Lerp(1/isobar.Liquid.Density, 1/isobar.Vapor.Density, quality), Covered: true}
}

// StateAt describes the supply's fluid at a point.
func (s *Supply) StateAt(p Point) State {
	if s.Liquid != nil {
		state, covered := s.Liquid.At(p.H)
		return State{T: state.T, Density: state.Density, Covered: covered}
	}
	var isobar fluid.Isobar
	s.Table.Isobar(p.P, &isobar)
	return StateAt(&isobar, p.H)
}

// Phase gives the single phase that stands for the supply's fluid at a point:
// the liquid or the supercritical fluid itself, and otherwise saturated vapour.
func (s *Supply) Phase(p Point) (state fluid.State, saturation float64) {
	if s.Liquid != nil {
		state, _ = s.Liquid.At(p.H)
		return state, 0
	}
	var isobar fluid.Isobar
	s.Table.Isobar(p.P, &isobar)
	if state = isobar.Vapor; isobar.Supercritical {
		state, _ = isobar.Superheated(p.H)
	}
	return state, isobar.Vapor.T
}

// Temperature is the one that drives the heat: the dew point, or a single phase's at the inlet.
func (s *Supply) Temperature() float64 {
	state, _ := s.Phase(Point{s.Enthalpy, s.Pressure})
	return state.T
}

// InletEnthalpy is the supply's enthalpy when it enters at the given pressure.
func (s *Supply) InletEnthalpy(pressure float64) float64 {
	if !s.ByQuality {
		return s.Enthalpy
	}
	var isobar fluid.Isobar
	s.Table.Isobar(pressure, &isobar)
	return isobar.EnthalpyAtQuality(s.Quality)
}

// leastPressure is the outlet's, or else the most that a sound coil could fall to.
func (s *Supply) leastPressure() float64 { return ifElse(s.AtOutlet, s.Pressure, s.Pressure/4) }

// Junction mixes streams.
type Junction struct {
	Flow                       float64
	enthalpyFlow, pressureFlow float64
}

// Add lets a stream in.
func (j *Junction) Add(flow float64, p Point) {
	j.Flow += flow
	j.enthalpyFlow += flow * p.H
	j.pressureFlow += flow * p.P
}

// Mixed is the state of all the streams together.
func (j *Junction) Mixed() Point { return Point{j.enthalpyFlow / j.Flow, j.pressureFlow / j.Flow} }
