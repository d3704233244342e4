package edit

import (
	"cmp"
	"context"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A draft is a copy of a document, which edits change in place.
type draft struct {
	ctx        context.Context
	limits     bondgraph.Limits
	original   *bondgraph.Document
	root       *graph
	components []*bondgraph.Component // in the document's order
	byID       map[string]*bondgraph.Component
	outputs    []string // of the system's own config; empty where one was dropped
	hints      []*hintStore

	outline *bondgraph.Outline
	awaited map[string]bool // the components that the outline did not find
	size    bondgraph.Size

	// Each is made when an edit first needs it.
	ledger   *ledger
	mentions *mentions
	parents  map[string][]*bondgraph.Component // the components that hold an instance of each
	inner    map[*bondgraph.Component]map[string]*bondgraph.Element

	growth   int      // bytes that respelling has added so far
	created  []string // ids
	declared []string // the system's new parameters
	unplaced map[string]bool
}

// newDraft makes room for so many edits.
func newDraft(ctx context.Context, d *bondgraph.Document, limits bondgraph.Limits, edits int) (*draft, error) {
	w := &draft{
		ctx: ctx, limits: limits, original: d, root: newGraph(d.Root().Level(), edits),
		byID: map[string]*bondgraph.Component{}, inner: map[*bondgraph.Component]map[string]*bondgraph.Element{}, unplaced: map[string]bool{},
		hints: []*hintStore{openHints(d.WrapperExtra), openHints(d.Extra)},
	}
	if defaults := d.Root().Simulation; defaults != nil {
		w.outputs = slices.Clone(defaults.Outputs)
	}
	for _, c := range d.Components {
		w.define(c)
	}
	return w, w.measure()
}

// measure reads the components afresh, and refuses a model that is past a limit.
func (w *draft) measure() error {
	w.awaited, w.ledger = map[string]bool{}, nil
	w.outline = bondgraph.NewOutline(func(id string) *bondgraph.Component {
		if id == "" {
			return nil
		}
		w.awaited[id] = w.byID[id] == nil
		return w.byID[id]
	}, w.limits)
	w.size = w.outline.Size(w.root.current())
	return w.limits.Admit(w.size)
}

// editable copies all of a level that can hold a formula, with room for more elements and parameters.
func editable(c bondgraph.Component, room int) *bondgraph.Component {
	c.Elements, c.Parameters = cloned(c.Elements, room), cloned(c.Parameters, room)
	for i := range c.Elements {
		c.Elements[i].Params = slices.Clone(c.Elements[i].Params)
	}
	c.Signals, c.States = slices.Clone(c.Signals), slices.Clone(c.States)
	return &c
}

func cloned[List ~[]T, T any](list List, room int) List {
	if list == nil && room == 0 {
		return nil
	}
	return append(make(List, 0, len(list)+room), list...)
}

func (w *draft) define(c bondgraph.Component) {
	level := editable(c, 0)
	w.byID[c.ID], w.components, w.parents = level, append(w.components, level), nil
	if w.mentions != nil {
		for f := range authoring.Formulas(level) {
			w.note(level, f)
		}
	}
}

// document returns the draft as it now stands.
func (w *draft) document() *bondgraph.Document {
	d, system, root := *w.original, *w.original.Root(), w.root.current()
	if len(d.Systems) == 0 {
		system.ID, system.Name = "model", "Untitled"
	}
	d.Version = cmp.Or(d.Version, bondgraph.Version)
	system.Elements, system.Bonds, system.Declarations = root.Elements, root.Bonds, root.Declarations
	if len(root.Parameters) == 0 && w.original.Root().Parameters == nil {
		system.Parameters = nil
	}
	if system.Simulation != nil {
		defaults := *system.Simulation
		if defaults.Outputs = slices.DeleteFunc(w.outputs, func(name string) bool { return name == "" }); len(defaults.Outputs) == 0 && len(w.outputs) > 0 {
			defaults.Outputs = nil // all of them, rather than none
		}
		system.Simulation = &defaults
	}
	d.Systems = append([]bondgraph.System{system}, d.Systems[min(1, len(d.Systems)):]...)
	d.Components = make([]bondgraph.Component, len(w.components))
	for i, c := range w.components {
		d.Components[i] = *c
	}
	d.WrapperExtra, d.Extra = w.hints[0].close(), w.hints[1].close()
	return &d
}

func (w *draft) interrupted() error { return bondgraph.Interrupted(w.ctx, "editing") }

// element finds one of the root system.
func (w *draft) element(id string) (*bondgraph.Element, error) {
	if e := w.root.find(id); e != nil {
		return e, nil
	}
	var ids []string
	for _, e := range w.root.current().Elements {
		if ids = append(ids, e.ID); e.Label == id {
			return nil, authoring.Invalid("No element has the id %.120q. The one with that label has the id %.120q.", id, e.ID)
		}
	}
	return nil, authoring.Invalid("No element has the id %.120q. %s", id, authoring.Choices(id, ids))
}

// finder returns a function that finds the elements of a component by their ids.
func (w *draft) finder(c *bondgraph.Component) func(id string) *bondgraph.Element {
	if w.inner[c] == nil {
		w.inner[c] = make(map[string]*bondgraph.Element, len(c.Elements))
		for i := range c.Elements {
			w.inner[c][c.Elements[i].ID] = &c.Elements[i]
		}
	}
	return func(id string) *bondgraph.Element { return w.inner[c][id] }
}

// definition returns the component of an instance.
func (w *draft) definition(e *bondgraph.Element) (*bondgraph.Component, error) {
	if c := w.byID[e.ComponentID]; c != nil {
		return c, nil
	}
	return nil, authoring.Invalid(`Subsystem %.120q has the componentId %.120q, which is not among the document's "components".`, e.ID, e.ComponentID)
}
