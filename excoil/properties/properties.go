// Package properties answers questions about the fluids that coils are rated
// with: a state of a refrigerant, steam, a liquid or moist air, and the
// catalogue of refrigerants.
//
// It checks its input and refuses a state outside the data. A solver's inner
// loop uses packages fluid and refrigerant directly.
package properties

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/fault"
	"github.com/coilworks/coilworks/excoil/refrigerant"
	"github.com/coilworks/coilworks/internal/input"
)

// The fluids besides the refrigerants.
const (
	Steam  = "steam"
	Liquid = "liquid"
	Air    = "air"
)

// Query fixes one state of one fluid.
type Query struct {
	Fluid string `json:"fluid" check:"required" doc:"A refrigerant's name, steam, liquid (water or a glycol brine) or air. A refrigerant or steam takes P_Pa with one of T_C, h_J_kg and x, or T_C with x. A liquid takes T_C and the glycol fields. Air takes P_Pa, T_C and one measure of humidity."`

	P float64  `json:"P_Pa,omitzero" check:"gt=0" doc:"Absolute pressure."`
	T *float64 `json:"T_C,omitzero" doc:"Temperature; the dry bulb of air."`
	H *float64 `json:"h_J_kg,omitzero" doc:"Enthalpy: on the IIR reference for a refrigerant, and from the triple point for steam."`
	X *float64 `json:"x,omitzero" check:"min=0,max=1" doc:"Vapour's share of the mass: 0 is the bubble point and 1 the dew point."`

	excoil.Glycol

	RH  *float64 `json:"RH,omitzero" check:"atmost=humidity,min=0,max=1" doc:"Relative humidity of air as a fraction, 0 to 1."`
	Twb *float64 `json:"Twb_C,omitzero" check:"atmost=humidity,min=-100" doc:"Wet bulb of air."`
	Tdp *float64 `json:"Tdp_C,omitzero" check:"atmost=humidity,min=-100" doc:"Dew point of air; the frost point below 0 °C."`
	W   *float64 `json:"W_kg_kg,omitzero" check:"atmost=humidity,min=0" doc:"Humidity ratio of air: water per dry air."`
}

// State is the answer to a [Query]. Fields that do not apply are left out.
type State struct {
	Fluid string  `json:"fluid"`
	Phase Phase   `json:"phase,omitzero"`
	T     float64 `json:"T_C"`
	P     float64 `json:"P_Pa,omitzero"`
	// H is per kg of dry air for air. For air and liquids it is zero at 0 °C.
	H float64 `json:"h_J_kg"`
	// Density of two phases is that of a homogeneous mixture, which has no Cp,
	// Viscosity or Conductivity. For air, Density and Cp are per kg of moist air.
	Density      float64 `json:"rho_kg_m3"`
	Cp           float64 `json:"cp_J_kgK,omitzero"`
	Viscosity    float64 `json:"mu_Pa_s,omitzero"`
	Conductivity float64 `json:"k_W_mK,omitzero"`

	// X is given from the bubble point to the dew point, and Sigma at the bubble point.
	X     *float64 `json:"x,omitzero"`
	Sigma float64  `json:"sigma_N_m,omitzero"`
	// TBubble and TDew are those at P, below the critical pressure.
	TBubble *float64 `json:"T_bubble_C,omitzero"`
	TDew    *float64 `json:"T_dew_C,omitzero"`

	TFreeze *float64 `json:"T_freeze_C,omitzero"`
	// GlycolMassPercent is the content by mass, whatever the query's basis.
	GlycolMassPercent float64 `json:"glycol_mass_pct,omitzero"`

	*Humidity
}

// Phase says where a refrigerant or steam lies relative to its saturation dome.
type Phase string

// The phases.
const (
	Subcooled     Phase = "liquid"
	TwoPhase      Phase = "two_phase"
	Superheated   Phase = "vapor"
	Supercritical Phase = "supercritical"
)

// Lookup returns the state that q fixes. Its errors are of type [*excoil.Error].
func Lookup(q Query) (*State, error) {
	problems := input.Check(&q)
	var find func() (*State, error)
	switch strings.ToLower(strings.TrimSpace(q.Fluid)) {
	case Air:
		problems, find = input.Merge(problems, q.checkAir()), q.air
	case Liquid:
		problems, find = input.Merge(problems, q.checkLiquid()), q.liquid
	default:
		table, err := tableOf(q.Fluid)
		if err != nil {
			message := fmt.Sprintf("%v. The other fluids are %s, %s (water and glycol brines) and %s", err, Steam, Liquid, Air)
			problems = input.Merge(problems, []input.Problem{{Field: "fluid", Message: message}})
			break
		}
		problems = input.Merge(problems, q.checkBoiling())
		find = func() (*State, error) { return q.boiling(table) }
	}
	if problems != nil {
		return nil, fault.Of(problems).Err()
	}
	return find()
}

func tableOf(name string) (*fluid.Table, error) {
	if strings.EqualFold(strings.TrimSpace(name), Steam) {
		return fluid.Steam(), nil
	}
	r, err := refrigerant.Lookup(name)
	if err != nil {
		return nil, err
	}
	return r.Table(), nil
}

// given lists the fields of the query that are set, beside the fluid.
func (q *Query) given() (names []string) {
	for _, f := range []struct {
		name string
		set  bool
	}{
		{"P_Pa", q.P != 0}, {"T_C", q.T != nil}, {"h_J_kg", q.H != nil}, {"x", q.X != nil},
		{"glycol_pct", q.Percent != nil && *q.Percent != 0}, {"glycol_type", q.Type != ""}, {"glycol_basis", q.Basis != ""},
		{"RH", q.RH != nil}, {"Twb_C", q.Twb != nil}, {"Tdp_C", q.Tdp != nil}, {"W_kg_kg", q.W != nil},
	} {
		if f.set {
			names = append(names, f.name)
		}
	}
	return names
}

// takes holds the query to the fields that its fluid needs and allows.
func (q *Query) takes(required []string, optional ...string) (problems []input.Problem) {
	given := q.given()
	for _, name := range required {
		if !slices.Contains(given, name) {
			problems = append(problems, input.Problem{Field: name, Message: "is required for " + q.Fluid})
		}
	}
	for _, name := range given {
		if !slices.Contains(required, name) && !slices.Contains(optional, name) {
			problems = append(problems, input.Problem{Field: name, Message: "does not apply to " + q.Fluid})
		}
	}
	return problems
}

func (s *State) setPhase(from fluid.State) {
	s.T, s.Density, s.Cp, s.Viscosity, s.Conductivity = from.T, from.Density, from.Cp, from.Viscosity, from.Conductivity
}
