package fsguard

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// advise runs the advisory steps on a commit that already counts, and adds
// what they find to its notes.
func (r *Root) advise(ctx context.Context, res *Result) {
	if len(r.opts.Advise) == 0 || res.Written == nil || r.tree.Moved() {
		return
	}
	var touched []string
	for _, c := range res.Written.Changes() {
		if c.After.Exists && c.After.Mode.IsRegular() {
			touched = append(touched, c.After.Path)
		}
	}
	for _, step := range r.opts.Advise {
		if ctx.Err() != nil {
			break
		}
		var printed output
		err := step(context.WithValue(ctx, printedKey{}, &printed), r.tree.Dir(), slices.Clone(touched))
		findings := printed.String()
		if err != nil && ctx.Err() == nil {
			findings += err.Error()
		}
		if strings.TrimSpace(findings) != "" {
			res.Notes = append(res.Notes, "The changes are written. A tool that looked at them reports:\n"+excerpt(r.withoutHostPaths(errors.New(findings))))
		}
	}
}

// printedKey is the context's key for the [*output] that takes what an advisory
// command prints when it succeeds. Many linters print warnings and exit with 0.
type printedKey struct{}
