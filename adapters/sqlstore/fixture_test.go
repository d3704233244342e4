package sqlstore

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
)

// testdata holds a database of each schema, as the program of that time wrote
// it. They are never written again: each later program must open them whole.
var addFixture = flag.Bool("add-fixture", false, "write testdata's database for a new schema")

const (
	fixturePassword = "correct horse battery"
	fixtureSession  = "SESSIONOFTHEFIXTURE"
)

var (
	then    = time.Date(2026, time.November, 2, 9, 30, 0, 123456000, time.UTC)
	distant = then.AddDate(200, 0, 0)

	fixtureOwner = accounts.Account{ID: "OWNER", Email: "owner@example.com", Plan: accounts.Manufacturer, Status: accounts.Trialing, Admin: true}
	fixtureOther = accounts.Account{ID: "OTHER", Email: "other@example.com", Plan: accounts.Enterprise, Status: accounts.PastDue}

	// The token of each is its prefix and "_SECRET".
	fixtureConnections = []accounts.Connection{
		{
			ID: "A", AccountID: "OWNER", Kind: accounts.MCP, Name: "Portátil 冷", Prefix: "cw_mcp_ACTIVE22",
			Scopes:    []mcpserver.Scope{"mcp:calculate", "mcp:projects:read"},
			CreatedAt: then, ExpiresAt: distant, LastUsedAt: then.Add(time.Hour), Requests: 3,
		},
		{ID: "B", AccountID: "OWNER", Kind: accounts.MCP, Name: "Revoked", Prefix: "cw_mcp_REVOKED2", CreatedAt: then, ExpiresAt: distant, RevokedAt: then.Add(time.Minute)},
		{ID: "C", AccountID: "OWNER", Kind: accounts.MCP, Name: "Expired", Prefix: "cw_mcp_EXPIRED2", CreatedAt: then, ExpiresAt: then.Add(time.Second)},
		{ID: "D", AccountID: "OWNER", Kind: accounts.REST, Name: "Key", Prefix: "cw_rest_KEY22222", Scopes: []mcpserver.Scope{"rest:projects:write"}, CreatedAt: then, ExpiresAt: distant},
	}
	fixtureProjects = []mcpserver.Project{
		{ID: 1, Name: "Air handler nº 1", Type: "chilled_water", Status: "final", CreatedAt: then, UpdatedAt: then.Add(time.Hour)},
		{ID: 2, Name: "Empty", Type: "shell_tube", Status: "draft", CreatedAt: then, UpdatedAt: then},
	}
	fixtureVersions = []mcpserver.Version{
		{ID: 1, Number: 1, Inputs: json.RawMessage(`{"geometry":{"rows":4}}`), CreatedAt: then},
		{ID: 2, Number: 2, Inputs: json.RawMessage(`{"geometry":{"rows":6}}`), Results: json.RawMessage(`{"Q_W":41250.5}`), CreatedAt: then.Add(time.Hour)},
	}
)

func sum(secret string) accounts.Digest { return sha256.Sum256([]byte(secret)) }

func writeFixture(t *testing.T, path string) {
	t.Helper()
	require.NoFileExists(t, path)
	ctx, owner := t.Context(), fixtureOwner
	s, err := Open(ctx, path)
	require.NoError(t, err)
	owner.PasswordHash, err = accounts.New(s).HashPassword(ctx, fixturePassword)
	require.NoError(t, err)
	require.NoError(t, s.CreateAccount(ctx, owner))
	require.NoError(t, s.CreateAccount(ctx, fixtureOther))
	session := accounts.Session{AccountID: owner.ID, Password: sum(owner.PasswordHash), CreatedAt: then, ExpiresAt: distant}
	require.NoError(t, s.CreateSession(ctx, session, sum(fixtureSession)))
	_, _, err = s.CountAttempt(ctx, sum("guesser"), then, time.Hour)
	require.NoError(t, err)
	for _, c := range fixtureConnections {
		require.NoError(t, s.CreateConnection(ctx, c, sum(c.Prefix+"_SECRET"), accounts.MaxActive))
		for range c.Requests {
			require.NoError(t, s.RecordUse(ctx, c.ID, c.LastUsedAt))
		}
		if !c.RevokedAt.IsZero() {
			require.NoError(t, s.RevokeConnection(ctx, owner.ID, c.ID, c.RevokedAt))
		}
	}
	require.NoError(t, s.CreateProject(ctx, owner.ID, new(fixtureProjects[0]), new(fixtureVersions[0]), mcpserver.Unlimited))
	require.NoError(t, s.AddVersion(ctx, owner.ID, 1, "", new(fixtureVersions[1]), mcpserver.Unlimited))
	require.NoError(t, s.CreateProject(ctx, owner.ID, new(fixtureProjects[1]), nil, mcpserver.Unlimited))
	require.NoError(t, s.Close())
}

func TestEveryEarlierDatabaseOpensWhole(t *testing.T) {
	steps, err := migrations.ReadDir(sqlite.folder)
	require.NoError(t, err)
	name := func(schema int) string { return fmt.Sprintf("testdata/schema%d.sqlite", schema) }
	if *addFixture {
		writeFixture(t, name(len(steps)))
	}
	for schema := 1; schema <= len(steps); schema++ {
		data, err := os.ReadFile(name(schema))
		require.NoError(t, err, "a new schema needs a fixture: go test -run Earlier -add-fixture")
		path := filepath.Join(t.TempDir(), "copy.db")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		t.Run(name(schema), func(t *testing.T) {
			s := open(t, path)
			checkFixtureAccounts(t, s)
			checkFixtureProjects(t, s)
		})
	}
}

func checkFixtureAccounts(t *testing.T, s *Store) {
	t.Helper()
	ctx, service := t.Context(), accounts.New(s)
	count, _, err := s.CountAttempt(ctx, sum("guesser"), then, time.Hour)
	require.NoError(t, err)
	assert.Equal(t, 2, count)

	owner, err := service.SignedIn(ctx, fixtureSession)
	require.NoError(t, err)
	owner.PasswordHash = ""
	assert.Equal(t, fixtureOwner, owner)
	_, err = service.SignIn(ctx, owner.Email, fixturePassword, "")
	require.NoError(t, err)
	other, err := service.Find(ctx, fixtureOther.Email)
	require.NoError(t, err)
	assert.Equal(t, fixtureOther, other)

	connections, err := service.Connections(ctx, owner.ID)
	require.NoError(t, err)
	assert.Equal(t, fixtureConnections, connections)
	for i, want := range []error{nil, mcpserver.ErrInvalidToken, mcpserver.ErrInvalidToken, nil} {
		c := fixtureConnections[i]
		_, err := service.Authenticator(c.Kind).Authenticate(ctx, c.Prefix+"_SECRET")
		assert.Equal(t, want, err, c.Name)
	}
}

func checkFixtureProjects(t *testing.T, s *Store) {
	t.Helper()
	ctx := t.Context()
	listed, err := s.List(ctx, fixtureOwner.ID, 0, 20)
	require.NoError(t, err)
	assert.Equal(t, fixtureProjects, listed)
	for _, want := range fixtureVersions {
		_, got, err := s.Get(ctx, fixtureOwner.ID, 1, want.ID)
		require.NoError(t, err)
		assert.Equal(t, &want, got)
	}
	next := mcpserver.Version{Inputs: json.RawMessage(`{}`), CreatedAt: distant}
	const space = 5*1024 + 23 + 23 + 15 + 2 // two projects, three versions and their JSON
	require.ErrorIs(t, s.AddVersion(ctx, fixtureOwner.ID, 1, "", &next, space-1), projects.ErrFull)
	require.NoError(t, s.AddVersion(ctx, fixtureOwner.ID, 1, "", &next, space))
	assert.Equal(t, [2]int32{3, 3}, [2]int32{next.ID, next.Number})
}

func TestProjectsOfTheFirstSchemaCountTowardsTheLimit(t *testing.T) {
	onEach(t, func(t *testing.T, source string) {
		t.Helper()
		ctx, old := t.Context(), open(t, source)
		first := mcpserver.Version{Inputs: json.RawMessage(`{"a":"é"}`), Results: json.RawMessage(`{}`), CreatedAt: then}
		require.NoError(t, old.CreateProject(ctx, "owner", new(fixtureProjects[0]), &first, mcpserver.Unlimited))
		require.NoError(t, old.change(ctx, nil, `DROP TABLE project_space`))
		require.NoError(t, old.change(ctx, nil, `DELETE FROM coilworks_schema WHERE version_id = 2`))

		const space = 3*1024 + 10 + 2
		s := open(t, source)
		require.ErrorIs(t, s.CreateProject(ctx, "owner", new(fixtureProjects[1]), nil, space-1), projects.ErrFull)
		require.NoError(t, s.CreateProject(ctx, "owner", new(fixtureProjects[1]), nil, space))
	})
}
