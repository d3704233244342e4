package bondtools

import (
	"context"
	"errors"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/equations/units"
	"github.com/coilworks/coilworks/mcpserver"
)

func (o Options) checkTools() []mcpserver.Tool {
	return []mcpserver.Tool{
		tool(mcpserver.Info{
			Name:        "validate_bgif",
			Description: "Checks a document's structure, params and names without simulating it. A fault is reported as valid: false, not as a tool error.",
		}, o.validate),
		modelTool(o, mcpserver.Info{
			Name: "analyze_causality",
			Description: "Assigns causality, and gives each bond's stroke and variable names, the independent states, " +
				"the stores in derivative causality, the algebraic loops, the DAE index, and what makes a model ill-posed.",
			Calculation: true,
		}, analyzeCausality),
		modelTool(o, mcpserver.Info{
			Name: "check_units",
			Description: "Infers the physical domain and the units of every element and bond from params.domain, <key>_unit strings and labels. " +
				"Finds domains that meet at a junction, a misplaced GY or TF, and units that do not fit or are not SI.",
		}, checkUnits),
	}
}

type validation struct {
	document
	Analyze bool `json:"analyze" doc:"Also give a summary of analyze_causality."`
}

type verdict struct {
	Valid          bool              `json:"valid"`
	Error          string            `json:"error,omitzero" doc:"The first fault of a document that is not valid."`
	ModelID        string            `json:"modelId,omitzero"`
	ModelName      string            `json:"modelName,omitzero"`
	ElementCount   *int              `json:"elementCount,omitzero" doc:"In the root system."`
	BondCount      *int              `json:"bondCount,omitzero" doc:"In the root system."`
	SubsystemCount *int              `json:"subsystemCount,omitzero" doc:"Components that the document defines."`
	Warnings       []string          `json:"warnings,omitempty"`
	Analysis       *causalitySummary `json:"analysis,omitzero"`
}

type causalitySummary struct {
	WellPosed           bool       `json:"wellPosed"`
	States              []string   `json:"states"`
	DerivativeCausality []string   `json:"derivativeCausality"`
	AlgebraicLoops      [][]string `json:"algebraicLoops"`
	DAEIndex            int        `json:"daeIndex"`
	Problems            []string   `json:"problems"`
}

func (o Options) validate(ctx context.Context, in validation) (verdict, error) {
	var m *bondgraph.Model
	d, err := bondgraph.Parse(in.BGIF, o.Limits)
	if err == nil {
		m, err = d.Flatten(o.Limits)
	}
	if fault, ok := errors.AsType[*bondgraph.Error](err); ok {
		return verdict{Error: fault.Message}, nil
	} else if err != nil {
		return verdict{}, err
	}
	root := d.Root()
	v := verdict{
		Valid: true, ModelID: m.ID, ModelName: m.Name, Warnings: m.Warnings,
		ElementCount: new(len(root.Elements)), BondCount: new(len(root.Bonds)), SubsystemCount: new(len(d.Components)),
	}
	if in.Analyze {
		c, err := equations.Analyze(ctx, m)
		if err != nil {
			return verdict{}, err
		}
		v.Analysis = &causalitySummary{c.WellPosed, c.States, c.DerivativeCausality, c.AlgebraicLoops, c.DAEIndex, c.Problems}
	}
	return v, nil
}

func analyzeCausality(ctx context.Context, m *bondgraph.Model, _ document) (*equations.Causality, error) {
	return equations.Analyze(ctx, m)
}

type unitCheck struct {
	document
	Strict bool `json:"strict" doc:"Report findings as errors, which make ok false, and not as warnings."`
}

func checkUnits(_ context.Context, m *bondgraph.Model, in unitCheck) (*units.Report, error) {
	return units.Check(m, in.Strict), nil
}
