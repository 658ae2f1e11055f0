package stream_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
)

// A change replaces lines of a file, from the line start.
type change struct {
	path     string
	start    int
	from, to []string
}

// A sample is a tree and disjoint changes to it, from top to bottom.
type sample struct {
	tree    files
	changes []change
	// lines is what each file must read as once they are made.
	lines map[string][]string
}

func newSample(rng *rand.Rand) sample {
	s := sample{tree: files{}, lines: map[string][]string{}}
	count := 0
	fresh := func(n int) (lines []string) {
		for range n {
			count++
			lines = append(lines, fmt.Sprintf("<%d %s>", count, []string{"plain", "é", "世界", "🙂"}[rng.IntN(4)]))
		}
		return lines
	}
	for _, path := range []string{"a", "d/é"} {
		lines := fresh(2 + rng.IntN(10))
		s.tree[path] = dress(rng, lines)
		for at := 0; at <= len(lines); {
			if rng.IntN(2) == 0 || at == 0 && path == "a" {
				c := change{path, at + 1, lines[at:min(at+rng.IntN(3), len(lines))], fresh(rng.IntN(3))}
				if len(c.from) == 0 || len(c.from) == len(lines) {
					c.to = fresh(1)
				}
				s.changes, s.lines[path] = append(s.changes, c), append(s.lines[path], c.to...)
				if at += len(c.from); len(c.from) > 0 {
					continue
				}
			}
			s.lines[path] = append(s.lines[path], lines[at:min(at+1, len(lines))]...)
			at++
		}
	}
	return s
}

// dress gives lines what a model cannot see: endings, a mark, no final newline.
func dress(rng *rand.Rand, lines []string) string {
	endings := [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}[rng.IntN(3)]
	text := []string{"", "", "\uFEFF"}[rng.IntN(3)]
	for _, line := range lines {
		text += line + endings[rng.IntN(len(endings))]
	}
	if rng.IntN(3) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	return text
}

func (s sample) frames() (frames []string) {
	for seq, c := range s.changes {
		frames = append(frames, frameOfLines(seq, c.path, s.tree[c.path], c.start, c.from, c.to))
	}
	return frames
}

// reply writes the changes in one of the formats, with some that are refused.
func (s sample) reply(rng *rand.Rand) string {
	prefixed := func(prefix string, lines []string) (text string) {
		for _, line := range lines {
			text += prefix + line + "\n"
		}
		return text
	}
	format, text := rng.IntN(5), ""
	for seq, c := range s.changes {
		body := prefixed("-", c.from) + prefixed("+", c.to)
		switch format {
		case 0:
			text += frameOfLines(seq, c.path, s.tree[c.path], c.start+rng.IntN(5)/4, c.from, c.to) + strings.Repeat("{é\n", rng.IntN(5)/4)
		case 1:
			text += "Voilà:\n" + c.path + "\n<<<<<<< SEARCH\n" + prefixed("", c.from) + "=======\n" + prefixed("", c.to) + ">>>>>>> REPLACE\n"
		case 2:
			text += "*** Begin Patch\n*** Update File: " + c.path + "\n@@\n" + body + "*** End Patch\n"
		case 3:
			text += fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,%d +%[2]d,%[4]d @@\n%s", c.path, c.start, len(c.from), len(c.to), body)
		case 4:
			object, _ := json.Marshal(edits.Replace{Path: c.path, Old: prefixed("", c.from), New: prefixed("", c.to)})
			text += string(object) + "\n"
		}
	}
	if rng.IntN(2) == 0 {
		text = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	if rng.IntN(5) == 0 {
		text = text[:rng.IntN(len(text))]
	}
	return text
}

// forAll tries a law on seeded samples: fewer on disk, which is slower.
func forAll(t *testing.T, rounds int, law func(*testing.T, setting, *rand.Rand, sample)) {
	t.Helper()
	eachSetting(t, func(t *testing.T, s setting) {
		n := rounds
		if s.disk {
			n /= 10
		}
		for seed := range uint64(n) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(seed, 0))
				law(t, s, rng, newSample(rng))
			})
		}
	})
}

func TestAnySplitGivesTheSame(t *testing.T) {
	forAll(t, 100, func(t *testing.T, s setting, rng *rand.Rand, sample sample) {
		text := sample.reply(rng)
		whole := s.start(t, sample.tree, fsguard.Options{})
		_, _ = whole.ReadFrom(strings.NewReader(text)) // Finish repeats any error
		_, want := whole.Finish()
		for _, longest := range []int{1, 7, 300} {
			r := s.start(t, sample.tree, fsguard.Options{})
			r.write("")
			for rest := text; rest != ""; {
				n := min(1+rng.IntN(longest), len(rest))
				r.write(rest[:n])
				rest = rest[n:]
			}
			_, got := r.Finish()
			same(t, "error", fmt.Sprint(got), fmt.Sprint(want))
			same(t, "events", r.events, whole.events)
			r.wantFiles(whole.files())
		}
	})
}

func TestAnyOrderGivesTheSame(t *testing.T) {
	forAll(t, 100, func(t *testing.T, s setting, rng *rand.Rand, sample sample) {
		frames := sample.frames()
		list, err := patch.Parse(strings.Join(frames, ""), nil)
		must(t, err)
		atOnce := s.tree(t, sample.tree, fsguard.Options{})
		_, err = atOnce.root.Apply(t.Context(), list, nil)
		must(t, err)
		want := atOnce.files()
		for path, text := range want {
			lines := strings.FieldsFunc(strings.TrimPrefix(text, "\uFEFF"), func(c rune) bool { return c == '\r' || c == '\n' })
			same(t, path, lines, sample.lines[path])
		}
		for range 3 {
			rng.Shuffle(len(frames), func(i, j int) { frames[i], frames[j] = frames[j], frames[i] })
			r := s.start(t, sample.tree, fsguard.Options{})
			r.respond(strings.Join(frames, ""))
			r.finish()
			r.wantFiles(want)
		}
	})
}

func TestUndoAfterAnyPrefix(t *testing.T) {
	forAll(t, 20, func(t *testing.T, s setting, rng *rand.Rand, sample sample) {
		frames := append(sample.frames(), frame(0, "new/file", "", 1, "", "x"))
		rng.Shuffle(len(frames), func(i, j int) { frames[i], frames[j] = frames[j], frames[i] })
		for n := range frames {
			prefix := strings.Join(frames[:n+1], "")
			r := s.start(t, sample.tree, fsguard.Options{History: &fsguard.History{}})
			r.respond(prefix)
			// Undoing a live stream that has not finished is undoing one that was killed.
			if s.staged || n%2 == 0 {
				r.finish()
			}
			if maps.Equal(r.files(), sample.tree) {
				t.Fatal("nothing to undo")
			}
			_, err := r.root.Undo(t.Context(), "")
			must(t, err)
			r.wantFiles(sample.tree)

			r = s.start(t, sample.tree, fsguard.Options{})
			r.write(prefix[:len(prefix)-rng.IntN(len(frames[n]))])
			_, err = r.Abort()
			must(t, err)
			r.wantFiles(sample.tree)
		}
	})
}

// randomSections returns an envelope that makes, deletes, moves and edits a few
// names, some of which lie below others.
func randomSections(rng *rand.Rand) string {
	name := func() string { return []string{"a", "b", "c", "a/x", "d/x", "d"}[rng.IntN(6)] }
	var sections string
	for range 1 + rng.IntN(5) {
		switch line := fmt.Sprint("+", rng.IntN(100), "\n"); rng.IntN(5) {
		case 0, 1:
			sections += "*** Delete File: " + name() + "\n"
		case 2:
			sections += "*** Add File: " + name() + "\n+top\n" + line
		case 3:
			sections += "*** Update File: " + name() + "\n*** Move to: " + name() + "\n"
		default:
			sections += "*** Update File: " + name() + "\n@@\n top\n" + line
		}
	}
	return envelope(sections)
}

// A stream with no refusal ends as Apply does, whatever was drafted before. One
// with a refusal deletes nothing outright, and either kind can be undone.
func TestFileOperationsAgreeWithApply(t *testing.T) {
	tree := files{"a": "top\na\n", "b": "top\nb\n", "d/x": "top\nx\n"}
	forAll(t, 400, func(t *testing.T, s setting, rng *rand.Rand, _ sample) {
		reply := randomSections(rng)
		draft := strings.Repeat(randomSections(rng)+endOfThought, rng.IntN(2))
		r := s.start(t, tree, fsguard.Options{History: &fsguard.History{}})
		r.respond(draft + reply)
		result, err := r.Finish()
		t.Log(draft+reply, err)
		if err == nil {
			list, err := patch.Parse(reply, nil)
			must(t, err)
			atOnce := s.tree(t, tree, fsguard.Options{})
			_, err = atOnce.root.Apply(t.Context(), list, nil)
			must(t, err)
			r.wantFiles(atOnce.files())
		} else if !strings.Contains(reply, "Move to") {
			_, hasB := r.files()["b"]
			same(t, "b is there, or its replacement", hasB, true)
		}
		if result != nil {
			_, err = r.root.Undo(t.Context(), result.ID)
			must(t, err)
		}
		r.wantFiles(tree)
	})
}
