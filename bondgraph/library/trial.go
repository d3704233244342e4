package library

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// try flattens a model with one instance of each component, so that a library is
// held to the very rules of a model, and as a whole to the limits of one.
//
// A name that a component does not define is only warned of, since the model in
// which it is placed may define it.
func (k *checker) try() (warnings []string, err error) {
	all := make([]bondgraph.Component, len(k.order))
	for n, i := range k.order {
		all[n] = closed(k.components[i])
	}
	m, strict := k.flatten(all, nil)
	switch {
	case strict == nil:
		return m.Warnings, nil
	case isPastLimit(strict):
		return nil, within(k.path, strict)
	}
	outer := k.outerNames()
	m, err = k.flatten(all, outer)
	if err == nil {
		i, cause := k.culprit(all, nil, strict)
		return append(m.Warnings, fmt.Sprintf("%s works only in a model that defines the names that it lacks. %v", k.at(i), cause)), nil
	}
	return nil, k.locate(k.culprit(all, outer, err))
}

func (k *checker) flatten(components []bondgraph.Component, outer bondgraph.Params) (*bondgraph.Model, error) {
	root := bondgraph.System{Declarations: bondgraph.Declarations{Parameters: outer}}
	for _, c := range components {
		root.Elements = append(root.Elements, bondgraph.Element{ID: c.ID, Type: bondgraph.Subsystem, ComponentID: c.ID})
	}
	d := bondgraph.Document{Components: components, Systems: []bondgraph.System{root}}
	return d.Flatten(k.limits)
}

// culprit finds by bisection the first component with which a trial fails, given how it fails with all.
func (k *checker) culprit(all []bondgraph.Component, outer bondgraph.Params, cause error) (int, error) {
	n := sort.Search(len(all)-1, func(n int) bool {
		_, err := k.flatten(all[:n+1], outer)
		if err != nil {
			cause = err
		}
		return err != nil
	})
	return k.order[n], cause
}

// outerNames declares each name that a formula may be taking from outside its component.
func (k *checker) outerNames() (outer bondgraph.Params) {
	seen := map[string]bool{}
	for i := range k.components {
		for f := range authoring.Formulas(&k.components[i]) {
			_, names, _ := f.Read(k.limits) // locate reports the syntax
			for _, name := range names {
				if !seen[name.Name] {
					seen[name.Name] = true
					outer = append(outer, bondgraph.Param{Key: name.Name, Value: jsontext.Value("1")})
				}
			}
		}
	}
	return outer
}

// locate narrows the failure of a component down to a field, where one is to blame.
func (k *checker) locate(i int, cause error) error {
	c := &k.components[i]
	for f := range authoring.Formulas(c) {
		if e := f.Element; e != nil && e.Type != bondgraph.Subsystem && !slices.Contains(e.Type.Keys(), f.Key) {
			continue // it may be a mere note
		}
		if text, _, err := f.Read(k.limits); err != nil {
			return fault(k.at(i)+"."+f.Path(), "%.120q cannot be read: %v", text, err)
		}
	}
	for n, e := range c.Elements {
		keys := e.Type.Keys()
		if keys != nil && !slices.ContainsFunc(e.Params, func(p bondgraph.Param) bool {
			return p.Key == "equation" || slices.Contains(e.Type.Aliases(keys[0]), p.Key)
		}) {
			return missing(fmt.Sprintf("%s.innerElements[%d].params", k.at(i), n), keys[0])
		}
	}
	return within(k.at(i), cause)
}

// closed returns a component that is complete with its ports open: where a port
// leads straight to an element that awaits a bond, a junction supplies one.
func closed(c bondgraph.Component) bondgraph.Component {
	types, in, out := map[string]bondgraph.Type{}, map[string]bool{}, map[string]bool{}
	for _, e := range c.Elements {
		types[e.ID] = e.Type
	}
	for _, b := range c.Bonds {
		out[b.From], in[b.To] = true, true
	}
	c.Elements, c.Bonds, c.PortMap = slices.Clip(c.Elements), slices.Clip(c.Bonds), maps.Clone(c.PortMap)
	for _, port := range c.Ports {
		id := c.PortMap[port.ID].ElementID
		if types[id].Keys() == nil {
			continue
		}
		stub := "\x00" + port.ID
		c.Elements = append(c.Elements, bondgraph.Element{ID: stub, Type: bondgraph.Zero, Label: port.ID})
		c.PortMap[port.ID] = bondgraph.PortTarget{ElementID: stub}
		switch {
		case types[id].IsOnePort() && (in[id] || out[id]):
		case !in[id]:
			c.Bonds, in[id] = append(c.Bonds, bondgraph.Bond{From: stub, To: id}), true
		case !out[id]:
			c.Bonds, out[id] = append(c.Bonds, bondgraph.Bond{From: id, To: stub}), true
		}
	}
	return c
}
