package edit

import (
	"cmp"
	stdjson "encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/bondgraph/library"
)

// AddElement inserts a primitive, or an instance of a component.
type AddElement struct {
	Type        bondgraph.Type     `json:"type,omitzero" check:"enum=R|C|I|Se|Sf|TF|GY|0|1|subsystem" doc:"The kind of element. It may be left out when there is a componentId."`
	ComponentID string             `json:"componentId,omitzero" doc:"A component of the document or of list_libraries, such as thermal-zone. A library's is copied into the document."`
	Library     stdjson.RawMessage `json:"library,omitzero" check:"bulk" doc:"A BGLIB document of your own to take the component from."`
	ID          string             `json:"id,omitzero" doc:"Default: a new one, such as r1."`
	Label       string             `json:"label,omitzero" doc:"Names its variables, as in e_R1. Default: the id if one is given, or else a new one such as R1."`
	Params      stdjson.RawMessage `json:"params,omitzero" doc:"Numbers or expressions by key, as set_parameter takes them, such as {\"resistance\": 100}."`
	X           *float64           `json:"x,omitzero" check:"min=-1e7,max=1e7" doc:"Its centre on the canvas in px, together with y. Default: a free place."`
	Y           *float64           `json:"y,omitzero" check:"min=-1e7,max=1e7" doc:"Downward, together with x."`
}

func (a AddElement) apply(w *draft) error {
	e := bondgraph.Element{ID: a.ID, Type: cmp.Or(a.Type, bondgraph.Subsystem), Label: a.Label, ComponentID: a.ComponentID, X: a.X, Y: a.Y, Params: bondgraph.Params{}}
	switch {
	case a.Type == "" && a.ComponentID == "":
		return authoring.Invalid("An element needs a type or a componentId.")
	case (e.Type == bondgraph.Subsystem) != (a.ComponentID != ""), a.Library != nil && a.ComponentID == "":
		return authoring.Invalid("A subsystem needs a componentId, and no other type takes one or a library.")
	case (a.X == nil) != (a.Y == nil):
		return authoring.Invalid("Give both x and y, or neither.")
	case a.ID != "" && w.root.find(a.ID) != nil:
		return authoring.Invalid("An element already has the id %.120q. Choose another, or leave it out.", a.ID)
	case e.Type == bondgraph.Subsystem:
		if err := w.provide(a.ComponentID, a.Library); err != nil {
			return err
		}
	}
	w.name(&e)
	var params bondgraph.Params
	if a.Params != nil && json.Unmarshal(a.Params, &params) != nil {
		return authoring.Invalid("The params must be an object, with no key twice.")
	}
	for _, p := range params {
		if p.Value.Kind() == 'n' {
			continue
		}
		count := len(e.Params)
		if err := cmp.Or(w.interrupted(), w.set(&e, p)); err != nil {
			return err
		}
		if len(e.Params) == count {
			return authoring.Invalid("The params set the same thing twice, the second time as %.120q. Keep one.", p.Key)
		}
	}
	w.created, w.unplaced[e.ID] = append(w.created, e.ID), a.X == nil
	// A bond that had a loose end may have been waiting for this id.
	i := len(w.root.Elements)
	err := w.change(append(w.root.partsOf(e.ID), part{elementPart, i}), func() {
		w.root.Elements = append(w.root.Elements, e)
		w.root.indexElement(i)
	})
	w.noteParams(&w.root.Elements[i]) // only now, since they are written for the names that hold once it is there
	return err
}

// name supplies the id and the label.
func (w *draft) name(e *bondgraph.Element) {
	prefix := string(e.Type)
	if e.Type.IsJunction() {
		prefix, e.Label = "j", cmp.Or(e.Label, string(e.Type))
	} else if e.Type == bondgraph.Subsystem {
		prefix = strings.ReplaceAll(expr.Identifier(cmp.Or(w.byID[e.ComponentID].Name, e.ComponentID)), "_", "")
	}
	if e.ID == "" {
		name := w.root.nextName(prefix)
		e.ID, e.Label = strings.ToLower(name), cmp.Or(e.Label, name)
	}
	e.Label = cmp.Or(e.Label, e.ID)
}

// provide sees to it that the document has a component, and all that it is made of.
func (w *draft) provide(id string, bglib []byte) error {
	sources := library.Shipped()
	if bglib != nil {
		l, err := library.Parse(bglib, w.limits)
		if err != nil {
			return err
		}
		sources = []*library.Library{l}
	} else if w.byID[id] != nil {
		return nil
	}
	for _, l := range sources {
		if needed := l.Component(id); needed != nil {
			return w.adopt(needed)
		}
	}
	var known []string
	if bglib == nil {
		known = slices.Sorted(maps.Keys(w.byID))
	}
	for _, l := range sources {
		for _, c := range l.BGIF.Components {
			known = append(known, c.ID)
		}
	}
	return authoring.Invalid("There is no component %.120q. %s", id, authoring.Choices(id, known))
}

func (w *draft) adopt(components []bondgraph.Component) error {
	var old map[part][]bondgraph.Claim
	if slices.ContainsFunc(components, func(c bondgraph.Component) bool { return w.awaited[c.ID] }) {
		old = map[part][]bondgraph.Claim{}
		for i := range w.root.Elements {
			if p := (part{elementPart, i}); w.root.Elements[i].Type == bondgraph.Subsystem {
				old[p] = w.outline.Claims(w.root.alone(p))
			}
		}
	}
	for _, c := range components {
		if ours := w.byID[c.ID]; ours == nil {
			w.define(c)
		} else if !reflect.DeepEqual(plain(*ours), plain(c)) {
			return authoring.Invalid("The document already has a different component with the id %.120q. Give one of the two another id.", c.ID)
		}
	}
	if old == nil {
		return nil
	}
	return w.fill(old)
}

// plain returns a component without regard to the order and spelling of its JSON,
// or to what [library.Build] fills in.
func plain(c bondgraph.Component) (value any) {
	if c.Library, c.Name = "", cmp.Or(c.Name, c.ID); len(c.Bonds) == 0 {
		c.Bonds = nil
	}
	data, err := json.Marshal(c)
	if err != nil || json.Unmarshal(data, &value) != nil {
		return c
	}
	return value
}

// RemoveElement deletes an element, its bonds and its geometry hints. Its component stays in the document.
type RemoveElement struct {
	ElementID string `json:"elementId" check:"required" doc:"The element's id, not its label."`
}

func (r RemoveElement) apply(w *draft) error {
	if _, err := w.element(r.ElementID); err != nil {
		return err
	}
	parts := w.root.partsOf(r.ElementID)
	return w.change(parts, func() {
		for _, p := range parts {
			w.root.remove(p)
		}
		w.dropHints(r.ElementID)
	})
}

// RenameElement changes a label, and with it every mention of the element's
// variables, of its bonds' and, for an instance, of all that is inside it.
type RenameElement struct {
	ElementID string `json:"elementId" check:"required" doc:"The element's id, which stays."`
	Label     string `json:"label" check:"required" doc:"The new label."`
}

func (r RenameElement) apply(w *draft) error {
	e, err := w.element(r.ElementID)
	if err != nil {
		return err
	}
	w.root.count(-1, e.Label)
	w.root.count(+1, r.Label)
	return w.change(w.root.partsOf(e.ID), func() { e.Label = r.Label })
}
