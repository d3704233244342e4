package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/units"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

// offer lets the shell complete a flag's choices.
func offer(cmd *cobra.Command, flag string, choices ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag has just been added
}

func addUnitsFlag(cmd *cobra.Command) {
	cmd.Flags().String("units", "", "give the results in `SI` or IP (inch-pound), whatever the case says")
	offer(cmd, "units", "SI", "IP")
}

// readCaseText returns a case file, with the units of the flag if that is given.
func readCaseText(cmd *cobra.Command, name string) ([]byte, error) {
	text, err := readText(cmd, name, coiltools.MaxCaseBytes)
	system, _ := cmd.Flags().GetString("units") // a command without the flag has none
	if err != nil || system == "" {
		return text, err
	}
	if system = strings.ToUpper(system); system != "SI" && system != "IP" {
		return nil, errors.New("--units must be SI or IP")
	}
	return withMembers(text, map[string]string{"units": system}), nil
}

// withMembers sets members of a JSON object. It leaves malformed text for whatever reads it to explain.
func withMembers(text []byte, extra any) []byte {
	var members map[string]jsontext.Value
	more, _ := json.Marshal(extra, jsontext.AllowInvalidUTF8(true)) // flags and JSON can be written
	if input.Screen(text) != nil || json.Unmarshal(text, &members) != nil || members == nil || json.Unmarshal(more, &members) != nil {
		return text
	}
	joined, _ := json.Marshal(members, json.Deterministic(true))
	return joined
}

// requireObject refuses a file that [withMembers] could not add to.
func requireObject(name string, text []byte) error {
	switch p := input.Screen(text); {
	case p != nil && p.Limit:
		return &mcpserver.Error{Code: mcpserver.CodeLimitExceeded, Message: name + ": " + p.Message}
	case p != nil:
		return &mcpserver.Error{Code: mcpserver.CodeInvalidInput, Message: name + ": " + p.Message}
	case jsontext.Value(text).Kind() != jsontext.KindBeginObject:
		return &mcpserver.Error{Code: mcpserver.CodeInvalidInput, Message: name + ": must hold an object"}
	}
	return nil
}

// termsOf gives the units of a case whose module is known.
func termsOf(c design.Case) *units.Terms {
	m, _ := modules.Lookup(c.Module)
	return m.Terms(c.Units)
}

// withGroup returns a valid case with one group of its inputs replaced.
func withGroup(c design.Case, name string, group any) design.Case {
	c.Inputs = withMembers(c.Inputs, map[string]any{name: group})
	return c
}

func saveCase(name string, c design.Case) error {
	text, err := json.Marshal(c, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(name, append(text, '\n'), 0o666) //nolint:gosec // The umask decides, as for any file a user saves.
}

// readCaseAndRows reads a case that need not be complete, and opens the CSV file that goes with it.
func readCaseAndRows(cmd *cobra.Command, names []string) (c design.Case, rows io.ReadCloser, err error) {
	if err := oneStandardInput(names); err != nil {
		return c, nil, err
	}
	text, err := readCaseText(cmd, names[0])
	if err != nil {
		return c, nil, err
	}
	if c, err = design.ParseCase(text); err != nil {
		return c, nil, err
	}
	rows, err = open(cmd, names[1])
	return c, rows, err
}

func addDecimalFlag(cmd *cobra.Command, decimal *design.Decimal) {
	cmd.Flags().Func("decimal", "the file's decimal `mark`, point or comma, where a number such as 1,234 leaves it open", func(mark string) error {
		if *decimal = map[string]design.Decimal{"point": design.Point, "comma": design.Comma}[mark]; *decimal == 0 {
			return errors.New("it must be point or comma")
		}
		return nil
	})
	offer(cmd, "decimal", "point", "comma")
}
