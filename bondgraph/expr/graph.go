package expr

import (
	"math"
	"math/bits"
	"slices"
)

// An ID is an expression in a [Graph]. Equal expressions have equal IDs, and an
// expression's ID is greater than those of its arguments.
type ID int32

// Every Graph begins with these.
const (
	Zero ID = iota
	One
	Clock // the time
)

// A Class is the set of kinds of leaf that an expression depends on.
type Class uint8

// The kinds of leaf, from the slowest to change.
const (
	OfParameter Class = 1 << iota // fixed for a run
	OfMode                        // fixed between events
	OfTime
	OfState
	OfUnknown // found by solving an equation
)

type vertex struct {
	op   Op
	args [3]ID // of a Number: its bits; of a Name: its place among the leaves
}

// A Graph holds expressions in a reduced set of operators: comparisons, logic,
// ceil, round, clamp and dead become Step, Floor, Min and Max. It is not safe for
// concurrent use.
type Graph struct {
	vertices []vertex
	classes  []Class
	logical  []bool // the value is a truth value
	buckets  []ID   // an open hash table of the vertices; Zero marks a free place
	leaves   int

	tables   []table
	tableIDs map[[2]*Node]ID

	visits []visit
	walks  int32
	stack  []ID
}

type visit struct{ walk, place int32 }

// NewGraph returns a graph that holds only Zero, One and Clock.
func NewGraph() *Graph {
	g := &Graph{buckets: make([]ID, 256), tableIDs: map[[2]*Node]ID{}}
	g.push(vertex{op: Number}, 0, true)
	g.Const(1)
	g.push(vertex{op: Time}, OfTime, false)
	return g
}

func (g *Graph) push(v vertex, class Class, logical bool) ID {
	g.vertices, g.classes, g.logical = append(g.vertices, v), append(g.classes, class), append(g.logical, logical)
	return ID(len(g.vertices) - 1)
}

func (g *Graph) bucket(v vertex) *ID {
	const odd = 0x9E3779B97F4A7C15
	hash := (uint64(uint32(v.args[0]))<<32 | uint64(uint32(v.args[1]))) * odd
	hash = (hash ^ hash>>32 + uint64(v.args[2])<<8 + uint64(v.op)) * odd
	for i := int(hash >> 33); ; i++ {
		if b := &g.buckets[i&(len(g.buckets)-1)]; *b == Zero || g.vertices[*b] == v {
			return b
		}
	}
}

// Grow makes room for n more expressions.
func (g *Graph) Grow(n int) {
	g.vertices, g.classes, g.logical = slices.Grow(g.vertices, n), slices.Grow(g.classes, n), slices.Grow(g.logical, n)
	g.visits = slices.Grow(g.visits, cap(g.vertices)-len(g.visits))
	g.buckets = make([]ID, 2<<bits.Len(uint(len(g.vertices)+n)))
	for id, v := range g.vertices {
		if v.op != Name {
			*g.bucket(v) = ID(id)
		}
	}
}

func (g *Graph) intern(op Op, a, b, c ID) ID {
	v := vertex{op, [3]ID{a, b, c}}
	if 2*len(g.vertices) > len(g.buckets) {
		g.Grow(len(g.vertices))
	}
	bucket := g.bucket(v)
	if *bucket != Zero {
		return *bucket
	}
	if op == Number {
		*bucket = g.push(v, 0, len(g.vertices) == int(One))
	} else {
		logical := op == Step || op == Sub && a == One && g.logical[b] || op == Mul && g.logical[a] && g.logical[b]
		*bucket = g.push(v, g.classes[a]|g.classes[b]|g.classes[c], logical)
	}
	return *bucket
}

// Len returns the number of expressions, which bounds their IDs.
func (g *Graph) Len() int { return len(g.vertices) }

// Const returns a number.
func (g *Graph) Const(value float64) ID {
	if value == 0 {
		return Zero
	}
	word := math.Float64bits(value)
	return g.intern(Number, ID(word>>32), ID(word), Zero)
}

// Value returns the value of id, if it is a number.
func (g *Graph) Value(id ID) (float64, bool) {
	v := &g.vertices[id]
	if v.op != Number {
		return 0, false
	}
	return math.Float64frombits(uint64(uint32(v.args[0]))<<32 | uint64(uint32(v.args[1]))), true
}

// NewLeaf returns a new variable. Leaves are numbered from 0, in order.
func (g *Graph) NewLeaf(class Class) ID {
	g.leaves++
	return g.push(vertex{Name, [3]ID{ID(g.leaves - 1)}}, class, false)
}

// Leaf returns the number of a leaf, or -1 for any other expression.
func (g *Graph) Leaf(id ID) int {
	if v := &g.vertices[id]; v.op == Name {
		return int(v.args[0])
	}
	return -1
}

// Op returns the outermost operator of id. That of a leaf is Name.
func (g *Graph) Op(id ID) Op { return g.vertices[id].op }

// Args returns the arguments of id.
func (g *Graph) Args(id ID) []ID {
	v := &g.vertices[id]
	return v.args[:arities[v.op]]
}

var arities = func() (arities [len(ops)]uint8) {
	for op := range ops {
		arities[op] = uint8(ops[op].arity)
	}
	arities[Table], arities[slope], arities[finite], arities[Expm1] = 2, 2, 1, 1 // a table's second argument is its number
	return arities
}()

// Class returns the kinds of leaf that id depends on.
func (g *Graph) Class(id ID) Class { return g.classes[id] }

// Depends reports whether id depends on a leaf of one of the kinds.
func (g *Graph) Depends(id ID, kinds Class) bool { return g.classes[id]&kinds != 0 }

// Walk returns the roots and all that they are made of, arguments first. It
// leaves out, and does not look into, what enter refuses.
func (g *Graph) Walk(roots []ID, enter func(ID) bool) []ID {
	g.walks++
	g.visits = append(g.visits, make([]visit, len(g.vertices)-len(g.visits))...)
	order := make([]ID, 0, 8)
	g.stack = append(g.stack[:0], roots...)
	stack := g.stack
	slices.Reverse(stack)
	for len(stack) > 0 {
		top := len(stack) - 1
		switch id := stack[top]; {
		case id < 0: // its arguments are done
			g.visits[^id].place = int32(len(order))
			order, stack = append(order, ^id), stack[:top]
		case g.visits[id].walk == g.walks || !enter(id):
			stack = stack[:top]
		default:
			g.visits[id].walk, stack[top] = g.walks, ^id
			for _, arg := range slices.Backward(g.Args(id)) {
				stack = append(stack, arg)
			}
		}
	}
	g.stack = stack
	return order
}

// place returns the index of id in the result of the last Walk, or -1.
func (g *Graph) place(id ID) int {
	if int(id) < len(g.visits) && g.visits[id].walk == g.walks {
		return int(g.visits[id].place)
	}
	return -1
}

// Within returns a filter for Walk that admits what depends on one of the kinds.
func (g *Graph) Within(kinds Class) func(ID) bool {
	return func(id ID) bool { return g.classes[id]&kinds != 0 }
}

// Rewrite rebuilds the roots from the leaves up. For each part that enter admits,
// replace gets the old part and its rebuilt form, and returns what is to stand
// there. Neither function may walk the graph.
func (g *Graph) Rewrite(roots []ID, enter func(ID) bool, replace func(old, rebuilt ID) ID) []ID {
	order := g.Walk(roots, enter)
	image := func(id ID) ID {
		if place := g.place(id); place >= 0 {
			return order[place]
		}
		return id
	}
	for place, old := range order {
		rebuilt, v := old, g.vertices[old]
		if arities[v.op] > 0 {
			if args := [3]ID{image(v.args[0]), image(v.args[1]), image(v.args[2])}; args != v.args {
				rebuilt = g.make(v.op, args[0], args[1], args[2])
			}
		}
		order[place] = replace(old, rebuilt)
	}
	images := make([]ID, len(roots))
	for i, root := range roots {
		images[i] = image(root)
	}
	return images
}
