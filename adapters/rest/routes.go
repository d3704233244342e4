package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/internal/input"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

// ScopeSaveProjects is the permission to create projects and versions. Reading
// them needs [coiltools.ScopeProjects].
const ScopeSaveProjects mcpserver.Scope = "rest:projects:write"

// A route offers a tool, whose arguments come from the path and from the query
// of a GET or the body of a POST.
type route struct {
	method, path string
	success      int
	tool         mcpserver.Tool
}

// pathArgument is the one argument that a path can hold.
const pathArgument = "projectId"

func (rt route) takesPathArgument() bool { return strings.Contains(rt.path, "{"+pathArgument+"}") }

func routesOf(tools []mcpserver.Tool, archive projects.Archive) (routes []route) {
	for _, t := range tools {
		routes = append(routes, route{http.MethodPost, "tools/" + t.Name, http.StatusOK, t})
	}
	if archive.Store == nil {
		return routes
	}
	readers := coiltools.Projects(archive.Store)
	list := readers[slices.IndexFunc(readers, func(t mcpserver.Tool) bool { return t.Name == "excoil_list_projects" })]
	list.Name = "list_projects"
	return append(routes,
		route{http.MethodGet, "projects", http.StatusOK, list},
		route{http.MethodPost, "projects", http.StatusCreated, operation(archive.Create, mcpserver.Info{
			Name: "create_project", Scope: ScopeSaveProjects, Description: "Saves a project, with a first version if inputs are given.",
		})},
		route{http.MethodGet, "projects/{projectId}", http.StatusOK, operation(reader(archive.Store), mcpserver.Info{
			Name: "get_project", Scope: coiltools.ScopeProjects, Description: "Reads a project of any type, with one of its versions.",
		})},
		route{http.MethodPost, "projects/{projectId}/versions", http.StatusCreated, operation(archive.Revise, mcpserver.Info{
			Name: "add_version", Scope: ScopeSaveProjects, Description: "Saves the next version of a project. Earlier ones are kept.",
		})},
	)
}

// operation gives work on the store the checks and schemas of a tool. These
// never leave the package, so none can reach MCP.
func operation[In, Out any](f func(ctx context.Context, owner string, in In) (Out, error), info mcpserver.Info) mcpserver.Tool {
	return mcpserver.NewTool(info, func(ctx context.Context, caller mcpserver.Principal, in In) (Out, error) {
		out, err := f(ctx, caller.Account, in)
		switch _, readable := errors.AsType[*mcpserver.Error](err); {
		case err == nil || readable:
			return out, err
		case errors.Is(err, mcpserver.ErrNotFound):
			return out, &mcpserver.Error{Code: mcpserver.CodeNotFound, Message: mcpserver.ErrNotFound.Error()}
		}
		return out, mcpserver.Unavailable(err)
	})
}

// reader, unlike the MCP tool, gives back everything that this API can save.
func reader(store projects.Store) func(context.Context, string, coiltools.VersionChoice) (coiltools.SavedProject, error) {
	return func(ctx context.Context, owner string, choice coiltools.VersionChoice) (coiltools.SavedProject, error) {
		p, v, err := store.Get(ctx, owner, int32(choice.ProjectID), int32(choice.VersionID))
		return coiltools.SavedProject{Project: p, Version: v}, err
	}
}

func (rt route) arguments(r *http.Request, body []byte) (json.RawMessage, error) {
	parameters, err := url.ParseQuery(r.URL.RawQuery)
	switch {
	case err != nil:
		return nil, refusal(http.StatusBadRequest, "the query is malformed")
	case rt.method == http.MethodPost && len(parameters) > 0:
		return nil, refusal(http.StatusBadRequest, "a POST takes its arguments in the body, and no query")
	case rt.method == http.MethodGet && len(body) > 0:
		return nil, refusal(http.StatusBadRequest, "a GET takes its arguments in the query, and no body")
	case len(body) == 0:
		body = []byte("{}")
	}
	if problem := input.Screen(body); problem != nil {
		return nil, refusal(http.StatusBadRequest, problem.Message)
	}
	if rt.takesPathArgument() {
		parameters.Add(pathArgument, r.PathValue(pathArgument))
	}
	if len(parameters) == 0 {
		return body, nil
	}

	var members map[string]json.RawMessage
	if jsonv2.Unmarshal(body, &members) != nil || members == nil {
		return nil, refusal(http.StatusBadRequest, "the body must be a JSON object")
	}
	for name, values := range parameters {
		if len(values) > 1 || members[name] != nil {
			return nil, refusal(http.StatusBadRequest, fmt.Sprintf("%.60q is given twice", name))
		}
		// Every parameter is an integer. The tool names what is wrong with any other text.
		members[name], _ = json.Marshal(values[0])
		if n, err := strconv.ParseInt(values[0], 10, 64); err == nil {
			members[name] = strconv.AppendInt(nil, n, 10)
		}
	}
	return jsonv2.Marshal(members, jsontext.AllowInvalidUTF8(true))
}
