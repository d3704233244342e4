package scene

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// A reader keeps the first error, so that reading need not stop to check.
type reader struct {
	Scene
	warnings notes
	err      error
}

func readXML(data []byte) (*Scene, []string, error) {
	root, err := parseXML(data)
	if err != nil {
		return nil, nil, err
	}
	var r reader
	switch root.tag {
	case "robot":
		r.urdf(root)
	case "mujoco":
		r.mjcf(root)
	default:
		return nil, nil, authoring.Invalid("The XML's root is <%.40s>, but URDF has <robot> and MJCF has <mujoco>.", root.tag)
	}
	lost := map[string]bool{}
	if root.unread(lost); len(lost) > 0 {
		r.warnings.add("Not kept: %.2000s.", strings.Join(slices.Sorted(maps.Keys(lost)), ", "))
	}
	return &r.Scene, r.warnings.list(), r.err
}

func (r *reader) fail(e *element, format string, args ...any) {
	if r.err == nil {
		r.err = authoring.Invalid("Line %d, <%s>: %s", e.line, e.tag, fmt.Sprintf(format, args...))
	}
}

// numbers reads at least so many numbers over the start of into, and reports whether the attribute was there.
func (r *reader) numbers(e *element, name string, into []float64, least int) bool {
	a := e.attribute(name)
	if a == nil {
		return false
	}
	if a.read = true; a.numbers == nil {
		a.numbers = r.parseNumbers(e, a)
	}
	if count := len(a.numbers); count > len(into) || count > 0 && count < least {
		r.fail(e, "%s takes %d numbers, not %.80q.", name, len(into), a.value)
	}
	return copy(into, a.numbers) > 0
}

func (r *reader) parseNumbers(e *element, a *attribute) []float64 {
	if len(a.value) > longestText {
		r.fail(e, "%s is longer than %d bytes.", a.name, longestText)
	}
	numbers := make([]float64, 0, 3)
	for word := range strings.FieldsSeq(a.value) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			r.fail(e, "%s holds %.40q, which is not a finite number. Write numbers such as 0.5, with spaces between them.", a.name, word)
			return numbers[:0]
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// finite refuses what has overflowed in conversion, since not even JSON could hold it for repair.
func (r *reader) finite(e *element, numbers ...[]float64) {
	if slices.ContainsFunc(slices.Concat(numbers...), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		r.fail(e, "it has a number too large or too small to calculate with.")
	}
}

func (r *reader) vec(e *element, name string, otherwise Vec) Vec {
	r.numbers(e, name, otherwise[:], 3)
	return otherwise
}

func (r *reader) number(e *element, name string) float64 {
	var x [1]float64
	r.numbers(e, name, x[:], 1)
	return x[0]
}
