package rating

import (
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/given"
)

// Liquid is the tube side of a water coil or a dry cooler.
type Liquid struct {
	// Group is the name of the input that holds it.
	Group                string
	TIn, TOut            *float64
	MassFlow, VolumeFlow float64
	Glycol               excoil.Glycol
}

// fastestLiquid is a speed in the tubes, in m/s, past which a flow is a slip of the units.
const fastestLiquid = 50

// SupplyLiquid resolves a liquid's properties, state and flow, and the target for which its coil is sized.
func (j *Job) SupplyLiquid(l Liquid, target excoil.Target) {
	j.InletField, j.FlowField = l.Group+".T_in_C", l.Group+".mdot_kg_s"
	if l.VolumeFlow != 0 {
		j.FlowField = l.Group + ".Vdot_m3_s"
	}
	switch aims := target != (excoil.Target{}); {
	case aims && j.Mode != excoil.Sizing:
		j.OnlyIn(excoil.Sizing, "target")
	case !aims && j.Mode == excoil.Sizing:
		j.Refuse("target", "is required, with one of Q_total_W, Q_sensible_W, air_T_out_C, air_Twb_out_C or tube_T_out_C")
	case l.TOut != nil && target.TubeTOut != nil:
		j.Refuse("target.tube_T_out_C", "is fixed by %s.T_out_C already; give a flow there, or another target", l.Group)
	}
	liquid := j.mix(l.Group, l.Glycol)
	if liquid == nil || !j.Sound(j.InletField) {
		return
	}
	j.Supply.Liquid, j.Supply.Enthalpy = liquid, j.liquidEnthalpy(j.InletField, liquid, *l.TIn)
	entering, _ := liquid.At(j.Supply.Enthalpy)
	j.Supply.MassFlow = l.MassFlow + l.VolumeFlow*entering.Density
	if j.Network != nil && j.Unknown != excoil.TubeFlow && j.Sound("geometry") {
		bore := j.coil.Geometry.TubeOD - 2*j.coil.Geometry.TubeWall
		section := math.Pi / 4 * bore * bore * float64(j.Network.Feeds*j.Network.Repeats)
		if speed := j.Supply.MassFlow / (entering.Density * section); speed > fastestLiquid {
			j.RefuseAs(excoil.OutOfRange, j.FlowField, "means %.4g m/s in the tubes, past %d m/s", speed, fastestLiquid)
		}
	}
	if !j.AirKnown() {
		return
	}
	if l.TOut != nil && j.Sound(l.Group+".T_out_C") {
		j.FlowField = l.Group + ".T_out_C"
		j.Outlet = j.leavingLiquidGoal(j.FlowField, *l.TIn, *l.TOut)
	}
	if j.Mode == excoil.Sizing && j.Sound("target") {
		j.Target = j.liquidTarget(target, *l.TIn)
	}
}

func (j *Job) mix(group string, g excoil.Glycol) *fluid.Liquid {
	if !j.Sound(group + ".glycol") {
		return nil
	}
	switch plain := *g.Percent == 0; {
	case plain && g.Type != "":
		j.Note("The liquid is plain water, since %s.glycol_pct is 0.", group)
	case !plain && g.Type == "":
		j.Refuse(group+".glycol_type", "is required when glycol_pct is above 0: ethylene or propylene")
		return nil
	case !plain && g.Basis == "":
		Assume(j, group+".glycol_basis", "mass")
	}
	if *g.Percent > 0 && *g.Percent < 1 {
		j.Warn("suspect_input", group+".glycol_pct", "The liquid is all but plain water: glycol_pct is in percent, so 30 %% is 30 and not 0.3.")
	}
	liquid, _, err := given.Liquid(g)
	if err != nil {
		j.RefuseAs(excoil.OutOfRange, group+".glycol_pct", "%v", err)
	}
	return liquid
}

func (j *Job) liquidEnthalpy(field string, liquid *fluid.Liquid, t float64) float64 {
	switch freezing, hottest := liquid.Range(); {
	case t < freezing:
		j.RefuseAs(excoil.OutOfRange, field, "is below this liquid's freezing point, %.1f °C", freezing)
	case t > hottest:
		j.RefuseAs(excoil.OutOfRange, field, "is above %g °C, where this liquid's data end", hottest)
	}
	return liquid.Enthalpy(t)
}

func (j *Job) leavingLiquidGoal(field string, entering, leaving float64) *Goal {
	enthalpy := j.liquidEnthalpy(field, j.Supply.Liquid, leaving)
	j.requireBetween(field, leaving, entering, j.Air.T)
	goal := goalOn(field, "°C", entering, leaving, func(s *engine.Solution) float64 { return j.Supply.StateAt(s.Out).T })
	goal.Leaving = func(float64) float64 { return enthalpy }
	return goal
}

// requireBetween refuses a leaving temperature that the second law rules out.
func (j *Job) requireBetween(field string, leaving, entering, other float64) {
	if (leaving-entering)*(other-leaving) <= 0 {
		j.RefuseAs(excoil.Unreachable, field, "cannot be reached: it must lie between the entering %.4g °C and %.4g °C, the most that any coil could give", entering, other)
	}
}

func (j *Job) liquidTarget(t excoil.Target, tubeIn float64) *Goal {
	air := &j.Air
	switch {
	case t.QTotal != 0:
		return j.DutyGoal("target.Q_total_W", t.QTotal)
	case t.QSensible != 0:
		return goalOn("target.Q_sensible_W", "W", 0, t.QSensible, func(s *engine.Solution) float64 { return j.Direction()*s.Heat - s.Latent })
	case t.AirTOut != nil:
		j.requireBetween("target.air_T_out_C", *t.AirTOut, air.T, tubeIn)
		return goalOn("target.air_T_out_C", "°C", air.T, *t.AirTOut, func(s *engine.Solution) float64 { return s.Air.T })
	case t.AirTwbOut != nil:
		saturated, _ := air.Saturation(tubeIn)
		entering := air.WetBulb(air.T, air.W)
		j.requireBetween("target.air_Twb_out_C", *t.AirTwbOut, entering, air.WetBulb(tubeIn, min(air.W, saturated)))
		return goalOn("target.air_Twb_out_C", "°C", entering, *t.AirTwbOut, func(s *engine.Solution) float64 { return air.WetBulb(s.Air.T, s.Air.W) })
	}
	return j.leavingLiquidGoal("target.tube_T_out_C", tubeIn, *t.TubeTOut)
}

// WarnOfLiquid warns of slow, erosive, freezing and boiling liquid.
func (j *Job) WarnOfLiquid(r *excoil.Performance) {
	slowest, fastest := math.Inf(1), 0.0
	for i, p := range j.solution.Branches {
		if j.Network.Branches[i].Tubes == 0 {
			continue
		}
		flux := p.MassFlow / j.Core.FlowArea
		state, _ := j.Supply.Liquid.At(min(p.In.H, p.Out.H))
		slowest, fastest = min(slowest, flux*j.Core.Bore/state.Viscosity), max(fastest, flux/state.Density)
	}
	switch {
	case slowest < correlation.LaminarReynolds:
		j.Warn("laminar_flow", j.FlowField, "Flow in the tubes is laminar, with Re down to %.0f, so heat transfer is poor and less certain. Fewer circuits would help.", slowest)
	case slowest < correlation.TurbulentReynolds:
		j.Warn("transitional_flow", j.FlowField, "Flow in the tubes is transitional, with Re down to %.0f, so capacity is sensitive to flow and less certain.", slowest)
	}
	if limit := erosionVelocity(j.coil.Geometry.TubeMaterial, max(r.Tube.TIn, r.Tube.TOut)); fastest > limit {
		j.Warn("erosive_velocity", j.FlowField, "The liquid runs at up to %.2f m/s, and more than %.1f m/s can erode these tubes. More circuits would slow it.", fastest, limit)
	}
	const pastAnyPump = 1e6
	if r.Tube.PressureDrop > pastAnyPump {
		j.Warn("suspect_input", j.FlowField, "The liquid loses %.4g Pa, far more than a coil's pump gives. Check the flow and the circuits.", r.Tube.PressureDrop)
	}
	switch freezing, _ := j.Supply.Liquid.Range(); {
	case r.TSurfaceMin < freezing:
		j.Warn("freezing", j.InletField, "The tubes get as cold as %.1f °C, so the liquid, which freezes at %.1f °C, can ice up on their walls.", r.TSurfaceMin, freezing)
	case j.Air.T < freezing:
		j.Warn("freezing", "air.T_in_C", "The air is below the liquid's freezing point of %.1f °C: the coil will freeze if its flow drops or stops.", freezing)
	}
	if hottest := max(r.Tube.TIn, r.Tube.TOut); hottest > 100 {
		j.Note("The liquid reaches %.0f °C, and is taken to be under enough pressure not to boil.", hottest)
	}
}

// erosionVelocity follows BS 6700 for copper: 3 m/s up to 50 °C, falling to 2 m/s at 90 °C.
// The harder metals keep 3 m/s, and a metal that is not named is treated as copper.
func erosionVelocity(m excoil.Material, hottest float64) float64 {
	if m == excoil.Cupronickel || m == excoil.Steel || m == excoil.Stainless {
		return 3
	}
	return 3 - min(max((hottest-50)/40, 0), 1)
}
