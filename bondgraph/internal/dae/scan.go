package dae

import (
	"math"
)

// A scanner finds the first time at which a guard leaves its range. It walks in
// strides of its own, short enough to follow each guard's curve, since the
// integrator's steps know nothing of the guards.
type scanner struct {
	*Machine
	guards  *guards
	move    func(t float64) // the machine, to a time within the scan
	span    float64
	stride  float64
	longest float64 // stride
	bounds  []bound
	samples [4][]float64
	probe   []float64
}

// The points of a stride are uneven, so that no periodic guard looks alike at all of them.
var strideShares = [4]float64{0, 0.293, 0.618, 1}

func newScanner(m *Machine, kind int, span, longest float64, move func(float64)) *scanner {
	n := len(m.guards[kind].switches)
	if n == 0 {
		return nil
	}
	if !m.guards[kind].peaked {
		longest = span
	}
	s := &scanner{
		Machine: m, guards: &m.guards[kind], move: move, span: span, stride: 1e-7 * span, longest: longest,
		bounds: make([]bound, n), probe: make([]float64, n),
	}
	for i := range s.samples {
		s.samples[i] = make([]float64, n)
	}
	return s
}

// sample evaluates the guards, and reports whether one is out of range or cannot be evaluated.
func (s *scanner) sample(t float64, values []float64) (violated bool) {
	s.move(t)
	violated = !s.run(&s.guards.routine)
	for k, b := range s.bounds {
		values[k] = s.r[b.register]
		violated = violated || b.violated(values[k])
	}
	return violated
}

func (s *scanner) isCornerOfStates(k int) bool {
	sw := &s.system.Switches[s.guards.switches[k]]
	return sw.corner && !sw.timed
}

// overlookTrembling widens the range of each corner that starts at its edge. A state
// that rests there would cross it with every step, by its errors alone.
func (s *scanner) overlookTrembling(values []float64) {
	least := 0.0 // for one that a wave has yet to reach, and so has no size of its own
	for k, value := range values {
		if s.isCornerOfStates(k) {
			least = max(least, 1e-9*math.Abs(value))
		}
	}
	for k := range s.bounds {
		if s.isCornerOfStates(k) {
			b, band := &s.bounds[k], max(1e-6*s.modes[s.guards.switches[k]].peak, least)
			if min(values[k]-b.low, b.high-values[k]) < band {
				b.low, b.high = b.low-band, b.high+band
			}
		}
	}
}

// atCorner reports whether a corner is among the guards that fail at a time.
func (s *scanner) atCorner(t float64) bool {
	evaluated := false
	for k := range s.bounds {
		if !s.isCornerOfStates(k) {
			continue
		}
		if evaluated = evaluated || s.sample(t, s.probe); s.bounds[k].violated(s.probe[k]) {
			return true
		}
	}
	return false
}

// scan returns two adjacent times, between which the first guard fails.
func (s *scanner) scan(from, to, shortest float64) (before, after float64, found bool) {
	for k := range s.bounds {
		s.bounds[k] = s.bound(s.guards, k)
	}
	shortest = max(min(shortest, s.longest), 16*s.resolution(from), 16*s.resolution(to))
	v := &s.samples
	s.sample(from, v[0])
	s.overlookTrembling(v[0])
	for strides := 1; from < to; strides++ {
		if strides&63 == 0 && s.ctx.Err() != nil {
			break
		}
		s.stride = max(min(s.stride, s.longest), shortest)
		end := min(from+s.stride, to)
		var times [4]float64
		first := 0 // point at which a guard fails
		for j, share := range strideShares {
			if times[j] = min(from+share*(end-from), end); share == 1 {
				times[j] = end
			}
			if j > 0 && s.sample(times[j], v[j]) && first == 0 {
				first = j
			}
		}
		roughness, graze := s.judge()
		if t := from + graze*(end-from); graze > 0 && (first == 0 || t < times[first]) {
			if s.sample(t, s.probe) && (roughness <= 1 || end-from <= shortest) {
				return s.locate(from, t, v[0], s.probe)
			}
			roughness = max(roughness, 2)
		}
		if roughness > 1 && min(s.stride, end-from) > shortest {
			s.stride = (end - from) / 2
			continue
		}
		if roughness < 0.125 {
			s.stride = max(s.stride, 2*(end-from))
		}
		if first > 0 {
			return s.locate(times[first-1], times[first], v[first-1], v[first])
		}
		from, v[0], v[3] = end, v[3], v[0]
	}
	return to, to, false
}

// judge lays a parabola through three points of each guard. Roughness is above 1
// if one misses the fourth point by too much to be trusted. Graze is the first
// share of the stride at which one turns at or beyond its bound, or 0.
func (s *scanner) judge() (roughness, graze float64) {
	const near, middle = 0.293, 0.618
	v := &s.samples
	for k, b := range s.bounds {
		start, end := v[0][k], v[3][k]
		curve := ((end - start) - (v[2][k]-start)/middle) / (1 - middle)
		slope := end - start - curve
		miss := math.Abs(start + near*(slope+near*curve) - v[1][k])
		low, high := min(start, v[1][k], v[2][k], end), max(start, v[1][k], v[2][k], end)
		if !(high-low > 0 && high-low < math.Inf(1)) {
			continue
		}
		i := s.guards.switches[k]
		if !s.isSliding(i) { // the other points may lie beyond an event
			s.modes[i].peak = max(s.modes[i].peak, math.Abs(start))
		}
		noise := 1e-13 * max(s.modes[i].peak, high, -low)
		margin := min(low-b.low, b.high-high)
		if !s.isCornerOfStates(k) || s.system.Switches[i].driven { // the steps follow the others well enough, and a model may have thousands
			roughness = max(roughness, miss/(0.01*max(high-low, min(margin, 10*(high-low)+0.1*margin))+noise))
		}
		if turn := -slope / (2 * curve); turn > 0.01 && turn < 1 && (graze == 0 || turn < graze) {
			extreme := start + turn*slope/2
			if reach := 2 * miss; curve > 0 && extreme-reach < b.low-noise && low >= b.low || curve < 0 && extreme+reach > b.high+noise && high <= b.high {
				graze = turn
			}
		}
	}
	return roughness, graze
}

func (s *scanner) resolution(t float64) float64 {
	t = math.Abs(t)
	return max(math.Nextafter(t, math.Inf(1))-t, 1e-20*s.span)
}

// locate closes in on the first failure between a good time and a bad one, by the Illinois method.
func (s *scanner) locate(good, bad float64, atGood, atBad []float64) (before, after float64, found bool) {
	var spare []float64
	for _, values := range s.samples {
		if &values[0] != &atGood[0] && &values[0] != &atBad[0] {
			spare = values
		}
	}
	weight, streak := 1.0, 0 // streak counts moves of one end in a row: up for the good one
	for {
		low, high := good+s.resolution(good), bad-s.resolution(bad)/2
		if low >= bad {
			for k, b := range s.bounds {
				s.modes[s.guards.switches[k]].alarm = max(b.low-atBad[k], atBad[k]-b.high)
			}
			return good, bad, true
		}
		share := 2.0
		for k, b := range s.bounds {
			if b.violated(atBad[k]) {
				edge := min(max(atBad[k], b.low), b.high)
				inside, beyond := math.Abs(atGood[k]-edge), math.Abs(atBad[k]-edge)
				share = min(share, inside/(inside+weight*beyond))
			}
		}
		if !(share <= 1) || streak > 4 || streak < -4 {
			share = 0.5
		}
		t := max(low, min(good+share*(bad-good), high, math.Nextafter(bad, good)))
		if s.sample(t, spare) {
			bad, atBad, spare, streak = t, spare, atBad, min(streak, 0)-1
		} else {
			good, atGood, spare, streak = t, spare, atGood, max(streak, 0)+1
		}
		if weight = 1; streak > 1 {
			weight = math.Ldexp(1, 1-streak)
		} else if streak < -1 {
			weight = math.Ldexp(1, -1-streak)
		}
	}
}
