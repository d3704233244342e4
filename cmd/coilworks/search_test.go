package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
)

func printed[T any](t *testing.T, stdin string, args ...string) (value T) {
	t.Helper()
	out := coilworks(t, stdin, args...)
	require.Zero(t, out.status, out.stderr)
	require.NoError(t, json.Unmarshal([]byte(out.stdout), &value))
	return value
}

func designExample(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	return strings.NewReplacer(replacements...).Replace(fileText(t, "../../examples/design/"+name))
}

const fewChoices = `"fpi": [12], "tube_pattern": ["1/2"], "fin_type"`

func TestSelectSavesTheCoilThatItListsFirst(t *testing.T) {
	schedule, saved := designExample(t, "select.json", `"fin_type"`, fewChoices), filepath.Join(t.TempDir(), "coil.json")
	best := printed[design.Shortlist](t, schedule, "select", "-", "--json", "--save", saved).Candidates[0].Results
	assert.Equal(t, best, printed[excoil.Result](t, "", "calc", "--json", saved).Results)
	assert.Less(t, best.Air.TOut, 12.8)

	first := strings.Fields(strings.Split(coilworks(t, schedule, "select", "-").stdout, "\n")[4])
	assert.Equal(t, []string{"1/2", plain(float64(best.Geometry.Rows)), string(best.Geometry.FinType), "12"}, first[:4])
	assert.Equal(t, plain(best.QTotal), first[5])

	const wattsInBtuPerHour = 3.412142
	table := strings.Split(coilworks(t, strings.Replace(schedule, "{", `{"units": "IP",`, 1), "select", "-").stdout, "\n")
	assert.Contains(t, table[3], "Btu/h")
	assert.Equal(t, plain(best.QTotal*wattsInBtuPerHour), strings.Fields(table[4])[5])
}

func TestSelectSavesNothingWhenNoCoilPasses(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "coil.json")
	out := coilworks(t, designExample(t, "select.json", `"fin_type"`, fewChoices, `"air_dP_max_Pa": 250`, `"air_dP_max_Pa": 25`), "select", "-", "--save", saved)
	assert.Equal(t, exitRefused, out.status)
	assert.Contains(t, out.stderr, "air_dP_max_Pa")
	assert.Contains(t, out.stdout, "The nearest")
	assert.NoFileExists(t, saved)
}

func TestCircuitsSavesACaseThatRatesAsFound(t *testing.T) {
	search, saved := designExample(t, "circuits.json", `"ratings": 400`, `"ratings": 30`), filepath.Join(t.TempDir(), "coil.json")
	found := printed[design.Circuits](t, search, "circuits", "-", "--json", "--save", saved)
	assert.Positive(t, found.Gain)
	assert.Equal(t, found.Results, printed[excoil.Result](t, "", "calc", "--json", saved).Results)
	assert.Contains(t, coilworks(t, search, "circuits", "-").stdout, " "+fixed(found.Gain, 1)+"\n")
}
