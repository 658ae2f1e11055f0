package overlay

import (
	"errors"

	"github.com/patchkit/patchkit/internal/links"
	"github.com/patchkit/patchkit/internal/text"
)

// Follow returns the entry that a name leads to, through any links. With a
// [Problem] it returns the last link.
func (t *Tree) Follow(name string) (*Entry, error) {
	return t.follow(name, func(*Entry) {})
}

// follow calls visit with each entry on the way.
func (t *Tree) follow(name string, visit func(*Entry)) (*Entry, error) {
	last, err := links.Follow(name, func(name string) (*Entry, links.Hop, error) {
		e, err := t.Lookup(name)
		if err != nil {
			return nil, links.Hop{}, err
		}
		visit(e)
		if !e.Now.IsLink() {
			return e, links.Hop{}, nil
		}
		return e, links.Hop{IsLink: true, Target: e.Now.target}, nil
	})
	switch {
	case errors.Is(err, links.ErrOutside):
		return last, &Problem{Cause: LinkLeavesRoot}
	case errors.Is(err, links.ErrLoop):
		return last, &Problem{Cause: LinkLoop}
	}
	return last, err
}

// NeedFile returns a [Problem] unless a regular file or a link is at e.
func (t *Tree) NeedFile(e *Entry) error {
	switch {
	case e.Now == nil && (e.folder || t.filled[e.Before.Path] > 0):
		return &Problem{Cause: Folder}
	case e.Now == nil && e.Before.Exists:
		return &Problem{Cause: Removed}
	case e.Now == nil:
		return &Problem{Cause: Missing}
	case !e.Now.Mode.IsRegular() && !e.Now.IsLink():
		return &Problem{Cause: Special}
	}
	return nil
}

// Open returns a file's text, decoding it the first time.
func (t *Tree) Open(e *Entry) (*text.Document, error) {
	if err := t.NeedFile(e); err != nil {
		return nil, err
	}
	if e.Now.Doc != nil {
		return e.Now.Doc, nil
	}
	decoded, codec, err := text.Decode(e.Now.data, t.Host.Encoding(e.Before.Path))
	if errors.Is(err, text.ErrBinary) {
		return nil, &Problem{Cause: Binary}
	} else if err != nil {
		return nil, &Problem{Cause: Undecodable, Encoding: codec.Encoding}
	}
	e.Now.Doc = t.newDocument(decoded, codec)
	return e.Now.Doc, nil
}

func (t *Tree) newDocument(decoded string, codec text.Codec) *text.Document {
	if t.Versioned {
		return text.NewVersioned(decoded, codec)
	}
	return text.New(decoded, codec)
}

// NeedWritable returns a [Problem] if a document cannot take an action's text.
func NeedWritable(d *text.Document, a text.Action) error {
	if char := d.Unwritable(a.Splices); char != "" {
		return &Problem{Cause: Unencodable, Encoding: d.Codec.Encoding, Char: char}
	}
	return nil
}
