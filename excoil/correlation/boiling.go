package correlation

import "math"

// CooperExponent is the power of the heat flux in nucleate boiling.
const CooperExponent = 0.67

// Cooper gives C in the pool-boiling coefficient h = C q^0.67, with q in W/m²,
// for the standard roughness of 1 µm (Cooper 1984, as given in ht):
//
//	C = 55 pr^0.12 (−log₁₀ pr)^−0.55 / √M
func Cooper(reducedPressure, molarMass float64) float64 {
	// The formula diverges at the critical point.
	lnP := ln(min(reducedPressure, 0.99))
	return 55 * exp(0.12*lnP-0.55*ln(-lnP/math.Ln10)) / math.Sqrt(molarMass)
}

// LiuWintertonModel describes [LiuWinterton].
var LiuWintertonModel = Model{
	Name:   "Liu-Winterton flow boiling",
	Source: "Liu and Winterton, Int. J. Heat Mass Transfer 34 (1991) 2759, as given in ht",
	Limits: []Limit{{MassFlux, 12.4, 8179}, {Bore, 2.95, 32}, {ReducedPressure, 0.0023, 0.895}},
}

// LiuWinterton gives the coefficient of flow boiling on a wetted wall:
//
//	h² = (F hlo)² + (S C q^0.67)²
//	F = (1 + x Prl (ρl/ρv − 1))^0.35      S = 1 / (1 + 0.055 F^0.1 Relo^0.16)
//
// with hlo by Dittus and Boelter and C by [Cooper]. Below a Froude number
// Fr = G²/(ρl² g D) of 0.05 the flow stratifies: F takes the factor
// Fr^(0.1 − 2 Fr). The published factor √Fr on S is left out, as in Wattelet's
// correlation for stratified refrigerants. It jumps from 1 to 0.22, and feeds
// back through q until a coil has several flows for one superheat.
type LiuWinterton struct {
	liquid      float64 // hlo, with the factor for stratification
	pool        float64 // C
	expansion   float64 // Prl (ρl/ρv − 1)
	suppression float64 // 0.055 Relo^0.16
}

// NewLiuWinterton prepares for the flow f.
func NewLiuWinterton(f *TwoPhase) LiuWinterton {
	l := LiuWinterton{
		liquid:      f.coefficient(&f.Liquid),
		pool:        Cooper(f.ReducedPressure, f.MolarMass),
		expansion:   f.Liquid.Prandtl() * (f.Liquid.Density/f.Vapor.Density - 1),
		suppression: 0.055 * pow(f.reynolds(&f.Liquid), 0.16),
	}
	froude := square(max(f.MassFlux, trickle)/f.Liquid.Density) / (gravity * f.Bore)
	if froude < 0.05 {
		l.liquid *= pow(froude, 0.1-2*froude)
	}
	return l
}

// At gives the two terms at quality x: h = √(convective² + (nucleate q^0.67)²), in W/m²K.
func (l LiuWinterton) At(x float64) (convective, nucleate float64) {
	tenthRoot := pow(1+x*l.expansion, 0.035) // of F
	squared := square(tenthRoot)
	return l.liquid * squared * square(square(squared)), l.pool / (1 + l.suppression*tenthRoot)
}

// WojtanModel describes [Wojtan].
var WojtanModel = Model{
	Name:   "Wojtan-Ursenbacher-Thome dry-out",
	Source: "Wojtan, Ursenbacher and Thome, Int. J. Heat Mass Transfer 48 (2005) 2955, as given by Moreno Quibén (2005)",
}

// Wojtan gives the qualities at which the wall of a horizontal tube starts to
// dry and is wholly dry. Between them h falls linearly to that of the vapour.
//
//	xdi = 0.58 exp(0.52 − 0.235 We^0.17 Fr^0.37 (ρv/ρl)^0.25 (q/qc)^0.70)
//	xde = 0.61 exp(0.57 − 0.0058 We^0.38 Fr^0.15 (ρv/ρl)^−0.09 (q/qc)^0.27)
//
// with We = G² D/(ρv σ), Fr = G²/(ρv (ρl − ρv) g D) and Kutateladze's
// qc = 0.131 √ρv hlv (g σ (ρl − ρv))^0.25.
type Wojtan struct {
	inception, completion float64 // the factors of the powers of q/qc
	critical              float64
}

// NewWojtan prepares for the flow f.
func NewWojtan(f *TwoPhase) Wojtan {
	vapor, buoyancy := f.Vapor.Density, gravity*(f.Liquid.Density-f.Vapor.Density)
	tension := max(f.SurfaceTension, trickle)
	lnWeber := ln(square(f.MassFlux) * f.Bore / (vapor * tension))
	lnFroude := ln(square(f.MassFlux) / (vapor * buoyancy * f.Bore))
	lnDensity := ln(vapor / f.Liquid.Density)
	return Wojtan{
		inception:  0.235 * exp(0.17*lnWeber+0.37*lnFroude+0.25*lnDensity),
		completion: 0.0058 * exp(0.38*lnWeber+0.15*lnFroude-0.09*lnDensity),
		critical:   0.131 * math.Sqrt(vapor) * f.LatentHeat * fourthRoot(tension*buoyancy),
	}
}

// At gives the two qualities at the heat flux q ≥ 0, in W/m². Completion is held
// to 1, and inception to 98 % of it, so that the fall always has a width.
func (w Wojtan) At(q float64) (inception, completion float64) {
	lnFlux := ln(q / w.critical)
	completion = min(0.61*exp(0.57-w.completion*exp(0.27*lnFlux)), 1)
	return min(0.58*exp(0.52-w.inception*exp(0.70*lnFlux)), 0.98*completion), completion
}
