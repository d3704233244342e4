package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func selectCommand() *cobra.Command {
	return searchCommand[shortlist](coiltools.Select(), &cobra.Command{
		Use:     "select SCHEDULE.json",
		Short:   "List the coils that meet a target within limits",
		Example: "  coilworks select examples/design/select.json --save coil.json",
	})
}

func circuitsCommand() *cobra.Command {
	return searchCommand[betterCircuits](coiltools.OptimizeCircuits(), &cobra.Command{
		Use:     "circuits CASE.json",
		Short:   "Search for buildable circuits that raise a coil's capacity",
		Example: "  coilworks circuits examples/design/circuits.json --save coil.json",
	})
}

// A finding is the answer of a search.
type finding interface {
	print(p *page, terms *units.Terms)
	// best returns the case of the coil that was found, or a refusal if there is none.
	best(given design.Case) (design.Case, error)
}

func searchCommand[F finding](tool mcpserver.Tool, cmd *cobra.Command) *cobra.Command {
	cmd.Long = cmd.Short + ". The file holds the arguments of the tool " + tool.Name + "; a name of - reads standard input."
	cmd.Args = arguments(1, 1)
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	saveAs := cmd.Flags().String("save", "", "write the best coil to this `file`, as a case that calc rates")
	addUnitsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := readCaseText(cmd, args[0])
		if err != nil {
			return err
		}
		result, err := call(cmd, tool, text)
		if err != nil {
			return err
		}
		var given design.Case
		var found F
		if err := errors.Join(json.Unmarshal(text, &given), json.Unmarshal(result.Data, &found)); err != nil {
			return err
		}
		if *asJSON {
			err = writeJSON(cmd.OutOrStdout(), result.Data)
		} else {
			var p page
			found.print(&p, termsOf(given))
			_, err = io.WriteString(cmd.OutOrStdout(), p.String())
		}
		best, refusal := found.best(given)
		if err = cmp.Or(err, refusal); err != nil || *saveAs == "" {
			return err
		}
		return saveCase(*saveAs, best)
	}
	return cmd
}

// ratedCoil holds results in whichever units were asked for.
type ratedCoil struct {
	Inputs   jsontext.Value   `json:"inputs"`
	Margin   float64          `json:"margin_pct"`
	Results  input.Tree       `json:"results"`
	Warnings []excoil.Warning `json:"warnings"`
}

func (c *ratedCoil) cell(path string) string {
	switch v := c.Results.Get(path).(type) {
	case float64:
		return plain(v)
	case []any:
		return strconv.Itoa(len(v))
	default:
		return fmt.Sprint(v)
	}
}

// tube is the trade's name for the pattern that was chosen, or else the diameter.
func (c *ratedCoil) tube(terms *units.Terms) string {
	pattern, _ := input.ParseTree(c.Inputs).Get("geometry.tube_pattern").(string)
	const path = "geometry.tube_od_m"
	unit := terms.Unit(path)
	return cmp.Or(pattern, c.cell(unit.Name(path))+" "+cmp.Or(unit.Symbol, "m"))
}

func tabulate(p *page, terms *units.Terms, lastTitle string, coils ...ratedCoil) {
	columns := [...]struct{ title, path, symbol string }{
		{"rows", "geometry.rows", ""}, {"fins", "geometry.fin_type", ""}, {"fpi", "geometry.fpi", ""},
		{"circuits", "circuits", ""}, {"duty", "Q_total_W", "W"}, {"air out", "air.T_out_C", "°C"},
		{"air dP", "air.dP_Pa", "Pa"}, {"tube dP", "tube.dP_Pa", "Pa"}, {"mass", "geometry.mass_kg", "kg"},
	}
	lines := []string{"tube\t", "\t"}
	for _, c := range coils {
		lines = append(lines, c.tube(terms)+"\t")
	}
	for _, column := range columns {
		unit := terms.Unit(column.path)
		lines[0] += column.title + "\t"
		lines[1] += cmp.Or(unit.Symbol, column.symbol) + "\t"
		for i := range coils {
			lines[2+i] += coils[i].cell(unit.Name(column.path)) + "\t"
		}
	}
	lines[0], lines[1] = lines[0]+lastTitle+"\t", lines[1]+"%\t"
	for i, c := range coils {
		lines[2+i] += fixed(c.Margin, 1) + "\t"
	}
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\n"+strings.Join(lines, "\n"))
	_ = table.Flush() // a page takes any text
	var warnings []string
	for _, w := range coils[0].Warnings {
		warnings = append(warnings, w.Message)
	}
	p.list("Warnings on the first coil", warnings)
}

type shortlist struct {
	Candidates []ratedCoil `json:"candidates"`
	Evaluated  int         `json:"evaluated"`
	Binding    struct {
		Message string    `json:"message"`
		Nearest ratedCoil `json:"nearest"`
	} `json:"binding"`
}

func (s shortlist) print(p *page, terms *units.Terms) {
	if len(s.Candidates) == 0 {
		fmt.Fprintf(p, "None of %d coils passes. The nearest:\n", s.Evaluated)
		s.Candidates = []ratedCoil{s.Binding.Nearest}
	} else {
		fmt.Fprintf(p, "The best of %d coils:\n", s.Evaluated)
	}
	tabulate(p, terms, "margin", s.Candidates...)
}

func (s shortlist) best(given design.Case) (design.Case, error) {
	if len(s.Candidates) == 0 {
		return given, &mcpserver.Error{Code: string(excoil.Unreachable), Message: s.Binding.Message}
	}
	given.Inputs = []byte(s.Candidates[0].Inputs)
	return given, nil
}

type betterCircuits struct {
	ratedCoil
	Circuitry excoil.Circuitry `json:"circuitry"`
	Gain      float64          `json:"gain_pct"`
	Notes     []string         `json:"notes"`
	Evaluated int              `json:"evaluated"`
}

func (c betterCircuits) print(p *page, terms *units.Terms) {
	fmt.Fprintf(p, "The best of %d layouts:\n", c.Evaluated)
	c.Margin = c.Gain
	tabulate(p, terms, "gain", c.ratedCoil)
	p.section("Tubes of each circuit, in the order of flow")
	circuits, _ := c.Results["circuits"].([]any)
	for i, circuit := range circuits {
		fields, _ := circuit.(map[string]any)
		p.text(strconv.Itoa(i+1), "%s", strings.Trim(fmt.Sprint(fields["tubes"]), "[]"))
	}
	p.list("Notes", c.Notes)
}

func (c betterCircuits) best(given design.Case) (design.Case, error) { //nolint:unparam // A finding may refuse.
	return withGroup(given, "circuitry", c.Circuitry), nil
}
