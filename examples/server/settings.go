package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
)

type settings struct {
	addr, publicAddr, metricsAddr string
	allowedHosts                  []string
	trustedProxies                []netip.Prefix
	private, public               mcpserver.Limits
	connections                   int
	projectBytes                  int64
	noFetch                       bool
	logLevel                      slog.Level
}

func (c *command) settings() (settings, error) {
	s := settings{private: mcpserver.PrivateLimits(), public: mcpserver.PublicLimits()}
	c.StringVar(&s.addr, "addr", "127.0.0.1:8080", "the `address` of the MCP endpoint, the REST API and the page")
	c.StringVar(&s.publicAddr, "public-addr", "", "an `address` at which anyone may use the bond-graph tools, with no token")
	c.StringVar(&s.metricsAddr, "metrics-addr", "", "an `address` for Prometheus, at /metrics")
	c.Func("allowed-host", "a `name` besides localhost by which clients reach --addr; may be repeated", func(name string) error {
		s.allowedHosts = append(s.allowedHosts, name)
		return nil
	})
	c.Func("trusted-proxy", "the address or `network` of a proxy whose X-Forwarded-For is believed; may be repeated", func(text string) error {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		s.trustedProxies = append(s.trustedProxies, network)
		return err
	})
	c.BoolVar(&s.noFetch, "no-fetch", false, "leave out fetch_library, the one tool that reaches other servers")
	c.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug (every request), info, warn or error")

	var chosen mcpserver.Limits
	c.quotaFlag(&chosen.RequestsPerMinute, "requests-per-minute", s.private.RequestsPerMinute, "of one account")
	c.quotaFlag(&chosen.CalculationsPerMinute, "calculations-per-minute", s.private.CalculationsPerMinute, "of one account")
	c.quotaFlag(&chosen.ConcurrentPerCaller, "concurrent-per-account", s.private.ConcurrentPerCaller, "of requests at once")
	c.quotaFlag(&chosen.Concurrent, "concurrent", s.private.Concurrent, "of requests at once in this process")
	s.connections = 1024
	c.quotaFlag(&s.connections, "connections", s.connections, "of open connections at each address that the server listens on")
	projectMiB := projects.DefaultMaxBytes >> 20
	c.quotaFlag(&projectMiB, "project-mib", projectMiB, "of one account's saved projects, in MiB")
	lifted := c.Bool("no-quotas", false, "lift every quota of requests and calculations that no flag sets, those of --public-addr too")
	timeout := c.Duration("timeout", s.private.Timeout, "the deadline of one call")
	if err := c.parse(0, "addr"); err != nil {
		return s, err
	}
	if *timeout <= 0 || *timeout > 24*time.Hour {
		return s, c.misused("--timeout must be above 0 and at most 24h")
	}

	for _, l := range []*mcpserver.Limits{&s.private, &s.public} {
		l.Timeout = *timeout
		if *lifted {
			l.RequestsPerMinute, l.CalculationsPerMinute = mcpserver.Unlimited, mcpserver.Unlimited
			l.ConcurrentPerCaller, l.Concurrent = mcpserver.Unlimited, mcpserver.Unlimited
		}
	}
	s.private.RequestsPerMinute = cmp.Or(chosen.RequestsPerMinute, s.private.RequestsPerMinute)
	s.private.CalculationsPerMinute = cmp.Or(chosen.CalculationsPerMinute, s.private.CalculationsPerMinute)
	s.private.ConcurrentPerCaller = cmp.Or(chosen.ConcurrentPerCaller, s.private.ConcurrentPerCaller)
	s.private.Concurrent = cmp.Or(chosen.Concurrent, s.private.Concurrent)
	s.projectBytes = min(int64(projectMiB), math.MaxInt64>>20) << 20
	if host, _, _ := net.SplitHostPort(s.addr); host != "" {
		s.allowedHosts = append(s.allowedHosts, host)
	}
	return s, nil
}

func (c *command) quotaFlag(limit *int, name string, standard int, of string) {
	c.Func(name, fmt.Sprintf("the `limit` %s, or unlimited (default %d)", of, standard), func(text string) (err error) {
		if text == "unlimited" {
			*limit = mcpserver.Unlimited
		} else if *limit, err = strconv.Atoi(text); err != nil || *limit < 1 {
			return errors.New("must be a whole number from 1, or unlimited")
		}
		return nil
	})
}
