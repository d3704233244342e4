package sqlstore

import (
	"context"
	"database/sql"
	"time"

	"github.com/coilworks/coilworks/mcpserver/accounts"
)

const connectionColumns = "c.id, c.account_id, c.kind, c.name, c.prefix, c.scopes, " +
	"c.created_at, c.expires_at, c.revoked_at, c.last_used_at, c.requests"

func connectionFields(c *accounts.Connection) []any {
	return []any{
		&c.ID, &c.AccountID, &c.Kind, &c.Name, &c.Prefix, (*scopes)(&c.Scopes),
		(*instant)(&c.CreatedAt), (*instant)(&c.ExpiresAt), (*instant)(&c.RevokedAt), (*instant)(&c.LastUsedAt), &c.Requests,
	}
}

// These two run for every request, and so are prepared.
const (
	connectionByToken = `SELECT ` + connectionColumns + `, ` + accountColumns + `
		FROM connections c JOIN accounts a ON a.id = c.account_id WHERE c.token_digest = $1`
	recordUse = `
		UPDATE connections SET requests = requests + 1, last_used_at = CASE WHEN last_used_at > $2 THEN last_used_at ELSE $2 END
		WHERE id = $1`
)

// CreateConnection implements [accounts.Store].
func (s *Store) CreateConnection(ctx context.Context, c accounts.Connection, token accounts.Digest, limit int) error {
	return s.transact(ctx, toDisk, c.AccountID, func(ctx context.Context, tx *sql.Tx) error {
		var active int
		err := tx.QueryRowContext(ctx, `
			SELECT count(*) FROM connections WHERE account_id = $1 AND kind = $2 AND revoked_at IS NULL AND expires_at > $3`,
			c.AccountID, c.Kind, instant(c.CreatedAt)).Scan(&active)
		if err != nil {
			return err
		}
		if active >= limit {
			return accounts.ErrFull
		}
		const ended = `account_id = $1 AND (revoked_at IS NOT NULL OR expires_at <= $2)`
		_, err = tx.ExecContext(ctx, `
			DELETE FROM connections WHERE `+ended+`
			AND id NOT IN (SELECT id FROM connections WHERE `+ended+` ORDER BY created_at DESC, id LIMIT $3)`,
			c.AccountID, instant(c.CreatedAt), accounts.MaxEnded)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO connections (id, account_id, kind, name, prefix, scopes, created_at, expires_at, token_digest)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			c.ID, c.AccountID, c.Kind, c.Name, c.Prefix, scopes(c.Scopes), instant(c.CreatedAt), instant(c.ExpiresAt), token[:])
		return err
	})
}

// ConnectionByToken implements [accounts.Store].
func (s *Store) ConnectionByToken(ctx context.Context, token accounts.Digest) (c accounts.Connection, a accounts.Account, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	err = s.connectionByToken.QueryRowContext(ctx, token[:]).Scan(append(connectionFields(&c), accountFields(&a)...)...)
	return c, a, ifNoRow(err, accounts.ErrNotFound)
}

// Connections implements [accounts.Store].
func (s *Store) Connections(ctx context.Context, accountID string) ([]accounts.Connection, error) {
	return list(ctx, s, connectionFields,
		`SELECT `+connectionColumns+` FROM connections c WHERE account_id = $1 ORDER BY created_at DESC, id`, accountID)
}

// RevokeConnection implements [accounts.Store].
func (s *Store) RevokeConnection(ctx context.Context, accountID, id string, at time.Time) error {
	return s.change(ctx, accounts.ErrNotFound,
		`UPDATE connections SET revoked_at = COALESCE(revoked_at, $3) WHERE account_id = $1 AND id = $2`, accountID, id, instant(at))
}

// RecordUse implements [accounts.Store]. It commits without waiting for the
// disk: the count outlives this process, though perhaps not a power cut.
func (s *Store) RecordUse(ctx context.Context, id string, at time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	_, err := s.recordUse.ExecContext(ctx, id, instant(at))
	return err
}
