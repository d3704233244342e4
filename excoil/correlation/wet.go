package correlation

import "github.com/coilworks/coilworks/excoil/internal/fastmath"

// WetFinModel describes [WetFactors].
var WetFinModel = Model{
	Name: "Wet fins against dry",
	Source: "Wang, Hsieh and Lin (1997) for friction; Wang, Lin and Lee, Int. J. Heat Mass Transfer 43 (2000) 3443, " +
		"for louvers; Kim and Jacobi (2000) for slits; all as given in EGSim",
	Limits: []Limit{{Reynolds, 400, 5000}, {FinPitch, 1.2, 3.2}},
}

// WetFactors gives the factors by which condensate changes the sensible j and
// the f of [AirSide], on fully wet fins without a hydrophilic coating.
//
// The wet correlations rest on few coils and diverge on any other. So each is
// divided by its dry counterpart on the paper's own coil, at the nearest tested
// fin pitch, rows and air speed: how water bridges fins depends on those, not on
// the tube. Condensate never raises j here, nor lowers f. Plain and wavy fins
// keep their j, since the published ratios scatter on both sides of one.
func WetFactors(g *Fins, re float64) (j, f float64) {
	switch g.Pattern {
	case Slit:
		j, f = kimJacobi(g, re)
	case Louvered:
		// The paper tested two fins, whose ratios differ by less than its scatter.
		j, f = (wetLouverRatio(g, re, 19e-3, 2.35e-3)+wetLouverRatio(g, re, 22e-3, 2e-3))/2, wetPlainRatio(g, re)
	default:
		j, f = 1, wetPlainRatio(g, re)
	}
	return min(j, 1), max(f, 1)
}

// wetLouverRatio is wet j over dry j on one of Wang, Lin and Lee's fins.
func wetLouverRatio(g *Fins, re, rowPitch, louverPitch float64) float64 {
	coil := Fins{
		Rows: min(g.Rows, 2), Collar: 10.33e-3, Pitch: fastmath.Clamp(g.Pitch, 1.2e-3, 2.5e-3), Thickness: 0.115e-3,
		TransversePitch: 25.4e-3, LongitudinalPitch: rowPitch, LouverHeight: 1.07e-3, LouverPitch: louverPitch,
	}
	coil.measure()
	re = fastmath.Clamp(re*coil.Collar/g.Collar, 400, 3000)
	dry, _ := WangLouver(&coil, re)
	return wangWetLouver(&coil, re) / dry
}

// wetPlainRatio is wet f over dry f on Wang, Hsieh and Lin's coils. It also serves
// wavy and louvered fins, whose own wet formulas give from 1.1 to 5 times the dry f.
func wetPlainRatio(g *Fins, re float64) float64 {
	coil := Fins{
		Rows: min(max(g.Rows, 2), 6), Collar: 10.23e-3, Pitch: fastmath.Clamp(g.Pitch, 1.82e-3, 3.2e-3), Thickness: 0.13e-3,
		TransversePitch: 25.4e-3, LongitudinalPitch: 22e-3,
	}
	coil.measure()
	re = fastmath.Clamp(re*coil.Collar/g.Collar, 400, 5000)
	_, dry := WangPlain(&coil, re)
	return wangWetPlain(&coil, re) / dry
}

// wangWetPlain is f of wet plain fins (Wang, Hsieh and Lin 1997).
func wangWetPlain(g *Fins, re float64) float64 {
	return 28.209 * pow(re, -0.5653) * pow(float64(g.Rows), -0.1026) * pow(g.Pitch/g.Collar, -1.3405) * pow(g.AreaRatio, -1.3343)
}

// wangWetLouver is j of wet louvered fins (Wang, Lin and Lee 2000).
func wangWetLouver(g *Fins, re float64) float64 {
	n, fpDc, plPt := float64(g.Rows), g.Pitch/g.Collar, g.LongitudinalPitch/g.TransversePitch
	j1 := -0.023634 - 1.2475*pow(fpDc, 0.65)*pow(plPt, 0.2)*pow(n, -0.18)
	j2 := 0.856 * exp(g.LouverHeight/g.LouverPitch)
	j3 := 0.25 * ln(re)
	return 9.717 * pow(re, j1) * pow(fpDc, j2) * pow(plPt, j3) * pow(ln(3-g.LouverPitch/g.Pitch), 0.07162) * pow(n, -0.543)
}

// kimJacobi is the quotient of Kim and Jacobi's wet and dry power laws for
// uncoated slit fins. The loss of j is carried past their widest pitch, 1.7 mm,
// until it vanishes near 2.2 mm.
func kimJacobi(g *Fins, re float64) (j, f float64) {
	const collar, rowPitch = 7.416e-3, 12.7e-3
	re = fastmath.Clamp(re*collar/g.Collar, 550, 2000)
	depth := fastmath.Clamp(float64(g.Rows), 2, 3) * rowPitch / collar
	j = 0.3647 / 0.2476 * pow(re, -0.1457+0.209) * pow(max(g.Pitch, 1.3e-3)/collar, 1.21-0.4325) * pow(depth, -0.3181+0.3792)
	f = 1.265 / 1.024 * pow(re, -0.2991+0.5123) * pow(fastmath.Clamp(g.Pitch, 1.3e-3, 1.7e-3)/collar, -0.2918+0.7315) * pow(depth, -0.1985-0.1666)
	return j, f
}

// YonkoSepsyModel describes [YonkoSepsy].
var YonkoSepsyModel = Model{
	Name:   "Yonko-Sepsy frost conductivity",
	Source: "Yonko and Sepsy, ASHRAE Transactions 73 (1967), at second hand",
}

// YonkoSepsy gives the conductivity of frost, in W/mK, from its density:
//
//	k = 0.02422 + 7.214e-4 ρ + 1.1797e-6 ρ²
func YonkoSepsy(density float64) float64 {
	return 0.02422 + density*(7.214e-4+1.1797e-6*density)
}
