package lines

import (
	"bytes"
	"strings"
)

// This file brings more of the input into a Reader's window.

// nextChunk returns what has arrived, waiting for at least a byte, or nil if no
// more will. The result is valid until the next call.
func (in *Reader) nextChunk() []byte {
	if in.err == nil {
		_, in.err = in.src.Peek(1)
	}
	if in.err == nil && in.room == 0 {
		in.err = ErrTooLarge
	}
	if in.err != nil {
		return nil
	}
	// Neither Peek nor Discard can fail within what is buffered.
	chunk, _ := in.src.Peek(int(min(int64(in.src.Buffered()), in.room)))
	_, _ = in.src.Discard(len(chunk))
	in.room -= int64(len(chunk))
	return chunk
}

// fill makes the window longer, and reports whether it could.
func (in *Reader) fill() bool {
	chunk := in.nextChunk()
	if chunk == nil {
		return false
	}
	size := len(in.text) + len(chunk)
	if in.buf.Cap()-in.buf.Len() < len(chunk) {
		// Doubling keeps a long look ahead linear.
		in.moveTo(max(size+int(min(int64(size), in.room)), chunkSize))
	}
	in.buf.Write(chunk)
	in.text = in.buf.String()[in.buf.Len()-size:]
	return true
}

// moveTo starts a new buffer with the window's text. Lines already handed out
// point into the old one, so that is left to the collector.
func (in *Reader) moveTo(capacity int) {
	in.buf.Reset()
	in.buf.Grow(capacity)
	in.buf.WriteString(in.text)
}

// fillLine is fill for a line of which size bytes have arrived.
func (in *Reader) fillLine(size int) bool {
	if size < MaxAhead {
		return in.fill()
	}
	return in.ReadUntil(func(chunk []byte) bool { return bytes.IndexByte(chunk, '\n') >= 0 })
}

// ReadUntil makes the window longer up to a chunk for which done holds, or to the
// end of the input, and reports whether it could. It is for very long stretches.
// It holds them in pieces and joins those once, but lets them go if reading fails.
// So input past the limit takes no more memory than the limit.
func (in *Reader) ReadUntil(done func(chunk []byte) bool) bool {
	var pieces []string
	var piece strings.Builder
	size := 0
	for chunk := in.nextChunk(); chunk != nil; chunk = in.nextChunk() {
		if piece.Cap()-piece.Len() < len(chunk) {
			pieces = append(pieces, piece.String())
			piece.Reset()
			piece.Grow(pieceSize)
		}
		piece.Write(chunk)
		size += len(chunk)
		if done(chunk) {
			break
		}
	}
	if size == 0 || in.Failure() != nil {
		in.dropped += int64(size)
		return false
	}
	// The spare room lets the lines after these arrive without another copy.
	in.moveTo(len(in.text) + size + chunkSize)
	for _, text := range append(pieces, piece.String()) {
		in.buf.WriteString(text)
	}
	in.text = in.buf.String()
	return true
}

// maxUnchecked is how much memory one edit may take while more input is to come.
const maxUnchecked = 4 << 20

// Reserve is called before an edit grows to the given bytes of memory. Hunks of
// short lines take many times their text, so before a huge one is built, the rest
// of the input is read to see that it is within the limit. It returns the Failure.
func (in *Reader) Reserve(size int) error {
	const noLimit = 1 << 40
	if size > maxUnchecked && in.err == nil && in.room < noLimit {
		in.ReadUntil(func([]byte) bool { return false })
	}
	return in.Failure()
}
