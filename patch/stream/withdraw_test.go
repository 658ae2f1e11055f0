package stream_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
)

const (
	endOfThought = "</think>\n"
	dryRunOnG    = `{"path": "g", "edits": [{"old_text": "g", "new_text": "G"}, {"old_text": "z", "new_text": "Z"}], "dryRun": true}` + "\n"
)

func TestWithdrawing(t *testing.T) {
	growBlock, fourBlock := block("f", "2", "2a\n2b"), block("f", "4", "four")
	const growCall = `{"path": "f", "old_text": "2", "new_text": "2a\n2b"}` + "\n"
	tests := []struct {
		name              string
		responses         []string
		verdicts, pending string
		f                 string
	}{
		{"a draft", []string{block("g", "g", "draft") + fourBlock + endOfThought + growBlock}, "ok ok withdrawn withdrawn ok", "", grown},
		{"a draft that makes and removes files", []string{envelope("*** Add File: d/n\n+x\n*** Delete File: g\n") + endOfThought + growBlock}, "ok ok withdrawn withdrawn ok", "", grown},
		{"the same frame after its draft", []string{grow + endOfThought + grow}, "ok withdrawn ok", "", grown},
		{"a refused draft", []string{astray + endOfThought + grow}, "mismatch withdrawn ok", "", grown},
		{"the same refused frame after its draft", []string{astray + endOfThought + astray + grow}, "mismatch withdrawn mismatch ok", "mismatch", grown},
		{"a malformed draft", []string{"f\n<<<<<<< SEARCH\n3\n>>>>>>> REPLACE\n" + endOfThought + growBlock}, "syntax withdrawn ok", "", grown},
		{"earlier responses stay, with their versions", []string{grow, frame(3, "f", five, 5, "5", "x") + endOfThought + four + grow}, "ok ok withdrawn ok", "", both},
		{"a draft answers nothing", []string{grow + astray, four + endOfThought + grow}, "ok mismatch ok withdrawn", "mismatch", grown},
		{"an invalid call", []string{growCall + dryRunOnG}, "ok ok not_found withdrawn withdrawn syntax", "syntax", grown},
		{"an unknown key", []string{growCall + `{"edits": [{"path": "f", "old_text": "4", "new_text": "x"}], "regex": true}`}, "ok ok withdrawn syntax", "syntax", grown},
		{
			"line numbers outlive a withdrawal",
			[]string{
				`{"path": "f", "old_text": "1", "new_text": "1\n4"}` + "\n" + `{"path": "f", "edits": [{"old_text": "3", "new_text": ""}], "regex": true}`,
				`{"path": "f", "old_text": "4", "new_text": "x", "line": 4}`,
			},
			"ok ok withdrawn syntax ok", "", "1\n4\n2\n3\nx\n5\n",
		},
	}
	eachSetting(t, func(t *testing.T, s setting) {
		for _, tt := range tests {
			t.Run(tt.name, func(t *testing.T) {
				before := files{"f": five, "g": "g\n"}
				r := s.start(t, before, fsguard.Options{History: &fsguard.History{}})
				for _, text := range tt.responses {
					r.respond(text)
				}
				r.wantVerdicts(tt.verdicts)
				r.wantPending(tt.pending)
				result, _ := r.Finish()
				if s.staged && tt.pending != "" {
					r.wantFiles(before)
					return
				}
				r.wantFiles(files{"f": tt.f, "g": "g\n"})
				if _, err := r.fs.Stat(filepath.Join(r.dir, "d")); !os.IsNotExist(err) {
					t.Errorf("the draft's folder is left: %v", err)
				}
				_, err := r.root.Undo(t.Context(), result.ID)
				must(t, err)
				r.wantFiles(before)
			})
		}
	})
}

func TestWithdrawnEditsSpendNoBudget(t *testing.T) {
	r := setting{}.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{MaxFiles: 1})
	r.respond(block("g", "g", "G") + endOfThought + block("f", "2", "2a\n2b"))
	r.finish()
	r.wantFiles(files{"f": grown, "g": "g\n"})
	same(t, "last event's number", r.events[len(r.events)-1].Seq, 1)
	same(t, "second event", r.events[1].Verdict, stream.Withdrawn)
}

func TestWithdrawingSparesAnEditByHand(t *testing.T) {
	eachFS(t, false, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{})
		r.write(grow + frame(2, "g", "g\n", 1, "g", "G"))
		r.byHand("f", grown+"mine\n")
		_, _ = r.Write([]byte(endOfThought + four))
		_, err := r.Finish()
		wantRefused(t, err, "stale", "f")
		r.wantFiles(files{"f": grown + "mine\n", "g": "g\n"})
	})
}
