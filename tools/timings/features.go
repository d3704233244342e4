package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/edit"
	"github.com/coilworks/coilworks/bondgraph/equations"
	"github.com/coilworks/coilworks/bondgraph/equations/units"
	"github.com/coilworks/coilworks/bondgraph/render"
	"github.com/coilworks/coilworks/bondgraph/scene"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/bondgraph/sim/export"
	"github.com/coilworks/coilworks/excoil/chart"
	"github.com/coilworks/coilworks/excoil/design"
	"github.com/coilworks/coilworks/excoil/dynamic"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/excoil/properties"
)

// A feature is one thing that the product does, by its name on each interface.
type feature struct {
	tool    string // empty if only the command and the library have it
	command string // the subcommand and its flags; by default "call" and the tool
	library func(request) (call, error)
}

// A call does the work once, and fails unless the work was done.
type call func(context.Context) error

// typed decodes the arguments ahead of the timing, since a Go program holds them as values.
func typed[In any](f func(ctx context.Context, in In, csv string) error) func(request) (call, error) {
	return func(r request) (call, error) {
		var in In
		err := json.Unmarshal(r.arguments, &in, json.RejectUnknownMembers(true))
		return func(ctx context.Context) error { return f(ctx, in, r.csv) }, err
	}
}

func tool[In any](name string, f func(context.Context, In) error) feature {
	return feature{tool: name, library: typed(func(ctx context.Context, in In, _ string) error { return f(ctx, in) })}
}

type withDocument[In any] struct {
	BGIF jsontext.Value `json:"bgif"`
	Rest In             `json:",embed"`
}

func documentTool[In any](name string, f func(context.Context, *bondgraph.Document, In) error) feature {
	return tool(name, func(ctx context.Context, in withDocument[In]) error {
		d, err := bondgraph.Parse(in.BGIF, bondgraph.Limits{})
		if err != nil {
			return err
		}
		return f(ctx, d, in.Rest)
	})
}

func modelTool[In any](name string, f func(context.Context, *bondgraph.Model, In) error) feature {
	return tool(name, func(ctx context.Context, in withDocument[In]) error {
		m, err := bondgraph.Load(in.BGIF, bondgraph.Limits{})
		if err != nil {
			return err
		}
		return f(ctx, m, in.Rest)
	})
}

type withScene[In any] struct {
	scene.Source
	Rest In `json:",embed"`
}

func sceneTool[In any](name string, f func(context.Context, scene.Bundle, In) error) feature {
	return tool(name, func(ctx context.Context, in withScene[In]) error {
		b, err := in.Load(bondgraph.Limits{})
		if err != nil {
			return err
		}
		return f(ctx, b, in.Rest)
	})
}

func errorOf[T any](_ T, err error) error { return err }

// unless is the error of a call that returned, but without what was asked for.
func unless(done bool, format string, args ...any) error {
	if done {
		return nil
	}
	return fmt.Errorf(format, args...)
}

var (
	usageRules = feature{tool: "excoil_usage_rules"}
	calculate  = feature{"excoil_calculate", "calc", typed(func(ctx context.Context, c design.Case, _ string) error {
		return errorOf(modules.Calculate(ctx, c.Module, c.Inputs))
	})}
	lookUp = tool("excoil_properties", func(_ context.Context, q properties.Query) error {
		return errorOf(properties.Lookup(q))
	})
	selectCoils = tool("excoil_select", func(ctx context.Context, s design.Selection) error {
		list, err := design.Select(ctx, s)
		if err != nil {
			return err
		}
		return unless(len(list.Candidates) > 0, "no coil passed")
	})
	searchCircuits = tool("excoil_optimize_circuits", func(ctx context.Context, s design.CircuitSearch) error {
		return errorOf(design.OptimizeCircuits(ctx, s))
	})
	batch = tool("excoil_batch", func(ctx context.Context, in struct {
		design.Case
		Columns map[string][]any `json:"columns"`
		Outputs []string         `json:"outputs"`
	}) error {
		table, err := design.RunBatch(ctx, design.Batch{Case: in.Case, Columns: in.Columns, Outputs: in.Outputs})
		if err != nil {
			return err
		}
		return unless(len(table.Errors) == 0, "rows failed: %.200v", table.Errors)
	})
	batchCSV = feature{command: "batch", library: typed(func(ctx context.Context, c design.Case, csv string) error {
		tally, err := design.StreamCSV(ctx, design.Stream{Case: c}, strings.NewReader(csv), io.Discard)
		return errors.Join(err, unless(tally.Failed == 0, "rows failed: %v", tally.FirstError))
	})}
	calibrate = feature{command: "calibrate", library: typed(func(ctx context.Context, c design.Case, csv string) error {
		points, _, err := design.ReadTestPoints(c, strings.NewReader(csv), design.Point)
		if err != nil {
			return err
		}
		return errorOf(design.Calibrate(ctx, design.Calibration{Case: c, Points: points}))
	})}
	picture = tool("excoil_plot", func(ctx context.Context, in struct {
		design.Case
		chart.Options
	}) error {
		coil, err := chart.Rate(ctx, in.Case)
		if err != nil {
			return err
		}
		return errorOf(coil.Draw(in.Options))
	})
	dataSheet = feature{command: "report"}
	toGraph   = tool("excoil_to_bgif", func(ctx context.Context, r dynamic.Request) error {
		return errorOf(dynamic.ToBGIF(ctx, r))
	})
)

type linearization struct {
	Inputs  []sim.Input `json:"inputs"`
	Outputs []string    `json:"outputs"`
}

func (l linearization) plan() sim.Linearization {
	return sim.Linearization{Inputs: l.Inputs, Outputs: l.Outputs}
}

var (
	simulate = modelTool("simulate", func(ctx context.Context, m *bondgraph.Model, in struct {
		Config bondgraph.Config `json:"config"`
	}) error {
		return errorOf(sim.Simulate(ctx, m, in.Config))
	})
	simulateCSV = feature{command: "simulate --end 10 --step 0.1"}
	plotRun     = feature{tool: "plot_simulation"}
	sweep       = modelTool("parameter_sweep", func(ctx context.Context, m *bondgraph.Model, plan sim.SweepPlan) error {
		result, err := sim.Sweep(ctx, m, plan)
		if err != nil {
			return err
		}
		return unless(!slices.ContainsFunc(result.Runs, func(r sim.SweepRun) bool { return r.Status != "ok" }), "a run failed")
	})
	fit = modelTool("fit_parameters", func(ctx context.Context, m *bondgraph.Model, plan sim.FitPlan) error {
		result, err := sim.Fit(ctx, m, plan)
		if err != nil {
			return err
		}
		return unless(result.Converged, "the fit did not converge")
	})
	linearize = modelTool("linearize", func(ctx context.Context, m *bondgraph.Model, l linearization) error {
		return errorOf(sim.Linearize(ctx, m, l.plan()))
	})
	frequencyResponse = modelTool("analyze_frequency", func(ctx context.Context, m *bondgraph.Model, l linearization) error {
		return errorOf(sim.AnalyzeFrequency(ctx, m, l.plan(), nil))
	})
	causality = modelTool("analyze_causality", func(ctx context.Context, m *bondgraph.Model, _ struct{}) error {
		report, err := equations.Analyze(ctx, m)
		if err != nil {
			return err
		}
		return unless(report.WellPosed, "ill-posed: %v", report.Problems)
	})
	checkUnits = modelTool("check_units", func(_ context.Context, m *bondgraph.Model, _ struct{}) error {
		return unless(units.Check(m, false).OK, "the units do not fit")
	})
	exportEquations = modelTool("export_equations", func(ctx context.Context, m *bondgraph.Model, in struct {
		Form string `json:"form"`
	}) error {
		switch in.Form {
		case "modelica":
			return errorOf(export.Modelica(ctx, m, ""))
		case "ode":
			return errorOf(export.ODE(ctx, m, ""))
		}
		return errorOf(export.DAE(ctx, m, ""))
	})
	applyEdits = documentTool("apply_edits", func(ctx context.Context, d *bondgraph.Document, in struct {
		Edits []jsontext.Value `json:"edits"`
	}) error {
		edits, err := edit.Parse(in.Edits)
		if err != nil {
			return err
		}
		return errorOf(edit.Apply(ctx, d, bondgraph.Limits{}, edits...))
	})
	draw = documentTool("render_svg", func(ctx context.Context, d *bondgraph.Document, o render.Options) error {
		return errorOf(render.SVG(ctx, d, o, bondgraph.Limits{}))
	})
	editScene = sceneTool("edit_scene", func(_ context.Context, b scene.Bundle, in struct {
		Ops []scene.Op `json:"ops"`
	}) error {
		failed := slices.ContainsFunc(b.Scene.Edit(in.Ops...), func(o scene.Outcome) bool { return !o.OK })
		return unless(!failed && b.Scene.Validate().Valid, "an operation failed")
	})
	exportScene = sceneTool("export_scene", func(_ context.Context, b scene.Bundle, in struct {
		Format scene.Format `json:"format"`
	}) error {
		return errorOf(b.Scene.Export(in.Format))
	})
	previewScene = sceneTool("preview_scene", func(_ context.Context, b scene.Bundle, v scene.View) error {
		return errorOf(b.Scene.Preview(nil, v))
	})
	animateScene = sceneTool("animate_scene", func(ctx context.Context, b scene.Bundle, p scene.Playback) error {
		return errorOf(b.Scene.Animate(ctx, b.Model, p, bondgraph.Limits{}))
	})
)
