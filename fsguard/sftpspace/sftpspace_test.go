//go:build unix

package sftpspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pkg/sftp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/sftpspace"
	"github.com/patchkit/patchkit/fsguard/workspacetest"
)

func replace(name, old, updated string) []edits.Edit {
	return []edits.Edit{edits.Replace{Path: name, Old: old, New: updated}}
}

func expectTree(t *testing.T, dir string, want tree) {
	t.Helper()
	if diff := cmp.Diff(want, readTree(t, dir)); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func TestConformance(t *testing.T) {
	files := tree{"d/a": "a", "file": "->d/a", "folder": "->d"}
	dir := files.create(t)
	_, ws := open(t, dir)
	must(t, workspacetest.TestWorkspace(ws, "file", "folder"))
	expectTree(t, dir, files)
	if _, err := os.Stat(filepath.Join(dir, "workspacetest")); err == nil {
		t.Error("the test's folder is left")
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	dir := tree{"a": ""}.create(t)
	client := connect(t).client
	if _, err := sftpspace.New(client, dir+"/b"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder: %v", err)
	}
	if _, err := sftpspace.New(client, dir+"/a"); err == nil || !strings.Contains(err.Error(), "not a folder") {
		t.Errorf("a file: %v", err)
	}
	if *serverProgram != "" {
		return
	}
	must(t, sftp.SetSFTPExtensions())
	old := connect(t).client
	must(t, sftp.SetSFTPExtensions("hardlink@openssh.com", "posix-rename@openssh.com", "statvfs@openssh.com"))
	if _, err := sftpspace.New(old, dir); err == nil || !strings.Contains(err.Error(), "atomically") {
		t.Errorf("a server without the rename: %v", err)
	}
}

func TestLinksAreSeen(t *testing.T) {
	outside := tree{"a": "old"}.create(t)
	files := tree{"d/a": "old", "secret/a": "old", "in": "->d", "hidden": "->secret", "out": "->" + outside, "file": "->" + outside + "/a"}
	dir := files.create(t)
	files["absolute"] = "->" + dir + "/d/a"
	must(t, os.Symlink(dir+"/d/a", dir+"/absolute"))
	_, ws := open(t, dir)
	root := guard(t, ws, &fsguard.Options{Deny: []string{"secret"}, History: &fsguard.History{}})
	for name, kind := range map[string]edits.Kind{"out/a": edits.BadPath, "file": edits.BadPath, "hidden/a": edits.Denied} {
		_, errEdit := root.Apply(t.Context(), replace(name, "old", "new"), nil)
		_, errRead := fs.ReadFile(root.FS(), name)
		if !errors.Is(errEdit, kind) || !errors.Is(errRead, kind) {
			t.Errorf("%s: got %v and %v, want %s", name, errEdit, errRead, kind)
		}
	}
	for _, list := range [][]edits.Edit{replace("in/a", "old", "mid"), replace("absolute", "mid", "new"), {edits.Delete{Path: "out"}}} {
		_, err := root.Apply(t.Context(), list, nil)
		must(t, err)
	}
	_, err := root.Undo(t.Context(), "")
	must(t, err)
	files["d/a"] = "new"
	expectTree(t, dir, files)
	expectTree(t, outside, tree{"a": "old"})
}

func TestAFolderThatBecomesALinkDuringApproval(t *testing.T) {
	dir, outside := tree{"d/a": "old"}.create(t), t.TempDir()
	_, ws := open(t, dir)
	root := guard(t, ws, nil)
	plan, err := edits.Resolve(root, replace("d/a", "old", "new"), nil)
	must(t, err, os.Rename(dir+"/d", outside+"/d"), os.Symlink(outside+"/d", dir+"/d"))
	if _, err := root.Commit(t.Context(), plan); !errors.Is(err, edits.Stale) {
		t.Errorf("got %v, want stale", err)
	}
	expectTree(t, outside, tree{"d/a": "old"})
}

func TestModeAndOwnerStay(t *testing.T) {
	dir := tree{"a": "old"}.create(t)
	name, uid := dir+"/a", os.Getuid()
	if uid == 0 {
		uid = 1234
		must(t, os.Chown(name, uid, uid))
	}
	must(t, os.Chmod(name, 0o700|fs.ModeSetuid))
	_, ws := open(t, dir)
	_, err := guard(t, ws, nil).Apply(t.Context(), replace("a", "old", "new"), nil)
	must(t, err)
	info, err := os.Stat(name)
	must(t, err)
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); info.Mode() != 0o700|fs.ModeSetuid || owner != uid {
		t.Errorf("the mode is %v and the owner %d", info.Mode(), owner)
	}
}

func TestWhatCannotBeEditedIsNotRead(t *testing.T) {
	dir := tree{"large": strings.Repeat("x", 1<<20)}.create(t)
	must(t, syscall.Mkfifo(dir+"/pipe", 0o644))
	c, ws := open(t, dir)
	root := guard(t, ws, &fsguard.Options{MaxFileBytes: 1000})
	for name, kind := range map[string]edits.Kind{"large": edits.TooLarge, "pipe": edits.NotRegular} {
		c.requests.Store(0)
		_, err := root.Apply(t.Context(), replace(name, "x", "y"), nil)
		if !errors.Is(err, kind) || c.requests.Load() > 4 {
			t.Errorf("%s: got %v after %d requests, want %s", name, err, c.requests.Load(), kind)
		}
	}
}

// TestDroppedConnection drops at each request of a commit, before and after the
// server has carried it out. The host then reconnects, or starts anew.
func TestDroppedConnection(t *testing.T) {
	long := strings.Repeat("a line of a file that takes several packets\n", 1000)
	before := tree{"d/a": "old\n" + long, "b": "old", "gone": "gone", "from": "moved"}
	after := tree{"d/a": "new\n" + long, "b": "new", "n/ew/to": "moved"}
	list := append(replace("d/a", "old", "new"), replace("b", "old", "new")[0], edits.Delete{Path: "gone"}, edits.Rename{From: "from", To: "n/ew/to"})
	var partial int
	for run, finished := 0, false; !finished; run++ {
		request, deliver, restart := int64(run/3+1), run%3 > 0, run%3 == 2
		passed := t.Run(fmt.Sprintf("request %d, delivered %t, restart %t", request, deliver, restart), func(t *testing.T) {
			dir := before.create(t)
			opts := &fsguard.Options{History: &fsguard.History{}, NoSync: true}
			if restart {
				opts.History.Dir = t.TempDir()
			}
			c, ws := open(t, dir)
			root := guard(t, ws, opts)
			c.requests.Store(0)
			c.deliver.Store(deliver)
			c.dropAt.Store(request)
			_, err := root.Apply(t.Context(), list, nil)
			c.close()
			if c.requests.Load() < request {
				must(t, err)
				expectTree(t, dir, after)
				finished = true
				return
			}
			if _, refused := errors.AsType[*edits.Refusal](err); refused || err == nil {
				t.Fatalf("got %v, want a fault", err)
			}
			found := readTree(t, dir)
			for name, data := range found {
				if !strings.Contains(name, ".patchkit-") && (data == "" || data != before[name] && data != after[name]) {
					t.Fatalf("%s is torn: it has %d bytes", name, len(data))
				}
			}
			if found["b"] == "new" && found["from"] != "" {
				partial++
			}
			must(t, ws.Reconnect(connect(t).client))
			if restart {
				_, ws = open(t, dir)
				root = guard(t, ws, opts)
			}
			_, err = root.Recover(t.Context())
			must(t, err)
			expectTree(t, dir, before)
			_, err = root.Apply(t.Context(), list, nil)
			must(t, err)
			expectTree(t, dir, after)
		})
		if !passed {
			return
		}
	}
	if partial == 0 {
		t.Error("no drop fell between two renames")
	}
}
