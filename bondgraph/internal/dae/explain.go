package dae

import "math"

func (r *run) notFinite() error {
	for i, x := range r.x {
		if !(math.Abs(x) < 1e150) {
			return r.fail(Unbounded, r.system.States[i].Variable)
		}
	}
	if v := r.firstNotFinite(); v >= 0 {
		return r.fail(NotFinite, v)
	}
	for i, register := range r.rates.results {
		if rate := r.r[register]; rate-rate != 0 {
			return r.fail(NoRate, r.system.States[i].Variable)
		}
	}
	if r.brokenLoop != nil {
		return r.fail(Unsolved, r.brokenLoop.variables...)
	}
	return r.fail(Stalled)
}

// explain says why the integrator has stalled.
func (r *run) explain() error {
	t, _ := r.integrator.Now()
	if r.r[r.clock] = t; r.ctx.Err() != nil {
		return r.fail(Interrupted)
	}
	state, growing := 0, false
	if len(r.x) > 0 {
		state, growing = r.integrator.Fastest()
	}
	if !growing && r.broken != nil && math.Abs(r.broken[r.clock]-t) < 1e-9*r.span {
		copy(r.r, r.broken)
		r.r[r.clock] = t
		if r.brokenLoop != nil && r.firstNotFinite() < 0 {
			return r.fail(Unsolved, r.brokenLoop.variables...)
		}
		copy(r.r, r.broken)
		return r.notFinite()
	}
	switch {
	case len(r.x) == 0:
		return r.fail(Stalled)
	case growing:
		return r.fail(Unbounded, r.system.States[state].Variable)
	}
	return r.fail(Stalled, r.system.States[state].Variable)
}
