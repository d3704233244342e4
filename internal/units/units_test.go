package units

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/internal/input"
)

// nist holds the factors of NIST Special Publication 811, appendix B.8, to its seven digits.
var nist = map[string]float64{
	"_in": 2.54e-2, "_ft": 3.048e-1, "_ft2": 9.290304e-2, "_ft3": 2.831685e-2, "_gal": 3.785412e-3,
	"_fpm": 5.08e-3, "_ft_s": 3.048e-1, "_fps": 3.048e-1, "_cfm": 4.719474e-4, "_gpm": 6.309020e-5,
	"_lb": 4.535924e-1, "_lb_h": 1.259979e-4, "_lb_min": 7.559873e-3, "_lb_ft3": 1.601846e1, "_ft3_lb": 1 / 1.601846e1,
	"_lb_lb": 1, "_gr_lb": 6.479891e-5 / 4.535924e-1,
	"_inH2O": 2.490889e2, "_ftH2O": 2.989067e3, "_inHg": 3.386389e3, "_psi": 6.894757e3, "_psia": 6.894757e3, "_psig": 6.894757,
	"_F": 5.555556e-1, "_R": 5.555556e-1, "_Btu_h": 2.930711e-1, "_MBH": 2.930711e2, "_tons": 3.516853e3,
	"_Btu_lb": 2.326e3, "_Btu_lbF": 4.1868e3, "_Btu_F": 1.899101e3, "_Btu_hF": 1 / 1.895634, "_Btu_hftF": 1.730735, "_Btu_hft2F": 5.678263,
	"_hft2F_Btu": 1.761102e-1, "_lb_fth": 4.133789e-4, "_lbf_ft": 1.459390e1,
}

func TestFactorsAreThoseOfNIST(t *testing.T) {
	for _, row := range table {
		require.Equal(t, row.si, suffixOf("x"+row.si), "package input must know the suffix")
		for _, u := range row.units {
			assert.InEpsilon(t, nist[u.Suffix], u.ToSI(2)-u.ToSI(1), 5e-7, u.Suffix)
			assert.Empty(t, suffixOf("x"+u.Suffix), "%s must not read as SI", u.Suffix)
			assert.True(t, MayHold([]byte(`{"x_out`+u.Suffix+`": 1}`)), u.Suffix)
			for _, x := range []float64{0, 0.375, -40, 80.1, 1e6} {
				assert.Equal(t, x, u.FromSI(u.ToSI(x)), u.Suffix)
			}
		}
	}
	assert.False(t, MayHold([]byte(`{"RH_in": 0.5, "x_in": 0.2, "T_in_C": 5, "mdot_kg_s": 1, "fin_type": "plain"}`)))
}

func TestThePlaceDecidesTheUnit(t *testing.T) {
	const si = `{"air":{"T_C":100,"dP_Pa":249.08891,"P_Pa":6894.757293168,"Vdot_m3_s":0.4719474432,"v_face_m_s":2.54,"altitude_m":304.8},` +
		`"tube":{"superheat_K":100,"dP_Pa":0,"Vdot_m3_s":0.000630901964,"velocity_m_s":0.3048,"h_J_kg":2326},` +
		`"tubes":[{"in":{"P_Pa":0}}],"T_dew_C":{"min":-40,"max":0},"RH_in":0.5,"margin_pct":3,` +
		`"binding":{"limit":"air_dP_max_Pa","allowed":249.08891,"message":"It needs 498 Pa."}}`
	const boiling = `{"air":{"T_F":212,"dP_inH2O":1,"P_psia":1,"Vdot_cfm":1000,"v_face_fpm":500,"altitude_ft":1000},` +
		`"tube":{"superheat_R":180,"dP_psi":0,"Vdot_gpm":10,"velocity_ft_s":1,"h_Btu_lb":1},` +
		`"tubes":[{"in":{"P_psia":0}}],"T_dew_F":{"min":-40,"max":32},"RH_in":0.5,"margin_pct":3,` +
		`"binding":{"limit":"air_dP_max_inH2O","allowed":1,"message":"It needs 2 inH₂O."}}`
	for fluid, want := range map[Fluid]string{
		Boiling:  boiling,
		Liquid:   strings.NewReplacer("dP_psi", "dP_ftH2O", `"P_psia":0`, `"P_ftH2O":0`).Replace(boiling),
		MoistAir: strings.Replace(boiling, `"h_Btu_lb":1`, `"h_Btu_lb":8.68`, 1),
	} {
		assert.Equal(t, want, string((&Terms{IP: true, Fluid: fluid}).Write([]byte(si))))
	}
	assert.JSONEq(t, si, string(new(Terms).Write([]byte(si))))
}

func TestSentences(t *testing.T) {
	terms := &Terms{IP: true}
	for si, want := range map[string]string{
		"air at 10 °C is only 5 K above the dew point of 5 °C": "air at 50 °F is only 9 °R above the dew point of 41 °F",
		"between 26.67 °C, 6.667 °C and -17.8 °C":              "between 80 °F, 44 °F and 0 °F",
		"from -40.0 to 71.3 °C.":                               "from -40 to 160.3 °F.",
		"possible is 29307.1 W, with T_evap_C -10":             "possible is 100000 Btu/h, with T_evap_F 14",
		"at 4.54 kg/h and 100 kPa gauge":                       "at 10 lb/h and 14.5 psig",
		"did you mean tube_od_m? Its value must be in m":       "did you mean tube_od_in? Its value must be in in",
		"12 more tubes, 3 Wavy rows, Re 2300, 30 % and 5 mm":   "12 more tubes, 3 Wavy rows, Re 2300, 30 % and 5 mm",
	} {
		assert.Equal(t, want, terms.Text("", si))
	}
}

func TestWhatCannotBeReadIsLeftForTheDecoder(t *testing.T) {
	type tube struct {
		Length  float64   `json:"length_m"`
		Heights []float64 `json:"heights_m"`
	}
	for typed, want := range map[string]string{
		`{"length_in": 10, "heights_ft": [1, [2], "3"]}`: `{"length_m":0.254,"heights_m":[0.3048,[2],"3"]}`,
		`{"length_m": null, "length_\u0069n": 1}`:        `{"length_m":0.0254}`,
		`{"length_in": 1, "length_m": 1}`:                `{"length_in":1,"length_m":1}`,
		`{"length_in": 1e999}`:                           `{"length_in": 1e999}`,
		`{"length_in": 1, "length_in": 2, "": 1}`:        `{"length_m":0.0254,"length_in":2,"":1}`,
		`{"length_in": 1,}`:                              `{"length_in": 1,}`,
		`[1]`:                                            `[1]`,
	} {
		assert.Equal(t, want, string(new(Terms).Read([]byte(typed), input.PlanOf(reflect.TypeFor[tube]()))))
	}
}
