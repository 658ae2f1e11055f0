package fsguard

import (
	"context"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/internal/quote"
)

// Recover rolls back a commit that a crash left unfinished, and spares any file
// that was changed since. Every write starts with this. The result has notes
// only if there was such a commit, and backups only of spared files.
func (r *Root) Recover(ctx context.Context) (*Result, error) {
	res := &Result{}
	unlock, err := r.tree.Lock(ctx)
	if err == nil {
		defer unlock()
		res.Backups, err = r.recoverInto(res)
	}
	if err != nil {
		return nil, forCaller(err)
	}
	return res, nil
}

// recoverInto adds its notes to res, and returns the backups of spared files.
func (r *Root) recoverInto(res *Result) (map[string]string, error) {
	j, err := journal.Find(r.tree)
	if j == nil && err == nil {
		return nil, nil
	}
	if err == nil {
		err = r.trust(j)
	}
	if err != nil {
		return nil, fmt.Errorf("recovering an unfinished commit (to give it up, remove %s): %w", journal.Dir, err)
	}
	report, err := r.rollBack(j)
	if err != nil {
		return nil, fmt.Errorf("recovering an unfinished commit: %w", err)
	}
	note := "An earlier commit was interrupted, and is rolled back"
	if len(report.Restored) > 0 {
		note += ": " + quote.List(report.Restored, 20)
	}
	res.Notes = append(res.Notes, note+".")
	for _, name := range slices.Sorted(slices.Values(report.Spared)) {
		note := quote.Path(name) + " has changed since, and is left as it is."
		if kept, ok := report.Kept[name]; ok {
			note += " Its version from before that commit is saved as " + kept + "."
		}
		res.Notes = append(res.Notes, note)
	}
	return report.Kept, nil
}

// trust checks that a journal, which anyone may have put in the tree, stays in scope.
func (r *Root) trust(j *journal.Journal) error {
	folders := map[string]bool{}
	for _, f := range j.Files {
		if r.scope.file(f.Path) != 0 {
			return fmt.Errorf("%s names %q, which is out of scope", j.Name(), f.Path)
		}
		markParents(folders, f.Path)
	}
	for dir := range j.Folders {
		if !folders[dir] && r.scope.folder(dir) != 0 {
			return fmt.Errorf("%s names the folder %q, which is out of scope", j.Name(), dir)
		}
	}
	return nil
}

// rollBack restores the files of j, and drops its entry from the history.
func (r *Root) rollBack(j *journal.Journal) (*journal.Report, error) {
	// The files matter more. An entry that stays is harmless: undo finds nothing to do.
	_ = r.store.Discard(j.Token)
	return j.Rollback()
}
