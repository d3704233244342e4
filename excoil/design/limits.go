package design

import (
	"github.com/coilworks/coilworks/excoil"
)

// Limits are what a design must stay within. One that is zero does not apply.
type Limits struct {
	AirDrop      float64 `json:"air_dP_max_Pa,omitzero" check:"gt=0" doc:"The most air-side pressure drop."`
	TubeDrop     float64 `json:"tube_dP_max_Pa,omitzero" check:"gt=0" doc:"The most tube-side pressure drop."`
	FaceVelocity float64 `json:"v_face_max_m_s,omitzero" check:"gt=0" doc:"The highest face velocity."`
	SlowestTube  float64 `json:"tube_velocity_min_m_s,omitzero" check:"min=0" doc:"The lowest tube.velocity_m_s."`
	FastestTube  float64 `json:"tube_velocity_max_m_s,omitzero" check:"gt=0" doc:"The highest tube.velocity_m_s."`
	Depth        float64 `json:"depth_max_m,omitzero" check:"gt=0" doc:"The greatest depth of the fins along the air flow."`
}

// Breach is a limit that a coil breaks.
type Breach struct {
	// Limit is the field's name in [Limits], or "target".
	Limit   string  `json:"limit"`
	Allowed float64 `json:"allowed"`
	Value   float64 `json:"value"`
	// excess is the ratio by which it is broken, less 1. It is 0 for no breach.
	excess float64
}

// worst gives the limit that a coil breaks by the largest ratio.
func (l Limits) worst(r *excoil.Performance) (worst Breach) {
	for _, b := range [...]Breach{
		{"air_dP_max_Pa", l.AirDrop, r.Air.PressureDrop, r.Air.PressureDrop / l.AirDrop},
		{"tube_dP_max_Pa", l.TubeDrop, r.Tube.PressureDrop, r.Tube.PressureDrop / l.TubeDrop},
		{"v_face_max_m_s", l.FaceVelocity, r.Air.FaceVelocity, r.Air.FaceVelocity / l.FaceVelocity},
		{"tube_velocity_min_m_s", l.SlowestTube, r.Tube.Velocity, l.SlowestTube / r.Tube.Velocity},
		{"tube_velocity_max_m_s", l.FastestTube, r.Tube.Velocity, r.Tube.Velocity / l.FastestTube},
		{"depth_max_m", l.Depth, r.Geometry.Depth, r.Geometry.Depth / l.Depth},
	} {
		const rounding = 1e-9
		if b.excess--; b.Allowed > 0 && b.excess > max(worst.excess, rounding) {
			worst = b
		}
	}
	return worst
}
