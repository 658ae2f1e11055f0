package snapshot

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A write in the clock tick of a snapshot leaves a file's size and times as they
// were. That is staged here by giving the snapshot the sum of other content.
func TestChangeThatTimesDoNotShow(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "f"), []byte("a"), 0o644); err != nil {
		t.Fatal(err)
	}
	tr, err := tree.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer tr.Close()
	take := func(last *Snapshot) *Snapshot {
		s, err := Take(t.Context(), tr, last, Options{Skip: func(_, _ string) bool { return false }, MaxBytes: 1})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	for age, want := range map[time.Duration][]string{
		-time.Hour:            {"f"},
		0:                     {"f"},
		16 * time.Millisecond: {"f"},
		time.Minute:           nil, // not read again
	} {
		first := take(nil)
		f := &first.folders["."][0]
		f.sum[0]++
		first.start = time.Unix(0, f.Changed).Add(age)
		if diff := cmp.Diff(want, Changed(first, take(first))); diff != "" {
			t.Errorf("a file of age %v (-want +got):\n%s", age, diff)
		}
	}
}
