// Package search finds exact text: one pattern in less than a pass over the
// text, or the keys of many patterns in one pass.
package search

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// A Finder finds one pattern. Every occurrence covers a multiple of stride, so
// it looks only there, for the pattern's first stride grams. Text so repetitive
// that this does not pay is left to Knuth-Morris-Pratt, which keeps the cost
// linear; strings.Index does not, with a long pattern.
type Finder struct {
	pattern string
	stride  int // 0 if the pattern is too short to sample
	second  int // where a gram's second word starts
	last    [1 << tableBits]uint8
	earlier [maxStride + 1]uint8
	borders []int32
}

const (
	tableBits  = 12
	maxStride  = 255
	minSampled = 14
)

// Init prepares a new Finder for a pattern, which must not be empty, and for
// about size bytes of text.
func (f *Finder) Init(pattern string, size int) {
	f.pattern = pattern
	if len(pattern) < minSampled {
		return
	}
	f.second = min(len(pattern)/8, 8)
	// A longer stride saves probes, but each step of it costs one insertion.
	f.stride = min(len(pattern)-f.second-7, maxStride, 8+int(math.Sqrt(float64(size))))
	firsts, seconds := pattern[:f.stride+7], pattern[f.second:][:f.stride+7]
	for i := 0; i < len(firsts)-7; i++ {
		h, place := gram(word(firsts, i), word(seconds, i)), uint8(i+1)
		f.earlier[place], f.last[h] = f.last[h], place
	}
}

func word[T string | []byte](s T, at int) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[at : at+8]))
}

// gram hashes two words to an index of Finder.last.
func gram(first, second uint64) uint64 {
	return (first + bits.RotateLeft64(second, 29)) * mixer >> (64 - tableBits)
}

// probe returns the first place from at on whose gram the pattern may have, and
// that gram's last offset in it plus one, or zero if there is none before end.
// It is a function of its own so that the loop stays in registers. As in Init,
// the slices and the loop's condition are there to spare it bounds checks.
func probe[T string | []byte](f *Finder, text T, at, end int) (int, uint8) {
	firsts, seconds := text[:end+7], text[f.second:][:end+7]
	for stride := f.stride; at >= 0 && at < len(firsts)-7; at += stride {
		if i := f.last[gram(word(firsts, at), word(seconds, at))]; i != 0 {
			return at, i
		}
	}
	return at, 0
}

// Each calls found with the start of each occurrence in text, in order,
// overlapping ones too, until it returns false. It reports whether it finished.
func Each[T string | []byte](f *Finder, text T, found func(start int) bool) bool {
	if f.stride == 0 {
		return eachShort(string(text), f.pattern, found)
	}
	pattern, stride := f.pattern, f.stride
	lastStart := len(text) - len(pattern)
	witness, spent := len(pattern)/2-4, 0 // the latest mismatch is the likeliest next one
	for at := stride - 1; at < lastStart+stride; at += stride {
		var i uint8
		for at, i = probe(f, text, at, lastStart+stride); i != 0; i = f.earlier[i] {
			start := at - int(i) + 1
			if start > lastStart {
				break
			}
			if spent > 16*(start+4*len(pattern)+1024) {
				return eachLinear(f, text, start, found)
			}
			spent += 48
			if word(text, start+witness) != word(pattern, witness) {
				continue
			}
			same := shared(text[start:], pattern)
			spent += same
			if same < len(pattern) {
				witness = min(same, len(pattern)-8)
			} else if !found(start) {
				return false
			}
		}
	}
	return true
}

// shared returns how much of pattern the text starts with.
func shared[T string | []byte](text T, pattern string) int {
	if len(pattern) <= 1024 && string(text[:len(pattern)]) == pattern {
		return len(pattern)
	}
	n := 0
	for n+8 <= len(pattern) && word(text, n) == word(pattern, n) {
		n += 8
	}
	for n < len(pattern) && text[n] == pattern[n] {
		n++
	}
	return n
}

func eachShort(text, pattern string, found func(int) bool) bool {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], pattern)
		if i < 0 {
			return true
		}
		at += i
		if !found(at) {
			return false
		}
	}
}

func eachLinear[T string | []byte](f *Finder, text T, from int, found func(int) bool) bool {
	pattern := f.pattern
	if f.borders == nil {
		f.borders = make([]int32, len(pattern)+1)
		for i := 1; i < len(pattern); i++ {
			f.borders[i+1] = extend(pattern, f.borders, f.borders[i], pattern[i])
		}
	}
	borders, n := f.borders, int32(0)
	for i := from; i < len(text); i++ {
		if n == 0 {
			for i < len(text) && text[i] != pattern[0] {
				i++
			}
		} else if n >= 8 && text[i] != pattern[n] {
			// While the text keeps a period that the pattern breaks here, each
			// repeat leads back to this state.
			period := int(n - borders[n])
			i += repeats(text, i, period) * period
		}
		if i == len(text) {
			break
		}
		n = extend(pattern, borders, n, text[i])
		if int(n) == len(pattern) {
			if !found(i + 1 - len(pattern)) {
				return false
			}
			n = borders[n]
		}
	}
	return true
}

// repeats returns how often, at least, the period bytes before at come again there.
func repeats[T string | []byte](text T, at, period int) int {
	end := at
	for end+8 <= len(text) && word(text, end) == word(text, end-period) {
		end += 8
	}
	return (end - at) / period
}

// extend returns how much of pattern is matched once c follows its first n bytes.
func extend(pattern string, borders []int32, n int32, c byte) int32 {
	for pattern[n] != c {
		if n == 0 {
			return 0
		}
		n = borders[n]
	}
	return n + 1
}
