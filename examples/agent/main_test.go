package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
)

func TestTheLoopEndsInAVerifiedRename(t *testing.T) {
	files, err := project()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(t.Context(), files, forgetful(), &out); err != nil {
		t.Fatal(err)
	}
	landmarks := regexp.MustCompile(`(?m)^== .*|^Nothing of this call was written|undefined: total|^Edited \S+`)
	want := []string{
		"== user",
		"== model calls read", "== tool",
		"== model calls edit", "== user approves", "== tool", "Nothing of this call was written", "undefined: total",
		"== model calls edit", "== tool", "Nothing of this call was written",
		"== model calls amend", "== user approves", "== tool", "Edited price.go", "Edited cart.go",
		"== model",
	}
	if diff := cmp.Diff(want, landmarks.FindAllString(out.String(), -1)); diff != "" {
		t.Errorf("transcript (-want +got):\n%s\n%s", diff, &out)
	}
	for name, want := range map[string]string{"/price.go": "func sum(cents", "/cart.go": "return sum(cart)"} {
		if got, err := afero.ReadFile(files, name); !strings.Contains(string(got), want) {
			t.Errorf("%s lacks %q: %s, %v", name, want, got, err)
		}
	}
}

func TestAnUnknownToolIsToldToTheModel(t *testing.T) {
	var out strings.Builder
	err := work(t.Context(), &script{{Tool: "shell", Text: "{}"}, {Text: "Sorry."}}, nil, "Go on.", &out)
	if err != nil || !strings.Contains(out.String(), "no tool") {
		t.Errorf("got %v and\n%s", err, &out)
	}
}
