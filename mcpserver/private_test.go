package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`

type endpoint struct {
	*fixture
	http.Handler
	contentType string
	log         bytes.Buffer
}

func newEndpoint(tb testing.TB, o mcpserver.Options) *endpoint {
	tb.Helper()
	e := &endpoint{fixture: newFixture(), contentType: "application/json"}
	o.Logger = slog.New(slog.NewTextHandler(&e.log, nil))
	var err error
	e.Handler, err = mcpserver.NewPrivate(e.tools, accounts, o)
	require.NoError(tb, err)
	return e
}

type change = func(*http.Request)

func header(name, value string) change { return func(r *http.Request) { r.Header.Set(name, value) } }
func token(value string) change        { return header("Authorization", "Bearer "+value) }
func host(value string) change         { return func(r *http.Request) { r.Host = value } }
func method(value string) change       { return func(r *http.Request) { r.Method = value } }

func request(url, body string) *http.Request {
	r, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	token("narrow")(r)
	return r
}

func (e *endpoint) send(body string, changes ...change) *httptest.ResponseRecorder {
	r := request("http://localhost:8080/api/mcp", body)
	for _, change := range changes {
		change(r)
	}
	w := httptest.NewRecorder()
	e.ServeHTTP(w, r)
	return w
}

// post requires of every reply with a body that it be JSON.
func (e *endpoint) post(t *testing.T, body string, changes ...change) (w *httptest.ResponseRecorder, a answer) {
	t.Helper()
	w = e.send(body, changes...)
	if w.Code != http.StatusAccepted {
		require.Equal(t, e.contentType, w.Header().Get("Content-Type"))
		require.NoError(t, json.Unmarshal(w.Body.Bytes(), &a), w.Body.String())
	}
	return w, a
}

func TestHTTPRules(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{AllowedHosts: []string{"coils.example"}, AllowedOrigins: []string{"https://app.example"}})
	for name, c := range map[string]struct {
		change change
		status int
		header string
	}{
		"no token":        {header("Authorization", ""), 401, "WWW-Authenticate: Bearer"},
		"another scheme":  {header("Authorization", "Basic narrow"), 401, "WWW-Authenticate: Bearer"},
		"unknown token":   {token("other"), 401, "WWW-Authenticate: Bearer"},
		"lower-case":      {header("Authorization", "bearer narrow"), 200, ""},
		"ineligible":      {token("lapsed"), 403, ""},
		"failing store":   {token("unlucky"), 503, ""},
		"foreign host":    {host("other.example"), 403, ""},
		"lookalike host":  {host("localhost.other.example"), 403, ""},
		"allowed host":    {host("Coils.example:443"), 200, ""},
		"loopback host":   {host("[::1]:8080"), 200, ""},
		"foreign origin":  {header("Origin", "https://other.example"), 403, ""},
		"another port":    {header("Origin", "http://localhost:3000"), 403, ""},
		"opaque origin":   {header("Origin", "null"), 403, ""},
		"own origin":      {header("Origin", "http://localhost:8080"), 200, ""},
		"allowed origin":  {header("Origin", "https://app.example"), 200, ""},
		"GET":             {method("GET"), 405, "Allow: POST"},
		"DELETE":          {method("DELETE"), 405, "Allow: POST"},
		"OPTIONS":         {method("OPTIONS"), 405, "Allow: POST"},
		"query":           {func(r *http.Request) { r.URL.RawQuery = "token=narrow" }, 400, ""},
		"text":            {header("Content-Type", "text/plain"), 415, ""},
		"charset":         {header("Content-Type", "application/json; charset=utf-8"), 200, ""},
		"narrow Accept":   {header("Accept", "application/json"), 400, ""},
		"unknown version": {header("Mcp-Protocol-Version", "1999-01-01"), 400, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := e.post(t, ping, c.change)
			assert.Equal(t, c.status, w.Code)
			assert.Equal(t, c.status != 200, a.Error.Message != "")
			assert.Empty(t, w.Header().Get("Access-Control-Allow-Origin"))
			assert.NotContains(t, w.Body.String(), "database")
			if name, value, ok := strings.Cut(c.header, ": "); ok {
				assert.Equal(t, value, w.Header().Get(name))
			}
		})
	}
	assert.Contains(t, e.log.String(), "the database lost [token]")
}

func TestBodyRules(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{})
	zeros := func(n int) string { return "[" + strings.Repeat("0,", n-1) + "0]" }
	for name, c := range map[string]struct {
		body         string
		status, code int
	}{
		"at the size limit":    {ping + strings.Repeat(" ", 256<<10-len(ping)), 200, 0},
		"past the size limit":  {ping + strings.Repeat(" ", 256<<10-len(ping)+1), 413, -32000},
		"empty":                {"", 400, -32700},
		"cut short":            {ping[:20], 400, -32700},
		"two messages":         {ping + ping, 400, -32700},
		"repeated name":        {call("add", `{"a":1,"a":2}`), 400, -32700},
		"not UTF-8":            {call("add", "{\"a\":\"\xff\"}"), 400, -32700},
		"batch":                {"[" + ping + "]", 400, -32600},
		"deep":                 {call("add", strings.Repeat("[", 23)+strings.Repeat("]", 23)), 400, -32600},
		"at the depth limit":   {call("add", strings.Repeat("[", 22)+strings.Repeat("]", 22)), 200, 0},
		"at the array limit":   {call("add", zeros(4096)), 200, 0},
		"at the node limit":    {call("add", "["+strings.Repeat(zeros(4096)+",", 7)+zeros(4081)+"]"), 200, 0},
		"long array":           {call("add", zeros(4097)), 400, -32600},
		"many nodes":           {call("add", "["+strings.Repeat(zeros(4096)+",", 7)+zeros(4082)+"]"), 400, -32600},
		"infinite":             {call("add", `{"a":1e999}`), 400, -32600},
		"no method":            {`{"jsonrpc":"2.0","id":1}`, 400, -32600},
		"no version":           {`{"id":1,"method":"ping"}`, 400, -32600},
		"null id":              {`{"jsonrpc":"2.0","id":null,"method":"ping"}`, 400, -32600},
		"call without id":      {`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"add"}}`, 400, -32600},
		"call without params":  {`{"jsonrpc":"2.0","id":1,"method":"tools/call"}`, 200, -32602},
		"unknown method":       {`{"jsonrpc":"2.0","id":1,"method":"resources/list"}`, 200, -32601},
		"notification":         {`{"jsonrpc":"2.0","method":"notifications/initialized"}`, 202, 0},
		"unknown notification": {`{"jsonrpc":"2.0","method":"notifications/other"}`, 202, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := e.post(t, c.body)
			assert.Equal(t, c.status, w.Code)
			assert.Equal(t, c.code, a.Error.Code, a.Error.Message)
		})
	}
}

func TestIDComesBackAsSent(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{})
	for _, id := range []string{"9007199254740993", "1.5", "0", `"\"content\":[]"`} {
		_, a := e.post(t, strings.Replace(call("add", `{"a":1}`), "7", id, 1))
		assert.Equal(t, id, string(a.ID))
		assert.JSONEq(t, `{"sum":2}`, string(a.Result.StructuredContent))
	}
}

// An endpoint remembers which calls the SDK has admitted, and a new one has to ask it.
func TestEarlierCallsChangeNoAnswer(t *testing.T) {
	meta := func(version, capabilities string) string {
		return call("add", `{"a":1},"_meta":{"progressToken":1,"io.modelcontextprotocol/protocolVersion":"`+version+
			`","io.modelcontextprotocol/clientCapabilities":`+capabilities+`}`)
	}
	bodies := []string{
		call("add", `{"a":1}`), call("add", `[]`), call("whoami", `{}`), call("nothing", `{}`),
		call("add", `{"a":1},"_meta":{"progressToken":2}`), call("add", `{"a":1},"_meta":5`), call("add", `{"a":1},"inputResponses":5`),
		meta("2026-07-28", "{}"), meta("2026-07-28", "5"), meta("2025-11-25", "{}"),
	}
	changes := []change{
		token("wide"), token("narrow"), header("Accept", "text/plain"), header("Last-Event-ID", "1"),
		header("Mcp-Method", "ping"), header("Mcp-Name", "whoami"), header("Mcp-Param-A", "1"), header("Mcp-Session-Id", "1"),
	}
	seasoned, admitted := newEndpoint(t, limited(t, noQuotas)), map[string]int{}
	for _, version := range []string{"", "2025-11-25", "2026-07-28", "2025-01-01", "2030-01-01"} {
		for i, change := range changes {
			for _, body := range bodies {
				send := func(e *endpoint) string {
					w := e.send(body, header("Mcp-Protocol-Version", version), header("Mcp-Method", "tools/call"), header("Mcp-Name", "add"), change)
					return fmt.Sprint(w.Code, w.Body)
				}
				want := send(newEndpoint(t, mcpserver.Options{}))
				require.Equal(t, want, send(seasoned), "version %q, change %d: %s", version, i, body)
				admitted[version] += strings.Count(want, `{"sum":2}`)
			}
		}
	}
	assert.Positive(t, min(admitted[""], admitted["2025-11-25"], admitted["2026-07-28"]))
}

func TestThereAreNoSessions(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{})
	w, _ := e.post(t, strings.SplitN(handshake, "\n", 2)[0])
	assert.Equal(t, 200, w.Code)
	assert.Empty(t, w.Header().Get("Mcp-Session-Id"))
	_, a := newEndpoint(t, mcpserver.Options{}).post(t, call("add", `{"a":1}`), header("Mcp-Session-Id", "of another replica"))
	assert.JSONEq(t, `{"sum":2}`, a.Result.Content[0].Text)
}

func TestRevocationBlocksNewRequestsOnly(t *testing.T) {
	var revoked atomic.Bool
	finish := make(chan struct{})
	slow := mcpserver.NewTool(mcpserver.Info{Name: "slow"}, func(context.Context, mcpserver.Principal, struct{}) (object, error) {
		revoked.Store(true)
		finish <- struct{}{}
		<-finish
		return object{"done": true}, nil
	})
	handler, err := mcpserver.NewPrivate([]mcpserver.Tool{slow}, mcpserver.AuthenticatorFunc(func(context.Context, string) (mcpserver.Principal, error) {
		if revoked.Load() {
			return mcpserver.Principal{}, mcpserver.ErrInvalidToken
		}
		return mcpserver.Principal{Account: "ann"}, nil
	}), mcpserver.Options{})
	require.NoError(t, err)
	e := &endpoint{Handler: handler}
	admitted := make(chan string)
	go func() { admitted <- e.send(call("slow", "{}")).Body.String() }()
	<-finish
	assert.Equal(t, 401, e.send(ping).Code)
	close(finish)
	assert.Contains(t, <-admitted, `{"done":true}`)
}

func TestEventsHoldNothingOfTheClients(t *testing.T) {
	var events []mcpserver.Event
	e := newEndpoint(t, mcpserver.Options{Observe: func(_ context.Context, event mcpserver.Event) {
		assert.Positive(t, event.Duration)
		event.Duration = 0
		events = append(events, event)
	}})
	e.post(t, ping, token("secret"))
	e.post(t, ping)
	e.post(t, `{"jsonrpc":"2.0","id":1,"method":"secret"}`)
	e.post(t, call("secret", "{}"))
	e.post(t, call("misbehave", `{"do":"repeat","text":"secret","n":1}`))
	e.post(t, call("misbehave", `{"do":"secret"}`))
	e.post(t, call("misbehave", `{"do":"outage"}`))
	assert.Equal(t, []mcpserver.Event{
		{Status: 401},
		{Account: "ann", Method: "ping", Status: 200},
		{Account: "ann", Status: 200},
		{Account: "ann", Method: "tools/call", Status: 200},
		{Account: "ann", Method: "tools/call", Tool: "misbehave", Status: 200},
		{Account: "ann", Method: "tools/call", Tool: "misbehave", Status: 200, Code: "INVALID_INPUT"},
		{Account: "ann", Method: "tools/call", Tool: "misbehave", Status: 503},
	}, events)
	assert.NotContains(t, e.log.String(), "secret")
}

func TestScopesHideTools(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{})
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	_, a := e.post(t, list)
	assert.Equal(t, []struct{ Name string }{{"add"}, {"misbehave"}}, a.Result.Tools)
	assert.Equal(t, "private", a.Result.CacheScope)
	_, a = e.post(t, list, token("wide"))
	assert.Len(t, a.Result.Tools, 3)

	for _, name := range []string{"whoami", "whoamj"} {
		_, a = e.post(t, call(name, "{}"))
		assert.Equal(t, fmt.Sprintf("Unknown tool: %s", name), a.Error.Message)
	}
	_, a = e.post(t, call("whoamj", "{}"), token("wide"))
	assert.Contains(t, a.Error.Message, "did you mean whoami?")
	_, a = e.post(t, call("whoami", "null"), token("wide"))
	assert.JSONEq(t, `{"account":"bob"}`, string(a.Result.StructuredContent))

	_, err := e.tools[2].Call(t.Context(), mcpserver.Principal{}, nil)
	assert.ErrorContains(t, err, "needs the scope read")
}

func TestFailuresCostOneCall(t *testing.T) {
	_, late := newEndpoint(t, limited(t, timeout(20*time.Millisecond))).post(t, call("misbehave", `{"do":"wait"}`))
	assert.Equal(t, "TIMEOUT", late.failure().Code)

	e := newEndpoint(t, mcpserver.Options{})
	for arguments, code := range map[string]string{
		`{"do":"panic","text":"secret"}`: "INTERNAL",
		`{"do":"fail"}`:                  "INTERNAL",
		`{"do":"nan","text":"secret"}`:   "INTERNAL",
		`{"do":"refuse"}`:                "NO",
		`{"do":"nan","extra":1}`:         "INVALID_INPUT",
		`"{\"do\":\"nan\"}"`:             "INVALID_INPUT",
	} {
		w, a := e.post(t, call("misbehave", arguments))
		assert.Equal(t, 200, w.Code)
		assert.Equal(t, code, a.failure().Code, arguments)
		assert.JSONEq(t, string(a.Result.StructuredContent), a.Result.Content[0].Text)
		assert.NotRegexp(t, "secret|fire", w.Body.String())
	}
	assert.Contains(t, e.log.String(), "the disk is on fire")
	assert.Contains(t, e.log.String(), "fixture_test.go")
	assert.NotContains(t, e.log.String(), "secret")

	_, a := e.post(t, call("misbehave", `{"do":"refuse"}`))
	assert.Equal(t, []mcpserver.Detail{{Field: "do", Message: "not that"}}, a.failure().Details)
}

func TestResultCapCountsBothFormsAndEscapes(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{})
	// A quote takes two bytes in the structured form and four in the text; the rest takes 80.
	const most = (1<<20 - 80) / 6
	repeat := func(n int) string { return call("misbehave", fmt.Sprintf(`{"do":"repeat","text":"\"","n":%d}`, n)) }
	w, a := e.post(t, repeat(most))
	require.False(t, a.Result.IsError)
	assert.InDelta(t, 1<<20-3, w.Body.Len()-len(`{"jsonrpc":"2.0","id":7,"result":}`), 3)
	_, a = e.post(t, repeat(most+1))
	assert.Equal(t, "RESULT_TOO_LARGE", a.failure().Code)
}

func TestToolStopsWhenTheClientLeaves(t *testing.T) {
	e := newEndpoint(t, limited(t, timeout(time.Hour)))
	listener := httptest.NewServer(e)
	defer listener.Close()
	ctx, leave := context.WithCancel(t.Context())
	go func() {
		<-e.started
		leave()
	}()
	_, err := listener.Client().Do(request(listener.URL, call("misbehave", `{"do":"wait"}`)).WithContext(ctx)) //nolint:bodyclose // there is no response
	require.ErrorIs(t, err, context.Canceled)
	<-e.stopped
}

func TestEveryProtocolVersionWithTheGoClient(t *testing.T) {
	e := newEndpoint(t, mcpserver.Options{Instructions: "Add things."})
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token("narrow")(r)
		e.ServeHTTP(w, r)
	}))
	defer listener.Close()
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
				&mcp.StreamableClientTransport{Endpoint: listener.URL}, &mcp.ClientSessionOptions{ProtocolVersion: version})
			require.NoError(t, err)
			defer session.Close()
			hello := session.InitializeResult()
			assert.Equal(t, version, hello.ProtocolVersion)
			assert.Equal(t, "Add things.", hello.Instructions)
			assert.Equal(t, &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, hello.Capabilities)
			list, err := session.ListTools(t.Context(), nil)
			require.NoError(t, err)
			assert.Len(t, list.Tools, 2)
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "add", Arguments: object{"a": 2, "b": 0}})
			require.NoError(t, err)
			assert.Equal(t, object{"sum": 2.0}, result.StructuredContent)
		})
	}
}

func TestBadConfigurationIsRefused(t *testing.T) {
	tools := newFixture().tools
	_, err := mcpserver.NewPrivate(tools, nil, mcpserver.Options{})
	require.ErrorContains(t, err, "needs an Authenticator")
	_, err = mcpserver.NewPrivate(append(tools, tools[0]), accounts, mcpserver.Options{})
	require.ErrorContains(t, err, "two tools are named add")
	_, err = mcpserver.NewPrivate([]mcpserver.Tool{{}}, accounts, mcpserver.Options{})
	require.ErrorContains(t, err, "NewTool")
	_, err = mcpserver.NewPrivate(tools, accounts, mcpserver.Options{AllowedHosts: []string{"coils.example:443"}})
	require.ErrorContains(t, err, "no scheme or port")
	_, err = mcpserver.NewPrivate(tools, accounts, mcpserver.Options{Gate: new(mcpserver.Gate)})
	require.ErrorContains(t, err, "NewGate")
	_, err = mcpserver.NewGate(mcpserver.Limits{RequestsPerMinute: 5}, nil)
	require.ErrorContains(t, err, "every limit must be positive")
	_, err = mcpserver.NewPublic(tools, mcpserver.Options{})
	require.ErrorContains(t, err, "add needs the scope calculate")
	misplaced := modelTools()[:1]
	misplaced[0].Path = "/api/mcp"
	_, err = mcpserver.NewPublic(misplaced, mcpserver.Options{})
	require.ErrorContains(t, err, "be its own")
}

func BenchmarkCall(b *testing.B) {
	e := newEndpoint(b, limited(b, noQuotas))
	for name, body := range map[string]string{
		"trivial":    call("add", `{"a":1,"b":2}`),
		"with _meta": call("add", `{"a":1,"b":2},"_meta":{"progressToken":1}`),
		"ping":       ping,
		"200 KB in":  call("misbehave", `{"do":"repeat","text":"`+strings.Repeat("x", 200e3)+`"}`),
		"500 KB out": call("misbehave", `{"do":"repeat","text":"x","n":250000}`),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e.ServeHTTP(httptest.NewRecorder(), request("http://localhost/api/mcp", body))
			}
		})
	}
}

func TestMalformedParamsAreNamedInTheClientsTerms(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	for _, c := range []struct{ method, params, want string }{
		{"initialize", `{"protocolVersion":1}`, "params.protocolVersion has the wrong type for initialize"},
		{"initialize", `{"capabilities":{"roots":{"listChanged":"x"}}}`, "params.capabilities.roots.listChanged has the wrong type for initialize"},
		{"tools/list", `{"cursor":5}`, "params.cursor has the wrong type for tools/list"},
		{"tools/call", `{"name":1}`, "params.name has the wrong type for tools/call"},
		{"tools/call", `{"name":"add","inputResponses":{"a":5}}`, "params.inputResponses has the wrong type for tools/call"},
		{"ping", `{"_meta":[]}`, "params._meta has the wrong type for ping"},
		{"ping", `{"_meta":{"a":1e999}}`, "params: _meta.a "},
		{"ping", `{"_meta":{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `}}`, "past the limit of 24 levels"},
	} {
		message := fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":%q,"params":%s}`, c.method, c.params)
		_, a := e.post(t, message)
		assert.Equal(t, -32602, a.Error.Code)
		assert.Contains(t, a.Error.Message, c.want)
		e.expect(t, 1, 400, message, header("Mcp-Protocol-Version", "2026-07-28"))

		var out strings.Builder
		require.NoError(t, mcpserver.ServeStdio(t.Context(), e.tools, strings.NewReader(message), &out, mcpserver.Options{}))
		assert.Contains(t, out.String(), c.want)
	}
}
