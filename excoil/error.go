package excoil

import (
	"fmt"
	"strings"
)

// Code classifies an [Error].
type Code string

// The codes of a failed calculation.
const (
	// InvalidInput is a field that is missing, malformed or at odds with another.
	InvalidInput Code = "INVALID_INPUT"
	// LimitExceeded is input past one of the safeguards on size.
	LimitExceeded Code = "LIMIT_EXCEEDED"
	// OutOfRange is a state outside a fluid's data, or a pressure drop that the fluid cannot supply.
	OutOfRange Code = "OUT_OF_RANGE"
	// Unreachable is a target that no value of the unknown meets.
	Unreachable Code = "UNREACHABLE"
	// NotConverged is a coil for which the solver found no steady state.
	NotConverged Code = "NOT_CONVERGED"
	// Timeout is a calculation whose context ended.
	Timeout Code = "TIMEOUT"
	// UnsupportedModule is a module name that is not one of the six.
	UnsupportedModule Code = "UNSUPPORTED_MODULE"
)

// Error is a failed calculation. It marshals to the wire error.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Details lists every field at fault.
	Details []Detail `json:"details"`
	// Cause is the context's error behind a [Timeout].
	Cause error `json:"-"`
}

// Detail is what is wrong with one field.
type Detail struct {
	// Field is a dotted path inside the inputs, such as "air.T_in_C".
	Field   string `json:"field"`
	Message string `json:"message"`
}

// NewError returns an error whose message sums up its details.
func NewError(code Code, details ...Detail) *Error {
	lines := make([]string, len(details))
	for i, d := range details {
		lines[i] = d.Message
		if d.Field != "" {
			lines[i] = d.Field + ": " + d.Message
		}
	}
	return &Error{Code: code, Message: strings.Join(lines, "; "), Details: details}
}

// Errorf returns the error of one field.
func Errorf(code Code, field, format string, args ...any) *Error {
	return NewError(code, Detail{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Stopped returns the error of a calculation whose context ended with the given cause.
func Stopped(cause error) *Error {
	return &Error{Code: Timeout, Message: "the calculation was stopped: " + cause.Error(), Details: []Detail{}, Cause: cause}
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Unwrap lets [errors.Is] find the context's error.
func (e *Error) Unwrap() error { return e.Cause }
