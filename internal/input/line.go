package input

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// LineOf returns the line, from 1, on which the value at a [Problem]'s path begins, or 0 if there is no such value.
func LineOf(data []byte, path string) int {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if !enter(d, step) {
			return 0
		}
	}
	if _, err := d.ReadToken(); err != nil {
		return 0
	}
	return 1 + bytes.Count(data[:d.InputOffset()], []byte("\n"))
}

// enter moves into the next object or array, up to the value of one name or index.
func enter(d *jsontext.Decoder, step string) bool {
	kind := d.PeekKind()
	if _, err := d.ReadToken(); err != nil || kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		return false
	}
	for i := 0; d.PeekKind() != jsontext.KindEndObject && d.PeekKind() != jsontext.KindEndArray; i++ {
		name := strconv.Itoa(i)
		if kind == jsontext.KindBeginObject {
			token, _ := d.ReadToken() // SkipValue meets the same error
			name = token.String()
		}
		if name == step {
			return true
		}
		if d.SkipValue() != nil {
			break
		}
	}
	return false
}
