package render_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/render"
)

// FuzzSVG holds any document and icon to an error of ours, or a well-formed drawing that runs and loads nothing.
func FuzzSVG(f *testing.F) {
	const model = `{"bgifVersion":"1","components":[{"id":"w","ports":[{"id":"p","side":"top","offset":0.2}],"portMap":{"p":{"elementId":"j"}},` +
		`"innerElements":[{"id":"j","type":"0"}]}],"systems":[{"elements":[{"id":"a","type":"subsystem","componentId":"w","x":0,"y":0,"width":90},` +
		`{"id":"b","type":"1","label":"<b>","x":200,"y":9}],"bonds":[{"fromElementId":"b","toElementId":"a","toPortId":"p","causalStroke":"to"}]}]}`
	f.Add(model, `<svg viewBox="0 0 9 9"><g style="fill:rgb(1,2,3)"><text x="1">a &amp; b</text></g></svg>`, "")
	f.Add(model, `<svg onload="f()"><script>f()</script><use href="#a"/><path fill="url(#a)" d="M0 0"/></svg>`, "")
	f.Add(model, ``, "w")
	f.Fuzz(func(t *testing.T, text, icon, component string) {
		d, err := bondgraph.Parse([]byte(text), bondgraph.Limits{})
		if err != nil {
			return
		}
		for i := range d.Components {
			d.Components[i].SVGIcon = icon
		}
		drawing, err := render.SVG(t.Context(), d, render.Options{Component: component, ShowPortLabels: true}, bondgraph.Limits{})
		if err != nil {
			var ours *bondgraph.Error
			require.ErrorAs(t, err, &ours)
			return
		}
		for decoder := xml.NewDecoder(strings.NewReader(drawing)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			require.NoError(t, err)
			if start, ok := token.(xml.StartElement); ok {
				require.NotContains(t, []string{"script", "style", "image", "a", "foreignObject"}, start.Name.Local)
				for _, a := range start.Attr {
					if a.Name.Local != "data-id" {
						require.NotRegexp(t, `(?i)^on|^href=[^#]|url\(|922337203685477`, a.Name.Local+"="+a.Value) // the last is what NaN prints as
					}
				}
			}
		}
	})
}
