package edits

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/quote"
)

// A correction is what a refused edit meant, and where.
type correction struct {
	reading
	at extent
}

// standalone turns a correction into a Replace that any tool can send: whole
// lines, if they are short enough, with the context to be unique by itself.
func (d *document) standalone(c *correction, name string) *Replace {
	at := c.at
	if first, last := d.lineAround(at.start), d.lineAround(at.end-1); at.start-first.start+last.end-at.end < 2*lineWidth {
		at = extent{first.start, last.end}
	}
	for grown := 0; grown <= maxContext && at.end-at.start < c.at.end-c.at.start+1<<13; grown++ {
		before, after := d.seen(at.start, c.at.start), d.seen(c.at.end, at.end)
		fix := &Replace{Path: name, Old: before + c.text + after, New: before + c.new + after}
		if strings.Contains(fix.Old+fix.New, "\r") || !utf8.ValidString(fix.Old+fix.New) {
			return nil // it would not mean the same once sent
		}
		if len(d.findUpTo(nil, pattern{text: fix.Old}, d.from(0), 2)) == 1 {
			fix.WholeLines = d.startsLine(at.start) && d.startsLine(at.end) && fix.New == terminated(fix.New)
			return fix
		}
		if at.start > d.top() && (grown%2 == 0 || at.end == d.Len()) {
			at.start = d.lineAround(at.start - 1).start
		} else if at.end < d.Len() {
			at.end = d.lineAround(at.end).end
		}
	}
	return nil
}

// spell writes a fix in the edit's dialect. It gives up on one that could not
// be both shown safely and copied exactly.
func (j *job) spell(fix Replace) string {
	if len(fix.Old)+len(fix.New) > 2*maxMessage {
		return ""
	}
	if j.dialect != nil && j.dialect.Spell != nil {
		text := strings.TrimSuffix(j.dialect.Spell(fix), "\n")
		if flat := strings.ReplaceAll(text, "\n", ""); quote.Visible(flat) != flat || !fix.WholeLines {
			return ""
		}
		return text
	}
	w := j.words()
	if j.dialect == nil || j.dialect.Old == "" {
		return w.Old + ": " + jsonString(fix.Old) + "\n" + w.New + ": " + jsonString(fix.New)
	}
	return jsonString(w.Old) + ": " + jsonString(fix.Old) + ",\n" + jsonString(w.New) + ": " + jsonString(fix.New)
}

// jsonString quotes s with an escape for each character that cannot be seen.
func jsonString(s string) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return quote.JSON(strings.TrimSuffix(encoded.String(), "\n"), func(r rune) bool {
		return unicode.IsPrint(r) && !unicode.Is(unicode.Mn, r)
	})
}
