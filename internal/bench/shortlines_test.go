package bench

import (
	"strings"
	"testing"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// BenchmarkShortLines reads a 30 MB patch of lines with one letter, and then also
// places and diffs it. It reports the peak of memory, the patch's text included.
// Goal: peak/size at most 8.
func BenchmarkShortLines(b *testing.B) {
	const size = 30 << 20
	for _, p := range []struct{ name, start, again, end string }{
		{"new-file", "*** Begin Patch\n*** Add File: n\n", "+x\n", "*** End Patch\n"},
		{"envelope", "*** Begin Patch\n*** Update File: f\n@@\n a\n", "+x\n", "*** End Patch\n"},
		{"diff", "--- a/f\n+++ b/f\n@@\n a\n", "+x\n", ""},
		{"block", "f\n<<<<<<< SEARCH\na\n=======\n", "x\n", ">>>>>>> REPLACE\n"},
		{"json", `{"path": "f", "old_text": "a\n", "new_text": "`, `x\n`, `"}`},
		{"alternating", "--- a/g\n+++ b/g\n@@\n", "-x\n+y\n", ""},
	} {
		count := size / len(p.again)
		text := p.start + strings.Repeat(p.again, count) + p.end
		files := Files{"f": "a\n", "g": strings.Repeat("x\n", count)}
		read := func(b *testing.B) []edits.Edit {
			list, err := patch.Read(strings.NewReader(text), &patch.Options{JoinLines: true})
			if err != nil {
				b.Fatal(err)
			}
			return list
		}
		measure := func(b *testing.B, run func()) {
			var peak uint64
			for b.Loop() {
				peak = max(peak, peakGrowth(run))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(peak)/float64(len(text)), "peak/size")
		}
		b.Run(p.name+"/parse", func(b *testing.B) { measure(b, func() { read(b) }) })
		b.Run(p.name+"/diff", func(b *testing.B) {
			measure(b, func() {
				plan, err := edits.Resolve(files, read(b), nil)
				if err != nil {
					b.Fatal(err)
				}
				if diff := diffgen.Unified(plan, nil); strings.Count(diff, "\n+") < count {
					b.Fatalf("the diff has %d bytes", len(diff))
				}
			})
		})
	}
}
