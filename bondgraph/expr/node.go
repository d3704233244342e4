// Package expr parses, prints, differentiates and compiles the expressions of a
// bond graph.
//
// An expression has two forms. A [Node] is the tree that a user wrote. A [Graph]
// holds many expressions at once, folded and with common parts shared; it is
// what gets differentiated, and what an [Assembler] turns into register code.
package expr

import (
	"math"
	"strconv"
	"strings"
)

// An Op is an operator, a function or a kind of leaf.
type Op uint8

// The leaves, operators and functions of the language.
const (
	Number Op = iota
	Name
	Time
	Pi
	List // the bracketed points of a table

	Neg
	Not
	Add
	Sub
	Mul
	Div
	Pow // both a**b and pow(a, b)
	Less
	LessEq
	Greater
	GreaterEq
	Equal
	NotEqual
	And
	Or
	Cond

	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Exp
	Log
	Log2
	Log10
	Sqrt
	Cbrt
	Abs
	Sign
	Floor
	Ceil
	Round // halves go up
	Step
	Atan2
	Min
	Max
	Dead
	Clamp
	Table // linear between its points, level beyond them

	// These occur only in a Graph or in Code.
	slope  // of a table
	finite // its argument, or 0 where that is infinite or NaN
	Expm1  // exp(a) - 1, which keeps its digits where a diode rests
	mulAdd // a*b + c
	mulSub // a*b - c
	subMul // c - a*b
	vector // a batch whose operands are adjacent registers
)

// Binding strengths, loosest first.
const (
	bindCond = iota + 1
	bindOr
	bindAnd
	bindEqual
	bindOrder
	bindSum
	bindProduct
	bindUnary
	bindPower
	bindAtom
)

var ops = [...]struct {
	text        string
	arity, bind int
}{
	Time: {"t", 0, 0}, Pi: {"PI", 0, 0},
	Neg: {"-", 1, bindUnary}, Not: {"!", 1, bindUnary},
	Add: {"+", 2, bindSum}, Sub: {"-", 2, bindSum},
	Mul: {"*", 2, bindProduct}, Div: {"/", 2, bindProduct}, Pow: {"**", 2, bindPower},
	Less: {"<", 2, bindOrder}, LessEq: {"<=", 2, bindOrder},
	Greater: {">", 2, bindOrder}, GreaterEq: {">=", 2, bindOrder},
	Equal: {"==", 2, bindEqual}, NotEqual: {"!=", 2, bindEqual},
	And: {"&&", 2, bindAnd}, Or: {"||", 2, bindOr}, Cond: {"?", 3, bindCond},
	Sin: {"sin", 1, 0}, Cos: {"cos", 1, 0}, Tan: {"tan", 1, 0},
	Asin: {"asin", 1, 0}, Acos: {"acos", 1, 0}, Atan: {"atan", 1, 0},
	Sinh: {"sinh", 1, 0}, Cosh: {"cosh", 1, 0}, Tanh: {"tanh", 1, 0},
	Exp: {"exp", 1, 0}, Log: {"log", 1, 0}, Log2: {"log2", 1, 0}, Log10: {"log10", 1, 0},
	Sqrt: {"sqrt", 1, 0}, Cbrt: {"cbrt", 1, 0}, Abs: {"abs", 1, 0}, Sign: {"sign", 1, 0},
	Floor: {"floor", 1, 0}, Ceil: {"ceil", 1, 0}, Round: {"round", 1, 0}, Step: {"step", 1, 0},
	Atan2: {"atan2", 2, 0}, Min: {"min", 2, 0}, Max: {"max", 2, 0},
	Dead: {"dead", 2, 0}, Clamp: {"clamp", 3, 0}, Table: {"table", 3, 0},
	vector: {},
}

// String returns an operator's symbol or a function's name.
func (op Op) String() string { return ops[op].text }

// IsFunction reports whether op is written as a call.
func (op Op) IsFunction() bool { return op >= Sin }

// IsLogical reports whether op gives a truth value: 1 or 0.
func (op Op) IsLogical() bool { return op == Not || Less <= op && op <= Or }

// A Node is an expression as a tree. Trees share their parts, so a Node is never
// changed once it is made.
type Node struct {
	Op     Op
	Offset int32   // of a parsed Name: its first byte in the source
	Ref    int     // of a Name: what its owner resolved it to
	Name   string  // of a Name
	Value  float64 // of a Number
	Args   []*Node
}

// Num returns a number as an expression.
func Num(value float64) *Node { return &Node{Op: Number, Value: value} }

// Call applies an operator or a function.
func Call(op Op, args ...*Node) *Node { return &Node{Op: op, Args: args} }

// Sum adds the terms, and subtracts those that are negations. A long sum is
// grouped in halves, so that its depth stays small.
func Sum(terms []*Node) *Node {
	const longest = 32
	switch n := len(terms); {
	case n == 0:
		return Num(0)
	case n > longest:
		return Call(Add, Sum(terms[:n/2]), Sum(terms[n/2:]))
	}
	sum := terms[0]
	for _, term := range terms[1:] {
		if term.Op == Neg {
			sum = Call(Sub, sum, term.Args[0])
		} else {
			sum = Call(Add, sum, term)
		}
	}
	return sum
}

// Names calls visit for each Name in n, from left to right.
func (n *Node) Names(visit func(*Node)) {
	if n.Op == Name {
		visit(n)
	}
	for _, arg := range n.Args {
		arg.Names(visit)
	}
}

// Replace returns n with each Name replaced by what with returns for it.
func (n *Node) Replace(with func(name *Node) *Node) *Node {
	if n.Op == Name {
		return with(n)
	}
	var args []*Node
	for i, arg := range n.Args {
		replaced := arg.Replace(with)
		if replaced != arg && args == nil {
			args = append(args, n.Args...)
		}
		if args != nil {
			args[i] = replaced
		}
	}
	if args == nil {
		return n
	}
	return Call(n.Op, args...)
}

// String prints n as [Parse] reads it, with no more brackets than it needs.
func (n *Node) String() string {
	var text strings.Builder
	n.print(&text, 0)
	return text.String()
}

func (n *Node) bind() int {
	switch {
	case n.Op == Number && math.Signbit(n.Value):
		return bindUnary
	case ops[n.Op].bind == 0:
		return bindAtom
	}
	return ops[n.Op].bind
}

func (n *Node) print(text *strings.Builder, least int) {
	bind := n.bind()
	if bind < least {
		text.WriteByte('(')
		defer text.WriteByte(')')
	}
	infix := func(left int, symbol string, right int) {
		n.Args[0].print(text, left)
		text.WriteString(symbol)
		n.Args[1].print(text, right)
	}
	list := func(open, end string) {
		text.WriteString(open)
		for i, arg := range n.Args {
			if i > 0 {
				text.WriteString(", ")
			}
			arg.print(text, 0)
		}
		text.WriteString(end)
	}
	switch op := n.Op; {
	case op == Number:
		text.WriteString(strconv.FormatFloat(n.Value, 'g', -1, 64))
	case op == Name:
		text.WriteString(n.Name)
	case op == Time, op == Pi:
		text.WriteString(op.String())
	case op == List:
		list("[", "]")
	case op.IsFunction():
		list(op.String()+"(", ")")
	case bind == bindUnary:
		text.WriteString(op.String())
		n.Args[0].print(text, bindPower)
	case op == Pow:
		infix(bindAtom, "**", bindUnary)
	case op == Cond:
		infix(bindOr, " ? ", 0)
		text.WriteString(" : ")
		n.Args[2].print(text, bindCond)
	case bind == bindProduct:
		infix(bind, op.String(), bind+1)
	case bind == bindOrder:
		infix(bind+1, " "+op.String()+" ", bind+1)
	default:
		infix(bind, " "+op.String()+" ", bind+1)
	}
}
