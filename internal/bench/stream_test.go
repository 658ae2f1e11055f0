package bench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

// A framed is a file on disk, and a frame for each kilobyte of it.
type framed struct {
	root          *fsguard.Root
	before, after string
	frames        [][]byte
}

// newFramed shuffles the frames. They name the first version, or else the latest.
func newFramed(b *testing.B, kilobytes int, latest bool) framed {
	b.Helper()
	const linesEach = 25
	lines := make([]string, kilobytes*linesEach)
	for i := range lines {
		lines[i] = fmt.Sprintf("%-39s", fmt.Sprint("the value at ", i, " is old"))
	}
	text := func() string { return strings.Join(lines, "\n") + "\n" }
	f := framed{before: text()}
	base := sha1.Sum([]byte(f.before))
	for seq, part := range rand.New(rand.NewPCG(1, 1)).Perm(kilobytes) {
		i := part * linesEach
		changed := fmt.Sprint("the value at ", i, " is new")
		f.frames = append(f.frames, fmt.Appendf(nil,
			`{"path": %q, "oldStart": %d, "oldLines": [%q], "newLines": [%q], "baseSha": "%x", "seq": %d}`+"\n",
			jobPath, i+1, lines[i], changed, base, seq))
		if lines[i] = changed; latest {
			base = sha1.Sum([]byte(text()))
		}
	}
	f.after = text()

	dir := b.TempDir()
	mustWrite(b, dir, []Case{{Path: jobPath, Before: f.before}})
	var err error
	if f.root, err = fsguard.Open(dir, &fsguard.Options{NoSync: true}); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { f.root.Close() })
	return f
}

// stage runs feed on a staged stream, and checks every verdict and the plan. It
// declines the plan, so the file stays as it was and no disk is timed.
func (f framed) stage(b *testing.B, want string, onEvent func(), feed func(*stream.Stream) error) {
	b.Helper()
	right := false
	s, err := stream.New(b.Context(), f.root, &stream.Options{
		Staged: true,
		Patch:  patch.Options{MaxBytes: -1},
		OnEvent: func(e stream.Event) {
			if onEvent(); e.Diff == "" {
				b.Fatalf("edit %d has no diff: %v", e.Seq, e.Refusal)
			}
		},
		Approve: func(_ context.Context, plan *edits.Plan) error {
			right = plan.Changes()[0].After.Data == want
			return edits.Declined
		},
	})
	if err == nil {
		err = feed(s)
	}
	if err != nil {
		b.Fatal(err)
	}
	if _, err := s.Finish(); !right {
		b.Fatalf("the result is wrong: %v", err)
	}
}

// BenchmarkStreamLatency times the way from a frame's last byte to its event, in
// a 100 KB file, after the first frame. Goal: frame/sha1 at most 1.
func BenchmarkStreamLatency(b *testing.B) {
	for _, version := range []string{"first", "latest"} {
		b.Run(version, func(b *testing.B) {
			f := newFramed(b, 100, version == "latest")
			data := []byte(f.before)
			want := sha1.Sum(data)
			var frames, hashes []float64
			Rounds(b, func() {
				var start time.Time
				var waits []float64
				f.stage(b, f.after, func() { waits = append(waits, time.Since(start).Seconds()) }, func(s *stream.Stream) error {
					for _, frame := range f.frames {
						start = time.Now()
						if sha1.Sum(data) != want {
							b.Fatal("the hash changed")
						}
						hashes = append(hashes, time.Since(start).Seconds())
						head, last := frame[:len(frame)-1], frame[len(frame)-1:]
						_, err := s.Write(head)
						start = time.Now()
						if _, failure := s.Write(last); err != nil || failure != nil {
							return cmp.Or(err, failure)
						}
					}
					return nil
				})
				frames = append(frames, waits[1:]...)
			})
			slices.Sort(frames)
			b.ReportMetric(Median(frames)*1e6, "frame-µs")
			b.ReportMetric(Median(hashes)*1e6, "sha1-µs")
			b.ReportMetric(Median(frames)/Median(hashes), "frame/sha1")
			b.ReportMetric(frames[len(frames)*9/10]/Median(hashes), "p90/sha1")
		})
	}
}

// BenchmarkStreamScale stages 10,000 frames on a 10 MB file, and 1,000 on a 1 MB
// file, up to the dry run. Goal: large/small at most 15.
func BenchmarkStreamScale(b *testing.B) {
	side := func(name string, kilobytes int) Side {
		f := newFramed(b, kilobytes, false)
		return f.side(b, name, bytes.Join(f.frames, nil))
	}
	Ratio(b, side("large", 10_000), side("small", 1_000))
}

// BenchmarkStreamBlocks is BenchmarkStreamScale for blocks, which name no line
// and must each be searched for. Goal: large/small at most 15.
func BenchmarkStreamBlocks(b *testing.B) {
	side := func(name string, kilobytes int) Side {
		f := newFramed(b, kilobytes, false)
		var response []byte
		for _, frame := range f.frames {
			var lines struct{ OldLines, NewLines []string }
			if err := json.Unmarshal(frame, &lines); err != nil {
				b.Fatal(err)
			}
			response = fmt.Appendf(response, "%s\n<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE\n", jobPath, lines.OldLines[0], lines.NewLines[0])
		}
		return f.side(b, name, response)
	}
	Ratio(b, side("large", 10_000), side("small", 1_000))
}

func (f framed) side(b *testing.B, name string, response []byte) Side {
	return Side{name, func() {
		f.stage(b, f.after, func() {}, func(s *stream.Stream) error {
			_, err := s.ReadFrom(bytes.NewReader(response))
			return err
		})
	}}
}

// BenchmarkStreamProse stages four blocks in 1 GB of prose, and samples the heap,
// garbage included, at every read. Goal: heap-MB under 32.
func BenchmarkStreamProse(b *testing.B) {
	const blocks = 4
	f := newFramed(b, 100, false)
	for b.Loop() {
		want := f.before
		var parts []io.Reader
		prose := &proseReader{heap: []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}}
		for i := range blocks {
			old := fmt.Sprintf("%-39s\n", fmt.Sprint("the value at ", i, " is old"))
			want = strings.Replace(want, old, "new\n", 1)
			parts = append(parts, io.LimitReader(prose, 1<<30/blocks),
				strings.NewReader("\n"+jobPath+"\n<<<<<<< SEARCH\n"+old+"=======\nnew\n>>>>>>> REPLACE\n"))
		}
		runtime.GC()
		b.SetBytes(1 << 30)
		f.stage(b, want, func() {}, func(s *stream.Stream) error {
			_, err := s.ReadFrom(io.MultiReader(parts...))
			return err
		})
		b.ReportMetric(float64(prose.peak)/1e6, "heap-MB")
	}
}

// A proseReader never ends, and notes the largest heap that it sees.
type proseReader struct {
	heap []metrics.Sample
	peak uint64
}

func (r *proseReader) Read(p []byte) (n int, _ error) {
	metrics.Read(r.heap)
	r.peak = max(r.peak, r.heap[0].Value.Uint64())
	for n < len(p) {
		n += copy(p[n:], "Let me think about what this change needs, and about what it doesn't.\n")
	}
	return n, nil
}
