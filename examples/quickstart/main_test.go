package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOutput(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	// A refusal's wording may change, so only its facts are held.
	before, after, _ := strings.Cut(out.String(), "== The user approves\n")
	for _, want := range []string{"[1]", "amend", "lines 2 and 5"} {
		if !strings.Contains(before, want) {
			t.Errorf("the first try lacks %q:\n%s", want, before)
		}
	}
	want := strings.Join([]string{
		"diff --git a/app.toml b/app.toml", "--- a/app.toml", "+++ b/app.toml", "@@ -2,4 +2,4 @@",
		" timeout = 30", " ", " [server]", "-timeout = 30", "+timeout = 60", "",
		"== The model is told", "Edited app.toml at line 5 (+1 -1).", "",
		"== app.toml is now", "[client]", "timeout = 30", "", "[server]", "timeout = 60", "",
	}, "\n")
	if diff := cmp.Diff(want, after); diff != "" {
		t.Errorf("the second try (-want +got):\n%s", diff)
	}
}
