package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves all the tools to one client, a JSON-RPC message to a line.
// It returns once in has ended and every request is answered, or when ctx ends.
//
// There are no quotas. The deadline and the sizes are those of [PublicLimits],
// unless the options have a gate.
func ServeStdio(ctx context.Context, tools []Tool, in io.Reader, out io.Writer, o Options) error {
	s, err := newServer(tools, o, PublicLimits())
	if err != nil {
		return err
	}
	l := &lines{in: in, out: out, longest: s.Gate.limits.MaxRequestBytes}
	caller := Operator(tools)
	protocol := s.protocol(func(callCtx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		callCtx, cancel := context.WithTimeout(callCtx, s.Gate.limits.Timeout)
		defer cancel()
		// The SDK waits for running calls when ctx ends, and does not cancel them.
		defer context.AfterFunc(ctx, cancel)()
		t, x := s.tools[request.Params.Name], l.exchangeOf(request.Extra)
		result, err := t.Call(callCtx, caller, x.arguments)
		if err == nil {
			x.content, err = s.Gate.limits.contentOf(result, 0)
		}
		if err != nil {
			var protocolErr *jsonrpc.Error
			if x.content, protocolErr = s.failure(callCtx, t.Name, asError(err)); protocolErr != nil {
				return nil, protocolErr
			}
		}
		return &mcp.CallToolResult{}, nil
	})
	return protocol.Run(context.WithValue(ctx, callerKey{}, caller), l)
}
