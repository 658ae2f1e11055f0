package explain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/quote"
)

// contrast sets a line that was sent over the file's, so that the difference
// can be seen: in quotes, with tabs spelled out, and cut to where they part.
func contrast(sent, has string) string {
	const width = 150
	same, _ := align.Common(sent, has)
	lead := ""
	if same > width/2 && max(len(sent), len(has)) > width {
		cut := same - width/3
		for cut < same && !utf8.RuneStart(sent[cut]) {
			cut++
		}
		sent, has, lead = sent[cut:], has[cut:], "…"
	}
	show := func(s string) string {
		return "`" + lead + quote.Clip(strings.ReplaceAll(quote.Line(s, width), "\t", "<TAB>"), width) + "`"
	}
	return "  you sent: " + show(sent) + "\n  file has: " + show(has) + codePoints(sent, has)
}

// contrastBelow shows a line that was sent, in a row that goes below the file's.
func contrastBelow(sent, has string) string {
	const width = 150
	if max(len(sent), len(has)) > width {
		s := "^ differs:\n" + contrast(sent, has)
		if head, tail := align.Common(sent, has); len(has)-head-tail > width/2 {
			end := len(has) - tail + min(tail, width/3)
			s += "\n  The last difference in the line is further on, where the file has `…" + quote.Visible(strings.ToValidUTF8(has[max(end-width, head):end], "")) + "`"
		}
		return s
	}
	// The eye does not count white space, so that is said in words.
	var facts []string
	shown := quote.Visible(sent)
	if indent := outline.Indent(has); indent != outline.Indent(sent) {
		shown = strings.ReplaceAll(shown, "\t", "<TAB>")
		facts = append(facts, "starts with "+whiteSpace(indent, ""))
	}
	if trail := trailingSpace(has); trail != trailingSpace(sent) && strings.TrimSpace(has) != "" {
		facts = append(facts, "ends with "+whiteSpace(trail, ""))
	}
	s := "^ you sent: `" + quote.Clip(shown, 2*width) + "`"
	if len(facts) > 0 {
		s += " (the file's line " + strings.Join(facts, " and ") + ")"
	}
	return s + codePoints(sent, has)
}

func trailingSpace(line string) string { return line[len(strings.TrimRight(line, " \t")):] }

// whiteSpace reads "one tab" or "4 spaces", with the adjective before the noun.
func whiteSpace(s, adjective string) string {
	count := func(n int, noun string) string {
		if n == 1 {
			return "one " + adjective + noun
		}
		return quote.Count(n, adjective+noun)
	}
	tabs := strings.Count(s, "\t")
	switch spaces := utf8.RuneCountInString(s) - tabs; {
	case s == "":
		return "no white space"
	case spaces == 0:
		return count(tabs, "tab")
	case tabs == 0:
		return count(spaces, "space")
	default:
		return count(tabs, "tab") + " and " + count(spaces, "space")
	}
}

// codePoints names the first characters that differ, if one is not ASCII and so
// may look like the other.
func codePoints(sent, has string) string {
	same, _ := align.Common(sent, has)
	a, _ := utf8.DecodeRuneInString(sent[same:])
	b, _ := utf8.DecodeRuneInString(has[same:])
	if a == utf8.RuneError || b == utf8.RuneError || max(a, b) < utf8.RuneSelf {
		return ""
	}
	return fmt.Sprintf("\n  (%U where the file has %U)", a, b)
}
