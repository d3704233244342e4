package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

func callCommand() *cobra.Command {
	tools := allTools(noLimit)
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	listing := "The tools are:\n  " + strings.Join(names, "\n  ")
	return &cobra.Command{
		Use:       "call TOOL [ARGS.json]",
		Short:     "Run any tool once and print its result",
		Long:      "Run any tool once and print its result: JSON, text or an image. A file name of - reads standard input.\n\n" + listing,
		Example:   `  echo '{"module": "dx_evap"}' | coilworks call excoil_calculation_schema -`,
		Args:      arguments(1, 2),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			i := slices.Index(names, args[0])
			if i < 0 {
				if likely := input.Suggest(args[0], names); likely != "" {
					return fmt.Errorf("unknown tool %q; did you mean %s?", args[0], likely)
				}
				return fmt.Errorf("unknown tool %q. %s", args[0], listing)
			}
			var text []byte
			if len(args) == 2 {
				if text, err = readText(cmd, args[1], maxFileBytes); err != nil {
					return err
				}
			}
			return printCall(cmd, tools[i], text)
		},
	}
}

// arguments is cobra.RangeArgs with a message that shows the usage.
func arguments(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

func call(cmd *cobra.Command, t mcpserver.Tool, arguments []byte) (mcpserver.Result, error) {
	return t.Call(cmd.Context(), mcpserver.Operator([]mcpserver.Tool{t}), arguments)
}

// printCall prints what an MCP client would get, for a failure too.
func printCall(cmd *cobra.Command, t mcpserver.Tool, arguments []byte) error {
	result, callErr := call(cmd, t, arguments)
	if failure, ok := errors.AsType[*mcpserver.Error](callErr); ok {
		data, err := json.Marshal(mcpserver.Failure{Error: failure})
		if err != nil {
			return err
		}
		return errors.Join(callErr, writeJSON(cmd.OutOrStdout(), data))
	}
	if result.IsJSON() {
		return writeJSON(cmd.OutOrStdout(), result.Data)
	}
	_, err := cmd.OutOrStdout().Write(result.Data)
	return err
}
