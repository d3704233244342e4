package equations

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
)

// cancel finds the sums of junction balances in which all the chosen columns
// cancel, and puts each in place of one of its rows. It reports whether it found any.
//
// A matching cannot see such sums. They arise where junctions form a loop, as for
// two capacitors between the same two nodes, neither of which is the ground.
func (c *compiler) cancel(rows []int32, chosen func(column int32) bool) (found bool) {
	type combination map[int32]float64 // the coefficients are small integers
	type pivot struct {
		column int32
		row    combination
	}
	var pivots []pivot
	pivotOf := map[int32]int{}
	for _, i := range c.withoutLoners(rows, chosen) {
		if c.ctx.Err() != nil {
			return false
		}
		sum := combination{}
		var pending []int // the pivots whose columns the sum holds, in order
		add := func(column int32, value float64) {
			if sum[column] += value; math.Abs(sum[column]) < 1e-9 {
				delete(sum, column)
			} else if k, ok := pivotOf[column]; ok {
				if place, listed := slices.BinarySearch(pending, k); !listed {
					pending = slices.Insert(pending, place, k)
				}
			}
		}
		for _, e := range c.rows[i].edges {
			slope, _ := c.Value(e.slope)
			add(e.column, slope)
		}
		for len(pending) > 0 {
			p := pivots[pending[0]]
			pending = pending[1:]
			if factor := sum[p.column] / p.row[p.column]; factor != 0 {
				for column, value := range p.row {
					add(column, -factor*value)
				}
			}
		}
		own := int32(none)
		for column := range sum {
			if chosen(column) {
				own = max(own, column)
			}
		}
		if own == none {
			found = c.replaceBalance(&c.rows[i], sum) || found
		} else {
			pivotOf[own], pivots = len(pivots), append(pivots, pivot{own, sum})
		}
	}
	return found
}

// cancelAllButStores finds the sums of balances that tie the outputs of stores to each other.
func (c *compiler) cancelAllButStores() {
	outputs := make([]bool, len(c.columns))
	for i := range c.stores {
		if s := &c.stores[i]; s.law != none {
			for _, e := range c.rows[s.law].edges {
				outputs[e.column] = true
			}
		}
	}
	c.cancel(c.allRows(), func(column int32) bool { return !outputs[column] })
}

// withoutLoners returns the balances among the rows, less those that cannot
// cancel because they are alone in holding a column. Most often none remain.
func (c *compiler) withoutLoners(rows []int32, chosen func(int32) bool) []int32 {
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int32) bool { return c.rows[i].kind != bondgraph.JunctionBalance })
	if c.holders == nil {
		c.holders = make([]holders, len(c.columns))
	}
	var loners []int32
	count := func(i, change int32) {
		for _, e := range c.rows[i].edges {
			if h := &c.holders[e.column]; chosen(e.column) {
				if h.count, h.rows = h.count+change, h.rows^i; h.count == 1 {
					loners = append(loners, e.column)
				}
			}
		}
	}
	for _, i := range rows {
		count(i, 1)
	}
	gone := make(map[int32]bool, len(rows))
	for ; len(loners) > 0; loners = loners[1:] {
		if h := c.holders[loners[0]]; h.count == 1 {
			gone[h.rows] = true
			count(h.rows, -1)
		}
	}
	rows = slices.DeleteFunc(rows, func(i int32) bool { return gone[i] })
	for _, i := range rows {
		count(i, -1)
	}
	return rows
}

// holders counts the rows that hold a column. Their exclusive or is the row, once there is just one.
type holders struct{ count, rows int32 }

// replaceBalance puts a sum in place of a junction's balance. If nothing at all is
// left, the junction's common variable is free, like the potential of a circuit
// without a ground, and is set to zero.
func (c *compiler) replaceBalance(r *row, sum map[int32]float64) (changed bool) {
	m, residual := c.model, expr.Zero
	for _, column := range slices.Sorted(maps.Keys(sum)) {
		residual = c.Add(residual, c.Mul(c.Const(sum[column]), c.columns[column].leaf))
	}
	if e := &m.Elements[r.element]; residual == expr.Zero {
		common, _ := m.Bonds[e.Bonds[0]].Shared(e.Type)
		residual, r.kind = c.lowered[common], bondgraph.JunctionEqual
		c.warn(fmt.Sprintf("Nothing determines %s, at %s, as when a circuit has no ground. It is taken as zero.", m.Symbols[common].Name, e))
	}
	changed, r.residual = residual != r.residual, residual
	c.findEdges(r)
	return changed
}
