package edit

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// change makes a change to some parts, which may be still to come or about to go.
// It holds the model to its limits, and respells each name that the change alters.
// That takes more than a new label: when one of two bonds named e_0_1 and e_0_1_2
// goes, or a second R1 comes, the suffixes shift.
func (w *draft) change(parts []part, do func()) error {
	naming := len(w.openMentions().stems) > 0 || w.ledger != nil
	old := make(map[part][]bondgraph.Claim, len(parts))
	for _, p := range parts {
		level := w.root.alone(p)
		gone := w.outline.Size(level)
		if w.size = w.size.Plus(bondgraph.Size{Elements: -gone.Elements, Others: -gone.Others, Text: -gone.Text}); naming {
			old[p] = w.outline.Claims(level)
		}
	}
	do()
	for _, p := range parts {
		w.size = w.size.Plus(w.outline.Size(w.root.alone(p)))
	}
	if err := w.limits.Admit(w.size); err != nil || !naming {
		return err
	}
	return w.carry(old)
}

// fill follows the coming of a missing component to the instances that had the old claims.
// What one already held may now stand later among its claims, and is found again by name.
func (w *draft) fill(old map[part][]bondgraph.Claim) error {
	if err := w.measure(); err != nil {
		return err
	}
	mentioned := w.openMentions().stems
	for p, held := range old {
		left := make(map[string]int, len(held))
		for _, c := range held {
			left[c.Name]++
		}
		old[p] = w.outline.Claims(w.root.alone(p))
		for i, c := range old[p] {
			switch n, wasHeld := left[c.Name]; {
			case n > 0:
				left[c.Name]--
			case wasHeld && mentioned[stem(c.Name)]:
				return authoring.Invalid("That would give an instance in the model a second %.120q, and expressions could come to mean the wrong one. Change a label in the component.", c.Name)
			default:
				old[p][i].Name = ""
			}
		}
	}
	return w.carry(old)
}

// carry follows a change to the parts that had the old claims.
func (w *draft) carry(old map[part][]bondgraph.Claim) error {
	var touched []string
	current := make(map[part][]bondgraph.Claim, len(old))
	for p := range old {
		current[p] = w.outline.Claims(w.root.alone(p))
		touched = append(touched, w.mentions.touched(old[p], current[p])...)
	}
	if w.ledger == nil && touched != nil {
		for p := range old {
			w.openLedger().replace(p, current[p], old[p])
		}
	}
	harmless := touched == nil || w.onlyAppends(old, current)
	if w.ledger != nil {
		for p := range old {
			w.ledger.replace(p, old[p], current[p])
		}
	}
	if harmless {
		return nil
	}
	rivals := w.ledger.rivals(touched)
	return w.respell(w.ledger.settle(rivals, old), w.ledger.settle(rivals, nil))
}

// onlyAppends reports whether a change just adds claims that displace no other, and
// that get a suffix past any mentioned. One more bond between two 0-junctions is such.
func (w *draft) onlyAppends(old, current map[part][]bondgraph.Claim) bool {
	for p, claims := range current {
		if len(old[p]) > 0 {
			return false
		}
		for _, c := range claims {
			if w.mentions.stems[stem(c.Name)] && (w.mentions.furthest[c.Name] > w.ledger.standing(c.Name) || !w.ledger.comesLast(p, c)) {
				return false
			}
		}
	}
	return true
}

// A carrier respells the names of one change.
type carrier struct {
	*draft
	before, after map[string]symbol // the names that it may have altered
	now           map[symbol]string // the inverse of after
	reach         map[use]reach
	err           error
}

func (w *draft) respell(before, after map[string]symbol) error {
	c := carrier{draft: w, before: before, after: after, now: make(map[symbol]string, len(after)), reach: map[use]reach{}}
	for name, s := range after {
		c.now[s] = name
	}
	var altered []string
	for _, names := range []map[string]symbol{before, after} {
		for name := range names {
			if c.isAltered(name) {
				altered = append(altered, name)
			}
		}
	}
	for _, p := range w.mentions.take(altered) {
		if p.output != nil {
			c.carryOutput(p)
		}
		for f := range p.formulas {
			c.carryFormula(p, f)
		}
	}
	return c.err
}

func (c *carrier) isAltered(name string) bool {
	was, existed := c.before[name]
	is, exists := c.after[name]
	return was != is || existed != exists
}

// carryOutput leaves the output of a removed variable empty.
func (c *carrier) carryOutput(p *passage) {
	name := *p.output
	if s, ok := c.before[name]; ok {
		*p.output = c.now[s]
	}
	c.mention(name, *p.output, p)
}

func (c *carrier) carryFormula(p *passage, f authoring.Formula) {
	text, names, _ := f.Read(c.limits) // one that cannot be read has no names, and is warned of
	var respelt strings.Builder
	done := 0
	for _, name := range names {
		if !c.isAltered(name.Name) {
			continue
		}
		spelling := c.spelling(p.level, f, name.Name)
		if c.mention(name.Name, spelling, p); spelling != name.Name {
			respelt.WriteString(text[done:name.Offset])
			respelt.WriteString(spelling)
			done = int(name.Offset) + len(name.Name)
		}
	}
	if done > 0 && c.err == nil {
		*f.Value, _ = jsontext.AppendQuote(nil, respelt.String()+text[done:]) // it is valid UTF-8
	}
}

// mention records how a name is now spelt. What it gains counts toward the limit of a document.
func (c *carrier) mention(name, spelling string, p *passage) {
	if c.growth += len(spelling) - len(name); c.growth > c.limits.Bytes {
		c.err = bondgraph.Errorf(bondgraph.PastLimit, "The renamed expressions take more than the limit of %d bytes.", c.limits.Bytes)
		return
	}
	c.mentions.add(spelling, p)
}

// spelling returns the name that keeps the meaning of an altered one, or fails if none does.
func (c *carrier) spelling(level *bondgraph.Component, f authoring.Formula, name string) string {
	if c.err != nil {
		return name
	}
	was, existed := c.before[name]
	_, exists := c.after[name]
	c.err = c.interrupted()
	r := c.reaches(level, f, name)
	if r&toRoot == 0 {
		return name
	}
	var problem string
	switch spelling, survives := c.now[was]; {
	case (!existed || !survives && !exists) && !c.hasFallback(f, name): // it awaited this very variable, or it dangles and is warned of
		return name
	case !existed || !survives:
		problem = "come to mean another variable"
	case r != toRoot || c.reaches(level, f, spelling) != toRoot:
		problem = "clash with a nearer name as " + spelling
	default:
		return spelling
	}
	owner := cmp.Or(level.ID, "the system")
	if f.Element != nil {
		owner = f.Element.ID
	}
	c.err = cmp.Or(c.err, authoring.Invalid("The name %.120q in the %.60s of %.120s would %.200s. Change that expression first, or choose another label.", name, f.Key, owner, problem))
	return name
}
