package dae

import (
	"context"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// allowSliding gives a share to each switch whose mode acts on its own argument, or on that argument's rate.
func (s *System) allowSliding(ctx context.Context, d *differentiator) error {
	g := s.Graph
	held := map[int]expr.ID{} // by switch: what stays zero while it slides
	search := searcher{System: s}
	for i := range s.Switches {
		sw := &s.Switches[i]
		if sw.timed || sw.corner {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if sw.direct = search.reaches(sw.Argument, sw.Mode); sw.direct {
			held[i] = sw.Argument
			continue
		}
		rate := d.derive(sw.Argument)
		if d.finish() != nil {
			break // the remaining switches just do not slide
		}
		if search.reaches(rate, sw.Mode) {
			held[i] = rate
		}
	}
	if len(held) == 0 {
		return nil
	}

	s.States, s.Dependents, s.Variables = slices.Clone(s.States), slices.Clone(s.Dependents), slices.Clone(s.Variables)
	s.Blocks = slices.Clone(s.Blocks)
	for i := range s.Blocks {
		s.Blocks[i].Residuals = slices.Clone(s.Blocks[i].Residuals)
	}
	mixed := map[expr.ID]expr.ID{}
	half := g.Const(0.5)
	for i := range s.Switches {
		zero, ok := held[i]
		if sw := &s.Switches[i]; ok {
			sw.sliding, sw.share = g.NewLeaf(expr.OfMode), g.NewLeaf(expr.OfUnknown)
			upper, lower := g.Mul(half, g.Add(expr.One, sw.share)), g.Mul(half, g.Sub(expr.One, sw.share))
			if sw.Op == expr.Floor { // it slides between its mode and the one below
				mixed[sw.Mode] = g.Cond(sw.sliding, g.Sub(sw.Mode, lower), sw.Mode)
			} else {
				mixed[sw.Mode] = g.Cond(sw.sliding, sw.share, sw.Mode)
				for side, share := range [...]expr.ID{upper, lower} {
					step := g.Apply(expr.Step, [...]expr.ID{sw.Mode, g.Neg(sw.Mode)}[side])
					mixed[step] = g.Cond(sw.sliding, share, step)
				}
			}
			s.add(Block{Unknowns: []expr.ID{sw.share}, Residuals: []expr.ID{zero}, Variables: []int{sw.Variable}, share: true})
		}
	}
	s.rewrite(expr.OfMode, mixed)
	solved := map[expr.ID]expr.ID{}
	for _, sw := range s.Switches {
		if sw.sliding == expr.Zero {
			continue
		}
		residual := &s.Blocks[s.places[sw.share].block].Residuals[0]
		if sw.direct && sw.Op == expr.Floor {
			*residual = g.Sub(*residual, sw.Mode)
		}
		// Where the mode has lost its hold, as a clutch does without pressure, the share runs out of range.
		*residual = g.Cond(sw.sliding, g.Sub(*residual, g.Mul(g.Const(1e-100), sw.share)), sw.share)
		if share, ok := s.solveAlone(*residual, sw.sliding, sw.share); ok {
			solved[sw.share] = g.Cond(sw.sliding, share, expr.Zero)
		}
	}
	s.rewrite(expr.OfUnknown, solved)
	s.pinStates(&search)
	return nil
}

// pinStates stops each state outright while a switch holds it. Its rate would otherwise
// be the rounding error of forces that cancel, and a stuck mass would tremble.
func (s *System) pinStates(search *searcher) {
	g, states := s.Graph, map[expr.ID]*State{}
	for i := range s.States {
		states[s.States[i].Leaf] = &s.States[i]
	}
	for _, sw := range s.Switches {
		if sw.sliding == expr.Zero || g.Depends(sw.Argument, expr.OfUnknown|expr.OfMode) {
			continue
		}
		// It must act on one state only, whose being still is enough to keep the argument so.
		leaves := slices.DeleteFunc(g.Walk([]expr.ID{sw.Argument}, g.Within(expr.OfState)), func(id expr.ID) bool { return g.Op(id) != expr.Name })
		alone := len(leaves) == 1 && !g.Depends(sw.Argument, expr.OfTime)
		i := slices.IndexFunc(leaves, func(leaf expr.ID) bool { return alone || s.hasFactor(sw.Argument, leaf, deepestFactor) })
		if i < 0 || slices.ContainsFunc(leaves, func(leaf expr.ID) bool { return leaf != leaves[i] && search.reaches(states[leaf].Rate, sw.sliding) }) {
			continue
		}
		// Without a slope, as in a dead zone, the argument stays put while the state moves.
		column := func(leaf expr.ID) int { return slices.Index(leaves[i:i+1], leaf) }
		for _, slope := range g.Gradients([]expr.ID{sw.Argument}, g.Within(expr.OfState), column, nil)[0] {
			if !alone && s.anyLeaf(slope.Value, deepestFactor, func(leaf expr.ID) bool { return leaf == leaves[i] }) {
				break // another factor may be the one at zero, as in x*(x - sin(t))
			}
			held := g.Mul(sw.sliding, g.Apply(expr.Abs, g.Apply(expr.Sign, slope.Value)))
			states[leaves[i]].Rate = g.Cond(held, expr.Zero, states[leaves[i]].Rate)
		}
	}
}

// solveAlone returns the share of a sliding switch, if its residual is linear in it and has no other unknown.
func (s *System) solveAlone(residual, sliding, share expr.ID) (expr.ID, bool) {
	g := s.Graph
	for _, id := range g.Walk([]expr.ID{residual}, g.Within(expr.OfUnknown)) {
		if op := g.Op(id); op == expr.Name && id != share || op.IsFunction() {
			return 0, false
		}
	}
	with := func(id, leaf, value expr.ID) expr.ID {
		return g.Rewrite([]expr.ID{id}, g.Within(g.Class(leaf)), func(old, rebuilt expr.ID) expr.ID {
			if old == leaf {
				return value
			}
			return rebuilt
		})[0]
	}
	residual = with(residual, sliding, expr.One)
	slope := g.Gradients([]expr.ID{residual}, g.Within(expr.OfUnknown), func(expr.ID) int { return 0 }, nil)[0]
	if len(slope) == 0 || g.Depends(slope[0].Value, expr.OfUnknown) {
		return 0, false
	}
	return g.Neg(g.Div(with(residual, share, expr.Zero), slope[0].Value)), true
}

type searcher struct {
	*System
	marks []int32
	mark  int32
	queue []expr.ID
}

// reaches searches by breadth, since a mode lies near what it acts on even in a large loop.
func (s *searcher) reaches(from, mode expr.ID) bool {
	s.marks = append(s.marks, make([]int32, s.Graph.Len()-len(s.marks))...)
	s.mark++
	s.queue = append(s.queue[:0], from)
	for i := 0; i < len(s.queue); i++ {
		id := s.queue[i]
		if id == mode {
			return true
		}
		if s.marks[id] != s.mark && s.Graph.Depends(id, expr.OfMode|expr.OfUnknown) {
			s.marks[id], s.queue = s.mark, s.needs(s.queue, id)
		}
	}
	return false
}
