// Package sim simulates bond graphs, and analyses them: linearisation, frequency
// response, sweeps and fits.
//
// [Simulate] does one run. To run one model many times, compile it with package
// equations and make a [Simulator].
package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/internal/dae"
	"github.com/coilworks/coilworks/bondgraph/internal/ode"
	"github.com/coilworks/coilworks/bondgraph/internal/sparse"
)

// Simulate compiles a model and runs it once.
func Simulate(ctx context.Context, m *bondgraph.Model, c Config) (*Result, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Limits.OrDefault().Duration)
	defer cancel()
	s, err := prepare(m, c, nil)
	if err == nil {
		err = s.fits() // before the work of compiling
	}
	if err != nil {
		return nil, err
	}
	set, err := equations.Compile(ctx, m, equations.Options{})
	if err != nil {
		return nil, err
	}
	if err := s.compile(ctx, set); err != nil {
		return nil, err
	}
	return s.Run(ctx, nil)
}

// A Simulator runs one equation set with one config. It is safe for concurrent use.
type Simulator struct {
	model   *bondgraph.Model
	set     *equations.Set
	program *dae.Program
	config  Config
	outputs []int
	names   []string
	times   []float64 // nil for those of the config
	samples float64
}

// New returns a simulator that samples at the config's even spacing.
func New(ctx context.Context, set *equations.Set, c Config) (*Simulator, error) {
	s, err := prepare(set.Model(), c, nil)
	if err != nil {
		return nil, err
	}
	return s, s.compile(ctx, set)
}

// NewAt returns a simulator that samples at the given times, which take the place of endTime and stepSize.
func NewAt(ctx context.Context, set *equations.Set, c Config, times []float64) (*Simulator, error) {
	start := *cmp.Or(c.StartTime, set.Model().Simulation.StartTime, new(0.0))
	if len(times) == 0 || !ode.Finite(times) || !slices.IsSorted(times) || times[0] < start {
		return nil, invalid("The sample times must be finite and in order, from the startTime, %g, on.", start)
	}
	end := times[len(times)-1]
	if end == start {
		end++
	}
	c.EndTime, c.StepSize = &end, new((end-start)/float64(len(times)))
	s, err := prepare(set.Model(), c, slices.Clone(times))
	if err != nil {
		return nil, err
	}
	return s, s.compile(ctx, set)
}

func prepare(m *bondgraph.Model, c Config, times []float64) (*Simulator, error) {
	c, err := resolve(c, m.Simulation)
	if err != nil {
		return nil, err
	}
	s := &Simulator{model: m, config: c, times: times, samples: float64(len(times))}
	if times == nil {
		intervals, _ := countIntervals(c)
		s.samples = intervals + 1
	}
	if c.Outputs == nil {
		s.outputs = m.Variables()
	}
	chosen := make(map[int]bool, len(c.Outputs))
	for _, name := range c.Outputs {
		symbol, err := m.Variable(name)
		if err != nil {
			return nil, err
		}
		if !chosen[symbol] {
			s.outputs, chosen[symbol] = append(s.outputs, symbol), true
		}
	}
	s.names = make([]string, len(s.outputs))
	for i, symbol := range s.outputs {
		s.names[i] = m.Symbols[symbol].Name
	}
	return s, nil
}

func (s *Simulator) fits() error {
	if most := s.model.Limits.OrDefault().Numbers; s.samples*float64(len(s.outputs)+1) > float64(most) {
		return bondgraph.Errorf(bondgraph.PastLimit,
			"%.0f samples of %d variables and the time are past the limit of %d numbers in a result. Raise stepSize, or name fewer variables in config.outputs.",
			s.samples, len(s.outputs), most)
	}
	return nil
}

var errTooDense = bondgraph.Errorf(bondgraph.PastLimit,
	"The model is so densely coupled that solving it takes a matrix past the limit of %d entries.", sparse.MostEntries)

func (s *Simulator) compile(ctx context.Context, set *equations.Set) (err error) {
	ctx, cancel := s.limit(ctx)
	defer cancel()
	s.set = set
	s.program, err = set.System().Compile(ctx, s.outputs)
	if errors.Is(err, sparse.ErrTooDense) {
		return errTooDense
	} else if err != nil {
		return bondgraph.Interrupted(ctx, "compiling the model")
	}
	return nil
}

func (s *Simulator) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, s.model.Limits.OrDefault().Duration)
}

// Config returns the config with nothing left out.
func (s *Simulator) Config() Config { return s.config }

// Run simulates with the given values of the tunable parameters, or with nil for their defaults.
func (s *Simulator) Run(ctx context.Context, values []float64) (*Result, error) {
	if err := s.fits(); err != nil {
		return nil, err
	}
	parameters, err := s.set.Parameters(values)
	if err != nil {
		return nil, err
	}
	ctx, cancel := s.limit(ctx)
	defer cancel()
	c, samples := s.config, int(s.samples)
	request := dae.Request{
		Parameters: parameters, Start: *c.StartTime, Times: slices.Clone(s.times),
		Method: solvers[c.Solver], Tolerance: *c.Tolerance, Outputs: make([][]float64, len(s.outputs)),
	}
	if s.times == nil {
		request.Times, request.Interval, request.Even = grid(c, samples-1), *c.StepSize, samples
		if _, even := countIntervals(c); !even {
			request.Even--
		}
	}
	room := make([]float64, samples*len(s.outputs))
	for i := range request.Outputs {
		request.Outputs[i] = room[i*samples : (i+1)*samples : (i+1)*samples]
	}

	began := time.Now()
	report, err := s.program.Integrate(ctx, request)
	elapsed := time.Since(began)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	result := &Result{
		Time: request.Times, Names: slices.Clone(s.names), Values: request.Outputs, Warnings: s.warnings(report.Conflicts),
		Meta: Meta{
			ModelID: s.model.ID, ModelName: s.model.Name, VariableCount: len(s.names), SampleCount: samples, Config: c,
			DurationMs: float64(elapsed) / float64(time.Millisecond), Steps: report.Steps, RejectedSteps: report.Rejected, Events: report.Events,
		},
	}
	if report.Free != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"At times the loop of %s has many solutions, and the result shows one of them. Blocking diodes in series need a large resistance in parallel to settle it, and frictions that stick in a ring need a spring between them.",
			s.quote(report.Free)))
	}
	for method := ode.Explicit; method <= ode.Krylov; method++ {
		if report.Used&(1<<method) != 0 {
			result.Meta.Methods = append(result.Meta.Methods, method.String())
		}
	}
	return result, nil
}

func (s *Simulator) warnings(conflicts []int) []string {
	if conflicts == nil {
		return s.set.Warnings()
	}
	return append(s.set.Warnings(), fmt.Sprintf(
		"The initial value of %s conflicts with the stores or sources that determine it. The run starts after they have evened out, with total charge and momentum kept.",
		s.quote(conflicts)))
}

// quote lists the first few of some variables for a message.
func (s *Simulator) quote(variables []int) string {
	const most = 6
	var names []string
	for _, v := range variables {
		if v == bondgraph.None {
			continue
		}
		if name := fmt.Sprintf("%q", s.model.Symbols[v].Name); len(names) == most {
			return strings.Join(names, ", ") + " and others"
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "a variable")
}

const notFiniteAdvice = "Look for a division by zero, a table whose x values do not increase, or a root or logarithm of a negative number; max(x, 0) guards a root."

var explanations = map[dae.Cause]string{
	dae.NotFinite: "%s is not a finite number. " + notFiniteAdvice,
	dae.NoRate:    "the rate of %s is not a finite number. " + notFiniteAdvice,
	dae.Unbounded: "%s grows without bound. Check the signs of the laws that feed it.",
	dae.Stalled:   "%s changes too abruptly to follow. Look for a law with a pole, or a switch that cuts off a store.",
	dae.Unsolved:  "the equations for %s have no unique solution. Add a small resistance or store to that loop, or keep its laws invertible.",
	dae.Chatter:   "the switch in the law for %s changes ever faster. Give it hysteresis or a lag, or smooth it with tanh.",
	dae.Folded:    "%s would leap, since the states that were chosen no longer determine it. Put a small resistance or spring between the stores that are tied together.",
	dae.NoStart:   "no value of %s meets the initial conditions. Give its q0 or p0 directly.",
}

func (s *Simulator) explain(ctx context.Context, err error) error {
	f, ok := errors.AsType[*dae.RunError](err)
	if !ok { // the one other error
		return errTooDense
	}
	if f.Cause == dae.Interrupted {
		stopped, _ := errors.AsType[*bondgraph.Error](bondgraph.Interrupted(ctx, fmt.Sprintf("simulating, at t = %.6g", f.Time)))
		if stopped.Time = f.Time; errors.Is(stopped, context.DeadlineExceeded) {
			stopped.Message += " Shorten the run, loosen the tolerance, or use the solver auto."
		}
		return stopped
	}
	failure := &bondgraph.Error{
		Kind: bondgraph.RunFailed, Time: f.Time,
		Message: fmt.Sprintf("The simulation stops at t = %.6g: "+explanations[f.Cause], f.Time, s.quote(f.Variables)),
	}
	if len(f.Variables) > 0 && f.Variables[0] != bondgraph.None {
		failure.Variable = s.model.Symbols[f.Variables[0]].Name
	}
	return failure
}
