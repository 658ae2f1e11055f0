package fsguard

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/patchkit/patchkit/internal/quote"
)

const (
	defaultLimit = 10 * time.Minute
	// maxArgBytes keeps a command line within what Windows, the strictest, takes.
	maxArgBytes = 24 << 10
)

// Command returns a step that runs argv in the root, exactly as given and with no
// shell. It fails if that does, or if the root is not on disk. After limit (ten
// minutes if zero) the command and its children are killed.
func Command(limit time.Duration, argv ...string) Step {
	argv = slices.Clone(argv)
	return func(ctx context.Context, dir string, _ []string) error { return run(ctx, limit, dir, argv, nil) }
}

// CommandOnFiles is [Command] with the touched files as further arguments, each
// starting with "./" so that none is read as a flag. It runs as often as their
// number requires: not at all for none.
func CommandOnFiles(limit time.Duration, argv ...string) Step {
	argv = slices.Clone(argv)
	return func(ctx context.Context, dir string, touched []string) error {
		var files []string
		size := 0
		for i, name := range touched {
			files = append(files, filepath.FromSlash("./"+name))
			size += len(name) + len(` "./"`)
			if size < maxArgBytes && i < len(touched)-1 {
				continue
			}
			if err := run(ctx, limit, dir, argv, files); err != nil {
				return err
			}
			files, size = nil, 0
		}
		return nil
	}
}

// OnlyFor returns a step that gives step only the touched files that match glob,
// and skips it if there are none. The glob is read as in [CheckSyntax].
func OnlyFor(glob string, step Step) Step {
	if step == nil {
		return nil // Open rejects a nil step
	}
	files := fileGlob(glob)
	invalid := files.validate()
	return func(ctx context.Context, dir string, touched []string) error {
		if invalid != nil {
			return invalid
		}
		matching := slices.DeleteFunc(slices.Clone(touched), func(name string) bool { return !files.matches(name) })
		if len(matching) == 0 {
			return nil
		}
		return step(ctx, dir, matching)
	}
}

func run(ctx context.Context, limit time.Duration, dir string, argv, files []string) error {
	if len(argv) == 0 {
		return errors.New("the command is empty")
	}
	name := quote.Line(strings.Join(append([]string{filepath.Base(argv[0])}, argv[1:]...), " "), 200)
	if dir == "" {
		return fmt.Errorf("%s: the files are not on a disk, so no command can see them", name)
	}
	if limit <= 0 {
		limit = defaultLimit
	}
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var out output
	cmd := exec.CommandContext(timed, argv[0], slices.Concat(argv[1:], files)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
	// A daemon that the command started may keep the output open for good.
	cmd.WaitDelay = 500 * time.Millisecond
	killWithChildren(cmd)
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		if printed, advisory := ctx.Value(printedKey{}).(*output); advisory {
			_, _ = printed.Write([]byte(out.String())) // it cannot fail
		}
		return nil
	case timed.Err() != nil:
		err = fmt.Errorf("stopped at its time limit of %v", limit)
	}
	return fmt.Errorf("%s: %w\n%s", name, err, &out)
}

// output keeps the start and the end of what is written to it.
type output struct {
	// mu is for an advisory step that runs several commands at once.
	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

const outputBytes = 4 << 10

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := min(len(p), outputBytes-len(o.head))
	o.head, o.tail = append(o.head, p[:n]...), append(o.tail, p[n:]...)
	if extra := len(o.tail) - outputBytes; extra > 0 {
		o.tail, o.cut = slices.Delete(o.tail, 0, extra), true
	}
	return len(p), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cut {
		return string(o.head) + "\n[…]\n" + string(o.tail)
	}
	return string(o.head) + string(o.tail)
}
