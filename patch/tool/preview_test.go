package tool_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

var previewRounds = flag.Int("preview.rounds", 600, "how many random calls the preview's property test tries")

const previewFile = "alpha one\nbravo two\nsame\ncharlie three\nsame\ndelta four\n"

// A previewRig is a session on a tree in memory. The model has read f, but not unread.
type previewRig struct {
	t       *testing.T
	fs      afero.Fs
	session *tool.Session
	tools   tool.Set
	asked   int
}

func newPreviewRig(t *testing.T, o *tool.Options) *previewRig {
	t.Helper()
	r := &previewRig{t: t, fs: afero.NewMemMapFs()}
	for name, text := range map[string]string{
		"/f": previewFile, "/unread": "u\n", "/crlf": "one\r\ntwo", "/d/x": "x\n",
		"/n.ipynb": `{"cells": [{"cell_type": "markdown", "metadata": {}, "source": ["a"]}], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}`,
	} {
		if err := afero.WriteFile(r.fs, name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	kit, err := tool.New(r.fs, "/", func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		r.asked++
		return plan, nil
	}, o)
	if err != nil {
		t.Fatal(err)
	}
	r.session = kit.Session("")
	released, err := r.session.ToolsNamed("apply_patch", "patch_operation", "str_replace_based_edit_tool", "smart_patch")
	if err != nil {
		t.Fatal(err)
	}
	r.tools = append(slices.Concat(r.session.Tools(), released), tool.SmartPatchIn(kit))
	for _, name := range []string{"f", "n.ipynb"} {
		r.session.ReadFile(t.Context(), name, tool.Page{})
	}
	return r
}

func (r *previewRig) tool(name string) tool.Tool {
	if name == "editor" {
		name = "str_replace_based_edit_tool"
	}
	return r.tools[slices.IndexFunc(r.tools, func(t tool.Tool) bool { return t.Name == name })]
}

func (r *previewRig) preview(name string, pieces ...string) (*tool.Preview, []tool.PreviewLine) {
	p := r.tool(name).Preview(r.t.Context())
	var lines []tool.PreviewLine
	for _, piece := range pieces {
		lines = append(lines, p.Add(piece)...)
	}
	return p, lines
}

func (r *previewRig) files() map[string]string {
	tree := map[string]string{}
	_ = afero.Walk(r.fs, "/", func(name string, _ fs.FileInfo, _ error) error {
		data, _ := afero.ReadFile(r.fs, name)
		tree[name] = string(data)
		return nil
	})
	return tree
}

func TestPreviewDiff(t *testing.T) {
	const onF = "--- f\n+++ f\n"
	tests := []struct{ name, tool, arguments, want string }{
		{"a new file, so far", "editor", `{"command": "create", "path": "n", "file_text": "a\n\u00e9\u000a\ud83d\ude42\nunfin`, "--- n\n+++ n\n@@ -0,0 +1,3 @@\n+a\n+é\n+🙂\n"},
		{"part of a line", "editor", `{"command": "str_replace", "path": "/f", "old_str": "two", "new_str": "2"`, onF + "@@ -2,1 +2,1 @@\n-bravo two\n+bravo 2\n"},
		{"an insertion", "editor", `{"command": "insert", "path": "f", "insert_line": 2, "insert_text": "x\ny"}`, onF + "@@ -2,0 +3,2 @@\n+x\n+y\n"},
		{"after a last line with no newline", "editor", `{"command": "insert", "path": "crlf", "insert_line": 2, "insert_text": "x\n"}`, "--- crlf\n+++ crlf\n@@ -2,0 +3,1 @@\n+x\n"},
		{"the path last", "editor", `{"command": "str_replace", "new_str": "2", "old_str": "two", "path": "f"}`, onF + "@@ -2,1 +2,1 @@\n-bravo two\n+bravo 2\n"},
		{"a view", "editor", `{"command": "view", "path": "f", "view_range": [1, 2]}`, ""},
		{
			"each edit sees those before it", "edit",
			`{"edits": [{"path": "f", "old_text": "alpha one", "new_text": "A\nB"}, {"path": "f", "old_text": "B\nbravo two\nsame", "new_text": "B\nC\nsame", "count": null}]}`,
			onF + "@@ -1,1 +1,2 @@\n-alpha one\n+A\n+B\n@@ -2,3 +2,3 @@\n B\n-bravo two\n+C\n same\n",
		},
		{"a line that comes late", "edit", `{"edits": [{"path": "f", "old_text": "same", "new_text": "S", "line": 5}`, onF + "@@ -5,1 +5,1 @@\n-same\n+S\n"},
		{"several places", "edit", `{"edits": [{"path": "f", "old_text": "same", "new_text": "S", "count": 2}`, onF + "@@\n-same\n+S\n"},
		{"a rewrite, so far", "write", `{"path": "f", "content": "alpha one\nB\nsame\ncharlie three\n`, onF + "@@ -1,4 +1,4 @@\n alpha one\n-bravo two\n+B\n same\n charlie three\n"},
		{"append comes late", "write", `{"path": "f", "content": "E\n", "append": true}`, onF + "@@ -6,0 +7,1 @@\n+E\n"},
		{
			"lines that are not recited", "replace_lines",
			`{"edits": [{"path": "f", "start": 2, "end": 4, "first_line": "bravo two", "last_line": "charlie three", "new_text": "X\n"`,
			onF + "@@ -2,3 +2,1 @@\n-bravo two\n-same\n-charlie three\n+X\n",
		},
		{"a cell", "notebook_edit", `{"path": "n.ipynb", "cell": 1, "action": "replace", "source": "b\nc`, "--- n.ipynb\n+++ n.ipynb\n@@\n+b\n"},
		{"an amendment", "amend", `{"changes": [{"number": 1, "action": "replace", "old_text": "a", "new_text": "b"`, "--- \n+++ \n@@\n-a\n+b\n"},
		{
			"an envelope", "apply_patch",
			`{"input": "*** Begin Patch\n*** Delete File: d/x\n*** Add File: n\n+a\n\n+b\n*** Update File: f\n@@\n-alpha one\n+A\n@@\n same\n-delta four\n+unfin`,
			"--- d/x\n+++ d/x\n@@ -1,1 +0,0 @@\n-x\n--- n\n+++ n\n@@ -0,0 +1,3 @@\n+a\n+\n+b\n" + onF + "@@\n-alpha one\n+A\n@@\n same\n-delta four\n",
		},
		{"a bare envelope", "apply_patch", "*** Begin Patch\r\n*** Update File: f\r\n@@\r\n-alpha one\r\n+A\r\n", onF + "@@\n-alpha one\n+A\n"},
		{"an operation", "patch_operation", `{"type": "update_file", "path": "f", "diff": "@@\n-alpha one\n+A"`, onF + "@@\n-alpha one\n+A\n"},
		{"its path last", "patch_operation", `{"diff": "+a\n", "path": "n", "type": "create_file"}`, "--- n\n+++ n\n@@ -0,0 +1,1 @@\n+a\n"},
		{"a deletion", "patch_operation", `{"type": "delete_file", "path": "d/x", "diff": null}`, "--- d/x\n+++ d/x\n@@ -1,1 +0,0 @@\n-x\n"},
		{"a smart patch", "smart_patch", `{"relativePath": "f", "patchText": "*** Begin Patch\n*** Update File: f\n@@\n-alpha one\n`, onF + "@@\n-alpha one\n"},
		{"in a folder", "smart_patch_in", `{"rootDirectory": "/d", "relativePath": "x", "patchText": "*** Begin Patch\n*** Update File: x\n@@\n-x\n`, "--- x\n+++ x\n@@\n-x\n"},
		{"a read", "read", `{"path": "f"}`, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p, _ := newPreviewRig(t, nil).preview(tt.tool, tt.arguments)
			if refusal := p.Refusal(); refusal != nil {
				t.Fatal(refusal.Message)
			}
			if diff := cmp.Diff(tt.want, p.Diff()); diff != "" {
				t.Errorf("diff (-want +got):\n%s", diff)
			}
		})
	}
}

func TestPreviewGivesEachLineAsItEnds(t *testing.T) {
	p, _ := newPreviewRig(t, nil).preview("editor", `{"command": "create", "path": "n", "file_text": "`)
	for number := 1; number <= 300; number++ {
		text := fmt.Sprint("line ", number)
		if early := p.Add(text + `\`); early != nil {
			t.Fatalf("before its end: %v", early)
		}
		want := []tool.PreviewLine{{Path: "n", Hunk: 1, Op: edits.Add, Text: text, Number: number}}
		if diff := cmp.Diff(want, p.Add("n")); diff != "" {
			t.Fatal(diff)
		}
	}
}

// In each, the refusal must come with the last byte, and no sooner.
func TestPreviewRefusesEarly(t *testing.T) {
	const begin = `{"input": "*** Begin Patch\n`
	tests := []struct {
		tool, arguments string
		want            edits.Kind
	}{
		{"editor", `{"command": "create", "path": "f", "file_text": "`, edits.Exists},
		{"editor", `{"command": "create", "path": ".git/x", "file_text": "`, edits.Denied},
		{"editor", `{"command": "str_replace", "path": "f", "old_str": "nothing like it", "new_str": "`, edits.NotFound},
		{"editor", `{"command": "str_replace", "path": "f", "old_str": "same", "new_str": "`, edits.Ambiguous},
		{"editor", `{"command": "create", "file_path"`, edits.Syntax},
		{"editor", `{"path": "f", "path"`, edits.Syntax},
		{"editor", `{"path": "f" ;`, edits.Syntax},
		{"editor", "{\"path\": \"a\n", edits.Syntax},
		{"edit", `{"edits": [{"path": "nope", "old_text": "a", "new_text": "`, edits.Missing},
		{"edit", `{"edits": [{"path": "f", "old_text": "same", "new_text": "x"}`, edits.Ambiguous},
		{"edit", `{"edits": [{"path": "f", "old_text": "alpha one", "new_text": "A"}, {"path": "f", "old_text": "alpha one", "new_text": "`, edits.NotFound},
		{"edit", `{"edits": [{"path": "f", "old_text": "alpha one  \nbravo two\n", "new_text": "alpha one  \nB\n"}`, edits.NotFound}, // waits, to offer the fix
		{"write", `{"path": "../x", "content": "`, edits.BadPath},
		{"write", `{"path": "unread", "append": null, "content": "`, edits.Exists},
		{"replace_lines", `{"edits": [{"path": "f", "start": 1, "end": 1, "first_line": "bravo two", "last_line": "bravo two", "new_text": "`, edits.Mismatch},
		{"notebook_edit", `{"path": "nope.ipynb", "cell": 1, "action": "replace", "source": "`, edits.Missing},
		{"apply_patch", begin + `*** Update File: nope\n`, edits.Missing},
		{"apply_patch", begin + `*** Add File: f\n`, edits.Exists},
		{"apply_patch", begin + `*** Update File: f\n@@\n-alpha one\n@@\n-nothing like it\n@@\n`, edits.NotFound},
		{"apply_patch", begin + `*** Update File: f\n@@\n-same\n*** Add File: n\n`, edits.Ambiguous},
		{"apply_patch", begin + `*** Add File: n\n+a\nno prefix\n*** Add File: m\n`, edits.Syntax},
		{"apply_patch", "*** Begin Patch\n*** Delete File: nope\n", edits.Missing},
		{"patch_operation", `{"type": "update_file", "path": "nope", "diff": "`, edits.Missing},
		{"smart_patch", `{"relativePath": "f", "patchText": "*** Begin Patch\n*** Update File: unread\n`, edits.BadPath},
		{"write", `{"path": "n", "content": "` + strings.Repeat("x", 975), edits.TooLarge},
	}
	for _, tt := range tests {
		r := newPreviewRig(t, &tool.Options{MaxBytes: 1000})
		last := len(tt.arguments) - 1
		p, _ := r.preview(tt.tool, tt.arguments[:last])
		if early := p.Refusal(); early != nil {
			t.Errorf("%s: too early: %s", tt.arguments, early.Message)
			continue
		}
		p.Add(tt.arguments[last:])
		got := p.Refusal()
		if got == nil || got.OK || got.Refusals[0].Kind != tt.want {
			t.Errorf("%s: got %+v, want %s", tt.arguments, got, tt.want)
		}
	}
}

// Each of these would be refused if it stopped halfway.
func TestPreviewWaitsForWhatMayLiftARefusal(t *testing.T) {
	const begin = "*** Begin Patch\n"
	for _, tt := range []struct{ tool, arguments string }{
		{"edit", `{"edits": [{"path": "f", "old_text": "same", "new_text": "S", "line": 3}]}`},
		{"write", `{"path": "unread", "content": "more\n", "append": true}`},
		{"edit", `{"edits": [{"path": "f", "old_text": "two", "new_text": "2"}, {"path": "f", "old_text": "2", "new_text": "two"}, {"path": "n", "old_text": "", "new_text": "n"}]}`},
		{"apply_patch", begin + "*** Update File: f\n@@\n-same\n+S\n@@\n-charlie three\n*** End Patch\n"},
		{"apply_patch", begin + "*** Add File: d\n+d\n*** Add File: n\n+n\n*** Delete File: d/x\n*** End Patch\n"},
		{"apply_patch", "<think>\n" + begin + "*** Add File: f\n+x\n*** End Patch\n</think>\n" + begin + "*** Add File: n\n+n\n*** End Patch\n"},
	} {
		r := newPreviewRig(t, nil)
		p, _ := r.preview(tt.tool, tt.arguments)
		if refusal := p.Refusal(); refusal != nil {
			t.Errorf("%s: %s", tt.arguments, refusal.Message)
		}
		if result := r.tool(tt.tool).Call(t.Context(), []byte(tt.arguments)); !result.OK {
			t.Errorf("%s: the call itself: %s", tt.arguments, result.Message)
		}
	}
}

func TestPreviewOfAHostsOwnTool(t *testing.T) {
	p := tool.Tool{Name: "write"}.Preview(t.Context())
	if lines := p.Add(`{"path": "f", "content": "a\n" oops`); lines != nil || p.Refusal() != nil {
		t.Errorf("got %v, %v", lines, p.Refusal())
	}
}

// randomPreviewCall returns a call that is right about half the time.
func randomPreviewCall(rng *rand.Rand) (name, arguments string) {
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	quoted := func(s string) string {
		text, _ := json.Marshal(s)
		return string(text)
	}
	object := func(pairs ...string) string {
		var members []string
		for pair := range slices.Chunk(pairs, 2) {
			if pair[1] != "" {
				members = append(members, quoted(pair[0])+": "+pair[1])
			}
		}
		if rng.IntN(3) == 0 {
			rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	several := func(separator string, one func() string) string {
		list := make([]string, 1+rng.IntN(3))
		for i := range list {
			list[i] = one()
		}
		return strings.Join(list, separator)
	}
	path := func() string {
		return pick("f", "f", "f", "f", "f", "f", "./f", "n", "unread", "crlf", "d", "d/x", ".git/x")
	}
	old := func() string {
		return quoted(pick("alpha one", "two", "same", "three\nsame\n", "four", "é", "", "absent", "bravo two \nsame", "one\r\ntwo"))
	}
	text := func() string {
		return quoted(pick("", "é\n🙂 \"q\" \\n\n", "same\nx\nsame", "alpha one\nB\ndelta four\n", "two", "a\r\nb", "bravo two \nB"))
	}
	hunks := func() string {
		return several("", func() string {
			return pick("@@\n", "@@\n", "@@ bravo two\n", "@@ charlie\n") +
				pick("-alpha one\n", " bravo two\n", "-same\n", " same\n-delta four\n", "-charlie three\n", "-absent\n", "-bravo two \n") + pick("+é\n", "+x\n+y\n", "", "\n")
		})
	}
	lines := strings.Split(previewFile, "\n")
	switch rng.IntN(8) {
	case 0, 1:
		return "edit", `{"edits": [` + several(", ", func() string {
			return object("path", quoted(path()), "old_text", old(), "new_text", text(), "count", pick("", "", "null", "null", "2"), "line", pick("", "null", "3", "5.0"))
		}) + "]}"
	case 2:
		return "write", object("path", quoted(path()), "append", pick("", "null", "true", "false"), "content", text())
	case 3:
		return "replace_lines", `{"edits": [` + several(", ", func() string {
			start := rng.IntN(5)
			end := start + rng.IntN(2)
			return object("path", `"f"`, "start", fmt.Sprint(start+1), "end", fmt.Sprint(end+1+rng.IntN(6)/5), "first_line", quoted(lines[start]), "last_line", quoted(lines[end]), "new_text", text())
		}) + "]}"
	case 4:
		return "editor", pick(
			object("command", `"create"`, "path", quoted(path()), "file_text", text()),
			object("command", `"str_replace"`, "path", quoted(path()), "old_str", old(), "new_str", text(), "file_text", pick("", "null")),
			object("command", `"insert"`, "path", quoted(path()), "insert_line", pick("0", "2", "6", "9"), pick("insert_text", "new_str"), text()))
	case 5:
		return "patch_operation", object("type", pick(`"update_file"`, `"update_file"`, `"create_file"`), "path", quoted(path()), "diff", quoted(pick(hunks(), hunks(), "+a\n")), "move_to", pick("", "null", `"m"`))
	}
	envelope := "*** Begin Patch\n" + several("", func() string {
		return pick("*** Update File: "+path()+"\n"+pick("", "", "*** Move to: m\n")+hunks(), "*** Update File: f\n"+hunks(), "*** Add File: "+pick("n", "d", "f")+"\n+a\n", "*** Delete File: "+path()+"\n")
	}) + "*** End Patch\n"
	return "apply_patch", pick(envelope, object("input", quoted(envelope)))
}

// Whatever the call: any split gives the same, nothing is written, the call then
// ends as it would have without a preview, and an early refusal is a real one.
func TestPreviewLaws(t *testing.T) {
	landed, refusedEarly := 0, 0
	for seed := range uint64(*previewRounds) {
		rng := rand.New(rand.NewPCG(seed, 18))
		name, arguments := randomPreviewCall(rng)
		if rng.IntN(10) == 0 {
			at := rng.IntN(len(arguments))
			arguments = arguments[:at] + arguments[at+1:]
		}
		o := &tool.Options{Edits: edits.Options{AcceptFixes: rng.IntN(4) == 0, Overwrite: rng.IntN(4) == 0}}
		r, plain := newPreviewRig(t, o), newPreviewRig(t, o)
		if rng.IntN(4) == 0 {
			for _, rig := range []*previewRig{r, plain} {
				_ = afero.WriteFile(rig.fs, "/f", []byte("by hand\n"+previewFile), 0o644)
			}
		}
		check := func(what string, want, got any) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d, %s %s\n%s (-want +got):\n%s", seed, name, arguments, what, diff)
			}
		}
		message := func(p *tool.Preview) string {
			if p.Refusal() == nil {
				return ""
			}
			return p.Refusal().Message
		}

		whole, lines := r.preview(name, arguments)
		for _, longest := range []int{1, 9} {
			var pieces []string
			for rest := arguments; rest != ""; {
				n := min(1+rng.IntN(longest), len(rest))
				pieces, rest = append(pieces, rest[:n]), rest[n:]
			}
			split, splitLines := r.preview(name, pieces...)
			check("lines", lines, splitLines)
			check("refusal", message(whole), message(split))
		}
		check("files", plain.files(), r.files())
		check("questions to the approver", 0, r.asked)

		result := r.tool(name).Call(t.Context(), []byte(arguments))
		check("the call's answer", plain.tool(name).Call(t.Context(), []byte(arguments)).Message, result.Message)
		if result.OK {
			landed++
			check("refusal of a call that lands", "", message(whole))
		} else if whole.Refusal() != nil {
			refusedEarly++
		}
	}
	t.Logf("%d calls: %d landed, %d were refused early", *previewRounds, landed, refusedEarly)
	if landed < *previewRounds/10 || refusedEarly < *previewRounds/10 {
		t.Error("the calls do not try both sides")
	}
}
