//go:build unix

package fsguard

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
)

// remote stands for afero's SFTP filesystem: it follows links, describes files in
// a type of its own, and reports success for a RemoveAll that does nothing.
type remote struct{ afero.Fs }

type remoteInfo struct{ fs.FileInfo }

type remoteFile struct{ afero.File }

func asRemote(info fs.FileInfo, err error) (fs.FileInfo, error) { return remoteInfo{info}, err }

func (remote) RemoveAll(string) error                  { return nil }
func (r remote) Stat(name string) (fs.FileInfo, error) { return asRemote(r.Fs.Stat(name)) }
func (f remoteFile) Stat() (fs.FileInfo, error)        { return asRemote(f.File.Stat()) }
func (remoteFile) WriteAt([]byte, int64) (int, error)  { return 0, nil }
func (r remote) Open(name string) (afero.File, error)  { return r.OpenFile(name, os.O_RDONLY, 0) }

func (r remote) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	f, err := r.Fs.OpenFile(name, flag, perm)
	return remoteFile{f}, err
}

// remoteWithLstat sees links, and cannot read them.
type remoteWithLstat struct{ remote }

func (remoteWithLstat) Lstat(name string) (fs.FileInfo, error) { return asRemote(os.Lstat(name)) }

func TestFilesystemsThatHideLinks(t *testing.T) {
	p := onDisk(t, files{"out": link("../out"), "../out/f": "secret"})
	warm := func() afero.Fs {
		layer := afero.NewMemMapFs()
		p.must(layer.MkdirAll(p.dir, 0o755))
		return layer
	}
	for _, c := range []struct {
		fsys   afero.Fs
		reason string
	}{
		{remote{p.fs}, "afero.Lstater"},
		{afero.NewReadOnlyFs(remote{p.fs}), "afero.Lstater"},
		{afero.NewCacheOnReadFs(remote{p.fs}, warm(), 0), "afero.Lstater"},
		{afero.NewCacheOnReadFs(p.fs, warm(), 0), "fsguard.Open"},
		{afero.NewBasePathFs(afero.NewCacheOnReadFs(p.fs, warm(), 0), "/"), "fsguard.Open"},
		{afero.NewCopyOnWriteFs(p.fs, warm()), "fsguard.Open"},
	} {
		_, err := New(c.fsys, p.dir, nil)
		p.faulted(err, c.reason)
	}

	// A wrapper can hide the layers from New. The first name that is not in memory gives them away.
	r, err := New(afero.NewRegexpFs(afero.NewCopyOnWriteFs(remote{p.fs}, warm()), nil), p.dir, nil)
	if err == nil {
		_, err = r.Load("out/f")
	}
	p.faulted(err, "afero.Lstater")
}

func TestRemoteFilesystemThatShowsLinks(t *testing.T) {
	start := files{"f": "1", "out": link("../out"), "../out/f": "secret"}
	p := onDisk(t, start)
	r, err := New(remoteWithLstat{remote{p.fs}}, p.dir, &Options{History: &History{MaxCount: 1}})
	p.must(err)
	for _, name := range []string{"out/f", "out"} {
		_, err = r.Apply(t.Context(), []edits.Edit{edits.Replace{Path: name, Old: "secret", New: "x"}}, nil)
		p.refused(err, edits.BadPath)
		_, err = fs.ReadFile(r.FS(), name)
		p.refused(err, edits.BadPath)
	}
	p.commit(r, edit("f", "1", "2"))
	p.commit(r, edit("f", "2", "3"))
	tx := p.begin(r)
	p.write(tx, edit("f", "3", "4"))
	p.write(tx, edit("f", "4", "5"))
	p.must(p.undo(r, ""))
	start["f"] = "3"
	p.wantTree(start)
}

// noRename reports success for a Rename that does nothing.
type noRename struct{ afero.Fs }

func (noRename) Rename(string, string) error { return nil }

func TestCallThatDoesNothing(t *testing.T) {
	p := inMemory(t, files{"f": "1"})
	p.fs = noRename{p.fs}
	if err := p.try(p.open(Options{}), edit("f", "1", "2")); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
	p.wantAll(files{"f": "1"})
}

func TestWindowsNames(t *testing.T) {
	p := inMemory(t, files{})
	r := p.open(Options{})
	r.tree.WindowsNames = true
	for _, name := range []string{"nul", "d/CON/f", "a?b", "main.go:12", "a*", "tab\t", "f.", "d /f", strings.Repeat("n", 256)} {
		_, err := r.Load(name)
		p.refused(err, edits.BadPath)
		p.refused(p.try(r, create(name, "a")), edits.BadPath)
	}
	p.commit(r, create("null", "a"), create(".env", "a"), create("a b/[id].tsx", "a"))
}

func TestWith(t *testing.T) {
	onBoth(t, files{"src/f": "1", "doc": "1"}, func(p place) {
		r := p.open(Options{Allow: []string{"src"}, History: &History{Dir: "undo"}})
		other, err := r.With(&Options{NoSync: true, History: &History{Dir: "undo", Session: "other"}})
		p.must(err)
		p.commit(other, edit("doc", "1", "2"))
		p.must(other.Close())
		p.refused(p.try(r, edit("doc", "2", "3")), edits.Denied)
		p.refused(p.undo(r, "1"), edits.Denied)

		plain, err := r.With(nil)
		p.must(err)
		_, err = plain.Load("undo/.gitignore")
		p.refused(err, edits.Denied)
		_, err = r.With(&Options{MaxFiles: -1})
		p.faulted(err, "negative")

		roots := []*Root{r, other}
		p.with(files{"f": "end\n"})
		roots[0], err = r.With(&Options{NoSync: true})
		p.must(err)
		p.inParallel(16, func(i int, line string) error { return addLine(roots[i%2], line) })
	})
}

func TestLinksByRealPathAndView(t *testing.T) {
	p := onDisk(t, files{
		"d/f": withMode(0o444, "text"), "d/abs": link("$ROOT/d/f"), "e": link("$ROOT/d"), "round": link("../root/d/f"),
		"new": link("d/none"), "out": link("../x"), "git": link(".git/config"),
	})
	r := p.open(Options{})
	for name, want := range map[string]string{"d/abs": "d/f", "e/abs": "d/f", "round": "d/f", "./e//f": "d/f", "new": "d/none"} {
		got, err := r.RealPath(name)
		p.must(err)
		equal(t, name, got, want)
		if want == "d/f" {
			text, err := edits.Read(edits.FS(r.FS()), filepath.Clean(name), nil)
			p.must(err)
			equal(t, name, text, "text")
		}
	}
	for name, kind := range map[string]edits.Kind{"out": edits.BadPath, "../x": edits.BadPath, "git": edits.Denied} {
		_, err := r.RealPath(name)
		p.refused(err, kind)
	}

	f, err := r.FS().Open("round")
	p.must(err)
	defer f.Close()
	_, err = f.(io.Seeker).Seek(2, io.SeekStart)
	p.must(err)
	rest, err := io.ReadAll(f)
	p.must(err)
	equal(t, "the rest", string(rest), "xt")
}
