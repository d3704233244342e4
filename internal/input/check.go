package input

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Check holds a struct, or a pointer to one, to its tags, and lists every breach.
func Check(v any) []Problem {
	value := reflect.Indirect(reflect.ValueOf(v))
	var r report
	r.object(PlanOf(value.Type()), value)
	return r
}

func (r *report) object(p *Plan, v reflect.Value) {
	var given uint64
	for _, f := range p.Fields {
		value := f.in(v)
		switch {
		case !f.absent(value):
			given |= f.bit
			r.field(f, value)
		case !f.Required:
		case f.Kind == Struct && !f.List && f.Plan.demands:
			r.object(f.Plan, value)
		case f.Enum != nil:
			r.add(Problem{Field: f.path, Message: "is required: choose " + either(f.Enum)})
		default:
			r.add(Problem{Field: f.path, Message: isRequired})
		}
	}
	for _, g := range p.Groups {
		if n := bits.OnesCount64(given & g.bits); n > 1 || n == 0 && g.Required {
			r.add(g.breach(given))
		}
	}
}

func (f *Field) absent(v reflect.Value) bool {
	switch {
	case f.pointer || f.List:
		return v.IsNil()
	case f.Kind == Number:
		return v.Float() == 0
	case f.Kind == Struct:
		for _, member := range f.Plan.Fields {
			if !member.absent(member.in(v)) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}

func (r *report) field(f *Field, v reflect.Value) {
	switch {
	case f.pointer:
		r.value(f, v.Elem(), f.path)
	case f.Kind == Map:
		r.entries(f, v)
	case !f.List:
		r.value(f, v, f.path)
	case v.Len() > MaxEntries && !f.Bulk:
		r.add(tooManyEntries(f.path))
	case v.Len() < f.MinLen:
		r.add(Problem{Field: f.path, Message: fmt.Sprintf("must have %d or more entries", f.MinLen)})
	default:
		for i := 0; i < v.Len() && !r.full(); i++ {
			mark := len(*r)
			r.value(f, v.Index(i), "")
			r.placeSince(mark, f.path, i)
		}
	}
}

func (r *report) entries(f *Field, v reflect.Value) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		mark := len(*r)
		r.field(f.Elem, v.MapIndex(key))
		r.placeUnderKey(mark, f.path, key.String())
	}
}

func (r *report) value(f *Field, v reflect.Value, path string) {
	if f.Kind == Struct {
		r.object(f.Plan, v)
	} else if p, bad := f.judge(v); bad {
		p.Field = path
		r.add(p)
	}
}

// judge holds one scalar to the field's rules.
func (f *Field) judge(v reflect.Value) (p Problem, bad bool) {
	switch f.Kind {
	case Number:
		if x := v.Float(); !f.admit(x) {
			return f.refusal(x), true
		}
	case Integer:
		if x := float64(v.Int()); !f.admit(x) {
			return f.refusal(x), true
		}
	case String:
		return f.judgeText(v.String())
	default:
	}
	return Problem{}, false
}

func (f *Field) judgeText(text string) (p Problem, bad bool) {
	switch {
	case f.Enum != nil:
		if slices.Contains(f.Enum, text) {
			return Problem{}, false
		}
		p.Message = fmt.Sprintf("must be %s, not %q", either(f.Enum), clip(text))
		if likely := Suggest(text, f.Enum); likely != "" {
			p.Message += "; did you mean " + likely + "?"
		}
	case f.List || utf8.RuneCountInString(text) >= f.MinLen:
		return Problem{}, false
	case text == "":
		p.Message = "must not be empty"
	default:
		p.Message = fmt.Sprintf("must have %d or more characters", f.MinLen)
	}
	return p, true
}

func (b *Bounds) admit(x float64) bool {
	return (x > b.Min || x == b.Min && !b.OpenMin) &&
		(x < b.Max || x == b.Max && !b.OpenMax) &&
		x <= b.Limit && !math.IsInf(x, 0)
}

func (b *Bounds) refusal(x float64) Problem {
	var rule string
	switch low := x <= b.Min; {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return Problem{Message: notFinite, Limit: true}
	case x > b.Limit && x <= b.Max:
		return Problem{Message: fmt.Sprintf("%s exceeds the limit of %s", figure(x), figure(b.Limit)), Limit: true}
	case !b.OpenMin && !b.OpenMax && !math.IsInf(b.Max-b.Min, 0):
		rule = "from " + figure(b.Min) + " to " + figure(b.Max)
	case low && b.OpenMin:
		rule = "above " + figure(b.Min)
	case low:
		rule = "at least " + figure(b.Min)
	case b.OpenMax:
		rule = "below " + figure(b.Max)
	default:
		rule = "at most " + figure(b.Max)
	}
	return Problem{Message: "must be " + rule + ", not " + figure(x)}
}

const (
	notFinite  = "must be a finite number"
	isRequired = "is required"
)

func figure(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }

func tooManyEntries(path string) Problem {
	return Problem{Field: path, Message: fmt.Sprintf("exceeds the limit of %d entries", MaxEntries), Limit: true}
}

func (g *Group) breach(given uint64) Problem {
	var all, present []string
	for _, m := range g.Members {
		all = append(all, m.path)
		if given&m.bit != 0 {
			present = append(present, m.path)
		}
	}
	if present == nil {
		return Problem{Field: all[0], Message: "one of " + either(all) + " is required", group: g}
	}
	return Problem{Field: present[1], Message: "clashes with " + present[0] + ": give only one of " + either(all), group: g}
}
