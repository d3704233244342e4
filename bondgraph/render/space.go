package render

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A cell is a place on a grid, or a step across it. Y runs down.
type cell struct{ x, y int }

func (c cell) plus(d cell) cell  { return cell{c.x + d.x, c.y + d.y} }
func (c cell) minus(d cell) cell { return cell{c.x - d.x, c.y - d.y} }
func (c cell) dot(d cell) int    { return c.x*d.x + c.y*d.y }
func (c cell) cross(d cell) int  { return c.x*d.y - c.y*d.x }
func (c cell) vec() r2.Vec       { return r2.Vec{X: float64(c.x), Y: float64(c.y)} }

func around(centre, half r2.Vec) r2.Box {
	return r2.Box{Min: r2.Sub(centre, half), Max: r2.Add(centre, half)}
}

func grown(b r2.Box, by float64) r2.Box {
	return r2.Box{Min: r2.Vec{X: b.Min.X - by, Y: b.Min.Y - by}, Max: r2.Vec{X: b.Max.X + by, Y: b.Max.Y + by}}
}

func overlap(a, b r2.Box) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func along(from, direction r2.Vec, by float64) r2.Vec { return r2.Add(from, r2.Scale(by, direction)) }

// heading returns the direction from a to b, or to the right if they coincide.
func heading(a, b r2.Vec) r2.Vec {
	if a == b {
		return r2.Vec{X: 1}
	}
	return r2.Unit(r2.Sub(b, a))
}

// cuts reports whether the line from a to b passes through a box.
func cuts(a, b r2.Vec, box r2.Box) bool {
	if a.X >= box.Max.X && b.X >= box.Max.X || a.X <= box.Min.X && b.X <= box.Min.X ||
		a.Y >= box.Max.Y && b.Y >= box.Max.Y || a.Y <= box.Min.Y && b.Y <= box.Min.Y {
		return false
	}
	d, size := r2.Sub(b, a), box.Size()
	return 2*math.Abs(r2.Cross(d, r2.Sub(box.Center(), a))) <= size.X*math.Abs(d.Y)+size.Y*math.Abs(d.X)
}

// A space knows what stands where on the canvas.
//
// Its searches share a budget in proportion to the graph, after which they find
// nothing: a tangle too dense to be read is drawn with straight bonds, and quickly.
type space struct {
	pitch   float64
	boxes   map[cell][]obstacle
	lines   map[cell][][2]r2.Vec
	budget  int
	crowded bool // two symbols overlap
}

type obstacle struct {
	r2.Box
	node int // or noNode
}

const noNode = -1

func (g *graph) occupy() *space {
	s := &space{
		boxes:  make(map[cell][]obstacle, 2*len(g.nodes)),
		lines:  make(map[cell][][2]r2.Vec, 2*len(g.edges)),
		budget: 200_000 + 200*(len(g.nodes)+len(g.edges)),
	}
	// The pitch keeps the number of cells that all things cover in proportion to the graph.
	var length, area float64
	for _, e := range g.edges {
		length += r2.Norm(r2.Sub(g.nodes[e.ends[0]].at, g.nodes[e.ends[1]].at))
	}
	for i := range g.nodes {
		area += r2.Norm2(g.nodes[i].half)
	}
	count := float64(1 + len(g.nodes) + len(g.edges))
	s.pitch = max(160, length/count/2, math.Sqrt(area/count))
	for i := range g.nodes {
		box := g.nodes[i].box()
		s.crowded = s.crowded || s.boxesOver(grown(box, 4)) > 0
		s.addBox(box, i)
	}
	return s
}

func (s *space) index(x float64) int { return int(math.Floor(x / s.pitch)) }

func (s *space) cellsOf(b r2.Box) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for x := s.index(b.Min.X); x <= s.index(b.Max.X); x++ {
			for y := s.index(b.Min.Y); y <= s.index(b.Max.Y); y++ {
				if s.budget--; s.budget < 0 || !yield(cell{x, y}) {
					return
				}
			}
		}
	}
}

// cellsAlong yields the cells within the clearance of a line.
func (s *space) cellsAlong(a, b r2.Vec) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		if a.X > b.X {
			a, b = b, a
		}
		slope := (b.Y - a.Y) / (b.X - a.X)
		for x := s.index(a.X - clearance); x <= s.index(b.X+clearance); x++ {
			y0, y1 := a.Y, b.Y
			if left := float64(x)*s.pitch - clearance; left > a.X && left < b.X {
				y0 = a.Y + slope*(left-a.X)
			}
			if right := float64(x+1)*s.pitch + clearance; right > a.X && right < b.X {
				y1 = a.Y + slope*(right-a.X)
			}
			for y := s.index(min(y0, y1) - clearance); y <= s.index(max(y0, y1)+clearance); y++ {
				if s.budget--; s.budget < 0 || !yield(cell{x, y}) {
					return
				}
			}
		}
	}
}

func (s *space) addBox(b r2.Box, node int) {
	for c := range s.cellsOf(b) {
		s.boxes[c] = append(s.boxes[c], obstacle{b, node})
	}
}

func (s *space) addLine(a, b r2.Vec) {
	for c := range s.cellsAlong(a, b) {
		s.lines[c] = append(s.lines[c], [2]r2.Vec{a, b})
	}
}

func (s *space) boxesOver(b r2.Box) (count int) {
	for c := range s.cellsOf(b) {
		for _, o := range s.boxes[c] {
			if s.budget--; overlap(o.Box, b) {
				count++
			}
		}
	}
	return count
}

// clutter is 0 where a box would touch nothing.
func (s *space) clutter(b r2.Box) int {
	count := 4 * s.boxesOver(b)
	for c := range s.cellsOf(b) {
		for _, line := range s.lines[c] {
			if s.budget--; cuts(line[0], line[1], grown(b, 2)) {
				count++
			}
		}
	}
	return count
}

// blocker returns a symbol that a line comes too near, other than those ignored.
func (s *space) blocker(a, b r2.Vec, ignored [2]int) (r2.Box, bool) {
	for c := range s.cellsAlong(a, b) {
		for _, o := range s.boxes[c] {
			if s.budget--; o.node != noNode && o.node != ignored[0] && o.node != ignored[1] && cuts(a, b, grown(o.Box, clearance)) {
				return o.Box, true
			}
		}
	}
	return r2.Box{}, false
}
