package correlation

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

const (
	gravity = 9.80665 // m/s²
	mm      = 1e3     // per metre
	// trickle stands in for a flow of zero where a formula divides by it.
	trickle = 1e-9
)

func exp(x float64) float64 { return fastmath.Exp(x) }

func ln(x float64) float64 { return fastmath.Log(x) }

func pow(x, y float64) float64 { return fastmath.Pow(x, y) }

func square(x float64) float64 { return x * x }

func cube(x float64) float64 { return x * x * x }

func fourthRoot(x float64) float64 { return math.Sqrt(math.Sqrt(x)) }

// smoothstep rises from 0 at lo to 1 at hi, with no slope at either end.
func smoothstep(x, lo, hi float64) float64 {
	t := fastmath.Clamp((x-lo)/(hi-lo), 0, 1)
	return t * t * (3 - 2*t)
}
