package rating

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

// The ranges that SIZING searches are those that the schema admits.
const (
	fewestFins, mostFins      = 0.5, 100
	shortestTube, longestTube = 0.01, 100
)

// sizingTolerance leaves room for the error of the search for the flow within it.
const sizingTolerance = 3 * engine.Tolerance

// size meets the target with a continuous unknown.
func (j *Job) size(ctx context.Context) error {
	v := j.variable()
	if j.flowIsImplied() && j.meetAtImpliedFlow(ctx, v) {
		return nil
	}
	err := j.meet(ctx, newSearch(v, j.Target, sizingTolerance), j.operate)
	miss, missed := errors.AsType[*numeric.MissError](err)
	switch {
	case !missed:
		return err
	case miss.Nearest.F < 0:
		return j.unreachable(j.Target, v.Describe(), miss.Wall)
	}
	j.Warn("target_exceeded", j.Target.Field, "The target is exceeded even with %s, where the search ends.", v.Describe())
	return nil
}

// flowIsImplied reports that the target duty and the outlet's state together fix the tube-side flow.
func (j *Job) flowIsImplied() bool {
	return j.Outlet != nil && j.Target.duty > 0
}

// rateImplied rates the coil at that flow. It then meets the target if it meets the outlet's state.
func (j *Job) rateImplied(ctx context.Context) error {
	j.Supply.MassFlow = j.Target.duty / j.roughChange(j.Outlet)
	j.Supply.Demand = func(in, out engine.Point) float64 { return j.Target.duty / math.Abs(j.Outlet.Leaving(out.P)-in.H) }
	defer func() { j.Supply.Demand = nil }()
	err := j.operate(ctx)
	if err == nil {
		j.Supply.MassFlow = j.solution.MassFlow
	}
	return err
}

// meetAtImpliedFlow sizes the coil with one search, in place of a search for the flow inside each step of another.
// Only that slower way can tell how near a coil comes to a target that it misses.
func (j *Job) meetAtImpliedFlow(ctx context.Context, v *Variable) (met bool) {
	s := newSearch(v, j.Outlet, engine.Tolerance)
	j.Leeway = s.leeway
	_, err := s.Root(j.misfitOf(ctx, s, j.rateImplied))
	if j.Leeway = nil; err != nil || math.Abs(j.Target.Progress(j.solution)-1) > numeric.Noise*sizingTolerance {
		j.Supply.MassFlow = 0
		return false
	}
	v.Guess = math.Exp(s.Start)
	return true
}

// warnOfAnotherFlow balances the sized coil afresh where its outlet is so pinched that several flows may give it.
func (j *Job) warnOfAnotherFlow(ctx context.Context) error {
	const distinct = 0.01
	faint := pinchedFlux
	if j.coil.Circuitry.Flow == excoil.Counter { // its outlet meets air that the flow has not changed
		faint /= 3
	}
	if !j.isPinched(faint) {
		return nil
	}
	fresh := j.fork(j.Segments)
	defer returnSolver(fresh.solver)
	fresh.Supply.MassFlow = 0
	if fresh.operate(ctx) == nil && math.Abs(fresh.solution.Heat/j.solution.Heat-1) > distinct {
		j.Warn("several_flows", j.Outlet.Field, "A flow of %.4g kg/s leaves in the same state, with a duty of %.5g W. A valve may settle at either, so choose other circuits.",
			fresh.solution.MassFlow, math.Abs(fresh.solution.Heat))
	}
	return ctx.Err()
}

func (j *Job) variable() *Variable {
	g := &j.coil.Geometry
	dimension := func(value *float64, least, usual, most, exponent float64) *Variable {
		return &Variable{
			Min: least, Max: most, Guess: cmp.Or(*value, usual), Exponent: exponent,
			Set:      func(x float64) { *value = min(max(x, least), most) },
			Describe: func() string { return fmt.Sprintf("%s %.4g", j.Unknown, *value) },
		}
	}
	switch j.Unknown { //nolint:exhaustive // The module describes the rest.
	case excoil.TubeLength:
		shortest, longest := shortestTube, float64(longestTube)
		if j.coil.Air.FaceVelocity == 0 && j.coil.Air.FanCurve == nil {
			j.loadAirFlow()
			perSpeed := j.Air.MassFlow * j.Air.Volume(j.Air.T, j.Air.W) / (float64(g.TubesPerRow) * g.PitchTransverse)
			shortest = min(max(shortest, 1.001*perSpeed/fastestFace), longest)
		}
		return dimension(&g.TubeLength, shortest, 1, longest, 0.6)
	case excoil.FPI:
		// Fins that fill more than nine tenths of their pitch only choke the air.
		thickness := g.FinThickness
		if frost := j.coil.Frost.Thickness; frost != nil {
			thickness += 2 * *frost
		}
		return dimension(&g.FPI, fewestFins, 12, max(min(mostFins, 0.9*excoil.Inch/thickness), fewestFins), 0.4)
	case excoil.TubeFlow:
		j.loadGeometry()
		return j.tubeFlow(j.Target)
	}
	return j.Drive
}
