package chart

import (
	"github.com/coilworks/coilworks/internal/units"
)

// A measure is the unit in which a picture shows one quantity.
type measure struct {
	symbol string
	// scale and zero convert from SI.
	scale, zero float64
}

type measures struct {
	temperature, length, humidity, airEnthalpy, enthalpy, pressure, drop, duty measure
}

func newMeasures(terms *units.Terms) measures {
	pick := func(terms *units.Terms, path, ipPath, symbol string, scale float64) measure {
		if !terms.IP {
			return measure{symbol, scale, 0}
		}
		unit := terms.Unit(path)
		if ipPath != "" {
			unit, _ = terms.Match(path, ipPath)
		}
		return measure{unit.Symbol, unit.FromSI(1) - unit.FromSI(0), unit.FromSI(0)}
	}
	return measures{
		temperature: pick(terms, "T_C", "", "°C", 1),
		length:      pick(terms, "length_m", "length_ft", "m", 1),
		humidity:    pick(terms, "W_kg_kg", "W_gr_lb", "g/kg", 1e3),
		airEnthalpy: pick(&units.Terms{IP: terms.IP, Fluid: units.MoistAir}, "h_J_kg", "", "kJ/kg", 1e-3),
		enthalpy:    pick(terms, "h_J_kg", "", "kJ/kg", 1e-3),
		pressure:    pick(terms, "P_Pa", "", "kPa", 1e-3),
		drop:        pick(terms, "tube.dP_Pa", "", "kPa", 1e-3),
		duty:        pick(terms, "Q_W", "Q_MBH", "kW", 1e-3),
	}
}

func (m measure) of(si float64) float64      { return si*m.scale + m.zero }
func (m measure) toSI(shown float64) float64 { return (shown - m.zero) / m.scale }
func (m measure) label(name string) string   { return name + " (" + m.symbol + ")" }

// text writes a value with its unit, which no line break parts from it.
func (m measure) text(si float64, decimals int) string {
	return units.Fixed(m.of(si), decimals) + "\u00a0" + m.symbol
}
