package rope

import "strings"

// first returns the first piece for which is holds, and its position. Along
// the pieces, is must go from false to true.
func (r *Rope) first(is func(*piece) bool) (start int, found *piece) {
	start = r.Len()
	for p, offset := r.tree(), 0; p != nil; {
		mid := offset + p.left.bytes()
		if is(p) {
			start, found, p = mid, p, p.left
		} else {
			offset, p = mid+len(p.text), p.right
		}
	}
	return start, found
}

// Origin returns the range of the base that the byte at pos stands for.
func (r *Rope) Origin(pos int) (lo, hi int) {
	start, p := r.at(pos)
	switch {
	case p == nil:
		return len(r.base), len(r.base)
	case p.kept:
		return p.lo + pos - start, p.lo + pos - start
	}
	return p.lo, p.hi
}

// Extent returns a range of the text that has everything that stands for
// base[lo:hi] or borders on it.
func (r *Rope) Extent(lo, hi int) (from, to int) {
	from, p := r.first(func(p *piece) bool { return p.hi >= lo })
	if p != nil && p.kept {
		from += lo - p.lo
	}
	to, p = r.first(func(p *piece) bool { return p.hi > hi })
	if p != nil && p.kept {
		to += hi - p.lo
	} else if p != nil {
		to += len(p.text)
	}
	return from, to
}

// Intact returns where base[lo:hi] is now, if no splice has touched it. An empty
// range is intact unless it lies inside one that was replaced.
func (r *Rope) Intact(lo, hi int) (pos int, ok bool) {
	pos, p := r.first(func(p *piece) bool { return p.hi > lo })
	switch {
	case p == nil:
		return pos, true
	case p.kept:
		return pos + lo - p.lo, hi <= p.hi
	}
	return pos, lo == hi && p.lo == lo && !p.inner
}

// BaseLine returns the line of the base, from 1, that the byte at pos stands
// for, and whether it is that line's own byte.
func (r *Rope) BaseLine(pos int) (line int, kept bool) {
	start, p := r.at(pos)
	switch {
	case p == nil:
		return r.lines.before(len(r.base)) + 1, false
	case p.kept:
		return r.lines.before(p.lo+pos-start) + 1, true
	}
	last := r.lines.before(max(p.hi-1, p.lo))
	return min(r.lines.before(p.lo)+strings.Count(p.text[:pos-start], "\n"), last) + 1, false
}

// BaseLineStart returns the offset in the base of a line, counting from 1.
func (r *Rope) BaseLineStart(line int) (offset int, ok bool) {
	return r.lines.start(line - 1)
}
