// Package patch reads the edits that a language model wrote, in whichever
// format it wrote them, and returns them for package edits to place.
//
// Prose and Markdown fences around a patch, a byte order mark and CRLF line
// ends make no difference. Nothing that looks like an edit is skipped: input
// that is malformed, stops early or mixes two formats is refused with an
// [*edits.Error], whose text tells the model the line and the right form.
//
// Time is linear in the input. [Scan] holds one edit at a time, and no prose.
// The package opens no file, and passes paths on as they were written.
//
// A cut that leaves well-formed input cannot be seen: one between two blocks,
// frames or JSON values, and some inside a unified diff. A host that knows
// that a reply hit its token limit should not apply it. The grammars are in
// docs/formats.md.
package patch

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/patchkit/patchkit/edits"
)

// A Format is a way to write edits.
type Format string

// The formats. All but SmartPatch can be detected.
const (
	Edits      Format = "edits"      // JSON edits, and the arguments of common edit tools
	Codex      Format = "codex"      // "*** Begin Patch" envelopes
	SmartPatch Format = "smartpatch" // a strict envelope that updates Options.Path alone
	Unified    Format = "unified"    // diff -u and git diff
	Blocks     Format = "blocks"     // SEARCH/REPLACE blocks
	Frames     Format = "frames"     // one JSON hunk a line, for streaming
)

// Options adjust parsing. A nil *Options is the same as the zero value.
type Options struct {
	// Format is the only format accepted. If empty, it is detected.
	Format Format
	// Path is the file for edits that name none. SmartPatch requires it.
	Path string
	// MaxBytes limits the input. Zero means 64 MiB, and negative no limit.
	MaxBytes int64
	// MaxEdits limits the edits. Zero means 100,000, and negative no limit.
	MaxEdits int
}

// withDefaults returns a copy of o in which both limits are positive.
func (o *Options) withDefaults() Options {
	var set Options
	if o != nil {
		set = *o
	}
	set.MaxBytes = limit(set.MaxBytes, 64<<20, math.MaxInt64)
	set.MaxEdits = limit(set.MaxEdits, 100_000, math.MaxInt)
	return set
}

func limit[T int | int64](n, standard, none T) T {
	switch {
	case n == 0:
		return standard
	case n < 0:
		return none
	}
	return n
}

// Parse returns the edits in text, or none and an error. The edits may share
// memory with text. An empty list or envelope gives no edits and no error.
// The error is an [*edits.Error] unless the format in o is unknown.
func Parse(text string, o *Options) ([]edits.Edit, error) {
	set := o.withDefaults()
	return collect(scan(stringInput(text, set.MaxBytes), set))
}

// Scan yields each edit in r as soon as the input shows that it is complete,
// and keeps no text that it has passed. What it yields does not depend on how
// r splits its reads. The sequence can be used once.
//
// A frame that is malformed, or that would pass MaxBytes, yields an error, and
// the scan goes on without it. Any other error is the last thing yielded: the
// edits before it are then only a part of what the model meant.
func Scan(r io.Reader, o *Options) iter.Seq2[edits.Edit, error] {
	set := o.withDefaults()
	return scan(readerInput(r, set.MaxBytes), set)
}

func scan(in *input, o Options) iter.Seq2[edits.Edit, error] {
	return func(yield func(edits.Edit, error) bool) {
		switch o.Format {
		case "", Edits, Codex, SmartPatch, Unified, Blocks, Frames:
		default:
			yield(nil, fmt.Errorf("patch: unknown format %q: want edits, codex, smartpatch, unified, blocks or frames", o.Format))
			return
		}
		p := &parser{in: in, options: o, format: o.Format, yield: yield}
		if err := p.run(); err != nil && !errors.Is(err, errStopped) {
			yield(nil, p.public(err))
		}
	}
}

// collect gathers all the edits of a scan, or else all its refusals.
func collect(seq iter.Seq2[edits.Edit, error]) ([]edits.Edit, error) {
	var list []edits.Edit
	var refusals []*edits.Refusal
	for edit, err := range seq {
		if err == nil {
			list = append(list, edit)
			continue
		}
		refused, ok := errors.AsType[*edits.Error](err)
		if !ok {
			return nil, err
		}
		refusals = append(refusals, refused.Refusals...)
		if errors.Is(err, edits.TooLarge) {
			break
		}
	}
	if refusals != nil {
		return nil, &edits.Error{Refusals: refusals}
	}
	return list, nil
}
