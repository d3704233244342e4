package bondgraph

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input/misfit"
)

// Parse reads a document, bare or in its wrapper. It checks only the form of the
// JSON; [Document.Flatten] checks the graph.
func Parse(data []byte, limits Limits) (*Document, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := screen(data, limits.OrDefault()); err != nil {
		return nil, err
	}
	var either struct {
		Document
		BGIF   *Document      `json:"bgif"`
		Layout jsontext.Value `json:"layout"`
	}
	if err := json.Unmarshal(data, &either); err != nil {
		return nil, Errorf(Invalid, "%s", misfit.Explain("BGIF", data, err))
	}
	d := &either.Document
	if either.BGIF != nil {
		d = either.BGIF
		d.WrapperExtra = either.Extra
		if either.Version != "" || either.Components != nil || either.Systems != nil {
			var wrapper Wrapper                // to which a document's members are unknown, and so kept
			_ = json.Unmarshal(data, &wrapper) // it has just been read
			d.WrapperExtra = wrapper.Extra
		}
	}
	d.Layout = either.Layout
	if d.Version == "" {
		return nil, Errorf(Invalid, `The document has no "bgifVersion". A BGIF document is {"bgifVersion": %q, "components": [...], "systems": [...]}.`, Version)
	}
	if major, _, _ := strings.Cut(d.Version, "."); major != "1" {
		return nil, Errorf(Invalid, "The bgifVersion %s is not supported; only 1.x is.", quote(d.Version))
	}
	return d, nil
}

// screen refuses a text that is past a limit as it stands. Three bytes of JSON
// can take hundreds in memory, so that must be known before it is decoded.
func screen(data []byte, limits Limits) error {
	if len(data) > limits.Bytes {
		return Errorf(PastLimit, "The document has %d bytes, past the limit of %d.", len(data), limits.Bytes)
	}
	count := func(text string) int { return bytes.Count(data, []byte(text)) }
	switch objects := count("{") + count("null"); {
	case objects > limits.objects():
		return Errorf(PastLimit, "The document has %d objects and nulls, past the limit of %d.", objects, limits.objects())
	case objects <= limits.Elements && count(",") < limits.others():
		return nil // no list can be too long
	}
	c := census{jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), limits}
	if refusal, ok := errors.AsType[*Error](c.level()); ok { // decoding explains any other fault
		return refusal
	}
	return nil
}

// A census counts the entries of a document's lists.
type census struct {
	*jsontext.Decoder
	limits Limits
}

// level reads a wrapper, a document, a system or a component.
func (c census) level() error {
	return c.entries("members", c.limits.others(), func(name string) error {
		switch name {
		case "bgif":
			return c.level()
		case "systems", "components":
			return c.entries(name, c.limits.Elements, func(string) error { return c.level() })
		case "elements", "innerElements":
			return c.entries(name, c.limits.Elements, c.skip)
		case "bonds", "innerBonds", "parameters", "signals", "states":
			return c.entries(name, c.limits.others(), c.skip)
		}
		return c.skip(name)
	})
}

// entries has each entry of an array or an object read, with its name if it has one.
func (c census) entries(what string, most int, read func(name string) error) error {
	open, err := c.ReadToken()
	kind := open.Kind()
	if kind != '[' && kind != '{' {
		return err
	}
	for n := 0; c.PeekKind() != ']' && c.PeekKind() != '}'; n++ {
		if n == most {
			return Errorf(PastLimit, "The document has a list of %s past the limit of %d.", what, most)
		}
		var name string
		if kind == '{' {
			token, err := c.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		if err := read(name); err != nil {
			return err
		}
	}
	_, err = c.ReadToken()
	return err
}

func (c census) skip(string) error {
	_, err := c.ReadValue()
	return err
}
