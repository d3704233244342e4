package bondtools

import (
	"cmp"
	"context"
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

func (o Options) linearTools() []mcpserver.Tool {
	return []mcpserver.Tool{
		modelTool(o, mcpserver.Info{
			Name:        "linearize",
			Description: "Gives the state-space matrices A, B, C and D of a bond graph for small deviations from an operating point.",
			Calculation: true,
		}, linearize),
		modelTool(o, mcpserver.Info{
			Name: "analyze_frequency",
			Description: "Linearises a bond graph, and gives its poles and stability. With inputs and outputs it also gives " +
				"the Bode magnitude and phase of each pair, and its gain and phase margins.",
			Calculation: true,
		}, analyzeFrequency),
	}
}

type linearRequest struct {
	document
	OperatingPoint json.RawMessage  `json:"operatingPoint" check:"types=string|object" doc:"\"initial\" (the default), \"auto\" to simulate until the model is at rest, or an object of values by state name."`
	Inputs         []sim.Input      `json:"inputs" doc:"Params, most often of sources, to use as inputs."`
	Outputs        []string         `json:"outputs" doc:"Variables to use as outputs."`
	Perturbation   float64          `json:"perturbation" check:"gt=0" doc:"A step for central differences, relative for a state above 1. Without it the derivatives are exact."`
	Config         bondgraph.Config `json:"config" doc:"Overrides the model's own settings for the run of \"auto\"."`
}

func (in linearRequest) linearization() (sim.Linearization, error) {
	l := sim.Linearization{Inputs: in.Inputs, Outputs: in.Outputs, Perturbation: in.Perturbation, Config: in.Config}
	switch string(in.OperatingPoint) {
	case "", `"initial"`:
	case `"auto"`:
		l.Settle = true
	default:
		if jsonv2.Unmarshal(in.OperatingPoint, &l.States) != nil {
			return l, bondgraph.Errorf(bondgraph.Invalid, `operatingPoint: must be "initial", "auto" or an object of numbers, not %.60s`, in.OperatingPoint)
		}
	}
	return l, nil
}

func linearize(ctx context.Context, m *bondgraph.Model, in linearRequest) (*sim.StateSpace, error) {
	l, err := in.linearization()
	if err != nil {
		return nil, err
	}
	return sim.Linearize(ctx, m, l)
}

type frequencyRequest struct {
	linearRequest
	Frequencies json.RawMessage `json:"frequencies" check:"types=array|object" doc:"In rad/s: a list, or {start, stop, points, scale}, by default with 100 points on the scale \"log\" and not \"linear\". Default: a decade beyond the poles on each side."`
}

// frequencyList and frequencySpan are the two forms of the argument.
type frequencyList struct {
	Frequencies []float64 `json:"frequencies" check:"min=0"`
}

type frequencySpan struct {
	Frequencies struct {
		Start  *float64 `json:"start" check:"required,min=0"`
		Stop   *float64 `json:"stop" check:"required,min=0"`
		Points int      `json:"points" check:"min=1,limit=4096"`
		Scale  string   `json:"scale" check:"enum=log|linear"`
	} `json:"frequencies" check:"required"`
}

func (in frequencyRequest) frequencies() ([]float64, error) {
	decode := func(into any) error {
		text := []byte(`{"frequencies":` + string(in.Frequencies) + `}`)
		if problems := input.Merge(input.Decode(text, into), input.Check(into)); problems != nil {
			return bondgraph.Errorf(bondgraph.Invalid, "%s", problems[0])
		}
		return nil
	}
	if len(in.Frequencies) == 0 {
		return nil, nil
	}
	if in.Frequencies[0] == '[' {
		var list frequencyList
		err := decode(&list)
		return list.Frequencies, err
	}
	var span frequencySpan
	if err := decode(&span); err != nil {
		return nil, err
	}
	f := span.Frequencies
	return sim.Range{Min: f.Start, Max: f.Stop, N: cmp.Or(f.Points, 100), Scale: cmp.Or(f.Scale, "log")}.Values()
}

func analyzeFrequency(ctx context.Context, m *bondgraph.Model, in frequencyRequest) (*sim.FrequencyAnalysis, error) {
	frequencies, err := in.frequencies()
	if err != nil {
		return nil, err
	}
	l, err := in.linearization()
	if err != nil {
		return nil, err
	}
	return sim.AnalyzeFrequency(ctx, m, l, frequencies)
}
