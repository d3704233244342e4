// Package edit changes the root system of a bond-graph document, all or nothing.
//
// A document may be incomplete before and after, as a drawing in progress is.
// Its layout and the fields that we do not know survive. An expression keeps its
// meaning when an edit changes the name of a variable in it.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/internal/input"
)

// An Edit is an [AddElement], [RemoveElement], [SetParameter], [RenameElement],
// [Connect] or [Disconnect].
type Edit interface {
	apply(*draft) error
}

// A Result is an edited document. It marshals as the document's wrapper, with the
// other two fields beside it, and so can be parsed and edited again.
type Result struct {
	Document *bondgraph.Document
	Created  []string // the ids of the new elements and bonds, in order
	Warnings []string // the first thing that keeps the model from being valid, or else its own warnings; then any of the edits
}

type resultJSON struct {
	BGIF     any            `json:"bgif" doc:"The edited document."`
	Layout   any            `json:"layout" doc:"The layout, as it was given."`
	Created  []string       `json:"createdIds" doc:"Ids of the new elements and bonds, in order."`
	Warnings []string       `json:"editWarnings" doc:"What is still incomplete or doubtful. The edit was made all the same."`
	Extra    jsontext.Value `json:",embed"`
}

// JSONSchemaAlias returns a value of the shape that a Result marshals to.
func (Result) JSONSchemaAlias() any { return resultJSON{} }

// MarshalJSONTo writes the wrapper.
func (r Result) MarshalJSONTo(e *jsontext.Encoder) error {
	d := r.Document
	var extra bondgraph.Params
	if len(d.WrapperExtra) > 0 {
		if err := json.Unmarshal(d.WrapperExtra, &extra); err != nil {
			return err
		}
	}
	others, err := json.Marshal(slices.DeleteFunc(extra, func(p bondgraph.Param) bool { return p.Key == "createdIds" || p.Key == "editWarnings" }))
	if err != nil {
		return err
	}
	layout := d.Layout
	if layout == nil {
		layout = jsontext.Value("{}")
	}
	return json.MarshalEncode(e, resultJSON{d, layout, r.Created, r.Warnings, others}, json.Deterministic(true))
}

// Apply makes the edits in order, on a copy of d. If one fails, so does the whole.
func Apply(ctx context.Context, d *bondgraph.Document, limits bondgraph.Limits, edits ...Edit) (*Result, error) {
	limits = limits.OrDefault()
	ctx, cancel := context.WithTimeout(ctx, limits.Duration)
	defer cancel()
	w, err := newDraft(ctx, d, limits, len(edits))
	if err != nil {
		return nil, err
	}
	for i, e := range edits {
		err := cmp.Or(w.interrupted(), refusal(input.Check(e)))
		if err == nil {
			err = e.apply(w)
		}
		if err == nil {
			continue
		}
		if len(edits) > 1 {
			err = numbered(i, err)
		}
		return nil, err
	}
	result := &Result{Document: w.document(), Created: w.created}
	if err := w.place(result.Document.Root()); err != nil {
		return nil, err
	}
	if m, err := result.Document.Flatten(limits); err != nil {
		result.Warnings = []string{err.Error()}
	} else {
		result.Warnings = m.Warnings
	}
	result.Warnings = append(result.Warnings, w.unused()...)
	return result, nil
}

// Parse reads edits, each an object with the fields of one kind of [Edit] and its
// op: add_element, remove_element, set_parameter, rename_element, connect or disconnect.
func Parse[JSON ~[]byte](objects []JSON) ([]Edit, error) {
	edits := make([]Edit, len(objects))
	for i, object := range objects {
		var head struct {
			Op     string         `json:"op"`
			Fields jsontext.Value `json:",embed"`
		}
		var err error
		if json.Unmarshal(object, &head) != nil || head.Op == "" {
			return nil, numbered(i, authoring.Invalid(`An edit is an object with an "op" in quotes, and no field twice.`))
		}
		if ops[head.Op] == nil {
			return nil, numbered(i, authoring.Invalid("There is no op %.60q. %s", head.Op, authoring.Choices(head.Op, slices.Sorted(maps.Keys(ops)))))
		}
		if head.Fields == nil {
			head.Fields = jsontext.Value("{}")
		}
		if edits[i], err = ops[head.Op](head.Fields); err != nil {
			return nil, numbered(i, err)
		}
	}
	return edits, nil
}

var ops = map[string]func([]byte) (Edit, error){
	"add_element":    decode[AddElement],
	"remove_element": decode[RemoveElement],
	"set_parameter":  decode[SetParameter],
	"rename_element": decode[RenameElement],
	"connect":        decode[Connect],
	"disconnect":     decode[Disconnect],
}

func decode[E Edit](fields []byte) (Edit, error) {
	var e E
	problems := input.Decode(fields, &e)
	return e, refusal(input.Merge(problems, input.Check(e)))
}

func refusal(problems []input.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.String()
	}
	return authoring.Invalid("%s", strings.Join(lines, "; "))
}

func numbered(i int, err error) error {
	if e, ok := errors.AsType[*bondgraph.Error](err); ok {
		e.Message = fmt.Sprintf("No edit was made, because edits[%d] fails: %s", i, e.Message)
	}
	return err
}
