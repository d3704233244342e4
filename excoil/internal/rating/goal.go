package rating

import (
	"fmt"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
)

// Goal is a result that a search must reach.
type Goal struct {
	Field string
	// Progress is 0 for a coil that does nothing, and 1 at the goal.
	Progress func(*engine.Solution) float64
	// Reached words what a solution achieves, such as "12000 W".
	Reached func(*engine.Solution) string
	// Leaving marks a goal on the tube side's outlet, and gives the enthalpy that meets it at a pressure.
	Leaving func(pressure float64) float64
	// duty is that of a goal on the total duty.
	duty float64
}

// goalOn returns the goal of moving a measure from its value with no coil to a target.
func goalOn(field, unit string, idle, target float64, measure func(*engine.Solution) float64) *Goal {
	return &Goal{
		Field:    field,
		Progress: func(s *engine.Solution) float64 { return (measure(s) - idle) / (target - idle) },
		Reached:  func(s *engine.Solution) string { return fmt.Sprintf("%.6g %s", measure(s), unit) },
	}
}

// DutyGoal returns the goal of a total duty, in the direction in which the module works.
func (j *Job) DutyGoal(field string, watts float64) *Goal {
	goal := goalOn(field, "W", 0, watts, func(s *engine.Solution) float64 { return j.Direction() * s.Heat })
	goal.duty = watts
	return goal
}

// Direction is 1 where the tubes are meant to take heat from the air, and −1 where they give it.
func (j *Job) Direction() float64 {
	if j.Module == excoil.ChilledWater || j.Module == excoil.DXEvaporator {
		return 1
	}
	return -1
}
