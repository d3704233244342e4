package dae

import (
	"context"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// Sensitivities returns the exact derivatives of the rates, and then of the
// outputs, by the states and then by the given parameters. They are taken where
// the machine stands, with its modes fixed and its loops solved.
func (m *Machine) Sensitivities(ctx context.Context, parameters []int) ([][]float64, error) {
	m.ctx = ctx
	s := m.system
	s.mutex.Lock()
	c, g := s.newCompiler(m.ctx), s.Graph
	var residuals []expr.ID
	rows, leaves := make([]expr.ID, len(s.States)), make([]expr.ID, len(s.States))
	for place, i := range s.given {
		rows[i], leaves[i] = s.States[place].Rate, s.States[place].Leaf
	}
	for _, p := range parameters {
		leaves = append(leaves, s.Parameters[p])
	}
	rows = append(rows, m.outputIDs...)
	results, causes := len(rows), len(leaves)
	solve := c.routine(rows)

	// In one square matrix, the results and the causes each have a range to themselves.
	leaves = slices.Concat(make([]expr.ID, results), leaves)
	for _, st := range solve.stages {
		leaves, residuals = append(leaves, st.loop.ids...), append(residuals, st.loop.residualIDs...)
	}
	j := c.matrix(slices.Concat(rows, make([]expr.ID, causes), residuals), leaves, g.Within(expr.OfState|expr.OfUnknown|expr.OfParameter))
	entries := withDiagonal(j.entries, results+causes)
	pattern := c.analyse(j.order, entries)
	p := *m.Program
	p.registers, p.setup = c.Finish()
	p.loops = c.loops
	s.mutex.Unlock()
	if ctx.Err() != nil {
		return nil, m.fail(Interrupted)
	} else if c.err != nil {
		return nil, c.err
	}

	at := p.NewMachine(m.ctx, make([]float64, len(p.parameters)))
	copy(at.r, m.r[:1+len(s.leaves)])
	p.setup.Run(at.r)
	if err := at.mustRun(&solve); err != nil {
		return nil, err
	}
	values := slices.Repeat([]float64{-1}, len(entries))
	j.load(at.r, values)
	lu := pattern.NewLU(m.ctx)
	if !lu.Factor(values) {
		var variables []int
		for _, st := range solve.stages {
			if !at.solver(st.loop).regular {
				variables = append(variables, st.loop.variables...)
			}
		}
		if variables != nil {
			return nil, m.fail(Unsolved, variables...)
		}
	}
	matrix, room := make([][]float64, results), make([]float64, results*causes)
	for i := range matrix {
		matrix[i] = room[i*causes : (i+1)*causes : (i+1)*causes]
	}
	column := make([]float64, j.order)
	for cause := range causes {
		if m.ctx.Err() != nil {
			return nil, m.fail(Interrupted)
		}
		clear(column)
		column[results+cause] = -1
		lu.Solve(column)
		for i, row := range matrix {
			row[cause] = column[i] + 0
		}
	}
	return matrix, nil
}
