// The race detector turns off optimisations that spare allocations.
//go:build !race

package patch_test

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// allocated returns every byte that f allocates, which no peak can exceed.
func allocated(f func()) float64 {
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	f()
	runtime.ReadMemStats(&end)
	return float64(end.TotalAlloc - start.TotalAlloc)
}

func TestShortLinesTakeLittleMemory(t *testing.T) {
	for _, input := range []struct{ start, again, end string }{
		{"*** Begin Patch\n*** Add File: f\n", "+\n", "*** End Patch\n"},
		{"*** Begin Patch\n" + section, "+\n", "*** End Patch\n"},
		{"--- a/f\n+++ /dev/null\n@@\n", "-\n", ""},
		{"--- a/f\n+++ b/f\n@@\n", "\n", "-a\n"},
		{"f\n<<<<<<< SEARCH\na\n=======\n", "\n", ">>>>>>> REPLACE\n"},
		{`{"path": "f", "insert_line": 0, "insert_text": "`, `\n`, `"}`},
	} {
		text := input.start + strings.Repeat(input.again, 500_000) + input.end
		var err error
		ratio := allocated(func() { _, err = patch.Parse(text, &patch.Options{JoinLines: true}) }) / float64(len(text))
		if err != nil || ratio > 8 {
			t.Errorf("%q allocates %.1f times its size, %v", input.start, ratio, err)
		}
	}
}

func TestInputPastTheLimitTakesLittleMemory(t *testing.T) {
	const limit = 16 << 20
	for _, input := range []struct{ start, again string }{
		{"f\n<<<<<<< SEARCH\n", "x"},
		{fileDiff + "+", "x"},
		{`{"old_text": "`, `x\"`},
		{fileDiff, "+a\n-b\n"},
		{"*** Begin Patch\n" + section, "+a\n-b\n"},
		{"*** Begin Patch\n" + section, "@@\n-b\n"},
	} {
		endless := io.MultiReader(strings.NewReader(input.start), &repeater{text: strings.Repeat(input.again, 1000)})
		var err error
		ratio := allocated(func() {
			for _, err = range patch.Scan(endless, &patch.Options{MaxBytes: limit, JoinLines: true}) {
				break
			}
		}) / limit
		if !errors.Is(err, edits.TooLarge) || ratio > 3.5 {
			t.Errorf("%q, %q allocates %.1f times the limit, %v", input.start, input.again, ratio, err)
		}
	}
}

func TestHugeLinesWithinTheLimit(t *testing.T) {
	long := strings.Repeat(`x\\`, 1<<20)
	for _, text := range []string{jsonEdit + "\n", frameLine, block, envelope} {
		text = strings.Repeat(strings.ReplaceAll(text, "é", long), 2)
		list, err := patch.Parse(text, nil)
		if err != nil || len(list) != 2 {
			t.Fatalf("%.40q gives %d edits, %v", text, len(list), err)
		}
		if transcript(patch.Scan(strings.NewReader(text), nil)) != describe(list[0], nil)+describe(list[1], nil) {
			t.Errorf("Scan of %.40q differs from Parse", text)
		}
	}
	// A frame past the limit does not count, however much of it was read.
	text := strings.ReplaceAll(frameLine, "é", long) + strings.ReplaceAll(frameLine, "é", long[:3<<19])
	var got []bool
	for _, err := range patch.Scan(strings.NewReader(text), &patch.Options{MaxBytes: 2 << 20}) {
		got = append(got, err == nil)
	}
	if !slices.Equal(got, []bool{false, true}) {
		t.Errorf("a frame past the limit and one within it land as %v", got)
	}
}
