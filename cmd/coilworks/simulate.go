package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/catalog"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/mcpserver"
)

func simulateCommand() *cobra.Command {
	var config bondgraph.Config
	var isExample bool
	var output string
	cmd := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "Simulate a bond graph and write CSV or a plot",
		Long: `Simulate a bond graph and write CSV or a plot. MODEL is a BGIF file, or - for
standard input. What the flags leave out comes from the model's own settings.`,
		Example: `  coilworks simulate motor.json --end 2 --outputs f_Rotor,f_La > motor.csv
  coilworks simulate --example "DC Motor" -o motor.png`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format := strings.ToLower(strings.TrimPrefix(filepath.Ext(output), "."))
			if output != "" && !slices.Contains([]string{"csv", "png", "svg"}, format) {
				return fmt.Errorf("--output must end in .csv, .png or .svg, and %q does not", output)
			}
			text, err := readModel(cmd, args[0], isExample)
			if err != nil {
				return err
			}
			m, err := bondgraph.Load(text, bondgraph.Limits{Duration: noLimit})
			if err != nil {
				return err
			}
			if format == "png" || format == "svg" {
				return writePlot(cmd, output, format, text, config)
			}
			run, err := sim.Simulate(cmd.Context(), m, config)
			if err != nil {
				return err
			}
			for _, warning := range run.Warnings {
				warn(cmd, warning)
			}
			if output == "" {
				return writeCSV(cmd.OutOrStdout(), run)
			}
			file, err := os.Create(output)
			if err != nil {
				return err
			}
			return errors.Join(writeCSV(file, run), file.Close())
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write to this .csv, .png or .svg `file`, and not CSV to standard output")
	flags.BoolVar(&isExample, "example", false, "MODEL is the name of a built-in example")
	flags.StringSliceVar(&config.Outputs, "outputs", nil, "the variables wanted, such as q_C1,e_R1")
	flags.StringVar(&config.Solver, "solver", "", "auto, bdf1 or bdf2")
	flags.Func("start", "start of the run in `seconds`", setNumber(&config.StartTime))
	flags.Func("end", "end of the run in `seconds`", setNumber(&config.EndTime))
	flags.Func("step", "`seconds` between two samples", setNumber(&config.StepSize))
	flags.Func("tolerance", "relative `error` allowed in a step", setNumber(&config.Tolerance))
	return cmd
}

func setNumber(field **float64) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return errors.New("it must be a number such as 0.5 or 1e-3")
		}
		*field = &value
		return nil
	}
}

func readModel(cmd *cobra.Command, name string, isExample bool) ([]byte, error) {
	if !isExample {
		return readText(cmd, name, maxFileBytes)
	}
	example, err := catalog.FindExample(name)
	return example.JSON(), err
}

func writePlot(cmd *cobra.Command, file, format string, model jsontext.Value, config bondgraph.Config) error {
	arguments, err := json.Marshal(map[string]any{"bgif": model, "config": config, "format": format})
	if err != nil {
		return err
	}
	tools := bondTools(noLimit)
	image, err := call(cmd, tools[slices.IndexFunc(tools, func(t mcpserver.Tool) bool { return t.Name == "plot_simulation" })], arguments)
	if err != nil {
		return err
	}
	return os.WriteFile(file, image.Data, 0o666)
}

// writeCSV needs no quoting: a name is an identifier, which no spreadsheet takes
// for a formula, and none is t.
func writeCSV(w io.Writer, run *sim.Result) error {
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintln(out, strings.Join(append([]string{"t"}, run.Names...), ","))
	for i, t := range run.Time {
		row := strconv.AppendFloat(out.AvailableBuffer(), t, 'g', -1, 64)
		for _, series := range run.Values {
			row = strconv.AppendFloat(append(row, ','), series[i], 'g', -1, 64)
		}
		if _, err := out.Write(append(row, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
