package rating

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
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

// Variable is a positive quantity that a search varies.
type Variable struct {
	Min, Max, Guess float64
	// Exponent is a guess at the power of it that the goal's progress follows.
	Exponent float64
	Set      func(float64)
	// Describe words the present value, such as "fpi 14".
	Describe func() string
}

// search meets one goal with one variable, and remembers where, for the next time.
type search struct {
	numeric.Search
	*Variable
	*Goal
}

func newSearch(v *Variable, goal *Goal, tolerance float64) *search {
	return &search{Variable: v, Goal: goal, Search: numeric.Search{
		Lo: math.Log(v.Min), Hi: math.Log(v.Max), Start: math.Log(v.Guess),
		Slope: v.Exponent, Tolerance: tolerance, Undefined: isUnworkable,
	}}
}

// isUnworkable tells a coil that cannot run from a calculation that must stop.
func isUnworkable(err error) bool {
	return !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

// meet runs a search, and leaves the job at its solution. When the goal is out of
// reach it leaves the job at the nearest miss, and returns a [*numeric.MissError].
func (j *Job) meet(ctx context.Context, s *search, rate func(context.Context) error) error {
	misfit, outer := j.misfitOf(ctx, s, rate), j.Leeway
	defer func() { j.Leeway = outer }()
	j.Leeway = s.leeway
	_, err := s.Root(misfit)
	if err == nil || !isUnworkable(err) {
		return err
	}
	// Rough ratings can mislead a search, so a failure counts only when exact ones confirm it.
	j.Leeway = nil
	_, err = s.Root(misfit)
	if miss, ok := errors.AsType[*numeric.MissError](err); ok {
		if _, err := misfit(miss.Nearest.X); err != nil {
			return err
		}
	}
	return err
}

// misfitOf is the logarithm of the progress as a function of that of the variable, which is close to a straight line.
func (j *Job) misfitOf(ctx context.Context, s *search, rate func(context.Context) error) func(float64) (float64, error) {
	j.searches++
	number := j.searches
	return func(x float64) (float64, error) {
		s.Set(math.Exp(x))
		j.Trial = engine.Trial{Search: number, At: x}
		if err := rate(ctx); err != nil {
			return 0, err
		}
		const least = 1e-9 // below it the logarithm is mirrored, so that negative progress keeps its order
		progress := s.Progress(j.solution)
		return math.Log(max(progress, least)) - math.Log(max(2-progress/least, 1)), nil
	}
}

// leeway asks for no more accuracy than tells how far off the goal is.
func (g *Goal) leeway(s *engine.Solution) float64 { return 0.2 * math.Abs(g.Progress(s)-1) }

// unreachable words a miss at which the job now stands.
func (j *Job) unreachable(goal *Goal, at string, wall error) *excoil.Error {
	if j.Direction()*j.solution.Heat < 0 {
		return excoil.NewError(excoil.Unreachable, excoil.Detail{Field: j.InletField,
			Message: fmt.Sprintf("makes heat flow the other way than a %s coil means it to, so %s cannot be reached", j.Module, goal.Field)})
	}
	message := fmt.Sprintf("cannot be reached: the most that is possible is %s, with %s", goal.Reached(j.solution), at)
	if wall != nil {
		message += "; beyond that, " + j.explain(wall).Details[0].Message
	}
	return excoil.NewError(excoil.Unreachable, excoil.Detail{Field: goal.Field, Message: message})
}

// operate rates the coil as it stands, and finds whichever of its flows are not given.
func (j *Job) operate(ctx context.Context) error {
	j.loadGeometry()
	if j.coil.Air.FanCurve != nil {
		return j.rideFan(ctx)
	}
	return j.feed(ctx)
}

// feed rates the coil at the tube-side flow that meets the job's Outlet, where it has one.
func (j *Job) feed(ctx context.Context) error {
	if j.Outlet == nil {
		return j.rate(ctx)
	}
	if j.flowSearch == nil {
		j.flowSearch = newSearch(j.tubeFlow(j.Outlet), j.Outlet, engine.Tolerance)
	}
	err := j.meet(ctx, j.flowSearch, j.rate)
	if miss, ok := errors.AsType[*numeric.MissError](err); ok {
		return j.unreachable(j.Outlet, j.flowSearch.Describe(), miss.Wall)
	}
	return err
}

// tubeFlow is the tube side's mass flow, from a trickle to more than any tube would stand.
func (j *Job) tubeFlow(goal *Goal) *Variable {
	const leastFlux, usualFlux, mostFlux = 0.01, 800, 10e3 // kg/m²s
	section := j.Core.FlowArea * float64(j.Network.Feeds*j.Network.Repeats)
	v := &Variable{
		Min: leastFlux * section, Max: mostFlux * section, Guess: usualFlux * section, Exponent: 0.3,
		Set:      func(flow float64) { j.Supply.MassFlow = flow },
		Describe: func() string { return fmt.Sprintf("a tube-side flow of %.4g kg/s", j.Supply.MassFlow) },
	}
	if goal.Leaving != nil {
		v.Guess, v.Exponent = j.roughDuty()/j.roughChange(goal), -0.7
	}
	if j.Supply.MassFlow > 0 {
		v.Guess = j.Supply.MassFlow
	}
	return v
}

// roughChange is the size of the change in enthalpy that meets a goal on the outlet, were no pressure lost.
func (j *Job) roughChange(goal *Goal) float64 {
	return math.Abs(goal.Leaving(j.Supply.Pressure) - j.Supply.InletEnthalpy(j.Supply.Pressure))
}

// roughDuty is a first guess, from a typical coefficient and the air's enthalpy.
func (j *Job) roughDuty() float64 {
	const typicalCoefficient = 35 // W/m²K, overall
	air, tube := &j.Air, j.Supply.Temperature()
	area := j.Core.OuterArea * j.Core.TubeLength * float64(j.Core.Rows*j.Core.TubesPerRow)
	ntu := typicalCoefficient * area / (air.MassFlow * fluid.CpDryAir)
	saturated, _ := air.Saturation(tube)
	drive := math.Abs(air.T-tube)*fluid.CpDryAir + max(air.W-saturated, 0)*fluid.LatentHeat/2
	return air.MassFlow * max(drive, 1) * -math.Expm1(-ntu)
}
