package bondgraph

import (
	"cmp"
	"slices"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// Load parses and flattens a document.
func Load(data []byte, limits Limits) (*Model, error) {
	d, err := Parse(data, limits)
	if err != nil {
		return nil, err
	}
	return d.Flatten(limits)
}

// Flatten checks the document and expands its root system. A document without
// a system is valid, and gives an empty model.
func (d *Document) Flatten(limits Limits) (*Model, error) {
	limits = limits.OrDefault()
	outline, root, err := check(d, limits)
	if err != nil {
		return nil, err
	}
	system := d.Root()
	m := &Model{ID: cmp.Or(system.ID, "model"), Name: cmp.Or(system.Name, "Untitled"), Limits: limits}
	if len(d.Systems) == 0 {
		m.ID = "empty"
	}
	if system.Simulation != nil {
		m.Simulation = system.Simulation.Config
	}
	claims := root.claims()
	symbols := len(claims) + int(root.size.Elements) // with about one param each
	m.Elements, m.Bonds = make([]FlatElement, 0, int(root.size.Elements)), make([]FlatBond, 0, len(root.Bonds))
	m.Symbols, m.index = make([]Symbol, 0, symbols), make(map[string]int, symbols)
	f := flattener{Model: m, outline: outline, suffixes: map[string]int{}, parsed: map[string]*expr.Node{}}
	f.homes, f.settings = make([]*scope, 0, cap(m.Elements)), make([][]setting, 0, cap(m.Elements))
	if err := f.expand(&scope{definition: root}, nil); err != nil {
		return nil, err
	}
	if err := f.checkBondCounts(); err != nil {
		return nil, err
	}
	f.declare(claims)
	f.orient()
	if err := f.bind(); err != nil {
		return nil, err
	}
	return m, nil
}

// A scope is the root system or one instance.
type scope struct {
	*definition
	parent     *scope
	id, prefix string   // its path, as ids and as labels
	places     []int    // for each element, its index in the model
	inner      []*scope // for each element that is an instance
	number     int      // its place among the scopes
	firstBond  int
	parameters []setting
	symbols    []int // of its declarations
}

// A setting is a param together with the scope in which it was written.
type setting struct {
	Param
	scope *scope
}

type flattener struct {
	*Model
	outline  *Outline
	scopes   []*scope    // parents first
	homes    []*scope    // of each element
	settings [][]setting // of each element
	suffixes map[string]int
	nodes    []expr.Node // for the symbols to come
	parsed   map[string]*expr.Node
	nameable int // an expression can name only the symbols before this one
}

// expand adds the elements and bonds of s. Overrides come innermost first, with keys relative to s.
func (f *flattener) expand(s *scope, overrides []setting) error {
	s.number, f.scopes = len(f.scopes), append(f.scopes, s)
	s.symbols = make([]int, len(s.States)+len(s.Signals)+len(s.Parameters))
	s.places, s.inner = make([]int, len(s.Elements)), make([]*scope, len(s.Elements))
	handed, err := s.route(overrides)
	if err != nil {
		return err
	}
	for i := range s.Elements {
		e := &s.Elements[i]
		id, name := join(s.id, ".", e.ID), join(s.prefix, "_", e.name())
		settings := make([]setting, 0, len(e.Params))
		for _, p := range e.Params {
			if p.Value.Kind() != 'n' {
				settings = append(settings, setting{p, s})
			}
		}
		if e.Type == Subsystem {
			s.inner[i] = &scope{definition: s.children[i], parent: s, id: id, prefix: name}
			if err := f.expand(s.inner[i], append(settings, handed[e]...)); err != nil {
				return err
			}
			continue
		}
		params := e.Params
		if handed[e] != nil {
			settings, params = override(e.Type, settings, handed[e])
		}
		s.places[i] = len(f.Elements)
		f.homes, f.settings = append(f.homes, s), append(f.settings, settings)
		f.Elements = append(f.Elements, FlatElement{
			ID: id, Name: name, Label: e.label(), Type: e.Type, Params: params,
			Effort: None, Flow: None, State: None, Constant: None,
		})
	}
	s.firstBond = len(f.Bonds)
	for i := range s.Bonds {
		b := &s.Bonds[i]
		from, to := s.end(s.ends[i][0], b.FromPort), s.end(s.ends[i][1], b.ToPort)
		if from == to {
			return Errorf(Invalid, "Bond %s%s joins %s to itself. Remove it.", quote(b.ID), s.where(), &f.Elements[from])
		}
		f.Elements[from].Bonds = append(f.Elements[from].Bonds, len(f.Bonds))
		f.Elements[to].Bonds = append(f.Elements[to].Bonds, len(f.Bonds))
		f.Bonds = append(f.Bonds, FlatBond{ID: join(s.id, ".", b.ID), From: from, To: to, CausalStroke: b.CausalStroke})
	}
	return nil
}

// end follows ports inward to the element at the end of a bond.
func (s *scope) end(i int, portID string) int {
	if inner := s.inner[i]; inner != nil {
		target := inner.PortMap[portID]
		return inner.end(inner.byID[target.ElementID], target.PortID)
	}
	return s.places[i]
}

func (f *flattener) checkBondCounts() error {
	for i := range f.Elements {
		switch e := &f.Elements[i]; {
		case e.Type.IsJunction():
		case len(e.Bonds) == 0:
			return Errorf(Invalid, "%s has no bond. Connect it, or remove it.", e)
		case e.Type.IsOnePort() && len(e.Bonds) > 1:
			return Errorf(Invalid, "%s has %d bonds, but takes one. Join them in a 0- or 1-junction, and bond that to it.", e, len(e.Bonds))
		case e.Type.IsOnePort():
		case len(e.Bonds) != 2 || (f.Bonds[e.Bonds[0]].To == i) == (f.Bonds[e.Bonds[1]].To == i):
			return Errorf(Invalid, "%s needs exactly one bond that points in and one that points out. Add, remove or reverse a bond.", e)
		case f.Bonds[e.Bonds[0]].From == i:
			slices.Reverse(e.Bonds)
		}
	}
	return nil
}

func (f *flattener) add(s Symbol) int {
	i := len(f.Symbols)
	s.Name = unique(s.Name, f.index, f.suffixes)
	if len(f.nodes) == 0 {
		f.nodes = make([]expr.Node, max(16, cap(f.Symbols)-i))
	}
	f.nodes[0] = expr.Node{Op: expr.Name, Name: s.Name, Ref: i}
	s.node, f.nodes = &f.nodes[0], f.nodes[1:]
	f.index[s.Name] = i
	f.Symbols = append(f.Symbols, s)
	return i
}

// declare makes the symbols of all that an expression can name.
func (f *flattener) declare(claims []Claim) {
	for _, c := range claims {
		s, symbol := f.scopes[c.instance], Symbol{Name: c.Name, Element: None}
		switch i := int(c.Index); {
		case c.Rank == OnePortRank && (c.role == 'e' || c.role == 'f'):
			symbol.Kind, symbol.Element = PortSymbol, s.places[i]
		case c.Rank == OnePortRank:
			symbol.Kind, symbol.Element = StateSymbol, s.places[i]
		case c.Rank == BondRank:
			symbol.Kind = BondSymbol
		case c.Rank == ParameterRank:
			symbol.OwnerID, symbol.Key = s.id, s.Parameters[i-len(s.States)-len(s.Signals)].Key
		case i < len(s.States):
			symbol.Kind = StateSymbol
		default:
			symbol.Kind = SignalSymbol
		}
		*f.symbolOf(s, c) = f.add(symbol)
	}
	f.nameable = len(f.Symbols)
}

// symbolOf returns where the symbol of a claim is kept, given the scope that it lies in.
func (f *flattener) symbolOf(s *scope, c Claim) *int {
	var effort, flow, state *int
	switch c.Rank {
	case OnePortRank:
		e := &f.Elements[s.places[c.Index]]
		effort, flow, state = &e.Effort, &e.Flow, &e.State
	case BondRank:
		b := &f.Bonds[s.firstBond+int(c.Index)]
		effort, flow = &b.Effort, &b.Flow
	default:
		return &s.symbols[c.Index]
	}
	switch c.role {
	case 'e':
		return effort
	case 'f':
		return flow
	}
	return state
}

// orient defines each one-port's effort and flow by those of its bond.
func (f *flattener) orient() {
	for i := range f.Elements {
		e := &f.Elements[i]
		if !e.Type.IsOnePort() {
			continue
		}
		b := &f.Bonds[e.Bonds[0]]
		effort, flow := f.Symbols[b.Effort].node, f.Symbols[b.Flow].node
		switch reversed := (b.From == i) != e.Type.IsSource(); {
		case reversed && (e.Type == Sf || e.Type == I):
			effort = expr.Call(expr.Neg, effort)
		case reversed:
			flow = expr.Call(expr.Neg, flow)
		}
		f.Symbols[e.Effort].Value, f.Symbols[e.Flow].Value = effort, flow
	}
}
