package bondgraph_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
)

func ExampleLoad() {
	m, err := bondgraph.Load([]byte(`{"bgifVersion": "1.0.0", "systems": [{
		"elements": [
			{"id": "v", "type": "Se", "label": "V", "params": {"effort": "5*sin(t)"}},
			{"id": "r", "type": "R", "label": "Load", "params": {"resistance": 100}}],
		"bonds": [{"fromElementId": "v", "toElementId": "r"}]}]}`), bondgraph.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	for equation := range m.Equations() {
		fmt.Println(equation.Left, "=", equation.Right)
	}
	// Output:
	// e_V_Load = E_V
	// e_V_Load = R_Load*f_V_Load
}

const house = `{"layout": {"zoom": 2}, "saved": "today", "bgif": {"bgifVersion": "1.0.0", "tool": [1.50],
"components": [
	{"id": "wall", "colour": "red", "ports": [{"id": "in", "offset": 0, "shape": 1}], "portMap": {"in": {"elementId": "n"}},
	 "parameters": {"area": 1},
	 "innerElements": [
		{"id": "n", "type": "0", "label": "0", "x": 0},
		{"id": "r", "type": "R", "label": "R", "params": {"resistance": "k/area + e_Mass + e_Sun"}},
		{"id": "c", "type": "C", "label": "Mass", "params": {"q0": 1, "capacitance": 2, "domain": "thermal"}, "note": null}],
	 "innerBonds": [{"id": "1", "fromElementId": "n", "toElementId": "r", "bend": 3}, {"id": "2", "fromElementId": "n", "toElementId": "c"}]},
	{"id": "zone", "portMap": {"air": {"elementId": "w", "portId": "in"}}, "signals": {"seen": "q_Wall_Mass*Wall_area"},
	 "innerElements": [{"id": "w", "type": "subsystem", "componentId": "wall", "label": "Wall", "params": {"area": 2, "c.capacitance": 3}}]}],
"systems": [{"parameters": {"k": 7}, "simulation": {"endTime": 1, "live": true},
	"elements": [
		{"id": "a", "type": "subsystem", "componentId": "zone", "label": "Big room", "params": {"w.c.capacitance": "k", "w.c.e0": 5}},
		{"id": "b", "type": "subsystem", "componentId": "zone", "label": "Big room"},
		{"id": "s", "type": "Sf", "label": "Sun", "params": {"flow": 1}}],
	"bonds": [{"fromElementId": "s", "toElementId": "a", "toPortId": "air"}]}]}}`

func TestADocumentSurvivesReadingAndWriting(t *testing.T) {
	d, err := bondgraph.Parse([]byte("\uFEFF"+house), bondgraph.Limits{})
	require.NoError(t, err)
	written, err := json.Marshal(d.Wrapper())
	require.NoError(t, err)
	assert.JSONEq(t, house, string(written))
}

func TestOverridesAndScopes(t *testing.T) {
	m, err := bondgraph.Load([]byte(house), bondgraph.Limits{})
	require.NoError(t, err)
	for path, want := range map[string]string{
		"a.w.c.capacitance": "capacitance = k",
		"b.w.c.capacitance": "capacitance = 3",
		"a.w.c.q0":          "e0 = 5",
		"b.w.c.e0":          "q0 = 1",
		"b.w.area":          "area = 2",
		"a.w.r.resistance":  "resistance = k/Big_room_Wall_area + e_Big_room_Wall_Mass + e_Sun",
		"b.w.r.resistance":  "resistance = k/Big_room_Wall_area_2 + e_Big_room_Wall_Mass_2 + e_Sun",
	} {
		instance, key, _ := strings.Cut(path, ".")
		i, err := m.Parameter(instance, key)
		require.NoError(t, err)
		assert.Equal(t, want, m.Symbols[i].Key+" = "+m.Symbols[i].Value.String())
	}
	seen, err := m.Variable("Big_room_seen_2")
	require.NoError(t, err)
	assert.Equal(t, "q_Big_room_Wall_Mass_2*Big_room_Wall_area_2", m.Symbols[seen].Value.String())
	for _, bond := range []string{"f_Sun_Big_room", "e_Big_room_Wall_0_R"} {
		_, err = m.Variable(bond)
		assert.NoError(t, err)
	}
}

func TestReversedBondsNegateOneVariable(t *testing.T) {
	m := sketch.Model(t, "R A resistance=1 > Sf B flow=1\nI D mass=1 > Se E effort=1")
	var got []string
	for _, s := range m.Symbols {
		if s.Kind == bondgraph.PortSymbol {
			got = append(got, s.Value.String())
		}
	}
	assert.Equal(t, []string{"e_A_B", "-f_A_B", "-e_A_B", "f_A_B", "-e_D_E", "f_D_E", "e_D_E", "-f_D_E"}, got)
}

func TestBadDocumentsSayWhatIsWrong(t *testing.T) {
	for _, c := range [][3]string{
		{`"x": 0`, `"x": "0"`, "BGIF.bgif.components[0].innerElements[0].x must be a finite number, without quotes (line 6)."},
		{`{"flow": 1}`, `[1]`, "elements[2].params must be an object"},
		{`{"zoom": 2}`, `{"zoom": 2,}`, "line 1, column 22: remove the comma"},
		{`"1.0.0"`, `"2.0"`, "only 1.x"},
		{`"bgifVersion"`, `"version"`, `no "bgifVersion"`},
		{`"toElementId": "r"`, `"toElementId": "R7"`, `bond references unknown element id "R7" in component "wall"`},
		{`"id": "b"`, `"id": "a"`, `Two elements have the id "a"`},
		{`"type": "Sf"`, `"type": "MSf"`, `unknown type "MSf"`},
		{`"componentId": "wall"`, `"componentId": "walls"`, `Did you mean "wall"?`},
		{`, "toPortId": "air"`, ``, "without naming a port. Its ports are: air."},
		{`"w.c.e0"`, `"w.c.e_0"`, `An override has no effect: C "Big_room_Wall_Mass" does not use the param "e_0". Did you mean "e0"?`},
		{`"area": 2`, `"aera": 2`, `Did you mean "area"?`},
		{`{"flow": 1}`, `{"flows": 1}`, `Sf "Sun" needs the param "flow". Is "flows" misspelt?`},
		{`{"flow": 1}`, `{"flow": true}`, "must be a finite number or an expression"},
		{`{"flow": 1}`, `{"flow": "t^2"}`, `The flow of "Sun" cannot be read (column 2 of "t^2")`},
		{`{"flow": 1}`, `{"equation": "f = 1"}`, "only R, C and I can"},
		{`"q0": 1`, `"q0": 1, "e0": 2`, "has both q0 and e0"},
		{`+ e_Mass`, `+ e_Mas`, `unknown name "e_Mas" (column 10 of "k/area + e_Mas + e_Sun"). Did you mean "e_Mass"?`},
		{`{"k": 7}`, `{"k": "2*k"}`, `Parameter "k" is defined in terms of itself`},
		{`{"k": 7}`, `{"t": 7}`, "t and PI are taken"},
		{`"componentId": "wall"`, `"componentId": "zone"`, `Component "zone" contains itself: zone > zone.`},
		{`"id": "zone"`, `"id": "wall"`, `Two components have the id "wall"`},
		{`"id": "2"`, `"id": "1"`, `Two bonds in component "wall" have the id "1"`},
		{`"bend": 3`, `"causalStroke": "left"`, `has the causalStroke "left"`},
		{`"portId": "in"`, `"portId": "out"`, `at port "out", which is not in its portMap`},
		{`"parameters": {"k": 7}`, `"states": [{"name": "x"}]`, `State "x" needs "der"`},
		{`{"k": 7}`, `{"k": 7}, "signals": {"k": 1}`, `"k" is declared twice`},
		{`"toElementId": "c"`, `"toElementId": "n"`, `to itself`},
		{`"type": "Sf"`, `"type": "TF"`, "exactly one bond that points in and one that points out"},
		{`"fromElementId": "n", "toElementId": "c"`, `"fromElementId": "n", "toElementId": "r"`, "has 2 bonds, but takes one"},
	} {
		require.Contains(t, house, c[0])
		_, err := bondgraph.Load([]byte(strings.Replace(house, c[0], c[1], 1)), bondgraph.Limits{})
		assert.ErrorContains(t, err, c[2])
	}
}

func TestLimitsAreRefusedBeforeTheWork(t *testing.T) {
	nested := func(levels, width int, leaf string) string {
		instances := func(level int) string {
			var all []string
			for i := range width {
				all = append(all, fmt.Sprintf(`{"id": "i%d", "type": "subsystem", "componentId": "c%d"}`, i, level))
			}
			return strings.Join(all, ",")
		}
		components := []string{`{"id": "c0", "innerElements": [` + leaf + `]}`}
		for level := 1; level < levels; level++ {
			components = append(components, fmt.Sprintf(`{"id": "c%d", "innerElements": [%s]}`, level, instances(level-1)))
		}
		return `{"bgifVersion": "1.0.0", "components": [` + strings.Join(components, ",") + `], "systems": [{"elements": [` + instances(levels-1) + `]}]}`
	}
	const junction = `{"id": "j", "type": "0"}`
	_, err := bondgraph.Load([]byte(nested(32, 1, junction)), bondgraph.Limits{})
	require.NoError(t, err)
	for says, document := range map[string]string{
		"limit of 32 levels":       nested(33, 1, junction),
		"past the limit of 100000": nested(30, 10, junction),
		"instances":                nested(30, 10, ""),
		"names and expressions":    nested(4, 10, `{"id": "j", "type": "0", "label": "`+strings.Repeat("x", 1e4)+`"}`),
		"256 levels":               strings.Replace(house, `"flow": 1`, `"flow": "`+strings.Repeat("(", 300)+`"`, 1),
		"bytes":                    strings.Repeat(" ", 16<<20+1),
	} {
		_, err := bondgraph.Load([]byte(document), bondgraph.Limits{})
		var refusal *bondgraph.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, bondgraph.PastLimit, refusal.Kind)
		assert.Contains(t, refusal.Message, says)
	}
}

func TestAModelAtItsLimitsIsRead(t *testing.T) {
	// The house has 7 elements, and 4 instances, 5 bonds and 5 declarations, in 2 levels.
	_, err := bondgraph.Load([]byte(house), bondgraph.Limits{Bytes: len(house), Elements: 7, Depth: 2})
	require.NoError(t, err)
	for says, limits := range map[string]bondgraph.Limits{
		"bytes, past": {Bytes: len(house) - 1}, "has 7 elements": {Elements: 6}, "list of innerElements": {Elements: 2}, "1 levels": {Depth: 1},
	} {
		_, err := bondgraph.Load([]byte(house), limits)
		require.ErrorContains(t, err, says)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, err := bondgraph.Load([]byte(house), bondgraph.Limits{})
	require.NoError(t, err)
	for _, variant := range []string{"\uFEFF" + house, strings.ReplaceAll(house, "\n", "\r\n"), strings.Replace(house, `"k": 7`, `"k": "7"`, 1)} {
		got, err := bondgraph.Load([]byte(variant), bondgraph.Limits{})
		require.NoError(t, err)
		assert.Equal(t, want.Symbols, got.Symbols)
	}
	for says, variant := range map[string]string{
		"line 2, column 1: JSON has no comments":                    strings.Replace(house, "\n", "\n// two zones\n", 1),
		"line 4, column 27: remove the comma":                       strings.Replace(house, `"area": 1`, `"area": 1,`, 1),
		"endTime must be a finite number, without quotes (line 12)": strings.Replace(house, `"endTime": 1`, `"endTime": "1"`, 1),
		"type must be a string, in quotes (line 6)":                 strings.Replace(house, `"type": "0"`, `"type": 0`, 1),
	} {
		_, err := bondgraph.Load([]byte(variant), bondgraph.Limits{})
		require.ErrorContains(t, err, says)
	}
}
