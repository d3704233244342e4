package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/mcpserver"
)

func batchCommand() *cobra.Command {
	var stream design.Stream
	var summary bool
	cmd := &cobra.Command{
		Use:   "batch CASE.json ROWS.csv",
		Short: "Calculate a coil for each row of a CSV file",
		Long: `Calculate a coil for each row of a CSV file, and write CSV to standard output.

The file's columns are dotted input paths, such as air.T_in_C or air.Twb_in_F, and
replace the case's values. Other columns, such as an hour, are copied. Each row
has its own status. With solve_for tube_flow, the case's flow is the most that the
valve passes: a row that needs more is saturated, and one that needs none is zero.`,
		Example: "  coilworks batch examples/tables/cooling_valve.json examples/tables/day.csv > results.csv",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, rows, err := readCaseAndRows(cmd, args)
			if err != nil {
				return err
			}
			defer rows.Close()
			stream.Case = c
			results := cmd.OutOrStdout()
			if summary {
				results = io.Discard
			}
			tally, err := streamRows(cmd, stream, rows, results)
			if err != nil {
				return err
			}
			if summary {
				if _, err := io.WriteString(cmd.OutOrStdout(), summarySheet(tally)); err != nil {
					return err
				}
			}
			return sumUp(cmd.ErrOrStderr(), tally)
		},
	}
	cmd.Flags().StringSliceVar(&stream.Outputs, "outputs", nil, "the results wanted, such as Q_total_W,air.T_out_F")
	cmd.Flags().BoolVar(&stream.Semicolons, "semicolons", false, "write semicolons and decimal commas")
	cmd.Flags().BoolVar(&summary, "summary", false, "print each output's least, mean, most and sum, in place of the rows")
	addDecimalFlag(cmd, &stream.Decimal)
	addUnitsFlag(cmd)
	return cmd
}

func streamRows(cmd *cobra.Command, stream design.Stream, rows io.Reader, results io.Writer) (design.Tally, error) {
	// Little stays alive, so at the usual pace collection would take a fifth of the time.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	screen, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(screen.Fd())) {
		return design.StreamCSV(cmd.Context(), stream, rows, results)
	}
	bar := progressbar.NewOptions(countLines(rows), progressbar.OptionSetWriter(screen), progressbar.OptionFullWidth(),
		progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	defer bar.Clear() //nolint:errcheck // A bar that cannot be drawn is no reason to fail.
	stream.Progress = func(line int) { _ = bar.Set(line) }
	return design.StreamCSV(cmd.Context(), stream, rows, underBar{results, bar})
}

// underBar takes the bar off the screen before each write, which may go to the same terminal.
type underBar struct {
	io.Writer
	bar *progressbar.ProgressBar
}

func (u underBar) Write(p []byte) (int, error) {
	_ = u.bar.Clear()
	return u.Writer.Write(p)
}

// countLines returns −1 for a stream whose length cannot be known.
func countLines(rows io.Reader) int {
	file, ok := rows.(*os.File)
	if !ok {
		return -1
	}
	var lines lineCount
	// Reading at an offset leaves the file where it is, and fails on a pipe.
	if _, err := io.Copy(&lines, io.NewSectionReader(file, 0, math.MaxInt64)); err != nil || lines == 0 {
		return -1
	}
	return int(lines)
}

type lineCount int

func (n *lineCount) Write(p []byte) (int, error) {
	*n += lineCount(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func summarySheet(t design.Tally) string {
	var p page
	fmt.Fprintf(&p, "%d rows: %d ok, %d saturated, %d zero, %d failed\n", t.Rows, t.Rows-t.Saturated-t.Zero-t.Failed, t.Saturated, t.Zero, t.Failed)
	p.section("Output", "rows", "least", "mean", "most", "sum")
	for _, s := range t.Outputs {
		cells := []string{strconv.Itoa(s.Rows)}
		if s.Rows > 0 {
			cells = append(cells, plain(s.Least), plain(s.Mean()), plain(s.Most))
		}
		if s.Rows > 0 && s.Rate {
			cells = append(cells, plain(s.Sum))
		}
		p.figures(s.Output, "", cells...)
	}
	return p.String()
}

// sumUp tells what would be easy to miss in a long file, and fails if any row did.
func sumUp(w io.Writer, t design.Tally) error {
	if t.Labels != nil {
		fmt.Fprintln(w, "coilworks: copied, and not used as inputs:", printable(strings.Join(t.Labels, ", ")))
	}
	for _, warning := range t.Warnings {
		fmt.Fprintf(w, "coilworks: %s in %d of %d rows, first at line %d: %s\n", warning.Code, warning.Rows, t.Rows, warning.FirstRow, warning.Message)
	}
	if t.Saturated+t.Zero > 0 {
		fmt.Fprintf(w, "coilworks: of %d rows, %d saturated and %d zero\n", t.Rows, t.Saturated, t.Zero)
	}
	if t.Failed == 0 {
		return nil
	}
	return &mcpserver.Error{
		Code:    "ROWS_FAILED",
		Message: fmt.Sprintf("%d of %d, first at line %d: %s", t.Failed, t.Rows, t.FirstError.Row, t.FirstError.Message),
	}
}
