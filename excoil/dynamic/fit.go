package dynamic

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fastmath"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

// What the component promises.
const (
	designTolerance             = 0.1  // K
	dutyTolerance               = 0.03 // between these shares of the fluid flow:
	leastPromised, mostPromised = 0.2, 1.2
)

// The trials that the curves start from. Those beside the design point keep its slopes true on both sides.
var (
	loadsBelow = []float64{0.98, 0.85, 0.7, 0.55, 0.42, 0.3, leastPromised, 0.12, 0.06, 0.02}
	loadsAbove = []float64{1.02, mostPromised, 1.5, 2}
	airFlows   = []float64{0.1, 0.15, 0.22, 0.3, 0.4, 0.55, 0.7, 0.85, 0.98, 1.02, 1.2, 1.5, 2}
)

// fitModel tries the coil's own layout first. Few well-mixed sections cannot match
// a very effective coil, which then gets more of them, in counterflow.
func fitModel(ctx context.Context, b *bench) (*model, Fit, error) {
	var best *model
	var fit Fit
	// shortfall is the larger error as a share of its tolerance.
	shortfall := func(f Fit) float64 { return max(f.DesignError/designTolerance, f.DutyError/100/dutyTolerance) }
	for _, l := range []layout{ownLayout(b), {stages: 8, lanes: 1}, {stages: 16, lanes: 1}, {stages: 32, lanes: 1}} {
		f := fitter{model: newModel(b, l), bench: b}
		if err := f.run(ctx); err != nil {
			return nil, Fit{}, err
		}
		if best == nil || shortfall(f.Fit) < shortfall(fit) {
			best, fit = f.model, f.Fit
		}
		if shortfall(fit) < 1.0/3 {
			break
		}
	}
	// The margin is for what lies between the flows that were checked.
	if shortfall(fit) > 0.9 {
		return nil, Fit{}, excoil.Errorf(excoil.NotConverged, "", "no dynamic model follows this coil's rating closely enough: the best is off by %.2g K at the design point "+
			"and by %.2g %% of the duty at part flow, where %g K and %g %% are allowed", fit.DesignError, fit.DutyError, designTolerance, 100*dutyTolerance)
	}
	err := (&fitter{model: best, bench: b}).fitAir(ctx)
	fit.Ratings = len(b.rated)
	return best, fit, err
}

// ownLayout has a stage for each row that the circuits advance through.
func ownLayout(b *bench) layout {
	const sections = 8
	g := &b.design.Geometry
	if b.liquid == nil {
		return layout{stages: min(g.Rows, sections), lanes: 1}
	}
	var advance float64 // in rows along the air, for the mean circuit
	for _, c := range b.design.Circuits {
		if n := len(c.Tubes); n > 0 {
			advance += float64((c.Tubes[n-1]-1)/g.TubesPerRow-(c.Tubes[0]-1)/g.TubesPerRow) / float64(len(b.design.Circuits))
		}
	}
	stages := min(1+int(math.Round(math.Abs(advance))), sections)
	return layout{stages: stages, lanes: (sections + stages - 1) / stages, withAir: advance > 0}
}

// newModel fills in what needs no fit.
func newModel(b *bench, l layout) *model {
	d := b.design
	m := &model{layout: l, module: b.module, design: d, steam: b.liquid == nil, tubeIn: d.Tube.TIn, metalCapacity: metalCapacity(&d.Geometry)}
	m.ntu.set(1, airNTU(d))
	if m.steam {
		m.tubeIn = d.Tube.TSat
		// As steam warms, the space must fill with more of it.
		var at, above fluid.Isobar
		fluid.Steam().Isobar(d.Tube.PIn/1.01, &at)
		fluid.Steam().Isobar(d.Tube.PIn, &above)
		m.density = above.Vapor.Density
		m.fluidCapacity = d.Geometry.InternalVolume * (above.HVapor - above.HLiquid) * (above.Vapor.Density - at.Vapor.Density) / (above.Vapor.T - at.Vapor.T)
		return m
	}

	liquidAt := func(t float64) fluid.State {
		s, _ := b.liquid.At(b.liquid.Enthalpy(t)) // beyond the data, the edge's properties serve
		return s
	}
	mean := (d.Tube.TIn + d.Tube.TOut) / 2
	entering, middle, far := liquidAt(d.Tube.TIn), liquidAt(mean), liquidAt(d.Air.TIn)
	m.density, m.fluidCapacity = entering.Density, d.Geometry.InternalVolume*middle.Density*middle.Cp
	m.cpSlope = (far.Cp - entering.Cp) / (d.Air.TIn - d.Tube.TIn)
	m.cp = middle.Cp - m.cpSlope*mean
	if fall := d.Tube.TIn - d.Tube.TOut; math.Abs(fall) > 0.01 {
		m.cp = (b.liquid.Enthalpy(d.Tube.TIn)-b.liquid.Enthalpy(d.Tube.TOut))/fall - m.cpSlope*mean
	}
	m.thinning = math.Log(liquidAt(mean).Viscosity / liquidAt(mean+1).Viscosity)
	m.meanShare = (mean - d.Tube.TIn) / (d.Air.TIn - d.Tube.TIn)

	if m.cools = d.Tube.TIn < d.Air.TIn; m.cools {
		air := fluid.NewAtmosphere(d.Air.Pressure)
		cold, warm := d.Tube.TIn, max(air.DewPoint(d.Air.WIn), d.Tube.TIn+5)
		wCold, _ := air.Saturation(cold)
		wWarm, _ := air.Saturation(warm)
		m.satB = math.Log(wWarm/wCold) / (1/(cold+fluid.ZeroCelsius) - 1/(warm+fluid.ZeroCelsius))
		m.satA = math.Log(wWarm) + m.satB/(warm+fluid.ZeroCelsius)
	}
	return m
}

func airNTU(p *excoil.Performance) float64 {
	return p.Air.Coefficient * p.Geometry.OuterArea / (p.Air.MassFlow * fluid.AirCp(p.Air.WIn))
}

// A fitter sets a model's curves, and notes the errors that remain.
type fitter struct {
	*model
	Fit
	bench *bench
	state state
	// A rating that the sections cannot quite reach must not drive the conductance without bound.
	mostConductance float64
}

func (f *fitter) run(ctx context.Context) error {
	f.Fit = Fit{Sections: f.sections(), LeastFlow: 100, MostFlow: 100, MetalCapacity: f.metalCapacity, FluidCapacity: f.fluidCapacity}
	f.fitDesign()
	if f.DesignError > designTolerance {
		return nil
	}
	for _, loads := range [][]float64{loadsBelow, loadsAbove} {
		last := 1.0
		for _, load := range loads {
			if f.steam && load > mostPromised { // the flow lags a little behind the load, but more would leave the steam data
				load = fastmath.Lerp(1, load, 0.5)
			}
			p, err := f.bench.rate(ctx, atLoad(load))
			if err != nil {
				return err
			}
			if p != nil {
				f.fitLoad(load, p)
				f.note(p)
			}
			const mostHalvings = 4
			if err := f.refine(ctx, last, load, mostHalvings); err != nil {
				return err
			}
			last = load
		}
	}
	return nil
}

// fitDesign matches the duty by the conductance, and its latent share by the chill.
func (f *fitter) fitDesign() {
	d := f.design
	airSide := d.Air.Coefficient * d.Geometry.OuterArea
	f.mostConductance = 100 * airSide
	f.conductance.set(f.argument(1), airSide)
	airError := func(chill float64) float64 {
		f.chill = chill
		f.fitLoad(1, d)
		return f.state.airOut - d.Air.TOut
	}
	const usualChill = 0.1
	if miss := airError(usualChill); f.cools && math.Abs(miss) > 1e-3 {
		airError(solve(airError, numeric.Search{Lo: -0.9, Hi: 3, Start: usualChill, Slope: 1, Tolerance: 1e-3}))
	}
	f.DesignError = max(math.Abs(f.state.airOut-d.Air.TOut), math.Abs(f.tubeOut(&f.state)-d.Tube.TOut))
	if math.IsNaN(f.state.duty) {
		f.DesignError = math.Abs(f.tubeIn - d.Air.TIn)
	}
	f.note(d)
}

// fitLoad gives the curves a point at which the model has the rated duty, or comes nearest to it.
func (f *fitter) fitLoad(load float64, p *excoil.Performance) {
	s, x := &f.state, f.argument(load)
	f.pose(s, atLoad(load))
	f.match(p, &s.conductance, f.mostConductance/1e6, f.mostConductance)
	f.conductance.set(x, s.conductance)
	if f.steam {
		f.latent.set(x, p.QTotal/p.Tube.MassFlow)
		f.sag.set(x, (x-p.Tube.TOut)/(x-p.Air.TIn))
	}
}

// match varies one quantity of the state until the duty is the rated one.
func (f *fitter) match(p *excoil.Performance, quantity *float64, least, most float64) {
	excess := func(logarithm float64) float64 {
		*quantity = math.Exp(logarithm)
		f.settle(&f.state)
		return math.Abs(f.state.duty)/p.QTotal - 1
	}
	excess(solve(excess, numeric.Search{Lo: math.Log(least), Hi: math.Log(most), Start: math.Log(*quantity), Slope: 0.3, Tolerance: 1e-6}))
}

// refine checks the model halfway between two loads, and adds a point where it strays.
func (f *fitter) refine(ctx context.Context, from, to float64, halvings int) error {
	middle := (from + to) / 2
	p, err := f.bench.rate(ctx, atLoad(middle))
	if err != nil || p == nil {
		return err
	}
	f.pose(&f.state, atLoad(middle))
	f.settle(&f.state)
	const closeEnough = 0.002
	if halvings == 0 || f.dutyError(p) < closeEnough && f.bench.rated[atLoad(to)] != nil {
		f.note(p)
		return nil
	}
	f.fitLoad(middle, p)
	f.note(p)
	if f.dutyError(p) > closeEnough { // more points cannot help
		return nil
	}
	if err := f.refine(ctx, from, middle, halvings-1); err != nil {
		return err
	}
	return f.refine(ctx, middle, to, halvings-1)
}

func (f *fitter) dutyError(p *excoil.Performance) float64 {
	if math.IsNaN(f.state.duty) {
		return 1
	}
	return math.Abs(math.Abs(f.state.duty)/p.QTotal - 1)
}

// note records how the state compares with its rating.
func (f *fitter) note(p *excoil.Performance) {
	share := p.Tube.MassFlow / f.design.Tube.MassFlow
	f.LeastFlow, f.MostFlow = min(f.LeastFlow, 100*share), max(f.MostFlow, 100*share)
	if share > 0.99*leastPromised && share < 1.01*mostPromised {
		f.DutyError = max(f.DutyError, 100*f.dutyError(p))
	}
}

// fitAir follows the air side through its flows, and to a warmer entering temperature.
func (f *fitter) fitAir(ctx context.Context) error {
	for _, share := range airFlows {
		ntu, err := f.filmAt(ctx, trial{1, share, 0})
		if err != nil {
			return err
		}
		if ntu > 0 {
			f.ntu.set(share, ntu)
		}
	}
	warmer := math.Abs(f.tubeIn-f.design.Air.TIn) / 10
	ntu, err := f.filmAt(ctx, trial{1, 1, warmer})
	if ntu > 0 {
		// Air's conductivity rises by 0.3 % a kelvin. Much more than that is no property of the film.
		const steepest = 0.004
		f.ntuSlope = min(max(math.Log(ntu/f.ntu.at(1))/warmer, -steepest), steepest)
	}
	return err
}

// filmAt starts from the rated NTU, and trims it to the rated duty. It gives 0 without a rating.
func (f *fitter) filmAt(ctx context.Context, t trial) (float64, error) {
	p, err := f.bench.rate(ctx, t)
	if p == nil {
		return 0, err
	}
	const mostTrim = 1.5
	f.pose(&f.state, t)
	f.state.ntu = airNTU(p)
	if !f.cools || t.warmer == 0 { // near the dew point, the duty's slope says little about the film
		f.match(p, &f.state.ntu, f.state.ntu/mostTrim, f.state.ntu*mostTrim)
	}
	return f.state.ntu, nil
}

var (
	errUnsettled = errors.New("the sections found no steady state")
	errFlat      = errors.New("the function is too flat to search")
)

// solve returns the root of a rising function, or else where it came nearest to one.
func solve(f func(float64) float64, search numeric.Search) float64 {
	const mostCalls = 40
	nearest, least, calls := search.Start, math.Inf(1), 0
	search.Undefined = func(err error) bool { return errors.Is(err, errUnsettled) }
	_, _ = search.Root(func(x float64) (float64, error) { // the caller judges what is left
		if calls++; calls > mostCalls {
			return 0, errFlat
		}
		y := f(x)
		if math.IsNaN(y) {
			return 0, errUnsettled
		}
		if math.Abs(y) < least {
			nearest, least = x, math.Abs(y)
		}
		return y, nil
	})
	return nearest
}

func narrowRange(fit Fit) excoil.Warning {
	return excoil.Warning{Code: "narrow_fit", Message: fmt.Sprintf("The coil has a rating only from %.0f to %.0f %% of its fluid flow, "+
		"as when a liquid would freeze or steam under vacuum would choke. Beyond that the component is not checked.", fit.LeastFlow, fit.MostFlow)}
}
