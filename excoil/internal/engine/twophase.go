package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

type phase uint8

const (
	subcooled phase = iota
	saturated
	superheated
)

// twoPhase is a refrigerant or steam.
type twoPhase struct {
	*bore
	supply *Supply

	isobar fluid.Isobar
	phase  phase
	// quality is that of the last saturated state.
	quality float64

	tube saturatedTube
}

// saturatedTube holds the correlations of the current tube. Each is prepared on first use.
type saturatedTube struct {
	pressure                       float64
	flows, boils, dries, condenses bool

	flow correlation.TwoPhase
	// An evaporator takes Grönnerud's friction, which was made for boiling, and other coils that of Müller-Steinhagen and Heck.
	boilingFriction         correlation.Gronnerud
	friction                correlation.MullerSteinhagenHeck
	liquidDarcy, vaporDarcy float64
	void                    correlation.RouhaniAxelsson
	blend                   correlation.BellGhaly
	// These factors make the friction meet that of each phase at the ends of the dome.
	liquidRoughening, vaporRoughening float64

	glides        bool
	cooper        float64
	smoothBoiling correlation.LiuWinterton
	finnedBoiling correlation.KedzierskiLin
	dryOut        correlation.Wojtan
	vaporFilm     float64

	smoothCondensing correlation.Cavallini
	finnedCondensing correlation.CavalliniMicrofin
	stratified       float64
}

func (m *twoPhase) enterBranch(flux float64) { m.flux = flux }

func (m *twoPhase) enterTube(pressure float64) {
	m.tube.pressure = m.bounded(pressure)
	m.tube.flows, m.tube.boils, m.tube.dries, m.tube.condenses = false, false, false, false
}

func (m *twoPhase) enterCell(pressure float64) {
	if pressure = m.bounded(pressure); pressure != m.isobar.P {
		m.supply.Table.Isobar(pressure, &m.isobar)
	}
}

// bounded keeps a march from running away as its vapour expands.
func (m *twoPhase) bounded(pressure float64) float64 {
	if floor := m.supply.leastPressure(); pressure < floor {
		return floor
	}
	return pressure
}

func (m *twoPhase) window(h float64, rising bool, dryFrom float64) (lo, hi float64) {
	const singlePhaseStep = 10e3 // J/kg: up to about 8 K
	bubble, dew := m.isobar.HLiquid, m.isobar.HVapor
	switch {
	case h > dew || h == dew && rising:
		m.phase = superheated
		return max(h-singlePhaseStep, dew), h + singlePhaseStep
	case m.supply.Feed == Trapped && h <= bubble:
		// Steam that runs out early goes on condensing, which tells the next sweep how much more to draw.
		m.phase = saturated
		return -infinity, dew
	case h < bubble || h == bubble && !rising || m.isobar.Supercritical:
		m.phase = subcooled
		return h - singlePhaseStep, min(h+singlePhaseStep, bubble)
	}
	// Inside the dome, steps shorten where the film changes fastest: towards
	// the last of the vapour when condensing, and towards a dry wall when boiling.
	const longest, lastOfVapor, lastOfLiquid = 0.12, 0.03, 0.004
	m.phase = saturated
	latent := dew - bubble
	x := (h - bubble) / latent
	fall, rise := min(longest, lastOfVapor+x/2), min(longest, lastOfLiquid+math.Abs(dryFrom-x)/2)
	return max(h-fall*latent, bubble), min(h+rise*latent, dew)
}

func (m *twoPhase) flowAt(h float64, l *local) {
	l.landmark = 1
	switch m.phase {
	case subcooled:
		state, _ := m.isobar.Subcooled(h)
		m.singlePhase(h, &state, l)
	case superheated:
		state, _ := m.isobar.Superheated(h)
		m.singlePhase(h, &state, l)
	case saturated:
		tube := m.saturatedFlow()
		l.t, m.quality, l.dTdh = m.isobar.Boiling(fastmath.Clamp(h, m.isobar.HLiquid, m.isobar.HVapor))
		l.h, m.quality = h, fastmath.Clamp(m.quality, 0, 1)
		l.density = fastmath.Lerp(m.isobar.Liquid.Density, m.isobar.Vapor.Density, tube.void.At(m.quality))
		if m.supply.AtOutlet {
			l.gradient = tube.boilingFriction.At(m.quality)
		} else {
			l.gradient = tube.friction.At(m.quality)
		}
		l.gradient *= fastmath.Lerp(tube.liquidRoughening, tube.vaporRoughening, min(10*m.quality, 1))
		l.momentum, l.darcy = tube.void.MomentumFlux(m.quality), fastmath.Lerp(tube.liquidDarcy, tube.vaporDarcy, m.quality)
		l.head, l.separation = tube.flow.Heads(m.quality)
	}
}

func (m *twoPhase) saturatedFlow() *saturatedTube {
	tube := &m.tube
	if !tube.flows {
		isobar := &m.isobar
		if isobar.P != tube.pressure {
			var other fluid.Isobar
			m.supply.Table.Isobar(tube.pressure, &other)
			isobar = &other
		}
		m.describe(isobar, &tube.flow)
		if tube.liquidDarcy, tube.vaporDarcy = tube.flow.Darcy(); m.supply.AtOutlet {
			tube.boilingFriction = correlation.NewGronnerud(&tube.flow, tube.liquidDarcy)
		} else {
			tube.friction = correlation.NewMullerSteinhagenHeck(&tube.flow, tube.liquidDarcy, tube.vaporDarcy)
		}
		tube.void = correlation.NewRouhaniAxelsson(&tube.flow)
		tube.blend = correlation.NewBellGhaly(&tube.flow)
		tube.liquidRoughening, tube.vaporRoughening = m.roughening(m.reynolds(&isobar.Liquid)), m.roughening(m.reynolds(&isobar.Vapor))
		tube.flows = true
	}
	return tube
}

func (m *twoPhase) describe(isobar *fluid.Isobar, flow *correlation.TwoPhase) {
	table := m.supply.Table
	*flow = correlation.TwoPhase{
		Liquid: isobar.Liquid, Vapor: isobar.Vapor,
		LatentHeat: isobar.HVapor - isobar.HLiquid, SurfaceTension: isobar.Sigma,
		ReducedPressure: isobar.P / table.PCritical, MolarMass: 1e3 * table.MolarMass, Hydrocarbon: m.supply.Hydrocarbon,
		MassFlux: m.flux, Bore: m.diameter, Roughness: drawnTubeRoughness,
	}
}

func (m *twoPhase) exchange(l *local, o *outside, expected float64, s *source) uptake {
	if m.phase == saturated {
		if o.dryDrive(l.t) >= 0 {
			return s.through(m.resistance(m.boilingFilm(l, o, expected, s)), l.t)
		}
		const typicalFilm = 3000
		o.linearize(l.t, 1/m.resistance(typicalFilm), s)
		return s.through(m.resistance(m.condensingFilm(m.quality, l.t-s.t, s.resistance+m.wall)), l.t)
	}
	resistance := m.resistance(l.film)
	o.linearize(l.t, 1/resistance, s)
	if m.isobar.Supercritical {
		return s.through(m.resistance(m.supercriticalFilm(l, s)), l.t)
	}
	if m.used |= singlePhaseFlow; m.phase == superheated {
		return m.desuperheat(l, s, s.through(resistance, l.t))
	}
	return s.through(resistance, l.t)
}

// supercriticalFilm depends on the wall's temperature, since cp peaks between it and the bulk's.
func (m *twoPhase) supercriticalFilm(l *local, s *source) float64 {
	m.used |= supercriticalFlow
	bulk, _ := m.isobar.Superheated(l.h)
	drive, beyond := s.t-l.t, (s.resistance+m.wall)*m.area
	return settle(fastmath.Log(1/(1+l.film*beyond)), func(lnShare float64) (h, next float64) {
		const leastRise = 0.01 // K
		rise := drive * fastmath.Exp(lnShare)
		rise = math.Copysign(max(math.Abs(rise), leastRise), rise)
		atWall, _ := m.isobar.EnthalpyAtTemperature(l.t + rise)
		halfway, _ := m.isobar.EnthalpyAtTemperature(l.t + rise/2)
		film, _ := m.isobar.Superheated(halfway)
		h = m.enhancement(m.reynolds(&bulk)) * correlation.DangHihara(&bulk, &film, (atWall-l.h)/rise, m.flux, m.diameter)
		return h, -fastmath.Log(1 + h*beyond)
	})
}

// settle finds the film that agrees with its own effect. Given the logarithm of a heat flux or a
// temperature drop, film returns its coefficient and the logarithm that this leads to.
func settle(x float64, film func(float64) (h, next float64)) float64 {
	const closeEnough = 0.003
	h, next := film(x)
	step := next - x
	for range 30 {
		if math.Abs(step) < 1e-7 {
			break
		}
		lastH, lastNext := h, next
		x += step
		h, next = film(x)
		following := (next - x) / (1 - fastmath.Clamp((next-lastNext)/step, -4, 0.8))
		if math.Abs(following) < closeEnough {
			return h + (h-lastH)*following/step
		}
		step = following
	}
	return h
}
