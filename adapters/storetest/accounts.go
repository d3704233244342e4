//nolint:testifylint // require must not be called within together
package storetest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

// Accounts tests an empty [accounts.Store].
func Accounts(ctx context.Context, store accounts.Store) error {
	if has, err := store.HasAccounts(ctx); err != nil || has {
		return cmp.Or(err, errors.New("the store must start empty"))
	}
	return runAll(ctx, store, map[string]func(*trial, accounts.Store){
		"an account is kept whole":                      accountIsKept,
		"one of many takes an address":                  addressIsTakenOnce,
		"changes at once keep one another":              changesKeepOneAnother,
		"a connection is kept whole":                    connectionIsKept,
		"only the owner revokes, and once":              onlyTheOwnerRevokes,
		"the limit counts active connections of a kind": limitCountsActive,
		"the limit holds under concurrent creation":     limitHoldsConcurrently,
		"only the newest ended connections are kept":    endedAreForgotten,
		"every use is counted":                          everyUseIsCounted,
		"a session is kept until it is deleted":         sessionIsKept,
		"attempts are counted until they lapse":         attemptsAreCounted,
	})
}

func newDigest() accounts.Digest { return sha256.Sum256([]byte(unique())) }

func addAccount(t *trial, s accounts.Store) accounts.Account {
	a := accounts.Account{
		ID: unique(), Email: unique() + "o'ü@example.com", Plan: accounts.Enterprise, Status: accounts.Trialing, Admin: true, PasswordHash: "$hash",
	}
	require.NoError(t, s.CreateAccount(t.ctx, a))
	return a
}

func connectionOf(owner accounts.Account) accounts.Connection {
	return accounts.Connection{
		ID: unique(), AccountID: owner.ID, Kind: accounts.MCP, Name: awkward, Prefix: "cw_mcp_ABCDEFGH",
		Scopes: []mcpserver.Scope{"a:b", "c, d"}, CreatedAt: start, ExpiresAt: start.Add(time.Hour),
	}
}

func connectionsOf(t *trial, s accounts.Store, owner accounts.Account) []accounts.Connection {
	all, err := s.Connections(t.ctx, owner.ID)
	require.NoError(t, err)
	return all
}

func accountIsKept(t *trial, s accounts.Store) {
	ctx, want := t.ctx, addAccount(t, s)
	got, err := s.Account(ctx, want.ID)
	require.NoError(t, err)
	same(t, want, got)
	got, err = s.AccountByEmail(ctx, want.Email)
	require.NoError(t, err)
	same(t, want, got)
	has, err := s.HasAccounts(ctx)
	require.NoError(t, err)
	assert.True(t, has)

	_, err = s.Account(ctx, unique())
	require.ErrorIs(t, err, accounts.ErrNotFound)
	_, err = s.AccountByEmail(ctx, "%")
	require.ErrorIs(t, err, accounts.ErrNotFound)
	require.ErrorIs(t, s.UpdateAccount(ctx, unique(), accounts.Change{Plan: accounts.Free}), accounts.ErrNotFound)
}

func addressIsTakenOnce(t *trial, s accounts.Store) {
	email := unique() + "@example.com"
	var made atomic.Int32
	together(8, func(int) {
		err := s.CreateAccount(t.ctx, accounts.Account{ID: unique(), Email: email, Plan: accounts.Free, Status: accounts.Active})
		if !errors.Is(err, accounts.ErrExists) && assert.NoError(t, err) {
			made.Add(1)
		}
	})
	assert.EqualValues(t, 1, made.Load())
}

func changesKeepOneAnother(t *trial, s accounts.Store) {
	a, bystander := addAccount(t, s), addAccount(t, s)
	changes := []accounts.Change{{Plan: accounts.Free}, {Status: accounts.PastDue}, {Admin: new(false)}, {PasswordHash: "$new"}, {}}
	together(len(changes), func(i int) { assert.NoError(t, s.UpdateAccount(t.ctx, a.ID, changes[i])) })
	for _, want := range []accounts.Account{
		{ID: a.ID, Email: a.Email, Plan: accounts.Free, Status: accounts.PastDue, PasswordHash: "$new"}, bystander,
	} {
		got, err := s.Account(t.ctx, want.ID)
		require.NoError(t, err)
		same(t, want, got)
	}
}

func connectionIsKept(t *trial, s accounts.Store) {
	ctx, owner := t.ctx, addAccount(t, s)
	older, newer, token := connectionOf(owner), connectionOf(owner), newDigest()
	newer.Kind, newer.Scopes, newer.CreatedAt = accounts.REST, nil, start.Add(time.Microsecond)
	require.NoError(t, s.CreateConnection(ctx, older, token, 10))
	require.NoError(t, s.CreateConnection(ctx, newer, newDigest(), 10))
	same(t, []accounts.Connection{newer, older}, connectionsOf(t, s, owner))
	assert.Empty(t, connectionsOf(t, s, addAccount(t, s)))

	for _, owner.Plan = range []accounts.Plan{accounts.Manufacturer, accounts.Free} {
		require.NoError(t, s.UpdateAccount(ctx, owner.ID, accounts.Change{Plan: owner.Plan}))
		c, a, err := s.ConnectionByToken(ctx, token)
		require.NoError(t, err)
		same(t, older, c)
		same(t, owner, a)
		c.Scopes[0] = "changed by the caller"
	}
	_, _, err := s.ConnectionByToken(ctx, newDigest())
	require.ErrorIs(t, err, accounts.ErrNotFound)
}

func onlyTheOwnerRevokes(t *trial, s accounts.Store) {
	ctx, owner, token := t.ctx, addAccount(t, s), newDigest()
	want := connectionOf(owner)
	require.NoError(t, s.CreateConnection(ctx, want, token, 10))
	require.ErrorIs(t, s.RevokeConnection(ctx, addAccount(t, s).ID, want.ID, start), accounts.ErrNotFound)
	require.ErrorIs(t, s.RevokeConnection(ctx, owner.ID, unique(), start), accounts.ErrNotFound)
	got, _, err := s.ConnectionByToken(ctx, token)
	require.NoError(t, err)
	same(t, want, got)

	want.RevokedAt = start.Add(time.Minute)
	require.NoError(t, s.RevokeConnection(ctx, owner.ID, want.ID, want.RevokedAt))
	require.NoError(t, s.RevokeConnection(ctx, owner.ID, want.ID, want.RevokedAt.Add(time.Minute)))
	got, _, err = s.ConnectionByToken(ctx, token)
	require.NoError(t, err)
	same(t, want, got)
}

func limitCountsActive(t *trial, s accounts.Store) {
	ctx, owner := t.ctx, addAccount(t, s)
	first := connectionOf(owner)
	require.NoError(t, s.CreateConnection(ctx, first, newDigest(), 1))

	refused, token := connectionOf(owner), newDigest()
	refused.CreatedAt = first.ExpiresAt.Add(-time.Microsecond)
	require.ErrorIs(t, s.CreateConnection(ctx, refused, token, 1), accounts.ErrFull)
	_, _, err := s.ConnectionByToken(ctx, token)
	require.ErrorIs(t, err, accounts.ErrNotFound, "a refused connection must not be saved")

	key := connectionOf(owner)
	key.Kind = accounts.REST
	require.NoError(t, s.CreateConnection(ctx, key, newDigest(), 1), "another kind")
	require.NoError(t, s.CreateConnection(ctx, connectionOf(addAccount(t, s)), newDigest(), 1), "another account")

	require.NoError(t, s.RevokeConnection(ctx, owner.ID, first.ID, start))
	require.NoError(t, s.CreateConnection(ctx, connectionOf(owner), newDigest(), 1), "after a revocation")

	later := connectionOf(owner)
	later.CreatedAt, later.ExpiresAt = first.ExpiresAt, first.ExpiresAt.Add(time.Hour)
	require.NoError(t, s.CreateConnection(ctx, later, newDigest(), 1), "at an expiry")
}

func limitHoldsConcurrently(t *trial, s accounts.Store) {
	for _, limit := range []int{1, 2, 3, accounts.MaxActive, accounts.MaxActive} {
		owner := addAccount(t, s)
		var made atomic.Int32
		together(30, func(int) {
			if err := s.CreateConnection(t.ctx, connectionOf(owner), newDigest(), limit); !errors.Is(err, accounts.ErrFull) && assert.NoError(t, err) {
				made.Add(1)
			}
		})
		assert.EqualValues(t, limit, made.Load())
		assert.Len(t, connectionsOf(t, s, owner), limit)
	}
}

func endedAreForgotten(t *trial, s accounts.Store) {
	ctx, owner, bystander := t.ctx, addAccount(t, s), addAccount(t, s)
	active, foreign := connectionOf(owner), connectionOf(bystander)
	foreign.ExpiresAt = start
	require.NoError(t, s.CreateConnection(ctx, active, newDigest(), 2))
	require.NoError(t, s.CreateConnection(ctx, foreign, newDigest(), 2))

	const forgotten = 2
	var made []accounts.Connection
	var tokens []accounts.Digest
	for i := range forgotten + accounts.MaxEnded + 1 {
		c, token := connectionOf(owner), newDigest()
		if c.CreatedAt = start.Add(time.Duration(1+i) * time.Second); i%2 == 0 {
			c.Kind, c.ExpiresAt = accounts.REST, c.CreatedAt.Add(time.Second)
		}
		require.NoError(t, s.CreateConnection(ctx, c, token, 2))
		if i%2 == 1 {
			c.RevokedAt = c.CreatedAt
			require.NoError(t, s.RevokeConnection(ctx, owner.ID, c.ID, c.RevokedAt))
		}
		made, tokens = append(made, c), append(tokens, token)
	}
	for i, c := range made[:forgotten] {
		_, _, err := s.ConnectionByToken(ctx, tokens[i])
		require.ErrorIs(t, err, accounts.ErrNotFound)
		require.ErrorIs(t, s.RevokeConnection(ctx, owner.ID, c.ID, start), accounts.ErrNotFound)
	}
	kept := made[forgotten:]
	slices.Reverse(kept)
	same(t, append(kept, active), connectionsOf(t, s, owner))
	same(t, []accounts.Connection{foreign}, connectionsOf(t, s, bystander))
}

func everyUseIsCounted(t *trial, s accounts.Store) {
	owner := addAccount(t, s)
	used, idle := connectionOf(owner), connectionOf(owner)
	used.CreatedAt = start.Add(time.Second)
	require.NoError(t, s.CreateConnection(t.ctx, used, newDigest(), 10))
	require.NoError(t, s.CreateConnection(t.ctx, idle, newDigest(), 10))
	together(40, func(i int) {
		assert.NoError(t, s.RecordUse(t.ctx, used.ID, start.Add(time.Duration(i)*time.Second)))
	})
	require.NoError(t, s.RecordUse(t.ctx, used.ID, start))
	used.Requests, used.LastUsedAt = 41, start.Add(39*time.Second)
	same(t, []accounts.Connection{used, idle}, connectionsOf(t, s, owner))
}

func sessionIsKept(t *trial, s accounts.Store) {
	ctx, token, other := t.ctx, newDigest(), newDigest()
	want := accounts.Session{AccountID: addAccount(t, s).ID, Password: newDigest(), CreatedAt: start, ExpiresAt: start.Add(time.Hour)}
	require.NoError(t, s.CreateSession(ctx, want, token))
	require.NoError(t, s.CreateSession(ctx, want, other))
	for range 2 {
		require.NoError(t, s.DeleteSession(ctx, other))
	}
	_, err := s.SessionByToken(ctx, other)
	require.ErrorIs(t, err, accounts.ErrNotFound)
	got, err := s.SessionByToken(ctx, token)
	require.NoError(t, err)
	same(t, want, got)
}

func attemptsAreCounted(t *trial, s accounts.Store) {
	key := newDigest()
	attempt := func(key accounts.Digest, after time.Duration) [2]any {
		count, lapses, err := s.CountAttempt(t.ctx, key, start.Add(after), time.Minute)
		assert.NoError(t, err)
		return [2]any{count, lapses.Sub(start)}
	}
	var got, want [12][2]any
	together(len(got), func(i int) { got[i], want[i] = attempt(key, 0), [2]any{i + 1, time.Minute} })
	assert.ElementsMatch(t, want, got)
	assert.Equal(t, [2]any{1, 61 * time.Second}, attempt(newDigest(), time.Second))
	assert.Equal(t, [2]any{13, time.Minute}, attempt(key, 59*time.Second))
	assert.Equal(t, [2]any{1, 2 * time.Minute}, attempt(key, time.Minute))
	require.NoError(t, s.ForgetAttempts(t.ctx, key))
	assert.Equal(t, [2]any{1, 2 * time.Minute}, attempt(key, time.Minute))
}
