package input_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/input"
)

func TestAChangedTreeLeavesItsParentAlone(t *testing.T) {
	parent := input.ParseTree([]byte(`{"air": {"T": 20, "RH": 0.5}, "rows": 4}`))
	child, err := parent.With("air.T", 25).With("fins.fpi", 12).With("rows.deep", 1).Without("air.RH", "water.T").JSON()
	require.NoError(t, err)
	assert.JSONEq(t, `{"air": {"T": 25}, "fins": {"fpi": 12}, "rows": 4}`, string(child))
	assert.Equal(t, []any{20.0, 0.5, nil, nil}, []any{parent.Get("air.T"), parent.Get("air.RH"), parent.Get("fins.fpi"), parent.Get("rows.deep")})
	for _, text := range []string{``, `null`, `[]`, `{"a": 1, "a": 2}`, `{"a": 1,}`} {
		assert.Nil(t, input.ParseTree([]byte(text)), text)
	}
}

func TestLineOf(t *testing.T) {
	const text = "{\"a\": {\"b\": 1},\n\"b\": [\n1,\n{\"c\":\n2}]}"
	for path, want := range map[string]int{"a": 1, "a.b": 1, "b": 2, "b[0]": 3, "b[1].c": 5, "b[2]": 0, "c": 0, "a.b.c": 0} {
		assert.Equal(t, want, input.LineOf([]byte(text), path), path)
	}
}
