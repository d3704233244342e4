package scene_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/scene"
)

func inWorld(bodies string) string { return "<mujoco><worldbody>" + bodies + "</worldbody></mujoco>" }

func twoLinks(joint string) string {
	return `<robot name="r"><link name="a"/><link name="b"/><joint name="j" ` + joint + `<parent link="a"/><child link="b"/></joint></robot>`
}

func TestWhatIsLostIsNamed(t *testing.T) {
	for text, want := range map[string][]string{
		sample(t, "walker.xml"): {"plane on line 21", `"torso" has several joints`, "Not kept: joint/@damping, mujoco/actuator, mujoco/option, worldbody/light."},
		sample(t, "gimbal.xml"): {`joint of body "stand" is read as fixed`},
		sample(t, "rover.urdf"): {"Collision geometry", "Not kept: joint/dynamics, robot/gazebo."},

		twoLinks(`type="planar">`):                                                                                       {`planar joint "j" is read as fixed`},
		twoLinks(`type="continuous"><mimic joint="k"/>`):                                                                 {`no longer mimics "k"`},
		`<robot><link><visual><geometry><plane/></geometry></visual></link></robot>`:                                     {"<visual> on line 1 is not kept", "geometry/plane"},
		`<mujoco><asset><mesh name="a" vertex="0"/></asset><worldbody><geom type="mesh" mesh="a"/></worldbody></mujoco>`: {`mesh "a" is not kept`},

		inWorld(`<include file="a.xml"/>`):      {"<include> on line 1 is not expanded", "worldbody/include"},
		inWorld(`<geom size="1" density="5"/>`): {"geom/@density"},

		`<robot><link><inertial><mass>5</mass></inertial></link></robot>`: {"mass/text()"},
	} {
		_, warnings := read(t, text)
		require.Len(t, warnings, len(want), warnings)
		for i := range want {
			assert.Contains(t, warnings[i], want[i])
		}
	}
}

func TestColoursMeshesAndDefaults(t *testing.T) {
	colours := func(s *scene.Scene) (all []string) {
		for _, b := range s.Bodies {
			for _, g := range b.Geometry {
				all = append(all, g.Color)
			}
		}
		return all
	}
	rover, _ := read(t, sample(t, "rover.urdf"))
	assert.Equal(t, []string{"#0066cc", "", "#ff9900", "#ff9900"}, colours(rover))
	walker, _ := read(t, sample(t, "walker.xml"))
	assert.Equal(t, []string{"#cc9966", "#3366cc"}, colours(walker)[2:4])

	gimbal, _ := read(t, sample(t, "gimbal.xml"))
	for _, format := range []scene.Format{scene.URDF, scene.MJCF} {
		again, _ := read(t, export(t, gimbal, format).Content)
		assert.Equal(t, scene.Geometry{Shape: scene.Mesh, Size: []float64{0.1, 0.2, 0.1}, Mesh: "meshes/wedge.obj"}, again.Bodies[0].Geometry[0])
	}

	slider, _ := read(t, twoLinks(`type="prismatic"><limit upper="2" effort="3" velocity="4"/>`))
	assert.Equal(t, scene.Joint{JointType: scene.Prismatic, JointName: "j", Axis: &scene.Vec{1, 0, 0}, Limit: &scene.Limit{Upper: 2}, Effort: 3, Velocity: 4}, slider.Bodies[1].Joint)

	unnamed, _ := read(t, inWorld(`<body><joint/></body><body name="body"><joint name="body_2_joint"/></body>`))
	assert.Equal(t, []string{"body_2", "body_2_joint_2"}, []string{unnamed.Bodies[0].Name, unnamed.Bodies[0].JointName})
}

func TestAnInertialTurnsWithItsOrigin(t *testing.T) {
	s, _ := read(t, fmt.Sprintf(`<robot><link name="a"><inertial><origin rpy="0 0 %v"/><inertia ixx="1" iyy="3" izz="3"/></inertial></link></robot>`, math.Pi/6))
	// Mohr's circle, with its centre at 2 and a radius of 1.
	assert.InDeltaSlice(t, []float64{1.5, 2.5, 3, -math.Sqrt(3) / 2, 0, 0}, s.Bodies[0].Inertial.Inertia[:], 1e-12)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := sample(t, "rover.urdf")
	want, _ := read(t, text)
	for _, variant := range []string{
		"\uFEFF" + text, "\n  " + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, `"`, "'"),
		strings.Replace(text, "<link", "<!-- caf\xe9 -- <link name='no'/> --><link", 1),
		strings.Replace(text, `"1.0" ?>`, `"0.0" encoding="ISO-8859-1"?>`, 1), strings.Replace(text, "0 0 0.12", " 0\t0\n+12e-2 ", 1),
	} {
		got, _ := read(t, variant)
		assert.Equal(t, want, got)
	}
}

func TestUnreadableScenesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"arm.urdf":                            `begins with "arm.urdf"`,
		" \n":                                 "is empty",
		"// mine\n{\"bodies\": []}":           "line 1, column 1: JSON has no comments",
		"{\"bodies\": [\n{\"home\": \"1\"}]}": "home must be a finite number, without quotes (line 2)",
		"<sdf/>":                              "root is <sdf>",
		"<robot/><robot/>":                    "one root",
		"<robot>\n<link></robot>":             "line 2",
		"<robot><xacro:macro/></robot>":       "xacro first",
		`<robot name="a" name="b"/>`:          "name twice",
		twoLinks(`type="hinge">`):             `"hinge" is none of`,
		inWorld("\n<body pos='0,5 0 0'/>"):    `Line 2, <body>: pos holds "0,5"`,
		inWorld(`<body pos="1 2"/>`):          "pos takes 3 numbers",
		inWorld(`<body pos="1 2 3 4"/>`):      "pos takes 3 numbers",
		inWorld(`<body pos="NaN 0 0"/>`):      "not a finite number",
		inWorld(`<body quat="0 0 0 0"/>`):     "zero quaternion",
		inWorld(`<body zaxis="0 0 0"/>`):      "zero quaternion or axis",
		inWorld(`<geom class="leg"/>`):        `class "leg" is not defined`,

		`<mujoco><compiler eulerseq="abc"/></mujoco>`:                    "eulerseq",
		`<mujoco><compiler coordinate="global"/></mujoco>`:               "global coordinates",
		`<robot><joint><child link="b"/></joint></robot>`:                `child "b" is not a link`,
		`{"bodies": [{"name": "a", "xyz": [0, 0, 0]}]}`:                  `scene.bodies[0].xyz is not a known field`,
		`{"bodies": [{"name": "a", "jointtype": "fixed"}]}`:              `Did you mean "jointType"`,
		`{"bodies": [{"name": "a", "pos": [0, 0]}]}`:                     "scene.bodies[0].pos must be an array of 3 numbers",
		`{"bodies": [{"name": "a", "limit": [0, 1]}]}`:                   "must be an object with lower, upper",
		"{\n\"bodies\": [],}":                                            "line 2",
		inWorld(strings.Repeat("<body/>", scene.MaxBodies+1)):            "past the limits of 4096",
		`{"bodies": [` + strings.Repeat("{},", scene.MaxBodies) + "{}]}": "past the limits of 4096",
		`{"bodies": [` + strings.Repeat("null,", 1<<19):                  "values",
		inWorld(strings.Repeat("<geom/>", 4*scene.MaxGeometry)):          "over 12288 <geom> tags",
		inWorld(`<body pos="0 0 ` + strings.Repeat("0", 1000) + `1"/>`):  "longer than 1000",
		strings.Repeat("<robot>", 3*scene.MaxBodies):                     "levels",
	} {
		_, _, err := scene.Read([]byte(text))
		require.ErrorContains(t, err, want, "%.100s", text)
	}
}

func TestExportsSayWhatStandsIn(t *testing.T) {
	s, _ := read(t, `{"name": "../a b", "bodies": [
		{"name": "slide", "jointType": "prismatic", "home": 1, "inertial": {"mass": 10}},
		{"name": "swing", "parent": "slide", "jointType": "revolute", "anchor": [1, 0, 0], "limit": {"lower": 0, "upper": 0}, "maxEffort": 1, "geometry": [
			{"shape": "capsule", "size": [1, 1]}, {"shape": "ellipsoid", "size": [1, 2, 3]}, {"shape": "mesh", "size": [1, 1, 1], "mesh": "package://a/b.dae"}]}]}`)
	urdf, mjcf := export(t, s, scene.URDF), export(t, s, scene.MJCF)
	assert.Equal(t, []string{"a_b.urdf", "a_b.xml"}, []string{urdf.Filename, mjcf.Filename})
	assert.Contains(t, mjcf.Content, `mass="10" diaginertia="1e-12 1e-12 1e-12"`)
	assert.Regexp(t, `no mass.*be at home.*needs limits.*maxVelocity.*no inertial.*no capsule.*no ellipsoid.*"swing_pivot"`, urdf.Warnings)
	assert.Regexp(t, `cannot open the mesh.*no mass.*equal limits.*not written to MJCF`, mjcf.Warnings)
}
