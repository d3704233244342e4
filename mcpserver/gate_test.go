package mcpserver_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/mcpserver"
)

var (
	calculation = call("misbehave", `{"do":"repeat"}`)
	endless     = call("misbehave", `{"do":"wait"}`)
)

func (e *endpoint) expect(t *testing.T, times, status int, body string, changes ...change) (w *httptest.ResponseRecorder) {
	t.Helper()
	for i := range times {
		w = e.send(body, changes...)
		require.Equal(t, status, w.Code, "request %d: %s", i+1, w.Body)
	}
	return w
}

func TestSixtyRequestsInAnyMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEndpoint(t, mcpserver.Options{})
		e.expect(t, 20, 200, ping)
		time.Sleep(45500 * time.Millisecond)
		e.expect(t, 40, 200, ping)
		assert.Equal(t, "15", e.expect(t, 100, 429, ping).Header().Get("Retry-After"))
		e.expect(t, 1, 429, ping, token("of-ann")) // another connection of the same account
		e.expect(t, 1, 200, ping, token("wide"))

		time.Sleep(15 * time.Second) // the first 20 have expired, and refusals did not count
		e.expect(t, 20, 200, ping)
		assert.Equal(t, "45", e.expect(t, 1, 429, ping).Header().Get("Retry-After"))
	})
}

func TestTenCalculationsInAnyMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEndpoint(t, mcpserver.Options{})
		e.expect(t, 10, 200, calculation)
		w, a := e.post(t, calculation)
		assert.Equal(t, 429, w.Code)
		assert.Equal(t, "60", w.Header().Get("Retry-After"))
		assert.Equal(t, "7", string(a.ID))
		assert.Equal(t, "the limit of 10 calculations a minute is reached", a.Error.Message)
		e.expect(t, 1, 200, call("add", `{"a":1}`))
		e.expect(t, 1, 200, calculation, token("wide"))
		time.Sleep(time.Minute)
		e.expect(t, 10, 200, calculation)
	})
}

func TestTwoAtOnceForAnAccountAndEightInAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEndpoint(t, mcpserver.Options{})
		start := time.Now()
		var calls sync.WaitGroup
		for _, account := range []string{"of-a", "of-b", "of-c", "of-d"} {
			e.expect(t, 1, 200, ping, token("of-e")) // however hard the others have tried
			for range 2 {
				calls.Go(func() { assert.Contains(t, e.send(endless, token(account)).Body.String(), "TIMEOUT") })
				<-e.started
			}
			assert.Equal(t, "1", e.expect(t, 1, 429, ping, token(account)).Header().Get("Retry-After"))
			e.expect(t, 70, 429, ping, token(account))
		}
		w := e.expect(t, 1, 429, ping, token("of-e"))
		assert.Equal(t, "1", w.Header().Get("Retry-After"))
		assert.Contains(t, w.Body.String(), "limit of 8 requests at once")

		calls.Wait()
		assert.Equal(t, 30*time.Second, time.Since(start))
		e.expect(t, 1, 200, ping, token("of-e"))
	})
}

func TestTheHostChangesTheLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, err := mcpserver.NewGate(mcpserver.Limits{
			RequestsPerMinute: 7, CalculationsPerMinute: 2, ConcurrentPerCaller: 1, Concurrent: 2,
			MaxRequestBytes: 200, MaxResultBytes: 100, Timeout: time.Second, TransferTimeout: time.Second,
		}, nil)
		require.NoError(t, err)
		e := newEndpoint(t, mcpserver.Options{Gate: gate})
		go e.send(endless)
		synctest.Wait()
		e.expect(t, 1, 429, ping)
		go e.send(endless, token("of-b"))
		synctest.Wait()
		e.expect(t, 1, 429, ping, token("of-c"))
		time.Sleep(time.Second)
		synctest.Wait()
		e.expect(t, 1, 413, ping+strings.Repeat(" ", 200))
		assert.Contains(t, e.send(call("misbehave", `{"do":"repeat","text":"x","n":20}`)).Body.String(), "RESULT_TOO_LARGE")
		e.expect(t, 1, 429, calculation)
		e.expect(t, 2, 200, ping)
		e.expect(t, 1, 429, ping)
	})
}

func TestHandlersThatShareAGateShareItsQuotas(t *testing.T) {
	o := limited(t)
	e := newEndpoint(t, o)
	callDirectly := func() error {
		pass, err := o.Gate.Admit(httptest.NewRecorder(), request("/rest", `{"do":"repeat"}`), mcpserver.Principal{Account: "ann", Scopes: []mcpserver.Scope{"calculate"}})
		require.NoError(t, err)
		defer pass.Release()
		_, err = pass.Call(e.tools[1], pass.Body)
		pass.Release()
		require.Error(t, pass.Context().Err())
		return err
	}
	e.expect(t, 9, 200, calculation)
	require.NoError(t, callDirectly())
	e.expect(t, 1, 429, calculation)
	var refusal *mcpserver.Refusal
	require.ErrorAs(t, callDirectly(), &refusal)
	assert.Equal(t, 429, refusal.Status)
}

// brokenQuotas fails for one kind of key.
type brokenQuotas string

func (kind brokenQuotas) Take(_ context.Context, key string, _ int, _ time.Duration) (time.Duration, error) {
	if strings.HasPrefix(key, string(kind)) {
		return 0, errors.New("the database is down")
	}
	return 0, nil
}

func TestAFailingStoreGives503(t *testing.T) {
	for store, body := range map[brokenQuotas]string{"requests": ping, "calculations": endless, "neither": call("misbehave", `{"do":"outage"}`)} {
		gate, err := mcpserver.NewGate(mcpserver.PrivateLimits(), store)
		require.NoError(t, err)
		e := newEndpoint(t, mcpserver.Options{Gate: gate})
		w := e.expect(t, 3, 503, body) // more than there are slots
		assert.NotContains(t, w.Body.String(), "database")
		assert.NotEmpty(t, w.Header().Get("Retry-After"))
		assert.Contains(t, e.log.String(), "the database is down")
		assert.Empty(t, e.started)
	}
}

func TestAHangingAuthenticatorGives503(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler, err := mcpserver.NewPrivate(nil, mcpserver.AuthenticatorFunc(func(ctx context.Context, _ string) (mcpserver.Principal, error) {
			<-ctx.Done()
			return mcpserver.Principal{}, ctx.Err()
		}), mcpserver.Options{Logger: slog.New(slog.DiscardHandler)})
		require.NoError(t, err)
		(&endpoint{Handler: handler}).expect(t, 1, 503, ping)
	})
}

// A counter is a store that serves one request at a time, each in a millisecond.
type counter chan struct{}

func (c counter) Take(context.Context, string, int, time.Duration) (time.Duration, error) {
	c <- struct{}{}
	time.Sleep(time.Millisecond)
	<-c
	return 0, nil
}

func (c counter) Authenticate(ctx context.Context, token string) (mcpserver.Principal, error) {
	_, err := c.Take(ctx, "", 0, 0)
	return mcpserver.Principal{Account: token}, err
}

func TestAFloodDoesNotQueueAtAStoreAheadOfOthers(t *testing.T) {
	for name, stores := range map[string]func(counter) (mcpserver.Authenticator, mcpserver.QuotaStore){
		"tokens": func(c counter) (mcpserver.Authenticator, mcpserver.QuotaStore) { return c, nil },
		"quotas": func(c counter) (mcpserver.Authenticator, mcpserver.QuotaStore) { return accounts, c },
	} {
		synctest.Test(t, func(t *testing.T) {
			auth, quotas := stores(make(counter, 1))
			gate, err := mcpserver.NewGate(mcpserver.PrivateLimits(), quotas)
			require.NoError(t, err)
			handler, err := mcpserver.NewPrivate(nil, auth, mcpserver.Options{Gate: gate})
			require.NoError(t, err)
			e, start := &endpoint{Handler: handler}, time.Now()
			var flood sync.WaitGroup
			for range 100 {
				flood.Go(func() { e.send("", token("of-hog")) })
			}
			synctest.Wait()
			e.expect(t, 1, 200, ping)
			assert.Equal(t, 3*time.Millisecond, time.Since(start), "%s: two of the flood go first", name)
			flood.Wait()
		})
	}
}

func TestAPrincipalWithNoAccountIsNotAdmitted(t *testing.T) {
	var log strings.Builder
	handler, err := mcpserver.NewPrivate(nil, mcpserver.AuthenticatorFunc(func(context.Context, string) (mcpserver.Principal, error) {
		return mcpserver.Principal{Scopes: []mcpserver.Scope{"read"}}, nil
	}), mcpserver.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	require.NoError(t, err)
	(&endpoint{Handler: handler}).expect(t, 1, 503, ping)
	assert.Contains(t, log.String(), "gave no Account")
}
