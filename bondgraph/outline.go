package bondgraph

import (
	"slices"
	"strings"
)

// An Outline measures and names a graph as [Document.Flatten] does, but takes one
// that is incomplete: an instance of a missing component, or of one that it lies
// in, is empty, and a bond with a loose end has no name.
//
// It reads each component once, and does not see later changes to one.
type Outline struct {
	find        func(id string) *Component
	definitions map[string]*definition
	path        []string // of the components being read
	limits      Limits
	named       int   // within components so far
	err         error // once that is past its limit
}

// NewOutline returns an outline whose components come from find, which gives nil for an unknown id.
func NewOutline(find func(id string) *Component, limits Limits) *Outline {
	return &Outline{find: find, definitions: map[string]*definition{}, limits: limits.OrDefault()}
}

// Size measures a level with all that lies in it, without expanding anything.
func (o *Outline) Size(level *Component) Size { return o.define(level).size }

// Claims lists the names within a level, in the order that settles a clash. It
// expands the level, so see first that the limits admit its size.
func (o *Outline) Claims(level *Component) []Claim { return o.define(level).claims() }

// Holds reports whether an expression in a component finds a name there, and so looks no further out.
func (o *Outline) Holds(componentID, name string) (bool, error) {
	def := o.component(componentID)
	if def == nil {
		return false, nil
	}
	_, ok := o.lookUp(def, name)
	return ok, o.err
}

// A definition is the root system or a component, indexed once for all its instances.
type definition struct {
	*Component
	size     Size
	byID     map[string]int // of Elements
	children []*definition  // for each element that is an instance
	ends     [][2]int       // of each bond: indices into Elements, or None
	place    int            // in the path while it is being read, and then None
	ring     []string       // a path by which it contains itself

	// What an expression in an instance can name, each made when it is first needed.
	declared map[string]int  // the places of its own states, signals and parameters
	heads    map[string]bool // the first words of its elements' names
	claimed  []Claim         // by all that lies in it
	names    map[string]int  // of claimed
}

func (o *Outline) component(id string) *definition {
	def := o.definitions[id]
	switch {
	case def == nil:
		c := o.find(id)
		if c == nil {
			return nil
		}
		def = &definition{Component: c, place: len(o.path)}
		o.definitions[id], o.path = def, append(o.path, id)
		o.read(def)
		def.place, o.path = None, o.path[:def.place]
	case def.place != None:
		if def.ring == nil {
			const longest = 40 // for a message
			ring := o.path[def.place:]
			def.ring = slices.Concat(ring[:min(len(ring), longest)], []string{id})
		}
		return nil
	}
	return def
}

func (o *Outline) define(level *Component) *definition {
	def := &definition{Component: level}
	o.read(def)
	return def
}

func (o *Outline) read(def *definition) {
	def.byID = make(map[string]int, len(def.Elements))
	def.children, def.ends = make([]*definition, len(def.Elements)), make([][2]int, len(def.Bonds))
	size := Size{
		Others: float64(len(def.Bonds) + len(def.States) + len(def.Signals) + len(def.Parameters)),
		Text:   def.Parameters.size() + def.Signals.size(),
	}
	for _, s := range def.States {
		size.Text += float64(len(s.Name) + len(s.Initial) + len(s.Der))
	}
	for i := range def.Elements {
		e := &def.Elements[i]
		def.byID[e.ID] = i
		name := float64(len(e.ID) + len(e.Label))
		if size.Text += name + e.Params.size(); e.Type != Subsystem {
			size.Elements++
		} else if child := o.component(e.ComponentID); child != nil {
			def.children[i] = child
			in := child.size
			size = size.Plus(Size{in.Elements, in.Others + 1, in.Text + name*(in.Elements+in.Others), in.Depth + 1})
		}
	}
	for i := range def.Bonds {
		b := &def.Bonds[i]
		size.Text += float64(len(b.ID))
		for k, id := range [2]string{b.From, b.To} {
			if def.ends[i][k] = def.element(id); def.ends[i][k] != None {
				size.Text += float64(len(def.Elements[def.ends[i][k]].label()))
			}
		}
	}
	def.size = size
}

// element returns the index of the element with an id, or None.
func (def *definition) element(id string) int {
	if i, ok := def.byID[id]; ok {
		return i
	}
	return None
}

func (o *Outline) lookUp(def *definition, name string) (Claim, bool) {
	if i, ok := def.declaration(name); ok {
		return Claim{Rank: SignalRank, Index: int32(i)}, true
	}
	if def.mayHold(name) {
		if i, ok := o.namesIn(def)[name]; ok {
			return def.claimed[i], true
		}
	}
	return Claim{}, false
}

// declaration returns the place of a name among the definition's declarations.
func (def *definition) declaration(name string) (int, bool) {
	if def.declared == nil {
		def.declared = map[string]int{}
		for i, declared := range def.declarations() {
			def.declared[declared] = i
		}
	}
	i, ok := def.declared[name]
	return i, ok
}

// mayHold spares most names from outside the naming of all that is inside. One from inside
// begins with the name of an element, after at most a letter and a "_".
func (def *definition) mayHold(name string) bool {
	head := func(name string) string {
		word, _, _ := strings.Cut(name, "_")
		return word
	}
	if def.heads == nil {
		def.heads = map[string]bool{}
		for i := range def.Elements {
			def.heads[head(def.Elements[i].name())] = true
		}
	}
	first, rest, ok := strings.Cut(name, "_")
	return ok && (def.heads[first] || def.heads[head(rest)])
}

// namesIn names all that lies in a definition. Each level of a nest names all
// below it again, so that work has a limit, past which it gives nothing.
func (o *Outline) namesIn(def *definition) map[string]int {
	if def.names != nil || o.err != nil {
		return def.names
	}
	if o.err = o.limits.Admit(def.size); o.err != nil {
		return nil
	}
	if o.named += def.size.roughClaims(); o.named > o.limits.innerNames() {
		o.err = Errorf(PastLimit, "The components whose expressions use their own variables hold names past the limit of %d in all. Nest them less deeply.", o.limits.innerNames())
		return nil
	}
	def.claimed = def.claims()
	def.names = Settle(def.claimed)
	return def.names
}
