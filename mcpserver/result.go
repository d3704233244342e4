package mcpserver

import (
	"cmp"
	"encoding/base64"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
)

const mediaJSON = "application/json"

// Text is a tool's result that reaches the client as it is, and not as JSON.
type Text struct {
	// MediaType, such as "image/svg+xml", labels it over plain HTTP. Default: UTF-8 plain text.
	MediaType string
	Body      string
}

// An Image is a tool's result that a client shows as a picture.
type Image struct {
	MediaType string // such as "image/png"
	Data      []byte
}

// A JSONAppender is a tool's result that writes its own JSON object. The bytes
// are sent without being parsed again, so they must be valid.
type JSONAppender interface {
	AppendJSON(dst []byte) ([]byte, error)
}

// A Result is what a tool returned, encoded.
type Result struct {
	MediaType string
	Data      []byte

	form form
}

// A form is one of the ways in which MCP carries a result.
type form string

const (
	formJSON  form = "json"
	formText  form = "text"
	formImage form = "image"
)

// IsJSON reports whether Data is a JSON object, and not a [Text] or an [Image].
func (r Result) IsJSON() bool { return r.form == formJSON }

func encode(out any) (r Result, err error) {
	r = Result{MediaType: mediaJSON, form: formJSON}
	switch out := out.(type) {
	case Text:
		r = Result{cmp.Or(out.MediaType, "text/plain; charset=utf-8"), []byte(out.Body), formText}
	case Image:
		r = Result{out.MediaType, out.Data, formImage}
	case JSONAppender:
		r.Data, err = out.AppendJSON(nil)
	default:
		if r.Data, err = jsonv2.Marshal(out, jsonv2.Deterministic(true)); err != nil {
			// The encoder's own error quotes parts of the result, and this one is logged.
			err = fmt.Errorf("the %T cannot be written as JSON; it may hold NaN or invalid UTF-8", out)
		}
	}
	return r, err
}

// content returns the members of an MCP result that carry r.
func (r Result) content() pieces {
	switch r.form {
	case formImage:
		return pieces{
			literal(`"content":[{"type":"image","mimeType":`), quoted([]byte(r.MediaType)),
			literal(`,"data":"`), raw(base64.StdEncoding.AppendEncode(nil, r.Data)), literal(`"}]`),
		}
	case formText:
		return pieces{literal(`"content":[{"type":"text","text":`), quoted(r.Data), literal(`}]`)}
	default:
		return pieces{literal(`"content":[{"type":"text","text":`), quotedJSON(r.Data), literal(`}],"structuredContent":`), raw(r.Data)}
	}
}
