package rest_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/adapters/rest"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func ExampleNew() {
	ctx, store := context.Background(), memstore.New()
	service := accounts.New(store)
	api, err := rest.New(coiltools.All(), projects.Archive{Store: store}, service.Authenticator(accounts.REST), mcpserver.Options{})
	if err != nil {
		log.Fatal(err)
	}

	owner, _ := service.Create(ctx, "engineer@example.com", accounts.Change{Plan: accounts.Enterprise})
	key, _, _ := service.Issue(ctx, owner.ID, accounts.Request{
		Kind: accounts.REST, Name: "Orders", Days: 90, Scopes: []mcpserver.Scope{rest.ScopeSaveProjects}, RulesAccepted: true,
	})
	r := httptest.NewRequest(http.MethodPost, "http://localhost/api/v1/projects", strings.NewReader(`{"name":"Roof unit","type":"dx_cond"}`))
	r.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	answer := httptest.NewRecorder()
	api.ServeHTTP(answer, r)
	fmt.Println(answer.Code, answer.Body)
	// Output: 201 {"projectId":1}
}
