package tool_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func envelope(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func update(name string) string { return envelope("*** Update File: " + name + "\n@@\n-a\n+b\n") }

// object encodes pairs of key and string.
func object(pairs ...string) string {
	m := map[string]string{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		m[pairs[0]] = pairs[1]
	}
	return string(must(json.Marshal(m)))
}

func smartPatchIn(k *tool.Kit) tool.Tool { return tool.SmartPatchIn(k) }

func inDir(dir, name string) string {
	return object("rootDirectory", dir, "relativePath", name, "patchText", update(name))
}

func TestCalls(t *testing.T) {
	edit, applyPatch, operation := (*tool.Kit).Edit, (*tool.Kit).ApplyPatch, (*tool.Kit).PatchOperation
	editor, smart := (*tool.Kit).TextEditor, (*tool.Kit).SmartPatch
	start := tree{"f.txt": "a\n", "twice.txt": "x\nx\n", "d/f.txt": "a\n", "v.json": "[1]\n"}
	changed := tree{"f.txt": "b\n"}
	const gone = "(gone)"
	for _, c := range []struct {
		name      string
		tool      func(*tool.Kit) tool.Tool
		arguments string
		want      tree
		refusal   edits.Kind
		says      string
	}{
		{"edit", edit, `{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b"}]}`, changed, "", "Edited f.txt at line 1 (+1 -1)."},
		{"count", edit, `{"edits": [{"path": "twice.txt", "old_text": "x", "new_text": "y", "count": 2, "line": null}]}`, tree{"twice.txt": "y\ny\n"}, "", "lines 1-2"},
		{"a note", edit, `{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b", "line": 9}]}`, changed, "", "\nNote: Edit 1 (f.txt): named line 9"},
		{"a pair of surrogates", edit, `{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "\ud83d\ude00\\ud83d"}]}`, tree{"f.txt": "😀\\ud83d\n"}, "", ""},
		{"ambiguous", edit, `{"edits": [{"path": "twice.txt", "old_text": "x", "new_text": "y"}]}`, nil, edits.Ambiguous, "old_text"},
		{"checks are on", edit, `{"edits": [{"path": "v.json", "old_text": "]", "new_text": ""}]}`, nil, edits.CheckFailed, "v.json"},
		{"absolute", edit, `{"edits": [{"path": "/work/f.txt", "old_text": "a", "new_text": "b"}]}`, nil, edits.BadPath, "absolute"},
		{"empty list", edit, `{"edits": []}`, nil, edits.NoChange, ""},
		{"no arguments", edit, ` `, nil, edits.Syntax, `takes {"edits": [{"path": string, `},
		{"cut off", edit, `{"edits": [{"path": "f.txt", "old_te`, nil, edits.Truncated, "cut off"},
		{"raw newline", edit, "{\"edits\": [{\"path\": \"f\n", nil, edits.Syntax, `"path": "f`},
		{"two values", edit, `{"edits": []} {}`, nil, edits.Syntax, "not valid JSON"},
		{"no new text", edit, `{"edits": [{"path": "f.txt", "old_text": "a"}]}`, nil, edits.Syntax, `"edits[0].new_text" is missing`},
		{"another tool's operation", edit, `{"edits": [{"type": "delete_file", "path": "f.txt"}]}`, nil, edits.Syntax, `"edits[0].type"`},
		{"a key in another case", edit, `{"Edits": []}`, nil, edits.Syntax, `"Edits"`},

		{"envelope", applyPatch, object("input", envelope("*** Delete File: twice.txt\n*** Update File: /work/f.txt\n*** Move to: g.txt\n@@\n-a\n+b\n*** Add File: n.txt\n+n\n")),
			tree{"twice.txt": gone, "f.txt": gone, "g.txt": "b\n", "n.txt": "n\n"}, "", "Success. Updated the following files:\nA n.txt\nM g.txt\nD twice.txt\n"},
		{"bare envelope", applyPatch, update("f.txt"), changed, "", "M f.txt"},
		{"outside", applyPatch, object("input", update("/workshop/f.txt")), nil, edits.BadPath, ""},
		{"another format", applyPatch, object("input", `{"path": "f.txt", "old_text": "a", "new_text": "b"}`), nil, edits.Syntax, "*** Begin Patch"},
		{"repeated key", applyPatch, `{"input": "", ` + object("input", update("f.txt"))[1:], nil, edits.Syntax, "twice"},
		{"half a surrogate", applyPatch, strings.Replace(object("input", update("f.txt")), "+b", `+\ud83d`, 1), nil, edits.Syntax, "broken character"},
		{"not UTF-8", applyPatch, strings.Replace(object("input", update("f.txt")), "+b", "+\xff", 1), nil, edits.Syntax, "broken character"},

		{"update_file", operation, object("type", "update_file", "path", "/work/f.txt", "diff", "@@\n-a\n+b\n"), changed, "", "M f.txt"},
		{"delete_file", operation, object("type", "delete_file", "path", "f.txt"), tree{"f.txt": gone}, "", "D f.txt"},
		{"update_file of nothing", operation, object("type", "update_file", "path", "zzz", "diff", "@@\n-a\n+b\n"), nil, edits.Missing, "create_file"},
		{"no diff", operation, object("type", "create_file", "path", "n.txt"), nil, edits.Syntax, `"diff"`},

		{"str_replace", editor, object("command", "str_replace", "path", "/work/f.txt", "old_str", "a", "new_str", "b"), changed, "", ""},
		{"insert", editor, `{"command": "insert", "path": "f.txt", "insert_line": 1, "insert_text": "b"}`, tree{"f.txt": "a\nb\n"}, "", "line 2"},
		{"insert with new_str", editor, `{"command": "insert", "path": "f.txt", "insert_line": 0, "new_str": "b"}`, tree{"f.txt": "b\na\n"}, "", ""},
		{"create", editor, object("command", "create", "path", "e/n.txt", "file_text", "n\n"), tree{"e/n.txt": "n\n"}, "", "Created e/n.txt (+1 -0)."},
		{"create over a file", editor, object("command", "create", "path", "f.txt", "file_text", "n\n"), nil, edits.Exists, ""},
		{"in the editor's words", editor, object("command", "str_replace", "path", "twice.txt", "old_str", "x", "new_str", "y"), nil, edits.Ambiguous, "old_str"},
		{"no new_str", editor, object("command", "str_replace", "path", "f.txt", "old_str", "a"), nil, edits.Syntax, "new_str"},
		{"empty old_str", editor, object("command", "str_replace", "path", "n.txt", "old_str", "", "new_str", "n"), nil, edits.Syntax, "create command"},
		{"another command's key", editor, object("command", "view", "path", "f.txt", "new_str", "b"), nil, edits.Syntax, `view does not take "new_str"`},
		{"undo_edit", editor, object("command", "undo_edit", "path", "f.txt"), nil, edits.Syntax, "one of view, create"},

		{"smart", smart, object("relativePath", "./f.txt", "patchText", update("f.txt")), changed, "", "Backup: .patchkit/"},
		{"smart, two paths", smart, object("relativePath", "f.txt", "patchText", update("d/f.txt")), nil, edits.BadPath, ""},
		{"smart, delete", smart, object("relativePath", "f.txt", "patchText", envelope("*** Delete File: f.txt\n")), nil, edits.Syntax, ""},
		{"in the folder", smartPatchIn, inDir("/work/", "f.txt"), changed, "", "Backup: .patchkit/"},
		{"in a subfolder", smartPatchIn, inDir("/work/d", "f.txt"), tree{"d/f.txt": "b\n"}, "", "count from /work"},
		{"above the folder", smartPatchIn, inDir("/", "work/f.txt"), nil, edits.BadPath, "at or under /work"},
		{"beside the folder", smartPatchIn, inDir("/work/../workshop", "f.txt"), nil, edits.BadPath, "rootDirectory"},
		{"a relative folder", smartPatchIn, inDir("d", "f.txt"), nil, edits.BadPath, "absolute"},
		{"out of rootDirectory", smartPatchIn, inDir("/work/d", "../f.txt"), nil, edits.BadPath, "relativePath"},
		{"in a denied folder", smartPatchIn, inDir("/work/.git", "config"), nil, edits.Denied, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, start, tool.ApproveAll, nil)
			outcome(t, c.tool(p.Kit).Call(t.Context(), []byte(c.arguments)), c.refusal, c.says)
			want := maps.Clone(start)
			maps.Copy(want, c.want)
			maps.DeleteFunc(want, func(_, text string) bool { return text == gone })
			p.holds(want)
		})
	}
}

func TestOptions(t *testing.T) {
	p := newProject(t, tree{"v.json": "[1]\n"}, tool.ApproveAll, &tool.Options{NoDefaultChecks: true, Edits: edits.Options{Overwrite: true}, MaxBytes: 80})
	outcome(t, p.TextEditor().Call(t.Context(), []byte(object("command", "create", "path", "v.json", "file_text", "["))), "", "overwritten")
	long := envelope("*** Add File: n.txt\n+" + strings.Repeat("n", 80) + "\n")
	outcome(t, p.ApplyPatch().Call(t.Context(), []byte(long)), edits.TooLarge)
	outcome(t, p.ApplyPatch().Call(t.Context(), []byte(object("input", long))), edits.TooLarge)
	p.holds(tree{"v.json": "["})
}

func TestSmartPatchInUsesTheInnermostGuard(t *testing.T) {
	p := newProject(t, tree{"f.txt": "a\n", "d/f.txt": "a\n"}, tool.ApproveAll, nil)
	inner := must(tool.New(p.files, "/work/d", tool.ApproveAll, &tool.Options{Guard: fsguard.Options{Deny: []string{"f.txt"}}}))
	call := tool.SmartPatchIn(p.Kit, inner).Call
	outcome(t, call(t.Context(), []byte(inDir("/work", "d/f.txt"))), edits.Denied)
	r := call(t.Context(), []byte(inDir("/work", "f.txt")))
	p.holds(tree{"f.txt": "b\n", "d/f.txt": "a\n"})
	equal(t, "backup", "a\n", string(must(afero.ReadFile(p.files, "/work/"+r.Files[0].Backup))))
}

func TestLinksDoNotLeadOutOfTheFolder(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	secret := filepath.Join(outside, "f.txt")
	if err := errors.Join(os.WriteFile(secret, []byte("a\n"), 0o644), os.Symlink(outside, filepath.Join(dir, "out"))); err != nil {
		t.Skip(err)
	}
	kit := must(tool.Open(dir, tool.ApproveAll, nil))
	defer kit.Close()
	outcome(t, tool.SmartPatchIn(kit).Call(t.Context(), []byte(inDir(filepath.Join(dir, "out"), "f.txt"))), edits.BadPath)
	for _, name := range []string{"out", "out/f.txt", secret} {
		outcome(t, kit.TextEditor().Call(t.Context(), []byte(object("command", "view", "path", name))), edits.BadPath)
	}
	equal(t, "the file outside", "a\n", string(must(os.ReadFile(secret))))
}

func TestView(t *testing.T) {
	p := newProject(t, tree{
		"f.txt": "\ufeffa\r\nb\r\nc", "empty": "", "bin": "\x00", "key.pem": "secret", "d/e/deep.txt": "", "d/g.txt": "", ".hidden/h": "",
	}, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{Deny: []string{"*.pem"}}})
	if err := p.files.Chmod("/work/f.txt", 0o444); err != nil {
		t.Fatal(err)
	}
	view := func(name, span string) *tool.Result {
		return p.TextEditor().Call(t.Context(), fmt.Appendf(nil, `{"command": "view", "path": %q, "view_range": %s}`, name, span))
	}
	equal(t, "file", "     1\ta\n     2\tb\n     3\tc\n", view("/work/f.txt", "null").Message)
	equal(t, "range", "     2\tb\n", view("f.txt", "[2, 2]").Message)
	equal(t, "past the end", "     3\tc\n", view("f.txt", "[3, 1e30]").Message)
	equal(t, "root", ".hidden/\nbin\nd/\nd/e/\nd/g.txt\nempty\nf.txt\n", view("/work", "null").Message)
	equal(t, "folder", "d/e/\nd/e/deep.txt\nd/g.txt\n", view("d", "null").Message)
	outcome(t, view("empty", "null"), "", "empty")
	outcome(t, view("bin", "null"), edits.Binary)
	outcome(t, view("key.pem", "null"), edits.Denied)
	outcome(t, view("f.text", "null"), edits.Missing, "f.txt")
	for _, span := range []string{"[]", "[1]", "[0, 1]", "[4, -1]", "[3, 2]", "[1, 2, 3]"} {
		outcome(t, view("f.txt", span), edits.Syntax, "[1, 3]")
	}

	p.write("big", strings.Repeat("x", 1<<20)+strings.Repeat("\nline", 100_000))
	r := view("big", "null")
	if outcome(t, r, "", "the line has 1048576 bytes", ", 100001]"); len(r.Message) > 80<<10 {
		t.Errorf("a view of %d bytes", len(r.Message))
	}
}

func FuzzCall(f *testing.F) {
	for _, seed := range []string{
		`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "\ud83d\ude00", "count": 1, "line": null}]}`,
		`{"command": "view", "path": "f.txt", "view_range": [1, -1]}`,
		`{"command": "insert", "path": "f.txt/x", "insert_line": 1e9, "insert_text": "b"}`,
		`{"command": "view", "path": "f.txt/x"}`,
		`{"path": "f.txt", "offset": 1, "limit": 2, "column": 3}`,
		`{"path": "f.txt", "append": true, "content": "b\r\n"}`,
		`{"edits": [{"path": "f.txt", "start": 1, "end": 2, "first_line": "a", "last_line": "x", "new_text": "b"}]}`,
		`{"changes": [{"number": 1, "action": "accept", "line": 3}, {"number": 2, "action": "replace", "old_text": "o", "new_text": ""}]}`,
		object("command", "view", "path", strings.Repeat("n", 300)),
		object("type", "create_file", "path", ".", "diff", "+a"),
		object("input", update("f.txt")), inDir("/work", "f.txt"), update("f.txt"), `"\u12`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		p := newProject(t, tree{"f.txt": "a\n"}, tool.ApproveAll, nil)
		s := p.Session("")
		s.ReadFile(t.Context(), "f.txt", tool.Page{})
		p.write("f.txt", "top\na\nx\nx\n")
		s.ApplyReply(t.Context(), envelope("*** Update File: f.txt\n@@\n-x\n+y\n@@\n-zzz\n+y\n"))
		for _, each := range []tool.Tool{p.Edit(), p.ApplyPatch(), p.PatchOperation(), p.TextEditor(), p.SmartPatch(), tool.SmartPatchIn(p.Kit), s.Read(), s.Write(), s.ReplaceLines(), s.Edit(), s.Amend()} {
			before := p.tree()
			r := each.Call(t.Context(), arguments)
			if r.Message == "" || r.OK == (len(r.Refusals) > 0) {
				t.Fatalf("%s: %+v", each.Name, r)
			} else if !r.OK {
				p.holds(before)
			}
		}
	})
}
