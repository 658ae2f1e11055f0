// Package workspacetest tests an implementation of [fsguard.Workspace].
package workspacetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// TestWorkspace checks that ws keeps the contract of [fsguard.Workspace], and
// returns an error that tells of each kind of breach. It writes and deletes files
// below a folder "workspacetest", which must not exist yet.
//
// If the workspace can hold symbolic links, make one to a file and one to a folder,
// and name them in links. A workspace that follows them unasked would let an edit
// out of the root, and only this shows it.
//
// Typical use inside a test is:
//
//	if err := workspacetest.TestWorkspace(ws, "link-to-file", "link-to-folder"); err != nil {
//		t.Fatal(err)
//	}
func TestWorkspace(ws fsguard.Workspace, links ...string) error {
	if f, err := ws.Load(top, noLimit); err != nil || f.Exists {
		return fmt.Errorf("workspacetest: missing file: Load(%q) must find nothing, and gives %s, %v", top, describe(f), err) //nolint:errorlint // err may be nil
	}
	var breaches []error
	for i, c := range checks {
		t := &tester{ws: ws, dir: fmt.Sprintf("%s/%d", top, i), links: links}
		c.run(t)
		t.cleanUp()
		if t.err != nil {
			breaches = append(breaches, fmt.Errorf("workspacetest: %s: %w", c.name, t.err))
		}
	}
	if remover, ok := ws.(folderRemover); ok {
		_ = remover.RemoveEmpty(top) // a check has judged the method
	}
	return errors.Join(breaches...)
}

const (
	top     = "workspacetest"
	noLimit = 1 << 30
)

type folderRemover interface{ RemoveEmpty(dir string) error }

// A tester runs one check in a folder of its own, to which its methods' names are
// relative. It keeps the first breach, since later ones follow from that.
type tester struct {
	ws    fsguard.Workspace
	dir   string
	links []string
	// touched are the paths of the files that may have been written.
	touched []string
	err     error
}

func (t *tester) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

func (t *tester) path(name string) string { return path.Join(t.dir, name) }

// file returns a version of name that has data.
func (t *tester) file(name, data string) edits.File {
	return edits.File{Path: t.path(name), Exists: true, Mode: 0o644, Data: data}
}

func (t *tester) none(name string) edits.File { return edits.File{Path: t.path(name)} }

// load returns what is at name, in the form in which the guard passes it to Replace.
func (t *tester) load(name string) edits.File {
	f, err := t.ws.Load(t.path(name), noLimit)
	if err != nil {
		t.fail("Load(%q): %w", t.path(name), err)
	}
	f.Path = t.path(name)
	if f.Exists && f.Mode == 0 {
		f.Mode = 0o644
	}
	return f
}

// edit returns the change that gives name, as it is now, other data.
func (t *tester) edit(name, data string) edits.Change {
	c := edits.Change{Before: t.load(name), After: t.file(name, data)}
	if c.Before.Exists {
		c.After.Mode = c.Before.Mode
	}
	return c
}

func (t *tester) deletion(name string) edits.Change {
	return edits.Change{Before: t.load(name), After: t.none(name)}
}

func (t *tester) try(changes ...edits.Change) error {
	for _, c := range changes {
		t.touched = append(t.touched, c.After.Path)
	}
	return t.ws.Replace(context.Background(), changes)
}

func (t *tester) replace(changes ...edits.Change) {
	if err := t.try(changes...); err != nil {
		t.fail("Replace of %q: %w", changes[0].After.Path, err)
	}
}

// expect checks that want's path has its content, or like want has nothing.
func (t *tester) expect(want edits.File, when string) {
	got := t.load(strings.TrimPrefix(want.Path, t.dir+"/"))
	if got.Exists != want.Exists || got.Data != want.Data || !got.Mode.IsRegular() {
		t.fail("%s, Load(%q) gives %s, and should give %s", when, want.Path, describe(got), describe(want))
	}
}

func (t *tester) list(dir string) []fsguard.DirEntry {
	entries, err := t.ws.List(dir)
	if err != nil {
		t.fail("List(%q): %w", dir, err)
	}
	return entries
}

// cleanUp removes what the check made, as far as the workspace works.
func (t *tester) cleanUp() {
	kept := t.err
	var folders []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(t.touched))) {
		if c := t.deletion(strings.TrimPrefix(name, t.dir+"/")); c.Before.Exists && !c.Before.Mode.IsDir() {
			t.replace(c)
		}
		for dir := path.Dir(name); dir != top; dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	if remover, ok := t.ws.(folderRemover); ok {
		for _, dir := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(folders)))) {
			_ = remover.RemoveEmpty(dir) // it may never have been made
		}
	}
	t.err = kept
}

func describe(f edits.File) string {
	switch {
	case !f.Exists:
		return "nothing"
	case f.Mode.IsDir():
		return "a folder"
	case f.Mode&fs.ModeSymlink != 0:
		return fmt.Sprintf("a link to %q", f.Data)
	}
	return fmt.Sprintf("a file of %d bytes that starts %.30q", len(f.Data), f.Data)
}
