package mcpserver_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

func addMessages(f *testing.F) {
	f.Helper()
	for _, seed := range []string{
		call("add", `{"a":1,"b":2}`),
		call("add", `{"a":"1","a":[]}`),
		notification(call("add", `{}`)),
		batch(call("add", `{"a":1}`), numbered(`"x"`, call("ad", `null`)), `1`),
		strings.Split(handshake, "\n")[0],
		`{"jsonrpc":"2.0","id":1e999,"method":"ping","params":null}`,
		`{"jsonrpc":"2.0","id":-1.5,"method":"tools/list","params":{"cursor":"x","_meta":{"progressToken":1}}}`,
		`{"jsonrpc":"2.0","id":2,"method":"initialize","params":{}}`,
		`{"jsonrpc":"2.0","id":2,"method":"initialize","params":{"protocolVersion":1}}`,
		`{"jsonrpc":"2.0","id":2,"method":"initialize","params":{"capabilities":{"roots":{},"sampling":{"tools":{}}},"clientInfo":{"name":"a","icons":[{"src":""}]}}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`,
		`{"jsonrpc":"2.0","id":3,"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}`,
	} {
		f.Add(seed)
	}
}

// requireResponse requires a result or an error that says why, and is not the server's own failure.
func requireResponse(t *testing.T, text []byte) {
	t.Helper()
	require.True(t, jsontext.Value(text).IsValid(), "%q", text)
	var r struct {
		ID, Result json.RawMessage
		Error      *struct {
			Code    int
			Message string
		}
	}
	require.NoError(t, json.Unmarshal(text, &r))
	require.NotNil(t, r.ID, "%s", text)
	require.NotEqual(t, r.Result == nil, r.Error == nil, "%s", text)
	if r.Error != nil {
		require.NotEmpty(t, r.Error.Message)
		require.NotContains(t, []int{0, -32603}, r.Error.Code, "%s", text)
		require.NotContains(t, r.Error.Message, "into a *mcp.", "the SDK's Go types")
	}
}

// FuzzHTTP posts any body to both endpoints.
func FuzzHTTP(f *testing.F) {
	addMessages(f)
	tools, o := newFixture().tools[:1], limited(f, noQuotas)
	o.Logger = slog.New(slog.DiscardHandler)
	private, err := mcpserver.NewPrivate(tools, accounts, o)
	require.NoError(f, err)
	tools[0].Public = true
	public, err := mcpserver.NewPublic(tools, o)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, body string) {
		for _, endpoint := range []http.Handler{private, public} {
			w := httptest.NewRecorder()
			endpoint.ServeHTTP(w, request("http://localhost:8080/api/mcp", body))
			require.Less(t, w.Code, http.StatusInternalServerError, w.Body)
			if w.Code == http.StatusAccepted {
				require.Empty(t, w.Body.Bytes())
				continue
			}
			var members []json.RawMessage
			if json.Unmarshal(w.Body.Bytes(), &members) != nil {
				members = append(members, w.Body.Bytes())
			}
			for _, member := range members {
				requireResponse(t, member)
			}
		}
	})
}

// FuzzStdio checks that no lines end the session or keep it from ending.
func FuzzStdio(f *testing.F) {
	addMessages(f)
	f.Add(call("add", `{"a":1}`) + "\r\n\n" + call("add", `{"a":2}`))
	tools := newFixture().tools[:1]
	f.Fuzz(func(t *testing.T, lines string) {
		const id = `"the request that comes last"`
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var out strings.Builder
		in := strings.NewReader(handshake + lines + "\n" + numbered(id, call("add", `{"a":41}`)))
		require.NoError(t, mcpserver.ServeStdio(ctx, tools, in, &out, mcpserver.Options{Logger: slog.New(slog.DiscardHandler)}))
		for line := range strings.Lines(out.String()) {
			requireResponse(t, []byte(line))
		}
		require.Contains(t, out.String(), id+`,"result"`)
	})
}
