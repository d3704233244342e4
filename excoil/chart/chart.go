// Package chart draws a rated coil: the air's process on a psychrometric chart, the circuits
// seen from the coil's end, profiles along a circuit, and the path on a P-h chart.
//
// [Rate] calculates a case once, and [Coil.Draw] gives any of its pictures as PNG or SVG.
package chart

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/excoil/refrigerant"
	"github.com/coilworks/coilworks/internal/input"
)

// Kind is one of the four pictures.
type Kind string

// The kinds of picture.
const (
	// Psychrometric is the air's process, row by row.
	Psychrometric Kind = "psychrometric"
	// Circuits is the coil seen from the end with the inlet header.
	Circuits Kind = "circuits"
	// Profile is the temperatures, pressure and quality or duty along one circuit.
	Profile Kind = "profile"
	// PH is the path of a refrigerant or steam on a pressure-enthalpy chart.
	PH Kind = "ph"
)

// Coloring is what the colours of the tubes stand for.
type Coloring string

// The colourings.
const (
	Temperature Coloring = "temperature"
	Quality     Coloring = "quality"
)

// Format is the encoding of a picture.
type Format string

// The formats.
const (
	PNG Format = "png"
	SVG Format = "svg"
)

// Options choose a picture. Only Kind is required.
type Options struct {
	Kind    Kind     `json:"kind" check:"required,enum=psychrometric|circuits|profile|ph" doc:"psychrometric: the air's process. circuits: the tubes and bends, seen from the coil's end. profile: temperatures and pressure along one circuit. ph: the path of a refrigerant or steam on a pressure-enthalpy chart."`
	Circuit int      `json:"circuit,omitzero" check:"min=1" doc:"The circuit that profile and ph follow and that circuits picks out, counted from 1 as in results.circuits. Default: the first, with none picked out."`
	ColorBy Coloring `json:"color_by,omitzero" check:"enum=temperature|quality" doc:"What colours the tubes in circuits. Default: quality where the fluid changes phase, otherwise temperature."`
	Format  Format   `json:"format,omitzero" check:"enum=png|svg" doc:"png (the default) gives an image, and svg its text."`
	Width   int      `json:"width,omitzero" check:"min=320,limit=1600" doc:"In pixels. The default suits the picture."`
	Height  int      `json:"height,omitzero" check:"min=320,limit=1600" doc:"In pixels. The default suits the picture."`
}

// A Coil is a calculated case. Its pictures may be drawn in parallel.
type Coil struct {
	// Result holds the state of every tube. Treat it as read only.
	Result *excoil.Result

	table *fluid.Table // nil for a liquid
	name  string       // of the fluid
	pipes
	measures
}

// Rate calculates a case in any mode. Its pictures are labelled in the case's units.
// It fails with an [*excoil.Error].
func Rate(ctx context.Context, c design.Case) (*Coil, error) {
	if tree := input.ParseTree(c.Inputs); tree != nil { // the rating refuses any other
		c.Inputs, _ = tree.With("solver.tube_states", true).JSON() // what was just read can be written
	}
	result, err := design.Calculate(ctx, c)
	if err != nil {
		return nil, err
	}
	m, _ := modules.Lookup(c.Module) // it has just rated
	var given struct {
		Circuitry excoil.Circuitry `json:"circuitry"`
		Ref       struct {
			Refrigerant string `json:"refrigerant"`
		} `json:"ref"`
	}
	if err := json.Unmarshal(c.Inputs, &given); err != nil {
		return nil, err
	}
	coil := &Coil{Result: result, name: "Liquid", measures: newMeasures(m.Terms(c.Units))}
	if r, err := refrigerant.Lookup(given.Ref.Refrigerant); err == nil {
		coil.table, coil.name = r.Table(), r.Name
	} else if m.Name == excoil.Steam {
		coil.table, coil.name = fluid.Steam(), "Steam"
	}
	coil.pipes, err = tracePipes(&result.Results, given.Circuitry)
	return coil, err
}

type picture interface {
	PNG() ([]byte, error)
	SVG() ([]byte, error)
}

// Draw returns one picture. Options that do not suit the coil are an [*excoil.Error].
func (c *Coil) Draw(o Options) ([]byte, error) {
	if err := c.check(o); err != nil {
		return nil, err
	}
	var p picture
	switch o.Kind {
	case Psychrometric:
		p = c.psychrometric(o)
	case Circuits:
		p = c.endView(o)
	case Profile:
		p = c.profile(o)
	case PH:
		p = c.pressureEnthalpy(o)
	}
	if o.Format == SVG {
		return p.SVG()
	}
	return p.PNG()
}

func (c *Coil) check(o Options) error {
	found := fault.Of(input.Check(&o))
	if n := len(c.Result.Results.Circuits); o.Circuit > n {
		found.Add(excoil.InvalidInput, "circuit", "is %d, but the coil has only %d", o.Circuit, n)
	}
	if c.table == nil && o.Kind == PH {
		found.Add(excoil.InvalidInput, "kind", "ph needs a refrigerant or steam, and %s has a liquid in its tubes; profile shows a liquid's temperature and pressure", c.Result.Module)
	}
	if o.ColorBy == Quality && !c.changesPhase() {
		found.Add(excoil.InvalidInput, "color_by", "cannot be quality, since the fluid in this coil does not change phase")
	}
	return found.Err()
}

// changesPhase is false for a liquid and for a gas cooler.
func (c *Coil) changesPhase() bool {
	return c.table != nil && c.Result.Results.Tube.POut < c.table.PCritical
}

// circuit is the index of the circuit to follow.
func (o Options) circuit() int { return cmp.Or(o.Circuit, 1) - 1 }
