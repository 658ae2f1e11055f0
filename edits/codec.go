package edits

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
)

const bom = "\ufeff"

// A codec turns a file's bytes into the text that is matched, and back.
type codec struct {
	encoding encoding.Encoding // nil: the bytes are the text
	// swapped is for a file whose lines end in CR alone. Exchanging CR and LF
	// loses nothing, and spares everything else a third kind of line ending.
	swapped bool
}

// decode returns a file's text, or the kind of refusal that it earns.
func decode(data string, named encoding.Encoding) (string, codec, Kind) {
	c := codec{encoding: named}
	// The mark stays in the text, where it is treated as UTF-8's is.
	if strings.HasPrefix(data, "\xff\xfe") {
		c.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	} else if strings.HasPrefix(data, "\xfe\xff") {
		c.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text := data
	if c.encoding != nil && data != "" {
		var err error
		if text, err = c.encoding.NewDecoder().String(data); err != nil {
			return "", c, BadEncoding
		}
		if back, err := c.encode(text); err != nil || back != data {
			return "", c, BadEncoding
		}
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", c, Binary
	}
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') >= 0 {
		text, c.swapped = swapEndings(text), true
	}
	return text, c, ""
}

func (c codec) encode(text string) (string, error) {
	if c.swapped {
		text = swapEndings(text)
	}
	if c.encoding == nil {
		return text, nil
	}
	return c.encoding.NewEncoder().String(text)
}

func swapEndings(s string) string {
	return strings.NewReplacer("\r", "\n", "\n", "\r").Replace(s)
}

func toLF(s string) string   { return strings.ReplaceAll(s, "\r\n", "\n") }
func toCRLF(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

// endings says which line endings a text has.
type endings int

const (
	allLF endings = iota
	allCRLF
	mixed
)

func endingsOf(text string) endings {
	if strings.IndexByte(text, '\r') < 0 {
		return allLF
	}
	if n := strings.Count(text, "\r"); n == strings.Count(text, "\n") && n == strings.Count(text, "\r\n") {
		return allCRLF
	}
	return mixed
}

// An unseen is what a model cannot see of a file, and so would lose by deleting
// it and writing it again.
type unseen struct{ crlf, mark bool }

func unseenOf(data string) unseen {
	if strings.IndexByte(data, 0) >= 0 {
		return unseen{}
	}
	return unseen{endingsOf(data) == allCRLF, strings.HasPrefix(data, bom)}
}

func (u unseen) restore(text string) string {
	if u.crlf && !strings.Contains(text, "\r") {
		text = toCRLF(text)
	}
	if u.mark && !strings.HasPrefix(text, bom) {
		text = bom + text
	}
	return text
}

// unwritable returns a character of the splices that the file cannot take.
func (d *document) unwritable(splices []rope.Splice) (string, bool) {
	for _, s := range splices {
		if firstNonASCII(s.Text) == "" {
			continue
		}
		if d.encoding != nil {
			if _, err := d.encode(s.Text); err != nil || !utf8.ValidString(s.Text) {
				return d.unencodable(s.Text), true
			}
			continue
		}
		if d.invalid == nil {
			d.invalid = new(!utf8.ValidString(d.Base()))
		}
		if *d.invalid {
			// Bytes that are not UTF-8 either come from a diff of this very file.
			replaced := d.Slice(s.From, s.To)
			head, rest := align.Common(replaced, s.Text)
			if added := s.Text[head : len(s.Text)-rest]; utf8.ValidString(added) {
				if char := firstAdded(replaced[head:len(replaced)-rest], added); char != "" {
					return char, true
				}
			}
		}
	}
	return "", false
}

// firstAdded returns a non-ASCII character that after has more often than before.
func firstAdded(before, after string) string {
	counts := make(map[rune]int)
	for _, r := range before {
		if r >= utf8.RuneSelf && r != utf8.RuneError {
			counts[r]++
		}
	}
	for _, r := range after {
		if r >= utf8.RuneSelf {
			if counts[r]--; counts[r] < 0 {
				return string(r)
			}
		}
	}
	return ""
}

func (d *document) unencodable(text string) string {
	encoder := d.encoding.NewEncoder()
	for _, r := range text {
		if _, err := encoder.String(string(r)); err != nil {
			return string(r)
		}
	}
	return string(utf8.RuneError)
}

func firstNonASCII(s string) string {
	start := 0
	for start+8 <= len(s) && binary.LittleEndian.Uint64([]byte(s[start:start+8]))&0x8080808080808080 == 0 {
		start += 8
	}
	for i := start; i < len(s); i++ {
		if s[i] >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(s[i:])
			return s[i : i+size]
		}
	}
	return ""
}
