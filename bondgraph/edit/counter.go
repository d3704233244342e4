package edit

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// nextName returns a prefix with a number past any that an element's id or label has after it.
func (g *graph) nextName(prefix string) string {
	if g.counters[prefix] == nil {
		g.counters[prefix] = newCounter(prefix)
		for i := range g.Elements {
			g.counters[prefix].count(+1, g.Elements[i].ID, g.Elements[i].Label)
		}
	}
	return g.counters[prefix].next()
}

func (g *graph) nextBondID() string {
	if g.bondCounter == nil {
		g.bondCounter = newCounter("b")
		for _, b := range g.current().Bonds {
			g.bondCounter.count(+1, b.ID)
		}
	}
	return g.bondCounter.next()
}

// count tells nextName of ids and labels that come (+1) or go (-1).
func (g *graph) count(change int, names ...string) {
	for _, c := range g.counters {
		c.count(change, names...)
	}
}

// A counter knows the highest number that follows a prefix in the names now in use.
type counter struct {
	prefix  string
	uses    map[uint64]int
	numbers []uint64 // ascending from 0, with some no longer in use; nil until next is called
}

func newCounter(prefix string) *counter { return &counter{prefix: prefix, uses: map[uint64]int{0: 1}} }

func (c *counter) count(change int, names ...string) {
	if c == nil {
		return
	}
	for _, name := range names {
		n := len(c.prefix)
		if len(name) <= n || name[n] < '0' || name[n] > '9' || !strings.EqualFold(name[:n], c.prefix) {
			continue
		}
		if number, err := strconv.ParseUint(name[n:], 10, 63); err == nil {
			c.uses[number] += change
			if i, found := slices.BinarySearch(c.numbers, number); !found && c.numbers != nil {
				c.numbers = slices.Insert(c.numbers, i, number)
			}
		}
	}
}

func (c *counter) next() string {
	if c.numbers == nil {
		c.numbers = slices.Sorted(maps.Keys(c.uses))
	}
	last := len(c.numbers) - 1
	for c.uses[c.numbers[last]] == 0 {
		last--
	}
	c.numbers = c.numbers[:last+1]
	return c.prefix + strconv.FormatUint(c.numbers[last]+1, 10)
}
