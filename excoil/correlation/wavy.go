package correlation

import "github.com/coilworks/coilworks/excoil/internal/fastmath"

// WangHerringboneModel describes [WangHerringbone].
var WangHerringboneModel = Model{
	Name:   "Wang-Hwang-Lin herringbone fin",
	Source: "Wang, Hwang and Lin, Int. J. Refrigeration 25 (2002) 673, as given in Fintube HX and ACHP",
	Limits: []Limit{
		{Reynolds, 300, 10000}, {Rows, 1, 6}, {InlineRows, 0, 0}, {CollarDiameter, 7.66, 16.85}, {FinPitch, 1.21, 6.45},
		{TransversePitch, 21, 38.1}, {LongitudinalPitch, 12.7, 33}, {WaveAngle, 5.3, 18.5}, {WaveDepth, 0.3, 1.8},
	},
}

// WangHerringbone gives j and f of herringbone wavy fins on staggered tubes,
// with θ the wave's angle. Below and above Re = 1000:
//
//	j = 0.882 Re^J1 (Dc/Dh)^J2 (Fs/Pt)^J3 (Fs/Dc)^−1.58 tanθ^−0.2
//	f = 4.37 Re^F1 (Fs/Dh)^F2 (Pl/Pt)^F3 (Dc/Dh)^0.2054 N^F4
//
//	j = 0.0646 Re^j1 (Dc/Dh)^j2 (Fs/Pt)^−1.03 (Pl/Dc)^0.432 tanθ^−0.692 N^−0.737
//	f = 0.228 Re^f1 tanθ^f2 (Fs/Pl)^f3 (Pl/Dc)^f4 (Dc/Dh)^0.383 (Pl/Pt)^−0.247
//
// The branches blend from Re = 707 to 1414. More than six rows count as six,
// and power laws carry j and f beyond the range of Re.
func WangHerringbone(g *Fins, re float64) (j, f float64) {
	return continued(wangHerringbone, g, re, 10000)
}

func wangHerringbone(g *Fins, re float64) (j, f float64) {
	return bridged(wangHerringboneLow, wangHerringboneHigh, g, re)
}

func wangHerringboneLow(g *Fins, re float64) (j, f float64) {
	n, tan, fs := g.testedRows(), g.waveSlope(), g.gap()
	dc, dh, pt, pl := g.Collar, g.HydraulicDiameter, g.TransversePitch, g.LongitudinalPitch

	lnNTan := ln(n * tan)
	j1 := 0.0045 - 0.491*pow(re, -0.0316-0.0171*lnNTan)*pow(pl/pt, -0.109*lnNTan)*
		pow(dc/dh, 0.542+0.0471*n)*pow(fs/dc, 0.984)*pow(fs/pt, -0.349)
	j = 0.882 * pow(re, j1) * pow(dc/dh, -2.72+6.84*tan) * pow(fs/pt, 2.66*tan) * pow(fs/dc, -1.58) * pow(tan, -0.2)

	f1 := -0.574 - 0.137*pow(ln(re)-5.26, 0.245)*pow(pt/dc, -0.765)*pow(dc/dh, -0.243)*
		pow(fs/dh, -0.474)*pow(tan, -0.217)*pow(n, 0.035)
	f = 4.37 * pow(re, f1) * pow(fs/dh, -3.05*tan) * pow(pl/pt, -0.192*n) * pow(dc/dh, 0.2054) * pow(n, -0.646*tan)
	return j, f
}

func wangHerringboneHigh(g *Fins, re float64) (j, f float64) {
	n, tan, fs := g.testedRows(), g.waveSlope(), g.gap()
	dc, dh, pt, pl := g.Collar, g.HydraulicDiameter, g.TransversePitch, g.LongitudinalPitch

	j1 := -0.0545 - 0.0538*tan - 0.302*pow(n, -0.24)*pow(fs/pl, -1.3)*pow(pl/pt, 0.379)*pow(pl/dh, -1.35)*pow(tan, -0.256)
	j2 := -1.29 * pow(pl/pt, 1.77-9.43*tan) * pow(dc/dh, 0.229-1.43*tan) * pow(n, -0.166-1.08*tan) *
		pow(fs/pt, -0.174*ln(0.5*n))
	j = 0.0646 * pow(re, j1) * pow(dc/dh, j2) * pow(fs/pt, -1.03) * pow(pl/dc, 0.432) * pow(tan, -0.692) * pow(n, -0.737)

	f1 := -0.141 * pow(fs/pl, 0.0512) * pow(tan, -0.472) * pow(pl/pt, 0.35) * pow(pt/dh, 0.449*tan) * pow(n, -0.049+0.237*tan)
	f2 := -0.562 * pow(ln(re), -0.0923) * pow(n, 0.013)
	f3 := 0.302 * pow(re, 0.03) * pow(pt/dc, 0.026)
	f4 := -0.306 + 3.63*tan
	f = 0.228 * pow(re, f1) * pow(tan, f2) * pow(fs/pl, f3) * pow(pl/dc, f4) * pow(dc/dh, 0.383) * pow(pl/pt, -0.247)
	return j, f
}

// KimYunWebb gives j of herringbone wavy fins on staggered tubes (Kim, Yun and
// Webb, J. Heat Transfer 119 (1997) 560, as given in EGSim):
//
//	j = 0.394 Re^−0.357 (Pt/Pl)^−0.272 (Fs/Dc)^−0.205 (Xf/Pd)^−0.558 (Pd/Fs)^−0.133
//
// One or two rows take the factor 1.35 − 0.162 N below Re = 1000 and
// 0.978 − 0.01 N above, blended from Re = 707 to 1414.
func KimYunWebb(g *Fins, re float64) (j float64) {
	j = 0.394 * pow(max(re, trickle), -0.357) * pow(g.TransversePitch/g.LongitudinalPitch, -0.272) *
		pow(g.gap()/g.Collar, -0.205) * pow(g.waveSlope(), 0.558) * pow(g.WaveDepth/g.gap(), -0.133)
	if n := float64(g.Rows); n < 3 {
		j *= fastmath.Lerp(1.35-0.162*n, 0.978-0.01*n, highBranch(re))
	}
	return j
}
