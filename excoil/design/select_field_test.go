package design

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
)

var (
	randomSelections = flag.Int("selections", 6, "how many random selections to hold against rating every coil")
	everyRank        = flag.Bool("every-rank", false, "rank each of them in all four ways, and not in one")
)

func randomSelection(seed int) Selection {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	height, length, speed := between(0.3, 0.7), between(0.4, 2), between(1, 3.5)
	perKelvin := 1200 * height * length * speed
	flow := perKelvin / 4186 * between(0.5, 4)
	duty := perKelvin * between(4, 14)
	service := [...][2]string{
		{"chilled_water", fmt.Sprintf(`"water": {"T_in_C": 6, "mdot_kg_s": %g}, "target": {"Q_total_W": %g}`, 2*flow, duty)},
		{"hot_water", fmt.Sprintf(`"water": {"T_in_C": 70, "T_out_C": 55}, "target": {"Q_total_W": %g}`, 1.5*duty)},
		{"dry_cooler", fmt.Sprintf(`"fluid": {"T_in_C": 50, "mdot_kg_s": %g}, "target": {"Q_total_W": %g}`, flow, duty)},
		{"steam", fmt.Sprintf(`"steam": {"P_steam_kPa": 100, "Q_target_W": %g}`, 3*duty)},
		{"dx_evap", fmt.Sprintf(`"ref": {"refrigerant": "R454B", "T_evap_C": 6, "T_liquid_C": 40, "Q_target_W": %g}`, 1.5*duty)},
		{"dx_cond", fmt.Sprintf(`"ref": {"refrigerant": "R134a", "T_cond_C": 47, "T_in_C": 70, "Q_target_W": %g}`, duty)},
	}[seed%6]
	s := Selection{
		Case: Case{Module: service[0], Inputs: fmt.Appendf(nil, `{"geometry": {"fin_height_m": %g, "tube_length_m": %g},
			"circuitry": {"flow": %q}, "air": {"T_in_C": 27, "RH_in": %g, "v_face_m_s": %g}, %s}`,
			height, length, []string{"counter", "parallel", "cross"}[random.IntN(3)], between(0.3, 0.7), speed, service[1])},
		Choices: Choices{
			Rows: []int{1 + random.IntN(2), 3 + random.IntN(4)}, FPI: []float64{between(3, 8), between(8, 12), between(8, 12), between(12, 25)},
			FinTypes: []excoil.FinType{excoil.Wavy, []excoil.FinType{excoil.Plain, excoil.Louvered, excoil.Slit}[random.IntN(3)]},
			Patterns: []excoil.Pattern{excoil.Patterns()[random.IntN(5)]},
		},
		Count: 1 + random.IntN(4),
	}
	if first := 1 + random.IntN(6); random.IntN(3) == 0 {
		s.Choices.Circuits = []int{first, first + 1, first + 2}
	}
	if random.IntN(4) > 0 {
		s.Limits = Limits{TubeDrop: between(2e3, 60e3), AirDrop: between(30, 300), SlowestTube: between(0, 0.8)}
	}
	return s
}

func TestSelectionsEqualRatingEveryCoil(t *testing.T) {
	t.Parallel()
	var coils, rated int
	for seed := range *randomSelections {
		s := randomSelection(seed)
		base, err := newDraft(s.Case)
		require.NoError(t, err)
		ranks := []string{"mass", "air_dP", "tube_dP", "margin"}
		if !*everyRank {
			ranks = ranks[seed%4:][:1]
		}
		for _, s.RankBy = range ranks {
			all, err := newField(&s, base.with("mode", excoil.Sizing).with("solve_for", excoil.Nothing))
			require.NoError(t, err)
			for i := range all.trials {
				coil := &all.trials[i]
				coil.draft = coil.with("geometry.fpi", all.densities[i*len(all.densities)/len(all.trials)])
				all.rate(t.Context(), coil)
			}
			all.admit(all.trials)
			want := all.best
			list, err := Select(t.Context(), s)
			if all.nearest() == nil {
				require.Error(t, err, "no coil of seed %d can be rated", seed)
				continue
			}
			require.NoError(t, err)
			got := list.Candidates
			if list.Binding != nil {
				require.Empty(t, want, "seed %d by %s", seed, s.RankBy)
				want, got = []*trial{all.nearest()}, []Candidate{list.Binding.Nearest}
			}
			require.Len(t, got, len(want), "seed %d by %s", seed, s.RankBy)
			for i := range want {
				if list.Binding != nil && want[i].margin >= 0 { // coils of one depth or air side can tie
					assert.InDelta(t, want[i].breach.excess, list.Binding.excess, 1e-12, "seed %d by %s", seed, s.RankBy)
				} else {
					assert.InDelta(t, want[i].margin, got[i].Margin, 1e-12, "seed %d by %s, place %d", seed, s.RankBy, i+1)
				}
			}
			coils, rated = coils+list.Evaluated, rated+list.Rated
		}
	}
	t.Logf("rated %d of %d coils", rated, coils)
	assert.Less(t, rated, coils*9/10)
}
