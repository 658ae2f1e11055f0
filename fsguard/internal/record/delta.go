package record

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/align"
)

// A delta turns the content before a write into the content after it. A backup
// is enough to undo a write, but to show or merge it takes both versions.
type delta struct {
	// Each splice is an offset in the old content, the bytes removed there, and
	// the bytes added. The added bytes of all splices are in Added, or in File.
	Splices [][3]int `json:"splices"`
	Added   text     `json:"added,omitempty"`
	File    string   `json:"file,omitempty"`
}

// maxInline is the most added text that goes in the record itself. More gets a
// file, so that listing the history stays cheap.
const maxInline = 4 << 10

var addedForm = regexp.MustCompile(`^[0-9]{1,20}-[0-9]{1,20}\.new$`)

// ErrNoDelta says that a record does not hold the content that a write left.
var ErrNoDelta = errors.New("the new content was not recorded")

// saveDelta returns the delta of write i of the batch being recorded.
func (r *Record) saveDelta(w Write, i int) (*delta, error) {
	before, after := w.Before.Data, w.After.Data
	spans := w.Spans
	if spans == nil || !align.Covers(before, after, spans) {
		spans = align.Narrow[align.Span](before, after)
	}
	d := &delta{Splices: make([][3]int, len(spans))}
	pieces := make([]string, len(spans))
	for n, s := range spans {
		pieces[n] = after[s.NewStart:s.NewEnd]
		d.Splices[n] = [3]int{s.OldStart, s.OldEnd - s.OldStart, len(pieces[n])}
	}
	added := strings.Join(pieces, "")
	if len(added) <= maxInline {
		d.Added = text(strings.Clone(added)) // A piece of the file would keep all of it in memory.
		return d, nil
	}
	d.File = fmt.Sprintf("%d-%d.new", r.batches, i)
	_, err := r.tree.Put(path.Join(r.dir, d.File), tree.File{Info: tree.Info{Mode: 0o600}, Data: added})
	return d, tree.Fault("back up", w.After.Path, err)
}

// fileSize returns the size of the file with the added text, or zero if there is none.
func (d *delta) fileSize() (size int64) {
	if d == nil || d.File == "" {
		return 0
	}
	for _, s := range d.Splices {
		size += int64(s[2])
	}
	return size
}

// A Revision is what one batch left at a path.
type Revision struct {
	State State
	// Batch counts from 0, and From is the path that the file had first.
	Batch int
	From  string
	delta *delta
}

// HasDeltas reports whether the record holds the content of its revisions.
func (r *Record) HasDeltas() bool {
	for _, f := range r.Files {
		for _, v := range f.Revisions {
			if v.State.Exists() && v.delta == nil {
				return false
			}
		}
	}
	return true
}

// Content works out the content after some revisions of f, given what was there
// before. It returns [ErrNoDelta] if the record does not say.
func (r *Record) Content(f *File, revisions int, before string, limit int64) (string, error) {
	// A batch may have been recorded and then rolled back. The next one then
	// starts from the version before the latest.
	latest, earlier := before, before
	for _, v := range f.Revisions[:revisions] {
		if !v.State.Exists() {
			earlier, latest = latest, ""
			continue
		}
		if v.delta == nil {
			return "", ErrNoDelta
		}
		added, err := r.added(v.delta, limit)
		if err != nil {
			return "", err
		}
		next, ok := v.apply(latest, added)
		if ok {
			earlier = latest
		} else {
			next, ok = v.apply(earlier, added)
		}
		if !ok {
			return "", fmt.Errorf("%s is damaged: it does not give the new content of %s", r.Name(), f.Path)
		}
		latest = next
	}
	return latest, nil
}

func (r *Record) added(d *delta, limit int64) (string, error) {
	if d.File == "" {
		return string(d.Added), nil
	}
	if !addedForm.MatchString(d.File) {
		return "", fmt.Errorf("%s is damaged: %q is not the name of added text", r.Name(), d.File)
	}
	name := path.Join(r.dir, d.File)
	spot, err := r.tree.Peek(name)
	if err != nil || !spot.Exists || !spot.Mode.IsRegular() {
		return "", cmp.Or(err, fmt.Errorf("%s is missing", name))
	}
	file, err := r.tree.Read(spot, limit)
	return file.Data, err
}

// apply makes v from old, and reports whether that gave the recorded content.
func (v Revision) apply(old, added string) (string, bool) {
	var b strings.Builder
	b.Grow(len(old) + len(added))
	done := 0
	for _, s := range v.delta.Splices {
		start, removes, adds := s[0], s[1], s[2]
		inOld := done <= start && start <= len(old) && 0 <= removes && removes <= len(old)-start
		if !inOld || adds < 0 || adds > len(added) {
			return "", false
		}
		b.WriteString(old[done:start])
		b.WriteString(added[:adds])
		done, added = start+removes, added[adds:]
	}
	b.WriteString(old[done:])
	made := StateOf(tree.File{Info: tree.Info{Exists: true}, Data: b.String()})
	return b.String(), made.Sum == v.State.Sum
}
