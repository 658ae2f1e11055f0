package journal

import (
	"errors"
	"io/fs"
	"math"
	"path"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Find returns the journal that an earlier writer left, or nil. It removes the
// remains of one that counted, or never began.
func Find(t *tree.Tree) (*Journal, error) {
	rec, err := record.Read(t, Dir)
	if err != nil {
		return nil, err
	}
	j := &Journal{Record: rec, tree: t}
	if rec == nil {
		return nil, j.sweep()
	}
	return j, nil
}

// A Report says what a rollback did.
type Report struct {
	// Restored and Spared are the files put back, and those that someone else changed.
	Restored, Spared []string
	// Kept tells where the old version of a spared file is.
	Kept map[string]string
	// Undone has the writes that were taken back, and Removed is the folder that
	// keeps the files that they had left. Both are set only after a crash.
	Undone  []record.Write
	Removed string
}

// Rollback puts back every file that still holds what the batch wrote. It can
// be stopped at any point and run again.
func (j *Journal) Rollback() (*Report, error) {
	restore, spared, err := j.survey()
	if err != nil {
		return nil, err
	}
	if err := j.clear(restore); err != nil {
		return nil, err
	}
	report := &Report{Kept: map[string]string{}}
	for _, i := range restore {
		if err := j.restore(i); errors.Is(err, fs.ErrExist) {
			spared = append(spared, i)
		} else if err != nil {
			return nil, err
		} else {
			report.Restored = append(report.Restored, j.Files[i].Path)
		}
	}
	for _, i := range spared {
		if err := j.spare(i, report); err != nil {
			return nil, err
		}
	}
	if err := j.syncFolders(); err != nil {
		return nil, err
	}
	return report, j.Commit()
}

// survey sorts the files, and finds a damaged backup before anything is touched.
func (j *Journal) survey() (restore, spared []int, err error) {
	inherited := j.batch == nil
	for i, f := range j.Files {
		if !inherited && !j.reached[i] {
			continue
		}
		spot, err := j.tree.Peek(f.Path)
		if err != nil {
			return nil, nil, err
		}
		now, err := record.StateAt(j.tree, spot)
		switch {
		case err != nil:
			return nil, nil, err
		case now == f.Before:
			continue
		case !f.Wrote(now) || inherited && spot.ReadOnly():
			spared = append(spared, i)
			continue
		}
		if inherited {
			if err := j.verify(f); err != nil {
				return nil, nil, err
			}
		}
		restore = append(restore, i)
	}
	return restore, spared, nil
}

func (j *Journal) verify(f *record.File) error {
	original, err := j.Original(f, math.MaxInt64)
	// A backup with another hard link may have been edited through that since.
	if err != nil || original.Links > 1 {
		return err
	}
	return f.Verify(original)
}

// clear removes what the batch made, and brings back the folders that it removed.
func (j *Journal) clear(restore []int) error {
	for i, f := range j.Files {
		if err := j.removeTemp(i, f.Path); err != nil {
			return err
		}
	}
	for _, i := range restore {
		if f := j.Files[i]; !f.Before.Exists() {
			if err := j.tree.Remove(f.Path); err != nil {
				return err
			}
		}
	}
	backwards := record.Folders{}
	for dir, mode := range j.Folders {
		backwards[dir] = ^mode & fs.ModeDir
	}
	return reshape(backwards, j.tree.RemoveEmpty, func(dir string) error {
		spot, err := j.tree.Peek(dir)
		if err != nil || spot.Exists || spot.Blocker != "" || spot.Folder != path.Dir(dir) {
			return err
		}
		return j.tree.Mkdir(dir, j.Folders[dir])
	})
}

// removeTemp removes the temporary file of write i. It is beside name, or above
// the folders that the batch makes.
func (j *Journal) removeTemp(i int, name string) error {
	spot, err := j.tree.Peek(name)
	if err != nil {
		return err
	}
	for dir := spot.Folder; ; dir = path.Dir(dir) {
		if err := j.tree.Remove(j.temp(dir, i)); err != nil {
			return err
		}
		if _, reshaped := j.Folders[dir]; !reshaped {
			return nil
		}
	}
}

// restore puts file i back, or returns [fs.ErrExist] if something is in its way.
func (j *Journal) restore(i int) error {
	t, f := j.tree, j.Files[i]
	if !f.Before.Exists() {
		return nil
	}
	if err := t.MkdirAll(path.Dir(f.Path)); err != nil {
		return err
	}
	temp := j.temp(path.Dir(f.Path), i)
	if err := j.stageOriginal(i, temp); err != nil {
		return tree.Fault("restore", f.Path, err)
	}
	now, err := t.Peek(f.Path)
	switch {
	case err != nil:
	case now.IsFile():
		err = t.Replace(temp, f.Path)
	default:
		err = t.Publish(temp, f.Path)
	}
	if err := t.Remove(temp); err != nil {
		return err
	}
	return err
}

// stageOriginal makes the old version of file i at temp.
func (j *Journal) stageOriginal(i int, temp string) error {
	t, f := j.tree, j.Files[i]
	// A link brings back the very file, with its other names, even on a full disk.
	if !f.Before.Link && !j.backupLost(i) && t.Link(f.Backup, temp) {
		// With its old time, make would take what was built from the new version for current.
		t.Touch(temp)
		return nil
	}
	original, err := j.original(i)
	if err == nil {
		_, err = t.Put(temp, original)
	}
	return err
}

func (j *Journal) original(i int) (tree.File, error) {
	if j.batch != nil {
		return j.batch.Writes[i].Before, nil
	}
	return j.Original(j.Files[i], math.MaxInt64)
}

// backupLost reports whether the backup of file i was removed or rewritten while
// this process had the journal. A step may do that, as "git clean" does.
func (j *Journal) backupLost(i int) bool {
	if j.batch == nil {
		return false
	}
	before := j.batch.Writes[i].Before
	spot, err := j.tree.Peek(j.Files[i].Backup)
	if err != nil || !spot.Exists || !spot.Mode.IsRegular() {
		return true
	}
	if spot.Links > 1 && before.Links > 1 && spot.Inode == before.Inode {
		return false // an edit through its other name belongs to the file
	}
	same, _ := j.tree.Holds(spot, tree.File{Info: spot.Info, Data: before.Data})
	return !same
}

// spare moves the backup of file i out of the journal: it may be the only good copy.
func (j *Journal) spare(i int, report *Report) (err error) {
	f := j.Files[i]
	report.Spared = append(report.Spared, f.Path)
	if f.Backup == "" {
		return nil
	}
	if j.backupLost(i) {
		report.Kept[f.Path], err = Keep(j.tree, j.batch.Writes[i].Before)
		return err
	}
	if info, err := j.tree.Lstat(f.Backup); err != nil || !info.IsFile() {
		return err
	}
	report.Kept[f.Path] = keptName(f.Path)
	if err := j.tree.Replace(f.Backup, report.Kept[f.Path]); err != nil {
		return err
	}
	return j.tree.Sync(record.Home)
}
