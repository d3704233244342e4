package bondgraph

import (
	"slices"
)

// resolve finds a name: outward from the scope in which it was written, and then
// from the element that an override reaches. An equation sees its element's own
// variables and params first, and any other param sees them last.
func (b *binder) resolve(name string, in setting) (int, bool) {
	if in.Key == "equation" {
		if symbol, ok := b.own(name); ok {
			return symbol, true
		}
	}
	for s := in.scope; s != nil; s = s.parent {
		if symbol, ok := b.lookUp(s, name); ok {
			return symbol, true
		}
	}
	for s := b.home; s != in.scope; s = s.parent {
		if symbol, ok := b.lookUp(s, name); ok {
			return symbol, true
		}
	}
	return b.own(name)
}

func (b *binder) own(name string) (int, bool) {
	if b.element == None {
		return None, false
	}
	switch e := &b.Elements[b.element]; {
	case name == "e" && e.Type.IsOnePort():
		return e.Effort, true
	case name == "f" && e.Type.IsOnePort():
		return e.Flow, true
	case e.Type.IsStore() && name == e.Type.roles()[:1]:
		return e.State, true
	}
	settings := b.settings[b.element]
	if b.byKey == nil {
		b.byKey = make(map[string]int, len(settings))
		for i, s := range slices.Backward(settings) {
			b.byKey[s.Key] = i
		}
	}
	if i, ok := b.byKey[name]; ok && name != "equation" && !IsPlainText(name) {
		return b.param(settings[i], name), true
	}
	return None, false
}

// lookUp finds a name in one scope. An instance has the names that its component
// would have as the root, so two instances with one label each see their own.
func (f *flattener) lookUp(s *scope, name string) (int, bool) {
	if _, declared := s.declaration(name); s.parent == nil && !declared {
		symbol, ok := f.index[name]
		return symbol, ok && symbol < f.nameable
	}
	c, ok := f.outline.lookUp(s.definition, name)
	if !ok {
		return None, false
	}
	return *f.symbolOf(f.scopes[s.number+int(c.instance)], c), true
}

// visible lists names that an expression in s may use, nearest first.
func (f *flattener) visible(s *scope) (names []string) {
	if s.parent != nil {
		f.outline.namesIn(s.definition)
		for _, c := range s.claimed {
			names = append(names, c.Name)
		}
	}
	for ; s != nil; s = s.parent {
		names = append(names, s.declarations()...)
	}
	for _, i := range f.Variables() {
		names = append(names, f.Symbols[i].Name)
	}
	return append(names, "PI", "t")
}
