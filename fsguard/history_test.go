//go:build unix

package fsguard

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// log tells each entry in a line.
func (p place) log(r *Root) (lines []string) {
	p.Helper()
	log, err := r.Log()
	p.must(err)
	for _, e := range log {
		lines = append(lines, fmt.Sprint(e.ID, " ", e.Session, " ", e.Paths, " ", e.Undone))
	}
	return lines
}

func TestUndoWalksBackInItsSession(t *testing.T) {
	onBoth(t, files{"f": "1", "g": "1"}, func(p place) {
		ann, bob := p.open(Options{History: &History{Session: "ann"}}), p.open(Options{History: &History{Session: "bob"}})
		p.refused(p.undo(ann, ""), edits.NoChange)
		p.wantAll(files{"f": "1", "g": "1"})
		p.commit(ann, edit("f", "1", "2"))
		p.commit(ann, move("f", "2", "h", "3"))
		p.commit(bob, edit("g", "1", "2"))
		equal(p, "the ignore file", p.read(".patchkit/.gitignore"), "*\n")

		p.refused(p.undo(ann, "3"), edits.Denied)
		p.refused(p.undo(ann, "../3"), edits.Missing)
		p.refused(p.undo(ann, "1"), edits.Stale)
		res, err := ann.Undo(p.Context(), "")
		p.must(err)
		equal(p, "the undo", append(summary(res.Written), res.ID), []string{"h=3 > f=2", "2"})
		p.refused(p.undo(ann, "2"), edits.NoChange)
		p.must(p.undo(ann, ""))
		p.refused(p.undo(ann, ""), edits.NoChange)
		p.wantTree(files{"f": "1", "g": "2"})
		equal(p, "the log", p.log(bob), []string{"3 bob [g] false", "2 ann [f h] true", "1 ann [f] true"})
	})
}

func TestUndoAfterEditsByHand(t *testing.T) {
	onBoth(t, files{"f": "1", "g": "1"}, func(p place) {
		r := p.open(Options{History: &History{}})
		p.commit(r, edit("f", "1", "2"), edit("g", "1", "2"), create("d/n", withMode(0o444, "n")))
		p.with(files{"f": "by hand", "d/mine": "m"})
		p.refused(p.undo(r, ""), edits.Stale)
		p.wantTree(files{"f": "by hand", "g": "2", "d/n": withMode(0o444, "n"), "d/mine": "m"})

		p.with(files{"f": "1", "g": withMode(0o755, "2")})
		p.refused(p.undo(p.open(Options{History: &History{}, Deny: []string{"g"}}), ""), edits.Denied)
		p.must(p.undo(r, ""))
		p.wantTree(files{"f": "1", "g": withMode(0o755, "1"), "d/mine": "m"})
	})
}

func TestHistoryIsBounded(t *testing.T) {
	big := strings.Repeat("x", 10000)
	onBoth(t, files{"f": "0", "big": big}, func(p place) {
		r := p.open(Options{History: &History{MaxCount: 2, MaxBytes: 5000}})
		for i := range 11 {
			p.commit(r, edit("f", strconv.Itoa(i), strconv.Itoa(i+1)))
		}
		equal(p, "the log", p.log(r), []string{"11  [f] false", "10  [f] false"})
		p.commit(r, remove("big", big))
		equal(p, "the log", p.log(r), []string{"12  [big] false"})
		p.commit(r, remove("f", "11"))
		equal(p, "the log", p.log(r), []string{"13  [f] false"})
	})
}

func TestBackupIsTheOldFileUnlessThatIsOpen(t *testing.T) {
	p := onDisk(t, files{"closed": "a", "log": "a"})
	writer, err := os.OpenFile(p.path("log"), os.O_WRONLY|os.O_APPEND, 0)
	p.must(err)
	defer writer.Close()
	r := p.open(Options{History: &History{}})
	idle := r.tree.Unshared("closed") // not every system can tell
	old, err := os.Stat(p.path("closed"))
	p.must(err)
	res := p.commit(r, edit("closed", "a", "b"), edit("log", "a", "b"))
	backup, err := os.Stat(p.path(res.Backups["closed"]))
	p.must(err)
	equal(t, "the backup is the old file", os.SameFile(old, backup), idle)
	_, err = writer.WriteString("more")
	p.must(err)
	p.must(p.undo(r, ""))
	p.wantTree(files{"closed": "a", "log": "a"})
}

func TestHistoryElsewhere(t *testing.T) {
	onBoth(t, files{"f": "a", "../twin/f": "b"}, func(p place) {
		o := Options{History: &History{Dir: p.path("../store")}}
		r := p.open(o)
		equal(p, "the log", p.log(r), nil)
		p.wantAll(files{"f": "a", "../twin/f": "b"})
		backup := p.commit(r, edit("f", "a", "b")).Backups["f"]
		if !filepath.IsAbs(backup) || p.read(backup) != "a" {
			p.Errorf("the backup is %s", backup)
		}
		twin := place{p.T, p.fs, p.path("../twin")}
		p.refused(twin.undo(twin.open(o), ""), edits.NoChange)
		p.must(p.undo(p.open(o), ""))
		equal(p, "the file", p.read("f"), "a")
		if _, err := p.fs.Stat(p.path(".patchkit")); err == nil {
			p.Error(".patchkit stays")
		}
	})
}

func TestDamagedHistory(t *testing.T) {
	onBoth(t, files{"f": "1"}, func(p place) {
		r := p.open(Options{History: &History{}})
		p.commit(r, create("g", "g"))
		backup := p.commit(r, edit("f", "1", "2")).Backups["f"]
		p.with(files{backup: "rot"})
		p.faulted(p.undo(r, ""), backup, "damaged")
		p.must(p.fs.Remove(p.path(backup)))
		p.faulted(p.undo(r, ""), backup, "missing")

		p.with(files{".patchkit/history/2/record.jsonl": "{\n"})
		p.faulted(p.undo(r, ""), "2/record.jsonl", "damaged")
		log, err := r.Log()
		p.faulted(err, "2/record.jsonl")
		equal(p, "the entries that are left", len(log), 1)
		p.must(p.undo(r, "1"))
		p.commit(r, edit("f", "2", "3"))
		p.wantTree(files{"f": "3"})
	})
}

func TestOwnFolderIsNeverALink(t *testing.T) {
	for _, name := range []string{".patchkit", ".patchkit/history"} {
		start := files{"f": "a", "src/journal/x": "x", "src/1/x": "x", name: link("$ROOT/src")}
		p := onDisk(t, start)
		p.faulted(p.try(p.open(Options{History: &History{MaxCount: 1}}), edit("f", "a", "b")), name)
		all := p.all()
		delete(all, ".patchkit/.gitignore")
		equal(t, "the tree", all, start)
	}
}

// The sample was written by the first release: a commit, a transaction that was
// undone, and one that was killed in its last write. Never regenerate it.
func storedSample(t *testing.T) files {
	start := files{}
	sample := os.DirFS("testdata/v1")
	inMemory(t, nil).must(fs.WalkDir(sample, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			data, err := fs.ReadFile(sample, name)
			start[strings.Replace(name, "dot-", ".", 1)] = string(data)
			return err
		}
		return err
	}))
	return start
}

var beforeTheSample = files{"edited.txt": "one\n", "old.txt": "moved\n", "folder/": withMode(0o750, ""), "folder/run.sh": withMode(0o755, "run\n")}

func TestStoredSample(t *testing.T) {
	onBoth(t, storedSample(t), func(p place) {
		r := p.open(Options{History: &History{Session: "sample"}})
		equal(p, "the log", p.log(r), []string{
			"3 sample [edited.txt] false", "2 sample [scratch.txt] true",
			"1 sample [edited.txt old.txt new/moved.txt folder folder/run.sh] false",
		})
		_, err := r.Recover(p.Context())
		p.must(err)
		equal(p, "the recovered file", p.read("edited.txt"), "three\n")
		p.must(p.undo(r, ""))
		p.must(p.undo(r, ""))
		p.wantTree(beforeTheSample)
		p.must(p.redo(r))
		p.must(p.redo(r))
		p.wantTree(files{"edited.txt": "three\n", "new/moved.txt": "moved\n", "folder": "file\n"})
	})
}

func TestRewindOfTheStoredSampleNeedsNoContentThatIsGoneByHand(t *testing.T) {
	p := inMemory(t, storedSample(t))
	p.must(p.fs.Remove(p.path("folder")))
	p.must(p.rewind(p.session("sample"), "1"))
	p.wantTree(beforeTheSample)
}

func TestCheckpointsOfTheStoredSample(t *testing.T) {
	onBoth(t, storedSample(t), func(p place) {
		r := p.session("sample")
		first := []string{"edited.txt=one\n > edited.txt=two\n", "old.txt=moved\n > new/moved.txt=moved\n",
			"nothing > folder=file\n", "folder/run.sh=run\n > nothing"}
		equal(p, "the first commit", p.shown(r.Checkpoints().Show("1")), first)
		// What the second wrote was undone, and is nowhere any more.
		refusal := p.refused(failureOf(r.Checkpoints().Show("2")), edits.Missing)
		equal(p, "it says why", strings.Contains(refusal.Error(), "earlier release"), true)

		p.with(files{"new/moved.txt": "moved\nmine\n", "folder": "mine\n"})
		p.refused(p.rewind(r, "1"), edits.Missing)
		p.with(files{"folder": "file\n"})
		p.must(p.rewind(r, "1"))
		want := maps.Clone(beforeTheSample)
		want["old.txt"] += "mine\n"
		p.wantTree(want)
		equal(p, "the first commit", p.shown(r.Checkpoints().Show("1")), first)
		p.must(p.redo(r))
		p.wantTree(files{"edited.txt": "three\n", "new/moved.txt": "moved\nmine\n", "folder": "file\n"})
	})
}
