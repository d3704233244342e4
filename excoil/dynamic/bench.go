package dynamic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
	"github.com/coilworks/coilworks/excoil/internal/given"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
)

// A bench rates the case's coil, as solved, away from its design point.
type bench struct {
	module   excoil.Module
	design   *excoil.Performance
	warnings []excoil.Warning
	liquid   *fluid.Liquid // nil for steam

	// inputs rate the coil once they are given its flows, and tube names the group of its fluid.
	inputs input.Tree
	tube   string
	// rated holds nil where the coil has no rating.
	rated map[trial]*excoil.Performance
}

// A trial gives the load and the air flow as shares of the design's. The load of
// a liquid is its flow, and that of steam is how much hotter than the air it condenses.
// The air is warmer than the design's by some kelvin.
type trial struct{ load, air, warmer float64 }

func atLoad(load float64) trial { return trial{load: load, air: 1} }

func newBench(ctx context.Context, module string, inputs json.RawMessage) (*bench, error) {
	result, err := modules.Calculate(ctx, module, inputs)
	if err != nil {
		return nil, err
	}
	d := &result.Results
	const leastDifference = 0.1 // K
	if math.Abs(d.Tube.TIn-d.Air.TIn) < leastDifference {
		return nil, excoil.Errorf(excoil.InvalidInput, "air.T_in_C", "is within %g K of the fluid, so there is no duty to fit a model to", leastDifference)
	}
	b := &bench{module: result.Module, design: d, warnings: result.Warnings, rated: map[trial]*excoil.Performance{atLoad(1): d}}

	m, _ := modules.Lookup(module) // it has just rated
	b.inputs = input.ParseTree(m.ToSI(inputs, m.Terms(modules.SI))).
		Without("mode", "solve_for", "target", "solver.tube_states", "steam.Q_target_W", "water.Vdot_m3_s", "water.T_out_C", "fluid.Vdot_m3_s").
		Without("air.Vdot_m3_s", "air.v_face_m_s", "air.Vdot_std_m3_s", "air.fan_curve", "air.RH_in", "air.Twb_in_C", "air.Tdp_in_C").
		With("geometry.rows", d.Geometry.Rows).With("geometry.tube_length_m", d.Geometry.TubeLength).With("geometry.fpi", d.Geometry.FPI).
		With("air.W_in_kg_kg", d.Air.WIn)
	if b.module == excoil.Steam {
		return b, nil
	}
	var liquids struct{ Water, Fluid excoil.Glycol }
	if err := json.Unmarshal(inputs, &liquids); err != nil {
		return nil, excoil.Errorf(excoil.InvalidInput, "", "%v", err)
	}
	if b.tube = "water"; b.module == excoil.DryCooler {
		b.tube = "fluid"
	}
	b.liquid, _, err = given.Liquid(cmp.Or(liquids.Water, liquids.Fluid))
	return b, err
}

// rate returns nil for a trial that has no rating, as when the liquid would freeze.
func (b *bench) rate(ctx context.Context, t trial) (*excoil.Performance, error) {
	if err := ctx.Err(); err != nil {
		return nil, excoil.Stopped(err)
	}
	if p, ok := b.rated[t]; ok {
		return p, nil
	}
	d := b.design
	tree := b.inputs.With("air.mdot_dry_kg_s", t.air*d.Air.MassFlow).With("air.T_in_C", d.Air.TIn+t.warmer)
	if b.liquid != nil {
		tree = tree.With(b.tube+".mdot_kg_s", t.load*d.Tube.MassFlow)
	} else {
		pressure, _ := fluid.Steam().DewPressure(fastmath.Lerp(d.Air.TIn, d.Tube.TSat, t.load))
		tree = tree.With("steam.P_steam_kPa", (pressure-d.Air.Pressure)/1e3)
	}
	inputs, _ := tree.JSON() // they were JSON
	result, err := modules.Calculate(ctx, string(b.module), inputs)
	if failure, ok := errors.AsType[*excoil.Error](err); ok && failure.Code != excoil.Timeout {
		b.rated[t] = nil
		return nil, nil //nolint:nilnil // no rating is an answer
	}
	if err != nil {
		return nil, err
	}
	b.rated[t] = &result.Results
	return &result.Results, nil
}

// metalCapacity is the heat capacity of fins, tubes and bends, in J/K.
func metalCapacity(g *excoil.GeometryResult) float64 {
	tube, fin := cmp.Or(g.TubeMaterial, excoil.Copper), cmp.Or(g.FinMaterial, excoil.Aluminum)
	return (g.Mass-g.FinMass)*specificHeats[tube] + g.FinMass*specificHeats[fin]
}

// specificHeats are in J/(kg·K), at room temperature.
var specificHeats = map[excoil.Material]float64{
	excoil.Aluminum: 900, excoil.Copper: 385, excoil.Cupronickel: 380, excoil.Steel: 470, excoil.Stainless: 500,
}
