package equations

import (
	"cmp"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/dae"
	"github.com/coilworks/coilworks/bondgraph/internal/digraph"
)

const unresolved expr.ID = -1

// assignCausality matches the rows, sorts them, and solves them in that order.
func (c *compiler) assignCausality() error {
	const mostRounds = 100
	c.warnOfViscosity()
	laws := len(c.rows)
	c.cancel(c.allRows(), func(int32) bool { return true })
	for round := 0; ; round++ {
		c.rows = c.rows[:laws]
		// A conflict may come of states that were chosen before some balances were seen to cancel.
		err := c.match()
		blocks, blockOf := c.sort()
		again := false
		for b, rows := range blocks {
			if len(rows) > 1 && round < mostRounds {
				again = c.cancel(rows, func(column int32) bool { return blockOf[column] == int32(b) }) || again
			}
		}
		if !again && err != nil {
			return err
		} else if !again {
			return c.resolveAll(blocks, blockOf)
		}
		if round == 1 { // a mesh of stores would take a round for each of its loops
			c.cancelAllButStores()
		}
	}
}

func (c *compiler) allRows() []int32 {
	all := make([]int32, len(c.rows))
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

// sort returns the groups of rows that must be solved together, in order, and the group of each column.
func (c *compiler) sort() (blocks [][]int32, blockOf []int32) {
	blocks, blockOf = make([][]int32, 0, len(c.rows)), slices.Repeat([]int32{none}, len(c.columns))
	sorted := make([]int32, 0, len(c.rows))
	digraph.Components(len(c.rows), c.allRows(), func(list []int32, i int32) []int32 {
		for _, e := range c.rows[i].edges {
			if other := c.columns[e.column].row; other != none && other != i {
				list = append(list, other)
			}
		}
		return list
	}, func(rows []int32) {
		for _, i := range rows {
			if column := c.rows[i].column; column != none {
				blockOf[column] = int32(len(blocks))
			}
		}
		sorted = append(sorted, rows...)
		block := sorted[len(sorted)-len(rows):]
		slices.Sort(block)
		blocks = append(blocks, block)
	})
	return blocks, blockOf
}

func (c *compiler) resolveAll(blocks [][]int32, blockOf []int32) error {
	for j := range c.columns {
		if col := &c.columns[j]; col.row == none {
			col.value = col.leaf
		} else {
			col.value = unresolved
		}
	}
	for b, rows := range blocks {
		if b&1023 == 0 && c.ctx.Err() != nil {
			return c.interrupted()
		}
		if r := &c.rows[rows[0]]; len(rows) == 1 {
			// A slope that a switch can turn off stays in a loop, where a zero does no harm by itself.
			if e := r.edge(r.column); e.shape == constant || e.shape == modulated && c.canDivide(e.slope) {
				c.solveFor(r, e)
				continue
			}
		}
		c.tear(rows, func(column int32) bool { return blockOf[column] == int32(b) })
	}
	return nil
}

func (c *compiler) canDivide(slope expr.ID) bool {
	slope = c.resolve(slope)[0]
	return slope != expr.Zero && !c.Depends(slope, expr.OfMode)
}

// resolve replaces the columns in expressions by their values.
func (c *compiler) resolve(ids ...expr.ID) []expr.ID {
	return c.Rewrite(ids, c.Within(expr.OfState|expr.OfUnknown), func(old, id expr.ID) expr.ID {
		if column := c.column(old); column != none {
			return max(c.columns[column].value, expr.Zero) // one that is not yet resolved cancels out
		}
		return id
	})
}

// solveFor solves a row that is linear in the edge's column, once all its other columns are resolved.
func (c *compiler) solveFor(r *row, e *edge) {
	col := &c.columns[e.column]
	col.value = expr.Zero
	parts := c.resolve(r.residual, e.slope)
	col.value = c.Neg(c.Div(parts[0], parts[1]))
}

// tear turns a loop into a block of few unknowns, from which its other columns
// follow. A chain of substitutions magnifies rounding errors, so none may be long.
func (c *compiler) tear(rows []int32, inside func(column int32) bool) {
	const longestChain = 5
	var block dae.Block
	var ready, columns, unsafe []int32
	rowsOf, open, lengths := map[int32][]int32{}, map[int32]int{}, map[int32]int{}
	foreign := false
	for _, i := range rows {
		columns = append(columns, c.rows[i].column)
		for _, e := range c.rows[i].edges {
			if inside(e.column) {
				rowsOf[e.column], open[i], foreign = append(rowsOf[e.column], i), open[i]+1, foreign || e.foreign
				if e.shape != constant {
					unsafe = append(unsafe, e.column)
				}
			}
		}
	}
	if foreign {
		c.signalLoops = append(c.signalLoops, c.columnNames(columns))
	}
	c.index = max(c.index, min(len(rows)-1, 1))
	resolved := func(column int32) {
		for _, i := range rowsOf[column] {
			if open[i]--; open[i] == 1 {
				ready = append(ready, i)
			}
		}
	}
	guess := func(column int32) {
		if col := &c.columns[column]; col.value == unresolved {
			col.value = c.newLeaf(expr.OfUnknown, none)
			block.Unknowns, block.Variables = append(block.Unknowns, col.value), append(block.Variables, col.symbol)
			resolved(column)
		}
	}
	// Newton's method does best on the very variables in which the laws are nonlinear.
	for _, column := range unsafe {
		guess(column)
	}
	slices.SortStableFunc(columns, func(a, b int32) int { return cmp.Compare(len(rowsOf[b]), len(rowsOf[a])) })
	used := map[int32]bool{}
	for _, column := range columns {
		for ; len(ready) > 0; ready = ready[1:] {
			r, length := &c.rows[ready[0]], 0
			var last *edge
			for k, e := range r.edges {
				if length = max(length, lengths[e.column]+1); c.columns[e.column].value == unresolved {
					last = &r.edges[k]
				}
			}
			switch {
			case last == nil:
			case length > longestChain:
				guess(last.column)
			default:
				c.solveFor(r, last)
				used[ready[0]], lengths[last.column] = true, length
				resolved(last.column)
			}
		}
		guess(column)
	}
	for _, i := range rows {
		if !used[i] {
			block.Residuals = append(block.Residuals, c.rows[i].residual)
		}
	}
	block.Residuals = c.resolve(block.Residuals...)
	c.equations.Blocks = append(c.equations.Blocks, block)
}

func (c *compiler) columnNames(columns []int32) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = c.model.Symbols[c.columns[column].symbol].Name
	}
	return names
}

// collect gathers the resolved equations.
func (c *compiler) collect() error {
	m, out := c.model, &c.equations
	places := make([]*expr.ID, 0, len(m.Symbols)+3*len(c.stores))
	out.States, out.Dependents = make([]dae.State, 0, len(c.stores)), make([]dae.Dependent, 0, len(c.stores))
	for i := range c.stores {
		s := &c.stores[i]
		col := &c.columns[s.column]
		start, err := c.start(s)
		if err != nil {
			return err
		}
		if col.row == none {
			out.States = append(out.States, dae.State{Leaf: col.leaf, Rate: s.rate, Start: start, Stiffness: c.stiffness(s), Variable: col.symbol})
			state := &out.States[len(out.States)-1]
			places = append(places, &state.Rate, &state.Start, &state.Stiffness)
		} else {
			out.Dependents = append(out.Dependents, dae.Dependent{Value: col.value, Rate: s.unknown, Start: start, Variable: col.symbol})
			places = append(places, &out.Dependents[len(out.Dependents)-1].Start)
		}
	}
	for i := range out.Switches {
		places = append(places, &out.Switches[i].Argument)
	}
	out.Variables = make([]expr.ID, len(m.Symbols))
	for i := range m.Symbols {
		if m.Symbols[i].Kind != bondgraph.ParameterSymbol {
			out.Variables[i], places = c.symbol(i), append(places, &out.Variables[i])
		}
	}
	ids := make([]expr.ID, len(places))
	for i, place := range places {
		ids[i] = *place
	}
	for i, id := range c.resolve(ids...) {
		*places[i] = id
	}
	return nil
}

// output returns what a store's law gives for its state: the effort of a C or the flow of an I.
func (c *compiler) output(s *store) expr.ID {
	e := &c.model.Elements[c.rows[s.law].element]
	if e.Type == bondgraph.C {
		return c.symbol(e.Effort)
	}
	return c.symbol(e.Flow)
}

func (c *compiler) stiffness(s *store) expr.ID {
	if s.law == none {
		return expr.Zero
	}
	law := &c.rows[s.law]
	byState, byOutput := law.edge(s.column), law.edge(int32(c.column(c.output(s))))
	if byState == nil || byOutput == nil {
		return expr.Zero
	}
	return c.Div(byState.slope, byOutput.slope)
}

// start returns a store's initial state, not yet resolved. An e0 or f0 goes through the store's law.
func (c *compiler) start(s *store) (expr.ID, error) {
	m, col := c.model, &c.columns[s.column]
	initial := m.Symbols[col.symbol].Initial
	value, key := c.symbol(initial), cmp.Or(c.keys[initial], m.Symbols[initial].Key)
	if key != "e0" && key != "f0" {
		return value, nil
	}
	law, output := &c.rows[s.law], c.output(s)
	byState := law.edge(s.column)
	if byState == nil || law.edge(int32(c.column(output))) == nil {
		if value == expr.Zero {
			return value, nil
		}
		return 0, bondgraph.Errorf(bondgraph.Invalid, "The law of %s does not give a state for its %s. Give its q0 or p0.", &m.Elements[law.element], key)
	}
	state := expr.Zero
	if byState.shape == nonlinear {
		state = c.newLeaf(expr.OfUnknown, none)
	}
	parts := c.Rewrite([]expr.ID{law.residual, byState.slope}, c.Within(expr.OfState|expr.OfUnknown), func(old, id expr.ID) expr.ID {
		switch old {
		case output:
			return value
		case col.leaf:
			return state
		}
		return id
	})
	if byState.shape != nonlinear {
		return c.Neg(c.Div(parts[0], parts[1])), nil
	}
	c.equations.Blocks = append(c.equations.Blocks, dae.Block{Unknowns: []expr.ID{state}, Residuals: c.resolve(parts[0]), Variables: []int{col.symbol}})
	return state, nil
}
