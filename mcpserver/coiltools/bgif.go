package coiltools

import (
	"reflect"

	"github.com/coilworks/coilworks/excoil/dynamic"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
)

// ToBGIF returns the tool excoil_to_bgif alone.
func ToBGIF() mcpserver.Tool {
	return bareTool(mcpserver.Info{
		Name: "excoil_to_bgif",
		Description: "Turns a water or steam coil into a bond-graph component with the thermal mass of its metal and fluid, " +
			"and gives a model that runs it. Its flows and entering temperatures are parameters that take expressions. " +
			"With loop, it also builds a tuned valve loop around a zone, for simulate and analyze_frequency. The bond graphs are always in SI.",
		Calculation: true,
	}, dynamic.ToBGIF).Translated(translator{
		arguments: input.PlanOf(reflect.TypeFor[dynamic.Request]()),
		// In a bond graph, air_T_in_C is a name that expressions use.
		verbatim: []string{"component", "bgif", "analyze_frequency"},
	})
}
