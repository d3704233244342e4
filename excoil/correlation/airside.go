package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// AirSide gives j and f of dry fins of any pattern, layout and size, by the
// correlation that [Fins.Model] describes.
//
// The fitted formulas diverge outside their data, so fins of other proportions
// take the j and f of the nearest proportions that were tested. It derives their
// hydraulic diameter and area ratio itself.
//
// Tubes in line lose 42 % of j in every row but the first, the ratio between the
// two layouts of finned banks in the VDI Heat Atlas (as given in ht), and as
// much of f.
func AirSide(g *Fins, re float64) (j, f float64) {
	tested := g.nearestTested()
	switch g.Pattern {
	case Plain:
		j, f = WangPlain(&tested, re)
	case Wavy:
		j, f = wavy(&tested, re)
		if depth := g.waveSlope() / flattestWave; depth < 1 {
			tested.Pattern = Plain
			tested.measure()
			jFlat, fFlat := WangPlain(&tested, re)
			j, f = fastmath.Lerp(jFlat, j, depth), fastmath.Lerp(fFlat, f, depth)
		}
	case Louvered:
		j, f = WangLouver(&tested, re)
	case Slit:
		j, f = WangSlit(&tested, re)
	}
	layout := 1 - (1-0.22/0.38)*float64(g.shadedRows())/float64(g.Rows)
	return j * layout, f * layout
}

// Model describes the correlation that [AirSide] uses for these fins.
func (g *Fins) Model() *Model {
	switch {
	case g.Pattern == Wavy && g.Collar > smallCollar:
		return &LargeWavyModel
	case g.Pattern == Wavy:
		return &WangHerringboneModel
	case g.Pattern == Louvered:
		return &WangLouverModel
	case g.Pattern == Slit:
		return &WangSlitModel
	default:
		return &WangPlainModel
	}
}

// LargeWavyModel describes [AirSide] for wavy fins on tubes above 3/8 in.
var LargeWavyModel = Model{
	Name:   "Wang-Hwang-Lin herringbone fin, averaged with Kim-Yun-Webb",
	Source: WangHerringboneModel.Source + "; Kim, Yun and Webb, J. Heat Transfer 119 (1997) 560, as given in EGSim",
	Limits: WangHerringboneModel.Limits,
}

// Wang's wavy samples fall into two families, with no collar between these.
const smallCollar, largeCollar = 10.4e-3, 13.6e-3

// wavy takes the geometric mean of two j on large tubes. Wang's large samples
// have at most 8.5 fins an inch, fewer than most coils, and at closer pitches
// his j falls to that of a plain fin, a quarter below Kim's.
func wavy(g *Fins, re float64) (j, f float64) {
	j, f = WangHerringbone(g, re)
	if large := smoothstep(g.Collar, smallCollar, largeCollar); large > 0 {
		j *= pow(KimYunWebb(g, re)/j, large/2)
	}
	return j, f
}

// The slopes of the waves in Wang's data, 5.3° and 18.5°.
const flattestWave, steepestWave = 0.0928, 0.3346

// widestPitch is the largest Fp/Dc in the data for each pattern.
var widestPitch = [...]float64{Plain: 0.64, Wavy: 0.47, Louvered: 0.33, Slit: 0.33}

// nearestTested holds the fins' proportions within those of Wang's samples.
func (g *Fins) nearestTested() Fins {
	t := *g
	t.Pitch = fastmath.Clamp(g.Pitch, 0.115*g.Collar, widestPitch[g.Pattern]*g.Collar)
	t.Thickness = min(g.Thickness, 0.15*t.Pitch)
	t.TransversePitch = fastmath.Clamp(g.TransversePitch, 2.2*g.Collar, 3.4*g.Collar)
	t.LongitudinalPitch = t.TransversePitch / fastmath.Clamp(g.TransversePitch/g.LongitudinalPitch, 1, 1.7)
	t.WaveDepth = fastmath.Clamp(g.WaveDepth, flattestWave*g.WaveHalfLength, steepestWave*g.WaveHalfLength)
	t.LouverHeight = fastmath.Clamp(g.LouverHeight, 0.24*g.LouverPitch, 0.824*g.LouverPitch)
	t.measure()
	return t
}

// measure derives the hydraulic diameter and the area ratio from the other dimensions.
func (g *Fins) measure() {
	plate := g.plateArea()
	if g.Pattern == Wavy {
		plate *= math.Hypot(1, g.waveSlope())
	}
	outer := plate + math.Pi*g.Collar*g.gap()
	g.HydraulicDiameter = 4 * (g.TransversePitch - g.Collar) * g.gap() * g.LongitudinalPitch / outer
	g.AreaRatio = outer / (math.Pi * g.Collar * g.Pitch)
}
