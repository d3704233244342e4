package accounts

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"
)

// A Store keeps accounts, connections and sessions. Its methods are called from
// many goroutines, and each is atomic. Times are in UTC, to the microsecond.
// Package adapters/storetest holds a store to this contract.
type Store interface {
	AccountStore
	ConnectionStore
	SessionStore
}

// An AccountStore is the part of a [Store] that keeps accounts.
type AccountStore interface {
	// CreateAccount returns [ErrExists] if the email address is taken.
	CreateAccount(ctx context.Context, a Account) error
	// UpdateAccount sets only the fields that c gives, or returns [ErrNotFound].
	UpdateAccount(ctx context.Context, id string, c Change) error
	// Account returns [ErrNotFound] for an unknown ID.
	Account(ctx context.Context, id string) (Account, error)
	// AccountByEmail returns [ErrNotFound] for an unknown address.
	AccountByEmail(ctx context.Context, email string) (Account, error)
	// HasAccounts reports whether there is any account.
	HasAccounts(ctx context.Context) (bool, error)
}

// A ConnectionStore is the part of a [Store] that keeps MCP connections and REST keys.
type ConnectionStore interface {
	// CreateConnection returns [ErrFull], and saves nothing, if the account has
	// limit connections of c's kind that are active at c.CreatedAt. The limit
	// holds against every concurrent caller, in any process. Saving c deletes
	// the account's connections that are not active then, all but the [MaxEnded] newest.
	CreateConnection(ctx context.Context, c Connection, token Digest, limit int) error
	// ConnectionByToken returns a connection, whether active or not, with its
	// account as it is now, or [ErrNotFound]. It must not answer from a cache.
	ConnectionByToken(ctx context.Context, token Digest) (Connection, Account, error)
	// Connections returns all of an account's connections, the newest first.
	Connections(ctx context.Context, accountID string) ([]Connection, error)
	// RevokeConnection returns [ErrNotFound] unless the account owns the
	// connection. A second revocation keeps the time of the first.
	RevokeConnection(ctx context.Context, accountID, id string, at time.Time) error
	// RecordUse counts a request, and moves the last use forward to at. It runs
	// for every request, so it need not wait for the disk.
	RecordUse(ctx context.Context, id string, at time.Time) error
}

// A SessionStore is the part of a [Store] that signing in needs.
type SessionStore interface {
	// CreateSession may also forget the sessions that have expired by s.CreatedAt.
	CreateSession(ctx context.Context, s Session, token Digest) error
	// SessionByToken returns a session, expired or not, or [ErrNotFound].
	SessionByToken(ctx context.Context, token Digest) (Session, error)
	// DeleteSession succeeds also if there is no such session.
	DeleteSession(ctx context.Context, token Digest) error
	// CountAttempt adds one to a counter that lasts for period from its first
	// attempt, and returns the count and when it lapses. It need not wait for the disk.
	CountAttempt(ctx context.Context, key Digest, at time.Time, period time.Duration) (count int, lapses time.Time, err error)
	// ForgetAttempts drops a counter.
	ForgetAttempts(ctx context.Context, key Digest) error
}

// The outcomes that a [Store] must tell from a failure.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("an account with this email address exists")
	ErrFull     = errors.New("too many active connections")
)

// A Digest is the SHA-256 hash that a store keeps in place of a secret. Tokens
// are long and random, so they need no slower hash.
type Digest [sha256.Size]byte

func digest(secret string) Digest { return sha256.Sum256([]byte(secret)) }
