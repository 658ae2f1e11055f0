package text

import "github.com/patchkit/patchkit/internal/rope"

// Versions lets a frame name any version of a document by its hash. It keeps the
// splices, not the texts, and hashes a version only when a frame asks.
type Versions struct {
	doc      *Document
	log      []loggedSplice
	versions []version
	byHash   map[string]int
	rebased  *rebased
	present  resumableHash
	blobs    bool // the latest frame gave a git blob id, so try that kind first
}

type loggedSplice struct {
	rope.Splice
	tieVersion int // the version that Tie is an offset in
}

type version struct {
	splices      int // the length of the log
	end          fileEnd
	sha1, blobID string // empty until they are needed
}

// A rebased is the document as changes to one of its versions.
type rebased struct {
	*rope.Rope
	version int
	reached int // the latest version replayed
}

// none stands for no version; the splices before the first version follow it.
const none = -1

// rehashLimit bounds the versions that are hashed to look up an unknown hash:
// the latest ones, of this many bytes in all.
const rehashLimit = 256 << 20

// record logs a splice. Like add, it does nothing if versions are not kept.
func (h *Versions) record(s rope.Splice) {
	if h == nil {
		return
	}
	h.present.changedAt(s.From)
	logged := loggedSplice{s, none}
	if h.rebased != nil {
		logged.tieVersion = h.rebased.version
	}
	h.log = append(h.log, logged)
}

// add makes the present text a version.
func (h *Versions) add(end fileEnd) {
	if h != nil {
		h.versions = append(h.versions, version{splices: len(h.log), end: end})
	}
}

func (h *Versions) latest() int { return len(h.versions) - 1 }

// PresentHash returns the SHA-1 of the file as it is now.
func (h *Versions) PresentHash() string {
	return h.hash(h.latest(), false, func() *rope.Rope { return h.doc.Rope })
}

// A Version is the text that a hash names.
type Version struct {
	*Document
	since *rope.Rope // the changes since, or nil if there are none
}

// Carry returns where a range of the version starts in the present text, and
// whether no edit has touched it since.
func (v Version) Carry(at Range) (pos int, intact bool) {
	if v.since == nil {
		return at.Start, true
	}
	return v.since.Intact(at.Start, at.End)
}

// Named returns the version with the given SHA-1 or git blob id, in lower case.
// Of equal versions it is the newest.
func (h *Versions) Named(hash string) (Version, bool) {
	v, ok := h.lookUp(hash)
	if !ok {
		return Version{}, false
	}
	if v == h.latest() {
		h.rebased = nil
		return Version{Document: h.doc}, true
	}
	since := h.rebaseOn(v, hash)
	named := &Document{Rope: rope.New(since.Base()), Codec: h.doc.Codec, endings: h.doc.endings}
	named.ShareLines(since)
	return Version{named, since}, true
}

// replay brings r, which is based on version base, from one version to another.
func (h *Versions) replay(r *rope.Rope, base, from, to int) {
	start := 0
	if from != none {
		start = h.versions[from].splices
	}
	for _, s := range h.log[start:h.versions[to].splices] {
		if base == none || s.tieVersion != base {
			s.Tie = rope.Last
		}
		r.Apply(s.Splice)
	}
}

// rebuild returns the text of a version.
func (h *Versions) rebuild(v int) *rope.Rope {
	if v == h.latest() {
		return h.doc.Rope
	}
	r := rope.New(h.doc.Base())
	h.replay(r, none, none, v)
	return r
}

// rebaseOn returns the document as changes to version v, which has the given
// hash, or to the newest version that equals it.
func (h *Versions) rebaseOn(v int, hash string) *rope.Rope {
	if h.rebased == nil || h.rebased.version != v {
		base := h.rebuild(v)
		h.rebased = &rebased{rope.New(base.Slice(0, base.Len())), v, v}
	}
	for r := h.rebased; r.reached < h.latest(); r.reached++ {
		next := r.reached + 1
		h.replay(r.Rope, r.version, r.reached, next)
		if h.versions[next].end == h.versions[r.version].end && r.IsBase() {
			r.Rope, r.version = rope.New(r.Base()), next
			h.byHash[hash] = next
		}
	}
	return h.rebased.Rope
}

func (h *Versions) lookUp(hash string) (int, bool) {
	if v, ok := h.byHash[hash]; ok {
		return v, true
	}
	// Nearly every frame names the first version or the latest.
	for _, v := range []int{0, h.latest()} {
		if h.hasHash(v, hash, func() *rope.Rope { return h.rebuild(v) }) {
			return v, true
		}
	}
	r, reached := rope.New(h.doc.Base()), none
	for v := max(h.latest()-rehashLimit/(h.doc.Len()+1), 1); v < h.latest(); v++ {
		advance := func() *rope.Rope {
			h.replay(r, none, reached, v)
			reached = v
			return r
		}
		if h.hasHash(v, hash, advance) {
			return v, true
		}
	}
	return 0, false
}

// hasHash calls build, once at most, if it needs the text of version v.
func (h *Versions) hasHash(v int, hash string, build func() *rope.Rope) bool {
	var built *rope.Rope
	once := func() *rope.Rope {
		if built == nil {
			built = build()
		}
		return built
	}
	for _, blob := range []bool{h.blobs, !h.blobs} {
		if h.hash(v, blob, once) == hash {
			h.blobs = blob
			return true
		}
	}
	return false
}

func (h *Versions) hash(v int, blob bool, build func() *rope.Rope) string {
	known := &h.versions[v].sha1
	if blob {
		known = &h.versions[v].blobID
	}
	if *known != "" {
		return *known
	}
	r := build()
	size := r.Len() - h.versions[v].end.virtual
	if r == h.doc.Rope && !blob && h.doc.Codec == (Codec{}) {
		*known = h.present.sum(r, size)
	} else {
		// Text that does not encode was refused before it became a version.
		data, _ := h.doc.Codec.Encode(r.Slice(0, size))
		*known = digest(data, blob)
	}
	if h.byHash == nil {
		h.byHash = make(map[string]int)
	}
	h.byHash[*known] = max(h.byHash[*known], v)
	return *known
}
