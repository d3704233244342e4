package dae

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/bondgraph/internal/ode"
	"github.com/coilworks/coilworks/bondgraph/internal/sparse"
)

// A solver is one machine's room for one loop.
type solver struct {
	*loop
	r           []float64
	lu          *sparse.LU // nil for a Jacobian of one entry, which has an inverse instead
	inverse     float64
	entries     []float64
	step, next  []float64
	z, previous []float64
	epoch       int // of the machine when a steady Jacobian was factored
	regular     bool
}

func (m *Machine) solver(l *loop) *solver {
	if m.solvers[l.number] == nil {
		n, order := len(l.unknowns), l.jacobian.order
		room := make([]float64, 2*order+2*n+len(l.jacobian.entries))
		take := func(size int) (part []float64) {
			part, room = room[:size], room[size:]
			return part
		}
		m.solvers[l.number] = &solver{
			loop: l, r: m.r, entries: take(len(l.jacobian.entries)),
			step: take(order), next: take(order), z: take(n), previous: take(n),
		}
		if order > 1 || len(l.jacobian.entries) != 1 {
			m.solvers[l.number].lu = l.jacobian.pattern.NewLU(m.ctx)
		}
	}
	return m.solvers[l.number]
}

// solve leaves the solution in the unknowns' registers, or else their old values.
func (m *Machine) solve(l *loop) bool {
	s := m.solver(l)
	gather(s.previous, s.r, s.unknowns)
	if l.linear && s.solveLinear(m.epoch) || !l.linear && s.solveNonlinear(m) {
		return true
	}
	scatter(s.r, s.unknowns, s.previous)
	return false
}

func (s *solver) factor() {
	s.jacobian.load(s.r, s.entries)
	if s.lu != nil {
		s.regular = s.lu.Factor(s.entries)
		return
	}
	s.inverse = 1 / s.entries[0]
	if s.regular = !math.IsInf(s.inverse, 0); !s.regular {
		s.inverse = 0
	}
}

// divide solves the factored Jacobian for b.
func (s *solver) divide(b []float64) []float64 {
	if s.lu != nil {
		s.lu.Solve(b)
	} else {
		b[0] *= s.inverse
	}
	return b[:len(s.z)]
}

// correction sets step to what must be taken from the unknowns, by the factored Jacobian.
func (s *solver) correction(step []float64) []float64 {
	gather(step, s.r, s.residuals)
	clear(step[len(s.z):])
	return s.divide(step)
}

// move sets the unknowns to z - share·step, and evaluates the residuals there.
func (s *solver) move(share float64, step []float64) {
	for i, register := range s.unknowns {
		s.r[register] = s.z[i] - share*step[i]
	}
	s.residual.Run(s.r)
}

// satisfied reports whether the residuals are no more than rounding leaves.
func (s *solver) satisfied() bool {
	s.size.Run(s.r)
	for i, register := range s.residuals {
		if size := s.r[s.sizes[i]]; !(math.Abs(s.r[register]) <= 1e-14*size+1e-120) || math.IsInf(size, 0) {
			return false
		}
	}
	return true
}

func (s *solver) solveLinear(epoch int) bool {
	for _, register := range s.unknowns {
		s.r[register] = 0
	}
	s.residual.Run(s.r)
	if !s.steady || s.epoch != epoch {
		s.factor()
		s.epoch = epoch
	}
	if s.regular {
		for i, v := range s.correction(s.step) {
			s.r[s.unknowns[i]] = -v
		}
		return ode.Finite(s.step)
	}
	// An unknown that the equations leave free keeps its value, as a latch does.
	copy(s.z, s.previous)
	s.move(0, s.z)
	for range 2 { // the second removes the rounding of old values that were large
		s.move(1, s.correction(s.step))
		gather(s.z, s.r, s.unknowns)
	}
	// The equation that was left out holds only as far as rounding in all the others lets it.
	s.size.Run(s.r)
	gather(s.z, s.r, s.residuals)
	gather(s.next, s.r, s.sizes)
	size := floats.Norm(s.next[:len(s.z)], math.Inf(1))
	return ode.Finite(s.z) && floats.Norm(s.z, math.Inf(1)) <= 1e-14*size+1e-120 && size < math.Inf(1)
}

func (s *solver) solveNonlinear(m *Machine) bool {
	copy(s.z, s.previous)
	solved := s.newton(m) || len(s.z) == 1 && (s.bisect(m, s.previous[0]) || s.previous[0] != 0 && s.bisect(m, 0))
	// Zero is often the root, but slopes often vanish there, so other starts avoid it.
	for _, start := range [...]float64{0, 1e-3, 1, -1e-3, 1e-9, 1e3} {
		if solved || len(s.z) == 1 {
			break
		}
		for i := range s.z {
			s.z[i] = start * (1 + 0.5*math.Sin(float64(i+1)))
		}
		solved = s.newton(m)
	}
	return solved
}

// negligible reports whether a step is within a share of each of the values.
func negligible(step, values []float64, share float64) bool {
	for i, v := range step {
		if !(math.Abs(v) <= share*math.Abs(values[i])) {
			return false
		}
	}
	return true
}

// creeping reports whether all that is left to do is to halve the way to a multiple root at zero.
func (s *solver) creeping(step []float64) bool {
	for i, v := range step {
		if !(math.Abs(v) <= 1e-10*math.Abs(s.z[i])+1e-20) {
			return false
		}
	}
	return true
}

// lostInRounding reports whether the rounding of the residuals alone could have caused a step.
func (s *solver) lostInRounding(step []float64) bool {
	for i, doubt := range s.doubt() {
		if !(math.Abs(step[i]) <= 1e-10*math.Abs(s.z[i])+10*math.Abs(doubt)) {
			return false
		}
	}
	return s.regular
}

// swings reports whether an unknown jumps over zero only to be sent back, as on a square root.
// Beside larger unknowns, that does not show in the length of a step.
func (s *solver) swings(step, next []float64) bool {
	for i, z := range s.z {
		if step[i]/z > 1 && next[i]/step[i] < -0.5 {
			return true
		}
	}
	return false
}

// newton iterates from z. It damps a step until the next one, with the same
// Jacobian, is shorter: Deuflhard's test, which needs no scale for the residuals.
func (s *solver) newton(m *Machine) bool {
	const iterations = 120
	s.move(0, s.z)
	for iteration := range iterations {
		if len(s.z) > 100 && m.ctx.Err() != nil {
			return false
		}
		s.factor()
		if (!s.regular || iteration > 1) && s.satisfied() {
			return true
		}
		step := s.correction(s.step)
		length := floats.Norm(step, math.Inf(1))
		if !ode.Finite(step) || !s.regular && negligible(step, s.z, 1e-9) {
			return false
		}
		if negligible(step, s.z, 1e-10) || iteration > 50 && s.creeping(step) {
			s.move(1, step)
			return true
		}
		if iteration > 20 && s.lostInRounding(step) {
			return true
		}
		noise := 1e-9 * floats.Norm(s.z, math.Inf(1))
		share := 1.0
		for {
			s.move(share, step)
			next := s.correction(s.next)
			after := floats.Norm(next, math.Inf(1))
			if ode.Finite(next) && (after <= (1-share/4)*length || after <= noise) && (share < 1 || iteration < 2 || !s.swings(step, next)) {
				break
			}
			if share *= 0.5; !(after < 1e6*length) || share < 1e-2 {
				share *= 0.25
			}
			if share < 1e-20 {
				s.move(0, s.z)
				return s.satisfied() || s.lostInRounding(step)
			}
		}
		gather(s.z, s.r, s.unknowns)
		if next := s.next[:len(s.z)]; share == 1 && s.regular && negligible(next, s.z, 1e-12) && floats.Norm(next, math.Inf(1)) <= 0.1*length {
			for i, register := range s.unknowns {
				s.r[register] -= next[i]
			}
			return true
		}
	}
	return false
}

// bisect searches outward from a centre for a change of sign, and closes in on it.
func (s *solver) bisect(m *Machine, centre float64) bool {
	at := func(z float64) float64 {
		s.r[s.unknowns[0]] = z
		s.residual.Run(s.r)
		return s.r[s.residuals[0]]
	}
	last := [2]struct{ z, residual float64 }{{centre, at(centre)}}
	last[1] = last[0]
	for width := max(1e-6*math.Abs(centre), 1e-18); width < 1e30; width *= 4 {
		for side, z := range [...]float64{centre + width, centre - width} {
			inner, residual := last[side], at(z)
			last[side].z, last[side].residual = z, residual
			if math.IsNaN(residual) || math.IsNaN(inner.residual) || (residual > 0) == (inner.residual > 0) {
				continue
			}
			a, b := inner.z, z
			for range 65 {
				if middle := halfway(a, b); (at(middle) > 0) == (inner.residual > 0) {
					a = middle
				} else {
					b = middle
				}
			}
			// A pole or a jump changes sign too, but leaves a residual.
			if left := math.Abs(at(a)); left <= 1e-6*min(math.Abs(residual), math.Abs(inner.residual)) || s.satisfied() {
				return true
			}
			s.z[0] = a
			return s.newton(m)
		}
	}
	return false
}

// halfway splits the floats between a and b in two, so that a root of any size is soon found.
func halfway(a, b float64) float64 {
	if min(a, b) < 0 && max(a, b) > 0 {
		return 0
	}
	return math.Copysign(math.Float64frombits((math.Float64bits(math.Abs(a))+math.Float64bits(math.Abs(b)))/2), a+b)
}

// undetermined reports whether the last solution was one of many, as far as rounding can tell.
func (s *solver) undetermined(switches bool) bool {
	switch {
	case len(s.shares) > 1:
		doubt := s.doubt()
		return !s.regular || slices.ContainsFunc(s.shares, func(i int) bool { return math.Abs(doubt[i]) > 1e-3 })
	case s.linear:
		return !s.regular && !switches // with them, it is a latch
	case len(s.z) == 1 || slices.Contains(s.z, 0): // there a law such as f·|f| is singular, and has but one
		return false
	}
	return !s.regular || floats.Norm(s.doubt(), math.Inf(1)) > 1e-3*floats.Norm(s.z, math.Inf(1))
}

// doubt returns how far the rounding of the residuals may move the unknowns.
func (s *solver) doubt() []float64 {
	s.residual.Run(s.r)
	s.size.Run(s.r)
	clear(s.next)
	for i, register := range s.sizes {
		s.next[i] = 1e-16 * s.r[register] * (1 + float64(i%5)/3)
	}
	return s.divide(s.next)
}
