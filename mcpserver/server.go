package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/coilworks/coilworks/internal/input"
)

// A server is what every transport shares: the tools, and how one is run.
type server struct {
	Options
	tools map[string]Tool
	names []string
	// public chooses the conventions of the public endpoint: errors in plain
	// text, and output schemas, which an error in JSON would break.
	public bool
}

func newServer(tools []Tool, o Options, defaults Limits) (*server, error) {
	o, err := o.withDefaults(defaults)
	if err != nil {
		return nil, err
	}
	s := &server{Options: o, tools: make(map[string]Tool, len(tools))}
	for _, t := range tools {
		if t.run == nil || t.Name == "" {
			return nil, errors.New("mcpserver: a tool needs a name, and must come from NewTool")
		}
		if _, taken := s.tools[t.Name]; taken {
			return nil, fmt.Errorf("mcpserver: two tools are named %s", t.Name)
		}
		s.tools[t.Name] = t
		s.names = append(s.names, t.Name)
	}
	return s, nil
}

const methodCall = "tools/call"

// serves is an allow-list, because the SDK also answers for prompts, resources,
// logging and streams, which this server does not offer.
func serves(method string) bool {
	switch method {
	case methodCall, "tools/list", "initialize", "ping", "server/discover",
		"notifications/initialized", "notifications/cancelled":
		return true
	}
	return false
}

func methodNotFound(method string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf("unknown method %.60q", method)}
}

// protocol returns an SDK server that hands each admitted call to handle. The
// principal must be in the context of its connection, under callerKey.
func (s *server) protocol(handle mcp.ToolHandler) *mcp.Server {
	sdk := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: BuildVersion()}, &mcp.ServerOptions{
		Instructions: s.Instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range s.tools {
		listed := &mcp.Tool{
			Name:        t.Name,
			Description: t.Description,
			InputSchema: t.Schema(),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(t.OpenWorld)},
		}
		if output := t.OutputSchema(); s.public && output != nil {
			listed.OutputSchema = output
		}
		sdk.AddTool(listed, handle)
	}
	sdk.AddReceivingMiddleware(s.scoped)
	return sdk
}

type callerKey struct{}

func callerOf(ctx context.Context) Principal {
	caller, _ := ctx.Value(callerKey{}).(Principal)
	return caller
}

func (s *server) shows(caller Principal, tool string) bool {
	t, ok := s.tools[tool]
	return ok && caller.May(t)
}

// scoped makes a tool outside the caller's scopes look like one that does not exist.
func (s *server) scoped(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		// Nothing else guards the SDK's goroutine.
		defer func() {
			if value := recover(); value != nil {
				s.Logger.ErrorContext(ctx, "request failed", "method", method, "error", panicError(value))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error"}
			}
		}()
		caller := callerOf(ctx)
		hidden := func(name string) bool { return !s.shows(caller, name) }
		if call, ok := request.(*mcp.CallToolRequest); ok && hidden(call.Params.Name) {
			return nil, unknownTool(call.Params.Name, slices.DeleteFunc(slices.Clone(s.names), hidden))
		}
		result, err = next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			list.Tools = slices.DeleteFunc(list.Tools, func(t *mcp.Tool) bool { return hidden(t.Name) })
		}
		return result, err
	}
}

func unknownTool(name string, known []string) *jsonrpc.Error {
	if likely := input.Suggest(name, known); likely != "" {
		return badParams("Unknown tool: %.60s; did you mean %s?", name, likely)
	}
	return badParams("Unknown tool: %.60s", name)
}

// note logs a failure whose cause is hidden from the client, unless the cause
// is that the client has left.
func (s *server) note(ctx context.Context, tool string, err error) {
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.cause != nil && !errors.Is(ctx.Err(), context.Canceled) {
		s.Logger.ErrorContext(ctx, "storage failed", "tool", tool, "error", refusal.cause)
	} else if e, ok := errors.AsType[*Error](err); ok && e.Code == CodeInternal {
		s.Logger.ErrorContext(ctx, "tool failed", "tool", tool, "error", e.cause)
	}
}

// failure returns the members of an MCP result that carry a tool's error, or
// else the protocol error that takes the result's place.
func (s *server) failure(ctx context.Context, tool string, e *Error) (pieces, *jsonrpc.Error) {
	s.note(ctx, tool, e)
	if e.Protocol {
		return nil, &jsonrpc.Error{Code: codeRefused, Message: e.Message}
	}
	result := Result{Data: []byte(e.Message), form: formText}
	if !s.public {
		result = e.result()
	}
	return append(result.content(), literal(`,"isError":true`)), nil
}
