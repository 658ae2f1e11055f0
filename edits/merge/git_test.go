package merge_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits/merge"
)

var rounds = flag.Int("rounds", 400, "the number of random merges in each property test")

// A generator makes files whose lines repeat to a degree that varies, since
// repeated lines are where two merges can differ.
type generator struct {
	*rand.Rand
	kinds int
	// scale multiplies the size of a file and the number of changes to it.
	scale  int
	ending string
}

func newGenerator(seed int) generator {
	g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 17))}
	g.kinds = []int{2, 3, 5, 12, 1000}[g.IntN(5)]
	g.scale = []int{1, 1, 1, 6}[g.IntN(4)]
	g.ending = []string{"\n", "\n", "\r\n"}[g.IntN(3)]
	return g
}

func (g generator) lines(n int) (lines []string) {
	for range n {
		lines = append(lines, fmt.Sprint(g.IntN(g.kinds), g.ending))
	}
	return lines
}

// change replaces, inserts, deletes or moves a few lines, a few times.
func (g generator) change(lines []string) []string {
	lines = slices.Clone(lines)
	for range 1 + g.IntN(3*g.scale) {
		start := g.IntN(len(lines) + 1)
		end := min(start+g.IntN(4), len(lines))
		added := g.lines(g.IntN(4))
		if g.IntN(5) == 0 {
			added = slices.Clone(lines[start:end])
			lines = slices.Delete(lines, start, end)
			start = g.IntN(len(lines) + 1)
			end = start
		}
		lines = slices.Replace(lines, start, end, added...)
	}
	return lines
}

func (g generator) versions() (base, ours, theirs string) {
	lines := g.lines(g.IntN(60 * g.scale))
	shared := lines
	if g.IntN(6) == 0 {
		shared = g.change(lines)
	}
	unterminated := g.IntN(6) == 0
	save := func(lines []string) string {
		if toggled := g.IntN(12) == 0; unterminated != toggled {
			return strings.TrimSuffix(strings.Join(lines, ""), g.ending)
		}
		return strings.Join(lines, "")
	}
	return save(lines), save(g.change(shared)), save(g.change(shared))
}

func gitMerge(t *testing.T, dir, base, ours, theirs string) (merged string, clean bool) {
	for name, data := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "git", "merge-file", "--stdout", "ours", "base", "theirs")
	cmd.Dir = dir
	out, err := cmd.Output()
	// The exit status is the number of conflicts, up to 127.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 127) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

func TestAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, compared := t.TempDir(), 0
	for seed := range *rounds {
		base, ours, theirs := newGenerator(seed).versions()
		got, err := merge.Text(base, ours, theirs)
		if err != nil {
			continue
		}
		want, clean := gitMerge(t, dir, base, ours, theirs)
		if !clean {
			continue
		}
		compared++
		if got != want {
			t.Errorf("seed %d\nbase   %q\nours   %q\ntheirs %q\ngot    %q\ngit    %q", seed, base, ours, theirs, got, want)
		}
	}
	t.Logf("both merged %d of %d", compared, *rounds)
	if compared < *rounds/4 {
		t.Error("too few merges were compared")
	}
}

func TestSidesAreAlike(t *testing.T) {
	for seed := range 10 * *rounds {
		base, ours, theirs := newGenerator(seed).versions()
		one, errOne := merge.Text(base, ours, theirs)
		other, errOther := merge.Text(base, theirs, ours)
		if one != other || (errOne == nil) != (errOther == nil) {
			t.Fatalf("seed %d: %q, %v; with the sides exchanged %q, %v", seed, one, errOne, other, errOther)
		}
	}
}
