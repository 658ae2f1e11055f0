package bench

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

// BenchmarkStreamMisses sends 5,000 edits whose old text is not in a 1 MB file to a
// stream, and to Parse and Apply. The text is whole lines, or parts of lines.
// Goal: stream/apply at most 3.
func BenchmarkStreamMisses(b *testing.B) {
	b.Run("lines", func(b *testing.B) {
		benchmarkMisses(b, "%s\n<<<<<<< SEARCH\nthe value at %d is absent\n=======\nnew\n>>>>>>> REPLACE\n")
	})
	b.Run("parts", func(b *testing.B) {
		benchmarkMisses(b, `{"path": %q, "old_text": "at %d is absent", "new_text": "new"}`+"\n")
	})
}

// benchmarkMisses writes each edit with a format that takes its path and a number.
func benchmarkMisses(b *testing.B, format string) {
	b.Helper()
	const misses = 5000
	f := newFramed(b, 1000, false)
	var response []byte
	for i := range misses {
		response = fmt.Appendf(response, format, jobPath, i)
	}
	check := func(err error) {
		if refused, ok := errors.AsType[*edits.Error](err); !ok || len(refused.Refusals) != misses {
			b.Fatalf("want %d refusals, got: %v", misses, err)
		}
	}
	apply := Side{"apply", func() {
		list, err := patch.Read(bytes.NewReader(response), nil)
		if err == nil {
			_, err = f.root.Apply(b.Context(), list, nil)
		}
		check(err)
	}}
	for _, mode := range []string{"live", "staged"} {
		b.Run(mode, func(b *testing.B) {
			Ratio(b, Side{"stream", func() {
				s, err := stream.New(b.Context(), f.root, &stream.Options{Staged: mode == "staged", OnEvent: func(stream.Event) {}})
				if err != nil {
					b.Fatal(err)
				}
				_, _ = s.ReadFrom(bytes.NewReader(response)) // Finish returns the same error
				_, err = s.Finish()
				check(err)
			}}, apply)
		})
	}
}

// BenchmarkStreamMemory makes 20 edits of a 19 MB file in a live stream, with the
// history on. It samples the memory that the runtime holds from the system, garbage
// included, every millisecond. Goal: peak/size at most 5.
func BenchmarkStreamMemory(b *testing.B) {
	const lines, count = 475_000, 20
	line := func(i int) string { return fmt.Sprintf("%-39s\n", fmt.Sprint("the value at ", i, " is old")) }
	var response string
	for i := range count {
		response += jobPath + "\n<<<<<<< SEARCH\n" + line(i*lines/count) + "=======\nnew\n>>>>>>> REPLACE\n"
	}
	size := lines * len(line(0))
	var peak uint64
	for b.Loop() {
		dir := b.TempDir()
		var text bytes.Buffer
		for i := range lines {
			text.WriteString(line(i))
		}
		mustWrite(b, dir, []Case{{Path: jobPath, Before: text.String()}})
		root, err := fsguard.Open(dir, &fsguard.Options{NoSync: true, History: &fsguard.History{}})
		if err != nil {
			b.Fatal(err)
		}
		peak = max(peak, peakGrowth(func() {
			var s *stream.Stream
			s, err = stream.New(b.Context(), root, &stream.Options{OnEvent: func(stream.Event) {}})
			if err == nil {
				_, _ = s.ReadFrom(strings.NewReader(response)) // Finish returns the same error
				_, err = s.Finish()
			}
		}))
		after, readErr := os.ReadFile(filepath.Join(dir, jobPath))
		if err := errors.Join(err, readErr, root.Close()); err != nil || bytes.Count(after, []byte("new\n")) != count {
			b.Fatalf("the result is wrong: %v", err)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(peak)/float64(size), "peak/size")
}

// peakGrowth returns the most that the runtime's memory grows by while run runs.
func peakGrowth(run func()) uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	held := func() uint64 {
		metrics.Read(samples)
		return samples[0].Value.Uint64() - samples[1].Value.Uint64()
	}
	runtime.GC()
	debug.FreeOSMemory()
	start := held()
	done := make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	peak := start
	for tick := time.Tick(time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, held())
		case <-done:
			return max(peak, held()) - start
		}
	}
}
