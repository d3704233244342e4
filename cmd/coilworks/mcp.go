package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/adapters/fetch"
	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

// toolSets are the choices of --tools.
var toolSets = []struct {
	name, instructions string
	tools              func(timeout time.Duration) []mcpserver.Tool
}{
	{"coil", coiltools.Instructions, func(time.Duration) []mcpserver.Tool { return coiltools.All() }},
	{"bondgraph", bondtools.Instructions, bondTools},
}

// noLimit is a timeout that never comes.
const noLimit = 100 * 365 * 24 * time.Hour

func bondTools(timeout time.Duration) []mcpserver.Tool {
	o := bondtools.Options{Limits: bondgraph.Limits{Duration: timeout}}
	return append(bondtools.All(o), bondtools.FetchLibrary(o, fetch.New(fetch.Limits{})))
}

func allTools(timeout time.Duration) (tools []mcpserver.Tool) {
	for _, set := range toolSets {
		tools = append(tools, set.tools(timeout)...)
	}
	return tools
}

// The MCP SDK leaves much garbage for each call. A block of this size is never
// touched, so it takes no memory, but it makes the collector run less often.
// A larger one would slow a short session, whose calls would all touch fresh pages.
const heapFloor = 8 << 20

func mcpCommand() *cobra.Command {
	var only string
	limits := mcpserver.PublicLimits()
	var names []string
	for _, set := range toolSets {
		names = append(names, set.name)
	}
	choices := strings.Join(names, " or ")
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to an MCP client on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var tools []mcpserver.Tool
			var instructions []string
			for _, set := range toolSets {
				if only == "" || only == set.name {
					tools, instructions = append(tools, set.tools(limits.Timeout)...), append(instructions, set.instructions)
				}
			}
			if tools == nil {
				return fmt.Errorf("--tools must be %s, not %q", choices, only)
			}
			gate, err := mcpserver.NewGate(limits, nil)
			if err != nil {
				return err
			}
			defer runtime.KeepAlive(make([]byte, heapFloor))
			options := mcpserver.Options{Instructions: strings.Join(instructions, "\n"), Gate: gate}
			return mcpserver.ServeStdio(cmd.Context(), tools, cmd.InOrStdin(), cmd.OutOrStdout(), options)
		},
	}
	cmd.Flags().StringVar(&only, "tools", "", "serve only one set of tools: "+choices)
	offer(cmd, "tools", names...)
	cmd.Flags().DurationVar(&limits.Timeout, "timeout", limits.Timeout, "time limit of one call")
	return cmd
}
