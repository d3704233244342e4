package properties

import (
	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/given"
	"github.com/coilworks/coilworks/internal/input"
)

// Humidity is what air adds to a [State]. Below 0 °C, saturation is over ice.
type Humidity struct {
	RH  float64 `json:"RH"`
	Twb float64 `json:"Twb_C"`
	// Tdp stops at -100 °C, which dry air reports.
	Tdp float64 `json:"Tdp_C"`
	W   float64 `json:"W_kg_kg"`
	// Volume is per kg of dry air.
	Volume float64 `json:"v_m3_kg"`
}

// The pressures at which coils are rated, in Pa.
const minAirPressure, maxAirPressure = 40e3, 120e3

func (q *Query) checkAir() []input.Problem {
	problems := q.takes([]string{"P_Pa", "T_C"}, "RH", "Twb_C", "Tdp_C", "W_kg_kg")
	if q.RH == nil && q.Twb == nil && q.Tdp == nil && q.W == nil {
		problems = append(problems, input.Problem{Field: "RH", Message: "one of RH, Twb_C, Tdp_C or W_kg_kg is required"})
	}
	return problems
}

func (q *Query) air() (*State, error) {
	t := *q.T
	if q.P < minAirPressure || q.P > maxAirPressure {
		return nil, excoil.Errorf(excoil.OutOfRange, "P_Pa", "air has data from %g to %g Pa, not at %g", minAirPressure, maxAirPressure, q.P)
	}
	if t < fluid.MinAirTemperature || t > fluid.MaxAirTemperature {
		return nil, excoil.Errorf(excoil.OutOfRange, "T_C", "air has data from %d to %d °C, not at %g", fluid.MinAirTemperature, fluid.MaxAirTemperature, t)
	}
	air := fluid.NewAtmosphere(q.P)
	w, err := q.humidityRatio(&air)
	if err != nil {
		return nil, err
	}
	s := &State{Fluid: Air, P: q.P, H: fluid.AirEnthalpy(t, w), Humidity: &Humidity{
		RH:     givenOr(q.RH, min(air.RelativeHumidity(t, w), 1)),
		Twb:    givenOr(q.Twb, min(air.WetBulb(t, w), t)),
		Tdp:    givenOr(q.Tdp, min(air.DewPoint(w), t)),
		W:      w,
		Volume: air.Volume(t, w),
	}}
	s.setPhase(air.State(t, w))
	return s, nil
}

func (q *Query) humidityRatio(air *fluid.Atmosphere) (float64, error) {
	humidity := given.Humidity{RH: q.RH, Twb: q.Twb, Tdp: q.Tdp, W: q.W}
	field := humidity.Name("RH", "Twb_C", "Tdp_C", "W_kg_kg")
	w, err := humidity.Ratio(air, *q.T)
	switch {
	case err != nil:
		return 0, excoil.Errorf(excoil.InvalidInput, field, "%v", err)
	case w > fluid.MaxHumidityRatio:
		return 0, excoil.Errorf(excoil.OutOfRange, field, "is more vapour than air at %g Pa can hold", air.P)
	}
	return w, nil
}

// givenOr returns a value as it was asked for, without the rounding of a round trip.
func givenOr(asked *float64, found float64) float64 {
	if asked != nil {
		return *asked
	}
	return found
}
