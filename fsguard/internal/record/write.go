package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/align"
)

// A Batch is writes that happen together, each to a path of its own.
type Batch struct {
	Writes []Write
	// Folders are made or removed along with them.
	Folders Folders
	// Modes has the exact mode of a folder to make, if it has one.
	Modes Folders
	// Token names the journal of a batch that is appended to an entry.
	Token string
	// Deltas says to record the new content as well, which the history needs.
	Deltas bool
}

// A Write turns what is at one path into something else. A rename is two.
type Write struct {
	Before, After tree.File
	// From is the path that the file had first, if it was renamed.
	From string
	// Spans may say where the content differs, which keeps the delta small.
	Spans []align.Span
	// Folder is the nearest of the path's parents that exists.
	Folder string
	// Continues says that Before is what an earlier batch of the record left.
	Continues bool
	// Retired, if set, names a file in the record's tree that holds Before and can
	// no longer change. A link to it is a backup, and far cheaper than a copy.
	Retired string
}

// Create starts a record in dir, an empty folder, with its first batch. If link
// is set, the files of b are in t and about to be replaced, so a hard link may
// serve as a backup: it costs no space, and no sync of its own.
func Create(t *tree.Tree, dir string, h Header, b *Batch, link bool) (*Record, error) {
	r := newRecord(t, dir)
	r.Header = h
	l, err := r.backUp(b, link)
	if err != nil {
		return nil, err
	}
	head, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(l)
	if err != nil {
		return nil, err
	}
	draft := tree.File{Info: tree.Info{Mode: 0o600}, Data: fmt.Sprintf("%s\n%s\n", head, body)}
	if _, err := t.Put(r.Name()+".new", draft); err != nil {
		return nil, err
	}
	if err := t.Replace(r.Name()+".new", r.Name()); err != nil {
		return nil, err
	}
	r.size = int64(len(draft.Data))
	r.fold(l)
	return r, t.Sync(dir, path.Dir(dir))
}

// Append adds a batch to a record that Create returned. It costs the same
// however many came before. If the line cannot be stored, r knows it all the same.
func (r *Record) Append(b *Batch) error {
	saved := r.saved
	l, err := r.backUp(b, false)
	addsFile := r.saved > saved || slices.ContainsFunc(l.Files, func(f fileLine) bool { return f.Delta.fileSize() > 0 })
	if err == nil && addsFile {
		err = r.tree.Sync(r.dir)
	}
	if err != nil {
		return err
	}
	r.fold(l)
	body, err := json.Marshal(l)
	if err != nil {
		return err
	}
	if err := r.tree.Extend(r.Name(), r.size, string(body)+"\n"); err != nil {
		return err
	}
	r.size += int64(len(body)) + 1
	return nil
}

// Retract removes the last batch of a stored record if it was appended under the
// journal with that token, and reports whether it was. After that r is outdated.
func (r *Record) Retract(token string) (bool, error) {
	if r.last.token != token {
		return false, nil
	}
	return true, r.tree.Extend(r.Name(), r.last.offset, "")
}

// Stored reports whether the file at spot starts with r's header.
func (r *Record) Stored(spot tree.Spot) (bool, error) {
	f, err := r.tree.OpenFile(spot)
	if err != nil {
		return false, err
	}
	defer f.Close()
	var h Header
	if err := json.NewDecoder(f).Decode(&h); err != nil {
		return false, tree.Fault("read", spot.Path, err)
	}
	return h.Token == r.Token, nil
}

// backUp saves what b is the first to replace, and returns b's line.
func (r *Record) backUp(b *Batch, link bool) (line, error) {
	l := line{Token: b.Token, Files: make([]fileLine, len(b.Writes))}
	for _, dir := range slices.Sorted(maps.Keys(b.Folders)) {
		if m := b.Folders[dir]; m == 0 {
			l.Made = append(l.Made, text(dir))
		} else {
			l.Removed = append(l.Removed, dirLine{text(dir), mode(m)})
		}
	}
	for i, w := range b.Writes {
		if !w.Continues && w.Before.Exists {
			l.Files[i].Backup = fmt.Sprintf("%d.orig", r.saved)
			r.saved++
			r.beside += int64(len(w.Before.Data))
		}
	}
	r.batches++
	linked := make([]string, len(b.Writes))
	err := r.tree.Each(len(b.Writes), func(i int) (err error) {
		w, f := b.Writes[i], &l.Files[i]
		f.Path, f.From, f.After = text(w.After.Path), text(w.From), StateOf(w.After)
		if !w.Continues {
			f.Before = new(StateOf(w.Before))
		}
		if b.Deltas && w.After.Exists {
			f.Delta, err = r.saveDelta(w, i)
			if err != nil {
				return err
			}
		}
		if f.Backup == "" {
			return nil
		}
		name, source := path.Join(r.dir, f.Backup), w.Retired
		if link && w.Before.Mode.IsRegular() {
			source = w.Before.Path
		}
		if source != "" {
			done := r.tree.Link(source, name)
			if done && source == w.Retired {
				linked[i] = name
			}
			if done {
				return nil
			}
		}
		return Save(r.tree, name, w.Before)
	})
	if err != nil {
		return l, err
	}
	for _, f := range l.Files {
		r.beside += f.Delta.fileSize()
	}
	// Whoever wrote a retired file may not have synced it.
	return l, r.tree.Sync(slices.DeleteFunc(linked, func(name string) bool { return name == "" })...)
}

// Save stores a copy of f at name: a regular file, even if f is a link.
func Save(t *tree.Tree, name string, f tree.File) error {
	if tree.IsLink(f.Mode) {
		f.Mode = 0o600
	}
	_, err := t.Put(name, f)
	return tree.Fault("back up", f.Path, err)
}
