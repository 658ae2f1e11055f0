package blocks

import (
	"strings"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

const (
	usualMarker    = 7
	shortestMarker = 3

	// Roo's lines after the SEARCH marker.
	startLine = ":start_line:"
	endLine   = ":end_line:"
	rooRule   = "-------"
)

// A marker is the run of signs before SEARCH or REPLACE, or that of a divider.
type marker struct {
	size   int
	dashed bool // "-" and "+", not "<" and ">"
}

func parseOpener(text string) (marker, bool)  { return parseMarker(text, "<-", "SEARCH") }
func parseDivider(text string) (marker, bool) { return parseMarker(text, "=", "") }
func parseCloser(text string) (marker, bool)  { return parseMarker(text, ">+", "REPLACE") }

func isOpener(text string) bool {
	_, ok := parseOpener(text)
	return ok
}

// parseMarker reads a run of one of signs, then word.
func parseMarker(text, signs, word string) (marker, bool) {
	if len(text) < shortestMarker || text[0] != text[1] || strings.IndexByte(signs, text[0]) < 0 {
		return marker{}, false
	}
	rest := strings.TrimLeft(text, text[:1])
	m := marker{size: len(text) - len(rest), dashed: lines.HasSign(text)}
	return m, m.size >= shortestMarker && strings.TrimSuffix(strings.TrimSpace(rest), ">") == word
}

// closedBy reports whether end closes the block that m opened. Models miscount
// the signs, and end a dashed block with the older ">". But a long opener was
// chosen to make shorter markers content.
func (m marker) closedBy(end marker) bool {
	switch {
	case end.dashed && !m.dashed:
		return false
	case m.size > usualMarker:
		return end.size >= m.size
	}
	return end.size >= min(m.size, usualMarker-2)
}

// closer returns the line that ends the block which m opened.
func (m marker) closer() string {
	sign := ">"
	if m.dashed {
		sign = "+"
	}
	return strings.Repeat(sign, min(m.size, lines.MaxQuote)) + " REPLACE"
}

// unescape drops the backslash by which Roo makes a marker content.
func unescape(text string) string {
	if rest, ok := strings.CutPrefix(text, `\`); ok && isEscapable(rest) {
		return rest
	}
	return text
}

func isEscapable(text string) bool {
	for _, prefix := range [...]string{"<<<<<", "=====", ">>>>>", rooRule, "+++++++", startLine, endLine} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
