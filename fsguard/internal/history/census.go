package history

import (
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A census is all that pruning must know of the history.
type census struct {
	// entries are newest first. Those of other users are left out.
	entries []summary
	// unindexed are those of them that the index lacks.
	unindexed []summary
	index     indexState
}

// takeCensus sums up the entries with these ids, but for the one to skip.
func (s *Store) takeCensus(t *tree.Tree, ids []ID, skip ID) (*census, error) {
	indexed, state := s.readIndex(t, len(ids))
	c := &census{entries: make([]summary, 0, len(ids)+1), index: state}
	for _, id := range ids {
		if id == skip {
			continue
		}
		if m, ok := indexed[id]; ok {
			c.entries = append(c.entries, m)
			continue
		}
		m, ok, err := s.measure(t, id)
		if err != nil {
			return nil, err
		}
		if ok {
			c.entries, c.unindexed = append(c.entries, m), append(c.unindexed, m)
		}
	}
	return c, nil
}

func (c *census) add(m summary) {
	at, _ := slices.BinarySearchFunc(c.entries, m.id, func(e summary, id ID) int { return id.Compare(e.id) })
	c.entries, c.unindexed = slices.Insert(c.entries, at, m), append(c.unindexed, m)
}

// A memo is the census that the last pruning left. While no other process uses
// the history, it spares each commit a listing and a reading of the index.
type memo struct {
	*census
	newest ID
	// indexFile describes the index as it was then.
	indexFile tree.Info
}

// remember keeps c, unless the index could not be written.
func (s *Store) remember(t *tree.Tree, c *census) {
	info, err := t.Lstat(s.indexName())
	if err == nil && info.Exists && info.Size == c.index.size {
		s.memo = &memo{census: c, newest: c.entries[0].id, indexFile: info}
	}
}

// recall gives up the memo, and returns it if it is still true. Another writer
// changes the index, or if it was killed first, has left the folder of a next id.
func (s *Store) recall(t *tree.Tree) *memo {
	m := s.memo
	s.memo = nil
	if m == nil {
		return nil
	}
	index, ok := s.findIndex(t)
	if !ok || index.Info != m.indexFile {
		return nil
	}
	newest, err := t.Peek(s.folder(m.newest))
	if err != nil || !newest.Mode.IsDir() {
		return nil
	}
	for _, commit := range []bool{true, false} {
		next, err := t.Lstat(s.folder(m.newest.next(commit)))
		if err != nil || next.Exists {
			return nil
		}
	}
	return m
}
