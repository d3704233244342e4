package scene

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// An Op is one edit of a scene.
type Op struct {
	Op        string          `json:"op" check:"required,enum=set_scene_name|add_body|remove_body|rename_body|update_body|set_joint_type|add_geometry|remove_geometry|update_geometry"`
	Name      string          `json:"name,omitzero" doc:"The body; for set_scene_name, the scene's new name. add_body makes one up if it is absent."`
	NewName   string          `json:"newName,omitzero" doc:"For rename_body."`
	Parent    string          `json:"parent,omitzero" doc:"For add_body. Default: the world."`
	Primitive string          `json:"primitive,omitzero" doc:"For add_body and add_geometry: a name from list_scene_primitives. Default: box."`
	JointType JointType       `json:"jointType,omitzero" check:"enum=fixed|revolute|prismatic" doc:"For set_joint_type, which gives a new type its usual limits: ±pi rad or ±0.5 m."`
	Index     int             `json:"index,omitzero" check:"min=0" doc:"For remove_geometry and update_geometry: the place in the body's geometry, from 0."`
	Patch     json.RawMessage `json:"patch,omitzero" doc:"The fields to change; null clears one. For update_body and add_body: parent, pos, rpy, jointType, jointName, axis, anchor, home, limit {lower, upper}, variable, integrate, maxEffort, maxVelocity, inertial. For update_geometry and add_geometry: shape, size, pos, rpy, color, mesh."`
}

// An Outcome says how an [Op] went.
type Outcome struct {
	Op    string `json:"op"`
	OK    bool   `json:"ok"`
	Name  string `json:"name,omitzero" doc:"The body's name afterwards."`
	Error string `json:"error,omitzero"`
}

// Edit applies the operations in order. One that fails changes nothing, and the
// others still apply. The scene may be unsound before and after.
func (s *Scene) Edit(ops ...Op) []Outcome {
	e, outcomes := newEditor(s), make([]Outcome, len(ops))
	for i, op := range ops {
		name, err := e.apply(op)
		if outcomes[i] = (Outcome{Op: op.Op, OK: true, Name: name}); err != nil {
			outcomes[i] = Outcome{Op: op.Op, Error: err.Error()}
		}
	}
	s.Bodies = slices.AppendSeq(s.Bodies[:0], e.remaining)
	return outcomes
}

func (e *editor) apply(op Op) (body string, err error) {
	if err := op.checkFields(); err != nil {
		return "", err
	}
	switch op.Op {
	case "set_scene_name":
		e.Name = op.Name
		return "", nil
	case "add_body":
		return e.addBody(op)
	}
	i := e.find(op.Name)
	if i < 0 {
		return "", authoring.Invalid("There is no body %.80q. %s", op.Name, authoring.Choices(op.Name, e.someNames()))
	}
	switch b := &e.Bodies[i]; op.Op {
	case "remove_body":
		e.removeBody(i)
	case "rename_body":
		return op.NewName, e.renameBody(i, op.NewName)
	case "update_body":
		parent := b.Parent
		if err = e.updateBody(b, op.Patch); b.Parent != parent {
			e.hang(i, b.Parent)
		}
	case "set_joint_type":
		err = b.setType(op.JointType)
	default:
		err = e.editGeometry(b, op)
	}
	return op.Name, err
}

// The fields that each operation takes besides op and name.
var opFields = map[string][]string{
	"set_scene_name": {}, "add_body": {"parent", "primitive", "patch"}, "remove_body": {},
	"rename_body": {"newName"}, "update_body": {"patch"}, "set_joint_type": {"jointType"},
	"add_geometry": {"primitive", "patch"}, "remove_geometry": {"index"}, "update_geometry": {"index", "patch"},
}

func (op Op) checkFields() error {
	takes, known := opFields[op.Op]
	if !known {
		return authoring.Invalid("There is no operation %.80q.", op.Op)
	}
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"newName", op.NewName != ""}, {"parent", op.Parent != ""}, {"primitive", op.Primitive != ""},
		{"jointType", op.JointType != ""}, {"index", op.Index != 0}, {"patch", op.Patch != nil},
	} {
		if field.given && !slices.Contains(takes, field.name) {
			return authoring.Invalid("%s takes no %s, only %q.", op.Op, field.name, append([]string{"name"}, takes...))
		}
	}
	if op.Patch == nil && (op.Op == "update_body" || op.Op == "update_geometry") {
		return authoring.Invalid("%s needs a patch.", op.Op)
	}
	return nil
}

func (e *editor) addBody(op Op) (string, error) {
	primitive := cmp.Or(op.Primitive, "box")
	g, err := newGeometry(primitive)
	if err != nil {
		return "", err
	}
	b := Body{Name: op.Name, Parent: op.Parent, Geometry: []Geometry{g}}
	if b.Name == "" {
		b.Name = e.freeName(primitive)
	} else if e.find(b.Name) >= 0 {
		return "", authoring.Invalid("There is already a body %.80q.", b.Name)
	}
	if err = e.checkParent(&b); err == nil && op.Patch != nil {
		err = e.updateBody(&b, op.Patch)
	}
	if err = cmp.Or(err, checkSize(len(e.Bodies)-len(e.gone)+1, e.solids+1)); err != nil {
		return "", err
	}
	e.Bodies = append(e.Bodies, b)
	e.enter(len(e.Bodies) - 1)
	return b.Name, nil
}

// removeBody hands a body's children to its parent, where they stand with all joints at home.
func (e *editor) removeBody(i int) {
	gone := &e.Bodies[i]
	e.gone[i], e.solids = true, e.solids-len(gone.Geometry)
	for _, k := range e.release(gone.Name) {
		b, parent := &e.Bodies[k], gone.Parent
		if parent == b.Name { // the two were a cycle
			parent = ""
		}
		e.hang(k, parent)
		b.Placement = gone.pose().then(b.pose()).placement()
	}
}

func (e *editor) renameBody(i int, name string) error {
	old := e.Bodies[i].Name
	switch {
	case name == "":
		return authoring.Invalid("rename_body needs a newName.")
	case name != old && e.find(name) >= 0:
		return authoring.Invalid("There is already a body %.80q.", name)
	}
	for _, k := range e.release(old) {
		e.hang(k, name)
	}
	e.name(i, name)
	return nil
}

// A mount is the part of a body that a patch can change.
type mount struct {
	Parent string `json:"parent"`
	Placement
	Joint
	Inertial *Inertial `json:"inertial"`
}

func cloned[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func (e *editor) updateBody(b *Body, patch []byte) error {
	m := mount{b.Parent, b.Placement, b.Joint, cloned(b.Inertial)}
	m.Axis, m.Limit = cloned(m.Axis), cloned(m.Limit)
	if err := decode("patch", patch, &m); err != nil {
		return err
	}
	updated := Body{b.Name, m.Parent, m.Placement, m.Joint, m.Inertial, b.Geometry}
	if m.Parent != b.Parent {
		if err := e.checkParent(&updated); err != nil {
			return err
		}
	}
	*b = updated
	return nil
}

// checkParent refuses a parent that is missing, or that hangs from the body itself.
func (e *editor) checkParent(b *Body) error {
	if b.Parent == World && e.find(World) < 0 {
		b.Parent = ""
	}
	if b.Parent == "" {
		return nil
	}
	if e.find(b.Parent) < 0 {
		return authoring.Invalid("There is no parent %.80q. %s", b.Parent, authoring.Choices(b.Parent, e.someNames()))
	}
	if b.Parent != b.Name && len(e.children[b.Name]) == 0 {
		return nil
	}
	for above, steps := b.Parent, 0; above != "" && steps <= len(e.Bodies); above, steps = e.parentOf(above), steps+1 {
		if above == b.Name {
			return authoring.Invalid("The parent %.80q would make a cycle through %.80q.", b.Parent, b.Name)
		}
	}
	return nil
}

func (j *Joint) setType(t JointType) error {
	switch {
	case t != Fixed && t != Revolute && t != Prismatic:
		return authoring.Invalid("set_joint_type needs a jointType: fixed, revolute or prismatic.")
	case t == j.JointType:
	case t == Fixed:
		j.Limit = nil
	case t == Revolute:
		j.Limit = &Limit{-math.Pi, math.Pi}
	default:
		j.Limit = &Limit{-0.5, 0.5}
	}
	j.JointType = t
	return nil
}

func (e *editor) editGeometry(b *Body, op Op) error {
	if op.Op == "add_geometry" {
		g, err := newGeometry(cmp.Or(op.Primitive, "box"))
		if err == nil && op.Patch != nil {
			err = g.update(op.Patch)
		}
		if err = cmp.Or(err, checkSize(len(e.Bodies)-len(e.gone), e.solids+1)); err == nil {
			b.Geometry, e.solids = append(b.Geometry, g), e.solids+1
		}
		return err
	}
	if op.Index < 0 || op.Index >= len(b.Geometry) {
		return authoring.Invalid("Body %.80q has no geometry %d: it has %d, counted from 0.", b.Name, op.Index, len(b.Geometry))
	}
	if op.Op == "remove_geometry" {
		b.Geometry, e.solids = slices.Delete(b.Geometry, op.Index, op.Index+1), e.solids-1
		return nil
	}
	return b.Geometry[op.Index].update(op.Patch)
}

// update gives a new shape its default size, unless the patch has one.
func (g *Geometry) update(patch []byte) error {
	updated := *g
	updated.Size = nil
	if err := decode("patch", patch, &updated); err != nil {
		return err
	}
	if updated.Size == nil {
		updated.Size = g.Size
		if fresh, err := newGeometry(string(updated.Shape)); err == nil && updated.Shape != g.Shape {
			updated.Size = fresh.Size
		}
	}
	*g = updated
	return nil
}
