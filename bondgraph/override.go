package bondgraph

import (
	"cmp"
	"slices"
	"strings"
)

// route applies the overrides of the scope's own parameters, and sorts the others by element.
func (s *scope) route(overrides []setting) (map[*Element][]setting, error) {
	s.parameters = make([]setting, len(s.Parameters))
	for i, p := range s.Parameters {
		s.parameters[i] = setting{p, s}
	}
	handed, firstParameter := map[*Element][]setting{}, len(s.States)+len(s.Signals)
	for _, o := range overrides {
		if i, ok := s.declaration(o.Key); ok && i >= firstParameter {
			s.parameters[i-firstParameter] = o
		} else if e, rest := SplitPath(o.Key, s.find); e != nil {
			handed[e] = append(handed[e], setting{Param{rest, o.Value}, o.scope})
		} else if !IsPlainText(o.Key) || strings.Contains(o.Key, ".") {
			return nil, Errorf(Invalid, `Subsystem %s sets %s, but component %s has no such parameter or inner element.%s`, quote(s.id), quote(o.Key), quote(s.ID),
				cmp.Or(suggest(o.Key, s.overridable()), ` Name one of its parameters, or "<inner id>.<key>".`))
		}
	}
	return handed, nil
}

// SplitPath finds the element whose id, followed by a dot, begins a path such as
// the key of an override. An id may itself hold a dot; the shortest wins. Find
// returns the element with an id, or nil.
func SplitPath(path string, find func(id string) *Element) (e *Element, rest string) {
	const longestID = 1024
	for dot := range min(len(path), longestID) {
		if path[dot] != '.' {
			continue
		}
		if e = find(path[:dot]); e != nil {
			return e, path[dot+1:]
		}
	}
	return nil, ""
}

func (def *definition) find(id string) *Element {
	if i, ok := def.byID[id]; ok {
		return &def.Elements[i]
	}
	return nil
}

func (s *scope) overridable() (keys []string) {
	for _, p := range s.Parameters {
		keys = append(keys, p.Key)
	}
	for _, e := range s.Elements {
		for _, p := range e.Params {
			keys = append(keys, e.ID+"."+p.Key)
		}
	}
	return keys
}

// override lets each override displace the settings that it stands for.
func override(t Type, settings, overrides []setting) ([]setting, Params) {
	all := slices.Concat(settings, overrides)
	var kept []setting
	var params Params
	taken := map[string]*scope{} // by the outermost scope that sets it
	for _, s := range slices.Backward(all) {
		slot := t.Aliases(s.Key)[0]
		if by, ok := taken[slot]; !ok || by == s.scope {
			taken[slot] = s.scope
			kept, params = append(kept, s), append(params, s.Param)
		}
	}
	slices.Reverse(kept)
	slices.Reverse(params)
	return kept, params
}
