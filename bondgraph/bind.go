package bondgraph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// bind parses every expression and resolves its names.
func (f *flattener) bind() error {
	for _, s := range f.scopes {
		if err := f.bindDeclarations(s); err != nil {
			return err
		}
	}
	for i := range f.Elements {
		if f.Elements[i].Type.IsJunction() {
			continue
		}
		b := binder{flattener: f, home: f.homes[i], element: i}
		if err := b.bindElement(); err != nil {
			return err
		}
	}
	return f.checkParameterChains()
}

// A binder reads the expressions of one element, or the declarations of one scope.
type binder struct {
	*flattener
	home    *scope
	element int
	byKey   map[string]int // of the element's settings, once a name is sought among them
	made    map[string]int // the symbols of the element's params
	pending []setting      // those still to be read
}

func (f *flattener) bindDeclarations(s *scope) (err error) {
	b := binder{flattener: f, home: s, element: None}
	define := func(symbol int, what string, value jsontext.Value, written *scope) {
		if err == nil {
			f.Symbols[symbol].Value, err = b.expression(setting{Param{what, value}, written}, f.Symbols[symbol].Name)
		}
	}
	for i, p := range s.parameters {
		define(s.symbols[len(s.States)+len(s.Signals)+i], "value", p.Value, p.scope)
	}
	for i, signal := range s.Signals {
		define(s.symbols[len(s.States)+i], "expression", signal.Value, s)
	}
	for i, state := range s.States {
		symbol := s.symbols[i]
		define(symbol, "der", state.Der, s)
		initial := f.add(Symbol{Name: f.Symbols[symbol].Name + "_initial", Element: None, Value: zero, OwnerID: join(s.id, ".", state.Name), Key: "initial"})
		f.Symbols[symbol].Initial = initial
		if state.Initial != nil {
			define(initial, "value", state.Initial, s)
		}
	}
	return err
}

var zero = expr.Num(0)

func (b *binder) bindElement() error {
	e, settings := &b.Elements[b.element], b.settings[b.element]
	law := laws[e.Type]
	b.made = map[string]int{}
	constant, err := b.oneOf(law.constant)
	if err != nil {
		return err
	}
	equation := slices.IndexFunc(settings, func(s setting) bool { return s.Key == "equation" })
	switch {
	case equation >= 0 && e.Type != R && !e.Type.IsStore():
		return Errorf(Invalid, "%s cannot have an equation; only R, C and I can. Give an expression as its %s.", e, law.constant[0])
	case equation >= 0:
		if err := b.equation(settings[equation]); err != nil {
			return err
		}
	case constant == nil:
		return Errorf(Invalid, "%s needs the param %q.%s", e, law.constant[0], b.misspelt(law.constant))
	default:
		e.Constant = b.param(*constant, law.prefix)
	}
	if e.Type.IsStore() {
		initial, err := b.oneOf(law.initial)
		if err != nil {
			return err
		}
		initial = cmp.Or(initial, &setting{Param{law.initial[0], jsontext.Value("0")}, b.home})
		symbol := b.param(*initial, initial.Key)
		b.Symbols[e.State].Initial = symbol
	}
	for ; len(b.pending) > 0; b.pending = b.pending[1:] { // reading one may call for another
		value, err := b.expression(b.pending[0], e.Name)
		if err != nil {
			return err
		}
		b.Symbols[b.made[b.pending[0].Key]].Value = value
	}
	return b.checkUnused()
}

// oneOf returns the setting with one of the keys, which all set the same thing.
func (b *binder) oneOf(keys []string) (found *setting, err error) {
	settings := b.settings[b.element]
	for i := range settings {
		switch s := &settings[i]; {
		case !slices.Contains(keys, s.Key):
		case found == nil || string(found.Value) == "0": // editors write a 0 for the one that is not used
			found = s
		case string(s.Value) != "0":
			return nil, Errorf(Invalid, "%s has both %s and %s. Keep one.", &b.Elements[b.element], found.Key, s.Key)
		}
	}
	return found, nil
}

func (b *binder) misspelt(keys []string) string {
	for _, s := range b.settings[b.element] {
		if suggest(s.Key, keys) != "" {
			return " Is " + quote(s.Key) + " misspelt?"
		}
	}
	return ""
}

// checkUnused refuses an override that has no effect, and warns of an element's own such param.
func (b *binder) checkUnused() error {
	e := &b.Elements[b.element]
	for _, s := range b.settings[b.element] {
		if _, used := b.made[s.Key]; used || IsPlainText(s.Key) || s.Key == "equation" {
			continue
		}
		law := laws[e.Type]
		known := slices.Concat(law.constant, law.initial)
		message := fmt.Sprintf("%s does not use the param %s.", e, quote(s.Key))
		switch {
		case slices.Contains(law.constant, s.Key) && e.Left != nil:
			message += " Its equation stands in its place."
		case slices.Contains(known, s.Key):
			continue
		default:
			message += suggest(s.Key, known)
		}
		const mostWarnings = 20
		if s.scope != b.home {
			return Errorf(Invalid, "An override has no effect: %s", message)
		} else if len(b.Warnings) < mostWarnings {
			b.Warnings = append(b.Warnings, message)
		}
	}
	return nil
}

// param returns the symbol of one of the element's params.
func (b *binder) param(s setting, prefix string) int {
	symbol, ok := b.made[s.Key]
	if !ok {
		e := &b.Elements[b.element]
		symbol = b.add(Symbol{Name: prefix + "_" + e.Name, Element: b.element, OwnerID: e.ID, Key: s.Key})
		b.made[s.Key] = symbol
		b.pending = append(b.pending, s)
	}
	return symbol
}

func (b *binder) equation(s setting) error {
	e := &b.Elements[b.element]
	source, err := jsontext.AppendUnquote(nil, s.Value)
	if err != nil {
		return Errorf(Invalid, `The equation of %s must be a string such as "e = 3*f".`, quote(e.Name))
	}
	both, err := b.read(string(source), s, e.Name)
	if err != nil {
		return err
	}
	e.Left, e.Right = both.Args[0], both.Args[1]
	own := false
	both.Names(func(n *expr.Node) { own = own || n.Ref == e.Effort || n.Ref == e.Flow || n.Ref == e.State })
	if !own {
		return Errorf(Invalid, "The equation of %s must use the element's own e, f, q or p.", quote(e.Name))
	}
	return nil
}

func (b *binder) expression(s setting, owner string) (*expr.Node, error) {
	if s.Value.Kind() == jsontext.KindNumber {
		if value, err := strconv.ParseFloat(string(s.Value), 64); err == nil {
			return expr.Num(value), nil
		}
	}
	source, err := jsontext.AppendUnquote(nil, s.Value)
	if err != nil {
		return nil, Errorf(Invalid, "The %s of %s must be a finite number or an expression in quotes, not %.40s.", s.Key, quote(owner), s.Value)
	}
	return b.read(string(source), s, owner)
}

// read parses and resolves a text. An equation comes back as an Equal of its sides.
func (b *binder) read(source string, s setting, owner string) (*expr.Node, error) {
	place := func(offset int) string {
		return fmt.Sprintf("column %d of %s", 1+utf8.RuneCountInString(source[:offset]), quote(source))
	}
	tree, err := b.parse(source, s.Key == "equation")
	if syntax, ok := errors.AsType[*expr.SyntaxError](err); ok {
		kind := Invalid
		if syntax.TooDeep {
			kind = PastLimit
		}
		return nil, Errorf(kind, "The %s of %s cannot be read (%s): %s", s.Key, quote(owner), place(syntax.Offset), syntax.Message)
	}
	tree = tree.Replace(func(name *expr.Node) *expr.Node {
		switch symbol, ok := b.resolve(name.Name, s); {
		case err != nil:
		case b.outline.err != nil:
			err = b.outline.err
		case ok:
			return b.Symbols[symbol].node
		default:
			err = Errorf(Invalid, "The %s of %s uses the unknown name %s (%s).%s", s.Key, quote(owner), quote(name.Name), place(int(name.Offset)),
				cmp.Or(suggest(name.Name, b.visible(s.scope)), ` Declare it under "parameters" or "signals".`))
		}
		return name
	})
	return tree, err
}

func (f *flattener) parse(source string, isEquation bool) (tree *expr.Node, err error) {
	key := source
	if isEquation {
		key = "\x00" + source
	}
	if tree = f.parsed[key]; tree != nil {
		return tree, nil
	}
	if isEquation {
		tree = expr.Call(expr.Equal, nil, nil)
		tree.Args[0], tree.Args[1], err = expr.ParseEquation(source, f.Limits.ExpressionDepth)
	} else {
		tree, err = expr.Parse(source, f.Limits.ExpressionDepth)
	}
	f.parsed[key] = tree
	return tree, err
}

// checkParameterChains refuses parameters that are defined by themselves, or by too long a chain of others.
func (f *flattener) checkParameterChains() (err error) {
	const open = -1
	lengths := make([]int, len(f.Symbols))
	var measure func(i, depth int) int
	measure = func(i, depth int) int {
		switch s := &f.Symbols[i]; {
		case s.Kind != ParameterSymbol || err != nil:
		case lengths[i] == open:
			err = Errorf(Invalid, "Parameter %s is defined in terms of itself. Give it a value, or make it a signal.", quote(s.Name))
		case depth+lengths[i] > f.Limits.ExpressionDepth:
			err = Errorf(PastLimit, "Parameter %s is part of a chain of definitions past the limit of %d levels.", quote(s.Name), f.Limits.ExpressionDepth)
		case lengths[i] == 0:
			lengths[i] = open
			longest := 0
			s.Value.Names(func(n *expr.Node) { longest = max(longest, measure(n.Ref, depth+1)) })
			lengths[i] = longest + 1
		}
		return lengths[i]
	}
	for i := range f.Symbols {
		measure(i, 0)
	}
	return err
}
