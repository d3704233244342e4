// Package steam rates and sizes steam heating coils.
//
// Each circuit draws the steam that it condenses, and its condensate leaves saturated.
package steam

import (
	"context"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/rating"
)

// Input is a steam coil and its service.
type Input struct {
	Mode     excoil.Mode    `json:"mode,omitzero" check:"enum=RATING|SIZING" default:"RATING" doc:"RATING finds the duty of a given coil. SIZING varies solve_for to meet steam.Q_target_W."`
	SolveFor excoil.Unknown `json:"solve_for,omitzero" check:"enum=rows|tube_length_m|fpi|P_steam_kPa|none" doc:"What SIZING varies; its given value is only a first guess. Default: rows, the fewest that reach the target. With none, the coil is rated as it stands and margin_pct may be negative."`
	excoil.Coil
	Steam Steam `json:"steam" check:"required" doc:"The steam at the coil's inlet."`
}

// Steam is the supply at the coil's inlet.
type Steam struct {
	GaugeKPa  *float64 `json:"P_steam_kPa,omitzero" check:"min=-120,max=10000" doc:"Gauge pressure, over the air's; 0 and vacuum are valid. Required unless SIZING solves for it."`
	Superheat *float64 `json:"superheat_K,omitzero" check:"min=0,max=300" default:"0" doc:"Above the saturation temperature."`
	QTarget   float64  `json:"Q_target_W,omitzero" check:"gt=0" doc:"The duty that SIZING must reach."`
}

const pressureField = "steam.P_steam_kPa"

// Calculate rates or sizes the coil. It fails with an [*excoil.Error].
func Calculate(ctx context.Context, in Input) (*excoil.Result, error) {
	job := begin(&in)
	return job.Run(ctx, func(r *excoil.Performance) {
		r.Tube.SteamGauge = new(gauge(job, job.Supply.Pressure))
		if job.Unknown != excoil.SteamPressure {
			*r.Tube.SteamGauge = *in.Steam.GaugeKPa
		}
		warn(job, r)
	})
}

// Validate lists every fault that [Calculate] would refuse the input for, without calculating.
func Validate(in Input) error { return begin(&in).Err() }

func gauge(job *rating.Job, absolute float64) float64 { return (absolute - job.Air.P) / 1e3 }

func begin(in *Input) *rating.Job {
	job := rating.Begin(excoil.Steam, in, &in.Coil, &in.Mode, in.SolveFor)
	s, table := &in.Steam, fluid.Steam()
	job.InletField, job.FlowField = pressureField, pressureField
	job.Supply.Table, job.Supply.Feed = table, engine.Trapped
	switch sizing := job.Mode == excoil.Sizing; {
	case sizing && s.QTarget == 0:
		job.Refuse("steam.Q_target_W", "is required, as the duty to reach")
	case sizing:
		job.Target = job.DutyGoal("steam.Q_target_W", s.QTarget)
	case s.QTarget != 0:
		job.OnlyIn(excoil.Sizing, "steam.Q_target_W")
	}
	if s.GaugeKPa == nil && job.Unknown != excoil.SteamPressure {
		job.Refuse(pressureField, "is required, unless SIZING solves for it")
	}
	if !job.AirKnown() || !job.Sound("steam") {
		return job
	}

	var isobar fluid.Isobar
	admit := func() {
		table.Isobar(job.Supply.Pressure, &isobar)
		job.Supply.Enthalpy = isobar.HVapor
		if *s.Superheat > 0 {
			job.Supply.Enthalpy, _ = isobar.EnthalpyAtTemperature(isobar.Vapor.T + *s.Superheat)
		}
	}
	if s.GaugeKPa != nil {
		job.Supply.Pressure = job.Air.P + 1e3**s.GaugeKPa
	}
	if job.Unknown == excoil.SteamPressure {
		job.VaryDewPoint(job.Air.T, table.TMax-*s.Superheat, func(_, pressure float64) string {
			return fmt.Sprintf("P_steam_kPa %.4g", gauge(job, pressure))
		}, admit)
		return job
	}
	admit()
	switch saturation := isobar.Vapor.T; {
	case !table.Covers(job.Supply.Pressure):
		job.RefuseAs(excoil.OutOfRange, pressureField, "is outside the steam data, %.1f to %.0f kPa gauge",
			gauge(job, table.PMin), math.Floor(gauge(job, table.PMax)))
	case saturation+*s.Superheat > table.TMax:
		job.RefuseAs(excoil.OutOfRange, "steam.superheat_K", "takes the steam past %g °C, where its data end", table.TMax)
	case saturation <= job.Air.T+0.01:
		job.Refuse(pressureField, "condenses at %.1f °C, which cannot heat air at %g °C", saturation, job.Air.T)
	}
	return job
}

func warn(job *rating.Job, r *excoil.Performance) {
	lowest := math.Inf(1)
	for _, c := range r.Circuits {
		lowest = min(lowest, c.POut)
	}
	stalls := lowest <= job.Air.P
	if stalls {
		job.Warn("steam_stall", pressureField, "The outlet is at %.1f kPa gauge, so no pressure drives the condensate through the trap. "+
			"The coil will stall and flood without a vacuum breaker and a drop to the trap, or a pumped return.", gauge(job, lowest))
	}
	switch {
	case job.Air.T < 0 && stalls:
		job.Warn("freezing", "air.T_in_C", "Air at %g °C will freeze any condensate that does not drain, and nothing drives it out.", job.Air.T)
	case job.Air.T < 0:
		job.Warn("freezing", "air.T_in_C", "Air at %g °C can freeze the condensate when a control valve throttles the steam.", job.Air.T)
	}
}
