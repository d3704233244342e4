package units

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input"
)

// Write returns a valid SI result in the units that were asked for. It converts
// each name with a suffix and the numbers under it, the names and figures in
// text, and a "value", "allowed" or "message" as the "field" or "limit" beside it directs.
func (t *Terms) Write(result []byte) []byte {
	if !t.IP && !t.inchPound() {
		return result
	}
	return t.write(result, "", Unit{})
}

// inchPound reports whether anything was typed in inch-pound units.
func (t *Terms) inchPound() bool {
	for _, unit := range t.typed {
		if unit != (Unit{}) {
			return true
		}
	}
	return len(t.faults) > 0
}

func (t *Terms) write(v jsontext.Value, path string, unit Unit) jsontext.Value {
	switch kind := v.Kind(); {
	case unit == Unit{} && bytes.IndexByte(v, '"') < 0: // no names and no text
	case kind == jsontext.KindBeginObject:
		return object(t.writeMembers(split(v), path, unit))
	case kind == jsontext.KindBeginArray:
		return mapArray(v, func(_ int, entry jsontext.Value) jsontext.Value { return t.write(entry, path, unit) })
	case kind == jsontext.KindString && t.IP:
		return quote(t.Text(path, unquote(v)))
	case unit != Unit{}:
		return mapNumber(v, unit.FromSI)
	}
	return v
}

func (t *Terms) writeMembers(members []member, path string, inherited Unit) []member {
	field := unquote(find(members, "field"))
	subject := cmp.Or(field, unquote(find(members, "limit")))
	for i, m := range members {
		at := join(path, m.name)
		switch unit := t.Unit(at); {
		case slices.Contains(t.Verbatim, m.name):
		case field != "" && m.name == "field" && find(members, "message") != nil:
			typed, _ := t.Explain(field, "")
			members[i].value = quote(typed)
		case field != "" && m.name == "message" && len(members) == 2: // a fault, where a warning has a code too
			_, message := t.Explain(field, unquote(m.value))
			members[i].value = quote(message)
		case subject != "" && (m.name == "value" || m.name == "allowed" || m.name == "message"):
			members[i].value = t.write(m.value, subject, t.Unit(subject))
		case subject != "" && (m.name == "field" || m.name == "limit"):
			members[i].value = quote(t.Unit(subject).Name(subject))
		case unit != Unit{}:
			members[i] = member{unit.Name(m.name), t.write(m.value, at, unit)}
		default:
			members[i].value = t.write(m.value, at, inherited)
		}
	}
	return members
}

// Schema returns a JSON Schema of SI inputs in the units that were asked for.
func (t *Terms) Schema(schema []byte) []byte {
	if !t.IP {
		return schema
	}
	return t.schema(schema, "", Unit{})
}

func (t *Terms) schema(v jsontext.Value, path string, unit Unit) jsontext.Value {
	if v.Kind() == jsontext.KindBeginArray {
		return mapArray(v, func(_ int, entry jsontext.Value) jsontext.Value { return t.schema(entry, path, unit) })
	}
	members := split(v)
	for i, m := range members {
		switch value := &members[i].value; m.name {
		case "properties":
			properties := split(m.value)
			for j, p := range properties {
				at := join(path, p.name)
				properties[j] = member{t.Unit(at).Name(p.name), t.schema(p.value, at, t.Unit(at))}
			}
			*value = object(properties)
		case "items", "allOf", "anyOf", "oneOf", "not":
			*value = t.schema(m.value, path, unit)
		case "required", "enum", "default":
			*value = t.write(m.value, path, unit)
		case "description":
			text := unquote(m.value)
			if _, si := input.SplitUnit(path); unit != (Unit{}) {
				text = strings.Replace(text, "Unit: "+si+".", "Unit: "+unit.Symbol+".", 1)
			}
			*value = quote(t.Text(path, text))
		case "minimum", "exclusiveMinimum":
			*value = mapNumber(m.value, unit.inwards(math.Ceil))
		case "maximum", "exclusiveMaximum":
			*value = mapNumber(m.value, unit.inwards(math.Floor))
		}
	}
	return object(members)
}

// inwards converts a bound to six digits, such that what it admits is still valid.
func (u Unit) inwards(direction func(float64) float64) func(float64) float64 {
	return func(si float64) float64 {
		x := u.FromSI(si)
		if u == (Unit{}) || Round(x, 6) == x {
			return x
		}
		step := math.Pow10(int(math.Floor(math.Log10(math.Abs(x)))) - 5)
		return Round(direction(x/step)*step, 6)
	}
}

// Either returns an SI schema that also admits inch-pound names, and so requires no quantity by name.
func Either(schema []byte) []byte { return either(schema, "") }

func either(v jsontext.Value, path string) jsontext.Value {
	if v.Kind() == jsontext.KindBeginArray {
		return mapArray(v, func(_ int, entry jsontext.Value) jsontext.Value { return either(entry, path) })
	}
	members := split(v)
	closed := find(members, "additionalProperties").Kind() == jsontext.KindFalse
	for i, m := range members {
		switch value := &members[i].value; m.name {
		case "properties":
			var properties []member
			for _, p := range split(m.value) {
				at := join(path, p.name)
				properties = append(properties, member{p.name, either(p.value, at)})
				if closed {
					properties = append(properties, aliases(at, find(split(p.value), "type"))...)
				}
			}
			*value = object(properties)
		case "items", "anyOf":
			*value = either(m.value, path)
		case "required":
			names := slices.DeleteFunc(split(m.value), func(name member) bool { return Boiling.choices(unquote(name.value)) != nil })
			*value = array(names)
		}
	}
	return object(members)
}

func aliases(path string, kind jsontext.Value) (properties []member) {
	name := lastName(path)
	for _, unit := range Boiling.choices(path) {
		properties = append(properties, member{unit.Name(name), object([]member{
			{"type", kind}, {"description", quote(name + " in " + unit.Symbol + ".")},
		})})
	}
	return properties
}
