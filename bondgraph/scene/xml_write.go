package scene

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/coilworks/coilworks/bondgraph/internal/svg"
)

type xmlWriter struct {
	svg.Writer
	depth    int
	warnings notes
}

// tag writes an element with its attributes, as names and values, less the empty ones.
func (w *xmlWriter) tag(name string, end svg.Markup, attributes []string) {
	w.indent()
	w.Put("<?", name)
	for pair := range slices.Chunk(attributes, 2) {
		if pair[1] != "" {
			w.Put(` ?="?"`, pair[0], pair[1])
		}
	}
	w.Put(end)
}

func (w *xmlWriter) indent() { w.WriteString(strings.Repeat("  ", min(w.depth, 24))) }

func (w *xmlWriter) leaf(name string, attributes ...string) { w.tag(name, "/>\n", attributes) }

// open writes a start tag, and returns the function that writes the end tag.
func (w *xmlWriter) open(name string, attributes ...string) (end func()) {
	w.tag(name, ">\n", attributes)
	w.depth++
	return func() {
		w.depth--
		w.indent()
		w.Put("</?>\n", name)
	}
}

func spaced(numbers ...float64) string {
	words := make([]string, len(numbers))
	for i, x := range numbers {
		words[i] = strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strings.Join(words, " ")
}

// String gives the three numbers with spaces between them.
func (v Vec) String() string { return spaced(v[:]...) }

func unlessZero(v Vec) string {
	if v == (Vec{}) {
		return ""
	}
	return v.String()
}

// A joint's variable travels in XML under one of these keys.
const (
	valueKey = "variable"
	speedKey = "speed"
)

func (j *Joint) variableKey() string {
	if j.Integrate {
		return speedKey
	}
	return valueKey
}

func (j *Joint) drive(value, speed string) {
	j.Variable, j.Integrate = cmp.Or(speed, value), speed != ""
}

// weighs reports whether MuJoCo would find a mass for each body: its own, that
// of its geometry, or that of a body fixed to it.
func (s *Scene) weighs(t tree) []bool {
	weighs := make([]bool, len(s.Bodies))
	for _, i := range slices.Backward(t.order) {
		b := &s.Bodies[i]
		if in := b.Inertial; in != nil && min(in.Mass, in.Inertia[0], in.Inertia[1], in.Inertia[2]) > 0 || in == nil && len(b.Geometry) > 0 {
			weighs[i] = true
		}
		if weighs[i] && !b.moves() && b.Parent != "" {
			weighs[t.index[b.Parent]] = true
		}
	}
	return weighs
}

// inertial returns what to write for a body's mass. Simulators refuse a moving body that has none.
func (w *xmlWriter) inertial(b *Body, weighs bool) *Inertial {
	if weighs || !b.moves() {
		return b.Inertial
	}
	w.warnings.add("Body %.80q moves but has no mass or no inertia, so it is given at least 1 mg and 1e-12 kg m².", b.Name)
	in := *cmp.Or(b.Inertial, &Inertial{})
	in.Mass = max(in.Mass, 1e-6)
	for i := range 3 {
		in.Inertia[i] = max(in.Inertia[i], 1e-12)
	}
	return &in
}
