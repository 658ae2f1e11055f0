//go:build unix

package fsguard

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"
	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/edits"
)

// waitsFor reports whether r cannot write while a root at holder commits.
func (p place) waitsFor(r *Root, holder place) (waits bool) {
	try := func(context.Context, string, []string) error {
		unlock, err := r.home.Lock(p.contextFor(100 * time.Millisecond))
		waits = errors.Is(err, context.DeadlineExceeded)
		if err == nil {
			unlock()
		}
		return nil
	}
	p.must(holder.open(Options{Verify: []Step{try}}).WriteFile(p.Context(), "held", []byte(time.Now().String()), 0o644))
	return waits
}

func (p place) contextFor(limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(p.Context(), limit)
	p.Cleanup(cancel)
	return ctx
}

func TestNestedRootsExcludeEachOther(t *testing.T) {
	t.Parallel()
	onBoth(t, files{"a/b/f": "end\n", "c/": ""}, func(outer place) {
		inner := place{outer.T, outer.fs, outer.path("a/b")}
		if !outer.isDisk() {
			inner = place{outer.T, afero.NewBasePathFs(outer.fs, inner.dir), "/"}
		}
		outerRoot, innerRoot := outer.open(Options{}), inner.open(Options{})
		equal(outer, "the outer root waits", outer.waitsFor(outerRoot, inner), true)
		equal(outer, "the inner root waits", outer.waitsFor(innerRoot, outer), true)
		if outer.isDisk() {
			equal(outer, "a root beside waits", outer.waitsFor(innerRoot, place{outer.T, outer.fs, outer.path("c")}), false)
		}
		inner.inParallel(40, func(i int, line string) error {
			if i%2 == 0 {
				return addLine(innerRoot, line)
			}
			_, err := outerRoot.Apply(outer.Context(), []edits.Edit{edits.Replace{Path: "a/b/f", Old: "end\n", New: line + "\nend\n"}}, nil)
			return err
		})
	})
}

func TestTemporaryIsAsPrivateAsItsTarget(t *testing.T) {
	start := files{"private/": withMode(0o700, ""), "private/f": "secret"}
	onBoth(t, start, func(p place) {
		p.commit(p.open(withHistory(true)), remove("private/f", "secret"), create("private", "a file"))
		var folders []string
		r, _ := p.spied(withHistory(true), func(op operation) error {
			if op.name == "create" && strings.HasPrefix(path.Base(op.path), ".patchkit-") {
				info, err := p.fs.Stat(p.path(path.Dir(op.path)))
				folders = append(folders, info.Mode().String())
				return err
			}
			return nil
		})
		p.must(p.undo(r, ""))
		p.wantTree(start)
		equal(p, "the folders of the temporaries", folders, []string{"drwx------"})
	})
}

// composing is a filesystem that stores names decomposed, and finds them in any form.
type composing struct{ afero.Fs }

func (c composing) Stat(name string) (fs.FileInfo, error) { return c.Fs.Stat(norm.NFD.String(name)) }
func (c composing) Open(name string) (afero.File, error)  { return c.Fs.Open(norm.NFD.String(name)) }

func TestUnicodeSpellings(t *testing.T) {
	const composed, decomposed = "r\u00e9s/caf\u00e9", "re\u0301s/cafe\u0301"
	both := []edits.Edit{edits.Replace{Path: composed, Old: "1", New: "one"}, edits.Replace{Path: decomposed, Old: "2", New: "two"}}

	p := inMemory(t, files{decomposed: "1 2"})
	p.fs = composing{p.fs}
	_, err := p.open(Options{}).Apply(t.Context(), both, nil)
	p.must(err)
	p.wantAll(files{decomposed: "one two"})

	// Where the two names are two files, they stay so.
	p = inMemory(t, files{composed: "1 2", decomposed: "1 2"})
	_, err = p.open(Options{}).Apply(t.Context(), both, nil)
	p.must(err)
	p.wantAll(files{composed: "one 2", decomposed: "1 two"})
}

func TestDeepPaths(t *testing.T) {
	deep := func(folders int) string { return strings.Repeat("d/", folders) + "f" }
	operations := func(p place, folders int) (n int) {
		r, _ := p.spied(withHistory(true), func(operation) error { n++; return nil })
		p.commit(r, create(deep(folders), "a"))
		p.commit(r, edit(deep(folders), "a", "b"))
		p.must(errors.Join(p.undo(r, ""), p.undo(r, "")))
		p.wantTree(files{})
		return n
	}
	onBoth(t, files{}, func(p place) {
		if few, many := operations(p, 25), operations(p, 250); many > 11*few {
			p.Errorf("ten times the folders took %d operations in place of %d", many, few)
		}
		r := p.open(Options{})
		p.refused(p.try(r, create(deep(maxDepth+1), "a")), edits.BadPath)
		_, err := r.Load(deep(maxDepth + 1))
		p.refused(err, edits.BadPath)
		// The temporary file of the longest path has a longer one still.
		longest := filepath.Join(strings.Repeat(strings.Repeat("d", 88)+"/", 46), "ff")
		p.commit(r, create(longest, "a"))
		p.commit(r, edit(longest, "a", "b"))
	})
}
