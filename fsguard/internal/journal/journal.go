// Package journal makes a batch of writes atomic.
//
// It first stores a record of the batch with the old versions, then stages the
// new ones, then moves them into place. Removing the record is the moment that
// the batch counts; until then it can be rolled back, by this process or the next.
// The caller holds the tree's lock.
package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Dir holds the record of the batch under way.
const Dir = record.Home + "/journal"

// A Journal is a batch that does not count yet.
type Journal struct {
	*record.Record
	tree  *tree.Tree
	batch *record.Batch // nil if an earlier process left the journal
	// hosted says that the files are a [Host]'s, and only the record is in tree.
	hosted bool
	// reached tells for each write whether its path may have changed.
	reached []bool
	// handedOver says that the batch counts, and its record is the history's.
	handedOver bool
}

// A StaleError says that someone changed a path in the middle of a batch.
type StaleError struct{ Path string }

func (e *StaleError) Error() string { return e.Path + " changed meanwhile" }

// Begin records b. It changes none of b's files.
func Begin(t *tree.Tree, h record.Header, b *record.Batch) (*Journal, error) {
	return begin(t, h, b, true)
}

// begin records b in t, where its files may or may not be.
func begin(t *tree.Tree, h record.Header, b *record.Batch, filesInTree bool) (*Journal, error) {
	j := &Journal{tree: t, batch: b, hosted: !filesInTree, reached: make([]bool, len(b.Writes))}
	if err := record.MakeHome(t, record.Home); err != nil {
		_ = j.sweep() // the first fault is the one to tell
		return nil, err
	}
	err := record.MakeFolder(t, Dir)
	if err == nil {
		j.Record, err = record.Create(t, Dir, h, b, filesInTree)
	}
	if err != nil {
		return nil, errors.Join(err, j.sweep())
	}
	return j, nil
}

// Apply makes the writes, and sets each After.Mode to what the file really has.
// If it fails, the caller rolls back.
func (j *Journal) Apply(ctx context.Context) error {
	t := j.tree
	if err := j.stageAll(ctx, hasFolder); err != nil {
		return err
	}
	// Deletions come first: a folder, or another spelling, may need its name.
	if err := j.swapAll(false); err != nil {
		return err
	}
	if err := reshape(j.Folders, t.RememberingFolders().RemoveEmpty, j.mkdir); err != nil {
		return err
	}
	if err := j.stageAll(ctx, lacksFolder); err != nil {
		return err
	}
	if err := j.swapAll(true); err != nil {
		return err
	}
	return j.syncFolders()
}

func hasFolder(w *record.Write) bool   { return w.Folder == path.Dir(w.After.Path) }
func lacksFolder(w *record.Write) bool { return !hasFolder(w) }

// stageAll makes the temporary files of the chosen writes. Each is in its target's
// own folder, so that nobody can read it who cannot read the target.
func (j *Journal) stageAll(ctx context.Context, chosen func(*record.Write) bool) error {
	return j.each(chosen, func(i int) (err error) {
		w := &j.batch.Writes[i]
		if err := ctx.Err(); err != nil || !w.After.Exists {
			return err
		}
		w.After.Mode, err = j.tree.Put(j.temp(path.Dir(w.After.Path), i), w.After)
		w.After.Umask = false
		return tree.Fault("write", w.After.Path, err)
	})
}

// each calls do with the index of every chosen write, many at a time.
func (j *Journal) each(chosen func(*record.Write) bool, do func(i int) error) error {
	var indexes []int
	for i := range j.batch.Writes {
		if chosen(&j.batch.Writes[i]) {
			indexes = append(indexes, i)
		}
	}
	return j.tree.Each(len(indexes), func(n int) error { return do(indexes[n]) })
}

func (j *Journal) mkdir(dir string) error {
	return staleIfExists(dir, j.tree.Mkdir(dir, j.batch.Modes[dir]))
}

// reshape removes the folders that were there, deepest first, and then makes the others.
func reshape(folders record.Folders, remove, create func(dir string) error) error {
	dirs := slices.Sorted(maps.Keys(folders))
	for _, dir := range slices.Backward(dirs) {
		if folders[dir] != 0 {
			if err := remove(dir); err != nil {
				return err
			}
		}
	}
	for _, dir := range dirs {
		if folders[dir] == 0 {
			if err := create(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// swapAll makes the writes that leave a file, or those that leave none.
func (j *Journal) swapAll(leaveFile bool) error {
	return j.each(func(w *record.Write) bool { return w.After.Exists == leaveFile }, j.swap)
}

func (j *Journal) swap(i int) error {
	t, w := j.tree, j.batch.Writes[i]
	name := w.After.Path
	if !w.Before.Exists {
		err := t.Publish(j.temp(path.Dir(name), i), name)
		j.reached[i] = !errors.Is(err, fs.ErrExist)
		return staleIfExists(name, err)
	}
	// An editor takes no lock, and staging took a while: look once more.
	same, err := t.StillHolds(w.Before)
	if err != nil {
		return err
	}
	if !same {
		return &StaleError{name}
	}
	j.reached[i] = true
	if !w.After.Exists {
		return t.Remove(name)
	}
	return t.Overwrite(j.temp(path.Dir(name), i), name)
}

func staleIfExists(name string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return &StaleError{name}
	}
	return err
}

// temp names the temporary file of write i. The target's name is no part of it,
// since that may be as long as a name can be.
func (j *Journal) temp(dir string, i int) string {
	return path.Join(dir, fmt.Sprintf("%s-%s-%d", record.Home, j.Token, i))
}

// syncFolders syncs every folder that the batch changes.
func (j *Journal) syncFolders() error {
	if j.tree.NoSync {
		return nil
	}
	var dirs []string
	for _, f := range j.Files {
		dirs = append(dirs, path.Dir(f.Path))
	}
	for dir := range j.Folders {
		dirs = append(dirs, dir, path.Dir(dir))
	}
	// A link may stand where a folder was, and lead anywhere.
	known := map[string]bool{".": true}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !j.mayBeFolder(dir, known) })
	return j.tree.Sync(dirs...)
}

// mayBeFolder reports whether dir and all its parents are folders, as far as can
// be seen. It looks at each name once, and keeps the answers in known.
func (j *Journal) mayBeFolder(dir string, known map[string]bool) bool {
	answer, ok := known[dir]
	if !ok && j.mayBeFolder(path.Dir(dir), known) {
		info, err := j.tree.Lstat(dir)
		answer = err != nil || info.Mode.IsDir()
	}
	known[dir] = answer
	return answer
}

// Retire sets Retired in each applied write whose old file nobody can write to
// any more: it has no name but the journal's, and is not open.
func (j *Journal) Retire() {
	_ = j.tree.Each(len(j.Files), func(i int) error {
		w, name := &j.batch.Writes[i], j.Files[i].Backup
		if name == "" || !j.tree.Unshared(name) {
			return nil
		}
		// A step, or a write in the last instant before the rename, may have changed it.
		backup := w.Before
		backup.Path, backup.Mode = name, backup.Mode.Perm()
		if same, _ := j.tree.StillHolds(backup); same {
			w.Retired = name
		}
		return nil
	})
}

// FitsHistory reports whether, after [Journal.Retire], the record is what the
// history would store: its backups cannot change, and its modes are the real ones.
func (j *Journal) FitsHistory() bool {
	for i, f := range j.Files {
		w := &j.batch.Writes[i]
		if f.Backup != w.Retired || f.After.Mode() != w.After.Mode {
			return false
		}
	}
	return true
}

// HandOver makes the batch count by having take move the record's folder away.
// If it fails, the caller rolls back.
func (j *Journal) HandOver(take func(*record.Record) error) error {
	err := take(j.Record)
	j.handedOver = err == nil
	return err
}

// Commit makes the batch count, if it does not yet. If it fails, the caller rolls back.
func (j *Journal) Commit() error {
	if j.handedOver {
		return nil
	}
	if err := j.tree.Remove(j.Name()); err != nil {
		return err
	}
	if err := j.tree.Sync(Dir); err != nil {
		return err
	}
	_ = j.sweep() // the batch stands, and the next writer sweeps again
	return nil
}

// sweep removes the journal's folder.
func (j *Journal) sweep() error {
	if home, err := j.tree.Peek(record.Home); err != nil || !home.Mode.IsDir() {
		return err
	}
	// Where nothing may be written, removing what is not there fails too.
	info, err := j.tree.Lstat(Dir)
	if info.Exists {
		err = j.tree.RemoveAll(Dir)
	}
	if err != nil {
		return err
	}
	return record.TidyHome(j.tree)
}
