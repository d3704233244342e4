package design

import (
	"cmp"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/given"
	"github.com/coilworks/coilworks/excoil/properties"
)

// HeatBalance compares the duties that a test's own measurements give for the two sides.
type HeatBalance struct {
	Air  float64 `json:"Q_air_W"`
	Tube float64 `json:"Q_tube_W"`
	// Gap is the air's duty less the tubes', in percent of their mean.
	Gap float64 `json:"gap_pct"`
}

// mostImbalance is the gap, in percent, past which a point is called into doubt.
const mostImbalance = 5

// measured returns a measurement in SI, or nil.
func (t *test) measured(path string) *float64 {
	for _, r := range t.readings {
		if r.path == path {
			return new(r.unit.ToSI(r.value))
		}
	}
	return nil
}

// balance takes only the entering states, the given flows and the outlet pressure from the rating.
func (t *test) balance(r *excoil.Performance) *HeatBalance {
	air, tube := t.airDuty(r), t.tubeDuty(r)
	if total := t.measured("Q_total_W"); tube == nil {
		tube = total
	} else if air == nil {
		air = total
	}
	if air == nil || tube == nil || *air+*tube <= 0 {
		return nil
	}
	return &HeatBalance{*air, *tube, 200 * (*air - *tube) / (*air + *tube)}
}

// airDuty needs the leaving dry bulb, and from a wet coil the humidity too.
func (t *test) airDuty(r *excoil.Performance) *float64 {
	const cpWater = 4186 // J/(kg·K)
	a, leaving := &r.Air, t.measured("air.T_out_C")
	humidity := given.Humidity{
		RH: t.measured("air.RH_out"), Twb: t.measured("air.Twb_out_C"), Tdp: t.measured("air.Tdp_out_C"), W: t.measured("air.W_out_kg_kg"),
	}
	if leaving == nil || t.has("air.fan_curve") || humidity == (given.Humidity{}) && r.WetFraction > 0 {
		return nil
	}
	w := a.WIn
	if humidity != (given.Humidity{}) && r.QToAir < 0 {
		var err error
		if w, err = humidity.Ratio(new(fluid.NewAtmosphere(a.Pressure)), *leaving); err != nil {
			return nil
		}
	}
	gain := fluid.AirEnthalpy(*leaving, w) - fluid.AirEnthalpy(a.TIn, a.WIn) + (a.WIn-w)*cpWater**leaving
	return new(a.MassFlow * gain * math.Copysign(1, r.QToAir))
}

// tubeDuty needs a flow that was given or measured, and a measurement of the leaving state.
func (t *test) tubeDuty(r *excoil.Performance) *float64 {
	flow := t.measured("tube.mdot_kg_s")
	for _, path := range []string{massFlowPath, volumeFlowPath, "fluid.mdot_kg_s", "fluid.Vdot_m3_s", "ref.mdot_ref_kg_s"} {
		if flow == nil && t.has(path) {
			flow = &r.Tube.MassFlow
		}
	}
	loss := t.enthalpyLoss(&r.Tube)
	if flow == nil || loss == nil {
		return nil
	}
	return new(*flow * *loss * math.Copysign(1, r.QToAir))
}

func (t *test) enthalpyLoss(tube *excoil.TubeResult) *float64 {
	leaving := t.measured("tube.T_out_C")
	switch {
	case tube.TwoPhaseResult == nil:
		group := "water"
		if t.module == string(excoil.DryCooler) {
			group = "fluid"
		}
		if fixed, ok := t.number(group + ".T_out_C"); ok {
			leaving = cmp.Or(leaving, &fixed)
		}
		liquid, err := t.liquid(group)
		if leaving == nil || err != nil {
			return nil
		}
		return new(liquid.Enthalpy(tube.TIn) - liquid.Enthalpy(*leaving))
	case t.module == string(excoil.Steam), t.text("mode") == string(excoil.Balance):
		return new(tube.HIn - tube.HOut) // the inputs fix the leaving state
	}
	outlet := properties.Query{Fluid: t.text("ref.refrigerant"), P: tube.POut}
	beyond := func(quality float64, by float64) *float64 {
		saturated, err := properties.Lookup(properties.Query{Fluid: outlet.Fluid, P: outlet.P, X: &quality})
		if err != nil {
			return nil
		}
		return new(saturated.T + by)
	}
	if superheat := t.measured("tube.superheat_K"); superheat != nil && *superheat > 0 {
		leaving = beyond(1, *superheat)
	} else if subcooling := t.measured("tube.subcooling_K"); subcooling != nil && *subcooling > 0 {
		leaving = beyond(0, -*subcooling)
	} else if tube.XOut > 0 && tube.XOut < 1 {
		return nil // a temperature does not fix the state of two phases
	}
	outlet.T = leaving
	state, err := properties.Lookup(outlet)
	if err != nil {
		return nil
	}
	return new(tube.HIn - state.H)
}
