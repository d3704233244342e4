package properties

import (
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/internal/input"
)

// sameTemperature is the gap, in kelvin, below which the tables cannot tell two temperatures apart.
const sameTemperature = 1e-4

func (q *Query) checkBoiling() []input.Problem {
	const pairs = "give P_Pa with one of T_C, h_J_kg or x, or T_C with x"
	problems := q.takes(nil, "P_Pa", "T_C", "h_J_kg", "x")
	count := 0
	for _, value := range []*float64{q.T, q.H, q.X} {
		if value != nil {
			count++
		}
	}
	switch {
	case q.P == 0 && (q.T == nil || q.X == nil):
		return append(problems, input.Problem{Field: "P_Pa", Message: "is required: " + pairs})
	case q.P != 0 && count == 0:
		return append(problems, input.Problem{Field: "T_C", Message: "the state needs a second property: " + pairs})
	case count == 3, q.P != 0 && q.H != nil && count == 2:
		return append(problems, input.Problem{Field: "h_J_kg", Message: "is one property too many: " + pairs})
	case q.P != 0 && count == 2:
		return append(problems, input.Problem{Field: "x", Message: "is one property too many: " + pairs})
	}
	return problems
}

func (q *Query) boiling(table *fluid.Table) (*State, error) {
	var isobar fluid.Isobar
	if q.P == 0 {
		if err := saturate(table, *q.T, *q.X, &isobar); err != nil {
			return nil, err
		}
	} else if !table.Isobar(q.P, &isobar) {
		return nil, excoil.Errorf(excoil.OutOfRange, "P_Pa", "%s has data %s, not at %g Pa", table.Name, pressureRanges(table), q.P)
	}
	s := &State{Fluid: table.Name, P: isobar.P}
	field, ok := "h_J_kg", true
	switch {
	case q.X != nil && isobar.Supercritical:
		return nil, excoil.Errorf(excoil.OutOfRange, "x", "%s does not boil above its critical pressure of %.0f Pa", table.Name, table.PCritical)
	case q.X != nil && *q.X == 1:
		s.H = isobar.HVapor
	case q.X != nil:
		s.H = isobar.EnthalpyAtQuality(*q.X)
	case q.H != nil:
		s.H = *q.H
	case !isobar.Supercritical && max(math.Abs(*q.T-isobar.Liquid.T), math.Abs(*q.T-isobar.Vapor.T)) < sameTemperature:
		return nil, excoil.Errorf(excoil.InvalidInput, "T_C", "is the boiling point at this pressure, and does not fix the state; give x in its place")
	default:
		field = "T_C"
		s.H, ok = isobar.EnthalpyAtTemperature(*q.T)
	}
	if !ok || !s.placeOn(&isobar) {
		return nil, excoil.Errorf(excoil.OutOfRange, field, "lies outside the data of %s, which run from %.4g to %.4g °C", table.Name, table.TMin, table.TMax)
	}
	if q.T != nil {
		s.T = *q.T
	}
	if q.X != nil {
		s.X = new(*q.X)
	}
	return s, nil
}

// placeOn fills in the state at its enthalpy, and reports whether the data reach it.
func (s *State) placeOn(isobar *fluid.Isobar) bool {
	var phase fluid.State
	ok := true
	switch {
	case isobar.Supercritical:
		s.Phase = Supercritical
		phase, ok = isobar.Superheated(s.H)
	case s.H < isobar.HLiquid:
		s.Phase = Subcooled
		phase, ok = isobar.Subcooled(s.H)
	case s.H == isobar.HLiquid:
		s.Phase, s.X, s.Sigma, phase = Subcooled, new(0.0), isobar.Sigma, isobar.Liquid
	case s.H < isobar.HVapor:
		t, x, _ := isobar.Boiling(s.H)
		s.Phase, s.X = TwoPhase, &x
		phase = fluid.State{T: t, Density: 1 / (x/isobar.Vapor.Density + (1-x)/isobar.Liquid.Density)}
	case s.H == isobar.HVapor:
		s.Phase, s.X, phase = Superheated, new(1.0), isobar.Vapor
	default:
		s.Phase = Superheated
		phase, ok = isobar.Superheated(s.H)
	}
	s.setPhase(phase)
	if !isobar.Supercritical {
		s.TBubble, s.TDew = new(isobar.Liquid.T), new(isobar.Vapor.T)
	}
	return ok
}

// saturate finds the isobar on which quality x has temperature t.
func saturate(table *fluid.Table, t, x float64, isobar *fluid.Isobar) error {
	at := func(p float64) float64 {
		table.Isobar(p, isobar)
		temperature, _, _ := isobar.Boiling(isobar.EnthalpyAtQuality(x))
		return temperature
	}
	low, high := table.PMin, table.PMax
	if coldest, hottest := at(low), at(high); t < coldest-sameTemperature || t > hottest+sameTemperature {
		return excoil.Errorf(excoil.OutOfRange, "T_C", "%s has data at x = %g from %.2f to %.2f °C, not at %g", table.Name, x, coldest, hottest, t)
	}
	for high > low*(1+1e-13) {
		if middle := math.Sqrt(low * high); at(middle) < t {
			low = middle
		} else {
			high = middle
		}
	}
	return nil
}

func pressureRanges(table *fluid.Table) string {
	text := fmt.Sprintf("from %.0f to %.0f Pa", math.Ceil(table.PMin), math.Floor(table.PMax))
	if low, high, ok := table.SupercriticalRange(); ok {
		text += fmt.Sprintf(" and from %.0f to %.0f Pa", low, high)
	}
	return text
}
