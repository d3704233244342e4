package scene

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

type mjcfReader struct {
	*reader
	radians        float64 // in the file's unit of angle
	sequence       string  // of Euler angles
	meshDirectory  string
	classes        map[string]*class
	meshes         map[string]*element
	generated      map[*element]bool // the meshes that have no file
	materials      map[string]*element
	texts          map[string]*element
	bodies, joints names
}

func (r *reader) mjcf(root *element) {
	r.Name = root.text("model")
	m := mjcfReader{
		reader: r, radians: math.Pi / 180, sequence: "xyz", classes: map[string]*class{"main": {}},
		meshes: map[string]*element{}, generated: map[*element]bool{}, materials: map[string]*element{}, texts: map[string]*element{},
		bodies: names{World: 1}, joints: names{},
	}
	m.survey(root)
	for _, compiler := range root.all("compiler") {
		m.compiler(compiler)
	}
	for _, defaults := range root.all("default") {
		m.class(defaults, cmp.Or(defaults.text("class"), "main"), m.classes["main"], 0)
	}
	for _, asset := range root.all("asset") {
		for _, mesh := range asset.all("mesh") {
			file := path.Base(strings.ReplaceAll(mesh.text("file"), `\`, "/"))
			m.meshes[cmp.Or(mesh.text("name"), strings.TrimSuffix(file, path.Ext(file)))] = mesh
			m.generated[mesh] = mesh.text("vertex") != "" || mesh.text("builtin") != "" || mesh.first("plugin") != nil
		}
		for _, material := range asset.all("material") {
			m.materials[material.text("name")] = material
		}
	}
	for _, custom := range root.all("custom") {
		for _, text := range custom.all("text") {
			m.texts[text.text("name")] = text
		}
	}
	r.Bodies = []Body{{Name: World}}
	for _, world := range root.all("worldbody") {
		m.contents(world, 0, identity, m.classes["main"])
	}
	if len(r.Bodies[0].Geometry) == 0 {
		r.Bodies = r.Bodies[1:]
	}
}

// survey notes the names in use, and warns of the elements that would bring in bodies.
func (m *mjcfReader) survey(e *element) {
	switch name := e.attribute("name"); {
	case e.tag == "body" && name != nil:
		m.bodies[name.value] = 1
	case e.tag == "joint" && name != nil:
		m.joints[name.value] = 1
	case slices.Contains([]string{"include", "attach", "replicate", "composite", "flexcomp"}, e.tag):
		m.warnings.add("The <%s> on line %d is not expanded, so what it holds is missing. Save the model from MuJoCo to get a plain file.", e.tag, e.line)
	}
	for _, child := range e.children {
		m.survey(child)
	}
}

func (m *mjcfReader) compiler(e *element) {
	switch angle := e.text("angle"); angle {
	case "radian":
		m.radians = 1
	case "degree":
		m.radians = math.Pi / 180
	case "":
	default:
		m.fail(e, "angle is degree or radian, not %.40q.", angle)
	}
	if m.sequence = cmp.Or(e.text("eulerseq"), m.sequence); len(m.sequence) != 3 || strings.Trim(m.sequence, "xyzXYZ") != "" {
		m.fail(e, "eulerseq is three of x, y, z, X, Y and Z, not %.40q.", m.sequence)
		m.sequence = "xyz"
	}
	if e.text("coordinate") == "global" {
		m.fail(e, "global coordinates are not supported. Save the model from MuJoCo 2.3.3 or older, which converts them.")
	}
	e.text("autolimits") // without it MuJoCo refuses a range that lacks limited, so it changes no valid file
	m.meshDirectory = cmp.Or(e.text("meshdir"), e.text("assetdir"), m.meshDirectory)
}

// pose reads pos and whichever form of orientation is given.
func (m *mjcfReader) pose(l layers) Pose {
	var pos Vec
	m.fill(l, "pos", pos[:], 3)
	pose, own := identity, l[len(l)-1]
	if q := make([]float64, 4); m.fill(l, "quat", q, 4) {
		rotation := quat.Number{Real: q[0], Imag: q[1], Jmag: q[2], Kmag: q[3]}
		pose = rotated(r3.Rotation(quat.Scale(1/quat.Abs(rotation), rotation)))
	}
	// As in MuJoCo, any other form wins over quat, even if it comes from a class.
	for _, e := range l {
		var n [6]float64
		switch {
		case m.numbers(e, "euler", n[:3], 3):
			pose = identity
			for i, letter := range m.sequence {
				turn := turned(n[i]*m.radians, identity.Axes[strings.IndexRune("xyzXYZ", letter)%3])
				if letter >= 'x' { // about the moving axes
					pose = pose.then(turn)
				} else {
					pose = turn.then(pose)
				}
			}
		case m.numbers(e, "axisangle", n[:4], 4):
			pose = turned(n[3]*m.radians, Vec(n[:3]).r3())
		case m.numbers(e, "xyaxes", n[:], 6):
			x := r3.Unit(Vec(n[:3]).r3())
			z := r3.Unit(r3.Cross(x, Vec(n[3:]).r3()))
			pose = Pose{Axes: [3]r3.Vec{x, r3.Cross(z, x), z}}
		case m.numbers(e, "zaxis", n[:3], 3):
			pose = zToward(Vec(n[:3]).r3())
		}
	}
	if math.IsNaN(r3.Norm2(pose.Axes[2])) {
		m.fail(own, "its orientation has a zero quaternion or axis.")
	}
	pose.Origin = pos.r3()
	return pose
}

// zToward is the least turn that takes z to a direction.
func zToward(direction r3.Vec) Pose {
	z := r3.Unit(direction)
	axis := r3.Cross(identity.Axes[2], z)
	angle := math.Atan2(r3.Norm(axis), z.Z)
	if r3.Norm(axis) < 1e-10 {
		axis = identity.Axes[0]
	}
	return turned(angle, axis)
}

// contents reads the geometry and the children of a body, or of a <frame> within it.
func (m *mjcfReader) contents(e *element, body int, frame Pose, inForce *class) {
	for _, child := range e.all("geom", "body", "frame") {
		switch child.tag {
		case "geom":
			m.geom(m.layers(child, inForce), &m.Bodies[body], frame)
		case "frame":
			if child.first("joint", "inertial") != nil {
				m.fail(child, "a joint or an inertial within a frame is not supported. Save the model from MuJoCo, or move it into the body.")
			}
			m.contents(child, body, frame.then(m.pose(layers{child})), m.classOf(child, "childclass", inForce))
		default:
			m.body(child, body, frame, m.classOf(child, "childclass", inForce))
		}
	}
}

func (m *mjcfReader) body(e *element, parent int, frame Pose, inForce *class) {
	name, pose := e.text("name"), frame.then(m.pose(layers{e}))
	if name == "" {
		name = m.bodies.fresh("body")
	}
	placement := pose.placement()
	m.finite(e, placement.Pos[:], placement.RPY[:])
	var b Body
	if parent > 0 {
		b.Parent = m.Bodies[parent].Name
	}
	for _, joint := range e.all("joint", "freejoint") {
		j := m.joint(m.layers(joint, inForce), name)
		if !j.moves() {
			continue
		}
		if b.moves() {
			// A body has one joint, so each but the last moves a carrier of its own.
			b.Name, b.Placement = m.bodies.fresh(name+"_carrier"), pose.placement()
			m.warnings.add("Body %.80q has several joints, so it is read as a chain of bodies.", name)
			m.Bodies = append(m.Bodies, b)
			b, pose = Body{Parent: b.Name}, identity
		}
		b.Joint = j
	}
	b.Name, b.Placement = name, pose.placement()
	if inertial := e.first("inertial"); inertial != nil {
		b.Inertial = &Inertial{Mass: m.number(inertial, "mass"), Pos: m.vec(inertial, "pos", Vec{})}
		m.numbers(inertial, "diaginertia", b.Inertial.Inertia[:3], 3)
		m.numbers(inertial, "fullinertia", b.Inertial.Inertia[:], 6)
		b.Inertial.Inertia = inertiaIn(m.pose(layers{inertial}), b.Inertial.Inertia)
		m.finite(inertial, b.Inertial.Inertia[:])
	}
	m.Bodies = append(m.Bodies, b)
	m.contents(e, len(m.Bodies)-1, identity, inForce)
}

func (m *mjcfReader) joint(l layers, body string) (j Joint) {
	own, kind, unit := l[len(l)-1], cmp.Or(l.text("type"), "hinge"), 1.0
	switch {
	case own.tag == "freejoint", kind == "free", kind == "ball":
		own.text("name")
		m.warnings.add("The free or ball joint of body %.80q is read as fixed.", body)
		return j
	case kind == "hinge":
		j.JointType, unit = Revolute, m.radians
	case kind == "slide":
		j.JointType = Prismatic
	default:
		m.fail(own, "the type %.40q is none of hinge, slide, ball and free.", kind)
	}
	if j.JointName = own.text("name"); j.JointName == "" {
		j.JointName = m.joints.fresh(body + "_joint")
	}
	j.Axis = &Vec{0, 0, 1}
	m.fill(l, "axis", j.Axis[:], 3)
	m.fill(l, "pos", j.Anchor[:], 3)
	var bounds [2]float64
	var ref [1]float64
	m.fill(l, "range", bounds[:], 2)
	if limited := l.text("limited"); limited == "true" || limited != "false" && bounds != [2]float64{} {
		j.Limit = &Limit{bounds[0] * unit, bounds[1] * unit}
	}
	m.fill(l, "ref", ref[:], 1)
	j.Home = ref[0] * unit
	j.drive(m.texts[valueKey+":"+j.JointName].text("data"), m.texts[speedKey+":"+j.JointName].text("data"))
	return j
}

func (m *mjcfReader) geom(l layers, b *Body, frame Pose) {
	g, own, pose := Geometry{Shape: Shape(cmp.Or(l.text("type"), "sphere"))}, l[len(l)-1], m.pose(l)
	var size Vec
	m.fill(l, "size", size[:], 1)
	if ends := make([]float64, 6); m.fill(l, "fromto", ends, 6) {
		from, to := Vec(ends[:3]).r3(), Vec(ends[3:]).r3()
		if from == to {
			m.fail(own, "the two ends of its fromto are the same.")
		}
		half := r3.Norm(r3.Sub(from, to)) / 2
		pose = shifted(r3.Scale(0.5, r3.Add(from, to))).then(zToward(r3.Sub(from, to)))
		if size[1] = half; g.Shape == Box || g.Shape == Ellipsoid {
			size[1], size[2] = size[0], half
		}
	}
	if l.text("mesh") != "" && g.Shape != Mesh {
		m.warnings.add("A %.20s that is fitted to a mesh is read as that mesh.", g.Shape)
		g.Shape = Mesh
	}
	switch g.Shape {
	case Sphere:
		g.Size = size[:1]
	case Cylinder, Capsule:
		g.Size = []float64{size[0], 2 * size[1]}
	case Box:
		g.Size = []float64{2 * size[0], 2 * size[1], 2 * size[2]}
	case Ellipsoid:
		g.Size = size[:]
	case Mesh:
		asset := m.meshes[l.text("mesh")]
		if m.generated[asset] {
			m.warnings.add("The mesh %.80q is not kept: it is made within the model, and has no file.", l.text("mesh"))
			return
		}
		m.mesh(asset, &g)
	case "plane", "hfield", "sdf":
		m.warnings.add("The %s on line %d is not kept.", g.Shape, own.line)
		own.attributes = nil
		return
	default:
		m.fail(own, "the type %.40q is not one of MuJoCo's.", g.Shape)
	}
	// A geom's own colour wins over its material's, unless it is MuJoCo's default.
	rgba, material := []float64{0.5, 0.5, 0.5, 1}, m.materials[l.text("material")]
	given := m.fill(l, "rgba", rgba, 4)
	if material != nil && slices.Equal(rgba, []float64{0.5, 0.5, 0.5, 1}) {
		given = m.fill(m.layers(material, m.classes["main"]), "rgba", rgba, 4)
	}
	if given {
		g.Color = colorOf(rgba)
	}
	g.Placement = frame.then(pose).placement()
	m.finite(own, g.Size, g.Pos[:], g.RPY[:])
	b.Geometry = append(b.Geometry, g)
}

func (m *mjcfReader) mesh(asset *element, g *Geometry) {
	g.Size = []float64{1, 1, 1}
	if asset != nil {
		m.fill(m.layers(asset, m.classes["main"]), "scale", g.Size, 3)
		if g.Mesh = asset.text("file"); g.Mesh != "" && m.meshDirectory != "" && !path.IsAbs(g.Mesh) {
			g.Mesh = path.Join(m.meshDirectory, g.Mesh)
		}
	}
}
