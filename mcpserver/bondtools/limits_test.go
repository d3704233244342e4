package bondtools_test

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// An excess is a call that is past a limit.
type excess struct {
	name, tool, says string
	arguments        func() string
}

func excesses() []excess {
	const mebibyte = 1 << 20
	fill := func(item string) string { return strings.Repeat(item, 15*mebibyte/len(item)) }
	junctions := func(n int) string { return numbered(n, `{"id":"j#","type":"0"}`) }
	doubling := func(leaf string, levels, width int) string {
		const ports = `"ports":[],`
		return bgif(`{"id":"w0",`+ports+leaf+`},`+wrappers(levels, width, ports), instanceOf(levels)+`,"signals":{"s":"e_c0"}`)
	}
	junction := `"innerElements":[` + junctions(1) + `]`
	model := func(name, tool, says string, document func() string) excess {
		return excess{name, tool, says, func() string { return `{"bgif":` + document() + `}` }}
	}
	root := func(name, says string, members func() string) excess {
		return model(name, "validate_bgif", says, func() string { return bgif("", members()) })
	}
	library := func(name, says string, document func() string) excess {
		return excess{name, "validate_library", says, func() string { return `{"library":` + document() + `}` }}
	}
	scene := func(name, says string, text func() string) excess {
		return excess{name, "validate_scene", says, func() string { return `{"scene":` + text() + `}` }}
	}
	edits := func(name, says string, document string, list func() string) excess {
		return excess{name, "apply_edits", says, func() string { return `{"bgif":` + document + `,"edits":[` + list() + `]}` }}
	}
	return []excess{
		root("bytes", "limit of 16777216", func() string { return `"name":"` + strings.Repeat("x", 16*mebibyte) + `"` }),
		model("elements", "validate_bgif", "limit of 100000", func() string { return flat(25_001, chain) }),
		root("empty elements", "limit of 1048576", func() string { return `"elements":[` + fill("{},") + `{}]` }),
		root("null ports", "limit of 1048576", func() string { return `"elements":[{"ports":[` + fill("null,") + `{}]}]` }),
		root("bonds", "limit of 400000", func() string { return `"bonds":[` + strings.Repeat("{},", 400_000) + `{}]` }),
		root("declarations", "limit of 400000", func() string { return `"parameters":{` + numbered(400_001, `"k#":1`) + `}` }),
		model("components", "validate_bgif", "limit of 100000", func() string { return bgif(numbered(100_001, `{"id":"#"}`), "") }),
		model("elements in two halves", "validate_bgif", "limit of 100000", func() string {
			return bgif(`{"id":"w0","innerElements":[`+junctions(50_001)+`]}`, `"elements":[{"id":"i","type":"subsystem","componentId":"w0"},`+junctions(50_000)+`]`)
		}),
		model("elements by nesting", "simulate", "limit of 100000", func() string { return doubling(junction, 30, 10) }),
		model("instances by nesting", "simulate", "limit of 400000", func() string { return doubling(`"innerElements":[]`, 30, 10) }),
		model("text by nesting", "simulate", "names and expressions", func() string {
			return doubling(`"signals":{"s":"`+strings.Repeat("1+", 1000)+`1"}`, 4, 10)
		}),
		model("levels of subsystems", "simulate", "limit of 32 levels", func() string { return doubling(junction, 10_000, 1) }),
		model("names within instances", "validate_bgif", "limit of 1000000", func() string {
			looking := numbered(26, `{"id":"v^","signals":{"s":"i_s"},"innerElements":[{"id":"i","type":"subsystem","componentId":"v#"}]}`)
			return bgif(component("w0", 3)+","+wrappers(4, 9, "")+`,{"id":"v0","signals":{"s":"1"},"innerElements":[{"id":"i","type":"subsystem","componentId":"w4"}]},`+looking,
				`"parameters":{"k":1},"elements":[{"id":"i","type":"subsystem","componentId":"v26"}]`)
		}),
		root("levels in an expression", "256 levels", func() string { return `"signals":{"s":"` + fill("(") + `"}` }),
		root("chain of parameters", "256 levels", func() string { return `"parameters":{` + numbered(10_000, `"k#":"k^"`) + `,"k10000":1}` }),

		edits("edits", "limit of 4096", bgif("", ""), func() string { return numbered(100_000, `{"op":"add_element","type":"0"}`) }),
		edits("values of edits", "limit of 32768", bgif("", ""), func() string { return `{"params":{` + numbered(100_000, `"k#":1`) + `}}` }),
		edits("an edit of a nest", "limit of 100000", doubling(junction, 30, 10), func() string { return `{"op":"rename_element","elementId":"c0","label":"X"}` }),
		edits("elements by insertion", "limit of 100000", doubling(junction, 3, 10), func() string { return numbered(4096, `{"op":"add_element","componentId":"w3"}`) }),
		edits("text by renaming", "limit of 16777216", bgif("", `"signals":{`+numbered(1000, `"s#":"e_r"`)+`},"elements":[{"id":"r","type":"R"}]`), func() string {
			return `{"op":"rename_element","elementId":"r","label":"` + strings.Repeat("x", mebibyte/8) + `"}`
		}),

		library("elements of a library", "limit of 100000", func() string { return bgif(component("w", 25_001), "") }),
		library("elements of a library by nesting", "limit of 100000", func() string { return doubling(junction, 30, 10) }),
		library("levels of a library", "limit of 32 levels", func() string { return doubling(junction, 10_000, 1) }),
		{"parts of a library", "build_library", "limit of 100000", func() string {
			return `{"meta":{"name":"n"},"components":[` + strings.Repeat("{},", 100_000) + `{}]}`
		}},

		model("elements of a drawing", "render_svg", "limit of 100000", func() string { return flat(25_001, chain) }),
		model("ports of a drawing", "render_svg", "400000", func() string {
			return bgif(`{"id":"w","ports":[`+numbered(1000, `{"id":"p#"}`)+`]}`, `"elements":[`+numbered(1000, `{"id":"i#","type":"subsystem","componentId":"w"}`)+`]`)
		}),

		scene("bytes of a scene", "limit of 16777216", func() string { return `"<` + strings.Repeat("x", 16*mebibyte) + `"` }),
		scene("links", "4096 bodies", func() string { return urdf(4097, func(int) int { return 0 }) }),
		scene("many links", "4096 bodies", func() string { return urdf(30_000, func(int) int { return 0 }) }),
		scene("visuals", "8192 solids", func() string {
			return `"<robot><link>` + strings.Repeat(`<visual><geometry><box size='1 1 1'/></geometry></visual>`, 80_000) + `</link></robot>"`
		}),
		scene("bodies", "4096 bodies", func() string { return sceneShapes[3].of(4097) }),
		scene("joints", "4096 bodies", func() string { return mjcf("", "<body>"+strings.Repeat("<joint/>", 20_000)+"</body>") }),
		scene("geoms", "8192 solids", func() string { return mjcf("", strings.Repeat("<geom size='1'/>", 200_000)) }),
		scene("XML elements", "limit of 262144", func() string { return mjcf(fill("<a/>"), "") }),
		scene("XML attributes", "limit of 524288", func() string { return mjcf("<a "+fill("b='' ")+"/>", "") }),
		scene("XML levels", "8192 levels", func() string { return mjcf(strings.Repeat("<a>", 100_000), "") }),
		scene("XML comments", "line 1", func() string { return mjcf(strings.Repeat("<!--<?xml?>", 20_000), "") }),
		scene("XML entities", "entity &e9;", func() string {
			return `"<!DOCTYPE robot [<!ENTITY e0 'lol'>` + each(9, "", func(i int) string {
				return fmt.Sprintf("<!ENTITY e%d '%s'>", i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
			}) + `]><robot name='&e9;'/>"`
		}),
		scene("levels of classes", "32 levels", func() string { return mjcf(strings.Repeat("<default>", 1000)+strings.Repeat("</default>", 1000), "") }),
		scene("bodies in JSON", "4096 bodies", func() string { return `{"bodies":[` + strings.Repeat("{},", 300_000) + `{}]}` }),
		scene("solids in JSON", "8192 solids", func() string { return `{"bodies":[{"geometry":[` + strings.Repeat("{},", 300_000) + `{}]}]}` }),
		scene("values in JSON", "limit of 368640", func() string { return `{"bodies":[{"geometry":[{"size":[` + fill("1,") + `1]}]}]}` }),
		model("bodies of a model", "validate_scene", "4096 bodies", func() string {
			return bgif(`{"id":"w0","innerElements":[{"id":"j","type":"1"},{"id":"m","type":"I","params":{"mass":1}}],"innerBonds":[`+bond("j", "m")+`]},`+wrappers(4, 9, ""), instanceOf(4))
		}),
		{"frames", "animate_scene", "limit of 1000", func() string { return `{"example":"quarter_car","frames":1000000}` }},
		{"frames times solids", "animate_scene", "limit of 40000", func() string { return `{"scene":` + sceneShapes[0].of(4000) + `,"frames":1000}` }},
	}
}

// allocated returns the bytes that f asks for, whether or not it keeps them.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// refusal returns the text of an answer: the tools that validate give a fault as their result.
func refusal(tb testing.TB, tool string, arguments []byte) string {
	tb.Helper()
	result, err := callTool(tb, tool, arguments)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%.300s", result.Data)
}

func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	// In MiB, for what shows only once a document has been read or flattened.
	dear := map[string]uint64{"elements in two halves": 160, "levels in an expression": 96, "names within instances": 320}
	for _, e := range excesses() {
		t.Run(e.name, func(t *testing.T) {
			arguments := []byte(e.arguments())
			spent := allocated(func() { assert.Contains(t, refusal(t, e.tool, arguments), e.says) })
			assert.Less(t, spent, cmp.Or(dear[e.name], 64)<<20)
		})
	}
}
