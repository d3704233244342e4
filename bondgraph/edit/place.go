package edit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/coilworks/coilworks/bondgraph"
)

// The canvas, in px.
var (
	origin  = r2.Vec{X: 80, Y: 200}
	spacing = r2.Vec{X: 160, Y: 130}
	roomy   = r2.Vec{X: 240, Y: 160} // beside a subsystem, whose bonds may have to pass around it
)

const (
	margin  = 15.0  // around each element
	square  = 200.0 // of the index of places; no new element is as wide
	columns = 6     // in a row of elements that have no neighbour to stand by
)

// around lists the steps from an element to the places by it, the best first.
var around = []r2.Vec{
	{X: 1}, {Y: -1}, {Y: 1}, {X: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: -1, Y: 1},
	{X: 2, Y: -1}, {X: 2, Y: 1}, {X: -2, Y: -1}, {X: -2, Y: 1}, {X: 1, Y: -2}, {X: 1, Y: 2}, {X: -1, Y: -2}, {X: -1, Y: 2},
}

// place finds the new elements their places, once their bonds are known: each
// stands by an element that it is bonded to, or else in a row below the others.
func (w *draft) place(root *bondgraph.System) error {
	if len(w.unplaced) == 0 {
		return nil
	}
	var waiting []*bondgraph.Element
	c := canvas{byID: map[string]*bondgraph.Element{}, bonded: map[string][]link{}, squares: map[r2.Vec][]r2.Box{}, left: math.Inf(1), bottom: math.Inf(-1)}
	for i := range root.Elements {
		e := &root.Elements[i]
		if c.byID[e.ID] = e; w.unplaced[e.ID] {
			waiting = append(waiting, e)
		} else if isPlaced(e) {
			c.put(e, r2.Vec{X: *e.X, Y: *e.Y})
		}
	}
	for _, b := range root.Bonds {
		if from, to := c.byID[b.From], c.byID[b.To]; from != nil && to != nil && (w.unplaced[b.From] || w.unplaced[b.To]) {
			out, in := w.facing(from, b.FromPort), w.facing(to, b.ToPort)
			c.bonded[b.From] = append(c.bonded[b.From], link{to, out, in})
			c.bonded[b.To] = append(c.bonded[b.To], link{from, in, out})
		}
	}
	for _, first := range waiting {
		for queue := []*bondgraph.Element{first}; len(queue) > 0; queue = queue[1:] {
			e := queue[0]
			if isPlaced(e) {
				continue
			}
			if err := w.interrupted(); err != nil {
				return err
			}
			c.put(e, c.find(e))
			for _, l := range c.bonded[e.ID] {
				if w.unplaced[l.other.ID] {
					queue = append(queue, l.other)
				}
			}
		}
	}
	return nil
}

func isPlaced(e *bondgraph.Element) bool { return e.X != nil && e.Y != nil }

// A link is a bond as one of its ends sees it.
type link struct {
	other        *bondgraph.Element
	ours, theirs r2.Vec // the ways that its two ports face, or zero where any will do
}

var sides = map[string]r2.Vec{"left": {X: -1}, "right": {X: 1}, "top": {Y: -1}, "bottom": {Y: 1}}

func (w *draft) facing(e *bondgraph.Element, port string) r2.Vec {
	if c := w.byID[e.ComponentID]; c != nil {
		if i := slices.IndexFunc(c.Ports, func(p bondgraph.Port) bool { return p.ID == port }); i >= 0 {
			return sides[c.Ports[i].Side]
		}
	}
	return r2.Vec{}
}

// strain says how far the links of an element at a place would turn from the ways that their ports face.
func strain(links []link, at r2.Vec) (sum float64) {
	for _, l := range links {
		way := r2.Unit(r2.Sub(r2.Vec{X: *l.other.X, Y: *l.other.Y}, at))
		sum += r2.Norm(l.ours) - r2.Dot(l.ours, way) + r2.Norm(l.theirs) + r2.Dot(l.theirs, way)
	}
	return sum
}

type canvas struct {
	byID   map[string]*bondgraph.Element
	bonded map[string][]link

	// What is taken.
	squares      map[r2.Vec][]r2.Box // by the square in which the centre lies
	large        []r2.Box            // those that reach past the squares next to it
	last         *r2.Box
	left, bottom float64
}

func squareOf(at r2.Vec) r2.Vec {
	return r2.Vec{X: math.Floor(at.X / square), Y: math.Floor(at.Y / square)}
}

func outline(e *bondgraph.Element, at r2.Vec) r2.Box {
	size := r2.Vec{X: 80, Y: 50}
	if e.Type == bondgraph.Subsystem {
		size = r2.Vec{X: 120, Y: 90}
	}
	if e.Width != nil && e.Height != nil {
		size = r2.Vec{X: math.Abs(*e.Width), Y: math.Abs(*e.Height)}
	}
	half := r2.Vec{X: size.X/2 + margin, Y: size.Y/2 + margin}
	return r2.Box{Min: r2.Sub(at, half), Max: r2.Add(at, half)}
}

func (c *canvas) put(e *bondgraph.Element, at r2.Vec) {
	e.X, e.Y = &at.X, &at.Y
	box := outline(e, at)
	c.last, c.left, c.bottom = &box, min(c.left, at.X), max(c.bottom, box.Max.Y)
	if size := box.Size(); max(size.X, size.Y) > square {
		c.large = append(c.large, box)
	} else {
		c.squares[squareOf(at)] = append(c.squares[squareOf(at)], box)
	}
}

func (c *canvas) isFree(e *bondgraph.Element, at r2.Vec) bool {
	a := outline(e, at)
	overlaps := func(b r2.Box) bool {
		return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
	}
	for i := range 9 {
		if slices.ContainsFunc(c.squares[r2.Add(squareOf(at), r2.Vec{X: float64(i%3 - 1), Y: float64(i/3 - 1)})], overlaps) {
			return false
		}
	}
	return !slices.ContainsFunc(c.large, overlaps)
}

func (c *canvas) find(e *bondgraph.Element) r2.Vec {
	if c.last == nil {
		return origin
	}
	if at, ok := c.beside(e); ok {
		return at
	}
	next := r2.Add(c.last.Center(), r2.Vec{X: spacingOf(e).X})
	if next.X < c.left+columns*spacing.X && c.isFree(e, next) {
		return next
	}
	return r2.Vec{X: c.left, Y: c.bottom + spacing.Y}
}

// beside finds the free place by the element's first placed neighbour that best suits their ports.
func (c *canvas) beside(e *bondgraph.Element) (best r2.Vec, found bool) {
	links := slices.DeleteFunc(slices.Clone(c.bonded[e.ID]), func(l link) bool { return !isPlaced(l.other) })
	if len(links) == 0 {
		return best, false
	}
	neighbour, steps := links[0].other, around
	if len(c.bonded[e.ID]) == 1 { // a leaf goes above or below, and leaves the way on to the right
		steps = slices.Concat(around[1:3], around)
	}
	apart, least := spacingOf(e, neighbour), math.Inf(1)
	for _, step := range steps {
		const perStep = 0.3 // the strain that is worth a longer bond
		at := r2.Vec{X: *neighbour.X + step.X*apart.X, Y: *neighbour.Y + step.Y*apart.Y}
		if cost := strain(links, at) + perStep*r2.Norm(step); cost < least && c.isFree(e, at) {
			best, least, found = at, cost, true
		}
	}
	return best, found
}

func spacingOf(elements ...*bondgraph.Element) r2.Vec {
	if slices.ContainsFunc(elements, func(e *bondgraph.Element) bool { return e.Type == bondgraph.Subsystem }) {
		return roomy
	}
	return spacing
}
