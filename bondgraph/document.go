// Package bondgraph reads, checks and flattens bond graphs in the BGIF format.
//
// [Parse] gives a [Document], which keeps all that the JSON held and may be
// incomplete, as a drawing in progress is. [Document.Flatten] checks it, expands
// its subsystems and resolves its names, and gives the [Model] that package
// equations compiles and package sim runs.
package bondgraph

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// Version is the version of BGIF that this package writes. It reads any 1.x.
const Version = "1.0.0"

// A Document is a BGIF document. In it and its parts, Extra holds the members
// that this package does not know, as a JSON object.
type Document struct {
	Version    string         `json:"bgifVersion"`
	Components []Component    `json:"components"` // what its subsystems are instances of
	Systems    []System       `json:"systems"`    // the first is the root
	Extra      jsontext.Value `json:",embed"`

	Layout       jsontext.Value `json:"-"` // from the wrapper
	WrapperExtra jsontext.Value `json:"-"` // the wrapper's other members
}

// Root returns the system that is the model, or an empty one if there is none.
func (d *Document) Root() *System {
	if len(d.Systems) == 0 {
		return &System{}
	}
	return &d.Systems[0]
}

// A Wrapper is a document as an editor saves it.
type Wrapper struct {
	BGIF   *Document      `json:"bgif"`
	Layout jsontext.Value `json:"layout,omitzero"` // an editor's own, and not read
	Extra  jsontext.Value `json:",embed"`
}

// Wrapper returns d with its layout, ready to marshal. A Document alone marshals bare.
func (d *Document) Wrapper() Wrapper { return Wrapper{d, d.Layout, d.WrapperExtra} }

// A System is a whole model.
type System struct {
	ID         string    `json:"id,omitzero"`
	Name       string    `json:"name,omitzero"`
	Elements   []Element `json:"elements"`
	Bonds      []Bond    `json:"bonds"`
	Simulation *Defaults `json:"simulation,omitzero"`
	Declarations
	Extra jsontext.Value `json:",embed"`
}

// Level returns the graph and the declarations of the system, in the form that a component has them.
func (s *System) Level() *Component {
	return &Component{Name: s.Name, Elements: s.Elements, Bonds: s.Bonds, Declarations: s.Declarations}
}

// A Component defines a subsystem.
type Component struct {
	ID          string                `json:"id"`
	Name        string                `json:"name,omitzero"`
	Library     string                `json:"library,omitzero"` // the name of the one that it came from
	Group       string                `json:"group,omitzero"`   // its heading in a palette
	Description string                `json:"description,omitzero"`
	SVGIcon     string                `json:"svgIcon,omitzero"` // as it was given, and so not safe to show
	Ports       []Port                `json:"ports,omitzero"`   // where they are drawn
	Elements    []Element             `json:"innerElements,omitzero"`
	Bonds       []Bond                `json:"innerBonds,omitzero"`
	PortMap     map[string]PortTarget `json:"portMap,omitzero"` // where they lead, by their ids
	Declarations
	Extra jsontext.Value `json:",embed"`
}

// Declarations are the names that a system or a component defines.
type Declarations struct {
	Parameters Params  `json:"parameters,omitzero"` // which an instance may override
	Signals    Params  `json:"signals,omitzero"`    // variables, each given by an expression
	States     []State `json:"states,omitzero"`
}

// A State is a controller's state, with der as its rate of change.
type State struct {
	Name    string         `json:"name"`
	Initial jsontext.Value `json:"initial,omitzero"` // a number or an expression; nil for 0
	Der     jsontext.Value `json:"der,omitzero"`     // a number or an expression
	Extra   jsontext.Value `json:",embed"`
}

// A Type is a kind of element.
type Type string

// The types of element.
const (
	R         Type = "R"
	C         Type = "C"
	I         Type = "I"
	Se        Type = "Se"
	Sf        Type = "Sf"
	TF        Type = "TF"
	GY        Type = "GY"
	Zero      Type = "0"
	One       Type = "1"
	Subsystem Type = "subsystem"
)

// IsJunction reports whether t is a 0- or a 1-junction.
func (t Type) IsJunction() bool { return t == Zero || t == One }

// IsSource reports whether t is an Se or an Sf.
func (t Type) IsSource() bool { return t == Se || t == Sf }

// IsStore reports whether t is a C or an I.
func (t Type) IsStore() bool { return t == C || t == I }

// IsOnePort reports whether an element of type t takes exactly one bond.
func (t Type) IsOnePort() bool { return t == R || t.IsStore() || t.IsSource() }

// An Element is a node of the graph.
type Element struct {
	ID          string         `json:"id"`
	Type        Type           `json:"type"`
	Label       string         `json:"label,omitzero"`       // the ID stands in for an empty one
	ComponentID string         `json:"componentId,omitzero"` // of a subsystem
	X           *float64       `json:"x,omitzero"`           // of its centre, in px
	Y           *float64       `json:"y,omitzero"`           // downward
	Width       *float64       `json:"width,omitzero"`       // of a subsystem's box, in px
	Height      *float64       `json:"height,omitzero"`
	Ports       []Port         `json:"ports,omitzero"`  // an editor's; a subsystem has those of its component
	Params      Params         `json:"params,omitzero"` // of a subsystem: its overrides
	Extra       jsontext.Value `json:",embed"`
}

func (e *Element) label() string { return cmp.Or(e.Label, e.ID) }

// A Port is a place on an outline where bonds attach.
type Port struct {
	ID     string         `json:"id"`
	Side   string         `json:"side,omitzero"`   // left, right, top or bottom
	Offset *float64       `json:"offset,omitzero"` // along the side, from 0 to 1
	Extra  jsontext.Value `json:",embed"`
}

// A PortTarget is the inner element that a component's port leads to.
type PortTarget struct {
	ElementID string         `json:"elementId"`
	PortID    string         `json:"portId,omitzero"` // if that element is a subsystem
	Extra     jsontext.Value `json:",embed"`
}

// A Bond carries positive power from one element to another.
type Bond struct {
	ID           string         `json:"id,omitzero"`
	From         string         `json:"fromElementId"`
	FromPort     string         `json:"fromPortId,omitzero"` // needed at a subsystem, as ToPort is
	To           string         `json:"toElementId"`
	ToPort       string         `json:"toPortId,omitzero"`
	CausalStroke string         `json:"causalStroke,omitzero"` // none, from or to: a preference
	Extra        jsontext.Value `json:",embed"`
}

// A Config says how to simulate. What it leaves out comes from the system's own
// config, and then from the defaults.
type Config struct {
	StartTime *float64 `json:"startTime,omitzero" doc:"Start of the run in seconds. Default: 0."`
	EndTime   *float64 `json:"endTime,omitzero" doc:"End of the run in seconds. Default: 10 s after the start."`
	StepSize  *float64 `json:"stepSize,omitzero" check:"gt=0" doc:"Spacing of the output samples, not the integration step. Default: 1/500 of the run."`
	Solver    string   `json:"solver,omitzero" check:"enum=auto|bdf1|bdf2" doc:"auto picks the best method for the model; bdf1 and bdf2 are error-controlled BDF of that order. Default: auto."`
	Tolerance *float64 `json:"tolerance,omitzero" check:"gt=0,lt=1" doc:"Error allowed in a step, relative to the size of each state. Default: 1e-8."`
	Outputs   []string `json:"outputs,omitzero" doc:"Variables to return, such as q_C1 or e_R1. Default: all."`
}

// Defaults are a system's own config.
type Defaults struct {
	Config
	Extra jsontext.Value `json:",embed"`
}
