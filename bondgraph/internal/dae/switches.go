package dae

import (
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/digraph"
)

// expressions returns the place of every expression in m.
func (m *Model) expressions() (all []*expr.ID) {
	for i := range m.States {
		all = append(all, &m.States[i].Rate, &m.States[i].Start, &m.States[i].Stiffness)
	}
	for i := range m.Dependents {
		all = append(all, &m.Dependents[i].Value, &m.Dependents[i].Start)
	}
	for _, b := range m.Blocks {
		for i := range b.Residuals {
			all = append(all, &b.Residuals[i])
		}
	}
	for i := range m.Switches {
		all = append(all, &m.Switches[i].Argument, &m.Switches[i].share)
	}
	for i := range m.Variables {
		all = append(all, &m.Variables[i])
	}
	return all
}

// rewrite replaces parts of the given kinds in every expression.
func (m *Model) rewrite(kinds expr.Class, replacements map[expr.ID]expr.ID) {
	all := m.expressions()
	ids := make([]expr.ID, len(all))
	for i, place := range all {
		ids[i] = *place
	}
	for i, id := range m.Graph.Rewrite(ids, m.Graph.Within(kinds), func(old, rebuilt expr.ID) expr.ID {
		if replacement, ok := replacements[old]; ok {
			return replacement
		}
		return rebuilt
	}) {
		*all[i] = id
	}
}

// mergeSwitches keeps one switch of those whose arguments are multiples of each
// other, as the speeds of geared shafts are. Apart, they could not share a load.
func (m *Model) mergeSwitches() {
	g := m.Graph
	first, merged := map[expr.ID]int{}, map[expr.ID]expr.ID{}
	var kept []Switch
	for _, sw := range m.Switches {
		argument, negated := g.Canonical(sw.Argument)
		i, seen := first[argument]
		if sw.Op != expr.Sign || !seen {
			if kept = append(kept, sw); sw.Op == expr.Sign {
				first[argument] = len(kept) - 1
			}
			continue
		}
		kept[i].Friction, merged[sw.Mode] = kept[i].Friction || sw.Friction, kept[i].Mode
		if _, keptNegated := g.Canonical(kept[i].Argument); keptNegated != negated {
			merged[sw.Mode] = g.Neg(kept[i].Mode)
		}
	}
	if m.Switches = kept; len(merged) > 0 {
		m.rewrite(expr.OfMode, merged)
	}
}

// classifySwitches finds each switch's depth, and whether time alone drives it.
func (s *System) classifySwitches() {
	if len(s.Switches) == 0 {
		return
	}
	g := s.Graph
	s.Switches = slices.Clone(s.Switches)
	byMode := map[expr.ID]*Switch{}
	var modes []expr.ID
	for i := range s.Switches {
		byMode[s.Switches[i].Mode], modes = &s.Switches[i], append(modes, s.Switches[i].Mode)
	}
	needs := func(list []expr.ID, id expr.ID) []expr.ID {
		if sw := byMode[id]; sw != nil {
			return append(list, sw.Argument)
		}
		return s.needs(list, id)
	}
	depths, follows := make([]int, g.Len()), make([]bool, g.Len())
	var buffer []expr.ID
	digraph.Components(g.Len(), modes, needs, func(component []expr.ID) {
		depth, byStates := 0, len(component) > 1
		for _, id := range component {
			byStates = byStates || g.Depends(id, expr.OfState|expr.OfUnknown)
			buffer = needs(buffer[:0], id)
			for _, needed := range buffer {
				depth, byStates = max(depth, depths[needed]), byStates || follows[needed] || needed == id
			}
		}
		if slices.ContainsFunc(component, func(id expr.ID) bool { return byMode[id] != nil }) {
			depth++
		}
		for _, id := range component {
			depths[id], follows[id] = depth, byStates
			if sw := byMode[id]; sw != nil {
				sw.depth, sw.timed = depth, !byStates
			}
		}
	})
}
