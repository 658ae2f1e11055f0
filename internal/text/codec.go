// Package text holds a file's text: how its bytes are decoded and encoded again,
// its line endings, exact search, splices, and the versions that frames name.
// It is the only package that decodes files.
package text

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// BOM is the byte order mark, as it stands in decoded text.
const BOM = "\ufeff"

// The reasons why bytes are not text.
var (
	ErrBinary   = errors.New("text: the file has a NUL")
	ErrEncoding = errors.New("text: the file is not valid in its encoding")
)

// A Codec turns a file's text back into its bytes.
type Codec struct {
	// Encoding is nil if the bytes are the text.
	Encoding encoding.Encoding
	// CROnly is for a file whose lines end in CR alone. Its text has CR and LF
	// exchanged, which loses nothing and spares other code a third line ending.
	CROnly bool
}

// EncodingOf returns UTF-16 if data starts with its byte order mark, and
// otherwise named, which may be nil. The mark stays in the decoded text, where
// it is treated as UTF-8's is.
func EncodingOf(data string, named encoding.Encoding) encoding.Encoding {
	switch {
	case strings.HasPrefix(data, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(data, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return named
}

// Transcode decodes data, which stays as it is if enc is nil. It fails unless
// encoding the text gives data again, since a loss could hide or make a change.
func Transcode(data string, enc encoding.Encoding) (decoded string, ok bool) {
	if enc == nil || data == "" {
		return data, true
	}
	decoded, err := enc.NewDecoder().String(data)
	if err != nil {
		return "", false
	}
	again, err := enc.NewEncoder().String(decoded)
	if err != nil || again != data {
		return "", false
	}
	return decoded, true
}

// Decode returns a file's text. The error is [ErrBinary] or [ErrEncoding], and
// the codec is valid with either.
func Decode(data string, named encoding.Encoding) (string, Codec, error) {
	codec := Codec{Encoding: EncodingOf(data, named)}
	decoded, ok := Transcode(data, codec.Encoding)
	if !ok {
		return "", codec, ErrEncoding
	}
	if strings.IndexByte(decoded, 0) >= 0 {
		return "", codec, ErrBinary
	}
	if strings.IndexByte(decoded, '\n') < 0 && strings.IndexByte(decoded, '\r') >= 0 {
		decoded, codec.CROnly = SwapEndings(decoded), true
	}
	return decoded, codec, nil
}

// Shown returns a file's text as a model is shown it: decoded, with LF endings
// and no byte order mark. Its errors are those of [Decode].
func Shown(data string, named encoding.Encoding) (string, error) {
	decoded, _, err := Decode(data, named)
	return Plain(decoded), err
}

// Encode returns the bytes for a text.
func (c Codec) Encode(decoded string) (string, error) {
	if c.CROnly {
		decoded = SwapEndings(decoded)
	}
	if c.Encoding == nil {
		return decoded, nil
	}
	return c.Encoding.NewEncoder().String(decoded)
}

// A Style is what a model cannot see of a file, and so would lose by deleting
// it and writing it again.
type Style struct {
	Codec     Codec
	crlf, bom bool
}

// StyleOf returns the style of a file. That of a binary file is the zero Style.
func StyleOf(data string, named encoding.Encoding) Style {
	decoded, codec, err := Decode(data, named)
	if err != nil {
		return Style{}
	}
	return Style{Codec: codec, crlf: EndingsOf(decoded) == AllCRLF, bom: strings.HasPrefix(decoded, BOM)}
}

// Apply gives new content the style, and returns it with the codec for it.
// Content that spells out a CR keeps its own line endings.
func (s Style) Apply(content string) (string, Codec) {
	codec := s.Codec
	if strings.Contains(content, "\r") {
		codec.CROnly = false
	} else if s.crlf {
		content = ToCRLF(content)
	}
	if s.bom && !strings.HasPrefix(content, BOM) {
		content = BOM + content
	}
	return content, codec
}
