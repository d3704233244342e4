package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/internal/plot"
	"github.com/coilworks/coilworks/internal/units"
)

// The looks that the psychrometric and P-h charts share.
var (
	saturationLine = plot.Path{Color: color.Gray{40}, Width: 1.6}
	shareLine      = plot.Path{Color: color.Gray{175}, Width: 0.9}
	levelLine      = plot.Path{Color: color.RGBA{130, 195, 175, 255}, Width: 0.9, Dashed: true}
	processLine    = plot.Path{Color: plot.Ink(1), Width: 2.6, Arrow: 13}
	stepDot        = plot.Dot{Radius: 2.6, Fill: color.White, Edge: plot.Ink(1)}
	endDot         = plot.Dot{Radius: 4.5, Fill: plot.Ink(1)}
	shareLabel     = plot.Label{Size: 11, Color: color.Gray{105}, Backed: true}
	levelLabel     = plot.Label{Size: 11, Color: color.RGBA{0, 115, 85, 255}, Backed: true}
)

// moistAir is a dry bulb and a humidity ratio.
type moistAir struct{ t, w float64 }

// process returns the entering air, and the mixed air behind each row.
func (c *Coil) process() []moistAir {
	r := &c.Result.Results
	air, states := fluid.NewAtmosphere(r.Air.Pressure), []moistAir{{r.Air.TIn, r.Air.WIn}}
	for row := range slices.Chunk(r.Tubes[:len(r.Tubes)-c.bank.Height], c.bank.Height) {
		var flow, h, w float64
		for _, tube := range row {
			flow += tube.AirMassFlow
			h += tube.AirMassFlow * fluid.AirEnthalpy(tube.AirTOut, tube.AirWOut)
			w += tube.AirMassFlow * tube.AirWOut
		}
		mixed := moistAir{fluid.AirTemperature(h/flow, w/flow), w / flow}
		if most, _ := air.Saturation(mixed.t); mixed.w > most { // the excess is mist
			mixed.t = air.WetBulb(mixed.t, mixed.w)
			mixed.w, _ = air.Saturation(mixed.t)
		}
		states = append(states, mixed)
	}
	return append(states, moistAir{r.Air.TOut, r.Air.WOut})
}

// airChart is the part of the psychrometric chart that a picture shows.
type airChart struct {
	measures
	air              fluid.Atmosphere
	cold, hot, humid float64
	plot.Frame
}

func (c *Coil) psychrometric(o Options) plot.Figure {
	r, states := &c.Result.Results, c.process()
	in, out := states[0], states[len(states)-1]
	a := airChart{measures: c.measures, air: fluid.NewAtmosphere(r.Air.Pressure)}
	surface := moistAir{r.TSurfaceMin, a.saturated(r.TSurfaceMin)}
	if r.WetFraction > 0 {
		a.frame(append(states, surface))
	} else {
		a.frame(states)
	}
	a.drawEnthalpies()
	a.drawHumidities()

	f := plot.Figure{
		Title: "Air at " + c.pressure.text(r.Air.Pressure, 1),
		Key:   []plot.Entry{{Name: "Saturation", Like: saturationLine}, {Name: c.airEnthalpy.label("Enthalpy"), Like: levelLine}},
		Notes: []string{"In: " + a.describe(in), "Out: " + a.describe(out)},
		Width: cmp.Or(o.Width, 900), Height: cmp.Or(o.Height, 620),
	}
	if r.WetFraction > 0 {
		dot := plot.Dot{At: a.point(surface), Radius: 4, Fill: plot.Ink(0)}
		a.Marks, f.Key = append(a.Marks, dot), append(f.Key, plot.Entry{Name: "Coldest surface", Like: dot})
	}
	if len(states) > 2 {
		f.Key = append(f.Key, plot.Entry{Name: "Behind a row", Like: stepDot})
	}
	var path []plot.Point
	for _, s := range states {
		path = append(path, a.point(s))
	}
	side := plot.Point{X: 0.6, Y: -1}
	if in.w < a.humid/10 {
		side.Y = 1
	}
	a.Marks = append(a.Marks, journey(path, path[0], path[len(path)-1], side, side)...)
	f.Frames = []plot.Frame{a.Frame}
	return f
}

// journey draws a path with a dot at each step, and names the two ends.
func journey(path []plot.Point, in, out, inSide, outSide plot.Point) []plot.Mark {
	const mostDots = 65
	marks := []plot.Mark{processLine.Through(path...)}
	if len(path) <= mostDots {
		for _, p := range path {
			marks = append(marks, stepDot.On(p))
		}
	}
	return append(marks, endDot.On(in), endDot.On(out),
		plot.Label{At: in, Text: "In", Side: inSide, Gap: 7, Size: 13, Backed: true},
		plot.Label{At: out, Text: "Out", Side: outSide, Gap: 7, Size: 13, Backed: true})
}

func named(label plot.Label, at plot.Point, text string) plot.Label {
	label.At, label.Text = at, text
	return label
}

// frame picks ranges that hold the states and a good length of the saturation curve.
func (a *airChart) frame(states []moistAir) {
	a.cold, a.hot = states[0].t, states[0].t
	for _, s := range states {
		a.cold, a.hot, a.humid = min(a.cold, s.t), max(a.hot, s.t), max(a.humid, 1.3*s.w)
	}
	spare := max(6, (a.hot-a.cold)/5)
	a.humid = max(a.humid, min(a.saturated((a.cold+a.hot)/2), 0.03))
	a.cold, a.hot = min(a.cold, a.air.DewPoint(0.75*a.humid))-spare, min(a.hot+spare, max(a.hot+1, fluid.MaxAirTemperature))
	a.X = plot.Axis{Label: a.temperature.label("Dry bulb"), Min: a.temperature.of(a.cold), Max: a.temperature.of(a.hot)}
	a.Y = plot.Axis{Label: a.humidity.label("Humidity ratio"), Max: a.humidity.of(a.humid)}
}

func (a *airChart) point(s moistAir) plot.Point {
	return plot.Point{X: a.temperature.of(s.t), Y: a.humidity.of(s.w)}
}

func (a *airChart) saturated(t float64) float64 {
	w, _ := a.air.Saturation(t)
	return w
}

// humidityCurve follows a relative humidity from the cold edge to where it leaves the chart.
func (a *airChart) humidityCurve(rh float64) (curve []plot.Point) {
	const steps = 60
	end := meet(a.cold, a.hot, func(t float64) bool { return a.air.RatioFromRelativeHumidity(t, rh) > a.humid })
	for i := range steps + 1 {
		t := a.cold + (end-a.cold)*float64(i)/steps
		curve = append(curve, a.point(moistAir{t, a.air.RatioFromRelativeHumidity(t, rh)}))
	}
	return curve
}

func (a *airChart) drawHumidities() {
	for _, percent := range []float64{10, 20, 40, 60, 80} {
		curve := a.humidityCurve(percent / 100)
		a.Marks = append(a.Marks, shareLine.Through(curve...))
		if percent < 80 || curve[len(curve)-1].X-a.X.Min > (a.X.Max-a.X.Min)/2 { // else the curves crowd
			a.Marks = append(a.Marks, named(shareLabel, curve[len(curve)-4], units.Fixed(percent, 0)+"%"))
		}
	}
	a.Marks = append(a.Marks, saturationLine.Through(a.humidityCurve(1)...))
}

// drawEnthalpies runs each line from dry air up to the saturation curve or the chart's edge.
func (a *airChart) drawEnthalpies() {
	low, high := fluid.AirEnthalpy(a.cold, 0), fluid.AirEnthalpy(a.hot, a.humid)
	for _, shown := range plot.Steps(a.airEnthalpy.of(low), a.airEnthalpy.of(high), 16) {
		at := func(w float64) moistAir { return moistAir{fluid.AirTemperature(a.airEnthalpy.toSI(shown), w), w} }
		top := meet(0, a.humid, func(w float64) bool { return w > a.saturated(at(w).t) })
		a.Marks = append(a.Marks, levelLine.Through(a.point(at(0)), a.point(at(top/2)), a.point(at(top))))
		if top < 0.97*a.humid && at(top).t > a.cold+(a.hot-a.cold)/25 {
			label := named(levelLabel, a.point(at(top)), units.Fixed(shown, 0))
			label.Side, label.Gap = plot.Point{X: -1, Y: 1}, 2
			a.Marks = append(a.Marks, label)
		}
	}
}

// meet finds where a condition starts to hold between low and high, or else high.
func meet(low, high float64, past func(float64) bool) float64 {
	for range 24 {
		if middle := (low + high) / 2; past(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

func (a *airChart) describe(s moistAir) string {
	if s.w == 0 {
		return a.temperature.text(s.t, 1) + ", dry"
	}
	return fmt.Sprintf("%s, wet bulb %s, %s, %.0f%%\u00a0RH", a.temperature.text(s.t, 1),
		a.temperature.text(min(a.air.WetBulb(s.t, s.w), s.t), 1), a.humidity.text(s.w, 2), 100*min(a.air.RelativeHumidity(s.t, s.w), 1))
}
