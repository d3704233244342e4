package bondgraph_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/internal/sketch"
)

func TestEachElementHasTheLawOfTheManual(t *testing.T) {
	for text, want := range map[string]string{
		"Se V effort=1 > 1 J > C K capacitance=1\nJ > R D resistance=1": `
			e_V_J = E_V; f_J_K = f_V_J; f_J_D = f_V_J; 0 = -e_V_J + e_J_K + e_J_D; der q_K = f_J_K; e_J_K = q_K/C_K; e_J_D = R_D*f_J_D`,
		"Sf S flow=1 > 0 J > I M mass=1":                `f_S_J = F_S; e_J_M = e_S_J; 0 = -f_S_J + f_J_M; der p_M = e_J_M; f_J_M = p_M/I_M`,
		"0 A > TF T ratio=2 > 0 B":                      `0 = f_A_T; e_A_T = TF_T*e_T_B; f_T_B = TF_T*f_A_T; 0 = -f_T_B`,
		"GY G ratio=2 > 0 B\n0 A > G":                   `e_A_G = GY_G*f_G_B; e_G_B = GY_G*f_A_G; 0 = -f_G_B; 0 = f_A_G`,
		"C K equation=e = q**3 > 0 J":                   `der q_K = -f_K_J; e_K = q_K**3; 0 = -f_K_J`,
		"state x der=u - x\nsignal u=sin(t)\n0 Nothing": `der x = u - x; u = sin(t)`,
	} {
		var got []string
		for e := range sketch.Model(t, text).Equations() {
			line := e.Left.String() + " = " + e.Right.String()
			if e.Kind == bondgraph.StateDerivative {
				line = "der " + line
			}
			got = append(got, line)
		}
		assert.Equal(t, strings.TrimSpace(want), strings.Join(got, "; "))
	}
}

func TestLookUpsSayWhatWasMeant(t *testing.T) {
	m := sketch.Model(t, "parameter gain=2\nSe Supply effort=gain > R Load resistance=1")
	_, err := m.Variable("e_Laod")
	require.ErrorContains(t, err, `Did you mean "e_Load"?`)
	_, err = m.Variable("gain")
	require.ErrorContains(t, err, `no variable "gain"`)
	for address, want := range map[[2]string]string{
		{"", "gian"}:         `Did you mean "gain"?`,
		{"", "resistance"}:   "give its elementId",
		{"Suply", "effort"}:  `Did you mean "Supply"?`,
		{"Load", "inertial"}: "it has resistance.",
	} {
		_, err = m.Parameter(address[0], address[1])
		require.ErrorContains(t, err, want)
	}
}

func TestAParamThatNothingUsesIsWarnedOf(t *testing.T) {
	m := sketch.Model(t, "0 J > C K capacitance=1; q0=0; e0=2; e00=1; domain=fluid; e0_unit=Pa\nJ > R D equation=e = f; resistance=3")
	assert.Equal(t, []string{
		`C "K" does not use the param "e00". Did you mean "e0"?`,
		`R "D" does not use the param "resistance". Its equation stands in its place.`,
	}, m.Warnings)
	assert.Equal(t, "e0", m.Symbols[m.Symbols[m.Elements[1].State].Initial].Key, "the 0 that an editor writes gives way")
}

func TestInterruptedKeepsItsCause(t *testing.T) {
	require.NoError(t, bondgraph.Interrupted(t.Context(), "waiting"))
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	err := bondgraph.Interrupted(late, "waiting")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.EqualError(t, err, "The time limit ran out while waiting.")
}
