package engine

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Solution is a converged rating of the whole coil.
type Solution struct {
	// Heat is what the tube side gains, and Latent the part that comes from moisture.
	Heat, Latent float64
	// Imbalance is the gap between the air's and the tubes' heat, over the duty.
	Imbalance      float64
	WetFraction    float64
	ColdestSurface float64
	// OutletFlux is the heat flux at the ends of the circuits over the mean. It nears 0 as the outlet is pinched.
	OutletFlux float64
	Air        LeavingAir
	// Passage runs from the coil's inlet to its outlet.
	Passage
	// Branches are those of the network's band.
	Branches []Passage
}

// LeavingAir is the mixed air behind the coil.
type LeavingAir struct {
	T, W         float64
	PressureDrop float64
	// Condensate is all the water that the air lost, in kg/s; Frost and Fog are parts of it.
	Condensate, Frost, Fog float64
	// These are at the mean speed and temperature, on a dry surface.
	Re, Coefficient, FinEfficiency float64
}

// fault tells whether the last sweep left the fluid's data or the physically possible.
func (s *Solver) fault() error {
	if table := s.Supply.Table; table != nil {
		for _, p := range s.passages {
			end := p.Out.P - s.outletHeaderLoss
			if s.Supply.Pressure > table.PCritical && (end <= table.PCritical || !table.Covers(end)) {
				return ErrNearCritical
			}
			spent := !s.Supply.AtOutlet && (end < s.Supply.leastPressure() || !table.Covers(end))
			if spent || !table.Covers(p.In.P) || (p.In.P > table.PCritical) != (s.Supply.Pressure > table.PCritical) || p.choking > 1 {
				return ErrPressureLost
			}
		}
	}
	// A fluid that only nears the end of its data may round past it.
	const slack = 10 // J/kg
	leanest, richest := s.tally.leanest, s.tally.richest
	switch {
	case s.Supply.Feed != Trapped && !s.Supply.StateAt(Point{leanest.H + slack, leanest.P}).Covered && leanest != s.inlet:
		return ErrTooCold
	case !s.Supply.StateAt(Point{richest.H - slack, richest.P}).Covered && richest != s.inlet:
		return ErrTooHot
	case s.backflow != nil:
		return fmt.Errorf("%w, %s", ErrBackflow, s.locate(s.backflow))
	}
	return nil
}

func (s *Solver) locate(branch *circuit.Branch) string {
	leg := branch.Legs[0]
	tube := circuit.Bank{Rows: s.Core.Rows, Height: s.Core.TubesPerRow}.Number
	if leg.Kind == circuit.Bend {
		return fmt.Sprintf("from tube %d to tube %d", tube(leg.Before), tube(leg.At))
	}
	return fmt.Sprintf("at tube %d", tube(ifElse(leg.Kind == circuit.Exit, leg.Before, leg.At)))
}

func (s *Solver) summarize() (*Solution, error) {
	out := &s.solution
	*out = Solution{Passage: s.wholePassage(), Branches: s.passages, ColdestSurface: s.tally.coldestRoot}
	for _, p := range s.passages {
		out.Heat += p.Heat() * float64(s.Network.Repeats)
	}
	out.OutletFlux = s.outletFlux() / out.Heat
	s.mixLeavingAir(out)
	s.resistAir(out)
	if !(out.Air.PressureDrop < s.Air.P/5) {
		return nil, ErrAirBlocked
	}
	return out, nil
}

// outletFlux is the heat that the coil would take if every fed cell did as the last ones do.
func (s *Solver) outletFlux() float64 {
	var flux float64
	for b, p := range s.passages {
		flux += ifElse(s.Network.Branches[b].To == circuit.Outlet, p.lastHeat*p.MassFlow/s.bandFlow, 0)
	}
	return flux * float64((s.Network.Band.Tubes()-len(s.Network.Blank))*s.Segments*s.Network.Repeats)
}

// Heat is what the fluid gains in the passage.
func (p *Passage) Heat() float64 { return p.MassFlow * (p.Out.H - p.In.H) }

// wholePassage joins the branches. Its losses are the mean over the paths through the coil.
func (s *Solver) wholePassage() Passage {
	repeats := float64(s.Network.Repeats)
	whole := Passage{MassFlow: s.bandFlow * repeats, In: s.inlet, Out: s.nodes[circuit.Outlet].Mixed()}
	losses := &whole.Losses
	for _, p := range s.passages {
		share := p.MassFlow / s.bandFlow
		losses.Friction += share * p.Losses.Friction
		losses.Acceleration += share * p.Losses.Acceleration
		losses.Bends += share * p.Losses.Bends
		losses.EntryExit += share * p.Losses.EntryExit
		whole.Charge += repeats * p.Charge
	}
	losses.Headers = s.inletHeaderLoss + s.outletHeaderLoss
	if s.Supply.Feed == Distributor {
		mostNeeded := slices.Max(s.needs)
		for _, need := range s.needs {
			losses.Balancing += (mostNeeded - need) / float64(s.Network.Feeds)
		}
	}
	if s.Supply.AtOutlet {
		whole.Out.P = s.Supply.Pressure
		whole.In.P = whole.Out.P + Total(losses)
	} else {
		whole.Out.P = whole.In.P - Total(losses)
	}
	if bore := s.Core.HeaderID; bore > 0 {
		volume := math.Pi / 4 * bore * bore * s.Core.faceHeight()
		whole.Charge += volume * s.Supply.StateAt(whole.Out).Density
		if s.inletHeaderLoss > 0 {
			whole.Charge += volume * s.Supply.StateAt(whole.In).Density
		}
	}
	return whole
}

// Total sums the parts of a pressure drop.
func Total(p *excoil.PressureDropParts) float64 {
	return p.Friction + p.Acceleration + p.Bends + p.EntryExit + p.Headers + p.Balancing
}

func (s *Solver) mixLeavingAir(out *Solution) {
	band, repeats, flow := s.Network.Band, float64(s.Network.Repeats), s.Air.MassFlow
	var lost float64
	for level := range band.Height {
		first, l := s.firstCell(band.Rows-1, level), s.laneAt(band.Rows-1, level)
		for _, h := range s.airH[first : first+s.Segments] {
			lost += repeats * l.flow * (s.enteringEnthalpy - h)
		}
	}
	drained := repeats * s.tally.drained
	out.Imbalance = math.Abs(lost-drained-out.Heat) / (repeats * s.heatScale())
	out.WetFraction = min(s.tally.wetArea/(s.Core.OuterArea*s.Core.TubeLength*float64(band.Tubes())), 1)

	air := &out.Air
	air.Condensate, air.Frost = repeats*s.tally.condensate, repeats*s.tally.frost
	air.W = max(s.Air.W-air.Condensate/flow, 0)
	air.T = fluid.AirTemperature(s.enteringEnthalpy-lost/flow, air.W)
	if air.Condensate == 0 {
		return
	}
	carried := air.W
	air.T, air.W = s.settleFog(air.T, air.W)
	air.Fog = flow * (carried - air.W)
	air.Condensate += air.Fog
	drained += air.Fog * fluid.CpWater * air.T
	out.Latent = min(air.Condensate*(fluid.LatentHeat+fluid.CpVapor*air.T)-drained, math.Abs(out.Heat))
}

// settleFog moves air that is beyond saturation onto it, at constant enthalpy of air and droplets.
func (s *Solver) settleFog(t, w float64) (float64, float64) {
	if saturated, _ := s.Air.Saturation(t); w <= saturated {
		return t, w
	}
	h := fluid.AirEnthalpy(t, w)
	// From the dew point, Newton's method descends the convex saturation line.
	t = s.Air.DewPoint(w)
	for range 50 {
		saturated, slope := s.Air.Saturation(t)
		step := (fluid.AirEnthalpy(t, saturated) + (w-saturated)*fluid.CpWater*t - h) / (fluid.AirCp(w) + slope*fluid.LatentHeat)
		if t -= step; math.Abs(step) < 1e-9 {
			break
		}
	}
	saturated, _ := s.Air.Saturation(t)
	return t, min(saturated, w)
}

// resistAir finds the air's pressure drop: the mean over the lanes, weighted by their flow.
func (s *Solver) resistAir(out *Solution) {
	c, air := &s.Core, &out.Air
	mean := s.Air.State((s.Air.T+air.T)/2, (s.Air.W+air.W)/2)
	expansion := s.Air.Volume(air.T, air.W)/(1+air.W) - s.Air.Volume(s.Air.T, s.Air.W)/(1+s.Air.W)
	open := &c.frosted
	lengths := float64(c.Rows) * c.OuterArea / (open.openness * c.PitchTransverse)

	_, air.Re = s.airFlux(&c.bare, 1, &mean)
	air.Coefficient = s.airCoefficient(1, &mean)
	air.FinEfficiency = c.finEfficiency(air.Coefficient / (1 + air.Coefficient*c.coating))

	// Frost holds no water between the fins.
	wetFactor := 1.0
	if air.Condensate > 0 {
		wetFactor = fastmath.Lerp(1, s.wetFriction, out.WetFraction*(1-air.Frost/air.Condensate))
	}
	var speed, laneDrop, drop, flow float64
	for i := range s.Network.Band.Height {
		l := &s.lanes[i]
		if math.Abs(l.speed-speed) > 1e-9*l.speed {
			flux, re := s.airFlux(open, l.speed, &mean)
			_, friction := correlation.AirSide(&open.Fins, re)
			speed, laneDrop = l.speed, flux*flux/2*(friction*wetFactor*lengths/mean.Density+(1+open.openness*open.openness)*expansion)
		}
		drop += l.flow * laneDrop
		flow += l.flow
	}
	air.PressureDrop = s.Factors.DPAir * drop / flow
}

// Tube is the last solution at one tube. The air's values are means along it.
type Tube struct {
	Crossing
	Root, Wet           float64
	AirFlow, AirT, AirW float64
}

// TubeAt describes a tube of the network's band.
func (s *Solver) TubeAt(at circuit.Place) Tube {
	first, segments := s.firstCell(at.Row, at.Level), float64(s.Segments)
	mean := func(cells []float64) float64 { return floats.Sum(cells[first:first+s.Segments]) / segments }
	tube := Tube{Crossing: s.crossings[first/s.Segments], Root: mean(s.roots), AirFlow: s.laneAt(at.Row, at.Level).flow * segments, AirW: s.Air.W}
	if s.wettable {
		tube.AirW = mean(s.airW)
	}
	tube.AirT, tube.AirW = s.settleFog(fluid.AirTemperature(mean(s.airH), tube.AirW), tube.AirW)
	for _, r := range s.responses[first : first+s.Segments] {
		tube.Wet += r.wet / segments
	}
	return tube
}
