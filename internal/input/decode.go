package input

import (
	"bytes"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads a JSON object into the zero struct that into points to. It lists
// what [Check] cannot see afterwards: bad syntax, wrong types, repeated and
// unknown names, zeros that break a rule, and breaches of the safeguards.
//
// It carries on past a bad field and stores every value of the right type. Bad
// syntax or a safeguard stops it, with a single problem that has no Field.
func Decode(data []byte, into any) []Problem {
	v := reflect.ValueOf(into).Elem()
	// A bit for each field finds repeats faster than the tokeniser can.
	d := decoder{newScanner(data, jsontext.AllowDuplicateNames(true)), PlanOf(v.Type())}
	defer d.release()
	if p := d.finish(d.value(&Field{Kind: Struct, Plan: d.root, Required: true}, v, "", false)); p != nil {
		return []Problem{*p}
	}
	return d.report
}

type decoder struct {
	*scanner
	root *Plan
}

// value reads a whole field or, when inList, one of its entries.
func (d decoder) value(f *Field, v reflect.Value, path string, inList bool) error {
	if f.Bulk && !d.bulk {
		d.bulk = true
		defer func() { d.bulk = false }()
	}
	kind, err := d.peek()
	switch wantList := f.List && !inList; {
	case err != nil:
		return err
	case kind == jsontext.KindNull && !inList:
		return d.skipPeeked(kind)
	case wantList && kind == jsontext.KindBeginArray:
		return d.list(f, v, path)
	case wantList:
		return d.mismatch(kind, path, "a list")
	case f.Kind == Struct && kind == jsontext.KindBeginObject:
		return d.object(f, v)
	case f.Kind == Map && kind == jsontext.KindBeginObject:
		return d.entries(f, v, path)
	case f.Types != nil:
		return d.oneOfTypes(f, v, path, kind)
	case f.Kind == Raw && kind == jsontext.KindBeginObject:
		return d.raw(v, kind)
	case f.Kind <= Integer && kind == jsontext.KindNumber,
		f.Kind == String && kind == jsontext.KindString,
		f.Kind == Boolean && (kind == jsontext.KindTrue || kind == jsontext.KindFalse):
		return d.scalar(f, v, path)
	}
	return d.mismatch(kind, path, kindNames[f.Kind])
}

var kindNames = [...]string{
	Number: "a number", Integer: "a whole number", Boolean: "true or false",
	String: "a string", Struct: "an object", Raw: "an object", Map: "an object",
}

func (d decoder) object(of *Field, v reflect.Value) error {
	var seen uint64
	p, mark := of.Plan, len(d.report)
	err := d.members(func(int) error {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(quoted)
		switch f := p.byName[string(name)]; {
		case d.report.full():
		case f == nil:
			d.report.add(Problem{Field: join(p.path, clip(string(name))), Message: p.explainUnknown(string(name), d.root)})
		case seen&f.bit != 0:
			d.report.add(Problem{Field: f.path, Message: givenTwice})
		default:
			seen |= f.bit
			before := len(d.report)
			err := d.value(f, f.in(v), f.path, false)
			if len(d.report) > before && f.absent(f.in(v)) {
				d.report[before].unread = f.Group
			}
			return err
		}
		return d.skip()
	})
	// Check would take an optional object that was given empty for an absent one.
	if p.demands && !of.Required && !of.List && len(d.report) == mark && of.absent(v) {
		d.report.object(p, v)
	}
	return err
}

func (d decoder) list(f *Field, v reflect.Value, path string) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	return d.members(func(i int) error {
		if d.report.full() {
			return d.skip()
		}
		v.Grow(1)
		v.SetLen(i + 1)
		mark := len(d.report)
		err := d.value(f, v.Index(i), "", true)
		d.report.placeSince(mark, path, i)
		return err
	})
}

func (d decoder) entries(f *Field, v reflect.Value, path string) error {
	v.Set(reflect.MakeMap(v.Type()))
	return d.members(func(int) error {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		key := reflect.ValueOf(string(unquote(quoted))).Convert(v.Type().Key())
		mark := len(d.report)
		switch {
		case d.report.full():
			err = d.skip()
		case v.MapIndex(key).IsValid():
			d.report.add(Problem{Message: givenTwice})
			err = d.skip()
		case d.PeekKind() == jsontext.KindNull:
			err = d.skip()
		default:
			value := reflect.New(v.Type().Elem()).Elem()
			err = d.value(f.Elem, value, "", false)
			v.SetMapIndex(key, value)
		}
		d.report.placeUnderKey(mark, path, key.String())
		return err
	})
}

// jsonTypes gives the kinds of token that begin each type, and its name in a message.
var jsonTypes = map[string]struct{ kinds, name string }{
	"number": {"0", "a number"}, "string": {`"`, "a string"}, "boolean": {"tf", "true or false"},
	"array": {"[", "a list"}, "object": {"{", "an object"},
}

func (d decoder) oneOfTypes(f *Field, v reflect.Value, path string, kind jsontext.Kind) error {
	var names []string
	for _, t := range f.Types {
		if strings.IndexByte(jsonTypes[t].kinds, byte(kind)) >= 0 {
			return d.raw(v, kind)
		}
		names = append(names, jsonTypes[t].name)
	}
	return d.mismatch(kind, path, either(names))
}

func (d decoder) raw(v reflect.Value, kind jsontext.Kind) error {
	start := d.InputOffset()
	if err := d.skipPeeked(kind); err != nil {
		return err
	}
	v.SetBytes(bytes.Clone(bytes.TrimLeft(d.data[start:d.InputOffset()], ":,"+space)))
	return nil
}

func (d decoder) scalar(f *Field, v reflect.Value, path string) error {
	text, err := d.ReadValue()
	if err != nil {
		return err
	}
	switch f.Kind {
	case Boolean:
		f.store(v).SetBool(text[0] == 't')
	case String:
		f.store(v).SetString(f.intern(unquote(text)))
	default:
		if p, bad := f.setNumber(v, text); bad {
			p.Field = path
			d.report.add(p)
			return nil
		}
	}
	// Check would take this zero for absence.
	if !f.pointer && !f.List && f.absent(v) {
		d.report.value(f, v, path)
	}
	return nil
}

func (f *Field) setNumber(v reflect.Value, text []byte) (p Problem, bad bool) {
	const largestExact = min(1<<53-1, math.MaxInt)
	x, err := strconv.ParseFloat(string(text), 64)
	switch {
	case err != nil:
		return Problem{Message: notFinite, Limit: true}, true
	case f.Kind == Number:
		f.store(v).SetFloat(x)
	case x != math.Trunc(x):
		return Problem{Message: "must be a whole number, not " + clip(string(text))}, true
	case math.Abs(x) <= largestExact:
		f.store(v).SetInt(int64(x))
	case f.admit(x):
		return Problem{Message: "is too large", Limit: true}, true
	default:
		return f.refusal(x), true
	}
	return Problem{}, false
}

// intern spares the allocation of a string that is one of the choices.
func (f *Field) intern(text []byte) string {
	for _, choice := range f.Enum {
		if choice == string(text) {
			return choice
		}
	}
	return string(text)
}

func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the tokeniser has accepted it
	return text
}

func (d decoder) mismatch(kind jsontext.Kind, path, want string) error {
	start := d.InputOffset()
	if err := d.skipPeeked(kind); err != nil {
		return err
	}
	message := "must be " + want + ", not " + describe(bytes.TrimLeft(d.data[start:d.InputOffset()], ":,"+space), want)
	if d.StackDepth() == 0 {
		message = "the input " + message
	}
	d.report.add(Problem{Field: path, Message: message})
	return nil
}

func describe(value jsontext.Value, want string) string {
	switch value.Kind() {
	case jsontext.KindBeginObject:
		return "an object"
	case jsontext.KindBeginArray:
		return "a list"
	case jsontext.KindString:
	default:
		return clip(string(value))
	}
	content, wantNumber := jsontext.Value(unquote(value)), strings.HasSuffix(want, "number")
	switch kind := content.Kind(); {
	case wantNumber && kind == jsontext.KindNumber && hasCommas(content):
		return "the string " + clip(string(value)) + ": write a decimal point, with no quotes and no thousands separator"
	case !content.IsValid():
	case kind == jsontext.KindBeginObject, kind == jsontext.KindBeginArray:
		return "a string that contains JSON: send the JSON itself"
	case wantNumber && kind == jsontext.KindNumber:
		return "the string " + clip(string(value)) + ": remove the quotes"
	}
	return "the string " + strconv.Quote(clip(string(content)))
}

func hasCommas(number []byte) bool {
	return bytes.Contains(number, []byte(",")) && len(bytes.Trim(number, "-0123456789.,")) == 0
}
