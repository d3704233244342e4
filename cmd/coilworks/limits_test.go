package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/coilworks/coilworks/excoil"
)

func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	water, waterFile := caseText(t, excoil.ChilledWater), caseFile(excoil.ChilledWater)
	with := func(members string) string { return strings.Replace(water, "{", "{"+members+",", 1) }
	numbered := func(n int, format string) string {
		entries := make([]string, n)
		for i := range entries {
			entries[i] = fmt.Sprintf(format, i+1)
		}
		return strings.Join(entries, ",")
	}
	schedule := func(old, replacement string) string {
		return designExample(t, "select.json", old, replacement, `"fin_type"`, `"fpi": [`+numbered(30, "%d")+`], "fin_type"`)
	}
	for _, c := range []struct{ line, stdin, want string }{
		{"calc -", water + strings.Repeat(" ", 1<<20), "limit of 1 MiB"},
		{"call excoil_select -", water + strings.Repeat(" ", 1<<20), "limit of 1 MiB"},
		{"calc - --units IP", with(`"a": ` + strings.Repeat("[", 1e5)), "limit of 24 levels"},
		{"calc - --units IP", with(`"a": [` + numbered(1e5, "%d") + "]"), "limit of 4096 entries"},
		{"report -", with(numbered(5e4, `"k%d_F": 0`)), "limit of 32768 values"},
		{"plot circuits - -o x.png --width 1601", water, "limit of 1600"},
		{"select -", schedule(`"choices": {`, `"choices": {"rows": [`+numbered(64, "%d")+"],"), "more than 20000 candidates"},
		{"select -", schedule(`"tube_length_m": 1.2`, `"tube_length_m": 101`), "limit of 100"},
		{"select -", schedule(`"inputs": {`, `"inputs": {`+numbered(1e4, `"k%d": 0`)+","), "not a known field"},
		{"select -", schedule(`"inputs": {`, `"inputs": {"solver": {"tube_states": true},`), "solver.tube_states"},
		{"circuits -", strings.Replace(water, `"tubes_per_row": 24`, `"tubes_per_row": 1000`, 1), "at most 2000"},
		{"call excoil_batch -", with(`"columns": {"air.T_in_C": [` + strings.Repeat("0,", 1e6) + "0]}"), "limit of 10000"},
		{"call excoil_batch -", with(`"columns": {` + numbered(1e5, `"k%d": [0]`) + "}"), "limit of 256"},
		{"batch " + waterFile + " -", "air.T_in_C," + numbered(5000, "c%d") + "\n1\n", "limit of 256"},
		{"batch " + waterFile + " -", strings.Repeat("\n", 1<<20), "has no header"},
		{"batch " + waterFile + " -", "air.T_in_C\n\"" + strings.Repeat("1\n", 1<<20), "longer than 256 KiB"},
		{"calibrate " + waterFile + " -", "air.T_in_C,Q_total_W\n" + strings.Repeat("26,5e4\n", 1e6), "line 102: the points exceed the limit of 100"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := coilworks(t, c.stdin, strings.Fields(c.line)...)
		runtime.ReadMemStats(&after)
		assert.NotZero(t, got.status, c.want)
		assert.Contains(t, got.stderr, c.want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(48<<20), c.want)
	}
}
