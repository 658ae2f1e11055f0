package lsp

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/text"
)

// A content is a file as the protocol sees it.
type content struct {
	// text is what positions count in, and mark the byte order mark before it, if any.
	mark, text string
	encoding   encoding.Encoding
}

// The reasons that positions mean nothing in a file.
var (
	errBinary   = errors.New("the file is binary, so it has no text to edit")
	errEncoding = errors.New("the file is not valid in its encoding (UTF-8, unless another is named), so its columns cannot be counted")
)

func decode(data string, named encoding.Encoding, countMark bool) (content, error) {
	c := content{encoding: text.EncodingOf(data, named)}
	decoded, ok := text.Transcode(data, c.encoding)
	switch {
	case strings.IndexByte(decoded, 0) >= 0:
		return c, errBinary
	case !ok || !utf8.ValidString(decoded):
		return c, errEncoding
	case !countMark && strings.HasPrefix(decoded, text.BOM):
		c.mark = text.BOM
	}
	c.text = decoded[len(c.mark):]
	return c, nil
}

// encode returns the bytes of the file once it has another text.
func (c content) encode(edited string) (string, error) {
	return text.Codec{Encoding: c.encoding}.Encode(c.mark + edited)
}
