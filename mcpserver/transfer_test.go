package mcpserver_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

// A connection is a client that sends and reads just what the test tells it to.
type connection struct{ *net.TCPConn }

func begin(t *testing.T, listener *httptest.Server, length int, sent string) connection {
	t.Helper()
	c, err := net.DialTCP("tcp", nil, listener.Listener.Addr().(*net.TCPAddr))
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	require.NoError(t, c.SetDeadline(time.Now().Add(time.Minute)))
	_, err = fmt.Fprintf(c, "POST /api/mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer narrow\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nContent-Length: %d\r\n\r\n%s", length, sent)
	require.NoError(t, err)
	return connection{c}
}

// status reads no further than the status line.
func (c connection) status(t *testing.T) string {
	t.Helper()
	line, err := bufio.NewReader(c).ReadString('\n')
	require.NoError(t, err)
	return strings.Fields(line)[1]
}

func listen(t *testing.T, handler http.Handler) *httptest.Server {
	t.Helper()
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return listener
}

// watched reports when a body is first read.
type watched struct {
	io.ReadCloser
	report func()
}

func (w watched) Read(p []byte) (int, error) {
	w.report()
	return w.ReadCloser.Read(p)
}

func TestSlowSendersHoldNoSlot(t *testing.T) {
	e := newEndpoint(t, limited(t, func(l *mcpserver.Limits) { l.TransferTimeout = time.Hour }))
	var reading sync.WaitGroup
	reading.Add(10)
	listener := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = watched{r.Body, sync.OnceFunc(reading.Done)}
		e.ServeHTTP(w, r)
	}))
	var slow connection
	for range 10 {
		slow = begin(t, listener, len(ping), ping[:5])
	}
	reading.Wait()
	e.expect(t, 1, 200, ping)
	fmt.Fprint(slow, ping[5:])
	assert.Equal(t, "200", slow.status(t))
}

func TestAStalledBodyIsCutOff(t *testing.T) {
	listener := listen(t, newEndpoint(t, limited(t, func(l *mcpserver.Limits) { l.TransferTimeout = 200 * time.Millisecond })))
	reply, err := io.ReadAll(begin(t, listener, 100, "{"))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^HTTP/1.1 408 .*did not arrive within 200ms`, string(reply))
}

func TestTheTransferTimeoutDoesNotCutWorkShort(t *testing.T) {
	listener := listen(t, newEndpoint(t, limited(t, timeout(600*time.Millisecond), func(l *mcpserver.Limits) { l.TransferTimeout = 300 * time.Millisecond })))
	response, err := listener.Client().Do(request(listener.URL, endless))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Contains(t, string(body), "did not finish within its time limit")
}

func TestSlowReadersHoldOnlyTransferSlotsUntilCutOff(t *testing.T) {
	large := call("misbehave", `{"do":"repeat","text":"x","n":8000000}`) // more than a socket's buffers hold
	options := func(patience time.Duration) mcpserver.Options {
		return limited(t, func(l *mcpserver.Limits) {
			l.MaxResultBytes, l.ConcurrentPerCaller, l.TransferTimeout = mcpserver.Unlimited, 1, patience
		})
	}
	e := newEndpoint(t, options(time.Hour))
	require.Equal(t, "200", begin(t, listen(t, e), len(large), large).status(t))
	e.expect(t, 1, 200, ping)
	e.expect(t, 1, 429, large)
	e.expect(t, 1, 200, large, token("wide"))

	o, ended := options(time.Second), make(chan struct{})
	o.Observe = func(context.Context, mcpserver.Event) { close(ended) }
	begin(t, listen(t, newEndpoint(t, o)), len(large), large)
	<-ended
}

func TestOneCallerHasEightMediumTransfersAtOnce(t *testing.T) {
	e := newEndpoint(t, limited(t, func(l *mcpserver.Limits) { l.TransferTimeout = time.Hour }))
	medium := ping + strings.Repeat(" ", 100<<10)
	var stalled sync.WaitGroup
	defer stalled.Wait()
	for range 8 {
		body, client := io.Pipe()
		defer client.Close()
		stalled.Go(func() { e.send(medium, func(r *http.Request) { r.Body = body }) })
		_, err := io.WriteString(client, medium[:80<<10]) // returns once it is all read
		require.NoError(t, err)
	}
	assert.Contains(t, e.expect(t, 1, 429, medium).Body.String(), "8 transfers above 64 KiB at once")
	e.expect(t, 1, 429, call("misbehave", `{"do":"repeat","text":"x","n":50000}`))
	e.expect(t, 1, 200, medium[:64<<10])
	e.expect(t, 1, 200, medium, token("wide"))
}

func TestAClientThatSendsEverythingFirstLearnsWhyItIsRefused(t *testing.T) {
	listener := listen(t, newEndpoint(t, mcpserver.Options{}))
	assert.Equal(t, "413", begin(t, listener, 16<<20, strings.Repeat(" ", 16<<20)).status(t))
	assert.Equal(t, "413", begin(t, listener, 16<<20, "").status(t))

	undeclared := request(listener.URL, ping+strings.Repeat(" ", 256<<10))
	undeclared.ContentLength = -1
	response, err := listener.Client().Do(undeclared)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, 413, response.StatusCode)
}
