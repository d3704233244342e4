package bondgraph

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Params are the members of a JSON object, in their order.
type Params []Param

// A Param is a number, an expression or plain text, as JSON.
type Param struct {
	Key   string
	Value jsontext.Value
}

// Get returns the value of a key, or nil.
func (ps Params) Get(key string) jsontext.Value {
	if i := slices.IndexFunc(ps, func(p Param) bool { return p.Key == key }); i >= 0 {
		return ps[i].Value
	}
	return nil
}

// Text returns the value of a key if it is a string, and otherwise "".
func (ps Params) Text(key string) string {
	text, _ := jsontext.AppendUnquote(nil, ps.Get(key))
	return string(text)
}

// UnmarshalJSONFrom reads a JSON object.
func (ps *Params) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	open, err := d.ReadToken()
	switch {
	case err != nil || open.Kind() == jsontext.KindNull:
		return err
	case open.Kind() != jsontext.KindBeginObject:
		return errors.New("not an object")
	}
	*ps = Params{}
	for d.PeekKind() != jsontext.KindEndObject {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		key := name.String()
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		*ps = append(*ps, Param{key, value.Clone()})
	}
	_, err = d.ReadToken()
	return err
}

// MarshalJSONTo writes a JSON object.
func (ps Params) MarshalJSONTo(e *jsontext.Encoder) error {
	err := e.WriteToken(jsontext.BeginObject)
	for _, p := range ps {
		err = errors.Join(err, e.WriteToken(jsontext.String(p.Key)), e.WriteValue(p.Value))
	}
	return errors.Join(err, e.WriteToken(jsontext.EndObject))
}

func (ps Params) size() (bytes float64) {
	for _, p := range ps {
		bytes += float64(len(p.Key) + len(p.Value))
	}
	return bytes
}

// The params of each type, and the prefix of its constant's name.
var laws = map[Type]struct {
	prefix            string
	constant, initial []string
}{
	R:  {"R", []string{"resistance"}, nil},
	C:  {"C", []string{"capacitance"}, []string{"q0", "e0"}},
	I:  {"I", []string{"inertance", "inductance", "inertia", "mass"}, []string{"p0", "f0"}},
	Se: {"E", []string{"effort"}, nil},
	Sf: {"F", []string{"flow"}, nil},
	TF: {"TF", []string{"ratio"}, nil},
	GY: {"GY", []string{"ratio"}, nil},
}

// Keys lists the params that the law of t reads, its constant first. A junction
// and a subsystem have none.
func (t Type) Keys() []string {
	keys := slices.Concat(laws[t].constant, laws[t].initial)
	if t == R || t.IsStore() {
		keys = append(keys, "equation")
	}
	return keys
}

// Aliases lists the keys that set the same thing as key does, key among them:
// mass and inertance, or q0 and e0. The list must not be changed.
func (t Type) Aliases(key string) []string {
	switch law := laws[t]; {
	case slices.Contains(law.constant, key):
		return law.constant
	case slices.Contains(law.initial, key):
		return law.initial
	}
	return []string{key}
}

// IsPlainText reports whether a param or an override with that key is a domain
// or a unit, and so never an expression.
func IsPlainText(key string) bool {
	return key == "domain" || strings.HasSuffix(key, ".domain") || strings.HasSuffix(key, "_unit")
}
