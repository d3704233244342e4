package mcpserver

import (
	"sync"
	"time"
)

// slots bounds how much goes on at once, for each caller and in all.
type slots struct {
	what      string
	each, all int

	mu    sync.Mutex
	held  map[string]int
	total int
}

func newSlots(what string, each, all int) *slots {
	return &slots{what: what, each: each, all: all, held: map[string]int{}}
}

// take never waits, so no caller can fill a queue ahead of another.
func (s *slots) take(caller string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.held[caller] >= s.each:
		return tooMany(time.Second, "the limit of %d %s at once is reached", s.each, s.what)
	case s.total >= s.all:
		return tooMany(time.Second, "the server is at its limit of %d %s at once", s.all, s.what)
	}
	s.held[caller]++
	s.total++
	return nil
}

func (s *slots) give(caller string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total--
	if s.held[caller]--; s.held[caller] == 0 {
		delete(s.held, caller)
	}
}
