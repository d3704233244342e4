package dae

import (
	"context"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/internal/ode"
)

// A Cause is why a run cannot go on.
type Cause uint8

// The causes of a [RunError].
const (
	Interrupted Cause = iota // the context ended
	NotFinite                // a variable is infinite or NaN
	NoRate                   // the rate of a state is infinite or NaN
	Unbounded                // a state grows without bound
	Stalled                  // a state changes too quickly to follow
	Unsolved                 // a loop has no solution
	Chatter                  // a switch never comes to rest
	Folded                   // the states no longer determine a dependent
	NoStart                  // the initial values cannot be met
)

// A RunError says when a run stopped and which variables are at fault.
type RunError struct {
	Cause     Cause
	Time      float64
	Variables []int
}

func (*RunError) Error() string { return "the run failed" }

// A Machine evaluates a program. It is not safe for concurrent use.
type Machine struct {
	*Program
	ctx     context.Context
	r, x    []float64 // the registers, and the states among them
	solvers []*solver
	epoch   int // counts changes of mode
	modes   []modeHistory

	// While holding, the loops of the rates are not solved: their unknowns come from the integrator.
	holding  bool
	lenient  bool // a loop without a solution keeps its old values
	isHeld   []bool
	unsolved *loop // in the last evaluation
	failures int   // of loops

	broken     []float64 // the leaves when the rates were last not finite
	brokenLoop *loop
	saved      []float64
}

// NewMachine returns a machine with the given values of the parameters.
func (p *Program) NewMachine(ctx context.Context, parameters []float64) *Machine {
	m := &Machine{
		Program: p, ctx: ctx, r: slices.Clone(p.registers), epoch: 1,
		solvers: make([]*solver, p.loops), modes: make([]modeHistory, len(p.switches)),
	}
	m.x = m.r[1 : 1+len(p.system.States)]
	scatter(m.r, p.parameters, parameters)
	p.setup.Run(m.r)
	return m
}

func (m *Machine) fail(cause Cause, variables ...int) error {
	if m.ctx.Err() != nil {
		cause, variables = Interrupted, nil
	}
	return &RunError{cause, m.r[m.clock], variables}
}

// set moves the machine to a point. What y has beyond the states are held unknowns.
func (m *Machine) set(t float64, y []float64) {
	m.r[m.clock] = t
	x := m.x
	if len(x) > 16 {
		copy(x, y)
	} else {
		for i := range x { // for a few states, the call of copy costs more
			x[i] = y[i]
		}
	}
	if len(y) > len(x) {
		scatter(m.r, m.rates.held, y[len(x):])
	}
}

func (m *Machine) run(r *routine) bool {
	for i := range r.stages {
		st := &r.stages[i]
		st.before.Run(m.r)
		if m.holding && m.holds(st.loop) {
			continue
		}
		if !m.solve(st.loop) && (!m.lenient || !m.holds(st.loop)) {
			m.unsolved = st.loop
			m.failures++
			return false
		}
	}
	r.last.Run(m.r)
	return true
}

func (m *Machine) holds(l *loop) bool {
	return !slices.ContainsFunc(l.unknowns, func(register int32) bool { return !m.isHeld[register] })
}

// mustRun is run at a point where failure is final.
func (m *Machine) mustRun(r *routine) error {
	if m.run(r) {
		return nil
	}
	if v := m.firstNotFinite(); v >= 0 {
		return m.fail(NotFinite, v)
	}
	return m.fail(Unsolved, m.unsolved.variables...)
}

// Rates implements [ode.System].
func (m *Machine) Rates(t float64, y, out []float64) bool {
	m.set(t, y)
	if len(m.rates.stages) == 0 && len(m.modes) == 0 && !m.steep && !m.driven {
		m.rates.last.Run(m.r)
		m.rates.collect(out, m.r)
		return true
	}
	if m.evaluateRates(out) {
		return true
	}
	// Past a switch, the branch that still holds may be undefined, as the root in
	// "e > 0 ? sqrt(e) : 1" is. The other branch then stands in until the switch is found.
	if m.borrowModes() {
		defer m.returnModes()
		return m.evaluateRates(out)
	}
	return false
}

func (m *Machine) evaluateRates(out []float64) bool {
	n := len(m.x)
	m.unsolved = nil
	if m.run(&m.rates.routine) {
		m.rates.collect(out, m.r)
		if len(out) > n {
			m.rates.residual.Run(m.r)
			clear(out[n:])
			gather(out[n:], m.r, m.rates.residuals)
		}
		if ode.Finite(out) {
			return true
		}
	}
	m.broken, m.brokenLoop = append(m.broken[:0], m.r[:1+len(m.system.leaves)]...), m.unsolved
	return false
}

// Jacobian implements [ode.System].
func (m *Machine) Jacobian(entries, byTime []float64) {
	j := &m.rates.matrix
	j.load(m.r, entries)
	// A singular loop has an infinite slope, which counts as zero like any other.
	for i := 0; i < len(m.rates.stages) && !m.holding; i++ {
		if !m.solver(m.rates.stages[i].loop).regular {
			for _, k := range m.rates.readers[i] {
				entries[k] = 0
			}
		}
	}
	for i, row := range j.timeRows {
		gatherFinite(byTime[row:row+1], m.r, j.values[len(j.entries)+i:])
	}
}

// firstNotFinite returns the variable in which a value that is not finite arises, or -1.
func (m *Machine) firstNotFinite() int {
	s := m.system
	all := make([]int, len(s.Variables))
	for i := range all {
		all[i] = i
	}
	p, err := s.Compile(m.ctx, all)
	if err != nil {
		return -1
	}
	whole := p.NewMachine(m.ctx, make([]float64, len(p.parameters)))
	copy(whole.r, m.r[:1+len(s.leaves)])
	p.setup.Run(whole.r)
	for _, st := range p.outputs.stages { // the loops keep the values that they have
		st.before.Run(whole.r)
	}
	p.outputs.last.Run(whole.r)
	first := -1
	for v, register := range p.outputs.results {
		if value := whole.r[register]; value-value != 0 && (first < 0 || s.Variables[v] < s.Variables[first]) {
			first = v
		}
	}
	return first
}

// Start moves the machine to the initial point, and returns the dependents whose
// initial values conflict with it.
func (m *Machine) Start(t float64) (conflicts []int, err error) {
	const rounds = 50
	m.r[m.clock] = t
	n := len(m.x)
	starts := make([]float64, len(m.starts.results))
	for round := 0; ; round++ { // a start may depend on other states, or on a switch
		if !m.fixedStart {
			_ = m.settle(0) // it may well fail before the states have their values
		}
		if !m.run(&m.starts) {
			return nil, m.fail(NoStart, m.unsolved.variables...)
		}
		gather(starts, m.r, m.starts.results)
		changed := -1
		for i, start := range starts[:n] {
			if start-start == 0 && !near(start, m.x[i], 1e-14) {
				m.x[i], changed = start, i
			}
		}
		if changed < 0 || m.fixedStart {
			break
		}
		if round == rounds {
			return nil, m.fail(NoStart, m.system.States[changed].Variable)
		}
	}
	for i, start := range starts {
		if start-start != 0 && i < n {
			return nil, m.fail(NotFinite, m.system.States[i].Variable)
		} else if start-start != 0 {
			return nil, m.fail(NotFinite, m.system.Dependents[i-n].Variable)
		}
	}
	m.releaseAll()
	if err := m.settle(0); err != nil {
		return nil, err
	}
	if conflicts, err = m.reconcile(starts[n:]); err != nil {
		return nil, err
	}
	return conflicts, m.stickAtRest()
}

// Place moves the machine to a given point.
func (m *Machine) Place(t float64, x []float64) error {
	m.r[m.clock] = t
	for place, i := range m.system.given {
		m.x[place] = x[i]
	}
	if err := m.settle(0); err != nil {
		return err
	}
	return m.stickAtRest()
}

func near(a, b, share float64) bool { return math.Abs(a-b) <= share*(math.Abs(a)+math.Abs(b)) }

// Values returns the states, their rates and the outputs where the machine stands.
func (m *Machine) Values() (states, rates, outputs []float64, err error) {
	states, rates, outputs = make([]float64, len(m.x)), make([]float64, len(m.x)), make([]float64, len(m.variables))
	if err := m.mustRun(&m.rates.routine); err != nil {
		return nil, nil, nil, err
	}
	for place, i := range m.system.given {
		states[i], rates[i] = m.x[place], m.r[m.rates.results[place]]
	}
	if err := m.mustRun(&m.outputs); err != nil {
		return nil, nil, nil, err
	}
	gather(outputs, m.r, m.outputs.results)
	if !ode.Finite(rates) || !ode.Finite(outputs) {
		return nil, nil, nil, m.fail(NotFinite, m.firstNotFinite())
	}
	return states, rates, outputs, nil
}
