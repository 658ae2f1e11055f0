package patch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

func TestEveryFaultyEditIsReported(t *testing.T) {
	const badBlock, badDiff = "f\n<<<<<<< SEARCH\na\n>>>>>>> REPLACE\n", "--- a/f\n+++ b/f\n@@\n-a\nbad\n+b\n"
	for text, want := range map[string][]int{
		"*** Begin Patch\n" + section + "bad\n" + section + "*** Add File: n\n-bad\n*** End Patch\n": {8, 16},

		badBlock + block + badBlock:  {2, 12},
		badDiff + fileDiff + badDiff: {5, 17},
		"```diff\ndiff --git a/f b/f\n" + badDiff + gitDiff + badDiff + "```\nDone.": {7, 20},
		`[{"path": "f", "old_text": ""},` + "\n" + jsonEdit + ",\n{}]":               {1, 3},
	} {
		_, err := patch.Parse(text, nil)
		refused, ok := errors.AsType[*edits.Error](err)
		if !ok {
			t.Fatalf("Parse(%q) = %v, want refusals", text, err)
		}
		var got []int
		for _, r := range refused.Refusals {
			got = append(got, r.Line)
		}
		if !cmp.Equal(want, got) {
			t.Errorf("Parse(%q) refuses lines %v, want %v:\n%v", text, got, want, err)
		}
	}
}

func TestManyBadLinesFitInARefusal(t *testing.T) {
	text := "*** Begin Patch\n" + section + strings.Repeat(strings.Repeat("é", 200)+"\n", 500) + "*** End Patch\n"
	checkLaws(t, text, patch.Options{})
	if _, err := patch.Parse(text, nil); err == nil || !strings.Contains(err.Error(), "up to line 507") {
		t.Errorf("the refusal does not reach the last bad line: %v", err)
	}
}

func TestEvidenceForTheMatcher(t *testing.T) {
	for text, want := range map[string]edits.Update{
		"diff --git a/f b/f\nindex 1234567..89abcde\n--- a/f\n+++ b/f\n@@ -2,2 +2,1 @@ func f() {\n-a\n\n\n@@\n-b\n\n\n@@ -9 +7,0 @@\n-c\n\n": {
			Base: "1234567", Hunks: []edits.Hunk{{Start: 2, Heading: "func f() {", BlanksAfter: 1}, {BlanksAfter: 2}, {Start: 9}},
		},
		"*** Begin Patch\n*** Update File: f\n@@ -2 +2 @@ def f():\n-a\n\n*** End Patch\n": {
			Hunks: []edits.Hunk{{Start: 2, Heading: "def f():", BlanksAfter: 1}},
		},
		"--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+a\n": {OrCreate: true, Hunks: []edits.Hunk{{Start: 1}}},
		"--- b/f\n+++ b/f\n@@ -0,0 +1 @@\n+a\n": {Hunks: []edits.Hunk{{Start: 1}}},
	} {
		list, err := patch.Parse(text, nil)
		if err != nil {
			t.Fatal(err)
		}
		ignore := cmp.Options{cmpopts.IgnoreFields(edits.Update{}, "Path", "Dialect"), cmpopts.IgnoreFields(edits.Hunk{}, "Lines")}
		if diff := cmp.Diff([]edits.Edit{want}, list, ignore); diff != "" {
			t.Errorf("Parse(%q) (-want +got):\n%s", text, diff)
		}
	}
}

func TestJoinLines(t *testing.T) {
	// The hunk is longer than one piece of the text that gathers it.
	const n = 30_000
	text := "--- a/f\n+++ b/f\n@@\n k\n" + strings.Repeat("-a\n", n) + "\\ No newline at end of file\n" + strings.Repeat("+b\n", n)
	joined := []edits.Line{
		{Op: edits.Keep, Text: "k"},
		{Op: edits.Remove, Text: strings.Repeat("a\n", n-1) + "a", Joined: true, NoEOL: true},
		{Op: edits.Add, Text: strings.Repeat("b\n", n-1) + "b", Joined: true},
	}
	for _, join := range []bool{false, true} {
		list, err := patch.Parse(text, &patch.Options{JoinLines: join})
		if err != nil {
			t.Fatal(err)
		}
		if got := list[0].(edits.Update).Hunks[0].Lines; join && !cmp.Equal(joined, got) || !join && len(got) != 2*n+1 {
			t.Errorf("JoinLines %v gives %d lines", join, len(got))
		}
		before := tree{"f": {Data: "k\n" + joined[1].Text}}
		plan, err := edits.Resolve(before.source(), list, nil)
		if err != nil || before.after(plan)["f"].Data != "k\n"+joined[2].Text+"\n" {
			t.Errorf("JoinLines %v gives other bytes, or %.200v", join, err)
		}
	}
}

func TestQuotesHaveWholeCharacters(t *testing.T) {
	for pad := range 4 {
		long := strings.Repeat("x", pad) + strings.Repeat("😀", 12_000)
		for _, text := range []string{
			long, jsonEdit + "\n" + long + ` 'old_text': 1`, fmt.Sprintf(`{"path": "f", "old_text": %s}`, long),
			fmt.Sprintf(`{"path": "f", "old_text": "", %q: 1}`, long), fileDiff + long[:900+pad] + "\n-a\n",
		} {
			if _, err := patch.Parse(text, nil); err == nil || strings.Contains(err.Error(), "<0x") {
				t.Errorf("Parse(%.40q) = %v", text, err)
			}
		}
	}
}
