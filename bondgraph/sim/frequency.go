package sim

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/sim/internal/lti"
)

// The limits of a frequency analysis.
const (
	MaxPoles  = 1000 // bounds the search for them, which costs their cube and runs to its end once begun
	MaxCurves = 256  // inputs times outputs
)

// A FrequencyAnalysis gives the poles of a linearised model and its response to sines.
type FrequencyAnalysis struct {
	OperatingPoint   map[string]float64 `json:"operatingPoint"`
	Poles            []Pole             `json:"poles" doc:"Slowest first."`
	Stable           bool               `json:"stable" doc:"Every pole has a negative real part. An integrator or an undamped mode is not stable."`
	SpectralAbscissa *float64           `json:"spectralAbscissa" doc:"The largest real part of a pole; null without states."`
	Frequencies      []float64          `json:"frequencies" doc:"In rad/s."`
	Bode             []Bode             `json:"bode" doc:"One for each input and output."`
	Warnings         []string           `json:"warnings"`
}

// A Pole is an eigenvalue of A.
type Pole struct {
	Re               float64 `json:"re"`
	Im               float64 `json:"im"`
	DampingRatio     float64 `json:"dampingRatio" doc:"0 at the origin."`
	NaturalFrequency float64 `json:"naturalFrequency" doc:"In rad/s."`
}

// A Bode is the response of one output to one input. Its margins are those of
// the loop that negative unit feedback would close, and nil without a crossover.
type Bode struct {
	Input          string    `json:"input"`
	Output         string    `json:"output"`
	MagnitudeDB    []float64 `json:"magnitudeDb" doc:"-6000 stands for no response at all."`
	PhaseDeg       []float64 `json:"phaseDeg" doc:"Continuous from zero frequency."`
	GainMarginDB   *float64  `json:"gainMarginDb" doc:"Under negative unit feedback; null if the phase never crosses -180°."`
	PhaseCrossover *float64  `json:"phaseCrossover" doc:"Where the gain margin is found, in rad/s."`
	PhaseMarginDeg *float64  `json:"phaseMarginDeg" doc:"Null if the magnitude never crosses 0 dB."`
	GainCrossover  *float64  `json:"gainCrossover" doc:"Where the phase margin is found, in rad/s."`
}

// AnalyzeFrequency is [Linearize] and then [StateSpace.Analyze], but refuses what is too large for the second before it does the first.
func AnalyzeFrequency(ctx context.Context, m *bondgraph.Model, l Linearization, frequencies []float64) (*FrequencyAnalysis, error) {
	space, err := l.run(ctx, m, checkAnalysisSize)
	if err != nil {
		return nil, err
	}
	return space.Analyze(ctx, frequencies)
}

func checkAnalysisSize(states, curves int) error {
	switch {
	case states > MaxPoles:
		return bondgraph.Errorf(bondgraph.PastLimit, "The model has %d states, past the limit of %d for finding poles.", states, MaxPoles)
	case curves > MaxCurves:
		return bondgraph.Errorf(bondgraph.PastLimit, "The inputs and outputs make %d curves, past the limit of %d.", curves, MaxCurves)
	}
	return nil
}

// Analyze finds the poles, and the response at the frequencies in rad/s. Without
// any, it takes 20 a decade, from a decade below the poles to a decade above.
func (s *StateSpace) Analyze(ctx context.Context, frequencies []float64) (*FrequencyAnalysis, error) {
	curves := len(s.Inputs) * len(s.Outputs)
	if err := checkAnalysisSize(len(s.A), curves); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(frequencies, func(w float64) bool { return w != 0 && !(w >= 1e-100 && w <= 1e100) }) {
		return nil, invalid("A frequency must be 0, or from 1e-100 to 1e100 rad/s.")
	}
	if err := bondgraph.Interrupted(ctx, "finding the poles"); err != nil {
		return nil, err
	}
	poles, err := lti.Poles(s.A)
	if err != nil {
		return nil, bondgraph.Errorf(bondgraph.RunFailed, "No poles were found: %v.", err)
	}
	a := &FrequencyAnalysis{OperatingPoint: s.OperatingPoint, Stable: true, Warnings: slices.Clone(s.Warnings)}
	for _, p := range poles {
		pole := Pole{Re: real(p), Im: imag(p), NaturalFrequency: cmplx.Abs(p)}
		if pole.Re != 0 {
			pole.DampingRatio = -pole.Re / pole.NaturalFrequency
		}
		if a.SpectralAbscissa == nil || pole.Re > *a.SpectralAbscissa {
			a.SpectralAbscissa, a.Stable = &pole.Re, pole.Re < 0
		}
		a.Poles = append(a.Poles, pole)
	}
	a.Frequencies = slices.Clone(frequencies)
	if curves == 0 {
		return a, nil
	}
	a.chooseFrequencies(poles)
	for j, input := range s.Inputs {
		for i, transfer := range lti.Transfers(s.A, column(s.B, j), s.C, column(s.D, j)) {
			response, err := transfer.Bode(ctx, poles, a.Frequencies)
			if err != nil {
				return nil, bondgraph.Interrupted(ctx, "finding the frequency response")
			}
			if sum := floats.Sum(response.Decibels); math.IsNaN(sum) || math.IsInf(sum, 0) {
				return nil, bondgraph.Errorf(bondgraph.RunFailed, "The response of %s overflows. Choose frequencies nearer to the poles.", s.Outputs[i])
			}
			bode := Bode{Input: input, Output: s.Outputs[i], MagnitudeDB: response.Decibels, PhaseDeg: response.Degrees}
			if m := response.Gain; m != nil {
				bode.GainMarginDB, bode.PhaseCrossover = &m.Value, &m.Frequency
			}
			if m := response.Phase; m != nil {
				bode.PhaseMarginDeg, bode.GainCrossover = &m.Value, &m.Frequency
			}
			a.Bode = append(a.Bode, bode)
		}
	}
	return a, nil
}

// chooseFrequencies fills in the default ones, and steps aside from a pole, where the gain has no value.
func (a *FrequencyAnalysis) chooseFrequencies(poles []complex128) {
	slowest, fastest := lti.Band(poles)
	if len(a.Frequencies) == 0 {
		for k := 20 * math.Floor(math.Log10(slowest)-1); k <= 20*math.Ceil(math.Log10(fastest)+1); k++ {
			a.Frequencies = append(a.Frequencies, math.Pow(10, k/20))
		}
	}
	for i, w := range a.Frequencies {
		if slices.ContainsFunc(poles, func(p complex128) bool { return real(p) == 0 && math.Abs(imag(p)-w) <= 1e-12*w }) {
			a.Frequencies[i] = max(w*(1-1e-6), slowest*1e-6)
			a.Warnings = append(a.Warnings, fmt.Sprintf("The model has a pole at %g rad/s, so the response is given at %g.", w, a.Frequencies[i]))
		}
	}
}

func column(matrix [][]float64, j int) []float64 {
	values := make([]float64, len(matrix))
	for i, row := range matrix {
		values[i] = row[j]
	}
	return values
}
