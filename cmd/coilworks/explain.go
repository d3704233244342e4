package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

// sources are the JSON files that a command has read, in which a refusal finds its lines: a case, and perhaps its loop.
type sources [][]byte

type sourcesKey struct{}

func sourcesOf(cmd *cobra.Command) *sources { return cmd.Context().Value(sourcesKey{}).(*sources) }

func (s *sources) add(text []byte) {
	const mostTyped = 256 << 10 // a larger file was not typed, and would be slow to search
	if len(text) > mostTyped {
		text = nil
	}
	*s = append(*s, text)
}

// place gives the line of a field as the start of a message, or nothing.
func (s *sources) place(field string) string {
	var line int
	switch inLoop, isInLoop := strings.CutPrefix(field, "loop."); {
	case field == "" || len(*s) == 0:
	case isInLoop && len(*s) == 2:
		line = input.LineOf((*s)[1], inLoop)
	default:
		line = cmp.Or(input.LineOf((*s)[0], "inputs."+field), input.LineOf((*s)[0], field))
	}
	if line == 0 {
		return ""
	}
	return fmt.Sprintf("line %d: ", line)
}

func (s *sources) explain(w io.Writer, e *mcpserver.Error) {
	switch len(e.Details) {
	case 0:
		fmt.Fprintf(w, "coilworks: %s: %s\n", e.Code, printable(e.Message))
	case 1:
		fmt.Fprintf(w, "coilworks: %s: %s%s\n", e.Code, s.place(e.Details[0].Field), printable(e.Message))
	default:
		fmt.Fprintf(w, "coilworks: %s: %d problems\n", e.Code, len(e.Details))
		for _, d := range e.Details {
			fmt.Fprintf(w, "  %s%s\n", s.place(d.Field), printable(input.Problem{Field: d.Field, Message: d.Message}.String()))
		}
	}
	if e.Code == mcpserver.CodeInternal {
		fmt.Fprintln(w, e.Unwrap())
	}
}
