package mcpserver

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// turns lets a few requests of each caller ask a store at once. The others wait
// here, and not in the store's own queue, where they would be ahead of other callers'.
type turns struct {
	each int

	mu     sync.Mutex
	queues map[string]*queue
}

type queue struct {
	asking  *semaphore.Weighted
	members int
}

func newTurns(each int) *turns { return &turns{each: each, queues: map[string]*queue{}} }

// await returns a [*Refusal] if ctx ends before it is the caller's turn.
func (t *turns) await(ctx context.Context, caller string) (done func(), err error) {
	q := t.join(caller)
	if !q.asking.TryAcquire(1) && q.asking.Acquire(ctx, 1) != nil {
		t.leave(caller, q)
		return nil, tooMany(time.Second, "the limit of %d requests at once is reached", t.each)
	}
	return func() {
		q.asking.Release(1)
		t.leave(caller, q)
	}, nil
}

func (t *turns) join(caller string) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[caller]
	if q == nil {
		q = &queue{asking: semaphore.NewWeighted(int64(t.each))}
		t.queues[caller] = q
	}
	q.members++
	return q
}

func (t *turns) leave(caller string, q *queue) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if q.members--; q.members == 0 {
		delete(t.queues, caller)
	}
}
