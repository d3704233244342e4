package accounts_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

const (
	email    = "engineer@example.com"
	password = "serpentín de cobre"
)

func setUp(t *testing.T, store accounts.Store) (*accounts.Service, accounts.Account) {
	t.Helper()
	s := accounts.New(store)
	hash, err := s.HashPassword(t.Context(), password)
	require.NoError(t, err)
	a, err := s.Create(t.Context(), email, accounts.Change{Plan: accounts.Manufacturer, PasswordHash: hash})
	require.NoError(t, err)
	return s, a
}

func request(days int) accounts.Request {
	return accounts.Request{Kind: accounts.MCP, Name: "Laptop", Days: days, RulesAccepted: true}
}

func broken(t *testing.T, err error) *accounts.RuleError {
	t.Helper()
	var rule *accounts.RuleError
	require.ErrorAs(t, err, &rule)
	return rule
}

func TestATokenLastsItsDaysExactly(t *testing.T) {
	for _, days := range []int{7, 30, 90} {
		synctest.Test(t, func(t *testing.T) {
			s, a := setUp(t, memstore.New())
			token, _, err := s.Issue(t.Context(), a.ID, request(days))
			require.NoError(t, err)
			time.Sleep(time.Duration(days)*24*time.Hour - time.Microsecond)
			_, err = s.Authenticator(accounts.MCP).Authenticate(t.Context(), token)
			require.NoError(t, err)
			time.Sleep(time.Microsecond)
			_, err = s.Authenticator(accounts.MCP).Authenticate(t.Context(), token)
			require.ErrorIs(t, err, mcpserver.ErrInvalidToken)
		})
	}
}

func TestBadRequestsNameTheirField(t *testing.T) {
	s, a := setUp(t, memstore.New())
	for field, spoilers := range map[string][]func(*accounts.Request){
		"kind":  {func(r *accounts.Request) { r.Kind = "" }},
		"days":  {func(r *accounts.Request) { r.Days = 0 }, func(r *accounts.Request) { r.Days = 31 }},
		"rules": {func(r *accounts.Request) { r.RulesAccepted = false }},
		"name": {
			func(r *accounts.Request) { r.Name = " \t" },
			func(r *accounts.Request) { r.Name = strings.Repeat("a", 101) },
			func(r *accounts.Request) { r.Name = "a\x00b" },
			func(r *accounts.Request) { r.Name = "caf\xe9" },
		},
	} {
		for _, spoil := range spoilers {
			r := request(7)
			spoil(&r)
			_, _, err := s.Issue(t.Context(), a.ID, r)
			assert.Equal(t, field, broken(t, err).Field)
		}
	}
	all, err := s.Connections(t.Context(), a.ID)
	require.NoError(t, err)
	assert.Empty(t, all)
}

func TestAnAddressIsOneAccountHoweverItIsTyped(t *testing.T) {
	s, a := setUp(t, memstore.New())
	found, err := s.Find(t.Context(), " Engineer@Example.COM\n")
	require.NoError(t, err)
	assert.Equal(t, a, found)
	_, err = s.Create(t.Context(), "ENGINEER@example.com", accounts.Change{})
	require.ErrorIs(t, err, accounts.ErrExists)
	for _, bad := range []string{"", "engineer", "Name <a@example.com>", "a@b@c", "a\x00@example.com", "caf\xe9@example.com", strings.Repeat("a", 250) + "@b.com"} {
		_, err = s.Create(t.Context(), bad, accounts.Change{})
		assert.Equal(t, "email", broken(t, err).Field, "%q", bad)
	}
}

type failing struct {
	accounts.Store
	reads, counts error
}

func (f *failing) ConnectionByToken(ctx context.Context, token accounts.Digest) (accounts.Connection, accounts.Account, error) {
	c, a, err := f.Store.ConnectionByToken(ctx, token)
	return c, a, errors.Join(err, f.reads)
}

func (f *failing) RecordUse(context.Context, string, time.Time) error { return f.counts }

func TestAFailingStoreAdmitsNobody(t *testing.T) {
	store := &failing{Store: memstore.New()}
	s, a := setUp(t, store)
	token, _, err := s.Issue(t.Context(), a.ID, request(7))
	require.NoError(t, err)
	for _, failure := range []*error{&store.reads, &store.counts} {
		*failure = assert.AnError
		caller, err := s.Authenticator(accounts.MCP).Authenticate(t.Context(), token)
		require.ErrorIs(t, err, assert.AnError)
		assert.Zero(t, caller)
		*failure = nil
	}
}

func TestPasswordsAreSaltedHashesOfTheirLetters(t *testing.T) {
	s, a := setUp(t, memstore.New())
	again, err := s.HashPassword(t.Context(), password)
	require.NoError(t, err)
	assert.NotEqual(t, a.PasswordHash, again)
	assert.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$`, a.PasswordHash)

	_, err = s.SignIn(t.Context(), email, "serpenti\u0301n de cobre", "")
	require.NoError(t, err)
	for _, bad := range []string{strings.Repeat("é", 11), strings.Repeat("a", 257)} {
		_, err = s.HashPassword(t.Context(), bad)
		assert.Equal(t, "new_password", broken(t, err).Field)
	}
}

func TestAnAccountWithNoPasswordCannotSignIn(t *testing.T) {
	s := accounts.New(memstore.New())
	_, err := s.Create(t.Context(), email, accounts.Change{})
	require.NoError(t, err)
	_, err = s.SignIn(t.Context(), email, "", "")
	assert.Contains(t, broken(t, err).Message, "wrong")
}

func TestASessionEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := setUp(t, memstore.New())
		session, err := s.SignIn(t.Context(), email, password, "")
		require.NoError(t, err)
		time.Sleep(12*time.Hour - time.Second)
		_, err = s.SignedIn(t.Context(), session)
		require.NoError(t, err)
		time.Sleep(time.Second)
		_, err = s.SignedIn(t.Context(), session)
		require.ErrorIs(t, err, accounts.ErrSignedOut)
	})
}

func TestOneSourceHasFiveGuessesAndCannotLockTheOwnerOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := setUp(t, memstore.New())
		var judged atomic.Int32
		var group sync.WaitGroup
		for range 80 {
			group.Go(func() {
				_, err := s.SignIn(t.Context(), email, "a guess", "guesser")
				if rule, ok := errors.AsType[*accounts.RuleError](err); assert.True(t, ok) && rule.RetryAfter == 0 {
					judged.Add(1)
				}
			})
		}
		group.Wait()
		assert.EqualValues(t, 5, judged.Load())

		_, err := s.SignIn(t.Context(), email, password, "owner")
		require.NoError(t, err)
		_, err = s.SignIn(t.Context(), strings.ToUpper(email), password, "guesser")
		assert.Equal(t, 15*time.Minute, broken(t, err).RetryAfter)
		time.Sleep(15 * time.Minute)
		_, err = s.SignIn(t.Context(), email, password, "guesser")
		require.NoError(t, err)
	})
}

const cheap = "$argon2id$v=19$m=8,t=1,p=1$c2FsdHNhbHQ$AAAAAAAAAAAAAAAAAAAAAA" // matches nothing, quickly

func TestManySourcesAndManyAccountsAreThrottledToo(t *testing.T) {
	for allowed, attempt := range map[int]func(i int) (email, source string){
		50:  func(i int) (string, string) { return email, fmt.Sprint(i) },
		100: func(i int) (string, string) { return fmt.Sprint(i, email), "one" },
	} {
		s := accounts.New(memstore.New())
		for i := range allowed + 1 {
			address, source := attempt(i)
			if _, err := s.Create(t.Context(), address, accounts.Change{PasswordHash: cheap}); err != nil {
				require.ErrorIs(t, err, accounts.ErrExists)
			}
			_, err := s.SignIn(t.Context(), address, "a guess", source)
			require.Equal(t, i == allowed, broken(t, err).RetryAfter > 0, "attempt %d", i+1)
		}
	}
}

func TestANewPasswordEndsALockOut(t *testing.T) {
	s := accounts.New(memstore.New())
	a, err := s.Create(t.Context(), email, accounts.Change{PasswordHash: cheap})
	require.NoError(t, err)
	for i := range 50 { // which uses up the attempts of ten sources, and of the account
		_, err = s.SignIn(t.Context(), email, "a guess", fmt.Sprint(i%10))
		require.Zero(t, broken(t, err).RetryAfter)
	}
	_, err = s.SignIn(t.Context(), email, password, "another")
	require.Positive(t, broken(t, err).RetryAfter)

	hash, err := s.HashPassword(t.Context(), password)
	require.NoError(t, err)
	_, err = s.Update(t.Context(), a.ID, accounts.Change{PasswordHash: hash})
	require.NoError(t, err)
	_, err = s.SignIn(t.Context(), email, password, "0")
	require.NoError(t, err)
}
