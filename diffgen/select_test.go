package diffgen_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

var noContext = &diffgen.Options{Context: -1}

func TestSelectParts(t *testing.T) {
	const before, after = "a\n1\nb\n", "A\nA\n1\nB\n"
	plan := planOf(t,
		edit(before, after),
		change(file("old", before), file("new", after)),
		change(file("mode", before), withMode(file("mode", after), 0o755)),
		change(file("wide", utf16(before)), file("wide", utf16(after))),
		change(file("bin", before+"\x00"), file("bin", after+"\x00")),
		create(file("made", after)), remove(file("gone", before)),
	)
	var asked []string
	got, err := diffgen.Select(plan, func(p diffgen.Part) bool {
		asked = append(asked, fmt.Sprintf("%s %d/%d", p.Path, p.Number, p.Total))
		if want := "edit f  +1 -1\n@@ -3 +4 @@\n-b\n+B\n"; p.Number == 2 && p.Preview() != want {
			t.Errorf("preview %q, want %q", p.Preview(), want)
		}
		return p.Number == 2 || p.Path == "new"
	}, noContext)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"f 1/8", "f 2/8", "new 3/8", "mode 4/8", "wide 5/8", "bin 6/8", "made 7/8", "gone 8/8"}, asked); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(plan.Changes()[1], got.Changes()[1]); diff != "" {
		t.Error(diff)
	}
	if data := got.Changes()[0].After.Data; data != "a\n1\nB\n" || len(got.Changes()) != 2 {
		t.Errorf("kept %+v", got.Changes())
	}
}

func TestSelectNone(t *testing.T) {
	no := func(diffgen.Part) bool { return false }
	for _, plan := range []*edits.Plan{nil, planOf(t, edit("a\n1\nb\n", "A\n1\nB\n"), create(file("g", "")))} {
		for _, keep := range []func(diffgen.Part) bool{nil, no} {
			if _, err := diffgen.Select(plan, keep, noContext); !errors.Is(err, edits.NoChange) {
				t.Errorf("got %v, want no_change", err)
			}
		}
	}
}

func TestSelectMakesExactlyTheHunksKept(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 5000 {
		c, o := randomEdit(r, "f"), &diffgen.Options{Context: r.IntN(3) - 1}
		hunks := diffgen.Hunks(c, o)
		var kept []diffgen.Hunk
		all := true
		got, err := diffgen.Select(planOf(t, c), func(p diffgen.Part) bool {
			if p.Total > 1 && r.IntN(3) == 0 {
				all = false
				return false
			}
			if p.Total > 1 {
				kept = append(kept, hunks[p.Number-1])
			}
			return true
		}, o)

		before, after := readable(c)
		want := slices.Clone(before)
		for _, h := range slices.Backward(kept) {
			want = slices.Replace(want, h.OldStart-1, h.OldStart-1+h.OldCount, after[h.NewStart-1:][:h.NewCount]...)
		}
		switch {
		case !all && slices.Equal(want, before) && errors.Is(err, edits.NoChange):
		case err != nil:
			t.Fatalf("%#v: %v", c, err)
		case all:
			if diff := cmp.Diff([]edits.Change{c}, got.Changes()); diff != "" {
				t.Fatal(diff)
			}
		default:
			// Read the result as the whole change was read.
			text := got.Changes()[0].After.Data
			if strings.HasPrefix(c.Before.Data, "\uFEFF") && strings.HasPrefix(c.After.Data, "\uFEFF") {
				text = text[3:]
			}
			if !strings.Contains(c.Before.Data+c.After.Data, "\n") {
				text = strings.NewReplacer("\r", "\n", "\n", "a stray LF").Replace(text)
			}
			if diff := cmp.Diff(strings.Join(want, ""), text); diff != "" {
				t.Fatalf("%#v:\n%s", c, diff)
			}
		}
	}
}

func TestSelectDoesNotCopyTheFilePerPart(t *testing.T) {
	gap := strings.Repeat("a line that stays\r\n", 200)
	c := edit(strings.Repeat("old\r\n"+gap, 300), strings.Repeat("new\r\n"+gap, 300))
	for at := 0; at < len(c.Before.Data); at += len("old\r\n" + gap) {
		c.Spans = append(c.Spans, edits.Span{OldStart: at, OldEnd: at + 3, NewStart: at, NewEnd: at + 3})
	}
	plan := planOf(t, c)
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	_, err := diffgen.Select(plan, func(p diffgen.Part) bool { return p.Preview() != "" && p.Number%2 == 0 }, nil)
	runtime.ReadMemStats(&end)
	if used := end.TotalAlloc - start.TotalAlloc; err != nil || used > 3*uint64(len(c.Before.Data)) {
		t.Errorf("allocated %d bytes for a file of %d; error %v", used, len(c.Before.Data), err)
	}
}
