package edit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/coilworks/coilworks/bondgraph"
)

// A symbol is what a name stands for, in terms that no edit changes.
type symbol struct {
	part
	claim int // its place among those of the part
}

// A ledger holds the claims of the model, so that a few names can be settled
// without naming all of it.
type ledger struct {
	entries []entry
	latest  map[string]int             // for each name, 1 + the index of its last entry
	changed map[part][]bondgraph.Claim // what these parts claim now
}

// An entry is a claim that was made once, and may since have been given up.
type entry struct {
	symbol
	rank    bondgraph.Rank
	count   int // of the entries for its name, up to itself
	earlier int // 1 + the index of the one before it, or 0
}

// openLedger makes the ledger when it is first needed. From then on edits keep it up.
func (w *draft) openLedger() *ledger {
	if w.ledger != nil {
		return w.ledger
	}
	g, claims := w.root, w.outline.Claims(w.root.Component)
	w.ledger = &ledger{make([]entry, 0, len(claims)), make(map[string]int, len(claims)), map[part][]bondgraph.Claim{}}
	counts := [...][]int{signalsPart: {0}, parameterPart: make([]int, len(g.Parameters)), bondPart: make([]int, len(g.Bonds)), elementPart: make([]int, len(g.Elements))}
	for _, c := range claims {
		if p := g.partOf(c); !g.absent[p] {
			w.ledger.enter(symbol{p, counts[p.kind][p.index]}, c)
			counts[p.kind][p.index]++
		}
	}
	return w.ledger
}

func (l *ledger) enter(s symbol, c bondgraph.Claim) {
	l.entries = append(l.entries, entry{s, c.Rank, l.count(c.Name) + 1, l.latest[c.Name]})
	l.latest[c.Name] = len(l.entries)
}

// replace makes some claims those of a part.
func (l *ledger) replace(p part, claims []bondgraph.Claim) {
	l.changed[p] = claims
	for i, c := range claims {
		l.enter(symbol{p, i}, c)
	}
}

// count is at least the number of claims to a name.
func (l *ledger) count(name string) int {
	if i := l.latest[name]; i > 0 {
		return l.entries[i-1].count
	}
	return 0
}

// rivals returns those of some names that are claimed, and all whose claims can bear
// on them: e_R_2 may go to the second claim of e_R, and its own claim then gets e_R_2_2.
func (l *ledger) rivals(names []string) []string {
	found, spills := map[string]bool{}, map[string]bool{}
	var gather func(name string, displaced bool)
	gather = func(name string, displaced bool) {
		last := l.count(name) // the highest suffix that its claims can come to
		if last == 0 {
			return
		}
		if found[name] = true; spills[name] || last == 1 && !displaced {
			return
		}
		spills[name] = true
		for n := 2; n <= last+1; n++ {
			if spill := name + "_" + strconv.Itoa(n); l.count(spill) > 0 {
				gather(spill, true)
				last++
			}
		}
	}
	for _, name := range names {
		for more := true; more; more = more && l.count(name) > 0 {
			gather(name, false)
			name, more = cutSuffix(name)
		}
	}
	return slices.Collect(maps.Keys(found))
}

// settle says who has each of some rival names, and the forms that they spill
// into. Instead holds claims that stand in the place of the ledger's.
func (l *ledger) settle(rivals []string, instead map[part][]bondgraph.Claim) map[string]symbol {
	type wish struct {
		symbol
		bondgraph.Claim
	}
	var wishes []wish
	for _, name := range rivals {
		for i := l.latest[name]; i > 0; i = l.entries[i-1].earlier {
			e := &l.entries[i-1]
			claims, changed := instead[e.part]
			if !changed {
				claims, changed = l.changed[e.part]
			}
			if !changed || e.claim < len(claims) && claims[e.claim].Name == name {
				wishes = append(wishes, wish{e.symbol, bondgraph.Claim{Name: name, Rank: e.rank}})
			}
		}
	}
	slices.SortFunc(wishes, func(a, b wish) int {
		return cmp.Or(int(a.Rank)-int(b.Rank), int(a.kind)-int(b.kind), a.index-b.index, a.claim-b.claim)
	})
	wishes = slices.Compact(wishes)
	claims := make([]bondgraph.Claim, len(wishes))
	for i, w := range wishes {
		claims[i] = w.Claim
	}
	names := make(map[string]symbol, len(wishes))
	for name, i := range bondgraph.Settle(claims) {
		names[name] = wishes[i].symbol
	}
	return names
}

// cutSuffix takes a last _2 or the like off a name.
func cutSuffix(name string) (base string, ok bool) {
	word := strings.TrimRight(name, "0123456789")
	if base, ok = strings.CutSuffix(word, "_"); !ok || word == name {
		return name, false
	}
	return base, true
}

// stem takes every suffix off a name. Only names with one stem can be rivals.
func stem(name string) string {
	for ok := true; ok; {
		name, ok = cutSuffix(name)
	}
	return name
}
