// Package authoring reads a bond graph as it was written, before it is flattened
// and while it may be incomplete. Editing, libraries, drawings and scenes share it.
package authoring

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/internal/input"
)

// A Formula is a string in a document that holds an expression or an equation.
type Formula struct {
	Value   *jsontext.Value
	Element *bondgraph.Element // nil for a declaration
	Key     string
	list    string // innerElements, parameters, signals or states
	index   int    // in that list
}

// ParamFormulas yields those among an element's params.
func ParamFormulas(e *bondgraph.Element) iter.Seq[Formula] {
	return func(yield func(Formula) bool) {
		for i := range e.Params {
			p := &e.Params[i]
			if p.Value.Kind() == jsontext.KindString && !e.Type.IsJunction() && !bondgraph.IsPlainText(p.Key) && !yield(Formula{Value: &p.Value, Element: e, Key: p.Key}) {
				return
			}
		}
	}
}

// Formulas yields those of one level of a document.
func Formulas(c *bondgraph.Component) iter.Seq[Formula] {
	return func(yield func(Formula) bool) {
		more := true
		emit := func(f Formula) { more = more && (f.Value.Kind() != jsontext.KindString || yield(f)) }
		for i := range c.Elements {
			for f := range ParamFormulas(&c.Elements[i]) {
				emit(Formula{f.Value, f.Element, f.Key, "innerElements", i})
			}
		}
		for i := range c.Parameters {
			emit(Formula{&c.Parameters[i].Value, nil, c.Parameters[i].Key, "parameters", i})
		}
		for i := range c.Signals {
			emit(Formula{&c.Signals[i].Value, nil, c.Signals[i].Key, "signals", i})
		}
		for i := range c.States {
			emit(Formula{&c.States[i].Initial, nil, "initial", "states", i})
			emit(Formula{&c.States[i].Der, nil, "der", "states", i})
		}
	}
}

// Path says where the formula stands in its component.
func (f Formula) Path() string {
	switch {
	case f.Element != nil:
		return fmt.Sprintf("%s[%d].params.%.60s", f.list, f.index, f.Key)
	case f.list == "states":
		return fmt.Sprintf("%s[%d].%s", f.list, f.index, f.Key)
	}
	return fmt.Sprintf("%s.%.60s", f.list, f.Key)
}

// IsEquation reports whether the formula has two sides.
func (f Formula) IsEquation() bool {
	return f.Element != nil && (f.Key == "equation" || strings.HasSuffix(f.Key, ".equation"))
}

// Read returns the formula's text, and the names in it from left to right.
func (f Formula) Read(limits bondgraph.Limits) (text string, names []*expr.Node, err error) {
	unquoted, err := jsontext.AppendUnquote(nil, *f.Value)
	if err != nil {
		return "", nil, err
	}
	text = string(unquoted)
	depth := limits.OrDefault().ExpressionDepth
	sides := []*expr.Node{nil, expr.Num(0)}
	if f.IsEquation() {
		sides[0], sides[1], err = expr.ParseEquation(text, depth)
	} else {
		sides[0], err = expr.Parse(text, depth)
	}
	if err != nil {
		return text, nil, err
	}
	expr.Call(expr.Equal, sides...).Names(func(name *expr.Node) { names = append(names, name) })
	return text, names, nil
}

// Invalid returns an error for the author of a document.
func Invalid(format string, args ...any) error {
	return bondgraph.Errorf(bondgraph.Invalid, format, args...)
}

// Choices ends a message about a wrong word: with the likely one, or else with the first few.
func Choices(wrong string, right []string) string {
	const longest, most = 100, 20
	if len(right) == 0 {
		return "There are none."
	}
	long := func(word string) bool { return len(word) > longest } // slow to compare, and nobody types one
	if !long(wrong) {
		if likely := input.Suggest(wrong, slices.DeleteFunc(slices.Clone(right), long)); likely != "" {
			return fmt.Sprintf("Did you mean %.120q?", likely)
		}
	}
	list := strings.Join(right[:min(len(right), most)], ", ")
	if len(right) > most {
		list += fmt.Sprintf(" and %d more", len(right)-most)
	}
	return fmt.Sprintf("Choose from %.1000s.", list)
}
