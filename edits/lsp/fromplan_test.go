package lsp_test

import (
	"encoding/json"
	"flag"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/lsp"
)

var rounds = flag.Int("rounds", 3000, "how many plans the round trip tries")

func file(name, data string) edits.File {
	return edits.File{Path: name, Exists: true, Mode: 0o644, Data: data}
}

func planOf(t *testing.T, changes ...edits.Change) *edits.Plan {
	t.Helper()
	plan, err := edits.NewPlan(changes...)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestFromPlanJSON(t *testing.T) {
	plan := planOf(t,
		edits.Change{Before: edits.File{Path: "old/n"}, After: file("old/n", "")},
		edits.Change{Before: file("a#", "x\r\n"), After: file("b", "x!\r\n")},
		edits.Change{Before: file("old", "\x00"), After: edits.File{Path: "old"}})
	e, err := lsp.FromPlan(plan, `C:\p`, &lsp.Options{Version: func(name string) (int, bool) { return 3, name == "a#" }})
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"documentChanges":[{"kind":"delete","uri":"file:///C:/p/old"},` +
		`{"textDocument":{"uri":"file:///C:/p/a%23","version":3},` +
		`"edits":[{"range":{"start":{"line":0,"character":1},"end":{"line":0,"character":1}},"newText":"!"}]},` +
		`{"kind":"rename","oldUri":"file:///C:/p/a%23","newUri":"file:///C:/p/b"},{"kind":"create","uri":"file:///C:/p/old/n"}]}`
	if got, _ := json.Marshal(e); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFromPlanNamesWhatItCannotSay(t *testing.T) {
	withMode := func(f edits.File, mode fs.FileMode) edits.File { f.Mode = mode; return f }
	none := edits.File{Path: "a"}
	for _, c := range []struct {
		before, after edits.File
		textOnly      bool
		want          string
	}{
		{file("a", "x"), withMode(file("a", "x"), 0o755), false, "mode"},
		{none, withMode(file("a", "x"), 0o755), false, "mode"},
		{withMode(file("a", "x"), fs.ModeSymlink), withMode(file("a", "y"), fs.ModeSymlink), false, "link"},
		{file("a", "x"), file("a", "\x00"), false, "binary"},
		{file("a", "\xe9"), file("a", "\xe9x"), false, "encoding"},
		{file("a", "\ufeffx"), file("a", "x"), false, "byte order mark"},
		{file("a", "\ufeffx"), file("a", "\xff\xfex\x00"), false, "encoding"},
		{none, file("a", "\xff\xfex\x00"), false, "encoding"},
		{file("a", "x\r\n"), file("a", "x\n"), false, "line ending"},
		{file("a", "x"), none, true, "documentChanges"},
	} {
		_, err := lsp.FromPlan(planOf(t, edits.Change{Before: c.before, After: c.after}), "/p", &lsp.Options{TextOnly: c.textOnly})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), "lsp: a: ") {
			t.Errorf("%+v to %+v: got %v, want an error about the %s", c.before, c.after, err, c.want)
		}
	}
}

// TestRoundTrip has each edit applied twice: by Resolve, and by an editor that
// shares no code with it.
func TestRoundTrip(t *testing.T) {
	for seed := range uint64(*rounds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		opts := &lsp.Options{Columns: pick(rng, lsp.UTF16, lsp.UTF8, lsp.UTF32), TextOnly: rng.IntN(4) == 0}
		before, after := randomVersions(rng)
		save := pick(rng, func(s string) string { return s }, func(s string) string { return "\ufeff" + s }, inUTF16)
		if before == after || strings.Count(before, "\r") > 0 && !strings.Contains(after, "\r") {
			continue
		}
		name := pick(rng, "a", "d/é #?%.txt")
		files := tree{name: save(before), "gone": "x"}
		changes := []edits.Change{{Before: file(name, save(before)), After: file(name, save(after))}}
		if !opts.TextOnly {
			changes[0].After.Path = pick(rng, name, "moved/x")
			changes = append(changes, edits.Change{Before: file("gone", "x"), After: edits.File{Path: "gone"}},
				edits.Change{Before: edits.File{Path: "new"}, After: file("new", after)})
		}
		plan, root := planOf(t, changes...), pick(rng, "/my project", `C:\p`, `\\host\share`)
		sent, err := lsp.FromPlan(plan, root, opts)
		if err != nil {
			t.Fatalf("seed %d: %q to %q: %v", seed, before, after, err)
		}
		var received lsp.WorkspaceEdit
		wire, _ := json.Marshal(sent)
		if err := json.Unmarshal(wire, &received); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got := applyAsEditor(before, firstTextEdits(received), opts.Columns); got != after {
			t.Fatalf("seed %d: an editor makes %q of %q, not %q, with %s", seed, got, before, after, wire)
		}
		again, err := lsp.Resolve(files.source(), &received, []string{root}, opts)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if diff := cmp.Diff(files.after(plan), files.after(again)); diff != "" || len(again.Changes()) != len(changes) {
			t.Fatalf("seed %d: %d changes (-want +got)\n%s", seed, len(again.Changes()), diff)
		}
	}
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func inUTF16(text string) string {
	data, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	if text == "" {
		return "\xfe\xff"
	}
	return data
}

// randomVersions returns a text and an edited one, with one kind of line ending
// or with all.
func randomVersions(rng *rand.Rand) (before, after string) {
	endings := pick(rng, []string{"\n"}, []string{"\r\n"}, []string{"\r"}, []string{"\n", "\r\n", "\r"})
	piece := func() string {
		return pick(rng, "a", "b", "é", "è", "世", "𐐀", "𐐁", pick(rng, endings...), pick(rng, endings...))
	}
	if len(endings) > 1 {
		before, after = "\n.\r.", "\n.\r."
	}
	for range rng.IntN(30) {
		same := piece()
		before += pick(rng, same, same, same, same, "")
		after += pick(rng, same, same, same, same, piece())
	}
	return before, after
}

func firstTextEdits(e lsp.WorkspaceEdit) []lsp.TextEdit {
	for _, list := range e.Changes {
		return list
	}
	i := slices.IndexFunc(e.DocumentChanges, func(c lsp.DocumentChange) bool { return c.TextDocument != nil })
	return e.DocumentChanges[i].Edits
}

var lineEnding = regexp.MustCompile(`\r\n|\r|\n`)

func applyAsEditor(text string, list []lsp.TextEdit, columns lsp.Columns) string {
	starts := []int{0}
	for _, ending := range lineEnding.FindAllStringIndex(text, -1) {
		starts = append(starts, ending[1])
	}
	lines := lineEnding.Split(text, -1)
	offset := func(p lsp.Position) int {
		line := lines[p.Line]
		switch columns {
		case lsp.UTF16:
			line = string(utf16.Decode(utf16.Encode([]rune(line))[:p.Character]))
		case lsp.UTF32:
			line = string([]rune(line)[:p.Character])
		default:
			line = line[:p.Character]
		}
		return starts[p.Line] + len(line)
	}
	for _, e := range slices.Backward(list) {
		text = text[:offset(e.Range.Start)] + e.NewText + text[offset(e.Range.End):]
	}
	return text
}
