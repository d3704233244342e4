package units

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input"
)

// Terms are the units of one request: those that it asked for, and those that
// it was written in. Only [Terms.Read] and [Terms.Note] change them; the
// other methods are safe in parallel.
type Terms struct {
	// IP asks for results in inch-pound units.
	IP    bool
	Fluid Fluid
	// Verbatim names the members of a result that stay as they are.
	Verbatim []string

	typed  map[string]Unit   // by SI path
	faults map[string]string // by the path of a name that could not be converted
}

// Read returns a JSON object with the plan's quantities in SI, and notes how
// each was written. What it cannot convert, a quantity given twice included, it
// leaves for [input.Decode] to refuse and for [Terms.Explain] to word.
func (t *Terms) Read(document []byte, plan *input.Plan) []byte {
	if !isObject(document) {
		return document
	}
	return t.readObject(document, plan, "")
}

// ReadMember is [Terms.Read] for one member of an object, whose paths count from that member.
func (t *Terms) ReadMember(document []byte, name string, plan *input.Plan) []byte {
	if !isObject(document) {
		return document
	}
	members := split(document)
	if i := slices.IndexFunc(members, func(m member) bool { return m.name == name }); i >= 0 {
		members[i].value = t.Read(members[i].value, plan)
	}
	return object(members)
}

func isObject(v jsontext.Value) bool {
	return v.Kind() == jsontext.KindBeginObject && input.Sound(v)
}

// MayHold is a quick test that is false for JSON with no inch-pound name, and seldom true for it.
func MayHold(document []byte) bool {
	for text := range bytes.SplitSeq(document, []byte(`"`)) {
		last := bytes.LastIndexByte(text, '_')
		if last < 0 || string(text) == "RH_in" || string(text) == "x_in" {
			continue
		}
		if suffixes()[string(text[last:])] || suffixes()[string(text[max(bytes.LastIndexByte(text[:last], '_'), 0):])] {
			return true
		}
	}
	return bytes.Contains(document, []byte(`\u00`))
}

func (t *Terms) readObject(v jsontext.Value, plan *input.Plan, path string) jsontext.Value {
	const mostMembers = 256 // far more than any plan has, and all that is worth explaining
	members := split(v)
	if len(members) > mostMembers {
		return v
	}
	given := map[string]string{} // the name under which each field is taken
	for _, m := range members {
		if m.value.Kind() != jsontext.KindNull {
			given[m.name] = m.name
		}
	}
	var kept []member
	for _, m := range members {
		f, unit := t.resolve(plan, path, m.name)
		switch {
		case f == nil:
		case m.value.Kind() == jsontext.KindNull:
			continue
		case unit != Unit{} && given[f.Name] == m.name:
			t.fault(join(path, m.name), "is given more than once")
		case unit != Unit{} && given[f.Name] != "":
			t.fault(join(path, m.name), "is given as "+given[f.Name]+" too: give only one of them")
		default:
			given[f.Name] = m.name
			t.Note(join(path, f.Name), unit)
			m = member{f.Name, t.readValue(m.value, f, unit, join(path, f.Name))}
		}
		kept = append(kept, m)
	}
	return object(kept)
}

func (t *Terms) readValue(v jsontext.Value, f *input.Field, unit Unit, path string) jsontext.Value {
	switch kind := v.Kind(); {
	case kind == jsontext.KindBeginArray && f.List && (f.Plan != nil || unit != Unit{}) && !strings.HasSuffix(path, "]"):
		return mapArray(v, func(i int, entry jsontext.Value) jsontext.Value {
			return t.readValue(entry, f, unit, path+"["+strconv.Itoa(i)+"]")
		})
	case kind == jsontext.KindBeginObject && f.Plan != nil:
		return t.readObject(v, f.Plan, path)
	case kind == jsontext.KindString:
		for _, choice := range f.Enum { // such as solve_for, whose choices are names
			if _, ok := t.Match(choice, unquote(v)); ok {
				return quote(choice)
			}
		}
	case unit != Unit{}:
		return mapNumber(v, unit.ToSI)
	}
	return v
}

// Match reports whether a path as typed is an SI path in some unit, and in which.
func (t *Terms) Match(si, typed string) (Unit, bool) {
	if typed == si {
		return Unit{}, true
	}
	quantity, _ := input.SplitUnit(si)
	if suffix, ok := strings.CutPrefix(typed, quantity); ok {
		for _, unit := range t.Fluid.choices(si) {
			if unit.Suffix == suffix {
				return unit, true
			}
		}
	}
	return Unit{}, false
}

// Spellings lists an SI path and each of its inch-pound forms.
func (t *Terms) Spellings(si string) []string {
	spellings := []string{si}
	for _, unit := range t.Fluid.choices(si) {
		spellings = append(spellings, unit.Name(si))
	}
	return spellings
}

// resolve finds the field that a name stands for. Only the plan can tell that
// tube_od_in is a length, and that RH_in is not.
func (t *Terms) resolve(plan *input.Plan, parent, name string) (*input.Field, Unit) {
	if i := slices.IndexFunc(plan.Fields, func(f *input.Field) bool { return f.Name == name }); i >= 0 {
		return plan.Fields[i], Unit{}
	}
	for _, f := range plan.Fields {
		if f.Name[0] != (name + " ")[0] {
			continue
		}
		if unit, ok := t.Match(join(parent, f.Name), join(parent, name)); ok {
			return f, unit
		}
	}
	t.Note(join(parent, name), Unit{})
	t.suggest(plan, parent, name)
	return nil, Unit{}
}

// suggest words an unknown name that was meant to be in inch-pound units.
func (t *Terms) suggest(plan *input.Plan, parent, name string) {
	const unknown, mostFaults = "is not a known field; ", 128
	if len(t.faults) > mostFaults {
		return
	}
	var si, ip []string
	for _, f := range plan.Fields {
		spellings := t.Spellings(join(parent, f.Name))
		for i := range spellings {
			spellings[i] = lastName(spellings[i])
		}
		quantity, _ := input.SplitUnit(f.Name)
		if suffix, ok := strings.CutPrefix(name, quantity); ok && len(spellings) > 1 && suffixes()[suffix] {
			t.fault(join(parent, name), unknown+"this quantity is given as "+strings.Join(spellings, " or ")+", each in its own unit")
			return
		}
		si, ip = append(si, f.Name), append(ip, spellings[1:]...)
	}
	if likely := input.Suggest(name, slices.Concat(si, ip)); slices.Contains(ip, likely) {
		t.fault(join(parent, name), unknown+"did you mean "+likely+"?")
	}
}

var suffixes = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for _, row := range table {
		for _, unit := range row.units {
			all[unit.Suffix] = true
		}
	}
	return all
})

// Note records the unit in which the quantity at an SI path was typed.
func (t *Terms) Note(path string, unit Unit) {
	if t.typed == nil {
		t.typed = map[string]Unit{}
	}
	t.typed[path] = unit
}

func (t *Terms) fault(path, message string) {
	if t.faults == nil {
		t.faults = map[string]string{}
	}
	t.faults[path] = message
}
