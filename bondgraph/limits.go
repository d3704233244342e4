package bondgraph

import (
	"cmp"
	"time"
)

// Limits bound the work that one document can ask for. A zero field takes its default.
type Limits struct {
	Bytes           int           // of a document: 16 MiB
	Elements        int           // after flattening: 100,000
	Depth           int           // levels of subsystems: 32
	ExpressionDepth int           // levels in an expression: 256
	Numbers         int           // in a result: 5,000,000
	Duration        time.Duration // of a compilation or a run: 30 s
}

// OrDefault returns l with its zero fields filled in.
func (l Limits) OrDefault() Limits {
	return Limits{
		Bytes:           cmp.Or(l.Bytes, 16<<20),
		Elements:        cmp.Or(l.Elements, 100_000),
		Depth:           cmp.Or(l.Depth, 32),
		ExpressionDepth: cmp.Or(l.ExpressionDepth, 256),
		Numbers:         cmp.Or(l.Numbers, 5_000_000),
		Duration:        cmp.Or(l.Duration, 30*time.Second),
	}
}

// The limits that follow from those.
func (l Limits) objects() int    { return l.Bytes / 16 }
func (l Limits) others() int     { return 4 * l.Elements }
func (l Limits) innerNames() int { return 10 * l.Elements }

// A Size says what a graph comes to once it is flattened. Its counts are floats
// because nesting can make them grow exponentially.
type Size struct {
	Elements float64
	Others   float64 // bonds, instances and declarations
	Text     float64 // bytes of names and expressions
	Depth    int     // levels of subsystems
}

// Plus returns the size of two graphs side by side.
func (s Size) Plus(t Size) Size {
	return Size{s.Elements + t.Elements, s.Others + t.Others, s.Text + t.Text, max(s.Depth, t.Depth)}
}

// Admit returns an error that names the limit, if a size is past one.
func (l Limits) Admit(s Size) error {
	switch l = l.OrDefault(); {
	case s.Depth > l.Depth:
		return Errorf(PastLimit, "Subsystems are nested past the limit of %d levels.", l.Depth)
	case s.Elements > float64(l.Elements):
		return Errorf(PastLimit, "The model has %.7g elements after flattening, past the limit of %d.", s.Elements, l.Elements)
	case s.Others > float64(l.others()):
		return Errorf(PastLimit, "The model has %.7g bonds, instances and declarations after flattening, past the limit of %d.", s.Others, l.others())
	case s.Text > float64(l.Bytes):
		return Errorf(PastLimit, "The model's names and expressions take %.9g bytes after flattening, past the limit of %d.", s.Text, l.Bytes)
	}
	return nil
}
