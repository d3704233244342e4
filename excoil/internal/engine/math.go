package engine

import (
	"math"
	"slices"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

var infinity = math.Inf(1)

func ifElse[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// effectiveness is 1 − e^−ntu.
func effectiveness(ntu float64) float64 { return ntu * meanDecay(ntu) }

// meanDecay is (1 − e^−z)/z, the mean of e^−x from 0 to z.
func meanDecay(z float64) float64 {
	if z > 0.1 {
		return (1 - fastmath.Exp(-z)) / z
	}
	z2 := z * z
	return (1 - z/2) + z2*((1./6-z*(1./24))+z2*((1./120-z*(1./720))+z2*(1./5040)))
}

// resize returns a slice of n zeros, in the memory of s where it fits.
func resize[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
