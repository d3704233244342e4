package main

import (
	"cmp"
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/coilworks/coilworks/mcpserver"
)

// A crowd bounds the open connections of a listener. One address can use all
// the room, as a proxy must, but cannot keep another out.
type crowd struct {
	most    int
	evicted func(activity)
	// Closing waits for the connection's goroutine to run, which on a busy server would hold up every newcomer.
	closing errgroup.Group

	mu      sync.Mutex
	members map[net.Conn]*member
	parties map[string]*party
}

// A party is the members from one address, in the order of their last change.
type party struct {
	address       string
	waiting, busy list.List // for a request, and with one
}

type member struct {
	conn   net.Conn
	cancel context.CancelFunc // ends a request that waits for the database, and so would not notice the closing
	party  *party
	since  time.Time
	busy   bool
	place  *list.Element
}

// An activity is what a connection is doing.
type activity string

const (
	idle     activity = "idle"     // it has waited over a second for a request
	expected activity = "expected" // its request may be on the way
	served   activity = "served"
)

func newCrowd(most int, evicted func(activity)) *crowd {
	c := &crowd{most: most, evicted: evicted, members: map[net.Conn]*member{}, parties: map[string]*party{}}
	c.closing.SetLimit(1 + most/8)
	return c
}

// enter is an [http.Server]'s ConnContext.
func (c *crowd) enter(ctx context.Context, conn net.Conn) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	address := mcpserver.ClientAddress(&http.Request{RemoteAddr: conn.RemoteAddr().String()}, nil)
	if leaving := c.add(&member{conn: conn, cancel: cancel}, address); leaving != nil {
		was := leaving.activity(time.Now())
		c.closing.Go(func() error {
			c.evicted(was)
			return leaving.conn.Close()
		})
	}
	return ctx
}

func (c *crowd) add(m *member, address string) (leaving *member) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.parties[address] == nil {
		c.parties[address] = &party{address: address}
	}
	c.members[m.conn], m.party = m, c.parties[address]
	m.queue(false)
	if len(c.members) <= c.most {
		return nil
	}
	leaving = c.leastNeeded()
	c.remove(leaving)
	return leaving
}

// leastNeeded returns an idle member, or else an expected one, which may be the newcomer.
// Only where that would let a larger party keep others out does it return one that is served.
func (c *crowd) leastNeeded() *member {
	var idlest, waiting, busy *member
	waiters, now := 0, time.Now()
	for _, p := range c.parties {
		m := first(&p.waiting)
		if m != nil && m.activity(now) == idle {
			idlest = sooner(idlest, m)
		}
		waiting, busy = sooner(waiting, m), sooner(busy, first(&p.busy))
		waiters += p.waiting.Len()
	}
	if idlest == nil && busy != nil && busy.party.size() > waiting.party.size() && (waiters == 1 || busy.party.size() > c.most/2) {
		return busy
	}
	return cmp.Or(idlest, waiting)
}

// sooner returns the member of the larger party, or else the one longer unchanged.
func sooner(a, b *member) *member {
	if a == nil || b != nil && cmp.Or(b.party.size()-a.party.size(), a.since.Compare(b.since)) > 0 {
		return b
	}
	return a
}

// track is an [http.Server]'s ConnState.
func (c *crowd) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m := c.members[conn]; {
	case m == nil: // it has made room for another
	case state == http.StateClosed:
		c.remove(m)
	case state == http.StateActive || state == http.StateIdle:
		m.line().Remove(m.place)
		m.queue(state == http.StateActive)
	}
}

func (c *crowd) remove(m *member) {
	m.cancel()
	m.line().Remove(m.place)
	delete(c.members, m.conn)
	if m.party.size() == 0 {
		delete(c.parties, m.party.address)
	}
}

func (m *member) queue(busy bool) {
	m.busy, m.since = busy, time.Now()
	m.place = m.line().PushBack(m)
}

func (m *member) line() *list.List {
	if m.busy {
		return &m.party.busy
	}
	return &m.party.waiting
}

func (m *member) activity(now time.Time) activity {
	switch {
	case m.busy:
		return served
	case now.Sub(m.since) > time.Second:
		return idle
	}
	return expected
}

func (p *party) size() int { return p.waiting.Len() + p.busy.Len() }

func first(members *list.List) *member {
	if members.Len() == 0 {
		return nil
	}
	return members.Front().Value.(*member)
}
