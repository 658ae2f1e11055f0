package preview

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func TestAlignedLinesGiveBothTexts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	randomText := func() (text string) {
		for range rng.IntN(10) {
			text += []string{"", "}", "first line", "second line", "third line"}[rng.IntN(5)] + "\n"
		}
		return text
	}
	for range 5000 {
		before, after := randomText(), randomText()
		a := newAligner(site{old: before})
		var diff []edits.Line
		for line := range strings.Lines(after) {
			diff = append(diff, a.line(line)...)
		}
		var gotBefore, gotAfter string
		for _, l := range RemovalsFirst(append(diff, a.end("")...)) {
			if l.Op != edits.Add {
				gotBefore += l.Text + "\n"
			}
			if l.Op != edits.Remove {
				gotAfter += l.Text + "\n"
			}
		}
		if gotBefore != before || gotAfter != after {
			t.Fatalf("%q to %q came out as %q to %q", before, after, gotBefore, gotAfter)
		}
	}
}
