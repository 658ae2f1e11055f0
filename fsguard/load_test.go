//go:build unix

package fsguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
)

func TestLoad(t *testing.T) {
	p := onDisk(t, files{
		"d/e/f": "a", "d/up": link("../d/e"), "in": link("d/e"), "abs": link("$ROOT/d"), "round": link("../root/d"),
		"top": link("."), "to-f": link("in/../e/f"), "dangling": link("new/f"), "chain": link("to-f"), "out": link("../out"),
		"abs-out": link("/"), "loop": link("loop"), "../out/f": "secret", "p": pipe, "big": "0123456789abcdef!",
		"ro": withMode(0o444, "a"), "sly": link("none/../out"), "git": link(".git"),
	})
	r := p.open(Options{MaxFileBytes: 16})
	linkTo := func(name, text, target string) edits.File {
		f := file(name, link(text))
		f.Target = target
		return f
	}
	for name, want := range map[string]edits.File{
		"d/e/f": file("d/e/f", "a"), "in/f": file("d/e/f", "a"), "d/up/f": file("d/e/f", "a"), "abs/e/f": file("d/e/f", "a"),
		"round/e/f": file("d/e/f", "a"), "top/top/in/f": file("d/e/f", "a"),
		"in/x/y":   {Path: "d/e/x/y"},
		"to-f":     linkTo("to-f", "in/../e/f", "d/e/f"),
		"chain":    linkTo("chain", "to-f", "to-f"),
		"dangling": linkTo("dangling", "new/f", "new/f"),
		"out":      linkTo("out", "../out", ""),
		"d":        {Path: "d", Exists: true, Mode: fs.ModeDir | 0o755},
		"p":        {Path: "p", Exists: true, Mode: fs.ModeNamedPipe | 0o644},
	} {
		got, err := r.Load(name)
		p.must(err)
		if got.Mode&fs.ModeSymlink != 0 {
			got.Mode |= 0o777 // its own mode varies by system
		}
		equal(t, name, got, want)
	}
	for name, want := range map[string]edits.Kind{
		"out/f": edits.BadPath, "abs-out/etc": edits.BadPath, "loop/f": edits.BadPath, "sly/f": edits.BadPath,
		"../x": edits.BadPath, "": edits.BadPath, "/etc": edits.BadPath, longName + "n": edits.BadPath,
		"d/e/f/g": edits.NotRegular, "p/x": edits.NotRegular, "big": edits.TooLarge, "ro": edits.Denied, "git/config": edits.Denied,
	} {
		_, err := r.Load(name)
		equal(t, "the path", p.refused(err, want).Refusals[0].Path, name)
	}
}

func TestRootBehindALink(t *testing.T) {
	p := onDisk(t, files{"f": "a", "../alias": link("root")})
	resolved, err := filepath.EvalSymlinks(p.dir)
	p.must(err)
	r, err := Open(p.path("../alias"), nil)
	p.must(err)
	defer r.Close()
	equal(t, "Paths", r.Paths(), []string{p.path("../alias"), resolved})
	p.must(os.Symlink(p.path("../alias/f"), p.path("l")))
	f, err := r.Load("l")
	p.must(err)
	equal(t, "Target", f.Target, "f")
}

func TestScope(t *testing.T) {
	for _, c := range []struct {
		opts    Options
		in, out []string
	}{
		{Options{}, []string{".github/ci", "a.git", ".gitignore", "git/x"}, []string{
			".git", "a/.GIT/x", ".git./x", ".git /x", ".git::$INDEX_ALLOCATION/x", "GIT~1/x", ".g\u200cit/x",
			".patchkit/x", "a/.PatchKit/x", ".patch\u212ait/x", "PATCHK~1/x",
		}},
		{Options{Allow: []string{"src/**/*.go", "./docs", "top/*"}}, []string{"src/a.go", "src/d/a.go", "docs/d/a", "top/a"}, []string{"a.go", "src/a.c", "SRC/a.go", "docs2/a", "top/d/a"}},
		{Options{Deny: []string{"secrets", "**/*.Key", "caf\u00e9"}}, []string{"secrets2", "d/secrets"}, []string{"secrets/d/a", "Secrets/a", "d/a.key", "a.key.", "cafe\u0301"}},
		{Options{Allow: []string{"**"}, Deny: []string{"go.mod"}}, []string{"d/go.mod"}, []string{"go.mod", ".git/x"}},
		{Options{Unprotect: []string{".git/hooks/*", ".patchkit"}, Deny: []string{"**/b"}}, []string{".git/hooks/a"}, []string{".git/config", ".git/hooks/b", ".patchkit/x"}},
		{Options{History: &History{Dir: "var/undo"}}, []string{"var/x", "var/undo2"}, []string{"var/undo/x", "VAR/undo/x"}},
	} {
		p := inMemory(t, nil)
		r := p.open(c.opts)
		for _, name := range c.in {
			_, err := r.Load(name)
			p.must(errors.Join(err, r.DryRun(p.plan(create(name, "a")))))
		}
		for _, name := range c.out {
			_, err := r.Load(name)
			p.refused(err, edits.Denied)
			p.refused(r.DryRun(p.plan(create(name, "a"))), edits.Denied)
		}
	}
}

func TestUnprotectReadOnly(t *testing.T) {
	onBoth(t, files{"f": withMode(0o444, "a")}, func(p place) {
		_, err := p.open(Options{Unprotect: []string{"f"}}).Apply(p.Context(), []edits.Edit{edits.Replace{Path: "f", Old: "a", New: "b"}}, nil)
		p.must(err)
		p.wantAll(files{"f": withMode(0o444, "b")})
	})
}

func TestApplyInANarrowScope(t *testing.T) {
	onBoth(t, files{"src/": ""}, func(p place) {
		r := p.open(Options{Allow: []string{"src/**/*.go"}})
		_, err := r.Apply(p.Context(), []edits.Edit{edits.Create{Path: "src/new/deep/a.go", Text: "a"}}, nil)
		p.must(err)
		p.wantAll(files{"src/new/deep/a.go": "a"})
	})
}

func TestView(t *testing.T) {
	start := files{"src/a": "a", "src/ro": withMode(0o444, "r"), "src/big": "123456", "src/key": "k", "other/x": "x", ".git/config": "c"}
	onBoth(t, start, func(p place) {
		o := Options{Allow: []string{"src/**"}, Deny: []string{"**/key"}}
		view := p.open(o).FS()
		p.must(fstest.TestFS(view, "src/a", "src/ro"))
		var names []string
		p.must(fs.WalkDir(view, ".", func(name string, _ fs.DirEntry, err error) error {
			names = append(names, name)
			return err
		}))
		equal(p, "the walk", names, []string{".", "src", "src/a", "src/big", "src/ro"})

		o.MaxFileBytes = 5
		view = p.open(o).FS()
		for name, kind := range map[string]edits.Kind{"src/key": edits.Denied, "other": edits.Denied, ".git/config": edits.Denied, "src/big": edits.TooLarge} {
			_, err := fs.ReadFile(view, name)
			p.refused(err, kind)
		}
		if _, err := fs.Stat(view, "src/a/none"); !errors.Is(err, fs.ErrNotExist) {
			p.Errorf("got %v, want ErrNotExist", err)
		}
	})
}

func TestViewOfLinksAndPipes(t *testing.T) {
	p := onDisk(t, files{"d/f": "a", "d/key": "k", "l": link("d/f"), "e": link("d"), "k": link("d/key"), "out": link("../x"), "../x": "x", "p": pipe})
	view := p.open(Options{Deny: []string{"d/key"}}).FS()
	data, err := fs.ReadFile(view, "l")
	p.must(err)
	text, err := fs.ReadLink(view, "l")
	p.must(err)
	names, err := fs.Glob(view, "e/*")
	p.must(err)
	equal(t, "content, link and listing", append([]string{string(data), text}, names...), []string{"a", "d/f", "e/f"})
	for name, kind := range map[string]edits.Kind{"k": edits.Denied, "e/key": edits.Denied, "out": edits.BadPath, "p": edits.NotRegular} {
		_, err := fs.ReadFile(view, name)
		if text := p.refused(err, kind).Refusals[0].Message; strings.Contains(text, "d/key") {
			t.Errorf("the refusal names a denied file: %s", text)
		}
	}
}

// caseless is a filesystem that keeps letter case and ignores it, as on macOS.
type caseless struct{ afero.Fs }

func (c caseless) stored(name string) string {
	dir, base := filepath.Split(name)
	if base == "" {
		return name
	}
	dir = c.stored(filepath.Clean(dir))
	infos, _ := afero.ReadDir(c.Fs, dir)
	for _, info := range infos {
		if strings.EqualFold(info.Name(), base) {
			base = info.Name()
		}
	}
	return filepath.Join(dir, base)
}

func (c caseless) Stat(name string) (fs.FileInfo, error) { return c.Fs.Stat(c.stored(name)) }
func (c caseless) Open(name string) (afero.File, error)  { return c.Fs.Open(c.stored(name)) }
func (c caseless) Remove(name string) error              { return c.Fs.Remove(c.stored(name)) }
func (c caseless) Rename(from, to string) error          { return c.Fs.Rename(c.stored(from), c.stored(to)) }
func (c caseless) Mkdir(name string, m fs.FileMode) error {
	return c.Fs.Mkdir(c.stored(name), m)
}

func TestDiskThatIgnoresCase(t *testing.T) {
	start := files{"Dir/a": "a"}
	p := inMemory(t, start)
	p.fs = caseless{p.fs}
	r := p.open(Options{History: &History{}})
	f, err := r.Load("DIR/A")
	p.must(err)
	equal(t, "the file", f, file("Dir/a", "a"))

	rename := move("Dir/a", "a", "Dir/A", "a")
	p.refused(p.try(p.open(Options{Verify: []Step{fail}}), rename), edits.CheckFailed)
	p.refused(p.try(r, create("Dir/A", "b")), edits.Stale)
	p.refused(p.try(r, create("n", "1"), create("N", "2")), edits.Stale)
	p.refused(p.try(r, create("d/x", "1"), create("D/y", "2")), edits.Stale)
	p.wantAll(start)
	p.commit(r, rename)
	p.wantTree(files{"Dir/A": "a"})
	p.must(p.undo(r, ""))
	p.wantTree(start)
}
