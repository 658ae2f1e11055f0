package diffgen

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// A view is a change as people and models read it: decoded, without a byte
// order mark that stays, and with a line ending at each CR if there is no LF.
// Unless it is decoded or binary, its offsets are the raw ones less skipped.
type view struct {
	diff
	skipped int
	decoded bool
	binary  bool // a side has a NUL, and counts as empty
	crOnly  bool
}

func viewOf(c edits.Change) view {
	var v view
	before, after, spans := content(c.Before), content(c.After), c.Spans
	if enc := encodingOf(c); enc != nil {
		a, okA := text.Transcode(before, enc)
		b, okB := text.Transcode(after, enc)
		if okA && okB {
			before, after, spans, v.decoded = a, b, nil, true
		}
	}
	for _, side := range []*string{&before, &after} {
		if strings.IndexByte(*side, 0) >= 0 {
			*side, spans, v.binary = "", nil, true
		}
	}
	if strings.HasPrefix(before, text.BOM) && strings.HasPrefix(after, text.BOM) {
		v.skipped = len(text.BOM)
		before, after, spans = before[v.skipped:], after[v.skipped:], skip(spans, v.skipped)
	}
	before, after, v.crOnly = breakAtCR(before, after)
	v.diff = compare(before, after, spans)
	return v
}

// encodingOf also knows UTF-16 by its mark, since a deletion or a change made
// by hand names no encoding. Then each side that has data must have that mark.
func encodingOf(c edits.Change) encoding.Encoding {
	if c.Encoding != nil {
		return c.Encoding
	}
	before, after := c.Before.Data, c.After.Data
	if before != "" && after != "" && align.Prefix(before[:min(len(before), 2)], after) < 2 {
		return nil
	}
	return text.EncodingOf(cmp.Or(before, after), nil)
}

// skip returns spans for texts that have lost their first n bytes.
func skip(spans []edits.Span, n int) []edits.Span {
	less := func(offset int) int { return max(offset, n) - n }
	moved := make([]edits.Span, len(spans))
	for i, s := range spans {
		moved[i] = edits.Span{OldStart: less(s.OldStart), OldEnd: less(s.OldEnd), NewStart: less(s.NewStart), NewEnd: less(s.NewEnd)}
	}
	return moved
}

// breakAtCR turns CR into LF if neither text has an LF. Offsets stay as they are.
func breakAtCR(before, after string) (_, _ string, crOnly bool) {
	has := func(s string) bool { return strings.Contains(before, s) || strings.Contains(after, s) }
	if has("\n") || !has("\r") {
		return before, after, false
	}
	return strings.ReplaceAll(before, "\r", "\n"), strings.ReplaceAll(after, "\r", "\n"), true
}

// allCRLF reports whether there are line endings and all of them, on both
// sides, are CRLF: only then can leaving out the CRs hide no change.
func (v view) allCRLF() bool {
	count := func(s string) int { return strings.Count(v.before, s) + strings.Count(v.after, s) }
	n := count("\r\n")
	return n > 0 && n == count("\n")
}
