package rating

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/interp"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

const fanField = "air.fan_curve"

func (j *Job) checkFan() {
	curve := j.coil.Air.FanCurve
	switch {
	case j.Module == excoil.DryCooler:
		j.Refuse(fanField, "is not for a dry cooler, whose air flow must be given: use Vdot_m3_s or v_face_m_s")
	case j.Sound(fanField):
		for i := 1; i < len(curve); i++ {
			if *curve[i].VolumeFlow <= *curve[i-1].VolumeFlow {
				j.Refuse(fmt.Sprintf("%s[%d].Vdot_m3_s", fanField, i), "must be above the flow of the point before it")
			}
		}
	}
}

// rideFan finds the air flow at which the coil takes all the pressure that the fan has.
func (j *Job) rideFan(ctx context.Context) error {
	if j.fanSearch == nil {
		j.fanSearch = j.newFanSearch()
	}
	err := j.meet(ctx, j.fanSearch, j.feed)
	miss, missed := errors.AsType[*numeric.MissError](err)
	switch {
	case !missed:
		return err
	case miss.Wall != nil:
		return miss.Wall
	}
	return excoil.Errorf(excoil.OutOfRange, fanField, "does not meet the coil's own curve: %s", j.fanSearch.Reached(j.solution))
}

func (j *Job) newFanSearch() *search {
	points := j.coil.Air.FanCurve
	flows, pressures := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		flows[i], pressures[i] = *p.VolumeFlow, *p.Pressure
	}
	var fan interp.PiecewiseLinear
	_ = fan.Fit(flows, pressures) // it fails only on what checkFan refuses

	var flow float64
	most := flows[len(flows)-1]
	return newSearch(&Variable{
		// Starting high finds the stable one of two crossings on a curve with a dip.
		Min: max(flows[0], 1e-4*most), Max: most, Guess: 0.8 * most, Exponent: 2,
		Set: func(volume float64) { flow, j.Air.MassFlow = volume, volume/j.Air.Volume(j.Air.T, j.Air.W) },
	}, &Goal{
		Progress: func(s *engine.Solution) float64 {
			return 2 * s.Air.PressureDrop / (s.Air.PressureDrop + fan.Predict(flow))
		},
		Reached: func(s *engine.Solution) string {
			return fmt.Sprintf("at %.4g m³/s the coil needs %.4g Pa and the fan gives %.4g Pa", flow, s.Air.PressureDrop, fan.Predict(flow))
		},
	}, 2*engine.Tolerance)
}
