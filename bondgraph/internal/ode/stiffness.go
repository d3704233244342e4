package ode

import "math"

// stiffness is the evidence for changing between the explicit and the Rosenbrock method.
type stiffness struct {
	votes, needed int
	threshold     float64   // a step times a rate that is well beyond what it takes to follow that mode
	direction     []float64 // of the fastest mode, as far as it is known
	probe, rates  []float64
}

// choose picks the method for the next step. A step that spans the fastest mode
// is bound by the explicit method's stability; one well within it gains nothing
// from the Rosenbrock method.
func (in *Integrator) choose() {
	s := &in.stiffness
	if in.stepper == nil {
		in.h = math.Ln2 * 1e-3 * in.Span // no round share, which a periodic source could hide in
		if radius := in.radius(4); radius < math.Inf(1) {
			in.h = max(min(in.h, 0.05/radius), 1e-20*in.Span) // a root at zero has no slope to go by
		}
		s.needed, s.threshold = 4, min(2, 12*power(in.scale.tolerance, 0.2))
		if in.Method == Auto || in.States == 0 {
			in.use(Explicit)
		} else {
			in.use(in.Method)
		}
		return
	}
	if in.Method != Auto || in.States == 0 || in.Steep && in.runRace() || in.taken == 0 {
		return
	}
	switch {
	case in.method == Explicit && (in.Steps%4 == 0 || s.votes > 0):
		if in.explicit.reach() < s.threshold {
			s.votes = max(0, s.votes-1)
		} else if s.votes += 2; s.votes >= 4 {
			in.use(Rosenbrock)
			s.votes = 0
		}
	case in.method == Rosenbrock && in.Steps%4 == 0:
		if !in.rosenbrock.begin() || in.h*in.radius(1) > 0.7*s.threshold {
			s.votes = 0
		} else if s.votes += 2; s.votes >= s.needed {
			in.use(Explicit)
			s.votes, s.needed = 0, min(s.needed+1, 50)
		}
	}
}

// radius estimates the largest magnitude of an eigenvalue, by rounds of two
// power iterations on differences of the rates. It is infinite if they fail.
func (in *Integrator) radius(rounds int) float64 {
	s, n := &in.stiffness, in.States
	if s.direction == nil {
		in.vectors(n, &s.direction, &s.probe, &s.rates)
	}
	if len(in.y) > n {
		return math.Inf(1)
	}
	weights, spread := in.scale.weights, in.scale.spread
	distance := 1e-8*in.scale.peak + 1e-100
	if in.Steps == 0 { // the change must also stand out from the rates, where the states are still small
		for i, w := range weights {
			distance = larger(distance, math.Abs(1e-12*in.Span*in.f[i]*w))
		}
	}
	var last, beforeLast float64
	for range 2 * rounds {
		seed := uint32(1)
		for i := range n { // a little noise keeps every mode in play
			seed = seed*1664525 + 1013904223
			s.probe[i] = in.y[i] + distance*spread[i]*(s.direction[i]+1e-3*0x1p-31*float64(int32(seed)))
		}
		if !in.Rates(in.t, s.probe, s.rates) {
			return math.Inf(1)
		}
		moved, change := 0.0, 0.0
		for i, w := range weights {
			s.direction[i] = (s.rates[i] - in.f[i]) * w
			moved, change = larger(moved, math.Abs((s.probe[i]-in.y[i])*w)), larger(change, math.Abs(s.direction[i]))
		}
		if !(change > 0 && change < math.Inf(1)) {
			clear(s.direction)
			if change == 0 {
				return 0
			}
			return math.Inf(1)
		}
		for i := range s.direction {
			s.direction[i] /= change
		}
		last, beforeLast = change/moved, last
	}
	return math.Sqrt(last * beforeLast)
}
