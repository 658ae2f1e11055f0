package call

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

const (
	// maxKept is how many refused calls can be amended.
	maxKept = 8
	// maxOrigins bounds the line numbers of refused calls that are remembered.
	maxOrigins = 1000
)

// RefusedCalls numbers refusals, and keeps the last few refused calls within a bound
// on bytes. It is safe for concurrent use.
type RefusedCalls struct {
	seed  maphash.Seed
	limit int

	mu      sync.Mutex
	numbers int // how many were given out
	kept    []*Refused
	// origins are those of refused calls, by the fingerprints of their parts.
	// A refusal may show a newer version of a file, yet a model that then sends a
	// part again unchanged still means the line that it meant before.
	origins map[uint64]fileOrigin
}

type fileOrigin struct {
	Origin
	path string
}

// A Refused is a call with the reasons why it did not land.
type Refused struct {
	Call     *Call
	Refusals []*edits.Refusal
	// Paths has, for each item, the resolved path of the file that it leaves.
	Paths []string
	// At is the moment in whose versions the refusals' line numbers count.
	At memory.Stamp

	first int // the number of Refusals[0]
	size  int
}

// NewRefusedCalls returns an empty list that holds about limit bytes at most.
func NewRefusedCalls(limit int) *RefusedCalls {
	return &RefusedCalls{seed: maphash.MakeSeed(), limit: limit}
}

// Begin starts a call at a moment, and gives an origin to each item that has none.
func (rc *RefusedCalls) Begin(c *Call, now memory.Stamp) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	c.Started = now
	for i := range c.Items {
		it := &c.Items[i]
		if it.Origins != nil {
			continue
		}
		it.Origins = slices.Repeat([]Origin{{At: now}}, it.parts())
		if len(rc.origins) == 0 {
			continue
		}
		for part := range it.numbered() {
			if origin, ok := rc.origins[rc.fingerprint(*it, part)]; ok {
				it.Origins[part] = origin.Origin
			}
		}
	}
}

func (rc *RefusedCalls) fingerprint(it Item, part int) uint64 {
	var h maphash.Hash
	h.SetSeed(rc.seed)
	maphash.WriteComparable(&h, it.line(part))
	for s := range it.texts(part) {
		maphash.WriteComparable(&h, s)
	}
	return h.Sum64()
}

// Expect prepares for a refused call to be sent again.
func (rc *RefusedCalls) Expect(r *Refused) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	if rc.origins == nil || len(rc.origins) > maxOrigins/2 {
		rc.origins = map[uint64]fileOrigin{}
	}
	remember := func(it Item, part int, origin Origin, path string) {
		if len(rc.origins) < maxOrigins {
			rc.origins[rc.fingerprint(it, part)] = fileOrigin{origin, strings.Clone(path)}
		}
	}
	// A call that was too long to be looked at has no paths.
	items := r.Call.Items[:min(len(r.Call.Items), len(r.Paths))]
	for i, it := range items {
		for part := range it.numbered() {
			remember(it, part, it.Origins[part], r.Paths[i])
		}
	}
	for _, refusal := range r.Refusals {
		if refusal.Edit < 1 || refusal.Edit > len(items) {
			continue
		}
		// The number of a refused part is to count in the lines that the refusal shows.
		it := items[refusal.Edit-1]
		delete(rc.origins, rc.fingerprint(it, max(refusal.Hunk-1, 0)))
		if it.Lines == nil || refusal.Kind != edits.Stale && refusal.Kind != edits.Ambiguous {
			continue
		}
		// The earlier versions in which a range also fits must not refuse it for ever.
		for _, line := range append([]int{it.Lines.Start}, refusal.Candidates...) {
			remember(Item{Lines: it.Lines.movedTo(line)}, 0, Origin{At: r.At, Exact: true}, refusal.Path)
		}
	}
}

// Renumbered says that the model has read or written those files, so that the
// numbers that it sends for them from now on are new.
func (rc *RefusedCalls) Renumbered(paths ...string) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	maps.DeleteFunc(rc.origins, func(_ uint64, o fileOrigin) bool { return slices.Contains(paths, o.path) })
}

// Landed drops each kept call that shares a change with c. The model has sent
// that call again, so amending it would make the change twice.
func (rc *RefusedCalls) Landed(c *Call) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	if len(rc.kept) == 0 {
		return
	}
	landed := map[uint64]bool{}
	for _, key := range rc.changes(c) {
		landed[key] = true
	}
	rc.kept = slices.DeleteFunc(rc.kept, func(r *Refused) bool {
		return slices.ContainsFunc(rc.changes(r.Call), func(key uint64) bool { return landed[key] })
	})
}

// changes returns the fingerprints of the parts of c that change something.
func (rc *RefusedCalls) changes(c *Call) (keys []uint64) {
	for _, it := range c.Items {
		for part := range it.parts() {
			if hunks := it.hunks(); len(hunks) == 0 || !onlyNavigates(hunks[part]) {
				keys = append(keys, rc.fingerprint(it, part))
			}
		}
	}
	return keys
}

// Number gives out count numbers, and returns the first.
func (rc *RefusedCalls) Number(count int) int {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.numbers += count
	return rc.numbers - count + 1
}

// Fits reports whether a call is small enough to keep, with room for its refusals.
func (rc *RefusedCalls) Fits(c *Call) bool { return c.Size() <= rc.limit/2 }

// Keep makes a call amendable under the numbers from first on, and drops the
// oldest to make room. It reports whether there was room.
func (rc *RefusedCalls) Keep(r *Refused, first int) bool {
	const perRefusal, perPath = 256, 16
	r.first, r.size = first, r.Call.Size()+perPath*len(r.Paths)
	for _, refusal := range r.Refusals {
		r.size += perRefusal + len(refusal.Message) + 8*len(refusal.Candidates)
		if refusal.Fix != nil {
			r.size += len(refusal.Fix.Old) + len(refusal.Fix.New)
		}
	}
	if r.size > rc.limit {
		return false
	}
	r.Refusals = detached(r.Refusals)
	rc.PutBack(r)
	return true
}

// PutBack keeps a call again that [RefusedCalls.Amend] took out.
func (rc *RefusedCalls) PutBack(r *Refused) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.kept = append(rc.kept, r)
	for len(rc.kept) > maxKept || rc.size() > rc.limit {
		rc.kept = slices.Delete(rc.kept, 0, 1)
	}
}

func (rc *RefusedCalls) size() (total int) {
	for _, r := range rc.kept {
		total += r.size
	}
	return total
}

// Amend takes the call that the corrections are for out of the list, so that it
// cannot land twice, and returns it both corrected and as it was. If a correction
// is of no use, the error is a refusal and the call stays in the list.
func (rc *RefusedCalls) Amend(corrections []Correction, rules Rules) (*Call, *Refused, error) {
	if len(corrections) == 0 {
		return nil, nil, &edits.Refusal{Kind: edits.NoChange, Message: "There are no changes. Send one for each refusal that you correct."}
	}
	refused, err := rc.take(corrections[0].Number)
	if err != nil {
		return nil, nil, err
	}
	corrected, err := refused.correct(corrections, rules)
	if err != nil {
		rc.PutBack(refused)
		return nil, nil, err
	}
	return corrected, refused, nil
}

func (rc *RefusedCalls) take(number int) (*Refused, error) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	i := slices.IndexFunc(rc.kept, func(r *Refused) bool { return r.refusal(number) != nil })
	if i >= 0 {
		r := rc.kept[i]
		rc.kept = slices.Delete(rc.kept, i, i+1)
		return r, nil
	}
	message := fmt.Sprintf("Refusal %d cannot be amended: its call has landed, was amended since, or was not kept.", number)
	if number < 1 || number > rc.numbers {
		message = fmt.Sprintf("No refusal has the number %d.", number)
	}
	if len(rc.kept) > 0 {
		message += " The last call that can be amended has " + rc.kept[len(rc.kept)-1].numberRange() + "."
	}
	return nil, &edits.Refusal{Kind: edits.Missing, Message: message + " For any other change that is still needed, send a new call."}
}

func (r *Refused) refusal(number int) *edits.Refusal {
	if number < r.first || number-r.first >= len(r.Refusals) {
		return nil
	}
	return r.Refusals[number-r.first]
}

func (r *Refused) numberRange() string {
	if len(r.Refusals) == 1 {
		return fmt.Sprintf("refusal %d", r.first)
	}
	return fmt.Sprintf("refusals %d to %d", r.first, r.first+len(r.Refusals)-1)
}

// detached copies refusals. The host may change the originals, and a fix may be
// a slice of a whole file, which it would keep alive.
func detached(refusals []*edits.Refusal) []*edits.Refusal {
	copies := make([]*edits.Refusal, len(refusals))
	for i, original := range refusals {
		r := *original
		r.Candidates = slices.Clone(r.Candidates)
		if r.Fix != nil {
			fix := *r.Fix
			fix.Old, fix.New = strings.Clone(fix.Old), strings.Clone(fix.New)
			r.Fix = &fix
		}
		copies[i] = &r
	}
	return copies
}
