package stream

import (
	"fmt"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// What a stream adds to the message of a refusal.
const (
	restDropped      = "\nNothing after that point was read. Send that change again, and every one that came after it."
	callWithdrawn    = "\nThe edits before that point that belong with it were taken back. Send all of them again, and every change that came after them."
	acceptedThenLost = "An edit that was accepted is dropped, because someone else then changed its file.\n"
	versionUndone    = "\nThat version of the file was not kept, and nor were its line numbers. Count lines in the file as it really is, whose hash is "
)

func refusal(r *edits.Refusal) *edits.Error { return &edits.Error{Refusals: []*edits.Refusal{r}} }

// asRefusal does not unwrap err, since a refusal that is wrapped is part of a fault.
func asRefusal(err error) (*edits.Error, bool) {
	refused, ok := err.(*edits.Error) //nolint:errorlint // see above
	return refused, ok
}

func outdated(name string) *edits.Refusal {
	return &edits.Refusal{Kind: edits.Stale, Path: name, Message: quote.Path(name) +
		" has changed since you read it. Read it again, and send the edit as it fits the file now."}
}

func notDeleted(name string, cause edits.Kind) *edits.Refusal {
	return &edits.Refusal{Kind: cause, Path: name, Follows: true, Message: quote.Path(name) +
		" was not deleted, since a change that may have been meant to replace it was refused. Send the deletion again with that change."}
}

func followsRefusedMove(path, moved string, cause edits.Kind) *edits.Refusal {
	return &edits.Refusal{Kind: cause, Path: path, Follows: true, Message: quote.Path(path) +
		": this change was not tried, since an earlier move or copy that names " + quote.Path(moved) + " was refused. Send it again after that one."}
}

func withdrawn(e *entry) *edits.Refusal {
	r := &edits.Refusal{Kind: Withdrawn, Path: e.path, Message: "This edit was taken back: it was part of reasoning, or of a call that is invalid as a whole."}
	if e.hasSeq {
		r.Seq = new(e.seq)
	}
	return r
}

func cannotWithdraw() error {
	return refusal(&edits.Refusal{Kind: edits.Stale, Message: "Some edits had to be taken back, since they were part of reasoning or of an invalid call, " +
		"but a file changed meanwhile, so all were undone. Read the files again before you edit them."})
}

// A diskView describes files as they are in the root, without the edits that the
// stream has not written. It reads each file once.
type diskView struct {
	files    *fileSet
	versions map[string]diskVersion
}

type diskVersion struct {
	hash     string         // empty if the file cannot be read
	document *text.Document // nil if there is no text
}

func (f *fileSet) onDisk() diskView { return diskView{f, map[string]diskVersion{}} }

func (v diskView) version(name string) diskVersion {
	version, known := v.versions[name]
	if !known {
		version = v.load(name)
		v.versions[name] = version
	}
	return version
}

func (v diskView) load(name string) diskVersion {
	root, options := v.files.root, v.files.options
	path, err := root.RealPath(pathname.Tidy(name, options.Roots...))
	if err != nil {
		return diskVersion{}
	}
	file, err := root.Load(path)
	if err != nil {
		return diskVersion{}
	}
	var named encoding.Encoding
	if options.Encoding != nil {
		named = options.Encoding(path)
	}
	version := diskVersion{hash: text.SHA1(file.Data)}
	decoded, codec, err := text.Decode(file.Data, named)
	if err == nil && file.Exists {
		version.document = text.New(decoded, codec)
	}
	return version
}

// stale refuses an edit whose file someone else has changed. For a frame it gives
// the present hash and lines.
func (v diskView) stale(e *entry) *edits.Refusal {
	r := outdated(e.path)
	frame, isFrame := e.edit.(edits.Frame)
	if !isFrame {
		return r
	}
	present := v.version(e.path)
	r.Seq, r.Hash = new(e.seq), present.hash
	subject := fmt.Sprintf("Frame %d (%s): ", e.seq, quote.Path(e.path))
	switch {
	case present.document != nil:
		r.Message = subject + "someone else has changed the file.\n" + listing.ForFrame(present.document, frame.Start, len(frame.Old), present.hash)
	case present.hash == text.SHA1(""):
		r.Message = subject + "someone else has removed the file. A frame creates it if it names the hash of empty content, " + present.hash + "."
	}
	return r
}

// correctHashes returns the refusals of a stream that was undone. Some give the
// hash of a version that is now gone, and must not send the model to that.
func (v diskView) correctHashes(refusals []*edits.Refusal) []*edits.Refusal {
	for i, r := range refusals {
		if r.Hash == "" {
			continue
		}
		present := v.version(r.Path).hash
		if present != "" && present != r.Hash {
			corrected := *r
			corrected.Hash, corrected.Message = present, r.Message+versionUndone+present
			refusals[i] = &corrected
		}
	}
	return refusals
}
