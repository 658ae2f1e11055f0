package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func TestAKitNeedsAnApprover(t *testing.T) {
	if _, err := tool.New(afero.NewMemMapFs(), "/", nil, nil); err == nil {
		t.Error("a kit was made with no approver")
	}
}

func TestAnythingButAPlanDeclines(t *testing.T) {
	for says, approve := range map[string]tool.Approver{
		"not approved: use a constant": func(_ context.Context, p *edits.Plan) (*edits.Plan, error) { return p, errors.New("use a constant") },
		"not approved. Do not":         func(context.Context, *edits.Plan) (*edits.Plan, error) { return nil, nil },
		"ask the user":                 func(_ context.Context, p *edits.Plan) (*edits.Plan, error) { return diffgen.Select(p, nil, nil) },
	} {
		p := newProject(t, tree{"f": "a\n"}, approve, nil)
		outcome(t, p.replace("f", "a", "b"), edits.Declined, says)
		p.holds(tree{"f": "a\n"})
	}
}

func TestNobodyIsAskedAboutAPlanThatFailsTheDryRun(t *testing.T) {
	p := newProject(t, tree{"v.json": "[1]"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		t.Error("asked")
		return plan, nil
	}, nil)
	outcome(t, p.replace("v.json", "]", ""), edits.CheckFailed)
}

func TestAbsolutePathsAreTheHostsChoice(t *testing.T) {
	p := newProject(t, tree{"f": "a\n"}, tool.ApproveAll, &tool.Options{Absolute: true})
	outcome(t, p.replace("/elsewhere/f", "a", "b"), edits.BadPath, "/elsewhere/f")
	outcome(t, p.replace("/work/f", "a", "b"), "", "Edited f")
	p.holds(tree{"f": "b\n"})
}

func TestAReplyKeepsToTheKitsLimitAndApprover(t *testing.T) {
	const reply = "f\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"
	no := func(context.Context, *edits.Plan) (*edits.Plan, error) { return nil, errors.New("not now") }
	p := newProject(t, tree{"f": "a\n"}, no, &tool.Options{MaxBytes: int64(len(reply))})
	outcome(t, p.ApplyReply(t.Context(), reply), edits.Declined, "not now")
	outcome(t, p.ApplyReply(t.Context(), reply+"\n"), edits.TooLarge, "limit")
	outcome(t, p.ApplyReply(t.Context(), "[]"), edits.NoChange, "There are no edits")
	p.holds(tree{"f": "a\n"})
}

func TestCancellationIsForTheHost(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p := newProject(t, tree{"f": "a\n"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		cancel()
		return plan, nil
	}, nil)
	r := p.Apply(ctx, []edits.Edit{edits.Replace{Path: "f", Old: "a", New: "b"}})
	if r.OK || len(r.Refusals) > 0 || !errors.Is(r.Err, context.Canceled) || r.Message == "" {
		t.Errorf("got %+v", r)
	}
	p.holds(tree{"f": "a\n"})
}

func TestTheModelIsToldWhatWasLeftOut(t *testing.T) {
	gap := strings.Repeat(".\n", 9)
	p := newProject(t, tree{"f": "a\n" + gap + "z\n", "g": "g\n"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		return diffgen.Select(plan, func(part diffgen.Part) bool { return part.Number == 1 }, nil)
	}, nil)
	r := p.replace("f", "a", "A", "f", "z", "Z", "g", "g", "G")
	outcome(t, r, "", "Edited f at line 1 (+1 -1)", "part of your change to f", "-z\n+Z", "left out your change to g")
	p.holds(tree{"f": "A\n" + gap + "z\n", "g": "g\n"})
}

func TestAFileThatChangesWhileTheUserDecides(t *testing.T) {
	replace := edits.Replace{Path: "f", Old: "two", New: "2"}
	insert := edits.Update{Path: "f", Hunks: []edits.Hunk{{Start: 3, Lines: []edits.Line{{Op: edits.Add, Text: "new"}}}}}
	for _, c := range []struct {
		name         string
		edit         edits.Edit
		byHand, want string
		asked        int
		refusal      edits.Kind
	}{
		{"above", replace, "zero\none\ntwo\nthree\n", "zero\none\n2\nthree\n", 1, ""},
		{"right next to it", replace, "one\nx\ntwo\ny\n", "one\nx\n2\ny\n", 1, ""},
		{"on the same line", replace, "one\ntwo!\nthree\n", "one\n2!\nthree\n", 2, ""},
		{"so that it is gone", replace, "one\n", "one\n", 1, edits.NotFound},
		{"so that it is ambiguous", replace, "two\ntwo\n", "two\ntwo\n", 1, edits.Ambiguous},
		{"below an insertion", insert, "one\ntwo\nthree\nfour\n", "one\ntwo\nnew\nthree\nfour\n", 1, ""},
		{"above an insertion", insert, "zero\none\ntwo\nthree\n", "zero\none\nnew\ntwo\nthree\n", 2, ""},
		{"before its deletion", edits.Delete{Path: "f"}, "precious\n", "", 2, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var p *project
			asked := 0
			p = newProject(t, tree{"f": "one\ntwo\nthree\n"}, func(ctx context.Context, plan *edits.Plan) (*edits.Plan, error) {
				asked++
				// This would wait for good if a lock were held.
				return plan, p.Root().WriteFile(ctx, "f", []byte(c.byHand), 0o644)
			}, nil)
			outcome(t, p.Apply(t.Context(), []edits.Edit{c.edit}), c.refusal)
			equal(t, "questions", c.asked, asked)
			equal(t, "file", c.want, p.tree()["f"])
		})
	}
}

func TestAPartIsNeverWidenedByARetry(t *testing.T) {
	var p *project
	asked := 0
	p = newProject(t, tree{"f": "a\n", "g": "g\n"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		if asked++; asked == 1 {
			p.write("f", "top\na\n")
		}
		return edits.NewPlan(plan.Changes()[0])
	}, nil)
	outcome(t, p.replace("f", "a", "A", "g", "g", "G"), "", "left out your change to g")
	p.holds(tree{"f": "top\nA\n", "g": "g\n"})
}

func TestAHostsOwnStaleIsNotRetried(t *testing.T) {
	unread := func(edits.Change) error { return &edits.Refusal{Kind: edits.Stale, Message: "Read it first."} }
	p := newProject(t, tree{"f": "a\n"}, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{Checks: []fsguard.Check{unread}}})
	outcome(t, p.replace("f", "a", "b"), edits.Stale, "Read it first.")
}

func TestParallelCallsAllLand(t *testing.T) {
	const calls = 32
	for name, separator := range map[string]string{"lines": "\n", "one line": " "} {
		t.Run(name, func(t *testing.T) {
			var before, after string
			for i := range calls {
				before += fmt.Sprintf("<%d>%s", i, separator)
				after += fmt.Sprintf("[%d]%s+%s", i, separator, separator)
			}
			// No call is approved until all have been resolved against the same file.
			var asked atomic.Int32
			everyone := make(chan struct{})
			approve := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
				if asked.Add(1) == calls {
					close(everyone)
				}
				<-everyone
				return plan, nil
			}
			p := newProject(t, tree{"f": before}, approve, nil)
			other := &project{must(tool.New(p.files, "/work", approve, nil)), t, p.files}
			var wg sync.WaitGroup
			for i := range calls {
				wg.Go(func() {
					outcome(t, []*project{p, other}[i%2].replace("f", fmt.Sprintf("<%d>", i), fmt.Sprintf("[%d]%s+", i, separator)), "")
				})
			}
			wg.Wait()
			p.holds(tree{"f": after})
			if separator == "\n" {
				equal(t, "questions", calls, asked.Load())
			}
		})
	}
}

func TestVerificationIsSnapshotted(t *testing.T) {
	var p *project
	litter := func(context.Context, string, []string) error {
		p.write("litter", "")
		return nil
	}
	p = newProject(t, tree{"f": "a\n"}, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{Verify: []fsguard.Step{litter}}})
	outcome(t, p.replace("f", "a", "b"), edits.Unplanned, "litter")
	p.holds(tree{"f": "a\n", "litter": ""})
}

func TestResult(t *testing.T) {
	start := tree{"e": "1\n2\n3\n4\n5\n", "r": "r\n", "d": "d\nd\n"}
	p := newProject(t, start, tool.ApproveAll, nil)
	r := p.Apply(t.Context(), []edits.Edit{
		edits.Replace{Path: "e", Old: "2\n", New: "a\nb\n"}, edits.Replace{Path: "e", Old: "4\n"},
		edits.Rename{From: "r", To: "s"}, edits.Delete{Path: "d"}, edits.Create{Path: "c", Text: "c\n"},
	})
	for i, f := range r.Files {
		if f.Action != tool.Created {
			equal(t, "backup", start[f.Path]+start[f.From], string(must(afero.ReadFile(p.files, "/work/"+f.Backup))))
			r.Files[i].Backup = ""
		}
	}
	equal(t, "files", []tool.File{
		{Path: "e", Action: tool.Edited, Lines: []tool.Range{{Start: 2, Count: 2}, {Start: 5}}, Added: 2, Removed: 2},
		{Path: "s", Action: tool.Renamed, From: "r", Lines: []tool.Range{}},
		{Path: "d", Action: tool.Deleted, Lines: []tool.Range{}, Removed: 2},
		{Path: "c", Action: tool.Created, Lines: []tool.Range{{Start: 1, Count: 1}}, Added: 1},
	}, r.Files)
	outcome(t, r, "", "Edited e at lines 2-3, 5 (+2 -2)", "Renamed r to s.", "Deleted d (+0 -2)")
	outcome(t, tool.Report(p.Root().Undo(t.Context(), r.ID)), "", "Deleted c")
	p.holds(start)

	equal(t, "JSON", `{"ok":true,"message":"No file was changed.","id":"","diff":"","files":[],"notes":[],"refusals":[]}`,
		string(must(json.Marshal(tool.Report(nil, nil)))))
}

func TestAMessageIsBounded(t *testing.T) {
	var changes []edits.Change
	for i := range 5000 {
		name := fmt.Sprint("file", i)
		changes = append(changes, edits.Change{Before: edits.File{Path: name}, After: edits.File{Path: name, Exists: true}, Notes: []string{"odd"}})
	}
	r := tool.Report(&fsguard.Result{Written: must(edits.NewPlan(changes...))}, nil)
	if outcome(t, r, "", "More files", "More notes", "Note: file0: odd"); len(r.Message) > 16<<10 || len(r.Files) != 5000 {
		t.Errorf("%d bytes and %d files", len(r.Message), len(r.Files))
	}
}
