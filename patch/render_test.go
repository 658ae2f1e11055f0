package patch_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// This file writes real changes as a model's reply, for the test of damage.

// A change is the lines of a small file, each with the prefix that a diff gives it.
type change struct {
	name  string
	lines []string
	isNew bool
}

func readChanges(t *testing.T) []change {
	t.Helper()
	data, err := os.ReadFile("testdata/damage/changes.txt")
	if err != nil {
		t.Fatal(err)
	}
	var changes []change
	for _, part := range strings.Split(string(data), "\n"+samplePrefix)[1:] {
		lines := strings.Split(strings.TrimSuffix(part, "\n"), "\n")
		changes = append(changes, change{name: lines[0], lines: lines[1:]})
	}
	return changes
}

// side returns the lines that do not start with other, as text.
func side(lines []string, other byte) string {
	var b strings.Builder
	for _, text := range lines {
		if text[0] != other {
			b.WriteString(text[1:] + "\n")
		}
	}
	return b.String()
}

func sideLen(lines []string, other byte) int { return strings.Count(side(lines, other), "\n") }

// pickChanges returns one to three changes, and the trees before and after them.
func pickChanges(r *rand.Rand, all []change) (picked []change, before, after tree) {
	before, after = tree{}, tree{}
	for i := range 1 + r.IntN(3) {
		c := pick(r, all...)
		c.name = fmt.Sprintf("d%d/%s", i, path.Base(c.name))
		if r.IntN(6) == 0 {
			text := strings.TrimSuffix(side(c.lines, '-'), "\n")
			c.isNew, c.lines = true, strings.Split("+"+strings.ReplaceAll(text, "\n", "\n+"), "\n")
		} else {
			before[c.name] = file{Data: side(c.lines, '+')}
		}
		after[c.name] = file{Data: side(c.lines, '-')}
		picked = append(picked, c)
	}
	return picked, before, after
}

// A span is the lines of a change that one hunk has.
type span struct{ from, to int }

// hunks groups the changed lines, with three lines of context.
func (c change) hunks() []span {
	var spans []span
	for i, text := range c.lines {
		next := span{max(i-3, 0), min(i+4, len(c.lines))}
		switch last := len(spans) - 1; {
		case text[0] == ' ':
		case last >= 0 && spans[last].to >= next.from:
			spans[last].to = next.to
		default:
			spans = append(spans, next)
		}
	}
	return spans
}

// A part says what a line of a reply is.
type part int

const (
	prosePart  part = iota
	fencePart       // opens or closes a code fence
	markerPart      // a header or a marker
	countsPart      // a hunk's header with numbers
	hunkPart        // has a prefix
	textPart        // of a block
)

type replyLine struct {
	text string
	part part
	// ends is set on the last line of a hunk of a diff, a block or a JSON value.
	ends   bool
	fenced bool
}

// A style is a format as one kind of writer has it.
type style string

const (
	gitStyle        style = "git diff"
	countedStyle    style = "diff -u"
	unnumberedStyle style = "diff, no numbers"
	envelopeStyle   style = "envelope"
	blockStyle      style = "blocks"
	jsonStyle       style = "JSON"
)

var styles = []style{gitStyle, countedStyle, unnumberedStyle, envelopeStyle, blockStyle, jsonStyle}

func (s style) counted() bool { return s == gitStyle || s == countedStyle }
func (s style) isDiff() bool  { return s.counted() || s == unnumberedStyle }

// A writer builds a reply.
type writer struct {
	*rand.Rand
	style  style
	lines  []replyLine
	fenced bool
}

func (w *writer) add(p part, texts ...string) {
	for _, text := range texts {
		w.lines = append(w.lines, replyLine{text: text, part: p, fenced: w.fenced})
	}
}

func (w *writer) end() { w.lines[len(w.lines)-1].ends = true }

// remarks are prose that a model puts around a patch.
var remarks = []string{
	"Here is the change:", "That should fix it.", "## Changes", "Next:", "**Note:** the tests need `-race`.",
	"I kept the old name, since {braces} and [brackets] are fine.", "Run:\n\n```sh\ngo test ./...\n```",
	"Summary:\n\n- renamed a helper\n- dropped a lookup", "1. First step\n2. Second step", "This is why.\n\n---\n\nDone.",
	"> A quoted remark.", "It strips the `<think>` tag, and `</think>` too.", "Über diese Änderung: 完了。",
}

func (w *writer) prose() {
	w.add(prosePart, strings.Split(pick(w.Rand, remarks...)+"\n", "\n")...)
}

// write returns a reply that makes the changes.
func write(r *rand.Rand, s style, changes []change) []replyLine {
	w := &writer{Rand: r, style: s}
	talks, fences, apart := r.IntN(4) > 0, r.IntN(2) == 0, r.IntN(2) == 0
	if r.IntN(8) == 0 {
		w.add(prosePart, "<think>", "Maybe:")
		draft := &writer{Rand: r, style: s}
		draft.patch([]change{{name: "draft.txt", lines: []string{"+no"}, isNew: true}})
		for _, l := range draft.lines {
			w.add(prosePart, l.text)
		}
		w.add(prosePart, "", "No.", "</think>")
	}
	size := len(changes)
	if apart {
		size = 1
	}
	for group := range slices.Chunk(changes, size) {
		if talks {
			w.prose()
		}
		if fences {
			w.fenced = true
			info := ""
			if s.isDiff() {
				info = pick(r, "", "diff")
			}
			w.add(fencePart, "````"+info)
		}
		w.patch(group)
		if fences {
			w.add(fencePart, "````")
			w.fenced = false
		}
		if talks {
			w.add(prosePart, "")
		}
	}
	if talks && r.IntN(2) == 0 {
		w.prose()
	}
	return w.lines
}

func (w *writer) patch(changes []change) {
	switch w.style {
	case envelopeStyle:
		w.envelope(changes)
	case jsonStyle:
		w.json(changes)
	default:
		for _, c := range changes {
			if w.style == blockStyle {
				w.blocks(c)
			} else {
				w.diff(c)
			}
		}
	}
}

func (w *writer) diff(c change) {
	if w.style == gitStyle {
		w.add(markerPart, fmt.Sprintf("diff --git a/%s b/%[1]s", c.name))
		if c.isNew {
			w.add(markerPart, "new file mode 100644")
		}
		w.add(markerPart, fmt.Sprintf("index %.7s..%.7s", blobID(side(c.lines, '+')), blobID(side(c.lines, '-'))))
	}
	from := "a/" + c.name
	if c.isNew {
		from = "/dev/null"
	}
	w.add(markerPart, "--- "+from, "+++ b/"+c.name)
	for _, h := range c.hunks() {
		above, lines := c.lines[:h.from], c.lines[h.from:h.to]
		old, added := sideLen(lines, '+'), sideLen(lines, '-')
		if w.style.counted() {
			w.add(countsPart, fmt.Sprintf("@@ -%d,%d +%d,%d @@", sideLen(above, '+')+min(old, 1), old, sideLen(above, '-')+min(added, 1), added))
		} else {
			w.add(markerPart, pick(w.Rand, "@@", "@@ ... @@"))
		}
		w.add(hunkPart, lines...)
		w.end()
	}
}

func (w *writer) envelope(changes []change) {
	w.add(markerPart, "*** Begin Patch")
	for _, c := range changes {
		if c.isNew {
			w.add(markerPart, "*** Add File: "+c.name)
			w.add(hunkPart, c.lines...)
			continue
		}
		w.add(markerPart, "*** Update File: "+c.name)
		for _, h := range c.hunks() {
			w.add(markerPart, "@@")
			w.add(hunkPart, c.lines[h.from:h.to]...)
		}
	}
	w.add(markerPart, "*** End Patch")
	w.end()
}

func (w *writer) blocks(c change) {
	for i, h := range c.hunks() {
		if i == 0 || w.IntN(2) == 0 {
			w.add(markerPart, fmt.Sprintf(pick(w.Rand, "%s", "**%s**", "File: `%s`"), c.name))
		}
		// The markers are longer than any in the text.
		w.add(markerPart, "<<<<<<<<< SEARCH")
		for _, other := range []byte{'+', '-'} {
			for text := range strings.Lines(side(c.lines[h.from:h.to], other)) {
				w.add(textPart, strings.TrimSuffix(text, "\n"))
			}
			w.add(markerPart, map[byte]string{'+': "=========", '-': ">>>>>>>>> REPLACE"}[other])
		}
		w.end()
	}
}

func (w *writer) json(changes []change) {
	var list []map[string]string
	for _, c := range changes {
		for _, h := range c.hunks() {
			lines := c.lines[h.from:h.to]
			list = append(list, map[string]string{"path": c.name, "old_text": side(lines, '+'), "new_text": side(lines, '-')})
		}
	}
	data, _ := json.MarshalIndent(list, "", "  ") // strings always encode
	w.add(markerPart, strings.Split(string(data), "\n")...)
	w.end()
}

func join(lines []replyLine) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text + "\n")
	}
	return b.String()
}
