package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/adapters/sqlstore"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

// inMemory is the value of --db that keeps nothing.
const inMemory = "memory"

type store interface {
	accounts.Store
	projects.Store
}

type database struct {
	store
	quotas mcpserver.QuotaStore
}

// serve runs until ctx ends, and then lets the calls in progress finish.
func serve(ctx context.Context, c *command) error {
	s, err := c.settings()
	if err != nil {
		return err
	}
	db := database{store: memstore.New()}
	if c.database != inMemory {
		kept, err := sqlstore.Open(ctx, c.database)
		if err != nil {
			return err
		}
		defer kept.Close()
		db = database{kept, kept.Quotas()}
	}
	service := accounts.New(db)
	watch := newObserver(slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: s.logLevel})))

	private, err := privateRoutes(s, db, service, watch)
	if err != nil {
		return err
	}
	public, err := publicRoutes(s, watch)
	if err != nil {
		return err
	}
	doors := []*door{
		{flag: "addr", addr: s.addr, handler: private, limits: s.private},
		{flag: "public-addr", addr: s.publicAddr, handler: public, limits: s.public},
		{flag: "metrics-addr", addr: s.metricsAddr, handler: watch.routes(), limits: s.private},
	}
	doors = slices.DeleteFunc(doors, func(d *door) bool { return d.addr == "" })
	// Every address is taken before the one showing of the first password.
	for _, d := range doors {
		if d.listener, err = net.Listen("tcp", d.addr); err != nil {
			return fmt.Errorf("%w; choose another address with --%s", err, d.flag)
		}
		defer d.listener.Close()
	}
	if err := welcome(ctx, c.stdout, db, service, doors[0].origin()); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, d := range doors {
		watch.log.Info("listening", "flag", d.flag, "url", d.origin())
		group.Go(func() error { return d.serve(ctx, watch.log, newCrowd(s.connections, watch.evicted(d.flag))) })
	}
	return group.Wait()
}

// A door is one of the addresses that the server listens on.
type door struct {
	flag, addr string
	handler    http.Handler
	limits     mcpserver.Limits
	listener   net.Listener
}

func (d *door) origin() string {
	local := *d.listener.Addr().(*net.TCPAddr)
	if local.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + local.String()
}

func (d *door) serve(ctx context.Context, log *slog.Logger, crowd *crowd) error {
	longest := d.limits.Timeout + 2*d.limits.TransferTimeout
	server := &http.Server{
		Handler:           d.handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       10*time.Second + d.limits.TransferTimeout,
		WriteTimeout:      longest,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ConnContext:       crowd.enter,
		ConnState:         crowd.track,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(d.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		server.RegisterOnShutdown(func() { log.Info("stopping", "flag", d.flag) })
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), longest)
		defer cancel()
		return server.Shutdown(grace)
	}
}
