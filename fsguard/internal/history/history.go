// Package history keeps a bounded number of records, each in a numbered folder.
// A caller that changes it holds the lock of the tree that it is about.
package history

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// undoneFile, in an entry's folder, marks it as undone.
const undoneFile = "undone"

// A Store is the history of one tree.
type Store struct {
	// Inside is the store's folder if that is in the tree, and else empty.
	Inside string

	root    *tree.Tree
	outside string // the folder's absolute path otherwise
	dir     string // the folder of the entries, in the tree that place returns

	mu    sync.Mutex
	other *tree.Tree // outside, once it is open
}

// An Entry is a record and its number.
type Entry struct {
	*record.Record
	ID     int
	Undone bool
}

// New returns the history of root that is kept in dir. It touches nothing.
func New(root *tree.Tree, dir string) (*Store, error) {
	if dir == "" {
		dir = record.Home
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root.Path(), dir)
	}
	inside, ok := root.Below(dir)
	switch {
	case inside == ".":
		return nil, errors.New("the history needs a folder of its own")
	case ok:
		return &Store{Inside: inside, root: root, dir: path.Join(inside, "history")}, nil
	}
	// Trees may share the folder, but never their entries.
	sum := sha256.Sum256([]byte(root.Path()))
	return &Store{root: root, outside: dir, dir: fmt.Sprintf("history-%x", sum[:8])}, nil
}

// Close releases a folder outside the tree.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.other == nil {
		return nil
	}
	return s.other.Close()
}

// place returns the tree that holds the store.
func (s *Store) place(create bool) (t *tree.Tree, err error) {
	if s.outside == "" {
		return s.root, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.other == nil {
		s.other, err = s.root.Other(s.outside, create)
	}
	return s.other, err
}

// Locate returns the path of a backup: relative to the tree, if it is in there.
func (s *Store) Locate(backup string) string {
	if s.outside == "" {
		return backup
	}
	return filepath.Join(s.outside, filepath.FromSlash(backup))
}

func (s *Store) folder(id int) string { return path.Join(s.dir, strconv.Itoa(id)) }

// IDs returns the numbers in use, newest first.
func (s *Store) IDs() ([]int, error) {
	t, err := s.place(false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if spot, err := t.Peek(s.dir); err != nil || !spot.Mode.IsDir() {
		return nil, err
	}
	names, err := t.Names(s.dir)
	var ids []int
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil && id > 0 && strconv.Itoa(id) == name {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids, err
}

// Get returns the entry with a number from [Store.IDs], or nil if it was never finished.
func (s *Store) Get(id int) (*Entry, error) {
	t, err := s.place(false)
	if err != nil {
		return nil, err
	}
	rec, err := record.Read(t, s.folder(id))
	if rec == nil {
		return nil, err
	}
	mark, err := t.Lstat(path.Join(s.folder(id), undoneFile))
	return &Entry{rec, id, mark.Exists}, err
}

// Add makes a new entry of b. If that fails, nothing of it stays.
func (s *Store) Add(h record.Header, b *record.Batch) (*Entry, error) {
	t, err := s.place(true)
	if err == nil && s.Inside != "" {
		err = record.MakeHome(t, s.Inside)
	}
	if err == nil {
		err = t.MkdirAll(s.dir)
	}
	if err != nil {
		return nil, err
	}
	ids, err := s.IDs()
	if err != nil {
		return nil, err
	}
	e := &Entry{ID: 1}
	if len(ids) > 0 {
		e.ID = ids[0] + 1
	}
	if err = t.Mkdir(s.folder(e.ID), 0o700); err == nil {
		e.Record, err = record.Create(t, s.folder(e.ID), h, b, false)
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove(e.ID))
	}
	return e, nil
}

// Open reports whether e is still there, and not undone.
func (s *Store) Open(e *Entry) (bool, error) {
	t, err := s.place(false)
	if err != nil {
		return false, err
	}
	spot, err := t.Peek(e.Name())
	if err != nil || !spot.Exists || !spot.Mode.IsRegular() {
		return false, err
	}
	mark, err := t.Lstat(path.Join(s.folder(e.ID), undoneFile))
	if err != nil || mark.Exists {
		return false, err
	}
	// If the whole history was deleted, the number may be another entry's now.
	return e.Stored(spot)
}

// MarkUndone notes that an entry was undone.
func (s *Store) MarkUndone(id int) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	if _, err := t.Put(path.Join(s.folder(id), undoneFile), tree.File{Info: tree.Info{Mode: 0o600}}); err != nil {
		return err
	}
	return t.Sync(s.folder(id))
}

// Remove deletes an entry: its record first, so that no half of one is left.
func (s *Store) Remove(id int) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	spot, err := t.Peek(path.Join(s.folder(id), record.FileName))
	if err == nil && spot.IsFile() {
		if err = t.Remove(spot.Path); err == nil {
			err = t.Sync(s.folder(id))
		}
	}
	if err != nil {
		return err
	}
	return t.RemoveAll(s.folder(id))
}

// Discard removes the entry, if any, of the commit with that token, which is
// being rolled back. It can only be the newest.
func (s *Store) Discard(token string) error {
	ids, err := s.IDs()
	if err != nil || len(ids) == 0 {
		return err
	}
	// An entry that cannot be read is another commit's, and must not stop the rollback.
	if e, err := s.Get(ids[0]); err == nil && (e == nil || e.Token == token) {
		return s.Remove(ids[0])
	}
	return nil
}

// Prune removes the oldest entries until the rest are within the bounds. The
// entry keep stays, however large.
func (s *Store) Prune(keep, maxCount int, maxBytes int64) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	ids, err := s.IDs()
	if err != nil {
		return err
	}
	ids = slices.Insert(slices.DeleteFunc(ids, func(id int) bool { return id == keep }), 0, keep)
	for _, id := range ids {
		if maxCount--; maxCount >= 0 && maxBytes >= 0 {
			files, err := t.List(s.folder(id))
			if errors.Is(err, fs.ErrPermission) {
				continue // another user's
			} else if err != nil {
				return err
			}
			for _, f := range files {
				maxBytes -= f.Size
			}
		}
		if id != keep && (maxCount < 0 || maxBytes < 0) {
			if err := s.Remove(id); err != nil {
				return err
			}
		}
	}
	return nil
}
