package lti

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"sort"
)

// NoGain is the magnitude in dB that stands for a gain of zero.
const NoGain = -6000

// A Bode is a frequency response.
type Bode struct {
	Decibels []float64
	// Degrees is continuous from the lowest frequencies up, however few are asked for.
	Degrees []float64
	// Gain and Phase are the smallest margins, in dB and degrees, of the loop
	// closed by negative unit feedback; nil where there is no crossover.
	Gain, Phase *Margin
}

// A Margin is a distance from instability, and the frequency at which it is found.
type Margin struct{ Value, Frequency float64 }

// Band returns the frequencies of the slowest and the fastest pole off the origin, or 1 without any.
func Band(poles []complex128) (low, high float64) {
	i := slices.IndexFunc(poles, func(p complex128) bool { return p != 0 })
	if i < 0 {
		return 1, 1
	}
	return cmplx.Abs(poles[i]), cmplx.Abs(poles[len(poles)-1])
}

// Bode evaluates the response at the frequencies, in rad/s, none of which may be one of the poles.
func (t *Transfer) Bode(ctx context.Context, poles []complex128, frequencies []float64) (Bode, error) {
	curve, err := t.trace(ctx, t.grid(poles, frequencies))
	if err != nil {
		return Bode{}, err
	}
	var bode Bode
	for _, w := range frequencies {
		if err := ctx.Err(); err != nil {
			return Bode{}, err
		}
		i := sort.Search(len(curve)-1, func(i int) bool { return curve[i].w >= w })
		p := newPoint(w, t.At(complex(0, w)), curve[i].degrees)
		bode.Decibels, bode.Degrees = append(bode.Decibels, p.decibels), append(bode.Degrees, p.degrees)
	}
	bode.Gain, bode.Phase = t.margins(ctx, curve)
	return bode, ctx.Err()
}

type point struct{ w, decibels, degrees float64 }

// newPoint takes the branch of the phase that is nearest to a known one.
func newPoint(w float64, gain complex128, near float64) point {
	if gain == 0 {
		return point{w, NoGain, 360 * math.Round(near/360)}
	}
	degrees := cmplx.Phase(gain) * 180 / math.Pi
	return point{w, max(20*math.Log10(cmplx.Abs(gain)), NoGain), degrees + 360*math.Round((near-degrees)/360)}
}

// beside evaluates just right of the imaginary axis. There the phase is
// continuous past an undamped pole or zero, and turns as it would with damping.
func (t *Transfer) beside(w, near float64) point {
	return newPoint(w, t.At(complex(1e-9*w, w)), near)
}

// slope is the change of magnitude in dB from w to w·factor.
func (t *Transfer) slope(w, factor float64) float64 {
	return t.beside(w*factor, 0).decibels - t.beside(w, 0).decibels
}

// grid covers the poles, the frequencies asked for and any crossover on the asymptotes.
func (t *Transfer) grid(poles []complex128, frequencies []float64) []float64 {
	low, high := Band(poles)
	low, high = low/1e3, high*1e3
	for i := 0; i < 30 && t.beside(low, 0).decibels <= 0 && t.slope(low, 0.1) > 10; i++ {
		low /= 10
	}
	for i := 0; i < 30 && t.beside(high, 0).decibels >= 0 && t.slope(high, 10) < -10; i++ {
		high *= 10
	}
	for _, w := range frequencies {
		if w > 0 {
			low, high = min(low, w), max(high, w)
		}
	}
	grid := []float64{high}
	for w := low; w < high; w *= 1.25 {
		grid = append(grid, w)
	}
	// A sharp resonance and its antiresonance can hide between two of those.
	for _, p := range poles {
		if width := max(math.Abs(real(p)), 1e-9*imag(p)); width < 0.2*imag(p) {
			grid = append(grid, imag(p)-width, imag(p), imag(p)+width)
		}
	}
	slices.Sort(grid)
	return grid
}

// trace follows the response along the grid, in steps over which the phase turns little.
func (t *Transfer) trace(ctx context.Context, grid []float64) ([]point, error) {
	// Below every pole the phase is 90° for each 20 dB a decade, and 180° more for a negative gain.
	curve := []point{t.beside(grid[0], 90*math.Round(-t.slope(grid[0], 0.1)/20)+45)}
	spare := 40 * len(grid) // rounding noise has no smooth phase to find
	for _, goal := range grid[1:] {
		for ahead := []float64{goal}; len(ahead) > 0; {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			last := curve[len(curve)-1]
			next := t.beside(ahead[len(ahead)-1], last.degrees)
			if math.Abs(next.degrees-last.degrees) > 30 && next.w > last.w*(1+1e-11) && spare > 0 {
				ahead, spare = append(ahead, (last.w+next.w)/2), spare-1
			} else {
				ahead, curve = ahead[:len(ahead)-1], append(curve, next)
			}
		}
	}
	return curve, nil
}

func (t *Transfer) margins(ctx context.Context, curve []point) (gain, phase *Margin) {
	keep := func(smallest **Margin, m Margin) {
		if *smallest == nil || math.Abs(m.Value) < math.Abs((*smallest).Value) {
			*smallest = &m
		}
	}
	amplifies := func(p point) float64 { return math.Copysign(1, p.decibels) }
	turns := func(p point) float64 { return math.Floor((p.degrees + 180) / 360) }

	if first := curve[0]; math.Abs(math.Remainder(first.degrees-180, 360)) < 10 && math.Abs(t.slope(first.w, 0.1)) < 1 {
		keep(&gain, Margin{-t.beside(first.w/1e3, 0).decibels, 0})
	}
	for i, right := range curve[1:] {
		if ctx.Err() != nil {
			return nil, nil
		}
		left := curve[i]
		if amplifies(left) != amplifies(right) && max(math.Abs(left.decibels), math.Abs(right.decibels)) > 1e-9 {
			p := t.bisect(left, right, amplifies)
			keep(&phase, Margin{math.Remainder(p.degrees+180, 360), p.w})
		}
		if turns(left) != turns(right) {
			p := t.bisect(left, right, turns)
			keep(&gain, Margin{-p.decibels, p.w})
		}
	}
	return gain, phase
}

// bisect finds where side changes its value between two points.
func (t *Transfer) bisect(left, right point, side func(point) float64) point {
	for right.w > left.w*(1+1e-11) {
		if middle := t.beside((left.w+right.w)/2, left.degrees); side(middle) == side(left) {
			left = middle
		} else {
			right = middle
		}
	}
	return left
}
