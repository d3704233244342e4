// Package architecture_test holds the module to the layering of docs/architecture.md.
package architecture_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/coilworks/coilworks/"

// A package imports only from the lines above its own. A pattern that ends in
// /... covers a tree, whose packages may also import one another.
var layers = [][]string{
	{"internal/input/..."},
	{"internal/units/..."},
	{"internal/schema/..."},
	{"internal/architecture", "internal/chromiumtest", "internal/parallel", "internal/pgtest", "internal/plot"},
	{"bondgraph/expr"},
	{"bondgraph"},
	{"bondgraph/internal/..."},
	{"bondgraph/equations/..."},
	{"bondgraph/sim/..."},
	{"bondgraph/catalog/...", "bondgraph/library/..."},
	{"bondgraph/edit/...", "bondgraph/render/...", "bondgraph/scene/..."},
	{"excoil"},
	{"excoil/internal/fastmath"},
	{"excoil/fluid"},
	{"excoil/refrigerant", "excoil/correlation"},
	{"excoil/internal/..."},
	{"excoil/water", "excoil/drycooler", "excoil/steam", "excoil/dxevap", "excoil/dxcond", "excoil/properties"},
	{"excoil/modules"},
	{"excoil/design/..."},
	{"excoil/chart/...", "excoil/dynamic/..."},
	{"mcpserver"},
	{"mcpserver/accounts/..."},
	{"mcpserver/coiltools", "mcpserver/bondtools"},
	{"adapters/..."},
	{"cmd/coilworks", "examples/...", "tools/..."},
}

func matches(pattern, path string) bool {
	root, tree := strings.CutSuffix(pattern, "/...")
	return path == root || tree && strings.HasPrefix(path, root+"/")
}

func place(path string) (layer int, pattern string) {
	for layer, patterns := range layers {
		for _, pattern := range patterns {
			if matches(module+pattern, path) {
				return layer, pattern
			}
		}
	}
	return -1, ""
}

type goPackage struct {
	ImportPath, Dir        string
	GoFiles, Imports, Deps []string
}

func packages(t *testing.T) map[string]goPackage {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,Imports,Deps", module+"...")
	list.Stderr = t.Output()
	listing, err := list.Output()
	require.NoError(t, err)
	ours := map[string]goPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p goPackage
		require.NoError(t, decoder.Decode(&p))
		name, ok := strings.CutPrefix(p.ImportPath, module)
		if !ok {
			continue
		}
		ours[name] = p
		// The test cache sees the files that this process touches, not those that go list read.
		for _, file := range append(p.GoFiles, ".", "..") {
			_, err := os.Stat(filepath.Join(p.Dir, file))
			require.NoError(t, err)
		}
	}
	return ours
}

func TestPackagesImportOnlyWhatIsAboveThem(t *testing.T) {
	for name, p := range packages(t) {
		layer, pattern := place(p.ImportPath)
		require.NotEmpty(t, pattern, "%s needs a place in the layers", name)
		for _, imported := range p.Imports {
			if other, otherPattern := place(imported); otherPattern != pattern {
				assert.Less(t, other, layer, "%s must not import %s", name, imported)
			}
		}
	}
}

func TestLibrariesHaveOneImporter(t *testing.T) {
	all := packages(t)
	for library, want := range map[string]string{
		"github.com/invopop/jsonschema":              "internal/schema",
		"github.com/modelcontextprotocol/go-sdk/...": "mcpserver",
		"github.com/spf13/cobra":                     "cmd/coilworks",
	} {
		var importers []string
		for name, p := range all {
			if slices.ContainsFunc(p.Imports, func(path string) bool { return matches(library, path) }) {
				importers = append(importers, name)
			}
		}
		assert.Equal(t, []string{want}, importers, library)
	}
}

func TestPackagesStayLight(t *testing.T) {
	all := packages(t)
	for name, unwanted := range map[string][]string{
		"excoil/water": {
			"github.com/modelcontextprotocol/...", "github.com/invopop/...", "gonum.org/v1/plot/...", "database/sql", "net/http",
			module + "bondgraph/...", module + "excoil/refrigerant",
		},
		"mcpserver":     {module + "excoil/...", module + "bondgraph/..."},
		"cmd/coilworks": {"testing"},
	} {
		require.Contains(t, all, name)
		for _, dependency := range all[name].Deps {
			for _, pattern := range unwanted {
				assert.False(t, matches(pattern, dependency), "%s must not depend on %s", name, dependency)
			}
		}
	}
}
