package mcpserver

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// A Refusal is a request that was turned away, with the HTTP status to send.
type Refusal struct { //nolint:errname // the noun says that it is a failure
	Status int
	// Message is safe to show to the client.
	Message string
	// RetryAfter is how long the client should wait, or 0 when waiting will not help.
	RetryAfter time.Duration

	cause error
}

// Error returns the message.
func (r *Refusal) Error() string { return r.Message }

// Unwrap returns the failure behind status 503, for the host's eyes.
func (r *Refusal) Unwrap() error { return r.cause }

// SetHeaders adds WWW-Authenticate, or Retry-After in whole seconds rounded up, when they apply.
func (r *Refusal) SetHeaders(h http.Header) {
	if r.Status == http.StatusUnauthorized {
		h.Set("WWW-Authenticate", "Bearer")
	}
	if r.RetryAfter > 0 {
		h.Set("Retry-After", strconv.FormatInt(int64((r.RetryAfter+time.Second-1)/time.Second), 10))
	}
}

// Unavailable marks the failure of a store. Returned by a tool, it gives
// status 503 over HTTP; its text is logged and never sent.
func Unavailable(cause error) error {
	return &Refusal{
		Status: http.StatusServiceUnavailable, Message: "the service's storage cannot be reached; try again",
		RetryAfter: 5 * time.Second, cause: cause,
	}
}

func tooMany(wait time.Duration, format string, args ...any) error {
	return &Refusal{Status: http.StatusTooManyRequests, Message: fmt.Sprintf(format, args...), RetryAfter: wait}
}
