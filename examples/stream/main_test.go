package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDemo(t *testing.T) {
	var out strings.Builder
	d := demo{dir: t.TempDir(), out: &out}
	if err := d.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	got := regexp.MustCompile(`frame \d: \w+`).FindAllString(out.String(), -1)
	want := []string{"frame 1: ok", "frame 2: ok", "frame 3: stale", "frame 4: ok", "frame 3: ok"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("events (-want +got):\n%s", diff)
	}
	for name, want := range map[string]string{"greet.go": greet, "README.md": readmeByHand} {
		if got, err := os.ReadFile(filepath.Join(d.dir, name)); err != nil || string(got) != want {
			t.Errorf("after the undo, %s is %q (%v), want %q", name, got, err, want)
		}
	}
}
