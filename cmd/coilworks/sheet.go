package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/refrigerant"
	"github.com/coilworks/coilworks/internal/units"
)

// A sheet lays a result out for an engineer: the answer and its warnings first,
// then the coil and each stream, and last what the answer rests on.
type sheet struct {
	excoil.Result
	// given is what the result does not repeat from the case.
	given struct {
		Mode     excoil.Mode    `json:"mode"`
		SolveFor excoil.Unknown `json:"solve_for"`
		Water    excoil.Glycol  `json:"water"`
		Fluid    excoil.Glycol  `json:"fluid"`
		Ref      struct {
			Refrigerant string `json:"refrigerant"`
		} `json:"ref"`
	}
	terms *units.Terms
	page
}

func newSheet(c design.Case, result *excoil.Result) (*sheet, error) {
	s := &sheet{Result: *result, terms: termsOf(c)}
	return s, json.Unmarshal(c.Inputs, &s.given)
}

var titles = map[excoil.Module]string{
	excoil.DXEvaporator: "DX evaporator",
	excoil.DXCondenser:  "DX condenser",
	excoil.ChilledWater: "Chilled-water coil",
	excoil.HotWater:     "Hot-water coil",
	excoil.Steam:        "Steam coil",
	excoil.DryCooler:    "Dry cooler",
}

func (s *sheet) render() string {
	s.duty()
	b := s.basis()
	s.list("Warnings", b.Warnings)
	s.coil()
	s.print(s.airTable())
	s.print(s.tubeTable())
	s.dropByCause()
	s.print(s.circuitTable(len(s.Results.Circuits)))
	s.list("Notes", b.Notes)
	s.section("Defaults applied")
	assumed := make([]string, len(b.Defaults))
	for i, d := range b.Defaults {
		assumed[i] = d.Name + " = " + d.Value
	}
	s.wrap(" ", strings.SplitAfter(cmp.Or(strings.Join(assumed, ","), "none"), ","))
	s.list("Correlations", b.Correlations)
	return s.String()
}

// subject names the coil and what was done with it.
func (s *sheet) subject() string {
	job := "rated"
	switch s.given.Mode {
	case excoil.Sizing:
		job = "sized by " + s.terms.Text("", string(cmp.Or(s.given.SolveFor, excoil.Rows)))
	case excoil.Balance:
		job = "at its balanced flow"
	}
	return titles[s.Module] + ", " + job
}

func (s *sheet) dutyName() string {
	if s.Results.QToAir < 0 {
		return "Cooling of the air"
	}
	return "Heating of the air"
}

func (s *sheet) duty() {
	r := &s.Results
	s.WriteString(s.subject() + "\n\n")
	s.line(s.dutyName(), asDuty, r.QTotal)
	if r.QLatent != 0 {
		s.line("  sensible", asDuty, r.QSensible)
		s.line("  latent", asDuty, r.QLatent)
		s.figures("Sensible heat ratio", "", fixed(r.SHR, 2))
	}
	if r.Margin != nil {
		s.figures("Margin over the target", "%", fixed(*r.Margin, 1))
	}
}

func (s *sheet) coil() {
	g := &s.Results.Geometry
	metal := func(name excoil.Material, k float64) string {
		return cmp.Or(string(name), s.amount(asConductivity, k))
	}
	s.section("Coil")
	s.text("Bank", "%d deep × %d high, %s, at pitches of %s × %s", g.Rows, g.TubesPerRow, g.Layout, s.figure(asLength, g.PitchLongitudinal), s.amount(asLength, g.PitchTransverse))
	s.text("Size", "%s long × %s high × %s deep; face %s", s.amount(asLength, g.TubeLength), s.amount(asLength, g.FaceHeight), s.amount(asLength, g.Depth), s.amount(asArea, g.FaceArea))
	s.text("Tubes", "%s × %s, %s, %s", s.figure(asLength, g.TubeOD), s.amount(asLength, g.TubeWall), metal(g.TubeMaterial, g.TubeConductivity), g.TubeSurface)
	s.text("Fins", "%s per inch, %s, %s, %s", plain(g.FPI), g.FinType, s.amount(asLength, g.FinThickness), metal(g.FinMaterial, g.FinConductivity))
	s.text("Surface", "%s outside, %s inside", s.amount(asArea, g.OuterArea), s.amount(asArea, g.InnerArea))
	s.text("Contents", "%s of tube volume, %s of metal", s.amount(asVolume, g.InternalVolume), s.amount(asMass, g.Mass))
}

func (s *sheet) print(t table) {
	s.section(t.Title, t.Columns...)
	for _, row := range t.Rows {
		s.figures(row.Label, row.Unit, row.Cells...)
	}
}

func (s *sheet) dropByCause() {
	t := &s.Results.Tube
	for _, part := range []struct {
		name string
		drop float64
	}{
		{"friction", t.Friction}, {"acceleration", t.Acceleration}, {"bends", t.Bends},
		{"entry and exit", t.EntryExit}, {"headers", t.Headers}, {"balancing", t.Balancing},
	} {
		if math.Abs(part.drop) > 0.005*math.Abs(t.PressureDrop) {
			s.line("  "+part.name, asTubeDrop, math.NaN(), part.drop)
		}
	}
}

func (s *sheet) fluidName() string {
	in := s.given
	if r, err := refrigerant.Lookup(in.Ref.Refrigerant); err == nil {
		return r.Name
	}
	if s.Module == excoil.Steam {
		return "Steam"
	}
	if g := cmp.Or(in.Water, in.Fluid); g.Percent != nil && *g.Percent > 0 {
		return fmt.Sprintf("%s %% %s glycol by %s", plain(*g.Percent), g.Type, cmp.Or(g.Basis, "mass"))
	}
	return "Water"
}

// circuitLine returns the leaving state in words, and then the figures.
func (s *sheet) circuitLine(c excoil.CircuitResult) []string {
	var state string
	switch {
	case c.Outlet == nil:
	case c.Superheat > 0:
		state = s.amount(asDifference, c.Superheat) + " superheat"
	case c.Subcooling > 0:
		state = s.amount(asDifference, c.Subcooling) + " subcooled"
	case c.XOut > 0:
		state = "quality " + fixed(c.XOut, 2)
	}
	return []string{
		state, strconv.Itoa(len(c.Tubes)),
		s.figure(asMassFlow.to(3), c.MassFlow), s.figure(asDuty.to(3), c.Q), s.figure(asTubeDrop, c.PressureDrop), s.figure(asTemperature, c.TOut),
	}
}

// A basis is what an answer rests on, in the sheet's units.
type basis struct {
	Warnings, Notes, Correlations []string
	Defaults                      []entry
}

func (s *sheet) basis() (b basis) {
	for _, w := range s.Warnings {
		b.Warnings = append(b.Warnings, s.terms.Text(w.Field, w.Message))
	}
	for _, note := range s.Notes {
		b.Notes = append(b.Notes, s.terms.Text("", note))
	}
	for _, a := range s.Results.Assumptions {
		unit := s.terms.Unit(a.Field)
		if x, ok := a.Value.(float64); ok {
			a.Value = units.Round(unit.FromSI(x), 6)
		}
		b.Defaults = append(b.Defaults, entry{unit.Name(a.Field), fmt.Sprint(a.Value)})
	}
	for _, c := range s.Results.Correlations {
		if !c.InRange {
			c.Name += " (outside its range)"
		}
		b.Correlations = append(b.Correlations, c.Name)
	}
	return b
}
