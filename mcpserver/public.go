package mcpserver

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	pathMCP    = "/api/mcp"
	pathBundle = "/api/public/mcp-schema.json"
	maxBatch   = 64
)

// NewPublic returns the handler of a whole site that serves tools to anyone,
// from any origin and with no token:
//
//   - /api/mcp, a stateless Streamable HTTP endpoint that also takes batches
//   - /api/public/mcp-schema.json, the schemas of all the tools
//   - the [Info.Path] of each tool that has one.
//
// A tool with a scope is an error, unless it is marked [Info.Public]. The
// gate's limits hold for each client address.
func NewPublic(tools []Tool, o Options) (http.Handler, error) {
	s, err := newServer(tools, o, PublicLimits())
	if err != nil {
		return nil, err
	}
	s.public = true
	p := &public{dispatcher: newDispatcher(s), scopes: Operator(tools).Scopes}
	p.routes = map[string]route{
		pathMCP:    {[]string{http.MethodPost}, p.answer},
		pathBundle: {[]string{http.MethodGet, http.MethodHead}, newBundle(tools).answer},
	}
	for _, t := range tools {
		switch _, taken := p.routes[t.Path]; {
		case t.Scope != "" && !t.Public:
			return nil, fmt.Errorf("mcpserver: %s needs the scope %s, and is not marked Public", t.Name, t.Scope)
		case t.Path == "":
		case taken || t.Path[0] != '/':
			return nil, fmt.Errorf("mcpserver: the path %q of %s must begin with a slash, and be its own", t.Path, t.Name)
		default:
			p.routes[t.Path] = p.plain(t)
		}
	}
	return p, nil
}

type public struct {
	dispatcher
	scopes []Scope
	routes map[string]route
}

type route struct {
	methods []string
	answer  func(*http.Request, *Pass) *reply
}

func (p *public) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	caller := Principal{Account: "address:" + ClientAddress(r, p.TrustedProxies), Scopes: p.scopes}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	var answer *reply
	switch route, found := p.routes[r.URL.Path]; {
	case !found:
		answer = refuse(http.StatusNotFound, codeRefused, "nothing is served at this path; MCP is at "+pathMCP)
	case slices.Contains(route.methods, r.Method):
		answer = p.admit(w, r, caller, route.answer)
		if answer.status == http.StatusUnsupportedMediaType && r.URL.Path == pathMCP {
			answer = refuse(http.StatusBadRequest, jsonrpc.CodeParseError, "Content-Type must be "+mediaJSON)
		}
	case r.Method == http.MethodOptions:
		answer = (&reply{status: http.StatusNoContent}).
			with("Access-Control-Allow-Methods", route.allowed()).
			// The wildcard covers the Mcp-Param- headers, but not Authorization.
			with("Access-Control-Allow-Headers", "Content-Type, Accept, Authorization, Mcp-Protocol-Version, Mcp-Session-Id, Mcp-Method, Mcp-Name, *").
			with("Access-Control-Max-Age", "86400")
	default:
		answer = refuse(http.StatusMethodNotAllowed, codeRefused, "Method not allowed: use "+route.methods[0]).with("Allow", route.allowed())
	}
	p.send(w, r, caller, answer, start)
}

func (r route) allowed() string { return strings.Join(r.methods, ", ") + ", " + http.MethodOptions }

func (p *public) answer(r *http.Request, pass *Pass) *reply {
	if isBatch(pass.Body) {
		return p.batch(r, pass)
	}
	m, refusal := readMessage(pass.Body)
	switch {
	case refusal == nil:
		return p.single(r, pass, m)
	case refusal.Code == jsonrpc.CodeParseError:
		return &reply{status: http.StatusBadRequest, body: errorResponse(nil, refusal)}
	}
	return &reply{status: http.StatusOK, body: errorResponse(m.ID, refusal)}
}

func (p *public) single(r *http.Request, pass *Pass, m *message) *reply {
	switch {
	case m.ID == nil && m.Method == methodCall:
		// It is run like a request, and its answer dropped.
		call := *m
		call.ID = jsontext.Value("null")
		answer := p.dispatch(r, pass, &call)
		if answer.status == http.StatusOK {
			answer.status, answer.body = http.StatusAccepted, nil
		}
		return answer
	case m.ID == nil:
		return &reply{status: http.StatusAccepted}
	case m.Method == "notifications/initialized": // simple clients number every message
		return &reply{status: http.StatusOK, body: response(m.ID, "result", literal("{}"))}
	}
	return p.dispatch(r, pass, m)
}

// batch answers the members in turn. They share one slot, one deadline and one
// cap on results, so a batch can claim no more than a single call.
func (p *public) batch(r *http.Request, pass *Pass) *reply {
	members, ok := split(pass.Body, maxBatch+1)
	if !ok {
		return &reply{status: http.StatusBadRequest, body: errorResponse(nil, explainBadMessage(pass.Body))}
	}
	if len(members) == 0 || len(members) > maxBatch {
		return refuse(http.StatusOK, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a batch has from 1 to %d requests", maxBatch))
	}
	all, separator := &reply{status: http.StatusAccepted}, "["
	for i, text := range members {
		start := time.Now()
		answer := p.member(r, pass, text, i == 0)
		for _, e := range answer.events {
			e.Duration = time.Since(start)
			all.events = append(all.events, e)
		}
		if wait := answer.header.Get("Retry-After"); wait != "" {
			all.with("Retry-After", wait)
		}
		if answer.body == nil {
			continue
		}
		pass.sent += answer.body.size()
		all.body = append(append(all.body, literal(separator)), answer.body...)
		separator = ","
	}
	if all.body != nil {
		all.status, all.body = http.StatusOK, append(all.body, literal("]"))
	}
	return all
}

// member answers one member of a batch, which counts as a request of its own.
func (p *public) member(r *http.Request, pass *Pass, text []byte, counted bool) (answer *reply) {
	m, refusal := readMessage(text)
	if refusal != nil {
		return &reply{body: errorResponse(m.ID, refusal)}
	}
	var err error
	if !counted {
		err = p.Gate.countRequest(r.Context(), pass.caller)
	}
	if err != nil {
		answer = p.turnAway(r.Context(), m.ID, "", err)
	} else {
		answer = p.single(r, pass, m)
	}
	if m.ID == nil {
		answer.body = nil
	}
	return answer
}

// split returns the first members of a JSON array, without copying them, and
// whether it is well formed that far.
func split(array []byte, most int) (members [][]byte, ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(array), jsontext.AllowDuplicateNames(true))
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != jsontext.KindEndArray {
		if len(members) == most {
			return members, true
		}
		var member jsontext.Value
		member, err = decoder.ReadValue()
		end := int(decoder.InputOffset())
		members = append(members, array[end-len(member):end])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return members, err == nil && len(bytes.Trim(array[decoder.InputOffset():], " \t\r\n")) == 0
}
