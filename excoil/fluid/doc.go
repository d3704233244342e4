// Package fluid gives the properties of moist air, water, glycol brines and
// steam, and holds the [Table] type that refrigerants share with steam.
//
// Temperatures are in °C and everything else is SI. Pressures are absolute.
//
// A state is looked up by enthalpy, because that is what a heat balance
// advances. Look-ups take nanoseconds, allocate nothing and are safe in
// parallel. They are continuous, also past the end of the data, so that an
// iteration may stray there and come back. The result is then marked as not ok,
// and is no estimate of the real fluid: refuse a final answer that rests on it.
package fluid

// State is one phase of a fluid.
type State struct {
	T            float64 // °C
	Density      float64 // kg/m³
	Cp           float64 // J/(kg·K)
	Viscosity    float64 // Pa·s
	Conductivity float64 // W/(m·K)
}

// Prandtl is the phase's Prandtl number.
func (s *State) Prandtl() float64 { return s.Cp * s.Viscosity / s.Conductivity }

// ZeroCelsius is 0 °C in kelvin.
const ZeroCelsius = 273.15
