package editors

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project returns a folder with these files, whose name needs escapes in a URI.
func project(t *testing.T, start files) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "my projéct #1")
	for name, data := range start {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o644))
	}
	return dir
}

func open(t *testing.T, dir string, o *fsguard.Options) *fsguard.Root {
	t.Helper()
	root, err := fsguard.Open(dir, o)
	must(t, err)
	t.Cleanup(func() { must(t, root.Close()) })
	return root
}

func expectFiles(t *testing.T, dir string, want files) {
	t.Helper()
	got, fsys := files{}, os.DirFS(dir)
	must(t, fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() || strings.HasPrefix(name, ".patchkit") {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		got[name] = string(data)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func textEdit(line, from, to uint32, text string) protocol.TextEdit {
	return protocol.TextEdit{NewText: text, Range: protocol.Range{
		Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: line, Character: to}}}
}

func documentEdit(file uri.URI, list ...protocol.TextDocumentEditElement) *protocol.TextDocumentEdit {
	e := &protocol.TextDocumentEdit{Edits: list}
	e.TextDocument.URI = file
	return e
}

func TestAServersRename(t *testing.T) {
	start := files{"old/a.go": "\ufeffpackage old\r\n", "main.go": "// 🙂 old\nimport \"m/old\"\n", "junk": "x"}
	dir := project(t, start)
	root := open(t, dir, &fsguard.Options{History: &fsguard.History{}})
	at := func(name string) uri.URI { return uri.File(filepath.Join(dir, name)) }
	_, err := Commit(t.Context(), root, &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{
		documentEdit(at("main.go"), new(textEdit(1, 10, 13, "new")), &protocol.AnnotatedTextEdit{TextEdit: textEdit(0, 6, 9, "new"), AnnotationID: "comments"}),
		&protocol.RenameFile{Kind: "rename", OldURI: at("old"), NewURI: at("new")},
		documentEdit(at("new/a.go"), new(textEdit(0, 8, 11, "new\n"))),
		&protocol.CreateFile{Kind: "create", URI: at("new/doc.go"), Options: &protocol.CreateFileOptions{IgnoreIfExists: new(true)}},
		&protocol.DeleteFile{Kind: "delete", URI: at("junk")},
	}}, "")
	must(t, err)
	expectFiles(t, dir, files{"new/a.go": "\ufeffpackage new\r\n\r\n", "new/doc.go": "", "main.go": "// 🙂 new\nimport \"m/new\"\n"})
	_, err = root.Undo(t.Context(), "")
	must(t, err)
	expectFiles(t, dir, start)
}

func TestAQuickFixIsGuarded(t *testing.T) {
	start := files{"a": "é1", "vendor/b": "é1"}
	dir := project(t, start)
	root := open(t, dir, &fsguard.Options{Deny: []string{"vendor"}})
	fix := func(names ...string) error {
		e := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
		for _, name := range names {
			e.Changes[uri.File(filepath.Join(dir, name))] = []protocol.TextEdit{textEdit(0, 2, 3, "2")}
		}
		_, err := Commit(t.Context(), root, e, protocol.PositionEncodingKindUTF8)
		return err
	}
	for name, kind := range map[string]edits.Kind{"vendor/b": edits.Denied, "../outside": edits.BadPath} {
		if err := fix("a", name); !errors.Is(err, kind) {
			t.Errorf("%s: got %v, want %s", name, err, kind)
		}
	}
	snippet := &protocol.SnippetTextEdit{Range: textEdit(0, 0, 1, "").Range, Snippet: protocol.StringValue{Kind: "snippet", Value: "$0"}}
	withSnippet := &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{documentEdit(uri.File(filepath.Join(dir, "a")), snippet)}}
	if _, err := Commit(t.Context(), root, withSnippet, ""); err == nil {
		t.Error("a snippet edit is applied")
	}
	expectFiles(t, dir, start)
	must(t, fix("a"))
	expectFiles(t, dir, files{"a": "é2", "vendor/b": "é1"})
}

// TestRoundTrip sends seeded plans through the SDK's types, and commits what arrives.
func TestRoundTrip(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 0))
		pick := func(from ...string) string { return from[rng.IntN(len(from))] }
		ending := pick("\n", "\r\n", "\r")
		before := pick("", "\ufeff") + ending
		after := before
		for range 30 {
			piece := pick("a", "é", "世", "𐐀", ending)
			before += piece
			after += pick(piece, piece, piece, "", "🙂"+ending)
		}
		dir := project(t, files{"a b": before, "gone": "x"})
		root := open(t, dir, &fsguard.Options{NoSync: true})
		file := func(name, data string) edits.File {
			return edits.File{Path: name, Exists: true, Mode: 0o644, Data: data}
		}
		plan, err := edits.NewPlan(
			edits.Change{Before: file("a b", before), After: file("d/c%", after+"!")},
			edits.Change{Before: file("gone", "x"), After: edits.File{Path: "gone"}},
			edits.Change{Before: edits.File{Path: "new"}, After: file("new", after)})
		must(t, err)
		unit := protocol.PositionEncodingKind(pick("utf-16", "utf-8", "utf-32"))
		params, err := ApplyEditParams(root, plan, unit)
		must(t, err)
		const kinds = "*protocol.DeleteFile *protocol.TextDocumentEdit *protocol.RenameFile *protocol.CreateFile *protocol.TextDocumentEdit"
		list := params.Edit.DocumentChanges
		if got := fmt.Sprintf("%T %T %T %T %T", list[0], list[1], list[2], list[3], list[4]); got != kinds {
			t.Fatalf("seed %d: the SDK reads %s", seed, got)
		}
		if got := list[2].(*protocol.RenameFile).NewURI.FsPath(); !strings.EqualFold(got, filepath.Join(dir, "d", "c%")) {
			t.Fatalf("seed %d: the SDK reads the path %s", seed, got)
		}
		_, err = Commit(t.Context(), root, &params.Edit, unit)
		must(t, err)
		expectFiles(t, dir, files{"d/c%": after + "!", "new": after})
	}
}
