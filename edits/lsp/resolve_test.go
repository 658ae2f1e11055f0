package lsp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/lsp"
)

// A tree maps paths to content. Content that starts with "->" is a link.
type tree map[string]string

func (t tree) source() edits.Source {
	fsys := fstest.MapFS{}
	for name, data := range t {
		fsys[name] = &fstest.MapFile{Data: []byte(data), Mode: 0o644}
		if target, ok := strings.CutPrefix(data, "->"); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink | 0o777}
		}
	}
	return edits.FS(fsys)
}

func (t tree) after(plan *edits.Plan) tree {
	result := tree{}
	maps.Copy(result, t)
	for _, c := range plan.Changes() {
		delete(result, c.Before.Path)
		switch {
		case c.After.Mode&fs.ModeSymlink != 0:
			result[c.After.Path] = "->" + c.After.Data
		case c.After.Exists:
			result[c.After.Path] = c.After.Data
		}
	}
	return result
}

func at(startLine, startColumn, endLine, endColumn uint32, text string) lsp.TextEdit {
	return lsp.TextEdit{NewText: text, Range: lsp.Range{
		Start: lsp.Position{Line: startLine, Character: startColumn}, End: lsp.Position{Line: endLine, Character: endColumn}}}
}

func edit(name string, list ...lsp.TextEdit) lsp.DocumentChange {
	return lsp.DocumentChange{TextDocument: &lsp.TextDocument{URI: "file:///p/" + name}, Edits: list}
}

func resolve(files tree, o *lsp.Options, steps ...lsp.DocumentChange) (*edits.Plan, error) {
	return lsp.Resolve(files.source(), &lsp.WorkspaceEdit{DocumentChanges: steps}, []string{"/p"}, o)
}

func TestTextEdits(t *testing.T) {
	type list = []lsp.TextEdit
	const far = 1<<32 - 1
	latin1 := func(string) encoding.Encoding { return charmap.ISO8859_1 }
	for name, c := range map[string]struct {
		before string
		list   list
		opts   lsp.Options
		want   string
		kind   edits.Kind
	}{
		"UTF-16 columns":         {before: "é𐐀x", list: list{at(0, 3, 0, 4, "y")}, want: "é𐐀y"},
		"UTF-8 columns":          {before: "é𐐀x", list: list{at(0, 6, 0, 7, "y")}, opts: lsp.Options{Columns: lsp.UTF8}, want: "é𐐀y"},
		"UTF-32 columns":         {before: "é𐐀x", list: list{at(0, 2, 0, 3, "y")}, opts: lsp.Options{Columns: lsp.UTF32}, want: "é𐐀y"},
		"half a surrogate pair":  {before: "𐐀x", list: list{at(0, 1, 0, 3, "y")}, kind: edits.Mismatch},
		"end in a character":     {before: "éx", list: list{at(0, 0, 0, 1, "y")}, opts: lsp.Options{Columns: lsp.UTF8}, kind: edits.Mismatch},
		"all three endings":      {before: "a\rb\r\nc\nd", list: list{at(3, 0, 3, 1, "D\n"), at(1, 0, 1, 1, "B")}, want: "a\rB\r\nc\nD\n"},
		"U+2028 ends no line":    {before: "a\u2028b\nc", list: list{at(1, 0, 1, 1, "C")}, want: "a\u2028b\nC"},
		"LF into CRLF":           {before: "a\r\n", list: list{at(1, 0, 1, 0, "b\n")}, want: "a\r\nb\r\n"},
		"CRLF into CRLF":         {before: "a\r\n", list: list{at(1, 0, 1, 0, "b\r\n")}, want: "a\r\nb\r\n"},
		"LF into CR":             {before: "a\r", list: list{at(1, 0, 1, 0, "b\n")}, want: "a\rb\r"},
		"column past the end":    {before: "ab\r\nc", list: list{at(0, 1, 0, far, "X"), at(0, 2, 0, 2, "Y")}, want: "aXY\r\nc"},
		"end past the last line": {before: "a\nb", list: list{at(0, 0, far, far, "c")}, want: "c"},
		"append after no EOL":    {before: "a", list: list{at(1, 0, 1, 0, "\n")}, want: "a\n"},
		"start past the end":     {before: "a\n", list: list{at(5, 0, 5, 1, "x")}, kind: edits.Mismatch},
		"inserts keep order":     {before: "ab", list: list{at(0, 1, 0, 1, "2"), at(0, 1, 0, 1, "1"), at(0, 1, 0, 2, "3")}, want: "a213"},
		"overlap":                {before: "abc", list: list{at(0, 0, 0, 2, "x"), at(0, 1, 0, 3, "y")}, kind: edits.Overlap},
		"twice the same":         {before: "abc", list: list{at(0, 0, 0, 1, "x"), at(0, 0, 0, 1, "x")}, kind: edits.Overlap},
		"backwards":              {before: "abc", list: list{at(0, 2, 0, 1, "x")}, kind: edits.Syntax},
		"no effect":              {before: "abc", list: list{at(0, 0, 0, 1, "a")}, kind: edits.NoChange},
		"hidden mark":            {before: "\ufeffab", list: list{at(0, 0, 0, 1, "x")}, want: "\ufeffxb"},
		"counted mark":           {before: "\ufeffab", list: list{at(0, 1, 0, 2, "x")}, opts: lsp.Options{CountMark: true}, want: "\ufeffxb"},
		"UTF-16 file":            {before: "\xff\xfea\x00b\x00", list: list{at(0, 1, 0, 2, "é")}, want: "\xff\xfea\x00\xe9\x00"},
		"named encoding":         {before: "\xe9a", list: list{at(0, 1, 0, 2, "ü")}, opts: lsp.Options{Encoding: latin1}, want: "\xe9\xfc"},
		"not in the encoding":    {before: "\xe9a", list: list{at(0, 1, 0, 2, "€")}, opts: lsp.Options{Encoding: latin1}, kind: edits.BadEncoding},
		"unknown encoding":       {before: "\xe9a", list: list{at(0, 1, 0, 2, "b")}, kind: edits.BadEncoding},
		"binary":                 {before: "a\x00", list: list{at(0, 0, 0, 1, "b")}, kind: edits.Binary},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{"a": c.before}
			plan, err := resolve(files, &c.opts, edit("a", c.list...))
			expect(t, files, plan, err, tree{"a": c.want}, c.kind)
		})
	}
}

func expect(t *testing.T, files tree, plan *edits.Plan, err error, want tree, kind edits.Kind) {
	t.Helper()
	_, refused := errors.AsType[*edits.Error](err)
	switch {
	case kind != "" && (!refused || !errors.Is(err, kind)):
		t.Fatalf("got %v, want a %s refusal", err, kind)
	case kind != "":
		return
	case err != nil:
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, files.after(plan)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestFileOperations(t *testing.T) {
	type steps = []lsp.DocumentChange
	var plain lsp.FileOptions
	overwrite := lsp.FileOptions{Overwrite: true, IgnoreIfExists: true}
	ignore := lsp.FileOptions{IgnoreIfExists: true, IgnoreIfNotExists: true}
	recursive := lsp.FileOptions{Recursive: true}
	create := func(name string, o lsp.FileOptions) lsp.DocumentChange {
		return lsp.DocumentChange{Kind: lsp.Create, URI: "file:///p/" + name, Options: o}
	}
	remove := func(name string, o lsp.FileOptions) lsp.DocumentChange {
		return lsp.DocumentChange{Kind: lsp.Delete, URI: "file:///p/" + name, Options: o}
	}
	rename := func(from, to string, o lsp.FileOptions) lsp.DocumentChange {
		return lsp.DocumentChange{Kind: lsp.Rename, OldURI: "file:///p/" + from, NewURI: "file:///p/" + to, Options: o}
	}
	insert := func(name string) lsp.DocumentChange { return edit(name, at(0, 0, 0, 0, "+")) }
	two, folder := tree{"a": "A", "b": "B"}, tree{"d/a": "A", "d/e/b": "B"}
	for name, c := range map[string]struct {
		before tree
		steps  steps
		want   tree
		kind   edits.Kind
	}{
		"create and fill":      {steps: steps{create("d/", plain), create("d/n", plain), insert("d/n")}, want: tree{"d/n": "+"}},
		"create over":          {before: two, steps: steps{create("a", plain)}, kind: edits.Exists},
		"create overwrites":    {before: two, steps: steps{create("a", overwrite)}, want: tree{"a": "", "b": "B"}},
		"create ignores":       {before: two, steps: steps{create("a", ignore), insert("a")}, want: tree{"a": "+A", "b": "B"}},
		"create below a file":  {steps: steps{create("n", plain), create("n/m", plain)}, kind: edits.NotRegular},
		"edit, rename, edit":   {before: two, steps: steps{insert("a"), rename("a", "c", plain), insert("c")}, want: tree{"c": "++A", "b": "B"}},
		"edit the old name":    {before: two, steps: steps{rename("a", "c", plain), insert("a")}, kind: edits.Missing},
		"rename over":          {before: two, steps: steps{rename("a", "b", plain)}, kind: edits.Exists},
		"rename overwrites":    {before: two, steps: steps{rename("a", "b", overwrite)}, want: tree{"b": "A"}},
		"rename ignores":       {before: two, steps: steps{rename("a", "b", ignore)}, kind: edits.NoChange},
		"rename nothing":       {steps: steps{rename("a", "b", plain)}, kind: edits.Missing},
		"swap":                 {before: two, steps: steps{rename("a", "t", plain), rename("b", "a", plain), rename("t", "b", plain)}, want: tree{"a": "B", "b": "A"}},
		"file becomes folder":  {before: two, steps: steps{rename("a", "a/mod", plain), create("a/n", plain)}, want: tree{"a/mod": "A", "a/n": "", "b": "B"}},
		"rename a folder":      {before: folder, steps: steps{insert("d/a"), create("d/n", plain), rename("d", "x", plain), insert("x/e/b")}, want: tree{"x/a": "+A", "x/e/b": "+B", "x/n": ""}},
		"folder into itself":   {before: folder, steps: steps{rename("d", "d/x", plain)}, kind: edits.BadPath},
		"delete a folder":      {before: folder, steps: steps{remove("d/e", recursive)}, want: tree{"d/a": "A"}},
		"folder is not empty":  {before: folder, steps: steps{remove("d", plain)}, kind: edits.NotRegular},
		"edit in a gone one":   {before: folder, steps: steps{remove("d", recursive), insert("d/a")}, kind: edits.Missing},
		"edit a folder":        {before: folder, steps: steps{insert("d")}, kind: edits.NotRegular},
		"delete the root":      {before: folder, steps: steps{remove("", recursive)}, kind: edits.NotRegular},
		"delete nothing":       {steps: steps{remove("a", plain)}, kind: edits.Missing},
		"delete ignores":       {before: two, steps: steps{remove("c", ignore), remove("a", ignore)}, want: tree{"b": "B"}},
		"edit through a link":  {before: tree{"a": "A", "l": "->a"}, steps: steps{insert("l"), insert("a")}, want: tree{"a": "++A", "l": "->a"}},
		"delete a link":        {before: tree{"a": "A", "l": "->a"}, steps: steps{remove("l", plain)}, want: tree{"a": "A"}},
		"link out of the root": {before: tree{"l": "->../a"}, steps: steps{insert("l")}, kind: edits.BadPath},
		"unknown kind":         {steps: steps{{Kind: "copy"}}, kind: edits.Syntax},
		"no steps":             {kind: edits.NoChange},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := resolve(c.before, nil, c.steps...)
			expect(t, c.before, plan, err, c.want, c.kind)
		})
	}
}

func TestURIs(t *testing.T) {
	for _, c := range []struct{ root, uri, want string }{
		{"/p", "file:///p/a%20b/%C3%A9%23%25.go", "a b/é#%.go"},
		{"/p", "file:///p/a b+é", "a b+é"},
		{"/p/", "file://localhost/p/a", "a"},
		{"/p", "FILE:/p/./a", "a"},
		{"/", "file:///a", "a"},
		{`C:\p`, "file:///c%3A/p/a", "a"},
		{`c:\p`, "file:///C:/P/d/a", "d/a"},
		{`\\host\share`, "file://host/share/a", "a"},
		{"/host/share", "file://host/share/a", ""},
		{`\\host\share`, "file:///host/share/a", ""},
		{"/p", "file:///p2/a", ""},
		{"/p", "file:///p/../a", ""},
		{"/p", "file:///p/%2E%2E%2Fa", ""},
		{"/p", "file:///p/d%5Ca", ""},
		{"/p", "file:///p/a%00", ""},
		{"/p", "file:///p/a#b", ""},
		{"/p", "file:///p/100%", ""},
		{"/p", "untitled:Untitled-1", ""},
		{"/p", "/p/a", ""},
		{"/p", "", ""},
	} {
		e := &lsp.WorkspaceEdit{DocumentChanges: []lsp.DocumentChange{{Kind: lsp.Create, URI: c.uri}}}
		t.Run(c.uri, func(t *testing.T) {
			var kind edits.Kind
			if c.want == "" {
				kind = edits.BadPath
			}
			plan, err := lsp.Resolve(tree{}.source(), e, []string{c.root}, nil)
			expect(t, nil, plan, err, tree{c.want: ""}, kind)
		})
	}
}

func TestAnEditOfAnotherVersionIsStale(t *testing.T) {
	files := tree{"a": "A"}
	o := &lsp.Options{Version: func(string) (int, bool) { return 7, true }}
	step := edit("a", at(0, 0, 0, 0, "+"))
	for version, kind := range map[int]edits.Kind{6: edits.Stale, 7: ""} {
		step.TextDocument.Version = &version
		plan, err := resolve(files, o, step)
		expect(t, files, plan, err, tree{"a": "+A"}, kind)
	}
}

func TestDocumentChangesWinOverChanges(t *testing.T) {
	files := tree{"a": "A"}
	plan, err := lsp.Resolve(files.source(), &lsp.WorkspaceEdit{
		Changes:         map[string][]lsp.TextEdit{"file:///p/a": {at(0, 0, 0, 0, "1")}},
		DocumentChanges: []lsp.DocumentChange{edit("a", at(0, 0, 0, 0, "2"))},
	}, []string{"/p"}, nil)
	expect(t, files, plan, err, tree{"a": "2A"}, "")
}

func TestIncompleteEditsAreNotDeletions(t *testing.T) {
	const span = `"range": {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 1}}`
	for _, fields := range []string{span, span + `, "snippet": {"kind": "snippet", "value": "$0"}`, `"newText": "x"`} {
		var e lsp.WorkspaceEdit
		if json.Unmarshal(fmt.Appendf(nil, `{"changes": {"file:///p/a": [{%s}]}}`, fields), &e) == nil {
			t.Errorf("accepted {%s}", fields)
		}
	}
}

func TestMisuseIsNoRefusal(t *testing.T) {
	src := tree{}.source()
	_, noSource := lsp.Resolve(nil, nil, []string{"/p"}, nil)
	_, noRoots := lsp.Resolve(src, nil, nil, nil)
	_, relative := lsp.Resolve(src, nil, []string{"p"}, nil)
	_, columns := lsp.Resolve(src, nil, []string{"/p"}, &lsp.Options{Columns: "utf-7"})
	for i, err := range []error{noSource, noRoots, relative, columns} {
		if _, refused := errors.AsType[*edits.Error](err); refused || err == nil {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}
