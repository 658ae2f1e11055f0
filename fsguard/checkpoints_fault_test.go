//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// A reversalCase is a rewind or a redo, with the tree and the log on either side of it.
type reversalCase struct {
	stored files // all that is there at first, with the history
	trees  [2]files
	logs   [2][]string
	run    func(p place, r *Root) error
	back   func(p place, r *Root) error
}

// eachReversal runs test for a rewind of two commits around an edit by hand, and for its redo.
func eachReversal(t *testing.T, test func(*testing.T, reversalCase)) {
	t.Parallel()
	rewind := func(p place, r *Root) error { return p.rewind(r, "1") }
	p := inMemory(t, files{"f": words("1 2 3"), "old": withMode(0o755, "o"), "gone": "x"})
	r := p.session("")
	p.commit(r, edit("f", words("1 2 3"), words("a 2 3")), remove("gone", "x"))
	p.commit(r, move("old", "o", "d/new", "o"), create("big", strings.Repeat("b", 5000)))
	p.with(files{"f": words("a 2 mine")})
	for _, c := range []struct {
		name      string
		run, back func(place, *Root) error
	}{{"rewind", rewind, place.redo}, {"redo", place.redo, rewind}} {
		state := reversalCase{stored: p.all(), run: c.run, back: c.back}
		state.trees[0], state.logs[0] = p.tree(), p.log(r)
		p.must(c.run(p, r))
		state.trees[1], state.logs[1] = p.tree(), p.log(r)
		t.Run(c.name, func(t *testing.T) { test(t, state) })
	}
}

// settled recovers the place, and reports whether the reversal counts. The files
// and the history must agree, and the way onward must be open.
func (c reversalCase) settled(p place) bool {
	p.Helper()
	r := p.session("")
	_, err := r.Recover(p.Context())
	p.must(err)
	counts := maps.Equal(p.tree(), c.trees[1])
	if !counts {
		p.wantTree(c.trees[0])
		equal(p, "the log", p.log(r), c.logs[0])
		p.must(c.run(p, r))
	}
	p.wantTree(c.trees[1])
	equal(p, "the log", p.log(r), c.logs[1])
	p.must(c.back(p, r))
	p.wantTree(c.trees[0])
	return counts
}

func TestKillOrPowerLossInAReversal(t *testing.T) {
	eachReversal(t, func(t *testing.T, c reversalCase) {
		for _, fresh := range []func(*testing.T, files) place{inMemory, onDisk} {
			p := fresh(t, c.stored)
			trees, end := p.crashes(withHistory(true), map[[32]byte]bool{}, func(r *Root) { p.must(c.run(p, r)) })
			equal(t, "it is durable", c.settled(inMemory(t, end)), true)
			outcomes := map[bool]int{}
			for _, left := range trees {
				outcomes[c.settled(inMemory(t, left))]++
			}
			if outcomes[false] == 0 || outcomes[true] == 0 {
				t.Errorf("the crashes did not span it: %v", outcomes)
			}
		}
	})
}

func TestFullDiskInAReversal(t *testing.T) {
	needsSpace := []string{"create", "write", "mkdir", "link"}
	eachReversal(t, func(t *testing.T, c reversalCase) {
		for _, staysFull := range []bool{false, true} {
			for n := 1; ; n++ {
				p, count := inMemory(t, c.stored), 0
				r, _ := p.spied(withHistory(true), func(op operation) error {
					if !slices.Contains(needsSpace, op.name) {
						return nil
					}
					count++
					if count == n || staysFull && count > n {
						return syscall.ENOSPC
					}
					return nil
				})
				err := c.run(p, r)
				if err != nil {
					p.faulted(err, "no space")
				}
				if err != nil && !staysFull {
					p.wantTree(c.trees[0])
				}
				equal(t, fmt.Sprint("it counts, with the disk full at ", n), c.settled(p), err == nil)
				if count < n {
					break
				}
			}
		}
	})
}

func TestEveryOperationOfAReversalFails(t *testing.T) {
	eachReversal(t, func(t *testing.T, c reversalCase) {
		for n := 1; ; n++ {
			p, count := inMemory(t, c.stored), 0
			var failed operation
			r, _ := p.spied(withHistory(true), func(op operation) error {
				count++
				if count != n {
					return nil
				}
				failed = op
				return syscall.EIO
			})
			err := c.run(p, r)
			if count < n {
				return
			}
			if err != nil && !errors.Is(err, syscall.EIO) {
				t.Fatalf("%v: the error lacks the cause: %v", failed, err)
			}
			equal(t, fmt.Sprint("it counts, after ", failed), c.settled(p), err == nil)
		}
	})
}

// killedAfterACommit returns the tree in which ann committed h, and then the
// session killed died in a commit of f.
func killedAfterACommit(t *testing.T, killed string) (left files) {
	p := inMemory(t, files{"f": "a", "h": "x"})
	p.commit(p.session("ann"), edit("h", "x", "good"))
	die := func(context.Context, string, []string) error { left = p.all(); return nil }
	p.commit(p.open(Options{History: &History{Session: killed}, Verify: []Step{die}}), edit("f", "a", "b"))
	return left
}

func TestUndoAfterAKillStopsAtOneCommit(t *testing.T) {
	onBoth(t, killedAfterACommit(t, "ann"), func(p place) {
		r := p.session("ann")
		p.mark(r, "a mark recovers nothing")
		res, err := r.Undo(p.Context(), "")
		p.must(err)
		p.wantTree(files{"f": "a", "h": "good"})
		equal(p, "the undo", append(summary(res.Written), res.ID), []string{"f=b > f=a", ""})
		equal(p, "it says so", strings.Contains(strings.Join(res.Notes, " "), "Only the interrupted commit"), true)
		p.must(p.undo(r, ""))
		p.wantTree(files{"f": "a", "h": "x"})
	})
}

func TestRewindOfTheNewestAfterAKill(t *testing.T) {
	p := inMemory(t, killedAfterACommit(t, "ann"))
	p.must(p.rewind(p.session("ann"), ""))
	p.wantTree(files{"f": "a", "h": "good"})
}

func TestUndoAfterAnothersKill(t *testing.T) {
	p := inMemory(t, killedAfterACommit(t, "bob"))
	res, err := p.session("ann").Undo(p.Context(), "")
	p.must(err)
	equal(p, "the undo", fmt.Sprint(res.ID, " ", len(res.Notes)), "1 1")
	p.wantTree(files{"f": "a", "h": "x"})
}

func TestRewindOfAKilledTransaction(t *testing.T) {
	t.Parallel()
	start := files{"f": words("1 2 3 4 5"), "g": "1"}
	p := inMemory(t, start)
	mark := p.mark(p.session(""), "")
	trees, _ := p.crashes(withHistory(true), map[[32]byte]bool{}, func(r *Root) {
		tx := p.begin(r)
		p.write(tx, edit("f", words("1 2 3 4 5"), words("a 2 3 4 5")))
		p.write(tx, edit("f", words("a 2 3 4 5"), words("b 2 3 4 5")), move("g", "1", "d/g", "1"))
		p.write(tx, edit("f", words("b 2 3 4 5"), words("1 2 3 4 5")), edit("d/g", "1", "2"))
	})
	for _, left := range trees {
		p := inMemory(t, left)
		r := p.session("")
		_, err := r.Recover(p.Context())
		p.must(err)
		p.with(files{"f": p.read("f") + "mine\n"})
		if err := p.rewind(r, mark); !errors.Is(err, edits.NoChange) {
			p.must(err)
		}
		p.wantTree(files{"f": words("1 2 3 4 5 mine"), "g": "1"})
	}
}
