package edits

import (
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/rope"
)

func (j *job) clean(name string) (string, error) {
	clean, err := pathname.Clean(name, j.opts.Roots...)
	if err != nil {
		j.name = name
		return "", j.refuse(BadPath, fmt.Sprintf("the path %v. Give a path relative to the project root, such as src/main.go.", err))
	}
	if clean == "." {
		j.name = name
		return "", j.refuse(NotRegular, "that is the project root, not a file. Name a file in it.")
	}
	return clean, nil
}

// follow returns the entry that the edit's path leads to, through any links.
func (j *job) follow() (*entry, error) {
	name := j.name
	for range pathname.MaxLinks {
		e, err := j.lookup(name)
		if err != nil {
			return nil, err
		}
		if j.file = e; !e.now.isLink() {
			return e, nil
		}
		if name = e.now.target; name == "" {
			return nil, j.refuse(BadPath, "it is a symbolic link that leads out of the project root. Files there cannot be changed from here.")
		}
	}
	return nil, j.refuse(BadPath, "it is a symbolic link in a loop, so it leads to no file.")
}

// existing is follow for an edit that needs a regular file.
func (j *job) existing() (*entry, error) {
	e, err := j.follow()
	if err != nil {
		return nil, err
	}
	return e, j.mustBeFile(e)
}

func (j *job) mustBeFile(e *entry) error {
	switch {
	case e.now == nil && (e.folder || j.filled[e.before.Path] > 0):
		return j.refuse(NotRegular, "it is a folder. Name a file in it.")
	case e.now == nil:
		return j.missing()
	case !e.now.mode.IsRegular() && !e.now.isLink():
		return j.refuse(NotRegular, "it is a pipe, socket or device, not a file. It cannot be changed from here.")
	}
	return nil
}

func (j *job) open() (*entry, *document, error) {
	e, err := j.existing()
	if err != nil {
		return nil, nil, err
	}
	d, err := j.document(e)
	return e, d, err
}

func (j *job) encoding(path string) encoding.Encoding {
	if j.opts.Encoding == nil {
		return nil
	}
	return j.opts.Encoding(path)
}

func (j *job) newDocument(text string, c codec) *document { return newDocument(text, c, j.versioned) }

// document returns a file's text, decoding it the first time.
func (j *job) document(e *entry) (*document, error) {
	if err := j.mustBeFile(e); err != nil {
		return nil, err
	}
	if e.now.doc == nil {
		text, c, kind := decode(e.now.data, j.encoding(e.before.Path))
		switch kind {
		case Binary:
			return nil, j.refuse(kind, "the file is binary (it has a NUL byte), so it cannot be edited as text. It can be deleted or renamed.")
		case BadEncoding:
			return nil, j.refuse(kind, fmt.Sprintf("the file is not valid %v, so an edit would damage it. Leave it, and tell the user.", c.encoding))
		}
		e.now.doc = j.newDocument(text, c)
	}
	if e.now.doc.upcoming == nil {
		e.now.doc.upcoming, e.now.doc.streamed = j.upcoming, j.list == nil // j is always the present job
	}
	return e.now.doc, nil
}

// perform makes an edit's splices, unless the file cannot take their text.
func (j *job) perform(e *entry, a action) error {
	d := e.now.doc
	if char, bad := d.unwritable(a.splices); bad {
		if d.encoding != nil {
			return j.refuse(BadEncoding, fmt.Sprintf("the file is in %v, which has no %q (%+q). Write it another way, such as with an escape sequence.", d.encoding, char, char))
		}
		return j.refuse(BadEncoding, fmt.Sprintf("the file is not UTF-8 and its encoding is not known, so %q (%+q) cannot be added to it. Use only ASCII in new text, such as an escape sequence.", char, char))
	}
	if d.Base() != "" {
		for _, s := range a.splices[:min(len(a.splices), maxCandidates)] {
			if d.repeatsNeighbour(s) {
				j.note(0, "inserted lines at line %d that repeat those next to them; check that it was not made twice", d.number(s.From))
			}
		}
	}
	j.touch(e)
	j.excerpt(e, a)
	return nil
}

func withExecutable(mode, wanted fs.FileMode) fs.FileMode {
	switch {
	case wanted == 0 || wanted&0o100 == mode&0o100:
		return mode
	case wanted&0o100 != 0:
		return mode | 0o100 | mode&0o044>>2
	}
	return mode &^ 0o111
}

func (j *job) create(e Create) error {
	file, err := j.follow()
	if err == nil {
		err = j.mustHaveRoom(file, nil)
	}
	if err != nil {
		return err
	}
	if file.now != nil {
		return j.fill(file, e)
	}
	// A file that is deleted and made again is still the same to run or read.
	mode := fs.FileMode(0o644)
	if file.before.Exists && file.before.Mode.IsRegular() {
		mode = file.before.Mode
	}
	e.Text = file.unseen.restore(e.Text)
	made := &content{mode: withExecutable(mode, e.Mode), data: e.Text}
	if c := (codec{encoding: j.encoding(file.before.Path)}); c.encoding != nil {
		blank := &entry{now: &content{doc: newDocument("", c, false)}, dirty: true}
		if err := j.perform(blank, action{splices: []rope.Splice{{Text: e.Text}}}); err != nil {
			return err
		}
		made.doc = j.newDocument(e.Text, c)
	}
	j.set(file, made)
	j.wholeStep(File{Path: file.before.Path}, File{Path: file.before.Path, Exists: true, Mode: made.mode, Data: e.Text})
	return nil
}

// mustHaveRoom refuses a new file where a folder is, or below a file other than
// the one that is leaving.
func (j *job) mustHaveRoom(e, leaving *entry) error {
	if e.now != nil {
		return j.mustBeFile(e)
	}
	name := e.before.Path
	filled := j.filled[name]
	if leaving != nil && !leaving.before.Exists && strings.HasPrefix(leaving.before.Path, name+"/") {
		filled--
	}
	if filled > 0 || e.folder && !j.vacated[name] && !j.vacates(name) {
		return j.refuse(NotRegular, fmt.Sprintf("%s is a folder. Name a file in it.", quote.Path(name)))
	}
	for dir := range folders(name) {
		if above := j.entries[dir]; above != nil && above.now != nil && above != leaving {
			return j.refuse(NotRegular, fmt.Sprintf("%s is a file, so nothing can be created below it. Choose another path.", quote.Path(dir)))
		}
	}
	return nil
}

// fill writes a Create over a file, in that file's line endings and encoding.
func (j *job) fill(file *entry, e Create) error {
	d, err := j.document(file)
	if err == nil {
		d.settle()
	}
	if err != nil || !d.empty() {
		if !j.opts.Overwrite {
			return j.exists(d, e.Text)
		}
		j.note(0, "what the file had was overwritten")
	}
	if err != nil {
		j.set(file, &content{mode: withExecutable(file.now.mode, e.Mode), data: e.Text})
		j.wholeStep(file.before, File{Path: file.before.Path, Exists: true, Mode: file.now.mode, Data: e.Text})
		return nil
	}
	s := rope.Splice{From: d.top(), To: d.Len(), Text: e.Text, Tie: rope.Last}
	literal := strings.Contains(e.Text, "\r")
	switch {
	case literal && d.swapped:
		s.Text = swapEndings(s.Text)
	case !literal && d.crlfAt(0):
		s.Text = toCRLF(s.Text)
	}
	if strings.HasPrefix(s.Text, bom) {
		s.From = 0
	}
	if err := j.perform(file, action{splices: []rope.Splice{s}, literal: literal, exactEnd: true}); err != nil {
		return err
	}
	file.now.mode = withExecutable(file.now.mode, e.Mode)
	return nil
}

// itself returns the file or link that the edit names, without following it.
func (j *job) itself() (*entry, error) {
	e, err := j.lookup(j.name)
	if err != nil {
		return nil, err
	}
	j.file = e
	return e, j.mustBeFile(e)
}

func (j *job) delete(e Delete) error {
	file, err := j.itself()
	if err != nil {
		return err
	}
	// A diff lists what it deletes, and means what it adds to the byte.
	if file.unseen = (unseen{}); e.Expect == nil && !file.now.isLink() {
		file.unseen = unseenOf(file.now.data)
	}
	if e.Expect == nil && !j.stepping {
		j.set(file, nil)
		return nil
	}
	data := file.now.data
	d := file.now.doc
	if d == nil && !file.now.isLink() {
		d, _ = j.document(file) // what is not text is compared as it stands
	}
	if d != nil {
		data = d.Slice(0, d.size())
	}
	if e.Expect != nil && *e.Expect != data && *e.Expect != file.now.data {
		if d == nil {
			d = newDocument(data, codec{}, false)
		}
		if want := terminated(toLF(strings.TrimPrefix(*e.Expect, bom))); want != d.seen(0, d.Len()) {
			return j.deletionDiffers(d, want)
		}
	}
	j.wholeStep(File{Path: file.before.Path, Exists: true, Mode: file.now.mode, Data: data}, File{Path: file.before.Path})
	j.set(file, nil)
	return nil
}

func (j *job) rename(e Rename) error {
	move, err := j.prepareMove(e.To)
	if err == nil {
		move()
	}
	return err
}

// prepareMove checks a rename, and returns the function that makes it.
func (j *job) prepareMove(name string) (func(), error) {
	edited := j.file
	from, err := j.itself()
	if err != nil {
		return nil, err
	}
	if edited != nil {
		j.file = edited
	}
	source := j.name
	if name, err = j.clean(name); err != nil {
		return nil, err
	}
	// The new name may lie below the old one.
	moved := from.now
	if strings.HasPrefix(name, source+"/") {
		j.set(from, nil)
	}
	to, err := j.lookup(name)
	if from.now == nil {
		j.set(from, moved)
	}
	if err != nil {
		return nil, err
	}
	if to == from {
		if name == source || !strings.EqualFold(name, source) {
			return func() {}, nil
		}
		// The disk ignores case, and that is all that changes.
		dir := strings.LastIndexByte(from.before.Path, '/') + 1
		to = j.newEntry(File{Path: from.before.Path[:dir] + name[strings.LastIndexByte(name, '/')+1:]})
	}
	j.destination = to
	if err := j.mustHaveRoom(to, from); err != nil {
		return nil, err
	}
	if to.now != nil && !to.now.empty() {
		if !j.opts.Overwrite {
			return nil, j.refuse(Exists, fmt.Sprintf("it cannot be moved to %s, which exists. Choose another name, or delete that file first.", quote.Path(name)))
		}
		j.note(0, "moving it overwrote %s", quote.Path(name))
	}
	return func() {
		j.set(from, nil)
		j.set(to, moved)
		from.partner, to.partner = append(from.partner, to), append(to.partner, from)
		j.moveStep(from, to)
	}, nil
}
