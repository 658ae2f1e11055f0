package stream

import (
	"io/fs"

	"github.com/patchkit/patchkit/internal/pathname"
)

// notice looks for an edit by hand to the file at name. A live stream is about
// to write the whole file, so it reads it. A staged one reads it only if a stat
// differs from the last, which was taken before the file was loaded.
func (j *judge) notice(name string) {
	if j.tx == nil {
		now, _ := fs.Stat(j.root.FS(), name) // nil where there is no file to edit
		last, known := j.stamps[name]
		if known && sameStamp(last, now) {
			return
		}
		j.stamps[name] = now
	}
	j.refresh(name)
}

func sameStamp(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Sys() == b.Sys()
}

// endResponse reads a staged stream's files, so that what an edit by hand has
// cost is pending while the model can still be asked, even if no stat showed it.
func (j *judge) endResponse() {
	if j.tx == nil {
		for _, name := range j.changed() {
			j.refresh(name)
		}
	}
}

// refresh starts a file anew if someone else has changed it, and refuses the
// staged hunks that are lost with it.
func (j *judge) refresh(name string) {
	for _, path := range j.resolver.Refresh(name) {
		j.response.moved[path] = true
		if j.tx != nil {
			continue
		}
		files := j.survey()
		for _, h := range j.staged[path] {
			r := files.stale(h)
			r.Message = acceptedThenLost + r.Message
			j.pending.add(h.label, debt{refusals: refusal(r).Refusals})
			j.announce(h, r)
		}
		delete(j.staged, path)
		delete(j.touched, path)
	}
}

// wasMoved reports whether name leads to a file that was found edited by hand
// during this response.
func (j *judge) wasMoved(name string) bool {
	moved := j.response.moved
	for range pathname.MaxLinks {
		if len(moved) == 0 || moved[name] {
			break
		}
		f, err := j.root.Load(name)
		if err != nil || moved[f.Path] || f.Target == "" {
			return moved[f.Path]
		}
		name = f.Target
	}
	return moved[name]
}
