package edit_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/edit"
)

// FuzzApply holds any edits of any document to an error of ours, or a result that can be edited again.
func FuzzApply(f *testing.F) {
	f.Add(circuit, `[{"op":"rename_element","elementId":"c1","label":"R1"},{"op":"remove_element","elementId":"cell"},{"op":"disconnect","bondId":"b1"}]`)
	f.Add(empty, `[{"op":"add_element","id":"a","componentId":"wall"},{"op":"add_element","type":"R","params":{"resistance":"e_a_Mass"}},`+
		`{"op":"connect","fromElementId":"a","fromPortId":"inside","toElementId":"r1"},{"op":"set_parameter","key":"k_2","value":"e_R1"},{"op":"set_parameter","key":"k_2","unset":true}]`)
	f.Add(`{"geometryHints":{"a.b":{"variable":"e_a"}},"bgifVersion":"1","systems":[{"signals":{"s":"e_a_z"},"elements":[{"id":"a","type":"R"},{"id":"a","type":"subsystem","componentId":"wall"}],`+
		`"bonds":[{"fromElementId":"a","toElementId":"z"}]}]}`, `[{"op":"add_element","id":"z","componentId":"wall"},{"op":"remove_element","elementId":"a"}]`)
	f.Fuzz(func(t *testing.T, document, list string) {
		var objects []jsontext.Value
		d, err := bondgraph.Parse([]byte(document), limits)
		if err != nil || json.Unmarshal([]byte(list), &objects) != nil {
			return
		}
		var result *edit.Result
		edits, err := edit.Parse(objects)
		if err == nil {
			result, err = edit.Apply(t.Context(), d, limits, edits...)
		}
		require.Equal(t, parse(t, document), d)
		if err != nil {
			var ours *bondgraph.Error
			require.ErrorAs(t, err, &ours)
			return
		}
		parse(t, marshal(t, result))
	})
}
