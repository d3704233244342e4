package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/mcpserver"
)

// The interfaces that users call, in the order of the tables.
const (
	library = "Go"
	command = "Command"
	stdio   = "stdio MCP"
	httpMCP = "HTTP MCP"
	rest    = "REST"
)

var interfaces = []string{library, command, stdio, httpMCP, rest}

// A way makes a request into a call through one interface. The call is nil if the interface lacks the feature.
type way func(request) (call, clock, error)

// errPastLimit stands for a request or a result that an interface is documented to refuse.
var errPastLimit = errors.New("past the interface's limits")

// A rig holds the programs under measurement.
type rig struct {
	folder    string
	processes []process
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) close() {
	for _, p := range r.processes {
		p.stop()
	}
	os.RemoveAll(r.folder)
}

func (r *rig) build(ctx context.Context) error {
	return errorOf(execute(ctx, "go", "build", "-o", r.folder, "./cmd/coilworks", "./examples/server"))
}

// A server is the reference server or its peer.
type server struct {
	process
	origin, token, publicOrigin string
}

func (r *rig) serve(ctx context.Context, database string) (server, error) {
	p, found, err := start(exec.CommandContext(ctx, r.path("server"), "--addr", anyPort, "--public-addr", anyPort, "--db", database, "--no-quotas"),
		printedOrigin, printedToken, printedPublic)
	if err != nil {
		return server{}, err
	}
	r.processes = append(r.processes, p)
	return server{p, found[0], found[1], found[2]}, nil
}

// open starts whatever an interface needs.
func (r *rig) open(ctx context.Context, name string) (way, error) {
	switch name {
	case command:
		return r.throughCommand, nil
	case stdio:
		return r.openStdio(ctx)
	case httpMCP:
		return r.openHTTP(ctx)
	case rest:
		return r.openREST(ctx)
	}
	return throughLibrary, nil
}

func throughLibrary(q request) (call, clock, error) {
	if q.library == nil {
		return nil, nil, nil
	}
	do, err := q.library(q)
	return do, ownClock, err
}

// save writes a request's files, and returns the arguments that make the command run it.
func save(q request, stem string) ([]string, error) {
	args := append(strings.Fields(cmp.Or(q.command, "call "+q.tool)), stem+".json")
	err := os.WriteFile(stem+".json", q.arguments, 0o600)
	if q.csv != "" {
		args, err = append(args, stem+".csv"), errors.Join(err, os.WriteFile(stem+".csv", []byte(q.csv), 0o600))
	}
	return args, err
}

func (r *rig) throughCommand(q request) (call, clock, error) {
	args, err := save(q, r.path("input"))
	var spent time.Duration
	return func(ctx context.Context) error {
		var complaints bytes.Buffer
		run := exec.CommandContext(ctx, r.path("coilworks"), args...)
		run.Stdout, run.Stderr = io.Discard, &complaints
		if err := run.Run(); err != nil {
			return fmt.Errorf("%w: %.300s", err, &complaints)
		}
		spent += run.ProcessState.UserTime() + run.ProcessState.SystemTime()
		return nil
	}, func() (time.Duration, error) { return spent, nil }, err
}

// rpc is a call of a tool, on one line.
func rpc(tool string, arguments []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", tool, arguments)
}

// resultOf returns the structured result in an answer to [rpc], or an error if the call failed.
func resultOf(answer []byte, err error) (jsontext.Value, error) {
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result *struct {
			Structured jsontext.Value `json:"structuredContent"`
			IsError    bool           `json:"isError"`
		} `json:"result"`
	}
	if json.Unmarshal(answer, &reply) != nil || reply.Result == nil || reply.Result.IsError {
		return nil, fmt.Errorf("the answer is %.300s", answer)
	}
	return reply.Result.Structured, nil
}

func (r *rig) openStdio(ctx context.Context) (way, error) {
	p := process{exec.CommandContext(ctx, r.path("coilworks"), "mcp")}
	in, err := p.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	r.processes = append(r.processes, p)
	answers := bufio.NewReader(out)
	exchange := func(line []byte) error {
		if _, err := in.Write(line); err != nil {
			return err
		}
		return errorOf(resultOf(answers.ReadBytes('\n')))
	}
	err = exchange([]byte(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + protocol +
		`","capabilities":{},"clientInfo":{"name":"timings","version":"1"}}}` + "\n"))
	if err == nil {
		_, err = io.WriteString(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return served(p, func(q request) call {
		line := rpc(q.tool, q.arguments)
		return func(context.Context) error { return exchange(line) }
	}), err
}

// served is the way to a process that has the tools, and no other feature.
func served(p process, prepare func(request) call) way {
	return func(q request) (call, clock, error) {
		if q.tool == "" {
			return nil, nil, nil
		}
		return prepare(q), p.clock(), nil
	}
}

// openHTTP sends the bond-graph tools to the public endpoint, which takes larger models.
func (r *rig) openHTTP(ctx context.Context) (way, error) {
	s, err := r.serve(ctx, "memory")
	return served(s.process, func(q request) call {
		origin, token, body := s.origin, s.token, rpc(q.tool, q.arguments)
		if !strings.HasPrefix(q.tool, "excoil_") {
			origin, token = s.publicOrigin, ""
		}
		return func(ctx context.Context) error { return errorOf(resultOf(post(ctx, origin+"/api/mcp", token, body))) }
	}), err
}

// openREST needs a database on disk, from which a second process can issue a key.
func (r *rig) openREST(ctx context.Context) (way, error) {
	database := r.path("rest.db")
	s, err := r.serve(ctx, database)
	if err != nil {
		return nil, err
	}
	key, err := execute(ctx, r.path("server"), "token", "--db", database, "--email", "local@localhost", "--name", "Timings", "--rest")
	return served(s.process, func(q request) call {
		return func(ctx context.Context) error {
			if len(q.arguments) > mcpserver.PrivateLimits().MaxRequestBytes {
				return errPastLimit
			}
			answer, err := post(ctx, s.origin+"/api/v1/tools/"+q.tool, string(bytes.TrimSpace(key)), q.arguments)
			if err != nil && (bytes.Contains(answer, []byte(mcpserver.CodeResultTooLarge)) || bytes.Contains(answer, []byte(mcpserver.CodeLimitExceeded))) {
				return errPastLimit
			}
			return err
		}
	}), err
}
