package text

import (
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/internal/rope"
)

// An edit can make a second occurrence out of its own text and the file's.
func TestFindAcrossASplice(t *testing.T) {
	filler := strings.Repeat("-", 500)
	for _, pattern := range []string{"left,right", "a pattern long enough to be sampled: left,right"} {
		head := strings.TrimSuffix(pattern, ",right")
		d := New(filler+"X,right"+filler+pattern+"\n", Codec{})
		d.Perform(Action{Splices: []rope.Splice{{From: 500, To: 501, Text: head, Tie: rope.Last}}})
		second := 1000 + len(pattern)
		want := []Range{{500, 500 + len(pattern)}, {second, second + len(pattern)}}
		if got := d.FindUpTo(nil, Pattern{Text: pattern}, d.From(0), 3); !slices.Equal(got, want) {
			t.Errorf("%q: at %v, want %v", pattern, got, want)
		}
	}
}
