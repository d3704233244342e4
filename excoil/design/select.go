package design

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

// Selection asks for the coils that meet a target. Its inputs hold the face, the
// conditions and a target as in SIZING, and leave out the fields to be chosen.
type Selection struct {
	Case
	Choices Choices `json:"choices,omitzero" doc:"The values to try. A list left out takes the case's own value, or else a range that the trade builds."`
	Limits  Limits  `json:"limits,omitzero" doc:"What a coil must stay within."`
	RankBy  string  `json:"rank_by,omitzero" check:"enum=mass|air_dP|tube_dP|margin" default:"mass" doc:"The least mass or pressure drop comes first, or the greatest margin."`
	Count   int     `json:"count,omitzero" check:"min=1,max=25" default:"5" doc:"The most candidates to return."`
}

// Shortlist is the answer to a [Selection].
type Shortlist struct {
	// Candidates are the best that meet the target within the limits, best first.
	Candidates []Candidate `json:"candidates"`
	// Evaluated counts the coils that were considered, and Rated those that were calculated.
	// The rating of a neighbour showed that each of the others breaks a limit or ranks too low.
	Evaluated int `json:"evaluated"`
	Rated     int `json:"rated"`
	// Binding is given when none passes.
	Binding *Binding `json:"binding,omitempty"`
}

// Candidate is one coil, with inputs that rate as they stand.
type Candidate struct {
	Inputs   json.RawMessage    `json:"inputs"`
	Margin   float64            `json:"margin_pct"`
	Results  excoil.Performance `json:"results"`
	Warnings []excoil.Warning   `json:"warnings"`
}

// Binding is what stands in the way, and the coil that comes nearest.
type Binding struct {
	Breach
	Message string    `json:"message"`
	Nearest Candidate `json:"nearest"`
}

// Select finds the best candidates that pass, on every core. It fails with an [*excoil.Error].
func Select(ctx context.Context, s Selection) (*Shortlist, error) {
	s.Choices.Patterns = slices.Clone(s.Choices.Patterns)
	for i, p := range s.Choices.Patterns {
		s.Choices.Patterns[i] = p.Canonical()
	}
	if err := checked(&s); err != nil {
		return nil, err
	}
	base, err := newDraft(s.Case)
	if err != nil {
		return nil, err
	}
	list, err := s.search(ctx, base)
	return list, modules.Restate(err, base.terms)
}

func (s *Selection) search(ctx context.Context, base draft) (*Shortlist, error) {
	if base.inputs.Get("solver.tube_states") == true {
		return nil, excoil.Errorf(excoil.InvalidInput, "solver.tube_states", "is too much for a list of coils: add it to the inputs of one candidate, and rate those")
	}
	field, err := newField(s, base.with("mode", excoil.Sizing).with("solve_for", excoil.Nothing))
	if err != nil {
		return nil, err
	}
	if err := field.sweep(ctx, s.Limits.TubeDrop); err != nil {
		return nil, err
	}
	if len(field.best) == 0 { // any coil may be the nearest
		if err := field.sweep(ctx, 0); err != nil {
			return nil, err
		}
	}
	list := &Shortlist{Candidates: make([]Candidate, len(field.best)), Evaluated: len(field.trials), Rated: int(field.rated.Load())}
	for i, t := range field.best {
		if list.Candidates[i], err = t.candidate(ctx); err != nil {
			return nil, err
		}
	}
	if len(field.best) == 0 {
		if list.Binding, err = field.binding(ctx); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// candidate rates the trial's coil once more, from inputs that no longer name the target.
func (t *trial) candidate(ctx context.Context) (Candidate, error) {
	d := t.with("mode", excoil.Rating).without("solve_for", "target", "steam.Q_target_W")
	if m := excoil.Module(d.module); m == excoil.DXEvaporator || m == excoil.DXCondenser {
		sized, err := t.calculate(ctx)
		if err != nil {
			return Candidate{}, err
		}
		d = d.with("mode", excoil.Balance).without("ref.Q_target_W", "ref.mdot_ref_kg_s")
		for _, a := range sized.Results.Assumptions {
			if a.Field == "ref.superheat_K" || a.Field == "ref.subcooling_K" {
				d = d.with(a.Field, a.Value)
			}
		}
	}
	result, err := d.calculate(ctx)
	if err != nil {
		return Candidate{}, err
	}
	inputs, err := d.inputs.JSON()
	return Candidate{Inputs: inputs, Margin: t.margin, Results: result.Results, Warnings: result.Warnings}, err
}

// binding explains a field in which no coil passes.
func (f *field) binding(ctx context.Context) (*Binding, error) {
	nearest := f.nearest()
	if nearest == nil {
		return nil, f.trials[0].err
	}
	b := &Binding{Breach: nearest.breach}
	b.Message = fmt.Sprintf("Every coil that meets the target breaks a limit. The nearest breaks %s by %.3g %%.", b.Limit, 100*b.excess)
	if nearest.margin < 0 {
		b.Breach = Breach{Limit: "target", Value: nearest.margin}
		b.Message = fmt.Sprintf("No coil among the choices meets the target, whatever the limits. The best falls %.3g %% short.", -nearest.margin)
	}
	var err error
	b.Nearest, err = nearest.candidate(ctx)
	return b, err
}
