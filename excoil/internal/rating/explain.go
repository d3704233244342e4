package rating

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/engine"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

// explain names the input behind a failure.
func (j *Job) explain(err error) *excoil.Error {
	blame := func(code excoil.Code, field, advice string) *excoil.Error {
		return excoil.Errorf(code, field, "%v; %s", err, advice)
	}
	if explained, ok := errors.AsType[*excoil.Error](err); ok {
		return explained
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return excoil.Stopped(err)
	case errors.Is(err, engine.ErrTooManyCells):
		return blame(excoil.LimitExceeded, "solver.segments", fmt.Sprintf("tubes × segments may be up to %d", engine.MostCells))
	case errors.Is(err, engine.ErrNearCritical):
		lowest, _, _ := j.Supply.Table.SupercriticalRange()
		return blame(excoil.OutOfRange, j.InletField, fmt.Sprintf("the outlet must stay above %.0f Pa: raise the pressure, or use more circuits", lowest))
	case errors.Is(err, engine.ErrPressureLost) && j.Supply.Feed == engine.Trapped:
		return blame(excoil.OutOfRange, j.InletField, "use more circuits, shorter or wider tubes, or a higher pressure")
	case errors.Is(err, engine.ErrPressureLost):
		return blame(excoil.OutOfRange, j.FlowField, "use more circuits, shorter or wider tubes, or less flow")
	case errors.Is(err, engine.ErrTooCold) && j.Supply.Liquid != nil:
		freezing, _ := j.Supply.Liquid.Range()
		return excoil.Errorf(excoil.OutOfRange, j.FlowField, "the liquid would freeze in the tubes, at %.1f °C; use more flow, a warmer supply or more glycol", freezing)
	case errors.Is(err, engine.ErrTooCold), errors.Is(err, engine.ErrTooHot):
		return blame(excoil.OutOfRange, j.FlowField, "use more flow, or a milder air.T_in_C")
	case errors.Is(err, engine.ErrAirBlocked):
		return blame(excoil.OutOfRange, j.airField, "use less air, a larger face, or fewer rows or fins")
	case errors.Is(err, engine.ErrBackflow):
		return blame(excoil.InvalidInput, "circuitry", "remove the connection that short-circuits the others, or turn it round")
	case errors.Is(err, numeric.ErrJump):
		return excoil.Errorf(excoil.NotConverged, cmp.Or(j.Target, j.Outlet, &Goal{Field: j.airField}).Field,
			"lies between two steady states of this coil, and neither meets it; a slightly different value or other circuits may")
	case j.Supply.Feed == engine.Header && len(j.Network.Branches) > 1:
		return blame(excoil.NotConverged, "circuitry", "the flow may not divide stably among these circuits: try equal_flow, other circuits or another "+j.FlowField)
	}
	return blame(excoil.NotConverged, j.FlowField, "try another value, more circuits or fewer rows")
}
