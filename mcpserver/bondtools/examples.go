package bondtools

import (
	"context"
	"encoding/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/catalog"
	"github.com/coilworks/coilworks/mcpserver"
)

func (Options) exampleTools() []mcpserver.Tool {
	return []mcpserver.Tool{
		tool(mcpserver.Info{
			Name:        "list_examples",
			Description: "Lists the built-in bond graphs, with what each one teaches and how it is simulated by default.",
		}, listExamples),
		tool(mcpserver.Info{
			Name:        "get_example",
			Description: "Gives a built-in bond graph. Its bgif field is what the other tools take.",
		}, getExample),
	}
}

type exampleList struct {
	Examples []exampleSummary `json:"examples"`
}

type exampleSummary struct {
	Name              string           `json:"name"`
	Description       string           `json:"description"`
	ElementCount      int              `json:"elementCount"`
	DefaultSimulation bondgraph.Config `json:"defaultSimulation"`
}

func summarize(e catalog.Example) (exampleSummary, error) {
	d, err := bondgraph.Parse(e.JSON(), bondgraph.Limits{})
	if err != nil {
		return exampleSummary{}, err
	}
	root := d.Root()
	return exampleSummary{e.Name, e.Description, len(root.Elements), root.Simulation.Config}, nil
}

func listExamples(context.Context, struct{}) (list exampleList, err error) {
	for _, e := range catalog.Examples() {
		summary, err := summarize(e)
		if err != nil {
			return list, err
		}
		list.Examples = append(list.Examples, summary)
	}
	return list, nil
}

type exampleChoice struct {
	Name string `json:"name" check:"required" doc:"The name exactly as list_examples gives it."`
}

type example struct {
	Name              string           `json:"name"`
	BGIF              json.RawMessage  `json:"bgif" doc:"The document in its {bgif, layout} wrapper."`
	DefaultSimulation bondgraph.Config `json:"defaultSimulation"`
}

func getExample(_ context.Context, choice exampleChoice) (example, error) {
	e, err := catalog.FindExample(choice.Name)
	if err != nil {
		return example{}, err
	}
	summary, err := summarize(e)
	return example{e.Name, e.JSON(), summary.DefaultSimulation}, err
}
