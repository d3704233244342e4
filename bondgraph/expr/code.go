package expr

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Code computes registers from other registers. It is immutable, so any number
// of goroutines may run it, each on its own registers.
type Code struct {
	batches []batch
	tables  []table
}

// A batch applies one operator many times, and fills adjacent registers.
type batch struct {
	op       Op
	each     Op // of a vector: what it applies
	first    int32
	operands []operands
}

type operands struct{ a, b, c uint32 }

// Run executes the code.
func (c *Code) Run(r []float64) {
	for i := range c.batches {
		b := &c.batches[i]
		in := b.operands
		out := r[b.first:][:len(in)]
		switch b.op {
		case Neg:
			for k := range in {
				out[k] = -r[in[k].a]
			}
		case Add:
			for k := range in {
				out[k] = r[in[k].a] + r[in[k].b]
			}
		case Sub:
			for k := range in {
				out[k] = r[in[k].a] - r[in[k].b]
			}
		case Mul:
			for k := range in {
				out[k] = r[in[k].a] * r[in[k].b]
			}
		case Div:
			for k := range in {
				out[k] = r[in[k].a] / r[in[k].b]
			}
		case mulAdd:
			for k := range in {
				out[k] = r[in[k].a]*r[in[k].b] + r[in[k].c]
			}
		case mulSub:
			for k := range in {
				out[k] = r[in[k].a]*r[in[k].b] - r[in[k].c]
			}
		case subMul:
			for k := range in {
				out[k] = r[in[k].c] - r[in[k].a]*r[in[k].b]
			}
		case vector:
			b.sweep(r, out)
		default:
			b.call(r, out, c.tables)
		}
	}
}

// sweep runs a vector batch. Its first factor may be one register for all.
func (b *batch) sweep(r, out []float64) {
	first, n := b.operands[0], len(out)
	span := func(start uint32) []float64 { return r[start:][:n] }
	if factor := r[first.a]; b.operands[1].a == first.a {
		switch b.each {
		case Mul:
			floats.ScaleTo(out, factor, span(first.b))
		case mulAdd:
			floats.AddScaledTo(out, span(first.c), factor, span(first.b))
		case subMul:
			floats.AddScaledTo(out, span(first.c), -factor, span(first.b))
		case mulSub:
			floats.Sub(floats.ScaleTo(out, factor, span(first.b)), span(first.c))
		}
		return
	}
	switch x, y := span(first.a), span(first.b); b.each {
	case Add:
		floats.AddTo(out, x, y)
	case Sub:
		floats.SubTo(out, x, y)
	case Mul:
		floats.MulTo(out, x, y)
	case mulAdd:
		floats.Add(floats.MulTo(out, x, y), span(first.c))
	case mulSub:
		floats.Sub(floats.MulTo(out, x, y), span(first.c))
	case subMul:
		floats.SubTo(out, span(first.c), floats.MulTo(out, x, y))
	}
}

// call runs a batch of functions. It stands apart so that Run's loops keep their values in processor registers.
func (b *batch) call(r, out []float64, tables []table) {
	switch b.op {
	case Cond:
		for k, in := range b.operands {
			out[k] = mix(r[in.a], r[in.b], r[in.c])
		}
	case Step:
		for k, in := range b.operands {
			out[k] = bySign(r[in.a], 0, 1)
		}
	case Abs:
		for k, in := range b.operands {
			out[k] = math.Abs(r[in.a])
		}
	default:
		for k, in := range b.operands {
			out[k] = apply(b.op, r[in.a], r[in.b], r[in.c], tables)
		}
	}
}

var elementary = [len(ops)]func(float64) float64{
	Sin: math.Sin, Cos: math.Cos, Tan: math.Tan, Asin: math.Asin, Acos: math.Acos, Atan: math.Atan,
	Sinh: math.Sinh, Cosh: math.Cosh, Tanh: math.Tanh,
	Exp: math.Exp, Log: math.Log, Log2: math.Log2, Log10: math.Log10, Cbrt: math.Cbrt, Expm1: math.Expm1,
}

func apply(op Op, a, b, c float64, tables []table) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Pow:
		return math.Pow(a, b)
	case Sqrt:
		return math.Sqrt(a)
	case Abs:
		return math.Abs(a)
	case Floor:
		return math.Floor(a)
	case Atan2:
		return math.Atan2(a, b)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Sign:
		return bySign(a, -1, 0)
	case Step:
		return bySign(a, 0, 1)
	case Cond:
		return mix(a, b, c)
	case Table:
		return tables[int(b)].at(a)
	case slope:
		t := &tables[int(b)]
		return t.slope(t.segment(a))
	case finite:
		if a-a != 0 {
			return 0
		}
		return a
	}
	return elementary[op](a)
}

// bySign returns 1 for a positive x, and passes NaN on.
func bySign(x, negative, zero float64) float64 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return negative
	case x == 0:
		return zero
	}
	return x
}

// mix ignores the branch that is not taken, which may well be NaN.
func mix(share, a, b float64) float64 {
	switch share {
	case 1:
		return a
	case 0:
		return b
	}
	return b + share*(a-b)
}
