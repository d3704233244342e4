package dynamic

import (
	"cmp"
	"math"
	"slices"

	"github.com/coilworks/coilworks/bondgraph"
	"github.com/coilworks/coilworks/bondgraph/library"
	"github.com/coilworks/coilworks/bondgraph/sim"
	"github.com/coilworks/coilworks/excoil"
	"github.com/coilworks/coilworks/excoil/fluid"
	"github.com/coilworks/coilworks/excoil/internal/numeric"
)

// Loop describes a zone that gets all the coil's air, and the controls that hold its temperature.
// The air enters the coil as in the case. All but the set point have defaults.
type Loop struct {
	Setpoint *float64 `json:"setpoint_C" check:"required,min=-50,max=200" doc:"The zone's temperature."`
	Load     *float64 `json:"load_W,omitzero" check:"atmost=load" doc:"The sensible heat that the supply air must take from the zone, or for a heating coil bring to it."`
	Flow     float64  `json:"flow_pct,omitzero" check:"atmost=load,min=2,max=99" doc:"In place of a load: the fluid flow at which the loop works, as a share of the design flow. Default: 50."`

	Volume     float64 `json:"zone_volume_m3,omitzero" check:"min=0.01,max=1e7" doc:"Default: what the air flow changes six times an hour."`
	MassFactor float64 `json:"zone_mass_factor,omitzero" check:"min=1,max=1000" doc:"The zone's heat capacity over that of its air. Default: 5."`

	Authority    float64 `json:"valve_authority,omitzero" check:"atmost=valve,min=0.01,max=1" doc:"The open valve's share of the branch's pressure drop, which drives the design flow. Not for steam. Default: 0.5."`
	Kvs          float64 `json:"valve_Kvs,omitzero" check:"atmost=valve,min=0.001,max=1e5" doc:"In place of an authority: the open valve's flow in m³/h at 1 bar."`
	Cv           float64 `json:"valve_Cv,omitzero" check:"atmost=valve,min=0.001,max=1e5" doc:"In place of an authority: the open valve's flow in US gpm at 1 psi. The settings give it back as valve_Kvs."`
	Rangeability float64 `json:"valve_rangeability,omitzero" check:"min=1.001,max=1000" doc:"Of the equal-percentage curve; 1.001 is a linear valve. Default: 50."`
	ActuatorTime float64 `json:"actuator_time_s,omitzero" check:"min=0.01,max=1e5" doc:"Time constant. Default: 30."`
	SensorTime   float64 `json:"sensor_time_s,omitzero" check:"min=0.01,max=1e5" doc:"Time constant. Default: 60."`

	Gain         float64 `json:"gain,omitzero" check:"gt=0,max=1e6" doc:"The controller's, as a share of the stroke for each kelvin; its sign follows from the coil. Default: tuned for this load."`
	IntegralTime float64 `json:"integral_time_s,omitzero" check:"min=0.01,max=1e7" doc:"Default: tuned for this load."`
}

// LoopResult is a control loop, at rest at its set point.
type LoopResult struct {
	Settings Loop                `json:"settings" doc:"Every setting, given or not."`
	Position float64             `json:"valve_position" doc:"At rest, from 0 to 1."`
	Supply   float64             `json:"supply_T_C" doc:"The air that leaves the coil, at rest."`
	BGIF     *bondgraph.Document `json:"bgif" doc:"The closed loop, for simulate. A tenth of the way through, the load falls by a tenth of the coil's sensible duty."`
	OpenLoop OpenLoop            `json:"analyze_frequency" doc:"Pass these arguments to analyze_frequency as they stand. The margins of its Bode plot are the loop's."`
}

// OpenLoop is the loop cut between the controller and the valve, as the arguments of analyze_frequency.
type OpenLoop struct {
	BGIF    *bondgraph.Document `json:"bgif"`
	Inputs  []sim.Input         `json:"inputs"`
	Outputs []string            `json:"outputs"`
}

// KvPerCv is the Kvs of a valve whose Cv is 1: a US gallon a minute in m³/h, times the root of a bar in psi.
const KvPerCv = 0.22712470704 * 3.8083820

const (
	valveLeakage = 1e-4
	airDensity   = 1.2 // kg/m³, in the zone
)

// A plant is a loop being worked out. Its settings fill in as they become known.
type plant struct {
	*model
	Loop
	rest *state
	// direction is 1 if the coil heats and −1 if it cools.
	direction float64
	// airCapacity is that of the supply, in W/K.
	airCapacity float64
	// The pressure drops at the design flow, in Pa.
	valveDrop, coilDrop float64
}

func newLoop(m *model, coil bondgraph.Component, l Loop) (*LoopResult, error) {
	d := m.design
	l.Kvs, l.Cv = cmp.Or(l.Kvs, KvPerCv*l.Cv), 0
	p := plant{model: m, Loop: l, direction: math.Copysign(1, m.tubeIn-d.Air.TIn), airCapacity: d.Air.MassFlow * fluid.AirCp(d.Air.WOut)}
	const secondsAChange = 600
	p.Volume, p.MassFactor = cmp.Or(p.Volume, secondsAChange*d.Air.VolumeFlow), cmp.Or(p.MassFactor, 5)
	p.Rangeability, p.ActuatorTime, p.SensorTime = cmp.Or(p.Rangeability, 50), cmp.Or(p.ActuatorTime, 30), cmp.Or(p.SensorTime, 60)
	if err := cmp.Or(p.sizeValve(), p.findRest()); err != nil {
		return nil, err
	}
	lags := p.tune()

	buildings, err := library.Find("Buildings & HVAC")
	if err != nil {
		return nil, err
	}
	parts := []bondgraph.Component{coil}
	for _, id := range []string{"control-valve", "heat-stream", "thermal-zone", "sensor-lag", "pi-controller"} {
		parts = slices.Concat(parts, buildings.Component(id))
	}
	seconds := 1000 * math.Ceil(10*max(p.IntegralTime, 4*lags)/1000)
	closed := p.write("PI_output", formula("step(t - %v)", seconds/10))
	position := p.position(p.Flow / 100)
	open := p.write(position, "0")
	// Margins are those of a gain that negative feedback closes.
	open.signal("returned", "-PI_output")
	if m.steam {
		p.Kvs = 0
	}
	return &LoopResult{
		Settings: p.Loop, Position: position, Supply: p.rest.airOut,
		BGIF: closed.document("valve_loop", "Valve loop", seconds, []string{"zone_T_C", "air_T_out_C", "tube_T_out_C", "Valve_position"}, parts...),
		OpenLoop: OpenLoop{
			BGIF:   open.document("open_loop", "Valve loop, cut at the valve's command", seconds, nil, parts...),
			Inputs: []sim.Input{{Parameter: sim.Parameter{ElementID: "Valve", Key: "command"}}}, Outputs: []string{"returned"},
		},
	}, nil
}

// sizeValve makes the open valve pass the design flow.
func (p *plant) sizeValve() error {
	tube := &p.design.Tube
	hourly := 3600 * tube.MassFlow / p.density
	unitDrop := 1e5 * p.density / 1000 * hourly * hourly // across a valve of unit Kvs
	switch {
	case p.steam && (p.Kvs != 0 || p.Authority != 0):
		return excoil.Errorf(excoil.InvalidInput, "loop", "takes no valve_Kvs, valve_Cv or valve_authority for steam, whose flow is taken to follow the valve's opening alone")
	case p.steam || p.Authority == 1:
		p.valveDrop = tube.PressureDrop
	case p.Kvs != 0:
		p.valveDrop, p.coilDrop = unitDrop/(p.Kvs*p.Kvs), tube.PressureDrop
	default:
		authority := cmp.Or(p.Authority, 0.5)
		p.valveDrop, p.coilDrop = tube.PressureDrop*authority/(1-authority), tube.PressureDrop
	}
	p.Kvs, p.Authority = math.Sqrt(unitDrop/p.valveDrop), p.valveDrop/(p.valveDrop+p.coilDrop)
	return nil
}

// position is where the valve passes a share of the design flow.
func (p *plant) position(share float64) float64 {
	opening := math.Sqrt(p.Authority / (1/(share*share) - 1 + p.Authority))
	return math.Log1p((opening-valveLeakage)/(1-valveLeakage)*(p.Rangeability-1)) / math.Log(p.Rangeability)
}

// throttled is the steady state behind a valve that passes a share of the design flow.
func (p *plant) throttled(share float64) *state {
	if !p.steam {
		return p.steady(share)
	}
	return p.steady(solve(func(load float64) float64 {
		s := p.steady(load)
		return s.duty/(p.latent.at(p.tubeIn)+fluid.CpWater*(p.tubeIn-s.tubeIn))/p.design.Tube.MassFlow - share
	}, numeric.Search{Lo: 0, Hi: 1, Start: share, Slope: 1, Tolerance: 1e-9}))
}

// met is the load that the coil meets at a share of its flow.
func (p *plant) met(share float64) float64 {
	return p.direction * p.airCapacity * (p.throttled(share).airOut - *p.Setpoint)
}

// findRest finds the flow that meets the load, or the load that the flow meets.
func (p *plant) findRest() error {
	const least, most = 0.02, 0.99
	share := cmp.Or(p.Flow, 50) / 100
	if p.Load != nil {
		low, high := p.met(least), p.met(most)
		if *p.Load < low || *p.Load > high {
			return excoil.Errorf(excoil.Unreachable, "loop.load_W", "is beyond the valve's control: at this set point, 2 to 99 %% of the flow meet %.5g W to %.5g W", low, high)
		}
		share = solve(func(share float64) float64 { return (p.met(share) - *p.Load) / (high - low) },
			numeric.Search{Lo: least, Hi: most, Start: share, Slope: 1, Tolerance: 1e-8})
	}
	p.Flow, p.Load, p.rest = 100*share, new(p.met(share)), p.throttled(share)
	if !(p.slope(0.99) > 0) {
		return excoil.Errorf(excoil.Unreachable, "loop", "cannot control at %.3g %% of the flow, where more flow gives no more sensible duty", p.Flow)
	}
	return nil
}

// slope is how many kelvin the supply air moves for the valve's stroke, between a share of the flow at rest and that flow.
func (p *plant) slope(from float64) float64 {
	below, above := from*p.Flow/100, p.Flow/100
	return (p.met(above) - p.met(below)) / p.airCapacity / (p.position(above) - p.position(below))
}

// tune treats the zone as one lag, behind a delay that is the sum of the others, which it returns.
func (p *plant) tune() (lags float64) {
	zone := p.Volume * p.MassFactor * airDensity * fluid.CpDryAir / p.airCapacity
	// What the coil stores drains away with both streams.
	drain := -math.Expm1(-p.rest.ntu) * p.airCapacity
	if !p.steam {
		drain += p.rest.flow * p.cp
	}
	lags = p.ActuatorTime + p.SensorTime + (p.metalCapacity+p.fluidCapacity)/drain
	slowest := max(zone, lags/2) // a small zone leaves the slowest of the others to dominate
	// A coil near its limit hardly answers the valve, and a gain to suit that would hunt at any lower load.
	p.Gain = cmp.Or(p.Gain, slowest/(2*lags*max(p.slope(0.99), p.slope(0.25))))
	p.IntegralTime = cmp.Or(p.IntegralTime, min(slowest, 8*lags))
	return lags
}

// write draws the loop, given the valve's command and when the load has fallen.
func (p *plant) write(command any, fallen string) *graph {
	d, position := p.design, p.position(p.Flow/100)
	g := new(graph)
	g.signal("zone_T_C", "Zone_temperature")
	g.signal("air_T_out_C", "Coil_air_T_out_C")
	g.signal("tube_T_out_C", "Coil_tube_T_out_C")

	g.add(bondgraph.Se, "Supply", "effort", p.valveDrop+p.coilDrop, "effort_unit", "Pa")
	g.add(bondgraph.One, "branch")
	g.add(bondgraph.Se, "Return", "effort", 0.0, "effort_unit", "Pa")
	g.place("control-valve", "Valve", "command", command, "Kvs", p.Kvs, "rangeability", p.Rangeability, "leakage", valveLeakage,
		"actuatorTime", p.ActuatorTime, "density", p.density, "laminarDrop", p.valveDrop/1e4, "start", position)
	g.bond("Supply", "branch")
	g.bond("branch", "Valve.a")
	g.bond("Valve.b", "Return")
	if p.coilDrop > 0 {
		flow := d.Tube.MassFlow / p.density
		g.add(bondgraph.R, "Tubes", "equation", formula("e = %v*f*abs(f)", p.coilDrop/(flow*flow)), "domain", "fluid")
		g.bond("branch", "Tubes")
	}

	coil := []any{"tube_mdot_kg_s", "Valve_massFlow"}
	if p.steam {
		coil = append(coil, "Steam.e0", p.rest.tubeIn)
	}
	for i := range p.sections() {
		coil = append(coil, named("Metal", i)+".e0", p.rest.metal[i])
		if !p.steam {
			coil = append(coil, named("Fluid", i)+".e0", p.rest.fluid[i])
		}
	}
	g.place(componentID, "Coil", coil...)
	g.place("heat-stream", "Duct", "massFlow", d.Air.MassFlow, "specificHeat", p.airCapacity/d.Air.MassFlow)
	const perVolume = airDensity * fluid.CpDryAir
	g.place("thermal-zone", "Zone", "volume", p.Volume, "airCapacity", perVolume, "contents", (p.MassFactor-1)*p.Volume*perVolume, "UA", 0.0, "start", *p.Setpoint,
		"gain", formula("%v + %v*%s", -p.direction**p.Load, p.airCapacity*(p.rest.airOut-d.Air.TIn)/10, fallen))
	g.bond("Coil.air_out", "Duct.from")
	g.bond("Duct.to", "Zone.air")
	g.add(bondgraph.Se, "Outside", "effort", *p.Setpoint, "effort_unit", "degC") // for whoever gives the zone a UA
	g.bond("Zone.ambient", "Outside")

	g.place("sensor-lag", "Sensor", "input", "Zone_temperature", "timeConstant", p.SensorTime, "start", *p.Setpoint)
	g.place("pi-controller", "PI", "measurement", "Sensor_reading", "setpoint", *p.Setpoint,
		"gain", p.direction*p.Gain, "integralTime", p.IntegralTime, "start", position)
	return g
}
