package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/internal/input/misfit"
)

// A Format is a way to write a scene.
type Format string

// The formats.
const (
	URDF Format = "urdf"
	MJCF Format = "mjcf"
	JSON Format = "json"
)

// mostValues is more than the largest scene takes in JSON, and bounds the memory that reading needs.
const mostValues = 50*MaxBodies + 20*MaxGeometry

// Read reads a scene in any of the formats, and warns of what it cannot keep.
// It refuses only what it cannot read, so that an unsound scene can be repaired.
func Read(data []byte) (s *Scene, warnings []string, err error) {
	if len(data) > MaxBytes {
		return nil, nil, bondgraph.Errorf(bondgraph.PastLimit, "The scene has %d bytes, past the limit of %d.", len(data), MaxBytes)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		err = authoring.Invalid("The scene is empty.")
	case text[0] == '<':
		s, warnings, err = readXML(data)
	case text[0] == '{' || bytes.Contains(text, []byte(`"bodies"`)): // so that a comment before it is explained
		s, err = readJSON(data)
	default:
		err = authoring.Invalid("A scene is the UTF-8 text of a URDF, MJCF or JSON file, but this begins with %.30q.", text)
	}
	if err != nil {
		return nil, nil, err
	}
	return s, warnings, s.checkSize()
}

// readJSON stops at the first body or solid that is one too many.
func readJSON(data []byte) (*Scene, error) {
	if bytes.Count(data, []byte(",")) > mostValues {
		return nil, bondgraph.Errorf(bondgraph.PastLimit, "The scene's JSON is past the limit of %d values.", mostValues)
	}
	var s Scene
	var bodies, solids int
	count := func(n *int) error {
		*n++
		return cmp.Or(checkSize(bodies, solids), errors.ErrUnsupported) // which leaves the value to be read as usual
	}
	return &s, decode("scene", data, &s, json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *Body) error { return count(&bodies) }),
		json.UnmarshalFromFunc(func(*jsontext.Decoder, *Geometry) error { return count(&solids) }),
	)))
}

// decode reads JSON over what into holds, and refuses any member that it does not know.
func decode(what string, data []byte, into any, options ...json.Options) error {
	err := json.Unmarshal(data, into, append(options, json.RejectUnknownMembers(true))...)
	if refusal, ok := errors.AsType[*bondgraph.Error](err); ok {
		return refusal
	} else if err != nil {
		return authoring.Invalid("%s", misfit.Explain(what, data, err))
	}
	return nil
}

// A File is a scene, written out.
type File struct {
	Format   Format   `json:"format"`
	Filename string   `json:"filename"` // made of the scene's name, and safe to use
	Content  string   `json:"content"`
	Warnings []string `json:"warnings" doc:"What the format cannot hold, and what stands in its place."`
}

var notInFilename = regexp.MustCompile(`[^\pL\pN_]+`)

// Export writes the scene in a format. Only JSON can hold an unsound scene.
func (s *Scene) Export(format Format) (*File, error) {
	stem := cmp.Or(strings.Trim(notInFilename.ReplaceAllString(fmt.Sprintf("%.60s", s.Name), "_"), "_"), "scene")
	var w xmlWriter
	switch format {
	case JSON:
		data, err := json.Marshal(s, jsontext.WithIndent("  "))
		if err != nil {
			return nil, cmp.Or(s.sound(), err)
		}
		return &File{format, stem + ".scene.json", string(data) + "\n", s.Validate().Errors}, nil
	case URDF, MJCF:
		if err := s.sound(); err != nil {
			return nil, err
		}
	default:
		return nil, authoring.Invalid("There is no format %.40q. Choose from urdf, mjcf and json.", format)
	}
	w.Put(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	if format == URDF {
		w.urdf(s)
		return &File{format, stem + ".urdf", w.String(), w.warnings.list()}, nil
	}
	w.mjcf(s)
	return &File{format, stem + ".xml", w.String(), w.warnings.list()}, nil
}
