package scene

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
)

// An element remembers which of its parts were read, so that the rest can be
// reported as lost. Its methods take a nil one as empty.
type element struct {
	tag        string
	line       int
	attributes []attribute // sorted by name
	children   []*element
	hasText    bool // which neither format reads
	read       bool
}

type attribute struct {
	name, value string
	read        bool
	numbers     []float64 // once they are parsed, since those of a class are read again and again
}

// all returns the children with any of the tags.
func (e *element) all(tags ...string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if slices.Contains(tags, child.tag) {
			child.read, found = true, append(found, child)
		}
	}
	return found
}

// first returns the first child with any of the tags.
func (e *element) first(tags ...string) *element {
	if e == nil {
		return nil
	}
	i := slices.IndexFunc(e.children, func(child *element) bool { return slices.Contains(tags, child.tag) })
	if i < 0 {
		return nil
	}
	e.children[i].read = true
	return e.children[i]
}

func (e *element) text(name string) string {
	if a := e.attribute(name); a != nil {
		a.read = true
		return a.value
	}
	return ""
}

// attribute returns the one with that name, or nil. That does not count as reading it.
func (e *element) attribute(name string) *attribute {
	if e == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(e.attributes, name, func(a attribute, name string) int { return strings.Compare(a.name, name) })
	if !ok {
		return nil
	}
	return &e.attributes[i]
}

// unread collects what nobody has asked for, by tag.
func (e *element) unread(lost map[string]bool) {
	if e.hasText {
		lost[fmt.Sprintf("%.40s/text()", e.tag)] = true
	}
	for _, a := range e.attributes {
		if !a.read {
			lost[fmt.Sprintf("%.40s/@%.40s", e.tag, a.name)] = true
		}
	}
	for _, child := range e.children {
		if child.read {
			child.unread(lost)
		} else {
			lost[fmt.Sprintf("%.40s/%.40s", e.tag, child.tag)] = true
		}
	}
}

// The most that XML may hold.
const (
	mostElements   = 64 * MaxBodies
	mostAttributes = 2 * mostElements
	mostLevels     = 2 * MaxBodies
)

// mostTags bounds the tags that become bodies and solids. Some also stand for
// the world, a default or a reference, so the scene is counted again once it is read.
var mostTags = map[string]int{
	"link": MaxBodies + 1, "body": MaxBodies, "joint": 3 * MaxBodies,
	"visual": MaxGeometry, "geom": MaxGeometry + MaxBodies,
}

// screenXML refuses text that is past a limit, in a small part of the time that parsing takes.
func screenXML(data []byte) error {
	count := func(text string) int { return bytes.Count(data, []byte(text)) }
	switch elements := count("<") - count("</"); {
	case elements > mostElements:
		return bondgraph.Errorf(bondgraph.PastLimit, "The XML is past the limit of %d elements.", mostElements)
	case count("=") > mostAttributes:
		return bondgraph.Errorf(bondgraph.PastLimit, "The XML is past the limit of %d attributes.", mostAttributes)
	case elements <= MaxBodies:
		return nil
	}
	seen := map[string]int{}
	for rest := range bytes.SplitSeq(data, []byte("<")) {
		end := bytes.IndexAny(rest, " \t\r\n/>")
		if end <= 0 || mostTags[string(rest[:end])] == 0 {
			continue
		}
		tag := string(rest[:end])
		if seen[tag]++; seen[tag] > mostTags[tag] {
			return bondgraph.Errorf(bondgraph.PastLimit, "The scene has over %d <%s> tags, past the limits of %d bodies and %d solids.", mostTags[tag], tag, MaxBodies, MaxGeometry)
		}
	}
	return nil
}

// blank leaves only the line ends of whatever stands between two marks.
func blank(data []byte, open, end string) []byte {
	var kept []byte
	for {
		before, rest, _ := bytes.Cut(data, []byte(open))
		inside, after, closed := bytes.Cut(rest, []byte(end))
		switch {
		case !closed && kept == nil:
			return data
		case !closed:
			return append(kept, data...)
		case kept == nil:
			kept = make([]byte, 0, len(data))
		}
		kept = append(append(kept, before...), bytes.Repeat([]byte("\n"), bytes.Count(inside, []byte("\n")))...)
		data = after
	}
}

func parseXML(data []byte) (*element, error) {
	// The parsers of ROS and MuJoCo skip comments and the declaration unread, so real
	// files have "--" in the one and any version or encoding in the other.
	data = blank(blank(data, "<!--", "-->"), "<?xml", "?>")
	if err := screenXML(data); err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for open := []*element{{}}; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > mostLevels {
				return nil, bondgraph.Errorf(bondgraph.PastLimit, "The XML is past the limit of %d levels.", mostLevels)
			}
			e, err := newElement(token, line)
			if err != nil {
				return nil, err
			}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				open[len(open)-1].hasText = true
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		}
		switch {
		case errors.Is(err, io.EOF) && len(open[0].children) == 1:
			return open[0].children[0], nil
		case errors.Is(err, io.EOF):
			return nil, authoring.Invalid("The XML must have one root, <robot> or <mujoco>, but has %d.", len(open[0].children))
		case err != nil:
			return nil, authoring.Invalid("The scene cannot be read: %.300v.", err)
		}
	}
}

func newElement(start xml.StartElement, line int) (*element, error) {
	if strings.Contains(start.Name.Space, "xacro") {
		return nil, authoring.Invalid("Line %d holds a xacro element. Expand the file with xacro first.", line)
	}
	e := &element{tag: start.Name.Local, line: line, attributes: make([]attribute, 0, len(start.Attr))}
	for _, a := range start.Attr {
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			// A longer value is refused if it is used.
			e.attributes = append(e.attributes, attribute{name: a.Name.Local, value: a.Value[:min(len(a.Value), longestText+1)]})
		}
	}
	slices.SortFunc(e.attributes, func(a, b attribute) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(e.attributes); i++ {
		if name := e.attributes[i].name; name == e.attributes[i-1].name {
			return nil, authoring.Invalid("Line %d: <%.40s> has %.40s twice.", line, e.tag, name)
		}
	}
	return e, nil
}
