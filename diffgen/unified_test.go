package diffgen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

const headerOfF = "diff --git a/f b/f\n--- a/f\n+++ b/f\n"

func TestStrings(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		context             int
		want                string
	}{
		{"equal", "a\n", "a\n", 0, ""},
		{"from empty", "", "a\n", 0, "@@ -0,0 +1 @@\n+a\n"},
		{"to empty", "a\nb\n", "", 0, "@@ -1,2 +0,0 @@\n-a\n-b\n"},
		{"three lines of context", "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1\n2\n3\n4\n6\n7\n8\n9\n", 0, "@@ -2,7 +2,6 @@\n 2\n 3\n 4\n-5\n 6\n 7\n 8\n"},
		{"context that touches", "a\n1\n2\nb\n", "A\n1\n2\nB\n", 1, "@@ -1,4 +1,4 @@\n-a\n+A\n 1\n 2\n-b\n+B\n"},
		{"context that does not", "a\n1\n2\n3\nb\n", "1\n2\n3\nB\n", 1, "@@ -1,2 +1 @@\n-a\n 1\n@@ -4,2 +3,2 @@\n 3\n-b\n+B\n"},
		{"no context", "1\n2\n", "1\nx\n2\n", -1, "@@ -1,0 +2 @@\n+x\n"},
		{"all context", "1\n2\n3\n", "x\n2\ny\n", math.MaxInt, "@@ -1,3 +1,3 @@\n-1\n+x\n 2\n-3\n+y\n"},
		{"unended context", "a\nz", "b\nz", 0, "@@ -1,2 +1,2 @@\n-a\n+b\n z\n\\ No newline at end of file\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.want != "" {
				c.want = headerOfF + c.want
			}
			if diff := cmp.Diff(c.want, diffgen.Strings("f", c.before, c.after, &diffgen.Options{Context: c.context})); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestUnifiedHeaders(t *testing.T) {
	for name, c := range map[string]struct {
		change edits.Change
		want   string
	}{
		"a mode that git lacks": {change(file("f", "a"), withMode(file("f", "a"), 0o600)), ""},
		"printable name":        {create(file("é", "")), "diff --git a/é b/é\nnew file mode 100644\n"},
		"odd name": {change(file("a b", ""), file("\"\t\u202E", "")),
			`diff --git "a/a b" "b/\"\t\342\200\256"` + "\n" + `rename from "a b"` + "\n" + `rename to "\"\t\342\200\256"` + "\n"},
	} {
		if diff := cmp.Diff(c.want, diffgen.Unified(planOf(t, c.change), nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSpansDecideWhereADiffGoes(t *testing.T) {
	c := edit("x\nx\nx\n", "x\nx\n")
	c.Spans = []edits.Span{{OldStart: 0, OldEnd: 2}}
	if diff := cmp.Diff(headerOfF+"@@ -1,3 +1,2 @@\n-x\n x\n x\n", diffgen.Unified(planOf(t, c), nil)); diff != "" {
		t.Error(diff)
	}
}

func TestManySpansOnOneLine(t *testing.T) {
	const n = 200_000
	c := edit(strings.Repeat("a ", n)+"\n", strings.Repeat("b ", n)+"\n")
	for i := 0; i < 2*n; i += 2 {
		c.Spans = append(c.Spans, edits.Span{OldStart: i, OldEnd: i + 1, NewStart: i, NewEnd: i + 1})
	}
	if want := headerOfF + "@@ -1 +1 @@\n-" + c.Before.Data + "+" + c.After.Data; diffgen.Unified(planOf(t, c), nil) != want {
		t.Error("the diff is not one removed and one added line")
	}
}

func TestStep(t *testing.T) {
	for name, c := range map[string]struct {
		step edits.Excerpt
		want string
	}{
		"zero":      {edits.Excerpt{}, ""},
		"no change": {edits.Excerpt{Change: edit("a\n", "a\n"), LinesAbove: 5}, ""},
		"excerpt":   {edits.Excerpt{Change: edit("a\r\nb\r\n", "a\r\nc\r\n"), LinesAbove: 40}, headerOfF + "@@ -41,2 +41,2 @@\n a\r\n-b\r\n+c\r\n"},
		"CR alone":  {edits.Excerpt{Change: edit("a\rb\r", "a\r"), LinesAbove: 9}, headerOfF + "@@ -10,2 +10 @@\n a\n-b\n"},
		"creation": {edits.Excerpt{Change: create(file("f", "a\n"))},
			"diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n"},
	} {
		if diff := cmp.Diff(c.want, diffgen.Excerpt(c.step, nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestStepsAreDiffsOfTheWholeFile(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 200 {
		var text string
		for i := range 40 {
			text += fmt.Sprintf("line %d.\n", i)
		}
		text = text[:len(text)-r.IntN(2)]
		resolver := edits.NewResolver(edits.FS(fstest.MapFS{"f": {Data: []byte(text)}}), nil)
		for _, i := range r.Perm(40)[:8] {
			e := edits.Replace{Path: "f", Old: fmt.Sprintf(" %d.", i), New: fmt.Sprintf(pick(r, " %d!", " %[1]d!\nmore %[1]d!"), i)}
			step, err := resolver.Add(e)
			if err != nil {
				t.Fatal(err)
			}
			next := strings.Replace(text, e.Old, e.New, 1)
			if diff := cmp.Diff(diffgen.Strings("f", text, next, nil), diffgen.Excerpt(*step, nil)); diff != "" {
				t.Fatal(diff)
			}
			text = next
		}
	}
}

func TestBadSpansAreWorkedOutAgain(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		c := randomEdit(r, "f")
		c.Spans = slices.Clone(c.Spans)
		s := &c.Spans[r.IntN(len(c.Spans))]
		*pick(r, &s.OldStart, &s.OldEnd, &s.NewStart, &s.NewEnd) += pick(r, -1, 1, -5, 1000, math.MinInt, math.MaxInt)
		checkHunks(t, c, nil)
		if diffgen.Excerpt(edits.Excerpt{Change: c}, nil) == "" {
			t.Fatalf("no diff for %#v", c)
		}
	}
}

func TestNilPlan(t *testing.T) {
	if got := diffgen.Unified(nil, nil) + diffgen.Preview(nil, nil) + (diffgen.Part{}).Preview(); got != "" {
		t.Errorf("got %q", got)
	}
}
