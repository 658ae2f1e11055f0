package tool

import (
	"context"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
)

// Checkpoints are [fsguard.Checkpoints] for a session's own commits. What they
// take back or redo asks no approver, and is told to the model in its next answer.
type Checkpoints struct {
	*fsguard.Checkpoints
	conversation *conversation
}

// Checkpoints returns the session's history, to mark, show and go back in.
func (s *Session) Checkpoints() *Checkpoints {
	return &Checkpoints{s.conversation.root.Checkpoints(), s.conversation}
}

// Undo is [fsguard.Root.Undo] for the session's commits.
func (c *Checkpoints) Undo(ctx context.Context, id string) (*fsguard.Result, error) {
	reversal, err := c.reverse(ctx, "took back one of your changes", func() (*fsguard.Reversal, error) {
		done, err := c.conversation.root.Undo(ctx, id)
		if err != nil {
			return nil, err
		}
		return &fsguard.Reversal{Result: *done}, nil
	})
	if err != nil {
		return nil, err
	}
	return &reversal.Result, nil
}

// Rewind is [fsguard.Checkpoints.Rewind].
func (c *Checkpoints) Rewind(ctx context.Context, id string) (*fsguard.Reversal, error) {
	return c.reverse(ctx, "went back to an earlier point, which took back your changes since", func() (*fsguard.Reversal, error) {
		return c.Checkpoints.Rewind(ctx, id)
	})
}

// Redo is [fsguard.Checkpoints.Redo].
func (c *Checkpoints) Redo(ctx context.Context) (*fsguard.Reversal, error) {
	return c.reverse(ctx, "restored changes of yours that had been taken back", func() (*fsguard.Reversal, error) {
		return c.Checkpoints.Redo(ctx)
	})
}

// reverse makes a reversal, and keeps a note of what the user did.
func (c *Checkpoints) reverse(ctx context.Context, did string, write func() (*fsguard.Reversal, error)) (*fsguard.Reversal, error) {
	conv := c.conversation
	if conv.broken != nil {
		return nil, conv.broken
	}
	if err := conv.memoryLock.acquire(ctx); err != nil {
		return nil, err
	}
	defer conv.memoryLock.release()
	reversal, err := write()
	if err != nil {
		return nil, err
	}
	paths := pathsOf(reversal.Written)
	for _, path := range paths {
		// The host may have cut the conversation back too, or not. So the model's
		// numbers may count in either version until it is shown lines again.
		conv.memory.Doubt(path)
	}
	if len(paths) > 0 {
		conv.notify("The user " + did + ", in " + quote.Clip(quote.List(paths, 10), 180) + ". Read before you rely on those files.")
	}
	return reversal, nil
}

func pathsOf(plan *edits.Plan) (paths []string) {
	for _, c := range plan.Changes() {
		paths = append(paths, c.After.Path)
		if c.Before.Path != c.After.Path {
			paths = append(paths, c.Before.Path)
		}
	}
	return paths
}
