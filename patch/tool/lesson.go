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

// A lesson is what the memory learns from one answer, and the notes that tell the
// model the same.
type lesson struct {
	desk  *desk
	files *recall.Files
	// inCells says that the call has notes of its own about its notebook.
	inCells bool
	room    int
	notes   []string
}

func (r *review) newLesson() *lesson {
	return &lesson{desk: r.desk, files: r.files, inCells: r.call.Compute != nil, room: roomPerAnswer}
}

// follows reports whether the memory keeps track of a file.
func (l *lesson) follows(f edits.File) bool {
	_, remembered := l.desk.memory.Last(f.Path)
	return f.Mode.IsRegular() && (l.desk.inSession || remembered)
}

func (l *lesson) contentOf(f edits.File) memory.Content {
	return l.desk.memory.ContentOf(f.Data, recall.EncodingOf(&l.desk.Edits, f.Path))
}

// observe learns of a file as the call found it.
func (l *lesson) observe(f edits.File) { l.observeBefore(f, nil) }

// observeBefore is observe for a file that the call then changed by those hunks.
func (l *lesson) observeBefore(f edits.File, own []linemap.Hunk) {
	_, remembered := l.desk.memory.Last(f.Path)
	switch {
	case !l.follows(f):
	case f.Exists:
		l.tell(f.Path, l.files.Content(f), bySomebody, own)
	case remembered:
		l.desk.memory.Forget(f.Path)
		l.notes = append(l.notes, quote.Path(f.Path)+" was deleted or moved since you last saw it, outside your calls.")
	}
}

// tell makes present the file's last version, with a note if the model does not know it.
func (l *lesson) tell(path string, present memory.Content, cause string, later []linemap.Hunk) {
	if l.inCells && notebook.Is(path) {
		l.desk.memory.Observe(path, present, 0)
		return
	}
	change := l.desk.memory.Observe(path, present, min(l.room, roomPerFile))
	if change == nil {
		return
	}
	note := quote.Path(path) + cause + " Line numbers now count in the file as it is.\n" + change.Describe(later)
	l.notes, l.room = append(l.notes, note), l.room-len(note)
}

// learnCommit follows each file from how the call found it to how it was written.
func (l *lesson) learnCommit(proposal *recall.Resolution, approved, written *edits.Plan, hunks map[string][]linemap.Hunk) {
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
			l.observeBefore(c.Before, own)
		} else {
			l.observeBefore(c.Before, hunksOfChange(result))
			own = hunksOfChange(known)
		}
		followed := l.learnOwn(known, own, proposal.Filled[c.After.Path])
		if !followed {
			l.noteUnfollowed(known, c, result.After)
			continue
		}
		if c.After.Data != known.After.Data {
			l.tell(c.After.Path, l.contentOf(c.After), byUser, nil)
		}
		if result.After.Data != c.After.Data {
			l.tell(c.After.Path, l.contentOf(result.After), byFormatter, nil)
		}
		l.desk.cells.made(c.After.Path, c.Before.Data, known.After.Data)
	}
}

// learnOwn learns of the model's own change, and reports whether the memory
// follows the file that it leaves. A filled file got its content from another.
func (l *lesson) learnOwn(c edits.Change, hunks []linemap.Hunk, filled bool) bool {
	m := l.desk.memory
	switch {
	case c.Before.Path != c.After.Path:
		m.Move(c.Before.Path, c.After.Path)
		l.desk.cells.move(c.Before.Path, c.After.Path)
	case filled:
		m.Forget(c.After.Path)
		hunks = nil
	}
	if !c.After.Exists || !l.follows(c.After) {
		m.Forget(c.After.Path)
		return false
	}
	m.Made(c.After.Path, l.contentOf(c.After), hunks)
	return true
}

// noteUnfollowed tells what others did to a change of a file that the memory does not follow.
func (l *lesson) noteUnfollowed(known, approved edits.Change, written edits.File) {
	steps := []struct {
		from, to edits.File
		cause    string
	}{{known.After, approved.After, byUser}, {approved.After, written, byFormatter}}
	for _, step := range steps {
		if step.from.Data == step.to.Data && step.from.Exists == step.to.Exists {
			continue
		}
		change := memory.Between(l.contentOf(step.from), l.contentOf(step.to), min(l.room, roomPerFile))
		note := quote.Path(approved.After.Path) + step.cause + "\n" + change.Describe(nil)
		l.notes, l.room = append(l.notes, note), l.room-len(note)
	}
}

// sawCreated counts a file as seen whole if the call spelled out all of it.
func (l *lesson) sawCreated(c *call.Call, proposal *recall.Resolution) {
	for i, it := range c.Items {
		create, isCreate := it.Edit.(edits.Create)
		last, remembered := l.desk.memory.Last(proposal.Paths[i])
		if isCreate && remembered && last.HasText && last.Text == text.Terminated(text.Plain(create.Text)) {
			l.desk.memory.Shown(proposal.Paths[i], []linemap.Range{last.All()}, nil)
		}
	}
}

// remindOfCells explains a miss in a notebook, which the model has seen as cells
// and not as the JSON that is matched.
func (l *lesson) remindOfCells(refusals []*edits.Refusal) {
	missesNotebook := func(r *edits.Refusal) bool {
		return notebook.Is(r.Path) && (r.Kind == edits.NotFound || r.Kind == edits.Mismatch)
	}
	if l.desk.inSession && !l.inCells && slices.ContainsFunc(refusals, missesNotebook) {
		l.notes = append(l.notes, "A notebook is JSON on disk, so the text of its cells does not match as it is shown. If you have notebook_edit, use that.")
	}
}

// learnRefusals counts as seen the lines that refusals quote as they are in the file.
func (l *lesson) learnRefusals(refusals []*edits.Refusal) {
	m := l.desk.memory
	for _, r := range refusals {
		f := l.files.Find(r.Path)
		last, remembered := m.Last(f.Path)
		if !remembered || !last.Same(l.files.Content(f)) {
			continue
		}
		var lines []string
		if last.HasText { // A file too large to keep is not worth splitting for a few lines.
			lines = l.files.Content(f).Split()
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
