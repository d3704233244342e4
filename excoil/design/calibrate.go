package design

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
)

// Calibration asks for the factors with which a coil best matches its tests.
type Calibration struct {
	Case
	Points []TestPoint
	// Fit names the factors to fit: h_air, h_tube, dP_air and dP_tube. By default they
	// are those that the measurements can tell. The others keep the case's values.
	Fit []string
	// Uncertainty gives the standard uncertainty of a measured quantity, by its path and in that path's unit.
	Uncertainty map[string]float64
}

// TestPoint is one test. Its paths are dotted, and in any units.
type TestPoint struct {
	Name string
	// Inputs replace those of the case, as the columns of a [Batch] do.
	Inputs map[string]any
	// Measured are results, such as Q_total_W, air.T_out_C or tube.dP_Pa.
	Measured map[string]float64
}

// Fit is the answer to a [Calibration]. Each quantity is in the unit in which it was measured.
type Fit struct {
	// Factors belong in the case's inputs.
	Factors    excoil.Factors `json:"factors"`
	Fitted     []FittedFactor `json:"fitted"`
	Quantities []QuantityFit  `json:"quantities"`
	Points     []PointFit     `json:"points"`
	// Inseparable lists the pairs of factors of which the data fix only the joint effect.
	Inseparable [][2]string `json:"inseparable"`
	// Notes say in words what limits the fit.
	Notes []string `json:"notes"`
}

// FittedFactor is a factor that was fitted, and the range that holds it with about 95 % confidence.
type FittedFactor struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// QuantityFit gives the root-mean-square residuals of one measured quantity.
type QuantityFit struct {
	Quantity string  `json:"quantity"`
	Points   int     `json:"points"`
	Before   float64 `json:"rms_before"`
	After    float64 `json:"rms_after"`
	// LeftOut is the error to expect at a new point. A single point has none.
	LeftOut *float64 `json:"rms_left_out,omitempty"`
}

// PointFit is how the fitted coil matches one test.
type PointFit struct {
	Name      string     `json:"name"`
	Residuals []Residual `json:"residuals"`
	// Balance is given when the measurements tell the duty of both sides.
	Balance *HeatBalance `json:"heat_balance,omitempty"`
}

// Residual compares one measurement with the rating. Each residual is the rating less the measurement.
type Residual struct {
	Quantity string  `json:"quantity"`
	Measured float64 `json:"measured"`
	// Before is with the case's own factors, and After with the fitted ones.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// LeftOut is with factors that were fitted to the other points alone.
	LeftOut *float64 `json:"left_out,omitempty"`
}

// MostTestPoints bounds a calibration.
const MostTestPoints = 100

// A test is a point with its paths resolved.
type test struct {
	name string
	draft
	readings []reading
}

// A reading is one measurement and its standard uncertainty, in the unit of its output.
type reading struct {
	output
	value, sigma float64
}

// Calibrate fits the factors by weighted least squares. It fails with an [*excoil.Error].
func Calibrate(ctx context.Context, c Calibration) (*Fit, error) {
	tests, err := c.tests()
	if err != nil {
		return nil, err
	}
	m, err := newModel(tests, c.Fit)
	if err != nil {
		return nil, err
	}
	before, err := m.rate(ctx, m.start)
	if err != nil {
		return nil, err
	}
	best, err := m.fit(ctx, m.start)
	if err != nil {
		return nil, err
	}
	fit := &Fit{Inseparable: [][2]string{}, Notes: []string{}}
	if held := fit.judge(m, best, len(c.Fit) == 0); len(held) > 0 {
		m.free = slices.DeleteFunc(m.free, func(f int) bool { return slices.Contains(held, f) })
		if best, err = m.fit(ctx, m.start); err != nil {
			return nil, err
		}
	}
	leftOut, err := m.leaveEachOut(ctx, best)
	if err != nil {
		return nil, err
	}
	fit.reportFactors(m, best)
	fit.reportPoints(tests, before, best.results, leftOut)
	return fit, nil
}

func (c Calibration) tests() ([]test, error) {
	switch n := len(c.Points); {
	case n == 0:
		return nil, excoil.Errorf(excoil.InvalidInput, "points", "needs at least one test point")
	case n > MostTestPoints:
		return nil, excoil.Errorf(excoil.LimitExceeded, "points", "exceed the limit of %d", MostTestPoints)
	}
	base, err := newSeries(c.Case)
	if err != nil {
		return nil, err
	}
	results := resultsOf(base.base.terms)
	sigmas := map[string]float64{} // in SI, by the path of each output
	for _, name := range slices.Sorted(maps.Keys(c.Uncertainty)) {
		o, known := findOutput(results, name)
		if sigma := c.Uncertainty[name]; !known || !(sigma > 0) || math.IsInf(sigma, 0) {
			message := results.unknown(name, "must name a result, and be above 0")
			return nil, excoil.Errorf(excoil.InvalidInput, "uncertainty."+clip(name), "%s", message)
		}
		sigmas[o.path] = o.unit.ToSI(c.Uncertainty[name]) - o.unit.ToSI(0)
	}
	tests := make([]test, len(c.Points))
	for i, p := range c.Points {
		tests[i].name = cmp.Or(p.Name, strconv.Itoa(i+1))
		if err := tests[i].resolve(c.Case, p, results, sigmas); err != nil {
			return nil, tests[i].blame(err)
		}
	}
	return tests, nil
}

func (t *test) resolve(c Case, p TestPoint, results catalogue[route], sigmas map[string]float64) error {
	s, err := newSeries(c)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(p.Inputs))
	if err := s.prepare(names, nil); err != nil {
		return err
	}
	cells := make([]any, len(names))
	for i, name := range names {
		cells[i] = p.Inputs[name]
	}
	if t.draft, err = s.fill(cells); err != nil {
		return err
	}
	var faults []excoil.Detail
	for _, c := range s.columns {
		if slices.Contains(factorPaths[:], c.path) {
			faults = append(faults, excoil.Detail{Field: c.name, Message: "is the same at every point: give it in the case"})
		}
	}
	if t.text("mode") == string(excoil.Sizing) {
		faults = append(faults, excoil.Detail{Field: "mode", Message: "cannot be SIZING: a test is of a given coil"})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Measured)) {
		o, known := findOutput(results, name)
		value := p.Measured[name]
		switch sigma := cmp.Or(sigmas[o.path], usualUncertainty(o.path, o.unit.ToSI(value))); {
		case !known:
			faults = append(faults, excoil.Detail{Field: clip(name), Message: results.unknown(name, "is not a single value of the results")})
		case math.IsNaN(value) || math.IsInf(value, 0):
			faults = append(faults, excoil.Detail{Field: o.name, Message: "must be a finite number"})
		case sigma <= 0:
			faults = append(faults, excoil.Detail{Field: o.name, Message: "must be above 0, or have an uncertainty; leave out what was not measured"})
		default:
			t.readings = append(t.readings, reading{o, value, o.unit.FromSI(sigma) - o.unit.FromSI(0)})
		}
	}
	if len(p.Measured) == 0 {
		faults = append(faults, excoil.Detail{Message: "nothing is measured: give a result such as Q_total_W or air.T_out_C"})
	}
	if faults != nil {
		return excoil.NewError(excoil.InvalidInput, faults...)
	}
	return nil
}

// blame names the point in an error.
func (t *test) blame(err error) error {
	failure, ok := err.(*excoil.Error) //nolint:errorlint // Nothing here wraps it.
	if !ok || len(failure.Details) == 0 {
		return err
	}
	details := slices.Clone(failure.Details)
	for i := range details {
		details[i].Message += " (point " + clip(t.name) + ")"
	}
	return excoil.NewError(failure.Code, details...)
}

// rate calculates the point with the given logarithms of the factors.
func (t *test) rate(ctx context.Context, at logFactors) (*excoil.Result, error) {
	result, err := t.with("factors", at.factors()).calculate(ctx)
	if err != nil {
		return nil, t.blame(modules.Restate(err, t.terms))
	}
	for _, r := range t.readings {
		if _, ok := r.of(result).(float64); !ok {
			return nil, t.blame(excoil.Errorf(excoil.InvalidInput, r.name, "is not a quantity in the results of %s", t.module))
		}
	}
	return result, nil
}

// residual is the rating less the measurement, for a result that [test.rate] returned.
func (r reading) residual(result *excoil.Result) float64 {
	rated, _ := numberOf(r.of(result))
	return rated - r.value
}
