package input

import (
	"slices"
	"strings"
	"unicode"
)

// Suggest returns the candidate that word most likely misspells, or "" when
// none is close. Case, spaces and punctuation count for nothing.
func Suggest(word string, candidates []string) string {
	folded := fold(word)
	best, fewest := "", min(len(folded)/3, 3)+1
	for _, candidate := range candidates {
		other := fold(candidate)
		if max(len(folded)-len(other), len(other)-len(folded)) >= fewest {
			continue
		}
		if n := edits(folded, other); n < fewest {
			best, fewest = candidate, n
		}
	}
	return best
}

func fold(word string) string {
	const longest = 256 // far past any name
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word[:min(len(word), longest)])
}

// edits counts the insertions, deletions, substitutions and swaps of neighbours
// that turn a into b.
func edits(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(old[j], old[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// explainUnknown says what a name that the plan lacks was probably meant to be.
func (p *Plan) explainUnknown(name string, root *Plan) string {
	const unknown = "is not a known field; "
	names := make([]string, len(p.Fields))
	for i, f := range p.Fields {
		names[i] = f.Name
	}
	folded := fold(name)
	if i := slices.IndexFunc(names, func(n string) bool { return fold(n) == folded }); i >= 0 {
		return unknown + "did you mean " + names[i] + "?"
	}
	if homes := root.pathsOf(name); homes != nil {
		return "is in the wrong place; did you mean " + either(homes) + "?"
	}
	likely := sameQuantity(name, names)
	if likely == "" {
		likely = Suggest(name, names)
	}
	switch _, unit := SplitUnit(likely); {
	case len(names) == 0:
		return unknown + "none is expected"
	case likely == "":
		return unknown + "choose from " + either(names)
	case unit != "":
		return unknown + "did you mean " + likely + "? Its value must be in " + unit
	}
	return unknown + "did you mean " + likely + "?"
}

func (p *Plan) pathsOf(name string) (paths []string) {
	for _, f := range p.Fields {
		if f.Name == name {
			paths = append(paths, f.path)
		}
		if f.Kind == Struct && !f.List {
			paths = append(paths, f.Plan.pathsOf(name)...)
		}
	}
	return paths
}

// sameQuantity returns the candidate that differs from name only in its unit.
func sameQuantity(name string, candidates []string) (best string) {
	name = strings.ToLower(name) + "_"
	longest := 0
	for _, candidate := range candidates {
		quantity, _ := SplitUnit(candidate)
		if len(quantity) > longest && strings.HasPrefix(name, strings.ToLower(quantity)+"_") {
			best, longest = candidate, len(quantity)
		}
	}
	return best
}
