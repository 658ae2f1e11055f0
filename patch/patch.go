// Package patch reads the edits that a language model wrote, in whichever
// format it wrote them, and returns them for package edits to place.
//
// Prose, reasoning and Markdown fences around a patch, a byte order mark and CRLF
// line ends make no difference. Nothing that looks like an edit is skipped: input
// that is malformed, stops early, mixes two formats or can be read in two ways is
// refused with an [*edits.Error], whose text tells the model the line and the
// right form.
//
// Time is linear in the input. [Scan] holds little prose and one edit at a time,
// except that the rest of a diff waits after a rename or a copy of git's. The
// package opens no file.
//
// A cut that leaves well-formed input cannot be seen: one between two blocks,
// frames or JSON values, and some inside a unified diff. A host that knows
// that a reply hit its token limit should not apply it. The grammars are in
// docs/formats.md.
package patch

import (
	"errors"
	"io"
	"iter"
	"math"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
	"github.com/patchkit/patchkit/patch/internal/retract"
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
	// JoinLines lets a hunk of hundreds of lines have one [edits.Line] for each
	// run of them, which then takes about as much memory as its text. Set it
	// unless you read the lines yourself and do not know of [edits.Line.Joined].
	JoinLines bool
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
// The error is an [*edits.Error] unless the format in o is unknown. It has a
// refusal for each faulty edit, as far as the text can be followed.
func Parse(text string, o *Options) ([]edits.Edit, error) {
	set := o.withDefaults()
	return parse(lines.FromString(text, set.MaxBytes), set)
}

// Scan yields each edit in r as soon as the input shows that it is complete,
// and keeps no text that it has passed. What it yields does not depend on how
// r splits its reads. The sequence can be used once.
//
// A frame that is malformed, or that would pass MaxBytes, yields an error, and
// the scan goes on without it. Any other error is the last thing yielded: the
// edits before it are then only a part of what the model meant, or were drafts.
//
// Scan cannot take back an edit. So it refuses two things that [Parse] reads:
// edits before a closing reasoning tag that nothing opened, and git's copy of a
// file that the same diff has already changed.
func Scan(r io.Reader, o *Options) iter.Seq2[edits.Edit, error] {
	set := o.withDefaults()
	return func(yield func(edits.Edit, error) bool) {
		scan, err := set.forScan()
		if err != nil {
			yield(nil, err)
			return
		}
		scan.Yield = yield
		scan.Skipped = func(refused *edits.Error) bool { return yield(nil, refused) }
		if user, ok := r.(*retract.Reader); ok {
			scan.RetractAll, scan.RetractCall = user.All, user.Call
			scan.Skipped = func(refused *edits.Error) bool { return yield(nil, retract.OneFrame(refused)) }
		}
		reply.Run(lines.NewReader(r, set.MaxBytes), scan)
	}
}

func (o Options) forScan() (reply.Options, error) {
	only, err := o.Format.lookUp()
	return reply.Options{
		Formats: formats, Only: only, Path: o.Path,
		MaxBytes: o.MaxBytes, MaxEdits: o.MaxEdits, JoinLines: o.JoinLines,
	}, err
}

// parse returns all the edits of in, or else all its refusals.
func parse(in *lines.Reader, o Options) ([]edits.Edit, error) {
	scan, err := o.forScan()
	if err != nil {
		return nil, err
	}
	var c collector
	scan.Whole, scan.Yield, scan.Skipped = true, c.take, c.refuse
	scan.RetractAll = func() { c = collector{} }
	reply.Run(in, scan)
	switch {
	case c.failure != nil:
		return nil, c.failure
	case c.refusals != nil:
		return nil, &edits.Error{Refusals: c.refusals}
	}
	return c.list, nil
}

// A collector gathers the results of a scan. Its methods report whether to go on.
type collector struct {
	list     []edits.Edit
	refusals []*edits.Refusal
	failure  error // one that is for the host
}

func (c *collector) take(edit edits.Edit, err error) bool {
	if err == nil {
		c.list = append(c.list, edit)
		return true
	}
	if refused, ok := errors.AsType[*edits.Error](err); ok {
		return c.refuse(refused)
	}
	c.failure = err
	return false
}

func (c *collector) refuse(refused *edits.Error) bool {
	c.refusals = append(c.refusals, refused.Refusals...)
	return !errors.Is(refused, edits.TooLarge)
}
