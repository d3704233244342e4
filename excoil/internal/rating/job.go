// Package rating does all that the coil modules share. It checks a coil and its
// air, runs the searches around the engine, and writes the result.
//
// A module begins a [Job], describes its tube side and any goal, and runs it.
package rating

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/internal/input"
)

// Job is one calculation, from its input to its result.
type Job struct {
	engine.Problem
	Module excoil.Module
	Mode   excoil.Mode
	// Unknown is what SIZING varies, and is empty in the other modes.
	Unknown excoil.Unknown

	// FlowField and InletField are the inputs at fault when the tube side's flow or state cannot be had.
	FlowField, InletField string
	// Outlet, when set, is met by varying the tube-side flow in every rating.
	Outlet *Goal
	// Target is what SIZING meets by varying the Unknown.
	Target *Goal
	// Drive is the Unknown when that is a saturation temperature or a steam pressure.
	Drive *Variable

	coil     excoil.Coil
	airField string
	faults   *fault.List
	// These stay out of the coil, which names a material or a conductivity but never both.
	finConductivity, tubeConductivity float64

	assumptions []excoil.Assumption
	notes       []string
	warnings    []excoil.Warning

	solver     *engine.Solver
	solution   *engine.Solution
	stalls     int
	searches   int
	flowSearch *search
	fanSearch  *search
}

// Begin checks an input against its tags, fills its defaults and resolves its coil.
// The other arguments point into the input, which is the module's own copy.
func Begin(module excoil.Module, in any, coil *excoil.Coil, mode *excoil.Mode, unknown excoil.Unknown) *Job {
	j := &Job{Module: module}
	coil.Geometry.TubePattern = coil.Geometry.TubePattern.Canonical()
	j.faults = fault.Of(input.Check(in))
	defaults := input.Fill(in)
	j.assumptions = make([]excoil.Assumption, len(defaults), len(defaults)+10)
	for i, d := range defaults {
		j.assumptions[i] = excoil.Assumption(d)
	}
	j.coil, j.Mode, j.Factors = *coil, *mode, coil.Factors
	switch {
	case j.Mode == excoil.Sizing && unknown == "":
		j.Unknown = Assume(j, "solve_for", excoil.Rows)
	case j.Mode == excoil.Sizing:
		j.Unknown = unknown
	case unknown != "":
		j.OnlyIn(excoil.Sizing, "solve_for")
	}
	j.resolvePattern()
	j.resolveGeometry()
	j.resolveFrost()
	j.resolveCircuitry()
	j.resolveAir()
	return j
}

// Assume reports a default, and returns it.
func Assume[T any](j *Job, field string, value T) T {
	j.assumptions = append(j.assumptions, excoil.Assumption{Field: field, Value: value})
	return value
}

// Note adds a sentence to the result.
func (j *Job) Note(format string, args ...any) {
	j.notes = append(j.notes, fmt.Sprintf(format, args...))
}

// Warn adds a warning to the result.
func (j *Job) Warn(code, field, format string, args ...any) {
	j.warnings = append(j.warnings, excoil.Warning{Code: code, Field: field, Message: fmt.Sprintf(format, args...)})
}

// Refuse marks a field as invalid, unless it is at fault already.
func (j *Job) Refuse(field, format string, args ...any) {
	j.RefuseAs(excoil.InvalidInput, field, format, args...)
}

// RefuseAs is Refuse with another code.
func (j *Job) RefuseAs(code excoil.Code, field, format string, args ...any) {
	if !slices.ContainsFunc(j.faults.Details, func(f excoil.Detail) bool { return f.Field == field }) {
		j.faults.Add(code, field, format, args...)
	}
}

// OnlyIn refuses a field that belongs to another mode.
func (j *Job) OnlyIn(mode excoil.Mode, field string) {
	if j.Sound("mode") {
		j.Refuse(field, "applies only in mode %s, and the mode is %s", mode, j.Mode)
	}
}

// TubeMaterial is the tubes' metal, and is empty where only its conductivity was given.
func (j *Job) TubeMaterial() excoil.Material { return j.coil.Geometry.TubeMaterial }

// Sound reports that no field starting with one of the prefixes is at fault, so that further checks may rest on them.
func (j *Job) Sound(prefixes ...string) bool {
	for _, f := range j.faults.Details {
		for _, prefix := range prefixes {
			if strings.HasPrefix(f.Field, prefix) {
				return false
			}
		}
	}
	return true
}

// Err returns every fault found so far as one error, or nil.
func (j *Job) Err() error { return j.faults.Err() }
