// Package given turns the ways in which people state air and brine into those that package fluid takes.
package given

import (
	"fmt"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
)

// Humidity holds at most one measure of moisture. With none, the air is dry.
type Humidity struct{ RH, Twb, Tdp, W *float64 }

// Name gives the measure's field, from the names of the four in order.
func (h Humidity) Name(rh, twb, tdp, w string) string {
	switch {
	case h.RH != nil:
		return rh
	case h.Twb != nil:
		return twb
	case h.Tdp != nil:
		return tdp
	}
	return w
}

// Ratio gives the humidity ratio of air at the dry bulb t, or why there is no such air.
func (h Humidity) Ratio(air *fluid.Atmosphere, t float64) (float64, error) {
	var w float64
	switch {
	case h.Twb != nil && *h.Twb > t, h.Tdp != nil && *h.Tdp > t:
		return 0, fmt.Errorf("cannot exceed the dry bulb of %g °C", t)
	case h.RH != nil:
		w = air.RatioFromRelativeHumidity(t, *h.RH)
	case h.Twb != nil:
		w = air.RatioFromWetBulb(t, *h.Twb)
	case h.Tdp != nil:
		w, _ = air.Saturation(*h.Tdp)
	case h.W != nil:
		w = *h.W
	}
	// Tables of saturated air differ by a few parts in a thousand.
	const rounding = 1.005
	saturated, _ := air.Saturation(t)
	switch {
	case w < 0:
		return 0, fmt.Errorf("is below %.2f °C, the wet bulb of dry air", air.WetBulb(t, 0))
	case w > saturated*rounding:
		return 0, fmt.Errorf("is above saturation, which is %.5g kg/kg at %g °C", saturated, t)
	}
	return min(w, saturated), nil
}

// Liquid gives water or the brine that g describes, with its glycol's fraction by mass.
func Liquid(g excoil.Glycol) (liquid *fluid.Liquid, massFraction float64, err error) {
	if g.Percent == nil || *g.Percent == 0 {
		return fluid.Water(), 0, nil
	}
	massFraction = *g.Percent / 100
	if g.Basis == "volume" {
		massFraction = fluid.MassFraction(fluid.Glycol(g.Type), massFraction)
	}
	liquid, err = fluid.Brine(fluid.Glycol(g.Type), massFraction)
	return liquid, massFraction, err
}
