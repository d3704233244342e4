package bondgraph

import (
	"strings"

	"github.com/coilworks/coilworks/internal/input"

	"context"
	"errors"
	"fmt"
)

// An ErrorKind says at which stage a model failed.
type ErrorKind string

// The kinds of [Error].
const (
	Invalid   ErrorKind = "invalid"   // the document or the request is malformed
	IllPosed  ErrorKind = "ill-posed" // the equations have no unique solution
	RunFailed ErrorKind = "run"       // a run could not go on
	PastLimit ErrorKind = "limit"     // one of the Limits was passed, or the context ended
)

// An Error is a failure that the author of a model can act on. Every error of
// this package and of those below it is one.
type Error struct {
	Kind     ErrorKind
	Message  string  // complete, and fit to show
	Variable string  // at fault in a failed run, where one is known
	Time     float64 // at which a run stopped
	Cause    error   // the context's error, when it ended
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an [*Error] of the given kind.
func Errorf(kind ErrorKind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Interrupted returns an [*Error] if ctx has ended, and otherwise nil. The
// activity reads like "compiling the model".
func Interrupted(ctx context.Context, activity string) error {
	cause := ctx.Err()
	if cause == nil {
		return nil
	}
	what := "The call was cancelled"
	if errors.Is(cause, context.DeadlineExceeded) {
		what = "The time limit ran out"
	}
	return &Error{Kind: PastLimit, Message: what + " while " + activity + ".", Cause: cause}
}

// quote shortens and quotes a user's text for a message.
func quote(text string) string {
	const longest = 120
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return fmt.Sprintf("%q", text)
}

func suggest(word string, candidates []string) string {
	if len(word) > 100 { // comparing long words is slow, and nobody types them
		return ""
	}
	if likely := input.Suggest(word, candidates); likely != "" {
		return " Did you mean " + quote(likely) + "?"
	}
	return ""
}
