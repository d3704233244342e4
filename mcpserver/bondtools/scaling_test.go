package bondtools_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A job is a call whose work should grow as its input does.
type job struct {
	name, tool string
	largest    int
	arguments  func(n int) string
}

func jobs() (all []job) {
	edits := func(pattern string) func(int) string {
		return func(n int) string { return `,"edits":[` + numbered(n/10, pattern) + `]` }
	}
	fixed := func(members string) func(int) string { return func(int) string { return members } }
	for _, s := range graphShapes {
		add := func(name, tool string, rest func(n int) string) {
			all = append(all, job{name + "/" + s.name, tool, 10_000, func(n int) string { return `{"bgif":` + s.of(n) + rest(n) + `}` }})
		}
		add("validate", "validate_bgif", fixed(""))
		add("draw", "render_svg", fixed(""))
		add("rename", "rename_element", fixed(`,"elementId":"c0","label":"First"`))
		add("inserts", "apply_edits", edits(`{"op":"add_element","componentId":"thermal-zone"}`))
		if s.name != "nested" {
			add("renames", "apply_edits", edits(`{"op":"rename_element","elementId":"c#","label":"Store #"}`))
			add("removals", "apply_edits", edits(`{"op":"remove_element","elementId":"c#"}`))
		}
	}
	onChain := func(name string, rest func(n int) string) job {
		return job{name, "apply_edits", 10_000, func(n int) string { return `{"bgif":` + flat(n/4, chain) + rest(n) + `}` }}
	}
	all = append(all,
		onChain("growth/chain", edits(`{"op":"add_element","id":"n#","type":"R","params":{"resistance":"e_C_#"}},{"op":"connect","fromElementId":"j#","toElementId":"n#"}`)),
		onChain("growth/star", edits(`{"op":"add_element","id":"n#","type":"0","label":"1"},{"op":"connect","fromElementId":"j0","toElementId":"n#"}`)),
		onChain("cuts/chain", edits(`{"op":"disconnect","fromElementId":"j#","toElementId":"c#"}`)),
		onChain("settings/chain", edits(`{"op":"set_parameter","key":"e_max#","value":1},{"op":"set_parameter","elementId":"c#","key":"e0","value":"e_max#"}`)),
		job{"library/wide", "validate_library", 10_000, func(n int) string { return `{"library":` + bgif(numbered(n/6, component("w#", 2)), "") + `}` }},
		job{"library/large", "add_element", 10_000, func(n int) string {
			return `{"bgif":{"bgifVersion":"1.0.0"},"componentId":"w","library":` + bgif(component("w", n/4), "") + `}`
		}},
		job{"library/build", "build_library", 10_000, func(n int) string {
			return `{"meta":{"name":"n"},"components":[` + numbered(n/6, component("w#", 2)) + `]}`
		}},
	)
	for _, s := range sceneShapes {
		add := func(name, tool string, rest func(n int) string) {
			all = append(all, job{name + "/" + s.name, tool, 4000, func(n int) string { return `{"scene":` + s.of(n) + rest(n) + `}` }})
		}
		ops := func(pattern string) func(int) string {
			return func(n int) string { return `,"ops":[` + numbered(n/4, pattern) + `]` }
		}
		add("export", "export_scene", fixed(""))
		add("preview", "preview_scene", fixed(""))
		add("regroup", "edit_scene", ops(`{"op":"remove_body","name":"b#"},{"op":"add_body","parent":"b^"},{"op":"add_geometry","name":"b^"}`))
	}
	return all
}

// BenchmarkAuthoring goes through the tools, from JSON to JSON. A list of edits grows with its model.
func BenchmarkAuthoring(b *testing.B) {
	for _, j := range jobs() {
		for _, n := range []int{j.largest / 10, j.largest} {
			b.Run(fmt.Sprintf("%s/%d", j.name, n), func(b *testing.B) {
				arguments := []byte(j.arguments(n))
				b.ReportAllocs()
				for b.Loop() {
					_, err := callTool(b, j.tool, arguments)
					require.NoError(b, err)
				}
			})
		}
	}
}

// Memory stands in for time here, since it does not depend on the machine.
func TestMemoryGrowsAsTheInputDoes(t *testing.T) {
	for _, j := range jobs() {
		t.Run(j.name, func(t *testing.T) {
			spent := func(n int) float64 {
				arguments := []byte(j.arguments(n))
				return float64(allocated(func() {
					_, err := callTool(t, j.tool, arguments)
					require.NoError(t, err)
				}))
			}
			assert.Less(t, spent(480)/spent(120), 6.0)
		})
	}
}
