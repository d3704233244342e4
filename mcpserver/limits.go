package mcpserver

import (
	"fmt"
	"math"
	"time"
)

// Limits bound what callers can ask of a [Gate]. Start from [PrivateLimits] or
// [PublicLimits]: every field must be positive.
//
// A caller is an account, or on the public endpoint a network address.
type Limits struct {
	// RequestsPerMinute and CalculationsPerMinute hold for each caller, in any 60 s.
	RequestsPerMinute, CalculationsPerMinute int
	// ConcurrentPerCaller and Concurrent bound the requests at work in this process.
	ConcurrentPerCaller, Concurrent int

	// MaxRequestBytes bounds a request's body.
	MaxRequestBytes int
	// MaxResultBytes bounds a result as it is sent: over MCP, in both forms and with its escapes.
	MaxResultBytes int

	// Timeout is the deadline of one request's work.
	Timeout time.Duration
	// TransferTimeout is how long a client may take to send a body, and again to
	// receive the answer.
	TransferTimeout time.Duration
}

// Unlimited lifts a limit on a count or a size.
const Unlimited = math.MaxInt

// PrivateLimits returns the defaults of [NewPrivate].
func PrivateLimits() Limits {
	return Limits{
		RequestsPerMinute: 60, CalculationsPerMinute: 10,
		ConcurrentPerCaller: 2, Concurrent: 8,
		MaxRequestBytes: 256 << 10, MaxResultBytes: 1 << 20,
		Timeout: 30 * time.Second, TransferTimeout: 10 * time.Second,
	}
}

// PublicLimits returns the defaults of [NewPublic]. They admit a model of
// 16 MiB and a result of five million numbers.
func PublicLimits() Limits {
	return Limits{
		RequestsPerMinute: 600, CalculationsPerMinute: 120,
		ConcurrentPerCaller: 4, Concurrent: 8,
		MaxRequestBytes: 16 << 20, MaxResultBytes: 256 << 20,
		Timeout: 30 * time.Second, TransferTimeout: time.Minute,
	}
}

func (l Limits) valid() bool {
	return min(l.RequestsPerMinute, l.CalculationsPerMinute, l.ConcurrentPerCaller, l.Concurrent, l.MaxRequestBytes, l.MaxResultBytes) > 0 &&
		min(l.Timeout, l.TransferTimeout) > 0
}

// contentOf returns the members of an MCP result, if they fit beside the bytes that are sent already.
func (l Limits) contentOf(result Result, sent int) (pieces, error) {
	// Counting the escapes of a result that cannot fit would only delay its refusal.
	if err := l.admitResult(sent + len(result.Data)); err != nil {
		return nil, err
	}
	content := result.content()
	if err := l.admitResult(sent + len("{}") + content.size()); err != nil {
		return nil, err
	}
	return content, nil
}

func (l Limits) admitResult(size int) error {
	if size > l.MaxResultBytes {
		return &Error{Code: CodeResultTooLarge, Message: fmt.Sprintf("the result takes at least %d bytes, and the limit is %d", size, l.MaxResultBytes)}
	}
	return nil
}
