//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/patchkit/patchkit/edits"
)

func (p place) disk() *Disk {
	p.Helper()
	disk, err := OpenDisk(p.dir)
	p.must(err)
	p.Cleanup(func() { p.must(disk.Close()) })
	return disk
}

func (p place) over(ws Workspace, o Options) *Root {
	p.Helper()
	o.NoSync = true
	root, err := Over(ws, &o)
	p.must(err)
	p.Cleanup(func() { p.must(root.Close()) })
	return root
}

func applyTo(root *Root, list ...edits.Edit) error {
	_, err := root.Apply(context.Background(), list, nil)
	return err
}

// TestAWorkspaceActsAsTheDisk makes the same random commits and undos in a folder
// and in a workspace, among names that are in one another's way.
func TestAWorkspaceActsAsTheDisk(t *testing.T) {
	start := files{"a": "x\n", "d/a": "x\n", "run": withMode(0o755, "x\n"), "fixed": withMode(0o444, "x\n"), "denied": "x\n", "l": link("d"), "out": link("..")}
	names := []string{"a", "a/b", "d", "d/a", "d/e/f", "l", "l/a", "run", "fixed", "denied", "out/a", "new"}
	opts := Options{Deny: []string{"denied"}, History: &History{}, MaxFiles: 2, NoSync: true}
	written := 0
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		plain, hosted := onDisk(t, start), onDisk(t, start)
		roots := []*Root{plain.open(opts), hosted.over(hosted.disk(), opts)}
		for step := range 25 {
			var list []edits.Edit
			for range rng.IntN(3) {
				name, other := names[rng.IntN(len(names))], names[rng.IntN(len(names))]
				list = append(list, []edits.Edit{edits.Replace{Path: name, Old: "x", New: "xy"}, edits.Create{Path: name, Text: "x\n"},
					edits.Delete{Path: name}, edits.Rename{From: name, To: other}}[rng.IntN(4)])
			}
			var outcomes [2]string
			for i, root := range roots {
				var err error
				if len(list) == 0 {
					_, err = root.Undo(t.Context(), "")
				} else {
					err = applyTo(root, list...)
				}
				outcomes[i] = fmt.Sprint(err)
			}
			what := fmt.Sprintf("seed %d, step %d, %+v", seed, step, list)
			equal(t, "the outcome of "+what, outcomes[1], outcomes[0])
			equal(t, "the tree after "+what, hosted.all(), plain.tree())
			if t.Failed() {
				return
			}
			if outcomes[0] == "<nil>" {
				written++
			}
		}
	}
	if written < 50 {
		t.Errorf("only %d steps wrote anything", written)
	}
}

func TestAFileAndAFolderChangePlacesInAWorkspace(t *testing.T) {
	p := onDisk(t, files{"a": "1"})
	root := p.over(p.disk(), Options{History: &History{}})
	p.must(applyTo(root, edits.Rename{From: "a", To: "a/b/c"}))
	p.wantAll(files{"a/b/c": "1"})
	p.must(p.undo(root, ""))
	p.wantAll(files{"a": "1"})
}

func TestAChangeDuringApprovalIsFoundByTheWorkspace(t *testing.T) {
	for name, change := range map[string]files{"content": {"b": "two"}, "mode": {"b": withMode(0o444, "2")}} {
		t.Run(name, func(t *testing.T) {
			p := onDisk(t, files{"a": "1", "b": "2"})
			root := p.over(p.disk(), Options{})
			plan, err := edits.Resolve(root, []edits.Edit{edits.Delete{Path: "a"}, edits.Replace{Path: "b", Old: "2", New: "3"}}, nil)
			p.must(err)
			p.with(change)
			_, err = root.Commit(t.Context(), plan)
			equal(t, "the stale file", p.refused(err, edits.Stale).Refusals[0].Path, "b")
			p.wantAll(files{"a": "1", "b": change["b"]})
		})
	}
}

func TestStepsOverAWorkspace(t *testing.T) {
	p := onDisk(t, files{"a": "1", "other": "1"})
	var during files
	var verdict error
	root := p.over(p.disk(), Options{
		Snapshot: true,
		Format: []Step{func(_ context.Context, dir string, _ []string) error {
			equal(t, "the steps' folder", dir, "")
			p.with(during)
			return nil
		}},
		Verify: []Step{func(context.Context, string, []string) error { return verdict }},
	})
	list := []edits.Edit{edits.Replace{Path: "a", Old: "1", New: "2"}, edits.Create{Path: "d/new", Text: "n"}}

	during, verdict = files{"a": "formatted"}, errors.New("the tests fail")
	p.refused(applyTo(root, list...), edits.CheckFailed)
	p.wantAll(files{"a": "1", "other": "1"})

	during, verdict = files{"other": "2"}, nil
	p.refused(applyTo(root, list...), edits.Unplanned)
	p.wantAll(files{"a": "1", "other": "2"})

	during = files{"a": "formatted"}
	res, err := root.Apply(t.Context(), list, nil)
	p.must(err)
	equal(t, "what was written", res.Written.Changes()[0].After.Data, "formatted")
}

// A failingSpace makes only the first change of each Replace while it is broken.
type failingSpace struct {
	Workspace
	broken bool
}

var errUnplugged = errors.New("unplugged")

func (s *failingSpace) Replace(ctx context.Context, changes []edits.Change) error {
	if !s.broken {
		return s.Workspace.Replace(ctx, changes)
	}
	if changes[0].After.Data == "new" {
		_ = s.Workspace.Replace(ctx, changes[:1])
	}
	return errUnplugged
}

func TestAHalfWrittenPlanIsRecoveredFromTheHost(t *testing.T) {
	start := files{"a": "old", "b": "old"}
	p, host := onDisk(t, start), onDisk(t, nil)
	ws := &failingSpace{p.disk(), true}
	opts := Options{History: &History{Dir: host.dir}}
	err := applyTo(p.over(ws, opts), edits.Replace{Path: "a", Old: "old", New: "new"}, edits.Delete{Path: "b"})
	p.faulted(err, "not restored yet", "unplugged")
	p.wantAll(files{"a": "new", "b": "old"})

	ws.broken = false
	res, err := p.over(ws, opts).Recover(t.Context())
	p.must(err)
	p.wantAll(start)
	if len(res.Notes) == 0 || !strings.Contains(res.Notes[0], "rolled back: a") {
		t.Errorf("the notes are %q", res.Notes)
	}
	var kept []string
	for name, data := range host.all() {
		if strings.Contains(name, "/kept-") && strings.HasSuffix(name, "/a") {
			kept = append(kept, data)
		}
	}
	equal(t, "what the recovery kept", kept, []string{"new"})
}

func TestAWorkspacesHistoryIsOnTheHost(t *testing.T) {
	p := onDisk(t, files{"a": "1"})
	opts := Options{History: &History{Dir: t.TempDir()}}
	res, err := p.over(p.disk(), opts).Apply(t.Context(), []edits.Edit{edits.Replace{Path: "a", Old: "1", New: "2"}}, nil)
	p.must(err)
	p.wantAll(files{"a": "2"})
	backup, err := os.ReadFile(res.Backups["a"])
	p.must(err)
	equal(t, "the backup", string(backup), "1")

	other := onDisk(t, files{"a": "2"})
	other.refused(other.undo(other.over(other.disk(), opts), ""), edits.NoChange)
	p.must(p.undo(p.over(p.disk(), opts), ""))
	p.wantAll(files{"a": "1"})

	_, err = Over(p.disk(), &Options{History: &History{Dir: "relative"}})
	p.faulted(err, "absolute")
}

func TestAWorkspaceAsAnFS(t *testing.T) {
	p := onDisk(t, files{"a": "1", "d/b": "22", "l": link("a")})
	fsys := p.over(p.disk(), Options{}).FS()
	p.must(fstest.TestFS(fsys, "a", "d/b", "l"))
	before, err := fs.Stat(fsys, "a")
	p.must(err)
	p.with(files{"a": "2"})
	after, err := fs.Stat(fsys, "a")
	p.must(err)
	if before.Sys() == after.Sys() {
		t.Error("Sys does not tell of a change")
	}
}

func TestParallelEditsOfAWorkspaceAllLand(t *testing.T) {
	const n = 40
	p := onDisk(t, files{"a": "end"})
	root := p.over(p.disk(), Options{})
	var wg sync.WaitGroup
	for range n {
		wg.Go(func() {
			if err := applyTo(root, edits.Replace{Path: "a", Old: "end", New: "+end"}); err != nil {
				t.Error(err)
			}
		})
		wg.Go(func() {
			if _, err := fs.ReadFile(root.FS(), "a"); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, "the file", p.read("a"), strings.Repeat("+", n)+"end")
}

func TestADiskTellsOfItsRecovery(t *testing.T) {
	p := onDisk(t, files{"a": "1"})
	killed := p.open(Options{})
	batch, _, err := killed.dryRun(changes(edit("a", "1", "2")))
	p.must(err)
	pending, err := killed.storage.begin(killed.newHeader(), batch)
	p.must(err)
	p.must(pending.Apply(t.Context()))

	root := p.over(p.disk(), Options{})
	p.faulted(applyTo(root, edits.Create{Path: "b", Text: "new"}), "rolled back: a")
	p.must(applyTo(root, edits.Create{Path: "b", Text: "new"}))
	equal(t, "the files", p.read("a")+p.read("b"), "1new")
}

func TestARollbackSparesAFileWhosePlaceIsTaken(t *testing.T) {
	p := onDisk(t, files{"a": "1", "b": "1"})
	verify := func(context.Context, string, []string) error {
		p.with(files{"a/theirs": "x"})
		return errors.New("the tests fail")
	}
	root := p.over(p.disk(), Options{Verify: []Step{verify}})
	err := applyTo(root, edits.Delete{Path: "a"}, edits.Replace{Path: "b", Old: "1", New: "2"})
	equal(t, "what stays written", p.refused(err, edits.CheckFailed).Written, []string{"a"})
	p.wantAll(files{"a/theirs": "x", "b": "1"})
}
