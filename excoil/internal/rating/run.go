package rating

import (
	"context"
	"errors"
	"sync"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
)

var solvers = sync.Pool{New: func() any { return new(engine.Solver) }}

func borrowSolver() *engine.Solver {
	s := solvers.Get().(*engine.Solver) //nolint:forcetypeassert // The pool holds nothing else.
	s.Reset()
	return s
}

func returnSolver(s *engine.Solver) {
	if s.Small() {
		solvers.Put(s)
	}
}

// Run calculates the job. The module's finish sees the result first, to complete it and to warn.
func (j *Job) Run(ctx context.Context, finish func(*excoil.Performance)) (*excoil.Result, error) {
	if err := j.Err(); err != nil {
		return nil, err
	}
	j.solver = borrowSolver()
	defer func() { returnSolver(j.solver) }()

	if err := j.calculate(ctx); err != nil {
		return nil, j.explain(err)
	}
	return j.report(finish), nil
}

func (j *Job) calculate(ctx context.Context) error {
	switch j.Unknown { //nolint:exhaustive // The rest are all continuous.
	case "", excoil.Nothing:
		return j.finelyEnough(ctx, j.operate)
	case excoil.Rows:
		return j.sizeRows(ctx)
	}
	if err := j.finelyEnough(ctx, j.size); err != nil {
		return err
	}
	return j.warnOfAnotherFlow(ctx)
}

// fork copies the job for a trial that leaves its solution standing. The copy's solver must be returned.
func (j *Job) fork(segments int) *Job {
	trial := *j
	trial.Segments, trial.solver, trial.flowSearch, trial.fanSearch = segments, borrowSolver(), nil, nil
	return &trial
}

// rate runs the engine once.
func (j *Job) rate(ctx context.Context) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A search may step round a coil that does not converge, but each costs as much as a whole search.
	const mostStalls = 3
	if j.stalls == mostStalls {
		return engine.ErrNotConverged
	}
	if j.solution, err = j.solver.Solve(ctx, &j.Problem); errors.Is(err, engine.ErrNotConverged) {
		j.stalls++
	}
	return err
}
