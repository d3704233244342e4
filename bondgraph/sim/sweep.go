package sim

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/internal/parallel"
)

// A SweepPlan asks for a run at every combination of its axes' values.
type SweepPlan struct {
	Axes    []Axis   `json:"parameters" check:"required,minlen=1" doc:"The axes. The last varies fastest."`
	Outputs []string `json:"outputs" check:"required,minlen=1" doc:"Variables to record, such as q_C1 or e_R1."`
	Reduce  string   `json:"reduce" check:"enum=final|max|min|absmax|rms|mean|timeseries" default:"final" doc:"What to keep of each output's samples. rms and mean are averages over time."`
	Config  Config   `json:"config" doc:"Overrides the model's own simulation settings."`
	MaxRuns int      `json:"maxRuns" check:"min=1,limit=100000" default:"200" doc:"A larger sweep is refused."`
}

// An Axis is a parameter and the values to give it.
type Axis struct {
	Parameter
	Values []float64 `json:"values,omitzero" check:"oneof=values,minlen=1" doc:"The values."`
	Range  Range     `json:"range,omitzero" check:"oneof=values" doc:"Evenly spaced values."`
}

// A Range is N values from Min to Max.
type Range struct {
	Min   *float64 `json:"min" check:"required" doc:"The first value."`
	Max   *float64 `json:"max" check:"required" doc:"The last value."`
	N     int      `json:"n" check:"required,min=1,limit=100000" doc:"How many values."`
	Scale string   `json:"scale,omitzero" check:"enum=linear|log" doc:"Equal differences or equal ratios. Default: linear."`
}

// Values returns the values of a complete range.
func (r Range) Values() ([]float64, error) {
	first, last := *r.Min, *r.Max
	if r.Scale == "log" && !(first > 0 && last > 0) {
		return nil, invalid("A log scale needs both ends above 0, not %g and %g.", first, last)
	}
	values := make([]float64, r.N)
	for i := range values {
		share := float64(i) / float64(r.N-1)
		if values[i] = first*(1-share) + last*share; r.Scale == "log" {
			values[i] = math.Pow(10, math.Log10(first)*(1-share)+math.Log10(last)*share)
		}
		// So that the third of 0.1 to 0.5 is 0.3, and not a neighbour of it.
		if round, _ := strconv.ParseFloat(strconv.FormatFloat(values[i], 'g', 15, 64), 64); !math.IsInf(round, 0) {
			values[i] = round
		}
	}
	values[r.N-1], values[0] = last, first
	return values, nil
}

// A SweepResult has the runs of a sweep, with the last axis varying fastest.
type SweepResult struct {
	Runs     []SweepRun `json:"runs"`
	Time     []float64  `json:"time,omitzero" doc:"The sample times, for timeseries."`
	Warnings []string   `json:"warnings"`
}

// A SweepRun is one combination of values. One that fails does not stop the others.
type SweepRun struct {
	Parameters map[string]float64 `json:"parameters" doc:"By elementId.key."`
	Status     string             `json:"status" doc:"ok or error."`
	Error      string             `json:"error,omitzero"`
	Outputs    map[string]Outcome `json:"outputs" doc:"A number for each output, or for timeseries a list."`
	Warnings   []string           `json:"warnings,omitempty"`
}

// An Outcome is what a sweep keeps of one output: its Series for timeseries, and otherwise one Value.
type Outcome struct {
	Value  float64
	Series []float64
}

// MarshalJSONTo writes a number or a list.
func (o Outcome) MarshalJSONTo(e *jsontext.Encoder) error {
	if o.Series != nil {
		return json.MarshalEncode(e, o.Series)
	}
	return json.MarshalEncode(e, o.Value)
}

// Sweep compiles the model once, and runs it on every core.
func Sweep(ctx context.Context, m *bondgraph.Model, plan SweepPlan) (*SweepResult, error) {
	ctx, cancel := context.WithTimeout(ctx, m.Limits.Duration)
	defer cancel()
	if err := checkPlan(&plan); err != nil {
		return nil, err
	}
	axes, runs, err := plan.grid()
	if err != nil {
		return nil, err
	}
	tunable, err := refsOf(m, plan.Axes)
	if err != nil {
		return nil, err
	}
	plan.Config.Outputs = plan.Outputs
	s, err := prepare(m, plan.Config, nil)
	if err != nil {
		return nil, err
	}
	if err := s.fits(); err != nil {
		return nil, err
	}
	samples := 1.0
	if plan.Reduce == "timeseries" {
		samples = s.samples
	}
	if numbers := float64(runs) * (float64(len(axes)) + samples*float64(len(plan.Outputs))); numbers > float64(m.Limits.Numbers) {
		return nil, bondgraph.Errorf(bondgraph.PastLimit, "The sweep would return %.0f numbers, past the limit of %d. Ask for fewer runs, outputs or samples.",
			numbers, m.Limits.Numbers)
	}
	set, err := equations.Compile(ctx, m, equations.Options{Tunable: tunable})
	if err != nil {
		return nil, err
	}
	if err := s.compile(ctx, set); err != nil {
		return nil, err
	}

	result := &SweepResult{Runs: make([]SweepRun, runs)}
	var first sync.Once
	parallel.For(ctx, runs, func(i int) {
		run := &result.Runs[i]
		*run = SweepRun{Parameters: map[string]float64{}, Status: "ok", Outputs: map[string]Outcome{}}
		values := make([]float64, len(axes))
		for k, axis := range slices.Backward(axes) {
			values[k], i = axis[i%len(axis)], i/len(axis)
			run.Parameters[plan.Axes[k].String()] = values[k]
		}
		r, err := s.Run(ctx, values)
		if err != nil {
			run.Status, run.Error = "error", err.Error()
			return
		}
		for k, name := range r.Names {
			run.Outputs[name] = reduce(plan.Reduce, r.Time, r.Values[k])
		}
		run.Warnings = without(r.Warnings, set.Warnings())
		if plan.Reduce == "timeseries" {
			first.Do(func() { result.Time = r.Time })
		}
	})
	if err := bondgraph.Interrupted(ctx, "sweeping"); err != nil {
		return nil, err
	}
	result.Warnings = set.Warnings()
	return result, nil
}

func without(all, known []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return slices.Contains(known, text) })
}

// checkPlan holds a plan from Go to the same rules as one from JSON, and fills in its defaults.
func checkPlan(plan any) error {
	if problems := input.Check(plan); problems != nil {
		kind := bondgraph.Invalid
		if problems[0].Limit {
			kind = bondgraph.PastLimit
		}
		return bondgraph.Errorf(kind, "%s", problems[0])
	}
	input.Fill(plan)
	return nil
}

func (plan SweepPlan) grid() (axes [][]float64, runs int, err error) {
	total := 1.0
	for _, axis := range plan.Axes {
		total *= float64(cmp.Or(len(axis.Values), axis.Range.N))
	}
	if total > float64(plan.MaxRuns) {
		return nil, 0, bondgraph.Errorf(bondgraph.PastLimit, "The sweep has %.15g runs, past its maxRuns of %d. Raise that, or use fewer values.", total, plan.MaxRuns)
	}
	for _, axis := range plan.Axes {
		if axis.Values == nil {
			if axis.Values, err = axis.Range.Values(); err != nil {
				return nil, 0, err
			}
		}
		axes = append(axes, axis.Values)
	}
	return axes, int(total), nil
}

func reduce(how string, t, y []float64) Outcome {
	switch peak := floats.Norm(y, math.Inf(1)); {
	case how == "timeseries":
		return Outcome{Series: y}
	case how == "final":
		return Outcome{Value: y[len(y)-1]}
	case how == "max":
		return Outcome{Value: slices.Max(y)}
	case how == "min":
		return Outcome{Value: slices.Min(y)}
	case how == "absmax" || peak == 0:
		return Outcome{Value: peak}
	default:
		for i := range y {
			if y[i] /= peak; how == "rms" { // scaled, so that no square overflows
				y[i] *= y[i]
			}
		}
		mean := y[0]
		if len(t) > 1 {
			mean = integrate.Trapezoidal(t, y) / (t[len(t)-1] - t[0])
		}
		if how == "rms" {
			mean = math.Sqrt(mean)
		}
		return Outcome{Value: peak * mean}
	}
}
