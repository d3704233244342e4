package bondgraph_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
)

// FuzzParse checks that a document that was read can be written, and then reads and flattens alike.
func FuzzParse(f *testing.F) {
	f.Add(`{"bgifVersion":"1.0.0","x":[1],"systems":[{"parameters":{"k":2},"simulation":{"endTime":1,"outputs":["q_c"]},"elements":[` +
		`{"id":"c","type":"C","x":1,"params":{"equation":"e = k*q"}},{"id":"r","type":"R","params":{"resistance":"k/2"}}],` +
		`"bonds":[{"fromElementId":"c","toElementId":"r","causalStroke":"to"}]}]}`)
	f.Add(`{"layout":{},"y":0,"bgif":{"bgifVersion":"1","components":[{"id":"w","ports":[{"id":"p"}],"portMap":{"p":{"elementId":"r"}},` +
		`"signals":{"s":"e_r"},"innerElements":[{"id":"r","type":"R","params":{"resistance":1}}]}],"systems":[{"elements":[` +
		`{"id":"a","type":"subsystem","componentId":"w","params":{"r.resistance":2}},{"id":"s","type":"Se","params":{"effort":"sin(t)"}}],` +
		`"bonds":[{"fromElementId":"s","toElementId":"a","toPortId":"p"}]}]}}`)
	f.Add(house)
	f.Add(`{"bgif":{"bgifVersion":"1","layout":1,"bgif":2},"layout":null}`)
	f.Add(`{"bgifVersion":"1","systems":[{"name":"draft"}],"bgif":{"bgifVersion":"1"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var ours *bondgraph.Error
		if _, err := bondgraph.Load([]byte(text), bondgraph.Limits{Elements: 2}); err != nil { // which counts the lists first
			require.ErrorAs(t, err, &ours)
		}
		d, err := bondgraph.Parse([]byte(text), bondgraph.Limits{})
		if err != nil {
			require.ErrorAs(t, err, &ours)
			return
		}
		written, err := json.Marshal(d.Wrapper(), json.Deterministic(true))
		require.NoError(t, err)
		var before, after map[string]any
		if json.Unmarshal([]byte(text), &before) == nil && before["bgif"] != nil {
			require.NoError(t, json.Unmarshal(written, &after))
			for name, value := range before {
				if name != "bgif" && value != nil && value != "" {
					require.Equal(t, value, after[name], "the wrapper's %s", name)
				}
			}
		}
		again, err := bondgraph.Parse(written, bondgraph.Limits{})
		require.NoError(t, err)
		rewritten, err := json.Marshal(again.Wrapper(), json.Deterministic(true))
		require.NoError(t, err)
		require.Equal(t, string(written), string(rewritten))

		_, err = d.Flatten(bondgraph.Limits{})
		_, againErr := again.Flatten(bondgraph.Limits{})
		require.Equal(t, err, againErr)
		if err != nil {
			require.ErrorAs(t, err, &ours)
		}
	})
}
