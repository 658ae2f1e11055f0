package journal

import (
	"crypto/rand"
	"errors"
	"path"
	"regexp"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// keptPrefix starts the name of every saved version, and of every folder of them.
const keptPrefix = record.Home + "/kept-"

// Keep saves a version of a file that would otherwise be lost, and says where.
func Keep(t *tree.Tree, f tree.File) (string, error) {
	if err := record.MakeHome(t, record.Home); err != nil {
		return "", err
	}
	name := keptName(f.Path)
	if err := record.Save(t, name, f); err != nil {
		return "", errors.Join(err, t.Remove(name))
	}
	return name, t.Sync(record.Home)
}

// SetAside is [Keep] for a file that cannot be read: it moves the file itself.
func SetAside(t *tree.Tree, name string) (string, error) {
	if err := record.MakeHome(t, record.Home); err != nil {
		return "", err
	}
	kept := keptName(name)
	if err := t.Replace(name, kept); err != nil {
		return "", err
	}
	_ = t.Sync(record.Home) // it has moved, and the caller must know that
	return kept, nil
}

// keptName ends in as much of the file's name as is plain, for a person to find it by.
func keptName(name string) string {
	return keptPrefix + rand.Text()[:10] + "-" + plainEnd.FindString(name)
}

var plainEnd = regexp.MustCompile(`[\w.-]{0,100}$`)

// makeKeptFolder makes dir for its owner alone, since its files may come from private folders.
func makeKeptFolder(t *tree.Tree, dir string) error {
	if err := record.MakeHome(t, record.Home); err != nil {
		return err
	}
	if err := t.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return t.Sync(record.Home)
}

// keepWritten saves the files that a recovery is about to replace or remove, under
// their own paths. They may be hours of work that only lacked the last step.
func (j *Journal) keepWritten(writes []record.Write, report *Report) error {
	// The name comes from the journal, so that a recovery that is itself
	// interrupted goes on in the same folder.
	t, dir := j.tree, keptPrefix+j.Token
	spot, err := t.Peek(dir)
	if err != nil {
		return err
	}
	if spot.Mode.IsDir() {
		report.Removed = dir
	}
	var unsynced []string
	for _, w := range writes {
		written := w.After
		if !written.Exists {
			continue
		}
		if report.Removed == "" {
			if err := makeKeptFolder(t, dir); err != nil {
				return err
			}
			report.Removed = dir
		}
		kept := path.Join(dir, written.Path)
		if err := j.saveAgain(kept, written); err != nil {
			return err
		}
		unsynced = append(unsynced, path.Dir(kept))
	}
	return t.Sync(unsynced...)
}

// saveAgain saves f as name, in place of any earlier attempt.
func (j *Journal) saveAgain(name string, f tree.File) error {
	t := j.tree
	if err := t.MkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := t.Remove(name); err != nil {
		return err
	}
	// A link needs no room, and a full disk may be what caused the crash.
	if f.Mode.IsRegular() && !j.hosted {
		linked := t.Link(f.Path, name)
		if linked {
			return nil
		}
	}
	return record.Save(t, name, f)
}
