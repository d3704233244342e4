// Package catalog holds the models that ship with Coilworks.
package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

//go:embed examples/*.json
var exampleFiles embed.FS

// An Example is a complete model to learn from, with a place on the canvas for each element.
type Example struct {
	Name        string
	Description string

	text string
}

// JSON returns the example as a BGIF document in its wrapper.
func (e Example) JSON() []byte { return []byte(e.text) }

// Model returns the example, ready to simulate.
func (e Example) Model() (*bondgraph.Model, error) {
	return bondgraph.Load(e.JSON(), bondgraph.Limits{})
}

// Examples returns every example, the simplest first.
func Examples() []Example { return slices.Clone(examples()) }

// FindExample returns the example with exactly that name.
func FindExample(name string) (Example, error) {
	var names []string
	for _, e := range examples() {
		if e.Name == name {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return Example{}, authoring.Invalid("There is no example %.60q. %s", name, authoring.Choices(name, names))
}

var examples = sync.OnceValue(func() (all []Example) {
	names, _ := fs.Glob(exampleFiles, "examples/*.json") // the pattern is well formed
	for _, name := range names {
		data, _ := exampleFiles.ReadFile(name) // it is embedded
		var file struct {
			BGIF struct {
				Systems [1]struct{ Name, Description string }
			}
		}
		if err := json.Unmarshal(data, &file, json.MatchCaseInsensitiveNames(true)); err != nil {
			panic(fmt.Sprintf("catalog: %s: %v", name, err))
		}
		root := file.BGIF.Systems[0]
		all = append(all, Example{root.Name, root.Description, string(data)})
	}
	return all
})
