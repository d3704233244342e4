package ode

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A scale gives each state the size that its error is measured against: its own
// recent size, but no less than a share of its peak so far.
//
// A state that is just leaving zero, or holds only rounding errors, has no size of
// its own, so a very small share of the others' peak is the least. States compare
// by the root of their energy, w·x, or by their effort or flow, w²·x. Both can
// differ hugely between domains, so the one that asks for more is taken.
type scale struct {
	tolerance       float64
	weights, spread []float64 // w and 1/w
	sizes, floors   []float64
	peak, level     float64 // the largest w·x and w²·x so far
	commonShare     float64
	proportional    []int // the states that have no floor
}

const (
	ownShare = 1e-2
	memory   = 0.9 // of a state's size from step to step, which bridges its passes through zero
	tiny     = 1e-290

	leastTolerance = 1e-14
	leastSize      = 1e-80 // so that the far tail of a pulse is not followed
)

func (s *scale) init(in *Integrator) {
	s.tolerance = max(in.Tolerance, leastTolerance)
	s.commonShare = max(1e-6, 2e-15/s.tolerance) // rounding errors pass from large states to small ones
	in.vectors(in.States, &s.weights, &s.spread, &s.sizes, &s.floors)
	for i, w := range in.Weights {
		if !(w > 1e-100 && w < 1e100) {
			w = 1
		}
		s.weights[i], s.spread[i] = w, 1/w
	}
	for i, is := range in.Proportional {
		if is {
			s.proportional = append(s.proportional, i)
		}
	}
}

// larger is max for magnitudes, without the branches. NaN is the largest of all.
func larger(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// raise counts factor·y towards the common peaks.
func (s *scale) raise(y []float64, factor float64) {
	for i, w := range s.weights {
		if root := math.Abs(factor*y[i]) * w; root > s.peak || root*w > s.level {
			s.peak, s.level = max(s.peak, root), max(s.level, root*w)
		}
	}
}

func (s *scale) update(y []float64) {
	sizes := s.sizes
	y, floors, spread := y[:len(sizes)], s.floors[:len(sizes)], s.spread[:len(sizes)]
	s.raise(y, 1)
	peak, level := s.commonShare*s.peak, s.commonShare*s.level
	for i := range sizes {
		size := math.Abs(y[i])
		floors[i] = larger(floors[i], ownShare*size)
		sizes[i] = larger(larger(size, memory*sizes[i]), larger(floors[i], min(peak, level*spread[i])*spread[i]+leastSize))
	}
	for _, i := range s.proportional {
		if y[i] != 0 {
			sizes[i] = math.Abs(y[i]) + leastSize
		}
	}
}

// norm returns the worst error in units of the tolerance, for a step that ends at y.
// It is NaN if an error or y is not finite.
func (s *scale) norm(errors, y []float64) float64 {
	sizes := s.sizes
	errors, y = errors[:len(sizes)], y[:len(sizes)]
	worst := 0.0
	for i, size := range sizes {
		// Adding y - y changes nothing but for an infinity.
		if e, bound := errors[i]+(y[i]-y[i]), worst*size; !(e <= bound && e >= -bound) {
			worst = larger(worst, math.Abs(e/larger(size, math.Abs(y[i]))))
		}
	}
	return worst / s.tolerance
}

// sizeByRates gives the states, just after a restart, the size that they would gain in a moment
// at time t. A rate counts only for as long as it lasts, which for a diode that is forced open
// is hardly at all.
func (in *Integrator) sizeByRates(t, moment float64) {
	n, probe, first, then := in.States, in.y1, in.terms[0], in.scratch
	if !in.Rates(t, in.y, first) || !Finite(first) {
		return
	}
	for ; moment > 1e-200*in.Span; moment /= 100 {
		copy(probe, in.y)
		floats.AddScaled(probe[:n], moment, first[:n])
		var rate, change float64
		finite := in.Rates(t, probe, then)
		for i, w := range in.scale.weights {
			rate, change = max(rate, math.Abs(w*first[i])), max(change, math.Abs(w*(then[i]-first[i])))
		}
		if rate == 0 || finite && change <= rate/2 {
			break
		}
	}
	in.scale.raise(first, moment)
	in.scale.update(in.y)
}

// AllowForCancelling is called just after a restart, with forces let loose that otherwise cancel.
// Each state whose rate they change is no longer held to less than their rounding would add up to.
func (in *Integrator) AllowForCancelling(t float64) {
	loose, s := in.scratch, &in.scale
	if !in.Rates(t, in.y, loose) || !Finite(loose) {
		return
	}
	var motion, pull float64
	for i, w := range s.weights {
		cancelled := math.Abs(loose[i]-in.f[i]) * in.Span
		s.floors[i] = max(s.floors[i], 4*epsilon*cancelled/s.tolerance)
		motion, pull = max(motion, w*math.Abs(in.y[i])), max(pull, w*cancelled)
	}
	// In a model at rest that rounding stirs the other states too, and nothing else gives them a size.
	if motion < 1e-24*pull {
		s.raise(loose, 1e-6*in.Span)
	}
	s.update(in.y)
}

// leaveRest gives sizes to states that time alone is about to move. They may start
// like a high power of it, which no step is short enough to follow in proportion.
func (in *Integrator) leaveRest(limit float64) {
	y, f := in.y[:in.States], in.f[:in.States]
	moment, soon, s := min(1e-9*in.Span, limit-in.t), in.scratch, &in.scale
	if !in.Rates(in.t+moment, in.y, soon) || !Finite(soon) {
		return
	}
	gain := 0.0
	for i, rate := range f {
		if math.Abs(rate) > 0.01*math.Abs(soon[i]) {
			soon[i] = 0
		}
		gain = max(gain, moment*math.Abs(soon[i])*s.weights[i])
	}
	for i, v := range y { // a loop may have left them a little off zero
		if math.Abs(v) > leastSize && math.Abs(v)*s.weights[i] > gain {
			in.resting = false
			return
		}
	}
	in.rested = in.t
	s.raise(soon, moment)
	s.update(y)
	for i := range y {
		s.sizes[i] = max(s.sizes[i], moment*math.Abs(soon[i])/s.tolerance)
	}
	if in.taken == 0 && in.crestsAt(limit) { // beside that, the tail of the pulse is nothing
		in.sizeByRates(limit, 1e-6*in.Span)
	}
}

// crestsAt reports whether the rates are level in time there. Those that still climb may be cut off long before.
func (in *Integrator) crestsAt(t float64) bool {
	before, at := in.y1, in.scratch
	return in.Rates(t-1e-6*in.Span, in.y, before) && in.Rates(t, in.y, at) &&
		floats.Distance(before, at, math.Inf(1)) < 1e-5*floats.Norm(at, math.Inf(1))
}

// lenience widens the tolerance just after a rest, while the rounding of the time is large beside the states' age.
func (in *Integrator) lenience(h float64) float64 {
	if t := math.Abs(in.t); in.t-in.rested < 1e-6*t {
		return max(1, min(1e-2, 16*epsilon*t/h)/in.scale.tolerance)
	}
	return 1
}

// allowForNoise finds the states that hold nothing but the rounding errors of their
// rates, as a stuck mass does, and stops holding those to the tolerance.
func (in *Integrator) allowForNoise(h float64) {
	const trials = 3
	n, s := in.States, &in.scale
	noise, suspect, probe, rates := in.terms[0][:n], in.terms[1][:n], in.y1, in.scratch
	clear(suspect)
	if !in.Rates(in.t, in.y, in.f) {
		return
	}
	// In the second round the suspects stay put: what their own rounding causes, stiffness damps again.
	for range 2 {
		clear(noise)
		for trial := range trials {
			shift := float64(trial+1) * 21 * epsilon
			copy(probe, in.y)
			for i := range n {
				if suspect[i] == 0 {
					probe[i] *= 1 + shift*float64((i+trial)%3-1)
				}
			}
			if !in.Rates(in.t+shift*(math.Abs(in.t)+min(in.Span, h*1e14)), probe, rates) {
				return
			}
			for i := range n {
				noise[i] = larger(noise[i], math.Abs(rates[i]-in.f[i]))
			}
		}
		found := false
		for i, v := range noise {
			if suspect[i] = 0; v > 0 && math.Abs(in.f[i]) <= 4*v && math.Abs(in.y[i]) <= 4*v*in.Span && v < math.Inf(1) {
				suspect[i], found = v, true
			}
		}
		if !found {
			return
		}
	}
	for i, v := range suspect {
		s.sizes[i] = max(s.sizes[i], 100*v*h/s.tolerance)
	}
}
