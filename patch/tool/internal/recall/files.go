package recall

import (
	"io/fs"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/links"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A Root is the files of a guarded folder.
type Root interface {
	edits.Source
	FS() fs.FS
}

// Files is an [edits.Source] that loads each file once. So the memory and the
// matcher judge the same bytes, and a remote file costs one request.
type Files struct {
	Root
	memory   *memory.Memory
	options  *edits.Options
	loaded   map[string]loaded
	contents map[string]memory.Content
}

type loaded struct {
	file edits.File
	err  error
}

// NewFiles returns the files of root as they are from now on.
func NewFiles(root Root, m *memory.Memory, o *edits.Options) *Files {
	return &Files{Root: root, memory: m, options: o, loaded: map[string]loaded{}, contents: map[string]memory.Content{}}
}

// Load returns what was at name when it was first asked for.
func (f *Files) Load(name string) (edits.File, error) {
	l, ok := f.loaded[name]
	if !ok {
		l.file, l.err = f.Root.Load(name)
		f.loaded[name] = l
		if _, known := f.loaded[l.file.Path]; l.err == nil && !known {
			f.loaded[l.file.Path] = l
		}
	}
	return l.file, l.err
}

// Find returns the regular or missing file that a model's path leads to. For
// anything else, which package edits will refuse, the file has no path.
func (f *Files) Find(given string) edits.File { return f.find(given, true) }

func (f *Files) find(given string, followLink bool) edits.File {
	name, err := pathname.Clean(given, f.options.Roots...)
	if err != nil || name == "." {
		return edits.File{}
	}
	file, err := links.Follow(name, func(next string) (edits.File, links.Hop, error) {
		file, err := f.Load(next)
		return file, links.Hop{IsLink: followLink && file.Mode&fs.ModeSymlink != 0, Target: file.Target}, err
	})
	if err != nil || !file.Mode.IsRegular() {
		return edits.File{}
	}
	return file
}

// Content returns what a file that was loaded holds.
func (f *Files) Content(file edits.File) memory.Content {
	c, ok := f.contents[file.Path]
	if !ok {
		c = f.memory.ContentOf(file.Data, EncodingOf(f.options, file.Path))
		f.contents[file.Path] = c
	}
	return c
}

// EncodingOf returns the encoding that the host names for a file, or nil.
func EncodingOf(o *edits.Options, path string) encoding.Encoding {
	if o.Encoding == nil {
		return nil
	}
	return o.Encoding(path)
}
