package edits

import (
	"crypto/sha1"
	"encoding"
	"encoding/hex"
	"fmt"

	"github.com/patchkit/patchkit/internal/rope"
)

// A history lets a frame name any version of a document. It keeps the splices,
// not the texts, and hashes a version only when a frame asks.
type history struct {
	log      []logged
	versions []version
	named    map[string]int // hash to version
	view     *view
	states   [][]byte // of the SHA-1 of the present text, after each stride
	blobs    bool     // the latest frame gave a git blob id, so try that kind first
}

type logged struct {
	rope.Splice
	view int // the version that Tie is an offset in
}

type version struct {
	splices int // the length of the log
	tail    tail
	hashes  [2]string // SHA-1, blob id
}

// A view is the document as changes to one of its versions.
type view struct {
	*rope.Rope
	version int
	reached int // the latest version replayed
}

// rehashLimit bounds the versions that are hashed to look up an unknown hash:
// the latest ones, of this many bytes in all.
const rehashLimit = 256 << 20

func (h *history) record(s rope.Splice) {
	if h == nil {
		return
	}
	h.states = h.states[:min(len(h.states), s.From/stride)]
	entry := logged{s, -1}
	if h.view != nil {
		entry.view = h.view.version
	}
	h.log = append(h.log, entry)
}

func (h *history) mark(t tail) {
	if h != nil {
		h.versions = append(h.versions, version{splices: len(h.log), tail: t})
	}
}

// replay brings r, which is based on version base, from one version to another.
func (h *history) replay(r *rope.Rope, base, from, to int) {
	start := 0
	if from >= 0 {
		start = h.versions[from].splices
	}
	for _, s := range h.log[start:h.versions[to].splices] {
		if s.view != base {
			s.Tie = rope.Last
		}
		r.Apply(s.Splice)
	}
}

// rebuild returns the text of a version.
func (d *document) rebuild(v int) *rope.Rope {
	if v == len(d.history.versions)-1 {
		return d.Rope
	}
	r := rope.New(d.Base())
	d.history.replay(r, -2, -1, v)
	return r
}

// viewOf returns the document as changes to version v, which has the given hash,
// or to the newest version that equals it.
func (d *document) viewOf(v int, hash string) *view {
	h := d.history
	if h.view == nil || h.view.version != v {
		text := d.rebuild(v)
		h.view = &view{rope.New(text.Slice(0, text.Len())), v, v}
	}
	for w := h.view; w.reached < len(h.versions)-1; w.reached++ {
		h.replay(w.Rope, w.version, w.reached, w.reached+1)
		if h.versions[w.reached+1].tail == h.versions[w.version].tail && w.IsBase() {
			w.Rope, w.version = rope.New(w.Base()), w.reached+1
			h.named[hash] = w.version
		}
	}
	return h.view
}

func (d *document) versionOf(hash string) (int, bool) {
	h := d.history
	if v, ok := h.named[hash]; ok {
		return v, true
	}
	latest := len(h.versions) - 1
	for _, v := range []int{0, latest} {
		if d.isVersion(v, hash, func() *rope.Rope { return d.rebuild(v) }) {
			return v, true
		}
	}
	r, reached := rope.New(d.Base()), -1
	for v := max(latest-rehashLimit/(d.Len()+1), 1); v < latest; v++ {
		if d.isVersion(v, hash, func() *rope.Rope {
			h.replay(r, -2, reached, v)
			reached = v
			return r
		}) {
			return v, true
		}
	}
	return 0, false
}

func (d *document) isVersion(v int, hash string, text func() *rope.Rope) bool {
	h := d.history
	var r *rope.Rope
	for _, blob := range []bool{h.blobs, !h.blobs} {
		if d.hash(v, blob, func() *rope.Rope {
			if r == nil {
				r = text()
			}
			return r
		}) == hash {
			h.blobs = blob
			return true
		}
	}
	return false
}

// presentHash returns the SHA-1 of the file as it is now.
func (d *document) presentHash() string {
	return d.hash(len(d.history.versions)-1, false, func() *rope.Rope { return d.Rope })
}

func (d *document) hash(v int, blob bool, text func() *rope.Rope) string {
	h := d.history
	known := &h.versions[v].hashes[0]
	if blob {
		known = &h.versions[v].hashes[1]
	}
	if *known == "" {
		if r := text(); r == d.Rope && !blob && d.codec == (codec{}) {
			*known = h.resume(r, d.size())
		} else {
			// Text that does not encode was refused before it became a version.
			data, _ := d.encode(r.Slice(0, r.Len()-h.versions[v].tail.lent))
			*known = digest(data, blob)
		}
		if h.named == nil {
			h.named = make(map[string]int)
		}
		h.named[*known] = max(h.named[*known], v)
	}
	return *known
}

// stride is the distance between the saved states of a hash.
const stride = 4096

// resume returns the SHA-1 of the present text, going on from the last saved
// state that no splice has outdated.
func (h *history) resume(r *rope.Rope, size int) string {
	h.states = h.states[:min(len(h.states), size/stride)]
	sum, done := sha1.New(), len(h.states)*stride
	if done > 0 {
		_ = sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(h.states[len(h.states)-1]) // its own output
	}
	for buf := make([]byte, 0, stride); done < size; done += stride {
		if sum.Write(r.Append(buf, done, min(done+stride, size))); done+stride <= size {
			state, _ := sum.(encoding.BinaryMarshaler).MarshalBinary()
			h.states = append(h.states, state)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// digest uses SHA-1 because the format does, as a name and not as a defence.
func digest(data string, blob bool) string {
	sum := sha1.New()
	if blob {
		fmt.Fprintf(sum, "blob %d\x00", len(data))
	}
	buf := make([]byte, min(len(data), 1<<14))
	for data != "" {
		n := copy(buf, data)
		sum.Write(buf[:n])
		data = data[n:]
	}
	return hex.EncodeToString(sum.Sum(nil))
}
