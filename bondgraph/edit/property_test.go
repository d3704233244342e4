package edit_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/edit"
	"github.com/coilworks/coilworks/bondgraph/expr"
)

// These clash with each other, with suffixes, with bonds and with the insides of instances.
var labels = []string{"A", "A", "A_2", "A B", "B", "0", "0", "1", "0_A", "0_0", "A_Room", "A_air", "Ω"}

type chance struct{ *rand.Rand }

func pick[T any](r chance, from ...T) T { return from[r.IntN(len(from))] }

// branch adds an element, and bonds it to one of the junctions.
func (r chance) branch(id string, junctions []string) []edit.Edit {
	add := pick(r,
		edit.AddElement{Type: bondgraph.R, Params: []byte(`{"resistance": 1}`)},
		edit.AddElement{Type: bondgraph.C, Params: []byte(`{"capacitance": 1}`)},
		edit.AddElement{Type: bondgraph.I, Params: []byte(`{"mass": 1}`)},
		edit.AddElement{ComponentID: "thermal-zone"},
		edit.AddElement{ComponentID: "pi-controller"})
	add.ID, add.Label = id, pick(r, labels...)
	port := map[string]string{"thermal-zone": "air", "pi-controller": "in"}[add.ComponentID]
	return []edit.Edit{add, edit.Connect{From: pick(r, junctions...), To: id, ToPort: port}}
}

var junctions = []string{"j0", "j1", "j2"}

// model has parameters that watch some of its symbols.
func (r chance) model(t *testing.T) *bondgraph.Document {
	t.Helper()
	var edits []edit.Edit
	for i, id := range junctions {
		edits = append(edits, edit.AddElement{ID: id, Type: bondgraph.Zero, Label: pick(r, "0", "0", "A")})
		if i > 0 {
			edits = append(edits, edit.Connect{From: junctions[i-1], To: id})
		}
	}
	for i := range 8 {
		edits = append(edits, r.branch(fmt.Sprint("n", i), junctions)...)
	}
	d := must(t, parse(t, empty), edits...)
	m, err := d.Flatten(limits)
	require.NoError(t, err)
	edits = nil
	for i, s := range m.Symbols {
		if (s.Kind != bondgraph.ParameterSymbol || s.Element == bondgraph.None && s.Key != "initial") && r.IntN(8) == 0 {
			edits = append(edits, edit.SetParameter{Key: fmt.Sprint("watch", i), Value: fmt.Appendf(nil, `"2 * %s"`, s.Name)})
		}
	}
	return must(t, d, edits...)
}

func must(t *testing.T, d *bondgraph.Document, edits ...edit.Edit) *bondgraph.Document {
	t.Helper()
	result, err := edit.Apply(t.Context(), d, limits, edits...)
	require.NoError(t, err)
	return result.Document
}

// meanings says what each watching parameter refers to, by the ids that flattening gives.
func meanings(m *bondgraph.Model) map[string]string {
	bonds := map[int]string{}
	for _, b := range m.Bonds {
		bonds[b.Effort], bonds[b.Flow] = "effort of "+b.ID, "flow of "+b.ID
	}
	var describe func(int) string
	describe = func(i int) (text string) {
		switch s := m.Symbols[i]; {
		case s.Kind == bondgraph.BondSymbol:
			return bonds[i]
		case s.Kind == bondgraph.ParameterSymbol:
			return s.OwnerID + "." + s.Key
		case s.Element != bondgraph.None:
			return s.Name[:1] + " of " + m.Elements[s.Element].ID
		case s.Kind == bondgraph.StateSymbol:
			return "state with " + describe(s.Initial)
		default:
			s.Value.Names(func(n *expr.Node) { text += " " + describe(n.Ref) })
			return "signal of" + text
		}
	}
	all := map[string]string{}
	for _, s := range m.Symbols {
		if strings.HasPrefix(s.Key, "watch") {
			s.Value.Names(func(n *expr.Node) { all[s.Key] = describe(n.Ref) })
		}
	}
	return all
}

func TestNoEditChangesWhatAnExpressionMeans(t *testing.T) {
	respelt := 0
	for seed := range uint64(60) {
		r := chance{rand.New(rand.NewPCG(seed, 1))}
		d := r.model(t)
		m, err := d.Flatten(limits)
		require.NoError(t, err)
		want := meanings(m)
		for step := range 10 {
			root := d.Systems[0]
			id := pick(r, root.Elements...).ID
			edits := pick(r,
				[]edit.Edit{edit.RenameElement{ElementID: id, Label: pick(r, labels...)}},
				r.branch(fmt.Sprint("added", step), junctions),
				[]edit.Edit{edit.Connect{From: "j0", To: pick(r, "j1", "j2")}},
				[]edit.Edit{edit.Disconnect{BondID: pick(r, root.Bonds...).ID}},
				[]edit.Edit{edit.RemoveElement{ElementID: id}})
			result, err := edit.Apply(t.Context(), d, limits, edits...)
			if err != nil || result.Warnings != nil {
				switch edits[0].(type) {
				case edit.RemoveElement, edit.Disconnect: // what it took away was in use
					continue
				}
				require.Failf(t, "a sound edit failed", "seed %d: %+v: %v %v", seed, edits, err, result)
			}
			if gone, ok := edits[0].(edit.RemoveElement); ok && gone.ElementID[0] == 'j' {
				continue
			}
			if marshal(t, root.Parameters) != marshal(t, result.Document.Systems[0].Parameters) {
				respelt++
			}
			d = parse(t, marshal(t, result))
			m, err := d.Flatten(limits)
			require.NoError(t, err)
			require.Equal(t, want, meanings(m), "seed %d: %+v", seed, edits)
		}
	}
	assert.Greater(t, respelt, 60)
}

func TestAnEditAndItsInverseRestoreTheDocument(t *testing.T) {
	for seed := range uint64(40) {
		r := chance{rand.New(rand.NewPCG(seed, 2))}
		d := r.model(t)
		e := pick(r, d.Systems[0].Elements...)
		for _, pair := range [][2]edit.Edit{
			{edit.RenameElement{ElementID: e.ID, Label: pick(r, labels...)}, edit.RenameElement{ElementID: e.ID, Label: e.Label}},
			{edit.AddElement{ID: "new", Type: bondgraph.C, Label: pick(r, labels...)}, edit.RemoveElement{ElementID: "new"}},
			{edit.Connect{ID: "new", From: "j0", To: "j1"}, edit.Disconnect{BondID: "new"}},
			{edit.SetParameter{ElementID: e.ID, Key: "domain", Value: []byte(`"fluid"`)}, edit.SetParameter{ElementID: e.ID, Key: "domain", Unset: true}},
		} {
			want, between := marshal(t, d), marshal(t, must(t, d, pair[0]))
			require.Equal(t, want, marshal(t, must(t, parse(t, between), pair[1])), "seed %d: %+v", seed, pair)
			require.Equal(t, want, marshal(t, must(t, d, pair[:]...)), "seed %d: %+v", seed, pair)
		}
	}
}

// A list keeps its indices and its ledger of names from edit to edit, where single edits start afresh.
func TestAListDoesWhatItsEditsDoOneByOne(t *testing.T) {
	unplaced := regexp.MustCompile(`"[xy]":[^,]*,`)
	for seed := range uint64(15) {
		r := chance{rand.New(rand.NewPCG(seed, 3))}
		start := r.model(t)
		d, list := start, []edit.Edit{}
		for step := range 40 {
			root, name := d.Root(), fmt.Sprint("new", step)
			id, mention := pick(r, root.Elements...).ID, fmt.Appendf(nil, `"e_%s + f_0_%[1]s"`, expr.Identifier(pick(r, labels...)))
			newest, branch := root.Elements[len(root.Elements)-1].ID, r.branch(name, junctions)
			bond := branch[1].(edit.Connect)
			bond.ID = name
			edits := pick(r,
				[]edit.Edit{edit.RenameElement{ElementID: id, Label: pick(r, labels...)}},
				[]edit.Edit{edit.RenameElement{ElementID: id, Label: pick(r, labels...)}},
				[]edit.Edit{branch[0], bond},
				[]edit.Edit{edit.Connect{ID: name, From: "j0", To: pick(r, "j1", "j2")}},
				[]edit.Edit{edit.Disconnect{From: pick(r, junctions...), To: id}},
				[]edit.Edit{edit.RemoveElement{ElementID: id}},
				[]edit.Edit{edit.AddElement{Type: bondgraph.R}, edit.AddElement{Type: bondgraph.R, Label: pick(r, "", "R7")}},
				[]edit.Edit{edit.RemoveElement{ElementID: newest}, edit.AddElement{Type: bondgraph.R}},
				[]edit.Edit{edit.RenameElement{ElementID: newest, Label: pick(r, "R9", "A")}},
				[]edit.Edit{edit.Connect{From: "j0", To: "j1"}},
				[]edit.Edit{edit.Disconnect{BondID: root.Bonds[len(root.Bonds)-1].ID}},
				[]edit.Edit{edit.SetParameter{Key: pick(r, name, "e_A_3", "A_volume"), Value: mention}},
				[]edit.Edit{edit.SetParameter{Key: pick(r, root.Parameters...).Key, Unset: true}},
				[]edit.Edit{edit.SetParameter{ElementID: id, Key: pick(r, "resistance", "q0", "e0", "volume"), Value: mention}})
			one, err := &edit.Result{Document: d}, error(nil)
			for i := 0; i < len(edits) && err == nil; i++ {
				one, err = edit.Apply(t.Context(), one.Document, limits, edits[i])
			}
			whole, wholeErr := edit.Apply(t.Context(), start, limits, slices.Concat(list, edits)...)
			if err != nil {
				require.Error(t, wholeErr, "seed %d: %+v: %v", seed, edits, err)
				continue
			}
			require.NoError(t, wholeErr, "seed %d: %+v", seed, edits)
			require.Equal(t, unplaced.ReplaceAllString(marshal(t, one.Document.Root()), ""), unplaced.ReplaceAllString(marshal(t, whole.Document.Root()), ""), "seed %d: %+v", seed, edits)
			if d, list = one.Document, append(list, edits...); len(d.Root().Parameters) == 0 || len(d.Root().Bonds) == 0 {
				break
			}
		}
	}
}
