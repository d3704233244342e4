package main

import (
	"math"
	"strings"
)

// A problem is a bond graph with the equations of one model in cvode/bench.c, and its states in the same order.
type problem struct {
	graph
	name, title string
	end         float64
	intervals   int
}

// Each is built when its turn comes, so that the collector does not scan the large ones while a small one is timed.
var problems = []func() *problem{rlc, vanDerPol, robertson, hires, ladder, chain}

func rlc() *problem {
	p := &problem{name: "rlc_series", title: "Series RLC", end: 5, intervals: 500}
	j := p.add("1", "J")
	p.on(j, "Se", "V", "effort", 10)
	p.on(j, "R", "R", "resistance", 1)
	p.on(j, "C", "C", "capacitance", 0.1)
	p.on(j, "I", "L", "inertance", 0.5)
	return p
}

func vanDerPol() *problem {
	p := &problem{name: "van_der_pol", title: "Van der Pol, μ = 1000", end: 2000, intervals: 1000}
	j := p.add("1", "J")
	p.on(j, "R", "R", "resistance", "1000*(q_C**2 - 1)")
	p.on(j, "C", "C", "capacitance", 1, "q0", 2)
	p.on(j, "I", "L", "inertance", 1)
	return p
}

func robertson() *problem {
	return kinetics("Robertson", 40, []float64{1, 0, 0}, []reaction{
		{"0.04*q_Y1", "1", "2"}, {"3e7*q_Y2**2", "2", "3"}, {"1e4*q_Y2*q_Y3", "2", "1"},
	})
}

func hires() *problem {
	return kinetics("HIRES", 321.8122, []float64{1, 0, 0, 0, 0, 0, 0, 0.0057}, []reaction{
		{"0.0007", "", "1"}, {"1.71*q_Y1", "1", "2"}, {"0.43*q_Y2", "2", "1"}, {"8.32*q_Y2", "2", "4"}, {"8.32*q_Y3", "3", "1"},
		{"1.71*q_Y3", "3", "4"}, {"0.43*q_Y4", "4", "3"}, {"0.69*q_Y4", "4", "6"}, {"0.035*q_Y5", "5", "3"}, {"1.71*q_Y5", "5", "6"},
		{"0.43*q_Y6", "6", "5"}, {"280*q_Y6*q_Y8", "68", "7"}, {"0.43*q_Y7", "7", "58"}, {"0.69*q_Y7", "7", "68"}, {"0.69*q_Y7", "7", "8"},
	})
}

// A reaction names its species by one digit each.
type reaction struct{ rate, from, to string }

func kinetics(title string, end float64, amounts []float64, reactions []reaction) *problem {
	p := &problem{name: strings.ToLower(title), title: title, end: end, intervals: 1000}
	for i, amount := range amounts {
		p.on(p.add("0", nth("N", i+1)), "C", nth("Y", i+1), "capacitance", 1, "q0", amount)
	}
	for i, r := range reactions {
		j := p.add("1", nth("J", i))
		p.on(j, "Sf", nth("Rate", i), "flow", r.rate)
		for _, species := range r.from {
			p.bond("N"+string(species), j)
		}
		for _, species := range r.to {
			p.bond(j, "N"+string(species))
		}
	}
	return p
}

// ladder is n RC sections on a step of 1 V: linear and stiff.
func ladder() *problem {
	const n = 1000
	p := &problem{name: nth("ladder_", n), title: "RC ladder", end: 1, intervals: 100}
	last := p.add("Se", "V", "effort", 1)
	for i := range n {
		j, node := p.add("1", nth("J", i)), p.add("0", nth("N", i))
		p.bond(last, j, node)
		p.on(j, "R", nth("R", i), "resistance", 1)
		p.on(node, "C", nth("C", i), "capacitance", 1/float64(n*n))
		last = node
	}
	return p
}

// chain is n masses joined by cubic springs and dampers: nonlinear, and not stiff.
func chain() *problem {
	const n = 1000
	p := &problem{name: nth("chain_", n), title: "Chain of cubic springs", end: 20, intervals: 100}
	for i := range n {
		speed, force, stretch := p.add("1", nth("V", i)), p.add("0", nth("F", i)), p.add("1", nth("S", i))
		p.on(speed, "I", nth("M", i), "inertance", 1)
		if p.bond(speed, force, stretch); i > 0 {
			p.bond(force, nth("V", i-1))
		}
		p.on(stretch, "C", nth("K", i), "equation", "e = q + 0.5*q**3", "q0", 0.5*math.Sin(float64(i+1)))
		p.on(stretch, "R", nth("D", i), "resistance", 0.05)
	}
	return p
}
