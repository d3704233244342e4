package coiltools_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

// siLeft finds a name or a figure that is still in SI.
var siLeft = regexp.MustCompile(`\w*_(m|m2|m3|C|K|W|Pa|kPa|kg|kg_s|m_s|m3_s|W_mK|W_m2K|J_kgK)\b|\d (m|K|W|Pa|kPa|°C|kg|J)\b`)

func assertAdmits(t *testing.T, schema, document []byte) {
	t.Helper()
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", parsed))
	compiled, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	require.NoError(t, err)
	assert.NoError(t, compiled.Validate(value))
}

// conforming calls a tool, and holds the arguments and the result to its schemas.
func conforming[Out any](t *testing.T, tool, arguments string) (out Out) {
	t.Helper()
	result := call[json.RawMessage](t, tool, arguments)
	assertAdmits(t, named(tool).Schema(), []byte(arguments))
	assertAdmits(t, named(tool).OutputSchema(), result)
	require.NoError(t, json.Unmarshal(result, &out))
	return out
}

type schemaForm struct{ Schema, Example json.RawMessage }

func TestEveryModuleSpeaksInchPound(t *testing.T) {
	for _, m := range modules.All() {
		form := call[schemaForm](t, "excoil_calculation_schema", fmt.Sprintf(`{"module": %q, "units": "IP"}`, m.Name))
		assertAdmits(t, form.Schema, form.Example)
		inputs := strings.Replace(string(form.Example), "{", `{"solver": {"tube_states": true},`, 1)
		result := conforming[json.RawMessage](t, "excoil_calculate", fmt.Sprintf(`{"module": %q, "units": "IP", "inputs": %s}`, m.Name, inputs))
		assert.Empty(t, siLeft.FindAllString(string(form.Schema)+inputs+string(result), -1), m.Name)

		var ip struct {
			Results struct {
				QTotal float64 `json:"Q_total_Btu_h"`
			}
		}
		require.NoError(t, json.Unmarshal(result, &ip))
		si, err := modules.Calculate(t.Context(), string(m.Name), m.Example())
		require.NoError(t, err)
		assert.InEpsilon(t, si.Results.QTotal, ip.Results.QTotal*0.2930711, 1e-6)
	}
}

type property struct {
	Properties       map[string]property
	Items            *property
	Minimum, Maximum *float64
	Default          any
}

// instance gives every quantity of a schema one of its figures, where it has it.
func (p property) instance(pick func(property) any) any {
	switch {
	case p.Items != nil:
		return []any{p.Items.instance(pick)}
	case p.Properties == nil:
		return pick(p)
	}
	members := map[string]any{}
	for name, member := range p.Properties {
		if value := member.instance(pick); value != nil {
			members[name] = value
		}
	}
	return members
}

func TestEveryFieldOfEverySchemaMakesTheRoundTrip(t *testing.T) {
	orNil := func(x *float64) any {
		if x == nil {
			return nil
		}
		return *x
	}
	for _, m := range modules.All() {
		schemaIn := func(system string) property {
			return call[struct{ Schema property }](t, "excoil_calculation_schema", fmt.Sprintf(`{"module": %q, "units": %q}`, m.Name, system)).Schema
		}
		si, ip := schemaIn("SI"), schemaIn("IP")
		toSI := func(inputs []byte) (decoded any) {
			require.NoError(t, json.Unmarshal(m.ToSI(inputs, m.Terms(modules.SI)), &decoded))
			return decoded
		}
		for _, pick := range []func(property) any{
			func(p property) any { return orNil(p.Minimum) }, func(p property) any { return orNil(p.Maximum) }, func(p property) any { return p.Default },
		} {
			inputs, err := json.Marshal(ip.instance(pick))
			require.NoError(t, err)
			assert.Empty(t, cmp.Diff(si.instance(pick), toSI(inputs), cmpopts.EquateApprox(1e-5, 0)), m.Name)
		}
		every := si.instance(func(property) any { return math.Pi })
		inputs, err := json.Marshal(every)
		require.NoError(t, err)
		assert.Empty(t, cmp.Diff(every, toSI(m.Terms(modules.IP).Write(inputs)), cmpopts.EquateApprox(1e-10, 0)), m.Name)

		for _, bound := range []func(property) any{func(p property) any { return orNil(p.Minimum) }, func(p property) any { return orNil(p.Maximum) }} {
			inputs, err := json.Marshal(ip.instance(bound))
			require.NoError(t, err)
			in := reflect.New(m.Input).Interface()
			for _, p := range input.Merge(input.Decode(m.ToSI(inputs, m.Terms(modules.SI)), in), input.Check(in)) {
				assert.NotRegexp(t, `^must be (from|at|above|below)|exceeds`, p.Message, "the schema's own bound of %s", p.Field)
			}
		}
	}
}

func TestPropertiesInInchPoundUnits(t *testing.T) {
	lookUp := func(query string) map[string]any {
		return conforming[map[string]any](t, "excoil_properties", `{"units": "IP", `+query+`}`)
	}
	// The rating point of a cooling coil on an inch-pound psychrometric chart.
	air := lookUp(`"fluid": "air", "P_inHg": 29.921, "T_F": 80, "Twb_F": 67`)
	assert.InDelta(t, 31.5, air["h_Btu_lb"], 0.1)
	assert.InDelta(t, 13.85, air["v_ft3_lb"], 0.02)
	// The steam tables at one atmosphere.
	steam := lookUp(`"fluid": "steam", "P_psia": 14.696, "x": 1`)
	assert.InDelta(t, 212, steam["T_F"], 0.1)
	assert.InDelta(t, 1150.3, steam["h_Btu_lb"], 0.3)
	// The IIR reference is 200 kJ/kg.
	assert.InDelta(t, 85.98, lookUp(`"fluid": "R134a", "T_F": 32, "x": 0`)["h_Btu_lb"], 0.02)

	assert.Equal(t, "T_F: air has data from -148 to 392 °F, not at 500",
		refusal(t.Context(), t, "excoil_properties", `{"fluid": "air", "P_psia": 14.7, "T_F": 500, "RH": 0}`).Message)
	assert.Empty(t, siLeft.FindAllString(string(conforming[json.RawMessage](t, "excoil_refrigerants", `{"units": "IP"}`)), -1))
}

func TestLimitsAndFaultsOfDesignToolsInInchPoundUnits(t *testing.T) {
	const schedule = `{"module": "chilled_water", "units": "IP", "inputs": {
		"geometry": {"fin_height_in": 30, "tube_length_in": 48, "tube_pattern": "1/2", "fpi": 10, "fin_type": "wavy"},
		"air": {"T_in_F": 80, "Twb_in_F": 67, "Vdot_cfm": 4500}, "water": {"T_in_F": 44, "Vdot_gpm": 30}, "target": {"air_T_out_F": 55}
	}, "limits": {"tube_dP_max_ftH2O": 12, "air_dP_max_inH2O": %g}}`
	type candidate struct {
		Inputs  json.RawMessage
		Results struct{ Air, Tube map[string]float64 }
	}
	best := conforming[struct{ Candidates []candidate }](t, "excoil_select", fmt.Sprintf(schedule, 0.8)).Candidates[0]
	assert.Less(t, best.Results.Tube["dP_ftH2O"], 12.0)
	again := call[candidate](t, "excoil_calculate", `{"module": "chilled_water", "units": "IP", "inputs": `+string(best.Inputs)+"}")
	assert.InDelta(t, best.Results.Air["T_out_F"], again.Results.Air["T_out_F"], 1e-6)

	binding := conforming[struct{ Binding map[string]any }](t, "excoil_select", fmt.Sprintf(schedule, 0.05)).Binding
	assert.Subset(t, binding, map[string]any{"limit": "air_dP_max_inH2O", "allowed": 0.05})
	t.Log(binding["message"])
	assert.NotRegexp(t, siLeft, binding["message"])

	assert.Equal(t, []mcpserver.Detail{{Field: "limits.air_dP_max_inH2O", Message: "must be above 0, not -1"}},
		refusal(t.Context(), t, "excoil_select", fmt.Sprintf(schedule, -1.0)).Details)
	details := call[verdict](t, "excoil_validate", `{"module": "steam", "units": "IP", "inputs": {"air": {"T_in_C": 300, "Vdot_gpm": 1}, "steam": {"P_steam_psig": 2000}}}`).Details
	assert.Subset(t, details, []mcpserver.Detail{
		{Field: "air.T_in_C", Message: "must be from -50 to 200, not 300"},
		{Field: "air.Vdot_gpm", Message: "is not a known field; this quantity is given as Vdot_m3_s or Vdot_cfm, each in its own unit"},
		{Field: "steam.P_steam_psig", Message: "must be from -17.4045 to 1450.38, not 2000"},
	})
}

func batchOf(t *testing.T, rows int, more string) string {
	t.Helper()
	values := make([]string, rows)
	for i := range values {
		values[i] = fmt.Sprint(70 + float64(i%997)/50)
	}
	return fmt.Sprintf(`{"columns": {"air.T_in_F": [%s]}, %s`, strings.Join(values, ","), more) + exampleCase(t, excoil.ChilledWater)[1:]
}

func TestBatchTool(t *testing.T) {
	type table struct {
		Columns map[string][]*float64
		Status  []string
		Errors  []struct{ Row int }
	}
	got := conforming[table](t, "excoil_batch", strings.Replace(batchOf(t, 2, `"units": "IP",`), "[", "["+strings.Repeat("999,", 30), 1))
	assert.Equal(t, []string{"INVALID_INPUT", "ok", "ok"}, got.Status[29:])
	assert.Len(t, got.Errors, 20)
	assert.Nil(t, got.Columns["Q_total_Btu_h"][0])
	assert.Positive(t, *got.Columns["Q_total_Btu_h"][30])

	for want, arguments := range map[string]string{
		"than the limit of 10000": batchOf(t, 10001, ""),
		"ask for at most 5":       batchOf(t, 8760, ""),
		"a list of values":        strings.NewReplacer("[", "", "]", "").Replace(batchOf(t, 1, "")),
		"is given more than once": strings.Replace(batchOf(t, 1, ""), "]", `], "air.T_in_F": [1]`, 1),
	} {
		assert.Contains(t, refusal(t.Context(), t, "excoil_batch", arguments).Message, want)
	}
}

func TestTheLargestBatchFitsThePrivateResponse(t *testing.T) {
	const outputs = `"outputs": ["Q_total_W", "Q_sensible_W", "air.T_out_C", "air.W_out_kg_kg", "air.dP_Pa", "tube.T_out_C", "tube.dP_Pa", "SHR",
		"air.RH_out", "air.condensate_kg_s"],`
	result := call[json.RawMessage](t, "excoil_batch", batchOf(t, input.MaxEntries, outputs))
	asText, err := json.Marshal(string(result))
	require.NoError(t, err)
	assert.Less(t, len(result)+len(asText), mcpserver.PrivateLimits().MaxResultBytes-100)
}

// FuzzValidate takes any arguments through the units and back, to JSON or a refusal that names its cause.
func FuzzValidate(f *testing.F) {
	f.Add(exampleCase(f, "dx_evap"))
	f.Add(`{"module": "hot_water", "units": "IP", "inputs": {"solve_for": "tube_length_in", "geometry": {"fin_height_ft": 1e308, "tube_od_mm": 1},
		"air": {"T_in_F": 400, "T_in_F": null, "fan_curve": [{"Vdot_cfm": 1, "dP_inH2O": "2,5"}]}, "water": {"Vdot_gpm": -1}}}`)
	f.Fuzz(func(t *testing.T, arguments string) {
		result, err := named("excoil_validate").Call(t.Context(), operator, json.RawMessage(arguments))
		if failure, ok := errors.AsType[*mcpserver.Error](err); ok {
			require.NotEqual(t, mcpserver.CodeInternal, failure.Code, failure.Unwrap())
			require.NotEmpty(t, failure.Message)
			return
		}
		require.True(t, json.Valid(result.Data), string(result.Data))
	})
}
