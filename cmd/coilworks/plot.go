package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil/chart"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func plotCommand() *cobra.Command {
	var o chart.Options
	var output string
	cmd := &cobra.Command{
		Use:   "plot KIND CASE.json -o PICTURE",
		Short: "Draw a coil's air process, circuits, profiles or P-h path",
		Long: `Calculate a case and draw it. A case file of - reads standard input. KIND is one of:

  psychrometric  the air's process, row by row
  circuits       the tubes and bends, seen from the end with the inlet header
  profile        temperatures, pressure and quality or duty along one circuit
  ph             the path of a refrigerant or steam on a pressure-enthalpy chart`,
		Example:   "  coilworks plot circuits examples/cases/dx_evap.json -o circuits.png",
		Args:      arguments(2, 2),
		ValidArgs: []string{string(chart.Psychrometric), string(chart.Circuits), string(chart.Profile), string(chart.PH)},
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Kind, o.Format = chart.Kind(args[0]), chart.Format(strings.TrimPrefix(strings.ToLower(filepath.Ext(output)), "."))
			if o.Format != chart.PNG && o.Format != chart.SVG {
				return fmt.Errorf("--output must end in .png or .svg, and %q does not", output)
			}
			text, err := readCaseText(cmd, args[1])
			if err != nil {
				return err
			}
			if err := requireObject(args[1], text); err != nil {
				return err
			}
			result, err := call(cmd, coiltools.Plot(), withMembers(text, o))
			if err != nil {
				return err
			}
			return os.WriteFile(output, result.Data, 0o666)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the .png or .svg `file` to write")
	cmd.Flags().IntVar(&o.Circuit, "circuit", 0, "the circuit to follow or pick out, from 1")
	cmd.Flags().StringVar((*string)(&o.ColorBy), "color-by", "", "what colours the tubes: temperature or quality")
	cmd.Flags().IntVar(&o.Width, "width", 0, "the width in pixels")
	cmd.Flags().IntVar(&o.Height, "height", 0, "the height in pixels")
	offer(cmd, "color-by", string(chart.Temperature), string(chart.Quality))
	addUnitsFlag(cmd)
	return cmd
}
