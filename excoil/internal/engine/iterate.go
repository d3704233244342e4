package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Tolerance bounds the heat by which all the cells together are out of balance, over the duty.
const Tolerance = 2e-5

// The sweeps that an iteration may take: in all, and without a new best before it restarts, or gives up.
const mostSweeps, patience, hopeless = 1000, 8, 200

// iterate sweeps until the state stands still.
func (s *Solver) iterate(ctx context.Context) error {
	const historyBudget = 4 << 20 // numbers
	s.anderson.Reset(max(historyBudget/len(s.state), 3))
	best, sinceBest, weighed, stride := infinity, 0, 0.0, 1.0
	for sweep := 0; sweep < mostSweeps && sinceBest < hopeless; sweep++ {
		s.project()
		copy(s.before, s.state)
		if err := s.sweep(ctx); err != nil {
			return err
		}
		if s.guessing {
			s.guessing = false
			continue
		}
		scale := s.heatScale()
		if weighed == 0 || sweep%patience == 0 && (scale > 4*weighed || scale < weighed/4) {
			s.weigh(scale)
			s.anderson.Restart()
			weighed = scale
		}
		residual, misfit := s.measure(stride)
		if math.IsNaN(misfit) {
			break
		}
		if s.settled(misfit / scale) {
			return nil
		}
		if sinceBest++; misfit < best {
			best, sinceBest = misfit, 0
		}
		// A stall is most often flows or pressures that swing, as when the drop uses up the drive.
		if sinceBest%patience == patience-1 {
			s.anderson.Restart()
			stride = max(stride/2, 1./32)
		}
		if sweep >= patience && s.dropIsAbsurd() || sinceBest >= 4*patience && s.dropSpendsDrive() {
			return ErrPressureLost
		}
		s.anderson.Next(s.state, residual)
	}
	return cmp.Or(s.fault(), ErrNotConverged)
}

// dropIsAbsurd reports a pressure drop so far beyond any that the fluid could supply that more sweeps cannot mend it.
func (s *Solver) dropIsAbsurd() bool {
	return s.Supply.Table != nil && s.Supply.Feed != Trapped && slices.Min(s.needs) > 10*s.Supply.Table.PCritical
}

// dropSpendsDrive reports that an evaporator's inlet is at so high a pressure that it can hardly boil.
func (s *Solver) dropSpendsDrive() bool {
	if !s.Supply.AtOutlet {
		return false
	}
	_, dewPoint := s.Supply.Phase(s.inlet)
	return dewPoint > fastmath.Lerp(s.tubeT, s.Air.T, 0.8) && s.Air.T > s.tubeT
}

// measure gives the last sweep's change in watts, and its sum. It then shortens
// the change of the flows and pressures to the given stride.
func (s *Solver) measure(stride float64) (residual []float64, misfit float64) {
	residual, hydraulic := s.before, len(s.flows)+len(s.needs)+len(s.pressures)
	for i, x := range s.state {
		change := x - s.before[i]
		if i < hydraulic {
			s.state[i] -= (1 - stride) * change
		}
		residual[i] = s.weights[i] * change
		misfit += math.Abs(residual[i])
	}
	return residual, misfit
}

func (s *Solver) settled(misfit float64) bool {
	const roughest = 0.02
	if misfit > Tolerance && misfit < roughest && s.Leeway != nil && s.fault() == nil {
		provisional, err := s.summarize()
		return err == nil && misfit <= s.Leeway(provisional)
	}
	return misfit <= Tolerance
}

// heatScale is the heat against which a misfit is judged, with a floor for a coil that does nothing.
func (s *Solver) heatScale() float64 {
	const leastRise = 1e-4 // K
	return s.tally.gross + leastRise*s.Air.MassFlow*fluid.CpDryAir/float64(s.Network.Repeats)
}

// weigh gives each entry of the state the weight that turns its change into watts.
func (s *Solver) weigh(heat float64) {
	weights := s.weights
	next := func(part []float64) (w []float64) {
		w, weights = weights[:len(part)], weights[len(part):]
		return w
	}
	const steamLatentHeat = 2e6
	fill(next(s.flows), ifElse(s.Supply.Feed == Trapped, steamLatentHeat, heat/s.bandFlow))
	if needs := next(s.needs); s.Supply.Table != nil && (s.Supply.AtOutlet || s.Supply.Feed == Distributor) {
		// A hundredth of the pressure is about a third of a kelvin, of a typical ten that drive the heat.
		fill(needs, 3*heat/s.Supply.Pressure/float64(s.Network.Feeds))
	}
	fill(next(s.pressures), 3*heat/s.Supply.Pressure/float64(len(s.pressures)))
	fill(next(s.roots), 2*(s.alongRow+2*s.acrossRows))
	airH, airW := next(s.airH), next(s.airW)
	for row := range s.Network.Band.Rows {
		for level := range s.Network.Band.Height {
			first, flow := s.firstCell(row, level), s.laneAt(row, level).flow
			fill(airH[first:first+s.Segments], flow)
			if s.wettable {
				fill(airW[first:first+s.Segments], flow*fluid.LatentHeat)
			}
		}
	}
}

// project draws an extrapolated state back to where a sweep is defined.
func (s *Solver) project() {
	s.conserveFlow()
	if s.Supply.AtOutlet {
		for _, over := range [2][]float64{s.needs, s.pressures} {
			for i, p := range over {
				over[i] = max(p, -s.Supply.Pressure/2)
			}
		}
	}
	for i, w := range s.airW {
		s.airW[i] = fastmath.Clamp(w, 0, s.Air.W)
	}
}
