package main

import (
	"bytes"
	"encoding/json"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool"
)

// json writes v on one line.
func (o *output) json(v any) { o.write(append(o.encode(v), '\n')) }

// result is json with the diff encoded a piece at a time. Encoded whole, that of
// a deleted file would take several times the file's size in memory.
func (o *output) result(r tool.Result) {
	const key, piece = `"diff":"`, 64 << 10
	diff := r.Diff
	r.Diff = ""
	head, tail, _ := bytes.Cut(bytes.Clone(o.encode(r)), []byte(key))
	o.write(head)
	o.raw(key)
	for diff != "" {
		n := min(len(diff), piece)
		for n < min(len(diff), piece+utf8.UTFMax) && !utf8.RuneStart(diff[n]) {
			n++
		}
		quoted := o.encode(diff[:n])
		o.write(quoted[1 : len(quoted)-1])
		diff = diff[n:]
	}
	o.write(append(tail, '\n'))
}

// encode returns v as JSON, in bytes that last until the next call.
func (o *output) encode(v any) []byte {
	o.encoded.Reset()
	encoder := json.NewEncoder(&o.encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		o.failure = err
	}
	text := bytes.TrimSuffix(o.encoded.Bytes(), []byte("\n"))
	if o.terminal {
		// JSON lets pass what a terminal obeys, such as C1 controls and bidirectional marks.
		return []byte(quote.JSON(string(text), unicode.IsPrint))
	}
	return text
}
