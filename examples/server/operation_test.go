package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/pgtest"
)

// tally sends requests from four clients at once, and counts their statuses.
func tally(n int, request func(i int) int) map[int]int {
	var mu sync.Mutex
	var group sync.WaitGroup
	statuses := map[int]int{}
	for client := range 4 {
		group.Go(func() {
			for i := client; i < n; i += 4 {
				status := request(i)
				mu.Lock()
				statuses[status]++
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return statuses
}

func TestTwoReplicasAreOneService(t *testing.T) {
	t.Parallel()
	db := pgtest.URL(t)
	replicas := []*server{launch(t, db, "--concurrent-per-account", "8"), launch(t, db, "--concurrent-per-account", "8")}
	for _, r := range replicas {
		r.url = r.await("addr")
	}
	a, b := replicas[0], replicas[1]
	printed := a.printed() + b.printed()
	require.Equal(t, 1, strings.Count(printed, "Password:"), "one of them makes the first account")
	token, key := find(t, `Bearer (\w+)`, printed), a.admin("token", "--name", "key", "--rest")

	coil := readFile(t, steamCase)
	assert.Equal(t, map[int]int{200: 10, 429: 6}, tally(16, func(i int) int { return replicas[i%2].call(token, "excoil_calculate", coil).status }))
	assert.Equal(t, map[int]int{200: 44, 429: 16}, tally(60, func(i int) int { return replicas[i%2].ping(token) }))
	refused := b.send(key, http.MethodGet, "/api/v1/projects", "")
	assert.Equal(t, http.StatusTooManyRequests, refused.status, "REST draws on the same quota")
	assert.Regexp(t, `^([1-9]|[1-5]\d|60)$`, refused.header.Get("Retry-After"))
	a.admin("account", "--email", "other@example.com", "--plan", "manufacturer")
	assert.Equal(t, http.StatusOK, b.ping(a.admin("token", "--email", "other@example.com", "--name", "n")))

	// A cookie is sent to every port of its host, so one sign-in reaches both.
	onA := a.signIn(printed)
	onB := onA
	onB.url = b.url
	assert.Contains(t, onB.home(), `class="number">76<`)
	assert.Equal(t, map[int]int{201: 9, 422: 15}, tally(24, func(i int) int { return []visitor{onA, onB}[i%2].connect("client").status }))
	onA.post(find(t, `href="(\S+)" aria-label="Revoke First client"`, onB.home()), url.Values{})
	assert.Equal(t, http.StatusUnauthorized, b.ping(token))

	assert.Equal(t, map[int]int{422: 5, 429: 3}, tally(8, func(i int) int {
		return []visitor{onA, onB}[i%2].post("/sign-in", url.Values{"email": {firstEmail}, "password": {"a guess"}}).status
	}))
}

func TestQuotasCanBeChangedAndLifted(t *testing.T) {
	t.Parallel()
	s := start(t, inMemory, "--calculations-per-minute", "3", "--no-quotas")
	token, coil := s.token(), readFile(t, steamCase)
	assert.Equal(t, map[int]int{200: 3, 429: 5}, tally(8, func(int) int { return s.call(token, "excoil_calculate", coil).status }))
	assert.Equal(t, map[int]int{200: 100}, tally(100, func(int) int { return s.ping(token) }))

	s = start(t, sqliteFile(t), "--concurrent-per-account", "unlimited")
	token = s.token()
	assert.Equal(t, map[int]int{200: 60, 429: 4}, tally(64, func(int) int { return s.ping(token) }))
}

func TestAFailingDatabaseClosesEveryDoorUntilItIsBack(t *testing.T) {
	onEach(t, func(t *testing.T, db string) {
		t.Helper()
		s := start(t, db)
		token, key, v, direct := s.token(), s.admin("token", "--name", "key", "--rest"), s.signIn(s.printed()), behindTheServer(t, db)
		for _, step := range []struct {
			rename string
			status int
		}{{"accounts RENAME TO elsewhere", 503}, {"elsewhere RENAME TO accounts", 200}} {
			_, err := direct.Exec("ALTER TABLE " + step.rename)
			require.NoError(t, err)
			for _, got := range []answer{
				s.rpc(token, "ping", "{}"), s.send(key, http.MethodGet, "/api/v1/projects", ""), s.send("", http.MethodGet, "/healthz", ""),
				exchange(v.client, http.MethodGet, s.url, "", http.Header{}),
			} {
				assert.Equal(t, step.status, got.status, got.body)
				assert.NotContains(t, got.body, "accounts")
			}
		}
		assert.Contains(t, s.logged(), "accounts")
	})
}

func TestLogsMetricsAndFilesHoldNoSecrets(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t), "--log-level", "debug", "--metrics-addr", "127.0.0.1:0")
	token, key, v := s.token(), s.admin("token", "--name", "key", "--rest"), s.signIn(s.printed())
	made := find(t, `id="token">(\w+)<`, v.connect("client").body)
	duty := find(t, `"Q\w*_W":(\d+\.\d{6})`, s.call(token, "excoil_calculate", readFile(t, steamCase)).body)
	const argument = "confidential"
	s.call(made, "excoil_calculate", `{"module":"steam","inputs":{"`+argument+`":1}}`)
	s.call(token, argument, "{}")
	s.send(key, http.MethodPost, "/api/v1/tools/excoil_calculate", `{"module":"`+argument+`"}`)
	s.send(key, http.MethodGet, "/api/v1/"+argument, "")
	s.send("", http.MethodPost, "/api/mcp?token="+token, "{}")
	v.post("/sign-in", url.Values{"email": {argument}, "password": {argument}})

	assert.Equal(t, http.StatusNotFound, s.send("", http.MethodGet, "/metrics", "").status)
	var metrics string
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		metrics = exchange(s.client, http.MethodGet, s.await("metrics-addr")+"/metrics", "", http.Header{}).body
		assert.Contains(c, metrics, `coilworks_requests_total{error="",method="tools/call",status="200",surface="mcp",tool="excoil_calculate"} 1`)
		assert.Contains(c, metrics, `coilworks_requests_total{error="INVALID_INPUT",method="POST",status="400",surface="rest",tool="excoil_calculate"} 1`)
		assert.Contains(c, metrics, `coilworks_page_requests_total{code="422",method="post"} 1`)
	}, time.Minute, 10*time.Millisecond)

	files, err := filepath.Glob(s.db + "*")
	require.NoError(t, err)
	kept := metrics
	for _, name := range files {
		kept += readFile(t, name)
	}
	require.NoError(t, s.stop())
	kept += s.logged()
	require.Contains(t, s.logged(), "tool=excoil_calculate status=200")
	require.Contains(t, kept, token[:15])
	home, err := url.Parse(s.url)
	require.NoError(t, err)
	for _, secret := range []string{
		token[16:], made[16:], key[17:], argument, duty, find(t, `Password: +(\S+)`, s.printed()), v.client.Jar.Cookies(home)[0].Value,
	} {
		assert.False(t, strings.Contains(kept, secret), secret) //nolint:testifylint // NotContains would print the database
	}
}

func TestItWorksBehindATLSProxy(t *testing.T) {
	t.Parallel()
	s := start(t, inMemory, "--allowed-host", "coils.example.com", "--trusted-proxy", "127.0.0.1")
	backend, err := url.Parse(s.url)
	require.NoError(t, err)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(backend))
	defer proxy.Close()
	transport := proxy.Client().Transport.(*http.Transport)
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, proxy.Listener.Addr().String())
	}
	s.client, s.url = proxy.Client(), "https://coils.example.com"

	v := s.signIn(s.printed())
	made := v.connect("client").body
	assert.Contains(t, made, "&#34;https://coils.example.com/api/mcp&#34;")
	token := find(t, `id="token">(\w+)<`, made)
	assert.Equal(t, http.StatusOK, s.ping(token))
	assert.Empty(t, v.client.Jar.Cookies(&url.URL{Scheme: "http", Host: "coils.example.com"}), "the session is never sent in the clear")

	s.url = "https://other.example.com"
	assert.Equal(t, http.StatusForbidden, s.ping(token))
	for path, status := range map[string]int{"/": 403, "/api/v1/openapi.json": 403, "/healthz": 200} {
		assert.Equal(t, status, s.send("", http.MethodGet, path, "").status, path)
	}
}

func TestARequestInProgressOutlivesRevocationAndShutdown(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t))
	address := strings.TrimPrefix(s.url, "http://")
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	next := func() (int, string) {
		response, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}

	// The server asks for the body once it has accepted the token.
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"excoil_calculate","arguments":` + readFile(t, steamCase) + `}}`
	fmt.Fprintf(conn, "POST /api/mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nAccept: */*\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", s.token(), len(body))
	status, _ := next()
	require.Equal(t, http.StatusContinue, status)

	s.admin("revoke", "--name", "First client")
	require.NoError(t, s.process.Process.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool { return strings.Contains(s.logged(), "stopping") }, time.Minute, 10*time.Millisecond)
	fmt.Fprint(conn, body)
	_, answer := next()
	assert.Contains(t, answer, `"results":{`)
	assert.NoError(t, s.process.Wait())
}
