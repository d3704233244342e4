package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// The fins of a microfin tube: those of the 3/8 in tube in NISTIR 6333, as given in Fintube HX.
const (
	MicrofinHeight = 0.2e-3 // m
	MicrofinHelix  = 18.0   // degrees from the tube's axis
	MicrofinApex   = 50.0   // degrees
)

const (
	helix    = MicrofinHelix * math.Pi / 180
	halfApex = MicrofinApex / 2 * math.Pi / 180
)

// Microfin is a tube with helical fins of triangular section inside.
//
// Its correlations take and give everything as for the smooth tube whose bore is
// the diameter at the fins' root: mass flux, Reynolds number, heat flux and coefficient.
type Microfin struct {
	// Count is the number of fins: the best for the bore by Cavallini et al.
	// (2009), which is 58 in a 3/8 in tube.
	Count float64

	tip       float64 // the diameter at the fins' tips
	hydraulic float64
	area      float64 // wetted perimeter over the smooth tube's
	section   float64 // flow area over the smooth tube's
	heat      float64 // Carnavos's coefficient over the smooth tube's
}

// NewMicrofin gives the tube with the given diameter at the fins' root. A bore
// under 2 mm, which has no room for them, is taken as 2 mm.
func NewMicrofin(bore float64) Microfin {
	bore = max(bore, 2e-3)
	m := Microfin{tip: bore - 2*MicrofinHeight}
	m.Count = math.Round(4064.4*m.tip + 23.257)
	m.area = 1 + 2*m.Count*MicrofinHeight*(1-math.Sin(halfApex))/(math.Pi*bore*math.Cos(halfApex))
	m.section = 1 - m.Count*square(MicrofinHeight)*math.Tan(halfApex)/(math.Pi/4*square(bore))
	m.hydraulic = bore * m.section / m.area
	m.heat = pow(bore/m.hydraulic, 0.2) * pow(m.section, -0.8) *
		pow(m.section*square(bore/m.tip), 0.1) * math.Sqrt(m.area) / cube(math.Cos(helix))
	return m
}

// CarnavosModel describes [Microfin.Carnavos].
var CarnavosModel = Model{
	Name:   "Carnavos finned tube",
	Source: "Carnavos, Heat Transfer Engineering 1 (1980) 32, as given in EGSim",
	Limits: []Limit{{Reynolds, 1e4, 5e6}},
}

// Carnavos gives the factor on a smooth tube's single-phase coefficient, from
//
//	Nu = 0.023 Re^0.8 Pr^0.4 (Afa/Afc)^0.1 (An/Aa)^0.5 sec³(helix)
//
// on the hydraulic diameter and the actual area. The fins do nothing for laminar
// flow, so the factor falls to 1 between Re = 10000 and [LaminarReynolds].
func (m *Microfin) Carnavos(re float64) float64 { return fastmath.Lerp(1, m.heat, finsEngaged(re)) }

// SchlagerModel describes [Schlager].
var SchlagerModel = Model{
	Name:   "Schlager-Pate-Bergles microfin friction",
	Source: "Schlager, Pate and Bergles, Int. J. Refrigeration 12 (1989) 6, at second hand",
}

// Schlager gives the factor on a smooth tube's friction: the 1.4 measured in
// 3/8 in microfin tubes, falling to 1 in laminar flow as in [Microfin.Carnavos].
// Two-phase flow takes the Reynolds number of the whole flow as vapour.
func Schlager(re float64) float64 { return fastmath.Lerp(1, 1.4, finsEngaged(re)) }

func finsEngaged(re float64) float64 { return smoothstep(re, LaminarReynolds, 1e4) }

// KedzierskiLinModel describes [KedzierskiLin].
var KedzierskiLinModel = Model{
	Name:   "Kedzierski-Lin microfin boiling",
	Source: "Kedzierski and Lin, NIST Technical Note 2224, as given in Fintube HX",
	Limits: []Limit{{MassFlux, 48, 859}, {Bore, 2.11, 11.98}, {ReducedPressure, 0.04, 0.69}, {Prandtl, 1.77, 5.75}},
}

// KedzierskiLin gives the coefficient of boiling on the wetted wall of a
// microfin tube. On the hydraulic diameter and the actual area:
//
//	Nu = 713.5 Re^(0.53 − 0.64x²) Pr^(−0.23x²) pr^(−5.80x + 7.46x²) Bo^(0.44 − 0.77x + 0.40x²)
//	     Bd^(0.56 − 0.11x) Co^−0.068 (ρl/ρv)^(−4.70x + 6.22x²)
//
// with Bo = q/(G hlv), Bd = g Dh (ρl − ρv) e/(σ n) and Co = ((1 − x)/x)^0.8 √(ρv/ρl).
// Blends take the factor 1 − 0.166 (glide/T)^(0.12 x (1 − x)), which does not tend
// to 1 with the glide and so is brought in over the first kelvin.
//
// The exponents are large, so each group is held within its data. Below the
// lowest mass flux the coefficient falls as √G.
type KedzierskiLin struct {
	scale, fluxToBoiling                               float64
	lnRe, lnPr, lnPressure, lnBond, lnDensity, lnGlide float64
	blend                                              float64
}

// NewKedzierskiLin prepares for the flow f in the tube m.
func NewKedzierskiLin(f *TwoPhase, m *Microfin) KedzierskiLin {
	const lowestFlux, zeroCelsius = 48, 273.15
	l := &f.Liquid
	actual := max(f.MassFlux, trickle) / m.section
	flux := max(actual, lowestFlux)
	bond := gravity * m.hydraulic * (l.Density - f.Vapor.Density) * MicrofinHeight / (f.SurfaceTension * m.Count)
	// Reduced pressure and density ratio cancel each other for the most part, so
	// they must be held together: their product varies little with temperature.
	pressure := fastmath.Clamp(f.ReducedPressure, 0.04, 0.69)
	return KedzierskiLin{
		scale:         713.5 * l.Conductivity / m.hydraulic * m.area * math.Sqrt(actual/flux),
		fluxToBoiling: 1 / (m.area * flux * f.LatentHeat),
		lnRe:          ln(fastmath.Clamp(flux*m.hydraulic/l.Viscosity, 628, 23512)),
		lnPr:          ln(fastmath.Clamp(l.Prandtl(), 1.77, 5.75)),
		lnPressure:    ln(pressure),
		lnBond:        ln(fastmath.Clamp(bond, 3.5e-3, 3.8e-2)),
		lnDensity:     ln(l.Density / f.Vapor.Density * f.ReducedPressure / pressure),
		lnGlide:       ln(max(f.glide(), trickle) / (l.T + zeroCelsius)),
		blend:         0.166 * min(f.glide(), 1),
	}
}

// At gives the coefficient at quality x and heat flux q, in W/m²K.
func (k *KedzierskiLin) At(x, q float64) float64 {
	x = fastmath.Clamp(x, 0.002, 0.986)
	lnBoiling := ln(fastmath.Clamp(q*k.fluxToBoiling, 1.2e-5, 1.9e-3))
	lnConvection := 0.8*ln((1-x)/x) - 0.5*k.lnDensity
	pure := exp((0.53-0.64*x*x)*k.lnRe - 0.23*x*x*k.lnPr + x*(7.46*x-5.80)*k.lnPressure +
		(0.44+x*(0.40*x-0.77))*lnBoiling + (0.56-0.11*x)*k.lnBond - 0.068*lnConvection + x*(6.22*x-4.70)*k.lnDensity)
	return k.scale * pure * (1 - k.blend*exp(0.12*x*(1-x)*k.lnGlide))
}

// CavalliniMicrofinModel describes [CavalliniMicrofin].
var CavalliniMicrofinModel = Model{
	Name:   "Cavallini microfin condensation",
	Source: "Cavallini et al., Int. J. Refrigeration 32 (2009) 162, at second hand",
	Limits: []Limit{{MassFlux, 21, 919}, {Bore, 5.95, 15.87}, {ReducedPressure, 0.028, 0.674}},
}

// CavalliniMicrofin gives the coefficient of condensation in a microfin tube
// from the terms of [Cavallini], on the diameter and area at the fins' tips:
//
//	h³ = (A hA)³ + hD³      A = 1 + 1.119 Fr^−0.3821 (Rx − 1)^0.3586
//	hD = (1 + 2.4 x^0.1206 (Rx − 1)^1.466 C^0.6875) hfilm + (1 − x^0.087) Rx hlo
//
// Rx is the gain in area, Fr = G²/(g D (ρl − ρv)²), and C = J/(0.6 JT), at most 1, with CT = 2.5.
type CavalliniMicrofin struct {
	smooth  Cavallini
	swirl   float64 // A
	drained float64 // 2.4 (Rx − 1)^1.466
	gain    float64 // Rx
	toRoot  float64
}

// NewCavalliniMicrofin prepares for the flow f in the tube m.
func NewCavalliniMicrofin(f *TwoPhase, m *Microfin) CavalliniMicrofin {
	root := m.tip + 2*MicrofinHeight
	core := *f
	core.Bore, core.MassFlux = m.tip, f.MassFlux*square(root/m.tip)
	gain := (1 + (m.area-1)*root/m.tip) / math.Cos(helix)
	// A diverges in a trickle, so it stops growing where the data end.
	froude := square(max(core.MassFlux, 21)/(f.Liquid.Density-f.Vapor.Density)) / (gravity * m.tip)
	c := CavalliniMicrofin{
		smooth:  NewCavallini(&core),
		swirl:   1 + 1.119*pow(froude, -0.3821)*pow(gain-1, 0.3586),
		drained: 2.4 * pow(gain-1, 1.466),
		gain:    gain,
		toRoot:  m.tip / root,
	}
	c.smooth.ceiling = 1 / cube(2.5)
	return c
}

// At gives the coefficient at quality x, in W/m²K, for a temperature drop across
// the film of deltaT, which is taken as at least 0.01 K.
func (c *CavalliniMicrofin) At(x, deltaT float64) float64 {
	s := &c.smooth
	p := newQuality(x)
	sheared := pow(min(s.regimeCubed(p)/cube(0.6), 1), 0.6875/3)
	film := s.drainingFilm(p) / fourthRoot(max(deltaT, 0.01))
	stratified := (1+c.drained*exp(0.1206*p.ln)*sheared)*film + c.gain*s.pool(p)
	return c.toRoot * pow(cube(c.swirl*s.annular(p))+cube(stratified), 1./3)
}
