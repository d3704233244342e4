// Package coiltools offers coil ratings, fluid properties and saved projects as MCP tools.
package coiltools

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/excoil/properties"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/schema"
	"github.com/coilworks/coilworks/mcpserver"
)

// ScopeCalculate is the permission that the tools of [All] need.
const ScopeCalculate mcpserver.Scope = "mcp:calculate"

// MaxCaseBytes bounds a tool's arguments, less the columns of a batch.
const MaxCaseBytes = 1 << 20

func longCase() error {
	return &mcpserver.Error{Code: mcpserver.CodeLimitExceeded, Message: fmt.Sprintf("the case exceeds the limit of %d MiB", MaxCaseBytes>>20)}
}

// Instructions introduce the tools to a client's model, for [mcpserver.Options].
const Instructions = "Rates and sizes finned-tube coils. Read excoil_usage_rules first, then excoil_calculation_schema " +
	"for the module. Ask the user for missing inputs, and never invent them."

// All returns the tools that need no storage; [Projects] returns the others.
func All() []mcpserver.Tool {
	return []mcpserver.Tool{
		bareTool(mcpserver.Info{
			Name:        "excoil_usage_rules",
			Description: "Gives the rules for using the coil tools, and lists the modules. Read it before the first calculation.",
		}, usageRules),
		bareTool(mcpserver.Info{
			Name:        "excoil_calculation_schema",
			Description: "Gives the JSON Schema of a module's inputs, with units, defaults and choices, and a complete example of them.",
		}, calculationSchema),
		tool(mcpserver.Info{
			Name: "excoil_refrigerants",
			Description: "Lists the refrigerants with the ranges of their property data, their glide at a dew point of 0 °C, " +
				"ASHRAE 34 safety class and 100-year GWP.",
		}, refrigerants),
		Calculate(),
		Select(),
		OptimizeCircuits(),
		Plot(),
		batchTool(),
		ToBGIF(),
		tool(mcpserver.Info{
			Name:        "excoil_validate",
			Description: "Checks a case without calculating it, and lists every missing or bad field. A valid case can still have no solution.",
		}, validate),
		tool(mcpserver.Info{
			Name:        "excoil_properties",
			Description: "Gives one state of a refrigerant, steam, water, a glycol brine or moist air, from the data that the ratings use.",
		}, lookUp),
	}
}

// Calculate returns the tool excoil_calculate alone.
func Calculate() mcpserver.Tool {
	return tool(mcpserver.Info{
		Name: "excoil_calculate",
		Description: "Rates or sizes a finned-tube coil, tube by tube: duty, leaving states, pressure drops and each circuit's share. " +
			"Report its warnings, notes and assumptions with the result. An error lists every field at fault.",
		Calculation: true,
	}, calculate)
}

// tool makes a tool of a function that knows only SI. Its arguments may come in
// any units, and its JSON result goes out in those that they ask for.
func tool[In, Out any](info mcpserver.Info, f func(context.Context, In) (Out, error)) mcpserver.Tool {
	return bareTool(info, f).Translated(translator{arguments: input.PlanOf(reflect.TypeFor[In]())})
}

// bareTool gives a function the scope, and lets the client read its coil errors. It converts no units.
func bareTool[In, Out any](info mcpserver.Info, f func(context.Context, In) (Out, error)) mcpserver.Tool {
	info.Scope = ScopeCalculate
	return mcpserver.NewTool(info, func(ctx context.Context, _ mcpserver.Principal, in In) (Out, error) {
		out, err := f(ctx, in)
		return out, ToolError(err)
	})
}

// ToolError returns an [*excoil.Error] as an [*mcpserver.Error], and any other error as it is.
func ToolError(err error) error {
	if e, ok := errors.AsType[*excoil.Error](err); ok {
		return &mcpserver.Error{Code: string(e.Code), Message: e.Message, Details: details(e)}
	}
	return err
}

func details(e *excoil.Error) (list []mcpserver.Detail) {
	for _, d := range e.Details {
		list = append(list, mcpserver.Detail(d))
	}
	return list
}

type unitsChoice struct {
	Units modules.Units `json:"units,omitzero" check:"enum=SI|IP" doc:"The units of the results: SI (the default), or IP for inch-pound. Inputs may use either."`
}

type moduleChoice struct {
	Module string `json:"module" check:"required,enum=dx_evap|dx_cond|chilled_water|hot_water|steam|dry_cooler" doc:"The kind of coil."`
	unitsChoice
}

// Amend tells a kind of coil that is not offered from a misspelt one.
func (c moduleChoice) Amend(refusal *mcpserver.Error) {
	if c.Module == shellTube {
		refusal.Code = string(excoil.UnsupportedModule)
	}
}

type coilCase design.Case

// Amend adds the faults of the inputs to those of the arguments around them.
func (c coilCase) Amend(refusal *mcpserver.Error) {
	moduleChoice{Module: c.Module}.Amend(refusal)
	if c.Inputs == nil {
		return
	}
	if e, ok := errors.AsType[*excoil.Error](modules.Validate(c.Module, c.Inputs)); ok && e.Code != excoil.UnsupportedModule {
		refusal.Message += "; " + e.Message
		refusal.Details = append(refusal.Details, details(e)...)
		if e.Code == excoil.LimitExceeded {
			refusal.Code = mcpserver.CodeLimitExceeded
		}
	}
}

func calculate(ctx context.Context, c coilCase) (*excoil.Result, error) {
	return modules.Calculate(ctx, c.Module, c.Inputs)
}

type verdict struct {
	Valid   bool            `json:"valid"`
	Details []excoil.Detail `json:"details"`
}

func validate(_ context.Context, c coilCase) (verdict, error) {
	err := modules.Validate(c.Module, c.Inputs)
	if e, ok := errors.AsType[*excoil.Error](err); ok {
		return verdict{Details: e.Details}, nil
	}
	return verdict{Valid: true}, err
}

//go:embed rules.txt
var rules string

type guide struct {
	Rules   []string          `json:"rules"`
	Modules map[string]string `json:"modules"`
}

func usageRules(context.Context, struct{}) (guide, error) {
	g := guide{Rules: strings.Split(strings.TrimSpace(rules), "\n"), Modules: map[string]string{}}
	for _, m := range modules.All() {
		g.Modules[string(m.Name)] = m.Summary
	}
	return g, nil
}

type form struct {
	Module  string          `json:"module"`
	Summary string          `json:"summary"`
	Schema  json.RawMessage `json:"schema"`
	Example json.RawMessage `json:"example"`
}

func calculationSchema(_ context.Context, choice moduleChoice) (form, error) {
	m, err := modules.Lookup(choice.Module)
	if err != nil {
		return form{}, err
	}
	terms := m.Terms(choice.Units)
	return form{Module: choice.Module, Summary: m.Summary, Schema: terms.Schema(schema.Of(m.Input)), Example: terms.Write(m.Example())}, nil
}

type catalogue struct {
	Refrigerants []properties.Refrigerant `json:"refrigerants"`
}

func refrigerants(context.Context, unitsChoice) (catalogue, error) {
	return catalogue{properties.Refrigerants()}, nil
}

type query struct {
	properties.Query
	unitsChoice
}

func lookUp(_ context.Context, q query) (*properties.State, error) {
	return properties.Lookup(q.Query)
}
