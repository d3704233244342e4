package edit

import "github.com/coilworks/coilworks/bondgraph"

// A graph is the root system, indexed so that finding a part costs no more in a large
// model than in a small one. Its lists have room for all the edits, and what is
// removed stays in them until the end, so indices and pointers into them hold.
type graph struct {
	*bondgraph.Component
	absent map[part]bool

	elementsByID map[string][]int // an unsound document may use an id twice
	bondsByID    map[string][]int
	bondsAt      map[string][]int // by the id of an end
	declaredAt   map[string]int   // a parameter's index, or None for a signal or a state
	instances    map[string]int   // how many there are of each component

	// Each is made when an edit first needs it.
	counters    map[string]*counter
	bondCounter *counter
}

// A part is something in the root system that has names.
type part struct {
	kind  partKind
	index int
}

// The kinds of part, in the order that settles a clash within one rank.
type partKind uint8

const (
	signalsPart partKind = iota // all signals and states, which no edit adds or removes
	parameterPart
	bondPart
	elementPart
)

func newGraph(level *bondgraph.Component, edits int) *graph {
	g := &graph{
		Component: editable(*level, edits), absent: map[part]bool{},
		elementsByID: make(map[string][]int, len(level.Elements)), bondsByID: map[string][]int{}, bondsAt: make(map[string][]int, len(level.Elements)),
		declaredAt: map[string]int{}, instances: map[string]int{}, counters: map[string]*counter{},
	}
	g.Bonds = cloned(g.Bonds, edits)
	for i := range g.Elements {
		g.indexElement(i)
	}
	for i := range g.Bonds {
		g.indexBond(i)
	}
	for _, s := range g.States {
		g.declaredAt[s.Name] = bondgraph.None
	}
	for _, s := range g.Signals {
		g.declaredAt[s.Key] = bondgraph.None
	}
	for i, p := range g.Parameters {
		g.declaredAt[p.Key] = i
	}
	return g
}

func (g *graph) indexElement(i int) {
	e := &g.Elements[i]
	g.elementsByID[e.ID] = append(g.elementsByID[e.ID], i)
	if e.Type == bondgraph.Subsystem {
		g.instances[e.ComponentID]++
	}
	g.count(+1, e.ID, e.Label)
}

func (g *graph) indexBond(i int) {
	b := &g.Bonds[i]
	g.bondsAt[b.From] = append(g.bondsAt[b.From], i)
	if b.To != b.From {
		g.bondsAt[b.To] = append(g.bondsAt[b.To], i)
	}
	if b.ID != "" {
		g.bondsByID[b.ID] = append(g.bondsByID[b.ID], i)
		g.bondCounter.count(+1, b.ID)
	}
}

func (g *graph) remove(p part) {
	switch g.absent[p] = true; p.kind {
	case parameterPart:
		delete(g.declaredAt, g.Parameters[p.index].Key)
		g.Parameters[p.index].Value = nil
	case elementPart:
		e := &g.Elements[p.index]
		delete(g.elementsByID, e.ID)
		if e.Type == bondgraph.Subsystem {
			g.instances[e.ComponentID]--
		}
		g.count(-1, e.ID, e.Label)
		*e = bondgraph.Element{}
	case bondPart:
		g.bondCounter.count(-1, g.Bonds[p.index].ID)
	default:
	}
}

// present lists those of some indices whose parts have not been removed.
func (g *graph) present(kind partKind, indices []int) (parts []part) {
	for _, i := range indices {
		if p := (part{kind, i}); !g.absent[p] {
			parts = append(parts, p)
		}
	}
	return parts
}

// find returns the element with an id, or nil.
func (g *graph) find(id string) *bondgraph.Element {
	if found := g.elementsByID[id]; found != nil {
		return &g.Elements[found[len(found)-1]]
	}
	return nil
}

// partsOf lists the element with an id, and then its bonds.
func (g *graph) partsOf(id string) []part {
	return append(g.present(elementPart, g.elementsByID[id]), g.present(bondPart, g.bondsAt[id])...)
}

// partOf returns the part that makes one of the claims of the whole level.
func (g *graph) partOf(c bondgraph.Claim) part {
	switch i := int(c.Index); {
	case c.Within != bondgraph.None:
		return part{elementPart, int(c.Within)}
	case c.Rank == bondgraph.OnePortRank:
		return part{elementPart, i}
	case c.Rank == bondgraph.BondRank:
		return part{bondPart, i}
	case c.Rank == bondgraph.ParameterRank:
		return part{parameterPart, i - len(g.States) - len(g.Signals)}
	}
	return part{signalsPart, 0}
}

// alone returns a level that has the names of one parameter, bond or element, and no others.
func (g *graph) alone(p part) *bondgraph.Component {
	level := new(bondgraph.Component)
	switch i := p.index; {
	case g.absent[p]:
	case p.kind == parameterPart && i < len(g.Parameters):
		level.Parameters = g.Parameters[i : i+1]
	case p.kind == elementPart && i < len(g.Elements):
		level.Elements = g.Elements[i : i+1]
	case p.kind == bondPart && i < len(g.Bonds):
		level.Bonds = g.Bonds[i : i+1]
		for _, id := range []string{g.Bonds[i].From, g.Bonds[i].To} {
			if e := g.find(id); e != nil { // an instance of nothing lends its label, and has no names or size
				level.Elements = append(level.Elements, bondgraph.Element{ID: id, Type: bondgraph.Subsystem, Label: e.Label})
			}
		}
	}
	return level
}

// current returns the level without what was removed.
func (g *graph) current() *bondgraph.Component {
	level := *g.Component
	level.Elements, level.Bonds, level.Parameters = kept(g, elementPart, g.Elements), kept(g, bondPart, g.Bonds), kept(g, parameterPart, g.Parameters)
	return &level
}

func kept[List ~[]T, T any](g *graph, kind partKind, all List) List {
	if len(g.absent) == 0 {
		return all
	}
	left := make(List, 0, len(all))
	for i := range all {
		if !g.absent[part{kind, i}] {
			left = append(left, all[i])
		}
	}
	return left
}
