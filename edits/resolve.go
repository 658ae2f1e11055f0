package edits

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/rope"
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
	// has one. Refusals then say how to use it.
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
		return nil, &Error{Refusals: []*Refusal{{Kind: NoChange, Message: "There are no edits. If a change is needed, send at least one."}}}
	}
	r.list, r.stepping = list, false
	r.versioned = slices.ContainsFunc(list, func(e Edit) bool { _, ok := value(e).(Frame); return ok })
	var refusals []*Refusal
	for r.added < len(list) {
		if r.startsRun() && r.sweep(list[r.added:]) > 0 {
			continue
		}
		if _, err := r.add(list[r.added]); err != nil {
			refused, ok := errors.AsType[*Error](err)
			if !ok {
				return nil, err
			}
			refusals = append(refusals, refused.Refusals...)
			r.refused = len(refusals)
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

// A Resolver resolves edits one at a time, as they arrive. A refused edit
// changes nothing, and later ones can still be added. It is not safe for
// concurrent use.
type Resolver struct {
	tree
	opts      Options
	list      []Edit // the whole list, if it is known
	added     int
	grown     int64 // what counts against MaxGrowth
	stepping  bool  // Add is to describe each edit
	versioned bool  // frames may come
	splices   []rope.Splice

	seed maphash.Seed // for telling frames apart

	job job // the present one, kept here to spare an allocation

	lookahead
	explainer
}

// NewResolver returns a Resolver for the files of src.
func NewResolver(src Source, opts *Options) *Resolver {
	r := &Resolver{tree: tree{src: src}, stepping: true, versioned: true}
	if opts != nil {
		r.opts = *opts
	}
	return r
}

// Add resolves one more edit, and returns what it did: nil for a frame that was
// added before. Old text that holds no whole line costs a search of the file.
func (r *Resolver) Add(e Edit) (*Excerpt, error) {
	if err := r.limit(r.added + 1); err != nil {
		return nil, err
	}
	r.explainer = explainer{paths: r.paths}
	return r.add(e)
}

// NewList says that the edits to come are another reply, and counts them from 1
// again. The files keep their edits, versions and line numbers.
func (r *Resolver) NewList() { r.added = 0 }

// Flush returns the plan for the edits added since the last Flush, and from then
// on takes it as written. If they change nothing, that is a [NoChange] refusal.
func (r *Resolver) Flush() (*Plan, error) {
	changes, err := r.flush()
	if err != nil {
		return nil, err
	}
	return planOf(changes)
}

// Refresh loads a file again. If it is not as the Resolver took it to be, it is
// forgotten, with its versions and the edits not yet flushed; so is any file that
// a pending rename ties to it. Refresh returns the paths of those files.
func (r *Resolver) Refresh(name string) (forgotten []string) {
	name, _ = pathname.Clean(name, r.opts.Roots...)
	for range pathname.MaxLinks {
		e := r.entries[name]
		if e == nil {
			break
		}
		f, err := r.src.Load(name)
		if err != nil && e.before.Exists || err == nil && !e.folder && (f.Exists != e.before.Exists || f.Data != e.before.Data) {
			return r.forget(e, nil)
		}
		if err == nil && f.Exists && e.now != nil && e.now.origin == e && !e.dirty {
			e.before, e.now.mode = f, f.Mode // the umask has had its say
		}
		name = e.before.Target
	}
	return nil
}

func (r *Resolver) limit(edits int) error {
	limit := r.opts.MaxEdits
	if limit == 0 {
		limit = defaultMaxEdits
	}
	if limit < 0 || edits <= limit {
		return nil
	}
	return &Error{Refusals: []*Refusal{{Kind: TooLarge,
		Message: fmt.Sprintf("There are more than %d edits, which is the limit. Send them in several parts.", limit)}}}
}

// value returns the edit that e is or points to, or nil.
func value(e Edit) Edit {
	switch e := e.(type) {
	case Replace, Update, Frame, Create, Delete, Rename:
		return e
	case *Replace:
		return pointee(e)
	case *Update:
		return pointee(e)
	case *Frame:
		return pointee(e)
	case *Create:
		return pointee(e)
	case *Delete:
		return pointee(e)
	case *Rename:
		return pointee(e)
	}
	return nil
}

func pointee[E Edit](e *E) Edit {
	if e == nil {
		return nil
	}
	return *e
}
