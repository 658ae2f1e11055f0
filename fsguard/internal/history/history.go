// Package history keeps a bounded number of records, each in a numbered folder,
// and works out the steps that lead back to an earlier point. A caller that
// changes it holds the lock of the tree that it is about.
package history

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Dir is the folder of the entries, below the store's folder in a tree.
const Dir = "history"

// A Store is the history of one tree.
type Store struct {
	// Inside is the store's folder if that is in the tree, and else empty.
	Inside string

	root    *tree.Tree
	outside string // the folder's absolute path otherwise
	dir     string // the folder of the entries, in the tree that place returns

	// memo may be nil. Only the holder of the tree's lock uses it.
	memo *memo

	mu    sync.Mutex
	other *tree.Tree // outside, once it is open
}

// An Entry is a record and its id.
type Entry struct {
	*record.Record
	ID     ID
	Undone bool

	store *Store
	// What was known of the other entries when this one was added: their census,
	// or else their ids. It serves the pruning that follows under the same lock.
	others   *census
	otherIDs []ID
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
		return &Store{Inside: inside, root: root, dir: path.Join(inside, Dir)}, nil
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

func (s *Store) folder(id ID) string { return s.dir + "/" + id.String() }

// IDs returns the ids in use, newest first.
func (s *Store) IDs() ([]ID, error) {
	t, err := s.place(false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	spot, err := t.Peek(s.dir)
	if err != nil || !spot.Mode.IsDir() {
		return nil, err
	}
	names, err := t.Names(s.dir)
	ids := make([]ID, 0, len(names))
	for _, name := range names {
		if id, ok := ParseID(name); ok {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, newestFirst)
	return ids, err
}

// Get returns the entry with that id. It is nil if there is none, or if it is
// unfinished, being pruned, or another user's.
func (s *Store) Get(id ID) (*Entry, error) {
	e, err := s.read(id)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, tree.ErrReplaced) {
		return nil, nil
	}
	return e, err
}

func (s *Store) read(id ID) (*Entry, error) {
	t, err := s.place(false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rec, err := record.Read(t, s.folder(id))
	if rec == nil {
		return nil, err
	}
	if id.IsCommit() != (rec.Kind == record.Commit) {
		return nil, fmt.Errorf("%s is damaged: its kind does not fit its id", rec.Name())
	}
	undone, err := s.isUndone(t, id)
	if err != nil {
		return nil, err
	}
	return &Entry{Record: rec, ID: id, Undone: undone, store: s}, nil
}

// All yields the entries that [Store.Get] finds, newest first, and an error in
// place of each that is damaged.
func (s *Store) All(yield func(*Entry, error) bool) {
	ids, err := s.IDs()
	if err != nil && !yield(nil, err) {
		return
	}
	for _, id := range ids {
		e, err := s.Get(id)
		if (e != nil || err != nil) && !yield(e, err) {
			return
		}
	}
}

// Add makes a new entry of b. If that fails, nothing of it stays. The entries that
// h undoes and redoes are marked so, and [Store.Discard] takes that back too.
func (s *Store) Add(h record.Header, b *record.Batch) (*Entry, error) {
	t, e, err := s.newEntry(h.Kind)
	if err != nil {
		return nil, err
	}
	err = t.Mkdir(s.folder(e.ID), 0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil, err // The folder is someone else's, and must stay.
	}
	if err == nil {
		e.Record, err = record.Create(t, s.folder(e.ID), h, withDeltas(b), false)
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove(e.ID))
	}
	if err := s.setUndone(t, h.Undoes, h.Redoes); err != nil {
		return nil, errors.Join(err, s.Discard(h.Token))
	}
	return e, nil
}

// Adopt makes a finished journal the entry of its commit, by renaming its folder.
// That spares a second record, and is the moment that the commit counts. The store
// is in the journal's tree. If it fails, the journal is where it was.
func (s *Store) Adopt(journal *record.Record) (*Entry, error) {
	t, e, err := s.newEntry(record.Commit)
	if err != nil {
		return nil, err
	}
	folder := s.folder(e.ID)
	if err := t.Replace(journal.Dir(), folder); err != nil {
		return nil, err
	}
	if err := t.Sync(s.dir, path.Dir(journal.Dir())); err != nil {
		return nil, errors.Join(err, t.Replace(folder, journal.Dir()))
	}
	e.Record = journal.Moved(folder)
	return e, nil
}

// newEntry returns an entry with the next id, once the store's folder is there.
func (s *Store) newEntry(kind record.Kind) (*tree.Tree, *Entry, error) {
	t, err := s.place(true)
	if err != nil {
		return nil, nil, err
	}
	// A write to the tree has made its own home already, for the journal.
	homeIsMade := s.Inside == record.Home && kind != record.Mark
	if s.Inside != "" && !homeIsMade {
		if err := record.MakeHome(t, s.Inside); err != nil {
			return nil, nil, err
		}
	}
	commit := kind == record.Commit
	if m := s.recall(t); m != nil {
		return t, &Entry{ID: m.newest.next(commit), store: s, others: m.census}, nil
	}
	ids, err := s.IDs()
	if err == nil && len(ids) == 0 {
		err = s.makeFolder(t)
	}
	if err != nil {
		return nil, nil, err
	}
	var newest ID
	if len(ids) > 0 {
		newest = ids[0]
	}
	return t, &Entry{ID: newest.next(commit), store: s, otherIDs: ids}, nil
}

func (s *Store) makeFolder(t *tree.Tree) error {
	if s.Inside != "" {
		if err := record.MakeHome(t, s.Inside); err != nil {
			return err
		}
	}
	s.dropIndex(t) // Ids start again, so its rows would describe other entries.
	return t.MkdirAll(s.dir)
}

func withDeltas(b *record.Batch) *record.Batch {
	batch := *b
	batch.Deltas = true
	return &batch
}

// AppendUnder adds a batch to an entry that [Store.Add] returned. The token is
// that of the journal which guards the batch.
func (e *Entry) AppendUnder(token string, b *record.Batch) error {
	t, err := e.store.place(false)
	if err != nil {
		return err
	}
	batch := withDeltas(b)
	batch.Token = token
	err = e.Append(batch)
	e.store.addToIndex(t, e.summary())
	return err
}

// Retract removes the batch, if any, that was appended under a journal which a
// crash left behind. The entry then says what the files hold after recovery.
func (s *Store) Retract(journal record.Header) error {
	if !journal.Follows {
		return nil
	}
	for e, err := range s.All {
		if err != nil {
			continue // A damaged entry must not stop the recovery.
		}
		if found, err := e.Retract(journal.Token); found {
			return err
		}
	}
	return nil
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
	undone, err := s.isUndone(t, e.ID)
	if err != nil || undone {
		return false, err
	}
	// If the whole history was deleted, the number may be another entry's now.
	return e.Stored(spot)
}

// Remove deletes an entry, whose id may then be used again.
func (s *Store) Remove(id ID) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	s.dropIndex(t)
	return s.remove(t, id)
}

// remove deletes an entry's folder: the record first, so that no half of one is left.
func (s *Store) remove(t *tree.Tree, id ID) error {
	folder := s.folder(id)
	spot, err := t.Peek(path.Join(folder, record.FileName))
	if err != nil {
		return err
	}
	if spot.IsFile() {
		if err := t.Remove(spot.Path); err != nil {
			return err
		}
		if err := t.Sync(folder); err != nil {
			return err
		}
	}
	if s.Inside == record.Home && spot.Folder == folder {
		return record.RemoveFolder(t, folder)
	}
	return t.RemoveAll(folder)
}

// Discard removes the entry, if any, of the write with that token, which is being
// rolled back. Only marks can have come after it.
func (s *Store) Discard(token string) error {
	ids, err := s.IDs()
	if err != nil {
		return err
	}
	for _, id := range ids {
		e, err := s.read(id)
		switch {
		case err != nil:
			return nil //nolint:nilerr // It is another write's, and must not stop the rollback.
		case e == nil:
			return s.Remove(id)
		case e.Token == token:
			return s.discard(e)
		case e.Kind != record.Mark:
			return nil
		}
	}
	return nil
}

func (s *Store) discard(e *Entry) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	if err := s.setUndone(t, e.Redoes, e.Undoes); err != nil {
		return err
	}
	return s.Remove(e.ID)
}
