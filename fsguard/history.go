package fsguard

import (
	"errors"
	"io/fs"
	"strconv"
	"time"

	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// An Entry is one commit in the history.
type Entry struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Paths are those of its files that are in scope; a rename has two.
	Paths  []string `json:"paths"`
	Undone bool     `json:"undone"`
}

var errNoHistory = errors.New("the history is off: set Options.History")

// Log returns the history of every session, newest first. If some entries are
// damaged, it returns the others along with the error.
func (r *Root) Log() ([]Entry, error) {
	if r.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	ids, faults := r.store.IDs()
	var log []Entry
	for _, id := range ids {
		e, err := r.entry(id)
		if faults = errors.Join(faults, err); e == nil || err != nil {
			continue
		}
		entry := Entry{ID: strconv.Itoa(id), Session: string(e.Session), Time: e.Time, Undone: e.Undone}
		for _, f := range e.Files {
			if r.scope.file(f.Path) == 0 {
				entry.Paths = append(entry.Paths, f.Path)
			}
		}
		log = append(log, entry)
	}
	return log, forCaller(faults)
}

// entry returns nil for an entry that is unfinished, just pruned, or another user's.
func (r *Root) entry(id int) (*history.Entry, error) {
	e, err := r.store.Get(id)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, tree.ErrReplaced) {
		return nil, nil
	}
	return e, err
}

// addEntry records batch in the history, if that is on.
func (r *Root) addEntry(token string, batch *record.Batch) (*history.Entry, error) {
	if r.opts.History == nil {
		return nil, nil
	}
	return r.store.Add(record.NewHeader(token, r.opts.History.Session), batch)
}

// finishEntry names e, which may be nil, in res, and drops the oldest entries.
func (r *Root) finishEntry(e *history.Entry, res *Result) {
	if e == nil {
		return
	}
	res.ID, res.Backups = strconv.Itoa(e.ID), map[string]string{}
	for _, f := range e.Files {
		if f.Backup != "" {
			res.Backups[f.Path] = r.store.Locate(f.Backup)
		}
	}
	if err := r.store.Prune(e.ID, r.opts.History.MaxCount, r.opts.History.MaxBytes); err != nil {
		res.Notes = append(res.Notes, "The changes are written, but old backups could not be removed: "+err.Error())
	}
}
