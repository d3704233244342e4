// Package sqlstore keeps accounts, connections, sessions and projects in SQLite
// or PostgreSQL, with one set of queries for both.
//
// Any number of processes may share a database. Every write but the counts of
// requests and of attempts to sign in is on disk before it returns.
package sqlstore

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/coilworks/coilworks/mcpserver"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	dialect                      dialect
	reader, writer               *sql.DB
	connectionByToken, recordUse *sql.Stmt
	timeout                      time.Duration
	localQuotas                  mcpserver.MemoryQuotas
}

// A dialect is what differs between the two databases.
type dialect struct {
	// folder holds the migrations.
	folder string
	// open returns a pool for reading and one for writing, which may be the same.
	open    func(source string) (reader, writer *sql.DB, err error)
	migrate func(context.Context, *sql.DB, fs.FS) (*goose.Provider, error)
	// sync and unsync surround a durable transaction, where that is not the default.
	sync, unsync string
	// unsynced ends a condition, to make its transaction commit without the disk, where that is not the default.
	unsynced string
	// lock makes transactions on the subject $1 take turns, where they do not all.
	lock string
}

//go:embed migrations
var migrations embed.FS

// keywordValue matches PostgreSQL's other form of address, "host=… dbname=…". Taken
// for a path, it would give each replica an empty file with the password in its name.
var keywordValue = regexp.MustCompile(`(^|\s)(host|dbname|user|password|service)\s*=`)

// Open opens a database and brings its tables up to date. The source is a
// postgres:// or postgresql:// URL, or else the path of an SQLite file, which
// is created if it is missing.
func Open(ctx context.Context, source string) (*Store, error) {
	s := &Store{dialect: sqlite, timeout: timeout}
	switch scheme, _, isURL := strings.Cut(source, "://"); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		s.dialect = postgres
	case isURL || source == "" || keywordValue.MatchString(source):
		return nil, errors.New("the database must be the path of a file, or a postgres:// URL")
	}
	var err error
	if s.reader, s.writer, err = s.dialect.open(source); err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), s.Close())
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	steps, err := fs.Sub(migrations, s.dialect.folder)
	if err != nil {
		return err
	}
	provider, err := s.dialect.migrate(ctx, s.writer, steps)
	if err != nil {
		return err
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if found > known {
		return fmt.Errorf("its schema has version %d, and this program knows only %d; use a newer one", found, known)
	}
	if s.connectionByToken, err = s.reader.PrepareContext(ctx, connectionByToken); err != nil {
		return err
	}
	s.recordUse, err = s.writer.PrepareContext(ctx, recordUse+s.dialect.unsynced)
	return err
}

func up(ctx context.Context, name goose.Dialect, db *sql.DB, steps fs.FS, options ...goose.ProviderOption) (*goose.Provider, error) {
	// A host may have migrations of its own, in the same process and database.
	options = append(options, goose.WithTableName("coilworks_schema"), goose.WithDisableGlobalRegistry(true))
	provider, err := goose.NewProvider(name, db, steps, options...)
	if err != nil {
		return nil, err
	}
	_, err = provider.Up(ctx)
	return provider, err
}

// Close releases the database.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.writer.Close())
}
