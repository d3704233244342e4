package sqlstore

import (
	"context"
	"database/sql"
	"errors"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
)

const selectProjects = `SELECT id, name, type, status, created_at, updated_at FROM projects WHERE owner = $1`

func projectFields(p *mcpserver.Project) []any {
	return []any{&p.ID, &p.Name, &p.Type, &p.Status, (*instant)(&p.CreatedAt), (*instant)(&p.UpdatedAt)}
}

// List implements [mcpserver.ProjectStore].
func (s *Store) List(ctx context.Context, owner string, afterID int32, limit int) ([]mcpserver.Project, error) {
	return list(ctx, s, projectFields, selectProjects+` AND id > $2 ORDER BY id LIMIT $3`, owner, afterID, limit)
}

// Get implements [mcpserver.ProjectStore].
func (s *Store) Get(ctx context.Context, owner string, projectID, versionID int32) (p mcpserver.Project, _ *mcpserver.Version, _ error) {
	if err := s.get(ctx, projectFields(&p), selectProjects+` AND id = $2`, owner, projectID); err != nil {
		return mcpserver.Project{}, nil, ifNoRow(err, mcpserver.ErrNotFound)
	}
	var v mcpserver.Version
	err := s.get(ctx, []any{&v.ID, &v.Number, (*[]byte)(&v.Inputs), (*[]byte)(&v.Results), (*instant)(&v.CreatedAt)}, `
		SELECT id, number, inputs, results, created_at FROM versions
		WHERE project_id = $1 AND $2 IN (id, 0) ORDER BY number DESC LIMIT 1`, projectID, versionID)
	switch {
	case errors.Is(err, sql.ErrNoRows) && versionID == 0:
		return p, nil, nil
	case err != nil:
		return mcpserver.Project{}, nil, ifNoRow(err, mcpserver.ErrNotFound)
	}
	return p, &v, nil
}

// CreateProject implements [projects.Store].
func (s *Store) CreateProject(ctx context.Context, owner string, p *mcpserver.Project, first *mcpserver.Version, maxBytes int64) error {
	// Taking turns keeps a cursor from passing an ID that is yet to be committed.
	return s.transact(ctx, toDisk, owner, func(ctx context.Context, tx *sql.Tx) error {
		if err := claim(ctx, tx, owner, projects.ProjectSize+projects.VersionSize(first), maxBytes); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, `
			INSERT INTO projects (owner, name, type, status, created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
			owner, p.Name, p.Type, p.Status, instant(p.CreatedAt), instant(p.UpdatedAt)).Scan(&p.ID)
		if err != nil || first == nil {
			return err
		}
		return insertVersion(ctx, tx, p.ID, first)
	})
}

// AddVersion implements [projects.Store].
func (s *Store) AddVersion(ctx context.Context, owner string, projectID int32, status string, v *mcpserver.Version, maxBytes int64) error {
	return s.transact(ctx, toDisk, owner, func(ctx context.Context, tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `
			UPDATE projects SET updated_at = $3, status = COALESCE(NULLIF($4, ''), status) WHERE owner = $1 AND id = $2 RETURNING id`,
			owner, projectID, instant(v.CreatedAt), status).Scan(&projectID)
		if err != nil {
			return ifNoRow(err, mcpserver.ErrNotFound)
		}
		if err := claim(ctx, tx, owner, projects.VersionSize(v), maxBytes); err != nil {
			return err
		}
		return insertVersion(ctx, tx, projectID, v)
	})
}

// claim adds to the space that an owner takes. The transaction's rollback undoes a refused claim.
func claim(ctx context.Context, tx *sql.Tx, owner string, size, maxBytes int64) error {
	var taken int64
	err := tx.QueryRowContext(ctx, `
		INSERT INTO project_space (owner, bytes) VALUES ($1, $2)
		ON CONFLICT (owner) DO UPDATE SET bytes = project_space.bytes + $2
		RETURNING bytes`, owner, size).Scan(&taken)
	if err == nil && taken > maxBytes {
		return projects.ErrFull
	}
	return err
}

func insertVersion(ctx context.Context, tx *sql.Tx, projectID int32, v *mcpserver.Version) error {
	return tx.QueryRowContext(ctx, `
		INSERT INTO versions (project_id, number, inputs, results, created_at)
		VALUES ($1, (SELECT COALESCE(max(number), 0) + 1 FROM versions WHERE project_id = $1), $2, NULLIF($3, ''), $4)
		RETURNING id, number`,
		projectID, string(v.Inputs), string(v.Results), instant(v.CreatedAt)).Scan(&v.ID, &v.Number)
}
