package stream

import (
	"cmp"
	"maps"
	"slices"

	"github.com/patchkit/patchkit/edits"
)

// A label is what is known of an edit, to tell which later one answers it.
type label struct {
	path   string // cleaned; empty if unknown
	seq    int
	hasSeq bool
}

// names reports whether l tells its edit from every other.
func (l label) names() bool { return l.path != "" && l.hasSeq }

// A debt is one refused edit that the model still owes.
type debt struct {
	label
	refusals        []*edits.Refusal
	order, response int
	unreadable      bool
}

// pending holds the debts, and decides which of them an edit answers. In doubt
// a debt stays: a stream that fails can be sent again, and a lost edit is not seen.
type pending struct {
	debts    map[label][]debt // oldest first
	added    int
	response int
	lastEdit int // the latest response that had an edit
}

// refuse records a refused edit, in place of the debt that it was to answer.
func (p *pending) refuse(l label, refusals []*edits.Refusal) {
	p.answer(l)
	p.add(l, debt{refusals: refusals})
}

// garble records text that could not be read as an edit.
func (p *pending) garble(l label, refusals []*edits.Refusal) {
	if l.names() {
		p.refuse(l, refusals)
	} else {
		p.add(l, debt{refusals: refusals, unreadable: true})
	}
}

func (p *pending) add(l label, d debt) {
	d.label = l
	if kind := d.refusals[0].Kind; kind == edits.BadPath || kind == edits.Missing {
		l.path = "" // the answer may well have another
	}
	p.added++
	d.order, d.response = p.added, p.response
	p.set(l, append(p.debts[l], d))
}

// answer drops the one debt, if any, that an edit stands in for: the closest match.
func (p *pending) answer(l label) {
	if p.lastEdit < p.response {
		p.dropVoid()
		p.lastEdit = p.response
	}
	for _, key := range []label{l, {"", l.seq, l.hasSeq}, {path: l.path}, {}} {
		queue := p.debts[key]
		// Within one response, only a path and a seq show that two edits are one.
		if l.names() && key.hasSeq {
			if i := slices.IndexFunc(queue, func(d debt) bool { return d.label == l }); i >= 0 {
				p.set(key, slices.Delete(queue, i, i+1))
				return
			}
		}
		if len(queue) > 0 && queue[0].response < p.response {
			p.set(key, queue[1:])
			return
		}
	}
}

// dropVoid forgets the responses just before this one that had no edit at all.
// What they failed to answer is still owed, and nothing on top of that.
func (p *pending) dropVoid() {
	for l, queue := range p.debts {
		p.set(l, slices.DeleteFunc(queue, func(d debt) bool {
			return d.unreadable && p.lastEdit < d.response && d.response < p.response
		}))
	}
}

func (p *pending) set(l label, queue []debt) {
	if p.debts[l] = queue; len(queue) == 0 {
		delete(p.debts, l)
	}
}

func (p *pending) empty() bool { return len(p.debts) == 0 }

func (p *pending) refusals() []*edits.Refusal {
	debts := slices.Concat(slices.Collect(maps.Values(p.debts))...)
	slices.SortFunc(debts, func(a, b debt) int { return cmp.Compare(a.order, b.order) })
	var all []*edits.Refusal
	for _, d := range debts {
		all = append(all, d.refusals...)
	}
	return all
}
