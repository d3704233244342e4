package main

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)\n```")
	quotedFigure = regexp.MustCompile(`-?\d+(?:\.(\d+))?`)
)

// TestRecipes runs the page's commands in order, and finds each line that it quotes in their output.
func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/recipes")))
	t.Chdir(dir)

	jobs := strings.Split(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## ")[1:]
	require.Len(t, jobs, 6)
	for _, job := range jobs {
		blocks := consoleBlock.FindAllStringSubmatch(job, -1)
		require.NotEmpty(t, blocks, job)
		for _, block := range blocks {
			for step := range strings.SplitSeq(strings.TrimPrefix(block[1], "$ "), "\n$ ") {
				lines := strings.Split(step, "\n")
				checkExcerpt(t, lines[0], lines[1:], runRecipeStep(t, lines[0]))
			}
		}
	}
}

func TestTheReadmesCaseRates(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	found := regexp.MustCompile(`(?s)<<'END'(.*?)END`).FindSubmatch(readme)
	require.NotNil(t, found)
	got := coilworks(t, string(found[1]), "calc", "-")
	assert.Contains(t, got.stdout, "Chilled-water coil, rated", got.stderr)
}

func runRecipeStep(t *testing.T, line string) (stdout string) {
	t.Helper()
	command, file, redirected := strings.Cut(line, " > ")
	args := strings.Fields(command)
	require.Equal(t, "coilworks", args[0])
	got := coilworks(t, "", args[1:]...)
	require.Zero(t, got.status, "%s\n%s", line, got.stderr)
	if redirected {
		require.NotEmpty(t, got.stdout, line)
		require.NoError(t, os.WriteFile(file, []byte(got.stdout), 0o600))
	}
	for i, arg := range args {
		if arg == "-o" || arg == "--save" {
			assert.FileExists(t, args[i+1], line)
		}
	}
	return got.stdout
}

func checkExcerpt(t *testing.T, command string, quoted []string, output string) {
	t.Helper()
	rest := strings.Split(output, "\n")
	for _, want := range quoted {
		at := slices.IndexFunc(rest, func(got string) bool { return readsAs(want, got) })
		if assert.GreaterOrEqual(t, at, 0, "docs/recipes.md quotes\n%s\nbut %s prints\n%s", want, command, output) {
			rest = rest[at+1:]
		}
	}
}

// readsAs allows other spacing, and figures that differ by 0.1 % or by one in their last decimal, up to the third.
func readsAs(quoted, printed string) bool {
	words := func(line string) []string { return strings.Fields(quotedFigure.ReplaceAllString(line, "#")) }
	return slices.Equal(words(quoted), words(printed)) &&
		slices.EqualFunc(quotedFigure.FindAllStringSubmatch(quoted, -1), quotedFigure.FindAllString(printed, -1), func(a []string, b string) bool {
			want, _ := strconv.ParseFloat(a[0], 64)
			got, _ := strconv.ParseFloat(b, 64)
			tolerance := 1e-3 * math.Abs(want)
			if decimals := len(a[1]); decimals > 0 {
				tolerance = max(tolerance, 1.01*math.Pow10(-min(decimals, 3)))
			}
			return math.Abs(got-want) <= tolerance
		})
}

func TestAStaleFigureIsNoticed(t *testing.T) {
	const quoted = "wavy 14 158969 54.58"
	assert.True(t, readsAs(quoted, "  wavy  14  158970  54.59"))
	for _, printed := range []string{"plain 14 158969 54.58", "wavy 13 158969 54.58", "wavy 14 159969 54.58", "wavy 14 158969 54.7", "wavy 14 158969"} {
		assert.False(t, readsAs(quoted, printed), printed)
	}
}
