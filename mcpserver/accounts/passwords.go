package accounts

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"
)

// The limits on a password, in characters.
const (
	MinPasswordLength = 12
	MaxPasswordLength = 256
)

// maxHashers bounds the memory that a flood of sign-ins can take.
const maxHashers = 4

var hashCost = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// HashPassword checks a new password and hashes it, for a [Change].
func (s *Service) HashPassword(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < MinPasswordLength || n > MaxPasswordLength {
		return "", refuse("new_password", "a password needs %d to %d characters, and this has %d", MinPasswordLength, MaxPasswordLength, n)
	}
	if err := s.awaitHasher(ctx); err != nil {
		return "", err
	}
	defer s.releaseHasher()
	// Keyboards differ in how they compose an accented letter.
	return argon2id.CreateHash(norm.NFC.String(password), hashCost)
}

// matches takes as long for an account with no password, or for no account.
func (s *Service) matches(ctx context.Context, a Account, password string) (bool, error) {
	if err := s.awaitHasher(ctx); err != nil {
		return false, err
	}
	defer s.releaseHasher()
	if a.PasswordHash == "" {
		_, err := argon2id.CreateHash(password, hashCost)
		return false, err
	}
	return argon2id.ComparePasswordAndHash(norm.NFC.String(password), a.PasswordHash)
}

func (s *Service) awaitHasher(ctx context.Context) error {
	select {
	case s.hashers <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Service) releaseHasher() { <-s.hashers }

// The attempts at a password that are allowed in each throttlePeriod. One source
// runs out of attempts at an account long before it can lock the owner out.
const (
	throttlePeriod       = 15 * time.Minute
	attemptsOfSource     = 100
	attemptsOfPair       = 5
	attemptsAtOneAccount = 50
)

// verify returns the account if the password is its own. An attempt is counted
// before it is judged, so that guesses in parallel gain nothing.
func (s *Service) verify(ctx context.Context, email, password, source string) (a Account, ok bool, err error) {
	email = normalize(email)
	if a, err = s.store.AccountByEmail(ctx, email); err != nil && !errors.Is(err, ErrNotFound) {
		return Account{}, false, err
	}
	// Guesses are counted against one password, so a new one starts with none.
	target := email + "\x00" + a.PasswordHash
	counters := []struct {
		key   Digest
		limit int
	}{
		{digest(source + "\x00"), attemptsOfSource},
		{digest(source + "\x00" + target), attemptsOfPair},
		{digest("\x00\x00\x00" + target), attemptsAtOneAccount},
	}
	for _, counter := range counters {
		at := now()
		count, lapses, err := s.store.CountAttempt(ctx, counter.key, at, throttlePeriod)
		if err != nil {
			return Account{}, false, err
		}
		if count > counter.limit {
			return Account{}, false, throttled(lapses.Sub(at))
		}
	}

	if ok, err = s.matches(ctx, a, password); !ok {
		return Account{}, false, err
	}
	// The source's own count stays, or it could clear that with an account of its own.
	for _, counter := range counters[1:] {
		if err := s.store.ForgetAttempts(ctx, counter.key); err != nil {
			return Account{}, false, err
		}
	}
	return a, true, nil
}

func throttled(wait time.Duration) error {
	return &RuleError{Message: fmt.Sprintf("too many attempts; try again in %.0f min", math.Ceil(wait.Minutes())), RetryAfter: wait}
}
