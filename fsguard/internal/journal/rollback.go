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
	// Undone has the writes that were taken back.
	Undone []record.Write
	// Removed, after a crash, is the folder that keeps the files that they had left, if any.
	Removed string
}

// Rollback puts back every file that still holds what the batch wrote. It can
// be stopped at any point and run again.
func (j *Journal) Rollback() (*Report, error) {
	restore, spared, err := j.survey()
	if err != nil {
		return nil, err
	}
	// This frees space for what follows.
	if err := j.removeTemps(); err != nil {
		return nil, err
	}
	report := &Report{Kept: map[string]string{}}
	if j.afterCrash() {
		writes := make([]record.Write, len(restore))
		for i, r := range restore {
			writes[i] = r.write
		}
		if err := j.keepWritten(writes, report); err != nil {
			return nil, err
		}
	}
	if err := j.clear(restore); err != nil {
		return nil, err
	}
	for _, r := range restore {
		switch err := j.restore(r); {
		case errors.Is(err, fs.ErrExist):
			spared = append(spared, r.index)
		case err != nil:
			return nil, err
		default:
			report.Restored = append(report.Restored, j.Files[r.index].Path)
			report.Undone = append(report.Undone, r.write)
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

// afterCrash reports whether an earlier process left the journal.
func (j *Journal) afterCrash() bool { return j.batch == nil }

// A restoration is a write to take back, and its index in the record's files.
type restoration struct {
	index int
	write record.Write
}

// survey sorts the files, and finds a damaged backup before anything is touched.
func (j *Journal) survey() (restore []restoration, spared []int, err error) {
	for i, f := range j.Files {
		if !j.afterCrash() && !j.reached[i] {
			continue
		}
		verdict, spot, err := f.JudgeIn(j.tree)
		if err != nil {
			return nil, nil, err
		}
		// Anyone may have put the journal there, so it gives no right to a read-only file.
		protected := j.afterCrash() && spot.ReadOnly()
		switch {
		case verdict == record.AsBefore:
		case verdict == record.Changed || protected:
			spared = append(spared, i)
		default:
			w, err := j.recall(i, spot)
			if err != nil {
				return nil, nil, err
			}
			restore = append(restore, restoration{i, w})
		}
	}
	return restore, spared, nil
}

// recall returns write i, whose file is at spot. After a crash it reads both versions.
func (j *Journal) recall(i int, spot tree.Spot) (w record.Write, err error) {
	if !j.afterCrash() {
		return j.batch.Writes[i], nil
	}
	f := j.Files[i]
	w = record.Write{After: tree.File{Path: f.Path}, From: f.From}
	if spot.IsFile() {
		w.After, err = j.tree.Read(spot, math.MaxInt64)
		if err != nil {
			return w, err
		}
	}
	w.Before, err = j.Original(f, math.MaxInt64)
	// A backup with another hard link may have been edited through that since.
	if err != nil || w.Before.Links > 1 {
		return w, err
	}
	return w, f.Verify(w.Before)
}

// clear removes what the batch made, and brings back the folders that it removed.
func (j *Journal) clear(restore []restoration) error {
	for _, r := range restore {
		if !r.write.Before.Exists {
			if err := j.tree.Remove(r.write.After.Path); err != nil {
				return err
			}
		}
	}
	backwards := record.Folders{}
	for dir, mode := range j.Folders {
		backwards[dir] = ^mode & fs.ModeDir
	}
	t := j.tree.RememberingFolders()
	return reshape(backwards, t.RemoveEmpty, func(dir string) error {
		spot, err := t.Peek(dir)
		hasRoom := !spot.Exists && spot.Blocker == "" && spot.Folder == path.Dir(dir)
		if err != nil || !hasRoom {
			return err
		}
		return j.tree.Mkdir(dir, j.Folders[dir])
	})
}

func (j *Journal) removeTemps() error {
	for i, f := range j.Files {
		if err := j.removeTemp(i, f.Path); err != nil {
			return err
		}
	}
	return nil
}

// removeTemp removes the temporary file of write i. It is beside name, but the
// format also allows it above the folders that the batch makes.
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

// restore puts a file back, or returns [fs.ErrExist] if something is in its way.
func (j *Journal) restore(r restoration) error {
	t, f := j.tree, j.Files[r.index]
	if !f.Before.Exists() {
		return nil
	}
	if err := t.MkdirAll(path.Dir(f.Path)); err != nil {
		return err
	}
	temp := j.temp(path.Dir(f.Path), r.index)
	if err := j.stageOriginal(r, temp); err != nil {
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

// stageOriginal makes the old version of a file at temp.
func (j *Journal) stageOriginal(r restoration, temp string) error {
	t, f := j.tree, j.Files[r.index]
	// A link brings back the very file, with its other names, even on a full disk.
	if !f.Before.Link && !j.backupLost(r.index) {
		linked := t.Link(f.Backup, temp)
		if linked {
			// With its old time, make would take what was built from the new version for current.
			t.Touch(temp)
			return nil
		}
	}
	_, err := t.Put(temp, r.write.Before)
	return err
}

// backupLost reports whether the backup of file i was removed or rewritten while
// this process had the journal. A step may do that, as "git clean" does.
func (j *Journal) backupLost(i int) bool {
	if j.afterCrash() {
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
