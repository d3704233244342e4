package edit

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A passage is a place in the document that may name variables: an element's
// params, one other formula, or one output.
type passage struct {
	number  int                  // in the order of their finding
	level   *bondgraph.Component // whose names it sees
	element *bondgraph.Element
	formula authoring.Formula
	output  *string
}

func (p *passage) formulas(yield func(authoring.Formula) bool) {
	if p.element != nil {
		authoring.ParamFormulas(p.element)(yield)
	} else if p.output == nil && p.formula.Value.Kind() == '"' {
		yield(p.formula)
	}
}

// mentions say where each name stands, or once stood.
type mentions struct {
	passages map[string][]*passage
	stems    map[string]bool  // of those that an edit can alter
	furthest map[string]int   // the highest suffix that each is mentioned with; 1 for none
	known    map[any]*passage // by their element or value
}

func (m *mentions) add(name string, p *passage) {
	if found := m.passages[name]; found == nil || found[len(found)-1] != p {
		m.passages[name] = append(found, p)
	}
	if strings.Contains(name, "_") { // as all do that take part of a label
		m.stems[stem(name)], m.furthest[name] = true, max(m.furthest[name], 1)
	}
	if base, ok := cutSuffix(name); ok {
		suffix, _ := strconv.Atoi(name[len(base)+1:]) // the largest int, if it is larger
		m.furthest[base] = max(m.furthest[base], suffix)
	}
}

// take returns the passages that may hold any of the names, each once, and forgets that they do.
func (m *mentions) take(names []string) []*passage {
	found := map[*passage]bool{}
	for _, name := range names {
		for _, p := range m.passages[name] {
			found[p] = true
		}
		delete(m.passages, name)
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *passage) int { return a.number - b.number })
}

// touched lists the claims of a part, before and after a change, that can bear on a mention.
func (m *mentions) touched(before, after []bondgraph.Claim) (names []string) {
	for i := range max(len(before), len(after)) {
		var both []string // of one symbol
		for _, claims := range [][]bondgraph.Claim{before, after} {
			if i < len(claims) {
				both = append(both, claims[i].Name)
			}
		}
		if slices.ContainsFunc(both, func(name string) bool { return m.stems[stem(name)] }) {
			names = append(names, both...)
		}
	}
	return names
}

// openMentions reads every formula when that is first needed. From then on edits report theirs to note.
func (w *draft) openMentions() *mentions {
	if w.mentions == nil {
		w.mentions = &mentions{map[string][]*passage{}, map[string]bool{}, map[string]int{}, map[any]*passage{}}
		for level, f := range w.formulas {
			w.note(level, f)
		}
		for i, name := range w.outputs {
			w.mentions.add(name, &passage{number: -1 - i, output: &w.outputs[i]})
		}
	}
	return w.mentions
}

func (w *draft) note(level *bondgraph.Component, f authoring.Formula) {
	m := w.mentions
	if m == nil {
		return
	}
	var key any = f.Value
	if f.Element != nil { // whose params move as they are set
		key = f.Element
	}
	p := m.known[key]
	if p == nil {
		p = &passage{number: len(m.known), level: level, element: f.Element, formula: f}
		m.known[key] = p
	}
	_, names, _ := f.Read(w.limits) // one that cannot be read has no names, and is warned of
	for _, name := range names {
		m.add(name.Name, p)
	}
}

// noteParams reports the params of one of the root's elements.
func (w *draft) noteParams(e *bondgraph.Element) {
	for f := range authoring.ParamFormulas(e) {
		w.note(w.root.Component, f)
	}
}

// names reports whether a name stands in a formula.
func (w *draft) names(f authoring.Formula, name string) bool {
	_, names, _ := f.Read(w.limits) // one that cannot be read has none
	return slices.ContainsFunc(names, func(n *expr.Node) bool { return n.Name == name })
}

// naming yields the formulas that hold a name now, each with the level whose names it sees.
func (w *draft) naming(name string) iter.Seq2[*bondgraph.Component, authoring.Formula] {
	return func(yield func(*bondgraph.Component, authoring.Formula) bool) {
		for _, p := range w.openMentions().passages[name] {
			for f := range p.formulas {
				if w.names(f, name) && !yield(p.level, f) {
					return
				}
			}
		}
	}
}

// formulas yields each one of the document, with the level whose names it sees.
func (w *draft) formulas(yield func(*bondgraph.Component, authoring.Formula) bool) {
	for _, level := range append([]*bondgraph.Component{w.root.Component}, w.components...) {
		for f := range authoring.Formulas(level) {
			if !yield(level, f) {
				return
			}
		}
	}
	for _, f := range w.hintFormulas() {
		if !yield(w.root.Component, f) {
			return
		}
	}
}
