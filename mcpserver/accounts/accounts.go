// Package accounts holds the rules of a hosted service: who has which
// subscription, the tokens that they have issued, and how they sign in.
//
// A [Service] keeps nothing itself. It asks its [Store] on every request, so a
// revocation or a downgrade holds at once, in every process that shares the
// store. [Service.Authenticator] is what [mcpserver.NewPrivate] needs.
package accounts

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/mail"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A Plan is a kind of subscription.
type Plan string

// The plans.
const (
	Free         Plan = "free"
	Professional Plan = "professional"
	Enterprise   Plan = "enterprise"
	Manufacturer Plan = "manufacturer"
)

// A Status is the standing of a subscription.
type Status string

// The statuses.
const (
	Active   Status = "active"
	Trialing Status = "trialing"
	PastDue  Status = "past_due"
	Canceled Status = "canceled"
)

// An Account is one customer.
type Account struct {
	// ID is the [mcpserver.Principal]'s Account, and the owner of its projects.
	ID     string
	Email  string
	Plan   Plan
	Status Status
	// Admin is kept for the host. It opens nothing in this module.
	Admin bool
	// PasswordHash is an Argon2id hash in PHC form, or empty for an account that cannot sign in.
	PasswordHash string
}

// MayUse reports whether the subscription includes a kind of access.
func (a Account) MayUse(k Kind) bool {
	if a.Status != Active && a.Status != Trialing {
		return false
	}
	return a.Plan == Manufacturer || a.Plan == Enterprise && k == REST
}

// A Change lists new values for an account. An empty field keeps the old value.
type Change struct {
	Plan         Plan
	Status       Status
	Admin        *bool
	PasswordHash string
}

// Apply returns the account as changed.
func (c Change) Apply(a Account) Account {
	a.Plan, a.Status, a.PasswordHash = cmp.Or(c.Plan, a.Plan), cmp.Or(c.Status, a.Status), cmp.Or(c.PasswordHash, a.PasswordHash)
	if c.Admin != nil {
		a.Admin = *c.Admin
	}
	return a
}

func (c Change) check() error {
	switch {
	case !slices.Contains([]Plan{"", Free, Professional, Enterprise, Manufacturer}, c.Plan):
		return refuse("plan", "the plan must be free, professional, enterprise or manufacturer, not %q", c.Plan)
	case !slices.Contains([]Status{"", Active, Trialing, PastDue, Canceled}, c.Status):
		return refuse("status", "the status must be active, trialing, past_due or canceled, not %q", c.Status)
	}
	return nil
}

// A RuleError is a request that breaks a rule. Its message is meant for the user;
// the text of any other error is not.
type RuleError struct {
	// Field names the input at fault, if one is.
	Field   string
	Message string
	// RetryAfter is how long a throttled user must wait.
	RetryAfter time.Duration
}

// Error returns the message.
func (r *RuleError) Error() string { return r.Message }

func refuse(field, format string, args ...any) error {
	return &RuleError{Field: field, Message: fmt.Sprintf(format, args...)}
}

// A Service applies the rules to a store. It is safe for concurrent use.
type Service struct {
	store   Store
	hashers chan struct{}
}

// New returns a service over a store.
func New(store Store) *Service {
	return &Service{store: store, hashers: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxHashers))}
}

// Create makes an account, which is free and active unless c says otherwise.
// The error is [ErrExists] if the address has one already.
func (s *Service) Create(ctx context.Context, email string, c Change) (Account, error) {
	email = normalize(email)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmailBytes ||
		strings.ContainsRune(email, unicode.ReplacementChar) {
		return Account{}, refuse("email", "%.80q is not an email address such as name@example.com", email)
	}
	if err := c.check(); err != nil {
		return Account{}, err
	}
	a := c.Apply(Account{ID: rand.Text(), Email: email, Plan: Free, Status: Active})
	return a, s.store.CreateAccount(ctx, a)
}

// Find returns the account with an address, in any letter case, or [ErrNotFound].
func (s *Service) Find(ctx context.Context, email string) (Account, error) {
	return s.store.AccountByEmail(ctx, normalize(email))
}

// Update changes an account. A new password ends its sessions, and clears the attempts at the old one.
func (s *Service) Update(ctx context.Context, accountID string, c Change) (Account, error) {
	if err := c.check(); err != nil {
		return Account{}, err
	}
	if err := s.store.UpdateAccount(ctx, accountID, c); err != nil {
		return Account{}, err
	}
	return s.store.Account(ctx, accountID)
}

const maxEmailBytes = 254

// normalize also makes the text fit for any database, which may refuse NUL and broken UTF-8.
func normalize(email string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(email, "\x00", "\uFFFD")))
}

// now is as precise as a store has to be.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
