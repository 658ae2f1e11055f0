package patch_test

import (
	"crypto/sha1"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

var (
	damageTries = flag.Int("damage.tries", 2000, "how many damaged replies TestDamage applies")
	damageSeed  = flag.Uint64("damage.seed", 1, "the seed of TestDamage")
)

// The damages that leave a well-formed patch with nothing against it. They are
// those that docs/formats.md lists, and only they may give other bytes.
const (
	cutBetween    = "cut between two patches, or two hunks of a diff"
	cutLastLine   = "cut in the last line of a hunk, with no fence"
	cutUnnumbered = "cut in a hunk with no numbers and no fence"
	cutInContext  = "cut in context, both counts short alike, with no fence or index line"
	lostToPrefix  = "lost prefix, and the rest has one too, or is a marker"
	lostToEmpty   = "lost prefix of an empty line, with no counts"
)

// A damaged is a reply after one damage. If that is one of those above, unseen says which.
type damaged struct{ text, unseen string }

// A damage returns false if the reply has nothing that it could damage.
type damage func(r *rand.Rand, s style, lines []replyLine) (damaged, bool)

var damages = []struct {
	name string
	do   damage
}{
	{"lose a prefix", losePrefix},
	{"cut", cutAnywhere},
	{"miscount", miscount},
	{"add a list or remark", addRemark},
	{"drop a fence", dropFence},
}

// pickLine returns the index of a line for which ok holds, or false.
func pickLine(r *rand.Rand, lines []replyLine, ok func(replyLine) bool) (int, bool) {
	for _, i := range r.Perm(len(lines)) {
		if ok(lines[i]) {
			return i, true
		}
	}
	return 0, false
}

func losePrefix(r *rand.Rand, s style, lines []replyLine) (damaged, bool) {
	i, ok := pickLine(r, lines, func(l replyLine) bool { return l.part == hunkPart })
	if !ok {
		return damaged{}, false
	}
	rest := lines[i].text[1:]
	lines[i].text = rest
	d := damaged{text: join(lines)}
	switch {
	case rest != "" && strings.IndexByte(" +-", rest[0]) >= 0, strings.HasPrefix(rest, "@@"), strings.HasPrefix(rest, "*** "):
		d.unseen = lostToPrefix
	case rest == "" && !s.counted():
		d.unseen = lostToEmpty
	}
	return d, true
}

func cutAnywhere(r *rand.Rand, s style, lines []replyLine) (damaged, bool) {
	text := join(lines)
	d := damaged{text: text[:r.IntN(len(text))]}
	// The last line that is left, in whole or in part.
	i := strings.Count(strings.TrimSuffix(d.text, "\n"), "\n")
	l, whole := lines[i], strings.HasPrefix(text[len(d.text):], "\n") || strings.HasSuffix(d.text, "\n")
	// A few letters of a name or a fence do not yet show what they start.
	afterEnd := i > 0 && (lines[i-1].ends || lines[i-1].part <= fencePart)
	startsName := s == blockStyle && afterEnd && !strings.HasPrefix(l.text, "<")
	isRule := (strings.HasSuffix(d.text, "\n---") || strings.HasSuffix(d.text, "\n***")) && !l.fenced
	switch {
	case l.part <= fencePart, l.ends && whole, afterEnd && isRule, startsName:
		d.unseen = cutBetween
	case !s.isDiff() || l.fenced:
	case l.part == markerPart && strings.HasPrefix(l.text, "new file") && whole:
		d.unseen = cutBetween
	case l.ends:
		d.unseen = cutLastLine
	case l.part != hunkPart:
	case s == unnumberedStyle:
		d.unseen = cutUnnumbered
	case s == countedStyle && l.text[0] == ' ' && restIsBalanced(lines[i+1:]):
		d.unseen = cutInContext
	}
	return d, true
}

// restIsBalanced reports whether the rest of a hunk adds as many lines as it removes.
func restIsBalanced(rest []replyLine) bool {
	sum := 0
	for _, l := range rest {
		sum += map[byte]int{'+': 1, '-': -1}[l.text[0]]
		if l.ends {
			break
		}
	}
	return sum == 0
}

func miscount(r *rand.Rand, _ style, lines []replyLine) (damaged, bool) {
	i, ok := pickLine(r, lines, func(l replyLine) bool { return l.part == countsPart })
	if !ok {
		return damaged{}, false
	}
	var start, old, newStart, added int
	_, _ = fmt.Sscanf(lines[i].text, "@@ -%d,%d +%d,%d @@", &start, &old, &newStart, &added) // as it was written
	lines[i].text = fmt.Sprintf("@@ -%d,%d +%d,%d @@", start, max(old+r.IntN(9)-4, 0), newStart, max(added+r.IntN(9)-4, 0))
	return damaged{text: join(lines)}, true
}

func addRemark(r *rand.Rand, _ style, lines []replyLine) (damaged, bool) {
	i, ok := pickLine(r, lines, func(l replyLine) bool { return l.ends })
	remark := pick(r, "", "\n") + pick(r, "- Faster\n- Simpler", "+ Faster than before\n+ Simpler", "* one\n* two", "- A point\n  that goes on",
		"+ Good\n- Bad", "--verbose now works.", "---", "Note that this is untested.", "  An indented remark.", "... and so on", "[Response truncated]")
	return damaged{text: join(slices.Insert(lines, i+1, replyLine{text: remark}))}, ok
}

func dropFence(r *rand.Rand, _ style, lines []replyLine) (damaged, bool) {
	i, ok := pickLine(r, lines, func(l replyLine) bool { return l.part == fencePart })
	return damaged{text: join(slices.Delete(lines, i, i+1))}, ok
}

func blobID(text string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)))
}

// try returns the tree after text is applied, or the refusal.
func (t tree) try(text string) (tree, error) {
	list, err := patch.Parse(text, nil)
	if err != nil {
		return nil, err
	}
	plan, err := edits.Resolve(t.source(), list, nil)
	if err != nil {
		return nil, err
	}
	return t.after(plan), nil
}

// TestDamage writes real changes in each format among varied prose, damages the
// reply as models do, and wants the intended bytes or a refusal. With -v it
// prints the counts.
func TestDamage(t *testing.T) {
	all := readChanges(t)
	r := rand.New(rand.NewPCG(*damageSeed, 0))
	counts := map[string]int{}
	for tries, failures := 0, 0; tries < *damageTries && failures < 10; {
		changes, before, want := pickChanges(r, all)
		s := pick(r, styles...)
		lines := write(r, s, changes)
		got, err := before.try(join(lines))
		if errors.Is(err, edits.Ambiguous) {
			continue // the context is too short for this format
		}
		if !maps.Equal(got, want) {
			t.Fatalf("an undamaged reply gives other bytes, or %v:\n%s", err, join(lines))
		}
		damage := pick(r, damages...)
		d, ok := damage.do(r, s, lines)
		if !ok {
			continue
		}
		tries++
		outcome := "intended bytes"
		switch got, err := before.try(d.text); {
		case isRefusal(err):
			outcome = "refused"
		case maps.Equal(got, want):
		case err == nil && d.unseen != "":
			outcome = "other bytes: " + d.unseen
		default:
			outcome = "WRONG"
			failures++
			t.Errorf("%s, %s, gives other bytes (%v):\n%s", s, damage.name, err, d.text)
		}
		counts[damage.name+": "+outcome]++
	}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%6d  %s", counts[key], key)
	}
}
