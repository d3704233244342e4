package mcpserver

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// A Gate holds requests to a set of [Limits]. Handlers that share a gate, such
// as an MCP endpoint and a REST API, draw on the same quotas and slots.
type Gate struct {
	limits Limits
	quotas QuotaStore
	// A request has a slot of work only between its two transfers, so that a
	// slow client keeps nobody waiting. What bounds the memory of slow clients
	// is that all but a small transfer needs a slot of its own kind.
	work, mediumTransfers, largeTransfers *slots
	// lookups go by token, since the account is not known yet, and counts by account.
	lookups, counts *turns
}

// NewGate returns a gate that counts in quotas, or in this process when that is nil.
func NewGate(limits Limits, quotas QuotaStore) (*Gate, error) {
	if !limits.valid() {
		return nil, errors.New("mcpserver: every limit must be positive; start from PrivateLimits or PublicLimits")
	}
	if quotas == nil {
		quotas = new(MemoryQuotas)
	}
	each, all := limits.ConcurrentPerCaller, limits.Concurrent
	return &Gate{
		limits: limits, quotas: quotas,
		work:            newSlots("requests", each, all),
		mediumTransfers: newSlots("transfers above 64 KiB", mediumPerSlot*min(each, Unlimited/mediumPerSlot), Unlimited),
		largeTransfers:  newSlots("transfers above 1 MiB", each, all),
		lookups:         newTurns(each),
		counts:          newTurns(each),
	}, nil
}

// Admit counts a request against the caller's quota, reads its JSON body and
// takes a slot. The error is a [*Refusal].
func (g *Gate) Admit(w http.ResponseWriter, r *http.Request, caller Principal) (*Pass, error) {
	if err := g.countRequest(r.Context(), caller); err != nil {
		return nil, err
	}
	body, err := g.receive(w, r, caller)
	if err != nil {
		return nil, err
	}
	if err := g.work.take(caller.Account); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), g.limits.Timeout)
	return &Pass{Body: body, gate: g, w: w, caller: caller, ctx: ctx, cancel: cancel}, nil
}

func (g *Gate) countRequest(ctx context.Context, caller Principal) error {
	return g.count(ctx, "requests", caller, g.limits.RequestsPerMinute)
}

func (g *Gate) count(ctx context.Context, what string, caller Principal, limit int) error {
	if limit == Unlimited {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, g.limits.Timeout)
	defer cancel()
	done, err := g.counts.await(ctx, caller.Account)
	if err != nil {
		return err
	}
	defer done()
	switch wait, err := g.quotas.Take(ctx, what+":"+caller.Account, limit, time.Minute); {
	case err != nil:
		return Unavailable(err)
	case wait > 0:
		return tooMany(wait, "the limit of %d %s a minute is reached", limit, what)
	}
	return nil
}
