//nolint:testifylint // require must not be called within together
package storetest

import (
	"context"
	"encoding/json"
	"math"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/coilworks/coilworks/adapters/projects"
	"github.com/coilworks/coilworks/mcpserver"
)

// Projects tests a [projects.Store], under owners that it makes up.
func Projects(ctx context.Context, store projects.Store) error {
	return runAll(ctx, store, map[string]func(*trial, projects.Store){
		"a project and its versions are kept whole": projectIsKept,
		"foreign and missing look alike":            foreignIsMissing,
		"pages ascend, and hold one owner's":        pagesAscend,
		"paging during inserts skips nothing":       pagingDuringInserts,
		"versions at once get distinct numbers":     versionsAreNumbered,
		"an owner's space is never exceeded":        spaceIsBounded,
	})
}

func addProject(t *trial, s projects.Store, owner string, first *mcpserver.Version) mcpserver.Project {
	p := mcpserver.Project{Name: awkward, Type: "steam", Status: "draft", CreatedAt: start, UpdatedAt: start}
	assert.NoError(t, s.CreateProject(t.ctx, owner, &p, first, math.MaxInt64))
	assert.Positive(t, p.ID)
	return p
}

func newVersion(after time.Duration) *mcpserver.Version {
	return &mcpserver.Version{Inputs: json.RawMessage(`{"z":0.10,"a":9007199254740993,"note":"\u0000é"}`), CreatedAt: start.Add(after)}
}

func projectIsKept(t *trial, s projects.Store) {
	ctx, owner := t.ctx, unique()
	expect := func(p mcpserver.Project, versionID int32, v *mcpserver.Version) {
		gotProject, gotVersion, err := s.Get(ctx, owner, p.ID, versionID)
		require.NoError(t, err)
		same(t, p, gotProject)
		assert.Equal(t, v, gotVersion)
	}
	expect(addProject(t, s, owner, nil), 0, nil)

	first, second, third := newVersion(0), newVersion(time.Second), newVersion(time.Minute)
	second.Results = json.RawMessage(`{"Q_W":1e4}`)
	p := addProject(t, s, owner, first)
	expect(p, 0, first)

	require.NoError(t, s.AddVersion(ctx, owner, p.ID, "final", second, math.MaxInt64))
	require.NoError(t, s.AddVersion(ctx, owner, p.ID, "", third, math.MaxInt64))
	assert.Equal(t, []int32{1, 2, 3}, []int32{first.Number, second.Number, third.Number})
	p.Status, p.UpdatedAt = "final", third.CreatedAt
	expect(p, 0, third)
	expect(p, first.ID, first)
	expect(p, second.ID, second)
}

func foreignIsMissing(t *trial, s projects.Store) {
	owner, other := unique(), unique()
	mine, sibling, theirs := newVersion(0), newVersion(0), newVersion(0)
	own, foreign, empty := addProject(t, s, owner, mine), addProject(t, s, other, theirs), addProject(t, s, owner, nil)
	addProject(t, s, owner, sibling)
	for name, ids := range map[string][2]int32{
		"a missing project":               {math.MaxInt32, 0},
		"a foreign project":               {foreign.ID, 0},
		"a foreign project's own version": {foreign.ID, theirs.ID},
		"a missing version":               {own.ID, math.MaxInt32},
		"a foreign version":               {own.ID, theirs.ID},
		"a version of another project":    {own.ID, sibling.ID},
		"a version where there is none":   {empty.ID, mine.ID},
	} {
		_, _, err := s.Get(t.ctx, owner, ids[0], ids[1])
		require.ErrorIs(t, err, mcpserver.ErrNotFound, name)
	}

	for _, id := range []int32{foreign.ID, math.MaxInt32} {
		require.ErrorIs(t, s.AddVersion(t.ctx, owner, id, "final", newVersion(time.Hour), math.MaxInt64), mcpserver.ErrNotFound)
	}
	p, v, err := s.Get(t.ctx, other, foreign.ID, 0)
	require.NoError(t, err)
	same(t, foreign, p)
	same(t, theirs, v)
}

func pagesAscend(t *trial, s projects.Store) {
	owner, other := unique(), unique()
	var own, foreign []mcpserver.Project
	for range 5 {
		own, foreign = append(own, addProject(t, s, owner, nil)), append(foreign, addProject(t, s, other, nil))
	}
	for _, c := range []struct {
		owner string
		after int32
		limit int
		want  []mcpserver.Project
	}{
		{owner, 0, 21, own},
		{owner, 0, 2, own[:2]},
		{owner, own[1].ID, 2, own[2:4]},
		{owner, foreign[2].ID, 5, own[3:]},
		{owner, own[4].ID, 5, nil},
		{owner, math.MaxInt32, 5, nil},
		{"%", 0, 5, nil},
		{"", 0, 5, nil},
	} {
		got, err := s.List(t.ctx, c.owner, c.after, c.limit)
		require.NoError(t, err)
		same(t, c.want, got)
	}
}

func pagingDuringInserts(t *trial, s projects.Store) {
	const writers, each = 6, 10
	owner, seen := unique(), []int32{0}
	var finished atomic.Int32
	together(writers+1, func(i int) {
		if i < writers {
			defer finished.Add(1)
			for range each {
				addProject(t, s, owner, newVersion(0))
			}
			return
		}
		for {
			last := finished.Load() == writers
			page, err := s.List(t.ctx, owner, seen[len(seen)-1], 20)
			for _, p := range page {
				seen = append(seen, p.ID)
			}
			if !assert.NoError(t, err) || last && len(page) == 0 || len(seen) > 2*writers*each {
				return
			}
		}
	})
	assert.Len(t, seen[1:], writers*each)
	assert.IsIncreasing(t, seen)
}

func versionsAreNumbered(t *trial, s projects.Store) {
	owner := unique()
	p := addProject(t, s, owner, nil)
	var got, want [12]int32
	together(len(got), func(i int) {
		v := newVersion(0)
		assert.NoError(t, s.AddVersion(t.ctx, owner, p.ID, "", v, math.MaxInt64))
		got[i], want[i] = v.Number, int32(i+1)
	})
	assert.ElementsMatch(t, want, got)
}

func spaceIsBounded(t *trial, s projects.Store) {
	const room = 5
	owner := unique()
	p := addProject(t, s, owner, nil)
	maxBytes := projects.ProjectSize + room*projects.VersionSize(newVersion(0))
	var saved atomic.Int32
	together(4*room, func(int) {
		if err := s.AddVersion(t.ctx, owner, p.ID, "", newVersion(0), maxBytes); err == nil {
			saved.Add(1)
		} else {
			assert.ErrorIs(t, err, projects.ErrFull)
		}
	})
	assert.EqualValues(t, room, saved.Load())

	require.ErrorIs(t, s.AddVersion(t.ctx, owner, p.ID, "final", newVersion(time.Hour), maxBytes), projects.ErrFull)
	require.ErrorIs(t, s.CreateProject(t.ctx, owner, new(p), newVersion(0), maxBytes+projects.ProjectSize), projects.ErrFull)
	listed, err := s.List(t.ctx, owner, 0, 20)
	require.NoError(t, err)
	same(t, []mcpserver.Project{p}, listed)

	require.NoError(t, s.CreateProject(t.ctx, owner, new(p), nil, maxBytes+projects.ProjectSize), "a refused write takes no space")
	require.NoError(t, s.CreateProject(t.ctx, unique(), new(p), nil, maxBytes), "each owner has their own space")
}
