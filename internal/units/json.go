package units

import (
	"bytes"
	"math"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A member is one of an object, or without a name one of an array.
type member struct {
	name  string
	value jsontext.Value
}

type reader struct {
	jsontext.Decoder
	source bytes.Buffer
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// split lists the members of a valid object or array, which stay part of it.
func split(v jsontext.Value) []member {
	d := readers.Get().(*reader)
	d.source = *bytes.NewBuffer(v)
	d.Reset(&d.source, jsontext.AllowDuplicateNames(true))
	defer func() {
		d.source = bytes.Buffer{}
		d.Reset(&d.source)
		readers.Put(d)
	}()
	members := make([]member, 0, min(1+bytes.Count(v, []byte(",")), 32))
	if _, err := d.ReadToken(); err != nil {
		return nil
	}
	for named := v.Kind() == jsontext.KindBeginObject; ; {
		var m member
		if kind := d.PeekKind(); kind == jsontext.KindEndObject || kind == jsontext.KindEndArray {
			return members
		}
		if named {
			name, _ := d.ReadToken() // ReadValue meets the same error
			m.name = name.String()
		}
		value, err := d.ReadValue()
		if err != nil {
			return members
		}
		end := int(d.InputOffset())
		m.value = v[end-len(value) : end]
		members = append(members, m)
	}
}

func object(members []member) jsontext.Value { return enclose('{', members, '}') }
func array(entries []member) jsontext.Value  { return enclose('[', entries, ']') }

func enclose(opening byte, members []member, closing byte) jsontext.Value {
	size := len("{}")
	for _, m := range members {
		size += len(`"":,`) + len(m.name) + len(m.value)
	}
	v := append(make([]byte, 0, size), opening)
	for i, m := range members {
		if i > 0 {
			v = append(v, ',')
		}
		if opening == '{' {
			v, _ = jsontext.AppendQuote(v, m.name) // the name came from valid JSON
			v = append(v, ':')
		}
		v = append(v, m.value...)
	}
	return append(v, closing)
}

// mapArray returns an array with each entry replaced.
func mapArray(v jsontext.Value, replace func(i int, entry jsontext.Value) jsontext.Value) jsontext.Value {
	entries := split(v)
	for i, m := range entries {
		entries[i].value = replace(i, m.value)
	}
	return array(entries)
}

// mapNumber converts a number, and leaves any other value for a decoder to refuse.
func mapNumber(v jsontext.Value, convert func(float64) float64) jsontext.Value {
	x, err := strconv.ParseFloat(string(v), 64)
	if err != nil {
		return v
	}
	if x = convert(x); math.IsInf(x, 0) {
		return jsontext.Value("1e999")
	}
	return jsontext.AppendFloat(make([]byte, 0, 24), x, 64)
}

func quote(text string) jsontext.Value {
	v, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text) // the text came from valid JSON
	return v
}

// unquote returns the text of a string, and nothing for any other value.
func unquote(v jsontext.Value) string {
	if v.Kind() != jsontext.KindString {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, v) // the value is valid
	return string(text)
}

func find(members []member, name string) jsontext.Value {
	for _, m := range members {
		if m.name == name {
			return m.value
		}
	}
	return nil
}
