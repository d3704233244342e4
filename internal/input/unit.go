package input

import "strings"

// units maps the suffix of a name to its unit. A suffix precedes those that it ends in.
var units = []struct{ suffix, unit string }{
	{"_m2K_W", "m²·K/W"},
	{"_W_m2K", "W/(m²·K)"},
	{"_W_mK", "W/(m·K)"},
	{"_J_kgK", "J/(kg·K)"},
	{"_kg_kg", "kg/kg"},
	{"_kg_m3", "kg/m³"},
	{"_m3_kg", "m³/kg"},
	{"_J_kg", "J/kg"},
	{"_kg_s", "kg/s"},
	{"_m3_s", "m³/s"},
	{"_Pa_s", "Pa·s"},
	{"_m_s", "m/s"},
	{"_N_m", "N/m"},
	{"_W_K", "W/K"},
	{"_J_K", "J/K"},
	{"_kPa", "kPa"},
	{"_pct", "%"},
	{"_Pa", "Pa"},
	{"_kg", "kg"},
	{"_m2", "m²"},
	{"_m3", "m³"},
	{"_m", "m"},
	{"_C", "°C"},
	{"_K", "K"},
	{"_W", "W"},
}

// SplitUnit parts a field's name into its quantity and the unit that its suffix
// stands for. The unit is empty when the name has no such suffix.
func SplitUnit(name string) (quantity, unit string) {
	for _, u := range units {
		if quantity, ok := strings.CutSuffix(name, u.suffix); ok {
			return quantity, u.unit
		}
	}
	return name, ""
}
