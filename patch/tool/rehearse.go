package tool

import (
	"context"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/recall"
)

// rehearse resolves a call for a preview. It asks nobody, writes nothing, and
// leaves the memory as it is.
func (conv *conversation) rehearse(ctx context.Context, c *call.Call) (*edits.Plan, error) {
	if conv.broken != nil {
		return nil, conv.broken
	}
	// A commit in between would make the model's own change look like another's.
	if err := conv.memoryLock.acquire(ctx); err != nil {
		return nil, err
	}
	defer conv.memoryLock.release()
	conv.refusedCalls.Begin(c, conv.knownFor(ctx).at)
	o := conv.editOptions(c.Absolute)
	o.CheckNewText = false // The new text may be incomplete.
	files := recall.NewFiles(conv.root, conv.memory, o)
	resolution, err := recall.Resolve(files, c, conv.inSession)
	refused := asRefusals(err)
	if refused == nil {
		return resolution.Plan, err
	}
	early := &edits.Error{}
	for _, r := range refused.Refusals {
		byMemory := slices.Contains(resolution.Own, r)
		switch {
		case byMemory && r.Kind == edits.Ambiguous:
			// Only the real call can settle which version the answer will count in.
			return nil, nil
		case byMemory && (r.Kind == edits.Stale || r.Kind == edits.Exists), conv.hasChanged(files, r.Path):
			// What the refusal shows would not count as seen, so the next try would fare no better.
			r = &edits.Refusal{Kind: r.Kind, Path: r.Path, Edit: r.Edit, Hunk: r.Hunk,
				Message: quote.Path(r.Path) + ": the change does not fit what you have seen of the file as it is now. Read it first."}
		}
		early.Refusals = append(early.Refusals, r)
	}
	return nil, early
}

// hasChanged reports whether a file is no longer as the model last saw it.
func (conv *conversation) hasChanged(files *recall.Files, path string) bool {
	f := files.Find(path)
	last, remembered := conv.memory.Last(f.Path)
	return remembered && f.Exists && !last.Same(files.Content(f))
}
