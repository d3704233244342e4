// Server is the reference host: the MCP endpoint, the REST API and the
// connections page over one database, and the commands that administer it.
// docs/server.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
)

const usage = `Usage:
  server [flags]                    serve
  server account [flags]            create or change an account
  server token [flags]              print a new MCP token or REST key
  server revoke [flags]             revoke one
  server project [flags] [CASE]     save a project, and print its id
`

// The MCP SDK leaves 300 kB of garbage for a request that it sees. A block of this size is
// never touched, so it takes no memory, but it makes the collector run less often.
const heapFloor = 64 << 20

func main() {
	floor := make([]byte, heapFloor)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(floor)
	os.Exit(status)
}

// A command is one run of the program.
type command struct {
	*flag.FlagSet
	args           []string
	stdout, stderr io.Writer
	database       string
}

// errUsage is a mistake in the arguments that has been reported already.
var errUsage = errors.New("bad usage")

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (status int) {
	name := ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	do, known := map[string]func(context.Context, *command) error{
		"": serve, "account": account, "token": token, "revoke": revoke, "project": project,
	}[name]
	if !known {
		fmt.Fprintf(stderr, "server: unknown command %q\n%s", name, usage)
		return 2
	}

	c := &command{FlagSet: flag.NewFlagSet(strings.TrimSpace("server "+name), flag.ContinueOnError), args: args, stdout: stdout, stderr: stderr}
	c.SetOutput(stderr)
	c.Usage = func() {
		fmt.Fprintf(stderr, "%s\nFlags of %s:\n", usage, c.Name())
		c.PrintDefaults()
	}
	c.StringVar(&c.database, "db", "coilworks.db", "the `database`: an SQLite file, a postgres:// URL, or for serving only, "+inMemory)

	switch err := do(ctx, c); {
	case err == nil || errors.Is(err, flag.ErrHelp):
		return 0
	case errors.Is(err, errUsage):
		return 2
	default:
		fmt.Fprintf(stderr, "%s: %v\n", c.Name(), err)
		return 1
	}
}

// parse reads the flags, of which some are required, and up to most operands after them.
func (c *command) parse(most int, required ...string) error {
	if err := c.Parse(c.args); err != nil {
		return errors.Join(err, errUsage)
	}
	if c.NArg() > most {
		return c.misused("unexpected argument %q; flags come first", c.Arg(most))
	}
	for _, name := range required {
		if c.Lookup(name).Value.String() == "" {
			return c.misused("--%s is needed", name)
		}
	}
	return nil
}

func (c *command) misused(format string, args ...any) error {
	fmt.Fprintf(c.stderr, "%s: %s\n", c.Name(), fmt.Sprintf(format, args...))
	return errUsage
}
