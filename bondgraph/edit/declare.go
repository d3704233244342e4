package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// declare sets a parameter of the system.
func (w *draft) declare(p bondgraph.Param) error {
	i, declared := w.root.declaredAt[p.Key]
	switch {
	case !expr.IsName(p.Key):
		return authoring.Invalid(`%.120q cannot name a parameter. Use letters, digits and "_", with no digit first; t and PI are taken.`, p.Key)
	case i == bondgraph.None:
		return authoring.Invalid("%.120q is a signal or a state of the system, not a parameter.", p.Key)
	case !declared && w.isTaken(p.Key):
		return authoring.Invalid("The model already has the name %.120q, which a parameter of the system would hide. Choose another, or give the elementId whose param you mean.", p.Key)
	case !declared:
		if err := w.checkFallbacks(p.Key, "The %.60s of %.120s would take this parameter in place of its own %.120q. Choose another name, or change that first."); err != nil {
			return err
		}
		i, w.declared = len(w.root.Parameters), append(w.declared, p.Key)
		err := w.change([]part{{parameterPart, i}}, func() { w.root.Parameters, w.root.declaredAt[p.Key] = append(w.root.Parameters, p), i })
		if err != nil {
			return err
		}
	}
	w.root.Parameters[i] = p
	f := authoring.Formula{Value: &w.root.Parameters[i].Value, Key: p.Key}
	w.note(w.root.Component, f)
	return w.checkValue(f)
}

func (w *draft) undeclare(key string) error {
	i, declared := w.root.declaredAt[key]
	if !declared || i == bondgraph.None {
		return notSet(key, w.root.current().Parameters)
	}
	delete(w.root.declaredAt, key) // so that the check sees where the name now leads
	if err := w.checkFallbacks(key, "The %.60s of %.120s would take its own %.120q in place of this parameter. Change that first."); err != nil {
		return err
	}
	p := part{parameterPart, i}
	return w.change([]part{p}, func() { w.root.remove(p) })
}

// isTaken reports whether an element, a bond or an instance gives the model a name.
func (w *draft) isTaken(name string) bool {
	if !strings.Contains(name, "_") { // which spares opening the ledger
		return false
	}
	l := w.openLedger()
	_, taken := l.settle(l.rivals([]string{name}), nil)[name]
	return taken
}

// checkFallbacks refuses to add or remove a parameter whose name, without it, an
// expression finds in its own element or instance. The refusal takes a key, an id and the name.
func (w *draft) checkFallbacks(name, refusal string) error {
	c := carrier{draft: w, reach: map[use]reach{}}
	for level, f := range w.naming(name) {
		if c.reaches(level, f, name)&toRoot != 0 && c.hasFallback(f, name) {
			return authoring.Invalid(refusal, f.Key, f.Element.ID, name)
		}
	}
	return c.err
}

func (w *draft) isUsed(name string) bool {
	for range w.naming(name) {
		return true
	}
	return false
}

// unused warns of new parameters that nothing reads, as when an elementId was forgotten.
func (w *draft) unused() []string {
	i := slices.IndexFunc(w.declared, func(name string) bool {
		_, remains := w.root.declaredAt[name]
		return remains && !w.isUsed(name)
	})
	if i < 0 {
		return nil
	}
	return []string{fmt.Sprintf("No expression uses the system's new parameter %.120q. To set a param of an element, give its elementId.", w.declared[i])}
}
