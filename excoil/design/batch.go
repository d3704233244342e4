package design

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
)

// Batch asks for one calculation of a case for each row of a table.
type Batch struct {
	Case
	// Columns gives the values of each input that varies, by its dotted path in
	// any units. A column replaces the case's value, and any that it excludes.
	Columns map[string][]any
	// Outputs are dotted paths in the results, each in the unit of its suffix.
	// Without them, [DefaultOutputs] are given in the case's Units.
	Outputs []string
}

// Status is how a row ended: one of the constants, or the code of its error.
type Status string

// The statuses of a row that has results.
const (
	OK Status = "ok"
	// Saturated is a target that the most tube-side flow does not meet. The results are those at that flow.
	Saturated Status = "saturated"
	// Zero is a target that is met with no tube-side flow.
	Zero Status = "zero"
)

// Table is the answer to a [Batch]. Rows count from 1.
type Table struct {
	// Columns holds each output, with nil for a row that has no such value.
	Columns  map[string][]any `json:"columns"`
	Status   []Status         `json:"status"`
	Errors   []RowError       `json:"errors"`
	Warnings []RowWarning     `json:"warnings"`
}

// RowError says why a row has no results.
type RowError struct {
	Row     int    `json:"row"`
	Message string `json:"message"`
}

// RowWarning stands for all the warnings of one code, with the message of the first.
type RowWarning struct {
	Code     string `json:"code"`
	Rows     int    `json:"rows"`
	FirstRow int    `json:"first_row"`
	Message  string `json:"message"`
}

// RunBatch calculates the rows on every core. A bad row fails alone; a bad case,
// column or output fails the batch, with an [*excoil.Error].
func RunBatch(ctx context.Context, b Batch) (*Table, error) {
	s, err := newSeries(b.Case)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(b.Columns))
	if err := s.prepare(names, b.Outputs, uneven(names, b.Columns)...); err != nil {
		return nil, err
	}
	rows := len(b.Columns[names[0]])
	table := &Table{Columns: map[string][]any{}, Status: make([]Status, rows)}
	for _, o := range s.outputs {
		table.Columns[o.name] = make([]any, rows)
	}
	outcomes := make([]outcome, rows)
	err = onEveryCore(ctx, rows, func(row int) {
		cells := make([]any, len(names))
		for i, name := range names {
			cells[i] = b.Columns[name][row]
		}
		var result *excoil.Result
		result, outcomes[row] = s.run(ctx, cells)
		for _, o := range s.outputs {
			table.Columns[o.name][row] = o.of(result)
		}
	})
	if err != nil {
		return nil, err
	}
	for row, o := range outcomes {
		if table.Status[row] = o.status; o.err != nil {
			table.Errors = append(table.Errors, RowError{row + 1, o.err.Error()})
		}
		table.Warnings = s.count(table.Warnings, row+1, o.warnings)
	}
	return table, nil
}

func uneven(names []string, columns map[string][]any) (faults []excoil.Detail) {
	if len(names) == 0 {
		return []excoil.Detail{{Field: "columns", Message: "needs an input to vary, such as air.T_in_C, with a list of its values"}}
	}
	for _, name := range names {
		switch n, first := len(columns[name]), len(columns[names[0]]); {
		case n == 0:
			faults = append(faults, columnFault(name, "has no values"))
		case n != first && first > 0:
			faults = append(faults, columnFault(name, fmt.Sprintf("has %d values, and %.60s has %d: all must be of one length", n, names[0], first)))
		}
	}
	return faults
}

// A series is a case and the inputs that change from one calculation to the next.
type series struct {
	base    draft
	inputs  catalogue[*input.Field]
	columns []column
	outputs []output
}

func newSeries(c Case) (*series, error) {
	m, err := modules.Lookup(c.Module)
	if err != nil {
		return nil, err
	}
	if err := checked(&c); err != nil {
		return nil, err
	}
	base, err := newDraft(c)
	if err != nil {
		return nil, err
	}
	return &series{base: base, inputs: inputsOf(m, base.terms)}, nil
}

// prepare resolves the columns and outputs, and refuses what would fail every row.
func (s *series) prepare(columns, outputs []string, faults ...excoil.Detail) error {
	faults = slices.Concat(faults, s.vary(columns), s.report(outputs))
	code := excoil.InvalidInput
	fixed := s.base.checkFixed(func(path string) bool {
		return slices.ContainsFunc(s.columns, func(c column) bool { return c.replaces(path) })
	})
	if refused, ok := errors.AsType[*excoil.Error](modules.Restate(fixed, s.base.terms)); ok {
		code, faults = refused.Code, append(faults, refused.Details...)
	}
	if len(faults) > 0 {
		return excoil.NewError(code, faults[:min(len(faults), mostFaults)]...)
	}
	return nil
}

const mostFaults = 64

// An outcome is what is kept of a row beside its outputs.
type outcome struct {
	status   Status
	err      error
	warnings []excoil.Warning
}

func failed(err error) outcome {
	return outcome{status: Status(cmp.Or(codeOf(err), excoil.InvalidInput)), err: err}
}

// run calculates one row. The result is nil when it fails.
func (s *series) run(ctx context.Context, cells []any) (*excoil.Result, outcome) {
	d, err := s.fill(cells)
	if err != nil {
		return nil, failed(err)
	}
	var result *excoil.Result
	status := OK
	if v, ok := valveOf(d); ok {
		result, status, err = v.control(ctx)
	} else {
		result, err = d.calculate(ctx)
	}
	if err != nil {
		return nil, failed(modules.Restate(err, s.base.terms))
	}
	return result, outcome{status: status, warnings: result.Warnings}
}

// count adds one row's warnings to those so far.
func (s *series) count(all []RowWarning, row int, warnings []excoil.Warning) []RowWarning {
	for i, w := range warnings {
		if slices.ContainsFunc(warnings[:i], func(earlier excoil.Warning) bool { return earlier.Code == w.Code }) {
			continue
		}
		at := slices.IndexFunc(all, func(known RowWarning) bool { return known.Code == w.Code })
		if at < 0 {
			at, all = len(all), append(all, RowWarning{Code: w.Code, FirstRow: row, Message: s.base.terms.Text(w.Field, w.Message)})
		}
		all[at].Rows++
	}
	return all
}

func columnFault(name, message string) excoil.Detail {
	return excoil.Detail{Field: "columns." + clip(cmp.Or(strings.TrimSpace(name), `""`)), Message: message}
}

// clip shortens a user's text to a length that is fit to repeat.
func clip(text string) string { return fmt.Sprintf("%.60s", text) }
