package main

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A guest is a connection that notes its name when it is closed.
type guest struct {
	net.Conn
	name, from string
	closed     *[]string
}

func (g guest) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(g.from)) }

func (g guest) Close() error {
	*g.closed = append(*g.closed, g.name)
	return nil
}

func TestANewcomerTakesThePlaceThatIsLeastNeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closed []string
		var all []guest
		c, contexts := newCrowd(4), map[string]context.Context{}
		enter := func(name, from string, state http.ConnState) {
			g := guest{name: name, from: from, closed: &closed}
			all = append(all, g)
			contexts[name] = c.enter(t.Context(), g)
			c.track(g, state)
			require.NoError(t, c.closing.Wait())
			time.Sleep(time.Millisecond)
		}
		enter("the oldest, of a modest address", "192.0.2.1:1", http.StateIdle)
		enter("long at work", "[2001:db8::1]:1", http.StateActive)
		enter("long idle", "[2001:db8::2]:1", http.StateIdle)
		time.Sleep(time.Minute)
		enter("just idle", "[2001:db8::3]:1", http.StateIdle)
		assert.Empty(t, closed)

		enter("a stranger", "192.0.2.2:1", http.StateActive)
		enter("one more", "[2001:db8::4]:1", http.StateActive)
		enter("the last", "[2001:db8::5]:1", http.StateActive)
		assert.Equal(t, []string{"long idle", "long at work", "just idle"}, closed)
		for name, ctx := range contexts {
			assert.Equal(t, slices.Contains(closed, name), ctx.Err() != nil, name)
		}

		for _, g := range all {
			c.track(g, http.StateIdle)
			c.track(g, http.StateClosed)
		}
		assert.Empty(t, c.members)
		assert.Empty(t, c.parties)
	})
}
