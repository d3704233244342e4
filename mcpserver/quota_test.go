package mcpserver_test

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

func TestMemoryQuotasAgreeWithCountingTheWholeHistory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 3
		var quotas mcpserver.MemoryQuotas
		random, history := rand.New(rand.NewPCG(1, 2)), map[string][]time.Time{}
		for range 5000 {
			time.Sleep(time.Duration(random.ExpFloat64()*random.ExpFloat64()*5) * time.Second)
			key := strconv.Itoa(random.IntN(3))
			var want time.Duration
			if past := history[key]; len(past) >= limit {
				want = max(0, time.Until(past[len(past)-limit].Add(time.Minute)))
			}
			if want == 0 {
				history[key] = append(history[key], time.Now())
			}
			wait, err := quotas.Take(t.Context(), key, limit, time.Minute)
			require.NoError(t, err)
			require.Equal(t, want, wait)
		}
	})
}

func TestMemoryQuotasAreAtomic(t *testing.T) {
	var quotas mcpserver.MemoryQuotas
	var admitted atomic.Int32
	var takers sync.WaitGroup
	for range 200 {
		takers.Go(func() {
			if wait, _ := quotas.Take(t.Context(), "key", 60, time.Hour); wait == 0 {
				admitted.Add(1)
			}
		})
	}
	takers.Wait()
	assert.EqualValues(t, 60, admitted.Load())
}

func TestMemoryQuotasStayBoundedAndKeepBusyKeys(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	quotas, before := new(mcpserver.MemoryQuotas), heap()
	for i := range 400_000 { // which would take 40 MB to remember
		_, _ = quotas.Take(t.Context(), strconv.Itoa(i), 1, time.Hour)
		if i%50_000 == 0 {
			wait, _ := quotas.Take(t.Context(), "busy", 1, time.Hour)
			require.Equal(t, i > 0, wait > 0)
		}
	}
	assert.Less(t, heap()-before, int64(20<<20))
	runtime.KeepAlive(quotas)
}
