package design

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

// CircuitSearch asks for circuits that do more than those of a case.
type CircuitSearch struct {
	Case
	Limits      Limits  `json:"limits,omitzero" doc:"What the coil must stay within. Without tube_dP_max_Pa, the pressure drop may rise by a tenth."`
	LongestBend float64 `json:"bend_max_m,omitzero" check:"gt=0" doc:"The greatest distance that a return bend may span. Default: two pitches."`
	Seed        int     `json:"seed,omitzero" check:"min=0" doc:"The same seed gives the same circuits, unless time runs out."`
	Ratings     int     `json:"ratings,omitzero" check:"min=1,max=100000" default:"2000" doc:"The most layouts to rate."`
	Seconds     float64 `json:"seconds,omitzero" check:"gt=0,max=3600" default:"20" doc:"The time after which the best so far is returned."`
}

// Circuits is the answer to a [CircuitSearch].
type Circuits struct {
	// Circuitry takes the place of the case's own, and gives Results.
	Circuitry excoil.Circuitry   `json:"circuitry"`
	Gain      float64            `json:"gain_pct"`
	Results   excoil.Performance `json:"results"`
	Warnings  []excoil.Warning   `json:"warnings"`
	Notes     []string           `json:"notes"`
	Evaluated int                `json:"evaluated"`
}

// mostSearchedTubes keeps a layout's connections within the safeguard on arrays.
const mostSearchedTubes = 2000

// attempt is a rated layout. The case's own circuits may have no layout.
type attempt struct {
	layout layout
	result *excoil.Result
	excess float64
}

// compareAttempts puts first the attempt that is nearer the limits, and then the one that does more.
func compareAttempts(a, b attempt) int {
	if a.result == nil || b.result == nil {
		return cmp.Compare(a.excess, b.excess)
	}
	return cmp.Or(cmp.Compare(a.excess, b.excess), cmp.Compare(b.result.Results.QTotal, a.result.Results.QTotal))
}

type climber struct {
	*CircuitSearch
	*shop
	base      draft
	evaluated int
}

// OptimizeCircuits climbs from the case's circuits and from even bands to the buildable
// layout with the most capacity. It fails with an [*excoil.Error].
func OptimizeCircuits(ctx context.Context, s CircuitSearch) (*Circuits, error) {
	if err := checked(&s); err != nil {
		return nil, err
	}
	base, err := newDraft(s.Case)
	if err != nil {
		return nil, err
	}
	circuits, err := s.search(ctx, base)
	return circuits, modules.Restate(err, base.terms)
}

func (s *CircuitSearch) search(ctx context.Context, base draft) (*Circuits, error) {
	if base.text("mode") == string(excoil.Sizing) {
		return nil, excoil.Errorf(excoil.InvalidInput, "mode", "must be RATING or BALANCE: size the coil first, then search its circuits")
	}
	if g := base.dimensions(); g.Rows*g.TubesPerRow > mostSearchedTubes {
		return nil, cmp.Or[error](base.validate(), excoil.Errorf(excoil.LimitExceeded, "geometry.tubes_per_row",
			"gives %d tubes, and circuits are searched for at most %d", g.Rows*g.TubesPerRow, mostSearchedTubes))
	}
	given, err := base.with("solver.tube_states", true).calculate(ctx)
	if err != nil {
		return nil, err
	}
	c := climber{CircuitSearch: s, shop: newShop(&given.Results.Geometry.Geometry, s.LongestBend), base: base}
	var notes []string
	if s.Limits.TubeDrop == 0 {
		s.Limits.TubeDrop = 1.1 * math.Abs(given.Results.Tube.PressureDrop)
		notes = append(notes, "With no limit given, the tubes' pressure drop was held to a tenth above that of the circuits given.")
	}

	budget, cancel := context.WithTimeout(ctx, c.timeAllowed(ctx))
	defer cancel()
	best := c.climb(budget, &given.Results)
	if err := ctx.Err(); err != nil {
		return nil, excoil.Stopped(err)
	}
	if budget.Err() != nil {
		notes = append(notes, "Time ran out, so another run with this seed may end elsewhere.")
	}
	return c.answer(ctx, given, best, notes)
}

// timeAllowed ends the search early enough for the answer to beat the caller's own deadline.
func (c *climber) timeAllowed(ctx context.Context) time.Duration {
	allowed := time.Duration(c.Seconds * float64(time.Second))
	if deadline, ok := ctx.Deadline(); ok {
		allowed = min(allowed, time.Until(deadline)*9/10)
	}
	return allowed
}

func (c *climber) answer(ctx context.Context, given *excoil.Result, best attempt, notes []string) (*Circuits, error) {
	own, d := attempt{result: given, excess: c.Limits.worst(&given.Results).excess}, c.base
	switch {
	case min(own.excess, best.excess) > 0:
		breach := c.Limits.worst(&slices.MinFunc([]attempt{own, best}, compareAttempts).result.Results)
		return nil, excoil.Errorf(excoil.Unreachable, "limits."+breach.Limit, "cannot be kept: the nearest circuits found break it by %.3g %%", 100*breach.excess)
	case compareAttempts(best, own) >= 0:
		notes = append(notes, "No buildable circuits were found that do more than those given.")
	default:
		d = c.laidOut(best.layout)
		if own.excess > 0 {
			notes = append(notes, "The circuits given break a limit, so the gain over them may be negative.")
		}
	}
	result, err := d.calculate(ctx)
	if err != nil {
		return nil, err
	}
	answer := &Circuits{Results: result.Results, Warnings: result.Warnings, Notes: append([]string{}, notes...), Evaluated: c.evaluated}
	if given.Results.QTotal > 0 {
		answer.Gain = 100 * (result.Results.QTotal/given.Results.QTotal - 1)
	}
	text, err := json.Marshal(d.inputs.Get("circuitry"))
	if err != nil {
		return nil, err
	}
	return answer, json.Unmarshal(text, &answer.Circuitry)
}

func (c *climber) laidOut(l layout) draft {
	from, to := l.connections()
	return c.base.without("circuitry").with("circuitry.distribution", c.base.inputs.Get("circuitry.distribution")).
		with("circuitry.from", from).with("circuitry.to", to)
}

// climb rates a few neighbours at a time, and moves to the best while that is no worse.
// Their number is fixed, so that the path does not depend on the machine's cores.
func (c *climber) climb(ctx context.Context, given *excoil.Performance) attempt {
	const neighbours = 4
	random := rand.New(rand.NewPCG(uint64(c.Seed), 0)) //nolint:gosec // A search needs no secrecy.
	best := c.bestOf(ctx, c.starts(given))
	for best.result != nil && c.evaluated < c.Ratings && ctx.Err() == nil {
		var layouts []layout
		for range neighbours {
			if l := c.mutate(best.layout, random); l != nil {
				layouts = append(layouts, l)
			}
		}
		if layouts == nil {
			break
		}
		if next := c.bestOf(ctx, layouts); compareAttempts(next, best) <= 0 {
			best = next
		}
	}
	return best
}

func (c *climber) bestOf(ctx context.Context, layouts []layout) attempt {
	layouts = layouts[:min(len(layouts), c.Ratings-c.evaluated)]
	attempts := slices.Repeat([]attempt{{excess: math.Inf(1)}}, len(layouts)+1)
	_ = onEveryCore(ctx, len(layouts), func(i int) { // the caller looks at the context
		if result, err := c.laidOut(layouts[i]).calculate(ctx); err == nil {
			attempts[i] = attempt{layouts[i], result, c.Limits.worst(&result.Results).excess}
		}
	})
	c.evaluated += len(layouts)
	return slices.MinFunc(attempts, compareAttempts)
}

// starts are the given circuits, and bands of like height or like air in about as many circuits.
func (c *climber) starts(given *excoil.Performance) []layout {
	var own layout
	for _, circuit := range given.Circuits {
		own = append(own, circuit.Tubes)
	}
	layouts := []layout{own}
	hairpins := c.Tubes() / 2
	for circuits := max(len(own)/2, 1); circuits <= min(2*len(own)+2, hairpins); circuits += 1 + circuits/12 {
		for _, power := range []float64{0, 0.5, 1} {
			layouts = append(layouts, c.banded(circuits, func(level int) float64 { return math.Pow(given.Tubes[level].AirMassFlow, power) }))
		}
	}
	layouts = slices.CompactFunc(layouts, func(a, b layout) bool { return slices.EqualFunc(a, b, slices.Equal) })
	return slices.DeleteFunc(layouts, func(l layout) bool { return !c.buildsAll(l) })
}
