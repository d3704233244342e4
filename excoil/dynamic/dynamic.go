// Package dynamic turns a water or steam coil into a bond-graph component.
//
// The coil is cut into sections along its circuits. Each holds fluid and metal,
// and trades heat and moisture with the air that crosses it. The air side and the
// thermal masses come from the coil's geometry. The conductance between fluid and
// metal is fitted, flow by flow, so that the sections settle where the
// tube-by-tube rating does.
//
// Efforts are temperatures in °C and flows are heat in W, whatever the units of the case.
package dynamic

import (
	"context"
	"encoding/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
)

// Request is a case, and optionally a control loop to put its coil in.
type Request struct {
	Module string          `json:"module" check:"required,enum=chilled_water|hot_water|dry_cooler|steam" doc:"The kind of coil."`
	Inputs json.RawMessage `json:"inputs" check:"required" doc:"The coil and its design conditions, as for excoil_calculate. An object, not a string."`
	Units  modules.Units   `json:"units,omitzero" check:"enum=SI|IP" doc:"The units of the fit, the loop's settings, warnings and assumptions. The bond graphs are always in SI. Inputs may use either."`
	Loop   Loop            `json:"loop,omitzero" doc:"Also build a loop in which a valve and a PI controller hold a zone at its set point with this coil."`
}

// Result is a coil as a bond graph.
type Result struct {
	Component bondgraph.Component `json:"component" doc:"The coil. Its parameters are its inputs, and each may be set to an expression."`
	BGIF      *bondgraph.Document `json:"bgif" doc:"A model that runs the coil at the case's conditions, from its steady state."`
	Fit       Fit                 `json:"fit"`
	Loop      *LoopResult         `json:"loop,omitzero"`
	// Warnings are those of the rating at the design point, and then the fit's.
	Warnings    []excoil.Warning    `json:"warnings"`
	Assumptions []excoil.Assumption `json:"assumptions"`
}

// Fit says how closely the component's steady states follow the rating.
type Fit struct {
	Sections      int     `json:"sections"`
	Ratings       int     `json:"ratings" doc:"How many ratings the component was fitted to and checked against."`
	DesignError   float64 `json:"design_error_K" doc:"The larger error of the two leaving temperatures at the design point."`
	DutyError     float64 `json:"duty_error_pct" doc:"The largest error of the duty between 20 and 120 % of the fluid flow."`
	LeastFlow     float64 `json:"flow_min_pct" doc:"The least fluid flow that could be rated, as a share of the design flow."`
	MostFlow      float64 `json:"flow_max_pct"`
	MetalCapacity float64 `json:"metal_J_K" doc:"Heat capacity of fins, tubes and bends."`
	FluidCapacity float64 `json:"fluid_J_K" doc:"Heat capacity of what the tubes hold."`
}

// ToBGIF builds the component. A case in SIZING gives the coil that it solves for.
//
// The component settles within 0.1 K of the rating at the design point, and within 3 % of
// the rated duty from 20 to 120 % of the fluid flow. A coil for which it would not is
// refused as [excoil.NotConverged]. Every error is an [*excoil.Error].
func ToBGIF(ctx context.Context, r Request) (*Result, error) {
	if err := fault.Of(input.Check(&r)).Err(); err != nil {
		return nil, err
	}
	bench, err := newBench(ctx, r.Module, r.Inputs)
	if err != nil {
		return nil, err
	}
	m, fit, err := fitModel(ctx, bench)
	if err != nil {
		return nil, err
	}
	result := &Result{Component: m.component(), Fit: fit, Warnings: bench.warnings, Assumptions: bench.design.Assumptions}
	result.BGIF = m.atDesign(result.Component)
	if fit.LeastFlow > 100*leastPromised*1.01 || fit.MostFlow < 100*mostPromised/1.01 {
		result.Warnings = append(result.Warnings, narrowRange(fit))
	}
	if r.Loop != (Loop{}) {
		if result.Loop, err = newLoop(m, result.Component, r.Loop); err != nil {
			return nil, err
		}
	}
	return result, nil
}
