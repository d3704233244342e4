// Package numeric holds the two solvers that gonum lacks: an accelerator for
// fixed-point iterations, and a search for the root of a costly function.
package numeric

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// MaxDepth is the longest history that [Anderson] keeps.
const MaxDepth = 24

// Anderson accelerates the iteration x ← g(x). It combines the latest images
// g(x) with the weights that make their residuals cancel best (Walker and Ni,
// SIAM J. Numer. Anal. 49 (2011) 1715).
type Anderson struct {
	depth int
	// The history is a ring of differences between successive images and residuals.
	images, residuals       [MaxDepth][]float64
	lastImage, lastResidual []float64
	stored                  int // differences since the last restart; -1 before the first image
	gram, factor            [MaxDepth][MaxDepth]float64
}

// Reset starts a new iteration, with a history of the given depth.
func (a *Anderson) Reset(depth int) {
	a.depth = min(depth, MaxDepth)
	a.Restart()
}

// Restart forgets the history.
func (a *Anderson) Restart() { a.stored = -1 }

// Next replaces image, which is g(x), by the next x. The residual is g(x) − x, scaled at will.
func (a *Anderson) Next(image, residual []float64) {
	if a.stored++; a.stored > 0 {
		a.record(image, residual)
	}
	a.lastImage = append(a.lastImage[:0], image...)
	a.lastResidual = append(a.lastResidual[:0], residual...)

	var weights [MaxDepth]float64
	kept := min(a.stored, a.depth)
	for i := range kept {
		weights[i] = floats.Dot(a.residuals[i], residual)
	}
	// The ridge keeps the weights under about 16, for a residual that hardly changes while a front travels.
	const ridge = 1e-3
	a.solve(weights[:kept], ridge*floats.Dot(residual, residual))
	for i, weight := range weights[:kept] {
		floats.AddScaled(image, -weight, a.images[i])
	}
}

func (a *Anderson) record(image, residual []float64) {
	slot := (a.stored - 1) % a.depth
	// Memory grows with the iterations that are needed.
	a.images[slot], a.residuals[slot] = append(a.images[slot][:0], image...), append(a.residuals[slot][:0], residual...)
	floats.Sub(a.images[slot], a.lastImage)
	newest := a.residuals[slot]
	floats.Sub(newest, a.lastResidual)
	for i := range min(a.stored, a.depth) {
		dot := floats.Dot(newest, a.residuals[i])
		a.gram[slot][i], a.gram[i][slot] = dot, dot
	}
}

// solve overwrites b with the solution of the normal equations. It eliminates the
// newest differences first, and gives no weight to an older one that they span.
func (a *Anderson) solve(b []float64, ridge float64) {
	const dependent = 1e-9
	var order [MaxDepth]int
	var y [MaxDepth]float64
	l, rank := &a.factor, 0
	for age := range b {
		slot := (a.stored - 1 - age) % a.depth
		pivot, right := a.gram[slot][slot]+ridge, b[slot]
		for j := range rank {
			sum := a.gram[slot][order[j]]
			for k := range j {
				sum -= l[rank][k] * l[j][k]
			}
			sum *= l[j][j]
			l[rank][j] = sum
			pivot -= sum * sum
			right -= sum * y[j]
		}
		if pivot > dependent*a.gram[slot][slot] {
			l[rank][rank] = 1 / math.Sqrt(pivot)
			order[rank], y[rank] = slot, right*l[rank][rank]
			rank++
		}
	}
	clear(b)
	for i := rank - 1; i >= 0; i-- {
		for j := i + 1; j < rank; j++ {
			y[i] -= l[j][i] * y[j]
		}
		y[i] *= l[i][i]
		b[order[i]] = y[i]
	}
}
