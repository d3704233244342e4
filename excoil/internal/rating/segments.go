package rating

import (
	"context"
	"math"

	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/engine"
)

// defaultSegments cuts the mean circuit into enough cells. The march refines the
// tube side by itself, so segments only have to resolve the air along the tubes.
func defaultSegments(n *circuit.Network) int {
	const cellsPerCircuit = 12
	tubes := n.Band.Tubes() - len(n.Blank)
	return (cellsPerCircuit*n.Feeds + tubes - 1) / tubes
}

// finelyEnough calculates, with the default segments doubled for as long as that matters.
func (j *Job) finelyEnough(ctx context.Context, calculate func(context.Context) error) error {
	const mostDoublings = 4
	warnings := j.warnings
	for doublings := 0; ; doublings++ {
		j.warnings = warnings
		if err := calculate(ctx); err != nil || doublings == mostDoublings || !j.isPinched(pinchedFlux) || !j.mayDouble() {
			return err
		}
		if doubled, err := j.doubleIfItMatters(ctx); !doubled {
			return err
		}
	}
}

// pinchedFlux is the heat flux at the outlet, over the mean, below which the outlet is pinched.
const pinchedFlux = 0.15

// isPinched reports that a refrigerant's flow was found from an outlet whose flux is under a share of the mean.
// Such an outlet barely answers to the flow, which magnifies any error.
func (j *Job) isPinched(share float64) bool {
	return j.Outlet != nil && j.Supply.Table != nil && j.solution.OutletFlux < share
}

func (j *Job) mayDouble() bool {
	return j.coil.Solver.Segments == 0 && 2*j.Segments*j.Network.Band.Tubes() <= engine.MostCells
}

// doubleIfItMatters tries twice the segments on a copy of the job, and takes them up if they move the duty.
func (j *Job) doubleIfItMatters(ctx context.Context) (doubled bool, err error) {
	const settled, roughly = 1.7e-3, 5 * engine.Tolerance
	finer := j.fork(2 * j.Segments)
	defer func() { returnSolver(finer.solver) }()
	flow := finer.tubeFlow(j.Outlet)
	flow.Exponent = -0.1
	finer.flowSearch = newSearch(flow, j.Outlet, roughly)
	if err := finer.feed(ctx); err != nil || math.Abs(finer.solution.Heat/j.solution.Heat-1) <= settled {
		return false, err
	}
	finer.solver.Sweeps += j.solver.Sweeps
	j.solver, finer.solver = finer.solver, j.solver
	j.Problem, j.solution, j.searches, j.flowSearch = finer.Problem, finer.solution, finer.searches, nil
	return true, nil
}
