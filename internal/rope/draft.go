package rope

import "strings"

// A draft is the form that a small rope has while its splices go from top to
// bottom, as most lists of edits do. The text is then two strings: the result so
// far, and the rest of the base. That is cheaper to search and to finish than a
// tree, which is built from it when anything else is asked for.
type draft struct {
	active   bool
	finished bool // the rest of the base has been copied too
	result   strings.Builder
	done     int      // the rest of the base starts here
	splices  []Change // one for each, so some may touch
}

// maxDraft is the size from which a rope is a tree from the start. A draft copies
// the text, which is wasted if a tree is needed after all.
const maxDraft = 1 << 20

func (d *draft) len(base string) int { return d.result.Len() + len(base) - d.done }

func (d *draft) isUnedited() bool { return d.active && d.splices == nil }

// takes reports whether a splice lies below all earlier ones.
func (d *draft) takes(s Splice) bool {
	return d.active && !d.finished && s.From >= d.result.Len() && s.Tie == Last
}

func (d *draft) apply(base string, s Splice) (lo, hi int) {
	if d.splices == nil {
		d.result.Grow(len(base) + len(base)/32 + len(s.Text) + 512)
		d.splices = make([]Change, 0, 16)
	}
	lo = d.done + s.From - d.result.Len()
	hi = lo + s.To - s.From
	d.result.WriteString(base[d.done:lo])
	d.result.WriteString(s.Text)
	d.done, d.splices = hi, append(d.splices, Change{lo, hi, s.From, d.result.Len()})
	return lo, hi
}

func (d *draft) run(base string, pos int) string {
	if pos < d.result.Len() {
		return d.result.String()[pos:]
	}
	return base[min(d.done+pos-d.result.Len(), len(base)):]
}

// parts returns the bytes from to to, as the part in the result and the part in the base.
func (d *draft) parts(base string, from, to int) (first, second string) {
	result, rest := d.result.String(), base[d.done:]
	inRest := func(pos int) int { return min(max(pos-len(result), 0), len(rest)) }
	return result[min(from, len(result)):min(to, len(result))], rest[inRest(from):inRest(to)]
}

// finish makes the text one string.
func (d *draft) finish(base string) {
	d.result.WriteString(base[d.done:])
	d.done, d.finished = len(base), true
}

// changes yields the splices, with those that touch as one.
func (d *draft) changes(yield func(Change) bool) {
	for i := 0; i < len(d.splices); {
		c := d.splices[i]
		for i++; i < len(d.splices) && d.splices[i].Lo == c.Hi; i++ {
			c.Hi, c.To = d.splices[i].Hi, d.splices[i].To
		}
		if !yield(c) {
			return
		}
	}
}

// tree returns the root of the pieces, and builds them if the rope is a draft.
func (r *Rope) tree() *piece {
	if r.draft.active {
		r.leaveDraft()
	}
	return r.root
}

func (r *Rope) leaveDraft() {
	result, splices := r.draft.result.String(), r.draft.splices
	r.draft = draft{}
	if r.base != "" {
		r.root = r.newPiece(r.base, 0, len(r.base), true)
	}
	for _, c := range splices {
		r.Apply(Splice{From: c.From, To: c.From + c.Hi - c.Lo, Text: result[c.From:c.To], Tie: Last})
	}
}
