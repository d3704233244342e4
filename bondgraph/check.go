package bondgraph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// check returns the root's definition, once its expansion is known to stay
// within the limits and every definition is sound.
func check(d *Document, limits Limits) (*Outline, *definition, error) {
	components := make(map[string]*Component, len(d.Components))
	for i := range d.Components {
		c := &d.Components[i]
		if c.ID == "" {
			return nil, nil, Errorf(Invalid, `components[%d] has no "id".`, i)
		}
		if components[c.ID] = c; len(components) <= i {
			return nil, nil, Errorf(Invalid, "Two components have the id %s.", quote(c.ID))
		}
	}
	outline := NewOutline(func(id string) *Component { return components[id] }, limits)
	root := outline.define(d.Root().Level())
	if err := limits.Admit(root.size); err != nil {
		return nil, nil, err
	}
	all := make([]*definition, 0, len(d.Components)+1)
	for i := range d.Components {
		def := outline.component(d.Components[i].ID)
		if def.ring != nil {
			return nil, nil, Errorf(Invalid, "Component %s contains itself: %.500s. Remove one of these instances.", quote(def.ID), strings.Join(def.ring, " > "))
		}
		if err := limits.Admit(Size{Depth: def.size.Depth + 1}); err != nil {
			return nil, nil, err
		}
		all = append(all, def)
	}
	for _, def := range append(all, root) {
		if err := def.checkElements(components); err != nil {
			return nil, nil, err
		}
		if err := cmp.Or(def.checkBonds(), def.checkPorts(), def.checkDeclarations()); err != nil {
			return nil, nil, err
		}
	}
	return outline, root, nil
}

// where places a message, unless it is about the root.
func (def *definition) where() string {
	if def.ID == "" {
		return ""
	}
	return " in component " + quote(def.ID)
}

func (def *definition) checkElements(components map[string]*Component) error {
	for i := range def.Elements {
		switch e := &def.Elements[i]; {
		case e.ID == "":
			return Errorf(Invalid, `Element %d%s has no "id".`, i+1, def.where())
		case len(def.byID) < len(def.Elements) && def.byID[e.ID] != i:
			return Errorf(Invalid, "Two elements%s have the id %s.", def.where(), quote(e.ID))
		case e.Type == Subsystem && def.children[i] == nil:
			return Errorf(Invalid, `Subsystem %s%s has the componentId %s, which is not among the document's "components".%s`,
				quote(e.ID), def.where(), quote(e.ComponentID), suggest(e.ComponentID, slices.Sorted(maps.Keys(components))))
		case e.Type != Subsystem && !e.Type.IsJunction() && laws[e.Type].constant == nil:
			return Errorf(Invalid, "Element %s%s has the unknown type %s. Choose from R, C, I, Se, Sf, TF, GY, 0, 1 and subsystem; any of them is modulated by giving an expression for its param.",
				quote(e.ID), def.where(), quote(string(e.Type)))
		}
	}
	return nil
}

func (def *definition) checkBonds() error {
	ids := make(map[string]bool, len(def.Bonds))
	for i := range def.Bonds {
		b := &def.Bonds[i]
		if err := cmp.Or(def.checkEnd("bond", def.ends[i][0], b.From, b.FromPort), def.checkEnd("bond", def.ends[i][1], b.To, b.ToPort)); err != nil {
			return err
		}
		switch {
		case b.ID != "" && ids[b.ID]:
			return Errorf(Invalid, "Two bonds%s have the id %s.", def.where(), quote(b.ID))
		case !slices.Contains([]string{"", "none", "from", "to"}, b.CausalStroke):
			return Errorf(Invalid, "Bond %s%s has the causalStroke %s. Choose from none, from and to.", quote(b.ID), def.where(), quote(b.CausalStroke))
		}
		ids[b.ID] = true
	}
	return nil
}

// checkEnd checks where a bond or a port leads.
func (def *definition) checkEnd(what string, i int, elementID, portID string) error {
	if i == None {
		return Errorf(Invalid, "%s references unknown element id %s%s", what, quote(elementID), def.where())
	}
	child := def.children[i]
	if child == nil {
		return nil
	}
	if _, ok := child.PortMap[portID]; ok {
		return nil
	}
	ports := strings.Join(slices.Sorted(maps.Keys(child.PortMap)), ", ")
	if portID == "" {
		return Errorf(Invalid, "A %s%s meets subsystem %s without naming a port. Its ports are: %.500s.", what, def.where(), quote(elementID), ports)
	}
	return Errorf(Invalid, "A %s%s meets subsystem %s at port %s, which is not in its portMap. Its ports are: %.500s.", what, def.where(), quote(elementID), quote(portID), ports)
}

func (def *definition) checkPorts() error {
	for _, port := range slices.Sorted(maps.Keys(def.PortMap)) {
		target := def.PortMap[port]
		if err := def.checkEnd("portMap entry", def.element(target.ElementID), target.ElementID, target.PortID); err != nil {
			return err
		}
	}
	return nil
}

func (def *definition) checkDeclarations() error {
	for _, s := range def.States {
		if s.Der == nil {
			return Errorf(Invalid, `State %s%s needs "der", its rate of change.`, quote(s.Name), def.where())
		}
	}
	names := def.declarations()
	slices.Sort(names)
	for i, name := range names {
		switch {
		case !expr.IsName(name):
			return Errorf(Invalid, `%s%s cannot name a parameter, signal or state. Use letters, digits and "_", with no digit first; t and PI are taken.`, quote(name), def.where())
		case i > 0 && name == names[i-1]:
			return Errorf(Invalid, "The name %s is declared twice%s among the parameters, signals and states.", quote(name), def.where())
		}
	}
	return nil
}
