// Package fault gathers all that is wrong with an input into one [excoil.Error].
package fault

import (
	"fmt"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/internal/input"
)

// List holds faults, and the one code that stands for them all. The zero value is empty.
type List struct {
	Details []excoil.Detail
	code    excoil.Code
}

// Of lists what decoding or the tags found.
func Of(problems []input.Problem) *List {
	l := new(List)
	for _, p := range problems {
		code := excoil.InvalidInput
		if p.Limit {
			code = excoil.LimitExceeded
		}
		l.Add(code, p.Field, "%s", p.Message)
	}
	return l
}

// Add notes a fault. A limit outranks every other code, and a mixture of the others is invalid input.
func (l *List) Add(code excoil.Code, field, format string, args ...any) {
	switch {
	case l.code == "" || code == excoil.LimitExceeded:
		l.code = code
	case l.code != code && l.code != excoil.LimitExceeded:
		l.code = excoil.InvalidInput
	}
	l.Details = append(l.Details, excoil.Detail{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Err returns an [*excoil.Error], or nil for an empty list.
func (l *List) Err() error {
	if len(l.Details) == 0 {
		return nil
	}
	return excoil.NewError(l.code, l.Details...)
}
