package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A reach says where the search for a name ends. It can differ among the instances of a component.
type reach uint8

const (
	toRoot reach = 1 << iota // among the model's names
	nearer
)

type use struct {
	level *bondgraph.Component
	name  string
}

func (c *carrier) reaches(level *bondgraph.Component, f authoring.Formula, name string) reach {
	if f.IsEquation() && c.isOwnParam(f, name) {
		return nearer
	}
	return c.outward(level, name)
}

func (c *carrier) outward(level *bondgraph.Component, name string) reach {
	if level == c.root.Component {
		if _, declared := c.root.declaredAt[name]; declared {
			return nearer
		}
		return toRoot
	}
	r, known := c.reach[use{level, name}]
	switch {
	case known:
	case c.isLocal(level, name):
		r = nearer
	default:
		c.reach[use{level, name}] = 0 // ends a ring of components
		if c.root.instances[level.ID] > 0 {
			r = c.outward(c.root.Component, name)
		}
		for _, parent := range c.parentsOf(level.ID) {
			r |= c.outward(parent, name)
		}
	}
	c.reach[use{level, name}] = r
	return r
}

func (w *draft) parentsOf(id string) []*bondgraph.Component {
	if w.parents == nil {
		w.parents = map[string][]*bondgraph.Component{}
		for _, level := range w.components {
			for i := range level.Elements {
				e := &level.Elements[i]
				if held := w.parents[e.ComponentID]; e.Type == bondgraph.Subsystem && (held == nil || held[len(held)-1] != level) {
					w.parents[e.ComponentID] = append(held, level)
				}
			}
		}
	}
	return w.parents[id]
}

func (c *carrier) isLocal(level *bondgraph.Component, name string) bool {
	local, err := c.outline.Holds(level.ID, name)
	c.err = cmp.Or(c.err, err)
	return local
}

func (c *carrier) isOwnParam(f authoring.Formula, name string) bool {
	owner, key, _, err := c.follow(f.Element, f.Key)
	return err == nil && owner.Type != bondgraph.Subsystem &&
		(owner.Params.Get(name) != nil || f.Element.Params.Get(strings.TrimSuffix(f.Key, key)+name) != nil)
}

// hasFallback reports whether a param finds a name that the model lacks: in its
// element, or in the instance that it overrides.
func (c *carrier) hasFallback(f authoring.Formula, name string) bool {
	if f.Element == nil {
		return false
	}
	_, _, passed, _ := c.follow(f.Element, f.Key) // an unknown component has no names
	return c.isOwnParam(f, name) || slices.ContainsFunc(passed, func(level *bondgraph.Component) bool { return c.isLocal(level, name) })
}
