package engine

import (
	"errors"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
)

// Problem is a coil with both of its flows.
type Problem struct {
	Core     Core
	Network  *circuit.Network
	Air      Air
	Supply   Supply
	Factors  excoil.Factors
	Segments int
	// Leeway, when set, lets a search stop early while it is far from its goal.
	// It gives the misfit that is good enough for a provisional solution.
	Leeway func(*Solution) float64
	Trial  Trial
}

// Air is the entering air.
type Air struct {
	fluid.Atmosphere
	T, W float64
	// MassFlow counts the dry air.
	MassFlow float64
	// Profile gives the relative speeds of equal bands from the top. Nil is even.
	Profile []float64
}

// Supply is what enters the tubes: a Liquid, or the fluid of a Table.
type Supply struct {
	Liquid      *fluid.Liquid
	Table       *fluid.Table
	Hydrocarbon bool

	MassFlow float64
	Enthalpy float64
	// With ByQuality, Quality at the inlet's pressure stands for Enthalpy.
	ByQuality bool
	Quality   float64
	// Pressure holds at the inlet, or with AtOutlet at the outlet.
	Pressure float64
	AtOutlet bool

	Feed Feed
	// Demand, when set, gives the flow from the states at the coil's two ends, within a factor of two of MassFlow.
	Demand func(in, out Point) float64
}

// Feed is the rule that sets the flow of each circuit.
type Feed uint8

// The feeds.
const (
	// Header divides the flow so that all pressure drops agree.
	Header Feed = iota
	// Distributor gives each inlet the same flow.
	Distributor
	// Trapped circuits draw what they condense, and MassFlow is a result.
	Trapped
)

// The ways in which a rating fails, apart from its context.
var (
	ErrNotConverged = errors.New("the solver found no steady state")
	ErrPressureLost = errors.New("the pressure drop is more than the fluid can supply")
	ErrNearCritical = errors.New("the pressure in the tubes falls too near the critical point for the property data")
	ErrTooManyCells = errors.New("the coil has too many segments in all")
	ErrTooCold      = errors.New("the fluid in the tubes gets colder than its property data reach")
	ErrTooHot       = errors.New("the fluid in the tubes gets hotter than its property data reach")
	ErrAirBlocked   = errors.New("the air would lose more than a fifth of its pressure in the coil")
	ErrBackflow     = errors.New("a connection would carry no flow, or flow against its direction")
)
