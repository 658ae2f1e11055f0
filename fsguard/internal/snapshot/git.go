package snapshot

import (
	"context"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// gitIgnored asks git what it ignores below dir, in the tree at root. Only git
// knows the index and the user's own rules. With no answer, nothing is ignored.
func gitIgnored(ctx context.Context, root, dir string) map[string]bool {
	if root == "" {
		return nil
	}
	// The monitor is a program that the repository's configuration names.
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=",
		"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	git.Dir = filepath.Join(root, filepath.FromSlash(dir))
	out, err := git.Output()
	if err != nil {
		return nil
	}
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		ignored[path.Join(dir, name)] = true
	}
	delete(ignored, dir)
	// Git also lists a folder that merely holds nothing but ignored files, and
	// then lists those too. A new file there would count.
	for name := range strings.SplitSeq(string(out), "\x00") {
		for parent := range tree.Parents(path.Join(dir, name)) {
			delete(ignored, parent)
		}
	}
	return ignored
}
