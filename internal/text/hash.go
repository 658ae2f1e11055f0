package text

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
)

// SHA1 returns the hash of a file's bytes, in hex. Frames use it as a name, not
// as a defence.
func SHA1(data string) string { return digest(data, false) }

// BlobID returns git's id for a file's bytes, in hex.
func BlobID(data string) string { return digest(data, true) }

func digest(data string, blob bool) string { return digestWith(sha1.New(), data, blob) }

func digestWith(sum hash.Hash, data string, blob bool) string {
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

// A resumableHash is the SHA-1 of a text that changes. It saves its state at
// intervals, so only the text from the first change on is hashed again.
type resumableHash struct{ states [][]byte }

// stateInterval is the bytes between two saved states.
const stateInterval = 4096

func (h *resumableHash) changedAt(pos int) {
	h.states = h.states[:min(len(h.states), pos/stateInterval)]
}

// sum returns the hash of the first size bytes of r.
func (h *resumableHash) sum(r *rope.Rope, size int) string {
	h.changedAt(size)
	sum, done := sha1.New(), len(h.states)*stateInterval
	if done > 0 {
		_ = sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(h.states[len(h.states)-1]) // its own output
	}
	for buf := make([]byte, 0, stateInterval); done < size; done += stateInterval {
		sum.Write(r.Append(buf, done, min(done+stateInterval, size)))
		if done+stateInterval <= size {
			state, _ := sum.(encoding.BinaryMarshaler).MarshalBinary()
			h.states = append(h.states, state)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// HasBlobID reports whether prefix starts git's id for the document. Git may hold
// the file as it is on disk or in a plain form, and in either of its hashes.
func (d *Document) HasBlobID(prefix string) bool {
	data, _ := d.Data() // text that does not encode has no id
	decoded := d.Slice(0, d.Size())
	for _, blob := range slices.Compact([]string{data, ToLF(decoded), Plain(decoded)}) {
		for _, sum := range []hash.Hash{sha1.New(), sha256.New()} {
			if strings.HasPrefix(digestWith(sum, blob, true), strings.ToLower(prefix)) {
				return true
			}
		}
	}
	return false
}
