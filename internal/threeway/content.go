package threeway

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/text"
)

// Content merges raw content, which is in the named encoding if that is not nil.
// If it fails with no conflicts, the content cannot be merged as text.
func Content(base, ours, theirs string, named encoding.Encoding) (merged string, conflicts []Conflict, ok bool) {
	switch {
	case ours == base:
		return theirs, nil, true
	case theirs == base || theirs == ours:
		return ours, nil, true
	}
	var versions [3]version
	for i, data := range []string{base, ours, theirs} {
		versions[i], ok = decode(data, named)
		if !ok {
			return "", nil, false
		}
	}
	// Mixed line endings cannot be put back, so they stay a part of their lines.
	mixed := slices.ContainsFunc(versions[:], func(v version) bool { return text.EndingsOf(v.text) == text.Mixed })
	for i := range versions {
		versions[i].normalize(mixed)
	}
	b, o, t := versions[0], versions[1], versions[2]
	lines, conflicts := mergeLines(b.text, o.text, t.text)
	if len(conflicts) > 0 {
		return "", conflicts, false
	}
	result := version{
		text:     lines,
		encoding: o.encoding,
		bom:      pick(b.bom, o.bom, t.bom),
		ending:   pick(b.ending, cmp.Or(o.ending, b.ending), cmp.Or(t.ending, b.ending)),
	}
	if o.utf16Mark == b.utf16Mark {
		result.encoding = t.encoding
	}
	merged, ok = result.encode()
	return merged, nil, ok
}

// pick returns the value of the side that changed it.
func pick[T comparable](base, ours, theirs T) T {
	if ours == base {
		return theirs
	}
	return ours
}

// A version is a file's lines, and apart from them the way that it is saved. So an
// editor that saves it another way has not changed every line.
type version struct {
	text     string
	encoding encoding.Encoding
	// utf16Mark tells the encodings of two versions apart. It is empty for the named one.
	utf16Mark string
	// ending is that of every line, or empty if they have none or several.
	ending string
	bom    bool
}

func decode(data string, named encoding.Encoding) (version, bool) {
	decoded, codec, err := text.Decode(data, named)
	v := version{text: decoded, encoding: codec.Encoding}
	if text.EncodingOf(data, nil) != nil {
		v.utf16Mark = data[:2]
	}
	if codec.CROnly {
		v.ending = "\r"
	}
	return v, err == nil
}

// normalize moves the byte order mark and the line endings out of the text.
func (v *version) normalize(keepEndings bool) {
	v.text, v.bom = strings.CutPrefix(v.text, text.BOM)
	switch {
	case keepEndings || v.ending != "":
	case strings.Contains(v.text, "\r\n"):
		v.text, v.ending = text.ToLF(v.text), "\r\n"
	case strings.Contains(v.text, "\n"):
		v.ending = "\n"
	}
}

// encode returns the bytes of v, unless its encoding cannot hold its text.
func (v *version) encode() (string, bool) {
	content := strings.ReplaceAll(v.text, "\n", cmp.Or(v.ending, "\n"))
	if v.bom {
		content = text.BOM + content
	}
	data, err := text.Codec{Encoding: v.encoding}.Encode(content)
	again, ok := text.Transcode(data, v.encoding)
	return data, err == nil && ok && again == content
}
