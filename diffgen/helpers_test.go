package diffgen_test

import (
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func file(path, data string) edits.File {
	return edits.File{Path: path, Exists: true, Mode: 0o644, Data: data}
}

func withMode(f edits.File, mode fs.FileMode) edits.File {
	f.Mode = mode
	return f
}

func link(path, target string) edits.File { return withMode(file(path, target), fs.ModeSymlink|0o777) }

func change(before, after edits.File) edits.Change { return edits.Change{Before: before, After: after} }

func edit(before, after string) edits.Change { return change(file("f", before), file("f", after)) }

func create(f edits.File) edits.Change { return change(edits.File{Path: f.Path}, f) }

func remove(f edits.File) edits.Change { return change(f, edits.File{Path: f.Path}) }

func planOf(t *testing.T, changes ...edits.Change) *edits.Plan {
	t.Helper()
	plan, err := edits.NewPlan(changes...)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomPieces returns what a file is made of: one kind of line ending or a
// mixture, and text that looks like a diff's own syntax.
func randomPieces(r *rand.Rand) []string {
	pieces := []string{"a", "b", "word ", "é", "\t", "--- a/f", "+++ ", "@@ -1 +1 @@", `\ No newline`, "diff --git "}
	for range 6 {
		pieces = append(pieces, "\n")
	}
	switch r.IntN(6) {
	case 0:
		return append(pieces[:10], "\r\n", "\r\n", "\r\n", "\r\n")
	case 1:
		return append(pieces[:10], "\r", "\r", "\r", "\r")
	case 2:
		return append(pieces, "\r\n", "\r", "\uFEFF", "\xFF", "\x1b[2J", "\u202E", "\u0085")
	case 3:
		return append(pieces, "\x00")
	}
	return pieces
}

func randomText(r *rand.Rand, pieces []string, most int) string {
	var b strings.Builder
	for range r.IntN(most + 1) {
		b.WriteString(pick(r, pieces...))
	}
	return b.String()
}

// randomEdit changes a file, with spans that start and end at any byte, may
// touch, and may cover bytes that stay.
func randomEdit(r *rand.Rand, path string) edits.Change {
	pieces := randomPieces(r)
	for {
		before := pick(r, "", "", "", "\uFEFF") + randomText(r, pieces, 1<<r.IntN(9))
		var after string
		var spans []edits.Span
		done := 0
		for range 1 + r.IntN(6) {
			start := min(done+r.IntN(1<<r.IntN(9)), len(before))
			end := min(start+r.IntN(1<<r.IntN(7)), len(before))
			after += before[done:start]
			text := randomText(r, pieces, 3) + pick(r, "", before[start:end]) + randomText(r, pieces, 1)
			spans = append(spans, edits.Span{OldStart: start, OldEnd: end, NewStart: len(after), NewEnd: len(after) + len(text)})
			after, done = after+text, end
		}
		if after += before[done:]; after != before {
			return edits.Change{Before: file(path, before), After: file(path, after), Spans: spans}
		}
	}
}
