package stream_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

func TestVerdicts(t *testing.T) {
	const (
		cutWithSeq = `{"path": "./f", "seq": 2, "oldStart": ` + "\n"
		cutNoSeq   = `{"path": "f", "oldStart": ` + "\n"
		noDivider  = "f\n<<<<<<< SEARCH\n3\n>>>>>>> REPLACE\n"
	)
	growBlock, fourBlock := block("f", "2", "2a\n2b"), block("f", "4", "four")
	onG := frame(2, "g", "g\n", 1, "g", "G")
	tests := []struct {
		name              string
		responses         []string
		verdicts, pending string
		landed            files // what a live stream leaves, and a staged one if nothing is pending
	}{
		{"one base", []string{grow + four}, "ok ok", "", files{"f": both}},
		{"the newer version", []string{grow + frame(2, "f", grown, 5, "4", "four")}, "ok ok", "", files{"f": both}},
		{"a new file", []string{frame(1, "d/n", "", 1, "", "x")}, "ok", "", files{"d/n": "x\n"}},
		{"no last newline", []string{strings.TrimSpace(grow)}, "ok", "", files{"f": grown}},
		{"repeats", []string{grow + grow, grow + four}, "ok ok", "", files{"f": both}},
		{"an idle frame", []string{frame(0, "f", five, 1, "1", "1") + grow}, "ok ok", "", files{"f": grown}},
		{"stale", []string{frame(1, "f", "other", 2, "2", "x")}, "stale", "stale", nil},
		{"overlap", []string{grow + frame(2, "f", five, 2, "2 3", "x")}, "ok overlap", "overlap", files{"f": grown}},
		{"out of scope", []string{frame(1, ".git/x", "", 1, "", "x") + grow}, "denied ok", "denied", files{"f": grown}},

		{"corrected at once", []string{grow + astray + four}, "ok mismatch ok", "", files{"f": both}},
		{"corrected later", []string{grow + astray, strings.Replace(four, `"f"`, `"./f"`, 1)}, "ok mismatch ok", "", files{"f": both}},
		{"a refused frame repeated", []string{astray + astray + grow + four + astray}, "mismatch ok ok", "", files{"f": both}},
		{"repeated in another response", []string{astray, astray}, "mismatch mismatch", "mismatch", nil},
		{"another seq is no answer", []string{astray, grow}, "mismatch ok", "mismatch", files{"f": grown}},
		{"another path is no answer", []string{astray, onG}, "mismatch ok", "mismatch", files{"g": "G\n"}},
		{"a bad path is answered by another", []string{frame(1, "../f", five, 2, "2", "x"), grow}, "path ok", "", files{"f": grown}},
		{"but not in the same response", []string{frame(1, "ff", five, 2, "2", "x") + grow}, "missing ok", "missing", files{"f": grown}},
		{"missing is not answered by an unrelated frame", []string{frame(1, "ff", five, 2, "2", "x"), frame(1, "g", "g\n", 1, "g", "G")}, "missing ok", "missing", files{"g": "G\n"}},
		{"nor by an unrelated block", []string{block("ff", "2", "x"), block("g", "g", "G")}, "missing ok", "missing", files{"g": "G\n"}},
		{"but by the same text", []string{block("ff", "2", "2a\n2b"), growBlock}, "missing ok", "", files{"f": grown}},
		{"or the same file name", []string{block("src/f", "two", "x"), growBlock}, "missing ok", "", files{"f": grown}},
		{"missing, then created", []string{frame(1, "n", five, 1, "", "x") + frame(1, "n", "", 1, "", "x")}, "missing ok", "", files{"n": "x\n"}},

		{"malformed with a seq", []string{grow + cutWithSeq + four}, "ok syntax ok", "", files{"f": both}},
		{"malformed with none", []string{grow + cutNoSeq + four}, "ok syntax ok", "syntax", files{"f": both}},
		{"and answered", []string{grow + cutNoSeq, four}, "ok syntax ok", "", files{"f": both}},
		{"one frame answers one", []string{cutNoSeq + grow + astray, four}, "syntax ok mismatch ok", "syntax", files{"f": both}},
		{"an answer with no edit", []string{grow + astray, "Sorry.\n"}, "ok mismatch syntax", "mismatch syntax", files{"f": grown}},
		{"is replaced by the next", []string{grow + astray, "Sorry.\n", "", four}, "ok mismatch syntax syntax ok", "", files{"f": both}},

		{"blocks", []string{"First:\n" + growBlock + "Then:\n" + fourBlock}, "ok ok", "", files{"f": both}},
		{"JSON", []string{`[{"path":"f","old_text":"2","new_text":"2a\n2b"},{"path":"f","old_text":"4","new_text":"four"}]`}, "ok ok", "", files{"f": both}},
		{"a diff", []string{"--- a/f\n+++ b/f\n@@ -2 +2,2 @@\n-2\n+2a\n+2b\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-g\n+G\n"}, "ok ok", "", files{"f": grown, "g": "G\n"}},
		{"an envelope", []string{"*** Begin Patch\n*** Add File: n\n+x\n*** Update File: f\n@@\n-2\n+2a\n+2b\n*** End Patch\n"}, "ok ok", "", files{"f": grown, "n": "x\n"}},
		{"a later block is no answer", []string{block("f", "9", "x") + growBlock}, "not_found ok", "not_found", files{"f": grown}},
		{"a block of a later response is", []string{block("f", "9", "x"), block("f", "8", "x"), growBlock}, "not_found not_found ok", "", files{"f": grown}},
		{"one block answers one", []string{block("f", "9", "x") + block("f", "8", "x"), growBlock}, "not_found not_found ok", "not_found", files{"f": grown}},
		{"of its own file", []string{block("g", "9", "x"), growBlock}, "not_found ok", "not_found", files{"f": grown}},
		{"syntax drops the rest", []string{growBlock + noDivider + fourBlock}, "ok syntax", "syntax", files{"f": grown}},
		{"which is sent again", []string{growBlock + noDivider + fourBlock, fourBlock}, "ok syntax ok", "", files{"f": both}},
	}
	eachSetting(t, func(t *testing.T, s setting) {
		for _, tt := range tests {
			t.Run(tt.name, func(t *testing.T) {
				want := files{"f": five, "g": "g\n"}
				r := s.start(t, want, fsguard.Options{})
				for _, text := range tt.responses {
					r.respond(text)
				}
				r.wantVerdicts(tt.verdicts)
				r.wantPending(tt.pending)
				var written []string
				if !s.staged || tt.pending == "" {
					maps.Copy(want, tt.landed)
					written = slices.Sorted(maps.Keys(tt.landed))
				}
				result, err := r.Finish()
				if tt.pending == "" {
					must(t, err)
				} else {
					wantRefused(t, err, tt.pending, written...)
				}
				same(t, "has a result", result != nil, written != nil)
				r.wantFiles(want)
			})
		}
	})
}

func TestEvents(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.respond(strings.Replace(grow, `"f"`, `"./f"`, 1) + astray)
		r.respond("*** Begin Patch\n*** Add File: n\n+x\n*** Update File: n\n*** Move to: m\n*** End Patch\n")
		var got strings.Builder
		for _, e := range r.events {
			must(t, json.NewEncoder(&got).Encode(e))
		}
		same(t, "events", got.String(), `{"path":"f","seq":1,"verdict":"ok","diff":"diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,5 +1,6 @@\n 1\n-2\n+2a\n+2b\n 3\n 4\n 5\n"}
{"path":"f","seq":2,"verdict":"mismatch","diff":""}
{"path":"n","seq":1,"verdict":"ok","diff":"diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n"}
{"path":"n","seq":2,"verdict":"ok","diff":"diff --git a/n b/m\nrename from n\nrename to m\n"}
`)
		same(t, "pending", r.Pending(), []*edits.Refusal{r.events[1].Refusal})
		same(t, "hash", r.Pending()[0].Hash, sha(grown))
	})
}

func TestFeedback(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.respond(block("f", "2", "two"))
		same(t, "feedback", r.Feedback(), "")
		r.respond("f\n<<<<<<< SEARCH\n3\n>>>>>>> REPLACE\n" + block("f", "4", "four"))
		wantSays(t, r.Feedback(), "every one that came after it", "Send only the refused changes")
		_, err := r.Abort()
		must(t, err)
		same(t, "feedback once undone", r.Feedback(), "")
	})
}

func TestOversizedFrame(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.tree(t, files{"f": five}, fsguard.Options{})
		r.open(t.Context(), stream.Options{Staged: s.staged, Patch: patch.Options{MaxBytes: 1000}})
		r.respond(grow + frame(2, "f", five, 4, "4", strings.Repeat("x", 100_000)) + four)
		r.wantVerdicts("ok too_large ok")
		r.finish()
		r.wantFiles(files{"f": both})
	})
}

func TestEachResponseCountsFromOne(t *testing.T) {
	r := setting{}.start(t, files{"f": five}, fsguard.Options{})
	r.respond(block("f", "2", "two"))
	r.respond(block("f", "9", "nine"))
	same(t, "numbers", []int{r.events[1].Seq, r.Pending()[0].Edit}, []int{1, 1})
}
