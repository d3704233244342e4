package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/dynamic"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune CASE.json LOOP.json",
		Short: "Tune a coil's valve loop, and print its margins from low to high load",
		Long: `Tune the PI controller of a coil's valve loop at the load of LOOP.json, or take
the gain and integral_time_s that it gives, and print the loop's margins at that
load and others. LOOP.json holds the loop argument of excoil_to_bgif.`,
		Example: `  echo '{"setpoint_C": 24}' | coilworks tune examples/cases/chilled_water.json -`,
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := readLoopCase(cmd, args)
			if err != nil {
				return err
			}
			coil, err := newDynamicCoil(cmd, text)
			if err != nil {
				return err
			}
			out := &sheet{terms: coil.terms}
			out.loopSettings(coil.Loop.Settings)
			if err := out.loopMargins(cmd.Context(), coil); err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), out.String())
			return err
		},
	}
	addUnitsFlag(cmd)
	return cmd
}

func (s *sheet) loopMargins(ctx context.Context, coil *dynamicCoil) error {
	load, given := asDuty, coil.Loop.Settings
	load.write, load.si, load.ip = fixed, 1, 0
	table := tabwriter.NewWriter(s, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "Flow %%\tLoad %s\tSupply %s\tValve\tGain margin dB\tPhase margin °\t\n", s.symbol(load), s.symbol(asTemperature))
	flows := []float64{10, 25, 50, 75, 95, given.Flow}
	slices.Sort(flows)
	for _, flow := range slices.Compact(flows) {
		loop, note := coil.Loop, "  ← as given"
		if flow != given.Flow {
			other := dynamic.Request{Module: coil.given.Module, Inputs: coil.given.Inputs, Loop: given}
			other.Loop.Flow, other.Loop.Load, other.Loop.Authority = flow, nil, 0
			elsewhere, err := dynamic.ToBGIF(ctx, other)
			if failure, ok := errors.AsType[*excoil.Error](err); ok && failure.Code == excoil.Unreachable {
				fmt.Fprintf(table, "%.0f\t\t\t\t\t\t  more flow gives no more duty\n", flow)
				continue
			} else if err != nil {
				return err
			}
			loop, note = elsewhere.Loop, ""
		}
		bode, err := loopResponse(ctx, loop.OpenLoop)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%.0f\t%s\t%s\t%.2f\t%s\t%s\t%s\n", flow, s.figure(load, *loop.Settings.Load), s.figure(asTemperature, loop.Supply),
			loop.Position, marginText(bode.GainMarginDB), marginText(bode.PhaseMarginDeg), note)
	}
	return table.Flush()
}

func (s *sheet) loopSettings(l dynamic.Loop) {
	gain, valve, zone := fmt.Sprintf("%.3g of the stroke per K", l.Gain), fmt.Sprintf("Kvs %.3g m³/h", l.Kvs), fmt.Sprintf("%.0f m³", l.Volume)
	if s.terms.IP {
		cubicFeet := s.terms.Unit("zone_volume_m3")
		gain += fmt.Sprintf(" (%.3g per °F)", l.Gain/s.terms.Unit(asDifference.path).FromSI(1))
		valve, zone = fmt.Sprintf("Cv %.3g", l.Kvs/dynamic.KvPerCv), fmt.Sprintf("%.0f ft³", cubicFeet.FromSI(l.Volume))
	}
	fmt.Fprintf(s, "PI     gain %s, integral time %.0f s\n", gain, l.IntegralTime)
	if l.Kvs != 0 {
		fmt.Fprintf(s, "Valve  %s, authority %.2f\n", valve, l.Authority)
	}
	fmt.Fprintf(s, "Zone   %s at %s\n\n", zone, s.amount(asTemperature, *l.Setpoint))
}

func loopResponse(ctx context.Context, open dynamic.OpenLoop) (*sim.Bode, error) {
	m, err := open.BGIF.Flatten(bondgraph.Limits{})
	if err != nil {
		return nil, err
	}
	response, err := sim.AnalyzeFrequency(ctx, m, sim.Linearization{Inputs: open.Inputs, Outputs: open.Outputs}, nil)
	if err != nil {
		return nil, err
	}
	return &response.Bode[0], nil
}

func marginText(margin *float64) string {
	if margin == nil {
		return "unbounded"
	}
	return fmt.Sprintf("%.1f", *margin)
}
