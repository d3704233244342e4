package dae

import (
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// A loop is unknowns that must be solved for together.
type loop struct {
	number           int
	ids, residualIDs []expr.ID
	variables        []int

	unknowns         []int32
	residual, size   expr.Code // the Jacobian and the sizes rely on the residual
	residuals, sizes []int32
	jacobian         matrix
	shares           []int // the places of those unknowns that are shares of sliding switches
	linear           bool
	joined           bool // of many with one unknown each
	steady           bool // the Jacobian changes only at events
}

// A routine computes expressions, and solves the loops that they need on the way.
type routine struct {
	stages  []stage
	last    expr.Code
	results []int32
}

type stage struct {
	before expr.Code
	loop   *loop
}

// routine compiles the roots so that they rely on no other routine. Loops that do not need
// each other share the code before them, and many simple ones are solved as one.
func (c *compiler) routine(roots []expr.ID) (r routine) {
	const fewestToJoin = 16
	c.Forget(0)
	for _, tier := range c.tiers(roots) {
		var inputs, simple []expr.ID
		for _, component := range tier {
			inputs = append(inputs, c.inputs(component)...)
		}
		before, _ := c.Assemble(inputs)
		first := len(r.stages)
		for _, component := range tier {
			if len(tier) >= fewestToJoin && c.isSimple(component) {
				simple = append(simple, component...)
			} else if c.err == nil {
				r.stages = append(r.stages, stage{loop: c.loop(component)})
			}
		}
		if slices.Sort(simple); simple != nil {
			r.stages = append(r.stages, stage{loop: c.loop(simple)})
			r.stages[len(r.stages)-1].loop.joined = true
		}
		if c.err != nil {
			break
		}
		r.stages[first].before = before
	}
	r.last, r.results = c.Assemble(roots)
	return r
}

// tiers returns the sorted parts of each loop that the roots need. A loop needs only those of earlier tiers.
func (c *compiler) tiers(roots []expr.ID) (tiers [][][]expr.ID) {
	var depths []int32
	var needed []expr.ID
	c.components(roots, expr.OfUnknown, func(component []expr.ID) {
		if depths == nil {
			depths = make([]int32, c.Graph.Len())
		}
		depth := int32(0)
		for _, id := range component {
			needed = c.needs(needed[:0], id)
			for _, other := range needed {
				depth = max(depth, depths[other])
			}
		}
		if slices.ContainsFunc(component, c.isUnknown) {
			if int(depth) == len(tiers) {
				tiers = append(tiers, nil)
			}
			tiers[depth] = append(tiers[depth], slices.Sorted(slices.Values(component)))
			depth++
		}
		for _, id := range component {
			depths[id] = depth
		}
	})
	return tiers
}

func (s *System) isUnknown(id expr.ID) bool {
	return s.Graph.Op(id) == expr.Name && s.Graph.Class(id) == expr.OfUnknown
}

func within(sorted []expr.ID) func(expr.ID) bool {
	return func(id expr.ID) bool {
		_, found := slices.BinarySearch(sorted, id)
		return found
	}
}

// inputs returns what a loop reads but does not change.
func (c *compiler) inputs(component []expr.ID) (inputs []expr.ID) {
	for _, id := range component {
		inputs = c.needs(inputs, id)
	}
	return slices.DeleteFunc(inputs, within(component))
}

// isSimple reports whether a loop has one unknown, and a slope that is a number, so that it cannot fail.
func (c *compiler) isSimple(component []expr.ID) bool {
	g, i := c.Graph, slices.IndexFunc(component, c.isUnknown)
	if slices.ContainsFunc(component[i+1:], c.isUnknown) || slices.ContainsFunc(component, func(id expr.ID) bool { return g.Op(id).IsFunction() }) {
		return false
	}
	p := c.places[component[i]]
	slope := g.Gradients(c.Blocks[p.block].Residuals[p.index:][:1], within(component), func(expr.ID) int { return 0 }, nil)[0]
	return len(slope) == 1 && g.Op(slope[0].Value) == expr.Number
}

// loop compiles a loop whose inputs have been computed.
func (c *compiler) loop(component []expr.ID) *loop {
	g, inside := c.Graph, within(component)
	l := &loop{number: c.loops, linear: true}
	c.loops++
	for _, id := range component {
		switch g.Op(id) {
		case expr.Name:
			p := c.places[id]
			b := &c.Blocks[p.block]
			if b.share {
				l.shares = append(l.shares, len(l.ids))
			}
			l.ids, l.residualIDs, l.variables = append(l.ids, id), append(l.residualIDs, b.Residuals[p.index]), append(l.variables, b.Variables[p.index])
		case expr.Neg, expr.Add, expr.Sub:
		case expr.Mul:
			l.linear = l.linear && (!inside(g.Args(id)[0]) || !inside(g.Args(id)[1]))
		case expr.Div:
			l.linear = l.linear && !inside(g.Args(id)[1])
		case expr.Cond:
			l.linear = l.linear && !inside(g.Args(id)[0])
		default:
			l.linear = false
		}
	}

	l.unknowns = c.registersOf(l.ids...)
	outer := c.Mark()
	l.residual, l.residuals = c.Assemble(l.residualIDs)
	inner := c.Mark()
	l.size, l.sizes = c.Assemble(g.Sizes(l.residualIDs, inside))
	c.Forget(inner)
	l.jacobian = c.matrix(l.residualIDs, l.ids, inside)
	c.Forget(outer)
	l.jacobian.pattern = c.analyse(l.jacobian.order, l.jacobian.entries)
	l.steady = !slices.ContainsFunc(l.jacobian.ids, g.Within(^(expr.OfParameter | expr.OfMode)))
	return l
}
