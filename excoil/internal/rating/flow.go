package rating

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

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
	if j.Outlet == nil || j.Supply.Demand != nil {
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
