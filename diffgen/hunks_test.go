package diffgen_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

// readable returns both sides as Hunks documents them.
func readable(c edits.Change) (before, after []string) {
	a, b := c.Before.Data, c.After.Data
	if strings.Contains(a, "\x00") {
		a = ""
	}
	if strings.Contains(b, "\x00") {
		b = ""
	}
	if strings.HasPrefix(a, "\uFEFF") && strings.HasPrefix(b, "\uFEFF") {
		a, b = a[3:], b[3:]
	}
	if !strings.Contains(a+b, "\n") {
		a, b = strings.ReplaceAll(a, "\r", "\n"), strings.ReplaceAll(b, "\r", "\n")
	}
	return slices.Collect(strings.Lines(a)), slices.Collect(strings.Lines(b))
}

// checkHunks applies the hunks by their numbers, and compares them with Stat.
func checkHunks(t *testing.T, c edits.Change, o *diffgen.Options) {
	t.Helper()
	before, after := readable(c)
	var got []string
	done, ops := 0, map[edits.Op]int{}
	for _, h := range diffgen.Hunks(c, o) {
		got, done = append(got, before[done:h.OldStart-1]...), h.OldStart-1
		for _, line := range h.Lines {
			ops[line.Op]++
			if !line.NoEOL {
				line.Text += "\n"
			}
			if line.Op != edits.Remove {
				got = append(got, line.Text)
			}
			if line.Op != edits.Add {
				if before[done] != line.Text {
					t.Fatalf("line %d is not %q in %#v", done+1, line.Text, c)
				}
				done++
			}
		}
		if done != h.OldStart-1+h.OldCount || len(got) != h.NewStart-1+h.NewCount {
			t.Fatalf("wrong numbers in %+v of %#v", h, c)
		}
	}
	if got = append(got, before[done:]...); !slices.Equal(after, got) {
		t.Fatalf("%#v (-want +got):\n%s", c, cmp.Diff(after, got))
	}
	if added, removed := diffgen.Stat(c, c); added != 2*ops[edits.Add] || removed != 2*ops[edits.Remove] {
		t.Fatalf("Stat of %#v twice = %d, %d; its hunks have %v", c, added, removed, ops)
	}
}

func TestHunksGiveTheNewText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		checkHunks(t, randomEdit(r, "f"), &diffgen.Options{Context: r.IntN(4) - 1})
	}
}

func TestHunksWithNoContext(t *testing.T) {
	want := []diffgen.Hunk{
		{OldStart: 2, OldCount: 1, NewStart: 2, Lines: []edits.Line{{Op: edits.Remove, Text: "b\r"}}},
		{OldStart: 4, NewStart: 3, NewCount: 1, Lines: []edits.Line{{Op: edits.Add, Text: "é", NoEOL: true}}},
	}
	got := diffgen.Hunks(edit(utf16("a\r\nb\r\nc\r\n"), utf16("a\r\nc\r\né")), &diffgen.Options{Context: -1})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
