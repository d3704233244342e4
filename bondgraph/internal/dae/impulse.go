package dae

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/sparse"
)

// Impulses are the equations along which a sudden change in the dependents spreads.
type impulses struct {
	routine
	matrix
	rows []int // of the dependents' rates
}

// impulses leaves out the unknowns that no dependent's rate reaches. They stay
// finite, even where their law has no slope and so looks like a short circuit.
func (c *compiler) impulses(rates []expr.ID) (p impulses) {
	roots, rowOf := slices.Clone(rates), map[expr.ID]int{}
	for _, d := range c.Dependents {
		roots, rowOf[d.Rate] = append(roots, d.Rate), -1
	}
	struck := c.reaching(roots, expr.OfUnknown, func(id expr.ID) bool { return rowOf[id] < 0 })
	rows, leaves := slices.Clone(rates), make([]expr.ID, len(rates))
	for _, b := range c.Blocks {
		for i, unknown := range b.Unknowns {
			if struck[unknown] {
				rowOf[unknown], rows, leaves = len(rows), append(rows, b.Residuals[i]), append(leaves, unknown)
			}
		}
	}
	for _, d := range c.Dependents {
		p.rows = append(p.rows, rowOf[d.Rate])
	}
	p.routine = c.routine(roots)
	p.matrix = c.matrix(rows, leaves, func(id expr.ID) bool { return struck[id] })
	p.pattern = c.analyse(p.order, withDiagonal(p.entries, len(rates)))
	return p
}

func withDiagonal(entries []sparse.Entry, length int) []sparse.Entry {
	entries = slices.Clip(entries)
	for i := range int32(length) {
		entries = append(entries, sparse.Entry{Row: i, Column: i})
	}
	return entries
}

// reconcile brings the dependents from the amounts that they hold to those that
// the states give them, and returns those that had to move.
func (m *Machine) reconcile(amounts []float64) (moved []int, err error) {
	if len(amounts) == 0 {
		return nil, nil
	}
	if err := m.mustRun(&m.dependents); err != nil {
		return nil, err
	}
	for i, register := range m.dependents.results {
		if value, d := m.r[register], &m.system.Dependents[i]; value-value != 0 {
			return nil, m.fail(NotFinite, d.Variable)
		} else if !near(value, amounts[i], 1e-9) {
			moved = append(moved, d.Variable)
		}
	}
	if moved != nil && !m.evenOut(amounts) {
		return nil, m.fail(NoStart, moved...)
	}
	return moved, nil
}

// evenOut lets the differences flow as impulses through the same equations as the
// rates do, so whatever those conserve is conserved. It is Newton's method. A step
// is halved until the next is shorter, but not for ever: at a corner none may be.
func (m *Machine) evenOut(amounts []float64) bool {
	const iterations, mostHalvings = 400, 8
	j, n := &m.impulse, len(m.x)
	lu, entries := j.pattern.NewLU(m.ctx), slices.Repeat([]float64{-1}, len(j.entries)+n)
	step, next, sizes := make([]float64, j.order), make([]float64, j.order), make([]float64, len(amounts))
	apply := func(share float64) {
		floats.AddScaled(m.x, share, step[:n])
		for i, row := range j.rows {
			amounts[i] += share * step[row]
		}
	}
	solve := func(impulse []float64) {
		clear(impulse)
		for i, row := range j.rows {
			impulse[row] = m.r[m.dependents.results[i]] - amounts[i]
		}
		lu.Solve(impulse)
	}
	length := func(impulse []float64) (longest float64) {
		for i, row := range j.rows {
			longest = max(longest, math.Abs(impulse[row])/(sizes[i]+1e-300))
		}
		return longest
	}
	last, halvings := 0.0, 0
	for iteration := 0; iteration < iterations && m.ctx.Err() == nil; iteration++ {
		m.releaseAll() // friction cannot hold against an impulse
		valid := m.settle(0) == nil && m.run(&m.dependents) && m.run(&j.routine)
		if iteration > 0 {
			solve(next)
			if after := length(next); valid && (last < 1e-13 || last < 1e-9 && after >= last/2) {
				return true
			} else if !valid || !(after < last || halvings >= mostHalvings && after < 1e3*last) {
				apply(-0.5)
				floats.Scale(0.5, step)
				halvings++
				continue
			}
		} else if !valid {
			return false
		}
		j.load(m.r, entries)
		lu.Factor(entries)
		solve(step)
		for i, row := range j.rows {
			sizes[i] = max(sizes[i], math.Abs(amounts[i]), math.Abs(amounts[i]+step[row]))
		}
		if last, halvings = length(step), 0; iteration > 50 && iteration%8 != 0 { // it may be circling between corners
			floats.Scale(0.3, step)
		}
		apply(1)
	}
	return false
}
