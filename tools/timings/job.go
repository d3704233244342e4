package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

// A job is a feature with its input, at one size or at sizes that grow tenfold.
type job struct {
	name      string // with # for the size
	feature   feature
	arguments func(size int) object
	csv       func(size int) string // the command's second file, if it takes one
	sizes     []int

	// bound is the job's own growth for ten times the size, where that is above the target's.
	bound float64
	// brief keeps the job to the library.
	brief bool
	// coil and search place a calculation in the table of searches. A rating has no search.
	coil, search string
}

// A section is the jobs of one table.
type section struct {
	name string
	jobs []job
}

func sections() ([]section, error) {
	coils, err := readCoils()
	if err != nil {
		return nil, err
	}
	return []section{
		{"coils", coils.calculations()},
		{"design", coils.designJobs()},
		{"simulation", simulationJobs()},
		{"authoring", authoringJobs()},
	}, nil
}

func fixed(arguments object) func(int) object { return func(int) object { return arguments } }

// tenfold lists the sizes from least to most.
func tenfold(least, most int) (sizes []int) {
	for n := least; n <= most; n *= 10 {
		sizes = append(sizes, n)
	}
	return sizes
}

// A request is a job at one size.
type request struct {
	feature
	arguments []byte
	csv       string
}

func (j job) allSizes() []int {
	if j.sizes == nil {
		return []int{0}
	}
	return j.sizes
}

// isWide says whether a size goes through every interface: the least and the most do.
func (j job) isWide(size int) bool {
	return !j.brief && (size == slices.Min(j.allSizes()) || size == slices.Max(j.allSizes()))
}

func (j job) title(size int) string {
	return strings.ReplaceAll(j.name, "#", english.Sprint(size))
}

func (j job) request(size int) (r request, err error) {
	r.feature = j.feature
	if j.csv != nil {
		r.csv = j.csv(size)
	}
	if r.arguments, err = json.Marshal(j.arguments(size), json.Deterministic(true)); err != nil {
		return r, fmt.Errorf("%s: %w", j.title(size), err)
	}
	return r, nil
}
