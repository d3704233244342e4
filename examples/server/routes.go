package main

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/coilworks/coilworks/adapters/fetch"
	"github.com/coilworks/coilworks/adapters/page"
	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/adapters/rest"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

var permissions = []page.Permission{
	{Scope: coiltools.ScopeCalculate, Label: "Calculate", Hint: "Rate and size coils. Every connection has this.", Always: true},
	{Scope: coiltools.ScopeProjects, Label: "Read projects", Hint: "Your saved inputs and results. New calculations do not need it."},
	{Scope: bondtools.Scope, Label: "Bond graphs", Hint: "Simulate and analyse dynamic systems."},
}

var keyScopes = []mcpserver.Scope{coiltools.ScopeCalculate, coiltools.ScopeProjects, bondtools.Scope, rest.ScopeSaveProjects}

func bondTools(s settings) []mcpserver.Tool {
	var o bondtools.Options
	if s.noFetch {
		return bondtools.All(o)
	}
	return append(bondtools.All(o), bondtools.FetchLibrary(o, fetch.New(fetch.Limits{})))
}

// privateRoutes is all that --addr serves.
func privateRoutes(s settings, db database, service *accounts.Service, watch *observer) (http.Handler, error) {
	gate, err := mcpserver.NewGate(s.private, db.quotas)
	if err != nil {
		return nil, err
	}
	tools := slices.Concat(coiltools.All(), coiltools.Projects(db), bondTools(s))
	options := mcpserver.Options{Instructions: coiltools.Instructions, Gate: gate, AllowedHosts: s.allowedHosts, Logger: watch.log}

	options.Observe = watch.surface("mcp")
	endpoint, err := mcpserver.NewPrivate(tools, service.Authenticator(accounts.MCP), options)
	if err != nil {
		return nil, err
	}
	options.Observe = watch.surface("rest")
	api, err := rest.New(tools, projects.Archive{Store: db, MaxBytes: s.projectBytes}, service.Authenticator(accounts.REST), options)
	if err != nil {
		return nil, err
	}
	connections, err := page.New(service, page.Options{
		Permissions: permissions, KeyScopes: keyScopes,
		AllowedHosts: s.allowedHosts, TrustedProxies: s.trustedProxies, Logger: watch.log,
	})
	if err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	mux.Handle("/api/mcp", endpoint)
	mux.Handle(rest.Prefix, api)
	mux.Handle("/", watch.page(connections))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		status := "ok"
		w.Header().Set("Content-Type", "application/json")
		if _, err := db.HasAccounts(r.Context()); err != nil {
			watch.log.ErrorContext(r.Context(), "health check failed", "error", err)
			status = "unavailable"
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintf(w, "{\"status\":%q}\n", status)
	})
	return mux, nil
}

// publicRoutes is all that --public-addr serves. Strangers never reach the database, even to be counted.
func publicRoutes(s settings, watch *observer) (http.Handler, error) {
	gate, err := mcpserver.NewGate(s.public, nil)
	if err != nil {
		return nil, err
	}
	return mcpserver.NewPublic(bondTools(s), mcpserver.Options{
		Instructions: bondtools.Instructions, Gate: gate, TrustedProxies: s.trustedProxies,
		Logger: watch.log, Observe: watch.surface("public"),
	})
}
