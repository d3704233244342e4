package modules_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

func airEnthalpy(t, w float64) float64 { return 1006*t + w*(2501e3+1860*t) }

// obeysLaws checks a result against balances that it must keep whatever its correlations say.
func obeysLaws(t *testing.T, c coil, result *excoil.Result) {
	t.Helper()
	_, err := json.Marshal(result)
	require.NoError(t, err, "a number is not finite: %v", c)
	r := &result.Results
	air, tube := r.Air, r.Tube

	// The condensate leaves as anything from ice at the coldest surface to water at the warmest air.
	fromAir := air.MassFlow * (airEnthalpy(air.TIn, air.WIn) - airEnthalpy(air.TOut, air.WOut))
	least, most := 4186*r.TSurfaceMin*air.Condensate-334e3*air.Frost, 4186*max(air.TIn, 0)*air.Condensate
	slack := 1e-3*r.QTotal + 1e-2*air.MassFlow
	assert.GreaterOrEqual(t, fromAir+r.QToAir, least-slack, c)
	assert.LessOrEqual(t, fromAir+r.QToAir, most+slack, c)
	assert.Less(t, r.EnergyBalance, 1e-4, c)
	assert.InDelta(t, air.MassFlow*(air.WIn-air.WOut), air.Condensate, 1e-12, c)
	assert.InDelta(t, r.QTotal, r.QSensible+r.QLatent, 1e-9*r.QTotal, c)
	assert.True(t, (air.Condensate == 0) == (r.QLatent == 0) || air.Condensate < 1e-20 && r.QLatent == 0, c)
	assert.LessOrEqual(t, air.TdpOut, air.TwbOut+1e-6, c)

	var flow, duty float64
	for _, circuit := range r.Circuits {
		flow, duty = flow+circuit.MassFlow, duty+circuit.Q
	}
	assert.InEpsilon(t, tube.MassFlow, flow, 1e-9, c)
	assert.InDelta(t, r.QTotal, duty, 1e-9*r.QTotal+1e-6, c)
	parts := tube.Friction + tube.Acceleration + tube.Bends + tube.EntryExit + tube.Headers + tube.Balancing
	assert.InDelta(t, tube.PressureDrop, parts, 1e-6+1e-9*parts, c)

	if tube.TwoPhaseResult == nil {
		lo, hi := min(air.TIn, tube.TIn)-0.01, max(air.TIn, tube.TIn)+0.01
		assert.True(t, lo <= air.TOut && air.TOut <= hi && lo <= tube.TOut && tube.TOut <= hi, "the second law is broken: %v", c)
	} else {
		assert.InDelta(t, -r.QToAir, tube.MassFlow*(tube.HOut-tube.HIn), 1e-3*r.QTotal+1e-6, c)
	}
}

func TestOrdinaryCoilsObeyTheLaws(t *testing.T) {
	t.Parallel()
	eachCoil(ordinary, func(c coil) { obeysLaws(t, c, c.calculate(t)) })
}

// outcomes counts how calculations end, and holds each to the laws or to naming a field.
type outcomes map[excoil.Code]int

func (o outcomes) judge(t *testing.T, c coil) {
	t.Helper()
	result, err := c.try()
	if refused, ok := errors.AsType[*excoil.Error](err); ok {
		assert.NotEmpty(t, refused.Details[0].Field, c)
		if o[refused.Code]++; refused.Code == excoil.NotConverged {
			t.Log("no convergence:", c)
		}
		return
	}
	require.NoError(t, err)
	obeysLaws(t, c, result)
	o["solved"]++
}

func TestWildCoilsObeyTheLawsOrNameAField(t *testing.T) {
	t.Parallel()
	ends := outcomes{}
	eachCoil(wild, func(c coil) { ends.judge(t, c) })
	t.Log(ends)
	assert.LessOrEqual(t, ends[excoil.NotConverged], *coilCount/1000)
}

func TestSearchesAtTheEdgesObeyTheLawsOrNameAField(t *testing.T) {
	t.Parallel()
	ends, choose := outcomes{}, dice{rand.New(rand.NewPCG(*coilSeed, 0))}
	eachCoil(wild, func(c coil) {
		rated, err := c.try()
		if err != nil || rated.Results.QTotal < 0.01 || c.number("geometry.rows") > 12 {
			return
		}
		c = balanced(c)
		if unknown := pick(choose, append(slices.Sorted(maps.Keys(unknowns(c.module))), "")...); unknown != "" {
			c = c.with(fields{"mode": "SIZING", "solve_for": unknown, dutyField(c.module): 0.8 * rated.Results.QTotal})
		}
		ends.judge(t, c)
	})
	t.Log(ends)
	assert.LessOrEqual(t, ends[excoil.NotConverged], *coilCount/100)
}

func TestDoublingTheSegmentsMovesCapacityLittle(t *testing.T) {
	t.Parallel()
	eachCoil(ordinary, func(c coil) {
		coarse := c.rate(t)
		assert.InEpsilon(t, c.with(fields{"solver.segments": 2 * coarse.Solver.Segments}).rate(t).QTotal, coarse.QTotal, 2e-3, c)
	})
}

func TestPinchedOutletGetsMoreSegments(t *testing.T) {
	pinched := standard(excoil.DXCondenser).with(fields{
		"mode": "BALANCE", "ref.mdot_ref_kg_s": nil, "ref.refrigerant": "R407C", "ref.T_cond_C": 51.7, "ref.T_in_C": 80, "ref.subcooling_K": 4.4,
		"air.T_in_C": 34.4, "air.v_face_m_s": 1.4, "circuitry.circuits": 1, "circuitry.flow": "parallel",
		"geometry.rows": 2, "geometry.tubes_per_row": 8, "geometry.tube_length_m": 2, "geometry.fin_type": "louvered",
	})
	duty := func(segments any) float64 { return pinched.with(fields{"solver.segments": segments}).rate(t).QTotal }
	require.Greater(t, duty(1), 1.01*duty(64))
	assert.InEpsilon(t, duty(64), duty(nil), 3e-3)

	starved := standard(excoil.DXEvaporator).with(fields{
		"mode": "BALANCE", "ref.mdot_ref_kg_s": nil, "ref.refrigerant": "R448A", "ref.T_evap_C": -5, "ref.superheat_K": 4,
		"air.T_in_C": 20, "air.RH_in": 1, "air.v_face_m_s": 0.1, "circuitry.circuits": 24, "circuitry.flow": "parallel",
	})
	assert.InEpsilon(t, starved.with(fields{"solver.segments": 128}).rate(t).QTotal, starved.rate(t).QTotal, 3e-3)
}

// A jump would leave some superheat that no flow meets. Early dry-out, at this high flux, shortens the march's steps.
func TestDutyIsSmoothInTheFlow(t *testing.T) {
	fast := standard(excoil.DXEvaporator).with(fields{
		"geometry.rows": 2, "geometry.tube_length_m": 2.15, "geometry.tube_od_m": 0.0073, "geometry.tube_surface": "microfin",
		"geometry.fin_type": "louvered", "circuitry.circuits": 24, "circuitry.flow": "parallel",
		"air.T_in_C": 37, "air.RH_in": 0.94, "air.v_face_m_s": 3.7, "ref.refrigerant": "R22",
	})
	var duties []float64
	for flow := 0.5; flow < 0.9; flow *= 1.0003 {
		duties = append(duties, fast.with(fields{"ref.mdot_ref_kg_s": flow}).rate(t).QTotal)
	}
	for i := 2; i < len(duties); i++ {
		assert.InEpsilon(t, 2*duties[i-1]-duties[i-2], duties[i], 1.5e-4, i)
	}
}

func TestSuperheatFallsWithFlowInStratifiedTubes(t *testing.T) {
	slow := standard(excoil.DXEvaporator).with(fields{"circuitry.circuits": 24, "ref.refrigerant": "R407C"})
	last := math.Inf(1)
	for flow := 0.02; flow < 0.2; flow *= 1.15 {
		leaving := slow.with(fields{"ref.mdot_ref_kg_s": flow}).rate(t).Tube.HOut
		assert.Less(t, leaving, last, flow)
		last = leaving
	}
}

func TestSegmentsConvergeAtSecondOrder(t *testing.T) {
	duty := func(segments int) float64 {
		return ideal(excoil.HotWater, 2).with(fields{
			"circuitry.circuits": 24, "water.T_in_C": 40, "water.mdot_kg_s": 0.004, "solver.segments": segments,
		}).rate(t).QTotal
	}
	assert.InDelta(t, 2, math.Log2((duty(2)-duty(4))/(duty(4)-duty(8))), 0.2)
}

func TestEachTermMovesTheResultTheRightWay(t *testing.T) {
	capacity := func(r *excoil.Performance) float64 { return r.QTotal }
	airDrop := func(r *excoil.Performance) float64 { return r.Air.PressureDrop }
	tubeDrop := func(r *excoil.Performance) float64 { return r.Tube.PressureDrop }
	frost := fields{"frost.thickness_m": 3e-4, "frost.density_kg_m3": 150}
	for name, term := range map[string]struct {
		change  fields
		measure func(*excoil.Performance) float64
		rises   bool
	}{
		"air fouling":           {fields{"fouling.air_m2K_W": 0.002}, capacity, false},
		"tube fouling":          {fields{"fouling.tube_m2K_W": 2e-4}, capacity, false},
		"contact":               {fields{"geometry.contact_W_m2K": 5000}, capacity, false},
		"steel fins":            {fields{"geometry.fin_material": "steel"}, capacity, false},
		"stainless tubes":       {fields{"geometry.tube_material": "stainless"}, capacity, false},
		"altitude":              {fields{"air.altitude_m": 3000}, capacity, false},
		"inline tubes":          {fields{"geometry.layout": "inline"}, capacity, false},
		"uneven air":            {fields{"air.velocity_profile": []float64{1, 3}}, capacity, false},
		"frost on capacity":     {frost, capacity, false},
		"frost on air drop":     {frost, airDrop, true},
		"louvers":               {fields{"geometry.fin_type": "louvered"}, capacity, true},
		"microfins on capacity": {fields{"geometry.tube_surface": "microfin"}, capacity, true},
		"headers":               {fields{"geometry.header_id_m": 0.05}, tubeDrop, true},
		"h_air":                 {fields{"factors.h_air": 1.2}, capacity, true},
		"h_tube":                {fields{"factors.h_tube": 1.2}, capacity, true},
		"dP_air":                {fields{"factors.dP_air": 1.2}, airDrop, true},
		"dP_tube":               {fields{"factors.dP_tube": 1.2}, tubeDrop, true},
	} {
		for _, module := range allModules {
			base := standard(module)
			if _, ok := base.inputs["ref.mdot_ref_kg_s"]; ok { // so that the surface sets the duty, and not the flow
				base = base.with(fields{"ref.mdot_ref_kg_s": 0.2})
			}
			change := term.measure(base.with(term.change).rate(t)) - term.measure(base.rate(t))
			assert.True(t, change != 0 && change > 0 == term.rises, "%s changes %s by %g", name, module, change)
		}
	}
}

func TestParallelCallsGiveTheSameResult(t *testing.T) {
	var wait sync.WaitGroup
	for _, module := range allModules {
		first := standard(module).calculate(t)
		for range 3 {
			wait.Go(func() {
				again, err := standard(module).try()
				assert.Empty(t, cmp.Diff(first, again), err)
			})
		}
	}
	wait.Wait()
}

// endsAfter is a context that ends once it has been asked a number of times.
type endsAfter struct {
	context.Context //nolint:containedctx // It is the context.
	looks           int
}

func (c *endsAfter) Err() error {
	if c.looks--; c.looks < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestCalculationsStopWithTheirContext(t *testing.T) {
	large := standard(excoil.ChilledWater).with(unevenAir).with(fields{"solver.segments": 200})
	for _, c := range []coil{
		large,
		large.with(fields{"mode": "SIZING", "target.Q_total_W": 1e9}),
		large.with(fields{"mode": "SIZING", "solve_for": "fpi", "target.Q_total_W": 1e9}),
	} {
		ctx := &endsAfter{t.Context(), 3}
		_, err := modules.Calculate(ctx, string(c.module), c.json())
		require.ErrorIs(t, err, context.DeadlineExceeded)
		var stopped *excoil.Error
		require.ErrorAs(t, err, &stopped)
		assert.Equal(t, excoil.Timeout, stopped.Code)
		assert.Greater(t, ctx.looks, -20, "it went on after the context ended")
	}
}
