package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

type (
	runOrder struct {
		Model   json.RawMessage `json:"model" check:"required,bulk"`
		Samples int             `json:"samples"`
	}
	drawOrder struct {
		Model   json.RawMessage `json:"model" check:"required,bulk"`
		Theme   string          `json:"theme" default:"dark"`
		Padding *int            `json:"padding" default:"60"`
	}
	model struct {
		Name     json.RawMessage
		Elements []struct{}
	}
	// A trace writes itself as a traceShape.
	trace      struct{ elements, samples int }
	traceShape struct {
		Elements int   `json:"elements"`
		Time     []int `json:"time"`
	}
)

func (trace) JSONSchemaAlias() any { return traceShape{} }

func (tr trace) AppendJSON(dst []byte) ([]byte, error) {
	dst = fmt.Appendf(dst, `{"elements":%d,"time":[`, tr.elements)
	for i := range tr.samples {
		dst = append(strconv.AppendInt(dst, int64(i), 10), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), "]}"...), nil
}

func modelTools() []mcpserver.Tool {
	return []mcpserver.Tool{
		mcpserver.NewTool(mcpserver.Info{Name: "run", Scope: "model", Public: true, Calculation: true, Path: "/api/public/simulate"},
			func(_ context.Context, _ mcpserver.Principal, in runOrder) (trace, error) {
				var m model
				if json.Unmarshal(in.Model, &m) != nil {
					return trace{}, &mcpserver.Error{Code: "BAD_MODEL", Message: `"elements" is no list`}
				}
				return trace{len(m.Elements), in.Samples}, nil
			}),
		mcpserver.NewTool(mcpserver.Info{Name: "draw", Scope: "model", Public: true, Path: "/api/public/render.svg"},
			func(_ context.Context, _ mcpserver.Principal, in drawOrder) (mcpserver.Text, error) {
				var m model
				err := json.Unmarshal(in.Model, &m)
				return mcpserver.Text{MediaType: "image/svg+xml", Body: fmt.Sprintf("<svg>%s %s %d</svg>", m.Name, in.Theme, *in.Padding)}, err
			}),
		mcpserver.NewTool(mcpserver.Info{Name: "plot"}, func(context.Context, mcpserver.Principal, struct{}) (mcpserver.Image, error) {
			return mcpserver.Image{MediaType: "image/png", Data: []byte("\x89PNG")}, nil
		}),
	}
}

// largeModel is past every safeguard of the private endpoint.
func largeModel(elements int) string {
	return `{"layout":` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + `,"elements":[` + strings.Repeat(`{"id":"R"},`, elements-1) + `{}]}`
}

func assertRun(t *testing.T, a answer, elements, samples int) {
	t.Helper()
	require.Len(t, a.Result.Content, 1, a.Error)
	assert.Equal(t, string(a.Result.StructuredContent), a.Result.Content[0].Text)
	var got traceShape
	require.NoError(t, json.Unmarshal(a.Result.StructuredContent, &got))
	assert.Equal(t, elements, got.Elements)
	require.Len(t, got.Time, samples)
	assert.Equal(t, samples-1, got.Time[samples-1])
}

func newPublic(tb testing.TB, o mcpserver.Options) *endpoint {
	tb.Helper()
	e := &endpoint{fixture: newFixture(), contentType: "application/json; charset=utf-8"}
	e.tools = append(e.tools, modelTools()...)
	for i := range e.tools {
		e.tools[i].Public = true
	}
	e.tools[1].Path = "/misbehave"
	o.Logger = slog.New(slog.NewTextHandler(&e.log, nil))
	handler, err := mcpserver.NewPublic(e.tools, o)
	require.NoError(tb, err)
	e.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Authorization")
		handler.ServeHTTP(w, r)
		assert.Equal(tb, "*", w.Header().Get("Access-Control-Allow-Origin"))
	})
	return e
}

func at(target string) change    { return func(r *http.Request) { r.URL, _ = url.Parse(target) } }
func from(address string) change { return func(r *http.Request) { r.RemoteAddr = address } }
func batch(members ...string) string {
	return "[" + strings.Join(members, ", ") + "]"
}

func notification(message string) string { return strings.Replace(message, `"id":7,`, "", 1) }

func (e *endpoint) postBatch(t *testing.T, members ...string) (answers []answer) {
	t.Helper()
	w := e.expect(t, 1, 200, batch(members...))
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &answers), w.Body)
	return answers
}

func TestPublicErrorCodesAndStatuses(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	same := func(*http.Request) {}
	for name, c := range map[string]struct {
		body         string
		change       change
		status, code int
		id           string
	}{
		"not JSON":            {"{", same, 400, -32700, "null"},
		"empty":               {"", same, 400, -32700, "null"},
		"a form":              {ping, header("Content-Type", "application/x-www-form-urlencoded"), 400, -32700, "null"},
		"repeated name":       {call("add", `{"a":1},"name":"whoami"`), same, 400, -32700, "null"},
		"repeated arguments":  {call("add", `{"a":1},"arguments":{"a":2}`), same, 400, -32700, "null"},
		"unclosed batch":      {"[" + ping, same, 400, -32700, "null"},
		"more after a batch":  {batch(ping) + "x", same, 400, -32700, "null"},
		"no method":           {`{"jsonrpc":"2.0","id":3}`, same, 200, -32600, "3"},
		"no method or id":     {`{"jsonrpc":"2.0"}`, same, 200, -32600, "null"},
		"numeric method":      {`{"jsonrpc":"2.0","method":1,"id":"a"}`, same, 200, -32600, `"a"`},
		"no object":           {`5`, same, 200, -32600, "null"},
		"empty batch":         {`[]`, same, 200, -32600, "null"},
		"long batch":          {"[" + strings.Repeat(ping+",", 64) + ping + "]", same, 200, -32600, "null"},
		"unknown method":      {`{"jsonrpc":"2.0","id":3,"method":"resources/list"}`, same, 200, -32601, "3"},
		"a later version's":   {`{"jsonrpc":"2.0","id":3,"method":"server/discover"}`, same, 200, -32601, "3"},
		"unknown tool":        {call("simulat", "{}"), same, 200, -32602, "7"},
		"no tool":             {`{"jsonrpc":"2.0","id":3,"method":"tools/call"}`, same, 200, -32602, "3"},
		"numeric tool":        {`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":1}}`, same, 200, -32602, "3"},
		"vast metadata":       {call("add", `{},"_meta":{"a":"`+strings.Repeat("x", 256<<10)+`"}`), same, 200, -32602, "7"},
		"relayed failure":     {call("misbehave", `{"do":"relay"}`), same, 200, -32000, "7"},
		"GET":                 {"", method("GET"), 405, -32000, "null"},
		"DELETE":              {"", method("DELETE"), 405, -32000, "null"},
		"another path":        {ping, at("/api/v1/tools"), 404, -32000, "null"},
		"too large":           {strings.Repeat(" ", 16<<20+1), same, 413, -32000, "null"},
		"at the size limit":   {ping + strings.Repeat(" ", 16<<20-len(ping)), same, 200, 0, "7"},
		"any origin":          {ping, header("Origin", "https://other.example"), 200, 0, "7"},
		"any host":            {ping, host("graphs.example"), 200, 0, "7"},
		"null params":         {`{"jsonrpc":"2.0","id":3,"method":"tools/list","params":null}`, same, 200, 0, "3"},
		"numbered handshake":  {`{"jsonrpc":"2.0","id":3,"method":"notifications/initialized"}`, same, 200, 0, "3"},
		"handshake":           {`{"jsonrpc":"2.0","method":"notifications/initialized"}`, same, 202, 0, ""},
		"ping without an id":  {notification(ping), same, 202, 0, ""},
		"failed notification": {notification(call("simulat", "{}")), same, 202, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w, a := e.post(t, c.body, c.change)
			assert.Equal(t, c.status, w.Code)
			assert.Equal(t, c.code, a.Error.Code, a.Error.Message)
			assert.Equal(t, c.id, string(a.ID))
			assert.Equal(t, c.status != 202 && c.code == 0, strings.Contains(w.Body.String(), `"result"`))
		})
	}
	_, a := e.post(t, call("simulat", "{}"))
	assert.Equal(t, "Unknown tool: simulat", a.Error.Message)
}

func TestPublicPreflight(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	for _, path := range []string{"/api/mcp", "/api/public/simulate"} {
		w := e.expect(t, 1, 204, "", method("OPTIONS"), at(path), header("Origin", "https://other.example"))
		assert.Empty(t, w.Body.String())
		assert.Equal(t, "POST, OPTIONS", w.Header().Get("Access-Control-Allow-Methods"))
		assert.Regexp(t, "Content-Type.*Mcp-Protocol-Version.*Mcp-Name", w.Header().Get("Access-Control-Allow-Headers"))
	}
}

func TestPublicResults(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	for body, want := range map[string]string{
		call("draw", `{"model":{"name":"é\n"}}`):   `{"content":[{"type":"text","text":"<svg>\"é\\n\" dark 60</svg>"}]}`,
		call("plot", `{}`):                         `{"content":[{"type":"image","mimeType":"image/png","data":"iVBORw=="}]}`,
		call("run", `{"model":{"elements":true}}`): `{"content":[{"type":"text","text":"\"elements\" is no list"}],"isError":true}`,
		call("run", `{}`):                          `{"content":[{"type":"text","text":"model: is required"}],"isError":true}`,
		call("add", `{"a":1,"a":2}`):               `{"content":[{"type":"text","text":"a: is given more than once"}],"isError":true}`,
		call("misbehave", `{"do":"panic"}`):        `{"content":[{"type":"text","text":"the tool failed unexpectedly"}],"isError":true}`,
	} {
		assert.Equal(t, `{"jsonrpc":"2.0","id":7,"result":`+want+`}`, e.expect(t, 1, 200, body).Body.String())
	}
}

func TestLongTextIsEscapedWhole(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	for shift := range 4 { // so that a character straddles the edge of a chunk
		name := `"` + strings.Repeat("x", shift) + strings.Repeat(`𝛑\"`, 20_000) + `"`
		w, a := e.post(t, call("draw", `{"model":{"name":`+name+`}}`))
		assert.Equal(t, "<svg>"+name+" dark 60</svg>", a.Result.Content[0].Text)
		assert.Equal(t, strconv.Itoa(w.Body.Len()), w.Header().Get("Content-Length"))
	}
}

// verbatim is a result whose JSON is given.
type verbatim string

func (v verbatim) AppendJSON(dst []byte) ([]byte, error) { return append(dst, v...), nil }

func TestBothFormsOfAResultAgree(t *testing.T) {
	for _, result := range []string{
		`{}`, `{"é":"𝛑"}`, `{"a":"\"\\"}`, "{\r\"a\":1}", "{\n\"a\":1}", "{\t\"a\":1}", `{"a":[` + strings.Repeat(`"",1,`, 100_000) + `0]}`,
	} {
		tool := mcpserver.NewTool(mcpserver.Info{Name: "give"}, func(context.Context, mcpserver.Principal, struct{}) (any, error) { return verbatim(result), nil })
		handler, err := mcpserver.NewPublic([]mcpserver.Tool{tool}, mcpserver.Options{})
		require.NoError(t, err)
		w, a := (&endpoint{Handler: handler, contentType: "application/json; charset=utf-8"}).post(t, call("give", "{}"))
		assert.Equal(t, result, a.Result.Content[0].Text)
		assert.Equal(t, result, string(a.Result.StructuredContent))
		assert.Equal(t, strconv.Itoa(w.Body.Len()), w.Header().Get("Content-Length"))
	}
}

func TestTheLimitsComeBeforeTheSearchForRepeatedNames(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	repeats := `{` + strings.Repeat(`"a":0,`, 100_000) + `"a":0}`
	for body, want := range map[string]string{
		batch(repeats + strings.Repeat(","+ping, 64)): "from 1 to 64 requests",
		call("add", `{},"_meta":`+repeats):            "limit of 262144 bytes outside the arguments",
		call("add", repeats):                          "limit of 32768 values",
	} {
		assert.Contains(t, e.expect(t, 1, 200, body).Body.String(), want)
	}
}

func TestOneToolServesBothEndpoints(t *testing.T) {
	large := call("run", `{"model":`+largeModel(100_000)+`,"samples":200000}`)
	_, a := newPublic(t, mcpserver.Options{}).post(t, large)
	assertRun(t, a, 100_000, 200_000)

	handler, err := mcpserver.NewPrivate(modelTools(), accounts, mcpserver.Options{})
	require.NoError(t, err)
	e := &endpoint{Handler: handler, contentType: "application/json"}
	small := call("run", `{"model":{},"samples":2}`)
	_, a = e.post(t, small)
	assert.Equal(t, -32602, a.Error.Code)
	_, a = e.post(t, small, token("of-ann"))
	assertRun(t, a, 0, 2)
	e.expect(t, 1, 413, large, token("of-ann"))
	e.expect(t, 1, 400, call("run", `{"model":`+largeModel(1)+`}`), token("of-ann"))
}

func TestBatches(t *testing.T) {
	var tools []string
	e := newPublic(t, mcpserver.Options{Observe: func(_ context.Context, event mcpserver.Event) {
		assert.Empty(t, event.Account)
		if event.Tool != "" {
			tools = append(tools, event.Tool)
		}
	}})
	answers := e.postBatch(t, call("add", `{"a":1}`), notification(call("plot", "{}")), "1", call("add", `{"a":2}`),
		numbered(`"x"`, call("nothing", "{}")), `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	require.Len(t, answers, 5)
	assert.JSONEq(t, `{"sum":2}`, answers[0].Result.Content[0].Text)
	assert.Equal(t, -32600, answers[1].Error.Code)
	assert.JSONEq(t, `{"sum":3}`, answers[2].Result.Content[0].Text)
	assert.Equal(t, `"x"`, string(answers[3].ID))
	assert.Len(t, answers[4].Result.Tools, len(e.tools))

	assert.Empty(t, e.expect(t, 1, 202, batch(notification(calculation), notification(ping))).Body.String())
	assert.Empty(t, e.expect(t, 1, 202, notification(call("whoami", "{}"))).Body.String())
	assert.Equal(t, []string{"add", "plot", "add", "misbehave", "whoami"}, tools, "notifications are run")
	assert.Len(t, e.postBatch(t, strings.Repeat(ping+",", 63)+ping), 64)
}

func TestABatchClaimsNoMoreThanItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, start := newPublic(t, mcpserver.Options{}), time.Now()
		for _, a := range e.postBatch(t, endless, endless, calculation) {
			assert.Equal(t, "the call did not finish within its time limit", a.Result.Content[0].Text)
		}
		assert.Equal(t, 30*time.Second, time.Since(start))

		e = newPublic(t, limited(t, func(l *mcpserver.Limits) { l.RequestsPerMinute, l.CalculationsPerMinute = 5, 2 }))
		half := call("misbehave", `{"do":"repeat","text":"x","n":300000}`)
		answers := e.postBatch(t, half, half, calculation, notification(calculation), ping, ping)
		require.Len(t, answers, 5)
		assert.False(t, answers[0].Result.IsError)
		assert.Contains(t, answers[1].Result.Content[0].Text, "the limit is 1048576")
		assert.Contains(t, answers[2].Error.Message, "2 calculations a minute")
		assert.Zero(t, answers[3].Error)
		assert.Contains(t, answers[4].Error.Message, "5 requests a minute")
	})
}

func TestPublicDefaultsBoundEachClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newPublic(t, mcpserver.Options{})
		first, second := from("192.0.2.1:1"), from("192.0.2.2:1")
		e.expect(t, 120, 200, calculation, first)
		e.expect(t, 1, 429, `{"model":{}}`, first, at("/api/public/simulate"))
		e.expect(t, 479, 200, call("plot", "{}"), first)
		w := e.expect(t, 1, 429, ping, first)
		assert.Equal(t, "60", w.Header().Get("Retry-After"))
		assert.Equal(t, "Retry-After", w.Header().Get("Access-Control-Expose-Headers"))

		for range 4 {
			go e.send(endless, second)
		}
		synctest.Wait()
		e.expect(t, 1, 429, ping, second)
		e.expect(t, 1, 200, ping, from("192.0.2.3:1"))
		time.Sleep(time.Minute)
	})
}

func TestWhoCountsAsOneClient(t *testing.T) {
	type client struct{ peer, forwarded string }
	for name, c := range map[string]struct {
		first, second client
		same          bool
	}{
		"two ports":          {client{"192.0.2.1:1", ""}, client{"192.0.2.1:2", ""}, true},
		"two addresses":      {client{"192.0.2.1:1", ""}, client{"192.0.2.2:1", ""}, false},
		"IPv4 within IPv6":   {client{"192.0.2.1:1", ""}, client{"[::ffff:192.0.2.1]:1", ""}, true},
		"one IPv6 network":   {client{"[2001:db8::1]:1", ""}, client{"[2001:db8::2]:1", ""}, true},
		"two IPv6 networks":  {client{"[2001:db8::1]:1", ""}, client{"[2001:db8:0:1::1]:1", ""}, false},
		"an untrusted proxy": {client{"192.0.2.1:1", "198.51.100.1"}, client{"192.0.2.1:1", "198.51.100.2"}, true},
		"a trusted proxy":    {client{"10.0.0.1:1", "198.51.100.1"}, client{"10.0.0.1:1", "198.51.100.2"}, false},
		"the client's claim": {client{"10.0.0.1:1", "203.0.113.1, 198.51.100.1"}, client{"10.0.0.1:1", "10.0.0.9, 198.51.100.1"}, true},
		"two proxies":        {client{"10.0.0.1:1", "198.51.100.1:5, 10.0.0.2"}, client{"198.51.100.1:1", ""}, true},
		"nonsense":           {client{"10.0.0.1:1", "198.51.100.1, unknown"}, client{"10.0.0.1:1", ""}, true},
	} {
		o := limited(t, func(l *mcpserver.Limits) { l.RequestsPerMinute = 1 })
		o.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
		e := newPublic(t, o)
		e.expect(t, 1, 200, ping, from(c.first.peer), header("X-Forwarded-For", c.first.forwarded))
		assert.Equal(t, c.same, e.send(ping, from(c.second.peer), header("X-Forwarded-For", c.second.forwarded)).Code == 429, name)
	}
}

func TestPlainPaths(t *testing.T) {
	e := newPublic(t, limited(t, noQuotas, timeout(time.Second)))
	const svg, json = "image/svg+xml", "application/json; charset=utf-8"
	drawing := "/api/public/render.svg?model=" + url.QueryEscape(`{"name": "a&b"}`)
	for _, c := range []struct {
		method, target, body string
		status               int
		kind, want           string
	}{
		{"POST", "/api/public/simulate", `{"model":{},"samples":2}`, 200, json, `^{"elements":0,"time":\[0,1]}$`},
		{"POST", "/api/public/simulate", `{"model":`, 400, json, "INVALID_INPUT.*invalid JSON at line 1"},
		{"POST", "/api/public/simulate", ``, 400, json, "model: is required"},
		{"POST", "/api/public/simulate", `{"model":{"elements":1}}`, 422, json, `^{"error":{"code":"BAD_MODEL"`},
		{"GET", "/api/public/simulate?model={}", "", 405, json, "use POST"},
		{"POST", "/misbehave", `{"do":"fail"}`, 500, json, "failed unexpectedly"},
		{"POST", "/misbehave", `{"do":"wait"}`, 504, json, "TIMEOUT"},
		{"POST", "/misbehave", `{"do":"outage"}`, 503, json, "try again"},
		{"POST", "/api/public/render.svg", `{"model":{"name":1},"theme":"light"}`, 200, svg, "^<svg>1 light 60</svg>$"},
		{"GET", drawing + "&theme=12&padding=0", "", 200, svg, `^<svg>"a&b" 12 0</svg>$`},
		{"GET", drawing + "&padding=wide", "", 400, json, "padding: invalid JSON"},
		{"GET", drawing + "&pading=1", "", 400, json, "did you mean padding"},
		{"GET", drawing + "&model={}", "", 400, json, "more than once"},
		{"GET", drawing + "&theme=%zz", "", 400, json, "invalid URL escape"},
	} {
		w := e.expect(t, 1, c.status, c.body, method(c.method), at(c.target))
		assert.Equal(t, c.kind, w.Header().Get("Content-Type"))
		assert.Regexp(t, c.want, w.Body.String())
		assert.Equal(t, c.kind == svg, strings.HasSuffix(w.Header().Get("Content-Security-Policy"), "sandbox"))
	}
}

func validate(t *testing.T, schema any, document string) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("mem:///schema", schema))
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	require.NoError(t, err)
	return compiler.MustCompile("mem:///schema").Validate(value)
}

func TestSchemaBundle(t *testing.T) {
	e := newPublic(t, mcpserver.Options{})
	fetch := func(query string) (bundle struct {
		Tools map[string]struct {
			Name, ResultEncoding, ResultPath string
			Input, Output                    any
		}
		ErrorCodes []struct{ Code, HTTP int }
		Defs       object `json:"$defs"`
	}) {
		w := e.expect(t, 1, 200, "", method("GET"), at("/api/public/mcp-schema.json"+query))
		require.NoError(t, json.Unmarshal(w.Body.Bytes(), &bundle))
		return bundle
	}
	all := fetch("")
	require.Len(t, all.Tools, len(e.tools))
	assert.Equal(t, []struct{ Code, HTTP int }{{-32700, 400}, {-32600, 200}, {-32601, 200}, {-32602, 200}, {-32000, 405}}, all.ErrorCodes)
	assert.Equal(t, "text", all.Tools["draw"].ResultEncoding)
	assert.Equal(t, "result.content[0].data", all.Tools["plot"].ResultPath)

	one := fetch("?tool=run")
	require.Len(t, one.Tools, 1)
	run := one.Tools["run"]
	assert.Equal(t, []string{"run", "json", "result.content[0].text"}, []string{run.Name, run.ResultEncoding, run.ResultPath})
	const arguments = `{"model":{"any":[1]},"samples":2}`
	w, a := e.post(t, call("run", arguments))
	var parts struct{ Result json.RawMessage }
	require.NoError(t, json.Unmarshal(w.Body.Bytes(), &parts))
	for document, schema := range map[string]any{
		arguments:                run.Input,
		a.Result.Content[0].Text: run.Output,
		call("run", arguments):   one.Defs["JsonRpcRequest"],
		w.Body.String():          one.Defs["JsonRpcResponse"],
		string(parts.Result):     one.Defs["ToolResult"],
	} {
		require.NoError(t, validate(t, schema, document))
		require.Error(t, validate(t, schema, "{}"))
	}
	assert.Contains(t, e.expect(t, 1, 404, "", method("GET"), at("/api/public/mcp-schema.json?tool=drew")).Body.String(), "did you mean draw?")
}

func TestPublicEndpointWithTheGoClient(t *testing.T) {
	listener := listen(t, newPublic(t, mcpserver.Options{}))
	for _, version := range mcp.SupportedProtocolVersions() {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: listener.URL + "/api/mcp"}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		require.NoError(t, err)
		assert.Equal(t, version, session.InitializeResult().ProtocolVersion)
		for tool, err := range session.Tools(t.Context(), nil) {
			require.NoError(t, err)
			assert.Equal(t, tool.Name != "draw" && tool.Name != "plot", tool.OutputSchema != nil, tool.Name)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "plot"})
		require.NoError(t, err)
		assert.Equal(t, []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: []byte("\x89PNG")}}, result.Content)
		require.NoError(t, session.Close())
	}
}

// discard is a client that reads as fast as the server writes.
type discard http.Header

func (d discard) Header() http.Header       { return http.Header(d) }
func (discard) WriteHeader(int)             {}
func (discard) Write(p []byte) (int, error) { return len(p), nil }

func BenchmarkPublicCall(b *testing.B) {
	limits := mcpserver.PublicLimits()
	noQuotas(&limits)
	gate, err := mcpserver.NewGate(limits, nil)
	require.NoError(b, err)
	e := newPublic(b, mcpserver.Options{Gate: gate})
	for name, body := range map[string]string{
		"15 MB in":        call("run", `{"model":{"notes":`+largeModel(1_400_000)+`}}`),
		"5e6 numbers out": call("run", `{"model":{},"samples":5000000}`),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e.ServeHTTP(discard{}, request("http://localhost/api/mcp", body))
			}
		})
	}
}
