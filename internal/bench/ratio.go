// Package bench measures patchkit beside its peers, and beside itself on a
// tenth of the input. Every figure is a ratio of two sides timed in one run,
// after their results were checked. In this folder, run:
//
//	go test -run '^$' -bench .
//
// It is a module of its own so that the peers are not patchkit's dependencies.
package bench

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// A Side is one of the things compared. Its name has no spaces.
type Side struct {
	Name string
	Run  func()
}

const (
	minRounds = 5
	minSample = 20 * time.Millisecond
)

// Ratio times the two sides in turn, so that both meet the same noise. It
// reports the median time of each, and top's divided by bottom's.
func Ratio(b *testing.B, top, bottom Side) {
	b.Helper()
	var tops, bottoms []float64
	Rounds(b, func() {
		tops, bottoms = append(tops, sample(top.Run)), append(bottoms, sample(bottom.Run))
	})
	b.ReportMetric(Median(tops)*1e3, top.Name+"-ms")
	b.ReportMetric(Median(bottoms)*1e3, bottom.Name+"-ms")
	b.ReportMetric(Median(tops)/Median(bottoms), top.Name+"/"+bottom.Name)
}

// Rounds calls round for the benchmark's time, and often enough for a median.
func Rounds(b *testing.B, round func()) {
	b.Helper()
	n := 0
	for ; b.Loop(); n++ {
		round()
	}
	for ; n < minRounds; n++ {
		round()
	}
	b.ReportMetric(0, "ns/op") // the sum of all sides says nothing
}

// sample returns the seconds that one call of run takes.
func sample(run func()) float64 {
	runtime.GC() // neither side pays for the other's garbage
	start := time.Now()
	for calls := 1.0; ; calls++ {
		run()
		if spent := time.Since(start); spent >= minSample {
			return spent.Seconds() / calls
		}
	}
}

// Median returns the middle one of values, of which there is at least one.
func Median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
