//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
)

var longName = strings.Repeat("n", 255)

// shapes are the kinds of plan. Each must commit, undo, and roll back.
var shapes = map[string]struct {
	start   files
	changes []edits.Change
	want    files
}{
	"edit":           {files{"f": "a"}, changes(edit("f", "a", "b")), files{"f": "b"}},
	"empty":          {files{"f": "a"}, changes(edit("f", "a", ""), create("g", "")), files{"f": "", "g": ""}},
	"create":         {files{}, changes(create("d/e/f", "a"), create("d/x", withMode(0o755, "x"))), files{"d/e/f": "a", "d/x": withMode(0o755, "x")}},
	"delete":         {files{"d/f": withMode(0o600, "\x00")}, changes(remove("d/f", "\x00")), files{"d/": ""}},
	"rename":         {files{"f": withMode(0o666, "a")}, changes(move("f", "a", "d/g", "b")), files{"d/g": withMode(0o666, "b")}},
	"letter case":    {files{"f": "a"}, changes(move("f", "a", "F", "a")), files{"F": "a"}},
	"mode":           {files{"f": "a"}, changes(edit("f", "a", withMode(0o775, "a"))), files{"f": withMode(0o775, "a")}},
	"mode stays":     {files{"f": withMode(0o660, "a")}, changes(edit("f", "a", "b")), files{"f": withMode(0o660, "b")}},
	"longest name":   {files{longName: "a"}, changes(edit(longName, "a", "b")), files{longName: "b"}},
	"odd names":      {files{`"q`: "a", "100%\n": "a"}, changes(edit(`"q`, "a", "b"), remove("100%\n", "a")), files{`"q`: "b"}},
	"file to folder": {files{"f": "a"}, changes(create("f/g/x", "x"), remove("f", "a")), files{"f/g/x": "x"}},
	"into itself":    {files{"f": "a"}, changes(move("f", "a", "f/f", "a")), files{"f/f": "a"}},
	"folder to file": {
		files{"d/": withMode(0o750, ""), "d/x": "x", "d/e/y": "y"},
		changes(create("d", "a"), remove("d/x", "x"), move("d/e/y", "y", "y", "y")), files{"d": "a", "y": "y"},
	},
	"folder with an empty one": {files{"d/x": "x", "d/e/f/": ""}, changes(create("d", "a"), remove("d/x", "x")), files{"d": "a"}},
	"delete a link":            {files{"f": "a", "l": link("f")}, changes(remove("l", link("f"))), files{"f": "a"}},
	"rename a link":            {files{"l": link("../out")}, changes(move("l", link("../out"), "m", link("../out"))), files{"m": link("../out")}},
	"link to file":             {files{"f": "a", "l": link("f")}, changes(edit("l", link("f"), "b")), files{"f": "a", "l": "b"}},
	"link to folder":           {files{"d/x": "x", "l": link("d")}, changes(remove("l", link("d")), create("l/x", "x")), files{"d/x": "x", "l/x": "x"}},
}

func fail(context.Context, string, []string) error { return errors.New("no good") }

func TestShapes(t *testing.T) {
	for name, c := range shapes {
		t.Run(name, func(t *testing.T) {
			onBoth(t, c.start, func(p place) {
				p.must(p.open(Options{}).DryRun(p.plan(c.changes...)))
				p.refused(p.try(p.open(Options{Verify: []Step{fail}}), c.changes...), edits.CheckFailed)
				p.wantAll(c.start)

				r := p.open(Options{History: &History{}})
				p.commit(r, c.changes...)
				p.wantTree(c.want)
				p.must(p.undo(p.open(Options{History: &History{}, Verify: []Step{fail}}), ""))
				p.wantTree(c.start)
				p.must(p.fs.RemoveAll(p.path(".patchkit")))

				tx := p.begin(p.open(Options{}))
				p.write(tx, c.changes...)
				p.wantAll(c.want)
				p.rollBack(tx)
				p.wantAll(c.start)

				p.commit(p.open(Options{}), c.changes...)
				p.wantAll(c.want)
			})
		})
	}
}

func TestRefusedPlans(t *testing.T) {
	ab := edit("f", "a", "b")
	for name, c := range map[string]struct {
		start   files
		opts    Options
		changes []edits.Change
		want    []edits.Kind
	}{
		"changed":          {start: files{"f": "x"}, changes: changes(create("d/n", "n"), ab), want: []edits.Kind{edits.Stale}},
		"grown":            {start: files{"f": "aa"}, changes: changes(ab), want: []edits.Kind{edits.Stale}},
		"gone":             {start: files{}, changes: changes(ab), want: []edits.Kind{edits.Stale}},
		"appeared":         {start: files{"f": ""}, changes: changes(create("f", "a")), want: []edits.Kind{edits.Stale}},
		"target appeared":  {start: files{"f": "a", "g": "g"}, changes: changes(move("f", "a", "g", "a")), want: []edits.Kind{edits.Stale}},
		"now a link":       {start: files{"f": link("a")}, changes: changes(ab), want: []edits.Kind{edits.Stale}},
		"folder is a link": {start: files{"e/": "", "d": link("e")}, changes: changes(create("d/n", "n")), want: []edits.Kind{edits.Stale}},
		"folder leads out": {start: files{"../out/": "", "d": link("../out")}, changes: changes(create("d/n", "n")), want: []edits.Kind{edits.BadPath}},
		"folder leads to git": {
			start: files{".git/": "", "d": link(".git")}, changes: changes(create("d/n", "n")), want: []edits.Kind{edits.Denied},
		},
		"new link out":     {start: files{"f": link("g")}, changes: changes(create("l", link("/etc"))), want: []edits.Kind{edits.BadPath}},
		"a folder":         {start: files{"f/x": "x"}, changes: changes(ab), want: []edits.Kind{edits.NotRegular}},
		"an empty folder":  {start: files{"f/": ""}, changes: changes(create("f", "a")), want: []edits.Kind{edits.NotRegular}},
		"a pipe":           {start: files{"f": pipe}, changes: changes(ab), want: []edits.Kind{edits.NotRegular}},
		"below a file":     {start: files{"f": "a"}, changes: changes(create("f/x", "x")), want: []edits.Kind{edits.NotRegular}},
		"below a new file": {start: files{}, changes: changes(create("f", "a"), create("f/x", "x")), want: []edits.Kind{edits.NotRegular}},
		"folder not emptied": {
			start: files{"d/x": "x", "d/y": "y"}, changes: changes(create("d", "a"), remove("d/x", "x")), want: []edits.Kind{edits.NotRegular},
		},
		"folder with a denied one": {
			start: files{"d/x": "x", "d/.git/": ""}, changes: changes(create("d", "a"), remove("d/x", "x")), want: []edits.Kind{edits.NotRegular},
		},
		"folder refilled": {
			start: files{"d/x": "x"}, changes: changes(create("d", "a"), move("d/x", "x", "d/y", "x")), want: []edits.Kind{edits.NotRegular},
		},
		"name too long": {start: files{}, changes: changes(create("d/"+longName+"n/f", "a")), want: []edits.Kind{edits.BadPath}},
		"every failure": {
			start: files{"f": withMode(0o444, "a")}, changes: changes(ab, create(".git/x", "x"), remove("g", "g")),
			want: []edits.Kind{edits.Denied, edits.Denied, edits.Stale},
		},
		"moved out of scope": {files{"src/f": "a"}, Options{Allow: []string{"src/**"}}, changes(move("src/f", "a", "f", "a")), []edits.Kind{edits.Denied}},
		"too many files":     {files{"f": "a"}, Options{MaxFiles: 1}, changes(ab, create("g", "g")), []edits.Kind{edits.TooLarge}},
		"too many lines":     {files{"f": "a"}, Options{MaxLines: 3}, changes(ab, create("g", "1\n2\n")), []edits.Kind{edits.TooLarge}},
		"too many CR lines":  {files{"f": "a\rb\r"}, Options{MaxLines: 3}, changes(edit("f", "a\rb\r", "c\rd\r")), []edits.Kind{edits.TooLarge}},
		"too many bytes":     {files{"f": "a"}, Options{MaxFileBytes: 2}, changes(edit("f", "a", "abc")), []edits.Kind{edits.TooLarge}},
		"a check":            {files{"f.json": "1"}, Options{Checks: DefaultChecks()}, changes(edit("f.json", "1", "[")), []edits.Kind{edits.CheckFailed}},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, c.start, func(p place) {
				c.opts.History = &History{}
				r := p.open(c.opts)
				p.refused(r.DryRun(p.plan(c.changes...)), c.want...)
				p.refused(p.try(r, c.changes...), c.want...)
				p.wantAll(c.start)
			})
		})
	}
}

func TestBudgetsCountWhatChanges(t *testing.T) {
	onBoth(t, files{"f": "1\n2\n3\n4\n5\n"}, func(p place) {
		r := p.open(Options{MaxFiles: 1, MaxLines: 4, MaxFileBytes: 10})
		p.commit(r, move("f", "1\n2\n3\n4\n5\n", "g", "x\n2\n3\n4\ny\n"))
		p.wantAll(files{"g": "x\n2\n3\n4\ny\n"})
	})
}

func TestBadArguments(t *testing.T) {
	p := inMemory(t, files{"f": "a"})
	for _, o := range []Options{
		{Allow: []string{"["}}, {Deny: []string{""}}, {Deny: []string{"/etc"}}, {Ignore: []string{"../x"}}, {MaxFiles: -1},
		{Checks: []Check{nil}}, {Verify: []Step{nil}}, {History: &History{Dir: "."}}, {History: &History{MaxBytes: -1}},
	} {
		_, err := New(p.fs, p.dir, &o)
		p.faulted(err)
	}
	for _, dir := range []string{p.path("f"), p.path("none")} {
		_, err := New(p.fs, dir, nil)
		p.faulted(err, dir)
	}
	_, err := New(nil, "/", nil)
	p.faulted(err)
	_, err = Open(onDisk(t, files{"p": pipe}).path("p"), nil)
	p.faulted(err, "not a directory")
	_, err = New(afero.NewBasePathFs(afero.NewOsFs(), t.TempDir()), "/", nil)
	p.faulted(err, "fsguard.Open")

	r := p.open(Options{})
	_, err = r.Commit(t.Context(), nil)
	p.refused(err, edits.NoChange)
	p.refused(r.DryRun(&edits.Plan{}), edits.NoChange)
	_, err = r.Log()
	p.faulted(err, "history is off")
	p.faulted(p.undo(r, ""), "history is off")
}

func TestFilesystemsThatCannotWrite(t *testing.T) {
	p := inMemory(t, files{"f": "b", "g": "g"})
	overlay := place{t, afero.NewCopyOnWriteFs(p.fs, afero.NewMemMapFs()), p.dir}
	p.faulted(overlay.try(overlay.open(Options{}), edit("f", "b", "c"), remove("g", "g")), "remove g")
	overlay.wantTree(files{"f": "b", "g": "g"})

	p.commit(p.open(Options{History: &History{}}), edit("f", "b", "c"))
	r, err := New(afero.NewReadOnlyFs(p.fs), p.dir, nil)
	p.must(err)
	if err := p.try(r, remove("g", "g")); !errors.Is(err, fs.ErrPermission) || strings.Contains(err.Error(), "unfinished") {
		t.Errorf("got %v", err)
	}
}

func TestWriteFile(t *testing.T) {
	onBoth(t, files{"f": withMode(0o600, "a"), "d/": ""}, func(p place) {
		r, ctx := p.open(Options{}), p.Context()
		p.must(r.WriteFile(ctx, "f", []byte("b"), 0o644))
		p.must(r.WriteFile(ctx, "./f", []byte("b"), 0o644))
		p.must(r.WriteFile(ctx, `e\n`, []byte{0}, 0o640))
		p.refused(r.WriteFile(ctx, "d", nil, 0o644), edits.NotRegular)
		p.refused(r.WriteFile(ctx, "../x", nil, 0o644), edits.BadPath)
		p.wantAll(files{"f": withMode(0o600, "b"), "d/": "", "e/n": withMode(0o640, "\x00")})
	})
	p := onDisk(t, files{"l": link("m"), "m": link("f"), "out": link("../x"), "loop": link("loop")})
	r := p.open(Options{})
	p.must(r.WriteFile(t.Context(), "l", []byte("a"), 0o666))
	p.refused(r.WriteFile(t.Context(), "out", nil, 0o666), edits.BadPath)
	p.refused(r.WriteFile(t.Context(), "loop", nil, 0o666), edits.BadPath)
	p.wantAll(files{"f": "a", "l": link("m"), "m": link("f"), "out": link("../x"), "loop": link("loop")})
}

func TestUmaskIsOnlyForNewFiles(t *testing.T) {
	p := onDisk(t, files{"f": "a", "g": "g"})
	defer syscall.Umask(syscall.Umask(0o077))
	r := p.open(Options{History: &History{}})
	res := p.commit(r, create("n", "n"), edit("f", "a", "b"), remove("g", "g"))
	p.wantTree(files{"f": "b", "n": withMode(0o600, "n")})
	equal(t, "the mode in the result", res.Written.Changes()[0].After.Mode, 0o600)
	p.must(p.undo(r, ""))
	p.wantTree(files{"f": "a", "g": "g"})
}

func TestOwnerAndSpecialBitsStay(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	uid := os.Getuid()
	if uid == 0 {
		uid = 1234
		p.must(os.Chown(p.path("f"), uid, 1234))
	}
	const mode = 0o755 | fs.ModeSetuid
	p.must(os.Chmod(p.path("f"), mode))
	check := func(name string) {
		t.Helper()
		info, err := os.Stat(p.path(name))
		p.must(err)
		equal(t, "the mode", info.Mode(), mode)
		equal(t, "the owner", int(info.Sys().(*syscall.Stat_t).Uid), uid)
	}
	r := p.open(Options{History: &History{}})
	p.commit(r, move("f", "a", "g", "b"))
	check("g")
	p.commit(r, remove("g", "b"))
	p.must(p.undo(r, ""))
	check("g")
}

func TestHardLinks(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	p.must(os.Link(p.path("f"), p.path("g")))
	p.refused(p.try(p.open(Options{Verify: []Step{fail}}), edit("f", "a", "b")), edits.CheckFailed)
	// The rollback kept the link, so this commit is the one to split it.
	res := p.commit(p.open(Options{History: &History{}}), edit("f", "a", "b"))
	p.wantTree(files{"f": "b", "g": "a"})
	if len(res.Notes) != 1 || !strings.Contains(res.Notes[0], "f was a hard link") {
		t.Errorf("notes: %q", res.Notes)
	}
	p.with(files{"g": "edited in place"})
	equal(t, "the backup", p.read(res.Backups["f"]), "a")
}

func TestNameThatIsNotUTF8(t *testing.T) {
	p := inMemory(t, files{"caf\xe9": "a"})
	r := p.open(Options{History: &History{Session: "\xff"}})
	p.commit(r, edit("caf\xe9", "a", "b"))
	p.must(p.undo(r, ""))
	p.wantTree(files{"caf\xe9": "a"})
}

func TestLargeFileIsNotCopied(t *testing.T) {
	const size = 16 << 20
	p := onDisk(t, files{"f.json": `"` + strings.Repeat("a", size) + `"`})
	r := p.open(Options{History: &History{}, Checks: []Check{CheckJSON}})
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	before, err := r.Load("f.json")
	p.must(err)
	after := before
	after.Data += "\n"
	p.commit(r, edits.Change{Before: before, After: after})
	runtime.ReadMemStats(&end)
	if used := end.TotalAlloc - start.TotalAlloc; used > 2*size+size/8 {
		t.Errorf("allocated %d bytes for two versions of %d", used, size)
	}
}

// farApart returns a large file, and a version with its first and last lines changed.
func farApart(line func(i int) string) (before, after string) {
	var middle strings.Builder
	for i := range 100_000 {
		middle.WriteString(line(i))
	}
	return "a\n" + middle.String() + "a\n", "b\n" + middle.String() + "b\n"
}

func numberedLine(i int) string { return fmt.Sprintln("line", i) }

func TestDryRunCostFollowsTheChange(t *testing.T) {
	before, after := farApart(func(int) string { return "all alike\n" })
	withSpans, end := edit("f", before, after), len(before)
	withSpans.Spans = []edits.Span{{OldEnd: 1, NewEnd: 1}, {OldStart: end - 2, OldEnd: end, NewStart: end - 2, NewEnd: end}}
	before, after = farApart(numberedLine)
	for _, c := range changes(withSpans, edit("f", before, after)) {
		p := onDisk(t, files{"f": c.Before.Data})
		r, plan := p.open(Options{Checks: DefaultChecks(), MaxLines: 4}), p.plan(c)
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		p.must(r.DryRun(plan))
		runtime.ReadMemStats(&end)
		if used := int(end.TotalAlloc - start.TotalAlloc); used > len(c.Before.Data)/4 {
			t.Errorf("allocated %d bytes for two lines of %d bytes", used, len(c.Before.Data))
		}
	}
}

func TestResultsHaveNarrowSpans(t *testing.T) {
	before, after := farApart(numberedLine)
	p, end := inMemory(t, files{"f": before}), len(before)
	check := func(res *Result, err error) {
		t.Helper()
		p.must(err)
		equal(t, "the spans", res.Written.Changes()[0].Spans,
			[]edits.Span{{OldEnd: 1, NewEnd: 1}, {OldStart: end - 2, OldEnd: end - 1, NewStart: end - 2, NewEnd: end - 1}})
	}
	r := p.open(Options{History: &History{}})
	tx := p.begin(r)
	p.write(tx, edit("f", before, after))
	check(tx.Commit(t.Context()))
	check(r.Undo(t.Context(), ""))
	check(p.open(Options{Format: []Step{p.writing(files{"f": after})}}).Commit(t.Context(), p.plan(edit("f", before, "x"))))
}
