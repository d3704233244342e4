// Package units lets a user speak inch-pound to code that knows only SI.
//
// The suffix of a name gives its unit, and one table maps each SI suffix to its
// inch-pound ones. [Terms] applies that table to a request on the way in, and
// to results, schemas and messages on the way out.
package units

import (
	"math"
	"strconv"
	"strings"

	"github.com/coilworks/coilworks/internal/input"
)

// A Unit is an inch-pound unit. The zero Unit leaves names and numbers in SI.
type Unit struct {
	Suffix, Symbol string

	size float64 // in the SI unit
	zero float64 // what it reads where the SI unit reads 0
}

// Exact by definition. The Btu is the International Table's, and the columns of
// water and mercury are the conventional ones.
const (
	inch    = 0.0254
	foot    = 12 * inch
	foot2   = foot * foot
	foot3   = foot2 * foot
	gallon  = 231 * inch * inch * inch
	pound   = 0.45359237
	gravity = 9.80665
	psi     = pound * gravity / (inch * inch)
	btu     = 2326 * pound
	minute  = 60
	hour    = 3600
	rankine = 1 / 1.8
)

var (
	inches       = Unit{"_in", "in", inch, 0}
	feet         = Unit{"_ft", "ft", foot, 0}
	cubicFeet    = Unit{"_ft3", "ft³", foot3, 0}
	gallons      = Unit{"_gal", "gal", gallon, 0}
	feetAMinute  = Unit{"_fpm", "ft/min", foot / minute, 0}
	feetASecond  = Unit{"_ft_s", "ft/s", foot, 0}
	inchesWater  = Unit{"_inH2O", "inH₂O", 1000 * gravity * inch, 0}
	feetWater    = Unit{"_ftH2O", "ftH₂O", 1000 * gravity * foot, 0}
	poundsAnInch = Unit{"_psi", "psi", psi, 0}
)

// table gives the units that may stand for an SI suffix, of which results use
// the first. The first row whose condition holds is the one that applies.
var table = []struct {
	si    string
	when  func(place) bool
	units []Unit
}{
	{"_m", place.isAltitude, []Unit{feet}},
	{"_m", nil, []Unit{inches, feet}},
	{"_m2", nil, []Unit{{"_ft2", "ft²", foot2, 0}}},
	{"_m3", place.isZone, []Unit{cubicFeet, gallons}},
	{"_m3", nil, []Unit{gallons, cubicFeet}},
	{"_m_s", place.isAir, []Unit{feetAMinute, feetASecond}},
	{"_m_s", nil, []Unit{feetASecond, {"_fps", "ft/s", foot, 0}, feetAMinute}},
	{"_m3_s", place.isAir, []Unit{{"_cfm", "cfm", foot3 / minute, 0}}},
	{"_m3_s", nil, []Unit{{"_gpm", "gpm", gallon / minute, 0}}},

	{"_kg", nil, []Unit{{"_lb", "lb", pound, 0}}},
	{"_kg_s", nil, []Unit{{"_lb_h", "lb/h", pound / hour, 0}, {"_lb_min", "lb/min", pound / minute, 0}}},
	{"_kg_kg", nil, []Unit{{"_lb_lb", "lb/lb", 1, 0}, {"_gr_lb", "gr/lb", 1.0 / 7000, 0}}},
	{"_kg_m3", nil, []Unit{{"_lb_ft3", "lb/ft³", pound / foot3, 0}}},
	{"_m3_kg", nil, []Unit{{"_ft3_lb", "ft³/lb", foot3 / pound, 0}}},

	{"_Pa", place.isAirDrop, []Unit{inchesWater, feetWater, poundsAnInch}},
	{"_Pa", place.isLiquidDrop, []Unit{feetWater, poundsAnInch, inchesWater}},
	{"_Pa", place.isDrop, []Unit{poundsAnInch, feetWater, inchesWater}},
	{"_Pa", nil, []Unit{{"_psia", "psia", psi, 0}, {"_inHg", "inHg", 13595.1 * gravity * inch, 0}}},
	{"_kPa", nil, []Unit{{"_psig", "psig", psi / 1000, 0}}}, // only steam's gauge pressure is in kPa

	{"_C", nil, []Unit{{"_F", "°F", rankine, 32}}},
	{"_K", nil, []Unit{{"_R", "°R", rankine, 0}}},
	{"_W", nil, []Unit{{"_Btu_h", "Btu/h", btu / hour, 0}, {"_MBH", "MBH", 1000 * btu / hour, 0}, {"_tons", "tons", 12000 * btu / hour, 0}}},
	// Inch-pound psychrometric charts count from dry air at 0 °F, and SI ones from 0 °C.
	{"_J_kg", place.isMoistAir, []Unit{{"_Btu_lb", "Btu/lb", btu / pound, 0.240 * 32}}},
	{"_J_kg", nil, []Unit{{"_Btu_lb", "Btu/lb", btu / pound, 0}}},
	{"_J_kgK", nil, []Unit{{"_Btu_lbF", "Btu/(lb·°F)", btu / pound / rankine, 0}}},
	{"_J_K", nil, []Unit{{"_Btu_F", "Btu/°F", btu / rankine, 0}}},
	{"_W_K", nil, []Unit{{"_Btu_hF", "Btu/(h·°F)", btu / hour / rankine, 0}}},
	{"_W_mK", nil, []Unit{{"_Btu_hftF", "Btu/(h·ft·°F)", btu / hour / foot / rankine, 0}}},
	{"_W_m2K", nil, []Unit{{"_Btu_hft2F", "Btu/(h·ft²·°F)", btu / hour / foot2 / rankine, 0}}},
	{"_m2K_W", nil, []Unit{{"_hft2F_Btu", "h·ft²·°F/Btu", hour * foot2 * rankine / btu, 0}}},
	{"_Pa_s", nil, []Unit{{"_lb_fth", "lb/(ft·h)", pound / foot / hour, 0}}},
	{"_N_m", nil, []Unit{{"_lbf_ft", "lbf/ft", pound * gravity / foot, 0}}},
}

// Fluid is what a request is about, as far as that decides a unit.
type Fluid int

// The fluids.
const (
	Boiling  Fluid = iota // a refrigerant or steam
	Liquid                // water or brine
	MoistAir              // a look-up of air's properties
)

// A place is where a quantity stands: its dotted path, and the last name of that.
type place struct {
	path, name string
	fluid      Fluid
}

func (p place) isAltitude() bool   { return strings.HasPrefix(p.name, "altitude") }
func (p place) isZone() bool       { return strings.HasPrefix(p.name, "zone") }
func (p place) isMoistAir() bool   { return p.fluid == MoistAir }
func (p place) isAirDrop() bool    { return p.isDrop() && p.isAir() }
func (p place) isLiquidDrop() bool { return p.isDrop() && p.fluid == Liquid }

func (p place) isAir() bool {
	path := "." + p.path
	return !strings.HasPrefix(p.name, "tube_") &&
		(strings.Contains(path, ".air.") || strings.Contains(path, ".air_") || strings.Contains(path, ".v_face"))
}

// isDrop tells a difference of pressures from an absolute one. A liquid's pressure at a tube counts from the inlet.
func (p place) isDrop() bool {
	return strings.Contains(p.name, "dP") || strings.Contains(p.path, "fan_curve") ||
		p.fluid == Liquid && strings.Contains(p.path, "tubes.")
}

// choices returns the units that may stand for the suffix of a path.
func (f Fluid) choices(path string) []Unit {
	suffix, at := suffixOf(path), place{path, lastName(path), f}
	if suffix == "" {
		return nil
	}
	for _, row := range table {
		if row.si == suffix && (row.when == nil || row.when(at)) {
			return row.units
		}
	}
	return nil
}

func (f Fluid) usual(path string) Unit {
	if choices := f.choices(path); choices != nil {
		return choices[0]
	}
	return Unit{}
}

func suffixOf(path string) string {
	quantity, _ := input.SplitUnit(path)
	return path[len(quantity):]
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func join(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// Name returns an SI name or path with this unit's suffix.
func (u Unit) Name(si string) string {
	if u == (Unit{}) {
		return si
	}
	quantity, _ := input.SplitUnit(si)
	return quantity + u.Suffix
}

// ToSI converts a number of this unit. It drops the last bits, so that 0.375 in is 0.009525 m.
func (u Unit) ToSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	return Round((x-u.zero)*u.size, 15)
}

// FromSI converts to this unit. It keeps twelve digits, so that a number comes back as it was typed.
func (u Unit) FromSI(x float64) float64 {
	if u == (Unit{}) {
		return x
	}
	x = x/u.size + u.zero
	if u.zero != 0 && math.Abs(x) < 1 {
		return (math.Round((x+1)*1e11) - 1e11) / 1e11 // the digits below were lost to the offset
	}
	return Round(x, 12)
}

// Round keeps so many significant digits.
func Round(x float64, digits int) float64 {
	var buffer [32]byte
	x, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], x, 'e', digits-1, 64)), 64) // an overflow is infinite
	return x
}

// Fixed writes so many decimals, and never a negative zero.
func Fixed(x float64, decimals int) string {
	if math.Abs(x) < 0.5*math.Pow10(-decimals) {
		x = 0
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
