package rating

import (
	"cmp"
	"context"
	"fmt"

	"github.com/coilworks/coilworks/excoil/internal/engine"
)

// sizeRows finds the fewest rows that reach the target. Circuits change with the
// rows, so that a deeper coil can do less: it tries every usual depth in turn,
// and strides and bisects only beyond them.
func (j *Job) sizeRows(ctx context.Context) error {
	const usualRows = 12
	c, g := &j.coil.Circuitry, &j.coil.Geometry
	fewest := (c.Circuits*max(c.Passes, 1) + g.TubesPerRow - 1) / g.TubesPerRow
	reaches := func(rows int) bool {
		j.loadRows(rows)
		return !j.fallsShort(ctx) && j.finelyEnough(ctx, j.operate) == nil && j.Target.Progress(j.solution) >= 1-engine.Tolerance
	}

	tried := []int{fewest - 1, fewest}
	for rows := fewest; !reaches(rows); tried = append(tried, rows) {
		if ctx.Err() != nil || rows == j.mostRows() {
			return j.missedRows(ctx, tried[1:])
		}
		if rows++; rows > usualRows {
			rows = min(rows*3/2, j.mostRows())
		}
	}
	short, enough := tried[len(tried)-2], tried[len(tried)-1]
	for enough-short > 1 {
		if middle := (short + enough) / 2; reaches(middle) {
			enough = middle
		} else {
			short = middle
		}
	}
	if g.Rows == enough {
		return ctx.Err()
	}
	j.loadRows(enough)
	return j.finelyEnough(ctx, j.operate)
}

// fallsShort rates roughly, to tell whether the coil plainly misses the target.
func (j *Job) fallsShort(ctx context.Context) bool {
	const plainly = 0.99
	goal, rate := j.Target, j.operate
	if j.flowIsImplied() {
		goal, rate = j.Outlet, j.rateImplied
	}
	j.Leeway = goal.leeway
	defer func() { j.Leeway = nil }()
	return rate(ctx) == nil && max(goal.Progress(j.solution), j.Target.Progress(j.solution)) < plainly
}

func (j *Job) loadRows(rows int) {
	j.coil.Geometry.Rows, j.flowSearch, j.stalls = rows, nil, 0
	if j.Outlet != nil {
		j.Supply.MassFlow = 0
	}
	j.loadNetwork()
}

// missedRows rates the depths tried exactly, and unless one does reach the target words the best.
func (j *Job) missedRows(ctx context.Context, tried []int) error {
	var failure, miss error
	var best float64
	for _, rows := range tried {
		j.loadRows(rows)
		if err := j.finelyEnough(ctx, j.operate); err != nil {
			failure = cmp.Or(failure, err)
		} else if progress := j.Target.Progress(j.solution); progress >= 1-engine.Tolerance {
			return nil
		} else if miss == nil || progress > best+sizingTolerance*best {
			best, miss = progress, j.unreachable(j.Target, fmt.Sprintf("rows %d", rows), nil)
		}
	}
	return cmp.Or(ctx.Err(), miss, failure)
}
