package tool_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func amending(changes ...args) args { return args{"changes": changes} }

func do(number int, action string) args { return args{"number": number, "action": action} }

func instead(number int, before, after any) args {
	return args{"number": number, "action": "replace", "old_text": before, "new_text": after}
}

func pick(number, line int) args { return args{"number": number, "action": "accept", "line": line} }

func TestAmend(t *testing.T) {
	const tabs = "if x {\n\tone()\n\ttwo()\n}\n"
	const letters = "alpha\nbeta\ngamma\n"
	hunks := func(text string) args { return patchOf("*** Update File: f\n" + text) }
	for _, c := range []struct {
		name, file string
		tool       string
		call       args
		kind       edits.Kind
		correction args
		want       string
	}{
		{"replace an edit", letters, "edit", list(change("f", "alpha", "A"), change("f", "ateb", "B")), edits.NotFound, instead(1, "beta", "b"), "A\nb\ngamma\n"},
		{"replace its old text alone", letters, "edit", list(change("f", "ateb", "B")), edits.NotFound, instead(1, "beta", nil), "alpha\nB\ngamma\n"},
		{"keep its count", ini, "edit", list(args{"path": "f", "old_text": "prot", "new_text": "p", "count": 2}), edits.NotFound, instead(1, "port", nil), "[dev]\np = 1\n[prod]\np = 1\n"},
		{"drop an edit", letters, "edit", list(change("f", "zzz", "Z"), change("f", "beta", "B")), edits.NotFound, do(1, "drop"), "alpha\nB\ngamma\n"},
		{"accept a fix", tabs, "edit", list(change("f", "    one()\n    two()\n", "    one()\n    three()\n")), edits.NotFound, do(1, "accept"), "if x {\n\tone()\n\tthree()\n}\n"},
		{"pick a place", ini, editor, args{"command": "str_replace", "path": "f", "old_str": "port = 1", "new_str": "port = 2"}, edits.Ambiguous, pick(1, 4), "[dev]\nport = 1\n[prod]\nport = 2\n"},
		{"replace a hunk", letters, "apply_patch", hunks("@@\n-alpha\n+A\n@@\n-drei\n+3\n"), edits.NotFound, instead(1, "gamma\n", "G\n"), "A\nbeta\nG\n"},
		{"replace a hunk by part of a line", letters, "apply_patch", hunks("@@\n-drei\n+3\n@@\n-gamma\n+G\n"), edits.NotFound, instead(1, "et", "ET"), "alpha\nbETa\nG\n"},
		{"drop a hunk", letters, "apply_patch", hunks("@@\n-drei\n+3\n@@\n-gamma\n+G\n"), edits.NotFound, do(1, "drop"), "alpha\nbeta\nG\n"},
		{"accept a hunk's fix", tabs, "apply_patch", hunks("@@\n     one()\n-    two()\n+    three()\n"), edits.NotFound, do(1, "accept"), "if x {\n\tone()\n\tthree()\n}\n"},
		{"pick a hunk's place", ini, "apply_patch", hunks("@@\n-port = 1\n+port = 2\n"), edits.Ambiguous, pick(1, 4), "[dev]\nport = 1\n[prod]\nport = 2\n"},
		{"a smart patch", ini, "smart_patch", args{"relativePath": "f", "patchText": envelope("*** Update File: f\n@@\n-port = 1\n+port = 2\n")}, edits.Ambiguous, pick(1, 2), "[dev]\nport = 2\n[prod]\nport = 1\n"},
		{"accept the right range", "f {\n a\n}\n", "replace_lines", list(lines("f", 1, 2, "f {", "}", "g {}\n")), edits.Mismatch, do(1, "accept"), "g {}\n"},
		{"a range by its text", letters, "replace_lines", list(lines("f", 2, 2, "zzz", "zzz", "B\n")), edits.Mismatch, instead(1, "beta\n", nil), "alpha\nB\ngamma\n"},
		{"a new file by an edit", letters, "apply_patch", patchOf("*** Add File: f\n+new\n"), edits.Exists, instead(1, "beta", "B"), "alpha\nB\ngamma\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			chat := newChat(t, tree{"f": c.file}, nil)
			chat.read("f")
			r := chat.refused(c.kind, c.tool, c.call, "\n[1] ")
			equal(t, "numbers", []int{1}, r.Numbers)
			chat.lands("amend", amending(c.correction))
			chat.project.holds(tree{"f": c.want})
			chat.refused(edits.Missing, "amend", amending(c.correction), "landed")
		})
	}
}

func TestEveryFormatCanBeAmended(t *testing.T) {
	for name, reply := range map[string]string{
		"unified": "--- a/f\n+++ b/f\n@@ -7 +7 @@\n-port = 1\n+port = 2\n",
		"blocks":  "f\n<<<<<<< SEARCH\nport = 1\n=======\nport = 2\n>>>>>>> REPLACE\n",
		"json":    `{"file_path": "f", "old_string": "port = 1", "new_string": "port = 2"}`,
		"frames":  `{"path": "f", "oldStart": 3, "oldLines": ["port = 1"], "newLines": ["port = 2"], "baseSha": "0000000000000000000000000000000000000000", "seq": 1}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t, tree{"f": ini}, nil)
			r := c.ApplyReply(t.Context(), reply)
			correction := tool.Correction{Number: r.Numbers[0], Action: tool.Replace, Old: new("[prod]\nport = 1\n"), New: new("[prod]\nport = 2\n")}
			outcome(t, c.Correct(t.Context(), correction), "")
			c.project.holds(tree{"f": "[dev]\nport = 1\n[prod]\nport = 2\n"})
		})
	}
}

func TestCorrectionsAreKeptUntilAllLands(t *testing.T) {
	c := newChat(t, tree{"a": "alpha\n", "b": "one\ntwo\nthree\n"}, nil)
	patch := patchOf("*** Add File: n\n+n\n*** Update File: a\n@@\n-gamma\n+G\n*** Update File: b\n*** Move to: c\n@@\n-one\n+1\n@@\n-drei\n+3\n")
	c.refused(edits.NotFound, "apply_patch", patch, "\n[1] ", "\n[2] ", "use amend")
	c.refused(edits.NotFound, "amend", amending(do(1, "drop")), "\n[3] ")
	c.refused(edits.Missing, "amend", amending(do(2, "drop")), "has refusal 3")
	c.lands("amend", amending(instead(3, "three", "3")), "Success. Updated", "M c")
	c.project.holds(tree{"a": "alpha\n", "n": "n\n", "c": "1\ntwo\n3\n"})
}

func TestAUselessCorrectionKeepsTheCall(t *testing.T) {
	c := newChat(t, tree{"f": ini, "g": "g\n"}, nil)
	c.refused(edits.Ambiguous, "edit", list(change("f", "port = 1", "port = 2"), change("g", "zzz", "G")))
	c.refused(edits.NotFound, "edit", list(change("g", "yyy", "G")))
	for says, changes := range map[string][]args{
		"[2 4]":          {pick(1, 3)},
		"its candidates": {do(1, "accept")},
		"no fix":         {do(2, "accept")},
		"not one":        {do(2, "confirm")},
		"give":           {do(2, "replace")},
		"takes texts":    {{"number": 2, "action": "drop", "new_text": "x"}},
		"two changes":    {do(2, "drop"), do(2, "drop")},
		"one call":       {do(2, "drop"), do(3, "drop")},
	} {
		c.refused(edits.Syntax, "amend", amending(changes...), says, "kept")
	}
	c.refused(edits.Missing, "amend", amending(do(9, "drop")), "No refusal has")
	c.refused(edits.NoChange, "amend", args{"changes": []args{}})
	c.lands("amend", amending(pick(1, 2), do(2, "drop")))
}

func TestAnAmendedCallIsJudgedAgainstThePresent(t *testing.T) {
	c := newChat(t, tree{"f": ini}, nil)
	r := c.refused(edits.Ambiguous, "edit", list(change("f", "port = 1", "port = 2")))
	c.project.write("f", "; a\n; b\n"+ini)
	c.lands("amend", amending(pick(r.Numbers[0], 4)), "+; a")
	c.project.holds(tree{"f": "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 2\n"})
}

func TestAStaleNumberStaysStaleUntilItIsCorrected(t *testing.T) {
	c := newChat(t, tree{"f": ini, "g": "g\n"}, nil)
	c.read("f")
	c.project.write("f", "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 9\n")
	c.refused(edits.Stale, "edit", list(changeAt("port = 1", "port = 2", 4), change("g", "zzz", "G")), "[2] Edit 2")
	c.refused(edits.Stale, "amend", amending(instead(2, "g", "G")))
	c.lands("amend", amending(instead(3, "port = 9", "port = 2")))
	c.project.holds(tree{"f": "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 2\n", "g": "G\n"})
}

func TestAmendingDoesNotLoseAChangeThatTheCallWasWrittenWithout(t *testing.T) {
	c := newChat(t, tree{"f": "a\n", "g": "g\n", "v.json": "[1]\n"}, nil)
	c.read("f")
	c.project.write("f", "a\nmine\n")
	c.refused(edits.Stale, "apply_patch", patchOf("*** Delete File: f\n*** Update File: g\n@@\n-zzz\n+G\n"))
	c.refused(edits.Stale, "amend", amending(instead(2, "g", "G")))
	c.lands("amend", amending(do(3, "drop")))

	c.read("v.json")
	c.refused(edits.CheckFailed, "write", write("v.json", "[2,\n"))
	c.project.write("v.json", "[1, 9]\n")
	c.read("v.json")
	c.refused(edits.Stale, "amend", amending(do(4, "confirm")))
	c.lands("amend", amending(instead(5, nil, "[2, 9]\n")))
	c.project.holds(tree{"f": "a\nmine\n", "g": "G\n", "v.json": "[2, 9]\n"})
}

func TestAHunkWithContextNeedsBothTexts(t *testing.T) {
	c := newChat(t, tree{"f": "a\nb\nc\n"}, nil)
	c.refused(edits.NotFound, "apply_patch", patchOf("*** Update File: f\n@@\n a\n-zzz\n+B\n c\n"))
	c.refused(edits.Syntax, "amend", amending(instead(1, "b\n", nil)), "give both")
	c.refused(edits.Syntax, "amend", amending(instead(1, nil, "B\n")), "give both")
	c.lands("amend", amending(instead(1, "b\n", "B\n")))
	c.project.holds(tree{"f": "a\nB\nc\n"})
}

func TestCorrectedTextsKeepTheirPlace(t *testing.T) {
	for name, call := range map[string]args{
		"a line":    list(changeAt("prot = 7", "port = 2", 4)),
		"an anchor": patchOf("*** Update File: f\n@@ [prod]\n-prot = 7\n+port = 2\n"),
		"context":   patchOf("*** Update File: f\n@@\n [prod]\n@@\n-prot = 7\n+port = 2\n"),
	} {
		t.Run(name, func(t *testing.T) {
			c, toolName := newChat(t, tree{"f": ini}, nil), "apply_patch"
			if name == "a line" {
				toolName = "edit"
			}
			c.refused(edits.NotFound, toolName, call)
			c.lands("amend", amending(instead(1, "port = 1", nil)))
			c.project.holds(tree{"f": "[dev]\nport = 1\n[prod]\nport = 2\n"})
		})
	}
	c := newChat(t, tree{"f": "[dev]\nport = 1\n[prod]\n"}, nil)
	c.refused(edits.NotFound, "apply_patch", patchOf("*** Update File: f\n@@ [prod]\n-prot = 7\n+port = 2\n"))
	c.refused(edits.NotFound, "amend", amending(instead(1, "port = 1", nil)))
}

func TestDroppingAHunkDropsWhatLedToIt(t *testing.T) {
	c := newChat(t, tree{"f": ini}, nil)
	r := c.refused(edits.NotFound, "apply_patch", patchOf("*** Update File: f\n@@\n [prod]\n@@\n-zzz\n+Z\n@@\n-port = 1\n+port = 2\n"))
	c.refused(edits.Ambiguous, "amend", amending(do(r.Numbers[0], "drop")))
}

func TestACallThatWasSentAgainCannotBeAmended(t *testing.T) {
	c := newChat(t, tree{"f": "a\n", "g": "g\n"}, nil)
	c.refused(edits.NotFound, "edit", list(change("f", "a\n", "a\nb\n"), change("g", "zzz", "G")))
	c.lands("edit", list(change("f", "a\n", "a\nb\n"), change("g", "g", "G")))
	c.refused(edits.Missing, "amend", amending(do(1, "drop")))
}

func TestParallelAmendmentsLandOnce(t *testing.T) {
	c := newChat(t, tree{"f": "a\n"}, nil)
	c.refused(edits.NotFound, "edit", list(change("f", "zzz", "a+")))
	var wg sync.WaitGroup
	var landed atomic.Int32
	for range 8 {
		wg.Go(func() {
			if c.call("amend", amending(instead(1, "a", nil))).OK {
				landed.Add(1)
			}
		})
	}
	wg.Wait()
	equal(t, "landed", 1, landed.Load())
	c.project.holds(tree{"f": "a+\n"})
}

func TestAnAmendedCallIsApprovedLikeAnyOther(t *testing.T) {
	answer := tool.Fault(io.ErrClosedPipe)
	c := newProject(t, tree{"f": "a\n"}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) { return plan, answer }, nil).chat("")
	c.refused(edits.NotFound, "edit", list(change("f", "zzz", "b")))
	equal(t, "OK", false, c.call("amend", amending(instead(1, "a", nil))).OK)
	answer = fmt.Errorf("no")
	lacks(t, c.refused(edits.Declined, "amend", amending(instead(1, "a", nil)), "[2] "), "amend", "Correct this")
	answer = nil
	c.refused(edits.Missing, "amend", amending(do(2, "confirm")))
}

func TestConfirm(t *testing.T) {
	const source = "package m\n\nfunc f() {\n\ta()\n}\n"
	half := change("m.go", "\ta()\n", "\tif ok {\n\ta()\n")
	noTodo := func(c edits.Change) error {
		if strings.Contains(c.After.Data, "TODO") {
			return fmt.Errorf("it has a TODO")
		}
		return nil
	}
	policy := func(c edits.Change) error {
		if strings.Contains(c.After.Data, "password") {
			return &edits.Refusal{Kind: edits.CheckFailed, Path: c.After.Path, Message: "No secrets."}
		}
		return nil
	}
	failing := func(context.Context, string, []string) error { return fmt.Errorf("the tests fail") }
	start := func(o tool.Options) *chat {
		o.Guard.Checks = []fsguard.Check{noTodo, policy}
		return newChat(t, tree{"m.go": source, "g": "g\n", "h": "PORT=1\nUSER=x\n"}, &o)
	}

	c := start(tool.Options{})
	c.refused(edits.CheckFailed, "edit", list(half, change("m.go", "func f", "// TODO\nfunc f")), `"confirm" for 1, 2`)
	lacks(t, c.refused(edits.CheckFailed, "amend", amending(do(1, "confirm")), "[3] ", "TODO"), "[4] ")
	c.lands("amend", amending(do(3, "confirm")))
	c.refused(edits.CheckFailed, "edit", list(change("m.go", "a()", "b()")), "TODO")

	c = start(tool.Options{})
	c.refused(edits.CheckFailed, "edit", list(half, change("g", "g", "G")))
	c.lands("amend", amending(do(1, "drop")))
	c.refused(edits.CheckFailed, "edit", list(half))
	c.lands("amend", amending(instead(2, nil, "\tb()\n")))
	lacks(t, c.refused(edits.CheckFailed, "edit", list(change("g", "G", "password"))), "confirm")
	c.refused(edits.Syntax, "amend", amending(do(3, "confirm")))
	c.refused(edits.Denied, "edit", list(change(".git/config", "a", "b")))
	c.refused(edits.Syntax, "amend", amending(do(4, "confirm")))

	c = start(tool.Options{Guard: fsguard.Options{Verify: []fsguard.Step{failing}}})
	c.refused(edits.CheckFailed, "edit", list(half))
	lacks(t, c.refused(edits.CheckFailed, "amend", amending(do(1, "confirm")), "the tests fail"), "confirm")
	c.refused(edits.Syntax, "amend", amending(do(2, "confirm")))

	c = start(tool.Options{})
	joins := list(change("h", "PORT=1\n", "PORT=2"))
	c.refused(edits.CheckFailed, "edit", joins, `"confirm" for 1`)
	c.lands("amend", amending(do(1, "confirm")))
	equal(t, "confirmed", "PORT=2USER=x\n", c.project.tree()["h"])
	start(tool.Options{NoDefaultChecks: true}).lands("edit", joins)

	c = start(tool.Options{NoConfirm: true})
	lacks(t, c.refused(edits.CheckFailed, "edit", joins), "confirm")
	c = start(tool.Options{NoConfirm: true})
	lacks(t, c.refused(edits.CheckFailed, "edit", list(half)), "confirm")
	outcome(t, c.Correct(t.Context(), tool.Correction{Number: 1, Action: tool.Confirm}), edits.Syntax, "turned off")
	if amend := c.Amend(); strings.Contains(amend.Description+string(amend.Schema), "confirm") {
		t.Error("the tool offers confirm")
	}
}

func TestAmendIsMentionedOnlyWhereItHelps(t *testing.T) {
	p := newProject(t, tree{"f": ini}, tool.ApproveAll, nil)
	ambiguous := []edits.Edit{edits.Replace{Path: "f", Old: "port = 1", New: "port = 2"}}
	lacks(t, p.Apply(t.Context(), ambiguous), "amend", "[1] ")
	s := p.Session("")
	must(s.ToolsNamed("read", "edit"))
	lacks(t, s.Apply(t.Context(), ambiguous), "amend")
	s.OfferAmend("fix_edit")
	r := s.Apply(t.Context(), ambiguous)
	outcome(t, r, edits.Ambiguous, "fix_edit")
	lacks(t, r, "amend", "again")
	lacks(t, s.Apply(t.Context(), []edits.Edit{edits.Replace{Path: "f", Old: "[test]\n", New: "[prod]\n"}}), "again", "fix_edit")
	lacks(t, s.ApplyReply(t.Context(), "*** Begin Patch\n*** Update File: f\n@@\nbare\n*** End Patch\n"), "fix_edit")
}

func TestRefusedCallsAreBounded(t *testing.T) {
	c := newChat(t, tree{"f": "a\n"}, &tool.Options{MaxMemory: 1 << 20})
	lacks(t, c.refused(edits.NotFound, "edit", list(change("f", "zzz", strings.Repeat("long\n", 100_000)))), "amend")
	c.refused(edits.Missing, "amend", amending(do(1, "drop")))
	for i := range 9 {
		c.refused(edits.NotFound, "edit", list(change("f", "zzz", fmt.Sprint(i))))
	}
	c.refused(edits.Missing, "amend", amending(instead(2, "a", nil)))
	c.lands("amend", amending(instead(3, "a", nil)))
	c.project.holds(tree{"f": "1\n"})
}

func TestASessionsRefusalKeepsTheSizeLimit(t *testing.T) {
	files := tree{}
	var all []args
	for i := range 200 {
		name := fmt.Sprint(strings.Repeat("long-name-", 10), i)
		files[name] = numbers("some line ", 100)
		all = append(all, change(name, numbers("some lime ", 60), "x"))
	}
	c := newChat(t, files, nil)
	for name := range files {
		c.read(name)
		c.project.write(name, numbers("another line ", 100))
	}
	r := c.refused(edits.NotFound, "edit", list(all...), "[1] ", "More refusals")
	if len(r.Message) > 16<<10 || len(r.Numbers) != 200 {
		t.Errorf("%d bytes and %d numbers", len(r.Message), len(r.Numbers))
	}
}
