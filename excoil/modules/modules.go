// Package modules reaches the six coil modules by name, with their inputs as JSON.
package modules

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/drycooler"
	"github.com/coilworks/coilworks/excoil/dxcond"
	"github.com/coilworks/coilworks/excoil/dxevap"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/steam"
	"github.com/coilworks/coilworks/excoil/water"
	"github.com/coilworks/coilworks/internal/input"
)

// Module is one kind of coil.
type Module struct {
	Name    excoil.Module
	Summary string
	// Input is the struct that the module's inputs decode into.
	Input reflect.Type

	calculate func(context.Context, json.RawMessage) (*excoil.Result, error)
	validate  func(json.RawMessage) error
}

var table = []Module{
	define(excoil.DXEvaporator, "Direct-expansion evaporator", dxevap.Input{}, dxevap.Calculate, dxevap.Validate),
	define(excoil.DXCondenser, "Air-cooled condenser or R744 gas cooler", dxcond.Input{}, dxcond.Calculate, dxcond.Validate),
	define(excoil.ChilledWater, "Chilled-water or brine cooling coil", water.Input{Module: excoil.ChilledWater}, water.Calculate, water.Validate),
	define(excoil.HotWater, "Hot-water or brine heating coil", water.Input{Module: excoil.HotWater}, water.Calculate, water.Validate),
	define(excoil.Steam, "Steam heating coil", steam.Input{}, steam.Calculate, steam.Validate),
	define(excoil.DryCooler, "Dry cooler for water or brine", drycooler.Input{}, drycooler.Calculate, drycooler.Validate),
}

//go:embed examples/*.json
var examples embed.FS

// Example returns complete inputs that the module rates.
func (m Module) Example() json.RawMessage {
	example, _ := examples.ReadFile("examples/" + string(m.Name) + ".json") // a test reads each
	return example
}

// All returns the six modules.
func All() []Module { return slices.Clone(table) }

// Lookup finds a module by name. It fails with an [*excoil.Error].
func Lookup(name string) (Module, error) {
	names := make([]string, 0, 6)
	for _, m := range table {
		if string(m.Name) == name {
			return m, nil
		}
		names = append(names, string(m.Name))
	}
	message := fmt.Sprintf("%.60q is not one of %s", name, strings.Join(names, ", "))
	if likely := input.Suggest(name, names); likely != "" {
		message += "; did you mean " + likely + "?"
	}
	return Module{}, excoil.Errorf(excoil.UnsupportedModule, "module", "%s", message)
}

// Calculate runs a module on its inputs, any of which may be in inch-pound
// units. The result is in SI; [Marshal] writes it in either. It fails with an [*excoil.Error].
func Calculate(ctx context.Context, module string, inputs json.RawMessage) (*excoil.Result, error) {
	m, err := Lookup(module)
	if err != nil {
		return nil, err
	}
	return inAnyUnits(m, inputs, func(si json.RawMessage) (*excoil.Result, error) { return m.calculate(ctx, si) })
}

// Validate lists every fault that [Calculate] would refuse the inputs for, without calculating.
func Validate(module string, inputs json.RawMessage) error {
	m, err := Lookup(module)
	if err != nil {
		return err
	}
	_, err = inAnyUnits(m, inputs, func(si json.RawMessage) (*excoil.Result, error) { return nil, m.validate(si) })
	return err
}

func define[In any](name excoil.Module, summary string, blank In,
	calculate func(context.Context, In) (*excoil.Result, error), validate func(In) error,
) Module {
	decode := func(inputs json.RawMessage) (In, error) {
		in := blank
		if problems := input.Decode(inputs, &in); problems != nil {
			return in, undecodable{refusal(problems, input.Check(&in), validate(in))}
		}
		return in, nil
	}
	return Module{
		Name: name, Summary: summary, Input: reflect.TypeFor[In](),
		calculate: func(ctx context.Context, inputs json.RawMessage) (*excoil.Result, error) {
			in, err := decode(inputs)
			if err != nil {
				return nil, err
			}
			return calculate(ctx, in)
		},
		validate: func(inputs json.RawMessage) error {
			in, err := decode(inputs)
			if err != nil {
				return err
			}
			return validate(in)
		},
	}
}

// refusal joins what decoding found to what is wrong with the rest, less what follows from the former.
func refusal(decoding, tagged []input.Problem, validation error) error {
	var others []input.Problem
	if invalid, ok := errors.AsType[*excoil.Error](validation); ok {
		for _, d := range invalid.Details[len(tagged):] { // a module lists the tags' problems first
			others = append(others, input.Problem{Field: d.Field, Message: d.Message})
		}
	}
	return fault.Of(input.Merge(decoding, slices.Concat(tagged, others))).Err()
}
