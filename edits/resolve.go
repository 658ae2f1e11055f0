package edits

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits/internal/explain"
)

// Options relax the rules. Nil or the zero value is strict.
type Options struct {
	// AcceptFixes applies the fix for a mechanical slip, such as indentation,
	// in place of refusing. It never does so for misremembered context.
	AcceptFixes bool
	// FirstMatch takes the first of several matches, and appends a hunk that
	// has nothing to match.
	FirstMatch bool
	// Overwrite lets a file be created or moved over one that has content.
	Overwrite bool
	// Roots are absolute names of the source's root. An absolute path is
	// accepted if it lies below one of them.
	Roots []string
	// MaxEdits limits the length of a list. Zero is 100,000, negative no limit.
	MaxEdits int
	// MaxGrowth limits the bytes that edits with Count or All add in all, since a
	// few short ones can fill any memory. Zero is 256 MiB, negative no limit.
	MaxGrowth int64
	// Encoding names a file's encoding. Nil, or a nil result, leaves its bytes
	// as they are. A UTF-16 byte order mark always counts.
	Encoding func(path string) encoding.Encoding
	// CheckNewText refuses an edit that matches but whose new text has a known
	// slip, such as a lost newline or pasted line numbers.
	CheckNewText bool
	// Amend names the tool with which the model can correct a refused call, if it
	// has one. Refusals then say how to use it, and offer a fix for any edit of which
	// only the context is wrong.
	Amend string
}

const (
	defaultMaxEdits  = 100_000
	defaultMaxGrowth = 256 << 20
)

// Resolve works out what a list of edits does to the files of src, each edit
// seeing the result of those before it. It writes nothing. If any edit is
// refused, the error is an [*Error] with every refusal, and there is no plan.
func Resolve(src Source, list []Edit, opts *Options) (*Plan, error) {
	r := NewResolver(src, opts)
	if err := r.limit(len(list)); err != nil {
		return nil, err
	}
	if len(list) == 0 {
		return nil, refuseList(NoChange, explain.NoEdits)
	}
	r.host.list = list
	r.tree.Versioned = slices.ContainsFunc(list, isFrame)
	var refusals []*Refusal
	for _, e := range list {
		_, err := r.add(e)
		if refused, ok := errors.AsType[*Error](err); ok {
			refusals = append(refusals, refused.Refusals...)
		} else if err != nil {
			return nil, err
		}
	}
	if len(refusals) > 0 {
		return nil, &Error{Refusals: refusals}
	}
	return r.Flush()
}

// Apply makes edits to one text. Their paths are ignored.
func Apply(text string, list ...Edit) (string, error) {
	named := make([]Edit, len(list))
	for i, e := range list {
		switch e := value(e).(type) {
		case Replace:
			e.Path = textName
			named[i] = e
		case Update:
			e.Path, e.MoveTo = textName, ""
			named[i] = e
		case Frame:
			e.Path = textName
			named[i] = e
		case Create:
			e.Path = textName
			named[i] = e
		default:
			return "", fmt.Errorf("edits: a text can take no edit of type %T", e)
		}
	}
	plan, err := Resolve(textSource(text), named, nil)
	if err != nil {
		return "", err
	}
	return plan.changes[0].After.Data, nil
}
