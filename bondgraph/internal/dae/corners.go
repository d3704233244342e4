package dae

import (
	"cmp"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

const moving = expr.OfState | expr.OfUnknown

// watchCorners adds a switch for each corner or crest in a function of time, and for
// those of the states that may shape a pulse. A run stops there, and so cannot step over it.
func (s *System) watchCorners(d *differentiator) {
	g, before := s.Graph, len(s.Switches)
	var roots []expr.ID
	for _, state := range s.States {
		roots = append(roots, state.Rate)
	}
	for _, b := range s.Blocks {
		roots = append(roots, b.Residuals...)
	}
	for _, sw := range s.Switches {
		roots = append(roots, sw.Argument)
	}
	seen := map[expr.ID]bool{}
	driven := s.reaching(roots, moving|expr.OfTime, func(id expr.ID) bool { return id == expr.Clock })
	watch := func(op expr.Op, argument expr.ID, driven bool) {
		if !seen[argument] && g.Depends(argument, moving|expr.OfTime) {
			seen[argument] = true
			s.Switches = append(s.Switches, Switch{Op: op, Argument: argument, Mode: g.NewLeaf(expr.OfMode), Variable: -1, corner: true, driven: driven})
		}
	}
	for _, id := range g.Walk(roots, g.Within(expr.OfTime)) {
		if op, argument := g.Corner(id); g.Depends(argument, expr.OfTime) && !g.Depends(argument, moving) {
			watch(op, argument, true)
		}
		if inner, sigmoid := s.shaper(id); g.Depends(inner, expr.OfTime) && !g.Depends(inner, moving) {
			turn, middle := s.narrowPlaces(d, inner, sigmoid)
			s.watchesShapes = true
			watch(expr.Sign, turn, true)
			watch(expr.Sign, middle, true)
		}
	}
	pulses := s.pulseCorners(roots, driven)
	arguments := make([]expr.ID, len(pulses))
	for i, c := range pulses {
		arguments[i] = c.argument
	}
	for i, size := range g.Sizes(arguments, g.Within(moving)) {
		// The offset keeps an argument that is zero but for rounding on one side.
		watch(pulses[i].op, g.Add(arguments[i], g.Mul(g.Const(1e-12), size)), pulses[i].driven)
	}
	if len(s.Switches) > before {
		s.classifySwitches()
	}
}

// shaper returns the argument of a function that can be level but for one narrow place,
// as exp(-t**2) is, or else Zero. That place is where the argument turns, or for a sigmoid
// also where it is zero. Polynomials and sines show their shape anywhere.
func (s *System) shaper(id expr.ID) (argument expr.ID, sigmoid bool) {
	switch args := s.Graph.Args(id); s.Graph.Op(id) {
	case expr.Exp, expr.Expm1, expr.Tanh, expr.Atan, expr.Atan2, expr.Cosh:
		return args[0], true
	case expr.Pow:
		if s.Graph.Depends(args[1], moving|expr.OfTime) {
			return args[1], true
		}
		return args[0], false
	case expr.Div:
		return args[1], false
	default:
		return expr.Zero, false
	}
}

// narrowPlaces returns what changes sign where a shaper's argument turns, and for a sigmoid where it is zero. Both
// stay at 1 where the shape is broad enough for the steps to see, so that a smooth source stops nothing.
func (s *System) narrowPlaces(d *differentiator, inner expr.ID, sigmoid bool) (turn, middle expr.ID) {
	g, slope := s.Graph, d.derive(inner)
	size := g.Apply(expr.Abs, inner)
	if sigmoid {
		size = g.Add(size, g.Const(4))
	}
	ifSteep := func(changeInStride, value expr.ID) expr.ID {
		return g.Cond(g.Apply(expr.Step, g.Sub(g.Apply(expr.Abs, changeInStride), size)), value, expr.One)
	}
	turn = ifSteep(g.Mul(g.Mul(g.Const(0.5), g.Mul(s.stride, s.stride)), d.derive(slope)), slope)
	if sigmoid {
		middle = ifSteep(g.Mul(s.stride, slope), inner)
	}
	return turn, middle
}

type corner struct {
	op       expr.Op
	argument expr.ID
	driven   bool
}

// pulseCorners returns the corners that share their variable with another corner or
// a switch, as in max(0, 1 - abs(x)), or that x passes twice, as in max(0, 1 - x**2).
// Time alone may also drive it there and back, as it does a rectifier's diode. The rates
// may be alike on both sides of such a pulse, so no error estimate sees it. Any other
// corner or a clamp leaves a trace.
func (s *System) pulseCorners(roots []expr.ID, driven []bool) (pulses []corner) {
	g := s.Graph
	variables := map[expr.ID]expr.ID{} // the innermost part that each part is a function of alone
	edges, counted := map[expr.ID]int{}, map[expr.ID]bool{}
	bent := map[expr.ID]bool{}       // the parts that rise and fall with their variable
	squared := map[expr.ID]expr.ID{} // what is squared within a part
	variableOf := func(id expr.ID) (variable expr.ID) {
		for _, arg := range g.Args(id) {
			if v, ok := variables[arg]; ok && variable != expr.Zero && v != variable {
				return id
			} else if ok {
				variable = v
			}
		}
		return cmp.Or(variable, id)
	}
	count := func(variable, argument expr.ID) {
		if argument, _ = g.Canonical(argument); !counted[argument] {
			counted[argument] = true
			edges[variable]++
		}
	}
	isLimit := func(id expr.ID) bool {
		op := g.Op(id)
		return (op == expr.Min || op == expr.Max) && g.Depends(g.Args(id)[0], moving) != g.Depends(g.Args(id)[1], moving)
	}
	parts := g.Walk(roots, g.Within(moving))
	for _, id := range parts {
		variables[id] = variableOf(id)
		if op, args := g.Op(id), g.Args(id); variables[id] != id {
			bent[id] = op == expr.Sin || op == expr.Cos || op == expr.Mul && args[0] == args[1] || slices.ContainsFunc(args, func(arg expr.ID) bool { return bent[arg] })
			for _, arg := range args {
				squared[id] = max(squared[id], squared[arg])
			}
			if op == expr.Mul && args[0] == args[1] && squared[id] == expr.Zero {
				squared[id] = args[0]
			}
		}
		endsClamp := isLimit(id) && slices.ContainsFunc(g.Args(id), isLimit)
		if _, argument := g.Corner(id); g.Depends(argument, moving) && !endsClamp {
			if count(variables[id], argument); g.Turns(id) || bent[id] && isLimit(id) {
				edges[variables[id]]++
			}
		}
	}
	for _, sw := range s.Switches {
		if variable, ok := variables[sw.Argument]; ok {
			count(variable, sw.Argument)
		}
	}
	for _, id := range parts {
		if op, argument := g.Corner(id); g.Depends(argument, moving) && (edges[variables[id]] > 1 || driven[id]) {
			pulses = append(pulses, corner{op, argument, driven[id]})
		} else if (g.Op(id) == expr.Exp || g.Op(id) == expr.Expm1) && squared[id] != expr.Zero { // the crest of a bell
			pulses = append(pulses, corner{expr.Sign, squared[id], driven[id]})
		}
	}
	return pulses
}

// corners returns expressions that change sign where the slope of a rate by the states jumps.
func (s *System) corners(rates []expr.ID) (arguments []expr.ID) {
	g, seen := s.Graph, map[expr.ID]bool{}
	var parts []expr.ID
	s.components(rates, moving, func(component []expr.ID) { parts = append(parts, component...) })
	sharp := s.sharpParts(rates, parts)
	for _, id := range parts {
		if !g.Depends(id, moving) || !sharp[id] {
			continue
		}
		op, argument := g.Corner(id)
		if op == expr.Floor {
			argument = g.Apply(expr.Sin, g.Mul(g.Const(math.Pi), argument))
		}
		if g.Depends(argument, moving) && !seen[argument] {
			seen[argument], arguments = true, append(arguments, argument)
		}
	}
	return arguments
}

// sharpParts marks all the parts but an abs(x) that only ever multiplies x, whose slope does not jump.
func (s *System) sharpParts(roots, parts []expr.ID) []bool {
	g := s.Graph
	sharp := make([]bool, g.Len())
	for _, id := range roots {
		sharp[id] = true
	}
	var needed []expr.ID
	for _, id := range parts {
		needed = s.needs(needed[:0], id)
		for i, arg := range needed {
			if g.Op(id) == expr.Mul && g.Op(arg) == expr.Abs {
				if x, _ := g.Canonical(g.Args(arg)[0]); s.hasFactor(needed[1-i], x, deepestFactor) {
					continue
				}
			}
			sharp[arg] = true
		}
	}
	return sharp
}

// corners implements [ode.Corners].
type corners struct {
	r             []float64
	registers     []int32
	passed, peaks []float64
	tremor        float64 // the share of its peak by which an argument may move unheeded
}

// Crossed overlooks an argument that only trembles about zero.
func (c *corners) Crossed() bool {
	for i, register := range c.registers {
		if now, before := c.r[register], c.passed[i]; now*before < 0 && math.Abs(now-before) > c.tremor*c.peaks[i] {
			return true
		}
	}
	return false
}

func (c *corners) Pass() {
	for i, register := range c.registers {
		c.passed[i], c.peaks[i] = c.r[register], max(c.peaks[i], math.Abs(c.r[register]))
	}
}
