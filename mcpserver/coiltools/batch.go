package coiltools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
	"github.com/coilworks/coilworks/mcpserver"
)

// The bounds on a batch. A leap year's hours with five outputs pass, and fit a response of 1 MiB.
const (
	mostBatchRows   = 10000
	mostBatchValues = 44000
	mostBatchErrors = 20
	mostColumns     = 256
	mostColumnBytes = 4 << 20
)

func batchTool() mcpserver.Tool {
	return bareTool(mcpserver.Info{
		Name: "excoil_batch",
		Description: "Calculates one case for each row of a table, such as the hours of a year, and gives columns of results. Each row has a status: " +
			"ok, or the code of its error. With solve_for tube_flow, the case's own flow is the most that the valve passes: a row that needs more is " +
			"saturated, and one that needs none is zero. Report the warnings. At most 10,000 rows, and 44,000 rows × outputs; errors explains the first 20.",
		Calculation: true,
	}, batch)
}

type batchArguments struct {
	design.Case
	Columns json.RawMessage `json:"columns" check:"required,bulk" doc:"The inputs that vary: each dotted path, such as air.T_in_C or air.Twb_in_F, with a list of its values. All lists are of one length. A column replaces the case's value, and any that it excludes."`
	Outputs []string        `json:"outputs,omitzero" doc:"Dotted paths in results, each in the unit of its suffix, such as Q_total_W, air.T_out_F or circuits[0].Q_W; or flags. Default: eight, the duties, leaving temperatures, tube-side flow and pressure drops."`
}

func batch(ctx context.Context, in batchArguments) (*design.Table, error) {
	if len(in.Inputs) > MaxCaseBytes {
		return nil, longCase()
	}
	columns, err := in.columns()
	if err != nil {
		return nil, err
	}
	table, err := design.RunBatch(ctx, design.Batch{Case: in.Case, Columns: columns, Outputs: in.Outputs})
	if err != nil {
		return nil, err
	}
	table.Errors = table.Errors[:min(len(table.Errors), mostBatchErrors)]
	for _, column := range table.Columns {
		for row, value := range column {
			if x, ok := value.(float64); ok {
				column[row] = units.Round(x, design.Digits)
			}
		}
	}
	return table, nil
}

// columns refuses a batch past the bounds before any work is done.
func (in batchArguments) columns() (map[string][]any, error) {
	if len(in.Columns) > mostColumnBytes {
		return nil, excoil.Errorf(excoil.LimitExceeded, "columns", "exceed the limit of %d MiB", mostColumnBytes>>20)
	}
	names, rows := measure(in.Columns)
	outputs := cmp.Or(len(in.Outputs), len(design.DefaultOutputs()))
	switch {
	case names > mostColumns:
		return nil, excoil.Errorf(excoil.LimitExceeded, "columns", "exceed the limit of %d", mostColumns)
	case rows > mostBatchRows:
		return nil, excoil.Errorf(excoil.LimitExceeded, "columns", "have more rows than the limit of %d: send them in parts", mostBatchRows)
	case rows*outputs > mostBatchValues:
		return nil, excoil.Errorf(excoil.LimitExceeded, "outputs", "%d of them for %d rows exceed the limit of %d values: ask for at most %d, or send the rows in parts",
			outputs, rows, mostBatchValues, mostBatchValues/rows)
	}
	if p := input.Syntax(in.Columns); p != nil {
		return nil, excoil.Errorf(excoil.InvalidInput, "columns", "%s", p.Message)
	}
	var columns map[string][]any
	if err := jsonv2.Unmarshal(in.Columns, &columns); err != nil {
		return nil, excoil.Errorf(excoil.InvalidInput, "columns", `must give each input a list of values, such as {"air.T_in_C": [24, 26]}`)
	}
	return columns, nil
}

// measure counts the names of an object and the entries of its longest list, until one is past its limit.
func measure(columns []byte) (names, rows int) {
	d := jsontext.NewDecoder(bytes.NewBuffer(columns), jsontext.AllowDuplicateNames(true))
	for names <= mostColumns && rows <= mostBatchRows {
		if _, err := d.ReadToken(); err != nil {
			break
		}
		if d.StackDepth() >= 1 {
			_, tokens := d.StackIndex(1)
			names = int(tokens+1) / 2
		}
		if d.StackDepth() >= 2 {
			_, entries := d.StackIndex(d.StackDepth())
			rows = max(rows, int(entries))
		}
	}
	return names, rows
}
