package stream_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/fsguard"
)

func envelope(sections string) string { return "*** Begin Patch\n" + sections + "*** End Patch\n" }

func TestDeletionWaitsForItsReplacement(t *testing.T) {
	const deleteA = "*** Delete File: a\n"
	tests := []struct {
		name      string
		responses []string
		verdicts  string
		want      files // besides f
	}{
		{"alone", []string{envelope(deleteA)}, "ok", nil},
		{"made again", []string{envelope(deleteA + "*** Add File: a\n+new\n")}, "ok ok", files{"a": "new\n"}},
		{"made again the same", []string{envelope(deleteA + "*** Add File: a\n+old\n*** Add File: b\n+b\n")}, "ok ok ok", files{"a": "old\n", "b": "b\n"}},
		{"a malformed replacement", []string{envelope(deleteA + "*** Add File: a\n+new\nno prefix\n")}, "ok syntax syntax", files{"a": "old\n"}},
		{"which is sent again", []string{envelope(deleteA + "*** Add File: a\n+new\nno prefix\n"), envelope("*** Add File: a\n+new\n")}, "ok syntax ok", files{"a": "new\n"}},
		{"a refused edit of another file", []string{envelope(deleteA + "*** Update File: f\n@@\n-9\n+old\n")}, "ok not_found not_found", files{"a": "old\n"}},
		{"a refusal before it", []string{envelope("*** Add File: f\n+old\n" + deleteA)}, "exists ok exists", files{"a": "old\n"}},
		{"a file moved into its place", []string{envelope("*** Add File: b\n+b\n" + deleteA + "*** Update File: b\n*** Move to: a\n")}, "ok ok ok", files{"a": "b\n"}},
		{"a folder in its place", []string{envelope(deleteA + "*** Add File: a/x\n+x\n")}, "ok ok", files{"a/x": "x\n"}},
		{"a file in place of its folder", []string{envelope(deleteA + "*** Add File: a/x\n+x\n"), envelope("*** Delete File: a/x\n*** Add File: a\n+y\n")}, "ok ok ok ok", files{"a": "y\n"}},
		{"it is gone to later edits", []string{envelope(deleteA + "*** Update File: a\n@@\n-old\n+new\n")}, "ok missing missing", files{"a": "old\n"}},
	}
	eachFS(t, false, func(t *testing.T, s setting) {
		for _, tt := range tests {
			t.Run(tt.name, func(t *testing.T) {
				r := s.start(t, files{"a": "old\n", "f": five}, fsguard.Options{})
				for _, text := range tt.responses {
					r.respond(text)
				}
				_, err := r.Finish()
				r.wantVerdicts(tt.verdicts)
				if !strings.HasSuffix(tt.verdicts, "ok") {
					wantSays(t, err.Error(), "Nothing was written", "a was not deleted")
				} else {
					must(t, err)
				}
				got := r.files()
				delete(got, "f")
				same(t, "files", got, tt.want)
			})
		}
	})
}

func TestOtherEditsDoNotWaitForADeletion(t *testing.T) {
	r := setting{}.start(t, files{"a": "old\n", "f": five}, fsguard.Options{})
	r.write(envelope("*** Delete File: a\n*** Update File: f\n@@\n-2\n+2a\n+2b\n"))
	r.wantFiles(files{"a": "old\n", "f": grown})
	must(t, r.EndResponse())
	r.wantFiles(files{"f": grown})
}

func TestHeldDeletionSparesAnEditByHand(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write(envelope("*** Delete File: f\n"))
		r.byHand("f", mine)
		_, err := r.Finish()
		wantRefused(t, err, "stale")
		r.wantVerdicts("ok stale")
		r.wantFiles(files{"f": mine})
	})
}

func TestHeldDeletionOverBudget(t *testing.T) {
	r := setting{}.start(t, files{"f": five}, fsguard.Options{MaxLines: 2})
	r.respond(envelope("*** Delete File: f\n"))
	r.wantVerdicts("ok too_large")
	r.respond(block("f", "2", "two"))
	r.finish()
	r.wantFiles(files{"f": "1\ntwo\n3\n4\n5\n"})
}

func TestDeleteAndAddKeepsWhatAModelCannotSee(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		for before, after := range map[string]string{
			"a\r\n":               "b\r\n",
			"\xff\xfea\x00\n\x00": "\xff\xfeb\x00\n\x00",
		} {
			r := s.tree(t, files{"key": before}, fsguard.Options{})
			name := filepath.Join(r.dir, "key")
			must(t, r.fs.Chmod(name, 0o700))
			was, err := r.fs.Stat(name)
			must(t, err)
			mode := was.Mode()
			r.open(t.Context(), s.options()).respond(envelope("*** Delete File: key\n*** Add File: key\n+b\n"))
			r.finish()
			r.wantFiles(files{"key": after})
			now, err := r.fs.Stat(name)
			must(t, err)
			same(t, "mode", now.Mode(), mode)
		}
	})
}
