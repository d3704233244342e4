package bondgraph_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
)

func instance(label, component string) bondgraph.Element {
	return bondgraph.Element{ID: fmt.Sprint(label, ":", component), Label: label, Type: bondgraph.Subsystem, ComponentID: component}
}

// level is a sketch with some instances after its elements.
func level(id, text string, instances ...bondgraph.Element) bondgraph.Component {
	c := sketch.Document(text).Root().Level()
	c.ID, c.Elements = id, append(c.Elements, instances...)
	return *c
}

func document(root bondgraph.Component, components ...bondgraph.Component) *bondgraph.Document {
	return &bondgraph.Document{Components: components, Systems: []bondgraph.System{{Elements: root.Elements, Bonds: root.Bonds, Declarations: root.Declarations}}}
}

func flatten(t *testing.T, d *bondgraph.Document) *bondgraph.Model {
	t.Helper()
	m, err := d.Flatten(bondgraph.Limits{})
	require.NoError(t, err)
	return m
}

func signal(t *testing.T, m *bondgraph.Model, name string) string {
	t.Helper()
	i, err := m.Variable(name)
	require.NoError(t, err)
	return m.Symbols[i].Value.String()
}

func outlineOf(d *bondgraph.Document, limits bondgraph.Limits) *bondgraph.Outline {
	return bondgraph.NewOutline(func(id string) *bondgraph.Component {
		if i := slices.IndexFunc(d.Components, func(c bondgraph.Component) bool { return c.ID == id }); i >= 0 {
			return &d.Components[i]
		}
		return nil
	}, limits)
}

func TestAClashGoesToOnePortsThenSignalsThenBondsThenParameters(t *testing.T) {
	for text, want := range map[string][]bondgraph.SymbolKind{
		"parameter e_A_B=1\n0 A > R B resistance=1\nA > R A_B resistance=1": {bondgraph.PortSymbol, bondgraph.BondSymbol, bondgraph.ParameterSymbol},
		"signal e_A_B=1\n0 A > R B resistance=1\nA > R A_B resistance=1":    {bondgraph.PortSymbol, bondgraph.SignalSymbol, bondgraph.BondSymbol},
	} {
		kinds := map[string]bondgraph.SymbolKind{}
		for _, s := range sketch.Model(t, text).Symbols {
			kinds[s.Name] = s.Kind
		}
		assert.Equal(t, want, []bondgraph.SymbolKind{kinds["e_A_B"], kinds["e_A_B_2"], kinds["e_A_B_3"]})
	}
}

func TestSettleGivesTheFirstFreeSuffix(t *testing.T) {
	var claims []bondgraph.Claim
	for name := range strings.FieldsSeq("a a_3 a a a_2 b") {
		claims = append(claims, bondgraph.Claim{Name: name})
	}
	assert.Equal(t, map[string]int{"a": 0, "a_3": 1, "a_2": 2, "a_4": 3, "a_2_2": 4, "b": 5}, bondgraph.Settle(claims))
}

func TestAnInstanceDoesNotTakeOuterNamesThatLookLikeItsOwn(t *testing.T) {
	const outside = "signal Wall_gain=1\n0 J > C Wall_Mass capacitance=1\n"
	for name, meant := range map[string]string{"gain": "signal gain=2", "e_Mass": "J > C Mass capacitance=1"} {
		wall := level("wall", "signal seen="+name)
		_, err := document(level("", outside, instance("Wall", "wall")), wall).Flatten(bondgraph.Limits{})
		require.ErrorContains(t, err, fmt.Sprintf("unknown name %q", name))
		assert.Equal(t, name, signal(t, flatten(t, document(level("", outside+meant, instance("Wall", "wall")), wall)), "Wall_seen"))
	}
}

func TestTheSymbolsOfParamsAndInitialValuesCannotBeNamed(t *testing.T) {
	const model = "state x der=1\nSe V effort=1 > R Load resistance=2\nSe W effort=%s > R Other resistance=2"
	for _, name := range []string{"x_initial", "R_Load", "E_V"} {
		require.True(t, slices.ContainsFunc(sketch.Model(t, fmt.Sprintf(model, "x")).Symbols, func(s bondgraph.Symbol) bool { return s.Name == name }))
		_, err := sketch.Document(fmt.Sprintf(model, name)).Flatten(bondgraph.Limits{})
		require.ErrorContains(t, err, fmt.Sprintf("unknown name %q", name))
	}
}

func TestTwinInstancesEachSeeTheirOwn(t *testing.T) {
	a, b := instance("Zone", "zone"), instance("Zone", "zone")
	b.ID = "twin"
	m := flatten(t, document(level("", "", a, b),
		level("zone", "signal seen=Wall_heat + Wall_area + e_Wall_J_M + _2nd_area", instance("Wall", "wall"), instance("2nd", "wall")),
		level("wall", "parameter area=1\nsignal heat=q_M\n0 J > C M capacitance=1")))
	assert.Equal(t, "Zone_Wall_heat + Zone_Wall_area + e_Zone_Wall_J_M + Zone_2nd_area", signal(t, m, "Zone_seen"))
	assert.Equal(t, "Zone_Wall_heat_2 + Zone_Wall_area_2 + e_Zone_Wall_J_M_2 + Zone_2nd_area_2", signal(t, m, "Zone_seen_2"))
	assert.Equal(t, "q_Zone_Wall_M_2", signal(t, m, "Zone_Wall_heat_2"))
}

func TestTheNearestNameWins(t *testing.T) {
	inner := instance("In", "inner")
	inner.Params = bondgraph.Params{{Key: "B.effort", Value: []byte(`"k + own"`)}}
	m := flatten(t, document(level("", "parameter k=1\nparameter far=1", inner),
		level("inner", "parameter k=2\nparameter own=2\nSe A effort=k + far; k=3 > R Ra equation=e = k*f; k=4\nSe B effort=0 > R Rb resistance=1")))
	value := func(i int) string { return m.Symbols[m.Elements[i].Constant].Value.String() }
	assert.Equal(t, "In_k + far", value(0), "a param sees its element's params last")
	assert.Equal(t, "k_In_Ra*f_In_Ra", m.Elements[1].Right.String(), "an equation sees them first")
	assert.Equal(t, "k + In_own", value(2), "an override looks where it is written, and then where it leads")
}

func TestAnElementMayUseAnyOfItsParams(t *testing.T) {
	text := "Se V effort=1 > R Load resistance=k300"
	for i := range 301 {
		text += fmt.Sprintf("; k%d=1", i)
	}
	m := sketch.Model(t, text)
	assert.Equal(t, "k300_Load", m.Symbols[m.Elements[1].Constant].Value.String())
}

func TestAnOutlineTakesAnIncompleteGraph(t *testing.T) {
	root := level("", "0 J > I M", instance("A", "ring"), instance("B", "missing"))
	root.Bonds = append(root.Bonds, bondgraph.Bond{From: "J", To: "nowhere"})
	d := document(root, level("ring", "parameter k=1\nR Loss", instance("Again", "ring")))
	outline := outlineOf(d, bondgraph.Limits{})
	size := outline.Size(&root)
	assert.Equal(t, []float64{3, 4, 1}, []float64{size.Elements, size.Others, float64(size.Depth)})
	assert.ElementsMatch(t, strings.Fields("p_M e_M f_M e_J_M f_J_M e_A_Loss f_A_Loss A_k"), slices.Collect(maps.Keys(bondgraph.Settle(outline.Claims(&root)))))
	for name, want := range map[string]bool{"k": true, "e_Loss": true, "q_Loss": false, "e_M": false} {
		holds, err := outline.Holds("ring", name)
		require.NoError(t, err)
		assert.Equal(t, want, holds, name)
	}
}

func ExampleOutline() {
	root := sketch.Document("0 J > C Tank\nJ > R Leak").Root().Level()
	root.Elements[2].Label = "Tank"
	claims := bondgraph.NewOutline(nil, bondgraph.Limits{}).Claims(root)
	fmt.Println(slices.Sorted(maps.Keys(bondgraph.Settle(claims))))
	// Output: [e_J_Tank e_J_Tank_2 e_Tank e_Tank_2 f_J_Tank f_J_Tank_2 f_Tank f_Tank_2 q_Tank]
}
