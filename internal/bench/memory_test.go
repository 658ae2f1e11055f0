package bench

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// BenchmarkMemory reads a 100 MB file, makes 20 edits all over it, diffs and
// commits. It reports every byte allocated, which no peak can exceed whenever
// the collector runs. Goal: allocated/size at most 3.
func BenchmarkMemory(b *testing.B) {
	const count = 20
	j := manyEdits(100_000)
	c := Case{Path: jobPath, Before: j.before, After: j.before}
	for i := range count {
		c.Edits = append(c.Edits, j.list[i*(len(j.list)-1)/(count-1)].(edits.Replace))
		c.After = strings.Replace(c.After, c.Edits[i].Old, c.Edits[i].New, 1)
	}
	var most uint64
	for b.Loop() {
		dir := b.TempDir()
		mustWrite(b, dir, []Case{c})
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		root, err := fsguard.Open(dir, &fsguard.Options{NoSync: true})
		if err != nil {
			b.Fatal(err)
		}
		plan, _ := resolveAndDiff(b, root, c.List())
		_, err = root.Commit(b.Context(), plan)
		if err := errors.Join(err, root.Close()); err != nil {
			b.Fatal(err)
		}
		runtime.ReadMemStats(&end)
		mustHold(b, dir, []Case{c})
		most = max(most, end.TotalAlloc-start.TotalAlloc)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(most)/float64(len(c.Before)), "allocated/size")
}
