package engine

import (
	"context"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Point is a state of the tube-side fluid. A liquid's pressure counts from its inlet.
type Point struct{ H, P float64 }

// Passage is what one branch did to the fluid in the last sweep.
type Passage struct {
	MassFlow float64
	In, Out  Point
	Charge   float64
	// Losses are the causes of In.P − Out.P.
	Losses excoil.PressureDropParts
	// choking is the larger momentum flux at the two ends, over the pressure there. At 1 the flow is sonic.
	choking float64
	// lastHeat is the rate at which the last step took heat, for a whole cell.
	lastHeat float64
}

// Crossing is what one tube did to the fluid in the last sweep.
type Crossing struct {
	MassFlow float64
	In, Out  Point
}

// stream is the fluid on its way along a branch.
type stream struct {
	Passage
	// recent is the mean flow of the cell last crossed, and t the fluid's temperature now.
	recent hydraulics
	t      float64
	// offset corrects the marched pressure to the one that the state holds for the tube.
	offset  float64
	trend   trend
	started bool
}

// cellsBetweenLooks at the context take under a millisecond.
const cellsBetweenLooks = 1024

// march carries the fluid through one branch.
func (s *Solver) march(ctx context.Context, branch *circuit.Branch, flow float64, in Point) (Passage, error) {
	f := stream{Passage: Passage{MassFlow: flow, In: in, Out: in}}
	s.medium.enterBranch(flow / s.Core.FlowArea)
	s.probe(&f)
	f.recent, f.choking = s.local.hydraulics, s.local.momentum/in.P
	if branch.To == circuit.Outlet {
		// The exit recovers nothing, so the head that the last branch builds up counts as lost.
		f.lose(&f.Losses.EntryExit, s.Factors.DPTube*correlation.ExitLoss*f.recent.head)
	}
	for i := range branch.Legs {
		switch leg := &branch.Legs[i]; leg.Kind {
		case circuit.Tube:
			if s.unwatched += s.Segments; s.unwatched > cellsBetweenLooks {
				if s.unwatched = 0; ctx.Err() != nil {
					return Passage{}, ctx.Err()
				}
			}
			s.crossTube(&f, leg)
		case circuit.Bend:
			span := s.Core.Span(leg.Before, leg.At)
			radius := span / 2 / s.Core.Bore
			loss := correlation.RennelsBend(f.recent.darcy, radius)
			f.lose(&f.Losses.Bends, s.Factors.DPTube*correlation.ChisholmBend(loss, radius, f.recent.head, f.recent.separation))
			f.Charge += f.recent.density * s.Core.FlowArea * math.Pi / 2 * span
		case circuit.Entry:
			f.lose(&f.Losses.EntryExit, s.Factors.DPTube*correlation.EntryLoss*f.recent.head)
		case circuit.Exit:
		}
	}
	if s.Supply.Table != nil {
		s.probe(&f)
		f.choking = max(f.choking, s.local.momentum/f.pressure())
		f.lose(&f.Losses.Acceleration, s.local.momentum-f.recent.momentum)
	}
	return f.Passage, nil
}

func (f *stream) pressure() float64 { return f.Out.P + f.offset }

func (f *stream) lose(cause *float64, pressure float64) {
	*cause += pressure
	f.Out.P -= pressure
}

// probe sets the solver's local flow to that at the stream's present state.
func (s *Solver) probe(f *stream) {
	s.medium.enterTube(f.pressure())
	s.medium.enterCell(f.pressure())
	s.medium.window(f.Out.H, false, f.trend.landmark)
	s.medium.flowAt(f.Out.H, &s.local)
}

func (s *Solver) crossTube(f *stream, leg *circuit.Leg) {
	s.visit(leg.At)
	index := s.site.first / s.Segments
	tube := &s.crossings[index]
	if s.Supply.AtOutlet {
		f.offset = s.Supply.Pressure + s.pressures[index] - f.Out.P
	}
	tube.In = f.Out
	halfFriction := s.Factors.DPTube * s.cellLength / 2
	s.medium.enterTube(f.pressure() - f.recent.gradient*halfFriction*float64(s.Segments))
	for i := range s.Segments {
		segment := ifElse(leg.Back, s.Segments-1-i, i)
		s.gather(segment)
		s.medium.enterCell(f.pressure() - f.recent.gradient*halfFriction)
		s.crossCell(f, segment)
	}
	tube.Out, tube.MassFlow = f.Out, f.MassFlow
}

// crossCell steps through a cell. A step ends with the cell, at a change of phase,
// or where the fluid has changed too much for one set of properties.
func (s *Solver) crossCell(f *stream, segment int) {
	l, src, o := &s.local, &s.source, &s.outside
	if !f.started {
		s.medium.window(f.Out.H, false, f.trend.landmark)
		s.medium.flowAt(f.Out.H, l)
		f.trend.follow(l, o, s.medium.exchange(l, o, 0, src), 1)
		f.t, f.started = l.t, true
	}
	var mean hydraulics
	var cell exchange
	perFlow, rising, reversals := 1/f.MassFlow, o.dryDrive(f.t) > 0, 0
	for left := 1.0; left > 0; {
		h := f.Out.H
		lo, hi := s.medium.window(h, rising, f.trend.landmark)
		expected := f.trend.heat(o, f.t, left*perFlow)
		s.medium.flowAt((h+fastmath.Clamp(h+expected*left*perFlow, lo, hi))/2, l)
		middle := s.medium.exchange(l, o, expected, src)

		// The fluid nears the source's temperature exponentially.
		entering := middle.heat + middle.conductance*l.dTdh*(l.h-h)
		decay := middle.conductance * l.dTdh * perFlow
		length, heat := left, entering*meanDecay(decay*left)
		f.Out.H = h + heat*length*perFlow
		if bound := fastmath.Clamp(f.Out.H, lo, hi); bound != f.Out.H && reversals < 2 {
			if rising != (heat > 0) {
				rising, reversals = !rising, reversals+1
			}
			length, heat = (bound-h)*f.MassFlow/entering, entering
			if z := decay * length; z > 1e-9 {
				stretch := -math.Log1p(-min(z, 1-1e-16)) / z
				length, heat = min(length*stretch, left), heat/stretch
			}
			f.Out.H = bound
		}
		progress := max(length, math.Abs(f.Out.H-h)/(hi-lo))
		f.t, f.lastHeat = l.tAt(f.Out.H), heat
		f.trend.follow(l, o, middle, progress)

		cell.add(src, heat, middle.conductance/(1+decay*left/2), length)
		s.tally.note(f.Out, src, entering, heat)
		mean.add(&l.hydraulics, length)
		left -= length
	}
	s.scatter(segment, &cell)
	f.lose(&f.Losses.Friction, s.Factors.DPTube*mean.gradient*s.cellLength)
	f.lose(&f.Losses.Acceleration, mean.momentum-f.recent.momentum)
	f.Charge += mean.density * s.Core.FlowArea * s.cellLength
	f.recent = mean
}

// trend predicts a step's heat from the steps before it, so that properties can be
// taken at the step's middle. That makes the march second order at one evaluation a step.
type trend struct {
	// yield is the heat over what a dry surface would give a wall at the fluid's temperature.
	yield, dTdh float64
	landmark    float64
}

// heat is the mean rate for a whole cell, over a length that takes perHeat of enthalpy for each watt.
func (t *trend) heat(o *outside, fluidT, perHeat float64) float64 {
	z := t.yield * o.dryConductance() * t.dTdh * perHeat
	return t.yield * o.dryDrive(fluidT) * (1 + z/2) / (1 + z*(1+z/2))
}

// follow learns from a step. Weighting by its progress keeps the march continuous as a step shrinks to nothing.
func (t *trend) follow(l *local, o *outside, u uptake, progress float64) {
	// Where there is next to no drive, the ratio of the slopes stands in for that of the heats.
	const faint = 0.1 // K
	dry, drive := o.dryConductance(), o.dryDrive(l.t)
	yield := (u.heat*drive + faint*faint*dry*u.conductance) / (drive*drive + faint*faint*dry*dry)
	t.yield, t.dTdh = fastmath.Lerp(t.yield, max(yield, 0), progress), fastmath.Lerp(t.dTdh, l.dTdh, progress)
	t.landmark = fastmath.Lerp(t.landmark, l.landmark, progress)
}

// crossBlank balances a tube that carries no flow between the air and its neighbours.
func (s *Solver) crossBlank(at circuit.Place) {
	s.visit(at)
	for segment := range s.Segments {
		s.gather(segment)
		s.outside.linearize(0, 0, &s.source)
		var cell exchange
		cell.add(&s.source, 0, 0, 1)
		s.scatter(segment, &cell)
	}
}

// tally collects the sums and extremes of one sweep.
type tally struct {
	// gross is the heat traded with the air, whatever its direction.
	gross                      float64
	drained, condensate, frost float64
	wetArea                    float64
	coldestRoot                float64
	// leanest and richest are the tube side's states of least and greatest enthalpy.
	leanest, richest Point
}

func (t *tally) note(end Point, s *source, entering, mean float64) {
	// The heat falls along a step, to about as far below its mean as it began above.
	peak := entering
	if entering < 0 {
		peak = fastmath.Clamp(2*mean-entering, entering, 0)
	}
	if root := s.t - peak*s.resistance; root < t.coldestRoot {
		t.coldestRoot = root
	}
	if end.H < t.leanest.H {
		t.leanest = end
	}
	if end.H > t.richest.H {
		t.richest = end
	}
}
