package rest_test

import (
	"net/http"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/mcpserver"
)

// FuzzProjects sends any query and body to the project routes, and reads back what they save.
func FuzzProjects(f *testing.F) {
	f.Add("", `{"name":"n","type":"steam","inputs":{"a":[1e3,"\u00e9"]},"results":{}}`)
	f.Add("", `{"inputs":{"\ud83e\uddca":null},"status":"final"}`)
	f.Add("limit=1&cursorId=%2B01", "")
	f.Add("versionId=1e0&%ff=%ff", "")
	limits := mcpserver.PrivateLimits()
	limits.RequestsPerMinute = mcpserver.Unlimited
	gate, err := mcpserver.NewGate(limits, nil)
	require.NoError(f, err)
	store := &struct{ *memstore.Store }{} // each input has a fresh one
	a := newAPI(f, store, gate)
	f.Fuzz(func(t *testing.T, query, body string) {
		store.Store = memstore.New()
		a.send("owner", "POST projects", `{"name":"n","type":"steam"}`)
		for _, line := range []string{"POST projects", "POST projects/1/versions", "GET projects", "GET projects/1"} {
			got := a.send("owner", line, body, func(r *http.Request) { r.URL.RawQuery = query })
			require.Less(t, got.Code, http.StatusInternalServerError, got.Body)
			require.True(t, jsontext.Value(got.Body.Bytes()).IsValid(), got.Body)
		}
		require.Equal(t, http.StatusOK, a.send("owner", "GET projects/1", "").Code)
		require.Contains(t, []int{http.StatusOK, http.StatusNotFound}, a.send("owner", "GET projects/2", "").Code)
	})
}
