package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/quote"
)

// refusals gathers the refusals of one call.
type refusals []*edits.Refusal

// add keeps err if it is a refusal, and returns it if it is a fault.
func (l *refusals) add(err error) error {
	if all, ok := errors.AsType[*edits.Error](err); ok && len(all.Refusals) > 0 {
		*l = append(*l, all.Refusals...)
	} else if one, ok := errors.AsType[*edits.Refusal](err); ok {
		*l = append(*l, one)
	} else {
		return err
	}
	return nil
}

func (l refusals) err() error {
	if len(l) == 0 {
		return nil
	}
	return &edits.Error{Refusals: l}
}

// refuse makes a refusal whose message starts with the file's name.
func refuse(kind edits.Kind, name, rest string) *edits.Refusal {
	return &edits.Refusal{Kind: kind, Path: name, Message: quote.Path(name) + " " + rest}
}

// renamed makes a refusal of a link's target speak of the link, as the model did.
func renamed(err error, target, link string) error {
	if r, ok := errors.AsType[*edits.Refusal](err); ok && target != link {
		return refuse(r.Kind, link, "leads to a file that"+strings.TrimPrefix(r.Message, quote.Path(target)))
	}
	return err
}

func badPath(name string, why error) *edits.Refusal {
	return &edits.Refusal{Kind: edits.BadPath, Path: name, Message: fmt.Sprintf(
		`The path "%s" %v. Give a path relative to the project root, such as src/main.go.`, quote.Path(name), why)}
}

func leavesRoot(name string) *edits.Refusal {
	return refuse(edits.BadPath, name, "goes through a symbolic link that leads out of the project root. Only files inside the project can be used.")
}

func linkLoop(name string) *edits.Refusal {
	return refuse(edits.BadPath, name, "goes through symbolic links that lead in a circle. Give the path of the file itself.")
}

func unreadableLink(name string) *edits.Refusal {
	return refuse(edits.BadPath, name, "goes through a symbolic link, which this filesystem cannot follow. Give the path of the file itself.")
}

func tooDeep(name string) *edits.Refusal {
	return refuse(edits.BadPath, name, fmt.Sprintf("is over %d folders deep. If a folder is repeated by mistake, name it once.", maxDepth))
}

func nameTooLong(name string) *edits.Refusal {
	return refuse(edits.BadPath, name, fmt.Sprintf("has a file or folder name of over %d bytes. Choose a shorter name.", tree.MaxName))
}

func (r *Root) outOfScope(name string, why denial) *edits.Refusal {
	const advice = " Leave it out, and tell the user if the task needs it changed."
	switch why {
	case inHistory:
		return refuse(edits.Denied, name, "is part of the edit history, which is off limits. Leave it out.")
	case inGit:
		return refuse(edits.Denied, name, "is part of git's own data, which is off limits."+advice)
	case notAllowed:
		return refuse(edits.Denied, name, "is outside the allowed files, which are: "+
			quote.Clip(quote.List(r.opts.Allow, 10), 800)+"."+advice)
	}
	return refuse(edits.Denied, name, "is off limits in this project."+advice)
}

func readOnly(name string) *edits.Refusal {
	return refuse(edits.Denied, name, "is read-only. If it is generated, change its source; otherwise ask the user to make it writable.")
}

func notRegular(name string, mode fs.FileMode) *edits.Refusal {
	if mode.IsDir() {
		return refuse(edits.NotRegular, name, "is a folder. Name a file in it; to put a file in its place, delete every file in it as well.")
	}
	return refuse(edits.NotRegular, name, "is a pipe, socket or device. Only regular files can be used.")
}

func underFile(name, file string) *edits.Refusal {
	return refuse(edits.NotRegular, name, "cannot exist, because "+quote.Path(file)+" is not a folder. Choose another path, or delete that file first.")
}

func fileTooLarge(name string, limit int64) *edits.Refusal {
	return refuse(edits.TooLarge, name, fmt.Sprintf("is over the limit of %d bytes for one file. Leave it out, and tell the user if the task needs it.", limit))
}

func wouldBeTooLarge(name string, size int, limit int64) *edits.Refusal {
	return refuse(edits.TooLarge, name, fmt.Sprintf("would have %d bytes, and the limit for one file is %d. Add less, or use several files.", size, limit))
}

func overBudget(what string, n, limit int) *edits.Refusal {
	return &edits.Refusal{Kind: edits.TooLarge, Message: fmt.Sprintf(
		"That makes %d %s, and the limit is %d. Send a smaller change, with only what the task needs.", n, what, limit)}
}

func stale(name string) *edits.Refusal {
	return refuse(edits.Stale, name, "was changed by someone else after these edits were prepared. Read it again, and base the edits on what it holds now.")
}

func checkFailed(name, why string) *edits.Refusal {
	return refuse(edits.CheckFailed, name, "did not pass a check: "+strings.TrimSuffix(excerpt(why), ".")+".")
}

func stepFailed(stage, why string) *edits.Refusal {
	return &edits.Refusal{Kind: edits.CheckFailed, Message: stage +
		" failed with the changes in place, so they were taken back. Line numbers below count in the changed files.\n" + excerpt(why)}
}

// unplanned names the files in scope, and only counts the others.
func (r *Root) unplanned(names []string) *edits.Refusal {
	var shown []string
	for _, name := range names {
		if r.scope.file(name) == 0 {
			shown = append(shown, name)
		}
	}
	refusal := &edits.Refusal{Kind: edits.Unplanned}
	var parts []string
	if len(shown) > 0 {
		refusal.Path = shown[0]
		parts = append(parts, quote.Clip(quote.List(shown, 20), 1200))
	}
	if n := len(names) - len(shown); n > 0 {
		parts = append(parts, fmt.Sprintf("%d outside your scope", n))
	}
	refusal.Message = "Other files changed while the changes were verified: " + strings.Join(parts, ", and ") +
		". Your changes were taken back, and those files left as they are now. Read them before you try again."
	return refusal
}

func alteredByStep(name, kept string) *edits.Refusal {
	rest := "changed again while it was verified, so your changes were taken back."
	if kept != "" {
		rest += " That version is saved as " + kept + "."
	}
	return refuse(edits.Unplanned, name, rest+" If verification rewrites this file, send it as verification would leave it.")
}

// unreadableAfterStep tells that a step left a file too large to read, or else not readable.
func (r *Root) unreadableAfterStep(name, kept string, why error) *edits.Refusal {
	rest := " once it was formatted or verified, so your changes were taken back. That version is saved as " + kept + "."
	if errors.Is(why, edits.TooLarge) {
		return refuse(edits.TooLarge, name, fmt.Sprintf("was over the limit of %d bytes%s Add less, or use several files.", r.opts.MaxFileBytes, rest))
	}
	return refuse(edits.Unplanned, name, "could not be read"+rest+" Tell the user.")
}

func staleUndo(name string, id int) *edits.Refusal {
	return refuse(edits.Stale, name, fmt.Sprintf("has changed since commit %d, and undoing that would lose the later change. "+
		"Undo later commits first, or revert by editing the file.", id))
}

func nothingToUndo() *edits.Refusal {
	return &edits.Refusal{Kind: edits.NoChange, Message: "There is nothing to undo: the history has no commit of this session that is not undone."}
}

func alreadyUndone(id int) *edits.Refusal {
	return &edits.Refusal{Kind: edits.NoChange, Message: fmt.Sprintf("Commit %d is undone already.", id)}
}

func noSuchCommit(id string) *edits.Refusal {
	return &edits.Refusal{Kind: edits.Missing, Message: fmt.Sprintf(
		`The history has no commit "%s"; old ones are dropped. Give an id from the log, or none for the newest.`, quote.Line(id, 80))}
}

func otherSession(id int) *edits.Refusal {
	return &edits.Refusal{Kind: edits.Denied, Message: fmt.Sprintf("Commit %d is another session's. Only your own can be undone.", id)}
}

// excerpt makes a tool's output fit a refusal. It keeps the start, where a
// compiler puts the cause, and the end, where a test runner puts the verdict.
func excerpt(text string) string {
	const headBytes, tailBytes, lineBytes = 900, 450, 300
	lines := strings.Split(strings.TrimSpace(text), "\n")
	take := func(i, room int) (string, int) {
		line := quote.Line(strings.TrimSuffix(lines[i], "\r"), lineBytes)
		return line, room - len(line) - 1
	}
	var head, tail []string
	room := headBytes
	for len(head) < len(lines) {
		line, left := take(len(head), room)
		if left < 0 {
			break
		}
		head, room = append(head, line), left
	}
	for room += tailBytes; len(head)+len(tail) < len(lines); {
		line, left := take(len(lines)-1-len(tail), room)
		if left < 0 {
			head = append(head, "[…]")
			break
		}
		tail, room = append([]string{line}, tail...), left
	}
	return strings.Join(append(head, tail...), "\n")
}
