package design

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coilworks/coilworks/excoil"
)

// ReadTestPoints reads a CSV file with a row for each test of a case, as [StreamCSV] reads its own.
// A column that names an input sets it, and one that names a result was measured; an empty
// cell there was not. The others are returned as labels, and name the points.
func ReadTestPoints(c Case, rows io.Reader, decimal Decimal) (points []TestPoint, labels []string, err error) {
	s, err := newSeries(c)
	if err != nil {
		return nil, nil, err
	}
	results := resultsOf(s.base.terms)
	g, err := s.open(rows, decimal, func(name string) bool {
		_, known := findOutput(results, name)
		return known
	})
	if err != nil {
		return nil, nil, err
	}
	measured, err := g.measuredColumns(results)
	if err != nil {
		return nil, nil, err
	}
	if err := s.prepare(g.names(), nil); err != nil {
		return nil, nil, err
	}
	var records []record
	for {
		r, err := g.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		if len(records) == MostTestPoints {
			return nil, nil, excoil.Errorf(excoil.LimitExceeded, "", "line %d: the points exceed the limit of %d", r.line, MostTestPoints)
		}
		g.learn(r)
		for place := range measured {
			g.numbers.learn(r.cells[place])
		}
		records = append(records, r)
	}
	points = make([]TestPoint, len(records))
	for i, r := range records {
		if points[i], err = g.point(r, measured); err != nil {
			return nil, nil, fileFault("line %d: %v", r.line, err)
		}
	}
	return points, slices.DeleteFunc(g.labels(), func(name string) bool {
		_, known := findOutput(results, name)
		return known
	}), nil
}

// measuredColumns finds the results in a header by their places. It refuses a name that is nearly one.
func (g *grid) measuredColumns(results catalogue[route]) (map[int]output, error) {
	measured := map[int]output{}
	var faults []excoil.Detail
	for place, name := range g.header {
		_, isInput := g.inputs.find(name)
		o, known := findOutput(results, name)
		for _, earlier := range measured {
			if known && earlier.path == o.path && earlier.index == o.index {
				faults = append(faults, columnFault(name, "is given as "+earlier.name+" too: give only one of them"))
			}
		}
		switch {
		case isInput:
		case known:
			measured[place] = o
		case results.resembles(name):
			likely := slices.Compact(slices.Concat(g.inputs.likely(name), results.likely(name)))
			faults = append(faults, columnFault(name, suggesting("is neither an input nor a result", likely)))
		}
	}
	if faults != nil {
		return nil, excoil.NewError(excoil.InvalidInput, faults...)
	}
	return measured, nil
}

func (g *grid) point(r record, measured map[int]output) (TestPoint, error) {
	p := TestPoint{Inputs: map[string]any{}, Measured: map[string]float64{}}
	values, err := g.values(r)
	if err != nil {
		return p, err
	}
	if _, err := g.fill(values); err != nil {
		return p, err
	}
	for i, c := range g.columns {
		p.Inputs[c.name] = values[i]
	}
	var labels []string
	for place, cell := range r.cells {
		switch o, isMeasured := measured[place]; {
		case cell == "" || slices.Contains(g.places, place):
		case isMeasured:
			if p.Measured[o.name], err = g.numbers.quantity(cell, o.path); err != nil {
				return p, fmt.Errorf("%s: %w", o.name, err)
			}
		default:
			labels = append(labels, cell)
		}
	}
	p.Name = strings.ToValidUTF8(strings.Join(labels, " "), "?")
	return p, nil
}
