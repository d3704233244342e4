package main

import (
	"fmt"
	"math"
)

// A graph is a bond graph under construction, as the JSON of a BGIF system.
type graph struct {
	Elements []object `json:"elements"`
	Bonds    []object `json:"bonds"`
	Signals  object   `json:"signals,omitempty"`
	states   []string
}

func (g *graph) document() object { return object{"bgifVersion": "1.0.0", "systems": []*graph{g}} }

// add adds an element, with params as keys and values in turn, and returns its id.
func (g *graph) add(kind, id string, params ...any) string {
	element, values := object{"id": id, "type": kind}, object{}
	for i := 0; i < len(params); i += 2 {
		values[params[i].(string)], element["params"] = params[i+1], values
	}
	if prefix, stores := map[string]string{"C": "q_", "I": "p_"}[kind]; stores {
		g.states = append(g.states, prefix+id)
	}
	g.Elements = append(g.Elements, element)
	return id
}

func (g *graph) bond(path ...string) {
	for i, to := range path[1:] {
		g.Bonds = append(g.Bonds, object{"fromElementId": path[i], "toElementId": to})
	}
}

// on adds a one-port to a junction.
func (g *graph) on(junction, kind, id string, params ...any) {
	if g.add(kind, id, params...); kind == "Se" || kind == "Sf" {
		g.bond(id, junction)
	} else {
		g.bond(junction, id)
	}
}

// resistor joins two nodes through an R.
func (g *graph) resistor(from, to, id string, params ...any) {
	g.bond(from, g.add("1", "J"+id), to)
	g.on("J"+id, "R", id, params...)
}

func nth(prefix string, i int) string { return fmt.Sprint(prefix, i) }

// near is within 30 % of x, so that no two parts of a model are alike.
func near(x float64, i int) float64 { return math.Round(x*(1e4+3e3*math.Sin(float64(i)*1.7))) / 1e4 }

// Each model has about n states, a source In and a store C0, and something happens in all its parts.

// pipeline is tanks joined by pipes with inertia and square-law friction.
func pipeline(n int) *graph {
	g := new(graph)
	last := g.add("Se", "In", "effort", 2)
	for i := range n / 2 {
		pipe, tank := g.add("1", nth("P", i)), g.add("0", nth("N", i))
		g.bond(last, pipe, tank)
		g.on(pipe, "I", nth("L", i), "inertance", near(0.5, i))
		g.on(pipe, "R", nth("R", i), "equation", "e = 0.2*f + 0.4*f*abs(f)")
		g.on(tank, "C", nth("C", i), "capacitance", near(1, i+1), "e0", near(1, 3*i))
		last = tank
	}
	return g
}

// busbar hangs capacitors, each behind a resistor, on a resistive line: one algebraic loop through the whole model.
func busbar(n int) *graph {
	g := new(graph)
	last := g.add("Se", "In", "effort", "1 + sin(2*t)")
	for i := range n {
		node, cell := g.add("0", nth("N", i)), g.add("1", nth("B", i))
		g.resistor(last, node, nth("R", i), "resistance", near(0.1, i))
		g.bond(node, cell)
		g.on(cell, "R", nth("S", i), "resistance", near(1, i+2))
		g.on(cell, "C", nth("C", i), "capacitance", near(1, i+1), "e0", near(1, 3*i))
		last = node
	}
	return g
}

// varistors puts a resistor and a nonlinear one in series between capacitors: a nonlinear loop for each state.
func varistors(n int) *graph {
	g := new(graph)
	last := g.add("Se", "In", "effort", "1 + sin(2*t)")
	for i := range n {
		node, link := g.add("0", nth("N", i)), nth("R", i)
		g.resistor(last, node, link, "resistance", near(0.5, i))
		g.on("J"+link, "R", nth("V", i), "equation", "f = e + 4*e**3")
		g.on(node, "C", nth("C", i), "capacitance", near(1, i+1), "e0", near(1, 3*i))
		last = node
	}
	return g
}

// gearTrain has two geared inertias in each stage, so one of them is in derivative causality.
func gearTrain(n int) *graph {
	g := new(graph)
	last := g.add("Sf", "In", "flow", "sin(t)")
	for i := range n / 2 {
		shaft, pinion, wheel := g.add("0", nth("N", i)), g.add("1", nth("P", i)), g.add("1", nth("W", i))
		g.bond(last, shaft, pinion, g.add("TF", nth("G", i), "ratio", []float64{2, 0.5}[i%2]), wheel)
		g.on(shaft, "C", nth("C", i), "capacitance", near(0.2, i), "e0", near(1, 3*i))
		g.on(pinion, "I", nth("A", i), "inertia", near(0.3, i+1))
		g.on(wheel, "I", nth("B", i), "inertia", near(1, i+2))
		g.on(wheel, "R", nth("R", i), "resistance", 0.2)
		last = wheel
	}
	return g
}

// rooms is a row of rooms with a heater each, which is on while its signal is 1.
func rooms(n int, signal func(i int) string) *graph {
	g := &graph{Signals: object{}}
	last := g.add("Se", "In", "effort", 15)
	for i := range n {
		room := g.add("0", nth("N", i))
		g.resistor(last, room, nth("R", i), "resistance", near(8, i))
		g.on(room, "C", nth("C", i), "capacitance", near(1, i+1), "e0", 19+near(1, 3*i))
		g.on(room, "Sf", nth("H", i), "flow", fmt.Sprintf("1.5*on%d - 0.04*e_C%[1]d", i))
		g.Signals[nth("on", i)], last = signal(i), room
	}
	return g
}

// timers switch all the heaters at the same few times.
func timers(n int) *graph {
	return rooms(n, func(i int) string { return fmt.Sprintf("sin(t + %d) > 0", i%3) })
}

// thermostats switch each heater at times of its own, so the events grow with the states.
func thermostats(n int) *graph {
	return rooms(n, func(i int) string { return fmt.Sprintf("e_C%d < 19 + 2*on%[1]d", i) })
}

// plate is a square grid of thermal masses, heated at a corner.
func plate(n int) *graph {
	g, side := new(graph), int(math.Round(math.Sqrt(float64(n))))
	for i := range side * side {
		node := g.add("0", nth("N", i))
		g.on(node, "C", nth("C", i), "capacitance", near(0.01, i), "e0", near(1, 3*i))
		if i%side > 0 {
			g.resistor(nth("N", i-1), node, nth("X", i), "resistance", near(1, i+1))
		}
		if i >= side {
			g.resistor(nth("N", i-side), node, nth("Y", i), "resistance", near(1, i+2))
		}
	}
	g.on("N0", "Sf", "In", "flow", 1)
	return g
}
