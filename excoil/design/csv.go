package design

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
)

// Stream asks for a [Batch] whose rows come from CSV and go to CSV.
type Stream struct {
	Case
	// Outputs are as in a [Batch].
	Outputs []string
	// Decimal says how to read a number such as 1,234, in a file whose other numbers do not show it.
	Decimal Decimal
	// Semicolons writes semicolons between cells and decimal commas, in place of commas and points.
	Semicolons bool
	// Progress, if set, is called after each write with the last line of the input that is done.
	Progress func(line int)
}

// Tally sums up a [Stream].
type Tally struct {
	Rows, Saturated, Zero, Failed int
	// Labels are the columns that name no input, and were only copied.
	Labels []string
	// Outputs sums up each output, in its own unit.
	Outputs []Summary
	// FirstError and Warnings give lines of the input as their rows.
	FirstError RowError
	Warnings   []RowWarning
}

// Digits is how many significant digits of a result are worth writing: two more than the solver settles.
const Digits = 7

// StreamCSV calculates each row of a CSV file on every core, and writes it, in
// order, with its status, outputs, flags and error. Memory does not grow with
// the file. A bad row fails alone; a bad case, header or output is an [*excoil.Error].
func StreamCSV(ctx context.Context, request Stream, rows io.Reader, results io.Writer) (Tally, error) {
	s, err := newSeries(request.Case)
	if err != nil {
		return Tally{}, err
	}
	st := &streamer{Stream: request, results: results}
	if st.grid, err = s.open(rows, request.Decimal, nil); err != nil {
		return Tally{}, err
	}
	if err := s.prepare(st.names(), request.Outputs); err != nil {
		return Tally{}, err
	}
	s.outputs = slices.DeleteFunc(s.outputs, func(o output) bool { return o.path == "flags" }) // they are always written
	st.tally.Labels, st.tally.Outputs = st.labels(), newSummaries(s.outputs)
	block := make([]streamRow, 0, min(256*runtime.GOMAXPROCS(0), 8192))
	for {
		block, err = st.read(block[:0])
		if err := st.process(ctx, block); err != nil {
			return st.tally, err
		}
		switch {
		case errors.Is(err, io.EOF) && st.tally.Rows == 0:
			return st.tally, fileFault("the file has a header and no rows")
		case errors.Is(err, io.EOF):
			return st.tally, nil
		case err != nil:
			return st.tally, err
		}
	}
}

// A grid is a sheet whose columns are matched to a series.
type grid struct {
	*series
	*sheet
	// places are where the series' columns stand in the sheet.
	places []int
}

// looksLikeInput matches the names that are never taken for labels: those of a group, and a name with a suffix.
var looksLikeInput = regexp.MustCompile(`(?i)^(inputs|geometry|circuitry|air|water|fluid|ref|steam|target|frost|fouling|factors|solver|tube)\.\S|^[a-z]+\.[a-z]+_\w+$`)

// open reads a sheet's header. A name is an input if it is or resembles one and is not claimed, and otherwise a label.
func (s *series) open(rows io.Reader, decimal Decimal, claimed func(name string) bool) (*grid, error) {
	isClaimed := func(name string) bool { return claimed != nil && claimed(name) }
	file, err := openSheet(rows, decimal, func(name string) bool {
		_, known := s.inputs.find(name)
		return known || isClaimed(name) || looksLikeInput.MatchString(name) && !strings.ContainsAny(name, ",;\t| ")
	})
	if err != nil {
		return nil, err
	}
	const mostColumns = 256
	if len(file.header) > mostColumns {
		return nil, excoil.Errorf(excoil.LimitExceeded, "columns", "exceed the limit of 256")
	}
	g := &grid{series: s, sheet: file}
	for i, name := range file.header {
		_, known := s.inputs.find(name)
		if known || !isClaimed(name) && (looksLikeInput.MatchString(name) || s.inputs.resembles(name)) {
			g.places = append(g.places, i)
		}
	}
	return g, nil
}

func (g *grid) names() []string {
	names := make([]string, len(g.places))
	for i, place := range g.places {
		names[i] = g.header[place]
	}
	return names
}

func (g *grid) labels() (labels []string) {
	for i, name := range g.header {
		if name != "" && !slices.Contains(g.places, i) {
			labels = append(labels, name)
		}
	}
	return labels
}

// learn lets a record show the file's decimal mark.
func (g *grid) learn(r record) {
	for i, place := range g.places {
		if g.columns[i].item.Kind == input.Number {
			g.numbers.learn(r.cells[place])
		}
	}
}

// values reads the cells of the series' columns. One that cannot be read is nil.
func (g *grid) values(r record) ([]any, error) {
	values := make([]any, len(g.places))
	var faults []excoil.Detail
	for i, place := range g.places {
		var err error
		if values[i], err = g.numbers.value(r.cells[place], g.columns[i]); err != nil {
			faults = append(faults, excoil.Detail{Field: g.columns[i].name, Message: err.Error()})
		}
	}
	if r.err != nil || faults == nil {
		return values, r.err
	}
	return values, excoil.NewError(excoil.InvalidInput, faults...)
}

type streamer struct {
	Stream
	*grid
	results io.Writer
	buffer  bytes.Buffer
	tally   Tally
}

type streamRow struct {
	record
	outcome outcome
	outputs []any
}

// read fills a block, and stops early at long rows to keep it small.
func (st *streamer) read(block []streamRow) ([]streamRow, error) {
	const mostBytes = 4 << 20
	for start := st.reader.InputOffset(); len(block) < cap(block) && st.reader.InputOffset()-start < mostBytes; {
		r, err := st.next()
		if err != nil {
			return block, err
		}
		st.learn(r)
		block = append(block, streamRow{record: r})
	}
	return block, nil
}

// process calculates a block and writes it in one piece, so that a reader never sees part of a line.
func (st *streamer) process(ctx context.Context, block []streamRow) error {
	if len(block) == 0 {
		return nil
	}
	if err := onEveryCore(ctx, len(block), func(i int) { st.complete(ctx, &block[i]) }); err != nil {
		return err
	}
	st.buffer.Reset()
	w := csv.NewWriter(&st.buffer)
	if st.Semicolons {
		w.Comma = ';'
	}
	var lines [][]string
	if st.tally.Rows == 0 {
		lines = append(lines, st.heading())
	}
	for _, row := range block {
		lines = append(lines, row.cells)
		st.add(row.line, row.outcome)
		for i, value := range row.outputs {
			st.tally.Outputs[i].add(value)
		}
	}
	if err := w.WriteAll(lines); err != nil {
		return err
	}
	if _, err := st.buffer.WriteTo(st.results); err != nil {
		return err
	}
	if st.Progress != nil {
		st.Progress(block[len(block)-1].line)
	}
	return nil
}

func (st *streamer) heading() []string {
	names := slices.Clone(st.header)
	for i, place := range st.places {
		names[place] = st.columns[i].name
	}
	names = append(names, "status")
	for _, o := range st.outputs {
		names = append(names, o.name)
	}
	for i, name := range names {
		names[i] = formatCell(name, st.Semicolons)
	}
	return append(names, "flags", "error")
}

// complete calculates a row, and turns its cells into those of the output.
func (st *streamer) complete(ctx context.Context, row *streamRow) {
	var result *excoil.Result
	values, err := st.values(row.record)
	if err == nil {
		result, row.outcome = st.run(ctx, values)
	} else {
		row.outcome = failed(err)
	}
	cells := make([]string, len(row.cells), len(row.cells)+len(st.outputs)+3)
	for i, text := range row.cells {
		var value any = text
		if column := slices.Index(st.places, i); column >= 0 {
			value = cmp.Or(values[column], value)
		}
		cells[i] = formatCell(value, st.Semicolons)
	}
	cells = append(cells, string(row.outcome.status))
	row.outputs = make([]any, len(st.outputs))
	for i, o := range st.outputs {
		value := o.of(result)
		row.outputs[i] = value
		if x, ok := value.(float64); ok {
			value = units.Round(x, Digits)
		}
		cells = append(cells, formatCell(value, st.Semicolons))
	}
	if result == nil {
		cells = append(cells, "", formatCell(row.outcome.err.Error(), st.Semicolons))
	} else {
		cells = append(cells, strings.Join(result.Flags, " "), "")
	}
	row.cells = cells
}

func (st *streamer) add(line int, o outcome) {
	t := &st.tally
	t.Rows++
	t.Warnings = st.count(t.Warnings, line, o.warnings)
	switch {
	case o.status == Saturated:
		t.Saturated++
	case o.status == Zero:
		t.Zero++
	case o.err != nil:
		if t.Failed++; t.Failed == 1 {
			t.FirstError = RowError{line, o.err.Error()}
		}
	}
}
