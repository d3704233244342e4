package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/adapters/sqlstore"
	"github.com/coilworks/coilworks/excoil/modules"
	"github.com/coilworks/coilworks/mcpserver"
	"github.com/coilworks/coilworks/mcpserver/accounts"
	"github.com/coilworks/coilworks/mcpserver/bondtools"
	"github.com/coilworks/coilworks/mcpserver/coiltools"
)

func (c *command) emailFlag() *string { return c.String("email", "", "the account's `address`") }

func (c *command) openToAdminister(ctx context.Context) (*sqlstore.Store, error) {
	if c.database == inMemory {
		return nil, errors.New("an in-memory database belongs to its server alone; use that server's page")
	}
	return sqlstore.Open(ctx, c.database)
}

// withAccount runs f on an account of a database that both exist.
func (c *command) withAccount(ctx context.Context, email string, f func(*sqlstore.Store, accounts.Account) error) error {
	if _, err := os.Stat(c.database); err != nil && c.database != inMemory && !strings.Contains(c.database, "://") {
		return fmt.Errorf("no database: %w", err)
	}
	store, err := c.openToAdminister(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	owner, err := accounts.New(store).Find(ctx, email)
	if errors.Is(err, accounts.ErrNotFound) {
		return fmt.Errorf("there is no account %q; the command \"account\" makes one", email)
	}
	if err != nil {
		return err
	}
	return f(store, owner)
}

func account(ctx context.Context, c *command) error {
	var change accounts.Change
	email := c.emailFlag()
	c.StringVar((*string)(&change.Plan), "plan", "", "free, professional, enterprise or manufacturer; a new account is free")
	c.StringVar((*string)(&change.Status), "status", "", "active, trialing, past_due or canceled; a new account is active")
	c.BoolFunc("admin", "mark an administrator; --admin=false takes the mark away", func(text string) error {
		admin, err := strconv.ParseBool(text)
		change.Admin = &admin
		return err
	})
	reset := c.Bool("reset-password", false, "print a new password, end the account's sessions, and clear the attempts to sign in to it")
	if err := c.parse(0, "email"); err != nil {
		return err
	}
	store, err := c.openToAdminister(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	service := accounts.New(store)

	a, err := service.Find(ctx, *email)
	isNew := errors.Is(err, accounts.ErrNotFound)
	if err != nil && !isNew {
		return err
	}
	var password string
	if isNew || *reset {
		password = rand.Text()
		if change.PasswordHash, err = service.HashPassword(ctx, password); err != nil {
			return err
		}
	}
	if isNew {
		a, err = service.Create(ctx, *email, change)
	} else {
		a, err = service.Update(ctx, a.ID, change)
	}
	if err != nil {
		return err
	}
	if isNew {
		// A slip in --email or --db would otherwise look like the change that was meant.
		fmt.Fprintf(c.stderr, "%s: this database had no account %s, so it is a new one\n", c.Name(), a.Email)
	}
	fmt.Fprintf(c.stdout, "Email:    %s\nPlan:     %s\nStatus:   %s\nAdmin:    %t\n", a.Email, a.Plan, a.Status, a.Admin)
	if password != "" {
		fmt.Fprintln(c.stdout, "Password:", password)
	}
	return nil
}

func token(ctx context.Context, c *command) error {
	request := accounts.Request{Kind: accounts.MCP, Scopes: []mcpserver.Scope{coiltools.ScopeCalculate}, RulesAccepted: true}
	email := c.emailFlag()
	c.StringVar(&request.Name, "name", "", "the `name` of the client")
	c.IntVar(&request.Days, "days", accounts.DefaultDays, "the validity: 7, 30 or 90")
	readsProjects := c.Bool("projects", false, "let it read the account's projects")
	simulates := c.Bool("bondgraph", false, "let it use the bond-graph tools")
	isKey := c.Bool("rest", false, "make a REST key, which has every permission, in place of an MCP token")
	if err := c.parse(0, "email", "name"); err != nil {
		return err
	}
	if *readsProjects {
		request.Scopes = append(request.Scopes, coiltools.ScopeProjects)
	}
	if *simulates {
		request.Scopes = append(request.Scopes, bondtools.Scope)
	}
	if *isKey {
		request.Kind, request.Scopes = accounts.REST, keyScopes
	}
	return c.withAccount(ctx, *email, func(store *sqlstore.Store, owner accounts.Account) error {
		secret, _, err := accounts.New(store).Issue(ctx, owner.ID, request)
		if err == nil {
			_, err = fmt.Fprintln(c.stdout, secret)
		}
		return err
	})
}

func revoke(ctx context.Context, c *command) error {
	email := c.emailFlag()
	name := c.String("name", "", "the `name` of the token or key")
	prefix := c.String("prefix", "", "its `prefix`, when several have the name")
	if err := c.parse(0, "email", "name"); err != nil {
		return err
	}
	return c.withAccount(ctx, *email, func(store *sqlstore.Store, owner accounts.Account) error {
		service := accounts.New(store)
		all, err := service.Connections(ctx, owner.ID)
		if err != nil {
			return err
		}
		named := slices.DeleteFunc(all, func(c accounts.Connection) bool {
			return c.Name != strings.TrimSpace(*name) || !strings.HasPrefix(c.Prefix, *prefix)
		})
		if len(named) == 0 {
			return fmt.Errorf("%s has no token or key that matches %q", owner.Email, strings.TrimSpace(*name+" "+*prefix))
		}
		active := slices.DeleteFunc(named, func(c accounts.Connection) bool { return !c.ActiveAt(time.Now()) })
		switch len(active) {
		case 0:
			fmt.Fprintf(c.stderr, "%q was revoked or expired already.\n", *name)
			return nil
		case 1:
			return service.Revoke(ctx, owner.ID, active[0].ID)
		}
		var choices strings.Builder
		for _, c := range active {
			fmt.Fprintf(&choices, "\n  --prefix %s   made %s", c.Prefix, c.CreatedAt.Format(time.RFC3339))
		}
		return fmt.Errorf("nothing was revoked, because %d are named %q; add one of%s", len(active), *name, &choices)
	})
}

func project(ctx context.Context, c *command) error {
	var draft projects.Draft
	email := c.emailFlag()
	c.StringVar(&draft.Name, "name", "", "the project's `name`")
	c.StringVar(&draft.Type, "type", "", "a `module`, or shell_tube")
	if err := c.parse(1, "email", "name", "type"); err != nil {
		return err
	}
	return c.withAccount(ctx, *email, func(store *sqlstore.Store, owner accounts.Account) error {
		if c.NArg() == 1 {
			if err := c.attachCase(ctx, &draft, c.Arg(0)); err != nil {
				return fmt.Errorf("%s: %w", c.Arg(0), err)
			}
		}
		receipt, err := projects.Archive{Store: store, MaxBytes: mcpserver.Unlimited}.Create(ctx, owner.ID, draft)
		if err != nil {
			return err
		}
		if size := len(draft.Inputs) + len(draft.Results); size > coiltools.MaxProjectBytes {
			fmt.Fprintf(c.stderr, "%s: the version is saved, but takes %d KiB; MCP reads up to %d KiB, and REST up to %d KiB\n",
				c.Name(), size>>10, coiltools.MaxProjectBytes>>10, mcpserver.PrivateLimits().MaxResultBytes>>10)
		}
		_, err = fmt.Fprintln(c.stdout, receipt.ProjectID)
		return err
	})
}

// attachCase gives a draft the inputs of a case, and their results if they can be rated.
func (c *command) attachCase(ctx context.Context, draft *projects.Draft, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var found struct {
		Module string          `json:"module"`
		Inputs json.RawMessage `json:"inputs"`
	}
	const maxBytes = 16 << 20
	text := &io.LimitedReader{R: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), N: maxBytes}
	switch err := jsonv2.UnmarshalRead(text, &found, jsonv2.RejectUnknownMembers(true)); {
	case text.N == 0:
		return fmt.Errorf("a case must be smaller than %d MiB", maxBytes>>20)
	case err != nil:
		return fmt.Errorf(`a case is a JSON object with "module" and "inputs": %w`, err)
	case found.Inputs == nil:
		return errors.New(`the case has no "inputs"`)
	}
	draft.Inputs = found.Inputs
	if !slices.ContainsFunc(modules.All(), func(m modules.Module) bool { return string(m.Name) == draft.Type }) {
		return nil
	}
	if found.Module != "" && found.Module != draft.Type {
		return fmt.Errorf("the case is for %q, and the project is of type %s", found.Module, draft.Type)
	}
	result, err := modules.Calculate(ctx, draft.Type, draft.Inputs)
	if err != nil {
		fmt.Fprintf(c.stderr, "%s: the version has no results, because the case cannot be rated: %v\n", c.Name(), err)
		return ctx.Err()
	}
	draft.Results, err = jsonv2.Marshal(result, jsonv2.Deterministic(true))
	return err
}
