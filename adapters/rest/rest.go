// Package rest serves tools and saved projects as a plain HTTP API under
// /api/v1, and describes them in an OpenAPI document.
package rest

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
)

// Prefix is where the handler is to be mounted.
const Prefix = "/api/v1/"

type api struct {
	mcpserver.Options
	auth mcpserver.Authenticator
	mux  *http.ServeMux
}

// New returns the API, behind the bearer keys that auth accepts. With an
// archive that has no store, it has no project routes.
//
// Of the options it uses Name, Gate, AllowedHosts, Logger and Observe. Give it
// the MCP endpoint's Gate, and an account has one set of quotas for both.
func New(tools []mcpserver.Tool, archive projects.Archive, auth mcpserver.Authenticator, o mcpserver.Options) (_ http.Handler, err error) {
	if auth == nil {
		return nil, errors.New("rest: an Authenticator is needed")
	}
	o.Name, o.Logger = cmp.Or(o.Name, "coilworks"), cmp.Or(o.Logger, slog.Default())
	if o.Gate == nil {
		if o.Gate, err = mcpserver.NewGate(mcpserver.PrivateLimits(), nil); err != nil {
			return nil, err
		}
	}
	routes := routesOf(tools, archive)
	document, err := describe(o.Name, routes)
	if err != nil {
		return nil, err
	}

	a := &api{Options: o, auth: auth, mux: http.NewServeMux()}
	methods := map[string][]string{"openapi.json": {http.MethodGet}}
	a.mux.HandleFunc("GET "+Prefix+"openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, mcpserver.Result{MediaType: mediaJSON, Data: document})
	})
	for _, route := range routes {
		a.mux.HandleFunc(route.method+" "+Prefix+route.path, func(w http.ResponseWriter, r *http.Request) { a.serve(w, r, route) })
		methods[route.path] = append(methods[route.path], route.method)
	}
	// The mux's own refusals are not JSON.
	for path, allowed := range methods {
		a.mux.HandleFunc(Prefix+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			a.fail(w, r, refusal(http.StatusMethodNotAllowed, "use "+strings.Join(allowed, " or ")))
		})
	}
	a.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		a.fail(w, r, refusal(http.StatusNotFound, "no such route; "+Prefix+"openapi.json lists them"))
	})
	return a, nil
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !mcpserver.AllowsHost(r, a.AllowedHosts) {
		a.fail(w, r, refusal(http.StatusForbidden, "the Host header is not one of this server's allowed hosts"))
		return
	}
	a.mux.ServeHTTP(w, r)
}

func (a *api) serve(w http.ResponseWriter, r *http.Request, route route) {
	start := time.Now()
	var result mcpserver.Result
	caller, err := a.Gate.Authenticate(r, a.auth, "the REST API")
	if err == nil {
		result, err = a.call(w, r, caller, route)
	}
	event := mcpserver.Event{Account: caller.Account, Method: route.method, Tool: route.tool.Name, Status: route.success}
	var done func()
	if err == nil {
		done, err = a.Gate.Reserve(caller, len(result.Data))
	}
	if err != nil {
		event.Status, event.Code = a.fail(w, r, err)
	} else {
		defer done()
		send(w, route.success, result)
	}
	if a.Observe != nil {
		event.Duration = time.Since(start)
		a.Observe(r.Context(), event)
	}
}

func (a *api) call(w http.ResponseWriter, r *http.Request, caller mcpserver.Principal, route route) (mcpserver.Result, error) {
	pass, err := a.Gate.Admit(w, r, caller)
	if err != nil {
		return mcpserver.Result{}, err
	}
	defer pass.Release()
	arguments, err := route.arguments(r, pass.Body)
	if err != nil {
		return mcpserver.Result{}, err
	}
	return pass.Call(route.tool, arguments)
}
