package diffgen

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/patchkit/patchkit/internal/align"
)

// maxWords bounds each side given to go-difflib, which is cubic at worst.
const maxWords = 80

// A mark is a range of bytes to highlight. It splits no character.
type mark struct{ start, end int }

// highlight finds the words that differ between removed and added lines: line
// by line if there are as many of each, and otherwise in the blocks as a whole.
func highlight(removed, added string) (gone, come []mark) {
	paired := align.CountLines(removed) == align.CountLines(added)
	for i, j := 0, 0; i < len(removed) && j < len(added); {
		endA, endB := len(removed), len(added)
		if paired {
			endA, endB = align.LineEnd(removed, i), align.LineEnd(added, j)
		}
		for _, s := range changedWords(removed[i:endA], added[j:endB]) {
			s = s.Shift(i, j)
			gone, come = append(gone, mark{s.OldStart, s.OldEnd}), append(come, mark{s.NewStart, s.NewEnd})
		}
		i, j = endA, endB
	}
	return gone, come
}

// changedWords returns nothing for texts so unlike that highlights would be noise.
func changedWords(a, b string) []align.Span {
	head, tail := align.Common(a, b)
	head = len(strings.TrimRightFunc(a[:head], inWord))
	tail = len(strings.TrimLeftFunc(a[len(a)-tail:], inWord))
	spans := []align.Span{{OldStart: head, OldEnd: len(a) - tail, NewStart: head, NewEnd: len(b) - tail}}

	wordsA, atA := words(a[:len(a)-tail], head)
	wordsB, atB := words(b[:len(b)-tail], head)
	if len(wordsA) > 0 && len(wordsB) > 0 {
		spans = spans[:0]
		for _, op := range difflib.NewMatcherWithJunk(wordsA, wordsB, false, nil).GetOpCodes() {
			if op.Tag != 'e' {
				spans = append(spans, align.Span{OldStart: atA[op.I1], OldEnd: atA[op.I2], NewStart: atB[op.J1], NewEnd: atB[op.J2]})
			}
		}
	}
	kept := len(a)
	for _, s := range spans {
		kept -= s.OldEnd - s.OldStart
	}
	if kept*3 < min(len(a), len(b)) {
		return nil
	}
	return spans
}

// words splits s[start:] into words and single other characters, and returns
// them with their bounds in s. It returns none if there are too many.
func words(s string, start int) (list []string, bounds []int) {
	bounds = []int{start}
	for start < len(s) {
		if len(list) == maxWords {
			return nil, nil
		}
		end := len(s) - len(strings.TrimLeftFunc(s[start:], inWord))
		if end == start {
			_, size := utf8.DecodeRuneInString(s[start:])
			end += size
		}
		list, bounds, start = append(list, s[start:end]), append(bounds, end), end
	}
	return list, bounds
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
