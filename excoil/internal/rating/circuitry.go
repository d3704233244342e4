package rating

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/internal/circuit"
	"github.com/coilworks/coilworks/excoil/internal/engine"
)

// The most that the schema admits.
const mostRows, mostTubesPerRow, mostCircuits = 64, 1000, 1024

func (j *Job) resolveCircuitry() {
	c := &j.coil.Circuitry
	switch {
	case j.Module == excoil.Steam:
	case c.Distribution != "":
	case j.Module == excoil.DXEvaporator:
		c.Distribution = Assume(j, "circuitry.distribution", excoil.EqualFlow)
	default:
		c.Distribution = Assume(j, "circuitry.distribution", excoil.EqualDP)
	}
	if c.Distribution == excoil.EqualFlow {
		j.Supply.Feed = engine.Distributor
	}
	if c.From != nil {
		j.checkConnections()
	} else {
		j.checkCircuitCount()
	}
	if j.Unknown != excoil.Rows && j.Sound("circuitry", "geometry.rows") && j.heightKnown() {
		j.loadNetwork()
	}
}

func (j *Job) checkConnections() {
	c := &j.coil.Circuitry
	if len(c.From) != len(c.To) {
		j.Refuse("circuitry.to", "has %d entries and circuitry.from has %d; they pair up, one for each connection", len(c.To), len(c.From))
	}
	const onlyGenerated = "applies only with circuitry.circuits, since from and to fix every path"
	if c.Flow != "" {
		j.Refuse("circuitry.flow", onlyGenerated)
	}
	if c.Passes != 0 {
		j.Refuse("circuitry.passes", onlyGenerated)
	}
	if j.Unknown == excoil.Rows {
		j.Refuse("solve_for", "cannot be rows (the default) with circuitry.from and to, which number the tubes of one coil")
	}
}

func (j *Job) checkCircuitCount() {
	c, g := &j.coil.Circuitry, &j.coil.Geometry
	if c.To != nil {
		j.Refuse("circuitry.to", "applies only with circuitry.from")
	}
	if c.Flow == "" {
		c.Flow = Assume(j, "circuitry.flow", excoil.Counter)
	}
	if !j.Sound("circuitry.circuits", "circuitry.passes", "geometry.rows") || !j.heightKnown() {
		return
	}
	tubes := g.Rows * g.TubesPerRow
	if j.Unknown == excoil.Rows {
		tubes = j.mostRows() * g.TubesPerRow
	}
	switch {
	case c.Circuits > tubes:
		j.Refuse("circuitry.circuits", "is %d, but the coil has only %d tubes", c.Circuits, tubes)
	case c.Circuits*c.Passes > tubes:
		j.Refuse("circuitry.passes", "asks for %d circuits of %d tubes, but the coil has only %d tubes", c.Circuits, c.Passes, tubes)
	}
}

func (j *Job) heightKnown() bool {
	return j.coil.Geometry.TubesPerRow > 0 && j.Sound("geometry.tubes_per_row")
}

func (j *Job) mostRows() int {
	return min(mostRows, excoil.DefaultLimits().Tubes/j.coil.Geometry.TubesPerRow)
}

// loadNetwork builds the network for the coil's present rows, and picks its resolution.
func (j *Job) loadNetwork() {
	c := &j.coil.Circuitry
	bank := circuit.Bank{Rows: j.coil.Geometry.Rows, Height: j.coil.Geometry.TubesPerRow}
	var links []circuit.Link
	if c.From == nil {
		links = circuit.Generate(bank, c.Circuits, c.Passes, c.Flow)
	} else {
		links = make([]circuit.Link, len(c.From))
		for i := range links {
			links[i] = circuit.Link{From: c.From[i], To: c.To[i]}
		}
	}
	even := !isUneven(j.coil.Air.VelocityProfile)
	network, err := circuit.Resolve(bank, links, even)
	if err == nil && c.Reverse { // after the check, whose messages speak of the connections as given
		for i, l := range links {
			links[i] = circuit.Link{From: l.To, To: l.From}
		}
		network, err = circuit.Resolve(bank, links, even)
	}
	if err != nil {
		j.Refuse("circuitry", "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
		return
	}
	if feeds := network.Feeds * network.Repeats; feeds > mostCircuits {
		j.RefuseAs(excoil.LimitExceeded, "circuitry.from", "feeds %d circuits, past the limit of %d", feeds, mostCircuits)
	}
	j.Network, j.Segments = network, j.coil.Solver.Segments
	if j.Segments == 0 {
		j.Segments = defaultSegments(network)
	}
}

func isUneven(profile []float64) bool {
	return slices.ContainsFunc(profile, func(speed float64) bool { return speed != profile[0] })
}

// noteCircuitry tells what is irregular about the circuits as solved.
func (j *Job) noteCircuitry() {
	c, tubes := &j.coil.Circuitry, j.coil.Geometry.Rows*j.coil.Geometry.TubesPerRow
	if j.coil.Solver.Segments == 0 {
		Assume(j, "solver.segments", j.Segments)
	}
	if blank := len(j.Network.Blank) * j.Network.Repeats; 4*blank > tubes {
		j.Warn("blank_tubes", "circuitry", "%d of the %d tubes are blank, so much of the coil does next to nothing.", blank, tubes)
	} else if blank > 0 {
		j.Note("%d of the %d tubes are blank.", blank, tubes)
	} else if c.From == nil && tubes%c.Circuits != 0 {
		fewer, longer := tubes/c.Circuits, tubes%c.Circuits
		j.Note("%d tubes do not divide among %d circuits, so they are shared out as %d × %d and %d × %d tubes.",
			tubes, c.Circuits, longer, fewer+1, c.Circuits-longer, fewer)
	}
	if c.From == nil && c.Passes == 0 && tubes%c.Circuits != 0 {
		j.Note("Circuits of odd and even length leave at opposite ends of the coil; circuitry.passes makes them alike.")
	} else if c.From == nil && cmp.Or(c.Passes, tubes/c.Circuits)%2 == 1 {
		j.Note("With an odd number of passes, the inlet and the outlet are at opposite ends of the coil.")
	}
}
