package workspacetest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

var checks = []struct {
	name string
	run  func(*tester)
}{
	{"content", checkContent},
	{"names", checkNames},
	{"deletion", checkDeletion},
	{"folders", checkFolders},
	{"listing", checkListing},
	{"stale files", checkStale},
	{"modes", checkModes},
	{"size limit", checkLimit},
	{"links", checkLinks},
	{"concurrent use", checkConcurrentUse},
	{"under a guard", checkUnderGuard},
}

func checkContent(t *tester) {
	large := strings.Repeat("0123456789abcdef", 10_000)
	for _, data := range []string{"text\n", "", "no newline", "a\r\nb\rc\n", "\ufeffé世🙂", "\x00\xff\xfe", large, "short"} {
		c := t.edit("a", data)
		t.replace(c)
		t.expect(c.After, "after Replace")
	}
}

func checkNames(t *tester) {
	var changes []edits.Change
	for _, name := range []string{"with space", ".hidden", "-dash", "世界", "a'b$c;d&e", "100%#", "deep/er/still/a"} {
		changes = append(changes, t.edit(name, name))
	}
	t.replace(changes...)
	for _, c := range changes {
		t.expect(c.After, "after Replace")
	}
}

func checkDeletion(t *tester) {
	t.replace(t.edit("a", "a"), t.edit("b", "b"))
	t.replace(t.deletion("a"), t.edit("b", ""), t.edit("c", "c"))
	for _, want := range []edits.File{t.none("a"), t.file("b", ""), t.file("c", "c")} {
		t.expect(want, "after a deletion, an edit and a creation in one Replace")
	}
}

func checkFolders(t *tester) {
	t.replace(t.edit("dir/sub/a", "a"))
	for _, dir := range []string{"dir", "dir/sub"} {
		if f := t.load(dir); !f.Exists || !f.Mode.IsDir() {
			t.fail("Load(%q) gives %s, and should give a folder", f.Path, describe(f))
		}
	}
	t.expect(t.none("di"), "beside a folder whose name starts the same")
	remover, ok := t.ws.(folderRemover)
	if !ok {
		return
	}
	removeSub := func() {
		if err := remover.RemoveEmpty(t.path("dir/sub")); err != nil {
			t.fail("RemoveEmpty(%q): %w", t.path("dir/sub"), err)
		}
	}
	removeSub()
	t.expect(t.file("dir/sub/a", "a"), "after RemoveEmpty of its folder")
	t.replace(t.deletion("dir/sub/a"))
	if t.load("dir/sub").Exists {
		removeSub()
		t.expect(t.none("dir/sub"), "after RemoveEmpty")
	}
}

func checkListing(t *tester) {
	t.replace(t.edit("a", "12345"), t.edit("dir/b", ""), t.edit("dir/c", ""), t.edit("gone", ""))
	t.replace(t.deletion("gone"), t.edit("a", "123"))
	var got []string
	for _, e := range t.list(t.dir) {
		if e.Mode.IsDir() {
			got = append(got, e.Name+"/")
		} else {
			got = append(got, fmt.Sprintf("%s (%d bytes)", e.Name, e.Size))
		}
	}
	slices.Sort(got)
	if want := []string{"a (3 bytes)", "dir/"}; !slices.Equal(got, want) {
		t.fail("List(%q) gives %q, and should give %q", t.dir, got, want)
	}
	if !slices.ContainsFunc(t.list("."), func(e fsguard.DirEntry) bool { return e.Name == top && e.Mode.IsDir() }) {
		t.fail(`List(".") lacks the folder %q`, top)
	}
}

// checkStale puts each outdated change between two good ones, neither of which may land.
func checkStale(t *tester) {
	t.replace(t.edit("first", "1"), t.edit("a", "old"), t.edit("empty", ""))
	with := func(data string) edits.File { return t.edit("a", data).After }
	for _, c := range []struct {
		what          string
		before, after edits.File
	}{
		{"other content of the same size", with("OLD"), with("new")},
		{"the start of the content", with("ol"), with("new")},
		{"other content to delete", with("OLD"), t.none("a")},
		{"nothing, where a file is", t.none("a"), t.file("a", "new")},
		{"nothing, where an empty file is", t.none("empty"), t.file("empty", "new")},
		{"an empty file, where nothing is", t.file("missing", ""), t.file("missing", "new")},
	} {
		err := t.try(t.edit("first", "2"), edits.Change{Before: c.before, After: c.after}, t.edit("last", "2"))
		when := "after a Replace that expected " + c.what
		if !errors.Is(err, edits.Stale) {
			t.fail("%s, the error is %v, and should be edits.Stale", when, err)
		}
		for _, want := range []edits.File{t.file("first", "1"), t.file("a", "old"), t.file("empty", ""), t.none("missing"), t.none("last")} {
			t.expect(want, when)
		}
	}
	if entries := t.list(t.dir); len(entries) > 3 {
		t.fail("a refused Replace leaves files behind: %v", entries)
	}
}

func checkModes(t *tester) {
	t.replace(t.edit("a", "1"))
	outdated := t.edit("a", "3")
	c := t.edit("a", "2")
	c.After.Mode = 0o700
	t.replace(c)
	if keepsModes := t.load("a").Mode != c.Before.Mode; !keepsModes {
		return
	}
	t.replace(t.edit("a", "1"))
	if mode := t.load("a").Mode; mode != c.After.Mode {
		t.fail("a file that was given the mode %v has %v after an edit", c.After.Mode, mode)
	}
	if err := t.try(outdated); !errors.Is(err, edits.Stale) {
		t.fail("after a Replace that expected another mode, the error is %v, and should be edits.Stale", err)
	}
}

func checkLimit(t *tester) {
	const data = "0123456789"
	t.replace(t.edit("a", data))
	for _, limit := range []int64{10, 9} {
		f, err := t.ws.Load(t.path("a"), limit)
		mayRefuse := limit < int64(len(data))
		if whole := err == nil && f.Data == data; !whole && (!mayRefuse || !errors.Is(err, edits.TooLarge)) {
			t.fail("Load(%q, %d) of a file of %d bytes gives %s, %v", t.path("a"), limit, len(data), describe(f), err)
		}
	}
}

func checkLinks(t *tester) {
	for _, name := range t.links {
		f, err := t.ws.Load(name, noLimit)
		if err != nil || !f.Exists || f.Mode&fs.ModeSymlink == 0 || f.Data == "" {
			t.fail("Load(%q) gives %s, %v, and should give the link itself", name, describe(f), err)
		}
		isLink := func(e fsguard.DirEntry) bool { return e.Name == path.Base(name) && e.Mode&fs.ModeSymlink != 0 }
		if !slices.ContainsFunc(t.list(path.Dir(name)), isLink) {
			t.fail("List(%q) does not give %q as a link", path.Dir(name), name)
		}
	}
}

// checkConcurrentUse has several writers start from one version. Only one may win,
// and a reader must see a whole version throughout.
func checkConcurrentUse(t *tester) {
	const writers, size = 4, 1 << 16
	t.replace(t.edit("a", strings.Repeat("0", size)))
	for round := 0; round < 4 && t.err == nil; round++ {
		before := t.load("a")
		errs := make([]error, writers)
		seen := make([]edits.File, writers)
		var wg sync.WaitGroup
		for i := range writers {
			after := before
			after.Data = strings.Repeat(string(rune('a'+round*writers+i)), size)
			wg.Go(func() { errs[i] = t.ws.Replace(context.Background(), []edits.Change{{Before: before, After: after}}) })
			wg.Go(func() { seen[i], _ = t.ws.Load(before.Path, noLimit) })
		}
		wg.Wait()
		notStale := slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, edits.Stale) })
		if len(notStale) != 1 || notStale[0] != nil {
			t.fail("of %d calls of Replace over one version, one should work and the others be stale; those not stale give %v", writers, notStale)
		}
		for _, f := range seen {
			if len(f.Data) != size || strings.Count(f.Data, f.Data[:1]) != size {
				t.fail("during Replace, Load gives %s, which is no whole version", describe(f))
			}
		}
	}
}

func checkUnderGuard(t *tester) {
	t.replace(t.edit("a", "one\n"), t.edit("b", "two\n"))
	t.touched = append(t.touched, t.path("dir/c"))
	root, err := fsguard.Over(t.ws, &fsguard.Options{History: &fsguard.History{}})
	if err != nil {
		t.fail("%w", err)
		return
	}
	defer root.Close()
	ctx := context.Background()
	list := []edits.Edit{edits.Replace{Path: t.path("a"), Old: "one", New: "1"}, edits.Rename{From: t.path("b"), To: t.path("dir/c")}}
	if _, err := root.Apply(ctx, list, nil); err != nil {
		t.fail("Apply: %w", err)
	}
	for _, want := range []edits.File{t.file("a", "1\n"), t.none("b"), t.file("dir/c", "two\n")} {
		t.expect(want, "after Apply")
	}
	if _, err := root.Undo(ctx, ""); err != nil {
		t.fail("Undo: %w", err)
	}
	for _, want := range []edits.File{t.file("a", "one\n"), t.file("b", "two\n")} {
		t.expect(want, "after Undo")
	}
	if t.load("dir").Exists {
		t.expect(t.none("dir/c"), "after Undo")
	}
}
