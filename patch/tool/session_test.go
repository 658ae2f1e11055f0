package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool"
)

func TestRead(t *testing.T) {
	c := newChat(t, tree{"n": numbers("\tline ", 3000), "d/x": "x\n", "bin": "\x00", "empty": "", "bad.ipynb": "{\"cells\": [\n"}, nil)
	lacks(t, c.lands("read", args{"path": "n"}, "1|\tline 1\n", "2001"), "line 3000")
	lacks(t, c.lands("read", args{"path": "/work/n", "offset": 11, "limit": 2.0}, "11|\tline 11", "12|\tline 12"), "\tline 13")
	c.lands("read", args{"path": "."}, "d/x\n")
	c.lands("read", args{"path": "/work/d"}, "d/x\n")
	c.lands("read", args{"path": "empty"}, "empty")
	c.refused(edits.Syntax, "read", args{"path": "n", "offset": 3001}, "3000")
	c.refused(edits.Binary, "read", args{"path": "bin"})
	c.refused(edits.BadPath, "read", args{"path": "../x"})
	c.refused(edits.Denied, "read", args{"path": ".git/config"})
	lacks(t, c.refused(edits.Missing, "read", args{"path": "d/y"}), "written", "send")
	c.refused(edits.Syntax, "read", args{"path": "bad.ipynb"}, "not a valid notebook", `"offset"`)
	c.lands("read", args{"path": "bad.ipynb", "offset": 1}, `1|{"cells": [`)
}

func TestAPageOfALargeFileTakesMemoryForThePage(t *testing.T) {
	dir := t.TempDir()
	const size = 48 << 20
	if err := os.WriteFile(filepath.Join(dir, "f"), []byte(strings.Repeat("0123456789abcde\n", size/16)), 0o644); err != nil {
		t.Fatal(err)
	}
	kit := must(tool.Open(dir, tool.ApproveAll, nil))
	defer kit.Close()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	outcome(t, kit.Session("").ReadFile(t.Context(), "f", tool.Page{Offset: 3_000_000}), "", "3000000|0123")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("reading a page allocated %d bytes", used)
	}
}

func TestReadingHasAScopeOfItsOwn(t *testing.T) {
	c := newChat(t, tree{"src/a": "a\n", "docs/b": "b\n", "docs/key.pem": "secret\n", "other": "o\n"}, &tool.Options{
		Guard: fsguard.Options{Allow: []string{"src/**"}, Deny: []string{"**/*.pem"}}, ReadAllow: []string{"docs/**"},
	})
	c.lands("read", args{"path": "docs/b"}, "1|b")
	c.lands(editor, args{"command": "view", "path": "docs/b"})
	lacks(t, c.lands("read", args{"path": "."}, "docs/b", "src/a"), "pem", "other")
	lacks(t, c.refused(edits.Denied, "read", args{"path": "docs/key.pem"}), "secret")
	c.refused(edits.Denied, "read", args{"path": "other"})
	c.refused(edits.Denied, "write", write("docs/b", "x\n"))
	lacks(t, c.refused(edits.Denied, "replace_lines", list(lines("docs/key.pem", 1, 1, "x", "x", "y"))), "secret")
	c.lands("edit", list(change("src/a", "a", "A")))
}

func TestAHostsOwnViewerCounts(t *testing.T) {
	long := numbers("", 400)
	c := newChat(t, tree{"whole": long, "part": long, "raw": "\ufeff" + strings.ReplaceAll(long, "\n", "\r\n")}, nil)
	ctx := t.Context()
	if err := errors.Join(c.Seen(ctx, "/work/whole", long), c.Seen(ctx, "part", long, tool.Range{Start: 1, Count: 399})); err != nil {
		t.Fatal(err)
	}
	outcome(t, c.WriteFile(ctx, "whole", "x\n"), "")
	outcome(t, c.WriteFile(ctx, "part", "x\n"), edits.Exists, "line 400")
	if err := c.Seen(ctx, ".git/config", ""); !errors.Is(err, edits.Denied) {
		t.Errorf("a denied file was seen: %v", err)
	}

	equal(t, "lines", "2\n3\n", must(c.ReadText(ctx, "raw", tool.Range{Start: 2, Count: 2})))
	outcome(t, c.WriteFile(ctx, "raw", "x\n"), edits.Exists)
	equal(t, "all", long, must(c.ReadText(ctx, "raw", tool.Range{})))
	outcome(t, c.WriteFile(ctx, "raw", "x\n"), "")
	outcome(t, c.AppendFile(ctx, "raw", "y\n"), "")
	equal(t, "file", "\ufeffx\r\ny\r\n", c.project.tree()["raw"])
	for name, kind := range map[string]edits.Kind{".": edits.NotRegular, "raw": edits.Syntax, "none": edits.Missing} {
		if _, err := c.ReadText(ctx, name, tool.Range{Start: 9}); !errors.Is(err, kind) {
			t.Errorf("%s: got %v, want %s", name, err, kind)
		}
	}
}

func TestTheModelIsToldWhatTheUserOrTheFormatterMadeOfItsChange(t *testing.T) {
	var p *project
	amend := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		c := plan.Changes()[0]
		c.After.Data, c.Spans = strings.ReplaceAll(c.After.Data, "sent", "amended"), nil
		return edits.NewPlan(c)
	}
	format := func(context.Context, string, []string) error {
		if text := string(must(afero.ReadFile(p.files, "/work/f"))); !strings.HasPrefix(text, "#") {
			p.write("f", "# formatted\n"+text)
		}
		return nil
	}
	for _, inSession := range []bool{true, false} {
		p = newProject(t, tree{"f": "a\nb\n"}, amend, &tool.Options{Guard: fsguard.Options{Format: []fsguard.Step{format}}})
		c := p.chat("")
		if !inSession {
			c.tools = tool.Set{p.Edit(), p.TextEditor()}
		}
		r := c.lands("edit", list(change("f", "a", "sent")), "as the user amended it", "-sent\n+amended", "by the formatter", "+# formatted")
		lacks(t, r, "left out", "Backup")
		equal(t, "plan", "# formatted\namended\nb\n", r.Plan.Changes()[0].After.Data)
		lacks(t, c.lands(editor, insert("f", 2, "new\n")), "Note")
		p.holds(tree{"f": "# formatted\namended\nnew\nb\n"})
	}
}

func TestAnApproversFaultIsForTheHost(t *testing.T) {
	for _, cause := range []error{io.ErrClosedPipe, &edits.Refusal{Kind: edits.Stale, Message: "closed pipe"}} {
		p := newProject(t, tree{"f": "a\n"}, func(context.Context, *edits.Plan) (*edits.Plan, error) {
			return nil, fmt.Errorf("asking: %w", tool.Fault(cause))
		}, nil)
		r := p.replace("f", "a", "b")
		if r.OK || len(r.Refusals) > 0 || !errors.Is(r.Err, cause) {
			t.Errorf("got %+v", r)
		}
		lacks(t, r, "approved", "pipe")
		p.holds(tree{"f": "a\n"})
	}
}

func streamed(s *stream.Stream, reply string) *tool.Result {
	if _, err := s.ReadFrom(strings.NewReader(reply)); err != nil {
		return tool.Report(nil, err)
	}
	return tool.Report(s.Finish())
}

func TestAKitsStreamAsksItsApprover(t *testing.T) {
	var answer error
	var p *project
	p = newProject(t, tree{"f": "a\n"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		p.holds(tree{"f": "a\n"})
		return plan, answer
	}, nil)
	answer = errors.New("not now")
	outcome(t, streamed(must(p.Stream(t.Context(), nil)), update("f")), edits.Declined, "not now")
	answer = tool.Fault(io.ErrClosedPipe)
	if r := streamed(must(p.Stream(t.Context(), nil)), update("f")); len(r.Refusals) > 0 || !errors.Is(r.Err, io.ErrClosedPipe) {
		t.Errorf("got %+v", r)
	}
	answer = nil
	outcome(t, streamed(must(p.Stream(t.Context(), nil)), update("f")), "", "Edited f")
	p.holds(tree{"f": "b\n"})
	if _, err := p.Stream(t.Context(), &stream.Options{Approve: func(context.Context, *edits.Plan) error { return nil }}); err == nil {
		t.Error("a second approver was ignored")
	}
}

func TestASessionsStreamGoesThroughItsMemory(t *testing.T) {
	c := newChat(t, tree{"f": "a\n"}, nil)
	c.read("f")
	c.project.write("f", "a\nmine\n")
	outcome(t, streamed(must(c.Stream(t.Context(), nil)), envelope("*** Delete File: f\n")), edits.Stale, "+mine")
	c.project.write("f", "a\nmine\nmore\n")
	outcome(t, streamed(must(c.Stream(t.Context(), nil)), envelope("*** Delete File: f\n*** Add File: f\n+x\n")), edits.Stale, "+more")
	c.project.write("f", "a\nmine\nmore\nlast\n")
	outcome(t, streamed(must(c.Stream(t.Context(), nil)), update("/work/f")), "", "+last")
	lacks(t, c.lands("write", write("f", "c\n")), "changed")
}

func TestCheckpointsAreASessionsOwnAndAreTold(t *testing.T) {
	p := newProject(t, tree{"f": "a\nb\n", "g": "g\n"}, tool.ApproveAll, nil)
	mine, other, ctx := p.chat("mine"), p.chat("other"), t.Context()
	mark := must(mine.Checkpoints().Mark(ctx, "first prompt"))
	mine.read("f")
	mine.lands("edit", list(change("f", "a\n", "top\na\n")))
	other.lands("edit", list(change("g", "g", "G")))

	must(mine.Checkpoints().Rewind(ctx, mark.ID))
	p.holds(tree{"f": "a\nb\n", "g": "G\n"})
	lacks(t, other.lands("read", args{"path": "g"}), "user")
	mine.lands("read", args{"path": "g"}, "The user went back", "in f")
	lacks(t, mine.refused(edits.Stale, editor, insert("f", 2, "x\n"), "-top", "2|b"), "The user went back")

	must(mine.Checkpoints().Redo(ctx))
	mine.lands("edit", list(change("f", "b", "B")), "The user restored", "+top")
	must(mine.Checkpoints().Undo(ctx, ""))
	mine.refused(edits.Stale, "write", write("f", "x\n"), "The user took back", "-B\n+b")
	p.holds(tree{"f": "top\na\nb\n", "g": "G\n"})
}

func TestOver(t *testing.T) {
	dir := t.TempDir()
	disk := must(fsguard.OpenDisk(dir))
	defer disk.Close()
	buffers := must(fsguard.NewBuffers(disk, nil))
	if err := buffers.Set("f", "unsaved\n"); err != nil {
		t.Fatal(err)
	}
	kit := must(tool.Over(buffers, tool.ApproveAll, nil))
	defer kit.Close()
	s := kit.Session("s")
	outcome(t, s.ReadFile(t.Context(), "f", tool.Page{}), "", "1|unsaved")
	outcome(t, s.WriteFile(t.Context(), "f", "new\n"), "")
	text, _ := buffers.Get("f")
	equal(t, "buffer", "new\n", text)
	equal(t, "files on disk", 0, len(must(os.ReadDir(dir))))
}

func TestARecoveryIsToldWhateverBecomesOfTheCall(t *testing.T) {
	decline := func(context.Context, *edits.Plan) (*edits.Plan, error) { return nil, nil }
	for _, c := range []struct {
		old     string
		approve tool.Approver
		kind    edits.Kind
	}{{"a", tool.ApproveAll, ""}, {"zzz", tool.ApproveAll, edits.NotFound}, {"a", decline, edits.Declined}} {
		// A copy of the tree, made while a commit is being verified, is what a kill leaves.
		var first *project
		left := afero.NewMemMapFs()
		snapshot := func(context.Context, string, []string) error {
			return afero.Walk(first.files, "/work", func(name string, info os.FileInfo, err error) error {
				if err != nil || info.IsDir() {
					return errors.Join(err, left.MkdirAll(name, info.Mode().Perm()))
				}
				return afero.WriteFile(left, name, must(afero.ReadFile(first.files, name)), info.Mode())
			})
		}
		first = newProject(t, tree{"f": "a\n"}, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{Verify: []fsguard.Step{snapshot}}})
		outcome(t, first.replace("f", "a", "half"), "")

		s := must(tool.New(left, "/work", c.approve, nil)).Session("s")
		r := s.Apply(t.Context(), []edits.Edit{edits.Replace{Path: "f", Old: c.old, New: "b"}})
		outcome(t, r, c.kind)
		equal(t, "mentions", 1, strings.Count(r.Message, "interrupted"))
		equal(t, "noted", true, strings.Contains(strings.Join(r.Notes, ""), "interrupted"))
	}
}

func TestWhatAdaptersNeed(t *testing.T) {
	s := newProject(t, tree{"f": ""}, tool.ApproveAll, nil).Session("")
	tools := append(s.Tools(), s.ApplyPatch(), s.PatchOperation(), s.TextEditor(), s.SmartPatch())
	for _, each := range tools {
		equal(t, each.Name+" is read-only", each.Name == "read", each.ReadOnly)
		equal(t, each.Name+" by name", each.Name, must(s.ToolsNamed(each.Name))[0].Name)
		plain := string(each.PlainSchema())
		if !json.Valid(each.Schema) || !json.Valid([]byte(plain)) || strings.Contains(plain, `"type":[`) || strings.Contains(plain, "additionalProperties") || strings.Contains(plain, "null]") {
			t.Errorf("%s: %s", each.Name, plain)
		}
		if len(each.Description) > 1024 {
			t.Errorf("%s has a description of %d bytes", each.Name, len(each.Description))
		}
	}
	properties, required := s.Write().Parameters()
	equal(t, "required", []string{"path", "content"}, required)
	equal(t, "append", any("boolean"), properties["append"].(map[string]any)["type"])
	if _, err := s.ToolsNamed("read", "bash"); err == nil || !strings.Contains(err.Error(), "replace_lines") {
		t.Errorf("an unknown name gave %v", err)
	}
	outcome(t, tools.Call(t.Context(), "bash", nil), edits.Syntax, "read, edit")
	outcome(t, tool.Truncated(), edits.Truncated, "smaller")
	if slices.ContainsFunc(s.Tools(), func(t tool.Tool) bool { return t.Name == editor }) {
		t.Error("the editor is among the default tools")
	}
}

func TestNoDiff(t *testing.T) {
	p := newProject(t, tree{"f": "a\n"}, tool.ApproveAll, &tool.Options{NoDiff: true})
	r := p.replace("f", "a", "b")
	undone := p.Report(p.Root().Undo(t.Context(), r.ID))
	equal(t, "diffs", "", r.Diff+undone.Diff)
	equal(t, "lines added", 2, r.Files[0].Added+undone.Files[0].Added)
}

func TestBadOptions(t *testing.T) {
	for _, o := range []tool.Options{{MaxMemory: -1}, {ReadAllow: []string{"["}}} {
		if _, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, &o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}
