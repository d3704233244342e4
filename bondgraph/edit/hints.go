package edit

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

const hintsKey = "geometryHints"

// A hintStore is the unknown members of a wrapper or a document, with the
// geometryHints among them opened for editing.
type hintStore struct {
	extra   jsontext.Value
	members bondgraph.Params // nil if it has no hints
	hints   []hint
}

// A hint says how an element looks in a scene.
type hint struct {
	elementID string
	fields    bondgraph.Params
}

// openHints leaves alone those of a form that no scene would take.
func openHints(extra jsontext.Value) *hintStore {
	s := hintStore{extra: extra}
	var byID bondgraph.Params
	if json.Unmarshal(extra, &s.members) != nil || json.Unmarshal(s.members.Get(hintsKey), &byID) != nil || len(byID) == 0 {
		return &hintStore{extra: extra}
	}
	for _, p := range byID {
		h := hint{elementID: p.Key}
		if json.Unmarshal(p.Value, &h.fields) != nil {
			return &hintStore{extra: extra}
		}
		s.hints = append(s.hints, h)
	}
	return &s
}

// close returns the members as they now stand.
func (s *hintStore) close() jsontext.Value {
	if s.members == nil {
		return s.extra
	}
	// All of it was read as JSON, and so can be written.
	byID := make(bondgraph.Params, len(s.hints))
	for i, h := range s.hints {
		byID[i].Key = h.elementID
		byID[i].Value, _ = json.Marshal(h.fields)
	}
	hints, _ := json.Marshal(byID)
	put(&s.members, bondgraph.Param{Key: hintsKey, Value: hints}, nil)
	extra, _ := json.Marshal(s.members)
	return extra
}

// hintFormulas lists the variables that drive joints. They see the names of the root system.
func (w *draft) hintFormulas() (formulas []authoring.Formula) {
	for _, s := range w.hints {
		for _, h := range s.hints {
			for i := range h.fields {
				if p := &h.fields[i]; p.Key == "variable" && p.Value.Kind() == jsontext.KindString {
					formulas = append(formulas, authoring.Formula{Value: &p.Value, Key: hintsKey + "." + h.elementID})
				}
			}
		}
	}
	return formulas
}

// dropHints removes those of an element that is gone, and of all that was inside it.
func (w *draft) dropHints(id string) {
	prefix := id + "."
	for _, s := range w.hints {
		s.hints = slices.DeleteFunc(s.hints, func(h hint) bool {
			if h.elementID != id {
				if !strings.HasPrefix(h.elementID, prefix) {
					return false
				}
				if heir, _ := bondgraph.SplitPath(h.elementID, w.root.find); heir != nil || w.root.find(h.elementID) != nil { // an id may itself hold a dot
					return false
				}
			}
			clear(h.fields) // so that its variable is no longer carried
			return true
		})
	}
}
