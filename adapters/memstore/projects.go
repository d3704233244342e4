package memstore

import (
	"cmp"
	"context"
	"slices"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
)

type project struct {
	mcpserver.Project
	versions []mcpserver.Version
}

// List implements [mcpserver.ProjectStore].
func (s *Store) List(_ context.Context, owner string, afterID int32, limit int) (page []mcpserver.Project, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, found := s.locate(owner, afterID)
	if found {
		i++
	}
	following := s.projects[owner][i:]
	for _, p := range following[:min(limit, len(following))] {
		page = append(page, p.Project)
	}
	return page, nil
}

// Get implements [mcpserver.ProjectStore].
func (s *Store) Get(_ context.Context, owner string, projectID, versionID int32) (mcpserver.Project, *mcpserver.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i, found := s.locate(owner, projectID); found {
		p := s.projects[owner][i]
		for _, v := range slices.Backward(p.versions) {
			if versionID == 0 || versionID == v.ID {
				return p.Project, new(cloneVersion(v)), nil
			}
		}
		if versionID == 0 {
			return p.Project, nil, nil
		}
	}
	return mcpserver.Project{}, nil, mcpserver.ErrNotFound
}

// CreateProject implements [projects.Store].
func (s *Store) CreateProject(_ context.Context, owner string, p *mcpserver.Project, first *mcpserver.Version, maxBytes int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.claim(owner, projects.ProjectSize+projects.VersionSize(first), maxBytes) {
		return projects.ErrFull
	}
	s.lastProject++
	p.ID = s.lastProject
	saved := &project{Project: *p}
	if first != nil {
		s.add(saved, first)
	}
	s.projects[owner] = append(s.projects[owner], saved)
	return nil
}

// AddVersion implements [projects.Store].
func (s *Store) AddVersion(_ context.Context, owner string, projectID int32, status string, v *mcpserver.Version, maxBytes int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, found := s.locate(owner, projectID)
	if !found {
		return mcpserver.ErrNotFound
	}
	if !s.claim(owner, projects.VersionSize(v), maxBytes) {
		return projects.ErrFull
	}
	p := s.projects[owner][i]
	p.UpdatedAt, p.Status = v.CreatedAt, cmp.Or(status, p.Status)
	s.add(p, v)
	return nil
}

func (s *Store) claim(owner string, size, maxBytes int64) bool {
	fits := s.space[owner]+size <= maxBytes
	if fits {
		s.space[owner] += size
	}
	return fits
}

func (s *Store) locate(owner string, id int32) (int, bool) {
	return slices.BinarySearchFunc(s.projects[owner], id, func(p *project, id int32) int { return cmp.Compare(p.ID, id) })
}

func (s *Store) add(p *project, v *mcpserver.Version) {
	s.lastVersion++
	v.ID, v.Number = s.lastVersion, int32(len(p.versions))+1
	p.versions = append(p.versions, cloneVersion(*v))
}

func cloneVersion(v mcpserver.Version) mcpserver.Version {
	v.Inputs, v.Results = slices.Clone(v.Inputs), slices.Clone(v.Results)
	return v
}
