package edit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// Connect adds a bond.
type Connect struct {
	From         string `json:"fromElementId" check:"required" doc:"Id of the element that positive power leaves."`
	FromPort     string `json:"fromPortId,omitzero" doc:"Its port. Needed at a subsystem that has several."`
	To           string `json:"toElementId" check:"required" doc:"Id of the element that positive power enters."`
	ToPort       string `json:"toPortId,omitzero" doc:"Its port. Needed at a subsystem that has several."`
	CausalStroke string `json:"causalStroke,omitzero" check:"enum=none|from|to" doc:"The end that should receive the effort. A preference, never binding."`
	ID           string `json:"id,omitzero" doc:"The bond's id. Default: a new one, such as b1."`
}

func (c Connect) apply(w *draft) error {
	from, fromErr := w.end(c.From, &c.FromPort, false)
	to, toErr := w.end(c.To, &c.ToPort, true)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if from == to && (from.Type != bondgraph.Subsystem || c.FromPort == c.ToPort) {
		return authoring.Invalid("A bond cannot join %.120q to itself.", c.From)
	}
	if w.root.present(bondPart, w.root.bondsByID[c.ID]) != nil {
		return authoring.Invalid("A bond already has the id %.120q. Choose another, or leave it out.", c.ID)
	}
	b := bondgraph.Bond{ID: cmp.Or(c.ID, w.root.nextBondID()), From: c.From, FromPort: c.FromPort, To: c.To, ToPort: c.ToPort, CausalStroke: c.CausalStroke}
	w.created = append(w.created, b.ID)
	i := len(w.root.Bonds)
	return w.change([]part{{bondPart, i}}, func() {
		w.root.Bonds = append(w.root.Bonds, b)
		w.root.indexBond(i)
	})
}

// end checks that an element can take another bond, and supplies a subsystem's only port.
func (w *draft) end(id string, port *string, inward bool) (*bondgraph.Element, error) {
	e, err := w.element(id)
	if err != nil {
		return nil, err
	}
	if e.Type == bondgraph.Subsystem {
		return e, w.checkPort(e, port)
	}
	if *port != "" && len(e.Ports) > 0 && !slices.ContainsFunc(e.Ports, func(p bondgraph.Port) bool { return p.ID == *port }) {
		var ports []string
		for _, p := range e.Ports {
			ports = append(ports, p.ID)
		}
		return nil, noPort(e, *port, ports)
	}
	if e.Type.IsJunction() {
		return e, nil
	}
	for _, p := range w.root.present(bondPart, w.root.bondsAt[id]) {
		switch b := &w.root.Bonds[p.index]; {
		case e.Type.IsOnePort():
			return nil, authoring.Invalid("%s %.120q takes one bond, and has %.120q. Disconnect that first, or join the two in a 0- or 1-junction.", e.Type, id, b.ID)
		case inward == (b.To == id):
			return nil, authoring.Invalid("%s %.120q takes one bond in and one out, and %.120q already points that way. Disconnect that first, or reverse the new one.", e.Type, id, b.ID)
		}
	}
	return e, nil
}

func (w *draft) checkPort(instance *bondgraph.Element, port *string) error {
	c, err := w.definition(instance)
	if err != nil {
		return err
	}
	if _, ok := c.PortMap[*port]; ok {
		return nil
	}
	switch ports := slices.Sorted(maps.Keys(c.PortMap)); {
	case *port != "":
		return noPort(instance, *port, ports)
	case len(ports) != 1:
		return authoring.Invalid("A bond at subsystem %.120q needs a port. %s", instance.ID, authoring.Choices("", ports))
	default:
		*port = ports[0]
		return nil
	}
}

func noPort(e *bondgraph.Element, port string, ports []string) error {
	return authoring.Invalid("Element %.120q has no port %.120q. %s", e.ID, port, authoring.Choices(port, ports))
}

// Disconnect removes a bond, given by its id or by its ends.
type Disconnect struct {
	BondID string `json:"bondId,omitzero" doc:"The bond's id."`
	From   string `json:"fromElementId,omitzero" doc:"With toElementId, in place of bondId: the only bond from this element to that."`
	To     string `json:"toElementId,omitzero" doc:"With fromElementId, in place of bondId."`
}

func (d Disconnect) apply(w *draft) error {
	if d.BondID == "" && (d.From == "" || d.To == "") {
		return authoring.Invalid("Give a bondId, or both fromElementId and toElementId.")
	}
	candidates := w.root.bondsByID[d.BondID]
	if d.BondID == "" {
		candidates = slices.MinFunc([][]int{w.root.bondsAt[d.From], w.root.bondsAt[d.To]}, func(a, b []int) int { return len(a) - len(b) })
	}
	found := slices.DeleteFunc(w.root.present(bondPart, candidates), func(p part) bool {
		b := &w.root.Bonds[p.index]
		return cmp.Or(d.From, b.From) != b.From || cmp.Or(d.To, b.To) != b.To
	})
	switch {
	case len(found) == 0 && d.From == "" && d.To == "":
		var ids []string
		for _, b := range w.root.current().Bonds {
			if b.ID != "" {
				ids = append(ids, b.ID)
			}
		}
		return authoring.Invalid("No bond has the id %.120q. %s", d.BondID, authoring.Choices(d.BondID, ids))
	case len(found) == 0:
		return authoring.Invalid("No such bond runs from %.120q to %.120q.", d.From, d.To)
	case len(found) > 1:
		return authoring.Invalid("More than one bond fits. Give its bondId, and its ends too if bonds share that id.")
	}
	return w.change(found, func() { w.root.remove(found[0]) })
}
