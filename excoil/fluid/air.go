package fluid

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// The constants of moist air's enthalpy, whose datum is dry air and liquid water at 0 °C.
const (
	CpDryAir   = 1006.0  // J/(kg·K)
	CpVapor    = 1860.0  // J/(kg·K)
	CpWater    = 4186.0  // J/(kg·K)
	CpIce      = 2100.0  // J/(kg·K)
	LatentHeat = 2501e3  // J/kg, of evaporation at 0 °C
	FusionHeat = 333.4e3 // J/kg
)

// StandardPressure is the standard atmosphere at sea level, in Pa.
const StandardPressure = 101325.0

const (
	dryAirConstant = 287.042  // J/(kg·K)
	molarRatio     = 0.621945 // water to dry air

	// The humidity ratio has a pole where vapour takes up the whole pressure.
	// It follows its tangent from this share of the pressure on.
	steamShare = 0.99
	steamSlope = molarRatio / ((1 - steamShare) * (1 - steamShare))

	// The real enhancement factor peaks near here, and its fit would go on rising.
	enhancementPeak = 60
	enhancementT2   = 5.49e-7
)

// MaxHumidityRatio is about 62 kg/kg, or air that is 99 % steam. A ratio above it stands for more vapour than
// the pressure can hold: it is finite and rises with temperature, so that solvers can compare it, but is not a state.
const MaxHumidityRatio = molarRatio * steamShare / (1 - steamShare)

// AirEnthalpy is the enthalpy of moist air per kg of dry air, at temperature t and humidity ratio w.
func AirEnthalpy(t, w float64) float64 { return CpDryAir*t + w*(LatentHeat+CpVapor*t) }

// AirTemperature is the inverse of [AirEnthalpy].
func AirTemperature(h, w float64) float64 { return (h - LatentHeat*w) / AirCp(w) }

// AirCp is the specific heat of moist air per kg of dry air.
func AirCp(w float64) float64 { return CpDryAir + CpVapor*w }

// PressureAtAltitude is the pressure of the standard atmosphere, up to 11,000 m above sea level:
// ASHRAE Handbook, Fundamentals (2017), chapter 1, equation 3, as given in PsychroLib.
func PressureAtAltitude(m float64) float64 {
	return StandardPressure * math.Pow(1-2.25577e-5*m, 5.2559)
}

// Atmosphere is moist air at one pressure. Make one with [NewAtmosphere].
//
// In its methods t is the dry-bulb temperature and w the humidity ratio, in kg of water per kg of dry air.
// Below 0 °C, saturation, relative humidity, dew point and wet bulb all refer to ice.
type Atmosphere struct {
	P float64 // Pa; read only

	vapor   *vaporCurve
	f0, f1  float64 // the enhancement factor's first two coefficients
	typical float64 // one over the enhancement factor at 15 °C

	// The saturation pressure at MinAirTemperature, 0 °C and MaxAirTemperature.
	driest, atFreezing, wettest float64
}

// NewAtmosphere returns moist air at pressure p.
func NewAtmosphere(p float64) Atmosphere {
	// Air holds about 0.4 % more vapour than a vacuum would. This enhancement factor is fitted to CoolProp's.
	bar := p / 1e5
	a := Atmosphere{P: p, vapor: waterVapor(), f0: 1.00045 + 0.00367*bar, f1: -1.2e-6 * bar}
	f, _ := a.enhancement(15)
	a.typical = 1 / f
	a.driest, _ = a.saturationPressure(MinAirTemperature)
	a.atFreezing, _ = a.saturationPressure(0)
	a.wettest, _ = a.saturationPressure(MaxAirTemperature)
	return a
}

func (a *Atmosphere) enhancement(t float64) (f, dfdt float64) {
	if t > enhancementPeak {
		return a.f0 + enhancementPeak*(a.f1+enhancementT2*enhancementPeak), 0
	}
	return a.f0 + t*(a.f1+enhancementT2*t), a.f1 + 2*enhancementT2*t
}

// saturationPressure is the partial pressure of vapour in saturated air.
func (a *Atmosphere) saturationPressure(t float64) (p, dpdt float64) {
	t = fastmath.Clamp(t, MinAirTemperature, MaxAirTemperature)
	c, x := a.vapor.cell(t)
	f, dfdt := a.enhancement(t)
	pure := c.at(x)
	return f * pure, f*c.slope(x) + dfdt*pure
}

// ratio is the humidity ratio at a partial pressure of vapour.
func (a *Atmosphere) ratio(p float64) (w, dwdp float64) {
	if p > steamShare*a.P {
		return MaxHumidityRatio + steamSlope*(p/a.P-steamShare), steamSlope / a.P
	}
	perDry := 1 / (a.P - p)
	return molarRatio * p * perDry, molarRatio * a.P * perDry * perDry
}

// partialPressure is the inverse of ratio.
func (a *Atmosphere) partialPressure(w float64) float64 {
	if w > MaxHumidityRatio {
		return a.P * (steamShare + (w-MaxHumidityRatio)/steamSlope)
	}
	return a.P * w / (molarRatio + w)
}

// Saturation returns the humidity ratio of saturated air and its slope, which steps down by 12 % at 0 °C.
// From just below the boiling point up, the ratio exceeds [MaxHumidityRatio].
// Beyond [MinAirTemperature] and [MaxAirTemperature] both results keep the edge's values.
func (a *Atmosphere) Saturation(t float64) (w, dwdt float64) {
	p, dpdt := a.saturationPressure(t)
	w, dwdp := a.ratio(p)
	return w, dwdp * dpdt
}

// DewPoint is the inverse of [Atmosphere.Saturation], from [MinAirTemperature] to [MaxAirTemperature].
func (a *Atmosphere) DewPoint(w float64) float64 {
	p := a.partialPressure(w)
	if w <= 0 || p <= a.driest {
		return MinAirTemperature
	}
	if p >= a.wettest {
		return MaxAirTemperature
	}
	lo, hi := 0.0, float64(MaxAirTemperature)
	if p < a.atFreezing { // stay clear of the kink
		lo, hi = MinAirTemperature, -1e-12
	}
	t := fastmath.Clamp(a.vapor.guess(p*a.typical), lo, hi)
	for {
		// Halley's method, with the curvature that Clausius and Clapeyron give: one step nearly always suffices.
		got, slope := a.saturationPressure(t)
		short := 2 * (p - got) * got
		next := fastmath.Clamp(t+short/(slope*(p+got)-short*(1/(t+ZeroCelsius))), lo, hi)
		if !(math.Abs(next-t) > 0.015) {
			return next
		}
		t = next
	}
}

// RelativeHumidity is the vapour's partial pressure as a fraction of that at saturation.
func (a *Atmosphere) RelativeHumidity(t, w float64) float64 {
	saturated, _ := a.saturationPressure(t)
	return a.partialPressure(w) / saturated
}

// RatioFromRelativeHumidity is the inverse of [Atmosphere.RelativeHumidity].
// The result exceeds [MaxHumidityRatio] if air at this pressure cannot be so humid.
func (a *Atmosphere) RatioFromRelativeHumidity(t, rh float64) float64 {
	saturated, _ := a.saturationPressure(t)
	w, _ := a.ratio(rh * saturated)
	return w
}

// RatioFromWetBulb is the humidity ratio of air that adiabatic saturation cools from t to twb.
// It is negative if twb is below the wet bulb of dry air.
func (a *Atmosphere) RatioFromWetBulb(t, twb float64) float64 {
	w, _ := a.wetBulbRatio(t, twb)
	return w
}

func (a *Atmosphere) wetBulbRatio(t, twb float64) (w, dwdtwb float64) {
	cp, wick := CpWater, CpWater*twb
	if twb < 0 {
		cp, wick = CpIce, CpIce*twb-FusionHeat
	}
	ws, dwsdt := a.Saturation(twb)
	latent := LatentHeat + CpVapor*twb - wick
	perHeat := 1 / (LatentHeat + CpVapor*t - wick)
	w = (latent*ws - CpDryAir*(t-twb)) * perHeat
	return w, (latent*dwsdt + (CpVapor-cp)*ws + CpDryAir + cp*w) * perHeat
}

// WetBulb is the temperature of adiabatic saturation. Within about 0.5 K of 0 °C both
// a wet and a frozen wick can be in balance, and the result is then the wet one's.
func (a *Atmosphere) WetBulb(t, w float64) float64 {
	balance := func(twb float64) (float64, float64) { return a.wetBulbRatio(t, twb) }
	if atFreezing, _ := balance(0); w < atFreezing {
		return invert(balance, w, MinAirTemperature, -1e-12, t)
	}
	return invert(balance, w, 0, MaxAirTemperature, min(t, 50))
}

// Volume is the volume of moist air per kg of dry air, as an ideal gas.
func (a *Atmosphere) Volume(t, w float64) float64 {
	return dryAirConstant * (t + ZeroCelsius) * (1 + w*(1/molarRatio)) / a.P
}

// State returns the properties of moist air. Its density and cp are per kg of the mixture.
func (a *Atmosphere) State(t, w float64) State {
	within := fastmath.Clamp(t, MinAirTemperature, MaxAirTemperature)
	muAir, muVapor := dryAirViscosity.at(within), vaporViscosity.at(within)

	// Wilke's mixing rule, which serves for conductivity too.
	root := 1 + math.Sqrt(muAir/muVapor*math.Sqrt(molarRatio))
	phiAir := root * root * math.Sqrt(1/(8*(1+1/molarRatio)))
	phiVapor := phiAir * muVapor / (muAir * molarRatio)
	moles := w * (1 / molarRatio)
	air, vapor := 1/(1+moles*phiAir), moles/(moles+phiVapor)

	return State{
		T:            t,
		Density:      (1 + w) / a.Volume(t, w),
		Cp:           AirCp(w) / (1 + w),
		Viscosity:    air*muAir + vapor*muVapor,
		Conductivity: air*dryAirConductivity.at(within) + vapor*vaporConductivity.at(within),
	}
}
