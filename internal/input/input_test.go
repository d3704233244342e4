package input_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/input/inputtest"
)

func read(text string) (in inputtest.Coil, lines []string, limit bool) {
	decoded := input.Decode([]byte(text), &in)
	for _, p := range input.Merge(decoded, input.Check(&in)) {
		lines, limit = append(lines, p.String()), limit || p.Limit
	}
	return in, lines, limit
}

func edited(t *testing.T, from, to string) string {
	t.Helper()
	require.Contains(t, inputtest.Valid, from)
	return strings.Replace(inputtest.Valid, from, to, 1)
}

func TestDecodeAgreesWithTheStandardLibrary(t *testing.T) {
	text := edited(t, `"mode": "RATING"`, `"mo\u0064e": "RAT\u0049NG", "target": null, "extra" : {"a": [1]},
		"bands": [1, 2.5], "zones": [{"name": "é\n", "open": false}]`)
	var want inputtest.Coil
	require.NoError(t, json.Unmarshal([]byte(text), &want))
	got, problems, _ := read(text)
	assert.Empty(t, problems)
	assert.Equal(t, want, got)
}

func TestOneMistakeGivesOneProblem(t *testing.T) {
	const mode, rows, rh = `"mode": "RATING"`, `"rows": 4`, `"RH_in": 0.6`
	for _, c := range []struct {
		from, to, want string
		limit          bool
	}{
		{rows, `"rows": null`, "geometry.rows: is required", false},
		{rows, `"rows": 0`, "geometry.rows: must be at least 1, not 0", false},
		{rows, `"rows": 2.5`, "geometry.rows: must be a whole number, not 2.5", false},
		{rows, `"rows": 65`, "geometry.rows: 65 exceeds the limit of 64", true},
		{rows, `"rows": 1e30`, "geometry.rows: 1e+30 exceeds the limit of 64", true},
		{rows, `"rows": "4"`, `geometry.rows: must be a whole number, not the string "4": remove the quotes`, false},
		{rows, `"rows": [4]`, "geometry.rows: must be a whole number, not a list", false},
		{rows, `"rows": 4, "rows": 5`, "geometry.rows: is given more than once", false},
		{rows, rows + `, "tube_od_mm": 9`, "geometry.tube_od_mm: is not a known field; did you mean tube_od_m? Its value must be in m", false},
		{rows, rows + `, "layuot": "inline"`, "geometry.layuot: is not a known field; did you mean layout?", false},
		{rows, rows + `, "T_in_C": 9`, "geometry.T_in_C: is in the wrong place; did you mean air.T_in_C or water.T_in_C?", false},
		{rh, rh + `, "rh_in": 1`, "air.rh_in: is not a known field; did you mean RH_in?", false},
		{rh, `"RH_in": 55`, "air.RH_in: must be from 0 to 1, not 55", false},
		{rh, `"RH_in": 1e999`, "air.RH_in: must be a finite number", true},
		{rh, `"Twb_in_C": true`, "air.Twb_in_C: must be a number, not true", false},
		{rh, `"RH_in": null`, "air.RH_in: one of air.RH_in or air.Twb_in_C is required", false},
		{rh, rh + `, "Twb_in_C": 0`, "air.Twb_in_C: clashes with air.RH_in: give only one of air.RH_in or air.Twb_in_C", false},
		{`"v_face_m_s": 2`, `"v_face_m_s": -0`, "air.v_face_m_s: must be above 0, not -0", false},
		{mode, `"mode": "rating"`, `mode: must be RATING or SIZING, not "rating"; did you mean RATING?`, false},
		{mode, `"mode": ""`, `mode: must be RATING or SIZING, not ""`, false},
		{mode, `"target": {}`, "target.Q_W: one of target.Q_W or target.T_out_C is required", false},
		{mode, `"extra": "{\"a\": 1}"`, "extra: must be an object, not a string that contains JSON: send the JSON itself", false},
		{mode, `"bands": []`, "bands: must have 1 or more entries", false},
		{mode, `"bands": [1, 0]`, "bands[1]: must be above 0, not 0", false},
		{mode, `"bands": [1, null]`, "bands[1]: must be a number, not null", false},
		{mode, `"zones": [{"name": "a"}, {}]`, "zones[1].name: is required", false},
		{mode, `"bands": [` + strings.Repeat("1,", 4096) + `1]`, "bands exceeds the limit of 4096 entries", true},
		{mode, mode + " // note", "invalid JSON at line 2, column 20: JSON has no comments; remove this one", false},
		{mode, `"bands": [1,]`, "invalid JSON at line 2, column 14: remove the comma before the closing bracket", false},
		{mode, `'mode': 1`, `invalid JSON at line 2, column 3: JSON needs plain double quotes (")`, false},
		{mode, `"mode": 0,6`, "invalid JSON at line 2, column 13: a number takes a decimal point, not a comma, and no thousands separator", false},
		{inputtest.Valid, `[]`, "the input must be an object, not a list", false},
		{inputtest.Valid, ` `, "the input is empty", false},
		{inputtest.Valid, `{} {}`, "invalid JSON at line 1, column 4: there is more text after the end of the JSON", false},
		{inputtest.Valid, `{"air": {`, "invalid JSON at line 1, column 10: the text ends before the JSON does; a closing bracket or quote is missing", false},
	} {
		_, problems, limit := read(edited(t, c.from, c.to))
		assert.Equal(t, []string{c.want}, problems)
		assert.Equal(t, c.limit, limit, c.want)
	}
}

func TestWholeNumberMayHaveAFraction(t *testing.T) {
	in, problems, _ := read(edited(t, `"rows": 4`, `"rows": 4.0`))
	assert.Empty(t, problems)
	assert.Equal(t, 4, in.Geometry.Rows)
}

func TestAbsentRequiredStructNamesItsMembers(t *testing.T) {
	in, _, _ := read(inputtest.Valid)
	in.Air, in.Water.MassFlow, in.Geometry.FPI = inputtest.Air{}, math.Inf(1), math.NaN()
	var fields []string
	for _, p := range input.Check(in) {
		fields = append(fields, p.Field)
	}
	assert.Equal(t, []string{"geometry.fpi", "air.T_in_C", "air.RH_in", "air.Vdot_m3_s", "water.mdot_kg_s"}, fields)
}

func TestReportIsBounded(t *testing.T) {
	_, problems, _ := read(edited(t, `"mode": "RATING"`, `"bands": [`+strings.Repeat("-1,", 4000)+`1]`))
	assert.Len(t, problems, 65)
	assert.Contains(t, problems[64], "further problems are not listed")
}

func TestScreenStopsJustPastEachSafeguard(t *testing.T) {
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	nodes := func(n int) string { return "[" + strings.Repeat(list("0", 4095)+",", 7) + list("0", n-7*4096-2) + "]" }
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for within, past := range map[string]string{
		list("0", 4096): list("0", 4097),
		nodes(32768):    nodes(32769),
		nested(24):      nested(25),
		"[1e308]":       "[1e309]",
	} {
		assert.Nil(t, input.Screen([]byte(within)))
		problem := input.Screen([]byte(past))
		require.NotNil(t, problem)
		assert.True(t, problem.Limit, problem.Message)
	}
	assert.Contains(t, input.Screen([]byte(`{"a": {"b": 1, "b": 2}}`)).Message, "a.b is given more than once")
	assert.Contains(t, input.Screen([]byte("\"\xff\"")).Message, "not UTF-8")
}

func TestFill(t *testing.T) {
	original, _, _ := read(edited(t, `"mode": "RATING"`, `"zones": [{"name": "a"}], "factors": {"h_air": 2}`))
	original.Air.Altitude = new(0.0)
	in := original
	assert.Equal(t, []input.Default{
		{Field: "mode", Value: "RATING"},
		{Field: "geometry.layout", Value: "staggered"},
		{Field: "factors.h_tube", Value: 1.0},
		{Field: "zones[0].open", Value: true},
	}, input.Fill(&in))
	assert.Equal(t, inputtest.Factors{HAir: 2, HTube: 1}, in.Factors)
	assert.Equal(t, new(true), in.Zones[0].Open)
	assert.Nil(t, original.Zones[0].Open, "the caller's slice is untouched")
	assert.Zero(t, in.Target, "an absent optional struct with demands stays absent")

	in.Air.Altitude = nil
	assert.Equal(t, []input.Default{{Field: "air.P_Pa", Value: 101325.0}}, input.Fill(&in))
}

func TestMistakenTagsPanic(t *testing.T) {
	assert.Panics(t, func() {
		input.Check(struct {
			T float64 `json:"T_C" check:"required,min=-50"`
		}{})
	})
	assert.Panics(t, func() {
		input.Check(struct {
			N int `json:"n" check:"min=2" default:"1"`
		}{})
	})
}

func TestSuggest(t *testing.T) {
	names := []string{"aluminum", "copper", "R410A", "R404A"}
	for word, want := range map[string]string{"Aluminium": "aluminum", "coppre": "copper", "r-410a": "R410A", "brass": "", "": ""} {
		assert.Equal(t, want, input.Suggest(word, names), word)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(inputtest.Valid)
	f.Add(`{"zones": [{"name": 1}], "extra": {"a": [[]]}, "bands": [1e9]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, problems, _ := read(text); problems == nil {
			require.True(t, json.Valid([]byte(text)))
			require.True(t, input.Sound([]byte(text)))
		}
		for _, p := range input.Decode([]byte(text), new(inputtest.Coil)) {
			require.LessOrEqual(t, input.LineOf([]byte(text), p.Field), 1+strings.Count(text, "\n"))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := []byte(inputtest.Valid)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		input.Decode(data, new(inputtest.Coil))
	}
}

func BenchmarkCheck(b *testing.B) {
	in, _, _ := read(inputtest.Valid)
	for b.Loop() {
		input.Check(&in)
	}
}

func BenchmarkFill(b *testing.B) {
	original, _, _ := read(inputtest.Valid)
	var in inputtest.Coil
	for b.Loop() {
		in = original
		input.Fill(&in)
	}
}
