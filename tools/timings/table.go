package main

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gonum.org/v1/gonum/floats/scalar"
)

// A table is printed as Markdown, and has a place of its name in the page.
type table struct {
	name       string
	header     []string
	rows       [][]string
	lastIsText bool
}

// add fills a short row with empty cells.
func (t *table) add(cells ...string) {
	t.rows = append(t.rows, append(cells, make([]string, len(t.header)-len(cells))...))
}

func (t table) markdown() string {
	rule := "|---|" + strings.Repeat("--:|", len(t.header)-1)
	if t.lastIsText {
		rule = strings.TrimSuffix(rule, "--:|") + "---|"
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var text strings.Builder
	text.WriteString(line(t.header) + rule + "\n")
	for _, row := range t.rows {
		text.WriteString(line(row))
	}
	return text.String()
}

// placeIn replaces what stands between the table's two marks in a page.
func (t table) placeIn(page string) (string, error) {
	opening, closing := "<!-- "+t.name+" -->\n", "<!-- /"+t.name+" -->"
	before, remainder, _ := strings.Cut(page, opening)
	_, after, found := strings.Cut(remainder, closing)
	if !found {
		return "", fmt.Errorf("the page lacks the marks %q and %q", opening, closing)
	}
	return before + opening + "\n" + t.markdown() + "\n" + closing + after, nil
}

var english = message.NewPrinter(language.English)

// twoDigits rounds to two significant digits, which is as far as timings repeat.
func twoDigits(x float64) string {
	decimals := 1 - int(math.Floor(math.Log10(max(x/0.995, 0.01)))) // 9.95 rounds up to 10
	return english.Sprintf("%.*f", max(decimals, 0), scalar.Round(x, decimals))
}

func ratio(x float64) string {
	if x < 100 {
		return fmt.Sprintf("%.1f", x)
	}
	return twoDigits(x)
}

func seconds(x float64) string { return scaled(x*1e6, "µs", "ms", "s") }
func memory(x float64) string  { return scaled(x/1e3, "kB", "MB", "GB") }

// scaled writes x in the first of the units, each a thousand times the last, that keeps it short.
func scaled(x float64, units ...string) string {
	for ; x >= 995 && len(units) > 1; x /= 1000 {
		units = units[1:]
	}
	return twoDigits(x) + " " + units[0]
}
