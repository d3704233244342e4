package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/pgtest"
)

// The tests run this binary again as the server, so that it is a process of its own.
const actAsServer = "COILWORKS_TEST_ACT_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(actAsServer) != "" {
		go func() {
			// The input ends with the test's process, however that ends.
			for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
				runtime.GC()
			}
			os.Exit(1)
		}()
		main()
	}
	m.Run()
}

func sqliteFile(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "coilworks.db")
}

func onEach(t *testing.T, test func(t *testing.T, db string)) {
	t.Helper()
	t.Parallel()
	for name, create := range map[string]func(testing.TB) string{"SQLite": sqliteFile, "PostgreSQL": pgtest.URL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, create(t))
		})
	}
}

// behindTheServer opens its database directly.
func behindTheServer(t *testing.T, db string) *sql.DB {
	t.Helper()
	driver := "pgx"
	if !strings.Contains(db, "://") {
		driver, db = "sqlite", db+"?_busy_timeout=10000"
	}
	conn, err := sql.Open(driver, db)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// invoke runs a command to its end.
func invoke(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	status = run(t.Context(), args, &out, &log)
	return status, out.String(), log.String()
}

// A server is a running process.
type server struct {
	t       *testing.T
	db, dir string
	url     string
	process *exec.Cmd
	stdin   io.Writer // each line has it collect its garbage
	client  *http.Client
}

func launch(t *testing.T, db string, flags ...string) *server {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	s := &server{t: t, db: db, dir: t.TempDir(), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}}
	s.process = exec.Command(self, append([]string{"--addr", "127.0.0.1:0", "--db", db}, flags...)...)
	s.process.Env = append(os.Environ(), actAsServer+"=1", "GORACE=atexit_sleep_ms=0")
	for name, stream := range map[string]*io.Writer{"stdout": &s.process.Stdout, "stderr": &s.process.Stderr} {
		file, err := os.Create(filepath.Join(s.dir, name))
		require.NoError(t, err)
		defer file.Close()
		*stream = file
	}
	s.stdin, err = s.process.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, s.process.Start())
	t.Cleanup(func() {
		if s.process.ProcessState == nil {
			require.NoError(t, s.stop(), s.logged())
		}
	})
	return s
}

func start(t *testing.T, db string, flags ...string) *server {
	t.Helper()
	s := launch(t, db, flags...)
	s.url = s.await("addr")
	return s
}

// await returns the URL of the listener that a flag names.
func (s *server) await(flag string) string {
	line := regexp.MustCompile(`flag=` + flag + ` url=(\S+)\n`)
	for patience := time.Now().Add(time.Minute); !line.MatchString(s.logged()); time.Sleep(10 * time.Millisecond) {
		require.True(s.t, time.Now().Before(patience), s.logged())
	}
	return line.FindStringSubmatch(s.logged())[1]
}

func (s *server) stop() error {
	s.client.CloseIdleConnections()
	require.NoError(s.t, s.process.Process.Signal(syscall.SIGTERM))
	return s.process.Wait()
}

func (s *server) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	require.NoError(s.t, err)
	return string(text)
}

func (s *server) printed() string       { return s.read("stdout") }
func (s *server) logged() string        { return s.read("stderr") }
func (s *server) configuration() string { return find(s.t, `(?s)(\{.*\})`, s.printed()) }
func (s *server) token() string         { return find(s.t, `Bearer (\w+)`, s.printed()) }

// admin runs a command on the first account, unless the flags name another, and returns what it prints.
func (s *server) admin(name string, flags ...string) string {
	s.t.Helper()
	status, stdout, stderr := invoke(s.t, append([]string{name, "--db", s.db, "--email", firstEmail}, flags...)...)
	require.Zero(s.t, status, stderr)
	return strings.TrimSuffix(stdout, "\n")
}

type answer struct {
	status int // 0 when no whole answer came
	header http.Header
	body   string
}

func exchange(client *http.Client, method, url, body string, header http.Header) answer {
	r, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	r.Header = header
	response, err := client.Do(r)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{body: err.Error()}
	}
	return answer{response.StatusCode, response.Header, string(text)}
}

func (s *server) send(token, method, path, body string) answer {
	return exchange(s.client, method, s.url+path, body, headersOf(token))
}

func headersOf(token string) http.Header {
	return http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
}

func (s *server) rpc(token, method, params string) answer {
	return s.send(token, http.MethodPost, "/api/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params))
}

func (s *server) ping(token string) int { return s.rpc(token, "ping", "{}").status }

func (s *server) call(token, tool, arguments string) answer {
	return s.rpc(token, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
}

// A visitor is signed in to the page.
type visitor struct {
	client    *http.Client
	url, csrf string
}

// signIn uses the address and password that a command printed.
func (s *server) signIn(printed string) visitor {
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	v := visitor{client: &http.Client{Transport: s.client.Transport, Jar: jar}, url: s.url}
	home := v.post("/sign-in", url.Values{"email": {find(s.t, `Email: +(\S+)`, printed)}, "password": {find(s.t, `Password: +(\S+)`, printed)}})
	v.csrf = find(s.t, `name="csrf" value="(\w+)"`, home.body)
	return v
}

func (v visitor) home() string {
	return exchange(v.client, http.MethodGet, v.url, "", http.Header{}).body
}

func (v visitor) post(path string, form url.Values) answer {
	form.Set("csrf", v.csrf)
	return exchange(v.client, http.MethodPost, v.url+path, form.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {v.url}})
}

func (v visitor) connect(name string) answer {
	return v.post("/new/mcp", url.Values{"name": {name}, "days": {"7"}, "rules": {"accepted"}})
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(t, match, "%s in %s", pattern, text)
	return match[1]
}

const steamCase = "../cases/steam.json"

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}
