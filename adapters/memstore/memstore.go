// Package memstore keeps accounts, connections, sessions and projects in memory,
// for tests and trials. Everything ends with the process.
package memstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/coilworks/coilworks/mcpserver/accounts"
)

// A Store is safe for concurrent use. Make one with [New].
type Store struct {
	mu          sync.Mutex
	accounts    map[string]accounts.Account
	idByEmail   map[string]string
	connections map[string]*accounts.Connection
	byToken     map[accounts.Digest]*accounts.Connection
	byAccount   map[string][]*accounts.Connection // the newest first
	tokenByID   map[string]accounts.Digest
	sessions    map[accounts.Digest]accounts.Session
	attempts    map[accounts.Digest]attempts

	projects                 map[string][]*project // by owner, in the order of their IDs
	space                    map[string]int64      // by owner
	lastProject, lastVersion int32
}

type attempts struct {
	count  int
	lapses time.Time
}

// New returns an empty store.
func New() *Store {
	return &Store{
		accounts:    map[string]accounts.Account{},
		idByEmail:   map[string]string{},
		connections: map[string]*accounts.Connection{},
		byToken:     map[accounts.Digest]*accounts.Connection{},
		byAccount:   map[string][]*accounts.Connection{},
		tokenByID:   map[string]accounts.Digest{},
		sessions:    map[accounts.Digest]accounts.Session{},
		attempts:    map[accounts.Digest]attempts{},
		projects:    map[string][]*project{},
		space:       map[string]int64{},
	}
}

// CreateAccount implements [accounts.Store].
func (s *Store) CreateAccount(_ context.Context, a accounts.Account) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, taken := s.idByEmail[a.Email]; taken {
		return accounts.ErrExists
	}
	s.accounts[a.ID], s.idByEmail[a.Email] = a, a.ID
	return nil
}

// UpdateAccount implements [accounts.Store].
func (s *Store) UpdateAccount(_ context.Context, id string, c accounts.Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	a, err := find(s.accounts, id)
	if err == nil {
		s.accounts[id] = c.Apply(a)
	}
	return err
}

// Account implements [accounts.Store].
func (s *Store) Account(_ context.Context, id string) (accounts.Account, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return find(s.accounts, id)
}

// AccountByEmail implements [accounts.Store].
func (s *Store) AccountByEmail(_ context.Context, email string) (accounts.Account, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, err := find(s.idByEmail, email)
	return s.accounts[id], err
}

// HasAccounts implements [accounts.Store].
func (s *Store) HasAccounts(context.Context) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.accounts) > 0, nil
}

// CreateConnection implements [accounts.Store].
func (s *Store) CreateConnection(_ context.Context, c accounts.Connection, token accounts.Digest, limit int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	active := 0
	for _, other := range s.byAccount[c.AccountID] {
		if other.Kind == c.Kind && other.ActiveAt(c.CreatedAt) {
			active++
		}
	}
	if active >= limit {
		return accounts.ErrFull
	}
	c = clone(&c)
	s.connections[c.ID], s.byToken[token], s.tokenByID[c.ID] = &c, &c, token
	all := slices.Insert(s.byAccount[c.AccountID], 0, &c)
	slices.SortFunc(all, func(a, b *accounts.Connection) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	ended := 0
	s.byAccount[c.AccountID] = slices.DeleteFunc(all, func(old *accounts.Connection) bool {
		if old.ActiveAt(c.CreatedAt) {
			return false
		}
		if ended++; ended <= accounts.MaxEnded {
			return false
		}
		delete(s.byToken, s.tokenByID[old.ID])
		delete(s.tokenByID, old.ID)
		delete(s.connections, old.ID)
		return true
	})
	return nil
}

// ConnectionByToken implements [accounts.Store].
func (s *Store) ConnectionByToken(_ context.Context, token accounts.Digest) (accounts.Connection, accounts.Account, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := find(s.byToken, token)
	if err != nil {
		return accounts.Connection{}, accounts.Account{}, err
	}
	return clone(c), s.accounts[c.AccountID], nil
}

// Connections implements [accounts.Store].
func (s *Store) Connections(_ context.Context, accountID string) (all []accounts.Connection, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.byAccount[accountID] {
		all = append(all, clone(c))
	}
	return all, nil
}

// RevokeConnection implements [accounts.Store].
func (s *Store) RevokeConnection(_ context.Context, accountID, id string, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.connections[id]
	if c == nil || c.AccountID != accountID {
		return accounts.ErrNotFound
	}
	if c.RevokedAt.IsZero() {
		c.RevokedAt = at
	}
	return nil
}

// RecordUse implements [accounts.Store].
func (s *Store) RecordUse(_ context.Context, id string, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.connections[id]; c != nil {
		c.Requests++
		if at.After(c.LastUsedAt) {
			c.LastUsedAt = at
		}
	}
	return nil
}

// CreateSession implements [accounts.Store].
func (s *Store) CreateSession(_ context.Context, session accounts.Session, token accounts.Digest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.sessions, func(_ accounts.Digest, old accounts.Session) bool { return !old.ExpiresAt.After(session.CreatedAt) })
	s.sessions[token] = session
	return nil
}

// SessionByToken implements [accounts.Store].
func (s *Store) SessionByToken(_ context.Context, token accounts.Digest) (accounts.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return find(s.sessions, token)
}

// DeleteSession implements [accounts.Store].
func (s *Store) DeleteSession(_ context.Context, token accounts.Digest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, token)
	return nil
}

// CountAttempt implements [accounts.Store].
func (s *Store) CountAttempt(_ context.Context, key accounts.Digest, at time.Time, period time.Duration) (int, time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	counter := s.attempts[key]
	if !counter.lapses.After(at) {
		maps.DeleteFunc(s.attempts, func(_ accounts.Digest, old attempts) bool { return !old.lapses.After(at) })
		counter = attempts{lapses: at.Add(period)}
	}
	counter.count++
	s.attempts[key] = counter
	return counter.count, counter.lapses, nil
}

// ForgetAttempts implements [accounts.Store].
func (s *Store) ForgetAttempts(_ context.Context, key accounts.Digest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.attempts, key)
	return nil
}

func find[K comparable, V any](m map[K]V, key K) (V, error) {
	value, ok := m[key]
	if !ok {
		return value, accounts.ErrNotFound
	}
	return value, nil
}

func clone(c *accounts.Connection) accounts.Connection {
	copied := *c
	copied.Scopes = slices.Clone(c.Scopes)
	return copied
}
