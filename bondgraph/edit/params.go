package edit

import (
	stdjson "encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/internal/input"
)

// SetParameter sets or removes one param of an element, one override of an
// instance, or one parameter of the system. A key displaces any other that sets
// the same thing, as mass does inertance, and e0 does q0.
type SetParameter struct {
	ElementID string             `json:"elementId,omitzero" doc:"The element's id. Leave it out for a parameter of the system, which is declared if it is new."`
	Key       string             `json:"key" check:"required" doc:"resistance, capacitance, inertance, effort, flow, ratio, q0, e0, p0, f0, equation, domain or <key>_unit. For an instance: a parameter of its component, or <inner id>.<key>."`
	Value     stdjson.RawMessage `json:"value,omitzero" check:"types=number|string" doc:"A number, or an expression in t, the parameters and the variables."`
	Unset     bool               `json:"unset,omitzero" doc:"True removes the key, in place of a value. An instance then has its component's default again."`
}

func (s SetParameter) apply(w *draft) error {
	p := bondgraph.Param{Key: s.Key, Value: jsontext.Value(s.Value).Clone()}
	switch {
	case s.Unset == (s.Value != nil):
		return authoring.Invalid(`Give either a value, or "unset": true.`)
	case s.ElementID == "" && s.Unset:
		return w.undeclare(p.Key)
	case s.ElementID == "":
		return w.declare(p)
	}
	// An element inside an instance is reached by an override.
	id := s.ElementID
	if instance, rest := bondgraph.SplitPath(id, w.root.find); instance != nil && w.root.find(id) == nil {
		id, p.Key = instance.ID, rest+"."+s.Key
	}
	e, err := w.element(id)
	switch {
	case err != nil:
		return err
	case s.Unset && e.Params.Get(p.Key) == nil:
		return notSet(p.Key, e.Params)
	case s.Unset:
		e.Params = slices.DeleteFunc(e.Params, func(other bondgraph.Param) bool { return other.Key == p.Key })
		return nil
	}
	w.note(w.root.Component, authoring.Formula{Value: &p.Value, Element: e, Key: p.Key})
	return w.set(e, p)
}

func notSet(key string, params bondgraph.Params) error {
	return authoring.Invalid("%.120q is not set. %s", key, authoring.Choices(key, keysOf(params)))
}

func (w *draft) set(e *bondgraph.Element, p bondgraph.Param) error {
	owner, key, _, err := w.follow(e, p.Key)
	if err != nil {
		return err
	}
	var aliases []string
	for _, alias := range owner.Type.Aliases(key) {
		aliases = append(aliases, strings.TrimSuffix(p.Key, key)+alias)
	}
	switch {
	case bondgraph.IsPlainText(key) && p.Value.Kind() != jsontext.KindString:
		return authoring.Invalid("%.120q must be a text, in quotes.", p.Key)
	case !bondgraph.IsPlainText(key):
		if err := w.checkKey(owner, key, owner != e); err != nil {
			return err
		}
		if err := w.checkValue(authoring.Formula{Value: &p.Value, Element: e, Key: p.Key}); err != nil {
			return err
		}
	}
	put(&e.Params, p, aliases)
	return nil
}

// put sets a param in the place of the first that it displaces.
func put(params *bondgraph.Params, p bondgraph.Param, aliases []string) {
	displaced := func(other bondgraph.Param) bool { return other.Key == p.Key || slices.Contains(aliases, other.Key) }
	if i := slices.IndexFunc(*params, displaced); i >= 0 {
		*params = slices.Insert(slices.DeleteFunc(*params, displaced), i, p)
	} else {
		*params = append(*params, p)
	}
}

// follow traces a key inward to the element that it sets, and lists the components on the way.
func (w *draft) follow(e *bondgraph.Element, key string) (owner *bondgraph.Element, last string, passed []*bondgraph.Component, err error) {
	for e.Type == bondgraph.Subsystem && len(passed) < w.limits.Depth {
		c, err := w.definition(e)
		if err != nil {
			return nil, "", nil, err
		}
		passed = append(passed, c)
		inner, rest := bondgraph.SplitPath(key, w.finder(c))
		if inner == nil {
			break
		}
		e, key = inner, rest
	}
	return e, key, passed, nil
}

// checkKey refuses a key that can have no effect, or that is a slip of the pen.
func (w *draft) checkKey(e *bondgraph.Element, key string, overridden bool) error {
	if e.Type == bondgraph.Subsystem {
		c, err := w.definition(e)
		if err != nil || c.Parameters.Get(key) != nil {
			return err
		}
		keys := keysOf(c.Parameters)
		for _, inner := range c.Elements {
			for _, p := range inner.Params {
				if !bondgraph.IsPlainText(p.Key) {
					keys = append(keys, inner.ID+"."+p.Key)
				}
			}
		}
		return authoring.Invalid("Component %.120q has no parameter or inner element for %.120q. %s", c.ID, key, authoring.Choices(key, keys))
	}
	known := e.Type.Keys()
	if slices.Contains(known, key) || e.Params.Get(key) != nil {
		return nil
	}
	// Any other key is the author's own, for the element's expressions to use.
	mistaken := overridden || known == nil || len(key) > 3 && len(key) < 20 && input.Suggest(key, known) != ""
	for _, t := range []bondgraph.Type{bondgraph.R, bondgraph.C, bondgraph.I, bondgraph.Se, bondgraph.Sf, bondgraph.TF} {
		mistaken = mistaken || slices.Contains(t.Keys(), key)
	}
	if mistaken && !w.uses(e, key) {
		return authoring.Invalid("%s %.120q has no param %.120q. %s", e.Type, e.ID, key, authoring.Choices(key, append(known, "domain")))
	}
	return nil
}

// uses reports whether a name stands in one of the element's expressions.
func (w *draft) uses(e *bondgraph.Element, name string) bool {
	for f := range authoring.ParamFormulas(e) {
		if w.names(f, name) {
			return true
		}
	}
	return false
}

// checkValue checks the syntax. The names may be of elements that are still to come.
func (w *draft) checkValue(f authoring.Formula) error {
	if _, err := strconv.ParseFloat(string(*f.Value), 64); err == nil && f.Value.IsValid() && !f.IsEquation() {
		return nil
	}
	text, _, err := f.Read(w.limits)
	syntax, isSyntax := errors.AsType[*expr.SyntaxError](err)
	switch {
	case err == nil:
		return nil
	case isSyntax:
		kind := bondgraph.Invalid
		if syntax.TooDeep {
			kind = bondgraph.PastLimit
		}
		return bondgraph.Errorf(kind, "The value of %.120q cannot be read (column %d of %.120q): %v", f.Key, 1+utf8.RuneCountInString(text[:syntax.Offset]), text, syntax)
	case f.IsEquation():
		return authoring.Invalid(`An equation must be a string such as "e = 3*f".`)
	}
	return authoring.Invalid("The value of %.120q must be a finite number or an expression in quotes, not %.40s.", f.Key, *f.Value)
}

func keysOf(params bondgraph.Params) []string {
	keys := make([]string, len(params))
	for i, p := range params {
		keys[i] = p.Key
	}
	return keys
}
