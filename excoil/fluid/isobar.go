package fluid

import "github.com/coilworks/coilworks/excoil/internal/fastmath"

// Isobar is a [Table]'s fluid at one pressure. [Table.Isobar] fills it; it may be copied and reused.
//
// Above the critical pressure nothing boils. Liquid and Vapor are then both the pseudo-critical state,
// where cp peaks, HLiquid equals HVapor and Sigma is zero.
type Isobar struct {
	P               float64
	Liquid, Vapor   State // at the bubble point and the dew point
	HLiquid, HVapor float64
	Sigma           float64 // surface tension at the bubble point, N/m
	Supercritical   bool

	table        *Table
	band         *band
	row          int
	across       quad
	glide        float64
	densityScale float64 // of the vapour's column
}

func (i *Isobar) span(column int) float64 {
	r := (*[4][curveColumns]float64)(i.band.curve[i.row:])
	return i.across.of(r[0][column], r[1][column], r[2][column], r[3][column])
}

// Subcooled returns the liquid at enthalpy h. Above HLiquid or below the table's TMin ok is false.
// Where the data end, the temperature continues with the edge's cp and the rest keeps the edge's values.
// On a supercritical isobar it takes any enthalpy, as does [Isobar.Superheated].
func (i *Isobar) Subcooled(h float64) (s State, ok bool) {
	below := i.HLiquid - h
	if below <= 0 {
		if i.Supercritical && below < 0 {
			return i.Superheated(h)
		}
		s = i.Liquid
		s.T -= below / s.Cp
		return s, below == 0
	}
	span := i.span(colLiquidSpan)
	within := fastmath.Clamp(below, 0, span)
	density, inverseCp, fluidity, conductivity, meanSlope := i.band.liquid.at(i.row, i.across, within*(1/span))
	t := i.Liquid.T - (below-within)*inverseCp - within*meanSlope
	return State{t, density, 1 / inverseCp, 1 / fluidity, conductivity}, t >= i.table.TMin-rounding
}

// Superheated returns the vapour at enthalpy h. Below HVapor or above the table's TMax ok is false,
// and the state continues as in [Isobar.Subcooled].
func (i *Isobar) Superheated(h float64) (s State, ok bool) {
	above := h - i.HVapor
	if above <= 0 {
		if i.Supercritical && above < 0 {
			return i.Subcooled(h)
		}
		s = i.Vapor
		s.T += above / s.Cp
		return s, above == 0
	}
	span := i.span(colVaporSpan)
	within := fastmath.Clamp(above, 0, span)
	density, inverseCp, fluidity, conductivity, meanSlope := i.band.vapor.at(i.row, i.across, within*(1/span))
	t := i.Vapor.T + (above-within)*inverseCp + within*meanSlope
	return State{t, density * i.densityScale, 1 / inverseCp, 1 / fluidity, conductivity}, t <= i.table.TMax+rounding
}

// Boiling returns the two phases' common temperature at enthalpy h, the vapour's share of the mass, and the
// temperature's slope along the glide. An enthalpy outside HLiquid to HVapor counts as the nearer of them.
func (i *Isobar) Boiling(h float64) (t, massQuality, dTdh float64) {
	if i.Supercritical {
		if h > i.HVapor {
			massQuality = 1
		}
		return i.Liquid.T, massQuality, 1 / i.Liquid.Cp
	}
	perLatent := 1 / (i.HVapor - i.HLiquid)
	f := (h - i.HLiquid) * perLatent
	if f < 0 {
		f = 0
	} else if h >= i.HVapor {
		f = 1
	}
	if i.band.glideCells == 0 {
		return i.Liquid.T, f, 0
	}
	warming, quality, x := i.glideCell(f)
	w := splineAt(x)
	share, slope := bend(f, w.dot(warming), i.steepness(warming, x))
	massQuality, _ = bend(f, w.dot(quality), 0)
	return i.Liquid.T + i.glide*share, massQuality, slope * (i.glide * perLatent)
}

// glideCell returns both of the glide's splines at this pressure, in the cell that holds f, and f's place in that cell.
func (i *Isobar) glideCell(f float64) (warming, quality quad, x float64) {
	b := i.band
	j, x := cell(f*float64(b.glideCells), b.glideCells)
	stride := b.glideCells + 3
	nodes := b.glide[i.row*stride+j:]
	type run = *[4][glideColumns]float64
	r0, r1, r2, r3, w := run(nodes), run(nodes[stride:]), run(nodes[2*stride:]), run(nodes[3*stride:]), i.across
	node := func(j, k int) float64 { return w.of(r0[j][k], r1[j][k], r2[j][k], r3[j][k]) }
	return quad{node(0, colWarming), node(1, colWarming), node(2, colWarming), node(3, colWarming)},
		quad{node(0, colQuality), node(1, colQuality), node(2, colQuality), node(3, colQuality)}, x
}

// steepness is the slope in f of a spline from glideCell.
func (i *Isobar) steepness(nodes quad, x float64) float64 {
	return splineSlopeAt(x).dot(nodes) * float64(i.band.glideCells)
}

// bend turns one of the glide's departures and its slope into the quantity itself and its slope.
func bend(f, departure, steepness float64) (y, slope float64) {
	return f + f*(1-f)*departure, 1 + (1-2*f)*departure + f*(1-f)*steepness
}

// EnthalpyAtQuality is the enthalpy at which vapour is the share x of the mass.
// Outside 0 to 1 it counts in latent heats from the bubble point.
func (i *Isobar) EnthalpyAtQuality(x float64) float64 {
	f := x
	if i.band.glideCells > 0 && x > 0 && x < 1 {
		f = invert(func(f float64) (float64, float64) {
			_, quality, place := i.glideCell(f)
			return bend(f, splineAt(place).dot(quality), i.steepness(quality, place))
		}, x, 0, 1, x)
	}
	return (1-f)*i.HLiquid + f*i.HVapor
}

// EnthalpyAtTemperature is the inverse of Subcooled, Boiling or Superheated, whichever holds t, beyond the table too,
// where ok is false. At exactly the boiling point of a pure fluid it returns HVapor.
func (i *Isobar) EnthalpyAtTemperature(t float64) (h float64, ok bool) {
	switch {
	case t >= i.Vapor.T:
		end := i.HVapor + i.span(colVaporSpan)
		return onePhaseEnthalpy(i.Superheated, t, &i.Vapor, i.HVapor, end), t <= i.table.TMax+rounding
	case t > i.Liquid.T:
		return invert(func(h float64) (float64, float64) {
			t, _, dTdh := i.Boiling(h)
			return t, dTdh
		}, t, i.HLiquid, i.HVapor, i.HLiquid+(i.HVapor-i.HLiquid)*(t-i.Liquid.T)/i.glide), true
	default:
		end := i.HLiquid - i.span(colLiquidSpan)
		return onePhaseEnthalpy(i.Subcooled, t, &i.Liquid, i.HLiquid, end), t >= min(i.table.TMin-rounding, i.Liquid.T)
	}
}

// onePhaseEnthalpy inverts a phase whose data run from the saturated state at hSaturated to hEnd.
func onePhaseEnthalpy(phase func(h float64) (State, bool), t float64, saturated *State, hSaturated, hEnd float64) float64 {
	guess := hSaturated + (t-saturated.T)*saturated.Cp
	h := invert(func(h float64) (float64, float64) {
		s, _ := phase(h)
		return s.T, 1 / s.Cp
	}, t, min(hSaturated, hEnd), max(hSaturated, hEnd), guess)
	if h == hEnd {
		s, _ := phase(h)
		h += (t - s.T) * s.Cp
	}
	return h
}
