package mcpserver

import (
	"bytes"
	"errors"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/coilworks/coilworks/internal/input"
)

// codeRefused is the JSON-RPC code of a refusal that its message or the HTTP status explains.
const codeRefused = -32000

// A message is a JSON-RPC request, or a notification when it has no ID.
type message struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method"`
	Params  struct {
		Name      jsontext.Value `json:"name,omitzero"`
		Arguments jsontext.Value `json:"arguments,omitzero"`
		Others    jsontext.Value `json:",embed"`
	} `json:"params"`
}

// tool returns the name in the params, or "" when that is no string.
func (m *message) tool() string {
	name, _ := jsontext.AppendUnquote(nil, m.Params.Name)
	return string(name)
}

func isBatch(body jsontext.Value) bool { return body.Kind() == jsontext.KindBeginArray }

// parseMessage leaves repeated names to its caller. When the text is no
// request, the message still has its ID, if one can be found.
func parseMessage(body []byte) (m *message, ok bool) {
	m = new(message)
	err := jsonv2.Unmarshal(body, m, jsontext.AllowDuplicateNames(true))
	if _, misfit := errors.AsType[*jsonv2.SemanticError](err); misfit { // which may have come before the ID
		var rest struct {
			ID jsontext.Value `json:"id"`
		}
		_ = jsonv2.Unmarshal(body, &rest) // what is not an object has no ID
		m.ID = rest.ID
	}
	if kind := m.ID.Kind(); m.ID != nil && kind != jsontext.KindString && kind != jsontext.KindNumber {
		return new(message), false
	}
	return m, err == nil && m.Version == "2.0" && m.Method != ""
}

// readMessage is parseMessage for text that nothing has checked. The search for
// repeated names is slow in a large object, so it comes after the limits: that
// of the envelope here, and those of the arguments in the tool, which does its own.
func readMessage(text []byte) (*message, *jsonrpc.Error) {
	m, ok := parseMessage(text)
	if ok && (m.envelopeSize() > maxEnvelope || withoutArguments(text).IsValid()) {
		return m, nil
	}
	return m, explainBadMessage(text)
}

// withoutArguments puts null in place of a well-formed message's first arguments.
func withoutArguments(text []byte) jsontext.Value {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if _, read := decoder.StackIndex(decoder.StackDepth()); decoder.StackDepth() == 2 && read%2 == 1 &&
			token.String() == "arguments" && decoder.StackPointer() == "/params/arguments" {
			arguments, _ := decoder.ReadValue()
			end := int(decoder.InputOffset())
			return slices.Concat(text[:end-len(arguments)], []byte("null"), text[end:])
		}
	}
	return text
}

func explainBadMessage(text []byte) *jsonrpc.Error {
	if problem := input.Syntax(text); problem != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: problem.Message}
	}
	return errInvalidRequest
}

var errInvalidRequest = &jsonrpc.Error{
	Code:    jsonrpc.CodeInvalidRequest,
	Message: `a request is an object with "jsonrpc": "2.0", a method, a string or number as its id, and an object as its params`,
}

// response frames a result or an error, with the ID just as the client wrote it.
func response(id jsontext.Value, member string, value ...piece) pieces {
	if id == nil {
		id = jsontext.Value("null")
	}
	head := make([]byte, 0, 40+len(id))
	head = append(append(head, `{"jsonrpc":"2.0","id":`...), id...)
	head = append(append(append(head, `,"`...), member...), `":`...)
	body := append(make(pieces, 0, len(value)+2), raw(head))
	return append(append(body, value...), literal("}"))
}

// noContent stands in the SDK's result of a call, where the tool's belongs.
const noContent = `"content":[]`

// callResponse puts a tool's content into the SDK's empty result.
func callResponse(id jsontext.Value, empty []byte, content pieces) pieces {
	before, after, _ := bytes.Cut(empty, []byte(noContent))
	return response(id, "result", slices.Concat(pieces{raw(before)}, content, pieces{raw(after)})...)
}

func errorResponse(id jsontext.Value, e *jsonrpc.Error) pieces {
	data, _ := jsonv2.Marshal(e, jsontext.AllowInvalidUTF8(true)) // a code and a string cannot fail
	return response(id, "error", raw(data))
}
