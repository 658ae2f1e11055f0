package nearmiss

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/search"
)

// A Word is a word of an edit that the file has seldom or never.
type Word struct {
	Text string
	// At are all the offsets where the file has it.
	At []int
}

const (
	maxWords    = 8  // that are looked for
	minWordSize = 4  // in characters
	maxRare     = 3  // occurrences of a rare word
	maxPartial  = 32 // occurrences, also inside longer words, of one that may be rare
)

// RareWords looks for the longest words of s, and returns those that the file has
// at most a few times, in the order that s has them.
func (t *Text) RareWords(s string) (rare []Word) {
	var words []string
	for word := range strings.FieldsFuncSeq(s[:min(len(s), 8*maxVoter)], func(r rune) bool { return !isWord(r) }) {
		if utf8.RuneCountInString(word) >= minWordSize && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	longest := slices.Clone(words)
	slices.SortStableFunc(longest, func(a, b string) int { return len(b) - len(a) })
	longest = longest[:min(len(longest), maxWords)]
	for _, word := range words {
		if !slices.Contains(longest, word) {
			continue
		}
		places := t.occurrences(word, maxPartial)
		if len(places) == maxPartial {
			continue
		}
		places = slices.DeleteFunc(places, func(at int) bool { return splitsWord(t.text, at) || splitsWord(t.text, at+len(word)) })
		if len(places) <= maxRare {
			rare = append(rare, Word{word, places})
		}
	}
	return rare
}

// occurrences returns the first offsets of s, at most limit of them.
func (t *Text) occurrences(s string, limit int) (places []int) {
	var finder search.Finder
	finder.Init(s, len(t.text))
	search.Each(&finder, t.text, func(at int) bool {
		places = append(places, at)
		return len(places) < limit
	})
	return places
}
