// Package library reads, checks and builds libraries of bond-graph components in
// the BGLIB format, and holds the five that ship with Coilworks.
//
// Its errors are [*bondgraph.Error] values. One about a document starts with the
// path of the fault, such as BGLIB.bgif.components[2].
package library

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/internal/input/misfit"
)

// Version is the version of BGLIB that this package writes. It reads any 1.x.
const Version = "1.0.0"

// A Library is a valid BGLIB document, and marshals as one.
type Library struct {
	Format string `json:"bglibVersion"` // the version of BGLIB, not of the library
	Meta
	BGIF  *bondgraph.Document `json:"bgif"`   // holds the components
	Extra jsontext.Value      `json:",embed"` // the members that this package does not know

	Legacy   bool     `json:"-"` // it was read from a BGIF document
	Warnings []string `json:"-"` // from its check
}

// JSONSchemaAlias returns a value of the shape that a Library marshals to, in outline.
func (Library) JSONSchemaAlias() any {
	return struct {
		Format string `json:"bglibVersion"`
		Meta
		BGIF map[string]any `json:"bgif" doc:"A BGIF document that holds the components."`
	}{}
}

// Meta describes a library.
type Meta struct {
	Name        string `json:"name" check:"required" doc:"The library's name."`
	Version     string `json:"version,omitzero" doc:"A semantic version such as 0.3.1. Default: 1.0.0."`
	Author      string `json:"author,omitzero" doc:"Its author or maintainer."`
	Description string `json:"description,omitzero" doc:"What it holds, in one line."`
	License     string `json:"license,omitzero" doc:"An SPDX identifier such as MIT."`
	Homepage    string `json:"homepage,omitzero" doc:"An https:// address."`
}

const componentsPath = "BGLIB.bgif.components"

// Parse reads and checks a BGLIB document, or the components of a BGIF document.
func Parse(data []byte, limits bondgraph.Limits) (*Library, error) {
	l, path, err := decode(data, limits)
	if err != nil {
		return nil, err
	}
	if err := l.check(path, limits); err != nil {
		return nil, err
	}
	return l, nil
}

// decode also returns the path at which the document has its components.
func decode(data []byte, limits bondgraph.Limits) (l *Library, path string, err error) {
	// To package bondgraph, a library is a wrapper with unknown members.
	d, parseErr := bondgraph.Parse(data, limits)
	if isPastLimit(parseErr) {
		return nil, "", parseErr
	}
	var top struct {
		Format  jsontext.Value `json:"bglibVersion"`
		Version jsontext.Value `json:"bgifVersion"`
		BGIF    jsontext.Value `json:"bgif"`
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch err := json.Unmarshal(data, &top); {
	case err != nil:
		return nil, "", authoring.Invalid("%s", misfit.Explain("BGLIB", data, err))
	case top.Format == nil && top.BGIF != nil:
		return legacy("BGIF.bgif", d, parseErr)
	case top.Format == nil && top.Version != nil:
		return legacy("BGIF", d, parseErr)
	case top.Format == nil:
		return nil, "", missing("BGLIB", "bglibVersion")
	}
	var head struct {
		Library
		BGIF jsontext.Value `json:"bgif"` // which is already read
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, "", authoring.Invalid("%s", misfit.Explain("BGLIB", data, err))
	}
	l = &head.Library
	switch major, _, _ := strings.Cut(l.Format, "."); {
	case major != "1":
		return nil, "", fault("BGLIB.bglibVersion", "%.40q is not supported; only 1.x is", l.Format)
	case l.Name == "":
		return nil, "", missing("BGLIB", "name")
	case top.BGIF == nil || top.BGIF.Kind() == jsontext.KindNull:
		return nil, "", missing("BGLIB", "bgif")
	case parseErr != nil:
		if rest, ok := strings.CutPrefix(parseErr.Error(), "BGIF."); ok {
			return nil, "", authoring.Invalid("BGLIB.%s", rest)
		}
		return nil, "", fault("BGLIB.bgif", "%v", parseErr)
	case d.Components == nil:
		return nil, "", missing("BGLIB.bgif", "components")
	}
	d.Layout, d.WrapperExtra = nil, nil // l.Extra has them
	l.BGIF, l.Version = d, cmp.Or(l.Version, "1.0.0")
	return l, componentsPath, nil
}

// legacy makes a library of what Parse made of a BGIF document.
func legacy(path string, d *bondgraph.Document, err error) (*Library, string, error) {
	if err != nil {
		return nil, "", err
	}
	if d.Components == nil {
		return nil, "", missing(path, "components")
	}
	l := wrap(Meta{Name: "imported.bgif", Version: "0.0.0", Description: "Imported from legacy BGIF document"}, d.Components)
	l.Legacy = true
	return l, path + ".components", nil
}

func wrap(meta Meta, components []bondgraph.Component) *Library {
	return &Library{Format: Version, Meta: meta, BGIF: &bondgraph.Document{Version: bondgraph.Version, Components: components}}
}

var semanticVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)

// Build checks components and makes a library of them. Each gets the library's
// name as its Library, and its ID as its Name if it has none.
func Build(meta Meta, components []bondgraph.Component, limits bondgraph.Limits) (*Library, error) {
	meta.Version = cmp.Or(meta.Version, "1.0.0")
	switch home, err := url.Parse(meta.Homepage); {
	case strings.TrimSpace(meta.Name) == "":
		return nil, missing("meta", "name")
	case !semanticVersion.MatchString(meta.Version):
		return nil, fault("meta.version", "%.40q is not a semantic version such as 1.2.0", meta.Version)
	case meta.Homepage != "" && (err != nil || home.Scheme != "https" || home.Host == ""):
		return nil, fault("meta.homepage", "%.120q is not an https:// address", meta.Homepage)
	case len(components) == 0:
		return nil, fault("components", "a library needs at least one")
	}
	l := wrap(meta, slices.Clone(components))
	if err := l.check("components", limits); err != nil {
		return nil, err
	}
	for i := range l.BGIF.Components {
		c := &l.BGIF.Components[i]
		c.Library, c.Name = meta.Name, cmp.Or(c.Name, c.ID)
		if c.Bonds == nil {
			c.Bonds = []bondgraph.Bond{}
		}
	}
	return l, nil
}

// ReadComponents decodes the components for [Build]. A part is one component, or
// a whole BGLIB or BGIF document, which gives all of its own.
func ReadComponents[JSON ~[]byte](parts []JSON, limits bondgraph.Limits) (all []bondgraph.Component, err error) {
	most := limits.OrDefault().Elements
	for i, part := range parts {
		if len(all)+len(parts)-i > most {
			return nil, bondgraph.Errorf(bondgraph.PastLimit, "components: the list is past the limit of %d.", most)
		}
		var whole struct {
			Inner   jsontext.Value `json:"bgif"`
			Version jsontext.Value `json:"bgifVersion"`
		}
		data := []byte(part)
		if json.Unmarshal(data, &whole) != nil || whole.Inner == nil && whole.Version == nil {
			data = fmt.Appendf(nil, `{"bgifVersion":%q,"components":[%s]}`, bondgraph.Version, data)
		}
		l, _, err := decode(data, limits)
		if err != nil {
			return nil, within(fmt.Sprintf("components[%d]", i), err)
		}
		all = append(all, l.BGIF.Components...)
	}
	return all, nil
}

// Component returns the component with that id, and after it all that it is made
// of. It returns nil if the library has no such component.
func (l *Library) Component(id string) (needed []bondgraph.Component) {
	left := make(map[string]*bondgraph.Component, len(l.BGIF.Components))
	for i := range l.BGIF.Components {
		left[l.BGIF.Components[i].ID] = &l.BGIF.Components[i]
	}
	for wanted := []string{id}; len(wanted) > 0; wanted = wanted[1:] {
		c := left[wanted[0]]
		if c == nil {
			continue
		}
		delete(left, c.ID)
		needed = append(needed, *c)
		for _, e := range c.Elements {
			if e.Type == bondgraph.Subsystem {
				wanted = append(wanted, e.ComponentID)
			}
		}
	}
	return needed
}

// A Summary is a component in brief.
type Summary struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Group       string   `json:"group"` // its heading in a palette
	PortCount   int      `json:"portCount"`
	Description string   `json:"description"`
	Ports       []string `json:"ports"` // their ids
	Parameters  []string `json:"parameters" doc:"What an instance's params may set."`
	Variables   []string `json:"variables" doc:"Its signals and states. An instance has each as <label>_<name>."`
}

// Summaries describes each component.
func (l *Library) Summaries() []Summary {
	all := make([]Summary, len(l.BGIF.Components))
	for i, c := range l.BGIF.Components {
		s := Summary{ID: c.ID, Name: cmp.Or(c.Name, c.ID), Group: c.Group, PortCount: len(c.Ports), Description: c.Description}
		for _, p := range c.Ports {
			s.Ports = append(s.Ports, p.ID)
		}
		for _, p := range c.Parameters {
			s.Parameters = append(s.Parameters, p.Key)
		}
		for _, p := range c.Signals {
			s.Variables = append(s.Variables, p.Key)
		}
		for _, state := range c.States {
			s.Variables = append(s.Variables, state.Name)
		}
		all[i] = s
	}
	return all
}

func fault(path, format string, args ...any) error {
	return authoring.Invalid("%s: %s", path, fmt.Sprintf(format, args...))
}

func missing(path, field string) error { return fault(path, "missing required field %q", field) }

// within puts a path before an error, and keeps its kind.
func within(path string, err error) error {
	kind := bondgraph.Invalid
	if isPastLimit(err) {
		kind = bondgraph.PastLimit
	}
	if rest, ok := strings.CutPrefix(err.Error(), "BGIF.components[0]"); ok {
		return bondgraph.Errorf(kind, "%s%s", path, rest)
	}
	return bondgraph.Errorf(kind, "%s: %v", path, err)
}

func isPastLimit(err error) bool {
	e, ok := errors.AsType[*bondgraph.Error](err)
	return ok && e.Kind == bondgraph.PastLimit
}
