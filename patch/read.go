package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// Read is like [Parse] for the text in r. It takes no more of r than MaxBytes
// and one byte, and nothing of a file that is larger. If r fails, the error
// wraps r's.
func Read(r io.Reader, o *Options) ([]edits.Edit, error) {
	set := o.withDefaults()
	// Edits can take many times the memory of their text, so none is made
	// until the text is known to fit.
	held, err := hold(r, set.MaxBytes)
	switch {
	case errors.Is(err, lines.ErrTooLarge):
		return parse(lines.Oversized(), set)
	case err != nil:
		return nil, fmt.Errorf("patch: reading the input: %w", err)
	}
	return parse(lines.NewReader(held, set.MaxBytes), set)
}

// hold reads all of r, if that fits in room. It keeps pieces, which need no
// second copy and are let go as they are read again.
func hold(r io.Reader, room int64) (io.Reader, error) {
	if unread(r) > room {
		return nil, lines.ErrTooLarge
	}
	var pieces []io.Reader
	var piece bytes.Buffer
	for {
		piece.Reset()
		want := min(room, 1<<20) + 1
		n, err := piece.ReadFrom(io.LimitReader(r, want))
		if err != nil {
			return nil, err
		}
		room -= n
		if room < 0 {
			return nil, lines.ErrTooLarge
		}
		pieces = append(pieces, strings.NewReader(piece.String()))
		if n < want {
			return io.MultiReader(pieces...), nil
		}
	}
}

// unread returns the bytes left in r if it is a regular file, or else zero.
func unread(r io.Reader) int64 {
	f, ok := r.(interface {
		fs.File
		io.Seeker
	})
	if !ok {
		return 0
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	at, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	return info.Size() - at
}
