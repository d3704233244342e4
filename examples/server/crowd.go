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

// A crowd bounds the open connections of a listener. It makes room for a
// newcomer at the cost of the address that has the most, so one address can
// use all the room, as a proxy must, but cannot keep another out.
type crowd struct {
	most int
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
	place  *list.Element
}

func newCrowd(most int) *crowd {
	c := &crowd{most: most, members: map[net.Conn]*member{}, parties: map[string]*party{}}
	c.closing.SetLimit(1 + most/8)
	return c
}

// enter is an [http.Server]'s ConnContext.
func (c *crowd) enter(ctx context.Context, conn net.Conn) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	address := mcpserver.ClientAddress(&http.Request{RemoteAddr: conn.RemoteAddr().String()}, nil)
	if leaving := c.add(&member{conn: conn, cancel: cancel}, address); leaving != nil {
		c.closing.Go(leaving.conn.Close)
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
	m.queue(&m.party.waiting)
	if len(c.members) <= c.most {
		return nil
	}
	for _, p := range c.parties {
		if m := p.leastNeeded(); leaving == nil || cmp.Or(p.size()-leaving.party.size(), leaving.since.Compare(m.since)) > 0 {
			leaving = m
		}
	}
	c.remove(leaving)
	return leaving
}

// track is an [http.Server]'s ConnState.
func (c *crowd) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch m := c.members[conn]; {
	case m == nil: // it has made room for another
	case state == http.StateClosed:
		c.remove(m)
	case state == http.StateActive:
		m.unqueue()
		m.queue(&m.party.busy)
	case state == http.StateIdle:
		m.unqueue()
		m.queue(&m.party.waiting)
	}
}

func (c *crowd) remove(m *member) {
	m.cancel()
	m.unqueue()
	delete(c.members, m.conn)
	if m.party.size() == 0 {
		delete(c.parties, m.party.address)
	}
}

func (m *member) queue(in *list.List) { m.place, m.since = in.PushBack(m), time.Now() }

func (m *member) unqueue() {
	m.party.waiting.Remove(m.place) // which leaves another list's element alone
	m.party.busy.Remove(m.place)
}

func (p *party) size() int { return p.waiting.Len() + p.busy.Len() }

// leastNeeded returns a member that has waited over a second for a request, or else the one longest unchanged.
func (p *party) leastNeeded() *member {
	waiting, busy := first(&p.waiting), first(&p.busy)
	if busy == nil || waiting != nil && (waiting.since.Before(busy.since) || time.Since(waiting.since) > time.Second) {
		return waiting
	}
	return busy
}

func first(members *list.List) *member {
	if members.Len() == 0 {
		return nil
	}
	return members.Front().Value.(*member)
}
