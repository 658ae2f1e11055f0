//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/patchkit/patchkit/edits"
)

// upper is a formatter.
func (p place) upper(_ context.Context, _ string, touched []string) error {
	for _, name := range touched {
		p.with(files{name: strings.ToUpper(p.read(name))})
	}
	return nil
}

// writing returns a step that writes these files.
func (p place) writing(tree files) Step {
	return func(context.Context, string, []string) error { p.with(tree); return nil }
}

func TestFormatThenVerify(t *testing.T) {
	start := files{"f": "a", "gone": "g", "other": "o"}
	onBoth(t, start, func(p place) {
		var seen []string
		verify := func(_ context.Context, _ string, touched []string) error {
			seen = append(append(seen, touched...), p.read("f"))
			return nil
		}
		plan := changes(edit("f", "a", "b"), remove("gone", "g"), create("d/n", "n"))
		p.refused(p.try(p.open(Options{Format: []Step{p.upper, fail}}), plan...), edits.CheckFailed)
		p.refused(p.try(p.open(Options{Format: []Step{p.upper}, Verify: []Step{fail}}), plan...), edits.CheckFailed)
		p.wantAll(start)

		r := p.open(Options{Format: []Step{p.upper}, Verify: []Step{verify}, Snapshot: true, History: &History{}})
		res := p.commit(r, plan...)
		equal(p, "what verification saw", seen, []string{"f", "d/n", "B"})
		equal(p, "the result", summary(res.Written), []string{"f=a > f=B", "gone=g > nothing", "nothing > d/n=N"})
		p.must(p.undo(r, ""))
		p.wantTree(start)
	})
}

func TestFormatterThatTakesTheChangeBack(t *testing.T) {
	onBoth(t, files{"f": "A"}, func(p place) {
		p.refused(p.try(p.open(Options{Format: []Step{p.upper}}), edit("f", "A", "a")), edits.NoChange)
		p.wantAll(files{"f": "A"})
	})
}

func TestUnplanned(t *testing.T) {
	onBoth(t, files{"f": "a", "same": "s", "lock": "1"}, func(p place) {
		o := Options{Snapshot: true, Ignore: []string{"build"}, Deny: []string{"secret"}}
		o.Verify = []Step{p.writing(files{"lock": "2", "secret": "s", "same": "s", "build/out": "o"})}
		text := p.refused(p.try(p.open(o), edit("f", "a", "b")), edits.Unplanned).Refusals[0].Message
		if !strings.Contains(text, ": lock, and 1 outside") {
			p.Error(text)
		}
		p.wantAll(files{"f": "a", "lock": "2", "secret": "s", "same": "s", "build/out": "o"})
		p.commit(p.open(o), edit("f", "a", "b"))
	})
}

func TestPlannedFileChangesDuringVerification(t *testing.T) {
	onBoth(t, files{"f": "a"}, func(p place) {
		r := p.open(Options{Verify: []Step{p.writing(files{"f": "by hand"})}})
		p.refused(p.try(r, edit("f", "a", "b")), edits.Unplanned)
		p.wantTree(files{"f": "a"})
		equal(p, "the version saved", p.kept(), []string{"by hand"})
	})
}

func TestStepThatLeavesAFileUnreadable(t *testing.T) {
	start, plan := files{"f": "a", "g": "a"}, changes(edit("f", "a", "b"), edit("g", "a", "b"))
	onBoth(t, start, func(p place) {
		r := p.open(Options{MaxFileBytes: 5, Format: []Step{p.writing(files{"f": "too large", "g": "B"})}})
		p.refused(p.try(r, plan...), edits.TooLarge)
		p.wantTree(start)
		tx := p.begin(r)
		p.write(tx, plan...)
		_, err := tx.Commit(p.Context())
		p.refused(err, edits.TooLarge)
		p.wantTree(start)

		locked := false
		lock := func(context.Context, string, []string) error { locked = true; return nil }
		r, _ = p.spied(Options{Verify: []Step{lock}}, func(op operation) error {
			if locked && op.name == "open" && strings.TrimPrefix(op.path, "/") == "f" {
				return syscall.EACCES
			}
			return nil
		})
		p.refused(p.try(r, plan...), edits.Unplanned)
		p.wantTree(start)
		equal(p, "the versions saved", p.kept(), []string{"b", "too large", "too large"})
	})
}

func TestStepThatSpoilsTheJournal(t *testing.T) {
	start := files{"f": withMode(0o750, "a"), "gone": "g"}
	for name, spoil := range map[string]func(place){
		"cleans":   func(p place) { p.must(p.fs.RemoveAll(p.path(".patchkit"))) },
		"rewrites": func(p place) { p.with(files{".patchkit/journal/0.orig": "A", ".patchkit/journal/1.orig": "G"}) },
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, start, func(p place) {
				step := func(context.Context, string, []string) error { spoil(p); return nil }
				plan := changes(edit("f", "a", "b"), remove("gone", "g"))
				p.refused(p.try(p.open(Options{Verify: []Step{step, fail}}), plan...), edits.CheckFailed)
				p.wantAll(start)

				r := p.open(Options{Verify: []Step{step}, History: &History{}})
				p.commit(r, plan...)
				p.must(p.undo(r, ""))
				p.wantTree(start)
			})
		})
	}
}

// A build tool must see that the file changed back, or it keeps what it built from the edit.
func TestRestoredFileLooksModified(t *testing.T) {
	onBoth(t, files{"f": "a"}, func(p place) {
		old := time.Unix(1e9, 0)
		p.must(p.fs.Chtimes(p.path("f"), old, old))
		p.refused(p.try(p.open(Options{Verify: []Step{fail}}), edit("f", "a", "b")), edits.CheckFailed)
		info, err := p.fs.Stat(p.path("f"))
		p.must(err)
		equal(p, "the time is later", info.ModTime().After(old), true)
	})
}

func TestStepsNeverRunInAnotherTree(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	r := p.open(Options{Format: []Step{Command(0, "rm", "f")}})
	p.must(os.Rename(p.dir, p.path("../old")))
	p.with(files{"f": "other"})
	p.faulted(p.try(r, edit("f", "a", "b")), "moved or replaced")
	p.wantAll(files{"f": "other", "../old/f": "a"})
}

func TestPathsInAStepsOutput(t *testing.T) {
	for text, want := range map[string]string{
		"/app/a.go:1: see /app/d/b.go":          "a.go:1: see d/b.go",
		"in /app\nEntering '/app'":              "in .\nEntering '.'",
		"\x1b[1m/app/a.c":                       "\x1b[1ma.c",
		"/app/app/a.go":                         "app/a.go",
		"FAIL example.com/app example.com/app/": "FAIL example.com/app example.com/app/",
		"/usr/app/x ./app/y /apple /app-2/z":    "/usr/app/x ./app/y /apple /app-2/z",
	} {
		equal(t, text, relativeTo("/app", text), want)
	}
}

func TestCancelledDuringAStep(t *testing.T) {
	onBoth(t, files{"f": "a"}, func(p place) {
		ctx, cancel := context.WithCancel(p.Context())
		r := p.open(Options{Verify: []Step{func(context.Context, string, []string) error { cancel(); return nil }}})
		if _, err := r.Commit(ctx, p.plan(edit("f", "a", "b"))); !errors.Is(err, context.Canceled) {
			p.Errorf("got %v", err)
		}
		p.wantAll(files{"f": "a"})
	})
}

func TestCommand(t *testing.T) {
	onBoth(t, files{"f": "a"}, func(p place) {
		err := p.try(p.open(Options{Verify: []Step{Command(0, "grep", "-qx", "b", "f"), Command(0, "echo", "> g; $(touch h)")}}), edit("f", "a", "b"))
		if !p.isDisk() {
			p.refused(err, edits.CheckFailed)
			return
		}
		p.must(err)
		p.wantAll(files{"f": "b"})
		for want, step := range map[string]Step{
			"exit status 3\nf:1: first\n": Command(0, "sh", "-c", `echo "$(pwd -P)/f:1: first"; seq 100000 >&2; exit 3`),
			"\n99999\n100000":             Command(0, "sh", "-c", "seq 100000; false"),
			"not found":                   Command(0, "no-such-program"),
			"empty":                       Command(0),
		} {
			if text := p.refused(p.try(p.open(Options{Verify: []Step{step}}), edit("f", "b", "c")), edits.CheckFailed).Refusals[0].Message; !strings.Contains(text, want) {
				p.Errorf("%q is not in:\n%s", want, text)
			}
		}
	})
}

func TestCommandOnFiles(t *testing.T) {
	p := onDisk(t, nil)
	names, want := []string{"-n"}, "./-n\n"
	for i := range 300 {
		names = append(names, fmt.Sprint(longName, " ", i))
		want += "./" + names[i+1] + "\n"
	}
	p.must(CommandOnFiles(0, "sh", "-c", `printf '%s\n' "$@" >>args`, "sh")(t.Context(), p.dir, names))
	equal(t, "the arguments", p.read("args"), want)
	p.must(CommandOnFiles(0, "false")(t.Context(), p.dir, nil))
}

func TestTimeLimitKillsTheGroup(t *testing.T) {
	p := onDisk(t, files{"p": pipe})
	reader, err := os.OpenFile(p.path("p"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	p.must(err)
	defer reader.Close()
	err = Command(300*time.Millisecond, "sh", "-c", "sleep 60 >p & wait")(t.Context(), p.dir, nil)
	p.faulted(err, "time limit")
	// The pipe ends once the grandchild, its only writer, is dead.
	_ = reader.SetReadDeadline(time.Now().Add(20 * time.Second)) // not every system has deadlines on pipes
	if _, err := reader.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the grandchild lives: %v", err)
	}
}

func (p place) snapshot(r *Root) *Snapshot {
	p.Helper()
	s, err := r.Snapshot(p.Context())
	p.must(err)
	return s
}

func TestSnapshot(t *testing.T) {
	onBoth(t, files{"same": "1", "size": "1", "mode": "1", "gone/f": "1", "big": "12345", "d/.git/x": "1"}, func(p place) {
		r := p.open(Options{MaxFileBytes: 4})
		first := p.snapshot(r)
		info, err := p.fs.Stat(p.path("size"))
		p.must(err)
		p.with(files{"same": "1", "size": "2", "mode": withMode(0o755, "1"), "new/f": "1", "big": "123456", "d/.git/x": "2"})
		p.must(p.fs.Chtimes(p.path("size"), info.ModTime(), info.ModTime()))
		p.must(p.fs.RemoveAll(p.path("gone")))
		second := p.snapshot(r)
		equal(p, "the changes", first.Changed(second), []string{"big", "gone/f", "mode", "new/f", "size"})
		equal(p, "the changes", second.Changed(p.snapshot(r)), nil)
		equal(p, "the files", second.Changed(nil), []string{"big", "mode", "new/f", "same", "size"})
	})
}

func TestSnapshotLeavesOutWhatGitIgnores(t *testing.T) {
	p := onDisk(t, files{".gitignore": "*.o\nbuild/\n", "tracked.o": "1", "objs/a.o": "1", "sub/.gitignore": "*.tmp\n"})
	git := func(args ...string) {
		if out, err := exec.Command("git", append([]string{"-C", p.dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	git("init", "-q")
	git("init", "-q", "sub")
	git("add", "-f", "tracked.o")
	r := p.open(Options{})
	first := p.snapshot(r)
	p.with(files{"tracked.o": "2", "objs/a.o": "2", "objs/new.c": "1", "build/d/x": "1", "sub/x.tmp": "1", "sub/x.c": "1"})
	second := p.snapshot(r)
	equal(t, "the changes", first.Changed(second), []string{"objs/new.c", "sub/x.c", "tracked.o"})

	// A root that is itself ignored is still watched.
	inner := place{t, p.fs, p.path("build")}
	equal(t, "the files", inner.snapshot(inner.open(Options{})).Changed(nil), []string{"d/x"})

	p.with(files{".gitignore": ""})
	equal(t, "the changes", second.Changed(p.snapshot(r)), []string{".gitignore"})
}
