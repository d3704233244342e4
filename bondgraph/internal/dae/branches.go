package dae

import (
	"math"
	"slices"
)

// Branches follows the nonlinear loops that give the dependents their values. Where the
// states cease to tell those, a loop leaps to another solution, and energy appears from nowhere.
type branches struct {
	registers     []int32
	variables     []int
	before, after []float64
}

// newBranches returns nil if there is no such loop.
func (r *run) newBranches() *branches {
	var b branches
	for _, st := range r.dependents.stages {
		if !st.loop.linear {
			b.registers, b.variables = append(b.registers, st.loop.unknowns...), append(b.variables, st.loop.variables...)
		}
	}
	if b.registers == nil || r.together {
		return nil
	}
	b.before, b.after = make([]float64, len(b.registers)), make([]float64, len(b.registers))
	return &b
}

// noteBranches solves the loops at a time within the last step.
func (r *run) noteBranches(t float64) bool {
	b := r.branches
	r.moveTo(t)
	solved := r.run(&r.dependents)
	b.before, b.after = b.after, b.before
	gather(b.after, r.r, b.registers)
	return solved
}

// checkBranches fails if an unknown has moved far in a short step, and stays there when the step is taken back.
func (r *run) checkBranches(from, to float64) error {
	b := r.branches
	leapt := func(i int) bool {
		return !near(b.before[i], b.after[i], 1e-2) && math.Abs(b.before[i]-b.after[i]) > 1e-15
	}
	if !r.noteBranches(to) || to-from > 1e-4*r.span || slices.EqualFunc(b.before, b.after, func(x, y float64) bool { return near(x, y, 1e-2) }) {
		return nil
	}
	defer scatter(r.r, b.registers, b.after)
	start, _ := r.integrator.Interpolant(nil) // a step may be too short to show in the time
	if r.set(from, start); !r.run(&r.dependents) {
		return nil
	}
	for i, register := range b.registers {
		if leapt(i) && math.Abs(r.r[register]-b.after[i]) < 1e-3*math.Abs(b.before[i]-b.after[i]) {
			return r.fail(Folded, b.variables[i])
		}
	}
	return nil
}
