package stream

import (
	"errors"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

const (
	restDropped      = "\nNothing after that point was read. Send that change again, and every one that came after it."
	acceptedThenLost = "An edit that was accepted is dropped, because someone else then changed its file.\n"
	versionWithdrawn = "\nThat version of the file was not kept, and nor were its line numbers. Count lines in the file as it really is, whose hash is "
)

func refusal(r *edits.Refusal) *edits.Error { return &edits.Error{Refusals: []*edits.Refusal{r}} }

func outdated(name string) *edits.Refusal {
	return &edits.Refusal{Kind: edits.Stale, Path: name, Message: quote.Path(name) +
		" has changed since you read it. Read it again, and send the edit as it fits the file now."}
}

func declined(reason error) error {
	return refusal(&edits.Refusal{Kind: edits.Declined, Message: "The change was not approved: " + quote.Clip(reason.Error(), 1500)})
}

func notRestored(cause error, kept []string) error {
	return fmt.Errorf("%w; edited by hand, and so not restored: %s", cause, quote.List(kept, 20))
}

// A survey describes files as they are in the root, without the stream's staged edits.
type survey struct{ resolver *edits.Resolver }

func (j *judge) survey() survey {
	return survey{edits.NewResolver(j.root, &edits.Options{Roots: j.opts.Edits.Roots, Encoding: j.opts.Edits.Encoding, MaxEdits: -1})}
}

// stale refuses a hunk whose file someone else has changed.
func (s survey) stale(h hunk) *edits.Refusal {
	r := outdated(h.path)
	if !h.hasSeq {
		return r
	}
	// The refusal of a frame that names no version has the present hash and lines.
	_, err := s.resolver.Add(edits.Frame{Path: h.path, Seq: h.seq, Start: h.line, Old: make([]string, h.lines)})
	if present, ok := errors.AsType[*edits.Refusal](err); ok {
		r.Message, r.Hash = present.Message, present.Hash
	}
	r.Seq = &h.seq
	return r
}

// withdrawn returns the refusals of a stream that is undone: those that ended it,
// and those pending, which may speak of versions that are now gone.
func (j *judge) withdrawn(last []*edits.Refusal) []*edits.Refusal {
	all := slices.Concat(last, j.pending.refusals())
	files := j.survey()
	for i, r := range all {
		if r.Hash == "" {
			continue
		}
		if hash := files.stale(hunk{label: label{path: r.Path, hasSeq: true}}).Hash; hash != "" && hash != r.Hash {
			amended := *r
			amended.Hash, amended.Message = hash, r.Message+versionWithdrawn+hash
			all[i] = &amended
		}
	}
	return all
}
