package misfit_test

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"

	"github.com/coilworks/coilworks/internal/input/misfit"
)

func TestExplain(t *testing.T) {
	type part struct {
		Name  string     `json:"name"`
		Mass  float64    `json:"mass"`
		Place [3]float64 `json:"place"`
	}
	for text, want := range map[string]string{
		`[{"mass": "1"}]`:                  "parts[0].mass must be a finite number, without quotes.",
		"[{},\r\n{\"mass\":\r\n\"1\"}]":    "parts[1].mass must be a finite number, without quotes (line 3).",
		"[\n{\"name\": 0}\n]":              "parts[0].name must be a string, in quotes (line 2).",
		`[{"place": [1, 2]}]`:              "parts[0].place must be an array of 3 numbers.",
		`[1]`:                              "parts[0] must be an object with name, mass, place.",
		`{}`:                               "parts must be an array.",
		"[{\"name\": \"a\",\n\"Mas\": 1}]": `parts[0].Mas is not a known field (line 2). Did you mean "mass"?`,
		`[{"colour": 1}]`:                  "parts[0].colour is not a known field. Choose from name, mass, place.",
		"[\n{},]":                          "parts: invalid JSON at line 2, column 3: remove the comma before the closing bracket",
	} {
		err := json.Unmarshal([]byte(text), new([]part), json.RejectUnknownMembers(true))
		assert.Equal(t, want, misfit.Explain("parts", []byte(text), err))
	}
}
