package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// site is the tube whose cells are being read and written.
type site struct {
	lane *lane
	// first is the tube's first cell; upwind and upwindBeside are those that its air comes from, or −1.
	first, upwind, upwindBeside int
	level                       int
	neighbours                  []neighbour
}

func (s *Solver) visit(at circuit.Place) {
	t := &s.site
	t.lane, t.level = s.laneAt(at.Row, at.Level), at.Level
	t.first, t.upwind = s.firstCell(at.Row, at.Level), -1
	if at.Row > 0 {
		t.upwind, t.upwindBeside = s.firstCell(at.Row-1, at.Level), s.firstCell(at.Row-1, t.lane.beside)
	}
	if t.neighbours = t.neighbours[:0]; !s.guessing {
		t.neighbours = s.neighboursOf(at.Row, at.Level, t.neighbours)
	}
}

// surroundings is what the rest of the state means to one cell.
type surroundings struct {
	// h and w describe the arriving air, and metalHeat is what the neighbours would give a root at 0 °C.
	h, w, metalHeat float64
}

func (s *Solver) surroundingsOf(segment int) (around surroundings, metal float64) {
	t := &s.site
	around.h, around.w = s.enteringEnthalpy, s.Air.W
	if t.upwind >= 0 {
		own, beside := t.upwind+segment, t.upwindBeside+segment
		around.h = fastmath.Lerp(s.airH[own], s.airH[beside], t.lane.share)
		if s.wettable {
			around.w = fastmath.Lerp(s.airW[own], s.airW[beside], t.lane.share)
		}
	}
	for _, n := range t.neighbours {
		metal += n.conductance
		around.metalHeat += n.conductance * s.roots[n.firstCell+segment]
	}
	return around, metal
}

// gather sets the outside of one of the site's cells from the state.
func (s *Solver) gather(segment int) {
	t, o := &s.site, &s.outside
	around, metal := s.surroundingsOf(segment)
	s.responses[t.first+segment].met = around
	o.w, o.metal, o.metalHeat = around.w, metal, around.metalHeat
	o.t, o.cp = fluid.AirTemperature(around.h, o.w), fluid.AirCp(o.w)
	o.capacity = t.lane.flow * o.cp

	root := s.roots[t.first+segment]
	filmT := fastmath.Lerp(o.t, root, t.lane.near.toRoot/2)
	o.film = t.lane.near.towards(&t.lane.far, fastmath.Clamp((filmT-s.Air.T)*s.perSpan, 0, 1))
	if s.wettable {
		if o.dew = s.Air.DewPoint(o.w); o.dew > o.t {
			// Mist travels on with the air, which meets the fins saturated.
			o.t, o.w = s.settleFog(o.t, o.w)
			o.dew = o.t
		}
		o.moisten(root, s.wetFilm)
	}
}

// exchange sums what the steps of one cell do to its outside.
type exchange struct {
	root float64
	// heat goes from the air to the root; drained leaves with the condensate.
	heat, drained     float64
	condensate, frost float64
	sensitivity
}

// sensitivity is how a cell would answer a small change in its surroundings, were its fluid to enter as before.
type sensitivity struct {
	// rootPerHeat is the root's rise for each further watt that it is offered.
	rootPerHeat float64
	// These are the means of the [source]'s.
	airSlope, effectiveness, wet float64
}

// add counts a step in which the fluid takes heat, through a conductance that allows for its warming.
func (e *exchange) add(s *source, heat, conductance, length float64) {
	root := s.t - heat*s.resistance
	e.root += length * root
	e.heat += length * (s.air + s.airSlope*(s.root-root))
	e.rootPerHeat += length * s.resistance * (1 - conductance*s.resistance)
	e.airSlope += length * s.airSlope
	e.effectiveness += length * s.effectiveness
	if s.wet > 0 {
		condensate := length * max(s.latent+s.latentSlope*(s.root-root), 0) / s.latentHeat
		e.condensate += condensate
		e.drained += condensate * s.deposit
		e.frost += condensate * s.frozen
		e.wet += length * s.wet
	}
}

// scatter writes a cell's root and leaving air to the state.
func (s *Solver) scatter(segment int, e *exchange) {
	l, cell := s.site.lane, s.site.first+segment
	r := &s.responses[cell]
	r.sensitivity = e.sensitivity
	s.roots[cell] = e.root
	s.airH[cell] = r.met.h - (e.heat+e.drained)/l.flow
	s.tally.gross += math.Abs(e.heat)
	if s.wettable {
		s.airW[cell] = r.met.w - e.condensate/l.flow
		s.tally.drained += e.drained
		s.tally.condensate += e.condensate
		s.tally.frost += e.frost
		s.tally.wetArea += e.wet * l.area
	}
}

// response is a cell made linear about the surroundings that it met in the march.
type response struct {
	met surroundings
	sensitivity
}

// blow follows the air through the coil, and corrects each cell for what has changed
// around it since the march passed. In counterflow the march alone would carry such
// news downwind by only one row a sweep. At the solution it changes nothing.
func (s *Solver) blow() {
	for row := range s.Network.Band.Rows {
		for level := range s.Network.Band.Height {
			s.visit(circuit.Place{Row: row, Level: level})
			flow := s.site.lane.flow
			for segment := range s.Segments {
				cell := s.site.first + segment
				r := &s.responses[cell]
				now, _ := s.surroundingsOf(segment)
				richer := now.h - r.met.h
				offered := r.effectiveness * richer
				warmer := r.rootPerHeat * (flow*offered + now.metalHeat - r.met.metalHeat)
				taken := offered - r.airSlope*warmer/flow
				s.roots[cell] += warmer
				s.airH[cell] += richer - taken
				if s.wettable {
					s.airW[cell] += (now.w - r.met.w) * (1 - r.wet*r.effectiveness*(1-r.rootPerHeat*r.airSlope))
				}
			}
		}
	}
}
