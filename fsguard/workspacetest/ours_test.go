package workspacetest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/workspacetest"
)

// An eagerEditor opens each file as soon as it is written.
type eagerEditor struct{ *fsguard.Buffers }

func (e eagerEditor) Replace(ctx context.Context, changes []edits.Change) error {
	err := e.Buffers.Replace(ctx, changes)
	for _, c := range changes {
		if created := err == nil && !c.Before.Exists; created {
			err = e.Set(c.After.Path, c.After.Data)
		}
	}
	return err
}

func TestTheLibrarysOwnWorkspaces(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "a"), nil, 0o644), os.Mkdir(filepath.Join(dir, "d"), 0o755)); err != nil {
		t.Fatal(err)
	}
	links := []string{"file", "folder"}
	if err := errors.Join(os.Symlink("a", filepath.Join(dir, "file")), os.Symlink("d", filepath.Join(dir, "folder"))); err != nil {
		t.Log("testing without links:", err)
		links = nil
	}
	disk, err := fsguard.OpenDisk(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer disk.Close()
	buffers, err := fsguard.NewBuffers(disk, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, ws := range []fsguard.Workspace{disk, buffers, eagerEditor{buffers}} {
		if err := workspacetest.TestWorkspace(ws, links...); err != nil {
			t.Errorf("%T: %v", ws, err)
		}
	}
}
