package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	sdkFolder = "tools/timings/sdk"
	sdkTarget = 1.5             // times the SDK's calls per CPU second, for the in-memory store
	sdkWarmUp = 3 * time.Second // for V8 to compile the peer
)

// A contender is a server with its CPU seconds per call in each round, for each body.
type contender struct {
	name string
	server
	rounds [2][]float64
}

// againstSDK compares a trivial authenticated call on the reference server and on the official TypeScript SDK.
func againstSDK(ctx context.Context, r *rig, o options, report func(table)) error {
	// Many clients attach a progress token to every call.
	bodies := [2][]byte{rpc(usageRules.tool, []byte(`{}`)), rpc(usageRules.tool, []byte(`{},"_meta":{"progressToken":1}`))}
	stores := [][2]string{{"memory", "memory"}, {"SQLite", r.path("sdk.db")}}
	if o.postgres != "" {
		stores = append(stores, [2]string{"PostgreSQL", o.postgres})
	}
	all := []*contender{{name: "TypeScript SDK"}}
	for _, store := range stores {
		s, err := r.serve(ctx, store[1])
		if err != nil {
			return err
		}
		all = append(all, &contender{name: "Coilworks, " + store[0], server: s})
	}
	peer, ours := all[0], all[1]
	result, err := resultOf(post(ctx, ours.origin+"/api/mcp", ours.token, bodies[0]))
	if err != nil {
		return err
	}
	if peer.server, err = r.servePeer(ctx, result, ours.token); err != nil {
		return err
	}
	for _, c := range all {
		if _, err := c.load(ctx, bodies[0], result, sdkWarmUp); err != nil {
			return err
		}
	}
	// The servers take turns, so that a busy spell of the machine falls on all alike.
	for turn := range batches * len(bodies) {
		for _, c := range all {
			i := turn % len(bodies)
			cpu, err := c.load(ctx, bodies[i], result, time.Second)
			if err != nil {
				return err
			}
			c.rounds[i] = append(c.rounds[i], cpu)
		}
	}
	lead := func(c *contender, body int) float64 { return median(peer.rounds[body]) / median(c.rounds[body]) }
	t := table{name: "sdk", header: []string{"Server", "CPU per call", "Calls per CPU second", "Times the SDK", "The same, with a progress token"}}
	for _, c := range all {
		cpu := median(c.rounds[0])
		t.add(c.name, seconds(cpu), twoDigits(1/cpu), ratio(lead(c, 0)), ratio(lead(c, 1)))
	}
	report(t)
	least := min(lead(ours, 0), lead(ours, 1))
	return unless(least >= sdkTarget, "the in-memory store reaches %.2f times the SDK, and the target is %g", least, sdkTarget)
}

// servePeer installs the SDK, and has it give the same result for the same token.
func (r *rig) servePeer(ctx context.Context, result []byte, token string) (server, error) {
	if _, err := execute(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", sdkFolder); err != nil {
		return server{}, err
	}
	p, found, err := start(exec.CommandContext(ctx, "node", filepath.Join(sdkFolder, "server.mjs"), usageRules.tool, string(result), token), printedOrigin)
	if err != nil {
		return server{}, err
	}
	r.processes = append(r.processes, p)
	return server{process: p, origin: found[0], token: token}, nil
}

// load keeps the connections busy for a time, and returns the CPU seconds of a call. Every answer must hold the result.
func (c *contender) load(ctx context.Context, body, result []byte, length time.Duration) (float64, error) {
	var calls atomic.Int64
	total, err := measureBatch(ctx, func(ctx context.Context) error {
		began := time.Now()
		group, ctx := errgroup.WithContext(ctx)
		for range connections {
			group.Go(func() error {
				for ; time.Since(began) < length; calls.Add(1) {
					answer, err := post(ctx, c.origin+"/api/mcp", c.token, body)
					if err != nil {
						return fmt.Errorf("%s: %w", c.name, err)
					}
					if !bytes.Contains(answer, result) {
						return fmt.Errorf("%s answered %.200s", c.name, answer)
					}
				}
				return nil
			})
		}
		return group.Wait()
	}, c.clock(), 0)
	return total.cpu / float64(calls.Load()), err
}
