package properties

import (
	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/given"
	"github.com/coilworks/coilworks/internal/input"
)

func (q *Query) checkLiquid() []input.Problem {
	problems := q.takes([]string{"T_C"}, "P_Pa", "glycol_pct", "glycol_type", "glycol_basis")
	if q.Percent != nil && *q.Percent > 0 && q.Type == "" {
		problems = append(problems, input.Problem{Field: "glycol_type", Message: "is required when glycol_pct is above 0"})
	}
	return problems
}

func (q *Query) liquid() (*State, error) {
	liquid, fraction, err := given.Liquid(q.Glycol)
	if err != nil {
		return nil, excoil.Errorf(excoil.OutOfRange, "glycol_pct", "%v", err)
	}
	s := &State{Fluid: "water", P: q.P, GlycolMassPercent: 100 * fraction}
	if fraction > 0 {
		s.Fluid = q.Type + " glycol"
	} else if boiling, _ := fluid.Steam().BubblePressure(*q.T); q.P != 0 && q.P < boiling {
		return nil, excoil.Errorf(excoil.OutOfRange, "P_Pa", "water at %g °C boils at this pressure; ask for the fluid %s", *q.T, Steam)
	}
	freezing, hottest := liquid.Range()
	if *q.T < freezing || *q.T > hottest {
		return nil, excoil.Errorf(excoil.OutOfRange, "T_C", "must lie between the freezing point of %.2f °C and %g °C, not at %g", freezing, hottest, *q.T)
	}
	s.H = liquid.Enthalpy(*q.T)
	phase, _ := liquid.At(s.H)
	s.setPhase(phase)
	s.T, s.TFreeze = *q.T, &freezing
	return s, nil
}
