package dae

import (
	"math"

	"github.com/coilworks/coilworks/bondgraph/expr"
)

// A modeHistory is what a machine remembers of one switch.
type modeHistory struct {
	flipped float64 // when it last changed
	flips   int     // in quick succession
	slid    bool    // it stopped sliding then
	stray   float64 // how far out of range it was then
	slack   float64 // how far its argument may stray over the edge, after it has slid there
	peak    float64 // of its argument
	bounces int     // times that it was thrown straight back, and did not slide
	alarm   float64 // how far out of range the scan found it
	before  float64 // its argument when the event began
}

const shareLimit = 1 + 1e-10

func (m *Machine) isSliding(i int) bool { return m.r[m.switches[i].sliding] != 0 }

// A bound is the range within which a switch's watched value calls for no event.
type bound struct {
	low, high float64
	register  int32
}

func (b bound) violated(value float64) bool { return value < b.low || value > b.high }

// bound returns the range of the k-th guard, and the register of the value that it watches.
func (m *Machine) bound(g *guards, k int) bound {
	const least = math.SmallestNonzeroFloat64
	i, register := g.switches[k], g.results[k]
	mode, slack := m.r[m.switches[i].mode], m.modes[i].slack
	switch {
	case m.isSliding(i):
		return bound{-shareLimit, shareLimit, g.results[len(g.switches)+k]}
	case m.system.Switches[i].Op == expr.Floor:
		return bound{mode - slack, max(mode, math.Nextafter(mode+1+slack, mode)), register}
	case mode > 0:
		return bound{least - slack, math.Inf(1), register}
	case mode < 0:
		return bound{math.Inf(-1), slack - least, register}
	}
	return bound{-slack, slack, register}
}

func (m *Machine) wanted(i int, argument float64) float64 {
	switch {
	case m.system.Switches[i].Op == expr.Floor:
		return math.Floor(argument)
	case argument == 0:
		return 0
	}
	return math.Copysign(1, argument)
}

// settle changes modes until each agrees with its argument. A switch that flips
// three times, each within quick of the last, is driven back from both sides and slides.
func (m *Machine) settle(quick float64) error {
	for kind := range m.guards {
		g := &m.guards[kind]
		if len(g.switches) == 0 {
			continue
		}
		for round := 0; ; round++ {
			if round&63 == 63 && m.ctx.Err() != nil {
				return m.fail(Interrupted)
			}
			solved := m.run(&g.routine)
			if !solved && !m.releaseAll() {
				return m.mustRun(&g.routine)
			}
			if !solved {
				continue
			}
			changed := m.flip(g, quick, round > 20+len(g.switches)/4)
			if changed < 0 {
				break
			}
			m.epoch++
			if round > 100+4*len(g.switches) {
				return m.fail(Chatter, m.system.Switches[changed].Variable)
			}
		}
	}
	return nil
}

// flip changes the switches that must change, and returns one of them or -1. It
// leaves those that may depend on them for later, when their arguments are right.
// Switches in one loop can chase each other for ever unless they change singly, the first first.
func (m *Machine) flip(g *guards, quick float64, singly bool) (changed int) {
	changed, depth := -1, math.MaxInt
	for k, i := range g.switches {
		if b := m.bound(g, k); b.violated(m.r[b.register]) {
			depth = min(depth, m.system.Switches[i].depth)
		}
	}
	t := m.r[m.clock]
	for k, i := range g.switches {
		sw, registers, history := &m.system.Switches[i], m.switches[i], &m.modes[i]
		b := m.bound(g, k)
		if singly && changed >= 0 || sw.depth != depth || !b.violated(m.r[b.register]) {
			continue
		}
		changed = i
		argument, mode := m.r[g.results[k]], &m.r[registers.mode]
		if m.isSliding(i) {
			edge, side := *mode, math.Copysign(1, m.r[b.register])
			if sw.Op == expr.Floor {
				*mode += min(side, 0)
			} else {
				edge, *mode = 0, side
			}
			m.r[registers.sliding], history.flips, history.flipped, history.slid, history.stray = 0, 1, t, true, 0
			history.slack = 2*math.Abs(argument-edge) + 1e-300
			continue
		}
		// If both sides refuse it and it cannot slide between them, rounding is at fault. The side that misses by less wins.
		stray, before := max(b.low-argument, argument-b.high), history.stray
		trembles := sw.corner && history.flips >= 3 && t-history.flipped <= quick
		if history.stray = stray; trembles || history.slid && history.flipped == t && stray <= before {
			history.slack = 2 * (history.slack + stray)
			continue
		}
		history.slid = history.slid && history.flipped == t
		if history.flips++; t-history.flipped > quick {
			history.flips = 1
		}
		wanted := m.wanted(i, argument)
		history.flipped, history.slack = t, 0
		if history.flips >= 3 && registers.sliding != 0 && (sw.Op == expr.Sign || math.Abs(wanted-*mode) == 1) {
			m.r[registers.sliding], wanted, history.bounces = 1, max(wanted, *mode), 0
		} else if history.flips == 2 && sw.Op == expr.Sign && wanted**mode < 0 && !sw.timed && !sw.corner {
			// It rests so near the edge that the errors of the steps carry it over.
			if history.bounces++; history.bounces%4 == 0 {
				history.slack = 1e-7 * history.peak
			}
		}
		*mode = wanted
	}
	return changed
}

// releaseAll ends all sliding, and reports whether there was any.
func (m *Machine) releaseAll() (released bool) {
	for i, registers := range m.switches {
		released = released || m.isSliding(i)
		m.r[registers.sliding], m.modes[i].flips = 0, 0
	}
	m.epoch++
	return released
}

// stickAtRest lets friction take hold wherever its argument is zero.
func (m *Machine) stickAtRest() error {
	for i, registers := range m.switches {
		if m.system.Switches[i].Friction && registers.sliding != 0 && m.r[registers.mode] == 0 {
			m.r[registers.sliding] = 1
			m.epoch++
		}
	}
	return m.settle(0)
}

// event handles the switches at the point where the machine stands.
func (m *Machine) event(quick float64) error {
	g := &m.guards[byState]
	var amounts []float64
	if len(m.dependents.results) > 0 && m.run(&m.dependents) {
		amounts = make([]float64, len(m.dependents.results))
		gather(amounts, m.r, m.dependents.results)
	}
	known := m.run(&g.routine)
	for k, i := range g.switches {
		m.modes[i].before = math.NaN()
		if known && m.isSliding(i) && !m.system.Switches[i].direct {
			m.modes[i].before = m.r[g.results[k]]
		}
	}
	if err := m.settle(quick); err != nil {
		return err
	}
	// Sliding holds an argument's rate, so it must end where another switch has made the argument jump.
	jumped := false
	for k, i := range g.switches {
		// A loop's rounding can raise an alarm that a second look does not confirm.
		if h := &m.modes[i]; h.alarm > 0 && h.flipped != m.r[m.clock] && !m.isSliding(i) {
			h.slack = 2 * (h.slack + h.alarm)
		}
		m.modes[i].alarm = 0
		if before := m.modes[i].before; m.isSliding(i) && math.Abs(m.r[g.results[k]]-before) > 0 {
			m.r[m.switches[i].sliding], m.modes[i].flips, jumped = 0, 0, true
			m.epoch++
		}
	}
	if jumped {
		if err := m.settle(quick); err != nil {
			return err
		}
	}
	moved, err := m.reconcile(amounts)
	if err == nil && moved != nil {
		err = m.stickAtRest()
	}
	if len(m.outputs.stages) > 0 {
		m.run(&m.outputs) // a latch must see every event, also between two samples
	}
	return err
}

// borrowModes gives the switches the modes that their arguments call for, until
// returnModes. It reports whether that changed any.
func (m *Machine) borrowModes() (changed bool) {
	g := &m.guards[byState]
	if len(g.switches) == 0 || !m.run(&g.routine) {
		return false
	}
	m.saved = m.saved[:0]
	for k, i := range g.switches {
		mode := &m.r[m.switches[i].mode]
		m.saved = append(m.saved, *mode)
		if b := m.bound(g, k); !m.isSliding(i) && b.violated(m.r[b.register]) {
			*mode, changed = m.wanted(i, m.r[b.register]), true
			m.epoch++
		}
	}
	return changed
}

func (m *Machine) returnModes() {
	for k, i := range m.guards[byState].switches {
		m.r[m.switches[i].mode] = m.saved[k]
	}
	m.epoch++
}
