package scene

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations/units"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A hint says how an element looks and moves.
type hint struct {
	mount
	Name      string    `json:"name"`
	Primitive string    `json:"primitive"`
	Size      []float64 `json:"size"`
	Color     string    `json:"color"`
	Mesh      string    `json:"mesh"`
}

// FromModel makes a body of each mechanical I, and of each element that the hints
// name. Hints are a JSON object by element id; if nil, they are the document's
// member geometryHints. An element of a mechanical domain moves with its flow.
func FromModel(d *bondgraph.Document, hints []byte, limits bondgraph.Limits) (*Scene, error) {
	m, err := d.Flatten(limits)
	if err != nil {
		return nil, err
	}
	for _, extra := range [][]byte{d.WrapperExtra, d.Extra} {
		if stored := (Source{}); hints == nil && jsonv2.Unmarshal(extra, &stored) == nil {
			hints = stored.GeometryHints
		}
	}
	byID := map[string]json.RawMessage{}
	if hints != nil {
		if err := decode("geometryHints", hints, &byID); err != nil {
			return nil, err
		}
	}
	s, taken, bodyOf := &Scene{Name: m.Name}, names{World: 1}, map[string]string{}
	var ids []string
	for i, found := range units.Check(m, false).Elements {
		e := &m.Elements[i]
		ids = append(ids, e.ID)
		h := usualHint(m, e, found.Domain)
		patch, hinted := byID[e.ID]
		if delete(byID, e.ID); !hinted && (e.Type != bondgraph.I || !h.moves()) {
			continue
		}
		b, err := h.body("geometryHints."+e.ID, patch, len(s.Bodies))
		if err != nil {
			return nil, err
		}
		if b.Name == "" {
			b.Name = taken.fresh(e.Name)
		}
		s.Bodies, bodyOf[e.ID] = append(s.Bodies, b), b.Name
		if err := checkSize(len(s.Bodies), len(s.Bodies)); err != nil {
			return nil, err
		}
	}
	if len(byID) > 0 {
		id := slices.Min(slices.Collect(maps.Keys(byID)))
		return nil, authoring.Invalid("geometryHints names %.80q, which is no element's id. %s", id, authoring.Choices(id, ids))
	}
	if len(s.Bodies) == 0 {
		return nil, authoring.Invalid(`The model has no I with a mass or an inertia to make a body of. Name elements in geometryHints, as in {"<id>": {"primitive": "disc", "jointType": "revolute"}}.`)
	}
	bodies, _ := s.names()
	for i := range s.Bodies {
		if b := &s.Bodies[i]; bodies[b.Parent] == 0 {
			b.Parent = cmp.Or(bodyOf[b.Parent], b.Parent)
		}
	}
	return s, nil
}

// usualHint is how an element looks and moves unless it is told otherwise.
func usualHint(m *bondgraph.Model, e *bondgraph.FlatElement, domain units.Domain) (h hint) {
	switch {
	case domain == units.Translational:
		h.JointType = Prismatic
	case domain == units.Rotational, e.Params.Get("inertia") != nil:
		h.JointType = Revolute
	}
	switch {
	case e.Type == bondgraph.C:
		h.Variable = m.Symbols[e.State].Name
	case e.Type.IsOnePort():
		h.Variable, h.Integrate = m.Symbols[e.Flow].Name, true
	case e.Type == bondgraph.One && len(e.Bonds) > 0:
		h.Variable, h.Integrate = m.Symbols[m.Bonds[e.Bonds[0]].Flow].Name, true
	default:
		h.JointType = ""
	}
	return h
}

// body applies a patch to the hint. A body that is given no place or parent stands at its place in a row.
func (h hint) body(what string, patch []byte, place int) (Body, error) {
	var given map[string]json.RawMessage
	if patch != nil {
		if err := cmp.Or(decode(what, patch, &h), decode(what, patch, &given)); err != nil {
			return Body{}, err
		}
	}
	if given["pos"] == nil && h.Parent == "" {
		h.Pos[1] = 2 * float64(place) / 5
	}
	if given["variable"] != nil && given["integrate"] == nil {
		h.Integrate = false
	}
	if given["variable"] == nil && !h.moves() {
		h.Variable, h.Integrate = "", false
	}
	if h.Primitive == "" && h.Mesh != "" {
		h.Primitive = "mesh"
	} else if h.Primitive == "" && h.JointType == Revolute {
		h.Primitive = "disc"
	}
	g, err := newGeometry(cmp.Or(h.Primitive, "box"))
	if g.Color, g.Mesh = cmp.Or(h.Color, g.Color), h.Mesh; h.Size != nil {
		g.Size = h.Size
	}
	return Body{h.Name, h.Parent, h.Placement, h.Joint, h.Inertial, []Geometry{g}}, err
}
