package design

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/coilworks/coilworks/excoil"
)

// A field is all the candidates of a selection. It rates them in layers of one fin
// density, and leaves out those that their neighbours rule out:
//
//   - Fewer circuits raise the tubes' pressure drop, unless they are laid out another way.
//   - Denser fins raise the mass and the air's pressure drop. They may lower the duty of a pinched coil.
type field struct {
	*Selection
	densities []any
	families  []family
	// trials holds the layers in turn, each with the members of every family in turn.
	trials []trial
	// ordered is whether ranks do get worse from layer to layer.
	ordered bool
	// alike is whether circuits keep their shape whatever their number.
	alike bool
	// best holds the first Count of the coils that pass.
	best  []*trial
	rated atomic.Int64
}

// A trial is what a selection knows of one coil.
type trial struct {
	draft
	rated  bool
	err    error
	margin float64
	breach Breach
	// Without a rating, these are the least that they can be. The least rank is the best.
	rank, tubeDrop float64
}

func (t *trial) hasResult() bool { return t.rated && t.err == nil }

func newField(s *Selection, base draft) (f *field, err error) {
	chosen := []string{"geometry.rows", "geometry.fpi", "geometry.fin_type", "geometry.tube_pattern", "circuitry.circuits"}
	if err := base.checkFixed(func(path string) bool { return slices.Contains(chosen, path) }); err != nil {
		return nil, err
	}
	f = &field{Selection: s}
	if f.densities, f.families, err = s.Choices.spreadOut(base); err != nil {
		return nil, err
	}
	// Behind a fan, denser fins get less air.
	f.ordered = s.RankBy == "mass" || s.RankBy == "air_dP" && !base.has("air.fan_curve")
	f.alike = base.text("circuitry.flow") != string(excoil.Cross)
	for _, d := range slices.Concat(f.families...) {
		f.trials = append(f.trials, trial{draft: d, rank: math.Inf(-1)})
	}
	f.trials = slices.Repeat(f.trials, len(f.densities))
	return f, nil
}

// sweep rates the coils that could be among the best, and within a tube-side pressure drop if that is not 0.
func (f *field) sweep(ctx context.Context, mostDrop float64) error {
	worstRank, mostDrop := math.Inf(1), cmp.Or(mostDrop, math.Inf(1))
	var before []trial
	size := len(f.trials) / len(f.densities)
	for i, density := range f.densities {
		layer := f.trials[i*size : (i+1)*size]
		if f.ordered {
			for j := range before {
				if !layer[j].rated {
					layer[j].rank = before[j].rank
				}
			}
		}
		families, rest := make([][]trial, len(f.families)), layer
		for j, members := range f.families {
			families[j], rest = rest[:len(members)], rest[len(members):]
		}
		if err := onEveryCore(ctx, len(families), func(j int) { f.tryFamily(ctx, families[j], density, worstRank, mostDrop) }); err != nil {
			return err
		}
		if f.admit(layer); len(f.best) == f.Count {
			if worstRank = f.best[f.Count-1].rank; f.RankBy == "tube_dP" {
				mostDrop = worstRank
			}
		}
		before = layer
	}
	return nil
}

func (f *field) tryFamily(ctx context.Context, members []trial, density any, worstRank, mostDrop float64) {
	leastRank, leastDrop := math.Inf(-1), 0.0
	for i := range members {
		t := &members[i]
		if !t.rated {
			t.rank, t.tubeDrop = max(t.rank, leastRank), leastDrop
		}
		if !t.rated && t.rank <= worstRank && t.tubeDrop <= mostDrop {
			t.draft = t.with("geometry.fpi", density)
			if r := f.rate(ctx, t); r != nil && f.RankBy == "mass" {
				leastRank = massWithoutBends(&r.Geometry)
			}
		}
		if f.alike {
			leastDrop = t.tubeDrop
		}
	}
}

// massWithoutBends is the part of a coil's mass that its circuits leave alone.
func massWithoutBends(g *excoil.GeometryResult) float64 {
	bore, finned := g.TubeOD-2*g.TubeWall, float64(g.Rows*g.TubesPerRow)*g.TubeLength
	bends := g.InternalVolume/(math.Pi/4*bore*bore) - g.InnerArea/(math.Pi*bore)
	return g.FinMass + (g.Mass-g.FinMass)*finned/(finned+bends)
}

func (f *field) rate(ctx context.Context, t *trial) *excoil.Performance {
	f.rated.Add(1)
	result, err := t.calculate(ctx)
	if t.rated, t.err = true, err; err != nil {
		return nil
	}
	r := &result.Results
	t.margin, t.breach, t.tubeDrop = *r.Margin, f.Limits.worst(r), r.Tube.PressureDrop
	switch f.RankBy {
	case "mass":
		t.rank = r.Geometry.Mass
	case "air_dP":
		t.rank = r.Air.PressureDrop
	case "tube_dP":
		t.rank = t.tubeDrop
	default:
		t.rank = -t.margin
	}
	return r
}

// admit ranks the coils of a layer that pass among the best so far.
func (f *field) admit(layer []trial) {
	for i := range layer {
		if t := &layer[i]; t.hasResult() && t.margin >= 0 && t.breach.excess == 0 {
			f.best = append(f.best, t)
		}
	}
	slices.SortStableFunc(f.best, func(a, b *trial) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(b.margin, a.margin)) })
	f.best = f.best[:min(len(f.best), f.Count)]
}

// nearest finds the coil that meets the target with the least breach of a limit,
// or else the one that does most. It is nil when none has a result.
func (f *field) nearest() (nearest *trial) {
	for i := range f.trials {
		t := &f.trials[i]
		if t.hasResult() && (nearest == nil || cmp.Or(cmp.Compare(min(nearest.margin, 0), min(t.margin, 0)), cmp.Compare(t.breach.excess, nearest.breach.excess)) < 0) {
			nearest = t
		}
	}
	return nearest
}
