package journal

import (
	"crypto/rand"
	"errors"
	"regexp"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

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
	return record.Home + "/kept-" + rand.Text()[:10] + "-" + plainEnd.FindString(name)
}

var plainEnd = regexp.MustCompile(`[\w.-]{0,100}$`)
