package scene

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A Source says where a scene and the model that drives it come from. The scene
// is Scene, or else follows from GeometryHints, Example or BGIF, in that order.
// The model is BGIF, or else that of Example.
type Source struct {
	Scene         json.RawMessage `json:"scene,omitzero" check:"types=string|object,bulk" doc:"URDF or MJCF as text, or a JSON scene as edit_scene returns it."`
	BGIF          json.RawMessage `json:"bgif,omitzero" check:"bulk" doc:"A BGIF v1 document, bare or in its wrapper. It drives the joints and, without scene or example, gives a body for each mass and inertia."`
	GeometryHints json.RawMessage `json:"geometryHints,omitzero" check:"bulk" doc:"Shapes the bodies of a bgif: for an element's id, any of name, primitive, size, color and the fields that update_body patches."`
	Example       string          `json:"example,omitzero" doc:"A built-in scene with its model: single_joint_arm, motor_flywheel or quarter_car."`
}

// A Bundle is a scene with its model.
type Bundle struct {
	Scene    *Scene
	Model    *bondgraph.Document // that drives the joints, or nil
	Warnings []string            // from reading
}

//go:embed examples/*.json
var exampleFiles embed.FS

// Examples lists the names of the built-in bundles.
func Examples() []string {
	files, _ := fs.Glob(exampleFiles, "examples/*.json") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".json")
	}
	return files
}

// IsEmpty reports whether nothing is given.
func (src Source) IsEmpty() bool {
	return src.Scene == nil && src.BGIF == nil && src.GeometryHints == nil && src.Example == ""
}

// Load reads the scene and its model.
func (src Source) Load(limits bondgraph.Limits) (b Bundle, err error) {
	if src.Scene != nil && src.GeometryHints != nil {
		return b, authoring.Invalid("Give scene or geometryHints, not both.")
	}
	if src.Example != "" {
		if src, err = src.withExample(); err != nil {
			return b, err
		}
	}
	if src.BGIF != nil {
		if b.Model, err = bondgraph.Parse(src.BGIF, limits); err != nil {
			return b, err
		}
	}
	switch {
	case src.Scene != nil:
		if text := ""; jsonv2.Unmarshal(src.Scene, &text) == nil {
			src.Scene = []byte(text)
		}
		b.Scene, b.Warnings, err = Read(src.Scene)
	case b.Model != nil:
		b.Scene, err = FromModel(b.Model, src.GeometryHints, limits)
	default:
		err = authoring.Invalid("Give a scene, a bgif with or without geometryHints, or an example: %s.", strings.Join(Examples(), ", "))
	}
	return b, err
}

func (src Source) withExample() (Source, error) {
	data, err := exampleFiles.ReadFile("examples/" + src.Example + ".json")
	if err != nil {
		return src, authoring.Invalid("There is no example %.80q. %s", src.Example, authoring.Choices(src.Example, Examples()))
	}
	var example Source
	err = jsonv2.Unmarshal(data, &example)
	if src.BGIF == nil {
		src.BGIF = example.BGIF
	}
	if src.Scene == nil && src.GeometryHints == nil {
		src.Scene = example.Scene
	}
	return src, err
}
