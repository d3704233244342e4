package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/sim"
)

// againstCVODE times the solver beside SUNDIALS CVODE on one core, at equal achieved error.
func againstCVODE(ctx context.Context, r *rig, o options, report func(table)) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	peer, err := runCVODE(ctx, r, o.sundials)
	if err != nil {
		return err
	}
	t := table{name: "cvode", header: []string{"Model", "States", "CVODE", "Coilworks", "Speed-up", "Methods"}, lastIsText: true}
	product := 1.0
	for _, build := range problems {
		p := build()
		data, err := os.ReadFile(r.path(p.name + ".f64"))
		if err != nil {
			return err
		}
		reference := make([]float64, len(data)/8)
		if _, err := binary.Decode(data, binary.NativeEndian, reference); err != nil {
			return err
		}
		s, err := p.loosest(ctx, reference)
		if err != nil {
			return fmt.Errorf("%s: %w", p.title, err)
		}
		p.Elements, p.Bonds = nil, nil // which the collector would scan while the run is timed
		var last *sim.Result
		c, err := measure(ctx, func(ctx context.Context) (err error) {
			last, err = s.Run(ctx, nil)
			return err
		}, ownClock, 400*time.Millisecond)
		if err != nil {
			return fmt.Errorf("%s: %w", p.title, err)
		}
		product *= peer[p.name] / c.cpu
		t.add(p.title, english.Sprint(len(p.states)), seconds(peer[p.name]), seconds(c.cpu), ratio(peer[p.name]/c.cpu), strings.Join(last.Meta.Methods, ", "))
	}
	t.add("Geometric mean", "", "", "", ratio(math.Pow(product, 1/float64(len(problems)))))
	report(t)
	return nil
}

// runCVODE returns the peer's CPU seconds by model, and leaves its reference solutions in the rig's folder.
func runCVODE(ctx context.Context, r *rig, prefix string) (map[string]float64, error) {
	if _, err := execute(ctx, "gcc", "-O3", "-march=native", "tools/timings/cvode/bench.c", "-o", r.path("cvode"),
		"-I"+prefix+"/include", "-I"+prefix+"/include/suitesparse", "-L"+prefix+"/lib", "-Wl,-rpath,"+prefix+"/lib",
		"-lsundials_cvode", "-lsundials_sunlinsolklu", "-lsundials_core", "-lm"); err != nil {
		return nil, err
	}
	lines, err := execute(ctx, r.path("cvode"), r.folder)
	if err != nil {
		return nil, err
	}
	times := map[string]float64{}
	for line := range strings.Lines(string(lines)) {
		var name string
		var microseconds float64
		if _, err := fmt.Sscan(line, &name, &microseconds); err != nil {
			return nil, err
		}
		times[name] = microseconds / 1e6
	}
	return times, nil
}

func (p *problem) compile(ctx context.Context) (*equations.Set, error) {
	text, err := json.Marshal(p.document())
	if err != nil {
		return nil, err
	}
	m, err := bondgraph.Load(text, bondgraph.Limits{})
	if err != nil {
		return nil, err
	}
	return equations.Compile(ctx, m, equations.Options{})
}

// loosest follows the peer's rule: the loosest tolerance, in quarter decades, at which it and the next both meet the error.
func (p *problem) loosest(ctx context.Context, reference []float64) (*sim.Simulator, error) {
	set, err := p.compile(ctx)
	if err != nil {
		return nil, err
	}
	var looser *sim.Simulator
	for exponent := 3.0; exponent < 12; exponent += 0.25 {
		s, err := sim.New(ctx, set, sim.Config{EndTime: &p.end, StepSize: new(p.end / float64(p.intervals)), Tolerance: new(math.Pow(10, -exponent)), Outputs: p.states})
		if err != nil {
			return nil, err
		}
		switch result, err := s.Run(ctx, nil); {
		case err != nil || worstError(result, reference) > 1e-5:
			looser = nil
		case looser == nil:
			looser = s
		default:
			return looser, nil
		}
	}
	return nil, errors.New("no tolerance meets the error")
}

func worstError(r *sim.Result, reference []float64) (worst float64) {
	for i, series := range r.Values {
		peak, deviation := 0.0, 0.0
		for k, value := range series {
			want := reference[k*len(r.Values)+i]
			peak, deviation = max(peak, math.Abs(want)), max(deviation, math.Abs(value-want))
		}
		worst = max(worst, deviation/peak)
	}
	return worst
}
