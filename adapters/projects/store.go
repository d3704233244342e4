package projects

import (
	"context"
	"errors"

	"github.com/coilworks/coilworks/mcpserver"
)

// A Store is a [mcpserver.ProjectStore] that can be written to. Each method is
// atomic, and an owner's projects become visible in the order of their IDs.
//
// A write that would take its owner past maxBytes, as [ProjectSize] and
// [VersionSize] count, saves nothing and returns [ErrFull].
type Store interface {
	mcpserver.ProjectStore
	// CreateProject saves a project, with a first version unless that is nil. It
	// sets their IDs, and the version's number.
	CreateProject(ctx context.Context, owner string, p *mcpserver.Project, first *mcpserver.Version, maxBytes int64) error
	// AddVersion saves a project's next version, and sets its ID and number. The
	// project is updated at v.CreatedAt, and takes the status unless that is
	// empty. Another owner's project is [mcpserver.ErrNotFound].
	AddVersion(ctx context.Context, owner string, projectID int32, status string, v *mcpserver.Version, maxBytes int64) error
}

// ErrFull is a [Store]'s answer to a write for which the owner has no room.
var ErrFull = errors.New("no room for the owner's projects")

// ProjectSize is the number of bytes that a project counts for, without its versions.
const ProjectSize = 1 << 10

// VersionSize returns the number of bytes that a version counts for, which is 0 for nil.
func VersionSize(v *mcpserver.Version) int64 {
	if v == nil {
		return 0
	}
	return 1<<10 + int64(len(v.Inputs)+len(v.Results))
}
