// Package dx holds what the evaporator and the condenser share.
package dx

import (
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/rating"
	"github.com/coilworks/coilworks/excoil/refrigerant"
)

// Refrigerant is what the inputs of an evaporator and a condenser have in common.
type Refrigerant struct {
	Name              string
	MassFlow, QTarget float64
	// DewPoint or Pressure fixes the pressure; their fields are named for errors.
	DewPoint                     *float64
	Pressure                     float64
	DewPointField, PressureField string
	// Margin is the superheat or the subcooling, and Usual its default in SIZING.
	Margin      *float64
	MarginField string
	Usual       float64
}

// Supply resolves the fluid, its pressure and what the mode asks of its
// flow. It fills r.Margin where the flow is to be found, and reports whether the fluid is known.
func Supply(j *rating.Job, r *Refrigerant) bool {
	j.InletField, j.FlowField, j.Supply.MassFlow = r.DewPointField, "ref.mdot_ref_kg_s", r.MassFlow
	if r.Pressure != 0 {
		j.InletField = r.PressureField
	} else if r.DewPoint == nil && j.Unknown != excoil.SaturationTemp {
		j.Refuse(r.DewPointField, "give one of %s or %s, unless SIZING solves for T_sat", r.DewPointField, r.PressureField)
	}
	checkMode(j, r)
	if !j.Sound("ref.refrigerant") {
		return false
	}
	chosen, err := refrigerant.Lookup(r.Name)
	if err != nil {
		j.Refuse("ref.refrigerant", "%v", err)
		return false
	}
	table := chosen.Table()
	j.Supply.Table, j.Supply.Pressure = table, r.Pressure
	j.Supply.Hydrocarbon = chosen.Hydrocarbon()
	if metal := j.TubeMaterial(); chosen.Name == "R717" && (metal == excoil.Copper || metal == excoil.Cupronickel) {
		j.Warn("incompatible_material", "geometry.tube_material", "Ammonia attacks %s. Its coils have tubes of steel, stainless or aluminum.", metal)
	}
	switch {
	case !j.Sound(r.DewPointField, r.PressureField):
	case r.DewPoint != nil:
		var ok bool
		if j.Supply.Pressure, ok = table.DewPressure(*r.DewPoint); !ok {
			coldest, hottest := rating.DewRange(table)
			j.RefuseAs(excoil.OutOfRange, r.DewPointField, "is outside the dew points of %s's data, %.1f to %.1f °C", table.Name, coldest, hottest)
		}
	case r.Pressure != 0:
		checkPressure(j, r.PressureField, table, r.Pressure)
	}
	return true
}

func checkPressure(j *rating.Job, field string, table *fluid.Table, pressure float64) {
	covered := fmt.Sprintf("%.0f to %.0f Pa", math.Ceil(table.PMin), math.Floor(table.PMax))
	lowest, highest, gasCooler := table.SupercriticalRange()
	if gasCooler = gasCooler && j.Module == excoil.DXCondenser; gasCooler {
		covered += fmt.Sprintf(", and %.0f to %.0f Pa as a gas cooler", lowest, highest)
	}
	if !table.Covers(pressure) || pressure > table.PMax && !gasCooler {
		j.RefuseAs(excoil.OutOfRange, field, "is outside the pressures of %s's data, %s", table.Name, covered)
	}
}

func checkMode(j *rating.Job, r *Refrigerant) {
	if r.QTarget != 0 && j.Mode != excoil.Sizing {
		j.OnlyIn(excoil.Sizing, "ref.Q_target_W")
	}
	if r.Margin != nil && r.MassFlow != 0 {
		j.Refuse(r.MarginField, "cannot stand beside ref.mdot_ref_kg_s, which makes it a result: RATING takes the flow, and BALANCE finds it")
	}
	switch j.Mode {
	case excoil.Rating:
		if r.MassFlow == 0 {
			j.Refuse("ref.mdot_ref_kg_s", "is required in RATING; mode BALANCE finds the flow from %s", r.MarginField)
		}
		r.Margin = nil
		return
	case excoil.Balance:
		if r.Margin == nil {
			j.Refuse(r.MarginField, "is required in BALANCE")
		}
	case excoil.Sizing:
		if r.QTarget == 0 {
			j.Refuse("ref.Q_target_W", "is required, as the duty to reach")
		}
		if r.MassFlow != 0 {
			j.Note("ref.mdot_ref_kg_s is not used: SIZING finds the flow.")
		}
		if r.Margin == nil {
			r.Margin = new(rating.Assume(j, r.MarginField, r.Usual))
		}
		j.Target = j.DutyGoal("ref.Q_target_W", r.QTarget)
	}
	j.FlowField = r.MarginField
}

// AimOutlet sets the goal of leaving a number of kelvin beyond saturation:
// above the dew point of an evaporator, or below the bubble point of a condenser.
func AimOutlet(j *rating.Job, field string, kelvin float64) {
	wanted := func(pressure float64) float64 {
		var isobar fluid.Isobar
		j.Supply.Table.Isobar(pressure, &isobar)
		h, t := isobar.HVapor, isobar.Vapor.T+kelvin
		if j.Module == excoil.DXCondenser {
			h, t = isobar.HLiquid, isobar.Liquid.T-kelvin
		}
		if kelvin > 0 {
			h, _ = isobar.EnthalpyAtTemperature(t)
		}
		return h
	}
	j.Outlet = &rating.Goal{
		Field: field, Leaving: wanted,
		Progress: func(s *engine.Solution) float64 { return (s.Out.H - s.In.H) / (wanted(s.Out.P) - s.In.H) },
		Reached: func(s *engine.Solution) string {
			state := j.Supply.StateAt(s.Out)
			if beyond := state.Superheat + state.Subcooling; beyond > 0 && j.Direction()*s.Heat > 0 && (state.Quality == 1) == (j.Direction() > 0) {
				return fmt.Sprintf("%.3g K", beyond)
			}
			return fmt.Sprintf("a leaving quality of %.3g", state.Quality)
		},
	}
}
