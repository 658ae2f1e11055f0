package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool"
)

const (
	ini       = "[dev]\nport = 1\n[prod]\nport = 1\n"
	functions = "def a():\n    return 1\n\n\ndef b():\n    return 2\n"
)

func TestAnEditByTextLandsAndTheChangeIsToldOnce(t *testing.T) {
	c := newChat(t, tree{"f": functions}, nil)
	lacks(t, c.lands("edit", list(change("f", "return 1", "x = 1\n    return x"))), "changed")
	c.project.write("f", "def a():\n    x = 1\n    return x\n\n\ndef b():\n    return 2\n# mine\n")
	c.lands("edit", list(change("f", "def a():\n", "@cached\ndef a():\n")), "f has changed", "@@ line 9\n+# mine")
	lacks(t, c.lands("edit", list(change("f", "return 2", "return 3"))), "mine")

	c.project.write("f", "def b():\n    raise Stop\n")
	c.refused(edits.NotFound, "edit", list(change("f", "return 3", "return 4")), "f has changed", "+    raise Stop")
	lacks(t, c.refused(edits.NotFound, "edit", list(change("f", "return 3", "return 4"))), "has changed")
}

func TestWhatAModelCannotSeeIsNoChange(t *testing.T) {
	c := newChat(t, tree{"f": "a\nb\n"}, nil)
	c.read("f")
	c.project.write("f", "\ufeffa\r\nb")
	lacks(t, c.lands("write", write("f", "c\n")), "changed")
}

func TestLineNumbersFollowOtherChanges(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		name, before, byHand string
		tool                 string
		call                 args
		want                 string
	}{
		{"line", ini, "; a\n; b\n" + ini, "edit", list(changeAt("port = 1", "port = 2", 4)), "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 2\n"},
		{"a like section is appended", ini, ini + "[test]\nport = 1\n", "edit", list(changeAt("port = 1", "port = 2", 4)), "[dev]\nport = 1\n[prod]\nport = 2\n[test]\nport = 1\n"},
		{"its line changed, and only the other is left", ini, "[dev]\nport = 1\n[prod]\nport = 9\n", "edit", list(changeAt("port = 1", "port = 2", 4)), refused},
		{"a number that misses, and only the other is left", ini, "[dev]\nport = 1\n[prod]\nport = 9\n", "edit", list(changeAt("port = 1", "port = 2", 3)), refused},
		{"its section is gone", ini, "[dev]\nport = 1\n", "edit", list(changeAt("port = 1", "port = 2", 4)), refused},
		{"the sections changed places", ini, "[prod]\nport = 1\n[dev]\nport = 1\n", "edit", list(changeAt("port = 1", "port = 2", 2)), refused},
		{"text that needs no number", functions, strings.Replace(functions, "return 2", "return 2  # two", 1), "edit", list(changeAt("return 2", "return 3", 6)), strings.Replace(functions, "return 2", "return 3  # two", 1)},
		{"insert", functions, "import os\n" + functions, editor, insert("f", 5, "    log()\n"), "import os\n" + strings.Replace(functions, "b():\n", "b():\n    log()\n", 1)},
		{"insert below a changed line", "a\nb\nc\n", "0\na\nB\nc\n", editor, insert("f", 2, "new\n"), "0\na\nB\nnew\nc\n"},
		{"insert between changed lines", "a\nb\nc\n", "a\nB\nC\n", editor, insert("f", 2, "new\n"), refused},
		{"insert at the top", "a\nb\n", "a\nb\nc\n", editor, insert("f", 0, "new\n"), "new\na\nb\nc\n"},
		{"insert at the end", "a\nb\n", "0\na\nb\n", editor, insert("f", 2, "new\n"), "0\na\nb\nnew\n"},
		{"a hunk that its number places", ini, "; a\n; b\n" + ini, "apply_patch", patchOf("*** Update File: f\n@@ -4,1 +4,1 @@\n-port = 1\n+port = 2\n"), "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 2\n"},
		{"a range", ini, "; a\n" + ini, "replace_lines", list(lines("f", 3, 4, "[prod]", "port = 1", "")), "; a\n[dev]\nport = 1\n"},
		{"a range with a new middle", "f {\n a\n}\n", "f {\n mine\n}\n", "replace_lines", list(lines("f", 1, 3, "f {", "}", "")), refused},
	} {
		t.Run(c.name, func(t *testing.T) {
			chat := newChat(t, tree{"f": c.before}, nil)
			chat.read("f")
			chat.project.write("f", c.byHand)
			if c.want == refused {
				chat.refused(edits.Stale, c.tool, c.call, "f has changed")
				return
			}
			chat.lands(c.tool, c.call, "f has changed")
			chat.project.holds(tree{"f": c.want})
		})
	}
}

func TestADiffsIndexLineSaysWhereItsNumbersCount(t *testing.T) {
	const changed = "; a\n; b\n" + ini
	for base, want := range map[string]string{ini: "[dev]\nport = 1\n[prod]\nport = 2\n", changed: "[dev]\nport = 2\n[prod]\nport = 1\n"} {
		c := newChat(t, tree{"f": ini}, nil)
		c.read("f")
		c.project.write("f", changed)
		diff := "diff --git a/f b/f\nindex " + text.BlobID(base)[:7] + "..1234567 100644\n--- a/f\n+++ b/f\n@@ -4 +4 @@\n-port = 1\n+port = 2\n"
		outcome(t, c.ApplyReply(t.Context(), diff), "")
		c.project.holds(tree{"f": "; a\n; b\n" + want})
	}
}

func TestAPlainKitFollowsWhatViewShowed(t *testing.T) {
	p := newProject(t, tree{"seen": "a\nb\n", "unseen": "a\nb\n"}, tool.ApproveAll, nil)
	c := &chat{project: p, tools: tool.Set{p.TextEditor()}}
	c.lands(editor, args{"command": "view", "path": "seen"})
	for _, name := range []string{"seen", "unseen"} {
		c.lands(editor, insert(name, 2, "c\n"))
		p.write(name, "0\na\nb\nc\n")
	}
	c.lands(editor, insert("seen", 1, "new\n"), "+0")
	lacks(t, c.lands(editor, insert("unseen", 1, "new\n")), "changed")
	p.holds(tree{"seen": "0\na\nnew\nb\nc\n", "unseen": "0\nnew\na\nb\nc\n"})
	if r := c.refused(edits.NotFound, editor, args{"command": "str_replace", "path": "seen", "old_str": "zzz", "new_str": "y"}); r.Numbers != nil {
		t.Errorf("a plain kit gave the numbers %v", r.Numbers)
	}
}

func TestAPartThatIsSentAgainKeepsItsMeaning(t *testing.T) {
	// The refusal shows the newer version, in which line 4 is the other port.
	for name, line := range map[string]int{"unchanged": 4, "renumbered": 6} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t, tree{"f": ini, "g": "g\n"}, nil)
			c.read("f")
			c.project.write("f", "; a\n; b\n"+ini)
			c.refused(edits.NotFound, "edit", list(changeAt("port = 1", "port = 2", 4), change("g", "zzz", "G")), "+; a")
			c.read("g")
			c.lands("write", write("h", "h\n"))
			c.lands("edit", list(changeAt("port = 1", "port = 2", line), change("g", "g", "G")))
			c.project.holds(tree{"f": "; a\n; b\n[dev]\nport = 1\n[prod]\nport = 2\n", "g": "G\n", "h": "h\n"})
		})
	}
}

func TestAChangeTooLongToShowIsNotTakenAsSeen(t *testing.T) {
	c := newChat(t, tree{"f": "a\nb\nc\n"}, nil)
	c.read("f")
	mine := numbers("a line of mine, number ", 200)
	c.project.write("f", "a\n"+mine+"b\nc\n")
	c.lands("edit", list(change("f", "c\n", "C\n")), "Read lines 2 to 201")
	c.refused(edits.Stale, "write", write("f", "x\n"), "Read lines 2 to")
	c.refused(edits.Stale, "apply_patch", patchOf("*** Delete File: f\n"))
	c.refused(edits.Stale, editor, insert("f", 150, "x\n"))
	c.lands("read", args{"path": "f", "offset": 2, "limit": 200})
	c.lands("write", write("f", "x\n"))
}

func TestReadingAPartTellsOfAChangeElsewhere(t *testing.T) {
	c := newChat(t, tree{"f": numbers("", 50)}, nil)
	c.read("f")
	c.project.write("f", numbers("", 49))
	c.lands("read", args{"path": "f", "limit": 2}, "1|1\n", "-50")
	c.project.write("f", numbers("", 48))
	lacks(t, c.lands("read", args{"path": "f"}), "changed")
}

func TestWrite(t *testing.T) {
	c := newChat(t, tree{"crlf": "a\r\n", "utf16": "\xff\xfea\x00\n\x00", "long": numbers("", 500), "short": "keep\n", "open": "a", "bin": "\x00"}, nil)
	if err := c.project.files.Chmod("/work/crlf", 0o755); err != nil {
		t.Fatal(err)
	}
	c.lands("write", write("d/new", "1\n"), "Created d/new")
	c.lands("write", write("d/new", "2\n"))
	for _, name := range []string{"d/new", "open", "made"} {
		c.lands("write", args{"path": name, "content": "b\n", "append": true})
	}
	c.refused(edits.NoChange, "write", args{"path": "open", "content": "", "append": true})
	c.read("crlf")
	c.read("utf16")
	written := c.lands("write", write("/work/crlf", "b\nc\n")).Plan.Changes()[0]
	equal(t, "mode", 0o755, written.After.Mode)
	equal(t, "before", "a\r\n", written.Before.Data)
	c.lands("write", write("utf16", "b\n"))

	c.refused(edits.Exists, "write", write("long", "x\n"), "500 lines")
	c.lands("edit", list(change("long", "\n250\n", "\nmiddle\n")))
	c.lands("read", args{"path": "long", "limit": 10})
	c.refused(edits.Exists, "write", write("long", "x\n"), "lines 11 to 249, 251 to 500")
	c.lands("read", args{"path": "long", "offset": 11})
	c.lands("write", write("long", "x\n"))

	c.project.write("wide", strings.Repeat("w", 500))
	c.refused(edits.Exists, "write", write("wide", "x\n"), "Read its 1 line")
	c.read("wide")
	c.lands("write", write("wide", "x\n"))
	c.refused(edits.Exists, "write", write("short", "x\n"), "1|keep")
	c.lands("write", write("short", "keep\nx\n"))
	c.project.write("short", "keep\nx\n# mine\n")
	c.refused(edits.Stale, "write", write("short", "y\n"), "+# mine")
	c.lands("write", write("short", "y\n# mine\n"))

	c.refused(edits.Exists, "write", write("bin", "x\n"))
	c.refused(edits.Exists, "write", write("bin", "x\n"))
	c.refused(edits.NotRegular, "write", write("d", "x\n"))
	c.refused(edits.BadPath, "write", write("~/notes", "x\n"))
	c.project.holds(tree{
		"crlf": "b\r\nc\r\n", "utf16": "\xff\xfeb\x00\n\x00", "long": "x\n", "short": "y\n# mine\n",
		"open": "a\nb", "bin": "\x00", "d/new": "2\nb\n", "made": "b\n", "wide": "x\n",
	})
}

func TestALongLineIsSeenOnceAllOfItWasRead(t *testing.T) {
	c := newChat(t, tree{"f": strings.Repeat("x", 100_000) + "\n"}, nil)
	page := c.lands("read", args{"path": "f"}).Message
	c.refused(edits.Exists, "write", write("f", "y\n"))
	for strings.Contains(page, "column") {
		var column int
		rest := page[strings.LastIndex(page, "column"):]
		rest = rest[strings.IndexAny(rest, "123456789"):]
		must(fmt.Sscanf(rest, "%d", &column))
		page = c.lands("read", args{"path": "f", "offset": 1, "column": column}).Message
	}
	c.lands("write", write("f", "y\n"))
}

func TestAChangedFileIsNotLostUnseen(t *testing.T) {
	for name, patch := range map[string]string{
		"deleted":     "*** Delete File: f\n",
		"added again": "*** Delete File: f\n*** Add File: f\n+new\n",
		"overwritten": "*** Add File: f\n+new\n",
		"moved over":  "*** Update File: g\n*** Move to: f\n@@\n-g\n+G\n",
	} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t, tree{"f": "a\n", "g": "g\n"}, &tool.Options{Edits: edits.Options{Overwrite: true}})
			c.read("f")
			c.project.write("f", "a\n# mine\n")
			c.refused(edits.Stale, "apply_patch", patchOf(patch), "+# mine")
			c.lands("apply_patch", patchOf(patch))
		})
	}
}

func TestTheMemoryFollowsAMoveAndNoticesADeletion(t *testing.T) {
	c := newChat(t, tree{"f": numbers("", 400)}, nil)
	c.read("f")
	outcome(t, c.Apply(t.Context(), []edits.Edit{&edits.Rename{From: "f", To: "g"}}), "")
	c.lands("write", write("g", "x\n"))
	if err := c.project.files.Remove("/work/g"); err != nil {
		t.Fatal(err)
	}
	tail := args{"path": "g", "content": "tail\n", "append": true}
	c.refused(edits.Stale, "write", tail, "g was deleted or moved")
	c.lands("write", tail)
}

func TestNamesThatLeadToOneFileAreOneFile(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "real")
	if err := errors.Join(os.WriteFile(target, []byte(numbers("", 400)), 0o644), os.Symlink(target, filepath.Join(dir, "link"))); err != nil {
		t.Skip(err)
	}
	kit := must(tool.Open(dir, tool.ApproveAll, nil))
	defer kit.Close()
	outcome(t, kit.TextEditor().Call(t.Context(), []byte(object("command", "view", "path", "link"))), "", "400")
	s := kit.Session("")
	outcome(t, s.ReadFile(t.Context(), filepath.Join(dir, "link"), tool.Page{}), "", "400|400")
	outcome(t, s.WriteFile(t.Context(), "./real", "x\n"), "")
	outcome(t, s.WriteFile(t.Context(), "link", "y\n"), "")
	equal(t, "file", "y\n", string(must(os.ReadFile(target))))
}

func TestReplaceLines(t *testing.T) {
	c := newChat(t, tree{"f": functions, "crlf": "a\r\nb\r\nc", "long": numbers("", 50), "v.json": "[\n1\n]\n"}, nil)
	c.read("f")
	c.lands("replace_lines", list(lines("f", 1, 2, "def a():", "    return 1", "def a(x):\n    x += 1\n    return x\n")))
	c.lands("replace_lines", list(lines("f", 6, 6, "    return 2", "    return 2\n", "    return 3"), lines("f", 3, 3, "", "", "")))
	c.lands("replace_lines", list(lines("crlf", 3, 3, "c", "c", "C\nD"), lines("crlf", 1, 2, "a", "b", "A\n")))

	c.refused(edits.Stale, "replace_lines", list(lines("long", 10, 14, "10", "14", "")), "not seen", "12|12")
	c.refused(edits.Mismatch, "replace_lines", list(lines("long", 10, 13, "10", "14", "")), "14|14", "lines 10 to 14")
	c.refused(edits.Mismatch, "replace_lines", list(lines("long", 50, 51, "50", "51", "")), "has 50 lines")
	c.refused(edits.Overlap, "replace_lines", list(lines("long", 10, 12, "10", "12", ""), lines("long", 12, 13, "12", "13", "")), "line 12")
	c.refused(edits.Syntax, "replace_lines", list(lines("long", 3, 2, "3", "2", "")))
	c.refused(edits.Syntax, "replace_lines", list(lines("long", 0, 0, "", "", "x")))
	c.refused(edits.Missing, "replace_lines", list(lines("lnog", 1, 1, "x", "x", "x")))
	c.refused(edits.CheckFailed, "replace_lines", list(lines("v.json", 3, 3, "]", "]", "")))
	c.lands("replace_lines", list(lines("long", 10, 14, "10", "14", "")))
	c.project.holds(tree{
		"f": "def a(x):\n    x += 1\n    return x\n\ndef b():\n    return 3\n", "crlf": "A\r\nC\r\nD",
		"long": strings.Replace(numbers("", 50), "10\n11\n12\n13\n14\n", "", 1), "v.json": "[\n1\n]\n",
	})
}

func TestReplaceLinesIsStrictAboutSyntax(t *testing.T) {
	balanced := fsguard.CheckSyntax("*.js", func(text string) error {
		if strings.Count(text, "{") != strings.Count(text, "}") {
			return errors.New("a brace is open")
		}
		return nil
	})
	c := newChat(t, tree{"f.js": "{\n}\n"}, &tool.Options{Guard: fsguard.Options{Checks: []fsguard.Check{balanced}}})
	c.refused(edits.CheckFailed, "replace_lines", list(lines("f.js", 2, 2, "}", "}", "x")), "a brace is open")
	c.lands("edit", list(change("f.js", "}", "x")), "Note: f.js", "a brace is open")
}

func TestARangeThatFitsTwoVersionsIsAmbiguousOnce(t *testing.T) {
	for line, want := range map[int]string{4: "; a\n; b\n[dev]\nnew\n[prod]\nport = 1\n", 6: "; a\n; b\n[dev]\nport = 1\n[prod]\nnew\n"} {
		c := newChat(t, tree{"f": ini}, nil)
		c.read("f")
		c.lands("edit", list(change("f", "[dev]\n", "; a\n; b\n[dev]\n")))
		r := c.refused(edits.Ambiguous, "replace_lines", list(lines("f", 4, 4, "port = 1", "port = 1", "new")))
		equal(t, "candidates", []int{4, 6}, r.Refusals[0].Candidates)
		c.lands("replace_lines", list(lines("f", line, line, "port = 1", "port = 1", "new")))
		c.project.holds(tree{"f": want})
	}
}

func TestTheNumbersOfOneReadOutlastManyEdits(t *testing.T) {
	c := newChat(t, tree{"f": numbers("old ", 60)}, nil)
	c.read("f")
	want := ""
	for n := 1; n <= 60; n++ {
		line := fmt.Sprint("old ", n)
		c.lands("replace_lines", list(lines("f", n, n, line, line, fmt.Sprintf("new %d\nmore %d\n", n, n))))
		want += fmt.Sprintf("new %d\nmore %d\n", n, n)
	}
	c.project.holds(tree{"f": want})
}

func TestParallelInsertionsCountInWhatWasRead(t *testing.T) {
	const calls = 8
	var waiting sync.WaitGroup
	waiting.Add(calls)
	var first sync.Map
	p := newProject(t, tree{"f": numbers("", calls)}, func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		// No call is approved until all have come in.
		if _, again := first.LoadOrStore(plan.Changes()[0].After.Data, true); !again && plan.Changes()[0].Before.Data == numbers("", calls) {
			waiting.Done()
		}
		waiting.Wait()
		return plan, nil
	}, nil)
	c := p.chat("")
	c.read("f")
	var wg sync.WaitGroup
	want := ""
	for n := 1; n <= calls; n++ {
		want += fmt.Sprintf("%d\nafter %d\n", n, n)
		wg.Go(func() { lacks(t, c.lands(editor, insert("f", n, fmt.Sprint("after ", n))), "changed") })
	}
	wg.Wait()
	p.holds(tree{"f": want})
}

func TestTheCallsOfATurnCountInWhatWasKnownBeforeIt(t *testing.T) {
	c := newChat(t, tree{"f": "a\nb\nc\n", "unread": "x\ny\n", "long": numbers("", 400)}, nil)
	c.read("f")
	c.project.write("f", "top\na\nb\nc\n")
	reply := c.tools.NewReply(nil)
	call := func(name string, a args) *tool.Result {
		return reply.Call(t.Context(), "", name, must(json.Marshal(a)))
	}
	for _, a := range []args{insert("f", 1, "A\n"), insert("f", 2, "B\n"), insert("unread", 1, "X\n"), insert("unread", 2, "Y\n")} {
		outcome(t, call(editor, a), "")
	}
	outcome(t, call("write", write("f", "")), edits.Stale)
	outcome(t, call("read", args{"path": "long"}), "")
	outcome(t, call("write", write("long", "")), edits.Exists, "before you had seen")
	c.lands("write", write("long", ""))
	c.project.holds(tree{"f": "top\na\nA\nb\nB\nc\n", "unread": "x\nX\ny\nY\n", "long": ""})
}

// cellsOf returns a notebook with a cell for each source.
func cellsOf(sources ...string) string {
	var cells []args
	for _, source := range sources {
		cells = append(cells, args{"cell_type": "markdown", "metadata": args{}, "source": []string{source}})
	}
	return string(must(json.MarshalIndent(args{"cells": cells, "metadata": args{}, "nbformat": 4, "nbformat_minor": 4}, "", " ")))
}

func TestAChangedNotebookIsNotDeletedUntilItsCellsWereSeen(t *testing.T) {
	c := newChat(t, tree{"n.ipynb": cellsOf("a", "b")}, nil)
	c.read("n.ipynb")
	c.project.write("n.ipynb", cellsOf("a", "mine"))
	c.lands("read", args{"path": "n.ipynb", "limit": 1})
	c.refused(edits.Stale, "apply_patch", patchOf("*** Delete File: n.ipynb\n"), "Read all of it")
	c.read("n.ipynb")
	c.lands("apply_patch", patchOf("*** Delete File: n.ipynb\n"))
}

func TestCellNumbersFollowAMove(t *testing.T) {
	c := newChat(t, tree{"n.ipynb": cellsOf("first", "second")}, nil)
	c.read("n.ipynb")
	c.project.write("n.ipynb", cellsOf("mine", "first", "second"))
	outcome(t, c.Apply(t.Context(), []edits.Edit{edits.Rename{From: "n.ipynb", To: "m.ipynb"}}), "")
	if r := c.call("notebook_edit", args{"path": "m.ipynb", "cell": 2, "action": "delete"}); r.OK {
		c.project.holds(tree{"m.ipynb": cellsOf("mine", "first")})
	} else {
		outcome(t, r, edits.Stale)
	}
}

func TestAFileTooLargeToKeepIsStillWatched(t *testing.T) {
	big := numbers("line number ", 40_000)
	c := newChat(t, tree{"f": big}, &tool.Options{MaxMemory: 1 << 20})
	c.lands("read", args{"path": "f", "offset": 100, "limit": 5}, "100|line number 100")
	c.lands("replace_lines", list(lines("f", 100, 103, "line number 100", "line number 103", "one\n")))
	lacks(t, c.lands(editor, insert("f", 100, "two\n")), "changed")
	c.project.write("f", "top\n"+c.project.tree()["f"])
	c.refused(edits.Stale, editor, insert("f", 101, "three\n"), "f has changed", "102|two")
	c.lands(editor, insert("f", 102, "three\n"))
	if !strings.Contains(c.project.tree()["f"], "99\none\ntwo\nthree\nline number 104\n") {
		t.Error("the lines are not where they were meant")
	}
}

func heapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAThousandSessionsStayWithinTheirBound(t *testing.T) {
	const sessions, bound, busy = 1000, 1 << 20, 20
	files := tree{"small": functions}
	for i := range 30 {
		files[fmt.Sprint("f", i)] = strings.Repeat(fmt.Sprintf("%099d\n", i), 1000)
	}
	p := newProject(t, files, tool.ApproveAll, &tool.Options{MaxMemory: bound})
	start := heapInUse()
	all := make([]*tool.Session, sessions)
	for i := range all {
		all[i] = p.Session(fmt.Sprint("session ", i))
		outcome(t, all[i].ReadFile(t.Context(), "small", tool.Page{}), "")
		outcome(t, all[i].Apply(t.Context(), []edits.Edit{edits.Replace{Path: "small", Old: "zzz", New: "y"}}), edits.NotFound)
	}
	idle := heapInUse()
	if each := (idle - start) / sessions; each > 16<<10 {
		t.Errorf("a session that has seen one small file holds %d bytes", each)
	}
	// These read three times their bound, and have more refused than they can keep.
	for _, s := range all[:busy] {
		for i := range 30 {
			outcome(t, s.ReadFile(t.Context(), fmt.Sprint("f", i), tool.Page{Limit: 1}), "")
			outcome(t, s.WriteFile(t.Context(), fmt.Sprint("f", i), strings.Repeat("new\n", 20_000)), edits.Exists)
		}
	}
	if each := (heapInUse() - idle) / busy; each > bound || each < bound/2 {
		t.Errorf("a busy session holds %d bytes, with a bound of %d", each, bound)
	}
	runtime.KeepAlive(all)
}
