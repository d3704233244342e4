package mcpserver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/coilworks/coilworks/internal/input"
)

// maxEnvelope bounds a message without its arguments, since the SDK decodes
// that several times over, into values many times its size.
const maxEnvelope = 256 << 10

func (m *message) envelopeSize() int { return len(m.Params.Name) + len(m.Params.Others) }

// paramsForSDK returns the params without the arguments. It refuses those that the
// SDK could not decode, because the SDK would explain that in terms of its Go types.
func (m message) paramsForSDK() ([]byte, *jsonrpc.Error) {
	if m.envelopeSize() > maxEnvelope {
		return nil, badParams("params exceeds the limit of %d bytes outside the arguments", maxEnvelope)
	}
	m.Params.Arguments = nil
	params, _ := jsonv2.Marshal(m.Params, jsontext.AllowDuplicateNames(true)) // they have just been unmarshalled
	if problem := input.Screen(params); problem != nil {
		return nil, badParams("params: %s", problem.Message)
	}
	if misfit, ok := errors.AsType[*jsonv2.SemanticError](jsonv2.Unmarshal(params, paramsOf(m.Method))); ok {
		path := strings.Join(slices.Collect(misfit.JSONPointer.Tokens()), ".")
		return nil, badParams("params.%.100s has the wrong type for %s", path, m.Method)
	}
	return params, nil
}

func paramsOf(method string) any {
	switch method {
	case "initialize":
		return new(mcp.InitializeParams)
	case "tools/list":
		return new(mcp.ListToolsParams)
	case methodCall:
		return new(mcp.CallToolParamsRaw)
	}
	return new(mcp.PingParams) // which have only _meta
}

func badParams(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}
