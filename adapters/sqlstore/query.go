package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"time"

	"github.com/coilworks/coilworks/mcpserver"
)

// timeout turns a database that hangs into one that fails.
const timeout = 10 * time.Second

// A durability is how far a commit goes before it returns.
type durability bool

const (
	toDisk   durability = true
	toMemory durability = false // beyond the reach of this process's death, but not of a power cut
)

// transact runs f in a transaction. Those that name the same subject take turns, in all processes.
func (s *Store) transact(ctx context.Context, d durability, subject string, f func(context.Context, *sql.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	conn, err := s.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if d == toDisk && s.dialect.sync != "" {
		defer conn.ExecContext(context.WithoutCancel(ctx), s.dialect.unsync) //nolint:errcheck // at worst, later writes are slower
		if _, err := conn.ExecContext(ctx, s.dialect.sync); err != nil {
			return err
		}
	}

	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it follows a commit, or an error that says more
	if d == toMemory && s.dialect.unsynced != "" {
		if _, err := tx.ExecContext(ctx, "SELECT true"+s.dialect.unsynced); err != nil {
			return err
		}
	}
	if subject != "" && s.dialect.lock != "" {
		if _, err := tx.ExecContext(ctx, s.dialect.lock, subject); err != nil {
			return err
		}
	}
	if err := f(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// change runs one statement durably, and returns unchanged if it touches no row.
func (s *Store) change(ctx context.Context, unchanged error, statement string, args ...any) error {
	return s.transact(ctx, toDisk, "", func(ctx context.Context, tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); n > 0 || err != nil {
			return err
		}
		return unchanged
	})
}

func (s *Store) get(ctx context.Context, fields []any, query string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	return s.reader.QueryRowContext(ctx, query, args...).Scan(fields...)
}

func list[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	rows, err := s.reader.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func ifNoRow(err, instead error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return instead
	}
	return err
}

// An instant is kept as microseconds since 1970, which both databases compare
// alike. NULL is the zero time.
type instant time.Time

func (t instant) Value() (driver.Value, error) { return time.Time(t).UnixMicro(), nil }

func (t *instant) Scan(value any) error {
	var micros sql.NullInt64
	err := micros.Scan(value)
	if micros.Valid {
		*t = instant(time.UnixMicro(micros.Int64).UTC())
	}
	return err
}

// scopes are kept as a JSON array.
type scopes []mcpserver.Scope

func (s scopes) Value() (driver.Value, error) {
	text, err := json.Marshal(s)
	return string(text), err
}

func (s *scopes) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	return json.Unmarshal([]byte(text.String), s)
}
