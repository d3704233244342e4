package dae

import (
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// deepestFactor bounds the search for a factor, which is made for each state.
const deepestFactor = 10

// proportionalStates marks the states whose digits matter however small they get.
// Either a logarithm reads such a state, or it grows in
// proportion to itself at a rate that others set, so that it may die away and come back.
func (s *System) proportionalStates(roots []expr.ID) []bool {
	g, logged := s.Graph, map[expr.ID]bool{}
	s.components(roots, moving, func(component []expr.ID) {
		for _, id := range component {
			if op := g.Op(id); op == expr.Log || op == expr.Log2 || op == expr.Log10 {
				s.anyLeaf(g.Args(id)[0], deepestFactor, func(leaf expr.ID) bool {
					logged[leaf] = logged[leaf] || s.hasFactor(g.Args(id)[0], leaf, deepestFactor)
					return false
				})
			}
		}
	})
	marked := make([]bool, len(s.States))
	for i, state := range s.States {
		marked[i] = logged[state.Leaf] || s.hasFactor(state.Rate, state.Leaf, deepestFactor) &&
			s.anyLeaf(state.Rate, deepestFactor, func(leaf expr.ID) bool { return leaf != state.Leaf })
	}
	return marked
}

// hasFactor reports whether id is plainly a multiple of x.
func (s *System) hasFactor(id, x expr.ID, depth int) bool {
	if id == x || id == expr.Zero || depth == 0 {
		return id == x || id == expr.Zero
	}
	has := func(arg expr.ID) bool { return s.hasFactor(arg, x, depth-1) }
	switch args := s.Graph.Args(id); s.Graph.Op(id) {
	case expr.Neg:
		return has(args[0])
	case expr.Add, expr.Sub:
		return has(args[0]) && has(args[1])
	case expr.Mul:
		return has(args[0]) || has(args[1])
	case expr.Div:
		return has(args[0]) && !s.anyLeaf(args[1], depth, func(leaf expr.ID) bool { return leaf == x })
	case expr.Cond:
		return has(args[1]) && has(args[2])
	default:
		return false
	}
}

// anyLeaf reports whether a leaf of id that changes during a run passes a test, or lies too deep to tell.
func (s *System) anyLeaf(id expr.ID, depth int, test func(expr.ID) bool) bool {
	switch args := s.Graph.Args(id); {
	case !s.Graph.Depends(id, ^expr.OfParameter):
		return false
	case len(args) == 0:
		return test(id)
	default:
		return depth == 0 || slices.ContainsFunc(args, func(arg expr.ID) bool { return s.anyLeaf(arg, depth-1, test) })
	}
}
