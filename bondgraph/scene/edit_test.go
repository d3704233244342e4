package scene_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph/scene"
)

func TestValidateFindsEachFault(t *testing.T) {
	for bodies, want := range map[string]string{
		`{"name": "a"}, {"name": "a"}`:                                                             `Duplicate body name "a"`,
		`{"name": "a", "jointName": "j"}, {"name": "b", "jointName": "j"}`:                         `Duplicate joint name "j"`,
		`{"name": "a", "parent": "b"}`:                                                             `missing parent "b"`,
		`{"name": "a", "parent": "a"}`:                                                             "cycle: a > a",
		`{"name": "c", "parent": "a"}, {"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}`: "cycle: a > b > a",
		`{"name": "a", "jointType": "revolute", "axis": [0, 0, 0]}`:                                "zero axis",
		`{"name": "a", "limit": {"lower": 1, "upper": -1}}`:                                        "inverted limits",
		`{"name": "a", "geometry": [{"shape": "box", "size": [1, 0, 1]}]}`:                         "zero or negative size",
		`{"name": "a", "geometry": [{"shape": "cylinder"}]}`:                                       "takes [radius, length in z]",
		`{"name": "a", "geometry": [{"shape": "mesh", "size": [1, -1, 1]}]}`:                       "no file reference",
		`{"name": "a", "geometry": [{"shape": "cone"}]}`:                                           `unknown shape "cone"`,
		`{"name": "a", "geometry": [{"shape": "sphere", "size": [1], "color": "url(a)"}]}`:         "unknown color",
		`{"name": "a", "jointType": "ball"}`:                                                       `unknown jointType "ball"`,
		`{"name": "a", "pos": [1e300, 0, 0]}`:                                                      "number beyond",
		`{"name": "a", "inertial": {"mass": -1}}`:                                                  "negative mass",
		`{"name": "a\u0001"}`:                                                                      "control character",
		`{"name": "world", "pos": [1, 0, 0]}`:                                                      "the surroundings",
		`{}`:                                                                                       "no name",
	} {
		s, _ := read(t, `{"bodies": [`+bodies+`]}`)
		report := s.Validate()
		assert.False(t, report.Valid)
		require.Len(t, report.Errors, 1, bodies)
		assert.Contains(t, report.Errors[0], want)
		_, err := s.Export(scene.URDF)
		require.ErrorContains(t, err, want)
		_, err = s.Preview(nil, scene.View{})
		require.ErrorContains(t, err, want)
		assert.Equal(t, report.Errors, export(t, s, scene.JSON).Warnings)
	}
	bare := scene.Scene{Bodies: []scene.Body{{Name: "a", Inertial: &scene.Inertial{Inertia: [6]float64{1, 1, 3}}}}}
	assert.True(t, bare.Validate().Valid)
	assert.Regexp(t, `sum of the other two.*Body "a" has no geometry`, bare.Validate().Warnings)
	for _, name := range scene.Examples() {
		assert.Equal(t, scene.Report{Valid: true}, example(t, name).Scene.Validate())
	}
}

func edit(t *testing.T, s *scene.Scene, list string) []scene.Outcome {
	t.Helper()
	var ops []scene.Op
	require.NoError(t, json.Unmarshal([]byte("["+list+"]"), &ops))
	return s.Edit(ops...)
}

func TestEveryOperation(t *testing.T) {
	var s scene.Scene
	for _, outcome := range edit(t, &s, `
		{"op": "set_scene_name", "name": "crane"},
		{"op": "add_body", "primitive": "plate", "parent": "world"},
		{"op": "add_body", "parent": "plate", "primitive": "plate", "patch": {"pos": [0, 0, 1]}},
		{"op": "add_body", "name": "arm", "parent": "plate_2", "primitive": "rod"},
		{"op": "set_joint_type", "name": "arm", "jointType": "revolute"},
		{"op": "update_body", "name": "arm", "patch": {"axis": [0, 1, 0], "pos": [1, 0, 0], "limit": {"lower": 0}, "variable": "q_C"}},
		{"op": "set_joint_type", "name": "arm", "jointType": "revolute"},
		{"op": "update_body", "name": "arm", "patch": {"variable": null}},
		{"op": "remove_body", "name": "plate_2"},
		{"op": "rename_body", "name": "plate", "newName": "base"},
		{"op": "add_geometry", "name": "arm", "patch": {"color": "Red"}},
		{"op": "update_geometry", "name": "arm", "index": 1, "patch": {"shape": "sphere", "pos": [0, 0, 2]}},
		{"op": "remove_geometry", "name": "arm", "index": 0},
		{"op": "update_geometry", "name": "base", "index": 0, "patch": {"size": [1, 2, 3], "color": "#abc"}}`) {
		assert.True(t, outcome.OK, outcome.Error)
	}
	assert.Equal(t, scene.Scene{Name: "crane", Bodies: []scene.Body{
		{Name: "base", Geometry: []scene.Geometry{{Shape: scene.Box, Size: []float64{1, 2, 3}, Color: "#abc"}}},
		{
			Name: "arm", Parent: "base", Placement: scene.Placement{Pos: scene.Vec{1, 0, 1}},
			Joint:    scene.Joint{JointType: scene.Revolute, Axis: &scene.Vec{0, 1, 0}, Limit: &scene.Limit{Upper: math.Pi}},
			Geometry: []scene.Geometry{{Shape: scene.Sphere, Size: []float64{0.1}, Placement: scene.Placement{Pos: scene.Vec{0, 0, 2}}, Color: "Red"}},
		},
	}}, s)
	assert.Regexp(t, `(?s)rgba="0.6667 0.7333 0.8 1".*rgba="1 0 0 1"`, export(t, &s, scene.MJCF).Content)
}

func TestAFailedOperationChangesNothing(t *testing.T) {
	for op, want := range map[string]string{
		`"op": "explode"`:                                       "no operation",
		`"op": "add_body", "name": "arm"`:                       "already a body",
		`"op": "add_body", "parent": "bsae"`:                    `no parent "bsae"`,
		`"op": "add_body", "primitive": "disk"`:                 `Did you mean "disc"`,
		`"op": "add_body", "jointType": "revolute"`:             "takes no jointType",
		`"op": "remove_body", "name": "leg"`:                    `no body "leg"`,
		`"op": "rename_body", "name": "arm"`:                    "needs a newName",
		`"op": "rename_body", "name": "arm", "newName": "base"`: "already a body",
		`"op": "set_joint_type", "name": "arm"`:                 "needs a jointType",
		`"op": "remove_geometry", "name": "arm", "index": 3`:    "no geometry 3",
		`"op": "update_body", "name": "arm"`:                    "needs a patch",

		`"op": "update_body", "name": "base", "patch": {"parent": "arm"}`:                                   "cycle",
		`"op": "update_body", "name": "arm", "patch": {"axis": [1, 0, 0], "limit": {"lower": 1}, "pos": 1}`: "patch.pos must be an array",
		`"op": "update_geometry", "name": "arm", "patch": {"size": [9, 9], "colour": "red"}`:                `Did you mean "color"`,
	} {
		s := example(t, "single_joint_arm").Scene
		outcome := edit(t, s, "{"+op+"}")[0]
		assert.False(t, outcome.OK)
		assert.Contains(t, outcome.Error, want)
		assert.Equal(t, example(t, "single_joint_arm").Scene, s, op)
	}
}

func TestEditsRepairAnUnsoundScene(t *testing.T) {
	s, _ := read(t, `{"bodies": [{"name": "a"}, {"name": "b", "parent": "a"}, {"name": "a"}, {"name": "x", "parent": "y"}, {"name": "y", "parent": "x"}]}`)
	edit(t, s, `{"op": "rename_body", "name": "a", "newName": "c"}, {"op": "remove_body", "name": "y"}`)
	assert.Equal(t, []scene.Body{{Name: "a"}, {Name: "b", Parent: "a"}, {Name: "c"}, {Name: "x"}}, s.Bodies)
}

// A list keeps its index of the scene from operation to operation, where single ones start afresh.
func TestAListDoesWhatItsOperationsDoOneByOne(t *testing.T) {
	const unsound = `{"bodies": [{"name": "a"}, {"name": "b", "parent": "a"}, {"name": "a"}, {"name": "c", "parent": "d"}]}`
	names := []string{"a", "b", "c", "d", "box", "box_2", "box_3", "box_5", "box_02"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := func() string { return names[random.IntN(len(names))] }
		ops := make([]scene.Op, 60)
		for i := range ops {
			choices := []scene.Op{
				{Op: "add_body", Name: name(), Parent: name(), Patch: []byte(`{"pos": [1, 0, 0]}`)}, {Op: "add_body", Name: name()},
				{Op: "add_body"}, {Op: "add_body", Parent: name()},
				{Op: "remove_body", Name: name()}, {Op: "rename_body", Name: name(), NewName: name()},
				{Op: "update_body", Name: name(), Patch: fmt.Appendf(nil, `{"parent": %q}`, name())},
			}
			ops[i] = choices[random.IntN(len(choices))]
		}
		whole, _ := read(t, unsound)
		single, _ := read(t, unsound)
		for i, outcome := range whole.Edit(ops...) {
			require.Equal(t, single.Edit(ops[i])[0], outcome, "seed %d, operation %d", seed, i)
		}
		require.Equal(t, single, whole, "seed %d", seed)
	}
}

func TestEditsStopAtTheLimits(t *testing.T) {
	var s scene.Scene
	add := scene.Op{Op: "add_body"}
	outcomes := s.Edit(append(slices.Repeat([]scene.Op{add}, scene.MaxBodies+1), scene.Op{Op: "remove_body", Name: "box_7"}, add)...)
	assert.Contains(t, outcomes[scene.MaxBodies].Error, "past the limits")
	assert.True(t, outcomes[scene.MaxBodies+2].OK)
	outcomes = s.Edit(slices.Repeat([]scene.Op{{Op: "add_geometry", Name: "box"}}, scene.MaxGeometry-scene.MaxBodies+1)...)
	assert.Equal(t, len(outcomes)-1, slices.IndexFunc(outcomes, func(o scene.Outcome) bool { return !o.OK }))
	assert.True(t, s.Validate().Valid)
}
