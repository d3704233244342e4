package design

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/coilworks/coilworks/excoil"
)

const (
	// How far into a file its header may stand, in bytes and in lines.
	headerWithin, mostTitleLines = 64 << 10, 500
	// longestRecord keeps a quote that is never closed from drawing the whole file into memory.
	longestRecord = 256 << 10
)

// A sheet is a CSV file as a spreadsheet saved it, read from its header on.
type sheet struct {
	header  []string // up to its last name
	numbers notation

	source *meteredReader
	reader *csv.Reader
	above  int // lines before the header
}

// A record is one row of a sheet, with a trimmed cell for each name of the header.
type record struct {
	line  int
	cells []string
	err   error
}

// openSheet finds the header: the first line in which some separator sets a known name apart.
func openSheet(source io.Reader, decimal Decimal, known func(name string) bool) (*sheet, error) {
	buffered := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), headerWithin)
	start, err := buffered.Peek(headerWithin)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	source, lineEnd := buffered, "\n"
	if !bytes.Contains(start, []byte(lineEnd)) && bytes.Contains(start, []byte("\r")) { // as Excel's "CSV (Macintosh)" ends its lines
		source, lineEnd = transform.NewReader(buffered, runes.Map(returnToNewline)), "\r"
	}
	if bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.IndexByte(start, 0) >= 0 {
		return nil, fileFault("the file is not UTF-8 text: save the sheet as CSV UTF-8")
	}
	s := &sheet{source: &meteredReader{Reader: source}}
	for line := range strings.SplitAfterSeq(string(start), lineEnd) {
		if separator := separatorOf(line, known); separator != 0 {
			s.reader, s.numbers = newReader(s.source, separator), notation{given: decimal}
			err := s.readHeader()
			s.numbers.semicolons = separator == ';' && len(s.header) > 1
			return s, err
		}
		if s.above++; s.above > mostTitleLines {
			break
		}
		if _, err := buffered.Discard(len(line)); err != nil {
			return nil, err
		}
	}
	return nil, fileFault("the file has no header: one of its first lines must name columns by their dotted paths, such as air.T_in_C")
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// separatorOf returns the separator that gives a line the most known names, or 0 if none gives any.
// A header of one name takes the semicolon, which leaves a decimal comma whole.
func separatorOf(line string, known func(name string) bool) (best rune) {
	most := 0
	for _, separator := range ";,\t|" {
		names, _ := newReader(strings.NewReader(line), separator).Read() // a line that does not parse has no names
		if n := len(slices.DeleteFunc(names, func(name string) bool { return !known(strings.TrimSpace(name)) })); n > most {
			best, most = separator, n
		}
	}
	return best
}

func newReader(source io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(source)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func (s *sheet) readHeader() error {
	names, err := s.reader.Read()
	if err != nil {
		return fileFault("line %d, the header, cannot be read: %v", s.above+1, errors.Unwrap(err))
	}
	s.header = trimmed(names)
	return nil
}

// trimmed drops the spaces around each cell, and the empty cells at the end.
func trimmed(cells []string) []string {
	length := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			length = i + 1
		}
	}
	return cells[:length]
}

// next returns the next row that is not blank, or [io.EOF].
func (s *sheet) next() (record, error) {
	for {
		s.source.read = 0
		cells, err := s.reader.Read()
		r := record{cells: make([]string, len(s.header))}
		if quoting, ok := errors.AsType[*csv.ParseError](err); ok {
			if r.line = s.above + quoting.StartLine; quoting.Line > quoting.StartLine {
				return r, fileFault("line %d opens a quote that is not closed", r.line)
			}
			r.err = errors.New("a quote stands inside a cell: put the whole cell in quotes, and double the one within")
			return r, nil
		}
		if err != nil && !errors.Is(err, errLongRecord) {
			return r, err
		}
		if len(cells) > 0 {
			line, _ := s.reader.FieldPos(0)
			r.line = s.above + line
		}
		if err != nil {
			return r, fileFault("a row is longer than %d KiB: look for a quote that is not closed", longestRecord>>10)
		}
		if cells = trimmed(cells); len(cells) == 0 {
			continue
		}
		if copy(r.cells, cells) < len(cells) {
			r.err = fmt.Errorf("the row has %d cells and the header %d: a number or text that holds %q must be in quotes",
				len(cells), len(s.header), s.reader.Comma)
		}
		return r, nil
	}
}

// A meteredReader refuses to go on past the longest record.
type meteredReader struct {
	io.Reader
	read int
}

var errLongRecord = errors.New("the record is too long")

func (m *meteredReader) Read(p []byte) (int, error) {
	if m.read > longestRecord {
		return 0, errLongRecord
	}
	n, err := m.Reader.Read(p)
	m.read += n
	return n, err
}

func fileFault(format string, args ...any) error {
	return excoil.Errorf(excoil.InvalidInput, "", format, args...)
}
