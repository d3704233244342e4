package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// outside is all that a cell's root trades heat with, apart from the fluid in its tube.
type outside struct {
	core       *Core
	atmosphere *fluid.Atmosphere
	// passes is how often the saturation line is drawn anew around a wet surface.
	passes int

	// t, w and dew describe the arriving air.
	t, w, dew float64
	// onset is the root temperature at which the first of the surface gets wet: −∞ on a coil that stays dry.
	onset    float64
	cp       float64
	capacity float64 // W/K
	film     airFilm
	// metal is the conductance to the neighbouring roots, and metalHeat what they would give a root at 0 °C.
	metal, metalHeat float64
}

// source is the outside made linear about one root temperature: a temperature behind a resistance.
type source struct {
	t, resistance float64
	// The air's heat and its latent part are these values at root, and fall by their slopes as it warms.
	root                float64
	air, airSlope       float64
	latent, latentSlope float64
	// effectiveness is the share of a change in the air's enthalpy that a fixed root would take.
	effectiveness float64
	// wet is the wet share of the surface.
	wet float64
	// latentHeat is what a kilogram of vapour gives up, and deposit the enthalpy that it drains away with.
	latentHeat, deposit float64
	// frozen is the share of it that turns to frost.
	frozen float64
}

// dryDrive is the heat that a dry root at t would take.
func (o *outside) dryDrive(t float64) float64 {
	return o.capacity*o.film.toRoot*(o.t-t) + o.metalHeat - o.metal*t
}

func (o *outside) dryConductance() float64 { return o.capacity*o.film.toRoot + o.metal }

// moisten finds where the surface starts to get wet, and lowers the film by the factor
// of a wet surface as far as a root at the given temperature makes it wet.
func (o *outside) moisten(root, wetFactor float64) {
	lead := o.t - o.dew
	if wetFactor < 1 && root < o.dew {
		const leastSpread = 0.5 // K
		wet := min((o.dew-root)/(2*lead*(o.film.toSurface/o.film.toRoot-1)+leastSpread), 1)
		factor := fastmath.Lerp(1, wetFactor, wet)
		o.film = o.core.airFilm(factor*o.film.h, factor*o.film.ntu)
	}
	// A coating keeps its surface above the root, least so where the air leaves.
	o.onset = o.dew - lead*o.film.h*o.core.coating*(1-o.film.toSurface)
}

// linearize finds the root's temperature when a conductance ties it to a fluid at
// tFluid, and describes the outside there.
func (o *outside) linearize(tFluid, conductance float64, s *source) {
	dry, inner := o.capacity*o.film.toRoot, o.metal+conductance
	s.root = (dry*o.t + o.metalHeat + conductance*tFluid) / (dry + inner)
	s.air, s.airSlope = dry*(o.t-s.root), dry
	s.latent, s.latentSlope, s.wet, s.effectiveness = 0, 0, 0, o.film.toRoot
	if s.root < o.onset {
		o.condense(inner, s)
	}
	s.resistance = 1 / (s.airSlope + o.metal)
	s.t = s.root + (s.air+o.metalHeat-o.metal*s.root)*s.resistance
}

// condense corrects a dry source whose root lies below the dew point.
//
// With the saturation line taken as its tangent at the mean surface temperature,
// and a Lewis number of 1, a wholly wet surface acts as a dry one whose coefficient is
// b times larger, in air at an equivalent temperature (Threlkeld's method). Both
// the dry and the wet heat are then straight lines in the root's temperature, and a
// parabola joins them while the fin wets from its root to its tip.
func (o *outside) condense(inner float64, s *source) {
	film, dry := &o.film, s.airSlope
	dryDepth := o.onset - s.root
	surface := o.guessSurface(s.root, inner)
	for pass := 1; ; pass++ {
		saturated, slope := o.atmosphere.Saturation(surface)
		// Water turns to frost over the first kelvin below 0 °C, because a jump would stall the solver.
		s.frozen = fastmath.Clamp(-surface, 0, 1)
		if surface < 0 {
			slope *= (fluid.LatentHeat + s.frozen*fluid.FusionHeat) / (fluid.LatentHeat + fluid.FusionHeat)
		}
		s.deposit = fastmath.Lerp(fluid.CpWater*surface, fluid.CpIce*surface-fluid.FusionHeat, s.frozen)
		s.latentHeat = fluid.LatentHeat + fluid.CpVapor*fastmath.Lerp(o.t, surface, film.toSurface) - s.deposit

		latentShare := s.latentHeat * slope / o.cp
		b := 1 + latentShare
		toRoot := o.core.rootEffectiveness(film.h*b, film.ntu)
		// The equivalent temperature lies below the dry bulb by latentShare times this.
		deficit := (o.t - surface - (o.w-saturated)/slope) / b
		equivalent := o.t - latentShare*deficit

		extra := o.capacity*b*toRoot - dry
		// Saturated air would wet the whole fin at once; the least knee keeps the heat's slope continuous.
		leastKnee := 0.05 - dryDepth*dryDepth
		knee := max(o.onset-(equivalent-dry*(o.t-equivalent)/extra), leastKnee)
		depth := wetDepth(dryDepth, knee, extra/(dry+inner))
		root := o.onset - depth
		if pass < o.passes {
			surface = min(o.dew, fastmath.Lerp(equivalent, root, toRoot/film.toSurface))
			continue
		}
		s.root = root
		var excess float64
		excess, s.wet = ramp(depth, knee)
		s.air, s.airSlope = dry*(o.t-root)+extra*excess, dry+extra*s.wet
		s.effectiveness = fastmath.Lerp(film.toRoot, toRoot, s.wet)

		latentConductance := o.capacity * latentShare * toRoot
		excess, share := ramp(depth, max(o.onset-(equivalent-deficit*film.toSurface/toRoot), leastKnee))
		s.latent, s.latentSlope = latentConductance*excess, latentConductance*share
		return
	}
}

// guessSurface estimates a wet surface's mean temperature from the dry solution,
// with a rational form for the saturation line below the dew point.
func (o *outside) guessSurface(dryRoot, inner float64) float64 {
	finShare := o.film.toRoot / o.film.toSurface
	dryDepth := o.dew - fastmath.Lerp(o.t, dryRoot, finShare)
	if dryDepth <= 0 {
		return o.dew
	}
	// airShare is how closely the dry surface follows the air rather than the tube.
	airShare := 1 - finShare*inner/(inner+o.capacity*o.film.toRoot)
	growth := saturationGrowth(o.dew, o.w)
	linear := 1 + growth*(airShare*o.w*fluid.LatentHeat/o.cp-dryDepth/2)
	return o.dew - 2*dryDepth/(linear+math.Sqrt(linear*linear+2*growth*dryDepth))
}

// saturationGrowth is d ln W/dT of saturated air, by Clausius and Clapeyron.
func saturationGrowth(t, w float64) float64 {
	const vaporConstant, molarRatio = 461.5, 0.622
	kelvin := t + fluid.ZeroCelsius
	return fluid.LatentHeat / vaporConstant * (1 + w*(1/molarRatio)) / (kelvin * kelvin)
}

// ramp is 0 at a depth of 0, and bends to join depth − knee at twice the knee.
func ramp(depth, knee float64) (value, slope float64) {
	if depth >= 2*knee {
		return depth - knee, 1
	}
	slope = depth / (2 * knee)
	return slope * depth / 2, slope
}

// wetDepth solves depth + gain·ramp(depth) = dryDepth.
func wetDepth(dryDepth, knee, gain float64) float64 {
	if dryDepth >= (2+gain)*knee {
		return (dryDepth + gain*knee) / (1 + gain)
	}
	return 2 * dryDepth / (1 + math.Sqrt(1+gain*dryDepth/knee))
}
