package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

type ran struct {
	status         int
	stdout, stderr string
}

func coilworks(t *testing.T, stdin string, args ...string) ran {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return ran{status, stdout.String(), stderr.String()}
}

func caseFile(module excoil.Module) string { return "../../examples/cases/" + string(module) + ".json" }

func caseText(t *testing.T, module excoil.Module) string {
	t.Helper()
	return fileText(t, caseFile(module))
}

func TestSheetOfEveryExampleShowsItsResult(t *testing.T) {
	fluids := map[excoil.Module]string{
		excoil.ChilledWater: "Water", excoil.HotWater: "Water", excoil.DryCooler: "30 % ethylene glycol by mass",
		excoil.Steam: "Steam", excoil.DXEvaporator: "R454B", excoil.DXCondenser: "R410A",
	}
	for _, m := range modules.All() {
		t.Run(string(m.Name), func(t *testing.T) {
			wire := coilworks(t, "", "calc", "--json", caseFile(m.Name))
			require.Zero(t, wire.status, wire.stderr)
			var result excoil.Result
			require.NoError(t, json.Unmarshal([]byte(wire.stdout), &result))
			r := result.Results
			assert.Equal(t, m.Name, result.Module)
			assert.InDelta(t, 0, r.EnergyBalance, 1e-4)

			sheet := coilworks(t, "", "calc", caseFile(m.Name)).stdout
			assert.Regexp(t, fmt.Sprintf(`of the air +%#.4g  kW\n`, r.QTotal/1e3), sheet)
			assert.Regexp(t, fmt.Sprintf(`Dry bulb +%.1f +%.1f  °C\n`, r.Air.TIn, r.Air.TOut), sheet)
			assert.Regexp(t, fmt.Sprintf(`\n%s +in +out\n  Temperature +%.1f +%.1f  °C\n`, fluids[m.Name], r.Tube.TIn, r.Tube.TOut), sheet)
			unwrapped := strings.Join(strings.Fields(sheet), " ")
			for _, w := range result.Warnings {
				assert.Contains(t, unwrapped, w.Message)
			}
			for _, a := range r.Assumptions {
				assert.Contains(t, unwrapped, a.Field)
			}
			for line := range strings.SplitSeq(sheet, "\n") {
				assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
			}
		})
	}
}

func TestMistakesAreExplained(t *testing.T) {
	text := caseText(t, excoil.Steam)
	for mistake, want := range map[string]string{
		`"rows": 1, // one`:       "line 5, column 18: JSON has no comments",
		`"rows": 1},}`:            "line 5, column 17: remove the comma",
		`"rows": "1",`:            `geometry.rows: must be a whole number, not the string "1": remove the quotes`,
		`"row": 1, "\u001b[": 1,`: "3 problems\n  line 5: geometry.row: is not a known field; did you mean rows?\n  geometry.\uFFFD[: ",
	} {
		got := coilworks(t, strings.Replace(text, `"rows": 1,`, mistake, 1), "calc", "-")
		assert.Equal(t, exitRefused, got.status)
		assert.Empty(t, got.stdout)
		assert.Contains(t, got.stderr, want)
	}
}

func TestANumberInQuotesIsOneProblem(t *testing.T) {
	for module, number := range map[excoil.Module]string{excoil.Steam: `"P_steam_kPa": 100`, excoil.ChilledWater: `"Twb_in_C": 19.4`} {
		typed := strings.Replace(caseText(t, module), number, strings.Replace(number, " ", ` "`, 1)+`"`, 1)
		assert.Regexp(t, `^coilworks: INVALID_INPUT: line \d+: .*remove the quotes\n$`, coilworks(t, typed, "calc", "-").stderr)
	}
}

func TestCall(t *testing.T) {
	got := coilworks(t, `{"fluid": "liquid", "T_C": 20}`, "call", "excoil_properties", "-")
	assert.Zero(t, got.status)
	assert.Contains(t, got.stdout, `"rho_kg_m3": 998.`)
	assert.Contains(t, coilworks(t, "", "call", "excoil_usage_rules").stdout, `"rules"`)

	got = coilworks(t, "", "call", "excoil_properties")
	assert.Equal(t, exitRefused, got.status)
	assert.JSONEq(t, `{"error": {"code": "INVALID_INPUT", "message": "fluid: is required",
		"details": [{"field": "fluid", "message": "is required"}]}}`, got.stdout)
}

func TestUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"calc":                 "usage: coilworks calc CASE.json",
		"calc absent.json":     "absent.json",
		"calc -":               "is empty",
		"call excoil_calculat": "did you mean excoil_calculate?",
		"mcp --tools other":    "--tools must be coil",
		"clac":                 "calc",
	} {
		got := coilworks(t, "", strings.Fields(line)...)
		assert.Equal(t, exitUsage, got.status, line)
		assert.Contains(t, got.stderr, want)
	}
}

func TestMCPAnswersAPipedScript(t *testing.T) {
	got := coilworks(t, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"excoil_calculate","arguments":`+
		strings.ReplaceAll(caseText(t, excoil.Steam), "\n", "")+"}}\n", "mcp")
	require.Zero(t, got.status, got.stderr)
	var reply struct {
		Result struct{ StructuredContent json.RawMessage }
	}
	require.NoError(t, json.Unmarshal([]byte(strings.Split(got.stdout, "\n")[1]), &reply))
	assert.JSONEq(t, coilworks(t, "", "calc", "--json", caseFile(excoil.Steam)).stdout, string(reply.Result.StructuredContent))
}

func TestNumbers(t *testing.T) {
	assert.Equal(t, []string{"12346", "0.0123", "-1.50", "0", "0.0", "1200", "0.115"},
		[]string{digits(12345.6, 3), digits(0.012345, 3), digits(-1.5, 3), digits(0, 3), fixed(-0.01, 1), plain(1000 * 1.2), plain(1000 * 0.000115)})
}
