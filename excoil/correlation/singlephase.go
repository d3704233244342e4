package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// The Reynolds numbers between which flow in a tube is transitional (Gnielinski 2013).
const (
	LaminarReynolds   = 2300.0
	TurbulentReynolds = 4000.0
)

// laminarNusselt is that of developed laminar flow at a uniform wall temperature.
const laminarNusselt = 3.66

// GnielinskiModel describes [Gnielinski].
var GnielinskiModel = Model{
	Name:   "Gnielinski single-phase flow",
	Source: "Gnielinski, Int. J. Heat Mass Transfer 63 (2013) 134, with Hausen's laminar formula, as given in ht and pygfunction",
	Limits: []Limit{{Reynolds, 0, 5e6}, {Prandtl, 0.5, 2000}},
}

// SinglePhaseBreaches tells which limits of the single-phase model m a flow breaks.
func SinglePhaseBreaches(m *Model, re, pr float64) Breaches {
	return m.breaches(func(q Quantity) float64 {
		switch q {
		case Reynolds:
			return re
		case Prandtl:
			return pr
		default:
			return math.NaN()
		}
	})
}

// Gnielinski gives the mean Nusselt number of a smooth straight tube at any
// Reynolds number. Laminar flow follows Hausen, with Gz = Re Pr D/L, and
// turbulent flow Gnielinski, with Konakov's friction factor:
//
//	Nu = 3.66 + 0.0668 Gz / (1 + 0.04 Gz^(2/3))
//	Nu = (f/8)(Re − 1000) Pr / (1 + 12.7 √(f/8) (Pr^(2/3) − 1)) · (1 + (D/L)^(2/3))
//	f  = (1.8 log₁₀ Re − 1.5)^−2
//
// Between [LaminarReynolds] and [TurbulentReynolds] it is linear in Re.
type Gnielinski struct {
	slenderness float64 // D/L
	entry       float64 // 1 + (D/L)^(2/3)
}

// NewGnielinski prepares for a tube whose boundary layers start afresh every
// length metres. An infinite length gives developed flow.
func NewGnielinski(bore, length float64) Gnielinski {
	return Gnielinski{slenderness: bore / length, entry: 1 + pow(bore/length, 2./3)}
}

// At gives the Nusselt number.
func (g Gnielinski) At(re, pr float64) float64 {
	switch {
	case re >= TurbulentReynolds:
		return g.entry * gnielinski(re, pr, konakov(re))
	case re <= LaminarReynolds:
		return hausen(re * pr * g.slenderness)
	default:
		return fastmath.Lerp(g.At(LaminarReynolds, pr), g.At(TurbulentReynolds, pr),
			(re-LaminarReynolds)/(TurbulentReynolds-LaminarReynolds))
	}
}

// GnielinskiWall gives the factor (Pr/Prw)^0.11 on the Nusselt number of a liquid
// whose Prandtl number at the wall differs from that of the bulk.
func GnielinskiWall(pr, wallPr float64) float64 { return pow(pr/wallPr, 0.11) }

func gnielinski(re, pr, darcy float64) float64 {
	return darcy / 8 * (re - 1000) * pr / (1 + 12.7*math.Sqrt(darcy/8)*(pow(pr, 2./3)-1))
}

func konakov(re float64) float64 { return 1 / square(1.8/math.Ln10*ln(re)-1.5) }

func hausen(graetz float64) float64 {
	return laminarNusselt + 0.0668*graetz/(1+0.04*pow(graetz, 2./3))
}

// dittusBoelter is the Nusselt number 0.023 Re^0.8 Pr^0.4 that two-phase
// correlations build on, held at the laminar value in a trickle.
func dittusBoelter(re, pr float64) float64 {
	return max(0.023*pow(re*re*pr, 0.4), laminarNusselt)
}

// DangHiharaModel describes [DangHihara].
var DangHiharaModel = Model{
	Name:   "Dang-Hihara supercritical cooling",
	Source: "Dang and Hihara, Int. J. Refrigeration 27 (2004) 736, at second hand",
	Limits: []Limit{{Reynolds, TurbulentReynolds, 5e6}},
}

// DangHihara gives the coefficient, in W/m²K, of carbon dioxide cooled above its
// critical pressure. The film is at the mean of the bulk and wall temperatures,
// and meanCp is the difference of their enthalpies over that of their temperatures.
//
//	h = (kf/D)(f/8)(Reb − 1000) Pr / (1.07 + 12.7 √(f/8) (Pr^(2/3) − 1))
//	f = (1.82 log₁₀ Ref − 1.64)^−2
//	Pr = cpb μb/kb if cpb ≥ meanCp, else meanCp max(μb/kb, μf/kf)
//
// Pr jumps where meanCp passes cpb, so the change is spread over the next 5 %.
// Below [TurbulentReynolds] Nu falls linearly to that of developed laminar flow.
func DangHihara(bulk, film *fluid.State, meanCp, massFlux, bore float64) float64 {
	bulkRatio := bulk.Viscosity / bulk.Conductivity
	ratio := max(bulkRatio, film.Viscosity/film.Conductivity)
	pr := max(bulk.Cp, meanCp) * fastmath.Lerp(bulkRatio, ratio, smoothstep(meanCp/bulk.Cp, 1, 1.05))

	re := massFlux * bore / bulk.Viscosity
	turbulent := max(re, TurbulentReynolds)
	eighth := 1 / (8 * square(1.82*math.Log10(turbulent*bulk.Viscosity/film.Viscosity)-1.64))
	nusselt := eighth * (turbulent - 1000) * pr / (1.07 + 12.7*math.Sqrt(eighth)*(pow(pr, 2./3)-1))
	share := fastmath.Clamp((re-LaminarReynolds)/(TurbulentReynolds-LaminarReynolds), 0, 1)
	return fastmath.Lerp(laminarNusselt, nusselt, share) * film.Conductivity / bore
}

// ChurchillModel describes [Churchill], which has no limits.
var ChurchillModel = Model{
	Name:   "Churchill friction",
	Source: "Churchill, Chemical Engineering 84 (1977) 91, as given in fluids",
}

// Churchill gives Darcy's friction factor in laminar, transitional and
// turbulent flow, for a roughness ε/D:
//
//	f = 8 [(8/Re)^12 + (A + B)^−1.5]^(1/12)
//	A = [2.457 ln((7/Re)^0.9 + 0.27 ε/D)]^16      B = (37530/Re)^16
func Churchill(re, relativeRoughness float64) float64 {
	// Outside these bounds the other regimes' terms are below a part in 10^8.
	const onlyLaminar, onlyTurbulent = 1000, 8000
	if re < onlyLaminar {
		return 64 / max(re, trickle)
	}
	a := square(2.457 * ln(pow(7/re, 0.9)+0.27*relativeRoughness))
	if re > onlyTurbulent {
		return 8 / a
	}
	sum := square(square(square(a))) + square(square(square(square(37530/re))))
	return 8 * pow(cube(square(square(8/re)))+1/(sum*math.Sqrt(sum)), 1./12)
}
