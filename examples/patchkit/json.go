package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/patchkit/patchkit/patch/tool"
)

// json writes v on one line.
func (o *output) json(v any) { o.raw(o.encode(v) + "\n") }

// result is json with the diff encoded a piece at a time. Encoded whole, that of
// a deleted file would take several times the file's size in memory.
func (o *output) result(r tool.Result) {
	const key, piece = `"diff":"`, 64 << 10
	diff := r.Diff
	r.Diff = ""
	head, tail, _ := strings.Cut(o.encode(r), key)
	o.raw(head + key)
	for diff != "" {
		n := min(len(diff), piece)
		for n < min(len(diff), piece+utf8.UTFMax) && !utf8.RuneStart(diff[n]) {
			n++
		}
		quoted := o.encode(diff[:n])
		o.raw(quoted[1 : len(quoted)-1])
		diff = diff[n:]
	}
	o.raw(tail + "\n")
}

func (o *output) encode(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		o.failure = err
	}
	text := strings.TrimSuffix(b.String(), "\n")
	if o.terminal {
		return escapeJSON(text)
	}
	return text
}

// escapeJSON escapes what JSON lets pass but a terminal obeys, such as C1
// controls and bidirectional marks.
func escapeJSON(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
