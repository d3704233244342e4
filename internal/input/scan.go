package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Screen holds any JSON document to strict syntax and the safeguards, without
// decoding it. It returns the first problem, or nil.
func Screen(data []byte) *Problem {
	s := newScanner(data, jsontext.AllowDuplicateNames(false))
	defer s.release()
	return s.finish(s.skip())
}

// Syntax is [Screen] without the safeguards.
func Syntax(data []byte) *Problem {
	s := newScanner(data, jsontext.AllowDuplicateNames(false))
	defer s.release()
	s.bulk = true
	return s.finish(s.skip())
}

// Sound reports that [Decode] would read a document to its end: it passes [Screen], but for repeated names.
func Sound(data []byte) bool {
	s := newScanner(data, jsontext.AllowDuplicateNames(true))
	defer s.release()
	return s.skip() == nil && len(bytes.TrimLeft(data[s.InputOffset():], space)) == 0
}

// A scanner reads one document and keeps count for the safeguards.
type scanner struct {
	jsontext.Decoder
	data   []byte
	source bytes.Buffer
	nodes  int
	bulk   bool // the safeguards are off
	report report
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(data []byte, duplicates jsontext.Options) *scanner {
	s := scanners.Get().(*scanner)
	s.data, s.source, s.nodes, s.bulk = data, *bytes.NewBuffer(data), 0, false
	s.Reset(&s.source, duplicates)
	return s
}

func (s *scanner) release() {
	s.data, s.source, s.report = nil, bytes.Buffer{}, nil
	s.Reset(&s.source)
	scanners.Put(s)
}

// A limitError is a breach of a safeguard. Like bad syntax, it ends the scan.
type limitError string

func (e limitError) Error() string { return string(e) }

// peek counts the next value and returns its kind.
func (s *scanner) peek() (jsontext.Kind, error) {
	if s.bulk {
		return s.PeekKind(), nil
	}
	if s.nodes++; s.nodes > MaxNodes {
		return 0, limitError(fmt.Sprintf("the input exceeds the limit of %d values", MaxNodes))
	}
	return s.PeekKind(), nil
}

// members reads an object or array, and calls each for every member in turn.
func (s *scanner) members(each func(index int) error) error {
	open, err := s.ReadToken()
	if err != nil {
		return err
	}
	closing := jsontext.KindEndObject
	if open.Kind() == jsontext.KindBeginArray {
		closing = jsontext.KindEndArray
	}
	if s.StackDepth() > MaxDepth && !s.bulk {
		return limitError(fmt.Sprintf("%s is nested past the limit of %d levels", s.path(s.StackPointer()), MaxDepth))
	}
	for i := 0; s.PeekKind() != closing; i++ {
		if i == MaxEntries && closing == jsontext.KindEndArray && !s.bulk {
			return limitError(s.path(s.StackPointer().Parent()) + " " + tooManyEntries("").Message)
		}
		if err := each(i); err != nil {
			return err
		}
	}
	_, err = s.ReadToken()
	return err
}

func (s *scanner) path(p jsontext.Pointer) string {
	if p == "" {
		return "the input"
	}
	return clip(strings.ReplaceAll(string(p[1:]), "/", "."))
}

func (s *scanner) skip() error {
	kind, err := s.peek()
	if err != nil {
		return err
	}
	return s.skipPeeked(kind)
}

func (s *scanner) skipPeeked(kind jsontext.Kind) error {
	if s.bulk {
		_, err := s.ReadValue()
		return err
	}
	switch kind {
	case jsontext.KindBeginArray:
		return s.members(func(int) error { return s.skip() })
	case jsontext.KindBeginObject:
		return s.members(func(int) error {
			if _, err := s.ReadToken(); err != nil {
				return err
			}
			return s.skip()
		})
	case jsontext.KindNumber:
		text, err := s.ReadValue()
		// Only an exponent or hundreds of digits can overflow, so most numbers need no parsing.
		if err == nil && (len(text) > 300 || bytes.ContainsAny(text, "eE")) {
			if _, err := strconv.ParseFloat(string(text), 64); err != nil {
				return limitError(s.path(s.StackPointer()) + " " + notFinite)
			}
		}
		return err
	default:
		_, err := s.ReadToken()
		return err
	}
}

// finish requires the end of the input, and explains whatever stopped the scan.
func (s *scanner) finish(err error) *Problem {
	if err == nil {
		rest := bytes.TrimLeft(s.data[s.InputOffset():], space)
		if len(rest) == 0 {
			return nil
		}
		return syntaxProblem(s.data, len(s.data)-len(rest), "there is more text after the end of the JSON")
	}
	if limit, ok := errors.AsType[limitError](err); ok {
		return &Problem{Message: string(limit), Limit: true}
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return &Problem{Message: "the input is empty"}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return syntaxProblem(s.data, len(s.data), "the text ends before the JSON does; a closing bracket or quote is missing")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return syntaxProblem(s.data, int(syntax.ByteOffset), s.path(syntax.JSONPointer)+" "+givenTwice)
	}
	return syntaxProblem(s.data, int(syntax.ByteOffset), syntax.Err.Error())
}

const (
	space      = " \t\r\n"
	givenTwice = "is given more than once"
)

// slips are the usual ways of mistyping JSON, by the text at which the parser stops.
var slips = []struct{ pattern, cause string }{
	{`^(//|/\*|#)`, "JSON has no comments; remove this one"},
	{`^,\s*[}\]]`, "remove the comma before the closing bracket"},
	{`^['‘’“”„]`, `JSON needs plain double quotes (")`},
	{"^```", "remove the Markdown fence around the JSON"},
	{`^\x{FEFF}`, "remove the byte-order mark"},
	{`^[\x{A0}\x{202F}\x{2009}\x{200B}]`, "replace the non-breaking or invisible space with a plain one"},
	{`^[−–]`, "a minus sign must be a plain hyphen (-)"},
	{`^\.\d`, "a number needs a digit before its decimal point"},
	{`^(True|False|None)\b`, "write true, false and null in lower case"},
	{`^(NaN|Inf)`, "a number must be finite"},
}

func syntaxProblem(data []byte, offset int, cause string) *Problem {
	// A value that is read whole stops at the bracket after a stray comma, and one read in tokens at the comma.
	if text := bytes.TrimRight(data[:offset], space); bytes.HasSuffix(text, []byte(",")) && bytes.IndexAny(data[offset:], "]}") == 0 {
		offset = len(text) - 1
	}
	before, after := data[:offset], data[offset:]
	for _, slip := range slips {
		if regexp.MustCompile(slip.pattern).Match(after) {
			cause = slip.cause
		}
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		cause = "the text is not UTF-8; save it in that encoding"
	} else if offset > 1 && regexp.MustCompile(`^\d,\d`).Match(data[offset-2:]) {
		cause = "a number takes a decimal point, not a comma, and no thousands separator"
	}
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &Problem{Message: fmt.Sprintf("invalid JSON at line %d, column %d: %s", line, column, cause)}
}
