package ode

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// bdf is the backward differentiation formula with variable steps. After a
// restart its order rises by one in each step, up to the highest.
type bdf struct {
	*Integrator
	highest, order int
	differences    [4][]float64 // Newton's divided differences, from the newest point back
	ages           [4]float64   // how far back their points lie
	predicted      []float64
	slope, change  []float64
	peaks          []float64 // of the algebraic unknowns
	shift          float64   // with which the matrix was factored; 0 if it must be renewed
}

func newBDF(in *Integrator, highest int) *bdf {
	b := &bdf{Integrator: in, highest: highest}
	d := &b.differences
	in.vectors(len(in.y), &d[0], &d[1], &d[2], &d[3], &b.predicted, &b.slope, &b.peaks)
	b.change = make([]float64, in.Order)
	in.needMatrix()
	return b
}

func (b *bdf) restart() { b.order, b.shift = 0, 0 }

// growth is slow, since the formula is stable only while steps are much alike.
func (b *bdf) growth(_, err float64) float64 {
	return min(0.85*power(err, -0.7/float64(b.order+1)), [...]float64{1: 4, 2: 2, 3: 1.4}[b.order])
}

func (b *bdf) attempt(h float64) float64 {
	d, n := &b.differences, b.States
	if b.order == 0 { // the point counts twice, with its slope as the first difference
		b.order, b.ages = 1, [4]float64{}
		copy(d[0], b.y)
		copy(d[1], b.f[:n])
		clear(d[1][n:])
	}
	shift := 0.0
	copy(b.predicted, d[b.order])
	clear(b.slope)
	for j := b.order - 1; j >= 0; j-- {
		distance := h + b.ages[j]
		shift += 1 / distance
		for i, p := range b.predicted {
			b.predicted[i], b.slope[i] = d[j][i]+distance*p, p+distance*b.slope[i]
		}
	}
	stale := !b.Steep && math.Abs(shift-b.shift) < 0.2*shift
	if !b.correct(h, shift, stale) && !(stale && b.correct(h, shift, false)) {
		b.shift = 0
		return math.NaN()
	}
	constant := 1 / (shift * (h + b.ages[b.order]))
	for i := range n {
		b.change[i] = constant * (b.y1[i] - b.predicted[i])
	}
	return b.scale.norm(b.change, b.y1)
}

// correct solves the formula for y1 by Newton's method, with the old matrix if it is to stay stale.
func (b *bdf) correct(h, shift float64, stale bool) bool {
	n, y, change := b.States, b.y1, b.change
	copy(y, b.predicted[:n])
	copy(y[n:], b.y[n:]) // algebraic unknowns may jump, so their past predicts nothing
	iterations, last := 4, 0.0
	if len(y) > n {
		iterations = 100
	} else if b.Steep {
		iterations = 20
	}
	for iteration := range iterations {
		if !b.Rates(b.t+h, y, change[:len(y)]) {
			return false
		}
		if !stale && (iteration == 0 || b.Steep) {
			b.matrix.load(b.System)
			if b.shift = shift; !b.matrix.factor(shift) {
				return false
			}
		}
		b.solveChange(shift, y, change)
		size, settled, damping := b.scale.norm(change, y), true, 1.0
		if iteration > 20 { // it may be swinging across a corner
			damping = 0.5
		} else if b.Steep && len(y) == n && iteration > 0 && size > last/2 && size < math.Inf(1) {
			damping = b.damping(h, shift, size)
		}
		for i := range y {
			y[i] += damping * change[i]
			settled = settled && (i < n || math.Abs(change[i]) <= 1e-6*max(math.Abs(y[i]), b.peaks[i]))
		}
		if !Finite(y) {
			return false
		}
		// Where a slope can be huge, a small change proves nothing if it is the first, or is growing.
		if settled && size < 0.05 && (!b.Steep || iteration > 0 && (size <= last || size < 1e-6)) {
			return true
		}
		last = size
	}
	return false
}

// solveChange turns the rates at y into the change that Newton's method asks for.
func (b *bdf) solveChange(shift float64, y, rates []float64) {
	for i := range b.States {
		rates[i] -= b.slope[i] + shift*(y[i]-b.predicted[i])
	}
	clear(rates[len(y):])
	b.matrix.lu.Solve(rates)
}

// damping returns a share of the change after which the next one is shorter. On a
// square root, the whole change only leads to the same point on the other side.
func (b *bdf) damping(h, shift, size float64) float64 {
	share, y, next := 1.0, b.scratch, b.matrix.defect
	for ; share*size > 1e-7; share /= 2 {
		floats.AddScaledTo(y, b.y1, share, b.change[:len(y)])
		if !b.Rates(b.t+h, y, next[:len(y)]) {
			continue
		}
		if b.solveChange(shift, y, next); b.scale.norm(next, b.y1) <= (1-share/2)*size {
			break
		}
	}
	return share
}

func (b *bdf) accept(h float64) {
	d := &b.differences
	order := min(b.order+1, b.highest)
	for i, next := range b.y1 {
		b.peaks[i] = larger(b.peaks[i], math.Abs(next))
		for j := range order {
			d[j][i], next = next, (next-d[j][i])/(h+b.ages[j])
		}
		d[order][i] = next
	}
	for j := order; j > 0; j-- {
		b.ages[j] = b.ages[j-1] + h
	}
	b.order = order
	copy(b.f, d[1])
}

// interpolate expands Newton's form in powers of the share of the step.
func (b *bdf) interpolate(states []int) {
	h, c := b.taken, &b.terms
	for _, i := range states {
		p := [5]float64{b.differences[b.order][i]}
		for j := b.order - 1; j >= 0; j-- {
			for m := b.order; m > 0; m-- {
				p[m] = p[m]*(b.ages[j]-h) + p[m-1]*h
			}
			p[0] = p[0]*(b.ages[j]-h) + b.differences[j][i]
		}
		c[0][i], c[1][i], c[2][i], c[3][i] = p[1], p[2], p[3], p[4]
	}
}
