package mcpserver

import (
	"context"
	"sync"
	"time"
)

// A QuotaStore counts events in a sliding window. Replicas that share one
// share their quotas.
type QuotaStore interface {
	// Take records an event under key and returns 0, unless limit events are
	// already recorded within the last window. It then records nothing, and
	// returns how long it will be until there is room. The two steps are atomic.
	Take(ctx context.Context, key string, limit int, window time.Duration) (wait time.Duration, err error)
}

// MemoryQuotas is the [QuotaStore] of a single process. The zero value is ready.
//
// Its memory is bounded: a key is forgotten once its events have expired, or
// when 65,536 other keys or more have been used since it last was.
type MemoryQuotas struct {
	mu sync.Mutex
	// Keys move to recent when they are used, so dropping older drops idle ones.
	recent, older map[string][]time.Duration // times of events, since epoch
	epoch         time.Time
	turned        time.Duration // when recent was begun
	longest       time.Duration // of the windows seen
}

const keysPerGeneration = 1 << 16

// Take implements [QuotaStore]. It never fails.
func (q *MemoryQuotas) Take(_ context.Context, key string, limit int, window time.Duration) (time.Duration, error) {
	if limit <= 0 {
		return window, nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.recent == nil {
		q.epoch, q.recent = time.Now(), map[string][]time.Duration{}
	}
	now := time.Since(q.epoch)
	if q.longest = max(q.longest, window); now-q.turned >= q.longest || len(q.recent) >= keysPerGeneration {
		q.recent, q.older, q.turned = map[string][]time.Duration{}, q.recent, now
	}

	events, ok := q.recent[key]
	if !ok {
		events = q.older[key]
	}
	for len(events) > 0 && events[0] <= now-window {
		events = events[1:]
	}
	if len(events) >= limit {
		q.recent[key] = events
		return events[len(events)-limit] + window - now, nil
	}
	q.recent[key] = append(events, now)
	return 0, nil
}
