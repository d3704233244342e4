package fluid

import (
	"math"

	"github.com/coilworks/coilworks/excoil/internal/fastmath"
)

// cell splits x, which lies in [0, cells] or is NaN, into a valid index and the distance past it.
func cell(x float64, cells int) (index int, past float64) {
	index = int(x)
	if uint(index) >= uint(cells) {
		index = cells - 1
	}
	return index, x - float64(index)
}

// cubic holds a polynomial's coefficients, constant first.
type cubic [4]float64

func (c *cubic) at(x float64) float64 {
	return (c[0] + c[1]*x) + (c[2]+c[3]*x)*(x*x)
}

func (c *cubic) slope(x float64) float64 {
	return (c[1] + 2*c[2]*x) + 3*c[3]*(x*x)
}

// invert finds the x in [lo, hi] at which a rising f equals y, to a ten-billionth of that interval.
// It is Newton's method kept inside a shrinking bracket, so f's slope need not be exact.
func invert(f func(x float64) (y, slope float64), y, lo, hi, guess float64) float64 {
	tolerance := 1e-10 * (hi - lo)
	x, last := fastmath.Clamp(guess, lo, hi), math.Inf(1)
	for {
		got, slope := f(x)
		step := (y - got) / slope
		if !(math.Abs(step) > tolerance && hi-lo > tolerance) {
			return fastmath.Clamp(x+step, lo, hi)
		}
		if step > 0 {
			lo = x
		} else {
			hi = x
		}
		next := fastmath.Clamp(x+step, lo, hi)
		if math.Abs(step) >= last/2 {
			next = (lo + hi) / 2
		}
		x, last = next, math.Abs(step)
	}
}
