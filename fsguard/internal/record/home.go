package record

import (
	"path"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Home is the folder, at the top of a tree, that holds its records.
const Home = ".patchkit"

const ignoreFile = ".gitignore"

// MakeHome makes dir, if need be, as a folder that git ignores.
func MakeHome(t *tree.Tree, dir string) error {
	if err := t.MkdirAll(dir); err != nil {
		return err
	}
	name := path.Join(dir, ignoreFile)
	info, err := t.Lstat(name)
	if err != nil || info.Size > 0 {
		return err
	}
	if info.Exists { // a crash left it empty
		if err := t.Remove(name); err != nil {
			return err
		}
	}
	_, err = t.Put(name, tree.File{Info: tree.Info{Mode: 0o644}, Data: "*\n", Umask: true})
	return err
}

// TidyHome removes [Home], a real folder, if it holds nothing worth keeping.
func TidyHome(t *tree.Tree) error {
	names, err := t.Names(Home)
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return name != ignoreFile }) {
		return err
	}
	return t.RemoveAll(Home)
}
