package fluid

import (
	"fmt"
	"sync"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Glycol names the antifreeze in a brine.
type Glycol string

// The glycols that [Brine] knows.
const (
	Ethylene  Glycol = "ethylene"
	Propylene Glycol = "propylene"
)

// These three match tools/tables/liquids.py.
const (
	enthalpyScale   = 400e3
	richestMeasured = 0.6
	midFraction     = 0.3
)

const (
	hottestWater = 200
	hottestBrine = 100
)

// septic holds a polynomial's coefficients, constant first.
type septic [8]float64

// at takes u, u² and u⁴, which Estrin's scheme turns into a short chain of dependent operations.
func (c *septic) at(u, u2, u4 float64) float64 {
	return (c[0] + c[1]*u + (c[2]+c[3]*u)*u2) + (c[4]+c[5]*u+(c[6]+c[7]*u)*u2)*u4
}

// liquidFit holds polynomials in enthalpy over enthalpyScale. They give temperature over enthalpy,
// density, cp, viscosity to the power -1/4, and conductivity.
type liquidFit [5]septic

// Liquid is water or a glycol brine, taken as incompressible. Its enthalpy is zero at 0 °C.
type Liquid struct {
	fit               liquidFit
	freezing, hottest float64
	hMin, hMax        float64
}

var water = sync.OnceValue(func() *Liquid {
	l := &Liquid{fit: waterFit}
	l.setRange(0, hottestWater)
	return l
})

// Water returns liquid water from 0 to 200 °C: at 500 kPa, or saturated where that would boil.
func Water() *Liquid { return water() }

// Brine returns a mixture of water and glycol, from its freezing point to 100 °C. A fraction of 0 gives [Water].
//
// The data are Melinder's and end at 60 % by mass. They are continued along their tangent to 60 % by volume,
// which is 62.6 % of ethylene or 60.9 % of propylene glycol by mass, and keep the freezing point of 60 % by mass.
func Brine(g Glycol, massFraction float64) (*Liquid, error) {
	if massFraction == 0 {
		return Water(), nil
	}
	var fits []liquidFit
	var freezing []float64
	switch g {
	case Ethylene:
		fits, freezing = ethyleneFit[:], ethyleneFreezing[:]
	case Propylene:
		fits, freezing = propyleneFit[:], propyleneFreezing[:]
	default:
		return nil, fmt.Errorf("unknown glycol %q: use %q or %q", g, Ethylene, Propylene)
	}
	if richest := MassFraction(g, 0.6); !(massFraction > 0 && massFraction <= richest) {
		return nil, fmt.Errorf("%s glycol at %.4g %% by mass is outside the data, which run from 0 to %.2f %% (60 %% by volume)",
			g, 100*massFraction, 100*richest)
	}

	l := new(Liquid)
	x, power := massFraction/midFraction-1, 1.0
	for i := range fits {
		for quantity := range l.fit {
			for term, c := range &fits[i][quantity] {
				l.fit[quantity][term] += power * c
			}
		}
		power *= x
	}
	t := 0.0
	x, power = min(massFraction, richestMeasured)/midFraction-1, 1
	for _, c := range freezing {
		t += power * c
		power *= x
	}
	l.setRange(min(t, 0), hottestBrine)
	return l, nil
}

// MassFraction converts a glycol's fraction by volume, measured at 20 °C before mixing, to its fraction by mass.
// An unknown glycol's fraction is returned as it is, for [Brine] to refuse.
func MassFraction(g Glycol, volumeFraction float64) float64 {
	const waterDensity = 998.2
	density := waterDensity
	switch g {
	case Ethylene:
		density = 1113.5
	case Propylene:
		density = 1036.1
	}
	glycol := volumeFraction * density
	return glycol / (glycol + (1-volumeFraction)*waterDensity)
}

func (l *Liquid) setRange(freezing, hottest float64) {
	const leastCp, mostCp = 2000, 4500
	l.freezing, l.hottest = freezing, hottest
	l.hMin = invert(l.temperature, freezing, mostCp*freezing, leastCp*freezing, l.fit[2][0]*freezing)
	l.hMax = invert(l.temperature, hottest, leastCp*hottest, mostCp*hottest, l.fit[2][0]*hottest)
}

// temperature returns T(h) and its slope.
func (l *Liquid) temperature(h float64) (t, dTdh float64) {
	u := h * (1 / enthalpyScale)
	u2 := u * u
	return h * l.fit[0].at(u, u2, u2*u2), 1 / l.fit[2].at(u, u2, u2*u2)
}

// Range returns the temperatures between which the liquid has data.
func (l *Liquid) Range() (freezing, hottest float64) { return l.freezing, l.hottest }

// Enthalpy is the inverse of [Liquid.At], beyond the range too.
func (l *Liquid) Enthalpy(t float64) float64 {
	switch {
	case t <= l.freezing:
		_, dTdh := l.temperature(l.hMin)
		return l.hMin + (t-l.freezing)/dTdh
	case t >= l.hottest:
		_, dTdh := l.temperature(l.hMax)
		return l.hMax + (t-l.hottest)/dTdh
	}
	return invert(l.temperature, t, l.hMin, l.hMax, t*l.fit[2][0])
}

// At returns the state at enthalpy h. Beyond the range ok is false, the temperature
// continues with the edge's cp, and the other properties keep the edge's values.
func (l *Liquid) At(h float64) (s State, ok bool) {
	edge := fastmath.Clamp(h, l.hMin, l.hMax)
	u := edge * (1 / enthalpyScale)
	u2 := u * u
	u4 := u2 * u2
	t, cp, root := edge*l.fit[0].at(u, u2, u4), l.fit[2].at(u, u2, u4), l.fit[3].at(u, u2, u4)
	if ok = edge == h; !ok {
		t += (h - edge) / cp
	}
	root *= root
	return State{t, l.fit[1].at(u, u2, u4), cp, 1 / (root * root), l.fit[4].at(u, u2, u4)}, ok
}
