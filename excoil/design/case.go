// Package design does the jobs that take many ratings: selection, batches, calibration and the search for circuits.
package design

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/parallel"
)

// Case is a module and its inputs, as a case file holds them.
type Case struct {
	Module string          `json:"module" check:"required,enum=dx_evap|dx_cond|chilled_water|hot_water|steam|dry_cooler" doc:"The kind of coil."`
	Inputs json.RawMessage `json:"inputs" check:"required" doc:"The coil and its conditions, as excoil_calculation_schema describes them for the module. An object, not a string."`
	Units  modules.Units   `json:"units,omitzero" check:"enum=SI|IP" doc:"The units of the results: SI (the default), or IP for inch-pound. Inputs may use either."`
}

// ParseCase reads a case file, whose inputs need not be complete. It fails with an [*excoil.Error].
func ParseCase(text []byte) (c Case, err error) {
	return c, fault.Of(input.Merge(input.Decode(text, &c), input.Check(&c))).Err()
}

// Calculate is [modules.Calculate] with its errors worded in the case's units. The result is in SI.
func Calculate(ctx context.Context, c Case) (*excoil.Result, error) {
	m, err := modules.Lookup(c.Module)
	if err != nil {
		return nil, err
	}
	terms := m.Terms(c.Units)
	result, err := modules.Calculate(ctx, c.Module, m.ToSI(c.Inputs, terms))
	return result, modules.Restate(err, terms)
}

// checked holds a request to its tags and fills its defaults.
func checked(request any) error {
	if err := fault.Of(input.Check(request)).Err(); err != nil {
		return err
	}
	input.Fill(request)
	return nil
}

// codeOf is empty for an error that is not a coil's.
func codeOf(err error) excoil.Code {
	if failure, ok := errors.AsType[*excoil.Error](err); ok {
		return failure.Code
	}
	return ""
}

// onEveryCore calls work for 0 to n−1, and fails as a coil does when the context ends first.
func onEveryCore(ctx context.Context, n int, work func(i int)) error {
	parallel.For(ctx, n, work)
	if err := ctx.Err(); err != nil {
		return excoil.Stopped(err)
	}
	return nil
}
