package diffgen

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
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

const byteOrderMark = "\uFEFF"

func viewOf(c edits.Change) view {
	var v view
	before, after, spans := content(c.Before), content(c.After), c.Spans
	if enc := encodingOf(c); enc != nil {
		a, okA := decode(enc, before)
		b, okB := decode(enc, after)
		if okA && okB {
			before, after, spans, v.decoded = a, b, nil, true
		}
	}
	for _, side := range []*string{&before, &after} {
		if strings.IndexByte(*side, 0) >= 0 {
			*side, spans, v.binary = "", nil, true
		}
	}
	if strings.HasPrefix(before, byteOrderMark) && strings.HasPrefix(after, byteOrderMark) {
		v.skipped = len(byteOrderMark)
		before, after, spans = before[v.skipped:], after[v.skipped:], skip(spans, v.skipped)
	}
	before, after, v.crOnly = breakAtCR(before, after)
	v.diff = compare(before, after, spans)
	return v
}

// encodingOf also knows UTF-16 by its mark, since a deletion or a change made
// by hand names no encoding.
func encodingOf(c edits.Change) encoding.Encoding {
	marked := func(mark string) bool {
		has := func(f edits.File) bool { return f.Data == "" || strings.HasPrefix(f.Data, mark) }
		return has(c.Before) && has(c.After)
	}
	switch {
	case c.Encoding != nil:
		return c.Encoding
	case marked("\xFF\xFE"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case marked("\xFE\xFF"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// decode fails where it loses something, since the loss could hide a change.
func decode(enc encoding.Encoding, data string) (string, bool) {
	if data == "" {
		return "", true
	}
	text, err := enc.NewDecoder().String(data)
	if err != nil || text == "" {
		return "", false
	}
	again, err := enc.NewEncoder().String(text)
	return text, err == nil && again == data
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
