package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// boilingFilm gives the coefficient of a mixture that takes heat, and sets the outside's source.
func (m *twoPhase) boilingFilm(l *local, o *outside, expected float64, s *source) float64 {
	m.prepareBoiling()
	tube := &m.tube
	var convective, nucleate float64
	if !m.finned {
		convective, nucleate = tube.smoothBoiling.At(m.quality)
		convective /= 1 + convective*tube.blend.At(m.quality)
	}
	wetFilm := func(lnFlux float64) float64 {
		if m.finned {
			return tube.finnedBoiling.At(m.quality, fastmath.Exp(lnFlux))
		}
		power := fastmath.Exp(correlation.CooperExponent * lnFlux)
		pool := nucleate * power
		if tube.glides {
			pool *= correlation.ThomeShakir(&tube.flow, tube.cooper*power, fastmath.Exp(lnFlux))
		}
		return math.Sqrt(convective*convective + pool*pool)
	}

	// The outside is made linear for the film that the last step's flux and a typical dry-out would give.
	const leastFlux, typicalDryOut, typicalVaporShare = 1, 0.1, 0.1
	start := fastmath.Log(max(expected/m.area, leastFlux))
	h := wetFilm(start)
	o.linearize(l.t, 1/m.resistance(h*fastmath.Lerp(typicalVaporShare, 1, min((1-m.quality)/typicalDryOut, 1))), s)

	drive, beyond := max(math.Abs(s.t-l.t), 1e-12), (s.resistance+m.wall)*m.area
	flux := func(h float64) float64 { return drive * h / (1 + h*beyond) }
	h = settle(start, func(lnFlux float64) (float64, float64) {
		if lnFlux != start {
			h = wetFilm(lnFlux)
		}
		return h, fastmath.Log(flux(h))
	})
	return m.dryOut(l, h, flux(h))
}

func (m *twoPhase) prepareBoiling() {
	m.used |= boilingFlow
	tube := &m.tube
	switch {
	case tube.boils:
		return
	case m.finned:
		tube.finnedBoiling = correlation.NewKedzierskiLin(&tube.flow, &m.microfin)
	default:
		tube.smoothBoiling = correlation.NewLiuWinterton(&tube.flow)
		if tube.glides = tube.flow.Vapor.T > tube.flow.Liquid.T; tube.glides {
			tube.cooper = correlation.Cooper(tube.flow.ReducedPressure, tube.flow.MolarMass)
		}
	}
	tube.boils = true
}

// dryOut lowers the film of a wet wall towards the vapour's as the wall dries.
func (m *twoPhase) dryOut(l *local, wet, flux float64) float64 {
	// Coils stay far from the fluxes that would dry a wall at a lower quality than this.
	const earliest = 0.6
	if m.quality <= earliest {
		return wet
	}
	tube := &m.tube
	if !tube.dries {
		vapor := &tube.flow.Vapor
		tube.dryOut, tube.vaporFilm, tube.dries = correlation.NewWojtan(&tube.flow), m.film(vapor, m.reynolds(vapor)), true
	}
	inception, completion := tube.dryOut.At(flux)
	inception = max(inception, earliest)
	completion = max(completion, fastmath.Lerp(inception, 1, 0.5))
	l.landmark = fastmath.Lerp(1, completion, min(20*(m.quality-earliest), 1))
	return fastmath.Lerp(wet, tube.vaporFilm, fastmath.Clamp((m.quality-inception)/(completion-inception), 0, 1))
}
