package mcpserver

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// A Scope is a permission that a tool can require.
type Scope string

// A Principal is the party behind a request.
type Principal struct {
	// Account identifies the owner of the token, in the host's own terms. It
	// must not be empty, or strangers would share their projects and quotas.
	Account string
	Scopes  []Scope
}

// Operator returns the principal of someone who runs the program themselves,
// and so may call all of the given tools.
func Operator(tools []Tool) Principal {
	p := Principal{Account: "local"}
	for _, t := range tools {
		if !p.May(t) {
			p.Scopes = append(p.Scopes, t.Scope)
		}
	}
	return p
}

// May reports whether the principal can see and call a tool.
func (p Principal) May(t Tool) bool { return t.Scope == "" || slices.Contains(p.Scopes, t.Scope) }

// An Authenticator is the host's answer to whose a bearer token is. It is asked
// on every request, from many goroutines.
//
// It refuses a token with [ErrInvalidToken] or [ErrIneligible]. Any other error
// means that it could not decide, and gives status 503. The text of an error is
// never sent to the client.
type Authenticator interface {
	Authenticate(ctx context.Context, token string) (Principal, error)
}

// AuthenticatorFunc makes a function an [Authenticator].
type AuthenticatorFunc func(ctx context.Context, token string) (Principal, error)

// Authenticate calls f.
func (f AuthenticatorFunc) Authenticate(ctx context.Context, token string) (Principal, error) {
	return f(ctx, token)
}

// The refusals of an [Authenticator].
var (
	// ErrInvalidToken gives status 401.
	ErrInvalidToken = errors.New("the token is unknown, expired or revoked")
	// ErrIneligible gives status 403.
	ErrIneligible = errors.New("the account's subscription does not include this access")
)

// Authenticate asks auth, within the gate's timeout, whose a request's bearer
// token is. The error is a [*Refusal], whose message names the surface, such as "MCP".
func (g *Gate) Authenticate(r *http.Request, auth Authenticator, surface string) (Principal, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
		return Principal{}, &Refusal{Status: http.StatusUnauthorized, Message: "send the header Authorization: Bearer <token>"}
	}
	ctx, cancel := context.WithTimeout(r.Context(), g.limits.Timeout)
	defer cancel()
	done, err := g.lookups.await(ctx, token)
	if err != nil {
		return Principal{}, err
	}
	defer done()
	caller, err := auth.Authenticate(ctx, token)
	switch {
	case errors.Is(err, ErrInvalidToken):
		err = &Refusal{Status: http.StatusUnauthorized, Message: ErrInvalidToken.Error() + ", or is not one for " + surface}
	case errors.Is(err, ErrIneligible):
		err = &Refusal{Status: http.StatusForbidden, Message: "the account's subscription does not include " + surface}
	case err != nil:
		// A store's error may quote what it was asked.
		err = Unavailable(errors.New(strings.ReplaceAll(err.Error(), token, "[token]")))
	case caller.Account == "":
		err = Unavailable(errors.New("the Authenticator accepted a token, but gave no Account"))
	default:
		return caller, nil
	}
	return Principal{}, err
}
