package main

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"
)

// A clock reads the CPU time of whatever does a call's work.
type clock func() (time.Duration, error)

func processClock(pid int) clock { return func() (time.Duration, error) { return cpuTime(pid) } }

var ownClock = processClock(os.Getpid())

// A cost is that of one call, in seconds and in bytes that this process allocates.
type cost struct{ cpu, elapsed, allocated float64 }

const batches = 5

// measure takes the median of batches that together last about the given time, after
// a call to warm up. Slow calls make fewer batches, and the slowest stand alone.
func measure(ctx context.Context, do call, cpu clock, length time.Duration) (cost, error) {
	runtime.GC()
	first, err := measureBatch(ctx, do, cpu, 0)
	if err != nil || first.elapsed > 4*length.Seconds() {
		return first, err
	}
	count := batches
	if first.elapsed > length.Seconds()/2 {
		count = 3
	}
	var cpus, elapsed, allocated []float64
	for range count {
		c, err := measureBatch(ctx, do, cpu, length/batches)
		if err != nil {
			return cost{}, err
		}
		cpus, elapsed, allocated = append(cpus, c.cpu), append(elapsed, c.elapsed), append(allocated, c.allocated)
	}
	return cost{median(cpus), median(elapsed), median(allocated)}, nil
}

func measureBatch(ctx context.Context, do call, cpu clock, length time.Duration) (cost, error) {
	var heapBefore, heapAfter runtime.MemStats
	runtime.ReadMemStats(&heapBefore)
	before, err := cpu()
	if err != nil {
		return cost{}, err
	}
	began, calls := time.Now(), 0.0
	for ; calls == 0 || time.Since(began) < length; calls++ {
		if err := do(ctx); err != nil {
			return cost{}, err
		}
	}
	elapsed := time.Since(began)
	after, err := cpu()
	runtime.ReadMemStats(&heapAfter)
	return cost{(after - before).Seconds() / calls, elapsed.Seconds() / calls, float64(heapAfter.TotalAlloc-heapBefore.TotalAlloc) / calls}, err
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
