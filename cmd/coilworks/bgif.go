package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/dynamic"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/units"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func bgifCommand() *cobra.Command {
	var part string
	choices := []string{"model", "component", "open-loop", "all"}
	cmd := &cobra.Command{
		Use:   "bgif CASE.json [LOOP.json]",
		Short: "Turn a water or steam coil into a bond graph",
		Long: `Turn a water or steam coil into a bond graph, and print a model for coilworks
simulate: the coil alone, or with LOOP.json the coil in a valve loop.`,
		Example: `  coilworks bgif examples/cases/chilled_water.json examples/design/valve_loop.json | coilworks simulate - -o loop.png`,
		Args:    arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(choices, part) {
				return errors.New("--print must be model, component, open-loop or all")
			}
			text, err := readLoopCase(cmd, args)
			if err != nil {
				return err
			}
			if part == "all" {
				return printCall(cmd, coiltools.ToBGIF(), text)
			}
			r, err := newDynamicCoil(cmd, text)
			if err != nil {
				return err
			}
			parts := map[string]any{"model": r.BGIF.Wrapper(), "component": r.Component}
			if r.Loop != nil {
				parts["model"], parts["open-loop"] = r.Loop.BGIF.Wrapper(), r.Loop.OpenLoop
			}
			if parts[part] == nil {
				return errors.New("--print open-loop needs LOOP.json")
			}
			return printJSON(cmd, parts[part])
		},
	}
	cmd.Flags().StringVar(&part, "print", "model", "the `part` to print: model, component, open-loop (the arguments of analyze_frequency) or all")
	offer(cmd, "print", choices...)
	return cmd
}

// readLoopCase returns a case, with a second file as its loop.
func readLoopCase(cmd *cobra.Command, names []string) ([]byte, error) {
	if err := oneStandardInput(names); err != nil {
		return nil, err
	}
	text, err := readCaseText(cmd, names[0])
	if err != nil || len(names) == 1 {
		return text, err
	}
	loop, err := readText(cmd, names[1], coiltools.MaxCaseBytes)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(requireObject(names[0], text), requireObject(names[1], loop)); err != nil {
		return nil, err
	}
	return withMembers(text, map[string]jsontext.Value{"loop": loop}), nil
}

// A dynamicCoil is the answer of excoil_to_bgif in SI, and what was asked.
type dynamicCoil struct {
	dynamic.Result
	given design.Case
	terms *units.Terms
}

// newDynamicCoil also prints the coil's warnings.
func newDynamicCoil(cmd *cobra.Command, text []byte) (*dynamicCoil, error) {
	coil := new(dynamicCoil)
	if json.Unmarshal(text, &coil.given) == nil && coil.given.Units == modules.IP {
		text = withMembers(text, map[string]modules.Units{"units": modules.SI})
	}
	result, err := call(cmd, coiltools.ToBGIF(), text)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(result.Data, &coil.Result); err != nil {
		return nil, err
	}
	coil.terms = termsOf(coil.given)
	for _, w := range coil.Warnings {
		warn(cmd, coil.terms.Text(w.Field, w.Message))
	}
	return coil, nil
}
