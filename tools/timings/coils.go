package main

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

//go:embed coils.json
var coilsJSON []byte

// A coil holds the inputs of all its modes. Its duty is about what it is rated at,
// so that each search ends near the coil whose rating it is compared with.
type coil struct {
	Name   string  `json:"name"`
	Module string  `json:"module"`
	Duty   float64 `json:"duty_W"`
	Inputs object  `json:"inputs"`
}

type coilList []coil

func readCoils() (coils coilList, err error) {
	err = json.Unmarshal(coilsJSON, &coils)
	return coils, err
}

// named panics on a name that is not in coils.json.
func (l coilList) named(name string) coil {
	return l[slices.IndexFunc(l, func(c coil) bool { return c.Name == name })]
}

// with returns a copy of o with the value at each dotted path replaced, or removed by nil.
func with(o, changes object) object {
	o = maps.Clone(o)
	for path, value := range changes {
		key, rest, nested := strings.Cut(path, ".")
		if inner, ok := o[key].(object); nested && ok {
			o[key] = with(inner, object{rest: value})
		} else if value == nil {
			delete(o, key)
		} else {
			o[key] = value
		}
	}
	return o
}

func (c coil) rating() object {
	return object{"module": c.Module, "inputs": with(c.Inputs, object{"ref.superheat_K": nil, "ref.subcooling_K": nil})}
}

func (c coil) balance() object {
	return object{"module": c.Module, "inputs": with(c.Inputs, object{"mode": "BALANCE", "ref.mdot_ref_kg_s": nil})}
}

// sizing leaves the unknown out, so the search has no first guess.
func (c coil) sizing(unknown string) object {
	changes := object{"inputs.mode": "SIZING", "inputs.solve_for": unknown, "inputs.geometry." + unknown: nil}
	for _, path := range map[string][]string{
		"tube_flow": {"water.mdot_kg_s"}, "T_sat": {"ref.T_evap_C", "ref.T_cond_C"}, "P_steam_kPa": {"steam.P_steam_kPa"},
	}[unknown] {
		changes["inputs."+path] = nil
	}
	switch {
	case c.isDX():
		changes["inputs.ref.Q_target_W"] = c.Duty
	case c.Module == "steam":
		changes["inputs.steam.Q_target_W"] = c.Duty
	default:
		changes["inputs.target"] = object{"Q_total_W": c.Duty}
	}
	return with(c.balance(), changes)
}

func (c coil) isDX() bool { return c.Inputs["ref"] != nil }

func (c coil) unknowns() []string {
	all := []string{"rows", "tube_length_m", "fpi"}
	if c.Inputs["circuitry"].(object)["from"] != nil {
		all = all[1:] // its connections fix its rows
	}
	return append(all, map[string][]string{
		"chilled_water": {"tube_flow"}, "hot_water": {"tube_flow"}, "steam": {"P_steam_kPa"}, "dx_evap": {"T_sat"}, "dx_cond": {"T_sat"},
	}[c.Module]...)
}

// tall stretches a coil's face to n tubes in a row, with its circuits and flows in proportion.
func (c coil) tall(n int) coil {
	ratio := float64(n) / c.Inputs["geometry"].(object)["tubes_per_row"].(float64)
	changes := object{}
	for _, path := range []string{"geometry.tubes_per_row", "circuitry.circuits", "air.Vdot_m3_s", "water.mdot_kg_s", "ref.mdot_ref_kg_s"} {
		group, key, _ := strings.Cut(path, ".")
		if fields, ok := c.Inputs[group].(object); ok {
			changes[path] = math.Round(fields[key].(float64)*ratio*1e6) / 1e6
		}
	}
	c.Inputs, c.Duty = with(c.Inputs, changes), c.Duty*ratio
	return c
}

const (
	trivialCall = "trivial call: usage rules"

	smallWater  = "chilled water, 3 × 14"
	deepGlycol  = "chilled glycol, 12 × 48"
	unevenWater = "chilled water, 12 × 48, uneven air"
	heater      = "hot water, 2 × 14"
	evaporator  = "evaporator, R32, 3 × 18"
	unevenBlend = "evaporator, R407C blend, 5 × 20, uneven air"
	condenser   = "condenser, R32, 2 × 30"
)

func (l coilList) calculations() []job {
	jobs := []job{
		{name: trivialCall, feature: usageRules, arguments: fixed(object{})},
		{name: "a refrigerant's state", feature: lookUp, arguments: fixed(object{"fluid": "R407C", "T_C": 12, "x": 0.4})},
	}
	for _, c := range l {
		add := func(mode, search string, arguments object, brief bool) {
			jobs = append(jobs, job{name: c.Name + ": " + mode, feature: calculate, arguments: fixed(arguments), brief: brief, coil: c.Name, search: search})
		}
		if add("RATING", "", c.rating(), false); c.isDX() {
			add("BALANCE", "BALANCE", c.balance(), false)
		}
		for i, unknown := range c.unknowns() {
			add("SIZING of "+unknown, unknown, c.sizing(unknown), i > 0)
		}
	}
	for _, name := range []string{unevenWater, unevenBlend} {
		kind, _, _ := strings.Cut(name, ",")
		jobs = append(jobs, job{name: kind + ", # tubes high, uneven air: RATING", feature: calculate, sizes: tenfold(10, 1000), arguments: func(n int) object {
			return l.named(name).tall(n).rating()
		}})
	}
	return jobs
}

func (l coilList) designJobs() []job {
	selection := func(name string) func(int) object {
		return func(n int) object {
			fins := make([]float64, n/10)
			for i := range fins {
				fins[i] = 8 + 8*(float64(i)+0.5)/float64(len(fins))
			}
			return with(l.named(name).sizing("rows"), object{
				"inputs.mode": nil, "inputs.solve_for": nil, "inputs.geometry.fpi": nil, "inputs.circuitry": nil,
				"choices": object{"rows": []int{2, 3, 4, 5, 6}, "circuits": []int{3, 6}, "fpi": fins},
			})
		}
	}
	circuits := func(arguments object) func(int) object {
		return func(n int) object { return with(arguments, object{"ratings": n, "seed": 7}) }
	}
	hours := func(arguments object) func(int) object {
		return func(n int) object {
			var temperatures, humidities []float64
			for hour := range n {
				T, RH := weather(hour)
				temperatures, humidities = append(temperatures, T), append(humidities, RH)
			}
			return with(arguments, object{"columns": object{"air.T_in_C": temperatures, "air.RH_in": humidities}, "outputs": []string{"Q_total_W", "air.T_out_C"}})
		}
	}
	plot := func(arguments object, kind, format string) object {
		return with(arguments, object{"kind": kind, "format": format})
	}
	water, dx := l.named(smallWater), l.named(evaporator)
	valve := with(water.rating(), object{"inputs.mode": "SIZING", "inputs.solve_for": "tube_flow", "inputs.target": object{"air_T_out_C": 17}})
	uneven := object{"inputs.air.velocity_profile": []float64{1.4, 1, 0.6}}
	return []job{
		{name: "select from # water coils", feature: selectCoils, sizes: tenfold(50, 5000), arguments: selection(smallWater)},
		{name: "select from # evaporators", feature: selectCoils, sizes: tenfold(20, 2000), arguments: selection(evaporator)},
		{name: "select from # condensers", feature: selectCoils, sizes: tenfold(20, 2000), arguments: selection(condenser)},
		{name: "search # circuitings of a water coil", feature: searchCircuits, sizes: tenfold(10, 1000), arguments: circuits(with(water.rating(), uneven))},
		{name: "search # circuitings of an evaporator", feature: searchCircuits, sizes: tenfold(20, 200), arguments: circuits(with(dx.balance(), uneven))},
		{name: "batch of # ratings", feature: batch, sizes: tenfold(40, 4000), arguments: hours(water.rating())},
		{name: "batch of # valve positions", feature: batch, sizes: tenfold(40, 4000), arguments: hours(valve)},
		{name: "batch of # evaporator balances", feature: batch, sizes: tenfold(10, 1000), arguments: hours(dx.balance())},
		{name: "CSV batch of # ratings", feature: batchCSV, sizes: tenfold(20, 20000), arguments: fixed(water.rating()), csv: weatherCSV},
		{name: "calibrate to # test points", feature: calibrate, sizes: tenfold(10, 100), arguments: fixed(l.named(heater).rating()), csv: heaterTests},
		{name: "psychrometric chart, PNG", feature: picture, arguments: fixed(plot(water.rating(), "psychrometric", "png"))},
		{name: "psychrometric chart, SVG", feature: picture, arguments: fixed(plot(water.rating(), "psychrometric", "svg"))},
		{name: "P-h chart, PNG", feature: picture, arguments: fixed(plot(dx.rating(), "ph", "png"))},
		{name: "profile of a circuit, SVG", feature: picture, arguments: fixed(plot(dx.rating(), "profile", "svg"))},
		{name: "circuits of 12 rows, # tubes high, PNG", feature: picture, sizes: tenfold(10, 1000), arguments: func(n int) object {
			return plot(l.named(deepGlycol).tall(n).rating(), "circuits", "png")
		}},
		{name: "HTML data sheet", feature: dataSheet, arguments: fixed(dx.rating())},
		{name: "3-row coil as a bond graph", feature: toGraph, arguments: fixed(water.rating())},
		{name: "12-row coil as a bond graph, with its valve loop", feature: toGraph, arguments: fixed(with(l.named(deepGlycol).rating(), object{"loop": object{"setpoint_C": 24}}))},
	}
}

// weather is summer air that no two hours share.
func weather(hour int) (T, RH float64) {
	h := float64(hour)
	return math.Round(2600+500*math.Sin(h*0.26)+200*math.Sin(h*0.011)) / 100, math.Round(500+200*math.Cos(h*0.27)) / 1000
}

func weatherCSV(hours int) string {
	csv := []byte("hour,air.T_in_C,air.RH_in\n")
	for hour := range hours {
		T, RH := weather(hour)
		csv = fmt.Appendf(csv, "%d,%g,%g\n", hour, T, RH)
	}
	return string(csv)
}

// heaterTests are invented points: power laws of both flows, which no factors fit exactly.
func heaterTests(points int) string {
	csv := []byte("air.Vdot_m3_s,water.mdot_kg_s,Q_total_W,air.dP_Pa\n")
	for i := range points {
		air, water := 1+0.4*math.Sin(float64(i)), 1+0.4*math.Cos(2.3*float64(i))
		csv = fmt.Appendf(csv, "%.4f,%.4f,%.0f,%.1f\n", 0.6*air, 0.2*water, 15000*math.Pow(air, 0.45)*math.Pow(water, 0.25), 55*math.Pow(air, 1.7))
	}
	return string(csv)
}
