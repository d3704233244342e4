package bondgraph

import (
	"strconv"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// A Claim is the wish of a variable or a parameter for a name.
type Claim struct {
	Name string
	Rank Rank
	role byte // q, p, e or f, or 0 for what is declared

	// Index is that of its element, its bond, or its place among the states,
	// signals and parameters, in the level or the instance that it lies in.
	Index int32
	// Within is the index of the level's instance that it lies in at any depth, or None.
	Within   int32
	instance int32 // the innermost, counted parents first from the level itself
}

// A Rank says who keeps a name that several claim: the lowest, and of those the
// first in the document. A level's own bonds and declarations come before those
// of its instances.
type Rank uint8

// The ranks.
const (
	OnePortRank Rank = iota
	SignalRank       // and a controller's states
	BondRank
	ParameterRank
)

// Settle gives each claim in turn its name, or else the first of name_2, name_3
// and so on that is free. It returns the index of each name's claim.
func Settle(claims []Claim) map[string]int {
	taken, suffixes := make(map[string]int, len(claims)), map[string]int{}
	for i, c := range claims {
		taken[unique(c.Name, taken, suffixes)] = i
	}
	return taken
}

// unique returns the first free form of a name. Suffixes holds the last one tried for each.
func unique(name string, taken, suffixes map[string]int) string {
	free := name
	for {
		if _, ok := taken[free]; !ok {
			return free
		}
		suffixes[name] = max(suffixes[name], 1) + 1
		free = name + "_" + strconv.Itoa(suffixes[name])
	}
}

// name returns the element's part in the names of variables.
func (e *Element) name() string { return expr.Identifier(e.label()) }

// roles lists the letters of an element's variables.
func (t Type) roles() string {
	switch {
	case t == C:
		return "qef"
	case t == I:
		return "pef"
	case t.IsOnePort():
		return "ef"
	}
	return ""
}

// declarations lists the names of a level's states, signals and parameters, in that order.
func (d *Declarations) declarations() []string {
	names := make([]string, 0, len(d.States)+len(d.Signals)+len(d.Parameters))
	for _, s := range d.States {
		names = append(names, s.Name)
	}
	for _, params := range []Params{d.Signals, d.Parameters} {
		for _, p := range params {
			names = append(names, p.Key)
		}
	}
	return names
}

// roughClaims is near the number of names in a graph of that size.
func (s Size) roughClaims() int { return int(1.5*s.Elements + 2*s.Others) }

func (def *definition) claims() []Claim {
	n := namer{claims: make([]Claim, 0, def.size.roughClaims())}
	n.onePorts(def, "", None)
	n.declared(SignalRank)
	n.bonds()
	n.declared(ParameterRank)
	return n.claims
}

type namer struct {
	claims    []Claim
	instances []namedInstance // parents first
}

type namedInstance struct {
	*definition
	prefix string // the labels of its path, each with a "_"
	within int32
}

func (n *namer) onePorts(def *definition, prefix string, within int32) {
	instance := int32(len(n.instances))
	n.instances = append(n.instances, namedInstance{def, prefix, within})
	for i := range def.Elements {
		e := &def.Elements[i]
		if child := def.children[i]; child != nil {
			if instance == 0 {
				n.onePorts(child, e.name()+"_", int32(i))
			} else {
				n.onePorts(child, prefix+e.name()+"_", within)
			}
		} else if roles := e.Type.roles(); roles != "" {
			name := e.name()
			for k := range len(roles) {
				n.claims = append(n.claims, Claim{roles[k:k+1] + "_" + prefix + name, OnePortRank, roles[k], int32(i), within, instance})
			}
		}
	}
}

func (n *namer) declared(rank Rank) {
	for instance, in := range n.instances {
		for i, name := range in.declarations() {
			if isParameter := i >= len(in.States)+len(in.Signals); isParameter != (rank == ParameterRank) {
				continue
			}
			if name = in.prefix + name; !expr.IsName(name) {
				name = "_" + name // the label of an instance may begin with a digit
			}
			n.claims = append(n.claims, Claim{name, rank, 0, int32(i), in.within, int32(instance)})
		}
	}
}

func (n *namer) bonds() {
	for instance, in := range n.instances {
		for i, ends := range in.ends {
			if min(ends[0], ends[1]) == None {
				continue
			}
			from, to := in.Elements[ends[0]].name(), in.Elements[ends[1]].name()
			for _, role := range []string{"e", "f"} {
				n.claims = append(n.claims, Claim{role + "_" + in.prefix + from + "_" + to, BondRank, role[0], int32(i), in.within, int32(instance)})
			}
		}
	}
}
