package page

import (
	"bufio"
	"errors"
	"hash/maphash"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/patchkit/patchkit/internal/text"
)

const byteOrderMark = "\ufeff"

// decode copies a file's text to w, without its byte order mark. It returns the
// encoding that it used, if any.
func decode(w io.Writer, file io.Reader, named encoding.Encoding) (encoding.Encoding, error) {
	raw := bufio.NewReaderSize(file, 32<<10)
	head, err := peek(raw, 2)
	if err != nil {
		return nil, err
	}
	used := text.EncodingOf(head, named)
	if used == nil || head == "" {
		return nil, copyText(w, raw)
	}
	// A decoder puts U+FFFD for what it cannot read, so only a round trip tells.
	var before, after maphash.Hash
	after.SetSeed(before.Seed())
	back := transform.NewWriter(&after, encoding.ReplaceUnsupported(used.NewEncoder()))
	decoded := transform.NewReader(io.TeeReader(raw, &before), used.NewDecoder())
	if err := copyText(w, bufio.NewReader(io.TeeReader(decoded, back))); err != nil {
		return used, err
	}
	if back.Close() != nil || before.Sum64() != after.Sum64() {
		return used, text.ErrEncoding
	}
	return used, nil
}

func copyText(w io.Writer, decoded *bufio.Reader) error {
	head, err := peek(decoded, len(byteOrderMark))
	if err != nil {
		return err
	}
	if head == byteOrderMark {
		_, _ = decoded.Discard(len(head)) // The bytes are in the buffer.
	}
	_, err = decoded.WriteTo(w)
	return err
}

// peek returns the next n bytes, or all if there are fewer.
func peek(r *bufio.Reader, n int) (string, error) {
	head, err := r.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(head), err
}
