package expr

import (
	"cmp"
	"math"
	"slices"
)

// A table holds constant points, with x increasing.
type table struct {
	xs, ys []float64
	counts ID // the number of the table that Corner has made for it
}

// segment returns the index of the last point at or before x.
func (t *table) segment(x float64) int {
	i, found := slices.BinarySearch(t.xs, x)
	if found {
		return i
	}
	return i - 1
}

func (t *table) slope(i int) float64 {
	if i < 0 || i == len(t.xs)-1 {
		return 0
	}
	return (t.ys[i+1] - t.ys[i]) / (t.xs[i+1] - t.xs[i])
}

func (t *table) at(x float64) float64 {
	i := t.segment(x)
	from := max(i, 0)
	if from+1 < len(t.xs) && t.xs[from+1]-x < x-t.xs[from] { // from the nearer point, a value near zero keeps its digits
		from++
	}
	return t.ys[from] + t.slope(i)*(x-t.xs[from])
}

func (g *Graph) lowerTable(n *Node, resolve func(*Node) ID) ID {
	x, key := g.Lower(n.Args[0], resolve), [2]*Node{n.Args[1], n.Args[2]}
	if number, ok := g.tableIDs[key]; ok {
		return g.fold(Table, x, number, Zero)
	}
	constant := true
	points := func(list *Node) (ids []ID, values []float64) {
		for _, item := range list.Args {
			id := g.Lower(item, resolve)
			value, ok := g.Value(id)
			ids, values, constant = append(ids, id), append(values, value), constant && ok
		}
		return ids, values
	}
	xIDs, xs := points(key[0])
	yIDs, ys := points(key[1])
	if constant {
		if !slices.IsSorted(xs) {
			return g.Const(math.NaN())
		}
		g.tableIDs[key] = g.Const(float64(len(g.tables)))
		g.tables = append(g.tables, table{xs: xs, ys: ys})
		return g.fold(Table, x, g.tableIDs[key], Zero)
	}
	sum := yIDs[0]
	for i := 1; i < len(xs); i++ {
		from, to := xIDs[i-1], xIDs[i]
		width := g.Sub(to, from)
		if value, known := g.Value(width); !known || value < 0 {
			width = g.make(Max, width, Zero, Zero) // so that points out of order give no finite value
		}
		share := g.Div(g.Sub(g.make(Clamp, x, from, to), from), width)
		sum = g.Add(sum, g.Mul(share, g.Sub(yIDs[i], yIDs[i-1])))
	}
	return sum
}

// Turns reports whether id is a table that both rises and falls.
func (g *Graph) Turns(id ID) bool {
	v := g.vertices[id]
	if v.op != Table {
		return false
	}
	number, _ := g.Value(v.args[1])
	ys := g.tables[int(number)].ys
	return !slices.IsSorted(ys) && !slices.IsSortedFunc(ys, func(a, b float64) int { return cmp.Compare(b, a) })
}

// Corner returns an expression at whose change of Op, Sign or Floor, the slope of
// id jumps. It is Zero when id has no corner of its own.
func (g *Graph) Corner(id ID) (Op, ID) {
	switch v := g.vertices[id]; v.op {
	case Abs, Sign, Step:
		return Sign, v.args[0]
	case Min, Max:
		return Sign, g.Sub(v.args[0], v.args[1])
	case Table:
		// A second table counts the points that x has passed, from one width before the first.
		number, _ := g.Value(v.args[1])
		if t := &g.tables[int(number)]; t.counts != Zero {
			return Floor, g.fold(Table, v.args[0], t.counts, Zero)
		}
		xs := g.tables[int(number)].xs
		counts := table{xs: append([]float64{xs[0] - max(1, math.Abs(xs[0]), xs[len(xs)-1]-xs[0])}, xs...)}
		for i := range counts.xs {
			counts.ys = append(counts.ys, float64(i))
		}
		g.tables[int(number)].counts = g.Const(float64(len(g.tables)))
		g.tables = append(g.tables, counts)
		return g.Corner(id)
	}
	return Sign, Zero
}
