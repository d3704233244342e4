package rest_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/adapters/rest"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

// auth takes a key for the name of its account.
func auth(ctx context.Context, key string) (mcpserver.Principal, error) {
	switch key {
	case "owner", "other":
		return mcpserver.Principal{Account: key, Scopes: []mcpserver.Scope{coiltools.ScopeCalculate, coiltools.ScopeProjects, rest.ScopeSaveProjects}}, nil
	case "unscoped":
		return mcpserver.Principal{Account: "owner"}, nil
	case "nameless":
		return mcpserver.Principal{Scopes: []mcpserver.Scope{rest.ScopeSaveProjects}}, nil
	case "stuck":
		<-ctx.Done()
		return mcpserver.Principal{}, ctx.Err()
	case "lapsed":
		return mcpserver.Principal{}, mcpserver.ErrIneligible
	case "unlucky":
		return mcpserver.Principal{}, fmt.Errorf("no answer for %s", key)
	}
	return mcpserver.Principal{}, mcpserver.ErrInvalidToken
}

func toolOf(name string, f func(context.Context) (any, error)) mcpserver.Tool {
	return mcpserver.NewTool(mcpserver.Info{Name: name}, func(ctx context.Context, _ mcpserver.Principal, _ struct{}) (any, error) { return f(ctx) })
}

var tools = append(coiltools.All(),
	toolOf("panics", func(context.Context) (any, error) { panic("a secret") }),
	toolOf("waits", func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, ctx.Err() }),
	toolOf("finds_nothing", func(context.Context) (any, error) {
		return nil, &mcpserver.Error{Code: "UNREACHABLE", Message: "no coil"}
	}),
	toolOf("draws", func(context.Context) (any, error) {
		return mcpserver.Text{MediaType: "image/svg+xml", Body: "<svg/>"}, nil
	}),
)

type api struct {
	http.Handler
	log bytes.Buffer
}

func newAPI(tb testing.TB, store projects.Store, gate *mcpserver.Gate) *api {
	tb.Helper()
	a := new(api)
	var err error
	a.Handler, err = rest.New(tools, projects.Archive{Store: store, MaxBytes: 2 << 20}, mcpserver.AuthenticatorFunc(auth), mcpserver.Options{Gate: gate, Logger: slog.New(slog.NewTextHandler(&a.log, nil))})
	require.NoError(tb, err)
	return a
}

// send takes a line such as "GET projects?limit=1".
func (a *api) send(key, line, body string, changes ...func(*http.Request)) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://localhost/api/v1/"+path, strings.NewReader(body))
	r.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	for _, change := range changes {
		change(r)
	}
	w := httptest.NewRecorder()
	a.ServeHTTP(w, r)
	return w
}

func TestProjectsAreSavedAndReadBack(t *testing.T) {
	a := newAPI(t, memstore.New(), nil)
	for _, c := range []struct{ line, body, want string }{
		{"POST projects", `{"name":" Roof unit ","type":"dx_cond","inputs":{"n":9007199254740993}}`, `^{"projectId":1,"versionId":1,"version":1}$`},
		{"POST projects", `{"name":"Reboiler","type":"shell_tube","inputs":null}`, `^{"projectId":2}$`},
		{"GET projects/2", ``, `"type":"shell_tube","status":"draft".*"version":null`},
		{"POST projects/1/versions", `{"inputs":{"n":0.10},"results":{"Q_W":5},"status":"final"}`, `^{"projectId":1,"versionId":2,"version":2}$`},
		{"GET projects/1", ``, `"name":"Roof unit","type":"dx_cond","status":"final".*"inputs":{"n":0.10},"results":{"Q_W":5}`},
		{"GET projects/1?versionId=1", ``, `"inputs":{"n":9007199254740993},"results":null`},
		{"GET projects?limit=1", ``, `"Roof unit".*"nextCursorId":1}$`},
		{"GET projects?cursorId=1", ``, `^{"projects":\[{"id":2,.*"nextCursorId":null}$`},
	} {
		assert.Regexp(t, c.want, a.send("owner", c.line, c.body).Body.String(), c.line)
	}

	assert.JSONEq(t, `{"projects":[],"nextCursorId":null}`, a.send("other", "GET projects", "").Body.String())
	missing := a.send("other", "GET projects/99", "")
	assert.Equal(t, http.StatusNotFound, missing.Code)
	assert.Equal(t, missing.Body, a.send("other", "GET projects/1", "").Body)
	assert.Equal(t, missing.Body, a.send("other", "POST projects/1/versions", `{"inputs":{}}`).Body)

	for _, m := range modules.All() {
		assert.Equal(t, http.StatusCreated, a.send("owner", "POST projects", fmt.Sprintf(`{"name":"n","type":%q}`, m.Name)).Code)
	}
}

func TestTheLargestVersionThatIsSavedCanBeRead(t *testing.T) {
	a := newAPI(t, memstore.New(), nil)
	const frame = `{"name":"n","type":"steam","inputs":{"note":"%s"}}`
	note := strings.Repeat(`\"`, (256<<10-len(frame)+2)/2)
	require.Equal(t, http.StatusCreated, a.send("owner", "POST projects", fmt.Sprintf(frame, note)).Code)
	assert.Contains(t, a.send("owner", "GET projects/1", "").Body.String(), note)
}

func TestRefusalsAreJSONAndNameTheirCause(t *testing.T) {
	store := memstore.New()
	a := newAPI(t, store, nil)
	check := func(got *httptest.ResponseRecorder, status int, code, cause string) {
		t.Helper()
		var failure mcpserver.Failure
		require.NoError(t, json.Unmarshal(got.Body.Bytes(), &failure), cause)
		assert.Equal(t, status, got.Code, cause)
		assert.Equal(t, code, failure.Error.Code, cause)
		assert.Contains(t, failure.Error.Message, cause)
		assert.Equal(t, status == http.StatusUnauthorized, got.Header().Get("WWW-Authenticate") == "Bearer")
	}
	const sound = `{"name":"n","type":"steam"}`
	for _, c := range []struct {
		key, line, body string
		status          int
		code, cause     string
	}{
		{"", "GET projects", "", 401, "UNAUTHORIZED", "Authorization"},
		{"unknown", "POST projects", sound, 401, "UNAUTHORIZED", "unknown, expired or revoked"},
		{"lapsed", "POST projects", sound, 403, "FORBIDDEN", "subscription"},
		{"unlucky", "POST projects", sound, 503, "SERVICE_UNAVAILABLE", "try again"},
		{"nameless", "POST projects", sound, 503, "SERVICE_UNAVAILABLE", "try again"},
		{"unscoped", "POST projects", sound, 403, "FORBIDDEN", "rest:projects:write"},
		{"unscoped", "GET projects", "", 403, "FORBIDDEN", "mcp:projects:read"},
		{"unscoped", "POST tools/excoil_usage_rules", "", 403, "FORBIDDEN", "mcp:calculate"},
		{"owner", "POST tools/unknown", "", 404, "NOT_FOUND", "openapi.json"},
		{"owner", "DELETE projects", "", 405, "METHOD_NOT_ALLOWED", "GET or POST"},
		{"owner", "GET projects/abc", "", 400, "INVALID_INPUT", "projectId"},
		{"owner", "GET projects/4294967297", "", 400, "INVALID_INPUT", "projectId"},
		{"owner", "GET projects?limit=21", "", 400, "INVALID_INPUT", "limit"},
		{"owner", "GET projects?limit=1&limit=2", "", 400, "BAD_REQUEST", "twice"},
		{"owner", "GET projects?owner=other", "", 400, "INVALID_INPUT", "owner"},
		{"owner", "GET projects?%zz", "", 400, "BAD_REQUEST", "malformed"},
		{"owner", "GET projects", "{}", 400, "BAD_REQUEST", "no body"},
		{"owner", "POST projects?name=n", sound, 400, "BAD_REQUEST", "no query"},
		{"owner", "POST projects/1/versions", `{"projectId":2,"inputs":{}}`, 400, "BAD_REQUEST", "twice"},
		{"owner", "POST projects/1/versions", `null`, 400, "BAD_REQUEST", "object"},
		{"owner", "POST projects", `{"name":" ","type":"steam"}`, 400, "INVALID_INPUT", "name"},
		{"owner", "POST projects", `{"name":"a\u0000","type":"steam"}`, 400, "INVALID_INPUT", "one line"},
		{"owner", "POST projects", `{"name":"n","type":"boiler"}`, 400, "INVALID_INPUT", "type"},
		{"owner", "POST projects", `{"name":"n","type":"steam","inputs":"{}"}`, 400, "INVALID_INPUT", "inputs"},
		{"owner", "POST projects", `{"name":"n","type":"steam","results":{}}`, 400, "INVALID_INPUT", "needed with results"},
		{"owner", "POST projects", `{"inputs":` + strings.Repeat("[", 30), 400, "BAD_REQUEST", "24"},
		{"owner", "POST projects", strings.Repeat(" ", 256<<10) + sound, 413, "REQUEST_ENTITY_TOO_LARGE", "262144"},
		{"owner", "POST tools/excoil_calculate", `{"module":"steam","inputs":{}}`, 400, "INVALID_INPUT", "steam.P_steam_kPa"},
		{"owner", "POST tools/finds_nothing", "", 422, "UNREACHABLE", "no coil"},
		{"owner", "POST tools/panics", "", 500, "INTERNAL", "unexpectedly"},
	} {
		check(a.send(c.key, c.line, c.body), c.status, c.code, c.cause)
	}
	check(a.send("owner", "POST projects", sound, func(r *http.Request) { r.Host = "other.example" }), 403, "FORBIDDEN", "Host")
	check(a.send("owner", "POST projects", sound, func(r *http.Request) { r.Header.Del("Content-Type") }), 415, "UNSUPPORTED_MEDIA_TYPE", "Content-Type")

	saved, err := store.List(t.Context(), "owner", 0, 1)
	require.NoError(t, err)
	assert.Empty(t, saved)
	assert.Contains(t, a.log.String(), "no answer for [token]")
	assert.NotContains(t, a.log.String(), "a secret")

	limits := mcpserver.PrivateLimits()
	limits.RequestsPerMinute, limits.Timeout = 1, time.Second/2
	gate, err := mcpserver.NewGate(limits, nil)
	require.NoError(t, err)
	a = newAPI(t, nil, gate)
	check(a.send("owner", "GET projects", ""), 404, "NOT_FOUND", "no such route")
	check(a.send("stuck", "POST tools/waits", ""), 503, "SERVICE_UNAVAILABLE", "try again")
	check(a.send("owner", "POST tools/waits", ""), 504, "TIMEOUT", "time limit")
	refused := a.send("owner", "POST tools/waits", "")
	check(refused, 429, "TOO_MANY_REQUESTS", "a minute")
	assert.NotEmpty(t, refused.Header().Get("Retry-After"))
}

func TestAFullAccountCanReadButNotSave(t *testing.T) {
	a := newAPI(t, memstore.New(), nil)
	inputs := `"inputs":{"note":"` + strings.Repeat("a", 250<<10) + `"}}`
	for range 8 {
		require.Equal(t, http.StatusCreated, a.send("owner", "POST projects", `{"name":"n","type":"steam",`+inputs).Code)
	}
	for line, body := range map[string]string{"POST projects": `{"name":"n","type":"steam",` + inputs, "POST projects/1/versions": "{" + inputs} {
		got := a.send("owner", line, body)
		assert.Equal(t, http.StatusUnprocessableEntity, got.Code)
		assert.Regexp(t, "STORAGE_FULL.*limit of 2097152 bytes", got.Body.String())
	}
	assert.Equal(t, http.StatusOK, a.send("owner", "GET projects/1", "").Code)
	assert.Equal(t, http.StatusCreated, a.send("other", "POST projects", `{"name":"n","type":"steam",`+inputs).Code)
}

func TestTheCapCountsAResultOnce(t *testing.T) {
	store := memstore.New()
	a := newAPI(t, store, nil)
	for size, status := range map[int]int{1000 << 10: http.StatusOK, 1 << 20: http.StatusUnprocessableEntity} {
		inputs := fmt.Appendf(nil, `{"note":"%s"}`, strings.Repeat("a", size))
		receipt, err := projects.Archive{Store: store}.Create(t.Context(), "owner", projects.Draft{Name: "n", Type: "steam", Inputs: inputs})
		require.NoError(t, err)
		assert.Equal(t, status, a.send("owner", fmt.Sprint("GET projects/", receipt.ProjectID), "").Code, size)
	}
}

func TestAClientThatSendsEverythingFirstLearnsWhyItIsRefused(t *testing.T) {
	server := httptest.NewServer(newAPI(t, memstore.New(), nil))
	defer server.Close()
	for key, status := range map[string]string{"owner": "413", "unknown": "401"} {
		c, err := net.DialTCP("tcp", nil, server.Listener.Addr().(*net.TCPAddr))
		require.NoError(t, err)
		const size = 16 << 20
		_, err = fmt.Fprintf(c, "POST /api/v1/projects HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"+
			"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", key, size, strings.Repeat(" ", size))
		require.NoError(t, err)
		line, err := bufio.NewReader(c).ReadString('\n')
		require.NoError(t, err)
		assert.Contains(t, line, status)
		require.NoError(t, c.Close())
	}
}

func TestAClientThatLeavesIsNoFailureToLog(t *testing.T) {
	a := newAPI(t, memstore.New(), nil)
	left, leave := context.WithCancel(t.Context())
	leave()
	a.send("stuck", "GET projects", "", func(r *http.Request) { *r = *r.WithContext(left) })
	assert.Empty(t, a.log.String())
}

type failing struct{ projects.Store }

func (failing) CreateProject(context.Context, string, *mcpserver.Project, *mcpserver.Version, int64) error {
	return assert.AnError
}

func TestAFailedSaveIsNotAcknowledged(t *testing.T) {
	a := newAPI(t, failing{}, nil)
	got := a.send("owner", "POST projects", `{"name":"n","type":"steam"}`)
	assert.Equal(t, http.StatusServiceUnavailable, got.Code)
	assert.NotContains(t, got.Body.String(), assert.AnError.Error())
	assert.Contains(t, a.log.String(), assert.AnError.Error())
}

func TestADrawingIsSentAsItIsInASandbox(t *testing.T) {
	got := newAPI(t, nil, nil).send("owner", "POST tools/draws", "")
	assert.Equal(t, "<svg/>", got.Body.String())
	assert.Equal(t, "image/svg+xml", got.Header().Get("Content-Type"))
	assert.Equal(t, "sandbox", got.Header().Get("Content-Security-Policy"))
}

func TestTheDocumentDescribesWhatIsSentAndAnswered(t *testing.T) {
	a := newAPI(t, memstore.New(), nil)
	text := a.send("", "GET openapi.json", "").Body.Bytes()
	var outline struct {
		Paths map[string]map[string]struct{ Parameters []struct{ Name, In string } }
	}
	require.NoError(t, json.Unmarshal(text, &outline))
	assert.Len(t, outline.Paths, len(tools)+3)
	assert.Equal(t, "[{projectId path} {versionId query}]", fmt.Sprint(outline.Paths["/api/v1/projects/{projectId}"]["get"].Parameters))

	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("mem:openapi", document))
	validate := func(pointer, instance string) error {
		schema, err := compiler.Compile("mem:openapi#" + pointer + "/content/application~1json/schema")
		require.NoError(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(instance))
		require.NoError(t, err)
		return schema.Validate(value)
	}

	coil, err := os.ReadFile("../../examples/cases/dx_evap.json")
	require.NoError(t, err)
	for _, c := range [][2]string{
		{"POST tools/excoil_calculate", string(coil)},
		{"POST projects", `{"name":"n","type":"steam"}`},
		{"GET projects/{projectId}", ""},
		{"POST projects/{projectId}/versions", `{"inputs":{}}`},
		{"GET projects/{projectId}", ""},
		{"GET projects", ""},
	} {
		line, body := c[0], c[1]
		method, path, _ := strings.Cut(line, " ")
		operation := "/paths/" + url.PathEscape(strings.ReplaceAll("/api/v1/"+path, "/", "~1")) + "/" + strings.ToLower(method)
		if body != "" {
			require.NoError(t, validate(operation+"/requestBody", body), line)
			require.Error(t, validate(operation+"/requestBody", `{}`), line)
		}
		got := a.send("owner", strings.Replace(line, "{projectId}", "1", 1), body)
		require.NoError(t, validate(fmt.Sprint(operation, "/responses/", got.Code), got.Body.String()), line)
	}
	require.NoError(t, validate("/components/responses/failure", a.send("", "GET projects", "").Body.String()))
}

func TestBadConfigurationIsRefused(t *testing.T) {
	_, err := rest.New(tools, projects.Archive{}, nil, mcpserver.Options{})
	require.ErrorContains(t, err, "Authenticator")
	_, err = rest.New(append(coiltools.All(), coiltools.Calculate()), projects.Archive{}, mcpserver.AuthenticatorFunc(auth), mcpserver.Options{})
	require.ErrorContains(t, err, "excoil_calculate")
}
