package design

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
)

// A catalogue finds quantities by their dotted paths, in any units and letter case.
type catalogue[T any] map[string]entry[T]

type entry[T any] struct {
	name, path string // as it is spelt in its unit, and in SI
	unit       units.Unit
	item       T
}

func (c catalogue[T]) add(terms *units.Terms, path string, item T) {
	for _, name := range terms.Spellings(path) {
		unit, _ := terms.Match(path, name)
		c[strings.ToLower(name)] = entry[T]{name, path, unit, item}
	}
}

func (c catalogue[T]) find(name string) (entry[T], bool) {
	e, ok := c[strings.ToLower(strings.Join(strings.Fields(name), ""))]
	return e, ok
}

// likely lists what an unknown name may have been meant for: the same name in
// its group, the same quantity with its unit, or else a name spelt much like it.
func (c catalogue[T]) likely(name string) []string {
	const longestName = 100
	if len(name) > longestName || strings.TrimSpace(name) == "" {
		return nil
	}
	var all, likely []string
	lower := strings.ToLower(strings.TrimSpace(name))
	for _, key := range slices.Sorted(maps.Keys(c)) {
		e := c[key]
		all = append(all, e.name)
		quantity, _ := input.SplitUnit(e.path)
		if strings.HasSuffix(key, "."+lower) || strings.Contains(lower, ".") && strings.EqualFold(quantity, lower) {
			likely = append(likely, e.name)
		}
	}
	if near := input.Suggest(name, all); likely == nil && near != "" {
		return []string{near}
	}
	return likely
}

// resembles reports a name that would be unsafe to take for a label. A plain word must be a field's very name.
func (c catalogue[T]) resembles(name string) bool {
	likely := c.likely(name)
	return likely != nil && (strings.ContainsAny(name, "_. ") || strings.HasSuffix(strings.ToLower(likely[0]), "."+strings.ToLower(name)))
}

// unknown words a name that is not in the catalogue.
func (c catalogue[T]) unknown(name, message string) string {
	return suggesting(message, c.likely(name))
}

func suggesting(message string, likely []string) string {
	if likely != nil {
		return message + "; did you mean " + strings.Join(likely, " or ") + "?"
	}
	return message
}

func inputsOf(m modules.Module, terms *units.Terms) catalogue[*input.Field] {
	inputs := catalogue[*input.Field]{}
	var add func(plan *input.Plan, prefix string)
	add = func(plan *input.Plan, prefix string) {
		for _, f := range plan.Fields {
			if f.Kind == input.Struct && !f.List {
				add(f.Plan, prefix+f.Name+".")
			} else {
				inputs.add(terms, prefix+f.Name, f)
			}
		}
	}
	add(input.PlanOf(m.Input), "")
	return inputs
}

// A column is an input that changes from row to row.
type column struct {
	entry[*input.Field]
	// displaces holds its own path, and those of the inputs that cannot go with it.
	displaces []string
}

func newColumn(e entry[*input.Field]) column {
	c := column{e, []string{e.path}}
	if e.item.Group != nil {
		for _, rival := range e.item.Group.Members {
			c.displaces = append(c.displaces, strings.TrimSuffix(e.path, e.item.Name)+rival.Name)
		}
	}
	if e.path == "circuitry.circuits" {
		c.displaces = append(c.displaces, "circuitry.to")
	}
	return c
}

func (c column) replaces(path string) bool { return slices.Contains(c.displaces, path) }

// vary makes columns of the named inputs, and takes what they replace out of the case.
func (s *series) vary(names []string) (faults []excoil.Detail) {
	for _, name := range names {
		e, known := s.inputs.find(name)
		twin := slices.IndexFunc(s.columns, func(c column) bool { return c.path == e.path })
		switch {
		case len(faults) == mostFaults:
		case !known:
			faults = append(faults, columnFault(name, s.inputs.unknown(name, "is not an input of "+s.base.module)))
		case twin >= 0:
			faults = append(faults, columnFault(name, "is given as "+s.columns[twin].name+" too: give only one of them"))
		default:
			c := newColumn(e)
			s.base.terms.Note(e.path, e.unit)
			s.base = s.base.without(c.displaces...)
			s.columns = append(s.columns, c)
		}
	}
	return faults
}

// fill returns the case with one row's cells. A gap in the data never takes a
// value from elsewhere: a cell may be empty only beside one that replaces it.
func (s *series) fill(cells []any) (draft, error) {
	d := s.base
	var faults []excoil.Detail
	for i, c := range s.columns {
		x, isNumber := numberOf(cells[i])
		switch {
		case isNumber && (math.IsNaN(x) || math.IsInf(c.unit.ToSI(x), 0)):
			faults = append(faults, excoil.Detail{Field: c.name, Message: "must be a finite number"})
		case isNumber:
			d = d.with(c.path, c.unit.ToSI(x))
		case cells[i] != nil:
			d = d.with(c.path, cells[i])
		case !s.standsIn(c, cells):
			faults = append(faults, excoil.Detail{Field: c.name, Message: "is empty"})
		}
	}
	if faults != nil {
		return d, excoil.NewError(excoil.InvalidInput, faults...)
	}
	return d, nil
}

func (s *series) standsIn(empty column, cells []any) bool {
	for i, c := range s.columns {
		if cells[i] != nil && c.replaces(empty.path) {
			return true
		}
	}
	return false
}
