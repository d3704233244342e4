// Timings measures every feature through each interface, judges the speed targets,
// and compares Coilworks with its peers. It prints the tables of docs/performance.md,
// which gives the method. From the module's root, on Linux:
//
//	go run ./tools/timings [flags] [features] [cvode] [sdk]
//
// It fails if a call does. A missed target shows in bold.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"
)

const pagePath = "docs/performance.md"

type options struct {
	filter                   *regexp.Regexp
	interfaces               []string
	length                   time.Duration
	write                    bool
	keep, sundials, postgres string
}

// A suite reports each table as soon as it has it.
type suite func(ctx context.Context, r *rig, o options, report func(table)) error

var suites = map[string]suite{"features": survey, "cvode": againstCVODE, "sdk": againstSDK}

func main() {
	log.SetFlags(0)
	o := options{filter: new(regexp.Regexp), interfaces: interfaces}
	flag.TextVar(o.filter, "run", regexp.MustCompile(""), "time only the cases whose section/name matches this `regexp`")
	onlyLibrary := flag.Bool("library", false, "time only the Go library")
	flag.DurationVar(&o.length, "time", 100*time.Millisecond, "how long to repeat a case on one interface")
	flag.StringVar(&o.keep, "keep", "", "save each case in this `folder`, and print the command that runs it")
	flag.BoolVar(&o.write, "write", false, "put the tables into "+pagePath)
	flag.StringVar(&o.sundials, "sundials", "", "for cvode, the `folder` that holds SUNDIALS 7 and SuiteSparse")
	flag.StringVar(&o.postgres, "postgres", "", "for sdk, the `URL` of an empty PostgreSQL database to measure too")
	flag.Usage = func() {
		log.Println("usage: timings [flags] [features] [cvode] [sdk]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if *onlyLibrary {
		o.interfaces = []string{library}
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"features"}
	}
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return suites[name] == nil }):
		log.Fatalf("after the flags come any of features, cvode and sdk, not %q", names)
	case slices.Contains(names, "cvode") && o.sundials == "":
		log.Fatal("cvode needs -sundials")
	case o.write && (*onlyLibrary || o.filter.String() != ""):
		log.Fatal("-write needs every case and interface, so it cannot go with -run or -library")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, names, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, names []string, o options) error {
	folder, err := os.MkdirTemp("", "timings")
	if err != nil {
		return err
	}
	r := &rig{folder: folder}
	defer r.close()
	if len(o.interfaces) > 1 || slices.Contains(names, "sdk") {
		if err := r.build(ctx); err != nil {
			return err
		}
	}
	var failures error
	for _, name := range names {
		var tables []table
		err := suites[name](ctx, r, o, func(t table) {
			if t.rows != nil {
				tables = append(tables, t)
				fmt.Printf("## %s\n\n%s\n", t.name, t.markdown())
			}
		})
		if err == nil && o.write {
			err = publish(tables)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func publish(tables []table) error {
	text, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	page := string(text)
	for _, t := range tables {
		if page, err = t.placeIn(page); err != nil {
			return err
		}
	}
	return os.WriteFile(pagePath, []byte(page), 0o644)
}
