package engine

import (
	"context"
	"math"
	"slices"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/correlation"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

// Solver rates coils one after another, reusing its memory. The zero value is ready.
// It is not safe for concurrent use.
type Solver struct {
	Problem
	// Sweeps counts the sweeps since the last Reset.
	Sweeps int
	// unwatched counts the cells crossed since the last look at the context.
	unwatched int

	// state is the vector that a sweep maps onto itself, and the slices after it are its parts.
	state []float64
	// flows are the branches', and needs the pressures over the outlet's at which the feeds start.
	flows, needs []float64
	// pressures are those at the tubes' inlets over the outlet's, where that is the one given.
	pressures []float64
	// Each cell has a root temperature, and the enthalpy and humidity of the air that leaves it.
	roots, airH, airW []float64
	// solved reports that the state is a solution for this layout, and so a good first guess.
	solved bool
	// guessing marks the first sweep from a guess, which leaves out conduction since no root is known yet.
	guessing bool

	trail           trail
	before, weights []float64
	anderson        numeric.Anderson
	splitter        splitter

	// These are fixed for one rating.
	cellLength, enteringEnthalpy float64
	// tubeT is the tube side's temperature at the inlet, and perSpan the inverse of its lead over the air.
	tubeT, perSpan float64
	wettable       bool
	// alongRow and acrossRows are the conductances of the fins between two cells.
	alongRow, acrossRows float64
	// wetFilm and wetFriction are the factors of a wholly wet surface.
	wetFilm, wetFriction float64
	lanes                []lane
	laneSets             int
	medium               medium
	bore                 bore
	liquid               liquid
	twoPhase             twoPhase

	// These describe the last sweep.
	bandFlow                          float64
	inlet                             Point
	inletHeaderLoss, outletHeaderLoss float64
	nodes                             []Junction
	passages                          []Passage
	crossings                         []Crossing
	responses                         []response
	tally                             tally
	backflow                          *circuit.Branch

	// These describe the cell being crossed.
	site    site
	outside outside
	source  source
	local   local

	solution Solution
}

// MostCells bounds the segments of all the tubes that are solved, and with them the memory, to about 200 MB.
const MostCells = 1 << 19

// Reset forgets the last solution, so that the next does not depend on it.
func (s *Solver) Reset() { s.solved, s.Sweeps = false, 0 }

// Small reports that the solver holds little enough memory to be worth keeping.
func (s *Solver) Small() bool { return cap(s.state) < 1<<16 }

// Solve rates a coil. It starts from its last solution when that had the same
// network and segments. The result is valid until the next call.
func (s *Solver) Solve(ctx context.Context, p *Problem) (*Solution, error) {
	warm := s.solved && p.Network == s.Network && p.Segments == s.Segments
	s.Problem, s.solved = *p, false
	if p.Network.Band.Tubes()*p.Segments > MostCells {
		return nil, ErrTooManyCells
	}
	s.prepare(warm)
	s.trail.follow(s.state, p.Trial, !s.guessing)
	if err := s.iterate(ctx); err != nil {
		return nil, err
	}
	if err := s.fault(); err != nil {
		return nil, err
	}
	s.solved = true
	return s.summarize()
}

func (s *Solver) prepare(warm bool) {
	supply := &s.Supply
	s.cellLength = s.Core.TubeLength / float64(s.Segments)
	s.enteringEnthalpy = fluid.AirEnthalpy(s.Air.T, s.Air.W)
	s.bore = bore{
		diameter: s.Core.Bore,
		area:     s.Factors.HTube * s.Core.InnerArea * s.cellLength,
		wall:     s.Core.wall / s.cellLength,
		nusselt:  correlation.NewGnielinski(s.Core.Bore, s.Core.TubeLength),
	}
	if s.Core.TubeSurface == excoil.Microfin {
		s.bore.microfin, s.bore.finned = correlation.NewMicrofin(s.Core.Bore), true
	}
	s.tubeT = supply.Temperature()
	coldest := s.tubeT
	if supply.Liquid != nil {
		s.liquid = liquid{bore: &s.bore, properties: supply.Liquid}
		s.medium = &s.liquid
	} else {
		s.twoPhase = twoPhase{bore: &s.bore, supply: supply}
		s.medium = &s.twoPhase
		s.medium.enterCell(supply.Pressure)
		isobar := &s.twoPhase.isobar
		coldest = min(isobar.Liquid.T, StateAt(isobar, supply.InletEnthalpy(supply.Pressure)).T)
	}
	s.perSpan = 0
	if span := s.tubeT - s.Air.T; math.Abs(span) > 1e-6 {
		s.perSpan = 1 / span
	}
	dew := s.Air.DewPoint(s.Air.W)
	wettable := s.Air.W > 0 && coldest < dew
	warm, s.wettable = warm && wettable == s.wettable, wettable
	// One pass is exact to a part in a thousand until the saturation line gets very steep.
	s.outside = outside{core: &s.Core, atmosphere: &s.Air.Atmosphere, onset: -infinity, passes: ifElse(dew > 35, 3, 1)}
	if supply.Feed != Trapped {
		s.bandFlow = supply.MassFlow / float64(s.Network.Repeats)
	}
	s.layLanes()
	s.guessing = !warm
	if !warm {
		s.layState()
		s.guess()
	}
}

func (s *Solver) layState() {
	n := s.Network
	cells := n.Band.Tubes() * s.Segments
	sizes := [...]int{len(n.Branches), n.Feeds, ifElse(s.Supply.AtOutlet, n.Band.Tubes(), 0), cells, cells, ifElse(s.wettable, cells, 0)}
	total := 0
	for _, size := range sizes {
		total += size
	}
	s.state, s.before, s.weights = resize(s.state, total), resize(s.before, total), resize(s.weights, total)
	rest := s.state
	for i, part := range [...]*[]float64{&s.flows, &s.needs, &s.pressures, &s.roots, &s.airH, &s.airW} {
		*part, rest = rest[:sizes[i]], rest[sizes[i]:]
	}
	s.nodes, s.passages, s.responses = resize(s.nodes, n.Nodes), resize(s.passages, len(n.Branches)), resize(s.responses, cells)
	s.crossings = resize(s.crossings, n.Band.Tubes())
	s.splitter.reset(n)
}

// guess starts with untouched air and even flows.
func (s *Solver) guess() {
	fill(s.roots, fastmath.Lerp(s.tubeT, s.Air.T, 0.3))
	fill(s.airH, s.enteringEnthalpy)
	fill(s.airW, s.Air.W)
	if s.Supply.Feed == Trapped {
		isobar, l := &s.twoPhase.isobar, &s.lanes[0]
		heat := s.Air.MassFlow * fluid.AirCp(s.Air.W) * (s.tubeT - s.Air.T) * effectiveness(float64(s.Core.Rows)*l.near.toRoot)
		s.bandFlow = heat / (s.Supply.Enthalpy - isobar.HLiquid) / float64(s.Network.Repeats)
	}
	fill(s.flows, s.bandFlow/float64(s.Network.Feeds))
}

func fill(v []float64, x float64) {
	for i := range v {
		v[i] = x
	}
}

func (s *Solver) sweep(ctx context.Context) error {
	s.Sweeps++
	clear(s.nodes)
	mostNeeded := slices.Max(s.needs)
	s.enter(mostNeeded)
	s.tally, s.bore.used = tally{coldestRoot: infinity, leanest: s.inlet, richest: s.inlet}, 0
	for b := range s.Network.Branches {
		branch := &s.Network.Branches[b]
		in := s.inlet
		switch {
		case branch.From != circuit.Inlet:
			in = s.nodes[branch.From].Mixed()
		case s.Supply.Feed == Distributor:
			in.P -= s.inletHeaderLoss + mostNeeded - s.needs[b]
		default:
			in.P -= s.inletHeaderLoss
		}
		p, err := s.march(ctx, branch, s.flows[b], in)
		if err != nil {
			return err
		}
		s.passages[b] = p
		s.nodes[branch.To].Add(p.MassFlow, p.Out)
	}
	for _, at := range s.Network.Blank {
		s.crossBlank(at)
	}
	s.blow()
	s.outletHeaderLoss = s.headerLoss(s.nodes[circuit.Outlet].Mixed(), correlation.CombiningHeaderLoss)
	s.split()
	return nil
}

// enter sets the state at the coil's inlet.
func (s *Solver) enter(need float64) {
	s.inlet = Point{s.Supply.Enthalpy, s.Supply.Pressure}
	if s.Supply.AtOutlet {
		s.inlet.P += need
	}
	s.inlet.H = s.Supply.InletEnthalpy(s.inlet.P)
	s.inletHeaderLoss = 0
	if s.Supply.Feed != Distributor || s.Supply.Table == nil {
		s.inletHeaderLoss = s.headerLoss(s.inlet, correlation.DividingHeaderLoss)
	}
	if s.Supply.AtOutlet {
		s.inlet.P += s.inletHeaderLoss
	}
}
