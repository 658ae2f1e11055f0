package text

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
)

// Unencodable returns a character of s that the encoding lacks, or "".
func (c Codec) Unencodable(s string) string {
	if c.Encoding == nil || isASCII(s) {
		return ""
	}
	if _, err := c.Encode(s); err == nil && utf8.ValidString(s) {
		return ""
	}
	encoder := c.Encoding.NewEncoder()
	for _, r := range s {
		if _, err := encoder.String(string(r)); err != nil {
			return string(r)
		}
	}
	return string(utf8.RuneError)
}

// Unwritable returns a character of the splices that the file cannot take, or "".
// A file that is not UTF-8, and whose encoding is not known, takes only ASCII.
func (d *Document) Unwritable(splices []rope.Splice) string {
	for _, s := range splices {
		if isASCII(s.Text) {
			continue
		}
		char := d.Codec.Unencodable(s.Text)
		if d.Codec.Encoding == nil && !d.isUTF8() {
			char = addedNonASCII(d.Slice(s.From, s.To), s.Text)
		}
		if char != "" {
			return char
		}
	}
	return ""
}

func (d *Document) isUTF8() bool {
	if d.invalidUTF8 == nil {
		d.invalidUTF8 = new(!utf8.ValidString(d.Base()))
	}
	return !*d.invalidUTF8
}

// addedNonASCII returns a non-ASCII character that after has more often than before.
func addedNonASCII(before, after string) string {
	head, tail := align.Common(before, after)
	before, after = before[head:len(before)-tail], after[head:len(after)-tail]
	if !utf8.ValidString(after) {
		return "" // such bytes come from a diff of this very file
	}
	counts := make(map[rune]int)
	for _, r := range before {
		if r >= utf8.RuneSelf && r != utf8.RuneError {
			counts[r]++
		}
	}
	for _, r := range after {
		if r < utf8.RuneSelf {
			continue
		}
		if counts[r] == 0 {
			return string(r)
		}
		counts[r]--
	}
	return ""
}

func isASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&0x8080808080808080 == 0
}
