package design

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/internal/given"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
)

// A draft is a case whose inputs, under their SI names, can be changed by dotted path.
type draft struct {
	module string
	inputs input.Tree
	terms  *units.Terms
}

// newDraft decodes a case that need not be complete.
func newDraft(c Case) (draft, error) {
	m, err := modules.Lookup(c.Module)
	if err != nil {
		return draft{}, err
	}
	d := draft{module: c.Module, terms: m.Terms(c.Units)}
	inputs := m.ToSI(c.Inputs, d.terms)
	if d.inputs = input.ParseTree(inputs); d.inputs == nil {
		problems := input.Decode(inputs, reflect.New(m.Input).Interface())
		return draft{}, cmp.Or[error](modules.Restate(fault.Of(problems).Err(), d.terms), excoil.Errorf(excoil.InvalidInput, "inputs", "must be an object"))
	}
	return d, nil
}

// with returns the draft with one input set, or for a nil value removed.
func (d draft) with(path string, value any) draft {
	d.inputs = d.inputs.With(path, value)
	return d
}

func (d draft) without(paths ...string) draft {
	d.inputs = d.inputs.Without(paths...)
	return d
}

func (d draft) has(path string) bool { return d.inputs.Get(path) != nil }

// number returns the input at a path, if it is a number.
func (d draft) number(path string) (float64, bool) { return numberOf(d.inputs.Get(path)) }

// text returns the input at a path as a string, which is empty if there is none.
func (d draft) text(path string) string {
	if value := d.inputs.Get(path); value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// numberOf reads a number of any Go type.
func numberOf(value any) (float64, bool) {
	if text, ok := value.(json.Number); ok {
		x, err := text.Float64()
		return x, err == nil
	}
	switch v := reflect.ValueOf(value); {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

// dimensions gives those that the choice of circuits rests on. Any that are bad are 0, and the rating will name them.
func (d draft) dimensions() excoil.Geometry {
	number := func(name string) float64 {
		x, _ := d.number("geometry." + name)
		return min(max(x, 0), 1000)
	}
	g := excoil.Pattern(d.text("geometry.tube_pattern")).Geometry()
	g.TubeOD, g.PitchTransverse = cmp.Or(number("tube_od_m"), g.TubeOD), cmp.Or(number("pitch_transverse_m"), g.PitchTransverse)
	g.Rows, g.TubesPerRow, g.TubeLength = int(number("rows")), int(number("tubes_per_row")), number("tube_length_m")
	if g.TubesPerRow == 0 && g.PitchTransverse > 0 {
		g.TubesPerRow = min(excoil.TubesIn(number("fin_height_m"), g.PitchTransverse), 1000)
	}
	return g
}

// liquid returns the water or brine of a valid draft.
func (d draft) liquid(group string) (*fluid.Liquid, error) {
	percent, _ := d.number(group + ".glycol_pct")
	liquid, _, err := given.Liquid(excoil.Glycol{Percent: &percent, Type: d.text(group + ".glycol_type"), Basis: d.text(group + ".glycol_basis")})
	return liquid, err
}

func (d draft) calculate(ctx context.Context) (*excoil.Result, error) {
	inputs, err := d.inputs.JSON()
	if err != nil {
		return nil, err
	}
	return modules.Calculate(ctx, d.module, inputs)
}

func (d draft) validate() error {
	inputs, err := d.inputs.JSON()
	if err != nil {
		return err
	}
	return modules.Validate(d.module, inputs)
}

// checkFixed lists the faults of single fields that will not vary, which would fail every calculation.
func (d draft) checkFixed(varies func(path string) bool) error {
	m, _ := modules.Lookup(d.module) // newDraft has found it
	inputs, err := d.inputs.JSON()
	if err != nil {
		return err
	}
	refused, ok := errors.AsType[*excoil.Error](modules.Validate(d.module, inputs))
	if !ok {
		return nil
	}
	in := reflect.New(m.Input).Interface()
	return fault.Of(slices.DeleteFunc(input.Merge(input.Decode(inputs, in), input.Check(in)), func(p input.Problem) bool {
		// A module forgives some spellings that its tags do not.
		return varies(p.Field) || !slices.ContainsFunc(refused.Details, func(d excoil.Detail) bool { return d.Field == p.Field })
	})).Err()
}
