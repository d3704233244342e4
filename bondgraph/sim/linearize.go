package sim

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/expr"
)

// A Parameter addresses a number in a model.
type Parameter struct {
	ElementID string `json:"elementId,omitzero" doc:"The element's id; inside a subsystem, the ids of its path joined by dots. Leave it out for a system parameter."`
	Key       string `json:"key" check:"required" doc:"The param, such as resistance or effort, or the name of the system parameter."`
}

// String gives the address as "r1.resistance".
func (p Parameter) String() string { return strings.TrimPrefix(p.ElementID+"."+p.Key, ".") }

func (p Parameter) ref() equations.Ref { return equations.Ref{ElementID: p.ElementID, Key: p.Key} }

// refsOf refuses a parameter that the model lacks, or that is named twice.
func refsOf[T interface{ ref() equations.Ref }](m *bondgraph.Model, parameters []T) ([]equations.Ref, error) {
	refs, seen := make([]equations.Ref, len(parameters)), map[int]bool{}
	for i, p := range parameters {
		refs[i] = p.ref()
		symbol, err := m.Parameter(refs[i].ElementID, refs[i].Key)
		if err != nil {
			return nil, err
		}
		if seen[symbol] {
			return nil, invalid("The parameter %s is named twice. Keep one.", Parameter(refs[i]))
		}
		seen[symbol] = true
	}
	return refs, nil
}

// An Input is a parameter, most often of a source, to which a small signal is added.
type Input struct {
	Parameter
	Label string `json:"label,omitzero" doc:"Its name in the result. Default: elementId.key."`
}

// A Linearization says where to linearise a model, and between which inputs and
// outputs. The zero value gives A at the initial state.
type Linearization struct {
	Inputs  []Input
	Outputs []string
	// Settle simulates the model, and takes the state at which it comes to rest.
	Settle bool
	// States replace the values of the states that they name.
	States map[string]float64
	// Perturbation asks for central differences in place of exact derivatives.
	// It is the step of an input or a state; for a state above 1, a share of it.
	Perturbation float64
	// Config is that of the settling run.
	Config Config
}

// A StateSpace is the model dx/dt = A x + B u, y = C x + D u of small deviations from an operating point.
type StateSpace struct {
	States         []string           `json:"states"`
	Inputs         []string           `json:"inputs"`
	Outputs        []string           `json:"outputs"`
	OperatingPoint map[string]float64 `json:"operatingPoint"`
	Time           float64            `json:"time" doc:"The time at which the sources were evaluated."`
	Rates          []float64          `json:"rates" doc:"dx/dt at the operating point: zero at an equilibrium."`
	A              [][]float64        `json:"A"`
	B              [][]float64        `json:"B"`
	C              [][]float64        `json:"C"`
	D              [][]float64        `json:"D"`
	Warnings       []string           `json:"warnings"`
}

// Linearize returns the small-signal model of m. A store in derivative
// causality is no state: its inertia or capacity is part of the others'.
func Linearize(ctx context.Context, m *bondgraph.Model, l Linearization) (*StateSpace, error) {
	return l.run(ctx, m, func(_, _ int) error { return nil })
}

// run linearises a model, if admit accepts its size.
func (l Linearization) run(ctx context.Context, m *bondgraph.Model, admit func(states, curves int) error) (*StateSpace, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Limits.Duration)
	defer cancel()
	if !(l.Perturbation >= 0) {
		return nil, invalid("The perturbation must be above 0, not %g.", l.Perturbation)
	}
	l.Config.Outputs = append([]string{}, l.Outputs...)
	set, s, err := l.compile(ctx, m)
	if err != nil {
		return nil, err
	}
	l.Outputs = s.names // without repeats
	if err := admit(len(set.States()), len(l.Inputs)*len(l.Outputs)); err != nil {
		return nil, err
	}
	p, warnings, err := l.operatingPoint(ctx, set, s)
	if err != nil {
		return nil, err
	}
	space := &StateSpace{
		States: set.States(), Outputs: l.Outputs, OperatingPoint: map[string]float64{},
		Time: p.Time, Rates: p.Rates, Warnings: warnings,
	}
	for i, name := range space.States {
		space.OperatingPoint[name] = p.States[i]
	}
	for _, in := range l.Inputs {
		space.Inputs = append(space.Inputs, cmp.Or(in.Label, in.String()))
	}
	if err := l.refuseDifferentiation(ctx, m, p, space); err != nil {
		return nil, err
	}
	if l.Perturbation > 0 {
		err = l.difference(ctx, m, s, p, space)
	} else {
		if space.A, space.B, space.C, space.D, err = p.Jacobians(ctx); err == nil {
			warnOfCorner(ctx, s, p, space)
			err = bondgraph.Interrupted(ctx, "linearising")
		}
	}
	if err != nil {
		return nil, err
	}
	return space, nil
}

func (l Linearization) compile(ctx context.Context, m *bondgraph.Model) (*equations.Set, *Simulator, error) {
	inputs, err := refsOf(m, l.Inputs)
	if err != nil {
		return nil, nil, err
	}
	set, err := equations.Compile(ctx, m, equations.Options{Inputs: inputs})
	if err != nil {
		return nil, nil, err
	}
	n := len(set.States())
	if numbers := (n + len(l.Inputs)) * (n + len(l.Outputs)); numbers > m.Limits.Numbers {
		return nil, nil, bondgraph.Errorf(bondgraph.PastLimit, "The matrices of %d states would hold %d numbers, past the limit of %d.", n, numbers, m.Limits.Numbers)
	}
	s, err := New(ctx, set, l.Config)
	return set, s, err
}

func (l Linearization) operatingPoint(ctx context.Context, set *equations.Set, s *Simulator) (*Point, []string, error) {
	p, err := s.Initial(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	if !l.Settle && len(l.States) == 0 {
		return p, p.Warnings, nil
	}
	t, x, warnings := p.Time, slices.Clone(p.States), slices.Clone(p.Warnings)
	if l.Settle && len(x) > 0 {
		var restless string
		if t, x, restless, err = settle(ctx, set, s.Config()); err != nil {
			return nil, nil, err
		}
		if restless != "" {
			warnings = append(warnings, fmt.Sprintf("%s does not come to rest, so the operating point is the state at t = %g. "+
				"Give a later config.endTime, or the states themselves.", restless, t))
		}
	}
	states := set.States()
	for _, name := range slices.Sorted(maps.Keys(l.States)) {
		i := slices.Index(states, name)
		if i < 0 {
			return nil, nil, invalid("The operating point names %.60q, which is no independent state. The states are: %.400s.",
				name, strings.Join(states, ", "))
		}
		x[i] = l.States[name]
	}
	p, err = s.At(ctx, nil, t, x)
	return p, warnings, err
}

// warnOfCorner looks at the slopes just beside the operating point. Smooth ones draw
// nearer to those at the point; at a corner or the tip of a root they stay apart.
func warnOfCorner(ctx context.Context, s *Simulator, p *Point, space *StateSpace) {
	beside := func(share float64) [][]float64 {
		x := slices.Clone(p.States)
		for i := range x { // each by its own amount, so that their differences move too
			x[i] += share * (1 + 1/float64(i+1)) * cmp.Or(math.Abs(x[i]), 1e-20)
		}
		q, err := s.At(ctx, nil, p.Time, x)
		if err != nil {
			return nil // the laws end here
		}
		a, _, c, _, _ := q.Jacobians(ctx)
		return slices.Concat(a, c)
	}
	slopes, names := slices.Concat(space.A, space.C), slices.Concat(space.States, space.Outputs)
	for _, side := range []float64{1, -1} {
		near := beside(side * 1e-11)
		if slices.EqualFunc(near, slopes, slices.Equal) {
			continue
		}
		far := beside(side * 1e-9)
		for i := range min(len(near), len(far)) {
			noise := 1e-12 * floats.Norm(slopes[i], math.Inf(1))
			for j, slope := range slopes[i] {
				if gap := math.Abs(near[i][j] - slope); gap > 1e-3*math.Abs(slope)+noise && gap > 0.5*math.Abs(far[i][j]-slope) {
					space.Warnings = append(space.Warnings, fmt.Sprintf("A law has a corner or a switch at the operating point: the slope in the row of %s by %s is given as %.4g, "+
						"but is %.4g just beside it. Choose another operating point, or give a perturbation.", names[i], space.States[j], slope, near[i][j]))
					return
				}
			}
		}
	}
}

// shifted evaluates the rates and the outputs at p, with a term added to one input.
func (l Linearization) shifted(ctx context.Context, m *bondgraph.Model, p *Point, in Input, term *expr.Node) ([]float64, error) {
	i, err := m.Parameter(in.ElementID, in.Key)
	if err != nil {
		return nil, err
	}
	changed := *m
	changed.Symbols = slices.Clone(m.Symbols)
	changed.Symbols[i].Value = expr.Call(expr.Add, m.Symbols[i].Value, term)
	_, s, err := l.compile(ctx, &changed)
	if err != nil {
		return nil, err
	}
	return ratesAndOutputs(ctx, s, p.Time, p.States)
}

func ratesAndOutputs(ctx context.Context, s *Simulator, t float64, x []float64) ([]float64, error) {
	p, err := s.At(ctx, nil, t, x)
	if err != nil {
		return nil, err
	}
	return slices.Concat(p.Rates, p.Outputs), nil
}

// refuseDifferentiation finds an input whose rate of change matters, as that of
// a voltage across a capacitor does. B and D have no place for it.
func (l Linearization) refuseDifferentiation(ctx context.Context, m *bondgraph.Model, p *Point, space *StateSpace) error {
	stores := 0
	for i := range m.Symbols {
		if m.Symbols[i].Kind == bondgraph.StateSymbol {
			stores++
		}
	}
	if stores == len(p.States) {
		return nil
	}
	level, names := slices.Concat(p.Rates, p.Outputs), slices.Concat(space.States, space.Outputs)
	ramp := expr.Call(expr.Mul, expr.Num(0x1p30), expr.Call(expr.Sub, expr.Call(expr.Time), expr.Num(p.Time)))
	for k, in := range l.Inputs {
		ramped, err := l.shifted(ctx, m, p, in, ramp)
		if err != nil {
			return err
		}
		for i, name := range names {
			if math.Abs(ramped[i]-level[i]) > 1e-6*math.Abs(level[i]) {
				return bondgraph.Errorf(bondgraph.IllPosed, "%s depends on how fast the input %.60q changes, through a store in derivative causality, "+
					"and a state-space model cannot express that. Put a resistor between the two, or choose another input or output.", name, space.Inputs[k])
			}
		}
	}
	return nil
}

// difference fills the matrices by central differences.
func (l Linearization) difference(ctx context.Context, m *bondgraph.Model, s *Simulator, p *Point, space *StateSpace) error {
	n, rows := len(p.States), make([][]float64, len(p.States)+len(l.Outputs))
	for j := range n + len(l.Inputs) {
		if err := bondgraph.Interrupted(ctx, "linearising"); err != nil {
			return err
		}
		h := l.Perturbation
		if j < n {
			h *= max(1, math.Abs(p.States[j]))
		}
		var sides [2][]float64
		for side, step := range []float64{h, -h} {
			var err error
			if j < n {
				x := slices.Clone(p.States)
				x[j] += step
				sides[side], err = ratesAndOutputs(ctx, s, p.Time, x)
			} else {
				sides[side], err = l.shifted(ctx, m, p, l.Inputs[j-n], expr.Num(step))
			}
			if err != nil {
				return err
			}
		}
		for i := range rows {
			rows[i] = append(rows[i], (sides[0][i]-sides[1][i])/(2*h))
		}
	}
	for i, row := range rows {
		if i < n {
			space.A, space.B = append(space.A, row[:n:n]), append(space.B, row[n:])
		} else {
			space.C, space.D = append(space.C, row[:n:n]), append(space.D, row[n:])
		}
	}
	return nil
}
