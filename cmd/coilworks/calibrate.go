package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/internal/units"
)

func calibrateCommand() *cobra.Command {
	c := design.Calibration{Uncertainty: map[string]float64{}}
	var decimal design.Decimal
	var asJSON bool
	var saveAs string
	cmd := &cobra.Command{
		Use:   "calibrate CASE.json TESTS.csv",
		Short: "Fit a coil's factors to test points",
		Long: `Fit a coil's factors to test points, one in each row of a CSV file.

A column that names an input, such as air.T_in_C, sets it for that point. One that
names a result, such as Q_total_W or tube.dP_ftH2O, is a measurement. Any other
column names the point.`,
		Example: "  coilworks calibrate examples/tables/fan_coil.json examples/tables/fan_coil_tests.csv",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			given, rows, err := readCaseAndRows(cmd, args)
			if err != nil {
				return err
			}
			defer rows.Close()
			c.Case = given
			var labels []string
			if c.Points, labels, err = design.ReadTestPoints(c.Case, rows, decimal); err != nil {
				return err
			}
			if len(labels) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "coilworks: used only to name the points:", printable(strings.Join(labels, ", ")))
			}
			*sourcesOf(cmd) = nil // from here on, a field at fault may be a column
			fit, err := design.Calibrate(cmd.Context(), c)
			if err != nil {
				return err
			}
			if saveAs != "" {
				if err := saveCase(saveAs, withGroup(c.Case, "factors", fit.Factors)); err != nil {
					return err
				}
			}
			if asJSON {
				return printJSON(cmd, fit)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), fitSheet(fit, termsOf(c.Case)))
			return err
		},
	}
	cmd.Flags().StringSliceVar(&c.Fit, "fit", nil, "the `factors` to fit, of h_air, h_tube, dP_air and dP_tube (default: those that the data can tell)")
	cmd.Flags().Func("uncertainty", "a measurement's standard uncertainty, as `PATH=VALUE`, such as air.T_out_C=0.1", func(text string) (err error) {
		path, value, _ := strings.Cut(text, "=")
		if c.Uncertainty[path], err = strconv.ParseFloat(value, 64); err != nil {
			return errors.New("it must be a result and a number, such as air.T_out_C=0.1")
		}
		return nil
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the fit as JSON")
	cmd.Flags().StringVar(&saveAs, "save", "", "write the case with the fitted factors to this `file`")
	addDecimalFlag(cmd, &decimal)
	addUnitsFlag(cmd)
	return cmd
}

func fitSheet(fit *design.Fit, terms *units.Terms) string {
	var p page
	f := fit.Factors
	fmt.Fprintf(&p, `"factors": {"h_air": %s, "h_tube": %s, "dP_air": %s, "dP_tube": %s}`+"\n", plain(f.HAir), plain(f.HTube), plain(f.DPAir), plain(f.DPTube))
	p.list("Notes", fit.Notes)
	if len(fit.Fitted) > 0 {
		p.section("Fitted, with 95 % range", "factor", "from", "to")
	}
	for _, f := range fit.Fitted {
		p.figures(f.Name, "", fixed(f.Value, 3), fixed(f.Low, 3), fixed(f.High, 3))
	}
	p.section("RMS residual", "points", "before", "after", "left out")
	for _, q := range fit.Quantities {
		p.figures(q.Quantity, "", strconv.Itoa(q.Points), residual(&q.Before), residual(&q.After), residual(q.LeftOut))
	}
	p.WriteString("\nA residual is the rating less the measurement. Left out, the point had no part in the fit.\n")
	for _, point := range fit.Points {
		p.section(fmt.Sprintf("Point %.22s", printable(point.Name)), "measured", "before", "after", "left out")
		for _, r := range point.Residuals {
			p.figures(r.Quantity, "", plain(r.Measured), residual(&r.Before), residual(&r.After), residual(r.LeftOut))
		}
		if b := point.Balance; b != nil {
			p.text("Heat balance", "%s %%: air %s, tubes %s", fixed(b.Gap, 1), terms.Text("", digits(b.Air, 4)+" W"), terms.Text("", digits(b.Tube, 4)+" W"))
		}
	}
	return p.String()
}

// residual writes three digits, and none past the fourth decimal.
func residual(x *float64) string {
	switch {
	case x == nil:
		return ""
	case *x > -0.1 && *x < 0.1:
		return fixed(*x, 4)
	}
	return digits(*x, 3)
}
