package main

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/coilworks/coilworks/mcpserver"
)

// An observer turns requests into log lines and metrics.
type observer struct {
	log                 *slog.Logger
	registry            *prometheus.Registry
	requests, pageViews *prometheus.CounterVec
	evictions           *prometheus.CounterVec
	seconds             *prometheus.HistogramVec
}

func newObserver(log *slog.Logger) *observer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metric := promauto.With(registry)
	return &observer{
		log:      log,
		registry: registry,
		requests: metric.NewCounterVec(prometheus.CounterOpts{
			Name: "coilworks_requests_total", Help: "Answered MCP and REST requests.",
		}, []string{"surface", "method", "tool", "status", "error"}),
		pageViews: metric.NewCounterVec(prometheus.CounterOpts{
			Name: "coilworks_page_requests_total", Help: "Answered requests of the connections page.",
		}, []string{"method", "code"}),
		evictions: metric.NewCounterVec(prometheus.CounterOpts{
			Name: "coilworks_evicted_connections_total", Help: "Connections closed to keep within --connections.",
		}, []string{"listener", "was"}),
		seconds: metric.NewHistogramVec(prometheus.HistogramOpts{
			Name: "coilworks_request_duration_seconds", Help: "Time to answer an MCP or REST request.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}, []string{"surface", "tool"}),
	}
}

func (o *observer) surface(name string) func(context.Context, mcpserver.Event) {
	return func(ctx context.Context, e mcpserver.Event) {
		o.requests.WithLabelValues(name, e.Method, e.Tool, strconv.Itoa(e.Status), e.Code).Inc()
		o.seconds.WithLabelValues(name, e.Tool).Observe(e.Duration.Seconds())
		level := slog.LevelDebug
		if e.Status >= http.StatusBadRequest || e.Code != "" {
			level = slog.LevelInfo
		}
		o.log.LogAttrs(ctx, level, "request",
			slog.String("surface", name), slog.String("account", e.Account), slog.String("method", e.Method), slog.String("tool", e.Tool),
			slog.Int("status", e.Status), slog.String("code", e.Code), slog.Duration("duration", e.Duration))
	}
}

func (o *observer) evicted(listener string) func(activity) {
	return func(was activity) {
		o.evictions.WithLabelValues(listener, string(was)).Inc()
		if was != idle {
			o.log.Info("closed a connection to keep within --connections", "listener", listener, "was", was)
		}
	}
}

func (o *observer) page(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerCounter(o.pageViews, next)
}

func (o *observer) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(o.registry, promhttp.HandlerOpts{}))
	return mux
}
