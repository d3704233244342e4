package rating

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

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
		return excoil.Errorf(excoil.Unreachable, j.InletField,
			"makes heat flow the other way than a %s coil means it to, so %s cannot be reached", j.Module, goal.Field)
	}
	message := fmt.Sprintf("cannot be reached: the most that is possible is %s, with %s", goal.Reached(j.solution), at)
	if wall != nil {
		message += "; beyond that, " + j.explain(wall).Details[0].Message
	}
	return excoil.Errorf(excoil.Unreachable, goal.Field, "%s", message)
}
