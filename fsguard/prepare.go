package fsguard

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/align"
)

// A draft works out the writes that turn the tree, as it is now, into what some
// changes want. It trusts nothing about where they came from.
type draft struct {
	root  *Root
	tree  *tree.Tree // where the files of the changes are looked for
	batch record.Batch
	// leaving and arriving are the paths that lose their file, and that end with one.
	leaving, arriving map[string]bool
	// vacated are the folders that lose a file, and so may be replaced by one.
	vacated map[string]bool
	// earlier, if set, has the folders that earlier writes vacated.
	earlier map[string]bool
	// originals, if set, makes this an undo: they are the files to bring back, as they were.
	originals map[string]tree.File
}

// prepare returns the batch, or else every refusal.
func (d *draft) prepare(changes []edits.Change) (*record.Batch, error) {
	d.tree = d.root.storage.expecting(changes)
	d.batch = record.Batch{Folders: record.Folders{}}
	d.leaving, d.arriving, d.vacated = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range changes {
		if c.After.Exists {
			d.arriving[c.After.Path] = true
		}
		if c.Before.Exists && !d.arriving[c.Before.Path] {
			d.leaving[c.Before.Path] = true
			markParents(d.vacated, c.Before.Path)
		}
	}
	return d.addAll(changes)
}

// addAll works out each change in a copy of d, so that their files can be read
// side by side, and joins the results in order.
func (d *draft) addAll(changes []edits.Change) (*record.Batch, error) {
	parts := make([]record.Batch, len(changes))
	refused := make([]refusals, len(changes))
	err := d.tree.Each(len(changes), func(i int) error {
		own := *d
		own.batch = record.Batch{Folders: record.Folders{}}
		err := own.add(changes[i])
		parts[i] = own.batch
		return refused[i].add(err)
	})
	if err != nil {
		return nil, err
	}
	d.batch.Writes = make([]record.Write, 0, len(changes))
	for _, part := range parts {
		d.batch.Writes = append(d.batch.Writes, part.Writes...)
		d.batch.Folders.Add(part.Folders)
	}
	return &d.batch, slices.Concat(refused...).err()
}

func markParents(set map[string]bool, name string) {
	for dir := range tree.Parents(name) {
		if set[dir] {
			return
		}
		set[dir] = true
	}
}

func (d *draft) add(c edits.Change) error {
	w, err := d.expect(c.Before)
	if err != nil {
		return err
	}
	source := w.Before
	if c.After.Path != c.Before.Path {
		d.batch.Writes = append(d.batch.Writes, w)
		w, err = d.expect(edits.File{Path: c.After.Path})
		if err != nil {
			return err
		}
		w.From = c.Before.Path
	} else {
		for _, s := range c.Spans {
			w.Spans = append(w.Spans, align.Span(s))
		}
	}
	if c.After.Exists {
		w.After, err = d.successor(c, source)
		if err != nil {
			return err
		}
	}
	d.batch.Writes = append(d.batch.Writes, w)
	return nil
}

// expect checks that want is at its path and may be written. It returns the
// write that leaves nothing there.
func (d *draft) expect(want edits.File) (record.Write, error) {
	r, name := d.root, want.Path
	if why := r.scope.file(name); why != 0 {
		return record.Write{}, r.outOfScope(name, why)
	}
	if err := d.tree.CheckName(name); err != nil {
		return record.Write{}, badPath(name, err)
	}
	spot, err := d.tree.Peek(name)
	if err != nil {
		return record.Write{}, err
	}
	w := record.Write{Before: tree.File{Path: name}, After: tree.File{Path: name}, Folder: spot.Folder}
	// An undo may take back a file that the commit itself left read-only.
	undoesOwnMode := d.originals != nil && spot.Mode == want.Mode
	switch {
	case spot.Blocker != "" && !d.leaving[spot.Blocker]:
		// Load knows what is wrong with the way there. If nothing, the way has changed.
		_, err := r.load(name)
		return w, cmp.Or[error](err, stale(name))
	case spot.Mode.IsDir() && !want.Exists:
		return w, d.replaceFolder(name, spot.Mode)
	case spot.Exists && !spot.IsFile():
		return w, notRegular(name, spot.Mode)
	case r.scope.readOnly(spot) && !undoesOwnMode:
		return w, readOnly(name)
	case spot.Size > r.opts.MaxFileBytes:
		return w, fileTooLarge(name, r.opts.MaxFileBytes)
	}
	found, same, err := d.tree.Confirm(spot, tree.File{Info: tree.Info{Exists: want.Exists, Mode: want.Mode}, Data: want.Data})
	if err != nil || !same {
		return w, cmp.Or[error](err, stale(name))
	}
	w.Before = found
	return w, d.makeFolders(spot)
}

// makeFolders plans the missing parents of spot.
func (d *draft) makeFolders(spot tree.Spot) error {
	if err := nameFits(spot); err != nil {
		return err
	}
	for dir := range tree.Parents(spot.Path) {
		if dir == spot.Folder {
			break
		}
		if d.arriving[dir] {
			return underFile(spot.Path, dir)
		}
		d.batch.Folders[dir] = 0
	}
	return nil
}

// replaceFolder plans to remove a folder where a file is to be, if the changes empty it.
func (d *draft) replaceFolder(name string, mode fs.FileMode) error {
	if !d.loses(name) {
		return notRegular(name, mode)
	}
	folders := record.Folders{}
	empty, err := d.collectEmptied(name, mode, folders)
	if err != nil || !empty {
		return cmp.Or[error](err, notRegular(name, mode))
	}
	d.batch.Folders.Add(folders)
	return nil
}

func (d *draft) loses(dir string) bool { return d.vacated[dir] || d.earlier[dir] }

// collectEmptied adds dir and the folders below it to folders, and reports whether
// no file stays there. A folder that was empty already goes too, if it is in scope:
// no edit could remove it.
func (d *draft) collectEmptied(dir string, mode fs.FileMode, folders record.Folders) (bool, error) {
	if !d.loses(dir) && d.root.scope.folder(dir) != 0 {
		return false, nil
	}
	entries, err := d.root.tree.List(dir)
	if err != nil {
		return false, err
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name)
		if e.Mode.IsDir() {
			empty, err := d.collectEmptied(name, e.Mode, folders)
			if !empty {
				return false, err
			}
		} else if !d.leaving[name] {
			return false, nil
		}
	}
	folders[dir] = mode
	return true, nil
}

// successor returns the file that c leaves, given the one that it starts from.
func (d *draft) successor(c edits.Change, source tree.File) (tree.File, error) {
	r := d.root
	f := tree.File{Info: tree.Info{Exists: true, Mode: c.After.Mode}, Path: c.After.Path, Data: c.After.Data}
	for dir := range tree.Parents(f.Path) {
		if d.arriving[dir] {
			return f, underFile(f.Path, dir)
		}
	}
	original, restored := d.originals[f.Path]
	switch {
	case int64(len(f.Data)) > r.opts.MaxFileBytes:
		return f, wouldBeTooLarge(f.Path, len(f.Data), r.opts.MaxFileBytes)
	case tree.IsLink(f.Mode):
		if restored || tree.IsLink(source.Mode) && source.Data == f.Data {
			return f, nil
		}
		if target, err := r.target(f.Path, f.Data); err != nil || target == "" {
			return f, cmp.Or[error](err, leavesRoot(f.Path))
		}
	case source.Exists && source.Mode.IsRegular():
		f.Owner, f.Attrs = source.Owner, source.Attrs
		// The plan may not know the mode: the umask or the user had the last word.
		if f.Mode == c.Before.Mode || f.Mode == 0 {
			f.Mode = source.Mode
		}
	case restored:
		f.Owner, f.Attrs = original.Owner, original.Attrs
	default:
		f.Mode, f.Umask = cmp.Or(f.Mode.Perm(), 0o644), true
	}
	return f, nil
}
