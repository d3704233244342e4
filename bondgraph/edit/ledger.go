package edit

import (
	"cmp"
	"maps"
	"math"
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
	givenUp map[string]int             // how many of each name's entries

	last   map[string]turn // of each stem, among the entries that were needed so far
	ranked int             // how many those are
}

// A turn is a claim's place in the order that settles a clash.
type turn struct {
	rank bondgraph.Rank
	symbol
}

func (a turn) compare(b turn) int {
	return cmp.Or(int(a.rank)-int(b.rank), int(a.kind)-int(b.kind), a.index-b.index, a.claim-b.claim)
}

// An entry is a claim that was made once, and may since have been given up.
type entry struct {
	turn
	name    string
	count   int // of the entries for its name, up to itself
	earlier int // 1 + the index of the one before it, or 0
}

// openLedger makes the ledger when it is first needed. From then on edits keep it up.
func (w *draft) openLedger() *ledger {
	if w.ledger != nil {
		return w.ledger
	}
	g, claims := w.root, w.outline.Claims(w.root.Component)
	w.ledger = &ledger{
		entries: make([]entry, 0, len(claims)), latest: make(map[string]int, len(claims)),
		changed: map[part][]bondgraph.Claim{}, givenUp: map[string]int{}, last: map[string]turn{},
	}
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
	l.entries = append(l.entries, entry{turn{c.Rank, s}, c.Name, l.count(c.Name) + 1, l.latest[c.Name]})
	l.latest[c.Name] = len(l.entries)
}

// replace makes some claims those of a part. One without a name only keeps a place.
func (l *ledger) replace(p part, old, claims []bondgraph.Claim) {
	l.changed[p] = claims
	for _, c := range old {
		l.givenUp[c.Name]++
	}
	for i, c := range claims {
		if c.Name != "" {
			l.enter(symbol{p, i}, c)
		}
	}
}

// standing is the number of claims to a name.
func (l *ledger) standing(name string) int { return l.count(name) - l.givenUp[name] }

// comesLast reports whether a part's claim is settled after all those of other parts that can be its rivals.
func (l *ledger) comesLast(p part, c bondgraph.Claim) bool {
	for ; l.ranked < len(l.entries); l.ranked++ {
		e := &l.entries[l.ranked]
		if s := stem(e.name); e.compare(l.last[s]) > 0 {
			l.last[s] = e.turn
		}
	}
	return l.last[stem(c.Name)].compare(turn{c.Rank, symbol{p, math.MaxInt}}) < 0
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
	var wishes []*entry
	for _, name := range rivals {
		for i := l.latest[name]; i > 0; i = l.entries[i-1].earlier {
			e := &l.entries[i-1]
			claims, changed := instead[e.part]
			if !changed {
				claims, changed = l.changed[e.part]
			}
			if !changed || e.claim < len(claims) && claims[e.claim].Name == name {
				wishes = append(wishes, e)
			}
		}
	}
	slices.SortFunc(wishes, func(a, b *entry) int { return a.compare(b.turn) })
	wishes = slices.CompactFunc(wishes, func(a, b *entry) bool { return a.turn == b.turn })
	claims := make([]bondgraph.Claim, len(wishes))
	for i, w := range wishes {
		claims[i].Name = w.name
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
