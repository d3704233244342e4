package accounts

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/coilworks/coilworks/mcpserver"
)

// A Kind is the surface that a token opens. No token opens both.
type Kind string

// The kinds.
const (
	MCP  Kind = "mcp"
	REST Kind = "rest"
)

// The limits on connections.
const (
	// MaxActive is how many connections of each kind an account may have active.
	MaxActive = 10
	// MaxEnded is how many of an account's revoked or expired connections stay on record.
	MaxEnded = 100
	// MaxNameLength is counted in characters.
	MaxNameLength = 100
	// DefaultDays is the validity to offer first.
	DefaultDays = 30
)

// Validities returns the numbers of days for which a connection can be made.
func Validities() []int { return []int{7, DefaultDays, 90} }

// A Connection is the record of an MCP token or a REST key.
type Connection struct {
	ID        string
	AccountID string
	Kind      Kind
	Name      string
	// Prefix is the start of the token, by which its owner can recognise it.
	Prefix    string
	Scopes    []mcpserver.Scope
	CreatedAt time.Time
	ExpiresAt time.Time
	// RevokedAt and LastUsedAt are zero until that happens.
	RevokedAt  time.Time
	LastUsedAt time.Time
	// Requests counts the requests that it has authenticated, whatever became of them.
	Requests int64
}

// ActiveAt reports whether the connection is neither revoked nor, at t, expired.
func (c Connection) ActiveAt(t time.Time) bool { return c.RevokedAt.IsZero() && t.Before(c.ExpiresAt) }

// A Request asks for a connection.
type Request struct {
	Kind Kind
	Name string
	// Days is one of the [Validities].
	Days          int
	Scopes        []mcpserver.Scope
	RulesAccepted bool
}

func (r Request) check() error {
	switch length := utf8.RuneCountInString(r.Name); {
	case r.Kind != MCP && r.Kind != REST:
		return refuse("kind", "the kind must be mcp or rest, not %q", r.Kind)
	case length == 0:
		return refuse("name", "a name is needed, such as that of the client")
	case length > MaxNameLength:
		return refuse("name", "the name may have %d characters, and has %d", MaxNameLength, length)
	case !utf8.ValidString(r.Name) || strings.ContainsFunc(r.Name, unicode.IsControl):
		return refuse("name", "the name must be one line of UTF-8 text, without control characters")
	case !slices.Contains(Validities(), r.Days):
		return refuse("days", "the validity must be 7, 30 or 90 days, not %d", r.Days)
	case !r.RulesAccepted:
		return refuse("rules", "the usage rules must be accepted")
	}
	return nil
}

// Issue makes a connection and returns its token, which cannot be recovered later.
func (s *Service) Issue(ctx context.Context, accountID string, r Request) (token string, c Connection, err error) {
	r.Name = strings.TrimSpace(r.Name)
	if err := r.check(); err != nil {
		return "", Connection{}, err
	}
	owner, err := s.store.Account(ctx, accountID)
	if err != nil {
		return "", Connection{}, err
	}
	if !owner.MayUse(r.Kind) {
		return "", Connection{}, refuse("", "%s, active or trialing; this one is %s, %s", needs[r.Kind], owner.Plan, owner.Status)
	}

	c = Connection{
		ID:        rand.Text(),
		AccountID: accountID,
		Kind:      r.Kind,
		Name:      r.Name,
		Prefix:    r.Kind.mark() + rand.Text()[:8],
		Scopes:    slices.Compact(slices.Sorted(slices.Values(r.Scopes))),
		CreatedAt: now(),
	}
	c.ExpiresAt = c.CreatedAt.AddDate(0, 0, r.Days)
	token = c.Prefix + "_" + rand.Text()
	switch err := s.store.CreateConnection(ctx, c, digest(token), MaxActive); {
	case errors.Is(err, ErrFull):
		return "", Connection{}, refuse("", "%d are active already, which is the limit; revoke one first", MaxActive)
	case err != nil:
		return "", Connection{}, err
	}
	return token, c, nil
}

var needs = map[Kind]string{
	MCP:  "MCP needs a Manufacturer subscription",
	REST: "the REST API needs an Enterprise or Manufacturer subscription",
}

// mark begins every token of a kind, so that people and secret scanners know one.
func (k Kind) mark() string { return "cw_" + string(k) + "_" }

// Connections lists an account's connections and keys, the newest first, whatever its subscription.
func (s *Service) Connections(ctx context.Context, accountID string) ([]Connection, error) {
	return s.store.Connections(ctx, accountID)
}

// Revoke ends a connection, whatever the subscription. Requests that it has
// already authenticated run on. Another account's connection is [ErrNotFound].
func (s *Service) Revoke(ctx context.Context, accountID, connectionID string) error {
	return s.store.RevokeConnection(ctx, accountID, connectionID, now())
}

// Authenticator accepts the active tokens of one kind whose owners' subscriptions
// include it, and counts each use.
func (s *Service) Authenticator(kind Kind) mcpserver.Authenticator {
	return mcpserver.AuthenticatorFunc(func(ctx context.Context, token string) (mcpserver.Principal, error) {
		c, owner, err := s.store.ConnectionByToken(ctx, digest(token))
		at := now()
		switch {
		case errors.Is(err, ErrNotFound):
			return mcpserver.Principal{}, mcpserver.ErrInvalidToken
		case err != nil:
			return mcpserver.Principal{}, err
		case c.Kind != kind || !c.ActiveAt(at):
			return mcpserver.Principal{}, mcpserver.ErrInvalidToken
		case !owner.MayUse(kind):
			return mcpserver.Principal{}, mcpserver.ErrIneligible
		}
		if err := s.store.RecordUse(ctx, c.ID, at); err != nil {
			return mcpserver.Principal{}, err
		}
		return mcpserver.Principal{Account: owner.ID, Scopes: c.Scopes}, nil
	})
}
