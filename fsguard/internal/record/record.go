package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/pathname"
)

// A Record is the net effect of its batches.
type Record struct {
	Header
	// Files are in the order that they were first written.
	Files   []*File
	Folders Folders

	tree   *tree.Tree
	dir    string
	byPath map[string]*File
	// size and saved are the bytes in the record and the backups beside it.
	size  int64
	saved int
	// beside is the bytes in the other files that this process put in the folder.
	beside int64
	// batches counts those that this process began to record.
	batches int
	// folded counts those that are in Files.
	folded int
	// last is the last line that was read, unless that is the first batch.
	last struct {
		token  string
		offset int64
	}
}

// A File is what happened at one path.
type File struct {
	Path string
	// From is the path that the file had first, if it was renamed.
	From          string
	Before, After State
	// Backup is the name, in the record's tree, of what was there Before.
	Backup string
	// Interrupted says that someone else changed the file between two batches.
	// Before is then their version.
	Interrupted bool
	// Earlier is what happened at the path up to that change.
	Earlier *File
	// Revisions are what each batch since Before left. There is at least one.
	Revisions []Revision
	// previous is the After of the batch before the last. It is still there if
	// the last one was recorded and then rolled back.
	previous *State
}

// Wrote reports whether s is the content that the record's writer left.
func (f *File) Wrote(s State) bool {
	return s.SameContent(f.After) || f.previous != nil && s.SameContent(*f.previous)
}

// A Verdict says what has become of a file since it was written.
type Verdict int

// Only a file that is AsWritten may be restored: that loses nobody's work.
const (
	AsBefore  Verdict = iota // it is as it was before the write
	AsWritten                // it has the content that was written, perhaps with another mode
	Changed                  // someone else has changed it
)

// Judge decides what becomes of a file in the state now, when its write is taken
// back. Every rollback, recovery and undo asks it.
func (f *File) Judge(now State) Verdict {
	switch {
	case now == f.Before:
		return AsBefore
	case f.Wrote(now):
		return AsWritten
	}
	return Changed
}

// JudgeIn is [File.Judge] for what is at f's path in t, which it also returns.
func (f *File) JudgeIn(t *tree.Tree) (Verdict, tree.Spot, error) {
	spot, err := t.Peek(f.Path)
	if err != nil {
		return Changed, spot, err
	}
	now, err := StateAt(t, spot)
	return f.Judge(now), spot, err
}

// Folders tells what was there at first, for each folder that was made or
// removed: zero for nothing, or else the folder's mode.
type Folders map[string]fs.FileMode

// Add notes the folders of later that f does not know yet.
func (f Folders) Add(later Folders) {
	for dir, m := range later {
		if _, known := f[dir]; !known {
			f[dir] = m
		}
	}
}

func newRecord(t *tree.Tree, dir string) *Record {
	return &Record{Folders: Folders{}, tree: t, dir: dir, byPath: map[string]*File{}}
}

// maxBytes bounds the memory that a foreign record can take.
const maxBytes = 1 << 30

// Read returns the record in dir, or nil if there is none.
func Read(t *tree.Tree, dir string) (*Record, error) {
	r := newRecord(t, dir)
	spot, err := t.Peek(r.Name())
	if err != nil || !spot.Exists {
		return nil, err
	}
	if !spot.Mode.IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", r.Name())
	}
	file, err := t.Read(spot, maxBytes)
	if err != nil {
		return nil, err
	}
	n := 0
	for text := range strings.Lines(file.Data) {
		if !strings.HasSuffix(text, "\n") {
			break // a crash cut this append short, so it never counted
		}
		n++
		if err := r.parse(n, []byte(text)); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", r.Name(), n, err)
		}
		r.size += int64(len(text))
	}
	// The first two lines appear together or not at all.
	if n < 2 {
		return nil, fmt.Errorf("%s is damaged: it stops short", r.Name())
	}
	return r, nil
}

// Name returns the name of the record's file in its tree.
func (r *Record) Name() string { return path.Join(r.dir, FileName) }

// Size returns the bytes in the folder of a record that this process wrote.
func (r *Record) Size() int64 { return r.size + r.beside }

// Moved returns r as it is once its folder has been renamed to dir.
func (r *Record) Moved(dir string) *Record {
	moved := *r
	moved.dir, moved.Files, moved.byPath = dir, nil, map[string]*File{}
	for _, f := range r.Files {
		file := *f
		if file.Backup != "" {
			file.Backup = path.Join(dir, path.Base(file.Backup))
		}
		moved.Files, moved.byPath[file.Path] = append(moved.Files, &file), &file
	}
	return &moved
}

// Dir returns the record's folder in its tree.
func (r *Record) Dir() string { return r.dir }

var (
	tokenForm  = regexp.MustCompile(`^[A-Z0-9]{1,64}$`)
	backupForm = regexp.MustCompile(`^[0-9]{1,20}\.orig$`)
)

func (r *Record) parse(n int, text []byte) error {
	if n == 1 {
		err := json.Unmarshal(text, &r.Header)
		switch {
		case r.Version > version:
			return fmt.Errorf("the format has version %d, and this release reads up to %d", r.Version, version)
		case err != nil:
			return fmt.Errorf("damaged: %w", err)
		case r.Version < 1 || !tokenForm.MatchString(r.Token):
			return errors.New("damaged: no version or no token")
		}
		return nil
	}
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return fmt.Errorf("damaged: %w", err)
	}
	if err := r.validate(l); err != nil {
		return err
	}
	r.fold(l)
	if n > 2 {
		r.last.token, r.last.offset = l.Token, r.size
	}
	return nil
}

func (r *Record) validate(l line) error {
	names := l.Made
	for _, d := range l.Removed {
		names = append(names, d.Path)
	}
	for _, f := range l.Files {
		names = append(names, f.Path)
		hasBackup := f.Backup != "" || f.Before != nil && f.Before.Exists()
		switch {
		case f.Before == nil && r.byPath[string(f.Path)] == nil:
			return fmt.Errorf("damaged: nothing says what %q was before", f.Path)
		case hasBackup && !backupForm.MatchString(f.Backup):
			return fmt.Errorf("damaged: %q is not the name of a backup", f.Backup)
		}
	}
	for _, name := range names {
		if !pathname.IsClean(string(name)) {
			return fmt.Errorf("%q is not a path below the root", name)
		}
	}
	return nil
}

func (r *Record) fold(l line) {
	for _, next := range l.Files {
		f, known := r.byPath[string(next.Path)]
		if !known {
			f = &File{Path: string(next.Path)}
			r.byPath[f.Path] = f
			r.Files = append(r.Files, f)
		}
		if next.Before == nil {
			f.previous = new(f.After)
		} else {
			if known {
				f.Earlier, f.Revisions = new(*f), nil
			}
			f.Interrupted = f.Interrupted || known && *next.Before != f.Before
			f.Before, f.Backup, f.previous = *next.Before, "", nil
			if f.Before.Exists() {
				f.Backup = path.Join(r.dir, next.Backup)
			}
		}
		f.From, f.After = string(next.From), next.After
		f.Revisions = append(f.Revisions, Revision{next.After, r.folded, f.From, next.Delta})
	}
	r.folded++
	folders := Folders{}
	for _, dir := range l.Made {
		folders[string(dir)] = 0
	}
	for _, dir := range l.Removed {
		folders[string(dir.Path)] = fs.FileMode(dir.Mode) | fs.ModeDir
	}
	r.Folders.Add(folders)
}

// Original reads from its backup what was at f's path before. The owner and the
// special bits come from the backup itself, so a forged record grants nothing.
func (r *Record) Original(f *File, limit int64) (tree.File, error) {
	if !f.Before.Exists() {
		return tree.File{Path: f.Path}, nil
	}
	spot, err := r.tree.Peek(f.Backup)
	if err != nil {
		return tree.File{}, err
	}
	if !spot.Exists || !spot.Mode.IsRegular() {
		return tree.File{}, fmt.Errorf("%s, the backup of %s, is missing", f.Backup, f.Path)
	}
	file, err := r.tree.ReadWithAttrs(spot, limit)
	onlyClaimed := tree.Special &^ spot.Mode
	file.Path, file.Mode = f.Path, f.Before.Mode()&^onlyClaimed
	return file, err
}

// Verify checks that original, as read from f's backup, is what was recorded.
func (f *File) Verify(original tree.File) error {
	if !StateOf(original).SameContent(f.Before) {
		return fmt.Errorf("%s, the backup of %s, is damaged", f.Backup, f.Path)
	}
	return nil
}
