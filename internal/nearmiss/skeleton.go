package nearmiss

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Text is a file made ready for explaining edits.
type Text struct {
	text string
	// The skeleton is the text without all that a mechanical slip can change, so
	// one exact search of it finds every region that such a slip could hide.
	skeleton string
	marks    []mark
	folder   folder
}

// A mark is a position in the text and the same position in the skeleton.
type mark struct{ text, skeleton int }

// checkpoint is the distance between marks.
const checkpoint = 512

// NewText prepares a file's text.
func NewText(text string) *Text {
	t := &Text{text: text, marks: make([]mark, 0, len(text)/checkpoint+1)}
	var b strings.Builder
	b.Grow(len(text))
	var buf []byte
	for at := 0; at < len(text); {
		t.marks = append(t.marks, mark{at, b.Len()})
		end := min(at+checkpoint, len(text))
		for i := 1; i < utf8.UTFMax && end < len(text) && !utf8.RuneStart(text[end]); i++ {
			end++
		}
		buf = t.folder.append(buf[:0], text[at:end])
		b.Write(buf)
		at = end
	}
	t.skeleton = b.String()
	return t
}

// A folder reduces text to its skeleton, remembering recent characters.
type folder struct {
	recent *[4096]folding
}

type folding struct {
	r      rune
	folded string
}

func (f *folder) skeleton(s string) string { return string(f.append(nil, s)) }

func (f *folder) append(buf []byte, s string) []byte {
	for i := 0; i < len(s); {
		n := len(buf)
		buf = slices.Grow(buf, len(s)-i)[:n+len(s)-i]
		for ; i < len(s) && s[i] < utf8.RuneSelf; i++ {
			buf[n] = s[i]
			n += int((' ' - uint32(s[i])) >> 31) // without a branch, which would mispredict
		}
		for buf = buf[:n]; i < len(s) && s[i] >= utf8.RuneSelf; {
			if folded := f.knownPair(s[i:]); len(folded) == 2 {
				buf, i = append(buf, folded[0], folded[1]), i+2
				continue
			}
			folded, size := f.next(s[i:])
			buf, i = append(buf, folded...), i+size
		}
	}
	return buf
}

// knownPair returns the skeleton of a recent character of two bytes, as most
// alphabets have, if s starts with one. It is much cheaper than next.
func (f *folder) knownPair(s string) string {
	if f.recent == nil || len(s) < 2 || s[0]&0xE0 != 0xC0 || s[1]&0xC0 != 0x80 {
		return ""
	}
	r := rune(s[0]&0x1F)<<6 | rune(s[1]&0x3F)
	if f.recent[r].r != r {
		return ""
	}
	return f.recent[r].folded
}

// next returns the skeleton of the first character of s, and that one's size.
func (f *folder) next(s string) (folded string, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r <= ' ':
		return "", size
	case size == 1 || 0x4E00 <= r && r <= 0x9FFF:
		return s[:size], size // ideographs are many, and have no other form
	case f.recent == nil:
		f.recent = new([4096]folding)
	}
	known := &f.recent[uint32(r)%4096]
	if known.r != r {
		*known = folding{r, strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.Is(unicode.Mn, r) || zeroWidth(r) {
				return -1
			}
			return plain(r)
		}, norm.NFD.String(s[:size]))}
	}
	return known.folded, size
}

// plain returns the ASCII character that a typographic one stands for.
func plain(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case '‐' <= r && r <= '―' || r == '−':
		return '-'
	case unicode.Is(unicode.Zs, r):
		return ' '
	}
	return r
}

func zeroWidth(r rune) bool { return r == '\u200b' || r == '\u2060' || r == '\ufeff' || r == '\u00ad' }

// offset returns the character of the text that gave the skeleton's byte at pos.
func (t *Text) offset(pos int) (start, end int) {
	m := t.marks[sort.Search(len(t.marks), func(i int) bool { return t.marks[i].skeleton > pos })-1]
	for m.text < len(t.text) {
		folded, size := t.folder.next(t.text[m.text:])
		m.skeleton += len(folded)
		if m.skeleton > pos {
			return m.text, m.text + size
		}
		m.text += size
	}
	return len(t.text), len(t.text)
}

// reduced returns the size of the skeleton of the text before pos.
func (t *Text) reduced(pos int) int {
	if pos == 0 {
		return 0
	}
	m := t.marks[sort.Search(len(t.marks), func(i int) bool { return t.marks[i].text > pos })-1]
	return m.skeleton + len(t.folder.skeleton(t.text[m.text:pos]))
}

// locate returns the text for a range of the skeleton, with any accents that
// follow it and any invisible characters on either side.
func (t *Text) locate(from, to int) (start, end int) {
	start, _ = t.offset(from)
	_, end = t.offset(to - 1)
	start = len(strings.TrimRightFunc(t.text[:start], zeroWidth))
	rest := strings.TrimLeftFunc(t.text[end:], func(r rune) bool { return unicode.Is(unicode.Mn, r) || zeroWidth(r) })
	return start, len(t.text) - len(rest)
}
