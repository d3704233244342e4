package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/coilworks/coilworks/adapters/page"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

const firstEmail = "local@localhost"

const firstWelcome = `The database was empty, so here is a Manufacturer account. This is shown only once.

  Sign in at: %s
  Email:      %s
  Password:   %s

Give your MCP client this configuration, whose token is valid for %d days:

%s
`

// welcome makes the first account of an empty database.
func welcome(ctx context.Context, out io.Writer, db database, service *accounts.Service, origin string) error {
	inUse, err := db.HasAccounts(ctx)
	if err != nil {
		return err
	}
	if !inUse {
		// Of replicas that start together, all but one find the address taken.
		if err := enrolFirst(ctx, out, service, origin); !errors.Is(err, accounts.ErrExists) {
			return err
		}
	}
	_, err = fmt.Fprintf(out, "Sign in at %s to make a connection. \"server account --email ADDRESS --reset-password\" replaces a lost password.\n", origin)
	return err
}

func enrolFirst(ctx context.Context, out io.Writer, service *accounts.Service, origin string) error {
	password := rand.Text()
	hash, err := service.HashPassword(ctx, password)
	if err != nil {
		return err
	}
	owner, err := service.Create(ctx, firstEmail, accounts.Change{Plan: accounts.Manufacturer, PasswordHash: hash})
	if err != nil {
		return err
	}
	token, _, err := service.Issue(ctx, owner.ID, accounts.Request{
		Kind: accounts.MCP, Name: "First client", Days: accounts.DefaultDays,
		Scopes: []mcpserver.Scope{coiltools.ScopeCalculate}, RulesAccepted: true,
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, firstWelcome, origin, owner.Email, password, accounts.DefaultDays, page.Configuration(origin, token))
	return err
}
