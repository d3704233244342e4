package input

import (
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
)

// A Tree is a JSON object whose values are reached by dotted path. It is never
// changed in place, so trees share their branches and are safe to use in parallel.
type Tree map[string]any

// ParseTree returns nil for text that is not a well-formed object, which [Decode] can explain.
func ParseTree(data []byte) (t Tree) {
	if Screen(data) != nil || json.Unmarshal(data, &t) != nil {
		return nil
	}
	return t
}

// Get returns the value at a path, or nil.
func (t Tree) Get(path string) any {
	var value any = map[string]any(t)
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return value
}

// With returns the tree with one value set, or for nil removed. A branch on the
// way that is no object stays as it is, for [Decode] to refuse.
func (t Tree) With(path string, value any) Tree {
	if value == nil && t.Get(path) == nil {
		return t
	}
	changed := make(Tree, len(t)+1)
	maps.Copy(changed, t)
	switch name, rest, nested := strings.Cut(path, "."); {
	case nested:
		if branch, ok := t[name].(map[string]any); ok || t[name] == nil {
			changed[name] = map[string]any(Tree(branch).With(rest, value))
		}
	case value == nil:
		delete(changed, name)
	default:
		changed[name] = value
	}
	return changed
}

// Without returns the tree less the values at some paths.
func (t Tree) Without(paths ...string) Tree {
	for _, path := range paths {
		t = t.With(path, nil)
	}
	return t
}

// JSON writes the tree with its names in order.
func (t Tree) JSON() ([]byte, error) { return json.Marshal(t, json.Deterministic(true)) }
