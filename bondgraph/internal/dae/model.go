// Package dae compiles and runs differential-algebraic equations with switches.
// It knows nothing of bond graphs.
//
// A [Model] holds the equations as expressions. [New] completes it to a [System],
// which compiles a [Program] for the outputs that are wanted. A [Machine] is one
// run of a program: its registers, and the modes of its switches.
package dae

import (
	"context"
	"slices"
	"sync"

	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/digraph"
)

// A Model is a set of equations in one graph. In it and its parts, a Variable is
// an index into Variables, by which a failure names its cause.
type Model struct {
	Graph      *expr.Graph
	Parameters []expr.ID // leaves
	States     []State
	Dependents []Dependent
	Blocks     []Block
	Switches   []Switch
	Variables  []expr.ID
}

// A State is a leaf that is integrated.
type State struct {
	Leaf, Rate, Start expr.ID
	Stiffness         expr.ID // its energy is about Stiffness·x²/2; Zero if that is not known
	Variable          int
}

// A Dependent is a conserved quantity that the states determine.
type Dependent struct {
	Value, Start expr.ID
	Rate         expr.ID // an unknown, for which New writes the equation
	Variable     int
}

// A Block is unknowns, and as many expressions that they must bring to zero.
type Block struct {
	Unknowns, Residuals []expr.ID
	Variables           []int
	order               int  // how often it has been differentiated
	share               bool // its unknown is that of a sliding switch
}

// A Switch holds its Mode, a leaf, at Op(Argument) from one event to the next.
type Switch struct {
	Op             expr.Op // Sign or Floor
	Argument, Mode expr.ID
	Friction       bool // it may start out stuck
	Variable       int

	timed  bool // its events follow from the time alone
	corner bool // nothing reads its mode
	driven bool // its argument follows the time, and not only through states
	depth  int  // exceeds that of the switches which its argument uses
	direct bool // its argument depends on its own mode
	// A switch that is driven back from both sides slides. Its mode is then mixed
	// by Share, an unknown in [-1, 1] that keeps the argument where it is.
	sliding, share expr.ID // Zero if it cannot slide
}

// A System is a complete model. It is safe for concurrent use.
type System struct {
	mutex sync.Mutex // guards the graph, which grows when a program is compiled
	plain Model      // without sliding
	Model
	places map[expr.ID]place // of the unknowns
	given  []int             // for each state, its place in the model
	// stride is a leaf for the longest step of a run that time drives.
	stride        expr.ID
	watchesShapes bool      // some guards are level but for a stride around a narrow shape
	leaves        []expr.ID // in the order of their registers
}

type place struct{ block, index int }

// An IndexError reports a dependent quantity whose derivative depends on itself.
type IndexError struct{ Variable int }

func (*IndexError) Error() string { return "the equations need ever higher derivatives" }

// New writes the equations of the dependents' rates and of sliding switches.
func New(ctx context.Context, m Model) (*System, error) {
	m.mergeSwitches()
	s := &System{Model: m, places: map[expr.ID]place{}, stride: m.Graph.NewLeaf(expr.OfMode)}
	blocks := m.Blocks
	s.Blocks = nil
	for _, b := range blocks {
		s.add(b)
	}
	d := &differentiator{System: s}
	first := len(s.Blocks)
	for _, dependent := range m.Dependents {
		s.add(Block{Unknowns: []expr.ID{dependent.Rate}, Residuals: []expr.ID{expr.Zero}, Variables: []int{dependent.Variable}})
	}
	for i, dependent := range m.Dependents {
		rate := m.Graph.Sub(dependent.Rate, d.derive(dependent.Value))
		s.Blocks[first+i].Residuals[0] = rate
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	s.plain = s.Model
	s.classifySwitches()
	s.watchCorners(d)
	if err := s.allowSliding(ctx, d); err != nil {
		return nil, err
	}

	s.groupStates()
	for _, state := range s.States {
		s.leaves = append(s.leaves, state.Leaf)
	}
	s.leaves = append(append(s.leaves, expr.Clock, s.stride), s.Parameters...)
	for _, sw := range s.Switches {
		s.leaves = append(s.leaves, sw.Mode)
		if sw.sliding != expr.Zero {
			s.leaves = append(s.leaves, sw.sliding)
		}
	}
	for _, b := range s.Blocks {
		s.leaves = append(s.leaves, b.Unknowns...)
	}
	return s, nil
}

// groupStates puts states with like rates side by side, where their code can run as vectors.
func (s *System) groupStates() {
	g, given := s.Graph, s.States
	shapes := make([]int, len(given))
	for i, state := range given {
		s.given, shapes[i] = append(s.given, i), int(g.Op(state.Rate))
		for _, arg := range g.Args(state.Rate) {
			shapes[i] = shapes[i]<<8 | int(g.Op(arg))
		}
	}
	slices.SortStableFunc(s.given, func(i, j int) int { return shapes[i] - shapes[j] })
	s.States = make([]State, len(given))
	for place, i := range s.given {
		s.States[place] = given[i]
	}
}

// GivenStates returns the states in the model's order, which is that of all vectors that pass in and out.
func (s *System) GivenStates() []State { return s.plain.States }

// Inspect lends the complete equations, as they are while no switch slides.
func (s *System) Inspect(read func(*Model)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	read(&s.plain)
}

func (s *System) add(b Block) {
	for i, unknown := range b.Unknowns {
		s.places[unknown] = place{len(s.Blocks), i}
	}
	s.Blocks = append(s.Blocks, b)
}

// needs appends what must be known for id to be. A ring through the unknowns of
// a block ties each of them to all its residuals.
func (s *System) needs(list []expr.ID, id expr.ID) []expr.ID {
	if s.Graph.Op(id) != expr.Name {
		return append(list, s.Graph.Args(id)...)
	}
	if p, ok := s.places[id]; ok {
		b := &s.Blocks[p.block]
		return append(list, b.Residuals[p.index], b.Unknowns[(p.index+1)%len(b.Unknowns)])
	}
	return list
}

// components visits what the roots need, as far as it is of the given kinds, in an order in which it can be solved.
func (s *System) components(roots []expr.ID, kinds expr.Class, found func([]expr.ID)) {
	g := s.Graph
	roots = slices.DeleteFunc(slices.Clone(roots), func(id expr.ID) bool { return !g.Depends(id, kinds) })
	if len(roots) == 0 {
		return
	}
	digraph.Components(g.Len(), roots, func(list []expr.ID, id expr.ID) []expr.ID {
		if !g.Depends(id, kinds) {
			return list
		}
		return s.needs(list, id)
	}, found)
}

// reaching marks, by ID, what the roots need that in turn needs a source.
func (s *System) reaching(roots []expr.ID, kinds expr.Class, isSource func(expr.ID) bool) []bool {
	marked := make([]bool, s.Graph.Len())
	var needed []expr.ID
	s.components(roots, kinds, func(component []expr.ID) {
		needed = needed[:0]
		for _, id := range component {
			needed = s.needs(needed, id)
		}
		if slices.ContainsFunc(component, isSource) || slices.ContainsFunc(needed, func(id expr.ID) bool { return marked[id] }) {
			for _, id := range component {
				marked[id] = true
			}
		}
	})
	return marked
}

// A differentiator takes total derivatives by time.
type differentiator struct {
	*System
	rates   map[expr.ID]expr.ID
	pending [][2]int // blocks, and those that are to hold their derivatives
}

func (d *differentiator) derive(root expr.ID) expr.ID {
	g := d.Graph
	if d.rates == nil {
		d.rates = map[expr.ID]expr.ID{expr.Clock: expr.One}
		for _, state := range d.States {
			d.rates[state.Leaf] = state.Rate
		}
	}
	for _, id := range g.Walk([]expr.ID{root}, func(id expr.ID) bool {
		_, known := d.rates[id]
		return !known && g.Depends(id, expr.OfTime|expr.OfState|expr.OfUnknown)
	}) {
		if _, known := d.rates[id]; known {
			continue
		}
		if p, unknown := d.places[id]; unknown {
			d.deriveBlock(p.block)
			continue
		}
		var rates [3]expr.ID
		for i, arg := range g.Args(id) {
			rates[i] = d.rates[arg]
		}
		d.rates[id] = g.Tangent(id, rates[0], rates[1], rates[2])
	}
	return d.rates[root]
}

func (d *differentiator) deriveBlock(index int) {
	old := d.Blocks[index]
	b := Block{Residuals: make([]expr.ID, len(old.Unknowns)), Variables: old.Variables, order: old.order + 1}
	for _, unknown := range old.Unknowns {
		d.rates[unknown] = d.Graph.NewLeaf(expr.OfUnknown)
		b.Unknowns = append(b.Unknowns, d.rates[unknown])
	}
	d.pending = append(d.pending, [2]int{index, len(d.Blocks)})
	d.add(b)
}

// finish differentiates the blocks whose unknowns have been differentiated.
func (d *differentiator) finish() error {
	const highestOrder = 4
	for ; len(d.pending) > 0; d.pending = d.pending[1:] {
		old, derived := d.Blocks[d.pending[0][0]], d.Blocks[d.pending[0][1]]
		if derived.order > highestOrder {
			return &IndexError{derived.Variables[0]}
		}
		for i, residual := range old.Residuals {
			derived.Residuals[i] = d.derive(residual)
		}
	}
	return nil
}
