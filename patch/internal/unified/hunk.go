package unified

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A diff has no end marker, and models get a hunk's counts wrong. So a hunk takes
// every line that could be its own, and the counts are evidence where a line
// could also be prose.
//
// Taking a context or removed line by mistake is safe, since the file must have
// it. Taking an added line by mistake, or leaving out any changed line, is not.

// A hunk is a hunk of a diff, as it is being read.
type hunk struct {
	*lines.Body
	header  lines.Line
	ranges  lines.Ranges
	heading string
	newFile bool

	context int          // lines of context at its end
	bare    int          // empty lines inside it, which have no prefix
	tabbed  []lines.Line // lines that start with a tab, taken for context
	// mayBeProse is the first of the changed lines at its end that could be prose.
	// Those are added list items, and past met counts (afterEnd) also removed ones
	// and any added line after a gap.
	mayBeProse lines.Line
	afterEnd   bool
	// oneSpace is set by context that is indented by one space, as a list item seems to be.
	oneSpace bool
}

// lacks returns how many lines each side is short of its count.
func (h *hunk) lacks() (old, added int) {
	if h.newFile {
		return 0, h.ranges.New - h.New
	}
	return h.ranges.Old - h.Old, h.ranges.New - h.New
}

// complete reports whether the counts are met exactly, if need be by empty lines.
func (h *hunk) complete() bool {
	old, added := h.lacks()
	return h.ranges.Known && old == added && 0 <= old && old <= h.Blanks
}

func (h *hunk) short() bool {
	old, added := h.lacks()
	return h.ranges.Known && (old > 0 || added > 0) && !h.complete()
}

// blanksAfter returns how many of the empty lines after the hunk may be its context.
func (h *hunk) blanksAfter() int {
	if h.complete() {
		old, _ := h.lacks()
		return old
	}
	return h.Blanks
}

// note takes in a line that has a prefix, before it is added.
func (h *hunk) note(text string, number int) {
	h.bare += h.Blanks
	if text[0] == ' ' {
		h.context += h.Blanks + 1
		h.oneSpace = h.oneSpace || len(text) > 2 && text[1] == ' ' && text[2] != ' '
	} else {
		h.context = 0
	}
	switch {
	case text[0] == '-' && lines.IsListItem(text) && (h.afterEnd || h.complete()):
		if !h.afterEnd {
			h.mayBeProse, h.afterEnd = lines.Line{Text: text, Number: number}, true
		}
	case text[0] != '+':
		if h.mayBeProse.Number > 0 && strings.TrimSpace(text) != "" {
			h.mayBeProse, h.afterEnd = lines.Line{}, false
		}
	case h.afterEnd:
	case h.Blanks > 0 && h.complete():
		h.mayBeProse, h.afterEnd = lines.Line{Text: text, Number: number}, true
	case !lines.IsListItem(text):
		h.mayBeProse.Number = 0
	case h.mayBeProse.Number == 0:
		h.mayBeProse = lines.Line{Text: text, Number: number}
	}
}

// readHunk reads the next hunk of f into h.
func (g *grammar) readHunk(f *file, h *hunk) error {
	in := g.In
	g.body.Reset()
	*h = hunk{Body: &g.body, header: in.Peek(), newFile: f.created}
	if lines.IsHunkHeader(h.header.Text) {
		h.ranges, h.heading = lines.ParseHeader(h.header.Text)
		in.Skip(h.header.Size)
	}
	h.takeCounted(in)
	for {
		l := in.Head()
		switch {
		case h.awaitsTabbed(l):
			l = in.Peek()
			h.tabbed = append(h.tabbed[:min(len(h.tabbed), maxListed)], l)
			h.note(" "+l.Text, l.Number)
			h.KeepBlanks(h.Blanks)
			h.Add(edits.Keep, l.Text)
			in.Skip(l.Size)
			continue
		case l.EOF() || !lines.IsBody(l.Text) || g.endsHunk(f, h, l):
			return g.finishHunk(f, h, l)
		case !lines.IsEmpty(l.Text) && l.Text[0] != '\\':
			h.note(l.Text, l.Number)
		}
		if err := h.Take(in, l); err != nil {
			return err
		}
	}
}

// maxListed bounds the lines that are kept only to be listed in a refusal.
const maxListed = 1000

// awaitsTabbed reports whether l is context whose space an editor dropped before
// a tab. The counts must wait for it, and be met in the end.
func (h *hunk) awaitsTabbed(l lines.Line) bool {
	old, added := h.lacks()
	return strings.HasPrefix(l.Text, "\t") && min(old, added) > h.Blanks
}

// takeCounted consumes the lines that the counts wait for, while they have arrived
// and leave no doubt. For git's own diffs that is nearly every line. It does what
// readHunk would do with them, only faster.
func (h *hunk) takeCounted(in *lines.Reader) {
	for in.Verbatim() && (h.Old < h.ranges.Old && !h.newFile || h.New < h.ranges.New) {
		window := in.Window()
		end := strings.IndexByte(window, '\n')
		if end < 1 || window[0] != ' ' && !lines.HasSign(window) || strings.HasPrefix(window, "--") {
			return
		}
		h.note(window[:end], in.Number())
		h.Add(edits.Op(window[0]), window[1:end])
		in.Skip(end + 1)
	}
}

// endsHunk reports whether l, which could be a line of h, comes after it.
func (g *grammar) endsHunk(f *file, h *hunk, l lines.Line) bool {
	switch {
	case lines.IsEmpty(l.Text) || l.Text[0] == '\\':
		return false
	case strings.HasPrefix(l.Text, "--- ") && g.opensFile(l):
		return g.isNextHeader(f, h, l)
	case g.log.isBoundary(l.Text):
		return true
	case !h.complete():
		return g.isSignature(l) && gitVersion.MatchString(g.In.After(l).Text)
	case g.isSignature(l), l.Last() && lines.IsStartOf(l.Text, "--- "):
		return true
	case h.Blanks == 0 && l.Trimmed() != "":
		return false
	}
	return !g.hunkGoesOn(l)
}

// isNextHeader tells the next file's "---" and "+++" from the removal of a
// line "-- x" and the addition of "++ y".
func (g *grammar) isNextHeader(f *file, h *hunk, minus lines.Line) bool {
	plus := g.In.After(minus)
	if !strings.HasPrefix(plus.Text, "+++ ") {
		return h.complete() // the input stops in that line
	}
	from, _ := cutStamp(minus.Text[4:])
	to, _ := cutStamp(plus.Text[4:])
	namesOneFile := from == devNull || to == devNull || pairPrefixes(from, to, false) != prefixes{}
	if h.complete() && (namesOneFile || from == to) {
		return true
	}
	old, added := h.lacks()
	awaited := h.ranges.Known && old-h.Blanks == 1 && added-h.Blanks == 1
	switch next := g.In.After(plus); {
	case h.complete():
		return lines.IsEmpty(next.Text) || !lines.IsBody(next.Text)
	case next.EOF():
		return !awaited
	case lines.IsHunkHeader(next.Text):
		// A count that is one too large looks the same. But git would start
		// the next file otherwise, and a hunk with context would end in some.
		hasContext := h.Old+h.New > h.Len
		// Nor does a diff program put a removal right after an addition.
		afterAdd := h.Blanks == 0 && h.LastOp == edits.Add
		return !awaited || afterAdd || !f.git && hasContext
	}
	return namesOneFile && !h.ranges.Known
}

// hunkGoesOn reports whether the lines from first on, which follow a gap after a
// hunk that has met its counts, change something and so are more of the hunk.
func (g *grammar) hunkGoesOn(first lines.Line) bool {
	// A list does not start right under an indented line, but a change does.
	inList, underContext := false, false
	for l := range g.In.Ahead(first) {
		switch {
		case !lines.IsBody(l.Text):
			return lines.IsHunkHeader(l.Text)
		case !lines.HasSign(l.Text):
		case g.opensFile(l) || g.log.isBoundary(l.Text):
			return false
		case l.Text[0] == '+', isSureChange(l.Text), g.Prose.Fence.Open():
			return true
		case underContext && !inList && !lines.IsRule(l.Text):
			return true
		default:
			inList = true
		}
		underContext = !lines.IsEmpty(l.Text)
	}
	return false
}

// isSureChange reports whether text is a changed line that is neither Markdown nor
// a sentence that starts with a flag: "--verbose now works."
func isSureChange(text string) bool {
	flag, words, _ := strings.Cut(text, " ")
	isFlag := len(flag) > 3 && flag[:2] == "--" && 'a' <= flag[2] && flag[2] <= 'z'
	return lines.IsChange(text) && (!isFlag || !strings.Contains(words, " ") && !strings.HasSuffix(words, "."))
}
