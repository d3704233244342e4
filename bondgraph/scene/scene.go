// Package scene holds the 3D geometry that goes with a bond graph: a tree of
// bodies on joints, which a simulation can drive.
//
// It reads and writes URDF, MJCF and its own JSON, and draws a scene as SVG,
// still or moving. Lengths are in metres, angles in radians, and z is up. It never
// opens the files that a scene names.
package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/coilworks/coilworks/bondgraph"
)

// The most that a scene may hold.
const (
	MaxBodies   = 4096
	MaxGeometry = 8192
	MaxBytes    = 16 << 20
)

// World is the name of the body, if any, that holds the geometry of the surroundings.
const World = "world"

// A Scene is a forest of bodies. It may be unsound: see [Scene.Validate].
type Scene struct {
	Name   string `json:"name"`
	Bodies []Body `json:"bodies"`
}

// A Vec is x, y and z, or roll, pitch and yaw.
type Vec [3]float64

// A Placement puts one frame in another. Roll, pitch and yaw turn it about the
// outer frame's x, y and z in that order, as in URDF.
type Placement struct {
	Pos Vec `json:"pos,omitzero"` // of its origin
	RPY Vec `json:"rpy,omitzero"` // roll, pitch and yaw
}

// A Body is a rigid body, and the joint that ties it to its parent.
type Body struct {
	Name   string `json:"name"`
	Parent string `json:"parent,omitzero" doc:"Absent for a body that stands in the world."`
	Placement
	Joint
	Inertial *Inertial  `json:"inertial,omitzero"`
	Geometry []Geometry `json:"geometry"`
}

// A JointType says how a body can move.
type JointType string

// The types of joint.
const (
	Fixed     JointType = "fixed"
	Revolute  JointType = "revolute"
	Prismatic JointType = "prismatic"
)

// A Joint moves a body from its Placement, about or along an axis in the body's own frame.
type Joint struct {
	JointType JointType `json:"jointType,omitzero" doc:"fixed (the default), revolute or prismatic."`
	JointName string    `json:"jointName,omitzero" doc:"Default: the body's name and _joint."`
	Axis      *Vec      `json:"axis,omitzero" doc:"Default: z."`
	Anchor    Vec       `json:"anchor,omitzero" doc:"A point on the axis of a revolute joint."`
	Home      float64   `json:"home,omitzero" doc:"The joint's value where the body stands at its pos and rpy."`
	Limit     *Limit    `json:"limit,omitzero"`
	Effort    float64   `json:"maxEffort,omitzero" doc:"The largest force or torque, for URDF."`
	Velocity  float64   `json:"maxVelocity,omitzero" doc:"The largest speed, for URDF."`
	Variable  string    `json:"variable,omitzero" doc:"The model's variable, or an expression, that gives the joint's value."`
	Integrate bool      `json:"integrate,omitzero" doc:"The variable is the joint's speed."`
}

// A Limit is the range of a joint.
type Limit struct {
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
}

// An Inertial is a body's mass, kept for other programs. A bond graph has its own.
type Inertial struct {
	Mass    float64    `json:"mass"` // in kg
	Pos     Vec        `json:"pos,omitzero" doc:"The centre of mass."`
	Inertia [6]float64 `json:"inertia" doc:"xx, yy, zz, xy, xz and yz, about the centre of mass in the body's axes."`
}

// A Geometry is one solid of a body, centred on its Placement.
type Geometry struct {
	Shape Shape     `json:"shape"`
	Size  []float64 `json:"size" doc:"See list_scene_primitives."`
	Placement
	Color string `json:"color,omitzero" doc:"#rgb, #rrggbb, #rrggbbaa or a CSS name."`
	Mesh  string `json:"mesh,omitzero" doc:"The file of a mesh."`
}

func (j *Joint) moves() bool { return j.JointType == Revolute || j.JointType == Prismatic }
func (j *Joint) axis() Vec   { return *cmp.Or(j.Axis, &Vec{0, 0, 1}) }

func (b *Body) jointName() string { return cmp.Or(b.JointName, b.Name+"_joint") }

// stationary reports whether the body's frame is the world's.
func (b *Body) stationary() bool { return b.Parent == "" && b.Placement == Placement{} && !b.moves() }

// A tree is the order of a scene's bodies.
type tree struct {
	index    map[string]int
	children map[string][]int // by the parent's name
	order    []int            // parents first; without the bodies that do not lead to the world
}

func (s *Scene) tree() tree {
	t := tree{index: map[string]int{}, children: map[string][]int{}}
	for i, b := range s.Bodies {
		if _, taken := t.index[b.Name]; !taken && b.Name != "" {
			t.index[b.Name] = i
			t.children[b.Parent] = append(t.children[b.Parent], i)
		}
	}
	t.order = slices.Clone(t.children[""])
	for i := 0; i < len(t.order); i++ {
		t.order = append(t.order, t.children[s.Bodies[t.order[i]].Name]...)
	}
	return t
}

func (s *Scene) solidCount() (count int) {
	for i := range s.Bodies {
		count += len(s.Bodies[i].Geometry)
	}
	return count
}

func (s *Scene) checkSize() error { return checkSize(len(s.Bodies), s.solidCount()) }

func checkSize(bodies, solids int) error {
	if bodies > MaxBodies || solids > MaxGeometry {
		return bondgraph.Errorf(bondgraph.PastLimit, "The scene comes to %d bodies and %d solids, past the limits of %d bodies and %d solids.", bodies, solids, MaxBodies, MaxGeometry)
	}
	return nil
}

// names are those in use, each with the last number that was added to it.
type names map[string]int

// fresh takes wish, or else the first of wish_2, wish_3 and so on that is free.
func (taken names) fresh(wish string) string {
	name := wish
	for taken[name] > 0 {
		taken[wish]++
		name = wish + "_" + strconv.Itoa(taken[wish])
	}
	taken[name] = 1
	return name
}

func (s *Scene) names() (bodies, joints names) {
	bodies, joints = names{}, names{}
	for _, b := range s.Bodies {
		bodies[b.Name] = 1
		if b.moves() || b.JointName != "" {
			joints[b.jointName()] = 1
		}
	}
	return bodies, joints
}

// notes gather findings. Past a hundred they are only counted.
type notes struct {
	texts []string
	more  int
}

func (n *notes) add(format string, args ...any) {
	if len(n.texts) == 100 {
		n.more++
	} else if text := fmt.Sprintf(format, args...); !slices.Contains(n.texts, text) {
		n.texts = append(n.texts, text)
	}
}

func (n *notes) list() []string {
	if n.more > 0 {
		return append(n.texts, fmt.Sprintf("%d more are not shown.", n.more))
	}
	return n.texts
}
