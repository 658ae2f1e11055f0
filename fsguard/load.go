package fsguard

import (
	"errors"
	"strings"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/links"
	"github.com/patchkit/patchkit/internal/pathname"
)

// Load returns what is at name, as an [edits.Source] does. It refuses, without
// reading it, a file that is out of scope, read-only or too large.
func (r *Root) Load(name string) (edits.File, error) {
	f, err := r.load(name)
	return f, forCaller(err)
}

// RealPath returns the path of the file that name leads to, through every link and
// as the disk spells it. The file need not exist, and is not read. A name that is
// out of scope or leaves the root is refused.
func (r *Root) RealPath(name string) (string, error) {
	clean, err := pathname.Clean(name)
	if err != nil {
		return "", forCaller(badPath(name, err))
	}
	spot, err := r.locateTarget(clean)
	if err != nil {
		return "", forCaller(err)
	}
	return spot.Path, nil
}

// locateTarget is locate that goes on through links at the end of name.
func (r *Root) locateTarget(name string) (tree.Spot, error) {
	spot, err := links.Follow(name, func(next string) (tree.Spot, links.Hop, error) {
		spot, err := r.locate(next)
		if err != nil || !tree.IsLink(spot.Mode) {
			return spot, links.Hop{}, renamed(err, next, name)
		}
		link, err := r.fileAt(spot)
		return spot, links.Hop{IsLink: true, Target: link.Target}, err
	})
	return spot, linkRefusal(name, err)
}

// rereading repeats read, up to a bound, while its file is replaced as it is opened.
func rereading[T any](read func() (T, error)) (T, error) {
	const most = 100
	for try := 1; ; try++ {
		f, err := read()
		if try == most || !errors.Is(err, tree.ErrReplaced) {
			return f, err
		}
	}
}

func (r *Root) load(given string) (edits.File, error) {
	name, err := pathname.Clean(given)
	if err != nil {
		return edits.File{}, badPath(given, err)
	}
	return rereading(func() (edits.File, error) { return r.loadOnce(name) })
}

func (r *Root) loadOnce(name string) (edits.File, error) {
	spot, err := r.locate(name)
	if err != nil {
		return edits.File{}, err
	}
	if spot.Blocker != "" {
		return edits.File{}, underFile(name, spot.Blocker)
	}
	if !spot.IsFile() {
		return edits.File{Path: spot.Path, Exists: spot.Exists, Mode: spot.Mode}, nameFits(spot)
	}
	if r.scope.readOnly(spot) {
		return edits.File{}, readOnly(name)
	}
	return r.fileAt(spot)
}

// fileAt reads the file at spot. Of a link it also finds the target.
func (r *Root) fileAt(spot tree.Spot) (edits.File, error) {
	read, err := r.read(spot)
	if errors.Is(err, afero.ErrNoReadlink) {
		return edits.File{}, unreadableLink(spot.Path)
	}
	if err != nil {
		return edits.File{}, err
	}
	f := toEditsFile(read)
	if tree.IsLink(f.Mode) {
		f.Target, err = r.target(f.Path, f.Data)
	}
	return f, err
}

// locate resolves name, and refuses it if it or what it resolves to is out of scope.
func (r *Root) locate(name string) (tree.Spot, error) {
	asFile := r.scope.file(name)
	if asFile != 0 && r.scope.folder(name) != 0 {
		return tree.Spot{}, r.outOfScope(name, asFile)
	}
	if err := r.tree.CheckName(name); err != nil {
		return tree.Spot{}, badPath(name, err)
	}
	spot, err := r.tree.Resolve(name)
	if err != nil {
		return spot, linkRefusal(name, err)
	}
	if !isNameInRoot(spot.Path) {
		return spot, leavesRoot(name)
	}
	judge := r.scope.file
	if spot.Mode.IsDir() {
		judge = r.scope.folder
	} else if asFile != 0 {
		return spot, r.outOfScope(name, asFile)
	}
	if spot.Path != name || spot.Mode.IsDir() {
		if why := judge(spot.Path); why != 0 {
			return spot, r.outOfScope(name, why)
		}
	}
	return spot, nil
}

// target returns the path that a link leads to, or "" if none in the root.
func (r *Root) target(link, text string) (string, error) {
	spot, err := r.tree.Target(link, text)
	switch {
	case errors.Is(err, links.ErrOutside) || errors.Is(err, links.ErrLoop):
		return "", nil
	case err != nil || !isNameInRoot(spot.Path):
		return "", err
	}
	return spot.Path, nil
}

// isNameInRoot reports whether name is the root, or a clean path below it.
func isNameInRoot(name string) bool { return name == "." || pathname.IsClean(name) }

// linkRefusal turns an error of package links into a refusal of name. Others stay as they are.
func linkRefusal(name string, err error) error {
	switch {
	case errors.Is(err, links.ErrOutside):
		return leavesRoot(name)
	case errors.Is(err, links.ErrLoop):
		return linkLoop(name)
	case errors.Is(err, afero.ErrNoReadlink):
		return unreadableLink(name)
	}
	return err
}

// follow is load that goes on through links at the end of name.
func (r *Root) follow(name string) (edits.File, error) {
	f, err := links.Follow(name, func(next string) (edits.File, links.Hop, error) {
		f, err := r.load(next)
		return f, links.Hop{IsLink: tree.IsLink(f.Mode), Target: f.Target}, renamed(err, next, name)
	})
	return f, linkRefusal(name, err)
}

// read returns the file at spot, or refuses it as too large.
func (r *Root) read(spot tree.Spot) (tree.File, error) {
	f, err := r.tree.Read(spot, r.opts.MaxFileBytes)
	if errors.Is(err, tree.ErrTooLarge) {
		return f, fileTooLarge(spot.Path, r.opts.MaxFileBytes)
	}
	return f, err
}

// maxDepth is how many folders deep a new file may be. A model that repeats a
// folder without end gets there, and no real project does.
const maxDepth = 256

// nameFits refuses a path that could not, or should not, be made.
func nameFits(spot tree.Spot) error {
	if spot.Exists {
		return nil
	}
	if strings.Count(spot.Path, "/") > maxDepth {
		return tooDeep(spot.Path)
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(spot.Path, spot.Folder+"/"), "/") {
		if len(part) > tree.MaxName {
			return nameTooLong(spot.Path)
		}
	}
	return nil
}
