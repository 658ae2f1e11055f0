package fsguard_test

import (
	"fmt"
	"go/build"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

func change(name, before, after string) edits.Change {
	return edits.Change{
		Before: edits.File{Path: name, Exists: before != "", Data: before},
		After:  edits.File{Path: name, Exists: after != "", Data: after},
	}
}

func TestSyntaxChecks(t *testing.T) {
	utf16 := change("a.json", "\xff\xfe1\x00", "\xff\xfe[\x00")
	utf16.Encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	for name, c := range map[string]struct {
		edits.Change
		want string
	}{
		"good Go":               {change("a.go", "package a", "package b"), ""},
		"broken Go":             {change("a.go", "package a", "package a\n//line x:90\nvar = 1\n"), "3 | var = 1"},
		"Go that ends":          {change("a.go", "package a", "package a\nfunc f() {\n"), "2 | func f() {"},
		"broken before":         {change("a.go", "package", "pack"), ""},
		"new":                   {change("a.go", "", "pack"), ""},
		"deleted":               {change("a.json", "1", ""), ""},
		"another language":      {change("a.txt", "1", "["), ""},
		"broken JSON":           {change("a.JSON", "[1]", "[\n1,\n]\n"), "3 | ]"},
		"with a mark":           {change("a.json", "\uFEFF1", "\uFEFF["), "1 | ["},
		"with comments":         {change("a.json", "// c\n1", "// c\n2"), ""},
		"broken, with comments": {change("a.json", "// c\n[1]", "// c\n[1 2]"), "2 | [1 2]"},
		"a first comment":       {change("web/tsconfig.app.json", "{}", "{/* c */\"a\": \"//\", // d\n}"), ""},
		"an editor's file":      {change(".vscode/tasks.json", "[]", "[1,] // c"), ""},
		"an illegal comment":    {change("package.json", "{}", "{} // c"), "line 1"},
		"an open comment":       {change("a.jsonc", "{}", "{}\n/* c"), "line 2"},
		"a lone comma":          {change("a.jsonc", "[]", "[,]"), "line 1"},
		"a notebook":            {change("a.ipynb", "{}", "{"), "line 1"},
		"too deep":              {change("a.json", "1", strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)), ""},
		"a long line":           {change("a.json", "1", "["+strings.Repeat("1,", 9999)+"oops]"), "1,oops]"},
		"UTF-16":                {utf16, "1 | ["},
	} {
		var got string
		for _, check := range fsguard.DefaultChecks() {
			if err := check(c.Change); err != nil {
				got += err.Error()
			}
		}
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// inPlaceOfCode reports whether text raises an alarm when it replaces code.
func inPlaceOfCode(text string) bool {
	return fsguard.CheckPlaceholders(change("f", "start()\nx := 1\nx++\nend()\n", "start()\n"+text+"\nend()\n")) != nil
}

func TestPlaceholders(t *testing.T) {
	for _, line := range []string{
		"\t// ... rest of the code unchanged ...", "// ... existing code ...", "# ... existing code ...", "// rest of code",
		"/* Rest of the function remains the same */", "<!-- ... rest of the template ... -->", "{/* ... other props ... */}",
		"// … (previous methods unchanged)", "-- rest of the file stays as is", "# [Existing implementation here]",
		"// ... keep existing code (imports and types)", "// remaining cases omitted for brevity", "// ... (unchanged)",
		"func f() { /* ... same as before ... */ }", "... rest of the file ...", "// Other methods remain unchanged.",
		"# (rest of your code goes here)", "// ...existing code...", "// Everything else stays the same", " * ... existing methods ...",
		"// ... rest of handleRequest ...", "// The rest of the class is unchanged\r", "; ... remaining rules ...", "# ... (code omitted)",
		"// Previous code remains the same...", "// (rest of the file)", "// rest of the function", "// ... other imports",
		"# (...rest of the steps)", "# (...no changes in this part)", "// [remaining endpoints]", "// Rest of your setup logic",
		"// ... (keep the existing parser and its two helpers)", "// ... (previous validation, up to the loop)", "// lines 10-40 unchanged",
		"// (120 lines omitted)", "/* ... more cases ... */", "REM ... rest of the script ...", "// keep everything else as is",
		"(rest of the code ...)", "[existing code here]", "<rest of file>", "...existing code...", "Rest of the file remains unchanged.",
	} {
		if !inPlaceOfCode(line) {
			t.Errorf("no alarm for %q", line)
		}
	}
	for _, line := range []string{
		"// The rest is doubled below.", "// ...", "// Existing code relies on this order.", `log("// ... existing code ...")`,
		"// Leave the rest of the buffer unchanged.", "f(a, ...rest)", "...rest", "// unchanged", "# TODO: other cases", "x-- // same as before",
		"// If the file is unchanged, skip it...", "#include <rest_of_code.h>",
		"[...existing, item]", "{ ...unchanged }", "(rest lines)", "[...rest]", "...", "return (existing or other)", "// (no more lines)",
		"// This flag has no effect on the\n// rest of the code below.", "// ... and then the other half is sorted.",
	} {
		if inPlaceOfCode(line) {
			t.Errorf("an alarm for %q", line)
		}
	}
}

func TestPlaceholderMustReplaceCode(t *testing.T) {
	const mark = "// ... existing code ...\n"
	for name, c := range map[string]struct {
		before, after string
		alarm         bool
	}{
		"only added":           {"a()\nb()\n", "a()\n" + mark + "b()\n", false},
		"in a new file":        {"", mark, false},
		"there already":        {"a()\n" + mark + "b()\n", "c()\n\t" + mark + "d()\n", false},
		"in place of comment":  {"a()\n// old\nb()\n", "a()\n" + mark + "b()\n", false},
		"after a mark":         {"\uFEFFa()\n", "\uFEFF" + mark, true},
		"lines that end in CR": {"a()\rb()\rc()\r", "a()\r// ... existing code ...\rc()\r", true},
		"dots for much code":   {"a()\nb()\nc()\nd()\ne()\n", "a()\n// ...\n", true},
		"a stub's body":        {"def a():\n b()\n c()\n d()\n e()\n", "def a():\n ...\n", false},
		"dots in a comment":    {"a()\nb()\nc()\nd()\ne()\n", "a()\n// f(1)\n// ...\n", false},
		"past a matching line": {"a()\n\nb()\nc()\n", "a()\n" + mark + "\n", true},
	} {
		if err := fsguard.CheckPlaceholders(change("f", c.before, c.after)); (err != nil) != c.alarm {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPlaceholdersInExamples(t *testing.T) {
	for _, c := range []struct {
		name, frame string
		alarm       bool
	}{
		{"a.md", "```go\n%s\n```\n", false},
		{"a.md", "1. Step\n   ~~~\n%s\n   ~~~\n", false},
		{"a.md", "````md\n```\n%s\n````\n", false},
		{"a.md", "Text:\n\n    %s\n", false},
		{"a.rst", "::\n\n  %s\n", false},
		{"a.py", "'''\n```\n%s\n```\n'''\n", false},
		{"a.md", "```\na\n```\n%s\n```\nb\n```\n", true},
		{"a.md", "```a```\n%s\n```b```\n", true},
		{"a.py", "```\n%s\n", true},
	} {
		err := fsguard.CheckPlaceholders(change(c.name, fmt.Sprintf(c.frame, "x()"), fmt.Sprintf(c.frame, "<!-- ... existing code ... -->")))
		if (err != nil) != c.alarm {
			t.Errorf("%s, %q: got %v", c.name, c.frame, err)
		}
	}
}

// The check looks at a plan's spans first, and those may start and end within a line.
func TestPlaceholdersInNotebooks(t *testing.T) {
	cell := func(kind, source, outputs string) string {
		return `{"cells": [{"cell_type": "` + kind + `", "outputs": [` + outputs + `], "source": ` + source + "}]}\n"
	}
	const code, elided = `["a = 1\n", "b = 2\n", "c = 3"]`, `["# ... existing code ...\n", "c = 4"]`
	const output = `{"text": [` + "\n" + `"x = 1"]}`
	for _, c := range []struct {
		name, before, after string
		refused             bool
	}{
		{"lines", cell("code", code, ""), cell("code", elided, ""), true},
		{"one string", "\uFEFF" + cell("code", code, ""), "\uFEFF" + cell("code", `"# ... existing code ...\nc = 4"`, ""), true},
		{"prose", cell("markdown", code, ""), cell("markdown", elided, ""), false},
		{"only outputs go", cell("code", `["c = 4"]`, output), cell("code", elided, ""), false},
		{"a repair", "{", cell("code", elided, ""), false},
	} {
		if err := fsguard.CheckPlaceholders(change("n.ipynb", c.before, c.after)); (err != nil) != c.refused {
			t.Errorf("%s: got %v, want refused = %t", c.name, err, c.refused)
		}
	}
}

func TestPlaceholderWithinSpans(t *testing.T) {
	plan, err := edits.NewPlan(change("f", "a()\n// ... old words ...\nb()\nc()\n", "a()\n// ... existing code ...\nc()\n"))
	if err != nil {
		t.Fatal(err)
	}
	if fsguard.CheckPlaceholders(plan.Changes()[0]) == nil {
		t.Error("no alarm")
	}
}

// People's comments are no placeholders, even where they replace code.
func TestCommentsOfGOROOT(t *testing.T) {
	if testing.Short() {
		t.Skip("reads all of GOROOT")
	}
	t.Parallel()
	goroot := os.DirFS(build.Default.GOROOT)
	lines, alarms := 0, 0
	err := fs.WalkDir(goroot, "src", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || !strings.HasSuffix(name, ".go") {
			return err
		}
		src, err := fs.ReadFile(goroot, name)
		text := comments(src)
		lines += strings.Count(text, "\n")
		if inPlaceOfCode(text) {
			for line := range strings.Lines(text) {
				if inPlaceOfCode(line) {
					alarms++
					t.Logf("%s: %s", name, strings.TrimSpace(line))
				}
			}
		}
		return err
	})
	// Releases of Go differ, so a stray line in a later one is no failure.
	t.Logf("%d alarms in %d lines", alarms, lines)
	if err != nil || lines < 100_000 || alarms > lines/100_000 {
		t.Errorf("too many alarms or too few lines; error: %v", err)
	}
}

func comments(src []byte) string {
	var all strings.Builder
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	for {
		switch _, tok, text := s.Scan(); tok {
		case token.EOF:
			return all.String()
		case token.COMMENT:
			all.WriteString(text + "\n")
		}
	}
}
