package main

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestEachSubscriptionOpensWhatItIncludes(t *testing.T) {
	onEach(t, func(t *testing.T, db string) {
		t.Helper()
		s := start(t, db)
		token, key := s.token(), s.admin("token", "--name", "key", "--rest")
		for _, plan := range []string{"free", "professional", "enterprise", "manufacturer"} {
			s.admin("account", "--plan", plan, "--admin")
			for _, status := range []string{"active", "trialing", "past_due", "canceled"} {
				s.admin("account", "--status", status)
				paid := status == "active" || status == "trialing"
				for _, c := range []struct {
					flag     string
					included bool
					got      int
				}{
					{"--rest=false", paid && plan == "manufacturer", s.ping(token)},
					{"--rest", paid && (plan == "manufacturer" || plan == "enterprise"), s.send(key, http.MethodGet, "/api/v1/projects", "").status},
				} {
					assert.Equal(t, map[bool]int{true: 200, false: 403}[c.included], c.got, "%s %s %s", plan, status, c.flag)
					_, issued, complaint := invoke(t, "token", "--db", db, "--email", firstEmail, "--name", "another", c.flag)
					assert.Equal(t, c.included, issued != "", "%s %s %s", plan, status, c.flag)
					assert.Equal(t, c.included, !strings.Contains(complaint, "subscription"))
				}
			}
		}
	})
}

func TestTokensAreRecheckedOnEveryRequest(t *testing.T) {
	onEach(t, func(t *testing.T, db string) {
		t.Helper()
		s := start(t, db)
		refused := func(got answer) {
			t.Helper()
			assert.Equal(t, http.StatusUnauthorized, got.status)
			assert.Equal(t, "Bearer", got.header.Get("WWW-Authenticate"))
			assert.True(t, json.Valid([]byte(got.body)))
		}
		revoked, expired, key := s.admin("token", "--name", "a"), s.admin("token", "--name", "b", "--days", "7"), s.admin("token", "--name", "c", "--rest")
		require.Regexp(t, `^cw_mcp_\w+$`, revoked, "the token, and nothing else")
		require.Equal(t, http.StatusOK, s.ping(revoked))
		require.Equal(t, http.StatusOK, s.ping(expired))
		require.Equal(t, http.StatusOK, s.send(key, http.MethodGet, "/api/v1/projects", "").status)
		refused(s.rpc(key, "ping", "{}"))
		refused(s.send(revoked, http.MethodGet, "/api/v1/projects", ""))
		refused(s.rpc(revoked[:len(revoked)-1], "ping", "{}"))

		s.admin("revoke", "--name", "a")
		s.admin("revoke", "--name", "c")
		_, err := behindTheServer(t, db).Exec(`UPDATE connections SET expires_at = expires_at - 604800000000 WHERE name = 'b'`)
		require.NoError(t, err)
		refused(s.rpc(revoked, "ping", "{}"))
		refused(s.rpc(expired, "ping", "{}"))
		refused(s.send(key, http.MethodGet, "/api/v1/projects", ""))
		assert.Equal(t, http.StatusOK, s.ping(s.token()))
	})
}

func TestScopesAreOffUntilAskedFor(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t), "--public-addr", "127.0.0.1:0")
	for _, flags := range [][]string{{}, {"--projects"}, {"--bondgraph"}, {"--projects", "--bondgraph"}} {
		token := s.admin("token", append(flags, "--name", "client")...)
		listed := s.rpc(token, "tools/list", "{}").body
		for tool, granted := range map[string]bool{
			"excoil_usage_rules":   true,
			"excoil_list_projects": slices.Contains(flags, "--projects"),
			"list_examples":        slices.Contains(flags, "--bondgraph"),
		} {
			assert.Equal(t, granted, strings.Contains(listed, `"name":"`+tool+`"`), "%s with %s", tool, flags)
			assert.Equal(t, granted, strings.Contains(s.call(token, tool, "{}").body, `"result"`), "%s with %s", tool, flags)
		}
		assert.NotRegexp(t, "create_project|add_version", listed)
	}

	s.url = s.await("public-addr")
	listed := s.rpc("", "tools/list", "{}").body
	assert.Contains(t, listed, `"name":"list_examples"`)
	assert.Contains(t, listed, `"name":"fetch_library"`)
	assert.NotContains(t, listed, "excoil_")
	assert.Equal(t, http.StatusOK, s.send("", http.MethodGet, "/api/public/mcp-schema.json", "").status)
	for _, path := range []string{"/", "/api/v1/openapi.json", "/metrics"} {
		assert.Equal(t, http.StatusNotFound, s.send("", http.MethodGet, path, "").status)
	}
}

func TestFetchingCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t), "--public-addr", "127.0.0.1:0", "--no-fetch")
	token := s.admin("token", "--name", "client", "--bondgraph")
	for _, s.url = range []string{s.url, s.await("public-addr")} {
		listed := s.rpc(token, "tools/list", "{}").body
		assert.Contains(t, listed, `"name":"validate_library"`)
		assert.NotContains(t, listed, `"name":"fetch_library"`)
	}
}

func TestTheOperatorCanSaveForAFullAccount(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t), "--project-mib", "1")
	key, draft := s.admin("token", "--name", "key", "--rest"), `{"name":"n","type":"steam","inputs":{"note":"`+strings.Repeat("a", 253<<10)+`"}}`
	for _, status := range []int{201, 201, 201, 201, 422} {
		assert.Equal(t, status, s.send(key, http.MethodPost, "/api/v1/projects", draft).status)
	}
	assert.Equal(t, "5", s.admin("project", "--name", "n", "--type", "steam", steamCase))
}

func TestProjectsReachTheirOwnerAloneOverMCP(t *testing.T) {
	onEach(t, func(t *testing.T, db string) {
		t.Helper()
		s := start(t, db)
		token, key := s.admin("token", "--name", "a", "--projects"), s.admin("token", "--name", "b", "--rest")
		get := func(token, id string) string { return s.call(token, "excoil_get_project", `{"projectId":`+id+`}`).body }
		save := func(kind, contents string) string {
			path := filepath.Join(t.TempDir(), "case.json")
			require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
			return s.admin("project", "--name", "Saved", "--type", kind, path)
		}

		coil := readFile(t, steamCase)
		rated := save("steam", coil)
		var read struct {
			Result struct {
				StructuredContent struct {
					Version struct{ Results json.RawMessage }
				}
			}
		}
		require.NoError(t, json.Unmarshal([]byte(get(token, rated)), &read))
		assert.JSONEq(t, s.send(key, http.MethodPost, "/api/v1/tools/excoil_calculate", coil).body, string(read.Result.StructuredContent.Version.Results))

		windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(coil, "\n", "\r\n"))
		require.NoError(t, err)
		assert.Contains(t, get(token, save("steam", windows)), string(read.Result.StructuredContent.Version.Results))
		assert.Contains(t, get(token, save("steam", `{"inputs":{"unfinished":true}}`)), `"inputs":{"unfinished":true},"results":null`)
		assert.Contains(t, get(token, save("steam", `{"inputs":{"note":"`+strings.Repeat("a", 256<<10)+`"}}`)), `"RESULT_TOO_LARGE"`)
		assert.Contains(t, get(token, save("shell_tube", coil)), `"UNSUPPORTED_MODULE"`)
		assert.Contains(t, get(token, s.admin("project", "--name", "Empty", "--type", "dx_evap")), `"version":null`)
		s.send(key, http.MethodPost, "/api/v1/projects/"+rated+"/versions", `{"inputs":{"second":true}}`)
		assert.Contains(t, get(token, rated), `"version":2,"inputs":{"second":true}`)

		before := s.call(token, "excoil_list_projects", "{}").body
		assert.Contains(t, before, `"type":"shell_tube"`)
		assert.NotContains(t, before+get(token, rated), firstEmail)
		assert.Contains(t, s.call(token, "excoil_calculate", coil).body, `"results":{`)
		assert.Equal(t, before, s.call(token, "excoil_list_projects", "{}").body, "a calculation saves nothing")

		s.admin("account", "--email", "admin@example.com", "--plan", "manufacturer", "--admin")
		admin := s.admin("token", "--email", "admin@example.com", "--name", "a", "--projects")
		assert.Contains(t, s.call(admin, "excoil_list_projects", "{}").body, `"projects":[]`)
		assert.Contains(t, get(admin, rated), `"NOT_FOUND"`)
		assert.Equal(t, get(admin, "999"), get(admin, rated))
	})
}

func TestAnAccountKeepsWhatNoFlagChanges(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t))
	change := func(flags ...string) string {
		return s.admin("account", append(flags, "--email", "New@example.com")...)
	}
	created := change()
	assert.Regexp(t, `new@example.com\s+Plan: +free\s+Status: +active\s+Admin: +false\s+Password: \w{26}$`, created)
	assert.Regexp(t, `free\s+Status: +trialing\s+Admin: +true$`, change("--status", "trialing", "--admin"))
	assert.Regexp(t, `enterprise\s+Status: +trialing\s+Admin: +true$`, change("--plan", "enterprise"))
	assert.Regexp(t, `enterprise\s+Status: +trialing\s+Admin: +false$`, change("--admin=false"))

	v := s.signIn(created)
	s.signIn(change("--reset-password"))
	assert.Contains(t, v.home(), "<h1>Sign in</h1>")
}

func TestSurprisesAreMentioned(t *testing.T) {
	t.Parallel()
	db := sqliteFile(t)
	warning := func(name string, flags ...string) string {
		status, _, stderr := invoke(t, append([]string{name, "--db", db, "--email", "a@example.com"}, flags...)...)
		require.Zero(t, status, stderr)
		return stderr
	}
	assert.Contains(t, warning("account", "--status", "canceled"), "had no account a@example.com")
	assert.Empty(t, warning("account", "--status", "active"))

	large := filepath.Join(t.TempDir(), "large.json")
	require.NoError(t, os.WriteFile(large, []byte(`{"inputs":{"note":"`+strings.Repeat("a", 300<<10)+`"}}`), 0o600))
	assert.Contains(t, warning("project", "--name", "n", "--type", "shell_tube", large), "takes 300 KiB; MCP reads up to 256 KiB")
	assert.Empty(t, warning("project", "--name", "n", "--type", "steam", steamCase))
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	s := start(t, sqliteFile(t))
	twins := []string{s.admin("token", "--name", "twin"), s.admin("token", "--name", "twin")}
	missing, fresh := sqliteFile(t), sqliteFile(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	on := func(name string, flags ...string) []string {
		return append([]string{name, "--db", s.db, "--email", firstEmail}, flags...)
	}
	for want, args := range map[string][]string{
		`unknown command "tokens"`:   {"tokens"},
		"--email is needed":          {"account", "--db", s.db},
		"from 1, or unlimited":       {"--db", missing, "--concurrent", "0"},
		"--timeout must be above 0":  {"--db", missing, "--timeout", "0s"},
		"with no scheme or port":     {"--db", inMemory, "--allowed-host", "https://example.com"},
		"one exact name":             {"--db", inMemory, "--allowed-host", "a.example,b.example"},
		"or a postgres:// URL":       {"--db", "dbname=coils password=secret"},
		"with --metrics-addr":        {"--db", fresh, "--addr", "127.0.0.1:0", "--metrics-addr", taken.Addr().String()},
		"flags come first":           on("project", "--name", "n", "--type", "steam", steamCase, "--db", missing),
		`not "gold"`:                 on("account", "--plan", "gold"),
		`not "cancelled"`:            on("account", "--status", "cancelled"),
		"not an email address":       on("account", "--email", "nobody"),
		"7, 30 or 90 days":           on("token", "--name", "n", "--days", "1"),
		"there is no account":        on("token", "--name", "n", "--email", "nobody@example.com"),
		"no database":                on("token", "--name", "n", "--db", missing),
		"belongs to its server":      on("token", "--name", "n", "--db", inMemory),
		"no token or key":            on("revoke", "--name", "n"),
		"--prefix " + twins[1][:15]:  on("revoke", "--name", "twin"),
		"type: ":                     on("project", "--name", "n", "--type", "boiler"),
		`the case is for "steam"`:    on("project", "--name", "n", "--type", "dx_evap", steamCase),
		`with "module" and "inputs"`: on("project", "--name", "n", "--type", "steam", "main.go"),
	} {
		status, stdout, stderr := invoke(t, args...)
		assert.NotZero(t, status, want)
		assert.Empty(t, stdout, want)
		assert.Contains(t, stderr, want)
	}
	assert.NoFileExists(t, missing)
	assert.Contains(t, start(t, fresh).printed(), "Password:", "a failed start does not use up the first sign-in")

	s.admin("revoke", "--name", "twin", "--prefix", twins[0][:15])
	assert.Equal(t, []int{401, 200}, []int{s.ping(twins[0]), s.ping(twins[1])})
}
