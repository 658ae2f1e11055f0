//go:build unix

package fsguard

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func (p place) begin(r *Root) *Tx {
	p.Helper()
	tx, err := r.Begin(p.Context())
	p.must(err)
	return tx
}

func (p place) write(tx *Tx, changes ...edits.Change) {
	p.Helper()
	p.must(tx.Write(p.Context(), p.plan(changes...)))
}

// rollBack rolls back with a context that has ended, and expects these files to be kept.
func (p place) rollBack(tx *Tx, want ...string) {
	p.Helper()
	ctx, cancel := context.WithCancel(p.Context())
	cancel()
	kept, err := tx.Rollback(ctx)
	p.must(err)
	equal(p, "the files kept", kept, want)
}

// kept returns the content of the versions that were saved from being lost.
func (p place) kept() (contents []string) {
	for name, value := range p.all() {
		if strings.HasPrefix(name, ".patchkit/kept-") && !strings.HasSuffix(name, "/") {
			contents = append(contents, value)
		}
	}
	slices.Sort(contents)
	return contents
}

func TestTxIsOneCommit(t *testing.T) {
	start := files{"f.json": "[1]", "g": "g"}
	onBoth(t, start, func(p place) {
		r := p.open(Options{History: &History{}, Checks: DefaultChecks(), Format: []Step{p.upper}})
		tx := p.begin(r)
		p.write(tx, edit("f.json", "[1]", "[[1]"))
		p.refused(tx.Write(p.Context(), p.plan(edit("g", "x", "y"))), edits.Stale)
		p.write(tx, edit("f.json", "[[1]", "[[1]]"), move("g", "g", "h", "g"), create("tmp", "t"))
		p.write(tx, move("h", "g", "d/i", "i"), remove("tmp", "t"))
		res, err := tx.Commit(p.Context())
		p.must(err)
		equal(p, "the net change", summary(res.Written), []string{"f.json=[1] > f.json=[[1]]", "g=g > d/i=I"})
		equal(p, "the backup", p.read(res.Backups["f.json"]), "[1]")
		p.rollBack(tx)
		p.faulted(tx.Write(p.Context(), p.plan(create("x", "x"))), "ended")
		p.wantTree(files{"f.json": "[[1]]", "d/i": "I"})
		p.must(p.undo(r, res.ID))
		p.wantTree(start)
	})
}

func TestTxFailureRollsBack(t *testing.T) {
	start := files{"f.json": "1", "g": "g"}
	for name, o := range map[string]Options{"check": {Checks: DefaultChecks()}, "step": {Verify: []Step{fail}}} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, start, func(p place) {
				o.Format = []Step{p.upper}
				tx := p.begin(p.open(o))
				p.write(tx, move("f.json", "1", "d/f.json", "1"), edit("g", "g", "h"))
				p.write(tx, edit("d/f.json", "1", "x"))
				p.with(files{"g": "by hand"})
				_, err := tx.Commit(p.Context())
				equal(p, "Written", p.refused(err, edits.CheckFailed).Written, []string{"g"})
				p.wantAll(files{"f.json": "1", "g": "by hand"})
			})
		})
	}
}

func TestTxCancelled(t *testing.T) {
	onBoth(t, files{"f": "a"}, func(p place) {
		r := p.open(Options{History: &History{}})
		tx := p.begin(r)
		p.write(tx, edit("f", "a", "b"))
		ctx, cancel := context.WithCancel(p.Context())
		cancel()
		if _, err := tx.Commit(ctx); !errors.Is(err, context.Canceled) {
			p.Fatalf("got %v", err)
		}
		p.wantTree(files{"f": "a"})
		equal(p, "the log", p.log(r), nil)
	})
}

func TestTxSparesEditsByHand(t *testing.T) {
	onBoth(t, files{"after": "1", "between": "1", "plain": "1", "reverted": "1", "chmod": "1", "moved": "m", "f": "f"}, func(p place) {
		tx := p.begin(p.open(Options{}))
		p.write(tx, edit("after", "1", "2"), edit("between", "1", "2"), edit("plain", "1", "2"), edit("reverted", "1", "2"), edit("chmod", "1", "2"))
		p.with(files{"between": "2 hand"})
		p.write(tx, edit("between", "2 hand", "3 hand"), move("moved", "m", "there", "m"), remove("f", "f"), create("f/x", "x"), create("f/y", "y"))
		p.with(files{"after": "2 hand", "reverted": "1", "chmod": withMode(0o755, "2"), "moved": "new", "f/y": "y hand"})
		p.rollBack(tx, "after", "between", "chmod", "f", "f/y", "moved")
		p.wantTree(files{"after": "2 hand", "between": "2 hand", "plain": "1", "reverted": "1", "chmod": withMode(0o755, "2"), "moved": "new", "f/y": "y hand"})
		equal(p, "the versions with no place left", p.kept(), []string{"f", "m"})
	})
}

func TestTxBudgetsAddUp(t *testing.T) {
	onBoth(t, files{}, func(p place) {
		tx := p.begin(p.open(Options{MaxFiles: 1, MaxLines: 4}))
		p.write(tx, create("f", "1\n"))
		p.refused(tx.Write(p.Context(), p.plan(create("g", "1\n"))), edits.TooLarge)
		p.write(tx, edit("f", "1\n", "2\n"))
		p.refused(tx.Write(p.Context(), p.plan(edit("f", "2\n", "3\n"))), edits.TooLarge)
		p.write(tx, edit("f", "2\n", "2\n3\n"))
	})
}

func TestTxThatCancelsOut(t *testing.T) {
	onBoth(t, files{}, func(p place) {
		r := p.open(Options{History: &History{}})
		tx := p.begin(r)
		p.write(tx, create("d/f", "1"))
		p.write(tx, remove("d/f", "1"))
		res, err := tx.Commit(p.Context())
		p.must(err)
		equal(p, "the plan", summary(res.Written), nil)
		equal(p, "the log", p.log(r), nil)
		p.wantTree(files{})
	})
}

func TestTxThatCancelsOutOverAnEditByHand(t *testing.T) {
	onBoth(t, files{"f": "1"}, func(p place) {
		r := p.open(Options{History: &History{}})
		tx := p.begin(r)
		p.write(tx, edit("f", "1", "2"))
		p.with(files{"f": "by hand"})
		p.write(tx, edit("f", "by hand", "1"))
		res, err := tx.Commit(p.Context())
		p.must(err)
		p.wantTree(files{"f": "1"})
		equal(p, "the backup", p.read(res.Backups["f"]), "by hand")
	})
}

func TestTxBesideOtherWriters(t *testing.T) {
	onBoth(t, files{"f": "0"}, func(p place) {
		r := p.open(Options{History: &History{Session: "stream"}})
		other := p.open(Options{History: &History{MaxCount: 1}})
		tx := p.begin(r)
		for i := range 20 {
			p.write(tx, edit("f", strconv.Itoa(i), strconv.Itoa(i+1)))
			if i == 5 { // recovers, and prunes the transaction's entry
				p.commit(other, create("g", "g"))
			}
		}
		backups := 0
		for name := range p.all() {
			backups += strings.Count(name, ".orig")
		}
		equal(p, "the number of backups", backups, 1)
		// The transaction never ends, as if it were killed.
		p.must(p.undo(p.open(Options{History: &History{Session: "stream"}}), ""))
		p.wantTree(files{"f": "0", "g": "g"})
	})
}

// Any series of writes is taken back whole, by a rollback or by one undo.
func TestTxRandomWrites(t *testing.T) {
	names := []string{"a", "b", "a/x", "a/x/y", "b/x", "c/d/e", "c/d", "c"}
	start := files{"a": "a", "b/": withMode(0o750, ""), "b/x": withMode(0o600, "x"), "c/d/": ""}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := inMemory(t, start)
		if seed%20 < 2 {
			p = onDisk(t, start)
		}
		r := p.open(Options{History: &History{}})
		tx := p.begin(r)
		for i := range 25 {
			now, name, next := p.tree(), names[random.IntN(len(names))], strconv.Itoa(i)
			c := create(name, next)
			if old, ok := now[name]; ok {
				c = changes(edit(name, old, next), remove(name, old), move(name, old, names[random.IntN(len(names))], next))[random.IntN(3)]
			}
			err := tx.Write(t.Context(), p.plan(c))
			if _, refused := errors.AsType[*edits.Error](err); err != nil && (!refused || !maps.Equal(now, p.tree())) {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if seed%2 == 0 {
			p.rollBack(tx)
		} else if err := p.undo(r, ""); !errors.Is(err, edits.NoChange) {
			p.must(err)
		}
		equal(t, "the tree with seed "+strconv.FormatUint(seed, 10), p.tree(), start)
	}
}
