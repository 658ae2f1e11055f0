package fsguard

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A workspaceStorage writes to a workspace, with a journal on the host.
type workspaceStorage struct {
	files      workspaceFS
	tree, home *tree.Tree
}

func newWorkspaceStorage(ws Workspace, home *tree.Tree, limit int64) *workspaceStorage {
	files := workspaceFS{ws: ws, limit: limit, seed: maphash.MakeSeed(), loads: &recentLoads{}}
	return &workspaceStorage{files: files, tree: tree.Hosted(files, pathsOf(ws)), home: home}
}

func (s *workspaceStorage) begin(h record.Header, batch *record.Batch) (pendingWrite, error) {
	j, err := journal.BeginHosted(s.home, s, h, batch)
	if err != nil {
		return nil, err
	}
	return j, nil
}

func (s *workspaceStorage) unfinished() (pendingWrite, *record.Record, error) {
	j, err := journal.FindHosted(s.home, s)
	if j == nil || err != nil {
		return nil, nil, err
	}
	return j, j.Record, nil
}

func (s *workspaceStorage) setAside(name string) (string, error) {
	return "", fmt.Errorf("%s cannot be moved out of a workspace without reading it", name)
}

func (s *workspaceStorage) expecting(changes []edits.Change) *tree.Tree {
	return s.tree.Through(s.files.assuming(changes))
}

// Present returns the file at name. Anything else there, or a link on the way, is no file.
func (s *workspaceStorage) Present(name string) (tree.File, error) {
	spot, err := s.tree.Peek(name)
	if err != nil || !spot.IsFile() {
		return tree.File{Path: name}, err
	}
	return s.tree.Read(spot, s.files.limit)
}

// Write makes writes, and removes those of the folders that they leave empty.
func (s *workspaceStorage) Write(ctx context.Context, writes []record.Write, folders []string) (reached bool, err error) {
	first, second := inOrder(writes)
	reached, err = s.replace(ctx, first)
	if err != nil {
		return reached, err
	}
	if err := s.removeFolders(folders); err != nil {
		return true, err
	}
	_, err = s.replace(ctx, second)
	return true, err
}

// inOrder puts all writes in first, unless one needs a name that a deletion frees:
// as its folder, in place of that file's folder, or in another letter case. Then the
// deletions go first, so that no workspace has to deal with that.
func inOrder(writes []record.Write) (first, second []record.Write) {
	freed, vacated := map[string]bool{}, map[string]bool{}
	for _, w := range writes {
		if w.After.Exists {
			second = append(second, w)
			continue
		}
		first = append(first, w)
		freed[fold(w.After.Path)] = true
		markParents(vacated, w.After.Path)
	}
	for _, w := range second {
		name := fold(w.After.Path)
		belowFreed := slices.ContainsFunc(slices.Collect(tree.Parents(name)), func(dir string) bool { return freed[dir] })
		if freed[name] || belowFreed || vacated[w.After.Path] {
			return first, second
		}
	}
	return writes, nil
}

// replace calls Replace, and reports whether any file may have changed.
func (s *workspaceStorage) replace(ctx context.Context, writes []record.Write) (reached bool, err error) {
	if len(writes) == 0 {
		return false, nil
	}
	if err := s.checkFolders(writes); err != nil {
		return false, err
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	changes := make([]edits.Change, len(writes))
	for i, w := range writes {
		changes[i] = edits.Change{Before: toEditsFile(w.Before), After: toEditsFile(w.After)}
	}
	err = s.files.ws.Replace(ctx, changes)
	for _, w := range writes {
		s.forget(w.After.Path)
	}
	if errors.Is(err, edits.Stale) {
		return false, s.whyStale(writes)
	}
	return true, err
}

// forget drops what is remembered of name and its folders, which may be new.
func (s *workspaceStorage) forget(name string) {
	for ; name != "."; name = path.Dir(name) {
		s.files.loads.forget(name)
	}
}

// checkFolders looks once more at the folders of writes. While the plan waited for
// approval, one may have become a link that leads anywhere.
func (s *workspaceStorage) checkFolders(writes []record.Write) error {
	fileBelow := map[string]string{}
	for _, w := range writes {
		for dir := range tree.Parents(w.After.Path) {
			fileBelow[dir] = w.After.Path
		}
	}
	exists := map[string]bool{".": true}
	for _, dir := range slices.Sorted(maps.Keys(fileBelow)) {
		if !exists[path.Dir(dir)] {
			continue
		}
		info, err := s.tree.Lstat(dir)
		if err != nil {
			return err
		}
		if info.Exists && !info.Mode.IsDir() {
			return &journal.StaleError{Path: fileBelow[dir]}
		}
		exists[dir] = info.Exists
	}
	return nil
}

// whyStale finds the file for which the workspace refused writes.
func (s *workspaceStorage) whyStale(writes []record.Write) error {
	for _, w := range writes {
		name := w.Before.Path
		spot, err := s.tree.Peek(name)
		if err != nil {
			return err
		}
		if spot.Exists && !spot.IsFile() {
			return notRegular(name, spot.Mode)
		}
		same, err := s.tree.Holds(spot, w.Before)
		if err != nil || !same || spot.Mode != w.Before.Mode {
			return &journal.StaleError{Path: name}
		}
	}
	return &journal.StaleError{Path: writes[0].Before.Path}
}

func (s *workspaceStorage) removeFolders(folders []string) error {
	// A folder sorts before all that is in it, so backwards is deepest first.
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(folders))) {
		spot, err := s.tree.Peek(dir)
		if err == nil && spot.Mode.IsDir() {
			err = removeEmpty(s.files.ws, dir)
			s.forget(dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
