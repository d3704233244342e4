package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// TwoPhase is a saturated flow in a horizontal tube.
type TwoPhase struct {
	Liquid, Vapor   fluid.State // at the bubble and dew points, so their temperatures differ by the glide
	LatentHeat      float64     // J/kg
	SurfaceTension  float64     // N/m
	ReducedPressure float64     // over the critical pressure; below 1
	MolarMass       float64     // kg/kmol
	Hydrocarbon     bool

	MassFlux  float64 // kg/m²s, of both phases
	Bore      float64 // m
	Roughness float64 // m
}

// Breaches tells which limits of the two-phase model m the flow breaks.
func (f *TwoPhase) Breaches(m *Model) Breaches {
	return m.breaches(func(q Quantity) float64 {
		switch q {
		case MassFlux:
			return f.MassFlux
		case Bore:
			return f.Bore * mm
		case ReducedPressure:
			return f.ReducedPressure
		case Reynolds:
			return f.reynolds(&f.Liquid)
		case VaporReynolds:
			return f.reynolds(&f.Vapor)
		case Prandtl:
			return f.Liquid.Prandtl()
		default:
			return math.NaN()
		}
	})
}

// reynolds is that of the whole flow taken as one phase.
func (f *TwoPhase) reynolds(phase *fluid.State) float64 {
	return f.MassFlux * f.Bore / phase.Viscosity
}

// coefficient is that of the whole flow taken as one phase, in W/m²K.
func (f *TwoPhase) coefficient(phase *fluid.State) float64 {
	return dittusBoelter(f.reynolds(phase), phase.Prandtl()) * phase.Conductivity / f.Bore
}

// MullerSteinhagenHeckModel describes [MullerSteinhagenHeck].
var MullerSteinhagenHeckModel = Model{
	Name:   "Müller-Steinhagen-Heck two-phase friction",
	Source: "Müller-Steinhagen and Heck, Chem. Eng. Process. 20 (1986) 297, as given in fluids and the ASHRAE Handbook",
}

// Darcy gives [Churchill]'s friction factors for the whole flow as liquid, and as vapour.
func (f *TwoPhase) Darcy() (liquid, vapor float64) {
	return Churchill(f.reynolds(&f.Liquid), f.Roughness/f.Bore), Churchill(f.reynolds(&f.Vapor), f.Roughness/f.Bore)
}

// MullerSteinhagenHeck gives the frictional pressure gradient from those of the
// whole flow as liquid, A, and as vapour, B:
//
//	dP/dz = (A + 2 (B − A) x)(1 − x)^(1/3) + B x³
type MullerSteinhagenHeck struct{ liquid, vapor float64 }

// NewMullerSteinhagenHeck prepares for the flow f, with the factors of [TwoPhase.Darcy].
func NewMullerSteinhagenHeck(f *TwoPhase, liquidDarcy, vaporDarcy float64) MullerSteinhagenHeck {
	scale := square(f.MassFlux) / (2 * f.Bore)
	return MullerSteinhagenHeck{liquid: scale * liquidDarcy / f.Liquid.Density, vapor: scale * vaporDarcy / f.Vapor.Density}
}

// At gives the gradient at quality x, in Pa/m.
func (m MullerSteinhagenHeck) At(x float64) float64 {
	return fastmath.Lerp(m.liquid, m.vapor, 2*x)*pow(1-x, 1./3) + m.vapor*cube(x)
}

// GronnerudModel describes [Gronnerud].
var GronnerudModel = Model{
	Name:   "Grönnerud boiling friction",
	Source: "Grönnerud, Bull. IIR Annexe 1972-1, as given in fluids",
}

// Gronnerud gives the frictional pressure gradient of a boiling refrigerant, from
// that of the whole flow as liquid, A, and its Froude number Fr = G²/(ρl² g D):
//
//	dP/dz = A [1 + F (x + 4 (x^1.8 − x^10 √F)) (ρl/ρv (μv/μl)^0.25 − 1)]
//	F = Fr^0.3 + 0.0055 ln² Fr, and 1 above Fr = 1
//
// F would rise again in a trickle, so Fr is taken as at least 0.01.
type Gronnerud struct{ liquid, excess, rootFroude float64 }

// NewGronnerud prepares for the flow f, whose liquid has the given Darcy factor.
func NewGronnerud(f *TwoPhase, liquidDarcy float64) Gronnerud {
	l, v := &f.Liquid, &f.Vapor
	lnFroude := ln(fastmath.Clamp(square(f.MassFlux/l.Density)/(gravity*f.Bore), 0.01, 1))
	froude := exp(0.3*lnFroude) + 0.0055*square(lnFroude)
	liquid := liquidDarcy * square(f.MassFlux) / (2 * l.Density * f.Bore)
	return Gronnerud{
		liquid:     liquid,
		excess:     liquid * froude * (l.Density/v.Density*fourthRoot(v.Viscosity/l.Viscosity) - 1),
		rootFroude: math.Sqrt(froude),
	}
}

// At gives the gradient at quality x, in Pa/m.
func (g Gronnerud) At(x float64) float64 {
	return g.liquid + g.excess*(x+4*(pow(x, 1.8)-square(x*square(square(x)))*g.rootFroude))
}

// RouhaniAxelssonModel describes [RouhaniAxelsson].
var RouhaniAxelssonModel = Model{
	Name:   "Rouhani-Axelsson void fraction",
	Source: "Rouhani and Axelsson (1970) in Steiner's form (1993), as given in fluids and the ASHRAE Handbook",
}

// RouhaniAxelsson gives the void fraction in a horizontal tube:
//
//	α = (x/ρv) / [(1 + 0.12 (1 − x))(x/ρv + (1 − x)/ρl) + 1.18 (1 − x)(g σ (ρl − ρv))^0.25 / (G √ρl)]
type RouhaniAxelsson struct {
	liquid, vapor, drift float64 // m³/kg
	massFlux             float64
}

// NewRouhaniAxelsson prepares for the flow f.
func NewRouhaniAxelsson(f *TwoPhase) RouhaniAxelsson {
	rise := 1.18 * fourthRoot(gravity*f.SurfaceTension*(f.Liquid.Density-f.Vapor.Density)/square(f.Liquid.Density))
	return RouhaniAxelsson{
		liquid:   1 / f.Liquid.Density,
		vapor:    1 / f.Vapor.Density,
		drift:    rise / max(f.MassFlux, trickle),
		massFlux: f.MassFlux,
	}
}

// At gives the void fraction at quality x.
func (r RouhaniAxelsson) At(x float64) float64 {
	return x * r.vapor / (x*r.vapor + (1-x)*r.holdup(x))
}

// MomentumFlux gives G² (x²/(ρv α) + (1 − x)²/(ρl (1 − α))) at quality x, in Pa.
// Its rise along a tube is the pressure spent on acceleration.
func (r RouhaniAxelsson) MomentumFlux(x float64) float64 {
	holdup := r.holdup(x)
	return square(r.massFlux) * (x*r.vapor + (1-x)*holdup) * (x + (1-x)*r.liquid/holdup)
}

// holdup is the liquid's part of the denominator of α, over 1 − x. Written with
// it, nothing divides by zero at either end.
func (r RouhaniAxelsson) holdup(x float64) float64 {
	return 0.12*x*r.vapor + (1+0.12*(1-x))*r.liquid + r.drift
}
