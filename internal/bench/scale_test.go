package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// A job is edits to one file, and the text or the refusal that they must give.
type job struct {
	before, after string
	list          []edits.Edit
	refusal       edits.Kind
}

const jobPath = "f.txt"

// checked verifies the job once, and returns it for timing.
func (j job) checked(b *testing.B) func() {
	b.Helper()
	files := Files{jobPath: j.before}
	if j.refusal != "" {
		run := func() {
			if _, err := edits.Resolve(files, j.list, nil); !errors.Is(err, j.refusal) || err.Error() == "" {
				b.Fatalf("got %.300v, want %v", err, j.refusal)
			}
		}
		run()
		return run
	}
	plan, text := resolveAndDiff(b, files, j.list)
	if plan.Changes()[0].After.Data != j.after {
		b.Fatal("wrong result")
	}
	mustApply(b, text, j.before, j.after)
	return func() { resolveAndDiff(b, files, j.list) }
}

// BenchmarkScale resolves and diffs each shape at 10 MB and at 1 MB, with ten
// times the edits too where there are many. Goal: 10x/1x at most 15.
func BenchmarkScale(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func(kilobytes int) job
	}{
		{"edits", manyEdits},
		{"shuffled-edits", shuffledEdits},
		{"hunks", manyHunks},
		{"repetitive-rewrite", repetitiveRewrite},
		{"long-line", longLine},
		{"miss", miss},
		{"everywhere-refused", everywhereRefused},
		{"everywhere-replaced", everywhereReplaced},
	} {
		b.Run(shape.name, func(b *testing.B) {
			Ratio(b, Side{"10x", shape.make(10_000).checked(b)}, Side{"1x", shape.make(1000).checked(b)})
		})
	}
}

// record is line i of a table: 50 bytes, like the others but unique.
func record(i int, state string) string {
	return fmt.Sprintf("\t{id: %08d, sum: 0x%08x, state: %q},\n", i, uint32(i)*2654435761, state)
}

// table makes a job that changes one line in each kilobyte, and passes it, with
// its neighbours, to each.
func table(kilobytes int, each func(above, old, changed, below string)) job {
	const perKilobyte = 20
	var before, after strings.Builder
	for i := range kilobytes * perKilobyte {
		line := record(i, "open")
		before.WriteString(line)
		if i%perKilobyte == perKilobyte/2 {
			changed := record(i, "closed")
			each(record(i-1, "open"), line, changed, record(i+1, "open"))
			line = changed
		}
		after.WriteString(line)
	}
	return job{before: before.String(), after: after.String()}
}

func manyEdits(kilobytes int) job {
	var list []edits.Edit
	j := table(kilobytes, func(above, old, changed, below string) {
		list = append(list, edits.Replace{Path: jobPath, Old: above + old + below, New: above + changed + below})
	})
	j.list = list
	return j
}

func shuffledEdits(kilobytes int) job {
	j := manyEdits(kilobytes)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(j.list), func(a, b int) { j.list[a], j.list[b] = j.list[b], j.list[a] })
	return j
}

// manyHunks gives no line numbers, so each hunk has to be found.
func manyHunks(kilobytes int) job {
	update := edits.Update{Path: jobPath}
	line := func(op edits.Op, text string) edits.Line {
		return edits.Line{Op: op, Text: strings.TrimSuffix(text, "\n")}
	}
	j := table(kilobytes, func(above, old, changed, below string) {
		update.Hunks = append(update.Hunks, edits.Hunk{Lines: []edits.Line{
			line(edits.Keep, above), line(edits.Remove, old), line(edits.Add, changed), line(edits.Keep, below),
		}})
	})
	j.list = []edits.Edit{update}
	return j
}

// repetitiveRewrite replaces a whole file of four distinct lines by another:
// the worst case of alignment.
func repetitiveRewrite(kilobytes int) job {
	r := rand.New(rand.NewPCG(2, 2))
	text := func() string {
		var b strings.Builder
		for b.Len() < kilobytes*1000 {
			b.WriteString(record(r.IntN(4), "open"))
		}
		return b.String()
	}
	j := job{before: text(), after: text()}
	j.list = []edits.Edit{edits.Replace{Path: jobPath, Old: j.before, New: j.after}}
	return j
}

func longLine(kilobytes int) job {
	join := strings.NewReplacer("\n", " ").Replace
	j := manyEdits(kilobytes)
	j.before, j.after = join(j.before), join(j.after)
	for i, e := range j.list {
		e := e.(edits.Replace)
		j.list[i] = edits.Replace{Path: jobPath, Old: join(e.Old), New: join(e.New)}
	}
	return j
}

// miss misremembers a line near the end of a file where every line is a near miss.
func miss(kilobytes int) job {
	j := manyEdits(kilobytes)
	e := j.list[len(j.list)-1].(edits.Replace)
	e.Old = strings.Replace(e.Old, "open", "opened", 2)
	return job{before: j.before, list: []edits.Edit{e}, refusal: edits.NotFound}
}

func everywhereRefused(kilobytes int) job {
	line := record(0, "open")
	e := edits.Replace{Path: jobPath, Old: line + line + line, New: line}
	return job{before: strings.Repeat(line, kilobytes*1000/len(line)), list: []edits.Edit{e}, refusal: edits.Ambiguous}
}

func everywhereReplaced(kilobytes int) job {
	before := manyEdits(kilobytes).before
	e := edits.Replace{Path: jobPath, Old: "open", New: "closed", All: true}
	return job{before: before, after: strings.ReplaceAll(before, e.Old, e.New), list: []edits.Edit{e}}
}
