package patch_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/internal/retract"
)

// events scans text as a user who can take edits back, and names all that happens.
func events(text string) string {
	var seen []string
	r := &retract.Reader{
		Reader: iotest.OneByteReader(strings.NewReader(text)),
		All:    func() { seen = append(seen, "all") },
		Call:   func(n int) { seen = append(seen, fmt.Sprint("call", n)) },
	}
	for _, err := range patch.Scan(r, nil) {
		switch {
		case err == nil:
			seen = append(seen, "edit")
		case retract.Final(err):
			seen = append(seen, "error")
		default:
			seen = append(seen, "skipped")
		}
	}
	return strings.Join(seen, " ")
}

func TestRetraction(t *testing.T) {
	const end = "No.\n</think>\n"
	for text, want := range map[string]string{
		block + block + end + envelope:                     "edit edit all edit",
		fileDiff + "</think>" + jsonEdit:                   "edit all edit",
		"Hm.\n" + end + block:                              "edit",
		"*** Update File: f\n" + end + block:               "error all edit",
		frameLine + "{oops\n" + end + frameLine:            "edit skipped all edit",
		block + "<think>a</think>\n" + block + end + block: "edit edit error",

		jsonEdit + `{"edits": [` + jsonEdit + "," + jsonEdit + `], "dryRun": true}`: "edit edit edit call2 error",
		`{"edits": [` + jsonEdit + `], "status": "in_progress"}`:                    "edit call1 error",
		jsonEdit + `, "replace_all": true}`:                                         "edit call1 error",

		gitDiff + "diff --git a/f b/g\ncopy from f\ncopy to g\n": "edit call1 error",
		"```\n--- a/f\n+++ b/f\n@@\n-a\n```\n+b\n```\n":          "edit call1 error",

		// In each of these the tag may be content of the faulty patch.
		"--- a/f\n+++ b/f\n@@\nbad\n </think>\n\n" + fileDiff:      "error",
		"--- a/f\n+++ b/f\n@@\nbad\n</think>\n+a\n" + fileDiff:     "error",
		"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n</think>\n" + fileDiff: "error",
	} {
		if got := events(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestDraftsBeforeALoneTag(t *testing.T) {
	want := transcript(patch.Scan(strings.NewReader(block), nil))
	for _, draft := range []string{jsonEdit, frameLine, envelope, gitDiff, block, "*** Begin Patch\n" + section, "{oops\n" + frameLine} {
		text := draft + "\nNo, that is wrong.</think>\n" + block
		list, err := patch.Parse(text, nil)
		if err != nil || len(list) != 1 {
			t.Fatalf("Parse(%q) gives %d edits, %v", text, len(list), err)
		}
		if diff := cmp.Diff(want, describe(list[0], nil)); diff != "" {
			t.Errorf("Parse(%q) (-want +got):\n%s", text, diff)
		}
		// A plain user of Scan has the draft by then.
		var last error
		for _, last = range patch.Scan(strings.NewReader(text), nil) {
			continue
		}
		if !isRefusal(last) {
			t.Errorf("Scan(%q) ends in %v, want a refusal", text, last)
		}
	}
	for _, err := range patch.Scan(strings.NewReader("{oops\n</think>"), &patch.Options{Format: patch.Frames}) {
		if !isRefusal(err) {
			t.Errorf("a refused frame and a tag give %v", err)
		}
	}
}
