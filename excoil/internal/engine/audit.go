package engine

import (
	"slices"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
)

// regimes records which kinds of heat transfer a sweep met in the tubes.
type regimes uint8

const (
	singlePhaseFlow regimes = 1 << iota
	supercriticalFlow
	boilingFlow
	condensingFlow
)

// Use is a correlation that a solution rests on, with the limits that it breaks.
type Use struct {
	Model    *correlation.Model
	Breaches correlation.Breaches
}

type audit []Use

func (a *audit) add(model *correlation.Model, breaches correlation.Breaches) {
	if i := slices.IndexFunc(*a, func(u Use) bool { return u.Model == model }); i >= 0 {
		(*a)[i].Breaches |= breaches
	} else {
		*a = append(*a, Use{model, breaches})
	}
}

// Audit lists the correlations behind the last solution.
func (s *Solver) Audit() []Use {
	a := make(audit, 0, 12)
	s.auditAir(&a)
	// The arguments of a correlation change steadily along a branch, so its ends bound them.
	for b, p := range s.passages {
		if s.Network.Branches[b].Tubes > 0 {
			s.bore.flux = p.MassFlow / s.Core.FlowArea
			s.auditTube(&a, p.In)
			s.auditTube(&a, p.Out)
		}
	}
	a.add(&correlation.ChurchillModel, 0)
	if s.bore.finned {
		a.add(&correlation.SchlagerModel, 0)
	}
	if s.solution.Losses.Bends > 0 {
		a.add(&correlation.RennelsModel, 0)
		if s.bore.used&(boilingFlow|condensingFlow) != 0 {
			a.add(&correlation.ChisholmModel, 0)
		}
	}
	return a
}

func (s *Solver) auditAir(a *audit) {
	fins, slowest, fastest := &s.Core.bare.Fins, infinity, 0.0
	for i := range s.lanes {
		slowest, fastest = min(slowest, s.lanes[i].speed), max(fastest, s.lanes[i].speed)
	}
	for _, speed := range [2]float64{slowest, fastest} {
		re := speed * s.solution.Air.Re
		a.add(fins.Model(), fins.Breaches(fins.Model(), re))
		if s.solution.WetFraction > 0 {
			a.add(&correlation.WetFinModel, fins.Breaches(&correlation.WetFinModel, re))
		}
	}
	if s.Core.frosted != s.Core.bare {
		a.add(&correlation.YonkoSepsyModel, 0)
	}
}

func (s *Solver) auditTube(a *audit, at Point) {
	used, finned := s.bore.used, s.bore.finned
	if used&(singlePhaseFlow|supercriticalFlow) != 0 {
		state := s.singlePhaseNear(at)
		re, pr := s.bore.reynolds(&state), state.Prandtl()
		model := ifElse(used&supercriticalFlow != 0, &correlation.DangHiharaModel, &correlation.GnielinskiModel)
		a.add(model, correlation.SinglePhaseBreaches(model, re, pr))
		if finned {
			a.add(&correlation.CarnavosModel, correlation.SinglePhaseBreaches(&correlation.CarnavosModel, re, pr))
		}
	}
	if used&(boilingFlow|condensingFlow) == 0 {
		return
	}
	s.medium.enterCell(at.P)
	var flow correlation.TwoPhase
	s.twoPhase.describe(&s.twoPhase.isobar, &flow)
	add := func(model *correlation.Model) { a.add(model, flow.Breaches(model)) }
	if used&boilingFlow != 0 {
		add(ifElse(finned, &correlation.KedzierskiLinModel, &correlation.LiuWintertonModel))
		add(&correlation.WojtanModel)
	}
	// Slow steam is Chato's, and fast steam Cavallini's.
	if slowSteam := s.Supply.Feed == Trapped && flow.Breaches(&correlation.ChatoModel) == 0; slowSteam && !finned {
		add(&correlation.ChatoModel)
	} else if used&condensingFlow != 0 {
		add(ifElse(finned, &correlation.CavalliniMicrofinModel, &correlation.CavalliniModel))
	}
	if flow.Vapor.T > flow.Liquid.T {
		add(&correlation.BlendModel)
	}
	add(ifElse(s.Supply.AtOutlet, &correlation.GronnerudModel, &correlation.MullerSteinhagenHeckModel))
	add(&correlation.RouhaniAxelssonModel)
}

// singlePhaseNear is the state at a point, or for a mixture that of its vapour.
func (s *Solver) singlePhaseNear(at Point) fluid.State {
	if s.Supply.Table != nil {
		s.medium.enterCell(at.P)
		if isobar := &s.twoPhase.isobar; at.H < isobar.HLiquid && s.Supply.Feed != Trapped {
			state, _ := isobar.Subcooled(at.H)
			return state
		}
	}
	state, _ := s.Supply.Phase(at)
	return state
}
