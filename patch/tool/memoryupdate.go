package tool

import (
	"slices"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
	"github.com/patchkit/patchkit/patch/tool/internal/recall"
)

// Room, in bytes, for the changes that the model did not make.
const (
	roomPerFile   = 1500
	roomPerAnswer = 2400
)

// The causes of such a change. Each follows the file's name.
const (
	bySomebody  = " has changed since you last saw it, outside your calls."
	byUser      = " was written as the user amended it, which differs from what you sent."
	byFormatter = " was rewritten by the formatter after your change."
)

// A memoryUpdate records in the memory what one answer shows the model, and collects
// the notes for that answer.
type memoryUpdate struct {
	conversation *conversation
	files        *recall.Files
	// inCells says that the call has notes of its own about its notebook.
	inCells bool
	room    int
	notes   []string
}

func (r *review) newMemoryUpdate() *memoryUpdate {
	return &memoryUpdate{conversation: r.conversation, files: r.files, inCells: r.call.Compute != nil, room: roomPerAnswer}
}

// follows reports whether the memory keeps track of a file.
func (u *memoryUpdate) follows(f edits.File) bool {
	_, remembered := u.conversation.memory.Last(f.Path)
	return f.Mode.IsRegular() && (u.conversation.inSession || remembered)
}

func (u *memoryUpdate) contentOf(f edits.File) memory.Content {
	return u.conversation.memory.ContentOf(f.Data, recall.EncodingOf(&u.conversation.Edits, f.Path))
}

// observe records a file as the call found it.
func (u *memoryUpdate) observe(f edits.File) { u.observeBefore(f, nil) }

// observeBefore is observe for a file that the call then changed by those hunks.
func (u *memoryUpdate) observeBefore(f edits.File, own []linemap.Hunk) {
	_, remembered := u.conversation.memory.Last(f.Path)
	switch {
	case !u.follows(f):
	case f.Exists:
		u.tell(f.Path, u.files.Content(f), bySomebody, own)
	case remembered:
		u.conversation.memory.Forget(f.Path)
		u.notes = append(u.notes, quote.Path(f.Path)+" was deleted or moved since you last saw it, outside your calls.")
	}
}

// tell makes present the file's last version, with a note if the model does not know it.
func (u *memoryUpdate) tell(path string, present memory.Content, cause string, later []linemap.Hunk) {
	if u.inCells && notebook.Is(path) {
		u.conversation.memory.Observe(path, present, 0)
		return
	}
	change := u.conversation.memory.Observe(path, present, min(u.room, roomPerFile))
	if change == nil {
		return
	}
	note := quote.Path(path) + cause + " Line numbers now count in the file as it is.\n" + change.Describe(later)
	u.notes, u.room = append(u.notes, note), u.room-len(note)
}

// recordCommit follows each file from how the call found it to how it was written.
func (u *memoryUpdate) recordCommit(proposal *recall.Resolution, approved, written *edits.Plan, hunks map[string][]linemap.Hunk) {
	proposals, results := byPath(proposal.Plan), byPath(written)
	for _, c := range approved.Changes() {
		result, ok := results[c.Before.Path]
		if !ok {
			result.After = c.Before // The formatter took the change back.
		}
		// The model knows what it sent, and a part of that if it is told what was left out.
		known := c
		if sent := proposals[c.Before.Path]; isAmended(sent, c) {
			known = asSent(sent, c)
		}
		own := hunks[c.Before.Path]
		if known.After.Data == result.After.Data {
			u.observeBefore(c.Before, own)
		} else {
			u.observeBefore(c.Before, hunksOfChange(result))
			own = hunksOfChange(known)
		}
		followed := u.recordOwn(known, own, proposal.Filled[c.After.Path])
		if !followed {
			u.noteUnfollowed(known, c, result.After)
			continue
		}
		if c.After.Data != known.After.Data {
			u.tell(c.After.Path, u.contentOf(c.After), byUser, nil)
		}
		if result.After.Data != c.After.Data {
			u.tell(c.After.Path, u.contentOf(result.After), byFormatter, nil)
		}
		u.conversation.cells.made(c.After.Path, c.Before.Data, known.After.Data)
	}
}

// recordOwn records the model's own change, and reports whether the memory
// follows the file that it leaves. A filled file got its content from another.
func (u *memoryUpdate) recordOwn(c edits.Change, hunks []linemap.Hunk, filled bool) bool {
	m := u.conversation.memory
	switch {
	case c.Before.Path != c.After.Path:
		m.Move(c.Before.Path, c.After.Path)
		u.conversation.cells.move(c.Before.Path, c.After.Path)
	case filled:
		m.Forget(c.After.Path)
		hunks = nil
	}
	if !c.After.Exists || !u.follows(c.After) {
		m.Forget(c.After.Path)
		return false
	}
	m.Made(c.After.Path, u.contentOf(c.After), hunks)
	return true
}

// noteUnfollowed tells what others did to a change of a file that the memory does not follow.
func (u *memoryUpdate) noteUnfollowed(known, approved edits.Change, written edits.File) {
	steps := []struct {
		from, to edits.File
		cause    string
	}{{known.After, approved.After, byUser}, {approved.After, written, byFormatter}}
	for _, step := range steps {
		if step.from.Data == step.to.Data && step.from.Exists == step.to.Exists {
			continue
		}
		change := memory.Between(u.contentOf(step.from), u.contentOf(step.to), min(u.room, roomPerFile))
		note := quote.Path(approved.After.Path) + step.cause + "\n" + change.Describe(nil)
		u.notes, u.room = append(u.notes, note), u.room-len(note)
	}
}

// recordCreated counts a file as seen whole if the call spelled out all of it.
func (u *memoryUpdate) recordCreated(c *call.Call, proposal *recall.Resolution) {
	for i, it := range c.Items {
		create, isCreate := it.Edit.(edits.Create)
		last, remembered := u.conversation.memory.Last(proposal.Paths[i])
		if isCreate && remembered && last.HasText && last.Text == text.Terminated(text.Plain(create.Text)) {
			u.conversation.memory.Shown(proposal.Paths[i], []linemap.Range{last.All()}, nil)
		}
	}
}

// remindOfCells explains a miss in a notebook, which the model has seen as cells
// and not as the JSON that is matched.
func (u *memoryUpdate) remindOfCells(refusals []*edits.Refusal) {
	missesNotebook := func(r *edits.Refusal) bool {
		return notebook.Is(r.Path) && (r.Kind == edits.NotFound || r.Kind == edits.Mismatch)
	}
	if u.conversation.inSession && !u.inCells && slices.ContainsFunc(refusals, missesNotebook) {
		u.notes = append(u.notes, "A notebook is JSON on disk, so the text of its cells does not match as it is shown. If you have notebook_edit, use that.")
	}
}

// recordRefusals counts as seen the lines that refusals quote as they are in the file.
func (u *memoryUpdate) recordRefusals(refusals []*edits.Refusal) {
	m := u.conversation.memory
	for _, r := range refusals {
		f := u.files.Find(r.Path)
		last, remembered := m.Last(f.Path)
		if !remembered || !last.Same(u.files.Content(f)) {
			continue
		}
		var lines []string
		if last.HasText { // A file too large to keep is not worth splitting for a few lines.
			lines = u.files.Content(f).Split()
		}
		whole, numbered := quotedLines(r.Message, lines)
		for _, line := range r.Candidates {
			numbered = append(numbered, linemap.Line(line))
		}
		if len(whole) > 0 {
			m.Shown(f.Path, whole, nil)
		}
		m.Numbered(f.Path, numbered)
	}
}

// quotedLines returns the rows "N|text" of a message: those that have all of line N
// of the file, and those that give at least its number.
func quotedLines(message string, file []string) (whole, numbered []linemap.Range) {
	for row := range strings.SplitSeq(message, "\n") {
		digits, quoted, isRow := strings.Cut(strings.TrimLeft(row, " "), "|")
		n, err := strconv.Atoi(digits)
		if !isRow || err != nil || n < 1 {
			continue
		}
		numbered = append(numbered, linemap.Line(n))
		if n <= len(file) && quoted == quote.Visible(file[n-1]) {
			whole = append(whole, linemap.Line(n))
		}
	}
	return whole, numbered
}
