package stream_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

func gitMove(verb, from, to string) string {
	return "diff --git a/" + from + " b/" + to + "\nsimilarity index 100%\n" + verb + " from " + from + "\n" + verb + " to " + to + "\n"
}

func gitHunk(from, to, old, changed string) string {
	return "--- a/" + from + "\n+++ b/" + to + "\n@@ -1 +1 @@\n-" + old + "\n+" + changed + "\n"
}

func gitEdit(name, old, changed string) string {
	return "diff --git a/" + name + " b/" + name + "\n" + gitHunk(name, name, old, changed)
}

func logEntry(id, day, diff string) string {
	return "commit " + strings.Repeat(id, 40) + "\nAuthor: A <a@example.com>\nDate:   " + day + " 10:00:00 2026 +0000\n\n    A change\n\n" + diff + "\n"
}

// What Parse reorders or refuses, a stream must leave as Apply does.
func TestStreamAgreesWithApply(t *testing.T) {
	quoted := func(s string) string {
		text, _ := json.Marshal(s)
		return string(text)
	}
	update := envelope("*** Update File: a\n@@\n-a\n+A\n")
	tests := []struct {
		name, reply string
		want        files // nil if it is refused
	}{
		{"a copy", gitMove("copy", "a", "c") + gitHunk("a", "c", "a", "C"), files{"a": "a\n", "b": "b\n", "c": "C\n"}},
		{"a copy of a file that changes before it", gitEdit("a", "a", "A") + gitMove("copy", "a", "c"), nil},
		{"a swap", gitMove("rename", "a", "b") + gitHunk("a", "b", "a", "A") + gitMove("rename", "b", "a"), files{"a": "b\n", "b": "A\n"}},
		{"a chain", gitMove("rename", "a", "b") + gitMove("rename", "b", "c"), files{"b": "a\n", "c": "b\n"}},
		{"commits newest first", logEntry("2", "Tue Jan 6", gitEdit("a", "a", "new")) + logEntry("1", "Mon Jan 5", gitEdit("a", "old", "a")), nil},
		{"a call in progress", `{"type": "apply_patch_call", "operation": {"type": "delete_file", "path": "a"}, "status": "in_progress"}`, nil},
		{"a repeated key after the list", `{"path": "a", "edits": [{"old_text": "a", "new_text": "A"}], "path": "b"}`, nil},
		{"a bad item in a list", `[{"path": "a", "old_text": "a", "new_text": "A"}, {"path": "b", "old_text": "b", "new_text": "B", "dryRun": true}]`, nil},
		{"reasoning", "<think>\n" + block("b", "b", "draft") + "</think>\n" + update, files{"a": "A\n", "b": "b\n"}},
		{"the arguments of apply_patch", `{"input": ` + quoted(update) + "}", files{"a": "A\n", "b": "b\n"}},
		{"with an unknown key", `{"input": ` + quoted(update) + `, "dryRun": true}`, nil},
	}
	eachSetting(t, func(t *testing.T, s setting) {
		for _, tt := range tests {
			t.Run(tt.name, func(t *testing.T) {
				before := files{"a": "a\n", "b": "b\n"}
				r := s.start(t, before, fsguard.Options{})
				_, _ = r.ReadFrom(strings.NewReader(tt.reply)) // Finish returns the same error
				_, err := r.Finish()
				switch {
				case tt.want != nil:
					must(t, err)
					r.wantFiles(tt.want)
				case err != nil:
					r.wantFiles(before)
				default:
					applied := s.tree(t, before, fsguard.Options{})
					list, err := patch.Parse(tt.reply, nil)
					must(t, err)
					_, err = applied.root.Apply(t.Context(), list, nil)
					must(t, err)
					r.wantFiles(applied.files())
				}
			})
		}
	})
}

// The hunk would fit the file that the refused move left in its place.
func TestEditAfterARefusedMove(t *testing.T) {
	before := files{"a": "x\n", "b": "x\n"}
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, before, fsguard.Options{})
		r.respond(envelope("*** Update File: a\n*** Move to: b\n*** Update File: b\n@@\n-x\n+y\n"))
		r.wantVerdicts("exists exists")
		same(t, "follows", r.Pending()[1].Follows, true)
		r.wantFiles(before)
	})
}

func TestGrowthLimitStartsAnewWithEachResponse(t *testing.T) {
	grows := func(letter string) string {
		return `{"path": "f", "old_string": "` + letter + `", "new_string": "0123456789", "replace_all": true}` + "\n"
	}
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.tree(t, files{"f": "a a b b\n"}, fsguard.Options{})
		r.open(t.Context(), stream.Options{Staged: s.staged, Edits: edits.Options{MaxGrowth: 20}})
		r.respond(grows("a") + grows("b"))
		r.respond(grows("b"))
		r.wantVerdicts("ok too_large ok")
		r.finish()
	})
}

func TestReadingStopsAtTheLimitAfterASyntaxError(t *testing.T) {
	r := setting{}.tree(t, nil, fsguard.Options{}).open(t.Context(), stream.Options{Patch: patch.Options{MaxBytes: 1000}})
	_, err := r.ReadFrom(io.MultiReader(strings.NewReader("f\n<<<<<<< SEARCH\n3\n>>>>>>> REPLACE\n"), endless{}))
	must(t, err)
	r.wantPending("syntax")
}
