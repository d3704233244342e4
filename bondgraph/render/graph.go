package render

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/bondgraph/internal/svg"
)

// Sizes in px.
const (
	symbolSize    = 24.0
	labelSize     = 14.0
	portLabelSize = 11.0
	portRadius    = 3.5
	farthest      = 1e7 // of a stored position or size
	longestLabel  = 40  // characters
)

// A graph is one level of a document, on its way to a drawing.
type graph struct {
	title     string
	nodes     []node
	edges     []edge
	terminals []terminal
	placed    bool // every node has a stored position
}

type node struct {
	*bondgraph.Element
	at, half r2.Vec // its centre, and half its size
	block    *block // of a subsystem
	edges    []int
	label    label
}

func (n *node) box() r2.Box { return around(n.at, n.half) }

// A block is how all instances of a component look.
type block struct {
	*bondgraph.Component
	ports []port
	byID  map[string]*port
	icon  svg.Markup
	inset r2.Vec // from the outline to the icon
	half  r2.Vec
}

type port struct {
	id     string
	facing cell    // the side, as a step away from the block
	offset float64 // along the side, from 0 to 1
}

// spot is where the port lies on a block that spans -1 to 1.
func (p *port) spot() r2.Vec {
	if p.facing.y == 0 {
		return r2.Vec{X: float64(p.facing.x), Y: 2*p.offset - 1}
	}
	return r2.Vec{X: 2*p.offset - 1, Y: float64(p.facing.y)}
}

func (n *node) portAt(p *port) r2.Vec {
	spot := p.spot()
	return r2.Vec{X: n.at.X + spot.X*n.half.X, Y: n.at.Y + spot.Y*n.half.Y}
}

type edge struct {
	id     string
	ends   [2]int // from and to
	ports  [2]*port
	stroke string
	leaves [2]r2.Vec // the way out of a port that it shares, or zero if it may go straight
	path   []r2.Vec
}

func (e *edge) other(n int) int { return e.ends[0] + e.ends[1] - n }

// A terminal shows, inside a component, where one of its ports leads.
type terminal struct {
	*port
	node     int
	inner    *port // of the node, if that is a subsystem
	from, at r2.Vec
	label    label
}

var sides = map[string]cell{"left": {-1, 0}, "right": {1, 0}, "top": {0, -1}, "bottom": {0, 1}}

func newGraph(d *bondgraph.Document, o Options, limits bondgraph.Limits) (*graph, error) {
	components := make(map[string]*bondgraph.Component, len(d.Components))
	for i := range d.Components {
		components[d.Components[i].ID] = &d.Components[i]
	}
	level := d.Root().Level()
	if o.Component != "" {
		if level = components[o.Component]; level == nil {
			return nil, authoring.Invalid("The document has no component %.120q. %s", o.Component, authoring.Choices(o.Component, slices.Sorted(maps.Keys(components))))
		}
	}

	g := &graph{title: cmp.Or(level.Name, "Bond graph"), nodes: make([]node, len(level.Elements)), placed: true}
	index, blocks := make(map[string]int, len(level.Elements)), map[string]*block{}
	parts := len(level.Bonds) + len(level.PortMap)
	for i := range level.Elements {
		e := &level.Elements[i]
		if index[e.ID] = i; len(index) <= i {
			return nil, authoring.Invalid("Two elements have the id %.120q.", e.ID)
		}
		if e.Type == bondgraph.Subsystem {
			c := components[e.ComponentID]
			if c == nil {
				return nil, authoring.Invalid(`Subsystem %.120q has the componentId %.120q, which is not among the document's "components".`, e.ID, e.ComponentID)
			}
			if blocks[c.ID] == nil {
				blocks[c.ID] = newBlock(c, o.ShowPortLabels)
			}
			g.nodes[i].block = blocks[c.ID]
			parts += len(blocks[c.ID].ports)
		}
		if err := g.nodes[i].measure(e); err != nil {
			return nil, err
		}
		g.placed = g.placed && e.X != nil && e.Y != nil
	}
	if len(g.nodes) > limits.Elements || parts > 4*limits.Elements {
		return nil, bondgraph.Errorf(bondgraph.PastLimit, "The drawing has %d elements and %d bonds and ports, past the limits of %d and %d.", len(g.nodes), parts, limits.Elements, 4*limits.Elements)
	}
	return g, g.connect(level, index)
}

func (n *node) measure(e *bondgraph.Element) error {
	for _, length := range []*float64{e.X, e.Y, e.Width, e.Height} {
		if length != nil && !(math.Abs(*length) <= farthest) {
			return authoring.Invalid("Element %.120q has a position or size of %g px, beyond %g.", e.ID, *length, farthest)
		}
	}
	n.Element = e
	if e.X != nil && e.Y != nil {
		n.at = r2.Vec{X: *e.X, Y: *e.Y}
	}
	if text := cmp.Or(e.Label, e.ID); text != string(e.Type) && (e.Label != "" || !e.Type.IsJunction()) {
		n.label = newLabel(text)
	}
	switch {
	case n.block != nil:
		n.half = n.block.half
		if e.Width != nil {
			n.half.X = max(*e.Width/2, n.block.inset.X+12)
		}
		if e.Height != nil {
			n.half.Y = max(*e.Height/2, n.block.inset.Y+12)
		}
	case e.Type.IsJunction(), e.Type.IsOnePort(), e.Type == bondgraph.TF, e.Type == bondgraph.GY:
		n.half = r2.Vec{X: float64(2 + 8*len(e.Type)), Y: 13}
	default:
		return authoring.Invalid("Element %.120q has the unknown type %.40q. Choose from R, C, I, Se, Sf, TF, GY, 0, 1 and subsystem.", e.ID, e.Type)
	}
	return nil
}

func (g *graph) connect(level *bondgraph.Component, index map[string]int) error {
	find := func(what, elementID, portID string) (int, *port, error) {
		i, ok := index[elementID]
		if !ok {
			return 0, nil, authoring.Invalid("%s references unknown element id %.120q", what, elementID)
		}
		b := g.nodes[i].block
		if b == nil {
			return i, nil, nil
		}
		if b.byID[portID] == nil {
			return 0, nil, authoring.Invalid("A %s meets subsystem %.120q at port %.120q, which it does not have.", what, elementID, portID)
		}
		return i, b.byID[portID], nil
	}
	g.edges = make([]edge, len(level.Bonds))
	for i := range level.Bonds {
		b := &level.Bonds[i]
		from, fromPort, fromErr := find("bond", b.From, b.FromPort)
		to, toPort, toErr := find("bond", b.To, b.ToPort)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return err
		}
		if from == to && fromPort == toPort {
			return authoring.Invalid("Bond %.120q joins %.120q to itself. Remove it.", b.ID, b.From)
		}
		g.edges[i] = edge{id: b.ID, ends: [2]int{from, to}, ports: [2]*port{fromPort, toPort}, stroke: b.CausalStroke}
		if from != to {
			g.nodes[from].edges, g.nodes[to].edges = append(g.nodes[from].edges, i), append(g.nodes[to].edges, i)
		}
	}
	for _, p := range portsOf(level) {
		if target, ok := level.PortMap[p.id]; ok {
			i, inner, err := find("portMap entry", target.ElementID, target.PortID)
			if err != nil {
				return err
			}
			if n := &g.nodes[i]; n.Type.IsJunction() && n.label.text == p.id {
				n.label = label{} // the terminal says it
			}
			g.terminals = append(g.terminals, terminal{port: &p, node: i, inner: inner, label: newLabel(p.id)})
		}
	}
	return nil
}

// portsOf lists a component's ports. Those without a side go left and right in
// turn, and those without an offset share their side evenly.
func portsOf(c *bondgraph.Component) []port {
	given, listed := slices.Clone(c.Ports), map[string]bool{}
	for _, p := range given {
		listed[p.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(c.PortMap)) {
		if !listed[id] {
			given = append(given, bondgraph.Port{ID: id})
		}
	}
	ports, onSide := make([]port, len(given)), map[cell]float64{}
	for i, p := range given {
		facing := cmp.Or(sides[p.Side], cell{2*(i%2) - 1, 0})
		onSide[facing]++
		ports[i] = port{p.ID, facing, onSide[facing]}
	}
	for i, p := range given {
		ports[i].offset /= onSide[ports[i].facing] + 1
		if p.Offset != nil {
			ports[i].offset = min(max(*p.Offset, 0), 1)
		}
	}
	return ports
}

func newBlock(c *bondgraph.Component, portLabels bool) *block {
	b := &block{Component: c, ports: portsOf(c), byID: map[string]*port{}, icon: cleanIcon(c.SVGIcon), inset: r2.Vec{X: 6, Y: 6}}
	inside := r2.Vec{X: 38, Y: 30}
	if b.icon == "" {
		inside.X = max(inside.X, svg.TextWidth(b.caption(), portLabelSize)/2+6)
	}
	onSide, room := map[cell]float64{}, r2.Vec{}
	for i := range b.ports {
		p := &b.ports[i]
		b.byID[p.id] = p
		onSide[p.facing]++
		width := 0.0
		if portLabels {
			width = svg.TextWidth(p.caption(), portLabelSize) + 10
		}
		if p.facing.y == 0 {
			b.inset.X = max(b.inset.X, width)
			room.Y = max(room.Y, 11*(onSide[p.facing]+1))
		} else {
			b.inset.Y = max(b.inset.Y, min(width, 20))
			room.X = max(room.X, max(11, width/2)*(onSide[p.facing]+1))
		}
	}
	b.half = r2.Vec{X: max(inside.X+b.inset.X, room.X), Y: max(inside.Y+b.inset.Y, room.Y)}
	return b
}

func (b *block) caption() string { return svg.Shorten(cmp.Or(b.Name, b.ID), 20) }
func (p *port) caption() string  { return svg.Shorten(p.id, 14) }
