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
	for _, want := range []string{"The host stops the model", "    +It needs no other package"} {
		if strings.Count(out.String(), want) != 1 {
			t.Errorf("want %q once in:\n%s", want, &out)
		}
	}
	finalReadme := strings.Replace(readmeByHand, "package.", "package.\n\nAdd the module to your go.mod, and import it.\nIt needs no other package, and no setting up.", 1)
	for name, want := range map[string]string{"greet.go": greet, "README.md": finalReadme} {
		if got, err := os.ReadFile(filepath.Join(d.dir, name)); err != nil || string(got) != want {
			t.Errorf("in the end, %s is %q (%v), want %q", name, got, err, want)
		}
	}
}
