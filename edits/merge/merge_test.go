package merge_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/merge"
)

// lines makes a line of each word.
func lines(s string) string { return strings.ReplaceAll(s, " ", "\n") + "\n" }

func crlf(s string) string { return strings.ReplaceAll(lines(s), "\n", "\r\n") }

func cr(s string) string { return strings.ReplaceAll(lines(s), "\n", "\r") }

func utf16(order unicode.Endianness, s string) string {
	data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
	return data
}

func TestText(t *testing.T) {
	const conflict = "<conflict>"
	little := func(s string) string { return utf16(unicode.LittleEndian, crlf(s)) }
	big := func(s string) string { return utf16(unicode.BigEndian, lines(s)) }
	for name, c := range map[string][4]string{
		"apart":                    {lines("a b c"), lines("A b c"), lines("a b C"), lines("A b C")},
		"neighbours":               {lines("a b"), lines("A b"), lines("a B"), lines("A B")},
		"inserted by a deletion":   {lines("a b c"), lines("a c"), lines("a b x c"), lines("a x c")},
		"the same change":          {lines("a b c d"), lines("A b c d"), lines("A b c D"), lines("A b c D")},
		"the same line":            {lines("a b"), lines("x b"), lines("y b"), conflict},
		"inserted at one place":    {lines("a b"), lines("a x b"), lines("a y b"), conflict},
		"inserted in a deletion":   {lines("a b c d"), lines("a d"), lines("a b x c d"), conflict},
		"a line would double":      {lines("a b"), lines("A x b"), lines("a x b"), conflict},
		"which of the repeats":     {lines("a a a b"), lines("a a b"), lines("a x a a b"), conflict},
		"a swap, read two ways":    {lines("0 2 e 1"), lines("2 0 e 1"), lines("0 2 0 e"), conflict},
		"both fill an empty file":  {"", "x", "y", conflict},
		"one empties it":           {lines("a"), "", lines("a"), ""},
		"no final newline":         {"a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"},
		"a final newline is added": {"a\nb", "a\nb\n", "a\nB", "a\nB\n"},
		"lines would run together": {lines("a b"), "a\nB", lines("a b c"), conflict},
		"CRLF":                     {crlf("a b"), crlf("A b"), crlf("a B"), crlf("A B")},
		"CR":                       {cr("a b"), cr("A b"), cr("a B"), cr("A B")},
		"mixed endings":            {"a\r\nb\nc\r\n", "A\r\nb\nc\r\n", "a\r\nb\nC\n", "A\r\nb\nC\n"},
		"saved as CRLF":            {lines("a b"), crlf("A b"), lines("a B"), crlf("A B")},
		"saved with a mark":        {lines("a b"), "\ufeff" + lines("a b"), lines("A b"), "\ufeff" + lines("A b")},
		"saved as UTF-16":          {lines("a b"), little("a b"), lines("a é"), little("a é")},
		"UTF-16 with a byte of LF": {big("ਊ b"), big("ਊਊ b"), big("ਊ 😀"), big("ਊਊ 😀")},
		"Latin-1":                  {lines("\xe9 b"), lines("\xe9\xe9 b"), lines("\xe9 B"), lines("\xe9\xe9 B")},
		"Latin-1 into UTF-16":      {lines("a b"), little("a b"), lines("a \xe9"), conflict},
		"binary on one side":       {"\x00a", "\x00a", "\x00b", "\x00b"},
		"binary on both":           {lines("\x00 a b c"), lines("\x00 A b c"), lines("\x00 a b C"), conflict},
	} {
		for _, sides := range [][2]string{{c[1], c[2]}, {c[2], c[1]}} {
			got, err := merge.Text(c[0], sides[0], sides[1])
			if errors.Is(err, edits.Stale) {
				got = conflict
			}
			if got != c[3] {
				t.Errorf("%s: got %q, want %q", name, got, c[3])
			}
		}
	}
}

func TestConflictsHaveTheirLines(t *testing.T) {
	_, err := merge.Text(crlf("a b c d e"), crlf("0 1 a x c d"), crlf("a y z c d E"))
	want := &merge.ConflictError{Conflicts: []merge.Conflict{
		{Base: merge.Lines{Start: 2, Text: "b\n"}, Ours: merge.Lines{Start: 4, Text: "x\n"}, Theirs: merge.Lines{Start: 2, Text: "y\nz\n"}},
		{Base: merge.Lines{Start: 5, Text: "e\n"}, Ours: merge.Lines{Start: 7}, Theirs: merge.Lines{Start: 6, Text: "E\n"}},
	}}
	got, _ := errors.AsType[*merge.ConflictError](err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

type tree map[string]string

func (t tree) source() edits.Source {
	fsys := fstest.MapFS{}
	for name, data := range t {
		fsys[name] = &fstest.MapFile{Data: []byte(data), Mode: 0o644}
		if text, ok := strings.CutPrefix(data, "->"); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(text), Mode: fs.ModeSymlink | 0o777}
		}
	}
	return edits.FS(fsys)
}

func TestPlan(t *testing.T) {
	start := tree{"f": lines("a b c"), "d/x": "x"}
	replace := edits.Replace{Path: "f", Old: "a", New: "A"}
	move := edits.Rename{From: "f", To: "g"}
	for name, c := range map[string]struct {
		list []edits.Edit
		now  tree
		want string
	}{
		"unchanged":         {[]edits.Edit{replace}, start, "f a,b,c, > f A,b,c,"},
		"changed elsewhere": {[]edits.Edit{replace}, tree{"f": lines("a b C")}, "f a,b,C, > f A,b,C,"},
		"changed there":     {[]edits.Edit{replace}, tree{"f": lines("x b c")}, "stale"},
		"done already":      {[]edits.Edit{replace}, tree{"f": lines("A b c")}, "no_change"},
		"gone":              {[]edits.Edit{replace}, tree{}, "stale"},
		"a folder now":      {[]edits.Edit{replace}, tree{"f/x": ""}, "stale"},
		"a link now":        {[]edits.Edit{replace}, tree{"f": "->g", "g": lines("a b c")}, "stale"},
		"behind a link now": {[]edits.Edit{edits.Delete{Path: "d/x"}}, tree{"d": "->e", "e/x": "x"}, "stale"},
		"moved with edits":  {[]edits.Edit{replace, move}, tree{"f": lines("a b C")}, "f a,b,C, > g A,b,C,"},
		"moved already":     {[]edits.Edit{move}, tree{"g": lines("a b c")}, "no_change"},
		"the target taken":  {[]edits.Edit{move}, tree{"f": lines("a b c"), "g": "mine"}, "stale"},
		"deleted, changed":  {[]edits.Edit{edits.Delete{Path: "f"}}, tree{"f": lines("a b c d")}, "stale"},
		"deleted already":   {[]edits.Edit{edits.Delete{Path: "f"}}, tree{}, "no_change"},
		"created too":       {[]edits.Edit{edits.Replace{Path: "n", New: "n"}}, tree{"n": "mine"}, "stale"},
		"file for a folder": {[]edits.Edit{edits.Delete{Path: "f"}, edits.Replace{Path: "f/n", New: "n"}}, start, "f a,b,c, > f f/n  > f/n n"},
	} {
		held, err := edits.Resolve(start.source(), c.list, nil)
		if err != nil {
			t.Fatal(name, err)
		}
		plan, err := merge.Plan(held, c.now.source())
		var got string
		if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
			got = string(refusal.Kind)
		}
		for _, c := range plan.Changes() {
			got += strings.ReplaceAll(fmt.Sprint(c.Before.Path, " ", c.Before.Data, " > ", c.After.Path, " ", c.After.Data), "\n", ",")
		}
		if got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestRefusalIsSmallAndPlain(t *testing.T) {
	version := func(mark string) string {
		var b strings.Builder
		for i := range 500 {
			if i%50 == 0 {
				fmt.Fprintln(&b, "kept", i)
			}
			fmt.Fprintln(&b, mark, i, strings.Repeat("\x1b", 300))
		}
		return b.String()
	}
	name := strings.Repeat("n", 250)
	file := func(mark string) edits.File { return edits.File{Path: name, Exists: true, Data: version(mark)} }
	held, err := edits.NewPlan(edits.Change{Before: file("base"), After: file("planned")})
	if err != nil {
		t.Fatal(err)
	}
	_, err = merge.Plan(held, tree{name: version("mine")}.source())
	refusal, ok := errors.AsType[*edits.Refusal](err)
	if !ok || len(refusal.Message) > 1800 || refusal.Line != 2 || strings.Contains(refusal.Message, "\x1b") {
		t.Fatalf("got %q", err)
	}
	for _, word := range []string{"|mine 0", "|base 0", "|planned 0", "7 more conflicts"} {
		if !strings.Contains(refusal.Message, word) {
			t.Errorf("%s\nlacks %q", refusal.Message, word)
		}
	}
}
