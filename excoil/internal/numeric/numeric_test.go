package numeric

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

// Jacobi's iteration for a rod held at 0 and 1 takes over a thousand steps to settle on the straight line.
func TestAndersonSolvesASlowIteration(t *testing.T) {
	const n = 20
	var a Anderson
	a.Reset(MaxDepth)
	x, image, residual := make([]float64, n+2), make([]float64, n), make([]float64, n)
	x[n+1] = 1
	for range 60 {
		for i := range image {
			image[i] = (x[i] + x[i+2]) / 2
		}
		a.Next(image, floats.SubTo(residual, image, x[1:n+1]))
		copy(x[1:], image)
	}
	for i, got := range x {
		assert.InDelta(t, float64(i)/(n+1), got, 1e-6)
	}
}

var errWall = errors.New("no value here")

func root(start float64, f func(float64) float64) (x float64, calls int, err error) {
	s := Search{Lo: -10, Hi: 10, Start: start, Slope: 1, Tolerance: 1e-9, Undefined: func(err error) bool { return errors.Is(err, errWall) }}
	var last float64
	x, err = s.Root(func(x float64) (float64, error) {
		calls, last = calls+1, x
		if math.IsNaN(f(x)) {
			return 0, errWall
		}
		return f(x), nil
	})
	if err == nil && x != last {
		err = errors.New("the root is not the last point tried")
	}
	return x, calls, err
}

func TestSearchEndsOnNoise(t *testing.T) {
	for seed := range uint64(2000) {
		noise := rand.New(rand.NewPCG(seed, 0))
		_, calls, _ := root(0, func(float64) float64 { return noise.NormFloat64() - 1.5 })
		require.Less(t, calls, 500, seed)
	}
}

func TestSearchFindsRoots(t *testing.T) {
	peak := func(x float64) float64 { return 0.01 - (x-2)*(x-2) }
	for name, c := range map[string]struct {
		f           func(float64) float64
		start, want float64
		calls       int
	}{
		"a line":                    {func(x float64) float64 { return x - 3 }, 0, 3, 2},
		"a curve":                   {func(x float64) float64 { return math.Exp(x) - 2 }, 0, math.Ln2, 8},
		"from a plateau":            {func(x float64) float64 { return math.Tanh(5 * (x - 4)) }, -3, 4, 20},
		"before a wall":             {func(x float64) float64 { return 0.5 - math.Sqrt(1-x) }, -5, 0.75, 20},
		"from beyond a wall":        {func(x float64) float64 { return 0.5 - math.Sqrt(1-x) }, 3, 0.75, 20},
		"the rising side of a peak": {peak, -4, 1.9, 60},
		"a peak behind the start":   {peak, 6, 1.9, 60},
	} {
		x, calls, err := root(c.start, c.f)
		require.NoError(t, err, name)
		assert.InDelta(t, c.want, x, 1e-7, name)
		assert.LessOrEqual(t, calls, c.calls, name)
	}
}

func TestSearchReportsTheNearestMiss(t *testing.T) {
	for name, c := range map[string]struct {
		f       func(float64) float64
		nearest float64
		wall    error
	}{
		"at the top":    {func(x float64) float64 { return x - 20 }, 10, nil},
		"at the bottom": {func(x float64) float64 { return x + 20 }, -10, nil},
		"at a peak":     {func(x float64) float64 { return -1 - (x-7)*(x-7) }, 7, nil},
		"at a wall":     {func(x float64) float64 { return -1 - math.Sqrt(2-x) }, 2, errWall},
	} {
		_, _, err := root(0, c.f)
		var miss *MissError
		require.ErrorAs(t, err, &miss, name)
		assert.InDelta(t, c.nearest, miss.Nearest.X, 0.02, name)
		assert.Equal(t, c.wall, miss.Wall, name)
	}
}

func TestSearchRefusesAJump(t *testing.T) {
	_, _, err := root(0, func(x float64) float64 { return math.Copysign(1, x-1.3) })
	assert.ErrorIs(t, err, ErrJump)
}
