package rope

import (
	"sort"
	"strings"
)

// A lineIndex counts a text's newlines by block. It is built on first use, so
// edits that never speak of lines do not pay for it.
type lineIndex struct {
	text   string
	counts []int // counts[i] is the newlines before block i
}

const block = 1024

func (x *lineIndex) build() {
	if x.counts != nil {
		return
	}
	x.counts = make([]int, len(x.text)/block+1)
	for i := 1; i < len(x.counts); i++ {
		x.counts[i] = x.counts[i-1] + strings.Count(x.text[(i-1)*block:i*block], "\n")
	}
}

// before returns the number of newlines before offset.
func (x *lineIndex) before(offset int) int {
	x.build()
	return x.counts[offset/block] + strings.Count(x.text[offset/block*block:offset], "\n")
}

// start returns the offset just after the nth newline.
func (x *lineIndex) start(n int) (offset int, ok bool) {
	if n <= 0 {
		return 0, n == 0
	}
	x.build()
	i := sort.SearchInts(x.counts, n) - 1
	offset, ok = skipLines(x.text[i*block:], n-x.counts[i])
	return i*block + offset, ok
}

// skipLines returns the offset just after the nth newline of s.
func skipLines(s string, n int) (offset int, ok bool) {
	for ; n > 0; n-- {
		i := strings.IndexByte(s[offset:], '\n')
		if i < 0 {
			return len(s), false
		}
		offset += i + 1
	}
	return offset, true
}

// newlines returns the number of newlines in the first n bytes of p's text.
func (r *Rope) newlines(p *piece, n int) int {
	if p.kept {
		return r.lines.before(p.lo+n) - r.lines.before(p.lo)
	}
	return strings.Count(p.text[:n], "\n")
}

// count returns the newlines in a subtree, and leaves p.own known.
func (r *Rope) count(p *piece) int {
	if p == nil {
		return 0
	}
	if p.own == unknown {
		p.own = r.newlines(p, len(p.text))
	}
	if p.total == unknown {
		p.total = r.count(p.left) + p.own + r.count(p.right)
	}
	return p.total
}

// Line returns the line, from 1, that pos is in.
func (r *Rope) Line(pos int) int {
	if r.draft.isUnedited() {
		return r.lines.before(min(max(pos, 0), len(r.base))) + 1
	}
	line := 1
	r.count(r.tree())
	for p := r.root; p != nil; {
		start := p.left.bytes()
		switch {
		case pos < start:
			p = p.left
		case pos < start+len(p.text):
			return line + r.count(p.left) + r.newlines(p, pos-start)
		default:
			line += r.count(p.left) + p.own
			pos -= start + len(p.text)
			p = p.right
		}
	}
	return line
}

// LineStart returns where a line starts, counting from 1. The line after the
// last newline starts at the end. For any other, it gives the nearer end.
func (r *Rope) LineStart(line int) (pos int, ok bool) {
	if line <= 1 {
		return 0, line == 1
	}
	n := line - 1
	if r.draft.isUnedited() {
		return r.lines.start(n)
	}
	r.count(r.tree())
	for p := r.root; p != nil; {
		above := r.count(p.left)
		if n <= above {
			p = p.left
			continue
		}
		n -= above
		pos += p.left.bytes()
		switch {
		case n > p.own:
			n, pos, p = n-p.own, pos+len(p.text), p.right
		case p.kept:
			offset, _ := r.lines.start(r.lines.before(p.lo) + n)
			return pos + offset - p.lo, true
		default:
			offset, _ := skipLines(p.text, n)
			return pos + offset, true
		}
	}
	return pos, false
}

// ShareLines spares r counting the lines of a base that other has too.
func (r *Rope) ShareLines(other *Rope) {
	other.lines.build()
	r.lines = other.lines
}
