package coiltools_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func caseWith(tb testing.TB, module excoil.Module, members string) string {
	tb.Helper()
	return strings.Replace(exampleCase(tb, module), "{", "{"+members+",", 1)
}

func TestAClientTakesACoilFromItsCaseToItsLoopsMargins(t *testing.T) {
	tools := append(coiltools.All(), bondtools.All(bondtools.Options{})...)
	handler, err := mcpserver.NewPrivate(tools, mcpserver.AuthenticatorFunc(func(context.Context, string) (mcpserver.Principal, error) {
		return mcpserver.Operator(tools), nil
	}), mcpserver.Options{})
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer any")
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
	require.NoError(t, err)
	defer session.Close()
	ask := func(tool string, arguments, answer any) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		require.False(t, result.IsError, text)
		require.NoError(t, json.Unmarshal([]byte(text), answer))
	}

	var made struct {
		Component, BGIF json.RawMessage
		Loop            struct {
			BGIF     json.RawMessage
			OpenLoop json.RawMessage `json:"analyze_frequency"`
		}
	}
	ask("excoil_to_bgif", json.RawMessage(caseWith(t, excoil.ChilledWater, `"units": "IP", "loop": {"setpoint_F": 77, "load_tons": 6}`)), &made)
	assert.Contains(t, string(made.BGIF), string(made.Component))

	var run struct{ Variables map[string][]float64 }
	ask("simulate", object{"bgif": made.BGIF, "config": object{"outputs": []string{"air_T_out_C", "tube_T_out_C"}}}, &run)
	rated := call[excoil.Result](t, "excoil_calculate", exampleCase(t, excoil.ChilledWater)).Results
	assert.InDelta(t, rated.Air.TOut, run.Variables["air_T_out_C"][500], 0.1)
	assert.InDelta(t, rated.Tube.TOut, run.Variables["tube_T_out_C"][500], 0.1)

	ask("simulate", object{"bgif": made.Loop.BGIF}, &run)
	assert.InDelta(t, 25, run.Variables["zone_T_C"][500], 0.01)

	var response struct {
		Bode []struct{ GainMarginDb, PhaseMarginDeg float64 }
	}
	ask("analyze_frequency", made.Loop.OpenLoop, &response)
	assert.Greater(t, response.Bode[0].GainMarginDb, 8.0)
	assert.Greater(t, response.Bode[0].PhaseMarginDeg, 45.0)
}

func TestToBGIFRefusesAndCountsAsACalculation(t *testing.T) {
	limits := mcpserver.PrivateLimits()
	limits.CalculationsPerMinute = 4
	c := newClient(t, nil, limits)
	for arguments, field := range map[string]string{
		exampleCase(t, excoil.DXEvaporator):                                            "module",
		caseWith(t, excoil.Steam, `"loop": {}`):                                        "loop.setpoint_C",
		caseWith(t, excoil.HotWater, `"loop": {"setpoint_F": 70, "load_MBH": 100000}`): "loop.load_MBH",
	} {
		_, e := c.call("excoil_to_bgif", arguments)
		require.NotEmpty(t, e.Details, arguments)
		assert.Equal(t, field, e.Details[0].Field)
	}
	steam := exampleCase(t, excoil.Steam)
	_, e := c.call("excoil_to_bgif", steam)
	assert.Empty(t, e.Code)
	assert.Equal(t, http.StatusTooManyRequests, c.try("excoil_to_bgif", steam).Code)
}

func TestInchPoundResultsLeaveTheGraphsInSI(t *testing.T) {
	type answer struct {
		Component json.RawMessage
		Fit       map[string]float64
		Loop      struct {
			Settings map[string]float64
			BGIF     json.RawMessage
			OpenLoop json.RawMessage `json:"analyze_frequency"`
		}
	}
	const loop = `"loop": {"setpoint_C": 25, "zone_volume_m3": 1000}`
	si := conforming[answer](t, "excoil_to_bgif", caseWith(t, excoil.ChilledWater, loop))
	ip := conforming[answer](t, "excoil_to_bgif", caseWith(t, excoil.ChilledWater, `"units": "IP", `+loop))
	assert.Equal(t, []json.RawMessage{si.Component, si.Loop.BGIF, si.Loop.OpenLoop}, []json.RawMessage{ip.Component, ip.Loop.BGIF, ip.Loop.OpenLoop})
	assert.InDelta(t, 77, ip.Loop.Settings["setpoint_F"], 1e-9)
	assert.InDelta(t, 35314.67, ip.Loop.Settings["zone_volume_ft3"], 0.01)
	assert.InEpsilon(t, si.Fit["metal_J_K"]/1899.1, ip.Fit["metal_Btu_F"], 1e-6)
}

func BenchmarkToBGIFWithALoop(b *testing.B) {
	tool, arguments := coiltools.ToBGIF(), json.RawMessage(caseWith(b, excoil.ChilledWater, `"loop": {"setpoint_C": 24}`))
	for b.Loop() {
		_, err := tool.Call(b.Context(), operator, arguments)
		require.NoError(b, err)
	}
}
