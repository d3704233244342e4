package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/chart"
)

func reportCommand() *cobra.Command {
	var output, title string
	cmd := &cobra.Command{
		Use:   "report CASE.json",
		Short: "Write a coil's data sheet as one printable HTML page",
		Long: `Calculate a case and write its data sheet: inputs, results, warnings, assumptions and
pictures on one A4 or Letter page. The file needs no other. A case of - reads standard input.`,
		Example: `  coilworks report examples/cases/dx_evap.json --title "AHU-1 cooling coil" -o ahu-1.html`,
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := readCaseText(cmd, args[0])
			if err != nil {
				return err
			}
			r, err := newReport(cmd, text)
			if err != nil {
				return err
			}
			if r.Title = title; title == "" && args[0] != "-" {
				r.Title = strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
			}
			r.Title = shorten(printable(cmp.Or(r.Title, "Data sheet")), 120)
			var html bytes.Buffer
			if err := template.Must(template.New("report").Parse(reportHTML)).Execute(&html, r); err != nil {
				return err
			}
			if output == "" {
				_, err = html.WriteTo(cmd.OutOrStdout())
				return err
			}
			return os.WriteFile(output, html.Bytes(), 0o666)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, and not to standard output")
	cmd.Flags().StringVar(&title, "title", "", "the heading, such as the coil's tag; by default the case file's name")
	addUnitsFlag(cmd)
	return cmd
}

//go:embed report.html
var reportHTML string

// A report is what report.html shows.
type report struct {
	Title, Subject, Version    string
	Headlines                  []entry
	Coil, Air, Tubes, Circuits table
	Pictures                   []picture
	Inputs                     []entry
	basis
}

type entry struct{ Name, Value string }

type picture struct {
	Kind   chart.Kind
	Alt    string
	Source template.URL
}

func newReport(cmd *cobra.Command, text []byte) (*report, error) {
	c, err := parseWholeCase(cmd, text)
	if err != nil {
		return nil, err
	}
	coil, err := chart.Rate(cmd.Context(), c)
	if err != nil {
		return nil, err
	}
	s, err := newSheet(c, coil.Result)
	if err != nil {
		return nil, err
	}
	r := &report{
		Subject: s.subject(), Version: cmd.Root().Version, Headlines: s.headlines(), Inputs: listInputs(jsontext.Value(c.Inputs)),
		Coil: s.coilTable(), Air: s.airTable(), Tubes: s.tubeTable(), Circuits: s.circuitTable(6), basis: s.basis(),
	}
	return r, r.addPictures(coil)
}

// addPictures draws to the proportions of the places in report.html.
func (r *report) addPictures(coil *chart.Coil) error {
	last := chart.Profile
	if m := coil.Result.Module; m == excoil.DXEvaporator || m == excoil.DXCondenser {
		last = chart.PH
	}
	alt := map[chart.Kind]string{
		chart.Circuits:      "The circuits, seen from the coil's end",
		chart.Psychrometric: "The air's process on a psychrometric chart",
		chart.Profile:       "Temperatures and pressure along the first circuit",
		chart.PH:            "The refrigerant's path on a pressure-enthalpy chart",
	}
	for _, o := range []chart.Options{
		{Kind: chart.Circuits, Width: 400, Height: 760},
		{Kind: chart.Psychrometric, Width: 660, Height: 330},
		{Kind: last, Width: 660, Height: 430},
	} {
		o.Format = chart.SVG
		svg, err := coil.Draw(o)
		if err != nil {
			return err
		}
		source := template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)) //nolint:gosec // Base64 holds no markup.
		r.Pictures = append(r.Pictures, picture{o.Kind, alt[o.Kind], source})
	}
	return nil
}

// listInputs gives each group of inputs as it was typed, less the tail of a long list.
func listInputs(inputs jsontext.Value) []entry {
	groups := members(inputs)
	for i, group := range groups {
		var fields []string
		for _, field := range members(jsontext.Value(group.Value)) {
			fields = append(fields, field.Name+"\u00a0"+shorten(field.Value, 160))
		}
		if fields != nil {
			groups[i].Value = strings.Join(fields, ", ")
		}
	}
	return groups
}

// members lists an object's values in order, with strings unquoted and the rest as compact JSON.
func members(object jsontext.Value) (list []entry) {
	decoder := jsontext.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.ReadToken(); open.Kind() != '{' {
		return nil
	}
	for decoder.PeekKind() == '"' { // the rating has read it all, so nothing fails
		var e entry
		var value jsontext.Value
		_, _, _ = json.UnmarshalDecode(decoder, &e.Name), json.UnmarshalDecode(decoder, &value), value.Compact()
		if json.Unmarshal(value, &e.Value) != nil {
			e.Value = string(value)
		}
		if value.Kind() != 'n' {
			list = append(list, e)
		}
	}
	return list
}

func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
