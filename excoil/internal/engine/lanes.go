package engine

import (
	"math"

	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// lane is the strip of fins and air that belongs to the tubes of one level.
// Staggered coils have two sets of lanes, for alternate rows.
type lane struct {
	// flow is the dry air through one cell, and area the cell's outer surface.
	flow, area float64
	// speed is relative to the mean over the face.
	speed float64
	// The air comes from the same level of the row before, but for a share from the level beside.
	beside int
	share  float64
	// The film is taken at the entering air's temperature and at the tubes', and interpolated.
	near, far airFilm
}

// airFilm is how well the air of one lane trades heat with a dry surface.
type airFilm struct {
	h, ntu float64
	// toSurface and toRoot are the effectiveness of one row towards the mean
	// temperature of its surface, and towards that of its fins' root.
	toSurface, toRoot float64
}

func (a *airFilm) towards(b *airFilm, t float64) airFilm {
	return airFilm{fastmath.Lerp(a.h, b.h, t), fastmath.Lerp(a.ntu, b.ntu, t), fastmath.Lerp(a.toSurface, b.toSurface, t), fastmath.Lerp(a.toRoot, b.toRoot, t)}
}

// layLanes divides the face among the tubes.
//
// Staggered tubes stand a quarter pitch above or below the middle of their level,
// so those at the top and the bottom get a quarter more or less than a pitch.
// A band that repeats has no such edges, and wraps around.
func (s *Solver) layLanes() {
	height, sets := s.Network.Band.Height, 1
	if s.Core.staggered() {
		sets = 2
	}
	s.lanes = resize(s.lanes, sets*height)
	s.laneSets = sets
	flowAbove := cumulativeProfile(s.Air.Profile, height)
	cellsAcross := float64(s.Core.TubesPerRow * s.Segments)
	near, far := s.Air.State(s.Air.T, s.Air.W), s.Air.State(s.tubeT, s.Air.W)

	previous := &lane{}
	for i := range s.lanes {
		l, level := &s.lanes[i], i%height
		top, bottom := float64(level), float64(level+1)
		*l = lane{beside: level}
		if sets == 2 {
			step := 2*(i/height) - 1
			shift := float64(step) / 4
			switch beside := level + step; {
			case s.Network.Repeats > 1:
				l.beside, l.share = (beside+height)%height, 0.5
			default:
				top, bottom = top+ifElse(level > 0, shift, 0), bottom+ifElse(level < height-1, shift, 0)
				if beside >= 0 && beside < height {
					edge := float64(max(level, beside))
					l.beside = beside
					l.share = (flowAbove(edge+0.25) - flowAbove(edge-0.25)) / (flowAbove(bottom) - flowAbove(top))
				}
			}
		}
		l.speed = (flowAbove(bottom) - flowAbove(top)) / (bottom - top)
		l.flow = s.Air.MassFlow / cellsAcross * l.speed * (bottom - top)
		l.area = s.Core.OuterArea * s.cellLength * (bottom - top)
		if math.Abs(l.speed-previous.speed) < 1e-9*l.speed {
			l.near, l.far = previous.near, previous.far
		} else {
			l.near, l.far = s.filmOf(l, &near), s.filmOf(l, &far)
		}
		previous = l
	}
	s.joinFins(&near)
}

// cumulativeProfile gives the air that passes above a level, in units of an even level's flow.
func cumulativeProfile(profile []float64, height int) func(level float64) float64 {
	if profile == nil {
		return func(level float64) float64 { return level }
	}
	// A blocked band still leaks a little, which keeps every lane's air defined.
	const leak = 1e-6
	peak := 0.0
	for _, speed := range profile {
		peak = max(peak, speed)
	}
	sums := make([]float64, len(profile)+1)
	for i, speed := range profile {
		sums[i+1] = sums[i] + max(speed/peak, leak)
	}
	return func(level float64) float64 {
		at := level / float64(height) * float64(len(profile))
		band := min(int(at), len(profile)-1)
		return fastmath.Lerp(sums[band], sums[band+1], at-float64(band)) / sums[len(profile)] * float64(height)
	}
}

// joinFins sets what depends on the air only through its mean: the conduction between tubes, and the effect of condensate.
func (s *Solver) joinFins(entering *fluid.State) {
	c, h := &s.Core, 0.0
	for i := range s.lanes {
		h += s.lanes[i].near.h / float64(len(s.lanes))
	}
	alongRow, acrossRows := correlation.FinConduction(&c.bare.Fins, h/(1+h*c.coating), c.FinConductivity)
	fins := s.cellLength / c.bare.Pitch
	s.alongRow, s.acrossRows = fins*alongRow, fins*acrossRows
	s.wetFilm, s.wetFriction = 1, 1
	if s.wettable {
		_, re := s.airFlux(&c.bare, 1, entering)
		s.wetFilm, s.wetFriction = correlation.WetFactors(&c.bare.Fins, re)
	}
}

func (s *Solver) filmOf(l *lane, air *fluid.State) airFilm {
	h := s.airCoefficient(l.speed, air)
	return s.Core.airFilm(h, h*l.area/(l.flow*fluid.AirCp(s.Air.W)))
}

func (c *Core) airFilm(h, ntu float64) airFilm {
	return airFilm{h: h, ntu: ntu, toSurface: effectiveness(ntu), toRoot: c.rootEffectiveness(h, ntu)}
}

// airCoefficient is that of dry fins. Frost speeds the air up, but no credit is
// taken for that: the correlations know nothing of choked louvers or rough ice.
func (s *Solver) airCoefficient(speed float64, air *fluid.State) float64 {
	flux, re := s.airFlux(&s.Core.bare, speed, air)
	j, _ := correlation.AirSide(&s.Core.bare.Fins, re)
	return s.Factors.HAir * j * flux * air.Cp / fastmath.Pow(air.Prandtl(), 2./3)
}

// airFlux gives the mass flux and Reynolds number in the narrowest section.
func (s *Solver) airFlux(c *channels, speed float64, air *fluid.State) (flux, re float64) {
	flux = speed * s.Air.MassFlow * (1 + s.Air.W) / (s.Core.FaceArea * c.openness)
	return flux, flux * c.Collar / air.Viscosity
}

// rootEffectiveness is that of one row towards its fins' root, for a surface that takes h per kelvin.
func (c *Core) rootEffectiveness(h, ntu float64) float64 {
	throughCoating := 1 / (1 + h*c.coating)
	return effectiveness(ntu * throughCoating * c.surfaceEfficiency(h*throughCoating))
}

func (s *Solver) laneAt(row, level int) *lane {
	return &s.lanes[row&(s.laneSets-1)*s.Network.Band.Height+level]
}

// neighbour is a tube that shares fins with another.
type neighbour struct {
	firstCell   int
	conductance float64
}

// neighboursOf lists the tubes whose roots trade heat with a tube's through the fins.
func (s *Solver) neighboursOf(row, level int, list []neighbour) []neighbour {
	band := s.Network.Band
	add := func(row, level int, conductance float64) {
		list = append(list, neighbour{s.firstCell(row, level), conductance})
	}
	if wraps := s.Network.Repeats > 1; band.Height > 1 {
		if level > 0 || wraps {
			add(row, ifElse(level > 0, level, band.Height)-1, s.alongRow)
		}
		if level < band.Height-1 || wraps {
			add(row, ifElse(level < band.Height-1, level+1, 0), s.alongRow)
		}
	}
	l := s.laneAt(row, level)
	for _, other := range [2]int{row - 1, row + 1} {
		if other >= 0 && other < band.Rows {
			add(other, level, s.acrossRows)
			if l.share > 0 {
				add(other, l.beside, s.acrossRows)
			}
		}
	}
	return list
}

func (s *Solver) firstCell(row, level int) int {
	return (row*s.Network.Band.Height + level) * s.Segments
}
