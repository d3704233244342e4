package main

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/coilworks/coilworks/internal/units"
)

const (
	pageWidth  = 88
	labelWidth = 26
)

// A page is plain text in sections of labelled lines.
type page struct{ strings.Builder }

func (p *page) section(title string, columns ...string) {
	p.WriteByte('\n')
	p.row(fmt.Sprintf("%-*s", labelWidth+2, title), "", columns...)
}

// figures writes a line of right-aligned values, and their unit.
func (p *page) figures(label, unit string, values ...string) {
	p.row(fmt.Sprintf("  %-*s", labelWidth, label), unit, values...)
}

func (p *page) row(start, end string, cells ...string) {
	for _, cell := range cells {
		start += fmt.Sprintf(" %9s", cell)
	}
	p.WriteString(strings.TrimRight(start+"  "+end, " ") + "\n")
}

func (p *page) text(label, format string, args ...any) {
	p.wrap(fmt.Sprintf("  %-*s", labelWidth/2, label), strings.Fields(fmt.Sprintf(format, args...)))
}

// list writes a section of bullets, if there are any.
func (p *page) list(title string, items []string) {
	if len(items) > 0 {
		p.section(title)
	}
	for _, item := range items {
		p.wrap("  -", strings.Fields(printable(item)))
	}
}

// wrap writes the words after a lead, and indents further lines as far.
func (p *page) wrap(lead string, words []string) {
	line, indent := lead, strings.Repeat(" ", utf8.RuneCountInString(lead))
	for i, word := range words {
		if i > 0 && utf8.RuneCountInString(line+word) >= pageWidth {
			p.WriteString(line + "\n")
			line = indent
		}
		line += " " + word
	}
	p.WriteString(line + "\n")
}

var fixed = units.Fixed

// digits rounds to n significant digits, but keeps every digit before the point.
func digits(x float64, n int) string {
	if x == 0 {
		return "0"
	}
	return fixed(x, min(max(n-1-int(math.Floor(math.Log10(math.Abs(x)))), 0), 7))
}

// plain writes four digits without needless zeros.
func plain(x float64) string {
	text := digits(x, 4)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}
