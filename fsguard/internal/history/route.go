package history

import (
	"errors"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// ErrNotKept says that the history has dropped something on the way to a point.
var ErrNotKept = errors.New("the history does not reach back that far")

// A Route leads from the present to a point, by way of one session's entries.
type Route struct {
	// Back are the entries to take back, and Forward the undone commits to make
	// again afterwards. Each is in the order to do that in.
	Back, Forward []*Entry
}

// RouteTo returns the route to just before a commit, or to a mark. Pruning drops
// a point before anything of its session that follows it, so the route is whole.
func (s *Store) RouteTo(point *Entry) (Route, error) {
	var later []*Entry
	for e, err := range s.All {
		if err != nil {
			return Route{}, err
		}
		if e.ID.Compare(point.ID) < 0 {
			break
		}
		if e.Session == point.Session {
			later = append(later, e)
		}
		if e.ID == point.ID {
			break
		}
	}
	// Without a lock, the point may have been pruned meanwhile.
	if len(later) == 0 || later[len(later)-1].ID != point.ID {
		return Route{}, ErrNotKept
	}
	// stood tells, for each commit that may differ, whether it counted at the point.
	stood := map[ID]bool{}
	// applied tells when each commit was last made: by itself, or by a redo.
	applied := map[ID]ID{}
	for _, e := range later {
		for _, id := range CommitIDs(e.Undoes) {
			stood[id] = true
		}
		for _, id := range CommitIDs(e.Redoes) {
			stood[id] = false
			if _, known := applied[id]; !known {
				applied[id] = e.ID
			}
		}
		if e.ID.IsCommit() {
			stood[e.ID] = false
		}
	}
	route, err := s.routeOf(stood, point, later)
	lastMade := func(e *Entry) ID {
		if redo, ok := applied[e.ID]; ok {
			return redo
		}
		return e.ID
	}
	slices.SortFunc(route.Back, func(a, b *Entry) int { return b.ID.Compare(a.ID) })
	slices.SortStableFunc(route.Back, func(a, b *Entry) int { return lastMade(b).Compare(lastMade(a)) })
	slices.SortFunc(route.Forward, func(a, b *Entry) int { return a.ID.Compare(b.ID) })
	return route, err
}

// routeOf returns the commits that count now and did not at the point, and the reverse.
func (s *Store) routeOf(stood map[ID]bool, point *Entry, later []*Entry) (route Route, err error) {
	known := map[ID]*Entry{}
	for _, e := range later {
		known[e.ID] = e
	}
	for id, counted := range stood {
		// A commit names itself and the later ones, not a moment as a mark does.
		if point.ID.IsCommit() && id.Compare(point.ID) < 0 {
			continue
		}
		e := known[id]
		if e == nil {
			e, err = s.Get(id)
		}
		switch {
		case err != nil:
			return Route{}, err
		case e == nil || e.Session != point.Session:
			return Route{}, ErrNotKept
		case !counted && !e.Undone:
			route.Back = append(route.Back, e)
		case counted && e.Undone:
			route.Forward = append(route.Forward, e)
		}
	}
	return route, nil
}

// CommitIDs returns the ids of commits among those that a header lists.
func CommitIDs(names []string) (ids []ID) {
	for _, name := range names {
		if id, ok := ParseID(name); ok && id.IsCommit() {
			ids = append(ids, id)
		}
	}
	return ids
}

// Folders tells what each folder that the route makes or removes is at its end.
func (r Route) Folders() record.Folders {
	folders := record.Folders{}
	for _, e := range slices.Backward(r.Forward) {
		for dir, mode := range e.Folders {
			// A folder that the commit made comes back with its files.
			if _, known := folders[dir]; !known && mode != 0 {
				folders[dir] = 0
			}
		}
	}
	for _, e := range slices.Backward(r.Back) {
		folders.Add(e.Folders)
	}
	return folders
}
