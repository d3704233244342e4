package design

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/internal/input"
)

// The factors, in the order of [logFactors].
const (
	hAir = iota
	hTube
	dPAir
	dPTube
)

var factorPaths = [...]string{"factors.h_air", "factors.h_tube", "factors.dP_air", "factors.dP_tube"}

func factorName(f int) string { return strings.TrimPrefix(factorPaths[f], "factors.") }

// logFactors are the logarithms of the factors, in which results are nearly linear.
type logFactors [len(factorPaths)]float64

func (l logFactors) factors() excoil.Factors {
	return excoil.Factors{HAir: math.Exp(l[hAir]), HTube: math.Exp(l[hTube]), DPAir: math.Exp(l[dPAir]), DPTube: math.Exp(l[dPTube])}
}

// usualUncertainty is that of an ordinary laboratory, in SI. It sets how the quantities weigh against one another.
func usualUncertainty(path string, value float64) float64 {
	switch _, unit := input.SplitUnit(path); {
	case unit == "°C":
		return 0.2
	case unit == "K":
		return 0.5
	case unit == "":
		return 0.02 * max(value, 1) // fractions
	case strings.Contains(path, "dP"):
		return 0.05 * value
	case path == "Q_latent_W", strings.Contains(path, "condensate"):
		return 0.1 * value
	case path == "Q_to_air_W":
		return 0.02 * math.Abs(value)
	}
	return 0.02 * value
}

// A model is test points, and the factors that are free to match them.
type model struct {
	tests []test
	free  []int
	start logFactors
}

func newModel(tests []test, fit []string) (*model, error) {
	m := &model{tests: tests}
	if err := tests[0].validate(); err != nil {
		return nil, tests[0].blame(modules.Restate(err, tests[0].terms))
	}
	for f, path := range factorPaths {
		given, _ := tests[0].number(path)
		m.start[f] = math.Log(cmp.Or(given, 1))
		if slices.Contains(fit, factorName(f)) || len(fit) == 0 && m.bearsOn(f) {
			m.free = append(m.free, f)
		}
	}
	for _, name := range fit {
		if !slices.Contains(factorPaths[:], "factors."+name) {
			return nil, excoil.Errorf(excoil.InvalidInput, "fit", "must be h_air, h_tube, dP_air or dP_tube, not %q", clip(name))
		}
	}
	return m, nil
}

// bearsOn reports whether anything was measured that a factor acts on directly.
func (m *model) bearsOn(factor int) bool {
	return slices.ContainsFunc(m.tests, func(t test) bool {
		return slices.ContainsFunc(t.readings, func(r reading) bool {
			switch {
			case r.path == "air.dP_Pa":
				return factor == dPAir
			case strings.HasSuffix(r.path, "_Pa"):
				return factor == dPTube
			}
			return factor == hAir || factor == hTube
		})
	})
}

func (m *model) rate(ctx context.Context, at logFactors) ([]*excoil.Result, error) {
	results, errs := make([]*excoil.Result, len(m.tests)), make([]error, len(m.tests))
	if err := onEveryCore(ctx, len(m.tests), func(i int) { results[i], errs[i] = m.tests[i].rate(ctx, at) }); err != nil {
		return nil, err
	}
	return results, cmp.Or(errs...)
}

// A state is the model at one set of factors.
type state struct {
	at      logFactors
	results []*excoil.Result
	// misfits holds each residual over its uncertainty, and then each free factor's distance from its start.
	misfits []float64
	slopes  *mat.Dense // of the misfits, by free factor
}

// priorSpread is the standard deviation of a factor's logarithm before any test. It
// is wide enough to leave what the data fix alone, and keeps the rest near the start.
const priorSpread = 1.0

func (m *model) state(ctx context.Context, at logFactors) (*state, error) {
	results, err := m.rate(ctx, at)
	if err != nil {
		return nil, err
	}
	s := &state{at: at, results: results}
	for i, t := range m.tests {
		for _, r := range t.readings {
			s.misfits = append(s.misfits, r.residual(results[i])/r.sigma)
		}
	}
	for _, f := range m.free {
		s.misfits = append(s.misfits, (at[f]-m.start[f])/priorSpread)
	}
	return s, nil
}

func (s *state) cost() float64 { return floats.Dot(s.misfits, s.misfits) }

// differentiate takes steps that are large beside the solver's tolerance, and
// backward ones where a point cannot be rated with the factor raised.
func (m *model) differentiate(ctx context.Context, s *state) (err error) {
	s.slopes = mat.NewDense(len(s.misfits), len(m.free), nil)
	for column, f := range m.free {
		for _, step := range []float64{0.01, -0.01} {
			var near *state
			at := s.at
			at[f] += step
			if near, err = m.state(ctx, at); err == nil {
				floats.Sub(near.misfits, s.misfits)
				floats.Scale(1/step, near.misfits)
				s.slopes.SetCol(column, near.misfits)
				break
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fit takes Gauss–Newton steps until they gain next to nothing.
func (m *model) fit(ctx context.Context, from logFactors) (*state, error) {
	const mostSteps = 60
	s, err := m.state(ctx, from)
	if err != nil || len(m.free) == 0 {
		return s, err
	}
	for range mostSteps {
		if err := m.differentiate(ctx, s); err != nil {
			return nil, err
		}
		better, err := m.improve(ctx, s)
		if better == nil {
			return s, err
		}
		s = better
	}
	return nil, excoil.Errorf(excoil.NotConverged, "fit", "the factors do not settle: fit fewer of them")
}

// improve halves a step until it lowers the cost. It returns nil at the minimum.
func (m *model) improve(ctx context.Context, s *state) (*state, error) {
	const longest, shortest, leastGain = 0.5, 1e-4, 1e-4
	var step mat.VecDense
	if err := step.SolveVec(s.slopes, mat.NewVecDense(len(s.misfits), s.misfits)); err != nil {
		return nil, excoil.Errorf(excoil.NotConverged, "uncertainty", "differs too widely among the quantities to weigh them")
	}
	length := mat.Norm(&step, math.Inf(1))
	for share := min(1, longest/length); share*length > shortest; share /= 2 {
		next, err := m.state(ctx, m.moved(s.at, &step, share))
		if codeOf(err) == excoil.Timeout {
			return nil, err
		}
		if err == nil && next.cost() < s.cost()-leastGain {
			return next, nil
		}
	}
	return nil, nil
}

// scatter is how many times their uncertainty the residuals are, and at least 1.
func (m *model) scatter(s *state) float64 {
	data := s.misfits[:len(s.misfits)-len(m.free)]
	return max(1, floats.Norm(data, 2)/math.Sqrt(float64(max(len(data)-len(m.free), 1))))
}

// covariance is that of the free factors' logarithms, with the uncertainties widened to the scatter.
func (m *model) covariance(s *state) *mat.SymDense {
	slopes := mat.DenseCopyOf(s.slopes)
	for row := range len(s.misfits) - len(m.free) {
		floats.Scale(1/m.scatter(s), slopes.RawRowView(row))
	}
	var information, covariance mat.SymDense
	var factored mat.Cholesky
	information.SymOuterK(1, slopes.T())
	factored.Factorize(&information)    // the prior makes it positive definite,
	_ = factored.InverseTo(&covariance) // and a poor condition shows as a wide range
	return &covariance
}

// leaveEachOut rates each point with factors fitted to the others. A single point gives nil.
func (m *model) leaveEachOut(ctx context.Context, best *state) ([]*excoil.Result, error) {
	if len(m.tests) == 1 {
		return nil, nil
	}
	if len(m.free) == 0 {
		return best.results, nil
	}
	results, row := make([]*excoil.Result, len(m.tests)), 0
	for i, t := range m.tests {
		at, near := m.stepWithout(best, row, row+len(t.readings))
		if row += len(t.readings); !near {
			others := &model{slices.Delete(slices.Clone(m.tests), i, i+1), m.free, m.start}
			refit, err := others.fit(ctx, best.at)
			if err != nil {
				return nil, err
			}
			at = refit.at
		}
		var err error
		if results[i], err = t.rate(ctx, at); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// stepWithout takes one Gauss–Newton step that ignores some rows of the misfits, and reports
// whether it is short enough to stand for a whole fit. Among many points, few move the factors further.
func (m *model) stepWithout(s *state, from, to int) (at logFactors, near bool) {
	const nearlyLinear = 0.01
	slopes := mat.DenseCopyOf(s.slopes)
	for row := from; row < to; row++ {
		clear(slopes.RawRowView(row))
	}
	var step mat.VecDense
	if step.SolveVec(slopes, mat.NewVecDense(len(s.misfits), s.misfits)) != nil {
		return s.at, false
	}
	return m.moved(s.at, &step, 1), mat.Norm(&step, math.Inf(1)) < nearlyLinear
}

// moved goes a share of the way against a step in the free factors.
func (m *model) moved(at logFactors, step mat.Vector, share float64) logFactors {
	for i, f := range m.free {
		at[f] -= share * step.AtVec(i)
	}
	return at
}
