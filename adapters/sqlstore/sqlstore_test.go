package sqlstore

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/storetest"
	"github.com/coilworks/coilworks/internal/pgtest"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

func sqliteFile(tb testing.TB) string {
	tb.Helper()
	return filepath.Join(tb.TempDir(), "coilworks.db")
}

var databases = map[string]func(testing.TB) string{"SQLite": sqliteFile, "PostgreSQL": pgtest.URL}

func onEach(t *testing.T, test func(t *testing.T, source string)) {
	t.Helper()
	t.Parallel()
	for name, create := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, create(t))
		})
	}
}

func open(tb testing.TB, source string) *Store {
	tb.Helper()
	s, err := Open(tb.Context(), source)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, s.Close()) })
	return s
}

func TestConformance(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		s := open(t, source)
		require.NoError(t, storetest.Accounts(t.Context(), s))
		require.NoError(t, storetest.Projects(t.Context(), s))
		require.NoError(t, storetest.Quotas(t.Context(), s.Quotas()))
	})
}

func TestStoresOpenedTogetherMigrateOnceAndShareTheLimit(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		var stores [3]*Store
		var failures [3]error
		var group sync.WaitGroup
		for i := range stores {
			group.Go(func() { stores[i], failures[i] = Open(t.Context(), source) })
		}
		group.Wait()
		for i, s := range stores {
			require.NoError(t, failures[i])
			t.Cleanup(func() { s.Close() })
		}

		owner, err := accounts.New(stores[0]).Create(t.Context(), "a@example.com", accounts.Change{Plan: accounts.Manufacturer})
		require.NoError(t, err)
		for i := range 30 {
			group.Go(func() {
				request := accounts.Request{Kind: accounts.MCP, Name: "client", Days: 7, RulesAccepted: true}
				if _, _, err := accounts.New(stores[i%3]).Issue(t.Context(), owner.ID, request); err != nil {
					assert.ErrorContains(t, err, "10 are active")
				}
			})
		}
		group.Wait()
		all, err := stores[1].Connections(t.Context(), owner.ID)
		require.NoError(t, err)
		assert.Len(t, all, 10)
	})
}

func TestOnlyCountsSkipTheDisk(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		s := open(t, source)
		s.writer.SetMaxOpenConns(1)
		query, durable, relaxed := "PRAGMA synchronous", "2", "1"
		if s.dialect.folder == postgres.folder {
			query, durable, relaxed = "SHOW synchronous_commit", "on", "off"
		}
		_, c := issue(t, s)

		var setting string
		tx, err := s.writer.BeginTx(t.Context(), nil)
		require.NoError(t, err)
		_, err = tx.StmtContext(t.Context(), s.recordUse).ExecContext(t.Context(), c.ID, 1)
		require.NoError(t, err)
		require.NoError(t, tx.QueryRowContext(t.Context(), query).Scan(&setting))
		require.NoError(t, tx.Commit())
		assert.Equal(t, relaxed, setting)

		for _, d := range []durability{toDisk, toMemory, toDisk} {
			require.NoError(t, s.transact(t.Context(), d, "", func(ctx context.Context, tx *sql.Tx) error {
				return tx.QueryRowContext(ctx, query).Scan(&setting)
			}))
			assert.Equal(t, map[durability]string{toDisk: durable, toMemory: relaxed}[d], setting)
		}
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		require.NoError(t, open(t, source).change(t.Context(), nil, `INSERT INTO coilworks_schema (version_id, is_applied) VALUES (999, true)`))
		_, err := Open(t.Context(), source)
		require.ErrorContains(t, err, "version 999")
	})
}

func TestAFileIsPrivateAndMayHaveAnyName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "coils 100% é#1&b=2.db")
	issue(t, open(t, path))
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 3, "the database, its log and its index")
	for _, file := range files {
		assert.Contains(t, file.Name(), filepath.Base(path))
		if info, err := file.Info(); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode())
		}
	}
}

func TestBadSourcesAreExplained(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	const text = "These are somebody's notes, and no database.\n"
	require.NoError(t, os.WriteFile(notes, []byte(text), 0o600))
	for source, want := range map[string]string{
		"":                                   "path of a file",
		"mysql://user:hunter2@/coils":        "postgres:// URL",
		"postgres://user:hunter2@/?port=abc": "port",
		filepath.Join(t.TempDir(), "a", "b"): "no such file or directory",
		notes:                                "not a database",
	} {
		_, err := Open(t.Context(), source)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	after, err := os.ReadFile(notes)
	require.NoError(t, err)
	assert.Equal(t, text, string(after))
}

func issue(tb testing.TB, s *Store) (string, accounts.Connection) {
	tb.Helper()
	service := accounts.New(s)
	owner, err := service.Create(tb.Context(), "a@example.com", accounts.Change{Plan: accounts.Manufacturer})
	require.NoError(tb, err)
	token, c, err := service.Issue(tb.Context(), owner.ID, accounts.Request{Kind: accounts.MCP, Name: "client", Days: 7, RulesAccepted: true})
	require.NoError(tb, err)
	return token, c
}

// BenchmarkAuthenticate measures one request's recheck and count.
func BenchmarkAuthenticate(b *testing.B) {
	for name, create := range databases {
		b.Run(name, func(b *testing.B) {
			s := open(b, create(b))
			token, _ := issue(b, s)
			auth := accounts.New(s).Authenticator(accounts.MCP)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := auth.Authenticate(b.Context(), token); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
