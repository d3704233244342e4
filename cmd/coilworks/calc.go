package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func calcCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "calc CASE.json",
		Short: "Rate or size a coil and print its sheet",
		Long: `Rate or size a coil and print its sheet. A file name of - reads standard input.

A case is {"module": ..., "inputs": {...}}. The tool excoil_calculation_schema
describes each module's inputs: see coilworks call --help.`,
		Example: "  coilworks calc examples/cases/chilled_water.json",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := readCaseText(cmd, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printCall(cmd, coiltools.Calculate(), text)
			}
			c, err := parseWholeCase(cmd, text)
			if err != nil {
				return err
			}
			result, err := design.Calculate(cmd.Context(), c)
			if err != nil {
				return err
			}
			s, err := newSheet(c, result)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), s.render())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	addUnitsFlag(cmd)
	return cmd
}

// parseWholeCase leaves a faulty case to the tool, which calculates nothing and lists the faults of its inputs too.
func parseWholeCase(cmd *cobra.Command, text []byte) (design.Case, error) {
	c, err := design.ParseCase(text)
	if err != nil {
		_, err = call(cmd, coiltools.Calculate(), text)
	}
	return c, err
}
