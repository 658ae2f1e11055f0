// Stream replays a model's replies into a scratch folder, a few bytes at a time.
//
// First come frames, and each hunk is painted as it lands. Halfway, someone edits a
// file by hand, so a frame is stale. The host asks again for that frame alone, and
// in the end undoes the whole stream.
//
// Then come two tool calls, whose diffs grow as their arguments arrive. The first
// is sure to be refused, so the host stops the model early.
//
// Usage:
//
//	go run ./examples/stream [-pace 25ms]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
)

func main() {
	log.SetFlags(0)
	pace := flag.Duration("pace", 25*time.Millisecond, "time between tokens")
	flag.Parse()
	if err := inScratchFolder(*pace); err != nil {
		log.Fatal(err)
	}
}

func inScratchFolder(pace time.Duration) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "patchkit-stream-")
	if err != nil {
		return err
	}
	color := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""
	return errors.Join(demo{dir, pace, os.Stdout, color}.run(ctx), os.RemoveAll(dir))
}

type demo struct {
	dir   string
	pace  time.Duration
	out   io.Writer
	color bool
}

func (d demo) run(ctx context.Context) error {
	if err := errors.Join(d.save("greet.go", greet), d.save("README.md", readme)); err != nil {
		return err
	}
	if err := d.frames(ctx); err != nil {
		return err
	}
	return d.toolCalls(ctx)
}

func (d demo) frames(ctx context.Context) error {
	root, err := fsguard.Open(d.dir, &fsguard.Options{History: &fsguard.History{}, Checks: fsguard.DefaultChecks()})
	if err != nil {
		return err
	}
	defer root.Close()

	result, err := d.converse(ctx, root)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.out, "The checks passed. %d files changed, as one entry of the history.\n", len(result.Written.Changes()))

	if _, err := root.Undo(ctx, result.ID); err != nil {
		return err
	}
	fmt.Fprint(d.out, "Undone. The edit by hand is still there.\n\n")
	return nil
}

func (d demo) converse(ctx context.Context, root *fsguard.Root) (*fsguard.Result, error) {
	s, err := stream.New(ctx, root, &stream.Options{OnEvent: d.paint})
	if err != nil {
		return nil, err
	}
	defer s.Abort() //nolint:errcheck // only after another error, which is the one to report

	if err := d.replay(s, firstHalf()); err != nil {
		return nil, err
	}
	fmt.Fprint(d.out, "Someone edits README.md by hand.\n\n")
	if err := d.save("README.md", readmeByHand); err != nil {
		return nil, err
	}
	if err := errors.Join(d.replay(s, secondHalf()), s.EndResponse()); err != nil {
		return nil, err
	}

	fmt.Fprintf(d.out, "The host asks again:\n\n%s\n\n", s.Feedback())
	if err := d.replay(s, answer(s.Pending())); err != nil {
		return nil, err
	}
	return s.Finish()
}

func (d demo) replay(to io.Writer, text string) error {
	for token := range tokens(text, d.pace) {
		if _, err := io.WriteString(to, token); err != nil {
			return err
		}
	}
	return nil
}

// paint prints an event.
func (d demo) paint(e stream.Event) {
	fmt.Fprintf(d.out, "%s, frame %d: %s\n", e.Path, e.Seq, e.Verdict)
	hunks := e.Diff[strings.Index(e.Diff, "\n@@")+1:]
	for line := range strings.Lines(hunks) {
		d.paintLine(strings.TrimSuffix(line, "\n"))
	}
	fmt.Fprintln(d.out)
}

// paintLine prints a line of a diff. These replies are our own; escape a real
// model's text before it reaches a terminal.
func (d demo) paintLine(line string) {
	colors := map[byte]string{'-': "\x1b[31m", '+': "\x1b[32m", '@': "\x1b[36m"}
	if color := colors[line[0]]; d.color && color != "" {
		line = color + line + "\x1b[0m"
	}
	fmt.Fprintln(d.out, "   ", line)
}

// save writes a file as an editor would, without the root's knowledge.
func (d demo) save(name, text string) error {
	return os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o644)
}
