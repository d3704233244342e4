package library

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A checker finds the faults of form and of reference, each at its path.
type checker struct {
	components []bondgraph.Component
	path       string
	limits     bondgraph.Limits
	byID       map[string]int
	open, done map[int]bool
	order      []int // each component after those that it is made of
}

func (l *Library) check(path string, limits bondgraph.Limits) (err error) {
	k := checker{
		components: l.BGIF.Components, path: path, limits: limits.OrDefault(),
		byID: map[string]int{}, open: map[int]bool{}, done: map[int]bool{},
	}
	for i, c := range k.components {
		switch first, taken := k.byID[c.ID]; {
		case c.ID == "":
			return missing(k.at(i), "id")
		case taken:
			return fault(k.at(i)+".id", "%.120q is also the id of components[%d]", c.ID, first)
		case c.Ports == nil:
			return missing(k.at(i), "ports")
		case c.Elements == nil:
			return missing(k.at(i), "innerElements")
		case c.PortMap == nil && len(c.Ports) > 0:
			return missing(k.at(i), "portMap")
		}
		k.byID[c.ID] = i
	}
	for i := range k.components {
		if err := k.component(i); err != nil {
			return err
		}
	}
	l.Warnings, err = k.try()
	return err
}

func (k *checker) at(i int) string { return fmt.Sprintf("%s[%d]", k.path, i) }

func (k *checker) component(i int) error {
	if k.done[i] {
		return nil
	}
	if len(k.open) == k.limits.Depth {
		return bondgraph.Errorf(bondgraph.PastLimit, "%s: subsystems are nested past the limit of %d levels", k.at(i), k.limits.Depth)
	}
	k.open[i] = true
	c, path := &k.components[i], k.at(i)
	elements := make(map[string]*bondgraph.Element, len(c.Elements))
	for n := range c.Elements {
		e, at := &c.Elements[n], fmt.Sprintf("%s.innerElements[%d]", path, n)
		if elements[e.ID] != nil {
			return fault(at+".id", "%.120q is used twice", e.ID)
		}
		if err := k.element(e, at); err != nil {
			return err
		}
		elements[e.ID] = e
	}
	for n, b := range c.Bonds {
		at := fmt.Sprintf("%s.innerBonds[%d]", path, n)
		if err := cmp.Or(k.end(elements, at, "fromElementId", b.From, "fromPortId", b.FromPort), k.end(elements, at, "toElementId", b.To, "toPortId", b.ToPort)); err != nil {
			return err
		}
		if strokes := []string{"none", "from", "to"}; b.CausalStroke != "" && !slices.Contains(strokes, b.CausalStroke) {
			return fault(at+".causalStroke", "unknown stroke %.40q. %s", b.CausalStroke, authoring.Choices(b.CausalStroke, strokes))
		}
	}
	delete(k.open, i)
	k.done[i], k.order = true, append(k.order, i)
	return k.ports(c, elements, path)
}

func (k *checker) element(e *bondgraph.Element, path string) error {
	switch inner, found := k.byID[e.ComponentID]; {
	case e.ID == "":
		return missing(path, "id")
	case e.Type == "":
		return missing(path, "type")
	case e.Type.IsJunction() || e.Type.Keys() != nil:
		return nil
	case e.Type != bondgraph.Subsystem:
		return fault(path+".type", "unknown type %.40q. Choose from R, C, I, Se, Sf, TF, GY, 0, 1 and subsystem.", e.Type)
	case e.ComponentID == "":
		return missing(path, "componentId")
	case !found:
		return fault(path+".componentId", "the library has no component %.120q. %s", e.ComponentID, authoring.Choices(e.ComponentID, slices.Sorted(maps.Keys(k.byID))))
	case k.open[inner]:
		return fault(path+".componentId", "component %.120q would contain itself", e.ComponentID)
	default:
		return k.component(inner)
	}
}

// end checks where a bond or a port leads.
func (k *checker) end(elements map[string]*bondgraph.Element, path, elementField, elementID, portField, portID string) error {
	e := elements[elementID]
	switch {
	case elementID == "":
		return missing(path, elementField)
	case e == nil:
		return fault(path+"."+elementField, "unknown element id %.120q. %s", elementID, authoring.Choices(elementID, slices.Sorted(maps.Keys(elements))))
	case e.Type != bondgraph.Subsystem:
		return nil
	case portID == "":
		return missing(path, portField)
	}
	ports := k.components[k.byID[e.ComponentID]].PortMap
	if _, ok := ports[portID]; !ok {
		return fault(path+"."+portField, "subsystem %.120q has no port %.120q. %s", elementID, portID, authoring.Choices(portID, slices.Sorted(maps.Keys(ports))))
	}
	return nil
}

func (k *checker) ports(c *bondgraph.Component, elements map[string]*bondgraph.Element, path string) error {
	listed := make(map[string]bool, len(c.Ports))
	for n, p := range c.Ports {
		at := fmt.Sprintf("%s.ports[%d]", path, n)
		switch _, mapped := c.PortMap[p.ID]; {
		case p.ID == "":
			return missing(at, "id")
		case listed[p.ID]:
			return fault(at+".id", "%.120q is used twice", p.ID)
		case !mapped:
			return fault(path+".portMap", "missing an entry for the port %.120q", p.ID)
		}
		listed[p.ID] = true
	}
	for _, id := range slices.Sorted(maps.Keys(c.PortMap)) {
		at, target := fmt.Sprintf("%s.portMap.%.60s", path, id), c.PortMap[id]
		if !listed[id] {
			return fault(at, `the port is not among the "ports"`)
		}
		if err := k.end(elements, at, "elementId", target.ElementID, "portId", target.PortID); err != nil {
			return err
		}
	}
	return nil
}
