package ode

// A race tries BDF against the other methods when those crawl. They do where a slope
// is infinite, as in a tank that has drained through an orifice: each step overshoots
// the point of rest, and only one that solves its equations in full can land on it.
type race struct {
	began    float64 // the time at which this lap did
	attempts int     // made before it
	rival    float64 // the time for each attempt that the other side made, while this one is on trial
	slow     int     // laps since the last trial
	lost     int     // trials in a row
}

// runRace reports whether it has changed the method.
func (in *Integrator) runRace() bool {
	const lap, bearable = 100, 3000 // attempts; the latter for a whole run
	r := &in.race
	attempts := in.Steps + in.Rejected - r.attempts
	if attempts < lap {
		return false
	}
	pace, rival := (in.t-r.began)/float64(attempts), r.rival
	r.began, r.attempts, r.rival = in.t, r.attempts+attempts, 0
	handicap := 1.0 / 3 // a step of BDF must be much longer to be worth its lower order
	if in.method != BDF3 {
		handicap = 3
	}
	switch {
	case rival > 0 && pace*handicap > rival:
		r.lost = 0
		return false
	case rival > 0:
		r.lost = min(r.lost+1, 10)
	case pace*bearable > in.Span:
		return false
	case r.slow < 4<<r.lost:
		r.slow++
		return false
	default:
		r.rival, r.slow = pace+tiny, 0
	}
	if in.method == BDF3 {
		in.use(Rosenbrock)
	} else {
		in.use(BDF3)
	}
	return in.Rates(in.t, in.y, in.f)
}
