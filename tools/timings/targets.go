package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A target is a limit, and the figures that were held to it.
type target struct {
	name    string
	format  func(float64) string
	figures []figure
}

type figure struct {
	label        string
	value, limit float64
}

// hold records a figure, and returns it as a cell: bold if it misses.
func (t *target) hold(label string, value, limit float64) string {
	t.figures = append(t.figures, figure{label, value, limit})
	if value > limit {
		return "**" + t.format(value) + "**"
	}
	return t.format(value)
}

func (t *target) summary() []string {
	met := 0
	for _, f := range t.figures {
		if f.value <= f.limit {
			met++
		}
	}
	worst := slices.MaxFunc(t.figures, func(a, b figure) int { return cmp.Compare(a.value/a.limit, b.value/b.limit) })
	return []string{t.name, fmt.Sprintf("%d of %d", met, len(t.figures)), t.format(worst.value), worst.label}
}

const (
	longestCalc   = 15e-3 // seconds
	searchRatings = 6
	httpOverhead  = 2
	growth        = 12
)

// judge returns the figures behind each target, and then the verdicts.
func judge(timings []timing) []table {
	calc := &target{name: "`coilworks calc` takes at most " + seconds(longestCalc) + " from start to exit", format: seconds}
	search := &target{name: fmt.Sprintf("SIZING and BALANCE take at most %d ratings' time", searchRatings), format: ratio}
	overHTTP := &target{name: fmt.Sprintf("An HTTP rating takes at most %d × (the library call + a trivial call)", httpOverhead), format: ratio}
	inTime := &target{name: fmt.Sprintf("Ten times the input takes at most %d times the time", growth), format: ratio}
	inMemory := &target{name: fmt.Sprintf("Ten times the input takes at most %d times the memory", growth), format: ratio}

	tables := []table{searchTable(timings, search, calc, overHTTP), growthTable(timings, inTime, inMemory)}
	verdicts := table{name: "targets", header: []string{"Target", "Met by", "Worst", "Worst case"}, lastIsText: true}
	for _, t := range []*target{calc, search, overHTTP, inTime, inMemory} {
		if t.figures != nil {
			verdicts.add(t.summary()...)
		}
	}
	return append(tables, verdicts)
}

// searchTable has a row for each coil that was rated.
func searchTable(timings []timing, search, calc, overHTTP *target) table {
	result := table{name: "ratios", header: []string{"Coil", "BALANCE", "`rows`", "`tube_length_m`", "`fpi`", "Tube side", "HTTP", "`calc`"}}
	column := map[string]int{"BALANCE": 1, "rows": 2, "tube_length_m": 3, "fpi": 4, "tube_flow": 5, "T_sat": 5, "P_steam_kPa": 5}
	const httpColumn, calcColumn = 6, 7
	var trivial cost
	for _, rating := range timings {
		if rating.name == trivialCall {
			trivial = rating.costs[httpMCP]
		}
		base, ok := rating.costs[library]
		if !ok || rating.coil == "" || rating.search != "" {
			continue
		}
		row := make([]string, len(result.header))
		row[0] = rating.coil
		if c, ok := rating.costs[httpMCP]; ok && trivial.cpu > 0 {
			row[httpColumn] = overHTTP.hold(rating.label(), c.cpu/(base.cpu+trivial.cpu), httpOverhead)
		}
		slowest := 0.0
		for _, t := range timings {
			if t.coil != rating.coil {
				continue
			}
			if c, ok := t.costs[library]; ok && t.search != "" {
				row[column[t.search]] = search.hold(t.label(), c.cpu/base.cpu, searchRatings)
			}
			if c, ok := t.costs[command]; ok {
				if cell := calc.hold(t.label(), c.elapsed, longestCalc); c.elapsed > slowest {
					slowest, row[calcColumn] = c.elapsed, cell
				}
			}
		}
		result.add(row...)
	}
	return result
}

// growthTable has a row for each job that ran at two sizes or more, with a figure for each step.
func growthTable(timings []timing, inTime, inMemory *target) table {
	result := table{name: "growth", header: []string{"Case", "n", "Time grows", "Memory grows", "Limit"}}
	for first, next := 0, 1; first < len(timings); first, next = next, next+1 {
		j := timings[first].job
		limit := max(j.bound, growth)
		var times, memories []string
		for ; next < len(timings) && timings[next].name == j.name; next++ {
			less, more := timings[next-1], timings[next]
			a, b := less.costs[library], more.costs[library]
			if a.cpu > 0 && b.cpu > 0 && more.size == 10*less.size {
				times = append(times, inTime.hold(more.label(), b.cpu/a.cpu, limit))
				memories = append(memories, inMemory.hold(more.label(), b.allocated/a.allocated, limit))
			}
		}
		if times != nil {
			result.add(strings.ReplaceAll(j.name, "#", "n"), english.Sprintf("%d to %d", timings[first].size, timings[next-1].size),
				strings.Join(times, ", "), strings.Join(memories, ", "), english.Sprint(limit))
		}
	}
	return result
}
