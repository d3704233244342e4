package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/internal/plot"
	"github.com/coilworks/coilworks/internal/units"
)

// mostRoutes bounds the other circuits that a P-h chart shows.
const mostRoutes = 24

// dome is the part of a fluid's P-h chart that a picture shows.
type dome struct {
	measures
	table     *fluid.Table
	low, high float64 // pressures
}

func (c *Coil) pressureEnthalpy(o Options) plot.Figure {
	r := &c.Result.Results
	d := dome{c.measures, c.table, max(c.table.PMin, min(r.Tube.POut, c.table.PCritical)/4), min(8*r.Tube.PIn, c.table.PMax)}
	if d.closes() {
		d.high = 1.2 * max(c.table.PCritical, r.Tube.PIn)
	}
	d.low, d.high = min(d.low, r.Tube.POut/1.2), max(d.high, 1.2*r.Tube.PIn)
	in, out := d.point(r.Tube.HIn, r.Tube.PIn), d.point(r.Tube.HOut, r.Tube.POut)
	path := c.pathOf(o.circuit(), d)

	f := plot.Figure{
		Title: c.name + " on the P-h chart",
		Key: []plot.Entry{
			{Name: fmt.Sprint("Circuit ", o.circuit()+1), Like: processLine},
			{Name: "Saturation", Like: saturationLine},
			{Name: "Quality", Like: shareLine},
			{Name: c.temperature.label("Isotherm"), Like: levelLine},
		},
		Notes: []string{"In: " + d.describe(r.Tube.HIn, r.Tube.PIn, r.Tube.TIn), "Out, mixed: " + d.describe(r.Tube.HOut, r.Tube.POut, r.Tube.TOut)},
		Width: cmp.Or(o.Width, 900), Height: cmp.Or(o.Height, 720),
	}
	if d.closes() {
		f.Notes = append(f.Notes, "The dashed top of the dome lies beyond the data, and is a sketch.")
	}
	otherLine := plot.Path{Color: color.RGBA{240, 185, 140, 255}, Width: 1.2}
	reached := append([]plot.Point{in, out}, path...)
	var others []plot.Mark
	for _, other := range c.otherPaths(path, d) {
		others, reached = append(others, otherLine.Through(other...)), append(reached, other...)
	}
	if others != nil {
		f.Key = slices.Insert(f.Key, 1, plot.Entry{Name: "Others", Like: otherLine})
	}

	bubble, dew := d.qualityLine(0), d.qualityLine(1)
	enthalpies, _ := split(slices.Concat(reached, bubble, dew))
	_, pressures := split(reached)
	whole := plot.Frame{X: plot.Around("", 0.09, enthalpies...), Weight: 1.7}
	whole.Y = plot.Axis{Label: c.pressure.label("Pressure"), Min: c.pressure.of(d.low), Max: c.pressure.of(d.high), Log: true}
	saturation := []plot.Mark{saturationLine.Through(bubble...), saturationLine.Through(dew...)}
	whole.Marks = slices.Concat(d.isotherms(whole.X), d.qualities(), saturation,
		[]plot.Mark{processLine.Through(path...), endDot.On(in), endDot.On(out)})

	// On the scale of the dome, a coil's pressure drop is too small to see.
	near := plot.Frame{X: whole.X, Y: plot.Around(c.pressure.label("Detail"), 0.3, pressures...)}
	near.X.Label = c.enthalpy.label("Enthalpy")
	near.Marks = slices.Concat(saturation, others, journey(path, in, out, plot.Point{Y: 1}, plot.Point{Y: -1}))
	f.Frames = []plot.Frame{whole, near}
	return f
}

// pathOf follows a circuit from the coil's inlet through the ends of its tubes.
func (c *Coil) pathOf(index int, d dome) []plot.Point {
	r := &c.Result.Results
	route := c.route(index)
	first := c.state(route[0]).In
	path := []plot.Point{d.point(r.Tube.HIn, r.Tube.PIn), d.point(first.H, first.P)}
	for _, tube := range route {
		out := c.state(tube).Out
		path = append(path, d.point(out.H, out.P))
	}
	leaving := r.Circuits[index].Outlet
	return append(path, d.point(leaving.HOut, leaving.POut))
}

// otherPaths returns an even sample of the circuits, less those that repeat one already drawn.
func (c *Coil) otherPaths(drawn []plot.Point, d dome) [][]plot.Point {
	paths, circuits := [][]plot.Point{drawn}, len(c.Result.Results.Circuits)
	for i := 0; i < circuits; i += (circuits + mostRoutes - 1) / mostRoutes {
		path := c.pathOf(i, d)
		if !slices.ContainsFunc(paths, func(other []plot.Point) bool { return slices.Equal(other, path) }) {
			paths = append(paths, path)
		}
	}
	return paths[1:]
}

func split(points []plot.Point) (x, y []float64) {
	for _, p := range points {
		x, y = append(x, p.X), append(y, p.Y)
	}
	return x, y
}

func (d dome) point(h, p float64) plot.Point {
	return plot.Point{X: d.enthalpy.of(h), Y: d.pressure.of(p)}
}

func (d dome) isobar(p float64) (at fluid.Isobar) {
	d.table.Isobar(p, &at)
	return at
}

// closes reports whether the data come near enough to the critical point to show it. Those of steam do not.
func (d dome) closes() bool { return d.table.PMax > 0.7*d.table.PCritical }

// pressures rise from the foot of the chart to top in even ratios.
func (d dome) pressures(top float64) []float64 {
	return floats.LogSpan(make([]float64, 80), max(d.low, d.table.PMin)*(1+1e-9), top*(1-1e-9))
}

func (d dome) qualityLine(x float64) (line []plot.Point) {
	for _, p := range d.pressures(min(d.high, d.table.PMax)) {
		at := d.isobar(p)
		line = append(line, d.point(at.EnthalpyAtQuality(x), p))
	}
	return line
}

func (d dome) qualities() (marks []plot.Mark) {
	for _, x := range []float64{0.2, 0.4, 0.6, 0.8} {
		line := d.qualityLine(x)
		marks = append(marks, shareLine.Through(line...), named(shareLabel, line[0], units.Fixed(x, 1)))
	}
	if d.closes() {
		// Near a critical point the latent heat falls roughly as the cube root of the distance from it.
		top, sketch := d.isobar(d.table.PMax), saturationLine
		for _, s := range floats.Span(make([]float64, 21), -1, 1) {
			sketch.Points = append(sketch.Points, d.point(top.EnthalpyAtQuality((1+s)/2), d.table.PCritical-(d.table.PCritical-top.P)*math.Abs(s*s*s)))
		}
		sketch.Dashed, sketch.Width = true, 1.2
		marks = append(marks, sketch)
	}
	return marks
}

// isotherm follows a temperature upwards through the pressures for which there are data.
func (d dome) isotherm(t float64) (line []plot.Point) {
	pressures := d.pressures(d.high)
	if p, ok := d.table.DewPressure(t); ok {
		pressures = append(pressures, p*(1-1e-5))
	}
	if p, ok := d.table.BubblePressure(t); ok {
		pressures = append(pressures, p*(1+1e-5))
	}
	slices.Sort(pressures)
	for _, p := range pressures {
		at := d.isobar(p)
		if h, ok := at.EnthalpyAtTemperature(t); ok && d.table.Covers(p) && d.low <= p && p <= d.high {
			line = append(line, d.point(h, p))
		}
	}
	return line
}

// isotherms names each line at its top, unless that would crowd another name.
func (d dome) isotherms(x plot.Axis) (marks []plot.Mark) {
	top := d.isobar(min(d.high, d.table.PMax))
	hottest, _ := top.Superheated(d.enthalpy.toSI(x.Max))
	coldest := d.isobar(d.low).Liquid.T
	last := x.Min
	for _, shown := range plot.Steps(d.temperature.of(coldest), d.temperature.of(min(hottest.T, d.table.TMax)), 12) {
		line := d.isotherm(d.temperature.toSI(shown))
		if len(line) < 2 {
			continue
		}
		marks = append(marks, levelLine.Through(line...))
		if end := line[len(line)-1]; end.X-last > (x.Max-x.Min)/18 && end.X < x.Max {
			label := named(levelLabel, end, units.Fixed(shown, 0))
			label.Side.Y, last = 1, end.X
			marks = append(marks, label)
		}
	}
	return marks
}

func (d dome) describe(h, p, t float64) string {
	text := fmt.Sprintf("%s, %s, %s", d.pressure.text(p, 1), d.enthalpy.text(h, 1), d.temperature.text(t, 1))
	at := d.isobar(p)
	if _, x, _ := at.Boiling(h); !at.Supercritical && 0.005 < x && x < 0.995 {
		text += ", quality " + units.Fixed(x, 2)
	}
	return text
}
