package dae

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/internal/ode"
)

// A Request describes one run.
type Request struct {
	Parameters []float64
	Start      float64
	Times      []float64 // of the samples, in order and not before Start
	Interval   float64   // between the samples, or 0 if they are uneven
	Even       int       // how many of the first samples keep that interval
	Method     ode.Method
	Tolerance  float64
	Outputs    [][]float64 // to fill: by output, then by sample
}

// A Report says how a run went.
type Report struct {
	ode.Work
	Events    int
	Conflicts []int // the dependents whose initial values were not kept
	Free      []int // the unknowns of a loop that had many solutions at some sample
}

// Integrate performs a run. Its error is a [*RunError].
func (p *Program) Integrate(ctx context.Context, request Request) (Report, error) {
	r := run{Machine: p.NewMachine(ctx, request.Parameters), Request: request}
	err := r.integrate()
	failure, _ := errors.AsType[*RunError](err)
	if failure == nil || !r.loopsFailed(failure) {
		return r.report(), err
	}
	// A loop can lose its solution while the whole system keeps one, as when a
	// diode blocks the current of an inductor. BDF then solves for all at once.
	r = run{Machine: p.NewMachine(ctx, request.Parameters), Request: request, together: true}
	err = r.integrate()
	if second, ok := errors.AsType[*RunError](err); ok && second.Cause != Interrupted && second.Time-failure.Time <= 1e-3*r.span {
		err = failure // it got no further, and the first attempt knows more about why
	}
	return r.report(), err
}

func (r *run) loopsFailed(f *RunError) bool {
	return r.failures > 0 && len(r.rates.held) > 0 && len(r.x) > 0 && f.Cause != Interrupted && f.Cause != NoStart && f.Cause != Folded
}

type run struct {
	*Machine
	Request
	together bool // states and unknowns are solved for together, and steps end on the samples

	integrator *ode.Integrator
	branches   *branches
	y          []float64
	shares     []float64
	sample     int // the next to be taken
	span       float64
	events     int
	conflicts  []int
	free       []int
	err        error // of a block of samples

	sizedByFriction bool
}

func (r *run) report() Report {
	report := Report{Events: r.events, Conflicts: r.conflicts, Free: r.free}
	if r.integrator != nil {
		report.Work = r.integrator.Work
	}
	return report
}

// longestStep is about the spacing of the samples. It is no round share of the
// run, or the steps could all fall on the same phase of a periodic source.
func (r *run) longestStep() float64 {
	return math.Pi / 3 * r.span / float64(min(max(len(r.Times)-1, 100), 2000))
}

func (r *run) prepare() {
	n := len(r.x)
	problem := ode.Problem{
		System: r.Machine, States: n, Order: r.rates.order, Pattern: r.rates.pattern, Entries: len(r.rates.entries),
		Weights: make([]float64, n), Proportional: r.proportional, Driven: r.driven, Steep: r.steep || r.together,
	}
	if extras := r.rates.extras; len(extras) > 0 {
		c := &corners{r.r, extras, make([]float64, len(extras)), make([]float64, len(extras)), 1e-6}
		if problem.Corners = c; len(r.system.Dependents) > 0 { // a corner in a dependent is a jump in the rates
			c.tremor = min(c.tremor, r.Tolerance)
		}
	}
	if r.run(&r.stiffness) {
		for i, register := range r.stiffness.results {
			problem.Weights[i] = math.Sqrt(math.Abs(r.r[register]))
		}
	}
	settings := ode.Settings{Method: r.Method, Tolerance: r.Tolerance, Span: r.span, MaxStep: math.Inf(1)}
	if r.driven || r.steep {
		// From rest, or in free flight, nothing else would keep a step from passing over a smooth pulse or a bump.
		settings.MaxStep = r.longestStep()
	}
	if r.together {
		n = r.rates.order
		if r.Method == ode.Auto {
			settings.Method = ode.BDF3
		}
	}
	r.y, r.branches = make([]float64, n), r.newBranches()
	r.integrator = ode.New(r.ctx, problem, settings, n)
}

func (r *run) integrate() (err error) {
	const mostQuickEvents = 10_000
	end := r.Times[len(r.Times)-1]
	r.span = end - r.Request.Start
	r.r[r.stride] = r.longestStep()
	if r.together {
		r.isHeld, r.lenient = make([]bool, len(r.r)), true
		for _, register := range r.rates.held {
			r.isHeld[register] = true
		}
	}
	if r.conflicts, err = r.Machine.Start(r.Request.Start); err != nil {
		return err
	}
	r.prepare()
	timed := newScanner(r.Machine, byTime, r.span, r.longestStep(), func(t float64) { r.r[r.clock] = t })
	watched := newScanner(r.Machine, byState, r.span, r.longestStep(), r.moveTo)

	t, quick, quickEvents := r.Request.Start, 1e-9*r.span, 0
	horizon, resume := math.Inf(-1), 0.0 // the next timed event lies between them
	for {
		if err := r.restart(t); err != nil || r.sample == len(r.Times) {
			return err
		}
		if t > horizon {
			if horizon, resume = end, end; timed != nil {
				horizon, resume, _ = timed.scan(t, end, 1e-8*r.span)
			}
		}
		began := t
		next, err := r.advance(t, horizon, resume, watched)
		if r.ctx.Err() != nil { // a scan may have been cut short
			return r.fail(Interrupted)
		}
		if err != nil || r.sample == len(r.Times) {
			return err
		}
		r.moveTo(next)
		t, r.holding = next, false
		r.events++
		if err := r.event(quick); err != nil {
			return err
		}
		if quickEvents++; t-began > quick {
			quickEvents = 0
		} else if quickEvents > mostQuickEvents {
			return r.fail(Chatter, r.lastFlipped())
		}
	}
}

// advance integrates and samples up to the horizon, or to an event before it. It
// returns the first time after that point, which is resume if it is the horizon.
func (r *run) advance(t, horizon, resume float64, watched *scanner) (after float64, err error) {
	const mostFailures = 200
	fewest := max(1, min(16, r.Even/2)) // samples that are worth the exact solution
	corner := t                         // where a step that is taken again must end
	for exact := r.linear && r.Method == ode.Auto && !r.together; t < horizon && r.sample < len(r.Times); {
		if exact = exact && r.samplesUntil(horizon) >= fewest; exact && r.sample > 0 && t == r.Times[r.sample-1] {
			if t, exact, err = r.propagate(t, horizon); err != nil {
				return t, err
			}
			continue
		}
		limit := horizon
		if corner > t {
			limit = corner
		}
		if exact || r.together {
			limit = min(limit, r.Times[r.sample])
		}
		if r.integrator.Step(limit) != nil {
			return t, r.explain()
		}
		if r.failures > mostFailures+r.integrator.Steps/50 && !r.together && r.brokenLoop != nil {
			return t, r.fail(Unsolved, r.brokenLoop.variables...)
		}
		from, found := t, false
		if t, _ = r.integrator.Now(); watched != nil && t > from {
			t, after, found = watched.scan(from, t, (t-from)/256)
		}
		if found && r.overran(from, after) && watched.atCorner(after) {
			if r.integrator.At(from, r.y); !r.integrator.Restart(from, r.y) {
				return from, r.notFinite()
			}
			t, corner = from, after+(after-from)/100
			continue
		}
		if r.branches != nil {
			if err := r.checkBranches(from, t); err != nil {
				return t, err
			}
		}
		if err := r.sampleStep(t); err != nil || found {
			return after, err
		}
	}
	return resume, nil
}

// overran reports whether the last step went far beyond an event. At a corner that
// spoils all of the step, since no mode holds the law to one side.
func (r *run) overran(from, event float64) bool {
	reached, _ := r.integrator.Now()
	return event-from > 1e-9*r.span && reached-event > (event-from)/50
}

func (r *run) lastFlipped() int {
	last := 0
	for i, history := range r.modes {
		if !r.system.Switches[i].corner && history.flipped > r.modes[last].flipped {
			last = i
		}
	}
	return r.system.Switches[last].Variable
}

// moveTo sets the machine to a time within the last step.
func (r *run) moveTo(t float64) {
	r.integrator.At(t, r.y)
	r.set(t, r.y)
}

// restart starts the integrator where the machine stands, and takes the samples that are due.
func (r *run) restart(t float64) error {
	n := len(r.x)
	copy(r.y, r.x)
	if r.together {
		r.run(&r.rates.routine)
		gather(r.y[n:], r.r, r.rates.held)
		r.holding = true
	}
	if !r.integrator.Restart(t, r.y) {
		r.set(t, r.y)
		if err := r.mustRun(&r.rates.routine); err != nil {
			return err
		}
		return r.notFinite()
	}
	if !r.sizedByFriction && !r.together {
		r.sizeByFriction(t)
	}
	if r.branches != nil {
		r.noteBranches(t)
	}
	for r.sample < len(r.Times) && r.Times[r.sample] <= t {
		if err := r.record(t, r.y); err != nil {
			return err
		}
	}
	return nil
}

// sizeByFriction tells the integrator of the forces that the first frictions to stick hold back.
// If nothing else moves the states that they act on, those are only their rounding errors.
func (r *run) sizeByFriction(t float64) {
	var leaves []float64
	for i, registers := range r.switches {
		if r.system.Switches[i].Friction && r.isSliding(i) {
			if leaves == nil {
				leaves = slices.Clone(r.r[:1+len(r.system.leaves)])
			}
			r.r[registers.sliding], r.r[registers.mode] = 0, 1
		}
	}
	if r.sizedByFriction = leaves != nil; r.sizedByFriction {
		r.epoch++
		r.integrator.AllowForCancelling(t)
		r.epoch++
		copy(r.r, leaves)
	}
}
