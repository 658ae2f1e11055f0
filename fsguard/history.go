package fsguard

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// An Entry is one commit in the history.
type Entry struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Paths are those of its files that are in scope; a rename has two.
	Paths  []string `json:"paths"`
	Undone bool     `json:"undone"`
	// Label is that of the session's last [Mark] before the commit.
	Label string `json:"label,omitempty"`
}

var errNoHistory = errors.New("the history is off: set Options.History")

// Log returns the commits of every session, newest first. If some entries are
// damaged, it returns the others along with the error.
func (r *Root) Log() ([]Entry, error) {
	if r.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	var log []Entry
	var faults error
	unlabelled := map[string][]int{} // for each session, its places in log since its last mark
	for e, err := range r.store.All {
		if err != nil {
			faults = errors.Join(faults, err)
			continue
		}
		session := string(e.Session)
		switch e.Kind {
		case record.Commit:
			unlabelled[session] = append(unlabelled[session], len(log))
			log = append(log, r.logEntry(e))
		case record.Mark:
			for _, i := range unlabelled[session] {
				log[i].Label = string(e.Label)
			}
			delete(unlabelled, session)
		}
	}
	return log, forCaller(faults)
}

func (r *Root) logEntry(e *history.Entry) Entry {
	entry := Entry{ID: e.ID.String(), Session: string(e.Session), Time: e.Time, Undone: e.Undone}
	for _, f := range e.Files {
		if r.scope.file(f.Path) == 0 {
			entry.Paths = append(entry.Paths, f.Path)
		}
	}
	return entry
}

// FindHistory returns the nearest folder on disk, dir or one above it, that has a
// history in the default place. It tells a user in a subfolder where the root is.
func FindHistory(dir string) (root string, ok bool) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return "", false
	}
	for {
		info, err := os.Lstat(filepath.Join(root, record.Home, history.Dir))
		if err == nil && info.IsDir() {
			return root, true
		}
		parent := filepath.Dir(root)
		if parent == root {
			return "", false
		}
		root = parent
	}
}

// addEntry records batch as a commit, if the history is on.
func (r *Root) addEntry(token string, batch *record.Batch) (*history.Entry, error) {
	if r.opts.History == nil {
		return nil, nil
	}
	return r.record(token, record.Purpose{}, batch)
}

// record adds an entry of any kind to the history.
func (r *Root) record(token string, purpose record.Purpose, batch *record.Batch) (*history.Entry, error) {
	header := record.NewHeader(token, r.opts.History.Session)
	header.Purpose = purpose
	return r.store.Add(header, batch)
}

// finishEntry names e, which may be nil, in res, and brings the history within its bounds.
func (r *Root) finishEntry(e *history.Entry, res *Result) {
	if e == nil {
		return
	}
	res.ID, res.Backups = e.ID.String(), map[string]string{}
	for _, f := range e.Files {
		if f.Backup != "" {
			res.Backups[f.Path] = r.store.Locate(f.Backup)
		}
	}
	if err := r.prune(e); err != nil {
		res.Notes = append(res.Notes, "The changes are written, but old backups could not be removed: "+err.Error())
	}
}

func (r *Root) prune(latest *history.Entry) error {
	return r.store.Prune(latest, history.Bounds{Count: r.opts.History.MaxCount, Bytes: r.opts.History.MaxBytes})
}

// newestEntry returns the session's newest entry that is wanted, or nil.
func (r *Root) newestEntry(wanted func(*history.Entry) bool) (*history.Entry, error) {
	for e, err := range r.store.All {
		if err != nil {
			return nil, err
		}
		if r.owns(e) && wanted(e) {
			return e, nil
		}
	}
	return nil, nil
}

// namedEntry returns the entry with that id, or nil.
func (r *Root) namedEntry(name string) (*history.Entry, error) {
	id, ok := history.ParseID(name)
	if !ok {
		return nil, nil
	}
	return r.store.Get(id)
}

func (r *Root) owns(e *history.Entry) bool { return string(e.Session) == r.opts.History.Session }
