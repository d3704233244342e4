package scene

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/expr"
	"github.com/coilworks/coilworks/bondgraph/internal/authoring"
	"github.com/coilworks/coilworks/bondgraph/internal/svg"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/internal/input"
)

// MaxDrawn is the most solids that an animation may draw, over all its frames.
const MaxDrawn = 40_000

// Playback says how to simulate and show a motion.
type Playback struct {
	Config   bondgraph.Config `json:"config,omitzero" doc:"Overrides of the model's own simulation settings. Its outputs are not used."`
	Frames   int              `json:"frames,omitzero" check:"min=2,limit=1000" default:"60" doc:"Pictures in the animation, spread evenly over the samples."`
	Duration float64          `json:"duration,omitzero" check:"min=0.1,max=3600" default:"4" doc:"Seconds that the animation takes before it repeats."`
	View
}

// An Animation is the motion of a scene.
type Animation struct {
	Time     []float64            `json:"time"` // of each sample, in s
	Joints   map[string][]float64 `json:"joints" doc:"The value of each driven joint at each time, in rad or m."`
	SVG      string               `json:"svg" doc:"Plays by itself, without a script. Where it cannot, it shows the first frame."`
	Warnings []string             `json:"warnings"`
}

// Animate simulates a model and moves each joint by its variable. The model may
// be nil if the variables need nothing but t.
func (s *Scene) Animate(ctx context.Context, model *bondgraph.Document, p Playback, limits bondgraph.Limits) (*Animation, error) {
	if problems := input.Check(&p); problems != nil {
		return nil, authoring.Invalid("%s", problems[0])
	}
	input.Fill(&p)
	if count := s.solidCount(); p.Frames*count > MaxDrawn {
		return nil, bondgraph.Errorf(bondgraph.PastLimit, "%d frames of %d solids are past the limit of %d in all. Ask for fewer frames.", p.Frames, count, MaxDrawn)
	}
	if err := s.sound(); err != nil {
		return nil, err
	}
	m, outputs, err := s.drivenBy(model, limits)
	if err != nil {
		return nil, err
	}
	p.Config.Outputs = slices.DeleteFunc(slices.Clone(outputs), func(name string) bool { return name == "" })
	run, err := sim.Simulate(ctx, m, p.Config)
	if err != nil {
		return nil, err
	}

	samples := make([]int, min(p.Frames, len(run.Time)))
	for i := range samples {
		samples[i] = int(math.Round(float64(i*(len(run.Time)-1)) / float64(max(1, len(samples)-1))))
	}
	a, series := &Animation{Time: run.Time, Joints: map[string][]float64{}}, make([][]float64, len(s.Bodies))
	var warnings notes
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if outputs[i] == "" {
			if b.moves() {
				warnings.add("Joint %.80q has no variable, and does not move.", b.jointName())
			}
			continue
		}
		series[i] = run.Series(outputs[i])
		if a.Joints[b.jointName()] = series[i]; !bounded(series[i]...) {
			return nil, bondgraph.Errorf(bondgraph.RunFailed, "Joint %.80q moves beyond %g, and cannot be drawn.", b.jointName(), largest)
		}
		b.watch(series[i], samples, &warnings)
	}
	a.Warnings = slices.Concat(run.Warnings, warnings.list())
	a.SVG, err = s.film(ctx, run.Time, series, samples, p)
	return a, err
}

// drivenBy adds each joint's value to a copy of the model, as a signal or, if it
// is integrated, as a state under the solver's error control. It returns their names by body.
func (s *Scene) drivenBy(model *bondgraph.Document, limits bondgraph.Limits) (*bondgraph.Model, []string, error) {
	d := bondgraph.Document{Version: bondgraph.Version}
	if model != nil {
		d = *model
	}
	own, err := d.Flatten(limits)
	if err != nil {
		return nil, nil, err
	}
	taken := names{}
	for i := range own.Symbols {
		taken[own.Symbols[i].Name] = 1
	}
	root := *d.Root()
	root.Signals, root.States = slices.Clip(root.Signals), slices.Clip(root.States)
	outputs := make([]string, len(s.Bodies))
	for i, b := range s.Bodies {
		if !b.moves() || b.Variable == "" {
			continue
		}
		if outputs[i] = b.jointName(); !expr.IsName(outputs[i]) {
			outputs[i] = "joint"
		}
		outputs[i] = taken.fresh(outputs[i] + "_value")
		value, _ := jsontext.AppendQuote(nil, b.Variable) // it is valid UTF-8
		if b.Integrate {
			root.States = append(root.States, bondgraph.State{Name: outputs[i], Der: value})
		} else {
			root.Signals = append(root.Signals, bondgraph.Param{Key: outputs[i], Value: value})
		}
	}
	if slices.Max(append(outputs, "")) == "" {
		return nil, nil, authoring.Invalid(`No moving joint has a variable. Patch one into a body with edit_scene: a variable of the model, such as "q_C1", or an expression, such as "sin(t)".`)
	}
	d.Systems = []bondgraph.System{root}
	m, err := d.Flatten(limits)
	if err != nil && model == nil {
		err = authoring.Invalid("%v The scene has no model: give a bgif beside it.", err)
	}
	return m, outputs, err
}

// watch warns of a motion that the limits forbid, or that the frames cannot show.
func (b *Body) watch(values []float64, samples []int, warnings *notes) {
	if low, high := slices.Min(values), slices.Max(values); b.Limit != nil && (low < b.Limit.Lower || high > b.Limit.Upper) {
		warnings.add("Joint %.80q runs from %.4g to %.4g %s, past its limits. They do not act on the model.", b.jointName(), low, high, b.unit())
	}
	leap := 0.0
	for i := 1; i < len(samples); i++ {
		leap = max(leap, math.Abs(values[samples[i]]-values[samples[i-1]]))
	}
	if b.JointType == Revolute && leap > math.Pi {
		warnings.add("Joint %.80q turns up to %.3g rad between two frames, so it may seem to slow or reverse. Shorten the run, or ask for more frames.", b.jointName(), leap)
	}
}

// film draws a frame for each sample, and has SMIL show them in turn.
func (s *Scene) film(ctx context.Context, times []float64, series [][]float64, samples []int, playback Playback) (string, error) {
	t, values, frames := s.tree(), make([]float64, len(s.Bodies)), make([][]solid, len(samples))
	for f, sample := range samples {
		for i := range values {
			if values[i] = s.Bodies[i].Home; series[i] != nil {
				values[i] = series[i][sample]
			}
		}
		frames[f] = s.solids(s.poses(t, values))
	}
	p, err := newPicture(s, playback.View, frames)
	if err != nil {
		return "", err
	}
	drawings, uses := make([][]svg.Markup, len(frames)), map[svg.Markup]int{}
	for f, solids := range frames {
		if err := bondgraph.Interrupted(ctx, "drawing the animation"); err != nil {
			return "", err
		}
		for _, solid := range backToFront(solids, &p.camera) {
			var w svg.Writer
			solid.paint(&w, &p.camera)
			drawings[f] = append(drawings[f], w.Markup())
			uses[w.Markup()]++
		}
	}
	ids := map[svg.Markup]string{} // of what stands still, and so is written once
	share := func(f int) string { return strconv.FormatFloat(float64(f)/float64(len(frames)), 'g', 5, 64) }
	for f, frame := range drawings {
		display := "none"
		if f == 0 {
			display = "inline"
		}
		p.Put(`<g class="frame" display="?"><animate attributeName="display" values="none;inline;none" keyTimes="0;?;?" calcMode="discrete" dur="?s" repeatCount="indefinite"/>`,
			display, share(f), share(f+1), playback.Duration)
		for _, drawing := range frame {
			switch {
			case ids[drawing] != "":
				p.Put(`<use href="#?"/>`, ids[drawing])
			case uses[drawing] > 1:
				ids[drawing] = svg.ID(drawing)
				p.Put(`<g id="?">?</g>`, ids[drawing], drawing)
			default:
				p.Put("?", drawing)
			}
		}
		p.Put(`<text x="?" y="28" text-anchor="end" fill="?">?</text></g>`+"\n", p.Width-sideMargin, p.Faint, fmt.Sprintf("t = %.4g s", times[samples[f]]))
	}
	return p.finish(nil), nil
}
