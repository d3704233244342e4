package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// CavalliniModel describes [Cavallini].
var CavalliniModel = Model{
	Name:   "Cavallini condensation",
	Source: "Cavallini et al., Heat Transfer Engineering 27 (2006) 31, as given in the ASHRAE Handbook",
	Limits: []Limit{{MassFlux, 40, 2240}, {Bore, 3.1, 17}},
}

// Cavallini gives the coefficient of condensation in a smooth horizontal tube.
// Shear governs when the vapour's velocity J = x G / √(g D ρv (ρl − ρv)) exceeds JT:
//
//	hA = hlo [1 + 1.128 x^0.817 (ρl/ρv)^0.3685 (μl/μv)^0.2363 (1 − μv/μl)^2.144 Prl^−0.1]
//	JT = [(7.5 / (4.3 Xtt^1.111 + 1))^−3 + CT^−3]^(−1/3)
//
// with CT 1.6 for hydrocarbons and 2.6 otherwise. Below JT gravity takes over,
// without a jump, and the film's temperature drop ΔT matters:
//
//	h  = hA (J/JT)^0.2 + hS (1 − J/JT)
//	hS = 0.725 [kl³ ρl (ρl − ρv) g hlv / (μl D ΔT)]^0.25 / (1 + 0.741 ((1 − x)/x)^0.3321) + (1 − x^0.087) hlo
type Cavallini struct {
	liquid     float64 // hlo
	shear      float64 // the factor of x^0.817 in hA/hlo
	film       float64
	velocity   float64 // J/x
	martinelli float64 // 4.3 Xtt^1.111 at x = 0.5
	ceiling    float64 // CT^−3
}

// NewCavallini prepares for the flow f.
func NewCavallini(f *TwoPhase) Cavallini {
	l, v := &f.Liquid, &f.Vapor
	lnDensity, lnViscosity := ln(l.Density/v.Density), ln(l.Viscosity/v.Viscosity)
	contrast := max(1-v.Viscosity/l.Viscosity, 0)
	return Cavallini{
		liquid:     f.coefficient(l),
		shear:      1.128 * exp(0.3685*lnDensity+0.2363*lnViscosity+2.144*ln(contrast)-0.1*ln(l.Prandtl())),
		film:       0.725 * fourthRoot(f.drainage()*f.LatentHeat),
		velocity:   f.MassFlux / math.Sqrt(gravity*f.Bore*v.Density*(l.Density-v.Density)),
		martinelli: 4.3 * exp(1.111*(0.1*lnViscosity-0.5*lnDensity)),
		ceiling:    1 / cube(f.transitionVelocity()),
	}
}

// At gives the two terms at quality x: h = forced + film ΔT^−0.25, in W/m²K.
// The film term is zero where shear governs.
func (c *Cavallini) At(x float64) (forced, film float64) {
	p := newQuality(x)
	ratioCubed := c.regimeCubed(p)
	if ratioCubed >= 1 {
		return c.annular(p), 0
	}
	fifthRoot := pow(ratioCubed, 1./15) // of J/JT
	stratified := 1 - fifthRoot*square(square(fifthRoot))
	return c.annular(p)*fifthRoot + stratified*c.pool(p), stratified * c.drainingFilm(p)
}

// annular is hA.
func (c *Cavallini) annular(p quality) float64 { return c.liquid * (1 + c.shear*exp(0.817*p.ln)) }

// regimeCubed is (J/JT)³.
func (c *Cavallini) regimeCubed(p quality) float64 {
	return cube(p.x*c.velocity) * (cube((c.martinelli*exp(0.9*1.111*p.lnWetness)+1)/7.5) + c.ceiling)
}

// drainingFilm is the first term of hS, at a ΔT of 1 K.
func (c *Cavallini) drainingFilm(p quality) float64 {
	return c.film / (1 + 0.741*exp(0.3321*p.lnWetness))
}

// pool is the second term of hS, for the liquid along the bottom of the tube.
func (c *Cavallini) pool(p quality) float64 { return c.liquid * (1 - exp(0.087*p.ln)) }

// quality is x with the logarithms of x and of (1 − x)/x, which several powers share.
type quality struct{ x, ln, lnWetness float64 }

func newQuality(x float64) quality {
	x = fastmath.Clamp(x, edgeQuality, 1-edgeQuality)
	lnX := ln(x)
	return quality{x: x, ln: lnX, lnWetness: ln(1-x) - lnX}
}

// edgeQuality keeps a quality off 0 and 1, where its logarithms diverge.
const edgeQuality = 1e-6

// transitionVelocity is Cavallini's CT.
func (f *TwoPhase) transitionVelocity() float64 {
	if f.Hydrocarbon {
		return 1.6
	}
	return 2.6
}

// drainage is kl³ ρl (ρl − ρv) g / (μl D), the group in Nusselt's film theory.
func (f *TwoPhase) drainage() float64 {
	l := &f.Liquid
	return cube(l.Conductivity) * l.Density * (l.Density - f.Vapor.Density) * gravity / (l.Viscosity * f.Bore)
}

// ChatoModel describes [Chato].
var ChatoModel = Model{
	Name:   "Chato stratified condensation",
	Source: "Chato, ASHRAE Journal 4 (1962) 52, at second hand",
	Limits: []Limit{{VaporReynolds, 0, 35000}},
}

// Chato gives C in the coefficient h = C ΔT^−0.25 of slow vapour condensing in
// a horizontal tube, where ΔT ≥ 0 is the temperature drop across the film:
//
//	C = 0.555 [kl³ ρl (ρl − ρv) g (hlv + 3/8 cpl ΔT) / (μl D)]^0.25
func Chato(f *TwoPhase, deltaT float64) float64 {
	return 0.555 * fourthRoot(f.drainage()*(f.LatentHeat+0.375*f.Liquid.Cp*deltaT))
}
