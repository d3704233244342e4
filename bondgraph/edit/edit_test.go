package edit_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/edit"
	"github.com/coilworks/coilworks/bondgraph/library"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

var limits bondgraph.Limits

const empty = `{"bgifVersion": "1.0.0"}`

const circuit = `{"note": [1e2], "layout": {"zoom": 1.50}, "bgif": {"bgifVersion": "1.0.0", "x-tool": "ours",
	"components": [{"id": "cell", "x-rev": 3, "ports": [{"id": "a"}], "portMap": {"a": {"elementId": "n"}},
		"parameters": {"size": 2}, "signals": {"seen": "q_C1 + e_R1"},
		"innerElements": [{"id": "n", "type": "0"}, {"id": "r", "type": "R", "label": "R1", "params": {"resistance": "size"}}],
		"innerBonds": [{"id": "b", "fromElementId": "n", "toElementId": "r"}]}],
	"systems": [{"id": "rc", "x-owner": {"a": null}, "simulation": {"outputs": ["q_C1", "e_R1"], "x-plot": true},
		"signals": {"watched": "2*q_C1 +  e_1_C1/Cell_seen", "other": "e_R1"},
		"states": [{"name": "sum", "initial": 0, "der": "f_C1", "x-note": "kept"}],
		"elements": [
			{"id": "se1", "type": "Se", "label": "V", "x": 0, "y": 0, "params": {"effort": "10 - e_C1", "effort_unit": "e_C1"}},
			{"id": "j", "type": "1", "label": "1", "x": 160, "y": 0, "colour": "red"},
			{"id": "r1", "type": "R", "label": "R1", "x": 160, "y": 130, "params": {"equation": "e = k*f*abs(f_C1)", "k": 3}},
			{"id": "c1", "type": "C", "label": "C1", "x": 320, "y": 0, "params": {"capacitance": 1e-3, "q0": 1}},
			{"id": "cell", "type": "subsystem", "label": "Cell", "componentId": "cell", "x": 160, "y": -130, "params": {"size": "1 + e_C1"}}],
		"bonds": [
			{"id": "b1", "fromElementId": "se1", "toElementId": "j", "bend": [3, 4]},
			{"id": "b2", "fromElementId": "j", "toElementId": "r1"},
			{"id": "b3", "fromElementId": "j", "toElementId": "c1"},
			{"id": "b4", "fromElementId": "j", "toElementId": "cell", "toPortId": "a"}]},
		{"id": "spare", "elements": [], "bonds": []}]}}`

func parse(tb testing.TB, document string) *bondgraph.Document {
	tb.Helper()
	d, err := bondgraph.Parse([]byte(document), limits)
	require.NoError(tb, err)
	return d
}

func marshal(tb testing.TB, v any) string {
	tb.Helper()
	data, err := json.Marshal(v, json.Deterministic(true))
	require.NoError(tb, err)
	return string(data)
}

// try makes edits that are given as the members of a JSON array, and holds the original unchanged.
func try(t *testing.T, document, list string) (*edit.Result, error) {
	t.Helper()
	var objects []jsontext.Value
	require.NoError(t, json.Unmarshal([]byte("["+list+"]"), &objects))
	edits, err := edit.Parse(objects)
	if err != nil {
		return nil, err
	}
	d := parse(t, document)
	result, err := edit.Apply(t.Context(), d, limits, edits...)
	require.Equal(t, parse(t, document), d)
	return result, err
}

func apply(t *testing.T, document, list string) *edit.Result {
	t.Helper()
	result, err := try(t, document, list)
	require.NoError(t, err)
	return result
}

func paramsOf(t *testing.T, r *edit.Result, i int) string {
	t.Helper()
	return marshal(t, r.Document.Systems[0].Elements[i].Params)
}

func TestRenameChangesTheMentionsAndNothingElse(t *testing.T) {
	result := apply(t, circuit, `{"op": "rename_element", "elementId": "c1", "label": "Störe out"}`)
	want := strings.NewReplacer(`"effort_unit": "e_C1"`, `"effort_unit": "e_C1"`, `_C1`, `_Störe_out`, `"C1"`, `"Störe out"`,
		`{"note"`, `{"createdIds": [], "editWarnings": [], "note"`).Replace(circuit)
	assert.JSONEq(t, want, marshal(t, result))
	assert.Contains(t, marshal(t, result), `{"zoom":1.50}`, "numbers keep their spelling")
}

func TestRenameRespectsScopes(t *testing.T) {
	d := apply(t, circuit, `{"op": "rename_element", "elementId": "r1", "label": "Load"}, {"op": "rename_element", "elementId": "cell", "label": "2nd"}`).Document
	assert.Equal(t, "q_C1 + e_R1", d.Components[0].Signals.Text("seen"), "the component has an R1 of its own")
	assert.Equal(t, "e_Load", d.Systems[0].Signals.Text("other"))
	assert.Equal(t, "2*q_C1 +  e_1_C1/_2nd_seen", d.Systems[0].Signals.Text("watched"))
}

func TestANameWithEscapesIsCarried(t *testing.T) {
	d := apply(t, strings.ReplaceAll(circuit, "_C1", `_\u00431`), `{"op": "rename_element", "elementId": "c1", "label": "X"}`).Document
	assert.Equal(t, "2*q_X +  e_1_X/Cell_seen", d.Systems[0].Signals.Text("watched"))
}

func TestRemove(t *testing.T) {
	result := apply(t, circuit, `{"op": "remove_element", "elementId": "r1"}`)
	root := result.Document.Systems[0]
	assert.Len(t, root.Elements, 4)
	assert.Len(t, root.Bonds, 3)
	assert.Equal(t, []string{"q_C1"}, root.Simulation.Outputs)
	require.Len(t, result.Warnings, 1)
	assert.Contains(t, result.Warnings[0], `unknown name "e_R1"`)

	result = apply(t, marshal(t, result), `{"op": "add_element", "type": "R", "id": "R1", "params": {"resistance": 5}},
		{"op": "connect", "fromElementId": "j", "toElementId": "R1"}`)
	assert.Empty(t, result.Warnings)
	assert.Equal(t, []string{"R1", "b5"}, result.Created)
}

func TestGeometryHintsFollow(t *testing.T) {
	const hints = `"geometryHints": {"cell.r": {}, "j": {"size": [0.10], "variable": "2*q_C1", "name": "q_C1"}, "cell": {"color": "red"}, "cellar": {}}, `
	for _, before := range []string{`"layout"`, `"x-tool"`} { // in the wrapper, and in the document
		result := apply(t, strings.Replace(circuit, before, hints+before, 1),
			`{"op": "rename_element", "elementId": "c1", "label": "X"}, {"op": "remove_element", "elementId": "cell"}`)
		assert.Contains(t, marshal(t, result), `"geometryHints":{"j":{"size":[0.10],"variable":"2*q_X","name":"q_C1"},"cellar":{}}`)
		assert.Contains(t, marshal(t, result), `"note":[1e2]`)
		assert.Contains(t, marshal(t, result), `"x-tool":"ours"`)
	}
	foreign := strings.Replace(circuit, `"layout"`, `"geometryHints": {"c1": "q_C1"}, "layout"`, 1)
	assert.Contains(t, marshal(t, apply(t, foreign, `{"op": "remove_element", "elementId": "c1"}`)), `"geometryHints":{"c1":"q_C1"}`)
}

func TestABrokenDocumentCanBeMended(t *testing.T) {
	broken := strings.Replace(circuit, `{"id": "b2",`, `{"fromElementId": "j", "toElementId": "gone"}, {"id": "b2",`, 1)
	assert.NotEmpty(t, apply(t, broken, `{"op": "rename_element", "elementId": "c1", "label": "X"}`).Warnings)
	assert.Empty(t, apply(t, broken, `{"op": "disconnect", "fromElementId": "j", "toElementId": "gone"}`).Warnings)

	ring := strings.Replace(circuit, `{"id": "n", "type": "0"}`, `{"id": "n", "type": "subsystem", "componentId": "cell"}`, 1)
	assert.Contains(t, apply(t, ring, `{"op": "rename_element", "elementId": "c1", "label": "X"}`).Warnings[0], "contains itself")
}

func TestSetParameter(t *testing.T) {
	result := apply(t, circuit, `
		{"op": "set_parameter", "elementId": "c1", "key": "e0", "value": 0},
		{"op": "set_parameter", "elementId": "r1", "key": "k", "value": "gain"},
		{"op": "set_parameter", "key": "gain", "value": 4},
		{"op": "set_parameter", "elementId": "cell", "key": "size", "unset": true},
		{"op": "set_parameter", "elementId": "cell.r", "key": "resistance", "value": 7},
		{"op": "set_parameter", "elementId": "cell", "key": "r.resistance_unit", "value": "ohm"}`)
	assert.JSONEq(t, `{"capacitance": 1e-3, "e0": 0}`, paramsOf(t, result, 3))
	assert.JSONEq(t, `{"r.resistance": 7, "r.resistance_unit": "ohm"}`, paramsOf(t, result, 4))
	m, err := result.Document.Flatten(limits)
	require.NoError(t, err)
	for _, want := range [][3]string{{"cell.r", "resistance", "7"}, {"cell", "size", "2"}, {"r1", "k", "gain"}, {"", "gain", "4"}} {
		i, err := m.Parameter(want[0], want[1])
		require.NoError(t, err)
		assert.Equal(t, want[2], m.Symbols[i].Value.String())
	}
}

func TestAParameterThatNothingUsesIsWarnedOf(t *testing.T) {
	const declare = `{"op": "set_parameter", "key": "capacitance", "value": 5}`
	warnings := apply(t, circuit, declare).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `new parameter "capacitance"`)
	assert.Empty(t, apply(t, circuit, declare+`, {"op": "set_parameter", "elementId": "r1", "key": "k", "value": "capacitance"}`).Warnings)
}

func TestLibraryComponentsAreCopiedOnce(t *testing.T) {
	result := apply(t, empty, `{"op": "add_element", "componentId": "thermal-zone"}, {"op": "add_element", "componentId": "thermal-zone", "params": {"volume": 9}}`)
	assert.Equal(t, []string{"thermalzone1", "thermalzone2"}, result.Created)
	assert.Equal(t, "ThermalZone2", result.Document.Systems[0].Elements[1].Label)
	assert.Len(t, result.Document.Components, 1)
	assert.Empty(t, result.Warnings)

	const add = `{"op": "add_element", "componentId": "outer", "library": {"bglibVersion": "1.0.0", "name": "Ours", "bgif": {"bgifVersion": "1.0.0", "components": [
		{"id": "unused", "ports": [], "innerElements": []}, {"id": "inner", "ports": [], "innerElements": [], "parameters": {"a": 1, "b": 2}},
		{"id": "outer", "ports": [], "innerElements": [{"id": "i", "type": "subsystem", "componentId": "inner"}]}]}}}`
	result = apply(t, empty, add+","+strings.Replace(add, `"a": 1, "b": 2`, `"b": 2.0, "a": 1`, 1))
	assert.Len(t, result.Document.Components, 2)
	assert.Empty(t, result.Warnings)
	_, err := try(t, marshal(t, result), strings.Replace(add, `"a": 1`, `"a": 3`, 1))
	require.ErrorContains(t, err, `different component with the id "inner"`)
}

func TestAComponentIsTheSameInAnotherLibrary(t *testing.T) {
	shared, err := library.Build(library.Meta{Name: "Shared"}, parse(t, circuit).Components, limits)
	require.NoError(t, err)
	result := apply(t, circuit, `{"op": "add_element", "componentId": "cell", "library": `+marshal(t, shared)+`}`)
	assert.Len(t, result.Document.Components, 1)
}

func TestSupplyingAMissingComponentKeepsWhatNamesMean(t *testing.T) {
	const (
		document = `{"bgifVersion": "1.0.0", "components": [{"id": "P", "ports": [], "innerElements": [
			{"id": "k", "type": "subsystem", "componentId": "K"}, {"id": "own", "type": "R"}]}],
			"systems": [{"signals": {"w": "e_A_R1 + f_B_k_R1 + e_B_own + e_A_R2"}, "elements": [
			{"id": "A", "type": "subsystem", "componentId": "K"}, {"id": "B", "type": "subsystem", "componentId": "P"},
			{"id": "A_R1", "type": "R"}, {"id": "B_k_R1", "type": "R"}]}]}`
		supply = `{"op": "add_element", "componentId": "K", "library": {"bglibVersion": "1.0.0", "name": "Ours", "bgif": {"bgifVersion": "1.0.0", "components": [
			{"id": "K", "ports": [], "innerElements": [{"id": "R1", "type": "Se", "params": {"effort": 1}}, {"id": "R2", "type": "R", "params": {"resistance": 2}}],
				"innerBonds": [{"id": "b", "fromElementId": "R1", "toElementId": "R2"}]}]}}}`
		rename = `{"op": "rename_element", "elementId": "B", "label": "B"},` // which opens the ledger first
	)
	for _, list := range []string{supply, rename + supply} {
		assert.Equal(t, "e_A_R1_2 + f_B_k_R1_2 + e_B_own + e_A_R2", apply(t, document, list).Document.Root().Signals.Text("w"))
	}
	_, err := try(t, strings.Replace(document, `"own"`, `"k_R1"`, 1), supply)
	require.ErrorContains(t, err, `a second "f_B_k_R1"`)
}

func TestOnlyTheNetGrowthOfNamesCountsTowardTheLimit(t *testing.T) {
	d, long := parse(t, circuit), strings.Repeat("x", 1000)
	there, back := edit.RenameElement{ElementID: "c1", Label: long}, edit.RenameElement{ElementID: "c1", Label: "C1"}
	small := bondgraph.Limits{Bytes: 1 << 15}
	result, err := edit.Apply(t.Context(), d, small, slices.Repeat([]edit.Edit{there, back}, 20)...)
	require.NoError(t, err)
	assert.Equal(t, marshal(t, d), marshal(t, result.Document))

	there.Label = strings.Repeat(long, 5)
	_, err = edit.Apply(t.Context(), d, small, there)
	require.ErrorContains(t, err, "The renamed expressions take more")
}

func TestBondsOfOneNameCostNoMoreForAMentionOfOne(t *testing.T) {
	d := apply(t, empty, `{"op": "add_element", "type": "0"}, {"op": "add_element", "type": "0"}, {"op": "set_parameter", "key": "w", "value": "e_0_0 + f_0_0_3"}`).Document
	allocations := func(n int) float64 {
		return testing.AllocsPerRun(1, func() { must(t, d, slices.Repeat([]edit.Edit{edit.Connect{From: "j1", To: "j2"}}, n)...) })
	}
	assert.Less(t, allocations(500), 12*allocations(50))
}

func TestNewElementsStandWherePortsFace(t *testing.T) {
	elements := apply(t, empty, `{"op": "add_element", "id": "V", "type": "Se"}, {"op": "add_element", "id": "Motor", "componentId": "dc-machine"},
		{"op": "add_element", "id": "Load", "type": "R"}, {"op": "connect", "fromElementId": "V", "toElementId": "Motor", "toPortId": "terminal"},
		{"op": "connect", "fromElementId": "Motor", "fromPortId": "shaft", "toElementId": "Load"}`).Document.Systems[0].Elements
	for i, e := range elements[1:] { // the terminal is on the left, and the shaft on the right
		assert.Greater(t, *e.X, *elements[i].X)
		assert.InDelta(t, *elements[i].Y, *e.Y, 0)
	}
}

func TestNewElementsStandClear(t *testing.T) {
	document := strings.Replace(circuit, `"x": 320, "y": 0`, `"x": 520, "y": 0, "width": 500, "height": 300`, 1)
	for i := range 40 {
		list := fmt.Sprintf(`{"op": "add_element", "id": "n%d", "componentId": "flywheel"}`, i)
		if i%3 > 0 {
			list += fmt.Sprintf(`, {"op": "connect", "fromElementId": "j", "toElementId": "n%d"}`, i)
		}
		document = marshal(t, apply(t, document, list))
	}
	elements := parse(t, document).Systems[0].Elements
	for i, a := range elements[5:] {
		for _, b := range elements[:5+i] {
			dx, dy := 100.0, 75.0 // of two instances as they are drawn
			if b.Width != nil {
				dx, dy = 50+*b.Width/2, 38+*b.Height/2
			}
			assert.True(t, math.Abs(*a.X-*b.X) > dx || math.Abs(*a.Y-*b.Y) > dy, "%s overlaps %s", a.ID, b.ID)
		}
	}
}

func TestAMotorBuiltByEditsAloneRuns(t *testing.T) {
	var list []string
	for _, e := range []string{
		`"V", "type": "Se", "params": {"effort": 12}`, `"armature", "type": "1"`, `"Ra", "type": "R", "params": {"resistance": 1.5}`,
		`"K", "type": "GY", "params": {"ratio": 0.06}`, `"Rotor", "type": "I", "params": {"inertia": 0.0008}`,
	} {
		list = append(list, `{"op": "add_element", "id": `+e+`}`)
	}
	for _, ends := range [][2]string{{"V", "armature"}, {"armature", "Ra"}, {"armature", "K"}, {"K", "Rotor"}} {
		list = append(list, fmt.Sprintf(`{"op": "connect", "fromElementId": %q, "toElementId": %q}`, ends[0], ends[1]))
	}
	document := empty
	for _, one := range list {
		document = marshal(t, apply(t, document, one))
	}
	m, err := bondgraph.Load([]byte(document), limits)
	require.NoError(t, err)
	run, err := sim.Simulate(t.Context(), m, sim.Config{EndTime: new(1.0)})
	require.NoError(t, err)
	for i, time := range run.Time {
		require.InDelta(t, 200*(1-math.Exp(-3*time)), run.Series("f_Rotor")[i], 0.02)
	}
}

func TestRefusals(t *testing.T) {
	const tf = `{"op": "add_element", "type": "TF"}, {"op": "connect", "fromElementId": "j", "toElementId": "tf1"},`
	for _, c := range [][2]string{
		{`{"op": "conect"}`, `edits[0] fails: There is no op "conect". Did you mean "connect"?`},
		{`{"elementId": "r1"}`, `with an "op"`},
		{`{"op": "remove_element"}`, `elementId`},
		{`{"op": "remove_element", "elementId": "r1", "force": true}`, `force`},
		{`{"op": "remove_element", "elementId": "r1"}, {"op": "remove_element", "elementId": "r1"}`, `No edit was made, because edits[1] fails: No element has the id "r1".`},
		{`{"op": "remove_element", "elementId": "V"}`, `The one with that label has the id "se1".`},
		{`{"op": "add_element"}`, `needs a type or a componentId`},
		{`{"op": "add_element", "type": "subsystem"}`, `needs a componentId`},
		{`{"op": "add_element", "type": "R", "id": "r1"}`, `already has the id "r1"`},
		{`{"op": "add_element", "type": "R", "x": 1}`, `both x and y`},
		{`{"op": "add_element", "type": "R", "params": {"resistance": true}}`, `finite number or an expression`},
		{`{"op": "add_element", "type": "I", "params": {"mass": 1, "inertia": 2}}`, `same thing twice`},
		{`{"op": "add_element", "componentId": "thermal_zone"}`, `Did you mean "thermal-zone"?`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "q0"}`, `value`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "e0", "unset": true}`, `"e0" is not set`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "capacitence", "value": 1}`, `Did you mean "capacitance"?`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "resistance", "value": 1}`, `C "c1" has no param "resistance"`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "q0", "value": "2^3"}`, `column 2 of "2^3"`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "q0", "value": "1,5"}`, `decimal point`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "equation", "value": 3}`, `must be a string`},
		{`{"op": "set_parameter", "elementId": "c1", "key": "q0_unit", "value": 3}`, `must be a text`},
		{`{"op": "set_parameter", "elementId": "cell", "key": "sise", "value": 1}`, `Component "cell" has no parameter`},
		{`{"op": "set_parameter", "elementId": "cell", "key": "r.k", "value": 1}`, `R "r" has no param "k"`},
		{`{"op": "set_parameter", "key": "t", "value": 1}`, `cannot name a parameter`},
		{`{"op": "set_parameter", "key": "sum", "value": 1}`, `is a signal or a state`},
		{`{"op": "connect", "fromElementId": "j", "toElementId": "j"}`, `to itself`},
		{`{"op": "connect", "fromElementId": "j", "toElementId": "c1"}`, `takes one bond, and has "b3"`},
		{`{"op": "connect", "fromElementId": "j", "toElementId": "cell", "toPortId": "z"}`, `has no port "z"`},
		{`{"op": "connect", "fromElementId": "j", "toElementId": "cell", "id": "b1"}`, `already has the id "b1"`},
		{`{"op": "add_element", "id": "w", "componentId": "wall"}, {"op": "connect", "fromElementId": "j", "toElementId": "w"}`, `needs a port. Choose from inside, outside.`},
		{tf + `{"op": "connect", "fromElementId": "cell", "toElementId": "tf1"}`, `already points that way`},
		{`{"op": "disconnect"}`, `Give a bondId`},
		{`{"op": "disconnect", "bondId": "bond9"}`, `No bond has the id "bond9"`},
		{`{"op": "connect", "fromElementId": "j", "toElementId": "cell"}, {"op": "disconnect", "fromElementId": "j", "toElementId": "cell"}`, `More than one bond`},

		// Each of these would change, in silence, what an expression means.
		{`{"op": "set_parameter", "key": "e_C1", "value": 1}`, `already has the name "e_C1"`},
		{`{"op": "set_parameter", "key": "Cell_size", "value": 1}`, `already has the name "Cell_size"`},
		{`{"op": "add_element", "type": "R", "label": "R1"}, {"op": "remove_element", "elementId": "r1"}`, `"e_R1" in the other of the system would come to mean another variable`},
		{`{"op": "set_parameter", "elementId": "r1", "key": "j", "value": "2*k"}, {"op": "set_parameter", "key": "k", "value": 1}`, `The j of r1 would take this parameter in place of its own "k"`},
		{`{"op": "set_parameter", "key": "X_size", "value": 1}, {"op": "rename_element", "elementId": "cell", "label": "X"},
			{"op": "set_parameter", "elementId": "c1", "key": "q0", "value": "X_size"}, {"op": "set_parameter", "key": "X_size", "unset": true}`, `"X_size" in the q0 of c1 would come to mean`},
		{`{"op": "set_parameter", "key": "q_X", "value": 1}, {"op": "rename_element", "elementId": "c1", "label": "X"}`, `would clash with a nearer name as q_X`},
		{`{"op": "set_parameter", "elementId": "r1", "key": "f_X", "value": 1}, {"op": "rename_element", "elementId": "c1", "label": "X"}`, `would clash with a nearer name as f_X`},
		{`{"op": "add_element", "componentId": "wall", "params": {"area": "e_Inner"}}, {"op": "rename_element", "elementId": "r1", "label": "Inner"}`, `"e_Inner" in the area of wall1 would come to mean`},
		{`{"op": "set_parameter", "key": "k", "value": 1}, {"op": "set_parameter", "elementId": "r1", "key": "j", "value": "2*k"},
			{"op": "set_parameter", "key": "k", "unset": true}`, `The j of r1 would take its own "k" in place of this parameter`},
		{`{"op": "set_parameter", "key": "resistance", "value": 5}, {"op": "add_element", "id": "M", "componentId": "dc-machine", "params": {"inductance": "resistance/10"}},
			{"op": "set_parameter", "key": "resistance", "unset": true}`, `The inductance of M would take its own "resistance"`},
		{`{"op": "add_element", "type": "R", "id": "Inner"}, {"op": "add_element", "componentId": "wall", "params": {"area": "e_Inner"}},
			{"op": "remove_element", "elementId": "Inner"}`, `"e_Inner" in the area of wall1 would come to mean`},
	} {
		_, err := try(t, circuit, c[0])
		var refusal *bondgraph.Error
		require.ErrorAs(t, err, &refusal, c[0])
		assert.Contains(t, refusal.Message, c[1])
	}
}

func TestLimits(t *testing.T) {
	var components []string
	for i := range 30 {
		components = append(components, fmt.Sprintf(`{"id": "c%d", "innerElements": [{"id": "a", "type": "subsystem", "componentId": "c%d"}, {"id": "b", "type": "subsystem", "componentId": "c%[2]d"}]}`, i, i+1))
	}
	d := parse(t, `{"bgifVersion": "1.0.0", "components": [`+strings.Join(components, ",")+`],
		"systems": [{"signals": {"s": "e_top"}, "elements": [{"id": "top", "type": "subsystem", "componentId": "c0"}]}]}`)
	rename := edit.RenameElement{ElementID: "top", Label: "Top"}
	_, err := edit.Apply(t.Context(), d, bondgraph.Limits{Bytes: 1 << 16}, rename)
	require.ErrorContains(t, err, "past the limit")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = edit.Apply(ctx, parse(t, circuit), limits, rename)
	require.ErrorIs(t, err, context.Canceled)
}
