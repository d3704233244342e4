package dae

import (
	"cmp"
	"context"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/sparse"
)

// A Program is a system compiled for some of its variables. It is immutable.
type Program struct {
	system    *System
	outputIDs []expr.ID
	variables []int

	registers  []float64 // the states come first, from register 1
	setup      expr.Code
	clock      int32
	stride     int32
	parameters []int32
	loops      int

	rates             linearised
	impulse           impulses
	starts, stiffness routine
	dependents        routine
	outputs           routine
	guards            [2]guards // of the switches that time drives, and of the others
	switches          []switchRegisters
	proportional      []bool // by state
	asStates          []int  // the state that each output is, if all are states

	linear, driven, steep bool
	fixedStart            bool // no start depends on a variable
}

// A linearised is a routine for the rates, with the Jacobian of the states and of the loops that it solves.
type linearised struct {
	routine
	matrix
	readers   [][]int32 // by stage: the entries in the columns of its unknowns
	stretches []stretch // of the rates' registers, if they are long
	extras    []int32   // the registers of what else it computes
	unknowns  []expr.ID
	held      []int32 // their registers
	residual  expr.Code
	residuals []int32
}

// A matrix is code for a sparse Jacobian.
type matrix struct {
	order    int
	entries  []sparse.Entry
	ids      []expr.ID
	code     expr.Code
	values   []int32
	timeRows []int32 // the last values are the derivatives by time of these rows
	pattern  *sparse.Pattern
}

// Guards compute the arguments of some switches, and then their shares.
type guards struct {
	routine
	switches []int
	peaked   bool // an argument may rise and fall again with no warning from afar
}

type switchRegisters struct{ mode, sliding int32 }

type compiler struct {
	*System
	*expr.Assembler
	ctx   context.Context
	loops int
	err   error
}

func (s *System) newCompiler(ctx context.Context) *compiler {
	return &compiler{System: s, Assembler: s.Graph.NewAssembler(s.leaves), ctx: ctx}
}

func (c *compiler) registersOf(leaves ...expr.ID) []int32 {
	registers := make([]int32, len(leaves))
	for i, leaf := range leaves {
		registers[i] = c.Register(leaf)
	}
	return registers
}

// Compile returns a program whose outputs are the given variables.
func (s *System) Compile(ctx context.Context, variables []int) (*Program, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c, g := s.newCompiler(ctx), s.Graph
	p := &Program{system: s, variables: variables, clock: c.Register(expr.Clock), stride: c.Register(s.stride), parameters: c.registersOf(s.Parameters...)}
	var states, rates, starts, stiffness, dependents []expr.ID
	for _, state := range s.States {
		states, rates = append(states, state.Leaf), append(rates, state.Rate)
		starts, stiffness = append(starts, state.Start), append(stiffness, state.Stiffness)
	}
	for _, d := range s.Dependents {
		starts, dependents = append(starts, d.Start), append(dependents, d.Value)
	}
	p.rates = c.linearise(rates, s.corners(rates), states)
	if len(dependents) > 0 {
		p.impulse = c.impulses(rates)
	}
	p.starts, p.stiffness, p.dependents = c.routine(starts), c.routine(stiffness), c.routine(dependents)
	p.fixedStart = !slices.ContainsFunc(starts, g.Within(^(expr.OfParameter | expr.OfTime)))

	var arguments, shares [2][]expr.ID
	for i, sw := range s.Switches {
		p.switches = append(p.switches, switchRegisters{c.Register(sw.Mode), c.Register(sw.sliding)})
		kind := byState
		if sw.timed {
			kind = byTime
		}
		p.guards[kind].switches, arguments[kind] = append(p.guards[kind].switches, i), append(arguments[kind], sw.Argument)
		shares[kind] = append(shares[kind], sw.share)
	}
	for kind := range p.guards {
		p.guards[kind].routine = c.routine(slices.Concat(arguments[kind], shares[kind]))
		p.guards[kind].peaked = s.watchesShapes || s.mayPeak(arguments[kind])
	}

	for _, v := range variables {
		id := s.Variables[v]
		p.outputIDs = append(p.outputIDs, id)
		if g.Op(id) == expr.Name && g.Class(id) == expr.OfState {
			p.asStates = append(p.asStates, int(c.Register(id))-1)
		}
	}
	if len(p.asStates) < len(variables) {
		p.asStates = nil
	}
	p.outputs = c.routine(p.outputIDs)
	p.characterise(rates)
	p.proportional = s.proportionalStates(slices.Concat(rates, p.outputIDs))
	p.registers, p.setup = c.Finish()
	p.loops = c.loops
	return p, cmp.Or(c.err, ctx.Err())
}

const byTime, byState = 0, 1

// mayPeak reports whether the roots hold a function that can be level but for one narrow place.
func (s *System) mayPeak(roots []expr.ID) (peaked bool) {
	s.components(roots, moving|expr.OfTime, func(component []expr.ID) {
		for _, id := range component {
			argument, _ := s.shaper(id)
			peaked = peaked || s.Graph.Depends(argument, moving|expr.OfTime)
		}
	})
	return peaked
}

// characterise finds what the choice of a method depends on.
func (p *Program) characterise(rates []expr.ID) {
	s, g := p.system, p.system.Graph
	p.linear = len(p.guards[byState].switches) == 0 && !slices.ContainsFunc(p.rates.ids, g.Within(moving|expr.OfTime))
	s.components(rates, moving|expr.OfTime, func(component []expr.ID) {
		for _, id := range component {
			p.driven = p.driven || id == expr.Clock
			switch op := g.Op(id); {
			case !g.Depends(id, moving), op == expr.Name, op == expr.Neg, op == expr.Add, op == expr.Sub, op == expr.Mul:
			case op == expr.Div && !g.Depends(g.Args(id)[1], moving), op == expr.Cond && !g.Depends(g.Args(id)[0], moving):
			case op == expr.Sin, op == expr.Cos:
				p.linear = false
			default:
				p.linear, p.steep = false, true
			}
		}
	})
	p.linear = p.linear && !p.driven
	p.steep = p.steep || slices.ContainsFunc(p.rates.stages, func(st stage) bool { return !st.loop.linear })
}

// linearise compiles the rates, and the extra expressions too.
func (c *compiler) linearise(rates, extra, states []expr.ID) (l linearised) {
	l.routine = c.routine(slices.Concat(rates, extra))
	l.results, l.extras = l.results[:len(rates)], l.results[len(rates):]
	l.stretches = stretchesOf(l.results)
	var residuals []expr.ID
	var early []int32
	var stageOf []int
	for number, st := range l.stages {
		stageOf = append(stageOf, slices.Repeat([]int{number}, len(st.loop.ids))...)
		// In a stiff system, a state that is eliminated before its loops loses its digits. A large loop would fill the matrix.
		for i := 0; i < len(st.loop.ids) && (len(st.loop.ids) <= 16 || st.loop.joined); i++ {
			early = append(early, int32(len(rates)+len(l.unknowns)+i))
		}
		l.unknowns, residuals = append(l.unknowns, st.loop.ids...), append(residuals, st.loop.residualIDs...)
	}
	l.held = c.registersOf(l.unknowns...)
	mark := c.Mark()
	l.residual, l.residuals = c.Assemble(residuals)
	c.Forget(mark)
	l.matrix = c.matrix(slices.Concat(rates, residuals), slices.Concat(states, l.unknowns), c.Graph.Within(moving|expr.OfTime))
	l.readers = make([][]int32, len(l.stages))
	for k, e := range l.entries {
		if i := int(e.Column) - len(rates); i >= 0 && i < len(stageOf) {
			l.readers[stageOf[i]] = append(l.readers[stageOf[i]], int32(k))
		}
	}
	l.pattern = c.analyse(l.order, withDiagonal(l.entries, len(rates)), early...)
	return l
}

func (c *compiler) analyse(order int, entries []sparse.Entry, early ...int32) *sparse.Pattern {
	pattern, err := sparse.NewPattern(c.ctx, order, entries, early)
	c.err = cmp.Or(c.err, err, c.ctx.Err())
	return pattern
}

// matrix differentiates the rows by as many leaves, and by time if enter admits
// it. Each wide sum becomes one more unknown, which keeps the matrix sparse.
func (c *compiler) matrix(rows, leaves []expr.ID, enter func(expr.ID) bool) (m matrix) {
	const timeColumn = 1 << 30
	g := c.Graph
	columns := make(map[expr.ID]int, len(leaves))
	for j, leaf := range leaves {
		columns[leaf] = j
	}
	columns[expr.Clock] = timeColumn
	var sums [][]expr.Partial
	gradients := g.Gradients(rows, enter, func(leaf expr.ID) int {
		if j, ok := columns[leaf]; ok {
			return j
		}
		return -1
	}, func(sum []expr.Partial) int {
		j := len(rows) + len(sums)
		sums = append(sums, append(sum, expr.Partial{Column: int32(j), Value: g.Const(-1)}))
		return j
	})
	m.order = len(rows) + len(sums)
	var byTime []expr.ID
	for i, row := range append(gradients, sums...) {
		for _, partial := range row {
			if partial.Column == timeColumn {
				m.timeRows, byTime = append(m.timeRows, int32(i)), append(byTime, partial.Value)
			} else {
				m.entries, m.ids = append(m.entries, sparse.Entry{Row: int32(i), Column: partial.Column}), append(m.ids, partial.Value)
			}
		}
	}
	m.code, m.values = c.Assemble(slices.Concat(m.ids, byTime))
	return m
}
