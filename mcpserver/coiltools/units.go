package coiltools

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/excoil/properties"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
	"github.com/coilworks/coilworks/mcpserver"
)

// A translator stands between a client's units and a tool that knows only SI.
type translator struct {
	arguments *input.Plan
	verbatim  []string // as in [units.Terms]
}

func (translator) Widen(schema json.RawMessage) json.RawMessage { return units.Either(schema) }

func (t translator) Call(arguments json.RawMessage, run func(json.RawMessage) (any, error)) (any, error) {
	if len(arguments) > MaxCaseBytes {
		return nil, longCase()
	}
	if !bytes.Contains(arguments, []byte(`"IP"`)) && !units.MayHold(arguments) {
		return run(arguments)
	}
	arguments, terms := t.toSI(arguments)
	out, err := run(arguments)
	if err != nil {
		return nil, restate(err, terms)
	}
	switch out.(type) {
	case mcpserver.Text, mcpserver.Image:
		return out, nil
	}
	data, err := jsonv2.Marshal(out, jsonv2.Deterministic(true))
	if err != nil {
		return out, nil //nolint:nilerr // The server meets the same error, and reports it without quoting the result.
	}
	return written(terms.Write(data)), nil
}

func (t translator) toSI(arguments json.RawMessage) (json.RawMessage, *units.Terms) {
	var about struct {
		Module any `json:"module"`
		Fluid  any `json:"fluid"`
		Units  any `json:"units"`
	}
	_ = jsonv2.Unmarshal(arguments, &about, jsontext.AllowDuplicateNames(true)) // the tool refuses what cannot be read
	module, _ := about.Module.(string)
	fluid, _ := about.Fluid.(string)
	terms := new(units.Terms)
	if m, err := modules.Lookup(module); err == nil {
		terms = m.Terms(modules.SI)
		arguments = terms.ReadMember(arguments, "inputs", input.PlanOf(m.Input))
	} else if strings.EqualFold(strings.TrimSpace(fluid), properties.Air) {
		terms.Fluid = units.MoistAir
	}
	terms.IP, terms.Verbatim = about.Units == string(modules.IP), t.verbatim
	return terms.Read(arguments, t.arguments), terms
}

func restate(err error, terms *units.Terms) error {
	failure, ok := errors.AsType[*mcpserver.Error](err)
	if !ok || len(failure.Details) == 0 {
		return err
	}
	si := &excoil.Error{Code: excoil.Code(failure.Code)}
	for _, d := range failure.Details {
		si.Details = append(si.Details, excoil.Detail(d))
	}
	return ToolError(modules.Restate(si, terms))
}

// written is a result that is JSON already.
type written []byte

func (w written) AppendJSON(dst []byte) ([]byte, error) { return append(dst, w...), nil }
