package bondtools_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
)

var allTools = bondtools.All(bondtools.Options{})

func callTool(tb testing.TB, name string, arguments []byte) (mcpserver.Result, error) {
	tb.Helper()
	i := slices.IndexFunc(allTools, func(t mcpserver.Tool) bool { return t.Name == name })
	return allTools[i].Call(tb.Context(), mcpserver.Operator(allTools), arguments)
}

// each joins what item gives for 0 to n-1.
func each(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// numbered lists n copies of a pattern, with the number of each for # and the next for ^.
func numbered(n int, pattern string) string {
	return each(n, ",", func(i int) string {
		return strings.ReplaceAll(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)), "^", fmt.Sprint(i+1))
	})
}

func bgif(components, root string) string {
	return `{"bgifVersion":"1.0.0","components":[` + components + `],"systems":[{` + root + `}]}`
}

func bond(from, to string) string {
	return `{"fromElementId":"` + from + `","toElementId":"` + to + `"}`
}

// network has a 0-junction j# with a C labelled "C #" at each node, and a
// resistance that depends on that C from each node to each of its neighbours.
func network(nodes int, neighbours func(node int) []int) (elements, bonds string) {
	e := []string{numbered(nodes, `{"id":"j#","type":"0","label":"0"},{"id":"c#","type":"C","label":"C #","params":{"capacitance":1}}`)}
	b := []string{numbered(nodes, bond("j#", "c#"))}
	for node := range nodes {
		for _, other := range neighbours(node) {
			link := fmt.Sprint("s", len(e))
			e = append(e, fmt.Sprintf(`{"id":"%s","type":"1","label":"1"},{"id":"r%[1]s","type":"R","params":{"resistance":"k + q_C_%d**2"}}`, link, node))
			b = append(b, bond(fmt.Sprint("j", other), link), bond(link, "r"+link), bond(link, fmt.Sprint("j", node)))
		}
	}
	return "[" + strings.Join(e, ",") + "]", "[" + strings.Join(b, ",") + "]"
}

func flat(nodes int, neighbours func(node int) []int) string {
	elements, bonds := network(nodes, neighbours)
	return bgif("", `"parameters":{"k":1},"elements":`+elements+`,"bonds":`+bonds)
}

// earlier keeps those of the nodes that come before one.
func earlier(node int, others ...int) []int {
	return slices.DeleteFunc(others, func(other int) bool { return other < 0 || other >= node })
}

func chain(node int) []int { return earlier(node, node-1) }

func component(id string, nodes int) string {
	elements, bonds := network(nodes, chain)
	return `{"id":"` + id + `","ports":[{"id":"p"}],"portMap":{"p":{"elementId":"j0"}},"innerElements":` + elements + `,"innerBonds":` + bonds + `}`
}

// wrappers puts the component w0 in w1, that in w2 and so on, so many times each.
func wrappers(levels, width int, members string) string {
	return numbered(levels, `{"id":"w^",`+members+`"innerElements":[`+each(width, ",", func(i int) string {
		return fmt.Sprintf(`{"id":"i%d","type":"subsystem","componentId":"w#"}`, i)
	})+`]}`)
}

func instanceOf(level int) string {
	return fmt.Sprintf(`"parameters":{"k":1},"elements":[{"id":"c0","type":"subsystem","componentId":"w%d"}]`, level)
}

// A shape makes an input of about n parts.
type shape struct {
	name string
	of   func(n int) string
}

var graphShapes = []shape{
	{"chain", func(n int) string { return flat(n/4, chain) }},
	{"star", func(n int) string { return flat(n/4, func(i int) []int { return earlier(i, 0) }) }},
	{"tree", func(n int) string { return flat(n/4, func(i int) []int { return earlier(i, i/2) }) }},
	{"loops", func(n int) string {
		return flat(n/6, func(i int) []int { return earlier(i, i-1, 7919*i*i%(i/2+7)) })
	}},
	{"grid", func(n int) string {
		side := int(math.Sqrt(float64(n / 6)))
		return flat(n/6, func(i int) []int { return earlier(i, i-min(i%side, 1), i-side) })
	}},
	{"instances", func(n int) string {
		return bgif(component("w0", 2), `"parameters":{"k":1},"elements":[{"id":"j","type":"0"},`+numbered(n/6, `{"id":"c#","type":"subsystem","componentId":"w0"}`)+
			`],"bonds":[`+numbered(n/6, `{"fromElementId":"j","toElementId":"c#","toPortId":"p"}`)+`]`)
	}},
	{"nested", func(n int) string { return bgif(component("w0", n/4)+","+wrappers(31, 1, ""), instanceOf(31)) }},
}

var sceneShapes = []shape{
	{"urdf-chain", func(n int) string { return urdf(n, func(i int) int { return i }) }},
	{"urdf-star", func(n int) string { return urdf(n, func(int) int { return 0 }) }},
	{"mjcf-chain", func(n int) string {
		return mjcf("", each(n, "", func(i int) string { return fmt.Sprintf(`<body name='b%d' pos='1 0 0'><joint/><geom size='1'/>`, i) })+strings.Repeat("</body>", n))
	}},
	{"mjcf-classes", func(n int) string {
		class := `<geom size='1` + strings.Repeat(" ", 900) + `' euler='1 2 3' rgba='1 0 0 1'/>`
		return mjcf(each(32, "", func(i int) string { return fmt.Sprintf(`<default class='d%d'>`, i) + class })+strings.Repeat("</default>", 32),
			each(n, "", func(i int) string { return fmt.Sprintf(`<body name='b%d'><geom class='d31'/></body>`, i) }))
	}},
}

func urdf(links int, parent func(i int) int) string {
	return `"<robot><link name='b0'/>` + each(links-1, "", func(i int) string {
		return fmt.Sprintf(`<link name='b%d'><visual><geometry><box size='1 1 1'/></geometry></visual></link>`+
			`<joint name='j%[1]d' type='continuous'><origin xyz='1 0 0'/><parent link='b%d'/><child link='b%[1]d'/></joint>`, i+1, parent(i))
	}) + `</robot>"`
}

func mjcf(head, world string) string {
	return `"<mujoco>` + head + `<worldbody>` + world + `</worldbody></mujoco>"`
}
