package engine

import "math"

// Trial places a rating among those of one search, which differ only in the variable At.
type Trial struct {
	Search int
	At     float64
}

// trail holds a search's last two trials, and the state that solved the earlier.
type trail struct {
	last, earlier Trial
	state         []float64
}

// follow moves the last trial's solution on towards the next one's, along the line from the earlier.
func (t *trail) follow(state []float64, next Trial, solved bool) {
	const furthest = 3 // times the last step
	onward := (next.At - t.last.At) / (t.last.At - t.earlier.At)
	switch {
	case !solved:
		t.state = t.state[:0]
	case len(t.state) > 0 && next.Search == t.earlier.Search && math.Abs(onward) <= furthest:
		for i, x := range state {
			state[i], t.state[i] = x+onward*(x-t.state[i]), x
		}
	default:
		t.state = append(t.state[:0], state...)
	}
	t.last, t.earlier = next, t.last
}
