//go:build unix

package fsguard

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// randomPlan resolves a few edits among names that get in each other's way:
// chains, swaps, and files in place of folders.
func randomPlan(r *Root, random *rand.Rand, names []string) (plan *edits.Plan, list []edits.Edit) {
	for i := range 12 {
		a, b := names[random.IntN(len(names))], names[random.IntN(len(names))]
		e := []edits.Edit{
			edits.Create{Path: a, Text: fmt.Sprint("=", i)}, edits.Replace{Path: a, Old: "=", New: "+="},
			edits.Delete{Path: a}, edits.Rename{From: a, To: b}, edits.Rename{From: a, To: b},
		}[random.IntN(5)]
		if next, err := edits.Resolve(r, append(list, e), nil); err == nil {
			plan, list = next, append(list, e)
		}
	}
	return plan, list
}

// writeAndTakeBack returns the tree that a random plan leaves, and checks each way back.
func (p place) writeAndTakeBack(seed uint64, names []string) files {
	start, r := p.tree(), p.open(Options{History: &History{}})
	plan, list := randomPlan(r, rand.New(rand.NewPCG(seed, 0)), names)
	what := fmt.Sprintf("seed %d, %+v", seed, list)
	if _, refused := errors.AsType[*edits.Error](r.DryRun(plan)); refused { // only the guard knows if a folder ends up empty
		return start
	}
	if _, err := p.open(Options{Verify: []Step{fail}}).Commit(p.Context(), plan); !errors.Is(err, edits.CheckFailed) {
		p.Fatalf("%s: %v", what, err)
	}
	equal(p, "the rollback of "+what, p.tree(), start)
	tx := p.begin(r)
	p.must(tx.Write(p.Context(), plan))
	written := p.tree()
	p.rollBack(tx)
	equal(p, "the transaction of "+what, p.tree(), start)
	_, err := r.Commit(p.Context(), plan)
	p.must(err)
	equal(p, "the commit of "+what, p.tree(), written)
	p.must(p.undo(r, ""))
	equal(p, "the undo of "+what, p.tree(), start)
	return written
}

func TestRandomPlans(t *testing.T) {
	t.Parallel()
	names := []string{"a", "b", "c", "a/x", "d", "d/x", "d/e", "d/e/y"}
	start := files{"a": withMode(0o755, "=a"), "b": withMode(0o600, "=b"), "d/": withMode(0o750, ""), "d/x": "=x", "d/e/y": "=y"}
	linked := files{"l": link("a"), "m": link("d"), "d/up": link("../b"), "out": link("../outside"), "../outside/x": "=o"}
	for seed := range uint64(20) {
		equal(t, "memory against disk", inMemory(t, start).writeAndTakeBack(seed, names), onDisk(t, start).writeAndTakeBack(seed, names))
		got := onDisk(t, start).with(linked).writeAndTakeBack(seed, append(names, "l", "m", "m/x", "d/up", "out", "out/x"))
		equal(t, "the file outside", got["../outside/x"], "=o")
	}
}
