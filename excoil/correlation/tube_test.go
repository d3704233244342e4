package correlation

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// r410a is R410A at 5 °C in a 3/8 in tube.
func r410a(massFlux float64) *TwoPhase {
	return &TwoPhase{
		Liquid:     fluid.State{T: 4.9, Density: 1149.6, Cp: 1545.5, Viscosity: 1.546e-4, Conductivity: 0.1004},
		Vapor:      fluid.State{T: 5, Density: 35.86, Cp: 1170, Viscosity: 1.233e-5, Conductivity: 0.0127},
		LatentHeat: 215e3, SurfaceTension: 0.008, ReducedPressure: 0.19, MolarMass: 72.6,
		MassFlux: massFlux, Bore: 0.0093,
	}
}

// assertContinuous fails if f is negative, not finite or has a jump on [lo, hi].
// It chases the change across each interval by bisection: a slope dwindles, a jump stays.
func assertContinuous(t *testing.T, name string, lo, hi float64, f func(float64) float64) {
	t.Helper()
	const intervals = 100
	for i := range intervals {
		a, b := fastmath.Lerp(lo, hi, float64(i)/intervals), fastmath.Lerp(lo, hi, float64(i+1)/intervals)
		fa, fb := f(a), f(b)
		scale := max(fa, fb)
		if !(min(fa, fb) >= 0) || math.IsInf(scale, 0) {
			t.Errorf("%s is %g at %g and %g at %g", name, fa, a, fb, b)
			return
		}
		for range 36 {
			mid := (a + b) / 2
			if fm := f(mid); math.Abs(fm-fa) > math.Abs(fb-fm) {
				b, fb = mid, fm
			} else {
				a, fa = mid, fm
			}
		}
		if !(math.Abs(fb-fa) <= 2e-3*scale) {
			t.Errorf("%s jumps from %g to %g at %g", name, fa, fb, a)
			return
		}
	}
}

// twoPhase holds every two-phase correlation as one figure of a flow and a quality.
var twoPhase = map[string]func(f *TwoPhase, x float64) float64{
	"MullerSteinhagenHeck": func(f *TwoPhase, x float64) float64 { return mullerFriction(f).At(x) },
	"Gronnerud":            func(f *TwoPhase, x float64) float64 { return boilingFriction(f).At(x) },
	"RouhaniAxelsson":      func(f *TwoPhase, x float64) float64 { return NewRouhaniAxelsson(f).At(x) },
	"MomentumFlux":         func(f *TwoPhase, x float64) float64 { return NewRouhaniAxelsson(f).MomentumFlux(x) },
	"LiuWinterton": func(f *TwoPhase, x float64) float64 {
		convective, nucleate := NewLiuWinterton(f).At(x)
		return convective + 400*nucleate
	},
	"Cavallini": func(f *TwoPhase, x float64) float64 {
		c := NewCavallini(f)
		forced, film := c.At(x)
		return forced + film
	},
	"BellGhaly":    func(f *TwoPhase, x float64) float64 { return NewBellGhaly(f).At(x) },
	"ThomeShakir":  func(f *TwoPhase, x float64) float64 { return ThomeShakir(f, 3000*x, 2e4*x) },
	"ChisholmBend": func(f *TwoPhase, x float64) float64 { return bendLoss(f, x, 0.3, 1.4) },
	"Wojtan": func(f *TwoPhase, x float64) float64 {
		inception, completion := NewWojtan(f).At(5e4 * x)
		return 1 / (completion - inception)
	},
	"KedzierskiLin": func(f *TwoPhase, x float64) float64 {
		tube := NewMicrofin(f.Bore)
		k := NewKedzierskiLin(f, &tube)
		return k.At(x, 1e4*x)
	},
	"CavalliniMicrofin": func(f *TwoPhase, x float64) float64 {
		tube := NewMicrofin(f.Bore)
		c := NewCavalliniMicrofin(f, &tube)
		return c.At(x, 3*x)
	},
}

func TestTwoPhaseIsContinuous(t *testing.T) {
	for name, at := range twoPhase {
		for _, massFlux := range []float64{0, 0.01, 60, 400} {
			assertContinuous(t, fmt.Sprint(name, " at G = ", massFlux), 0, 1,
				func(x float64) float64 { return at(r410a(massFlux), x) })
		}
		for _, x := range []float64{0, 0.5, 0.95, 1} {
			assertContinuous(t, fmt.Sprint(name, " at x = ", x), -5, 8,
				func(lnG float64) float64 { return at(r410a(math.Exp(lnG)), x) })
		}
	}
}

func TestSinglePhaseIsContinuous(t *testing.T) {
	for _, pr := range []float64{0.7, 7, 300} {
		assertContinuous(t, "Gnielinski", 0, 3e4, func(re float64) float64 { return NewGnielinski(0.01, 1).At(re, pr) })
	}
	assertContinuous(t, "Churchill", 0, 3e4, func(re float64) float64 { return Churchill(re, 1e-4) * re * re })

	bulk := fluid.State{Cp: 4000, Viscosity: 2.5e-5, Conductivity: 0.05}
	film := fluid.State{Viscosity: 4e-5, Conductivity: 0.07}
	assertContinuous(t, "DangHihara in flux", 0, 50, func(g float64) float64 { return DangHihara(&bulk, &film, 5000, g, 0.007) })
	assertContinuous(t, "DangHihara in cp", 3000, 5000, func(cp float64) float64 { return DangHihara(&bulk, &film, cp, 400, 0.007) })
}

func TestSinglePhaseLimitsOfTwoPhaseFlow(t *testing.T) {
	f := r410a(300)
	void := NewRouhaniAxelsson(f)
	assert.Zero(t, void.At(0))
	assert.InDelta(t, 1, void.At(1), 1e-15)
	assert.InEpsilon(t, 300*300/f.Liquid.Density, void.MomentumFlux(0), 1e-12)
	assert.InEpsilon(t, 300*300/f.Vapor.Density, void.MomentumFlux(1), 1e-12)
	assert.InEpsilon(t, 3.66, NewGnielinski(0.01, math.Inf(1)).At(1000, 7), 1e-12)
}

func TestPureFluidsHaveNoBlendPenalty(t *testing.T) {
	f := r410a(300)
	f.Liquid.T = f.Vapor.T
	assert.Zero(t, NewBellGhaly(f).At(0.5))
	assert.InDelta(t, 1, ThomeShakir(f, 3000, 1e4), 0)
}

func TestBendMeetsBothSinglePhaseLimits(t *testing.T) {
	f := r410a(300)
	assert.InEpsilon(t, 0.3*300*300/2/f.Liquid.Density, bendLoss(f, 0, 0.3, 1.4), 1e-12)
	assert.InEpsilon(t, 0.3*300*300/2/f.Vapor.Density, bendLoss(f, 1, 0.3, 1.4), 1e-12)
}

// The fluid of figure 10 in NIST Technical Note 2224 reads 1.50, 2.26 and
// 3.08 kW/m²K at these qualities, as Fintube HX took them off the curve.
func TestKedzierskiLinFollowsPublishedCurve(t *testing.T) {
	k := KedzierskiLin{
		scale: 1, fluxToBoiling: 1, lnRe: math.Log(5000), lnPr: math.Log(4),
		lnPressure: math.Log(0.2), lnBond: math.Log(0.015), lnDensity: math.Log(30),
	}
	assert.InEpsilon(t, 1.50/2.26, k.At(0.1, 1e-4)/k.At(0.5, 1e-4), 0.02)
	assert.InEpsilon(t, 3.08/2.26, k.At(0.9, 1e-4)/k.At(0.5, 1e-4), 0.02)
}

// NISTIR 6333 gives this tube 60 fins, 44.6 mm of perimeter and 60.8 mm² of section.
func TestMicrofinMatchesMeasuredTube(t *testing.T) {
	const bore = 8.92e-3
	m := NewMicrofin(bore)
	assert.InDelta(t, 60, m.Count, 2)
	assert.InEpsilon(t, 44.6e-3, m.area*math.Pi*bore, 0.05)
	assert.InEpsilon(t, 60.8e-6, m.section*math.Pi/4*bore*bore, 0.02)
}

func TestBreaches(t *testing.T) {
	assert.Zero(t, r410a(300).Breaches(&CavalliniModel))
	assert.Equal(t, []Limit{{MassFlux, 40, 2240}}, CavalliniModel.Broken(r410a(20).Breaches(&CavalliniModel)))
	assert.Equal(t, []Limit{{Prandtl, 0.5, 2000}}, GnielinskiModel.Broken(SinglePhaseBreaches(&GnielinskiModel, 100, 3000)))
}

var sink float64

func TestNothingAllocates(t *testing.T) {
	f := r410a(300)
	for name, at := range twoPhase {
		assert.Zero(t, testing.AllocsPerRun(10, func() { sink = at(f, 0.4) }), name)
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { sink = float64(f.Breaches(&LiuWintertonModel)) }))
}

func BenchmarkTube(b *testing.B) {
	f := r410a(150)
	tube, friction, void := NewGnielinski(0.01, 1), mullerFriction(f), NewRouhaniAxelsson(f)
	boiling, condensing := NewLiuWinterton(f), NewCavallini(f)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Churchill", func() { sink = Churchill(9000, 1e-4) }},
		{"Gnielinski.At", func() { sink = tube.At(9000, 7) }},
		{"NewMullerSteinhagenHeck", func() { friction = mullerFriction(f) }},
		{"MullerSteinhagenHeck.At", func() { sink = friction.At(0.4) }},
		{"NewRouhaniAxelsson", func() { void = NewRouhaniAxelsson(f) }},
		{"RouhaniAxelsson.MomentumFlux", func() { sink = void.MomentumFlux(0.4) }},
		{"NewLiuWinterton", func() { boiling = NewLiuWinterton(f) }},
		{"LiuWinterton.At", func() { sink, _ = boiling.At(0.4) }},
		{"NewCavallini", func() { condensing = NewCavallini(f) }},
		{"Cavallini.At", func() { sink, _ = condensing.At(0.4) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}

func bendLoss(f *TwoPhase, x, loss, radiusOverBore float64) float64 {
	homogeneous, separation := f.Heads(x)
	return ChisholmBend(loss, radiusOverBore, homogeneous, separation)
}

func mullerFriction(f *TwoPhase) MullerSteinhagenHeck {
	liquid, vapor := f.Darcy()
	return NewMullerSteinhagenHeck(f, liquid, vapor)
}

func boilingFriction(f *TwoPhase) Gronnerud {
	liquid, _ := f.Darcy()
	return NewGronnerud(f, liquid)
}
