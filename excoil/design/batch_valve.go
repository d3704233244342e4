package design

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/coilworks/coilworks/excoil"
)

// A valve is a water coil whose flow is sized, seen as a control valve would
// run it: shut when nothing is needed, and wide open when it cannot keep up.
type valve struct {
	draft
	// cooling is 1 for a coil that cools the air, and −1 for one that heats it.
	cooling float64
}

const (
	massFlowPath   = "water.mdot_kg_s"
	volumeFlowPath = "water.Vdot_m3_s"
)

func valveOf(d draft) (valve, bool) {
	if d.text("solve_for") != string(excoil.TubeFlow) || d.text("mode") != string(excoil.Sizing) {
		return valve{}, false
	}
	if d.module == string(excoil.HotWater) {
		return valve{d, -1}, true
	}
	return valve{d, 1}, d.module == string(excoil.ChilledWater)
}

func (v valve) control(ctx context.Context) (*excoil.Result, Status, error) {
	if result, err := v.shutIfIdle(ctx); result != nil || err != nil {
		return result, Zero, err
	}
	// More flow only takes the leaving water further from a target on it.
	moreIsBetter, search := !v.has("target.tube_T_out_C"), v.draft
	if moreIsBetter && v.capped() { // one rating tells an hour that saturates, and spares it the search
		open, status, err := v.wideOpen(ctx)
		if err == nil && (status == OK || open.Results.Margin == nil || *open.Results.Margin < 0) {
			return open, status, nil
		} else if err == nil {
			search = v.without(volumeFlowPath).with(massFlowPath, throttled(&open.Results))
		}
	}
	result, err := search.calculate(ctx)
	if err == nil && v.pastCap(&result.Results.Tube) || moreIsBetter && isUnreachable(err) {
		return v.wideOpen(ctx)
	}
	return result, OK, err
}

func (v valve) capped() bool { return v.has(massFlowPath) || v.has(volumeFlowPath) }

// throttled guesses the flow that takes away an open valve's margin.
func throttled(open *excoil.Performance) float64 {
	const exponent, least = 0.35, 0.01
	return open.Tube.MassFlow * max(math.Pow(1+*open.Margin/100, -1/exponent), least)
}

func isUnreachable(err error) bool { return codeOf(err) == excoil.Unreachable }

func (v valve) pastCap(t *excoil.TubeResult) bool {
	mass, byMass := v.number(massFlowPath)
	volume, byVolume := v.number(volumeFlowPath)
	return byMass && t.MassFlow > mass || byVolume && t.VolumeFlow > volume
}

// wideOpen rates the coil at the case's own flow, or else at the fastest that SIZING tries.
func (v valve) wideOpen(ctx context.Context) (*excoil.Result, Status, error) {
	const fastest, met = 10, 0.01 // m/s, and the margin in percent that is only the search's tolerance
	open := v.draft
	if !v.capped() {
		probe, err := v.inert().calculate(ctx)
		if err != nil {
			return nil, "", err
		}
		open = open.with(volumeFlowPath, fastest*probe.Results.Tube.VolumeFlow/probe.Results.Tube.Velocity)
	}
	result, err := open.with("solve_for", excoil.Nothing).calculate(ctx)
	if isUnreachable(err) { // no coil could, so there is no margin to give
		result, err = rated(open).calculate(ctx)
	}
	if err == nil && slices.Contains(result.Flags, "reverse_heat_flow") {
		return nil, "", excoil.Errorf(excoil.Unreachable, "water.T_in_C", "makes heat flow the other way than a %s coil means it to, so no flow helps", v.module)
	}
	if err == nil && result.Results.Margin != nil && math.Abs(*result.Results.Margin) < met {
		return result, OK, nil
	}
	return result, Saturated, err
}

func rated(d draft) draft { return d.without("mode", "solve_for", "target") }

// inert is the coil with a trickle at the air's own temperature, which leaves the air as it is.
func (v valve) inert() draft {
	air, _ := v.number("air.T_in_C")
	liquid := map[string]any{"T_in_C": air, "mdot_kg_s": 1e-3}
	if air < 1 {
		liquid["glycol_pct"], liquid["glycol_type"], liquid["glycol_basis"] = 60, "ethylene", "volume"
	}
	return rated(v.draft).with("water", liquid)
}

// shutIfIdle returns the coil with no flow if the target asks for nothing, and otherwise nil.
func (v valve) shutIfIdle(ctx context.Context) (*excoil.Result, error) {
	air, _ := v.number("air.T_in_C")
	valid, idle := v.draft, false
	for _, path := range []string{"target.Q_total_W", "target.Q_sensible_W"} {
		if duty, ok := v.number(path); ok && duty == 0 {
			valid, idle = valid.with(path, 1), true
		}
	}
	for _, path := range []string{"target.air_T_out_C", "target.tube_T_out_C"} {
		if leaving, ok := v.number(path); ok && v.cooling*(air-leaving) <= 0 {
			idle = true
		}
	}
	wetBulb, byWetBulb := v.number("target.air_Twb_out_C")
	if !idle && !byWetBulb {
		return nil, nil
	}
	if err := valid.validate(); err != nil && !isUnreachable(err) {
		return nil, err
	}
	result, err := v.inert().calculate(ctx)
	const rounding = 1e-6
	if err != nil || byWetBulb && v.cooling*(result.Results.Air.TwbOut-wetBulb) > rounding {
		return nil, err
	}
	return v.shut(result)
}

// shut keeps the air side of an inert rating. With no flow, nothing has a leaving or a surface temperature.
func (v valve) shut(inert *excoil.Result) (*excoil.Result, error) {
	liquid, err := v.liquid("water")
	if err != nil {
		return nil, err
	}
	air := inert.Results.Air
	air.TOut, air.WOut, air.Condensate, air.Frost = air.TIn, air.WIn, 0, 0
	supply, _ := v.number("water.T_in_C")
	result := &excoil.Result{Module: inert.Module, Flags: []string{"dry"}, Results: excoil.Performance{
		SHR: math.NaN(), TSurfaceMin: math.NaN(), Air: air, Geometry: inert.Results.Geometry,
		Tube: excoil.TubeResult{TIn: supply, TOut: math.NaN()},
	}}
	if freezing, _ := liquid.Range(); air.TIn < freezing {
		message := fmt.Sprintf("The flow is shut off in air below the liquid's freezing point of %.1f °C: the coil will freeze.", freezing)
		result.Warnings = []excoil.Warning{{Code: "freezing", Field: "air.T_in_C", Message: message}}
		result.Flags = append(result.Flags, "freezing")
	}
	return result, nil
}
