package expr

import "math"

// The constructors fold constants, and move signs outward so that expressions
// which differ only in sign share their parts.

// Neg returns -a.
func (g *Graph) Neg(a ID) ID {
	if x, ok := g.Value(a); ok {
		return g.Const(-x)
	}
	switch v := g.vertices[a]; v.op {
	case Neg:
		return v.args[0]
	case Sub:
		return g.Sub(v.args[1], v.args[0])
	}
	return g.intern(Neg, a, Zero, Zero)
}

// magnitude takes the sign off a negation or a negative number.
func (g *Graph) magnitude(a ID) (_ ID, negative bool) {
	if x, _ := g.Value(a); x < 0 || g.Op(a) == Neg {
		return g.Neg(a), true
	}
	return a, false
}

func (g *Graph) signed(a ID, negative bool) ID {
	if negative {
		return g.Neg(a)
	}
	return a
}

// Add returns a + b.
func (g *Graph) Add(a, b ID) ID { return g.sum(a, b, false) }

// Sub returns a - b.
func (g *Graph) Sub(a, b ID) ID { return g.sum(a, b, true) }

func (g *Graph) sum(a, b ID, subtract bool) ID {
	switch {
	case b == Zero:
		return a
	case a == Zero:
		return g.signed(b, subtract)
	}
	a, minusA := g.magnitude(a)
	b, minusB := g.magnitude(b)
	switch {
	case minusA == (minusB != subtract):
		return g.signed(g.fold(Add, min(a, b), max(a, b), Zero), minusA)
	case a == b:
		return Zero
	case minusA:
		a, b = b, a
	}
	if b == One && g.Op(a) == Exp {
		return g.Apply(Expm1, g.Args(a)[0])
	}
	return g.fold(Sub, a, b, Zero)
}

// Mul returns a * b.
func (g *Graph) Mul(a, b ID) ID {
	if a == Zero || b == Zero {
		return Zero
	}
	a, minusA := g.magnitude(a)
	b, minusB := g.magnitude(b)
	if g.Op(b) == Number || g.Op(a) != Number && b < a {
		a, b = b, a
	}
	product := b
	switch inner := g.vertices[b]; {
	case a == One:
	case b == One:
		product = a
	case g.Op(a) == Number && inner.op == Mul && g.Op(inner.args[0]) == Number:
		product = g.Mul(g.Mul(a, inner.args[0]), inner.args[1])
	default:
		product = g.fold(Mul, a, b, Zero)
	}
	return g.signed(product, minusA != minusB)
}

// Div returns a / b.
func (g *Graph) Div(a, b ID) ID {
	a, minusA := g.magnitude(a)
	b, minusB := g.magnitude(b)
	quotient := a
	switch x, constant := g.Value(b); {
	case b == One, a == Zero && b != Zero:
	case constant && g.Depends(a, OfState|OfUnknown) && x > 1e-150 && x < 1e150:
		// Times keep their division, so that floor(t/0.1) switches where it says.
		quotient = g.Mul(g.Const(1/x), a)
	default:
		quotient = g.fold(Div, a, b, Zero)
	}
	return g.signed(quotient, minusA != minusB)
}

func (g *Graph) pow(a, b ID) ID {
	const highest = 8 // that is worth multiplying out
	switch n, constant := g.Value(b); {
	case !constant || g.Op(a) == Number:
	case n == 0:
		return One
	case n == 1:
		return a
	case n == 0.5:
		return g.Apply(Sqrt, a)
	case n != math.Trunc(n) || math.Abs(n) > highest:
	case n < 0:
		return g.Div(One, g.pow(a, g.Const(-n)))
	default:
		half := math.Floor(n / 2)
		return g.Mul(g.pow(a, g.Const(n-half)), g.pow(a, g.Const(half)))
	}
	return g.fold(Pow, a, b, Zero)
}

// Cond returns a where c is 1 and b where it is 0, and mixes them in between.
func (g *Graph) Cond(c, a, b ID) ID {
	switch {
	case c == One || a == b:
		return a
	case c == Zero:
		return b
	case a == One && b == Zero:
		return c
	}
	return g.fold(Cond, c, a, b)
}

// Apply returns a function of one argument: one from Sin to Floor, or Step.
func (g *Graph) Apply(op Op, a ID) ID {
	switch op {
	case Abs:
		a, _ = g.magnitude(a)
	case Step:
		if inner, negative := g.magnitude(a); g.Op(inner) == Sign {
			a = g.signed(g.Args(inner)[0], negative)
		}
	}
	return g.fold(op, a, Zero, Zero)
}

func (g *Graph) fold(op Op, a, b, c ID) ID {
	if g.classes[a]|g.classes[b]|g.classes[c] != 0 {
		return g.intern(op, a, b, c)
	}
	x, _ := g.Value(a)
	y, _ := g.Value(b)
	z, _ := g.Value(c)
	return g.Const(apply(op, x, y, z, g.tables))
}

// make returns any expression of the language, or of a Graph.
func (g *Graph) make(op Op, a, b, c ID) ID {
	switch op {
	case Neg:
		return g.Neg(a)
	case Add, Sub:
		return g.sum(a, b, op == Sub)
	case Mul:
		return g.Mul(a, b)
	case Div:
		return g.Div(a, b)
	case Pow:
		return g.pow(a, b)
	case Cond:
		return g.Cond(a, b, c)
	case GreaterEq:
		return g.Apply(Step, g.Sub(a, b))
	case LessEq:
		return g.Apply(Step, g.Sub(b, a))
	case Less:
		return g.not(g.make(GreaterEq, a, b, Zero))
	case Greater:
		return g.not(g.make(LessEq, a, b, Zero))
	case Equal:
		return g.Mul(g.make(GreaterEq, a, b, Zero), g.make(LessEq, a, b, Zero))
	case NotEqual:
		return g.not(g.make(Equal, a, b, Zero))
	case Not:
		return g.not(g.truth(a))
	case And:
		return g.Mul(g.truth(a), g.truth(b))
	case Or:
		return g.not(g.Mul(g.not(g.truth(a)), g.not(g.truth(b))))
	case Ceil:
		return g.Neg(g.Apply(Floor, g.Neg(a)))
	case Round:
		return g.Apply(Floor, g.Add(a, g.Const(0.5)))
	case Clamp:
		return g.fold(Min, g.fold(Max, a, b, Zero), c, Zero)
	case Dead:
		return g.Sub(a, g.make(Clamp, a, g.Neg(b), b))
	case Atan2, Min, Max, Table, slope:
		return g.fold(op, a, b, Zero)
	}
	return g.Apply(op, a)
}

func (g *Graph) not(a ID) ID { return g.Sub(One, a) }

func (g *Graph) truth(a ID) ID {
	if g.logical[a] {
		return a
	}
	return g.make(NotEqual, a, Zero, Zero)
}

// Lower adds a tree to the graph, with each name replaced by what resolve returns.
func (g *Graph) Lower(n *Node, resolve func(name *Node) ID) ID {
	switch n.Op {
	case Number:
		return g.Const(n.Value)
	case Name:
		return resolve(n)
	case Time:
		return Clock
	case Pi:
		return g.Const(math.Pi)
	case Table:
		return g.lowerTable(n, resolve)
	}
	var args [3]ID
	for i, arg := range n.Args {
		args[i] = g.Lower(arg, resolve)
	}
	if n.Op == Cond {
		args[0] = g.truth(args[0])
	}
	return g.make(n.Op, args[0], args[1], args[2])
}

// Canonical returns the same expression for all positive and negative multiples of id.
func (g *Graph) Canonical(id ID) (_ ID, negated bool) {
	for {
		switch op, args := g.Op(id), g.Args(id); {
		case op == Neg, op == Sub && args[0] > args[1]:
			id, negated = g.Neg(id), !negated
		case op == Mul && g.Op(args[0]) == Number:
			id = args[1]
		default:
			return id, negated
		}
	}
}
