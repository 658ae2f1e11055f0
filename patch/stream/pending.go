package stream

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"

	"github.com/patchkit/patchkit/edits"
)

// pending holds the refused edits that the model has yet to send again, and decides
// which of them a new edit answers. In doubt a refusal stays: a stream that fails
// can be sent again, but nobody notices a lost edit.
type pending struct {
	seed     maphash.Seed
	response int
	// all has those that are open, and those answered in this response, since
	// their answer may be withdrawn.
	all   []*refusedEdit
	byKey map[answerKey][]*refusedEdit // oldest first; answered ones are dropped as they are met
	// ofEmptyResponses are answered by any edit at all.
	ofEmptyResponses []*refusedEdit
}

type refusedEdit struct {
	refusals   []*edits.Refusal
	keys       []answerKey
	position   int
	response   int    // the one in which it was refused
	unreadable bool   // it was text that could not be read as an edit
	anyAnswer  bool   // its response had no edit at all
	answer     *entry // nil while it is open
}

// An answerKey is something that an edit must share with a refused one to answer
// it. The fields that are zero do not count.
type answerKey struct {
	editID
	fileName string
	text     uint64
}

func newPending(seed maphash.Seed) *pending { return &pending{seed: seed} }

func (p *pending) startResponse(number int) {
	p.response = number
	p.all = slices.DeleteFunc(p.all, func(r *refusedEdit) bool { return r.answer != nil })
	p.reindex()
}

func (p *pending) reindex() {
	p.byKey, p.ofEmptyResponses = map[answerKey][]*refusedEdit{}, nil
	for _, r := range p.all {
		p.index(r)
	}
}

func (p *pending) index(r *refusedEdit) {
	for _, key := range r.keys {
		p.byKey[key] = append(p.byKey[key], r)
	}
	if r.anyAnswer {
		p.ofEmptyResponses = append(p.ofEmptyResponses, r)
	}
}

// add records the refusals of an edit.
func (p *pending) add(e *entry, refusals []*edits.Refusal) {
	r := &refusedEdit{
		refusals: refusals, keys: []answerKey{{editID: e.editID}},
		position: e.position, response: p.response, unreadable: e.edit == nil && !e.unique(),
	}
	kind := refusals[0].Kind
	if kind == edits.BadPath || kind == edits.Missing {
		r.keys = append(r.keys, p.keysForAnotherPath(e)...)
	}
	p.all = append(p.all, r)
	p.index(r)
}

// keysForAnotherPath returns what shows two edits to be one though their paths differ.
func (p *pending) keysForAnotherPath(e *entry) []answerKey {
	var keys []answerKey
	if text := textHash(p.seed, e.edit); text != 0 {
		keys = append(keys, answerKey{text: text})
	}
	return append(keys, answerKey{editID: editID{seq: e.seq, hasSeq: e.hasSeq}, fileName: path.Base(e.path)})
}

// responseHadNoEdit lets any edit answer the unreadable text of this response, on
// top of what else it answers. An apology, say, asks for nothing of its own.
func (p *pending) responseHadNoEdit() {
	for _, r := range p.all {
		if r.unreadable && r.response == p.response {
			r.anyAnswer = true
		}
	}
}

// answer closes the one refused edit, if any, that e stands in for: the closest match.
func (p *pending) answer(e *entry) {
	for _, r := range p.ofEmptyResponses {
		r.answer = cmp.Or(r.answer, e)
	}
	p.ofEmptyResponses = nil

	// Within one response, only a path and a seq show that two edits are one.
	if e.unique() && p.answerOldest(answerKey{editID: e.editID}, e, p.response) {
		return
	}
	hasEarlier := len(p.all) > 0 && p.all[0].response < p.response
	if !hasEarlier {
		return
	}
	keys := slices.Concat(
		[]answerKey{{editID: e.editID}},
		p.keysForAnotherPath(e),
		// These are for text of which the path, the seq or both were unreadable.
		[]answerKey{{editID: editID{seq: e.seq, hasSeq: e.hasSeq}}, {editID: editID{path: e.path}}, {}},
	)
	for _, key := range keys {
		if p.answerOldest(key, e, p.response-1) {
			return
		}
	}
}

// answerOldest lets e answer the oldest open refusal under key, if that is from no
// later response than latest. It reports whether it did.
func (p *pending) answerOldest(key answerKey, e *entry, latest int) bool {
	queue := p.byKey[key]
	for len(queue) > 0 && queue[0].answer != nil {
		queue = queue[1:]
		p.byKey[key] = queue
	}
	if len(queue) == 0 || queue[0].response > latest {
		return false
	}
	queue[0].answer = e
	return true
}

// withdraw forgets the edits from a position on, as refusals and as answers.
func (p *pending) withdraw(from int) {
	p.all = slices.DeleteFunc(p.all, func(r *refusedEdit) bool { return r.position >= from })
	for _, r := range p.all {
		if r.answer != nil && r.answer.position >= from {
			r.answer = nil
		}
	}
	p.reindex()
}

func (p *pending) empty() bool {
	return !slices.ContainsFunc(p.all, func(r *refusedEdit) bool { return r.answer == nil })
}

// refusals returns those that are open, oldest first.
func (p *pending) refusals() []*edits.Refusal {
	var open []*edits.Refusal
	for _, r := range p.all {
		if r.answer == nil {
			open = append(open, r.refusals...)
		}
	}
	return open
}
