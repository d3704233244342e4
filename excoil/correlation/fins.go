package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Fins is the air side of a plate-fin coil. Lengths are in metres.
//
// The air-side correlations take the Reynolds number on the collar diameter and
// the mass flux G in the narrowest section Ac. They return Colburn's j and
// Fanning's f for the whole depth of the coil:
//
//	h = j G cp / Pr^(2/3)      ΔP = f (Ao/Ac) G² / (2ρ)
//
// where Ao is the whole outer area. The h goes with [SchmidtFinLength].
type Fins struct {
	Pattern Pattern
	Rows    int
	Inline  bool // tubes in line with the air, not staggered

	Collar            float64 // Dc: tube diameter plus two fin thicknesses
	HydraulicDiameter float64 // Dh = 4 Ac depth / Ao
	Pitch             float64 // Fp: from fin to fin
	Thickness         float64
	TransversePitch   float64 // Pt: between tubes of a row
	LongitudinalPitch float64 // Pl: between rows
	AreaRatio         float64 // Ao over the area of bare tubes of the collar's diameter

	WaveDepth      float64 // Pd: peak to valley
	WaveHalfLength float64 // Xf: peak to valley, along the air
	LouverHeight   float64 // Lh
	LouverPitch    float64 // Lp
}

// Pattern is what is pressed into a fin.
type Pattern int

// The patterns of fin.
const (
	Plain Pattern = iota
	Wavy
	Louvered
	Slit
)

// Breaches tells which limits of the air-side model m the fins break at Reynolds number re.
func (g *Fins) Breaches(m *Model, re float64) Breaches {
	return m.breaches(func(q Quantity) float64 {
		switch q {
		case Reynolds:
			return re
		case Rows:
			return float64(g.Rows)
		case InlineRows:
			return float64(g.shadedRows())
		case CollarDiameter:
			return g.Collar * mm
		case FinPitch:
			return g.Pitch * mm
		case TransversePitch:
			return g.TransversePitch * mm
		case LongitudinalPitch:
			return g.LongitudinalPitch * mm
		case WaveAngle:
			return math.Atan(g.waveSlope()) * 180 / math.Pi
		case WaveDepth:
			return g.WaveDepth * mm
		case LouverHeight:
			return g.LouverHeight * mm
		case LouverPitch:
			return g.LouverPitch * mm
		default:
			return math.NaN()
		}
	})
}

// gap is Fs, the clear space between two fins.
func (g *Fins) gap() float64 { return g.Pitch - g.Thickness }

func (g *Fins) waveSlope() float64 { return g.WaveDepth / g.WaveHalfLength }

// shadedRows counts the rows whose tubes stand in the wakes of the row before.
func (g *Fins) shadedRows() int {
	if g.Inline {
		return g.Rows - 1
	}
	return 0
}

// plateArea is both faces of the flat fin around one tube.
func (g *Fins) plateArea() float64 {
	return 2 * (g.TransversePitch*g.LongitudinalPitch - math.Pi/4*square(g.Collar))
}

// testedRows is the row count held to the deepest coils in Wang's data. The
// flow is periodic by then, while the fitted formulas would go on falling.
func (g *Fins) testedRows() float64 { return float64(min(g.Rows, 6)) }

// SchmidtFinLength is the length r φ, in metres, of the straight fin that is as
// efficient as the plate around one tube (Schmidt 1949, as given by Wang, Webb
// and Chi 2000):
//
//	φ = (R/r − 1)(1 + 0.35 ln(R/r))
//	R = 1.27 M √(L/M − 0.3)   staggered: M = Pt/2, L = half the diagonal pitch
//	R = 1.28 M √(L/M − 0.2)   in line, or one row: M = Pt/2, L = Pl/2
//
// with r the collar's radius. R is kept above r for tubes that nearly touch.
func SchmidtFinLength(g *Fins) float64 {
	r, m := g.Collar/2, g.TransversePitch/2
	var radius float64
	if g.Inline || g.Rows == 1 {
		radius = 1.28 * m * math.Sqrt(max(g.LongitudinalPitch/2/m-0.2, 0))
	} else {
		radius = 1.27 * m * math.Sqrt(math.Hypot(m, g.LongitudinalPitch)/2/m-0.3)
	}
	// The corners of the plate remain even between touching tubes.
	ratio := max(radius/r, 1.05)
	return r * (ratio - 1) * (1 + 0.35*ln(ratio))
}

// StraightFinEfficiency is tanh(mL)/(mL), from (mL)² = 2 h L²/(k t) for a fin of
// length L, conductivity k and thickness t under the coefficient h.
func StraightFinEfficiency(modulusSquared float64) float64 {
	// Lambert's continued fraction, which is good to 1e-9 over the range of real fins.
	if y := modulusSquared; y < 4 {
		return (2027025 + y*(270270+y*(6930+y*36))) / (2027025 + y*(945945+y*(51975+y*(630+y))))
	}
	ml := math.Sqrt(modulusSquared)
	return math.Tanh(ml) / ml
}

// FinConduction gives the conductances, in W/K for one fin, between a tube and
// each neighbour in its own row and in the next. The heat G (T₁ − T₂) passes
// between them on top of what each gives the air under the coefficient h.
//
// The plate between two tubes d apart is taken as a fin held at both ends, as
// wide as the border W between the areas nearest to each:
//
//	G = k t (W/d) mL / sinh(mL)      L = d − Dc      m² = 2h/(k t)
//
// Louvers and slits lie across the air. In a finite-difference solution of the
// plate they halve G between rows and add a quarter within a row.
func FinConduction(g *Fins, h, conductivity float64) (sameRow, nextRow float64) {
	sheet := conductivity * g.Thickness
	strip := func(shape, distance float64) float64 {
		if ml := (distance - g.Collar) * math.Sqrt(2*h/sheet); ml > 0 {
			shape *= ml / math.Sinh(ml)
		}
		return sheet * shape
	}
	pt, pl := g.TransversePitch, g.LongitudinalPitch
	if g.Inline || g.Rows == 1 {
		sameRow, nextRow = strip(pl/pt, pt), strip(pt/pl, pl)
	} else {
		slant := pt / (2 * pl)
		sameRow, nextRow = strip(max(pl/pt-slant/2, 0), pt), strip(min(slant, 1/slant), math.Hypot(pt/2, pl))
	}
	if g.Pattern == Louvered || g.Pattern == Slit {
		return 1.25 * sameRow, 0.5 * nextRow
	}
	return sameRow, nextRow
}

// surface gives j and f of one branch of an air-side correlation.
type surface func(g *Fins, re float64) (j, f float64)

// lowestAirReynolds is where the air-side data end. Below it the fitted
// exponents, which hold ln Re, run into poles.
const lowestAirReynolds = 300

// continued evaluates s between lowestAirReynolds and highest, and carries it
// on with power laws: those of a laminar boundary layer (j) and of developed
// laminar flow (f) below, and typical turbulent ones above.
func continued(s surface, g *Fins, re, highest float64) (j, f float64) {
	switch {
	case re < lowestAirReynolds:
		j, f = s(g, lowestAirReynolds)
		shortfall := lowestAirReynolds / max(re, trickle)
		return j * math.Sqrt(shortfall), f * shortfall
	case re > highest:
		j, f = s(g, highest)
		return j * pow(re/highest, -0.4), f * pow(re/highest, -0.2)
	default:
		return s(g, re)
	}
}

// bridged joins two branches that a paper switches between at Re = 1000, where
// they can differ twofold. It blends them over one octave, from 707 to 1414.
func bridged(low, high surface, g *Fins, re float64) (j, f float64) {
	switch t := highBranch(re); t {
	case 0:
		return low(g, re)
	case 1:
		return high(g, re)
	default:
		jLow, fLow := low(g, re)
		jHigh, fHigh := high(g, re)
		return fastmath.Lerp(jLow, jHigh, t), fastmath.Lerp(fLow, fHigh, t)
	}
}

// highBranch is the weight of the branch for Re above 1000.
func highBranch(re float64) float64 { return smoothstep(math.Log2(re/1000), -0.5, 0.5) }
