package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A dispatcher answers single messages that came over HTTP.
//
// The SDK judges versions, headers and names, but never sees a tool's arguments
// or result: it would parse and copy them several times over. It admits a call
// with an empty result, and the tool then runs on the request's own goroutine,
// where the context ends when the client leaves.
type dispatcher struct {
	*server
	sdk        http.Handler
	precedents *precedents
}

func newDispatcher(s *server) dispatcher {
	protocol := s.protocol(func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{}, nil
	})
	return dispatcher{s, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, &mcp.StreamableHTTPOptions{
		Stateless:    true,
		JSONResponse: true,
		// The endpoint has applied its own list of hosts and its own size limit.
		DisableLocalhostProtection: true,
		MaxRequestBodyBytes:        -1,
	}), new(precedents)}
}

func (d dispatcher) dispatch(r *http.Request, pass *Pass, m *message) *reply {
	if !serves(m.Method) {
		return unserved(r, m)
	}
	var key []byte
	if m.Method == methodCall && m.ID != nil && d.shows(pass.caller, m.tool()) {
		key = precedentKey(r, m)
		if result := d.precedents.find(key); result != nil {
			return d.call(pass, m, result)
		}
	}
	result, answer := d.askSDK(r, pass.caller, m)
	switch {
	case answer != nil:
	case m.Method == methodCall:
		d.precedents.add(key, result)
		return d.call(pass, m, result)
	default:
		answer = &reply{status: http.StatusOK, body: response(m.ID, "result", raw(result))}
	}
	answer.events = []Event{{Method: m.Method}}
	return answer
}

func unserved(r *http.Request, m *message) *reply {
	if m.ID == nil {
		return &reply{status: http.StatusAccepted}
	}
	return protocolError(r, m.ID, http.StatusNotFound, methodNotFound(m.Method))
}

// protocolError has its status from version 2026-07-28 on. Before that, a request's error comes with 200.
func protocolError(r *http.Request, id jsontext.Value, status int, e *jsonrpc.Error) *reply {
	if id != nil && r.Header.Get("Mcp-Protocol-Version") < "2026-07-28" {
		status = http.StatusOK
	}
	return &reply{status: status, body: errorResponse(id, e)}
}

// askSDK returns the SDK's result for a message, or else the whole reply.
func (d dispatcher) askSDK(r *http.Request, caller Principal, m *message) (jsontext.Value, *reply) {
	params, refusal := m.paramsForSDK()
	if refusal != nil {
		return nil, protocolError(r, m.ID, http.StatusBadRequest, refusal)
	}
	request := &jsonrpc.Request{Method: m.Method, Params: params}
	if m.ID != nil {
		request.ID, _ = jsonrpc.MakeID("1") // the SDK would round the client's own through a float64
	}
	body, _ := jsonrpc.EncodeMessage(request) // of params that are valid
	r = r.WithContext(context.WithValue(r.Context(), callerKey{}, caller))
	r.Body = io.NopCloser(bytes.NewReader(body))
	recorded := &recorder{status: http.StatusOK, header: http.Header{}}
	d.sdk.ServeHTTP(recorded, r)
	if recorded.status == http.StatusAccepted {
		return nil, &reply{status: http.StatusAccepted}
	}
	var answer struct {
		Result jsontext.Value `json:"result"`
		Error  *jsonrpc.Error `json:"error"`
	}
	if jsonv2.Unmarshal(recorded.Bytes(), &answer) != nil {
		// The SDK refuses in plain text, and writes nothing to a client that has left.
		e := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: string(bytes.TrimSpace(recorded.Bytes()))}
		return nil, &reply{status: max(recorded.status, http.StatusBadRequest), body: errorResponse(m.ID, e)}
	}
	if answer.Error != nil {
		answer.Error.Code = cmp.Or(answer.Error.Code, jsonrpc.CodeInvalidRequest) // the SDK gives some refusals no code
		return nil, &reply{status: recorded.status, body: errorResponse(m.ID, answer.Error)}
	}
	return answer.Result, nil
}

// call runs a call that has been admitted with the given empty result.
func (d dispatcher) call(pass *Pass, m *message, empty []byte) *reply {
	t := d.tools[m.tool()]
	answer := &reply{status: http.StatusOK}
	event := Event{Method: methodCall, Tool: t.Name}
	content, err := pass.callForMCP(t, json.RawMessage(m.Params.Arguments))
	var protocolErr *jsonrpc.Error
	if e, ok := errors.AsType[*Error](err); ok {
		event.Code = e.Code
		content, protocolErr = d.failure(pass.ctx, t.Name, e)
	}
	switch {
	case protocolErr != nil:
		answer.body = errorResponse(m.ID, protocolErr)
	case content != nil:
		answer.body = callResponse(m.ID, empty, content)
	default:
		answer = d.turnAway(pass.ctx, m.ID, t.Name, err)
	}
	answer.events = []Event{event}
	return answer
}

// A recorder keeps what the SDK answers.
type recorder struct {
	bytes.Buffer
	status int
	header http.Header
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
