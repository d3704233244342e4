package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

// A Pass is an admitted request. It belongs to the request's goroutine.
type Pass struct {
	// Body is the whole body of the request.
	Body []byte

	gate   *Gate
	w      http.ResponseWriter
	caller Principal
	ctx    context.Context
	cancel context.CancelFunc // nil once released
	sent   int                // bytes that earlier members of a batch take of the cap on results
}

// Context ends at the request's deadline, when the client leaves, or on release.
func (p *Pass) Context() context.Context { return p.ctx }

// Call runs a tool as the caller, under the quota of calculations, the deadline
// and the cap on results, which holds for the result's Data. The error is a
// [*Refusal] or an [*Error].
func (p *Pass) Call(t Tool, arguments json.RawMessage) (Result, error) {
	result, err := p.run(t, arguments)
	if err == nil {
		err = p.gate.limits.admitResult(len(result.Data))
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// callForMCP is like Call, but gives and measures the members of an MCP result.
func (p *Pass) callForMCP(t Tool, arguments json.RawMessage) (pieces, error) {
	result, err := p.run(t, arguments)
	if err != nil {
		return nil, err
	}
	return p.gate.limits.contentOf(result, p.sent)
}

func (p *Pass) run(t Tool, arguments json.RawMessage) (Result, error) {
	if err := p.ctx.Err(); err != nil {
		return Result{}, asError(err)
	}
	if t.Calculation && p.caller.May(t) {
		if err := p.gate.count(p.ctx, "calculations", p.caller, p.gate.limits.CalculationsPerMinute); err != nil {
			return Result{}, err
		}
	}
	result, err := t.Call(p.ctx, p.caller, arguments)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return Result{}, refusal
	}
	return result, err
}

// Release frees the slot, and starts the time that the client has to receive
// the answer. Call it before writing. Further calls do nothing.
func (p *Pass) Release() {
	if p.cancel == nil {
		return
	}
	p.cancel()
	p.cancel = nil
	p.gate.work.give(p.caller.Account)
	_ = http.NewResponseController(p.w).SetWriteDeadline(time.Now().Add(p.gate.limits.TransferTimeout))
}
