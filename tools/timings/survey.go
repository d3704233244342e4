package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A timing is a job's costs at one size, by interface.
type timing struct {
	job
	size  int
	costs map[string]cost
	// lacking says why an interface that has the feature has no cost.
	lacking map[string]string
}

func (t timing) label() string { return t.title(t.size) }

// survey times the features, and reports a table for each section and one for each target.
func survey(ctx context.Context, r *rig, o options, report func(table)) error {
	all, err := sections()
	if err != nil {
		return err
	}
	ways := map[string]way{}
	for _, name := range o.interfaces {
		if ways[name], err = r.open(ctx, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	var timings []timing
	var failures error
	for _, s := range all {
		first := len(timings)
		for _, j := range s.jobs {
			for _, size := range j.allSizes() {
				if !o.filter.MatchString(s.name + "/" + j.title(size)) {
					continue
				}
				t, err := timeJob(ctx, j, size, ways, o)
				if ctx.Err() != nil {
					return ctx.Err()
				}
				timings, failures = append(timings, t), errors.Join(failures, err)
			}
		}
		report(costTable(s.name, timings[first:]))
	}
	if timings == nil {
		return fmt.Errorf("no case matches %q", o.filter)
	}
	for _, t := range judge(timings) {
		report(t)
	}
	return failures
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

func timeJob(ctx context.Context, j job, size int, ways map[string]way, o options) (t timing, failures error) {
	t = timing{j, size, map[string]cost{}, map[string]string{}}
	q, err := j.request(size)
	if err != nil {
		return t, err
	}
	if o.keep != "" {
		if err := os.MkdirAll(o.keep, 0o750); err != nil {
			return t, err
		}
		name := notInFileName.ReplaceAllString(strings.ToLower(strings.ReplaceAll(t.label(), ",", "")), "-")
		args, err := save(q, filepath.Join(o.keep, name))
		if err != nil {
			return t, err
		}
		log.Println("coilworks", strings.Join(args, " "))
	}
	for _, name := range interfaces {
		if ways[name] == nil || name != library && !j.isWide(size) {
			continue
		}
		do, cpu, err := ways[name](q)
		if err == nil && do == nil {
			continue
		}
		var c cost
		if err == nil {
			c, err = measure(ctx, do, cpu, o.length)
		}
		switch {
		case errors.Is(err, errPastLimit):
			t.lacking[name] = "too large"
		case err != nil:
			t.lacking[name], failures = "**failed**", errors.Join(failures, fmt.Errorf("%s, through %s: %w", t.label(), name, err))
		default:
			t.costs[name] = c
		}
	}
	return t, failures
}

func costTable(name string, timings []timing) table {
	result := table{name: name, header: slices.Concat([]string{"Case"}, interfaces, []string{"Go, elapsed", "Go, allocated"})}
	for _, t := range timings {
		if !t.isWide(t.size) {
			continue
		}
		row := []string{t.label()}
		for _, name := range interfaces {
			if c, ok := t.costs[name]; ok {
				row = append(row, seconds(c.cpu))
			} else {
				row = append(row, t.lacking[name])
			}
		}
		if c, ok := t.costs[library]; ok {
			row = append(row, seconds(c.elapsed), memory(c.allocated))
		}
		result.add(row...)
	}
	return result
}
