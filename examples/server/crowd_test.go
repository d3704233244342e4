package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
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
	// A capital is a connection with a request, from the address of its letter. A dot is a minute.
	for _, c := range []struct{ rule, arrivals, closed, were string }{
		{"the idle go first, from any address", "A1 A2 A3 b1 . c1", "b1", "idle"},
		{"the idle go before the expected", "b1 . a1 a2 a3 a4", "b1", "idle"},
		{"a proxy's empty connections cost it no work", "A1 a2 a3 a4 a5 a6", "a2 a3", "expected expected"},
		{"nor do those of many addresses", "A1 A2 b1 c1 d1 e1", "b1 c1", "expected expected"},
		{"a flood displaces itself", "b1 a1 a2 a3 a4 a5", "a1 a2", "expected expected"},
		{"an address that is served in every place gets no more", "A1 A2 A3 A4 a5", "a5", "expected"},
		{"but gives way to others, and cannot displace them", "A1 A2 A3 A4 b1 a5 c1", "A1 a5 A2", "served expected served"},
		{"so do two that share every place", "A1 A2 B1 B2 c1", "A1", "served"},
		{"equals keep their work", "A1 B1 C1 D1 e1", "e1", "expected"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var closed, were []string
			crowd, contexts := newCrowd(4, func(was activity) { were = append(were, string(was)) }), map[guest]context.Context{}
			for i, name := range strings.Fields(c.arrivals) {
				if name == "." {
					time.Sleep(time.Minute)
					continue
				}
				// All of an IPv6 network is one address.
				g := guest{name: name, from: fmt.Sprintf("[2001:db8:%s::%d]:1", name[:1], i), closed: &closed}
				if contexts[g] = crowd.enter(t.Context(), g); name[0] < 'a' {
					crowd.track(g, http.StateActive)
				}
				require.NoError(t, crowd.closing.Wait())
				time.Sleep(time.Millisecond)
			}
			assert.Equal(t, strings.Fields(c.closed), closed, c.rule)
			assert.Equal(t, strings.Fields(c.were), were, c.rule)
			for g, ctx := range contexts {
				assert.Equal(t, slices.Contains(closed, g.name), ctx.Err() != nil, "%s: %s", c.rule, g.name)
				crowd.track(g, http.StateIdle)
				crowd.track(g, http.StateClosed)
			}
			assert.Empty(t, crowd.members)
			assert.Empty(t, crowd.parties)
		})
	}
}
