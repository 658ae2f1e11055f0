package bench

import (
	"bytes"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

// A fileSide does one side's work on the i-th case.
type fileSide struct {
	name string
	run  func(i int)
}

// timeFiles times the sides in turn, and returns the median seconds that each
// takes for each of n cases. A file's median leaves out the rounds in which it
// met a collection, so the totals, which count those, are returned as well.
func timeFiles(b *testing.B, n int, sides ...fileSide) (totals []float64, perFile [][]float64) {
	b.Helper()
	samples := make([][][]float64, len(sides)) // by side, case (the total last) and round
	for s := range sides {
		samples[s] = make([][]float64, n+1)
	}
	Rounds(b, func() {
		for s, side := range sides {
			runtime.GC()
			total := 0.0
			for i := range n {
				start := time.Now()
				side.run(i)
				spent := time.Since(start).Seconds()
				samples[s][i], total = append(samples[s][i], spent), total+spent
			}
			samples[s][n] = append(samples[s][n], total)
		}
	})
	for s, side := range sides {
		medians := make([]float64, n+1)
		for i := range medians {
			medians[i] = Median(samples[s][i])
		}
		totals, perFile = append(totals, medians[n]), append(perFile, medians[:n])
		b.ReportMetric(medians[n]*1e3, side.name+"-ms")
	}
	return totals, perFile
}

func medianRatio(tops, bottoms []float64) float64 {
	ratios := make([]float64, len(tops))
	for i := range ratios {
		ratios[i] = tops[i] / bottoms[i]
	}
	return Median(ratios)
}

// mustApply has go-gitdiff apply a one-file diff, and returns how many lines it changes.
func mustApply(b *testing.B, text, before, after string) (changed int) {
	b.Helper()
	files, _, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil || len(files) != 1 {
		b.Fatalf("%d files, error %v, in:\n%.1000s", len(files), err, text)
	}
	var got bytes.Buffer
	if err := gitdiff.Apply(&got, strings.NewReader(before), files[0]); err != nil || got.String() != after {
		b.Fatalf("error %v, or another text, from:\n%.1000s", err, text)
	}
	for _, f := range files[0].TextFragments {
		changed += int(f.LinesAdded + f.LinesDeleted)
	}
	return changed
}

func resolveAndDiff(b *testing.B, src edits.Source, list []edits.Edit) (*edits.Plan, string) {
	plan, err := edits.Resolve(src, list, nil)
	if err != nil {
		b.Fatal(err)
	}
	return plan, diffgen.Unified(plan, nil)
}

// replaceAndDiff is the usual edit tool of a Go agent.
func replaceAndDiff(b *testing.B, c Case) (after, text string) {
	after = c.Before
	for _, e := range c.Edits {
		if strings.Count(after, e.Old) != 1 {
			b.Fatalf("%s: %q is not there once", c.Path, e.Old)
		}
		after = strings.Replace(after, e.Old, e.New, 1)
	}
	return after, udiff.Unified("a/"+c.Path, "b/"+c.Path, c.Before, after)
}

// BenchmarkResolveAndDiff edits and diffs each file of the corpus.
// Goals: usual/patchkit at least 10, in total and at the median; patchkit/copy at most 10.
func BenchmarkResolveAndDiff(b *testing.B) {
	cases := Corpus(b)
	files, lists := Files{}, make([][]edits.Edit, len(cases))
	for i, c := range cases {
		files[c.Path], lists[i] = c.Before, c.List()
		plan, ours := resolveAndDiff(b, files, lists[i])
		after, theirs := replaceAndDiff(b, c)
		if plan.Changes()[0].After.Data != c.After || after != c.After {
			b.Fatalf("%s: wrong result", c.Path)
		}
		mustApply(b, ours, c.Before, c.After)
		mustApply(b, theirs, c.Before, c.After)
	}
	totals, each := timeFiles(b, len(cases),
		fileSide{"patchkit", func(i int) { resolveAndDiff(b, files, lists[i]) }},
		fileSide{"usual", func(i int) { replaceAndDiff(b, cases[i]) }},
		fileSide{"copy", func(i int) { runtime.KeepAlive(strings.Clone(cases[i].Before)) }},
	)
	b.ReportMetric(totals[1]/totals[0], "usual/patchkit")
	b.ReportMetric(medianRatio(each[1], each[0]), "usual/patchkit-median")
	b.ReportMetric(totals[0]/totals[2], "patchkit/copy")
	b.ReportMetric(medianRatio(each[0], each[2]), "patchkit/copy-median")
}

// BenchmarkStrings diffs two whole texts: each file of the corpus with its
// edited version, and then 200 of them with an unrelated file.
// Goals: peer/patchkit at least 2, where the peer is the faster of the two;
// lines/minimum at most 1.01.
func BenchmarkStrings(b *testing.B) {
	cases := Corpus(b)
	b.Run("edited", func(b *testing.B) { benchmarkStrings(b, cases) })
	unrelated := make([]Case, 200)
	for i := range unrelated {
		unrelated[i] = Case{Path: cases[i].Path, Before: cases[i].Before, After: cases[i+1].Before}
	}
	b.Run("unrelated", func(b *testing.B) { benchmarkStrings(b, unrelated) })
}

func benchmarkStrings(b *testing.B, cases []Case) {
	raw := make([][2][]byte, len(cases)) // go-internal takes bytes, and is not charged for them
	ours := func(i int) string { return diffgen.Strings(cases[i].Path, cases[i].Before, cases[i].After, nil) }
	first := func(i int) string { return udiff.Unified("f", "f", cases[i].Before, cases[i].After) }
	second := func(i int) []byte { return diff.Diff("f", raw[i][0], "f", raw[i][1]) }
	var least, ourLines, firstLines, secondLines int
	for i, c := range cases {
		raw[i] = [2][]byte{[]byte(c.Before), []byte(c.After)}
		least += leastChanged(c.Before, c.After)
		ourLines += mustApply(b, ours(i), c.Before, c.After)
		firstLines += mustApply(b, first(i), c.Before, c.After)
		secondLines += mustApply(b, string(second(i)), c.Before, c.After)
	}
	totals, each := timeFiles(b, len(cases),
		fileSide{"patchkit", func(i int) { ours(i) }},
		fileSide{"go-udiff", func(i int) { first(i) }},
		fileSide{"go-internal", func(i int) { second(i) }},
	)
	b.ReportMetric(min(totals[1], totals[2])/totals[0], "peer/patchkit")
	b.ReportMetric(min(medianRatio(each[1], each[0]), medianRatio(each[2], each[0])), "peer/patchkit-median")
	b.ReportMetric(float64(ourLines)/float64(least), "lines/minimum")
	b.ReportMetric(float64(firstLines)/float64(least), "go-udiff-lines/minimum")
	b.ReportMetric(float64(secondLines)/float64(least), "go-internal-lines/minimum")
}

// leastChanged is the fewest lines that any diff adds and removes. It fills the
// textbook table, and so shares nothing with what it judges.
func leastChanged(before, after string) int {
	ids := map[string]int{}
	number := func(text string) (lines []int) {
		for line := range strings.Lines(text) {
			if ids[line] == 0 {
				ids[line] = len(ids) + 1
			}
			lines = append(lines, ids[line])
		}
		return lines
	}
	a, b := number(before), number(after)
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x == y {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return len(a) + len(b) - 2*row[len(b)]
}
