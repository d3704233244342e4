package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var load = flag.Duration("load", 0, "keep up each kind of load for this long, at its full size")

// pace keeps the quiet client within the public endpoint's quota.
const pace = 110 * time.Millisecond

// sized chooses by whether the run is the quick one.
func sized(quick, full int) int {
	if *load == 0 {
		return quick
	}
	return full
}

// TestAHogStarvesNobodyAndLeavesNothingBehind has one account, and one address,
// misbehave in one way after another on MCP, REST and the public endpoint at once.
func TestAHogStarvesNobodyAndLeavesNothingBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has many loopback addresses for the clients")
	}
	connections := sized(32, 1024)
	// No deadline ends a calculation, and no quota of a minute holds back an account.
	s := start(t, sqliteFile(t), "--public-addr", "127.0.0.1:0", "--metrics-addr", "127.0.0.1:0", "--timeout", "1h",
		"--connections", strconv.Itoa(connections), "--requests-per-minute", "unlimited", "--calculations-per-minute", "unlimited")
	w := watcher{s, s.await("metrics-addr")}
	s.admin("account", "--email", "hog@example.com", "--plan", "manufacturer")
	quiet, loud := s.surfacesOf(firstEmail), s.surfacesOf("hog@example.com")
	before := w.collected()

	for i, v := range append([]vice{{name: "none"}}, vices(connections)...) {
		t.Run(v.name, func(t *testing.T) {
			ctx, stop := context.WithCancel(t.Context())
			h := newHog(v, i)
			var clients sync.WaitGroup
			defer clients.Wait()
			defer stop()
			for _, to := range loud {
				h.unleash(ctx, &clients, to)
			}

			peak, waits := footprint{}, make([][]time.Duration, len(quiet))
			for began, busy := time.Now(), 0; busy < 3 || time.Since(began) < *load; time.Sleep(pace) {
				require.Less(t, time.Since(began), *load+2*time.Minute, "the hog saw only %v", h)
				if h.hasMetAll(loud) {
					busy++
				}
				for i, to := range quiet {
					asked := time.Now()
					got := to.ask()
					require.Equal(t, http.StatusOK, got.status, "%s: %s", to.name, got.body)
					require.NotContains(t, got.body, "isError")
					waits[i] = append(waits[i], time.Since(asked))
				}
				now := w.footprint()
				peak = footprint{max(peak.goroutines, now.goroutines), max(peak.files, now.files), max(peak.heap, now.heap)}
			}
			stop()
			clients.Wait()

			const forTheDatabase = 24 // which opens up to eight readers, and keeps them
			assert.Less(t, peak.files, before.files+2*(connections+connections/4)+forTheDatabase, "two listeners, with some connections being closed")
			var rest footprint
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				rest = w.collected()
				assert.LessOrEqual(c, rest.goroutines, before.goroutines)
				assert.Less(c, rest.files, before.files+forTheDatabase)
				assert.Less(c, rest.heap, 16<<20)
			}, time.Minute, 50*time.Millisecond)

			t.Logf("hog: %v\nserver: %v at the peak, %v at rest", h, peak, rest)
			for i, all := range waits {
				slices.Sort(all)
				t.Logf("quiet %s: %d answered, median %v, slowest %v", quiet[i].name, len(all), all[len(all)/2].Round(10*time.Microsecond), all[len(all)-1].Round(10*time.Microsecond))
			}
		})
	}
	assert.Contains(t, s.logged(), `--connections" listener=addr was=`)
	assert.Contains(t, exchange(newcomer, http.MethodGet, w.metrics+"/metrics", "", http.Header{}).body, `coilworks_evicted_connections_total{listener="public-addr",was=`)
	assert.Empty(t, regexp.MustCompile(`level=ERROR.*`).FindString(s.logged()))
}

// newcomer connects afresh for each request, and so must get in each time.
var newcomer = &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}

// A surface is one of the ways to call a tool.
type surface struct {
	name, origin, token string
	maxBytes            int
	// usual is a small call.
	usual request
}

type request struct{ path, body string }

func (s *server) surfacesOf(email string) []surface {
	all := []surface{
		{name: "mcp", origin: s.url, token: s.admin("token", "--email", email, "--name", "a", "--bondgraph"), maxBytes: 256 << 10},
		{name: "rest", origin: s.url, token: s.admin("token", "--email", email, "--name", "b", "--rest"), maxBytes: 256 << 10},
		{name: "public", origin: s.await("public-addr"), maxBytes: 16 << 20},
	}
	coil := readFile(s.t, steamCase)
	all[0].usual, all[1].usual, all[2].usual = all[0].call("excoil_calculate", coil), all[1].call("excoil_calculate", coil), all[2].call("list_examples", "{}")
	return all
}

func (s surface) call(tool, arguments string) request {
	if s.name == "rest" {
		return request{"/api/v1/tools/" + tool, arguments}
	}
	return request{"/api/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)}
}

func (s surface) ask() answer {
	return exchange(newcomer, http.MethodPost, s.origin+s.usual.path, s.usual.body, headersOf(s.token))
}

// A watcher reads a server's metrics.
type watcher struct {
	*server
	metrics string
}

type footprint struct{ goroutines, files, heap int }

func (u footprint) String() string {
	return fmt.Sprintf("%d goroutines, %d files and %.1f MB of heap", u.goroutines, u.files, float64(u.heap)/1e6)
}

func (w watcher) footprint() footprint {
	text := exchange(newcomer, http.MethodGet, w.metrics+"/metrics", "", http.Header{}).body
	gauge := func(name string) int {
		_, rest, _ := strings.Cut(text, "\n"+name+" ")
		var value float64
		_, err := fmt.Sscan(rest, &value)
		require.NoError(w.t, err, name)
		return int(value)
	}
	return footprint{gauge("go_goroutines"), gauge("process_open_fds"), gauge("go_memstats_heap_alloc_bytes") - heapFloor}
}

// collected starts a collection, whose effect a later reading shows.
func (w watcher) collected() footprint {
	fmt.Fprintln(w.stdin)
	return w.footprint()
}
