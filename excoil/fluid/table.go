package fluid

import (
	_ "embed"
	"math"
	"sync"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// Table holds a fluid that boils: steam or a refrigerant. Treat it as read only.
type Table struct {
	Name                 string
	MolarMass            float64 // kg/mol
	PCritical, TCritical float64
	PMin, PMax           float64 // the pressures at which the table has two phases
	TMin, TMax           float64 // the coldest liquid and the hottest vapour

	subcritical   band
	supercritical *band // nil for most fluids
}

// The columns of a band's saturation curve.
const (
	colBubble = iota
	colGlide  // dew point less bubble point
	colHLiquid
	colHVapor
	colSigma
	colLiquidSpan // the enthalpy that the liquid's sheet covers
	colVaporSpan
	colLiquid // the first of stateColumns
	colVapor  = colLiquid + stateColumns

	curveColumns = colVapor + stateColumns
)

// The columns of a blend's glide. With f the fraction of the latent heat, each is the
// departure of a quantity from f, over f(1-f).
const (
	colWarming = iota // the fraction of the glide
	colQuality
	glideColumns
)

// band is a range of pressure with one axis. Above the critical pressure, the line of
// peak cp takes the place of both saturation curves.
type band struct {
	pMin, pMax    float64
	axis          pressureAxis
	curve         [][curveColumns]float64
	liquid, vapor sheet
	glide         [][glideColumns]float64 // by pressure, then f; empty for a pure fluid
	glideCells    int
}

//go:embed steam.bin
var steamData []byte

var steam = sync.OnceValue(func() *Table { return MustDecodeTable("steam", steamData) })

// Steam returns water and steam from 0.7 kPa to 5 MPa and from 0 to 400 °C.
// Its enthalpy is on the IAPWS reference, which is nearly zero for liquid at the triple point.
func Steam() *Table { return steam() }

// Covers reports whether the table has data at pressure p.
func (t *Table) Covers(p float64) bool {
	return t.subcritical.covers(p) || t.supercritical != nil && t.supercritical.covers(p)
}

// SupercriticalRange returns the pressures above the critical one at which the table has data, if there are any.
func (t *Table) SupercriticalRange() (lowest, highest float64, ok bool) {
	if t.supercritical == nil {
		return 0, 0, false
	}
	return t.supercritical.pMin, t.supercritical.pMax, true
}

func (b *band) covers(p float64) bool { return p >= b.pMin && p <= b.pMax }

// DewPressure is the pressure at which the dew point is temperature.
// If that lies outside PMin to PMax, it returns the nearer of them and false.
func (t *Table) DewPressure(temperature float64) (float64, bool) {
	return t.subcritical.saturationPressure(temperature, 1)
}

// BubblePressure is [Table.DewPressure] for the bubble point.
func (t *Table) BubblePressure(temperature float64) (float64, bool) {
	return t.subcritical.saturationPressure(temperature, 0)
}

// saturationPressure finds where the bubble point plus a share of the glide equals t.
func (b *band) saturationPressure(t, share float64) (float64, bool) {
	cells := len(b.curve) - 3
	curve := func(x float64) (t, slope float64) {
		row, x := cell(x, cells)
		r := (*[4][curveColumns]float64)(b.curve[row:])
		n := func(k int) float64 { return r[k][colBubble] + share*r[k][colGlide] }
		n0, n1, n2, n3 := n(0), n(1), n(2), n(3)
		return splineAt(x).of(n0, n1, n2, n3), splineSlopeAt(x).of(n0, n1, n2, n3)
	}
	coldest, _ := curve(0)
	hottest, _ := curve(float64(cells))
	if !(t > coldest) {
		return b.pMin, t >= coldest-rounding
	}
	if t >= hottest {
		return b.pMax, t <= hottest+rounding
	}
	x := invert(curve, t, 0, float64(cells), float64(cells)*(t-coldest)/(hottest-coldest))

	// Below the critical pressure the axis has its origin at zero, and is nearly straight in q = p^(1/4).
	a := &b.axis
	axis := func(q float64) (x, slope float64) {
		room := a.Pole - q*q*q*q
		fall := a.Fall * root4(room)
		return a.Rise*q - fall + a.Offset, a.Rise + fall*q*q*q/room
	}
	lo, hi := root4(b.pMin), root4(b.pMax)
	q := invert(axis, x, lo, hi, lo+x/a.Rise)
	return fastmath.Clamp(q*q*q*q, b.pMin, b.pMax), true
}

// rounding, in kelvin, keeps a state at the very edge of a range inside it after a round trip.
const rounding = 1e-6

// Isobar fills into with the fluid at pressure p. Where the table has no data, or p is NaN,
// it uses the nearest pressure that has, and returns false.
func (t *Table) Isobar(p float64, into *Isobar) (ok bool) {
	b := &t.subcritical
	supercritical := t.supercritical != nil && p > (b.pMax+t.supercritical.pMin)/2
	if supercritical {
		b = t.supercritical
	}
	if ok = b.covers(p); !ok {
		if math.IsNaN(p) {
			p = b.pMin
		}
		p = fastmath.Clamp(p, b.pMin, b.pMax)
	}
	row, x := cell(b.axis.at(p), len(b.curve)-3)
	w, r := splineAt(x), (*[4][curveColumns]float64)(b.curve[row:])
	column := func(k int) float64 { return w.of(r[0][k], r[1][k], r[2][k], r[3][k]) }

	into.P, into.Supercritical = p, supercritical
	into.table, into.band, into.row, into.across = t, b, row, w
	into.densityScale = p
	if supercritical {
		into.densityScale = 1
	}
	into.glide = column(colGlide)
	into.HLiquid, into.HVapor, into.Sigma = column(colHLiquid), column(colHVapor), column(colSigma)

	liquid, vapor := &into.Liquid, &into.Vapor
	liquid.T = column(colBubble)
	liquid.Density = column(colLiquid + colDensity)
	liquid.Cp = 1 / column(colLiquid+colInverseCp)
	liquid.Viscosity = 1 / column(colLiquid+colFluidity)
	liquid.Conductivity = column(colLiquid + colConductivity)
	vapor.T = liquid.T + into.glide
	vapor.Density = into.densityScale * column(colVapor+colDensity)
	vapor.Cp = 1 / column(colVapor+colInverseCp)
	vapor.Viscosity = 1 / column(colVapor+colFluidity)
	vapor.Conductivity = column(colVapor + colConductivity)
	return ok
}
