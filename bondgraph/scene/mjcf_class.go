package scene

import (
	"cmp"
	"slices"
)

// A class is the defaults of a <default>: for each tag, its elements from the outermost class in.
type class map[string][]*element

func (m *mjcfReader) class(e *element, name string, parent *class, depth int) {
	const deepest = 32
	if depth > deepest {
		m.fail(e, "classes are nested past the limit of %d levels.", deepest)
		return
	}
	c := class{}
	for _, tag := range []string{"geom", "joint", "mesh", "material"} {
		if c[tag] = (*parent)[tag]; e.first(tag) != nil {
			outer := c[tag][max(0, len(c[tag])-deepest):] // bounds a file that repeats <default>
			c[tag] = append(slices.Clip(outer), e.first(tag))
		}
	}
	if m.classes[name] = &c; depth == 0 {
		m.classes["main"] = &c
	}
	for _, inner := range e.all("default") {
		m.class(inner, inner.text("class"), &c, depth+1)
	}
}

// classOf returns the class that an attribute names, or else the one in force.
func (m *mjcfReader) classOf(e *element, attribute string, inForce *class) *class {
	name := e.text(attribute)
	if name == "" {
		return inForce
	}
	if m.classes[name] == nil {
		m.fail(e, "the class %.80q is not defined in this file.", name)
	}
	return cmp.Or(m.classes[name], inForce)
}

// layers are an element after its defaults. A later one overrides, number by number.
type layers []*element

func (m *mjcfReader) layers(e *element, inForce *class) layers {
	return append(slices.Clip((*m.classOf(e, "class", inForce))[e.tag]), e)
}

func (l layers) text(name string) (value string) {
	for _, e := range l {
		value = cmp.Or(e.text(name), value)
	}
	return value
}

func (m *mjcfReader) fill(l layers, name string, into []float64, least int) (given bool) {
	for _, e := range l {
		given = m.numbers(e, name, into, least) || given
	}
	return given
}
