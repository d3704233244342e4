package mcpserver

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A reply is an HTTP response that has not been sent yet.
type reply struct {
	status int
	header http.Header
	body   pieces
	// events describe it to the host, one for each message; none when it has no message.
	events []Event
}

// refuse turns a request away before its ID is known.
func refuse(status int, code int64, message string) *reply {
	return &reply{status: status, body: errorResponse(nil, &jsonrpc.Error{Code: code, Message: message})}
}

func (r *reply) with(header, value string) *reply {
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set(header, value)
	return r
}

// turnAway answers with a [*Refusal].
func (s *server) turnAway(ctx context.Context, id jsontext.Value, tool string, err error) *reply {
	s.note(ctx, tool, err)
	refusal, _ := errors.AsType[*Refusal](err)
	r := &reply{status: refusal.Status, header: http.Header{}, body: errorResponse(id, &jsonrpc.Error{Code: codeRefused, Message: refusal.Message})}
	refusal.SetHeaders(r.header)
	return r
}

// admit takes a request through the gate, and holds a slot while answer runs.
func (s *server) admit(w http.ResponseWriter, r *http.Request, caller Principal, answer func(*http.Request, *Pass) *reply) *reply {
	pass, err := s.Gate.Admit(w, r, caller)
	if err != nil {
		return s.turnAway(r.Context(), nil, "", err)
	}
	defer pass.Release()
	return answer(r, pass)
}

// send writes a reply, and tells the host.
func (s *server) send(w http.ResponseWriter, r *http.Request, caller Principal, answer *reply, start time.Time) {
	events := answer.events
	if done, err := s.Gate.Reserve(caller, answer.body.size()); err != nil {
		answer = s.turnAway(r.Context(), nil, "", err)
	} else {
		defer done()
	}
	if answer.status >= http.StatusBadRequest {
		defer s.Gate.Dismiss(w, r, answer.status)()
	}
	s.write(w, answer)

	if s.Observe == nil {
		return
	}
	if events == nil {
		events = []Event{{}}
	}
	for _, e := range events {
		if !s.public {
			e.Account = caller.Account
		}
		if e.Status = answer.status; len(events) == 1 {
			e.Duration = time.Since(start)
		}
		s.Observe(r.Context(), e)
	}
}

func (s *server) write(w http.ResponseWriter, answer *reply) {
	h := w.Header()
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Length", strconv.Itoa(answer.body.size()))
	switch {
	case answer.body == nil:
	case s.public:
		h.Set("Content-Type", mediaJSON+"; charset=utf-8")
	default:
		h.Set("Content-Type", mediaJSON)
	}
	maps.Copy(h, answer.header)
	w.WriteHeader(answer.status)
	_ = answer.body.writeTo(w) // fails only when the client has left
}
