package main

import (
	"fmt"
	"math"
)

// model gives a tool the model at each size, with other arguments.
func model(build func(states int) *graph, others object) func(int) object {
	return func(n int) object { return with(object{"bgif": build(n).document()}, others) }
}

func simulationJobs() []job {
	states := tenfold(10, 10000)
	config := object{"endTime": 10, "stepSize": 0.1}
	run := object{"config": with(config, object{"outputs": []string{"e_C0", "e_C2"}})}
	ports := object{"inputs": []object{{"elementId": "In", "key": "effort"}}, "outputs": []string{"e_C2"}}
	sweepOf := func(states, runs int) object {
		return model(pipeline, object{
			"parameters": []object{{"elementId": "C0", "key": "capacitance", "range": object{"min": 0.5, "max": 2, "n": runs}}},
			"outputs":    []string{"e_C2"}, "reduce": "max", "config": config, "maxRuns": runs,
		})(states)
	}
	fitOf := func(states, samples int) object {
		times, levels := make([]float64, samples), make([]float64, samples)
		for i := range times {
			times[i] = 5 * float64(i+1) / float64(samples)
			levels[i] = 2 - math.Exp(-0.5*times[i])*math.Cos(times[i])
		}
		return model(pipeline, object{
			"target":     object{"t": times, "series": object{"e_C0": levels}},
			"parameters": []object{{"elementId": "C0", "key": "capacitance", "min": 0.1, "max": 10}, {"elementId": "L0", "key": "inertance", "min": 0.1, "max": 10}},
		})(states)
	}
	return []job{
		{name: "simulate a pipeline, # states", feature: simulate, sizes: states, arguments: model(pipeline, run)},
		{name: "simulate a pipeline, # states, every variable", feature: simulate, sizes: tenfold(10, 1000), arguments: model(pipeline, object{"config": config})},
		{name: "simulate a pipeline, # states, every variable to CSV", feature: simulateCSV, sizes: tenfold(10, 1000), arguments: func(n int) object {
			return pipeline(n).document()
		}},
		{name: "simulate one linear loop, # states", feature: simulate, sizes: states, arguments: model(busbar, run)},
		{name: "simulate nonlinear loops, # states", feature: simulate, sizes: states, arguments: model(varistors, run)},
		{name: "simulate derivative causality, # states", feature: simulate, sizes: states, arguments: model(gearTrain, run)},
		{name: "simulate timed switches, # states", feature: simulate, sizes: states, arguments: model(timers, run)},
		{name: "simulate thermostats, # states", feature: simulate, sizes: tenfold(10, 1000), arguments: model(thermostats, run)},
		// Factoring a grid by nested dissection takes n^1.5.
		{name: "simulate a 2-D grid, # states", feature: simulate, sizes: states, bound: 32, arguments: model(plate, run)},
		{name: "plot a run of 10 states, PNG", feature: plotRun, arguments: fixed(model(pipeline, object{"config": config})(10))},
		{name: "sweep 10 states, # runs", feature: sweep, sizes: tenfold(20, 2000), arguments: func(n int) object { return sweepOf(10, n) }},
		{name: "sweep # states, 20 runs", feature: sweep, sizes: tenfold(30, 300), arguments: func(n int) object { return sweepOf(n, 20) }},
		{name: "fit 10 states to # samples", feature: fit, sizes: tenfold(30, 3000), arguments: func(n int) object { return fitOf(10, n) }},
		{name: "fit # states to 30 samples", feature: fit, sizes: tenfold(20, 200), arguments: func(n int) object { return fitOf(n, 30) }},
		// A is dense, and its eigenvalues take n³.
		{name: "linearise # states", feature: linearize, sizes: tenfold(10, 1000), bound: 100, arguments: model(pipeline, ports)},
		{name: "poles and Bode plot of # states", feature: frequencyResponse, sizes: tenfold(30, 300), bound: 1000, arguments: model(pipeline, ports)},
		{name: "causality of # states", feature: causality, sizes: states, arguments: model(gearTrain, nil)},
		{name: "export # states as a DAE", feature: exportEquations, sizes: states, arguments: model(varistors, object{"form": "dae"})},
		{name: "export # states as an ODE", feature: exportEquations, sizes: states, arguments: model(gearTrain, object{"form": "ode"})},
		{name: "export # states to Modelica", feature: exportEquations, sizes: states, arguments: model(timers, object{"form": "modelica"})},
	}
}

func authoringJobs() []job {
	states, bodies := tenfold(10, 10000), tenfold(40, 4000)
	one := func(edit object) func(int) object { return model(timers, object{"edits": []object{edit}}) }
	urdf := func(others object) func(int) object {
		return func(n int) object { return with(object{"scene": treeURDF(n)}, others) }
	}
	return []job{
		{name: "check the units of # states", feature: checkUnits, sizes: states, arguments: model(gearTrain, nil)},
		{name: "rename an element among # states", feature: applyEdits, sizes: states, arguments: one(object{"op": "rename_element", "elementId": "C2", "label": "Hall"})},
		{name: "add a library component to # states", feature: applyEdits, sizes: states, arguments: one(object{"op": "add_element", "componentId": "thermal-zone"})},
		{name: "build a model in # edits", feature: applyEdits, sizes: tenfold(40, 4000), arguments: func(n int) object {
			g := pipeline(n / 5)
			var edits []object
			for _, element := range g.Elements {
				edits = append(edits, with(element, object{"op": "add_element"}))
			}
			for _, bond := range g.Bonds {
				edits = append(edits, with(bond, object{"op": "connect"}))
			}
			return object{"bgif": object{"bgifVersion": "1.0.0"}, "edits": edits}
		}},
		{name: "draw a gear train, # states", feature: draw, sizes: states, arguments: model(gearTrain, nil)},
		{name: "draw a 2-D grid, # states", feature: draw, sizes: states, arguments: model(plate, nil)},
		{name: "convert # bodies from URDF to MJCF", feature: exportScene, sizes: bodies, arguments: urdf(object{"format": "mjcf"})},
		{name: "preview # bodies", feature: previewScene, sizes: bodies, arguments: urdf(nil)},
		{name: "build a scene of # bodies", feature: editScene, sizes: bodies, arguments: func(n int) object {
			var ops []object
			for i := 1; i < n; i++ {
				ops = append(ops, object{"op": "add_body", "name": nth("b", i), "parent": nth("b", (i-1)/3)})
			}
			return object{"scene": treeURDF(1), "ops": ops}
		}},
		{name: "animate a gear train of # bodies", feature: animateScene, sizes: tenfold(6, 600), arguments: model(gearTrain, nil)},
	}
}

// treeURDF is a robot in which each link carries three more.
func treeURDF(links int) string {
	text := []byte(`<robot name="tree">`)
	for i := range links {
		shape := []string{`box size="0.3 0.1 0.1"`, `cylinder radius="0.05" length="0.3"`, `sphere radius="0.08"`}[i%3]
		text = fmt.Appendf(text, `<link name="b%d"><visual><geometry><%s/></geometry></visual></link>`, i, shape)
		if i > 0 {
			text = fmt.Appendf(text, `<joint name="j%d" type="continuous"><parent link="b%d"/><child link="b%[1]d"/>`+
				`<origin xyz="%[3]g 0 0.2" rpy="0 0.3 %[4]d"/><axis xyz="0 0 1"/></joint>`, i, (i-1)/3, near(0.4, i), i%3*2)
		}
	}
	return string(text) + "</robot>"
}
