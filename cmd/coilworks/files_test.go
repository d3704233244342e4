package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/coilworks/coilworks/excoil"
)

func fileText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// savedForms are the ways of saving text that must not change what it means.
func savedForms(t *testing.T, text string) map[string]string {
	t.Helper()
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	return map[string]string{"Notepad": "\uFEFF" + windows, "PowerShell": utf16}
}

func TestEveryJSONFileAsPeopleSaveAndTypeIt(t *testing.T) {
	steam, picture := caseText(t, excoil.Steam), filepath.Join(t.TempDir(), "coil.svg")
	const loop = "{\n\"flow_pct\": 40,\n\"setpoint_C\": 21.5\n}"
	for line, text := range map[string]string{
		"calc -":                       steam,
		"calc - --units IP":            steam,
		"call excoil_calculate -":      steam,
		"report -":                     steam,
		"plot profile - -o " + picture: steam,
		"bgif -":                       steam,
		"select -":                     designExample(t, "select.json", `"fin_type"`, `"rows": [6], `+fewChoices),
		"circuits -":                   designExample(t, "circuits.json", `"ratings": 400`, `"ratings": 1`),

		"batch - " + tables + "day.csv":                             fileText(t, tables+"cooling_valve.json"),
		"calibrate - " + tables + "fan_coil_tests.csv --fit dP_air": fileText(t, tables+"fan_coil.json"),
		"bgif " + caseFile(excoil.Steam) + " -":                     loop,
		"tune " + caseFile(excoil.Steam) + " -":                     loop,
	} {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields(line)
			want := coilworks(t, text, args...)
			require.Zero(t, want.status, want.stderr)
			for form, saved := range savedForms(t, text) {
				assert.Equal(t, want, coilworks(t, saved, args...), form)
			}

			at := regexp.MustCompile(`("\w+": )(\d+)[.\d]*`).FindStringSubmatchIndex(text)
			before, name, whole, fraction, after := text[:at[0]], text[at[2]:at[3]], text[at[4]:at[5]], "0", text[at[1]:]
			number := whole + "." + fraction
			for typed, cause := range map[string]string{
				name + number + " // measured\n":          "JSON has no comments",
				name + number + ",}":                      "remove the comma",
				name + whole + "," + fraction:             "takes a decimal point",
				name + `"` + number + `"`:                 "remove the quotes",
				name + `"` + whole + "," + fraction + `"`: "write a decimal point",
				name + number + ", " + name + number:      "more than once",
				"“" + name[1:] + number:                   "plain double quotes",
			} {
				got := coilworks(t, before+typed+after, args...)
				assert.Equal(t, exitRefused, got.status, typed)
				assert.Regexp(t, fmt.Sprintf(`line %d\b.*%s`, 1+strings.Count(before, "\n"), cause), got.stderr)
			}
		})
	}
}

func TestEveryCSVFileAsSpreadsheetsSaveIt(t *testing.T) {
	_, untitled, _ := strings.Cut(fileText(t, tables+"fan_coil_tests.csv"), "\n")
	for line, text := range map[string]string{
		"batch " + tables + "cooling_valve.json -":             fileText(t, tables+"day.csv"),
		"calibrate " + tables + "fan_coil.json - --fit dP_air": untitled,
	} {
		args := strings.Fields(line)
		want := coilworks(t, text, args...)
		require.Zero(t, want.status, want.stderr)
		header, rows, _ := strings.Cut(text, "\n")
		forms := savedForms(t, text)
		forms["German Excel"] = strings.ReplaceAll(header, ",", ";") + "\n" + strings.NewReplacer(",", ";", ".", ",").Replace(rows)
		forms["blank rows at the end"] = text + ",,,\n\n"
		for form, saved := range forms {
			assert.Equal(t, want, coilworks(t, saved, args...), form)
		}
		label, rest, _ := strings.Cut(rows, ",")
		_, rest, _ = strings.Cut(rest, ",")
		for cell, cause := range map[string]string{"": "is empty", "#DIV/0!": "must be a number"} {
			got := coilworks(t, "Site report\n"+header+"\n"+label+","+cell+","+rest, args...)
			assert.Equal(t, exitRefused, got.status)
			assert.Regexp(t, "line 3: .*"+cause, got.stderr)
		}
	}
}

func TestAModelAsEditorsSaveIt(t *testing.T) {
	model := coilworks(t, "", "bgif", caseFile(excoil.Steam)).stdout
	want := coilworks(t, model, "simulate", "-", "--end", "1")
	require.Zero(t, want.status, want.stderr)
	for form, saved := range savedForms(t, model) {
		assert.Equal(t, want, coilworks(t, saved, "simulate", "-", "--end", "1"), form)
	}
	assert.Contains(t, coilworks(t, strings.Replace(model, "\n", "\n// coil\n", 1), "simulate", "-").stderr, "line 2, column 1: JSON has no comments")
}
