package sqlstore

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/pgtest"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

type operations map[string]func(context.Context) error

func writes(s *Store, c accounts.Connection) operations {
	return operations{
		"RecordUse":        func(ctx context.Context) error { return s.RecordUse(ctx, c.ID, then) },
		"RevokeConnection": func(ctx context.Context) error { return s.RevokeConnection(ctx, c.AccountID, c.ID, then) },
		"CreateProject": func(ctx context.Context) error {
			return s.CreateProject(ctx, c.AccountID, new(fixtureProjects[1]), nil, mcpserver.Unlimited)
		},
		"CountAttempt": func(ctx context.Context) error {
			_, _, err := s.CountAttempt(ctx, sum("guesser"), then, time.Hour)
			return err
		},
	}
}

// failUntil requires every operation to fail by itself while the database
// hangs, and to succeed once it is woken.
func (all operations) failUntil(t *testing.T, s *Store, wake func()) {
	t.Helper()
	s.timeout = timeout / 20
	patience, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var group sync.WaitGroup
	for name, operation := range all {
		group.Go(func() { assert.Error(t, operation(patience), name) })
	}
	group.Wait()
	s.timeout = timeout
	wake()
	require.NoError(t, patience.Err(), "the test's own deadline ended an operation")
	for name, operation := range all {
		assert.NoError(t, operation(t.Context()), name)
	}
}

func TestWritesFailWhileAnotherProgramHoldsTheLocks(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		s := open(t, source)
		_, c := issue(t, s)
		tx, err := open(t, source).writer.BeginTx(t.Context(), nil) // which in SQLite locks all
		require.NoError(t, err)
		if s.dialect.folder == postgres.folder {
			_, err = tx.ExecContext(t.Context(), "LOCK connections, projects, attempts")
			require.NoError(t, err)
		}
		writes(s, c).failUntil(t, s, func() { require.NoError(t, tx.Rollback()) })
		saved, err := s.List(t.Context(), c.AccountID, 0, 20)
		require.NoError(t, err)
		assert.Len(t, saved, 1, "the write that failed was not made later")
	})
}

// A valve holds back what is written to it while it is locked.
type valve struct {
	io.Writer
	shut *sync.RWMutex
}

func (v valve) Write(p []byte) (int, error) {
	v.shut.RLock()
	defer v.shut.RUnlock()
	return v.Writer.Write(p)
}

// relayed returns the URL of a database behind a relay, whose answers stop while shut is locked.
func relayed(t *testing.T, source string, shut *sync.RWMutex) string {
	t.Helper()
	config, err := pgconn.ParseConfig(source)
	require.NoError(t, err)
	network, address := pgconn.NetworkAddress(config.Host, config.Port)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server, err := net.Dial(network, address)
			if !assert.NoError(t, err) {
				return
			}
			go func() { _, _ = io.Copy(server, client); server.Close() }()
			go func() { _, _ = io.Copy(valve{client, shut}, server); client.Close() }()
		}
	}()
	relay := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database}
	return relay.String()
}

func TestEverythingFailsWhilePostgreSQLIsSilent(t *testing.T) {
	t.Parallel()
	var shut sync.RWMutex
	s := open(t, relayed(t, pgtest.URL(t), &shut))
	token, c := issue(t, s)
	all := writes(s, c)
	all["ConnectionByToken"] = func(ctx context.Context) error {
		_, _, err := s.ConnectionByToken(ctx, sum(token))
		return err
	}
	all["List"] = func(ctx context.Context) error {
		_, err := s.List(ctx, c.AccountID, 0, 20)
		return err
	}
	all["Take"] = func(ctx context.Context) error {
		_, err := s.Quotas().Take(ctx, "key", 60, time.Minute)
		return err
	}
	shut.Lock()
	all.failUntil(t, s, shut.Unlock)
}
