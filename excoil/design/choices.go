package design

import (
	"cmp"
	"slices"

	"github.com/coilworks/coilworks/excoil"
)

// Choices list the values to try. A list that is left out takes the case's own value
// where it has one, and otherwise the range that the trade builds for that module.
type Choices struct {
	Rows     []int            `json:"rows,omitzero" check:"minlen=1,min=1,max=64" doc:"Rows."`
	FPI      []float64        `json:"fpi,omitzero" check:"minlen=1,min=0.5,max=100" doc:"Fins per inch."`
	Circuits []int            `json:"circuits,omitzero" check:"minlen=1,min=1,max=1024" doc:"Numbers of circuits. Left out, they are those that give each an even number of tubes."`
	FinTypes []excoil.FinType `json:"fin_type,omitzero" check:"minlen=1,enum=plain|wavy|louvered|slit" doc:"Fin patterns."`
	Patterns []excoil.Pattern `json:"tube_pattern,omitzero" check:"minlen=1,enum=7mm|5/16|3/8|1/2|5/8" doc:"Standard tube sizes."`
}

// tradeRange is what is commonly built for a service.
func tradeRange(module excoil.Module) Choices {
	c := Choices{
		Rows: []int{1, 2, 3, 4, 5, 6}, FPI: []float64{8, 10, 12, 14},
		Patterns: []excoil.Pattern{excoil.PatternThreeEighths, excoil.PatternHalf, excoil.PatternFiveEighths},
	}
	switch module {
	case excoil.ChilledWater:
		c.Rows = append(c.Rows, 8, 10, 12)
	case excoil.HotWater:
		c.Rows = c.Rows[:4]
	case excoil.Steam:
		c.Rows, c.FPI, c.Patterns = c.Rows[:3], []float64{6, 8, 10, 12, 14}, c.Patterns[2:]
	case excoil.DXEvaporator:
		c.Rows, c.Patterns = append(c.Rows, 8), excoil.Patterns()[1:4]
	case excoil.DXCondenser:
		c.FPI, c.Patterns = []float64{10, 12, 14, 16, 18}, excoil.Patterns()[:3]
	case excoil.DryCooler:
	}
	return c
}

// A family is the candidates that differ only in their circuits, from the most circuits to the fewest.
type family []draft

// mostCandidates bounds the work of one selection.
const mostCandidates = 20000

// spreadOut returns the fin densities from the most open, and the families that are to be tried with each.
func (c Choices) spreadOut(base draft) (densities []any, families []family, err error) {
	trade := tradeRange(excoil.Module(base.module))
	if base.has("geometry.tube_od_m") {
		trade.Patterns = nil
	}
	if c.Patterns == nil && trade.Patterns != nil && !base.has("geometry.tube_pattern") && base.has("geometry.tubes_per_row") {
		return nil, nil, excoil.Errorf(excoil.InvalidInput, "geometry.tubes_per_row",
			"fixes no face while the tube pattern is open: give fin_height_m in its place, or a tube_pattern")
	}
	if len(c.Patterns) > 1 && base.has("geometry.tube_od_m") {
		return nil, nil, excoil.Errorf(excoil.InvalidInput, "geometry.tube_od_m",
			"would put one tube on the pitches of every pattern: leave it out, or choose one tube_pattern")
	}
	densities = valuesOf(base, "geometry.fpi", c.FPI, trade.FPI)
	drafts := spread([]draft{base}, "geometry.tube_pattern", c.Patterns, func(draft) []excoil.Pattern { return trade.Patterns })
	drafts = spread(drafts, "geometry.fin_type", c.FinTypes, usualFins)
	drafts = spread(drafts, "geometry.rows", c.Rows, func(draft) []int { return trade.Rows })

	count := 0
	for _, d := range drafts {
		var f family
		if c.Circuits == nil && !d.has("circuitry.circuits") && !d.has("circuitry.from") {
			f = buildable(d)
		} else {
			f = spread([]draft{d}, "circuitry.circuits", c.Circuits, func(draft) []int { return nil })
			slices.Reverse(f)
		}
		if count += len(f) * len(densities); count > mostCandidates {
			return nil, nil, excoil.Errorf(excoil.LimitExceeded, "choices", "give more than %d candidates; shorten the lists", mostCandidates)
		}
		families = append(families, f)
	}
	return densities, families, nil
}

// spread gives each draft each value that a field is to take.
func spread[T cmp.Ordered](drafts []draft, path string, chosen []T, usual func(draft) []T) (spread []draft) {
	for _, d := range drafts {
		for _, value := range valuesOf(d, path, chosen, usual(d)) {
			spread = append(spread, d.with(path, value))
		}
	}
	return spread
}

// valuesOf lists the chosen values of a field in ascending order, or else the draft's own, or else the usual ones.
func valuesOf[T cmp.Ordered](d draft, path string, chosen, usual []T) (values []any) {
	if chosen == nil && (usual == nil || d.has(path)) {
		return []any{d.inputs.Get(path)}
	}
	if chosen == nil {
		chosen = usual
	}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(chosen))) {
		values = append(values, value)
	}
	return values
}

// usualFins leaves out louvers on the large tubes, for which there are no data.
func usualFins(d draft) []excoil.FinType {
	const largestLouvered = 0.0105
	if d.dimensions().TubeOD > largestLouvered {
		return []excoil.FinType{excoil.Plain, excoil.Wavy}
	}
	return []excoil.FinType{excoil.Plain, excoil.Wavy, excoil.Louvered}
}

// buildable gives the circuits with an even number of passes, so that both headers are at one end.
// Where the tubes do not divide, up to a tenth of them stay blank. Steam takes one pass or two.
// A case that fixes the passes gets as many circuits as fit.
func buildable(d draft) family {
	const longestInDiameters, widestGap = 3000, 1.4
	g := d.dimensions()
	tubes := g.Rows * g.TubesPerRow
	if passes, _ := d.number("circuitry.passes"); passes >= 1 {
		return family{d.with("circuitry.circuits", max(int(float64(tubes)/passes), 1))}
	}
	first, most := 2, min(tubes, max(2, int(min(longestInDiameters*g.TubeOD/max(g.TubeLength, 0.01), 200))))
	if excoil.Module(d.module) == excoil.Steam {
		first, most = 1, min(tubes, 2)
	}
	var drafts family
	for passes, last := first, 0; passes <= most; passes += 2 - passes%2 {
		blank := tubes % passes
		nextExact := passes
		for tubes%nextExact != 0 && nextExact < 2*passes {
			nextExact += 2
		}
		fillsGap := 10*blank <= tubes && float64(passes) >= widestGap*float64(last) && float64(nextExact) >= widestGap*float64(passes)
		if blank == 0 {
			drafts, last = append(drafts, d.with("circuitry.circuits", tubes/passes)), passes
		} else if fillsGap {
			drafts, last = append(drafts, d.with("circuitry.circuits", tubes/passes).with("circuitry.passes", passes)), passes
		}
	}
	if drafts == nil {
		return family{d.with("circuitry.circuits", 1)}
	}
	return drafts
}
