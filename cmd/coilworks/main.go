// Coilworks rates finned-tube coils and simulates bond graphs from the command
// line, and serves its tools to an MCP client on standard input and output.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// The exit statuses.
const (
	exitRefused = 1 // a tool refused its input or found no result
	exitUsage   = 2 // the command line is wrong, or a file cannot be read or written
)

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "coilworks",
		Short:         "Rate and size finned-tube coils tube by tube, and simulate bond graphs",
		Version:       mcpserver.BuildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(batchCommand(), bgifCommand(), calcCommand(), calibrateCommand(), callCommand(), circuitsCommand(), mcpCommand(), plotCommand(), reportCommand(), selectCommand(), simulateCommand(), tuneCommand(), versionCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	read := new(sources)
	err := coiltools.ToolError(root.ExecuteContext(context.WithValue(ctx, sourcesKey{}, read)))
	if failure, ok := errors.AsType[*mcpserver.Error](err); ok {
		read.explain(stderr, failure)
		return exitRefused
	}
	if failure, ok := errors.AsType[*bondgraph.Error](err); ok {
		fmt.Fprintln(stderr, "coilworks:", printable(failure.Message))
		return exitRefused
	}
	if err != nil {
		fmt.Fprintln(stderr, "coilworks:", err)
		return exitUsage
	}
	return 0
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "coilworks version", cmd.Root().Version)
		},
	}
}
