//go:build unix

package fsguard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// mixed is a plan with every kind of write.
var mixed = struct {
	start, want files
	changes     []edits.Change
}{
	files{"d/edit": "1", "d/delete": withMode(0o600, "2"), "move": withMode(0o755, "3"), "file": "4", "folder/": withMode(0o750, ""), "folder/x": "5"},
	files{"d/edit": "one", "new/deep/moved": withMode(0o755, "3"), "file/x": "6", "folder": "7"},
	changes(edit("d/edit", "1", "one"), remove("d/delete", "2"), move("move", "3", "new/deep/moved", "3"),
		remove("file", "4"), create("file/x", "6"), remove("folder/x", "5"), create("folder", "7")),
}

func withHistory(on bool) Options {
	if on {
		return Options{History: &History{}}
	}
	return Options{}
}

// recovered recovers the place from an attempt at the mixed plan, and reports
// whether it is all new. Otherwise it must be all old. The history must agree.
func (p place) recovered(history bool) (isNew bool) {
	p.Helper()
	r := p.open(withHistory(history))
	_, err := r.Recover(p.Context())
	p.must(err)
	got := p.all()
	if history || len(p.kept()) > 0 {
		got = p.tree()
	}
	isNew = maps.Equal(got, mixed.want)
	if !isNew {
		equal(p, "the tree is neither new nor old", got, mixed.start)
	}
	if history && isNew {
		p.must(p.undo(r, ""))
		p.wantTree(mixed.start)
	} else if history {
		equal(p, "the log", p.log(r), nil)
	}
	return isNew
}

// eachSetup runs test on disk and in memory, with and without history.
func eachSetup(t *testing.T, test func(t *testing.T, fresh func(files) place, history bool)) {
	t.Parallel()
	for name, fresh := range map[string]func(*testing.T, files) place{"disk": onDisk, "memory": inMemory} {
		for _, history := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " history=", history), func(t *testing.T) {
				t.Parallel()
				test(t, func(start files) place { return fresh(t, start) }, history)
			})
		}
	}
}

func TestEveryOperationFails(t *testing.T) {
	eachSetup(t, func(t *testing.T, fresh func(files) place, history bool) {
		failEveryOperation(t, fresh, withHistory(history))
	})
	t.Run("disk NoSync", func(t *testing.T) {
		failEveryOperation(t, func(start files) place { return onDisk(t, start) }, Options{History: &History{}, NoSync: true})
	})
}

func failEveryOperation(t *testing.T, fresh func(files) place, o Options) {
	history := o.History != nil
	p := fresh(mixed.start)
	for n := 1; ; n++ {
		var count int
		var failed operation
		r, _ := p.spied(o, func(op operation) error {
			count++
			if count != n {
				return nil
			}
			failed = op
			return syscall.EIO
		})
		err := p.try(r, mixed.changes...)
		if count < n {
			p.must(err)
			t.Logf("%d operations", count)
			return
		}
		if err == nil { // it did not matter, or there was another way
			equal(t, fmt.Sprint("success despite ", failed), p.recovered(history), true)
			p = fresh(mixed.start)
			continue
		}
		if _, named := errors.AsType[*os.PathError](err); !named || !errors.Is(err, syscall.EIO) {
			t.Fatalf("%v: the error lacks the file or the cause: %v", failed, err)
		}
		got := p.all()
		if history {
			got = p.tree()
		}
		equal(t, fmt.Sprint("the tree after ", failed), got, mixed.start)
		p.recovered(history)
		p.must(p.fs.RemoveAll(p.path(".patchkit")))
	}
}

// crashes returns the distinct trees that a crash can leave at each operation of
// run: after a kill, after a loss of all that was not synced, and of some of it.
// The last result is what a loss of power leaves once run has returned.
func (p place) crashes(o Options, seen map[[32]byte]bool, run func(*Root)) (trees []files, end files) {
	random := rand.New(rand.NewPCG(1, 2))
	none := func() bool { return false }
	var s *spy
	var r *Root
	r, s = p.spied(o, func(op operation) error {
		if !op.changes {
			return nil // a crash here leaves what one at the next change does
		}
		for _, survives := range []func() bool{func() bool { return true }, none, func() bool { return random.IntN(2) == 0 }} {
			left := s.remains(survives)
			if key := sha256.Sum256(fmt.Append(nil, left)); !seen[key] {
				seen[key], trees = true, append(trees, left)
			}
		}
		return nil
	})
	run(r)
	return trees, s.remains(none)
}

func TestCrashAtEveryOperation(t *testing.T) {
	eachSetup(t, func(t *testing.T, fresh func(files) place, history bool) {
		p, o, seen := fresh(mixed.start), withHistory(history), map[[32]byte]bool{}
		first, end := p.crashes(o, seen, func(r *Root) { p.commit(r, mixed.changes...) })
		equal(t, "the commit is durable", fresh(end).recovered(history), true)
		total := 0
		for _, left := range first {
			p := fresh(left)
			second, end := p.crashes(o, seen, func(r *Root) {
				_, err := r.Recover(t.Context())
				p.must(err)
			})
			outcome := p.recovered(history)
			// What recovery does to a tree is tested above; these many go faster in memory.
			for _, left := range append(second, end) {
				equal(t, "the outcome after a crash in recovery", inMemory(t, left).recovered(history), outcome)
			}
			total += len(second)
		}
		t.Logf("%d crashes in the commit, and %d in recovery", len(first), total)
	})
}

func TestCrashInATransactionOrUndo(t *testing.T) {
	t.Parallel()
	start := files{"f": "1", "g": "1"}
	p := inMemory(t, start)
	trees, _ := p.crashes(withHistory(true), map[[32]byte]bool{}, func(r *Root) {
		tx := p.begin(r)
		p.write(tx, edit("f", "1", "2"))
		p.write(tx, edit("f", "2", "3"), move("g", "1", "d/g", "1"))
		p.write(tx, edit("f", "3", "4"), edit("d/g", "1", "2"))
		p.must(p.undo(r, ""))
	})
	for _, left := range trees {
		p := inMemory(t, left)
		if err := p.undo(p.open(withHistory(true)), ""); !errors.Is(err, edits.NoChange) {
			p.must(err)
		}
		p.wantTree(start)
	}
}

func TestDiskThatStaysFull(t *testing.T) {
	onBoth(t, mixed.start, func(p place) {
		full := false
		r, _ := p.spied(Options{}, func(op operation) error {
			full = full || op.name == "mkdir" && strings.HasSuffix(op.path, "deep")
			if full && (op.name == "mkdir" || op.name == "write") {
				return syscall.ENOSPC
			}
			return nil
		})
		p.faulted(p.try(r, mixed.changes...), "not restored yet", "new/deep", "no space")
		equal(p, "the commit counts", p.recovered(false), false)
	})
}

func TestEditorThatTakesNoLock(t *testing.T) {
	for name, hand := range map[string]files{"edits": {"f": "x"}, "creates": {"g": "g"}} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, files{"f": "a", "h": "h"}, func(p place) {
				staged := false
				r, s := p.spied(Options{}, nil)
				s.before = func(op operation) error {
					if op.name == "create" && strings.Contains(op.path, ".patchkit-") && !staged {
						staged = true
						p.with(hand)
						s.top = scan(s.Fs, ".")
					}
					return nil
				}
				p.refused(p.try(r, remove("h", "h"), edit("f", "a", "b"), create("g", "g")), edits.Stale)
				want := files{"f": "a", "h": "h"}
				maps.Copy(want, hand)
				p.wantAll(want)
			})
		})
	}
}

func TestVanishedFolder(t *testing.T) {
	p := onDisk(t, files{"d/f": "a", "g": "a"})
	r, s := p.spied(Options{}, nil)
	s.before = func(op operation) error {
		if op.name == "create" && strings.HasPrefix(op.path, "d/") {
			return os.RemoveAll(p.path("d"))
		}
		return nil
	}
	p.faulted(p.try(r, edit("g", "a", "b"), edit("d/f", "a", "b")), "d/f", "no such file")
	p.wantAll(files{"g": "a"})
}

// interrupted returns the tree of a commit that died with every file in place.
func interrupted(t *testing.T, start files, list ...edits.Change) (left files) {
	p := inMemory(t, start)
	p.commit(p.open(Options{Verify: []Step{func(context.Context, string, []string) error { left = p.all(); return nil }}}), list...)
	return left
}

func TestRecoverySparesLaterChanges(t *testing.T) {
	left := interrupted(t, files{"f": "1", "g": "1", "h": "h"}, edit("f", "1", "2"), edit("g", "1", "2"), create("d/n", "n"))
	onBoth(t, left, func(p place) {
		r := p.open(Options{})
		p.wantAll(left) // opening wrote nothing
		p.with(files{"f": "by hand", "d/n": "mine"})
		res := p.commit(r, remove("h", "h"))
		p.wantTree(files{"f": "by hand", "g": "1", "d/n": "mine"})
		equal(p, "the version saved", p.kept(), []string{"1", "2"})
		equal(p, "the number of notes", len(res.Notes), 3)
	})
}

func TestForeignJournal(t *testing.T) {
	const record = ".patchkit/journal/record.jsonl"
	left := interrupted(t, files{"f": "1"}, edit("f", "1", "2"), create("n", "n"))
	swap := func(from, to string) files { return files{record: strings.Replace(left[record], from, to, 1)} }
	for want, tamper := range map[string]files{
		"line 1: damaged":           {record: "garbage\n\n"},
		"stops short":               {record: left[record][:len(left[record])-9]},
		"version 2":                 swap(`"version":1`, `"version":2`),
		"no token":                  swap(`"token":"`, `"token":"/../`),
		"not a path below":          swap(`"path":"n"`, `"path":"../n"`),
		`".git/n", which is out of`: swap(`"path":"n"`, `"path":".git/n"`),
		`"key", which is out of`:    swap(`"path":"n"`, `"path":"key"`),
		`the folder ".git"`:         swap(`{"files"`, `{"made":[".git"],"files"`),
		"name of a backup":          swap(`"0.orig"`, `"../../key"`),
		"0.orig, the backup of f":   {".patchkit/journal/0.orig": "rot"},
	} {
		t.Run(want, func(t *testing.T) {
			onBoth(t, left, func(p place) {
				before := p.with(files{"../n": "n", ".git/n": "n", "key": "n"}).with(tamper).all()
				p.faulted(p.try(p.open(Options{Deny: []string{"key"}}), create("x", "x")), ".patchkit/journal", want)
				p.wantAll(before)
			})
		})
	}
	t.Run("through a link", func(t *testing.T) {
		p := onDisk(t, left).with(swap(`"path":"n"`, `"path":"l/n"`)).with(files{".git/n": "n", "l": link(".git")})
		_, err := p.open(Options{}).Recover(t.Context())
		p.must(err)
		p.wantTree(files{"f": "1", "n": "n", ".git/n": "n", "l": link(".git")})
	})
}

func TestJournalBecomesTheEntry(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells that nobody has the old file open")
	}
	records := func(p place, o Options, list ...edits.Change) (n int) {
		o.History = &History{}
		r, _ := p.spied(o, func(op operation) error {
			if op.name == "create" && strings.Contains(op.path, "record.jsonl") {
				n++
			}
			return nil
		})
		before := p.tree()
		res := p.commit(r, list...)
		written := n
		shown, err := r.Checkpoints().Show(res.ID)
		p.must(err)
		equal(t, "what is shown", summary(shown), summary(res.Written))
		p.must(p.undo(r, ""))
		p.wantTree(before)
		return written
	}
	p, change := onDisk(t, files{"f": "1"}), edit("f", "1", "2")
	equal(t, "records with no sync", records(p, Options{NoSync: true}, change, create("n", "n")), 1)
	equal(t, "records with syncs", records(p, Options{}, change), 2)
	equal(t, "records if the umask changes a mode", records(p, Options{NoSync: true}, create("n", withMode(0o666, "n"))), 2)
	p.must(os.Link(p.path("f"), p.path("other")))
	equal(t, "records if the old file lives on", records(p, Options{NoSync: true}, change), 2)
}
