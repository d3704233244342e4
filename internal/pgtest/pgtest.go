// Package pgtest gives a test an empty PostgreSQL database.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Variable names the environment variable that holds the URL of a server on
// which tests may create databases.
const Variable = "COILWORKS_TEST_POSTGRES"

// URL creates a database for the length of a test. With no server it skips the
// test, or under CI=true fails it.
func URL(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv(Variable)
	if server == "" {
		require.NotEqual(tb, "true", os.Getenv("CI"), "CI must set "+Variable)
		tb.Skip("no PostgreSQL: set " + Variable + " to the URL of a server")
	}
	execute := func(statement string) {
		ctx := context.WithoutCancel(tb.Context())
		conn, err := pgx.Connect(ctx, server)
		require.NoError(tb, err)
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statement)
		require.NoError(tb, err)
	}
	name := "coilworks_" + strings.ToLower(rand.Text())
	execute("CREATE DATABASE " + name)
	tb.Cleanup(func() { execute("DROP DATABASE " + name + " WITH (FORCE)") })

	database, err := url.Parse(server)
	require.NoError(tb, err)
	database.Path = "/" + name
	return database.String()
}
