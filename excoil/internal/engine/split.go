package engine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// splitter shares the flow among the branches.
//
// It makes each branch's pressure drop linear in its flow, and solves the resulting
// network of conductances for the pressures at its nodes. A branch whose flow
// is imposed has no conductance.
type splitter struct {
	conductance []float64
	// pressure is at each node, over the grounded one.
	pressure                     []float64
	surplus, diagonal, way, push []float64
}

func (sp *splitter) reset(n *circuit.Network) {
	sp.conductance = resize(sp.conductance, len(n.Branches))
	for _, v := range [...]*[]float64{&sp.pressure, &sp.surplus, &sp.diagonal, &sp.way, &sp.push} {
		*v = resize(*v, n.Nodes)
	}
}

// split moves the flows, and the pressures that the feeds need, towards those that the last march asks for.
func (s *Solver) split() {
	sp, branches := &s.splitter, s.Network.Branches
	clear(sp.surplus)
	clear(sp.diagonal)
	for b := range branches {
		branch, passage := &branches[b], &s.passages[b]
		conductance := 0.0
		switch {
		case s.Supply.Feed == Trapped && branch.To == circuit.Outlet:
			s.flows[b] = s.draw(passage)
		case s.Supply.Feed == Distributor && branch.From == circuit.Inlet:
		default:
			conductance = 1 / s.resistanceTo(passage)
		}
		sp.conductance[b] = conductance
		s.flows[b] -= conductance * passage.drop()
		sp.surplus[branch.From] -= s.flows[b]
		sp.surplus[branch.To] += s.flows[b]
		sp.diagonal[branch.From] += conductance
		sp.diagonal[branch.To] += conductance
	}
	sp.surplus[circuit.Inlet] += s.bandFlow
	sp.diagonal[ifElse(s.Supply.Feed == Trapped, circuit.Inlet, circuit.Outlet)] = 0
	sp.solve(branches)

	s.backflow = nil
	for b := range branches {
		branch, passage := &branches[b], &s.passages[b]
		flow := s.flows[b] + sp.conductance[b]*(sp.pressure[branch.From]-sp.pressure[branch.To])
		if flow < 0 {
			s.backflow = branch
		}
		if sp.conductance[b] > 0 {
			// The step is bounded, but a starved branch may regain a fair share at once: it would otherwise seem settled.
			flow = fastmath.Clamp(flow, passage.MassFlow/2, 2*passage.MassFlow+s.bandFlow/float64(len(branches)))
		}
		s.flows[b] = flow
	}
	for b := range s.needs {
		need := sp.pressure[circuit.Inlet]
		if s.Supply.Feed != Header {
			need = sp.pressure[branches[b].To] + s.passages[b].drop()
		}
		s.needs[b] = s.relaxNeed(s.needs[b], need+s.outletHeaderLoss)
	}
	if s.Supply.AtOutlet {
		s.carryPressureBack()
	}
	if s.Supply.Demand != nil {
		s.meetDemand()
	}
}

// meetDemand scales all the flows alike.
func (s *Solver) meetDemand() {
	whole := s.wholePassage()
	whole.Out.P = max(whole.Out.P, s.Supply.leastPressure())
	floats.Scale(s.nearGuess(s.Supply.Demand(whole.In, whole.Out))/whole.MassFlow, s.flows)
}

// nearGuess bounds a demanded flow, since the first sweeps' pressures can be wild.
func (s *Solver) nearGuess(flow float64) float64 {
	return fastmath.Clamp(flow, s.Supply.MassFlow/2, 2*s.Supply.MassFlow)
}

func (p *Passage) drop() float64 { return p.In.P - p.Out.P }

// resistanceTo estimates the slope of a branch's pressure drop with its flow. Too
// steep a guess only slows the iteration, and too flat a one makes it swing.
func (s *Solver) resistanceTo(p *Passage) float64 {
	exponent := ifElse(s.Supply.Table == nil, 1.8, 2.4)
	return exponent * (p.drop() - min(p.Losses.Acceleration, 0)) / p.MassFlow
}

// draw is the flow that a trapped branch would just condense.
func (s *Solver) draw(p *Passage) float64 {
	s.medium.enterCell(p.Out.P)
	drained := &s.twoPhase.isobar
	ratio := max((s.inlet.H-p.Out.H)/(s.inlet.H-drained.HLiquid), 0.1)
	// More steam loses more pressure and so condenses colder, which would make a full step overshoot.
	feedback := 3 * math.Abs(s.tubeT-drained.Liquid.T) / (s.tubeT - s.Air.T)
	return p.MassFlow * fastmath.Lerp(1, ratio, 1/(1+feedback))
}

// relaxNeed allows for a drop that was marched at the wrong pressure:
// that of a gas or a mixture varies about inversely with its pressure.
func (s *Solver) relaxNeed(tried, marched float64) float64 {
	if !s.Supply.AtOutlet {
		return marched
	}
	outlet := s.Supply.Pressure
	return math.Sqrt(max(outlet*outlet+(2*outlet+tried)*marched, outlet*outlet/4)) - outlet
}

// carryPressureBack sets each tube's pressure from the outlet, where it is known. A
// march forward from a guessed inlet would magnify the guess's error as the vapour expands.
func (s *Solver) carryPressureBack() {
	for b := range s.Network.Branches {
		branch := &s.Network.Branches[b]
		offset := s.outletHeaderLoss + s.splitter.pressure[branch.To] - s.passages[b].Out.P
		for i := range branch.Legs {
			if leg := &branch.Legs[i]; leg.Kind == circuit.Tube {
				tube := s.Network.Band.Number(leg.At) - 1
				s.pressures[tube] = s.relaxNeed(s.pressures[tube], s.crossings[tube].In.P+offset)
			}
		}
	}
}

// solve finds the pressures at which no node keeps a surplus, by conjugate
// gradients. Nodes with no diagonal stay at 0. Plain parallel circuits take one step.
func (sp *splitter) solve(branches []circuit.Branch) {
	clear(sp.pressure)
	clear(sp.way)
	var first, last float64
	for range 4 * len(sp.pressure) {
		misfit := 0.0
		for node, diagonal := range sp.diagonal {
			sp.push[node] = 0
			if diagonal > 0 {
				sp.push[node] = sp.surplus[node] / diagonal
				misfit += sp.push[node] * sp.surplus[node]
			}
		}
		if first = max(first, misfit); misfit <= 1e-26*first {
			return
		}
		floats.AddScaledTo(sp.way, sp.push, ifElse(last > 0, misfit/last, 0), sp.way)
		clear(sp.push)
		for b := range branches {
			from, to := branches[b].From, branches[b].To
			flow := sp.conductance[b] * (sp.way[from] - sp.way[to])
			sp.push[from] += flow
			sp.push[to] -= flow
		}
		step := misfit / floats.Dot(sp.way, sp.push)
		floats.AddScaled(sp.pressure, step, sp.way)
		floats.AddScaled(sp.surplus, -step, sp.push)
		last = misfit
	}
}

// conserveFlow keeps each node's shares, and makes the flows positive and add up.
func (s *Solver) conserveFlow() {
	leaving, arriving := s.splitter.way, s.splitter.push
	clear(leaving)
	clear(arriving)
	least := 1e-9 * s.bandFlow / float64(len(s.flows))
	for b := range s.flows {
		s.flows[b] = max(s.flows[b], least)
		leaving[s.Network.Branches[b].From] += s.flows[b]
	}
	if s.Supply.Feed == Distributor {
		fill(s.flows[:s.Network.Feeds], leaving[circuit.Inlet]/float64(s.Network.Feeds))
	}
	if repeats := float64(s.Network.Repeats); s.Supply.Demand != nil {
		s.bandFlow = s.nearGuess(leaving[circuit.Inlet]*repeats) / repeats
	} else if s.Supply.Feed == Trapped {
		s.bandFlow = leaving[circuit.Inlet]
	}
	arriving[circuit.Inlet] = s.bandFlow
	for b := range s.flows {
		branch := &s.Network.Branches[b]
		s.flows[b] *= arriving[branch.From] / leaving[branch.From]
		arriving[branch.To] += s.flows[b]
	}
}
