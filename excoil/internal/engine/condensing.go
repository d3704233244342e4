package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// condensingFilm gives the coefficient when the drive acts across the film and a further resistance.
func (m *twoPhase) condensingFilm(quality, drive, beyond float64) float64 {
	m.prepareCondensing()
	tube := &m.tube
	vapor := tube.blend.At(quality)
	drive, beyond = max(drive, 1e-12), beyond*m.area+vapor
	var h float64
	if m.finned {
		const typicalShare = 0.1
		h = settle(fastmath.Log(typicalShare*drive), func(lnDrop float64) (h, next float64) {
			h = tube.finnedCondensing.At(quality, fastmath.Exp(lnDrop))
			return h, fastmath.Log(drive / (1 + h*beyond))
		})
	} else {
		forced, falling := tube.smoothCondensing.At(quality)
		h = fallingFilm(forced, falling, drive, beyond)
	}
	if m.supply.Feed == Trapped {
		// Steam coils run below the mass fluxes of Cavallini's data, where Chato's film sets the floor.
		h = max(h, fallingFilm(0, tube.stratified, drive, beyond))
	}
	return h / (1 + h*vapor)
}

func (m *twoPhase) prepareCondensing() {
	m.used |= condensingFlow
	tube := m.saturatedFlow()
	switch {
	case tube.condenses:
		return
	case m.finned:
		tube.finnedCondensing = correlation.NewCavalliniMicrofin(&tube.flow, &m.microfin)
	default:
		tube.smoothCondensing = correlation.NewCavallini(&tube.flow)
	}
	if m.supply.Feed == Trapped {
		const typicalDrop = 5 // K; it only sets a term of a part in a thousand
		tube.stratified = correlation.Chato(&tube.flow, typicalDrop)
	}
	tube.condenses = true
}

// fallingFilm solves h = forced + falling·ΔT^−¼ with ΔT (1 + h·beyond) = drive.
func fallingFilm(forced, falling, drive, beyond float64) float64 {
	if falling == 0 {
		return forced
	}
	// In y = ΔT^¼ this is a·y⁴ + b·y³ = drive, which Newton's method descends from above.
	a, b := 1+forced*beyond, falling*beyond
	y := math.Sqrt(math.Sqrt(drive / a))
	y = math.Sqrt(math.Sqrt(drive / (a + b/y)))
	for step := y; step > 1e-3*y; y -= step {
		step = (y*y*y*(a*y+b) - drive) / (y * y * (4*a*y + 3*b))
	}
	return forced + falling/y
}

// desuperheat adds the condensation on a wall that lies below the dew point while the vapour is still superheated.
func (m *twoPhase) desuperheat(l *local, s *source, dry uptake) uptake {
	beyond, vapor := s.resistance+m.wall, l.film*m.area
	sensible := vapor * (l.t - m.isobar.Vapor.T)
	drive := m.isobar.Vapor.T - (s.t + sensible*beyond)
	if drive <= 0 {
		return dry
	}
	filmShare := 1 / (1 + beyond*m.area*m.condensingFilm(1, drive, beyond))
	condensing := drive / beyond * (1 - filmShare)
	// A wet wall stays near the dew point, so its heat hardly depends on the superheat.
	const wetWithin = 0.1
	wet := min(condensing/(wetWithin*(sensible+condensing)), 1)
	return uptake{-(sensible + condensing), fastmath.Lerp(dry.conductance, vapor*filmShare, wet)}
}
