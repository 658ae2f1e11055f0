//go:build unix

package rootfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
				f.Rename(old, "r"), f.Rename("f", fresh), f.Remove(old)} {
				if err == nil {
					t.Errorf("operation %d reached %s", i, outside)
				}
			}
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
		for _, name := range []string{".", "d", "d/f", "d/l", "p"} {
			got, _, err := f.LstatIfPossible(name)
			must(t, err)
			want, err := f.Root.Lstat(name)
			must(t, err)
			if fs.FormatFileInfo(got) != fs.FormatFileInfo(want) || !got.ModTime().Equal(want.ModTime()) {
				t.Errorf("got %s, want %s", fs.FormatFileInfo(got), fs.FormatFileInfo(want))
			}
		}
	})
}
