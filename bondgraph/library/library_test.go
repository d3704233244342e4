package library_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/library"
)

// The drive comes before the lever that it is made of, whose ports lead straight to a TF.
const parts = `{"bgifVersion": "1.0.0", "x-inner": 1, "systems": [], "components": [
	{"id": "drive", "name": "Drive", "x-rev": [2], "ports": [{"id": "shaft"}], "signals": {"speed": "f_M"},
		"innerElements": [{"id": "l", "type": "subsystem", "componentId": "lever", "params": {"n": 3}}, {"id": "m", "type": "I", "label": "M", "params": {"mass": 2}}],
		"innerBonds": [{"id": "b", "fromElementId": "l", "fromPortId": "out", "toElementId": "m", "causalStroke": "to"}],
		"portMap": {"shaft": {"elementId": "l", "portId": "in"}}},
	{"id": "lever", "ports": [{"id": "in"}, {"id": "out", "offset": 0.5}], "parameters": {"n": 2},
		"innerElements": [{"id": "tf", "type": "TF", "params": {"ratio": "1/n"}}],
		"portMap": {"in": {"elementId": "tf"}, "out": {"elementId": "tf"}}}]}`

const sample = `{"bglibVersion": "1.0.0", "name": "Drives", "version": "0.3.1", "author": "Us", "x-tags": ["a"], "bgif": ` + parts + `}`

func TestParseKeepsEverything(t *testing.T) {
	l, err := library.Parse([]byte("\uFEFF"+sample), limits)
	require.NoError(t, err)
	assert.False(t, l.Legacy)
	assert.Empty(t, l.Warnings)
	assert.Equal(t, library.Meta{Name: "Drives", Version: "0.3.1", Author: "Us"}, l.Meta)
	assert.JSONEq(t, sample, string(marshal(t, l)))
	assert.Len(t, l.Component("drive"), 2)
	assert.Len(t, l.Component("lever"), 1)
	assert.Nil(t, l.Component("pump"))
}

func TestLegacyDocuments(t *testing.T) {
	for path, document := range map[string]string{"BGIF": parts, "BGIF.bgif": `{"layout": {}, "name": 5, "bgif": ` + parts + `}`} {
		l, err := library.Parse([]byte(document), limits)
		require.NoError(t, err)
		assert.True(t, l.Legacy)
		assert.Equal(t, "imported.bgif", l.Name)
		assert.Len(t, l.BGIF.Components, 2)

		_, err = library.Parse([]byte(strings.Replace(document, `"id": "lever", `, "", 1)), limits)
		require.EqualError(t, err, path+`.components[1]: missing required field "id"`)
	}
}

func TestAnErrorHasItsPath(t *testing.T) {
	const drive, lever = "BGLIB.bgif.components[0]", "BGLIB.bgif.components[1]"
	for _, c := range [][3]string{
		{sample, `{"name": "x"}`, `BGLIB: missing required field "bglibVersion"`},
		{sample, `[]`, `BGLIB must be an object`},
		{`"Us",`, `"Us",,`, `BGLIB: invalid JSON at line 1`},
		{`"bglibVersion": "1.0.0"`, `"bglibVersion": "2.0.0"`, `BGLIB.bglibVersion: "2.0.0" is not supported`},
		{`"0.3.1"`, `0.3`, `BGLIB.version must be a string, in quotes (line 1)`},
		{`"name": "Drives", `, ``, `BGLIB: missing required field "name"`},
		{`"bgif":`, `"graph":`, `BGLIB: missing required field "bgif"`},
		{parts, `"text"`, `BGLIB.bgif must be an object`},
		{`"bgifVersion": "1.0.0", `, ``, `BGLIB.bgif: The document has no "bgifVersion"`},
		{`"components"`, `"parts"`, `BGLIB.bgif: missing required field "components"`},
		{`"ports": [{"id": "in"}, {"id": "out", "offset": 0.5}], `, ``, lever + `: missing required field "ports"`},
		{`"offset": 0.5`, `"offset": "half"`, lever + `.ports[1].offset must be a finite number`},
		{`"id": "lever"`, `"id": "drive"`, lever + `.id: "drive" is also the id of components[0]`},
		{`{"id": "out", `, `{"id": "in", `, lever + `.ports[1].id: "in" is used twice`},
		{`, "out": {"elementId": "tf"}`, ``, lever + `.portMap: missing an entry for the port "out"`},
		{`{"id": "in"}, `, ``, lever + `.portMap.in: the port is not among the "ports"`},
		{`"type": "TF"`, `"type": "MTF"`, lever + `.innerElements[0].type: unknown type "MTF"`},
		{`"1/n"`, `"n^2"`, lever + `.innerElements[0].params.ratio: "n^2" cannot be read`},
		{`"ratio"`, `"ration"`, lever + `.innerElements[0].params: missing required field "ratio"`},
		{`{"n": 2}`, `{"n": "n + 1"}`, lever + `: Parameter "lever_n" is defined in terms of itself`},
		{`"type": "TF"`, `"type": "subsystem", "componentId": "drive"`, lever + `.innerElements[0].componentId: component "drive" would contain itself`},
		{`"componentId": "lever"`, `"componentId": "levers"`, drive + `.innerElements[0].componentId: the library has no component "levers". Did you mean "lever"?`},
		{`"id": "m"`, `"id": "l"`, drive + `.innerElements[1].id: "l" is used twice`},
		{`"toElementId": "m"`, `"toElementId": "R7"`, drive + `.innerBonds[0].toElementId: unknown element id "R7"`},
		{`"fromPortId": "out", `, ``, drive + `.innerBonds[0]: missing required field "fromPortId"`},
		{`"causalStroke": "to"`, `"causalStroke": "left"`, drive + `.innerBonds[0].causalStroke: unknown stroke`},
		{`"portId": "in"`, `"portId": "p1"`, drive + `.portMap.shaft.portId: subsystem "l" has no port "p1"`},
		{`"f_M"`, `"f_M +"`, drive + `.signals.speed: "f_M +" cannot be read`},
		{`{"n": 3}`, `{"k": 3}`, drive + `: Subsystem "drive.l" sets "k"`},
		{`"innerBonds"`, `"bonds"`, drive + `: I "drive_M" has no bond`},
	} {
		require.Contains(t, sample, c[0])
		_, err := library.Parse([]byte(strings.Replace(sample, c[0], c[1], 1)), limits)
		var refusal *bondgraph.Error
		require.ErrorAs(t, err, &refusal, c[2])
		assert.True(t, strings.HasPrefix(refusal.Message, c[2]), "got %s\nwant %s", err, c[2])
	}
}

func TestANameFromOutsideIsAWarning(t *testing.T) {
	l, err := library.Parse([]byte(strings.Replace(sample, `"1/n"`, `"gravity/n"`, 1)), limits)
	require.NoError(t, err)
	require.Len(t, l.Warnings, 1)
	assert.Contains(t, l.Warnings[0], "BGLIB.bgif.components[1] works only in a model that defines")
	assert.Contains(t, l.Warnings[0], `"gravity"`)
}

func TestLimits(t *testing.T) {
	doubling := []string{`{"id": "c0", "ports": [], "innerElements": [{"id": "j", "type": "0"}]}`}
	for i := range 30 {
		doubling = append(doubling, fmt.Sprintf(`{"id": "c%d", "ports": [], "innerElements": [{"id": "a", "type": "subsystem", "componentId": "c%d"}, {"id": "b", "type": "subsystem", "componentId": "c%[2]d"}]}`, i+1, i))
	}
	slices.Reverse(doubling)
	document := []byte(`{"bgifVersion": "1.0.0", "components": [` + strings.Join(doubling, ",") + `]}`)
	for want, limits := range map[string]bondgraph.Limits{"elements": {}, "levels": {Depth: 8}, "bytes": {Bytes: 100}} {
		_, err := library.Parse(document, limits)
		var refusal *bondgraph.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, bondgraph.PastLimit, refusal.Kind)
		assert.Contains(t, refusal.Message, want)
	}
}

func TestBuild(t *testing.T) {
	components, err := library.ReadComponents([][]byte{[]byte(sample), []byte(`{"id": "node", "ports": [], "innerElements": []}`)}, limits)
	require.NoError(t, err)
	l, err := library.Build(library.Meta{Name: "Ours"}, components, limits)
	require.NoError(t, err)
	assert.Equal(t, "1.0.0", l.Version)
	assert.JSONEq(t, `{"id": "node", "name": "node", "library": "Ours", "ports": [], "innerElements": [], "innerBonds": []}`, string(marshal(t, l.BGIF.Components[2])))
	assert.Empty(t, components[2].Name, "the caller's components stay as they were")

	for want, meta := range map[string]library.Meta{
		`meta: missing required field "name"`: {Name: " "},
		`meta.version: "v1" is not`:           {Name: "x", Version: "v1"},
		`meta.homepage: "ftp://x" is not`:     {Name: "x", Homepage: "ftp://x"},
	} {
		_, err := library.Build(meta, components, limits)
		require.ErrorContains(t, err, want)
	}
	_, err = library.Build(l.Meta, nil, limits)
	require.ErrorContains(t, err, "at least one")
	_, err = library.Build(l.Meta, components[:1], limits)
	require.ErrorContains(t, err, `components[0].innerElements[0].componentId: the library has no component "lever"`)
	_, err = library.ReadComponents([][]byte{[]byte(sample), []byte(`{"id": "node", "ports": 2}`)}, limits)
	require.EqualError(t, err, "components[1].ports must be an array.")
}

func TestABuiltLibraryReadsBackTheSame(t *testing.T) {
	var documents [][]byte
	for _, l := range library.Shipped() {
		documents = append(documents, marshal(t, l))
	}
	pool, err := library.ReadComponents(documents, limits)
	require.NoError(t, err)
	texts := []string{"", "Plain", `"quoted" \ <b>&`, "Kältetechnik 冷 🙂", "two\nlines\u2028"}
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 3))
		text := func() string { return texts[r.IntN(len(texts))] }
		var chosen []bondgraph.Component
		for _, i := range r.Perm(len(pool))[:1+r.IntN(6)] {
			c := pool[i]
			c.Group, c.Description = text(), text()
			if len(chosen) > 0 && r.IntN(2) == 0 {
				c.Elements = append(slices.Clip(c.Elements), bondgraph.Element{ID: "nested", Type: bondgraph.Subsystem, ComponentID: chosen[r.IntN(len(chosen))].ID})
			}
			chosen = append(chosen, c)
		}
		r.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
		meta := library.Meta{Name: "L" + text(), Version: fmt.Sprintf("%d.0.%d-rc.1", r.IntN(9), r.IntN(99)), Author: text(), Description: text()}
		built, err := library.Build(meta, chosen, limits)
		require.NoError(t, err, "seed %d", seed)
		read, err := library.Parse(marshal(t, built), limits)
		require.NoError(t, err)
		assert.Equal(t, meta, read.Meta)
		for i, c := range chosen {
			c.Library = meta.Name
			assert.JSONEq(t, string(marshal(t, c)), string(marshal(t, read.BGIF.Components[i])), "seed %d", seed)
		}
		again, err := library.Build(read.Meta, read.BGIF.Components, limits)
		require.NoError(t, err)
		assert.Equal(t, marshal(t, built), marshal(t, again), "seed %d", seed)
	}
}
