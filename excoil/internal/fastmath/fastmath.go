// Package fastmath holds the arithmetic of properties, correlations and the march.
//
// Each cell of a coil waits for the one before it, and spends nearly half of its time in
// exponentials and logarithms. By table they take a third of the standard ones' latency, and are good to 1e-13.
// Arguments outside the ordinary range go to package math.
package fastmath

import "math"

const (
	tableBits = 8
	tableSize = 1 << tableBits
	mantissa  = 52
)

// powersOfTwo holds the bits of 2^(i/tableSize). logs holds 1/c and ln c for the
// centres c of equal parts of the range 1 to 2.
var powersOfTwo, logs = tables()

type logEntry struct{ inverse, log float64 }

func tables() (powers [tableSize]uint64, logs [tableSize]logEntry) {
	for i := range tableSize {
		powers[i] = math.Float64bits(math.Exp(float64(i) * (math.Ln2 / tableSize)))
		centre := 1 + (float64(i)+0.5)/tableSize
		logs[i] = logEntry{1 / centre, math.Log(centre)}
	}
	return powers, logs
}

// Exp returns e^x.
func Exp(x float64) float64 {
	if !(x > -700 && x < 700) {
		return math.Exp(x)
	}
	// Adding this rounds to a whole number, and leaves it in the low bits.
	const shift = 3 << (mantissa - 1)
	shifted := x*(tableSize/math.Ln2) + shift
	steps := math.Float64bits(shifted)
	r := x - (shifted-shift)*(math.Ln2/tableSize)
	scale := math.Float64frombits(powersOfTwo[steps%tableSize] + steps>>tableBits<<mantissa)
	r2 := r * r
	return scale * ((1 + r) + r2*((0.5+r*(1./6))+r2*(1./24)))
}

// Log returns ln x, with an absolute error under 1e-13.
func Log(x float64) float64 {
	const bias, smallest, infinite = 1023, 1 << mantissa, 0x7ff << mantissa
	bits := math.Float64bits(x)
	if bits-smallest >= infinite-smallest {
		return math.Log(x)
	}
	entry := &logs[bits>>(mantissa-tableBits)%tableSize]
	r := math.Float64frombits(bits&(smallest-1)|bias<<mantissa)*entry.inverse - 1
	r2 := r * r
	return (float64(int(bits>>mantissa)-bias)*math.Ln2 + entry.log + r) + r2*((r*(1./3)-0.5)-r2*0.25)
}

// Pow returns x^y for x ≥ 0 and y ≠ 0.
func Pow(x, y float64) float64 { return Exp(y * Log(x)) }

// Lerp is a at t = 0 and b at t = 1.
func Lerp(a, b, t float64) float64 { return a + t*(b-a) }

// Clamp is min(max(x, lo), hi) without the built-ins' slow care for signed zeros. NaN passes through.
func Clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}
