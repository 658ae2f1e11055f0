package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits/merge"
)

// BenchmarkMergeScale merges each shape at 10 MB and at 1 MB. Goal: 10x/1x at most 15.
func BenchmarkMergeScale(b *testing.B) {
	distinct := func(n int) string { return fmt.Sprintf("\tresult%d := compute(input, %d)\n", n, n) }
	repeating := func(n int) string { return fmt.Sprintf("\tresult%d := compute(input, 1000000)\n", n%7) }
	for _, shape := range []mergeShape{
		{name: "few-changes", line: distinct, gap: 20_000},
		{name: "many-changes", line: distinct, gap: 100},
		{name: "interleaved", line: distinct, gap: 4},
		{name: "repetitive", line: repeating, gap: 100},
		{name: "conflicts", line: distinct, gap: 10, conflicts: true},
	} {
		b.Run(shape.name, func(b *testing.B) {
			Ratio(b, Side{"10x", shape.checked(b, 10<<20)}, Side{"1x", shape.checked(b, 1<<20)})
		})
	}
}

// In a mergeShape each side changes one line in every gap: the same one, if it conflicts.
type mergeShape struct {
	name      string
	line      func(n int) string
	gap       int
	conflicts bool
}

// checked verifies the merge of that size once, and returns it for timing.
func (s mergeShape) checked(b *testing.B, size int) func() {
	var base, ours, theirs, want strings.Builder
	theirPlace := s.gap / 2
	if s.conflicts {
		theirPlace = 0
	}
	for n := 0; base.Len() < size; n++ {
		line := s.line(n)
		our, their, merged := line, line, line
		if n%s.gap == 0 {
			our = fmt.Sprintln("ours", n)
			merged = our
		}
		if n%s.gap == theirPlace {
			their = fmt.Sprintln("theirs", n)
			merged = their
		}
		base.WriteString(line)
		ours.WriteString(our)
		theirs.WriteString(their)
		want.WriteString(merged)
	}
	got, err := merge.Text(base.String(), ours.String(), theirs.String())
	if (err != nil) != s.conflicts || err == nil && got != want.String() {
		b.Fatalf("wrong result: %v", err)
	}
	return func() { _, _ = merge.Text(base.String(), ours.String(), theirs.String()) }
}
