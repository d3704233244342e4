package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes bounds a model, and the arguments of any tool.
const maxFileBytes = 16 << 20

// open opens a file, or standard input for "-".
func open(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(name)
}

func oneStandardInput(names []string) error {
	if slices.Equal(names, []string{"-", "-"}) {
		return errors.New("only one of the two files can be standard input")
	}
	return nil
}

// readText returns a JSON file as UTF-8 without a byte-order mark.
func readText(cmd *cobra.Command, name string, mostBytes int) ([]byte, error) {
	source, err := open(cmd, name)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, encoding.BOMOverride(transform.Nop)), int64(mostBytes)+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > mostBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, mostBytes>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty", name)
	}
	sourcesOf(cmd).add(text)
	return text, nil
}

func writeJSON(w io.Writer, data []byte) error {
	return jsontext.NewEncoder(w, jsontext.WithIndent("  ")).WriteValue(data)
}

func printJSON(cmd *cobra.Command, value any) error {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return err
	}
	return writeJSON(cmd.OutOrStdout(), data)
}

func warn(cmd *cobra.Command, message string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "coilworks: warning:", printable(message))
}

// printable keeps a name from a file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
