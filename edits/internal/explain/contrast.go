package explain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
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
