package input

import (
	"slices"
	"strconv"
	"strings"
)

// Safeguards on the size of any JSON document.
const (
	MaxDepth   = 24    // nested objects and arrays
	MaxNodes   = 32768 // values of any kind
	MaxEntries = 4096  // entries of one array
)

// maxProblems bounds a report, which 4096 bad entries would make unreadable.
const maxProblems = 64

// A Problem is one reason to refuse an input.
type Problem struct {
	Field   string // dotted path; empty for the document as a whole
	Message string
	Limit   bool // a safeguard was exceeded

	group  *Group // set when the problem concerns the group that Field is in
	unread *Group // set when Field was given for this group, but could not be read
}

// String gives the field and the message as one line.
func (p Problem) String() string {
	if p.Field == "" {
		return p.Message
	}
	return p.Field + ": " + p.Message
}

// Merge appends to first the problems of second that it does not already
// explain: those of the same field, of a field under it, or of its group.
func Merge(first, second []Problem) []Problem {
	if len(first) == 0 {
		return second
	}
	merged := slices.Clip(first)
	for _, p := range second {
		if !slices.ContainsFunc(first, p.followsFrom) {
			merged = append(merged, p)
		}
	}
	return merged
}

func (p Problem) followsFrom(cause Problem) bool {
	return within(p.Field, cause.Field) ||
		p.Message == isRequired && within(cause.Field, p.Field) || // the object is there, but nothing in it could be read
		p.group.any(p.Field, func(member string) bool { return within(member, cause.Field) }) ||
		cause.unread.any(cause.Field, func(member string) bool { return member == p.Field })
}

// any tests the path of each member of a group, given that of one. A nil group has none.
func (g *Group) any(path string, test func(member string) bool) bool {
	parent := path[:strings.LastIndexByte(path, '.')+1]
	return g != nil && slices.ContainsFunc(g.Members, func(m *Field) bool { return test(parent + m.Name) })
}

func within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

type report []Problem

func (r *report) add(p Problem) {
	switch {
	case len(*r) < maxProblems:
		*r = append(*r, p)
	case len(*r) == maxProblems:
		*r = append(*r, Problem{Field: p.Field, Message: p.Message + " (further problems are not listed)", Limit: p.Limit, group: p.group})
	}
}

func (r *report) full() bool { return len(*r) > maxProblems }

// placeSince moves the problems added since mark to one entry of a list. Paths
// are built afterwards so that valid input never pays for them.
func (r *report) placeSince(mark int, list string, index int) {
	for i := mark; i < len(*r); i++ {
		(*r)[i].Field = join(entry(list, index), (*r)[i].Field)
	}
}

// placeUnderKey is placeSince for one value of a map.
func (r *report) placeUnderKey(mark int, object, key string) {
	for i := mark; i < len(*r); i++ {
		(*r)[i].Field = join(join(object, clip(key)), (*r)[i].Field)
	}
}

func entry(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

func join(parent, name string) string {
	if parent == "" || name == "" || name[0] == '[' {
		return parent + name
	}
	return parent + "." + name
}

// clip shortens a user's text to a length that is fit to repeat in a message.
func clip(text string) string {
	const longest = 60
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

func either(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
