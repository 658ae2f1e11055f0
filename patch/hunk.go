package patch

import (
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

const prefixAdvice = `Start every line of a hunk with a space (unchanged), "-" (removed) or "+" (added).`

func (p *parser) badPrefix(l line, moreAdvice string) error {
	return p.syntax(l, "has an invalid hunk line prefix", prefixAdvice+moreAdvice)
}

// A body gathers the lines of a hunk, for envelopes and unified diffs alike.
type body struct {
	lines    []edits.Line
	old, new int // lines on each side
	// Empty lines are context only if more of the hunk follows, so they wait.
	blanks    int
	blankText string
	// A side has ended once one of its lines was said to have no newline.
	oldEnded, newEnded bool
}

func isEmpty(text string) bool { return text == "" || text == "\r" }

// isBody reports whether text could be a line of a hunk.
func isBody(text string) bool {
	return isEmpty(text) || text[0] == ' ' || text[0] == '-' || text[0] == '+' ||
		text == `\` || strings.HasPrefix(text, `\ `)
}

// take consumes l, for which isBody holds, into b.
func (p *parser) take(b *body, l line) error {
	if l.long {
		l = p.in.peek()
	}
	p.in.skip(l.size)
	if isEmpty(l.text) {
		b.blanks++
		b.blankText = l.text
		return nil
	}
	op := edits.Op(l.text[0])
	switch {
	case op == '\\' && len(b.lines) == 0:
		return p.syntax(l, "follows no line", `Put it right after the line that has no newline.`)
	case op == '\\':
		b.keepBlanks(b.blanks)
		last := &b.lines[len(b.lines)-1]
		last.NoEOL = true
		b.oldEnded = b.oldEnded || last.Op != edits.Add
		b.newEnded = b.newEnded || last.Op != edits.Remove
	case b.oldEnded && op != edits.Add, b.newEnded && op != edits.Remove:
		return p.syntax(l, "comes after the end of the file",
			`Put "\ No newline at end of file" only after the file's last line, or leave it out.`)
	default:
		b.keepBlanks(b.blanks)
		b.add(op, p.in.keep(l.text[1:]))
	}
	return nil
}

func (b *body) add(op edits.Op, text string) {
	b.lines = append(b.lines, edits.Line{Op: op, Text: text})
	if op != edits.Add {
		b.old++
	}
	if op != edits.Remove {
		b.new++
	}
}

// keepBlanks makes context of n of the waiting empty lines.
func (b *body) keepBlanks(n int) {
	for range n {
		b.add(edits.Keep, strings.Clone(b.blankText))
	}
	b.blanks -= n
}

// changes reports whether the hunk has a line that is not context.
func (b *body) changes() bool { return b.old != len(b.lines) || b.new != len(b.lines) }

// wholeFile joins the lines of hunks that list a whole file, all with op. It
// fails on any other line, but an empty one may have lost its prefix.
func wholeFile(op edits.Op, hunks ...edits.Hunk) (string, bool) {
	var b strings.Builder
	for _, h := range hunks {
		for _, l := range h.Lines {
			if l.Op != op && (l.Op != edits.Keep || !isEmpty(l.Text)) {
				return "", false
			}
			b.WriteString(l.Text)
			if !l.NoEOL {
				b.WriteByte('\n')
			}
		}
	}
	return b.String(), true
}

// ranges are the numbers of a header "@@ -start,old +newStart,new @@".
type ranges struct {
	known         bool
	start, old    int
	newStart, new int
}

func isHunkHeader(text string) bool {
	rest, ok := strings.CutPrefix(text, "@@")
	return ok && (rest == "" || strings.IndexByte(" \t\r-", rest[0]) >= 0)
}

func parseRanges(header string) ranges {
	start, old, rest, ok := parseRange(strings.TrimLeft(header, "@ "), "-")
	if !ok {
		return ranges{}
	}
	newStart, added, _, ok := parseRange(strings.TrimLeft(rest, " "), "+")
	if !ok {
		return ranges{}
	}
	return ranges{known: true, start: start, old: old, newStart: newStart, new: added}
}

func parseRange(s, sign string) (start, count int, rest string, ok bool) {
	if s, ok = strings.CutPrefix(s, sign); !ok {
		return 0, 0, "", false
	}
	start, rest, ok = cutNumber(s)
	count = 1
	if s, comma := strings.CutPrefix(rest, ","); ok && comma {
		count, rest, ok = cutNumber(s)
	}
	return start, count, rest, ok
}

// cutNumber takes a number off s, small enough that sums of it cannot overflow.
func cutNumber(s string) (n int, rest string, ok bool) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	u, err := strconv.ParseUint(s[:i], 10, 30)
	return int(u), s[i:], err == nil
}

// position returns [edits.Hunk.Start] for a hunk with this header and body.
func (r ranges) position(b *body) int {
	switch {
	case !r.known:
		return 0
	case b.old > 0:
		return r.start
	case r.old == 0:
		return r.start + 1 // an empty range names the line before it
	}
	// The header counts old lines that the hunk left out, so the new ones
	// could belong before, among or after them.
	return 0
}
