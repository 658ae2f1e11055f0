//go:build unix

package rootfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onEach runs test with the system's best operations, and with those of an os.Root.
func onEach(t *testing.T, test func(t *testing.T, f Fs, dir string)) {
	for name, plain := range map[string]bool{"best": false, "os.Root": true} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "root")
			must(t, os.Mkdir(dir, 0o755))
			f, err := Open(dir)
			must(t, err)
			defer f.Close()
			if plain {
				f.ops = f.Root
			}
			test(t, f, dir)
		})
	}
}

func TestNoOperationLeavesTheFolder(t *testing.T) {
	onEach(t, func(t *testing.T, f Fs, dir string) {
		must(t, errors.Join(os.WriteFile(dir+"/../x", nil, 0o644), os.WriteFile(dir+"/f", nil, 0o644),
			os.Symlink("..", dir+"/up"), os.Symlink(filepath.Dir(dir), dir+"/abs")))
		for _, outside := range []string{"..", "up", "abs", filepath.Dir(dir)} {
			old, fresh := outside+"/x", outside+"/new"
			_, openErr := f.Open(old)
			_, createErr := f.OpenFile(fresh, os.O_WRONLY|os.O_CREATE, 0o644)
			_, _, statErr := f.LstatIfPossible(old)
			for i, err := range []error{openErr, createErr, statErr, f.Mkdir(fresh, 0o755), f.Link(old, "l"), f.Link("f", fresh),
				f.Rename(old, "r"), f.Rename("f", fresh), f.Remove(old), f.RemoveAll(old)} {
				if err == nil {
					t.Errorf("operation %d reached %s", i, outside)
				}
			}
		}
		must(t, f.RemoveAll("up"))
		if _, err := os.Stat(dir + "/../x"); err != nil || f.Overwrite("f", "abs/x") {
			t.Errorf("the file outside was reached: %v", err)
		}
		must(t, f.Close())
		if f.Remove("f") == nil {
			t.Error("a closed folder was written to")
		}
	})
}

func TestLstatAgreesWithPackageOS(t *testing.T) {
	onEach(t, func(t *testing.T, f Fs, dir string) {
		must(t, errors.Join(f.Mkdir("d", 0o750), os.WriteFile(dir+"/d/f", []byte("abc"), 0o600), os.Symlink("f", dir+"/d/l"),
			syscall.Mkfifo(dir+"/p", 0o644), f.Chmod("d/f", 0o755|fs.ModeSetuid), f.Chmod("d", 0o755|fs.ModeSetgid|fs.ModeSticky)))
		for _, name := range []string{"d", "d/f", "d/l", "p"} {
			got, _, err := f.LstatIfPossible(name)
			must(t, err)
			want, err := os.Lstat(filepath.Join(dir, name))
			must(t, err)
			if fs.FormatFileInfo(got) != fs.FormatFileInfo(want) || !got.ModTime().Equal(want.ModTime()) {
				t.Errorf("got %s, want %s", fs.FormatFileInfo(got), fs.FormatFileInfo(want))
			}
		}
	})
}

func TestRemoveAll(t *testing.T) {
	onEach(t, func(t *testing.T, f Fs, _ string) {
		must(t, errors.Join(f.MkdirAll("deep/er", 0o755), f.WriteFile("deep/er/f", nil, 0o644), f.Mkdir("flat", 0o755)))
		for i := range 50 {
			must(t, f.WriteFile("flat/"+strconv.Itoa(i), nil, 0o644))
		}
		must(t, errors.Join(f.RemoveAll("flat"), f.RemoveAll("deep"), f.RemoveAll("none")))
		if left, err := fs.ReadDir(f.FS(), "."); len(left) > 0 || err != nil {
			t.Errorf("got %v, %v", left, err)
		}
	})
}

func TestOverwriteLeavesAFolderAlone(t *testing.T) {
	onEach(t, func(t *testing.T, f Fs, _ string) {
		must(t, errors.Join(f.WriteFile("new", []byte("new"), 0o644), f.Mkdir("d", 0o755), f.WriteFile("d/f", nil, 0o644)))
		if f.Overwrite("new", "d") || f.Overwrite("new", "none") {
			t.Fatal("it replaced what is no file")
		}
		if !f.Overwrite("new", "d/f") {
			must(t, f.Rename("new", "d/f"))
		}
		data, err := f.ReadFile("d/f")
		if _, gone := f.Lstat("new"); string(data) != "new" || gone == nil {
			t.Errorf("got %q, %v, %v", data, err, gone)
		}
	})
}
