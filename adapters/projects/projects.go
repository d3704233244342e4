// Package projects saves the projects that MCP only reads.
package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

// An Archive checks projects, and saves them in a store.
type Archive struct {
	Store Store
	// MaxBytes bounds the projects of one owner. Default: [DefaultMaxBytes].
	MaxBytes int64
}

// DefaultMaxBytes holds about 40,000 rated coils.
const DefaultMaxBytes = 256 << 20

// CodeFull is the code of the [*mcpserver.Error] for an owner who has no room left.
const CodeFull = "STORAGE_FULL"

const maxNameLength = 200

// A Draft is a project to be created.
type Draft struct {
	Name    string          `json:"name" check:"required" doc:"One line of up to 200 characters."`
	Type    string          `json:"type" check:"required,enum=dx_evap|dx_cond|chilled_water|hot_water|steam|dry_cooler|shell_tube" doc:"The kind of exchanger."`
	Status  string          `json:"status" check:"enum=draft|final|archived" default:"draft" doc:"The stage of the work."`
	Inputs  json.RawMessage `json:"inputs" doc:"The inputs of a first version, saved as given. Leave them out for a project with no version."`
	Results json.RawMessage `json:"results" doc:"The results of that version, saved as given."`
}

// A Revision is a version to be added.
type Revision struct {
	ProjectID int             `json:"projectId" check:"required,min=1,max=2147483647" doc:"The id of the project."`
	Status    string          `json:"status" check:"enum=draft|final|archived" doc:"A new status for the project."`
	Inputs    json.RawMessage `json:"inputs" check:"required" doc:"Saved as given."`
	Results   json.RawMessage `json:"results" doc:"Saved as given."`
}

// A Receipt tells what was saved.
type Receipt struct {
	ProjectID int32 `json:"projectId"`
	VersionID int32 `json:"versionId,omitzero" doc:"Absent when no version was saved."`
	Version   int32 `json:"version,omitzero" doc:"The version's number within its project, from 1."`
}

// Create saves a project. A draft that is bad, or has no room, is a [*mcpserver.Error].
func (a Archive) Create(ctx context.Context, owner string, d Draft) (Receipt, error) {
	d.Name = strings.TrimSpace(d.Name)
	if err := check(&d, d.Inputs, d.Results); err != nil {
		return Receipt{}, err
	}
	switch {
	case utf8.RuneCountInString(d.Name) > maxNameLength || !utf8.ValidString(d.Name) || strings.ContainsFunc(d.Name, unicode.IsControl):
		return Receipt{}, invalid("name", fmt.Sprintf("must be one line of text, of up to %d characters", maxNameLength))
	case d.Inputs == nil && d.Results != nil:
		return Receipt{}, invalid("inputs", "are needed with results")
	}
	input.Fill(&d)

	at := now()
	p := mcpserver.Project{Name: d.Name, Type: d.Type, Status: d.Status, CreatedAt: at, UpdatedAt: at}
	v := mcpserver.Version{Inputs: d.Inputs, Results: d.Results, CreatedAt: at}
	first := &v
	if d.Inputs == nil {
		first = nil
	}
	if err := a.Store.CreateProject(ctx, owner, &p, first, a.maxBytes()); err != nil {
		return Receipt{}, a.explain(err)
	}
	return Receipt{p.ID, v.ID, v.Number}, nil
}

// Revise adds a version to one of the owner's projects, or returns
// [mcpserver.ErrNotFound]. A revision that is bad, or has no room, is a [*mcpserver.Error].
func (a Archive) Revise(ctx context.Context, owner string, r Revision) (Receipt, error) {
	if err := check(&r, r.Inputs, r.Results); err != nil {
		return Receipt{}, err
	}
	v := mcpserver.Version{Inputs: r.Inputs, Results: r.Results, CreatedAt: now()}
	if err := a.Store.AddVersion(ctx, owner, int32(r.ProjectID), r.Status, &v, a.maxBytes()); err != nil {
		return Receipt{}, a.explain(err)
	}
	return Receipt{int32(r.ProjectID), v.ID, v.Number}, nil
}

func (a Archive) maxBytes() int64 { return cmp.Or(a.MaxBytes, DefaultMaxBytes) }

func (a Archive) explain(err error) error {
	if errors.Is(err, ErrFull) {
		return &mcpserver.Error{Code: CodeFull, Message: fmt.Sprintf("nothing was saved: the account's projects would exceed the limit of %d bytes", a.maxBytes())}
	}
	return err
}

// check also keeps out JSON that could be saved but never sent again.
func check(tagged any, inputs, results json.RawMessage) error {
	if problems := input.Check(tagged); problems != nil {
		return invalid(problems[0].Field, problems[0].Message)
	}
	return cmp.Or(checkObject("inputs", inputs), checkObject("results", results))
}

func checkObject(field string, text json.RawMessage) error {
	if text == nil {
		return nil
	}
	if value := jsontext.Value(text); value.Kind() != '{' || !value.IsValid() {
		return invalid(field, "must be a JSON object, in UTF-8 and with no name repeated")
	}
	return nil
}

func invalid(field, message string) error {
	return &mcpserver.Error{
		Code: mcpserver.CodeInvalidInput, Message: field + ": " + message,
		Details: []mcpserver.Detail{{Field: field, Message: message}},
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
