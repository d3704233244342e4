package expr

import (
	"math"
	"slices"
)

// Tangent returns the change of id, which is no leaf, given the changes of its
// arguments. A jump counts for nothing, and an infinite slope is taken as zero.
func (g *Graph) Tangent(id, da, db, dc ID) ID {
	v := g.vertices[id]
	a, b := v.args[0], v.args[1]
	switch v.op {
	case Neg, Add, Sub:
		return g.make(v.op, da, db, Zero)
	case Mul:
		if a == b {
			return g.Mul(g.Mul(g.Const(2), a), da)
		}
		return g.Add(g.Mul(da, b), g.Mul(a, db))
	case Div:
		return g.Div(g.Sub(da, g.Mul(id, db)), b)
	case Pow:
		byBase := g.Apply(finite, g.Mul(b, g.pow(a, g.Sub(b, One))))
		if db == Zero {
			return g.Mul(byBase, da)
		}
		return g.Add(g.Mul(byBase, da), g.Mul(g.Apply(finite, g.Mul(id, g.Apply(Log, a))), db))
	case Cond:
		if da == Zero {
			return g.Cond(a, db, dc)
		}
		return g.Add(g.Cond(a, db, dc), g.Mul(g.Apply(finite, g.Sub(b, v.args[2])), da))
	case Atan2:
		return g.Mul(g.Sub(g.Mul(b, da), g.Mul(a, db)), g.inverse(g.Add(g.Mul(a, a), g.Mul(b, b))))
	case Min:
		return g.Cond(g.make(LessEq, a, b, Zero), da, db)
	case Max:
		return g.Cond(g.make(GreaterEq, a, b, Zero), da, db)
	}
	if da == Zero {
		return Zero
	}
	return g.Mul(g.slope(id), da)
}

func (g *Graph) inverse(a ID) ID { return g.Apply(finite, g.Div(One, a)) }

// slope returns the derivative of a function of one argument.
func (g *Graph) slope(id ID) ID {
	v := g.vertices[id]
	a := v.args[0]
	square := func(a ID) ID { return g.Mul(a, a) }
	switch v.op {
	case Sin:
		return g.Apply(Cos, a)
	case Cos:
		return g.Neg(g.Apply(Sin, a))
	case Tan:
		return g.Add(One, square(id))
	case Asin, Acos:
		return g.signed(g.inverse(g.Apply(Sqrt, g.Sub(One, square(a)))), v.op == Acos)
	case Atan:
		return g.Div(One, g.Add(One, square(a)))
	case Sinh:
		return g.Apply(Cosh, a)
	case Cosh:
		return g.Apply(Sinh, a)
	case Tanh:
		return g.Sub(One, square(id))
	case Exp:
		return id
	case Expm1:
		return g.Apply(Exp, a)
	case Log:
		return g.Div(One, a)
	case Log2:
		return g.Div(g.Const(math.Log2E), a)
	case Log10:
		return g.Div(g.Const(math.Log10E), a)
	case Sqrt:
		return g.Apply(finite, g.Div(g.Const(0.5), id))
	case Cbrt:
		return g.inverse(g.Mul(g.Const(3), square(id)))
	case Abs:
		return g.Apply(Sign, a)
	case Table:
		return g.fold(slope, a, v.args[1], Zero)
	case finite:
		return One
	}
	return Zero
}

// A Partial is a derivative by the variable of one column.
type Partial struct {
	Column int32
	Value  ID
}

// Gradients differentiates the roots by the leaves that enter admits. Each row
// holds the partials that are not zero, by increasing column.
//
// A wide sum that many rows use would fill the matrix. So if cut is not nil, it
// is offered each part with more than a few partials, and returns a new column
// that stands for that part from then on.
func (g *Graph) Gradients(roots []ID, enter func(ID) bool, column func(leaf ID) int, cut func([]Partial) int) [][]Partial {
	const widest = 24
	order := g.Walk(roots, enter)
	gradients := make([][]Partial, len(order))
	of := func(id ID) []Partial {
		if place := g.place(id); place >= 0 {
			return gradients[place]
		}
		return nil
	}
	store := make([]Partial, 0, 2*len(order))
	for place, id := range order {
		start := len(store)
		if args := g.Args(id); len(args) > 0 {
			var parts [3][]Partial
			for i, arg := range args {
				parts[i] = of(arg)
			}
			store = g.merge(store, id, parts)
		} else if c := column(id); c >= 0 {
			store = append(store, Partial{int32(c), One})
		}
		if cut != nil && len(store)-start > widest {
			c := cut(slices.Clone(store[start:]))
			store = append(store[:start], Partial{int32(c), One})
		}
		gradients[place] = slices.Clip(store[start:])
	}
	rows := make([][]Partial, len(roots))
	for i, root := range roots {
		rows[i] = of(root)
	}
	return rows
}

// merge appends the gradient of id, given those of its arguments.
func (g *Graph) merge(store []Partial, id ID, parts [3][]Partial) []Partial {
	for {
		column := int32(math.MaxInt32)
		for _, part := range parts {
			if len(part) > 0 {
				column = min(column, part[0].Column)
			}
		}
		if column == math.MaxInt32 {
			return store
		}
		var d [3]ID
		for i, part := range parts {
			if len(part) > 0 && part[0].Column == column {
				d[i], parts[i] = part[0].Value, part[1:]
			}
		}
		if value := g.Tangent(id, d[0], d[1], d[2]); value != Zero {
			store = append(store, Partial{column, value})
		}
	}
}

// Sizes returns for each root the size of the terms that it is computed from, as
// far as enter admits them. Rounding leaves an error of about 1e-16 of that.
func (g *Graph) Sizes(roots []ID, enter func(ID) bool) []ID {
	order := g.Walk(roots, enter)
	sizes := make([]ID, len(order))
	size := func(id ID) ID {
		if place := g.place(id); place >= 0 {
			return sizes[place]
		}
		return g.Apply(Abs, id)
	}
	for place, id := range order {
		switch v := g.vertices[id]; v.op {
		case Neg:
			sizes[place] = size(v.args[0])
		case Add, Sub:
			sizes[place] = g.Add(size(v.args[0]), size(v.args[1]))
		case Mul:
			sizes[place] = g.Mul(size(v.args[0]), size(v.args[1]))
		case Div:
			sizes[place] = g.Div(size(v.args[0]), g.Apply(Abs, v.args[1]))
		case Cond:
			sizes[place] = g.Cond(v.args[0], size(v.args[1]), size(v.args[2]))
		case Min, Max:
			sizes[place] = g.Tangent(id, size(v.args[0]), size(v.args[1]), Zero)
		default:
			sizes[place] = g.Apply(Abs, id)
		}
	}
	result := make([]ID, len(roots))
	for i, root := range roots {
		result[i] = size(root)
	}
	return result
}
