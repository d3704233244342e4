package bondgraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// A Model is a valid document with its subsystems expanded and its names
// resolved: in its expressions, the Ref of a name is an index into Symbols.
// It must not be changed.
type Model struct {
	ID, Name   string // of the root system
	Elements   []FlatElement
	Bonds      []FlatBond
	Symbols    []Symbol
	Simulation Config   // the system's own
	Limits     Limits   // that it was flattened under, which also bound its runs
	Warnings   []string // of params that nothing uses

	index map[string]int // of Symbols, by name
}

// None stands where an index has nothing to point to.
const None = -1

// A FlatElement is an element of a [Model]; it is never a subsystem.
type FlatElement struct {
	ID     string // the ids of its path, joined by "."
	Name   string // the labels of its path, joined by "_"
	Label  string // its own
	Type   Type
	Params Params // with overrides applied
	Bonds  []int  // of a TF or GY: the one in, then the one out

	// Indices into Symbols, or None.
	Effort, Flow int // of a one-port
	State        int // of a C or an I
	Constant     int // its resistance, capacitance, inertance, effort, flow or ratio

	Left, Right *expr.Node // the equation that stands in place of Constant
}

// String names the element for a message.
func (e *FlatElement) String() string {
	kind := string(e.Type)
	if e.Type.IsJunction() {
		kind += "-junction"
	}
	if e.Label == string(e.Type) { // many junctions share such a label
		return fmt.Sprintf("%s %s (id %s)", kind, quote(e.Name), quote(e.ID))
	}
	return kind + " " + quote(e.Name)
}

// A FlatBond is a bond of a [Model].
type FlatBond struct {
	ID           string // after the ids of its instance's path, joined by "."
	From, To     int    // indices into Elements
	Effort, Flow int    // indices into Symbols
	CausalStroke string // the document's preference
}

// A SymbolKind says what a name stands for.
type SymbolKind uint8

// The kinds of symbol. All but ParameterSymbol are variables.
const (
	// ParameterSymbol is a named parameter or an element's param. Its Value is
	// most often a number, but may be any expression.
	ParameterSymbol SymbolKind = iota
	// StateSymbol is the q of a C, the p of an I, or a controller's state, whose
	// Value is its rate of change.
	StateSymbol
	// PortSymbol is a one-port's effort or flow. Its Value is that of the bond, or its negation.
	PortSymbol
	// BondSymbol is a bond's effort or flow, and has no Value.
	BondSymbol
	// SignalSymbol is defined by its Value.
	SignalSymbol
)

// A Symbol is a variable or a parameter of a [Model].
type Symbol struct {
	Name    string // unique in the model
	Kind    SymbolKind
	Element int        // that it belongs to, or None
	Value   *expr.Node // as its Kind describes
	Initial int        // of a state: the parameter that holds its q0, e0, p0, f0 or initial

	// A parameter's address, as [Model.Parameter] takes it.
	OwnerID, Key string

	node *expr.Node
}

// Node returns the symbol as an expression.
func (s *Symbol) Node() *expr.Node { return s.node }

// Variable returns the index into Symbols of the variable with that name.
func (m *Model) Variable(name string) (int, error) {
	if i, ok := m.index[name]; ok && m.Symbols[i].Kind != ParameterSymbol {
		return i, nil
	}
	var names []string
	for _, i := range m.Variables() {
		names = append(names, m.Symbols[i].Name)
	}
	return None, Errorf(Invalid, "The model has no variable %s.%s", quote(name), suggest(name, names))
}

// Variables returns the indices into Symbols of all variables.
func (m *Model) Variables() []int {
	all := make([]int, 0, len(m.Symbols))
	for i := range m.Symbols {
		if m.Symbols[i].Kind != ParameterSymbol {
			all = append(all, i)
		}
	}
	return all
}

// Parameter returns the index into Symbols of a parameter. An empty elementID
// addresses the system's parameters. Inside an instance, the path may be split
// anywhere between elementID and key: "North" and "Wall.Ro.resistance" is
// "North.Wall.Ro" and "resistance".
//
// A store has one parameter for its initial value. Either of its keys finds it,
// so compare key with the symbol's Key to see which the document meant.
func (m *Model) Parameter(elementID, key string) (int, error) {
	path := join(elementID, ".", key)
	owner, key := "", path
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
		owner, key = path[:dot], path[dot+1:]
	}
	var keys, owners []string
	for i := range m.Symbols {
		s := &m.Symbols[i]
		switch {
		case s.Kind != ParameterSymbol:
		case s.OwnerID != owner:
			owners = append(owners, s.OwnerID)
		case s.Key == key, s.Element != None && slices.Contains(m.Elements[s.Element].Type.Aliases(key), s.Key):
			return i, nil
		default:
			keys = append(keys, s.Key)
		}
	}
	switch {
	case owner == "":
		return None, Errorf(Invalid, "The system has no parameter %s.%s", quote(key), cmp.Or(suggest(key, keys), " For an element's param, give its elementId."))
	case keys == nil:
		return None, Errorf(Invalid, "No element with parameters has the id %s.%s", quote(owner), suggest(owner, owners))
	}
	return None, Errorf(Invalid, "Element %s has no parameter %s; it has %s.", quote(owner), quote(key), strings.Join(keys[:min(len(keys), 20)], ", "))
}

func join(prefix, separator, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + separator + name
}
