//nolint:testifylint // require must not be called within together
package storetest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

// Quotas tests a [mcpserver.QuotaStore], on the real clock. It takes about a second.
func Quotas(ctx context.Context, store mcpserver.QuotaStore) error {
	return runAll(ctx, store, map[string]func(*trial, mcpserver.QuotaStore){
		"exactly the limit is admitted": exactlyTheLimit,
		"the window slides":             windowSlides,
	})
}

func exactlyTheLimit(t *trial, s mcpserver.QuotaStore) {
	keys := [2]string{unique(), unique()}
	var admitted [2]atomic.Int32
	together(60, func(i int) {
		wait, err := s.Take(t.ctx, keys[i%2], 10, time.Hour)
		assert.NoError(t, err)
		if wait == 0 {
			admitted[i%2].Add(1)
		} else {
			assert.InDelta(t, 59, wait.Minutes(), 1)
		}
	})
	assert.Equal(t, []int32{10, 10}, []int32{admitted[0].Load(), admitted[1].Load()})
}

// windowSlides asks far faster than the limit, and judges only what no delay can excuse.
func windowSlides(t *trial, s mcpserver.QuotaStore) {
	const limit, window = 2, 300 * time.Millisecond
	key, patience := unique(), time.Now().Add(30*time.Second)
	var asked []time.Time
	for len(asked) < 3*limit {
		before := time.Now()
		require.True(t, before.Before(patience), "refused takes must not be counted")
		wait, err := s.Take(t.ctx, key, limit, window)
		require.NoError(t, err)
		require.LessOrEqual(t, wait, window)
		if wait == 0 {
			if asked = append(asked, before); len(asked) > limit {
				assert.GreaterOrEqual(t, time.Since(asked[len(asked)-1-limit]), window, "more than the limit in one window")
			}
		}
		if len(asked) == 1 {
			time.Sleep(window / 2) // a window with fixed edges would now admit two at once
		}
		time.Sleep(window / 30)
	}
}
