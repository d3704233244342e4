package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/refrigerant"
)

// A table is one block of a sheet or a report. Each row has a label, a cell for each column, and a unit.
type table struct {
	Title   string
	Columns []string
	Rows    []tableRow
	sheet   *sheet
}

type tableRow struct {
	Label, Unit string
	Cells       []string
}

// words adds a row whose cells fill the columns from the right.
func (t *table) words(label, unit string, cells ...string) {
	t.Rows = append(t.Rows, tableRow{label, unit, append(make([]string, len(t.Columns)-len(cells)), cells...)})
}

func (t *table) figures(label string, m measure, values ...float64) {
	var cells []string
	for _, x := range values {
		cells = append(cells, t.sheet.figure(m, x))
	}
	t.words(label, t.sheet.symbol(m), cells...)
}

func (s *sheet) headlines() []entry {
	r := &s.Results
	list := []entry{{s.dutyName(), s.amount(asDuty, r.QTotal)}}
	if r.QLatent != 0 {
		list = append(list, entry{"Sensible", s.amount(asDuty, r.QSensible)}, entry{"Latent", s.amount(asDuty, r.QLatent)}, entry{"SHR", fixed(r.SHR, 2)})
	}
	if r.Margin != nil {
		list = append(list, entry{"Margin", fixed(*r.Margin, 1) + " %"})
	}
	return append(list, entry{"Leaving air", s.amount(asTemperature, r.Air.TOut)})
}

func (s *sheet) coilTable() table {
	g, t := &s.Results.Geometry, table{Title: "Coil", Columns: []string{""}, sheet: s}
	by := func(a, b float64) string { return s.figure(asLength, a) + " × " + s.figure(asLength, b) }
	length := s.symbol(asLength)
	t.words("Rows × tubes, "+string(g.Layout), "", fmt.Sprintf("%d × %d", g.Rows, g.TubesPerRow))
	t.words("Length × height", length, by(g.TubeLength, g.FaceHeight))
	t.figures("Depth", asLength, g.Depth)
	t.words("Row × tube pitch", length, by(g.PitchLongitudinal, g.PitchTransverse))
	t.words("Tube × wall", length, by(g.TubeOD, g.TubeWall))
	t.words("Tubes, "+string(g.TubeSurface), "", cmp.Or(string(g.TubeMaterial), s.amount(asConductivity, g.TubeConductivity)))
	t.words("Fins, "+string(g.FinType), "", cmp.Or(string(g.FinMaterial), s.amount(asConductivity, g.FinConductivity)))
	t.words("Fin density", "per in", plain(g.FPI))
	t.figures("Fin thickness", asLength, g.FinThickness)
	t.figures("Outer surface", asArea, g.OuterArea)
	t.figures("Tube volume", asVolume, g.InternalVolume)
	t.figures("Metal", asMass, g.Mass)
	return t
}

func (s *sheet) airTable() table {
	r, a := &s.Results, &s.Results.Air
	t, air := table{Title: "Air at " + s.amount(asPressure, a.Pressure), Columns: []string{"in", "out"}, sheet: s}, fluid.NewAtmosphere(a.Pressure)
	t.figures("Dry bulb", asTemperature, a.TIn, a.TOut)
	if a.WIn > 0 {
		t.figures("Wet bulb", asTemperature, air.WetBulb(a.TIn, a.WIn), a.TwbOut)
		t.figures("Dew point", asTemperature, air.DewPoint(a.WIn), a.TdpOut)
		t.words("Relative humidity", "%", fixed(100*air.RelativeHumidity(a.TIn, a.WIn), 0), fixed(100*a.RHOut, 0))
		t.figures("Humidity ratio", asHumidity, a.WIn, a.WOut)
	}
	t.figures("Flow", asAirFlow, a.VolumeFlow, math.NaN())
	t.figures("Face velocity", asFaceVelocity, a.FaceVelocity, math.NaN())
	t.figures("Dry air", asMassFlow, a.MassFlow)
	t.figures("Pressure drop", asAirDrop, a.PressureDrop)
	if r.QToAir < 0 {
		t.figures("Coldest surface", asTemperature, r.TSurfaceMin)
	}
	if r.WetFraction > 0 {
		t.words("Wet surface", "%", fixed(100*r.WetFraction, 0))
		t.figures("Condensate", asCondensate.to(3), a.Condensate)
	}
	return t
}

func (s *sheet) tubeTable() table {
	tube, t := &s.Results.Tube, table{Title: s.fluidName(), Columns: []string{"in", "out"}, sheet: s}
	t.figures("Temperature", asTemperature, tube.TIn, tube.TOut)
	switch {
	case tube.TwoPhaseResult == nil:
		t.figures("Flow", asLiquidFlow, tube.VolumeFlow, math.NaN())
		t.figures("Mass flow", asMassFlow, tube.MassFlow)
		t.figures("Velocity", asTubeVelocity, tube.Velocity)
		t.words("Reynolds number", "", fixed(tube.Re, 0))
	case tube.SteamGauge != nil:
		t.figures("Absolute pressure", asPressure, tube.PIn, tube.POut)
		t.figures("Gauge pressure", asGauge, *tube.SteamGauge, math.NaN())
		t.figures("Condensate load", asCondensate, tube.MassFlow)
	default:
		t.figures("Absolute pressure", asPressure, tube.PIn, tube.POut)
		t.figures("Enthalpy (IIR)", asEnthalpy, tube.HIn, tube.HOut)
		s.addPhases(&t)
		t.figures("Mass flow", asMassFlow, tube.MassFlow)
		t.figures("Charge", asMass, tube.Charge)
	}
	t.figures("Pressure drop", asTubeDrop, tube.PressureDrop)
	return t
}

func (s *sheet) addPhases(t *table) {
	tube := &s.Results.Tube
	if r, err := refrigerant.Lookup(s.given.Ref.Refrigerant); err == nil && tube.POut > r.Table().PCritical {
		return // a gas cooler has none
	}
	if s.Module == excoil.DXEvaporator {
		t.figures("Dew point", asTemperature, tube.TSat)
	} else {
		t.figures("Dew point", asTemperature, tube.TSat, math.NaN())
	}
	switch {
	case tube.Superheat > 0:
		t.figures("Superheat", asDifference, tube.Superheat)
	case tube.Subcooling > 0:
		t.figures("Subcooling", asDifference, tube.Subcooling)
	default:
		t.words("Vapour quality", "", fixed(tube.XOut, 3))
	}
}

// circuitTable gives circuits that read the same one row, and of many rows only the extremes.
func (s *sheet) circuitTable(mostRows int) table {
	type group struct {
		first, count int
		duty         float64
		line         []string
	}
	var groups []group
	for i, c := range s.Results.Circuits {
		line := s.circuitLine(c)
		if last := len(groups) - 1; last >= 0 && slices.Equal(groups[last].line, line) {
			groups[last].count++
		} else {
			groups = append(groups, group{i + 1, 1, c.Q, line})
		}
	}
	t := table{
		Title:   "Circuits",
		Columns: []string{"tubes", s.symbol(asMassFlow), s.symbol(asDuty), s.symbol(asTubeDrop), s.symbol(asTemperature) + " out"},
	}
	if len(groups) > mostRows {
		t.Title = fmt.Sprintf("Weakest and strongest of %d circuits", len(s.Results.Circuits))
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.duty, b.duty) })
		groups = slices.Delete(groups, mostRows/2, len(groups)-mostRows/2)
	}
	for _, g := range groups {
		label := strconv.Itoa(g.first)
		if g.count > 1 {
			label += fmt.Sprintf(" to %d, each", g.first+g.count-1)
		}
		t.words(label, g.line[0], g.line[1:]...)
	}
	return t
}
