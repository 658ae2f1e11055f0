package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

// A damagedCall is a real change as a model's call, with a fault of a kind that
// models make.
type damagedCall struct {
	realChange
	asPatch bool
	parts   [][]edits.Line // the hunks or edits
	// meant says where an edit belongs whose text does not. A model knows that of its own call.
	meant string
	// bare is a context line of a patch that has lost its prefix.
	bare string
}

// A damage spoils part i of a call, which came from hunk h. It reports whether it could.
type damage struct {
	name   string
	weight int
	apply  func(r *rand.Rand, c *damagedCall, i int, h diffgen.Hunk) bool
}

func damages() []damage {
	return []damage{
		{"misremembered context", 5, func(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
			return reword(r, c.parts[i], edits.Keep)
		}},
		{"misremembered removed line", 4, func(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
			return reword(r, c.parts[i], edits.Remove)
		}},
		{"several misremembered lines", 3, func(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
			return reword(r, c.parts[i], edits.Keep) && reword(r, c.parts[i], edits.Remove) && reword(r, c.parts[i], edits.Keep)
		}},
		{"context left out", 2, leaveOutContext},
		{"context invented", 2, inventContext},
		{"indentation", 4, loseIndentation},
		{"ambiguous", 6, loseContext},
		{"stale", 2, changeByHand},
		{"already applied", 2, applyBeforehand},
		{"prefix lost", 1, losePrefix},
		{"out of order, and misremembered", 2, func(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
			ok := len(c.parts) > 1 && reword(r, c.parts[i], edits.Keep)
			slices.Reverse(c.parts)
			return ok
		}},
	}
}

var longWord = regexp.MustCompile(`[A-Za-z_]{3,}`)

// reword puts another of the hunk's words in the place of one, in a line with the given operation.
func reword(r *rand.Rand, lines []edits.Line, op edits.Op) bool {
	words := longWord.FindAllString(sideOf(lines, 0), -1)
	for _, i := range r.Perm(len(lines)) {
		places := longWord.FindAllStringIndex(lines[i].Text, -1)
		if lines[i].Op != op || len(places) < 2 {
			continue
		}
		at, text := places[r.IntN(len(places))], lines[i].Text
		lines[i].Text = text[:at[0]] + words[r.IntN(len(words))] + text[at[1]:]
		return lines[i].Text != text
	}
	return false
}

// innerContext returns a context line that has context on both sides, so that
// leaving it out does not blur where the change goes.
func innerContext(r *rand.Rand, lines []edits.Line) (int, bool) {
	for _, i := range r.Perm(max(len(lines)-2, 0)) {
		if !slices.ContainsFunc(lines[i:i+3], func(l edits.Line) bool { return l.Op != edits.Keep }) {
			return i + 1, true
		}
	}
	return 0, false
}

func leaveOutContext(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	k, ok := innerContext(r, c.parts[i])
	if ok {
		c.parts[i] = slices.Delete(c.parts[i], k, k+1)
	}
	return ok
}

func inventContext(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	k, ok := innerContext(r, c.parts[i])
	lines := strings.Split(c.before, "\n")
	c.parts[i] = slices.Insert(c.parts[i], k, edits.Line{Op: edits.Keep, Text: lines[r.IntN(len(lines))]})
	return ok
}

func loseIndentation(_ *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	for _, level := range []string{"\t", "    ", "  "} {
		lacks := func(l edits.Line) bool { return l.Text != "" && !strings.HasPrefix(l.Text, level) }
		if slices.ContainsFunc(c.parts[i], lacks) {
			continue
		}
		for k, l := range c.parts[i] {
			c.parts[i][k].Text = strings.TrimPrefix(l.Text, level)
		}
		return true
	}
	return false
}

// loseContext leaves only the changed lines, and says what the model had in mind.
func loseContext(_ *rand.Rand, c *damagedCall, i int, h diffgen.Hunk) bool {
	lines := c.parts[i]
	first := slices.IndexFunc(lines, func(l edits.Line) bool { return l.Op != edits.Keep })
	c.parts[i] = lines[first:]
	for c.parts[i][len(c.parts[i])-1].Op == edits.Keep {
		c.parts[i] = c.parts[i][:len(c.parts[i])-1]
	}
	above := strings.Split(c.before, "\n")[:h.OldStart-1+first]
	if len(above) == 0 {
		return false
	}
	c.meant = fmt.Sprintf("Change %d is meant to go just below the line `%s`", i+1, strings.TrimSpace(above[len(above)-1]))
	for _, line := range slices.Backward(above) {
		if declaration.MatchString(line) {
			c.meant += fmt.Sprintf(", in or after `%s`", strings.TrimSpace(line))
			break
		}
	}
	// The line above must tell the place, or not even the model could.
	place := above[len(above)-1] + "\n" + sideOf(c.parts[i], edits.Add)
	return strings.Count(c.before, place) == 1 && (c.asPatch || sideOf(c.parts[i], edits.Add) != "")
}

var declaration = regexp.MustCompile(`^\s*(export )?(async )?(func|function|def|class|type) |^#+ `)

// changeByHand has someone reword a context line after the model read the file.
func changeByHand(r *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	changed := slices.Clone(c.parts[i])
	if !reword(r, changed, edits.Keep) {
		return false
	}
	c.before = strings.Replace(c.before, sideOf(c.parts[i], edits.Add), sideOf(changed, edits.Add), 1)
	c.after = strings.Replace(c.after, sideOf(c.parts[i], edits.Remove), sideOf(changed, edits.Remove), 1)
	return true
}

func applyBeforehand(_ *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	c.before = strings.Replace(c.before, sideOf(c.parts[i], edits.Add), sideOf(c.parts[i], edits.Remove), 1)
	return len(c.parts) > 1
}

func losePrefix(_ *rand.Rand, c *damagedCall, i int, _ diffgen.Hunk) bool {
	for _, l := range c.parts[i] {
		if l.Op == edits.Keep && longWord.MatchString(l.Text[:min(len(l.Text), 3)]) {
			c.bare = l.Text
		}
	}
	return c.asPatch && c.bare != ""
}

// newCall returns the first few hunks of a change as a call, and those hunks. It
// fails unless each is of a usual size, and has a place of its own.
func newCall(r *rand.Rand, change realChange) (*damagedCall, []diffgen.Hunk, bool) {
	hunks := change.hunks(2 + r.IntN(2))
	first := r.IntN(len(hunks))
	hunks = hunks[first:min(first+1+r.IntN(6), len(hunks))]
	c := &damagedCall{realChange: change, asPatch: r.IntN(2) == 0}
	c.after = c.before
	for _, h := range hunks {
		before := sideOf(h.Lines, edits.Add)
		if len(h.Lines) > 60 || strings.Count(c.before, before) != 1 || strings.Count(c.after, before) != 1 {
			return nil, nil, false
		}
		c.after = strings.Replace(c.after, before, sideOf(h.Lines, edits.Remove), 1)
		c.parts = append(c.parts, slices.Clone(h.Lines))
	}
	return c, hunks, true
}

// arguments returns the tool's name, and the call's arguments.
func (c *damagedCall) arguments() (tool string, arguments []byte) {
	if !c.asPatch {
		var list []edits.Replace
		for _, part := range c.parts {
			list = append(list, edits.Replace{Path: c.path, Old: sideOf(part, edits.Add), New: sideOf(part, edits.Remove)})
		}
		return "edit", plainJSON(map[string][]edits.Replace{"edits": list})
	}
	input := "*** Begin Patch\n*** Update File: " + c.path + "\n"
	for _, part := range c.parts {
		input += "@@\n"
		for _, l := range part {
			if l.Op != edits.Keep || c.bare == "" || l.Text != c.bare {
				input += string(l.Op)
			}
			input += l.Text + "\n"
		}
	}
	return "apply_patch", plainJSON(map[string]string{"input": input + "*** End Patch\n"})
}

// plainJSON encodes v as a model would write it, with no escapes for HTML.
func plainJSON[T map[string]string | map[string][]edits.Replace](v T) []byte {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // strings always encode
	return []byte(strings.TrimSpace(b.String()))
}
