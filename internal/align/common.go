package align

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Common returns the lengths of the longest prefix that a and b share, and of
// the longest suffix of the rest. Neither ends inside a UTF-8 character.
func Common(a, b string) (prefix, suffix int) {
	prefix = Prefix(a, b)
	for i := 0; i < utf8.UTFMax-1 && prefix > 0 && (inside(a, prefix) || inside(b, prefix)); i++ {
		prefix--
	}
	suffix = Suffix(a[prefix:], b[prefix:])
	for i := 0; i < utf8.UTFMax-1 && suffix > 0 && inside(a, len(a)-suffix); i++ {
		suffix--
	}
	return prefix, suffix
}

func inside(s string, i int) bool { return i < len(s) && !utf8.RuneStart(s[i]) }

// Prefix returns the number of leading bytes that a and b share.
func Prefix(a, b string) int {
	n, i := min(len(a), len(b)), 0
	for i+256 <= n && a[i:i+256] == b[i:i+256] {
		i += 256
	}
	for ; i+8 <= n; i += 8 {
		if differing := word(a, i) ^ word(b, i); differing != 0 {
			return i + bits.TrailingZeros64(differing)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// word returns eight bytes, the first as the lowest.
func word(s string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(s[at : at+8])) }

// Suffix returns the number of trailing bytes that a and b share.
func Suffix(a, b string) int {
	n := min(len(a), len(b))
	a, b = a[len(a)-n:], b[len(b)-n:]
	i := n
	for i >= 256 && a[i-256:i] == b[i-256:i] {
		i -= 256
	}
	for ; i >= 8; i -= 8 {
		if differing := word(a, i-8) ^ word(b, i-8); differing != 0 {
			return n - i + bits.LeadingZeros64(differing)/8
		}
	}
	for i > 0 && a[i-1] == b[i-1] {
		i--
	}
	return n - i
}
