package fsguard

import (
	"context"
	"slices"
)

// A Step formats or verifies the tree with the changes in place. Dir is the root
// on disk, or empty if it is not on one; touched has the regular files written.
// The text of its error goes to the model. It runs under the lock, so it must not
// write through a [Root].
type Step func(ctx context.Context, dir string, touched []string) error

// callSteps runs steps in turn until one fails or ctx ends. Its error is a
// refusal that speaks of the stage, and its notes go to [Result.Notes].
func (r *Root) callSteps(ctx context.Context, steps []Step, stage, dir string, touched []string) (notes []string, err error) {
	var refused refusals
	for _, step := range steps {
		if err := refused.add(step(ctx, dir, slices.Clone(touched))); err != nil {
			refused = append(refused, stepFailed(stage, r.withoutHostPaths(err)))
		}
		if len(refused) > 0 || ctx.Err() != nil {
			break
		}
	}
	return notes, refused.err()
}
