package coiltools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/schema/schematest"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

var (
	tools    = coiltools.All()
	operator = mcpserver.Operator(tools)
)

func named(name string) mcpserver.Tool {
	return tools[slices.IndexFunc(tools, func(t mcpserver.Tool) bool { return t.Name == name })]
}

func call[Out any](t *testing.T, tool, arguments string) (out Out) {
	t.Helper()
	result, err := named(tool).Call(t.Context(), operator, json.RawMessage(arguments))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(result.Data, &out))
	return out
}

func refusal(ctx context.Context, t *testing.T, tool, arguments string) (e *mcpserver.Error) {
	t.Helper()
	_, err := named(tool).Call(ctx, operator, json.RawMessage(arguments))
	require.ErrorAs(t, err, &e)
	return e
}

func exampleCase(tb testing.TB, module excoil.Module) string {
	tb.Helper()
	data, err := os.ReadFile("../../examples/cases/" + string(module) + ".json")
	require.NoError(tb, err)
	return string(data)
}

type verdict struct {
	Valid   bool
	Details []mcpserver.Detail
}

func TestEveryModuleRatesItsPublishedExample(t *testing.T) {
	for _, m := range modules.All() {
		t.Run(string(m.Name), func(t *testing.T) {
			form := call[struct{ Schema, Example json.RawMessage }](t, "excoil_calculation_schema", fmt.Sprintf(`{"module": %q}`, m.Name))
			assert.NotContains(t, string(form.Schema), "$ref")
			arguments := fmt.Sprintf(`{"module": %q, "inputs": %s}`, m.Name, form.Example)
			assert.Equal(t, verdict{Valid: true, Details: []mcpserver.Detail{}}, call[verdict](t, "excoil_validate", arguments))
			result := call[excoil.Result](t, "excoil_calculate", arguments)
			assert.Equal(t, m.Name, result.Module)
			assert.Positive(t, result.Results.QTotal)
			schematest.Agree(t, m.Input, form.Example, 1000)
		})
	}
}

func TestModuleChoicesAreTheModules(t *testing.T) {
	var published struct {
		Properties struct {
			Module struct{ Enum []excoil.Module }
		}
	}
	require.NoError(t, json.Unmarshal(coiltools.Calculate().Schema(), &published))
	guide := call[struct {
		Rules   []string
		Modules map[excoil.Module]string
	}](t, "excoil_usage_rules", "")
	assert.NotContains(t, guide.Rules, "")
	require.Len(t, published.Properties.Module.Enum, len(modules.All()))
	for _, m := range modules.All() {
		assert.Contains(t, published.Properties.Module.Enum, m.Name)
		assert.NotEmpty(t, guide.Modules[m.Name])
	}
}

func TestValidateListsWhatCalculateRefuses(t *testing.T) {
	const arguments = `{"module": "steam", "inputs": {"air": {"rh_in": 0.5}}}`
	e := refusal(t.Context(), t, "excoil_calculate", arguments)
	assert.Equal(t, "INVALID_INPUT", e.Code)
	assert.Contains(t, e.Details, mcpserver.Detail{Field: "air.rh_in", Message: "is not a known field; did you mean RH_in?"})
	assert.Equal(t, verdict{Details: e.Details}, call[verdict](t, "excoil_validate", arguments))
}

func TestOneErrorListsArgumentsAndInputs(t *testing.T) {
	e := refusal(t.Context(), t, "excoil_calculate", `{"module": "steam", "unit": "SI", "inputs": {"air": {"RH_in": 55}}}`)
	assert.Equal(t, "INVALID_INPUT", e.Code)
	assert.Equal(t, "unit", e.Details[0].Field)
	assert.Contains(t, e.Details, mcpserver.Detail{Field: "air.RH_in", Message: "must be from 0 to 1, not 55"})
	assert.Regexp(t, "^unit: .*; air.RH_in: ", e.Message)
}

func TestShellAndTubeIsUnsupported(t *testing.T) {
	for tool, arguments := range map[string]string{
		"excoil_calculate":          `{"module": "shell_tube", "inputs": {}}`,
		"excoil_validate":           `{"module": "shell_tube", "inputs": {}}`,
		"excoil_calculation_schema": `{"module": "shell_tube"}`,
	} {
		e := refusal(t.Context(), t, tool, arguments)
		assert.Equal(t, "UNSUPPORTED_MODULE", e.Code, tool)
		require.Len(t, e.Details, 1)
		assert.Equal(t, "module", e.Details[0].Field)
	}
	assert.Equal(t, "INVALID_INPUT", refusal(t.Context(), t, "excoil_calculation_schema", `{"module": "stean"}`).Code)
}

func TestCodesReachTheClient(t *testing.T) {
	assert.Equal(t, "OUT_OF_RANGE", refusal(t.Context(), t, "excoil_properties", `{"fluid": "liquid", "T_C": -5}`).Code)
	assert.Contains(t, refusal(t.Context(), t, "excoil_calculate", `{"module": "steam", "inputs": "{}"}`).Message, "a string that contains JSON")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, "TIMEOUT", refusal(ended, t, "excoil_calculate", exampleCase(t, excoil.Steam)).Code)
}

func TestCatalogueNamesAreAccepted(t *testing.T) {
	catalogue := call[struct{ Refrigerants []struct{ Name string } }](t, "excoil_refrigerants", "{}")
	require.Len(t, catalogue.Refrigerants, 25)
	for _, r := range catalogue.Refrigerants {
		state := call[map[string]any](t, "excoil_properties", fmt.Sprintf(`{"fluid": %q, "T_C": 0, "x": 0}`, r.Name))
		assert.Equal(t, r.Name, state["fluid"])
	}
}

func TestEveryToolNeedsTheScope(t *testing.T) {
	calculations := []string{"excoil_calculate", "excoil_select", "excoil_optimize_circuits", "excoil_batch", "excoil_plot", "excoil_to_bgif"}
	for _, tool := range tools {
		assert.Equal(t, mcpserver.Scope("mcp:calculate"), tool.Scope, tool.Name)
		assert.Equal(t, slices.Contains(calculations, tool.Name), tool.Calculation, tool.Name)
	}
}

func BenchmarkCalculate(b *testing.B) {
	for _, m := range modules.All() {
		for _, system := range []string{"SI", "IP"} {
			arguments, tool := json.RawMessage(caseWith(b, m.Name, `"units": "`+system+`"`)), coiltools.Calculate()
			b.Run(string(m.Name)+"/"+system, func(b *testing.B) {
				for b.Loop() {
					if _, err := tool.Call(b.Context(), operator, arguments); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func Example() {
	tool := coiltools.Calculate()
	caller := mcpserver.Principal{Scopes: []mcpserver.Scope{coiltools.ScopeCalculate}}
	_, err := tool.Call(context.Background(), caller, json.RawMessage(`{"module": "steam", "input": {}}`))
	fmt.Println(err)
	// Output:
	// input: is not a known field; did you mean inputs?; inputs: is required
}
