// Package storetest holds a store to the behaviour that Coilworks relies on.
// From a test, call the suites for the interfaces that yours implements. The
// error of a suite lists every rule that the store breaks.
//
// A store that only reads projects passes with writing methods made for the test.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// start has microseconds, which a store must keep.
var start = time.Date(2026, time.March, 29, 0, 59, 59, 123456000, time.UTC)

// awkward is text that a store must keep as it is.
const awkward = `Bobina nº 3 — 冷却器 🧊 '); DROP TABLE x; -- "$1" \ %_`

func unique() string { return rand.Text() }

func same[T any](t *trial, want, got T) {
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// together runs n calls at once.
func together(n int, f func(i int)) {
	var group sync.WaitGroup
	release := make(chan struct{})
	for i := range n {
		group.Go(func() {
			<-release
			f(i)
		})
	}
	close(release)
	group.Wait()
}

// A trial collects the failures of one rule, from any goroutine.
type trial struct {
	ctx  context.Context
	rule string

	mu       sync.Mutex
	failures []error
}

func (t *trial) Errorf(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failures = append(t.failures, fmt.Errorf("%s: %s", t.rule, fmt.Sprintf(format, args...)))
}

func (*trial) FailNow() { runtime.Goexit() }

func runAll[Store any](ctx context.Context, store Store, rules map[string]func(*trial, Store)) error {
	var failures []error
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		t := &trial{ctx: ctx, rule: rule}
		together(1, func(int) { rules[rule](t, store) }) // on a goroutine that FailNow can end
		failures = append(failures, t.failures...)
	}
	return errors.Join(failures...)
}
