// Package rope holds a text as changes to a base string, so that an edit costs
// O(log pieces) whatever the size of the text, and every byte can be traced to
// the place in the base that it came from.
package rope

import (
	"iter"
	"math"
	"strings"
)

// A Rope is a sequence of pieces, kept in a treap.
type Rope struct {
	base  string
	draft draft
	root  *piece // nil while the draft is active
	lines lineIndex
	seed  uint32
	spare []piece
}

// A piece is text that stands for base[lo:hi]. The pieces' ranges tile the
// base, so a deletion stays as a piece with no text.
type piece struct {
	left, right *piece
	text        string
	lo, hi      int
	size        int // bytes in the subtree
	own, total  int // newlines in text and in the subtree, or unknown
	priority    uint32
	kept        bool // text is base[lo:hi]
	inner       bool // lo lies inside a range that was replaced as one
}

const unknown = -1

// New returns a rope that holds base.
func New(base string) *Rope {
	r := &Rope{base: base, draft: draft{active: true}, lines: lineIndex{text: base}, seed: 1}
	if len(base) > maxDraft {
		r.leaveDraft()
	}
	return r
}

// Base returns the text that the rope began as.
func (r *Rope) Base() string { return r.base }

// Len returns the length of the text.
func (r *Rope) Len() int {
	if r.draft.active {
		return r.draft.len(r.base)
	}
	return r.root.bytes()
}

// Last is the Tie that puts new text after every deletion at its position.
const Last = math.MaxInt

// A Splice replaces the bytes From to To with Text.
type Splice struct {
	From, To int
	Text     string
	// Tie orders the splice among deletions at From, which have no width: it
	// goes after those that end at or before this offset of the base.
	Tie int
}

// Apply makes a splice, and returns the range of the base that its text stands for.
func (r *Rope) Apply(s Splice) (lo, hi int) {
	if r.draft.takes(s) {
		return r.draft.apply(r.base, s)
	}
	left, right := r.split(r.tree(), s.From, s.Tie)
	if s.To > s.From {
		_, right = r.split(right, s.To-s.From, -1)
	}
	hi = len(r.base)
	for p := left; p != nil; p = p.right {
		lo = p.hi
	}
	for p := right; p != nil; p = p.left {
		hi = p.lo
	}
	r.root = merge(merge(left, r.newPiece(s.Text, lo, hi, false)), right)
	return lo, hi
}

func (r *Rope) newPiece(text string, lo, hi int, kept bool) *piece {
	if len(r.spare) == 0 {
		r.spare = make([]piece, 8)
	}
	p := &r.spare[0]
	r.spare = r.spare[1:]
	r.seed ^= r.seed << 13
	r.seed ^= r.seed >> 17
	r.seed ^= r.seed << 5
	p.text, p.lo, p.hi, p.kept, p.priority, p.own = text, lo, hi, kept, r.seed, unknown
	return p.update()
}

func (p *piece) bytes() int {
	if p == nil {
		return 0
	}
	return p.size
}

func (p *piece) update() *piece {
	p.size, p.total = p.left.bytes()+len(p.text)+p.right.bytes(), unknown
	return p
}

func merge(a, b *piece) *piece {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.priority > b.priority:
		a.right = merge(a.right, b)
		return a.update()
	}
	b.left = merge(a, b.left)
	return b.update()
}

func (r *Rope) split(p *piece, at, tie int) (left, right *piece) {
	left, tail, right := r.descend(p, at, tie)
	return left, merge(tail, right)
}

// descend splits p, and returns apart the second half of a piece that it had
// to cut, since that half has a priority of its own.
func (r *Rope) descend(p *piece, at, tie int) (left, tail, right *piece) {
	if p == nil {
		return nil, nil, nil
	}
	start := p.left.bytes()
	end := start + len(p.text)
	switch {
	case end < at || end == at && (start < end || p.hi <= tie):
		p.right, tail, right = r.descend(p.right, at-end, tie)
		return p.update(), tail, right
	case start >= at:
		left, tail, p.left = r.descend(p.left, at, tie)
		return left, tail, p.update()
	}
	tail = r.cut(p, at-start)
	right, p.right = p.right, nil
	return p.update(), tail, right
}

// cut shortens p to n bytes and returns the rest. New text shares out its range
// of the base line by line, which keeps line numbers traceable.
func (r *Rope) cut(p *piece, n int) *piece {
	mid := p.lo + n
	if !p.kept {
		mid = p.hi
		if p.lo < p.hi {
			start, ok := r.lines.start(r.lines.before(p.lo) + strings.Count(p.text[:n], "\n"))
			if ok {
				mid = min(max(start, p.lo), p.hi)
			}
		}
	}
	tail := r.newPiece(p.text[n:], mid, p.hi, p.kept)
	tail.inner = !p.kept && (mid > p.lo || p.inner)
	p.text, p.hi, p.own = p.text[:n], mid, unknown
	return tail
}

// walk calls visit with each piece that has or borders on the bytes from to to.
func (p *piece) walk(offset, from, to int, visit func(start int, p *piece) bool) bool {
	for ; p != nil; p = p.right {
		start := offset + p.left.bytes()
		if from <= start && !p.left.walk(offset, from, to, visit) {
			return false
		}
		if start > to {
			break
		}
		offset = start + len(p.text)
		if offset >= from && !visit(start, p) {
			return false
		}
	}
	return true
}

func (r *Rope) at(pos int) (start int, p *piece) {
	for p = r.tree(); p != nil; {
		mid := start + p.left.bytes()
		switch {
		case pos < mid:
			p = p.left
		case pos < mid+len(p.text):
			return mid, p
		default:
			start, p = mid+len(p.text), p.right
		}
	}
	return start, nil
}

// Run returns as much of the text from pos on as is contiguous in memory.
func (r *Rope) Run(pos int) string {
	if r.draft.active {
		return r.draft.run(r.base, pos)
	}
	start, p := r.at(pos)
	if p == nil {
		return ""
	}
	return p.text[pos-start:]
}

// Append appends the bytes from to to.
func (r *Rope) Append(buf []byte, from, to int) []byte {
	if r.draft.active {
		first, second := r.draft.parts(r.base, from, to)
		return append(append(buf, first...), second...)
	}
	r.runs(from, to, func(s string) { buf = append(buf, s...) })
	return buf
}

func (r *Rope) runs(from, to int, use func(string)) {
	r.root.walk(0, from, to, func(start int, p *piece) bool {
		use(p.text[max(from-start, 0):min(to-start, len(p.text))])
		return true
	})
}

// HasAt reports whether s is at pos, without copying the text there.
func (r *Rope) HasAt(pos int, s string) bool {
	if pos < 0 {
		return false
	}
	for s != "" {
		run := r.Run(pos)
		n := min(len(run), len(s))
		if n == 0 || run[:n] != s[:n] {
			return false
		}
		pos, s = pos+n, s[n:]
	}
	return true
}

// Slice returns the bytes from to to, copying only if they span pieces.
func (r *Rope) Slice(from, to int) string {
	if run := r.Run(from); len(run) >= to-from {
		return run[:to-from]
	}
	if r.draft.active && from == 0 && to == r.Len() {
		r.draft.finish(r.base)
		return r.Run(0)
	}
	if r.draft.active {
		first, second := r.draft.parts(r.base, from, to)
		return first + second
	}
	var b strings.Builder
	b.Grow(to - from)
	r.runs(from, to, func(s string) { b.WriteString(s) })
	return b.String()
}

// A Change says that base[Lo:Hi] became the bytes From to To.
type Change struct{ Lo, Hi, From, To int }

// Changes yields the changed ranges in order. No two touch.
func (r *Rope) Changes() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		if r.draft.active {
			r.draft.changes(yield)
			return
		}
		var c Change
		open := false
		more := r.root.walk(0, 0, r.Len(), func(start int, p *piece) bool {
			if p.kept {
				done := open
				open = false
				return !done || yield(c)
			}
			if !open {
				c, open = Change{Lo: p.lo, From: start}, true
			}
			c.Hi, c.To = p.hi, start+len(p.text)
			return true
		})
		if more && open {
			yield(c)
		}
	}
}

// IsBase reports whether the text equals the base.
func (r *Rope) IsBase() bool {
	return r.Len() == len(r.base) && r.tree().walk(0, 0, r.Len(), func(start int, p *piece) bool {
		return p.text == r.base[start:start+len(p.text)]
	})
}
