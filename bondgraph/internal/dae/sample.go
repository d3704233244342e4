package dae

import (
	"slices"

	"github.com/coilworks/coilworks/bondgraph/internal/ode"
)

// record takes the next sample.
func (r *run) record(t float64, y []float64) error {
	r.set(t, y)
	if err := r.mustRun(&r.outputs); err != nil {
		return err
	}
	for i := 0; i < len(r.outputs.stages) && r.free == nil; i++ {
		if s := r.solvers[r.outputs.stages[i].loop.number]; s != nil && s.undetermined(len(r.switches) > 0) {
			r.free = s.variables
		}
	}
	check := 0.0
	for i, register := range r.outputs.results {
		value := r.r[register]
		r.Outputs[i][r.sample] = value + 0 // which turns -0 into 0
		check += value - value
	}
	if check != 0 {
		return r.notFinite()
	}
	if r.sample++; r.sample&63 == 0 && r.ctx.Err() != nil {
		return r.fail(Interrupted)
	}
	return nil
}

// sampleStep takes the samples that fall in the last step, up to a time.
func (r *run) sampleStep(until float64) error {
	in := r.integrator
	if r.asStates == nil || r.together {
		for r.sample < len(r.Times) && r.Times[r.sample] <= until {
			t := r.Times[r.sample]
			in.At(t, r.y)
			in.Refine(t, r.y)
			if err := r.record(t, r.y); err != nil {
				return err
			}
		}
		return nil
	}
	first, shares := r.sample, r.shares[:0]
	for ; r.sample < len(r.Times) && r.Times[r.sample] <= until; r.sample++ {
		shares = append(shares, in.Share(r.Times[r.sample]))
	}
	if r.shares = shares; len(shares) == 0 {
		return nil
	}
	if len(shares) <= 2 && 2*len(r.asStates) > len(r.y) {
		for k := first; k < r.sample; k++ {
			in.At(r.Times[k], r.y)
			for output, i := range r.asStates {
				r.Outputs[output][k] = r.y[i]
			}
		}
		return nil
	}
	start, c := in.Interpolant(r.asStates)
	for output, i := range r.asStates {
		y0, c1, c2, c3, c4 := start[i], c[0][i], c[1][i], c[2][i], c[3][i]
		out := r.Outputs[output][first:][:len(shares)]
		for k, s := range shares {
			out[k] = y0 + s*(c1+s*(c2+s*(c3+s*c4)))
		}
	}
	return nil
}

// samplesUntil counts the evenly spaced samples that are still to come, up to a time.
func (r *run) samplesUntil(t float64) int {
	if len(r.x) == 0 {
		return 0
	}
	last, found := slices.BinarySearch(r.Times[:r.Even], t)
	if found {
		last++
	}
	return last - r.sample
}

// propagate goes from sample to sample by the exact solution, as far as it can.
func (r *run) propagate(t, horizon float64) (reached float64, moved bool, err error) {
	if _, y := r.integrator.Now(); !r.integrator.Restart(t, y) {
		return t, false, r.notFinite()
	}
	count := r.integrator.Propagate(r.Interval, r.samplesUntil(horizon), r.sampleBlock)
	if count == 0 || r.err != nil {
		return t, false, r.err
	}
	t = r.Times[r.sample-1]
	if _, y := r.integrator.Now(); !r.integrator.Restart(t, y) {
		return t, false, r.notFinite()
	}
	return t, true, nil
}

func (r *run) sampleBlock(b ode.Block) bool {
	for i := range r.y {
		r.y[i] = b.Values[i*b.Stride+b.Count-1]
	}
	if r.asStates != nil && ode.Finite(r.y) && r.ctx.Err() == nil {
		for output, i := range r.asStates {
			copy(r.Outputs[output][r.sample:], b.Values[i*b.Stride:][:b.Count])
		}
		r.sample += b.Count
		return true
	}
	for k := 0; k < b.Count && r.err == nil; k++ {
		for i := range r.y {
			r.y[i] = b.Values[i*b.Stride+k]
		}
		r.err = r.record(r.Times[r.sample], r.y)
	}
	return r.err == nil
}
