// Package ode integrates smooth differential equations under error control.
//
// A system may have algebraic unknowns z beside its states x:
//
//	x' = f(t, x, z),  0 = g(t, x, z)
//
// It normally solves for z itself, and z shows only in the Jacobian, which so
// stays sparse. BDF can also solve for x and z together.
package ode

import (
	"context"
	"errors"
	"math"

	"github.com/coilworks/coilworks/bondgraph/internal/sparse"
)

// A System is the equations to integrate.
type System interface {
	// Rates sets out to f, and reports whether it could. If y is longer than x,
	// the rest of it is z, and the rest of out receives g.
	Rates(t float64, y, out []float64) bool
	// Jacobian gives the derivatives of (f, g) where Rates was last called: by
	// (x, z) in the order of the pattern's entries, and by time.
	Jacobian(entries, byTime []float64)
}

// A Method is a way to take a step.
type Method uint8

// The methods.
const (
	Auto       Method = iota // Explicit or Rosenbrock, as the stiffness of the moment asks
	Explicit                 // Tsitouras's 5(4) pair
	Rosenbrock               // Steinebach's Rodas5P
	BDF1
	BDF2
	BDF3
	Exponential // the matrix exponential; see [Integrator.Propagate]
	Krylov      // the same, in a subspace
)

func (m Method) String() string {
	return [...]string{"auto", "tsit5", "rodas5p", "bdf1", "bdf2", "bdf3", "exponential", "krylov"}[m]
}

// A Problem is a system and what is known of it.
type Problem struct {
	System
	States int
	Order  int // of the Jacobian
	// Pattern has the Jacobian's entries, and then the diagonal of the states.
	Pattern *sparse.Pattern
	Entries int
	// Weights make the states comparable; a weight is 0 where none is known.
	Weights []float64
	// Proportional marks the states that keep their digits however small they get.
	Proportional []bool
	// Driven marks equations in which the time occurs.
	Driven bool
	// Steep marks a Jacobian that may change by orders of magnitude within a step.
	Steep bool
	// Corners is nil if the rates are smooth in the states.
	Corners Corners
}

// Corners watches the places where the slope of the rates jumps. An error
// estimate can be hundreds of times too small in a step that crosses one.
type Corners interface {
	// Crossed reports whether one lies between the last call of Pass and the last of Rates.
	Crossed() bool
	Pass()
}

// Settings direct an integration.
type Settings struct {
	Method    Method
	Tolerance float64
	Span      float64 // the length of the whole run
	MaxStep   float64
}

// Work counts what an integration has done.
type Work struct {
	Steps, Rejected int
	Used            uint16 // a bit for each Method
}

// ErrStalled means that no step is short enough.
var ErrStalled = errors.New("the step size has collapsed")

// A stepper tries a step from (t, y) to y1, and returns its error in units of the tolerance.
type stepper interface {
	restart()
	attempt(h float64) float64
	accept(h float64)              // before y and y1 change places
	interpolate(states []int)      // sets their terms for the last step
	growth(h, err float64) float64 // from a step with that error to the next
}

// An Integrator advances a problem step by step. Once each method has been
// used, a step allocates nothing.
type Integrator struct {
	Problem
	Settings
	Work
	ctx context.Context

	t, h       float64   // h is the step to try next
	y, y1, f   []float64 // f is the rates at y
	scale      scale
	lastErr    float64
	resting    bool    // all states have been as good as zero since the restart
	rested     float64 // when all states were last zero
	crawl      int     // attempts since a step last moved the time by more than its rounding
	stayedAt   float64 // the time, when it last moved by much
	stayedFrom int     // the steps until then

	// The last step: it led from (from, y1) to (t, y).
	from, taken float64
	terms       [4][]float64 // of its interpolant, by the powers of the share of the step
	haveTerms   bool
	all         []int // the index of every term

	method     Method
	stepper    stepper
	explicit   *explicit
	rosenbrock *rosenbrock
	bdf        *bdf
	matrix     *matrix
	stiffness  stiffness
	race       race
	scratch    []float64
}

// New returns an integrator for vectors of the given size: the number of states,
// or for BDF also the order of the Jacobian.
func New(ctx context.Context, p Problem, s Settings, size int) *Integrator {
	in := &Integrator{Problem: p, Settings: s, ctx: ctx, rested: math.Inf(-1)}
	in.vectors(size, &in.y, &in.y1, &in.f, &in.scratch, &in.terms[0], &in.terms[1], &in.terms[2], &in.terms[3])
	in.scale.init(in)
	in.all = make([]int, size)
	for i := range in.all {
		in.all[i] = i
	}
	return in
}

func (*Integrator) vectors(size int, vectors ...*[]float64) {
	room := make([]float64, size*len(vectors))
	for i, v := range vectors {
		*v = room[i*size : (i+1)*size : (i+1)*size]
	}
}

// Restart begins anew from a point, as is needed when the equations have changed.
// It reports whether the rates there are finite.
func (in *Integrator) Restart(t float64, y []float64) bool {
	in.t, in.from, in.taken, in.lastErr, in.resting = t, t, 0, 1, true
	copy(in.y, y)
	if in.stepper != nil {
		in.stepper.restart()
	} else {
		in.race.began = t
	}
	if !in.Rates(t, in.y, in.f) || !Finite(in.f) {
		return false
	}
	if in.Corners != nil {
		in.Corners.Pass()
	}
	if in.scale.update(in.y); in.scale.peak == 0 {
		in.sizeByRates(t, 1e-12*in.Span)
	}
	return true
}

// Finite reports whether no value is infinite or NaN.
func Finite(values []float64) bool {
	sum := 0.0
	for _, v := range values {
		sum += v - v
	}
	return sum == 0
}

// Now returns the point that has been reached. The slice is the integrator's own.
func (in *Integrator) Now() (t float64, y []float64) { return in.t, in.y }

func (in *Integrator) use(m Method) {
	in.method, in.scale.tolerance = m, max(in.Tolerance, leastTolerance)
	if m == BDF3 { // it stands in for methods of higher order, and must be as accurate
		in.scale.tolerance = max(in.Tolerance/10, leastTolerance)
	}
	switch m {
	case Explicit:
		if in.explicit == nil {
			in.explicit = newExplicit(in)
		}
		in.stepper = in.explicit
	case Rosenbrock:
		if in.rosenbrock == nil {
			in.rosenbrock = newRosenbrock(in)
		}
		in.stepper = in.rosenbrock
	default:
		if in.bdf == nil {
			in.bdf = newBDF(in, int(m-BDF1)+1)
		}
		in.stepper = in.bdf
	}
	in.stepper.restart()
}

// Step takes one step, which ends no later than limit.
func (in *Integrator) Step(limit float64) error {
	const (
		mostGrowth, mostShrinkage = 8, 0.1
		longestCrawl              = 2000
		longestStay               = 10_000_000 // steps within a billionth of the run
	)
	if in.t-in.stayedAt > 1e-9*in.Span || in.Steps == 0 {
		in.stayedAt, in.stayedFrom = in.t, in.Steps
	} else if in.Steps-in.stayedFrom > longestStay {
		return ErrStalled
	}
	in.choose()
	if in.resting && in.Driven {
		in.leaveRest(limit)
	}
	resolution := 64 * epsilon * math.Abs(in.t)
	most := float64(mostGrowth)
	for {
		if (in.Steps+in.Rejected)&15 == 0 || in.States > 500 {
			if err := in.ctx.Err(); err != nil {
				return err
			}
		}
		h := min(in.h, in.MaxStep)
		end, cut := min(in.t+h, limit), 1.05*h >= limit-in.t
		if cut {
			end = limit
		}
		// A transient may be over before the time can move at all, so such a step keeps its own length.
		if cut || h > resolution {
			h = end - in.t
		}
		if in.crawl++; in.crawl > longestCrawl || h < 1e-200*in.Span && !cut {
			return ErrStalled
		}
		err := in.stepper.attempt(h) / in.lenience(h)
		if err <= 1 && in.Corners != nil && in.method < BDF1 && h > resolution && in.Corners.Crossed() {
			if err *= 300; err > 1 {
				in.Rejected++
				in.h, most = h*max(mostShrinkage, 0.7/math.Sqrt(err)), 1
				continue
			}
		}
		if !(err <= 1) {
			if in.Rejected++; in.Rejected%4 == 0 && (in.Driven || in.Steep || err > 10) {
				in.allowForNoise(h)
			}
			in.h, most = h*mostShrinkage, 1
			if err > 1 {
				in.h = h * max(mostShrinkage, min(0.9, in.stepper.growth(h, err)))
			}
			continue
		}
		growth := in.stepper.growth(h, max(err, 1e-10))
		if next := h * min(growth, most); !cut || next > in.h || growth < 1 {
			in.h = next
		}
		if in.lastErr = max(err, 1e-2); cut || h > resolution {
			in.crawl = 0
		}
		in.advance(h, end)
		return nil
	}
}

// advance accepts the step that was last attempted.
func (in *Integrator) advance(h, end float64) {
	in.from, in.t, in.taken, in.haveTerms = in.t, end, h, false
	if in.stepper.accept(h); in.Corners != nil {
		in.Corners.Pass()
	}
	in.y, in.y1 = in.y1, in.y
	if in.States < 100 || in.Steps < 4 || in.Steps%4 == 0 { // sizes change slowly, and cost as much as a stage
		in.scale.update(in.y)
	}
	in.Steps++
	in.Used |= 1 << in.method
}

const epsilon = 0x1p-53

// power returns x**p to within a few percent, which is all that a step size needs.
// It reads a float's bits as its logarithm.
func power(x, p float64) float64 {
	const one = 0x3FF << 52
	return math.Float64frombits(uint64(one + int64(p*float64(int64(math.Float64bits(x))-one))))
}

// Fastest returns the state that changes most quickly for its size, and whether
// it is at its largest yet and still growing.
func (in *Integrator) Fastest() (state int, growing bool) {
	fastest := 0.0
	for i, size := range in.scale.sizes {
		if pace := math.Abs(in.f[i]) / (size + tiny); pace > fastest {
			state, fastest = i, pace
		}
	}
	y := in.y[state]
	return state, y*in.f[state] > 0 && math.Abs(y)*ownShare >= in.scale.floors[state] && math.Abs(y) < 1e3*math.Abs(in.f[state])*max(in.taken, 1e-9*in.Span) || math.Abs(y) > 1e150
}

// matrix is shift·I - J, with I only over the states.
type matrix struct {
	values, byTime, defect []float64
	entries                int
	// An unknown that the system solves for may be free without harm, as the potential between two blocking diodes is.
	maybeFree bool
	shift     float64
	lu        *sparse.LU
}

func (in *Integrator) needMatrix() *matrix {
	if in.matrix == nil {
		in.matrix = &matrix{values: make([]float64, in.Entries+in.States), entries: in.Entries, maybeFree: in.Order > len(in.y), lu: in.Pattern.NewLU(in.ctx)}
		in.vectors(in.Order, &in.matrix.byTime, &in.matrix.defect)
	}
	return in.matrix
}

// load takes the Jacobian where the rates were last evaluated.
func (m *matrix) load(s System) {
	entries := m.values[:m.entries]
	s.Jacobian(entries, m.byTime)
	for i, v := range entries {
		entries[i] = -v
	}
}

func (m *matrix) factor(shift float64) bool {
	m.shift = shift
	diagonal := m.values[m.entries:]
	for i := range diagonal {
		diagonal[i] = shift
	}
	return m.lu.Factor(m.values) || m.maybeFree
}
