package tool

import (
	"cmp"
	"context"
	"fmt"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// The actions of notebook_edit.
const (
	replaceCell = "replace"
	insertCell  = "insert"
	deleteCell  = "delete"
)

// NotebookEdit returns the tool "notebook_edit", which replaces, inserts or deletes
// one cell of a Jupyter notebook: {"path", "cell", "action", "source", "cell_type"}.
// A cell's number counts in the version that the model last saw or made, and follows
// the cell if someone else moves it.
func (s *Session) NotebookEdit() Tool {
	const description = `Replace, insert or delete one cell of a Jupyter notebook (.ipynb). Read the notebook first, for the numbers of its cells. ` +
		`replace sets the cell's whole source, and clears the outputs of a code cell. insert adds a cell after the given one. ` +
		`After an insert or a delete the later cells have new numbers, so wait for its answer before you change those. ` +
		`If someone else has changed the cell since you read it, nothing is written and you are shown what it is now.`
	arguments := schema.Object(
		schema.String("path", "The notebook: relative to the project root, or absolute and under it."),
		schema.Integer("cell", "The cell's number, from 1. For insert, the cell that the new one goes after; 0 is the top."),
		schema.String("action", "What to do.", replaceCell, insertCell, deleteCell),
		schema.Optional(schema.String("source", "For replace and insert: the cell's whole text, as it is typed and not as JSON.")),
		schema.Optional(schema.String("cell_type", "Null keeps the type of a replaced cell, and makes a new one code.", notebook.Code, notebook.Markdown, notebook.Raw)),
	)
	spec := toolSpec{name: "notebook_edit", description: description, arguments: arguments, answers: s.editCell}
	t := s.conversation.newTool(spec)
	// A preview gets the refusals that no source could mend, and leaves the memory as it is.
	t.rehearse = func(ctx context.Context, arguments []byte) (*edits.Plan, error) {
		v, _, err := s.conversation.decode(spec, arguments)
		if err != nil {
			return nil, err
		}
		_, err = s.newCellEdit(ctx, v).open(s.conversation.root, s.conversation.editOptions(true))
		return nil, err
	}
	return t
}

func (s *Session) editCell(ctx context.Context, v schema.Value) *Result {
	e := s.newCellEdit(ctx, v)
	switch {
	case e.action != deleteCell && !v.Has("source"):
		return s.conversation.fail(e.refuse(edits.Syntax, `the action `+e.action+` needs "source", the cell's whole text.`))
	case e.action == deleteCell && e.source != "":
		return s.conversation.fail(e.refuse(edits.Syntax, `the action delete takes no "source". Leave it out, or use replace.`))
	}
	result := s.conversation.run(ctx, &call.Call{Compute: e.compute, Input: len(e.source)})
	if result.OK {
		result.Message = e.outcome + "\n" + result.Message
	}
	return result
}

func (s *Session) newCellEdit(ctx context.Context, v schema.Value) *cellEdit {
	return &cellEdit{
		path: v.Text("path"), number: v.Int("cell"), action: v.Text("action"), source: v.Text("source"), cellType: v.Text("cell_type"),
		conversation: s.conversation, known: s.conversation.knownFor(ctx).cells,
	}
}

// A cellEdit is one call of notebook_edit.
type cellEdit struct {
	path, action, source, cellType string
	number                         int

	conversation *conversation
	// known is the memory when the call came. What the model is told later, also by
	// a parallel call, cannot have changed what it meant by the number.
	known knownNotebooks
	// outcome says what the edit does, as it was last worked out.
	outcome string
}

func (e *cellEdit) refuse(kind edits.Kind, message string) error {
	return page.Refuse(kind, e.path, message)
}

// An openNotebook is a notebook as it is now, and as the model knew it.
type openNotebook struct {
	*notebook.Notebook
	text    string
	present []notebook.Fingerprint
	seen    *cellVersion
}

// open reads the notebook, and refuses a number that no cell had when the model saw it.
func (e *cellEdit) open(src edits.Source, o *edits.Options) (*openNotebook, error) {
	if !notebook.Is(e.path) {
		return nil, e.refuse(edits.Syntax, "this tool is for notebooks, whose names end in .ipynb. Edit any other file as text.")
	}
	text, err := edits.Read(src, e.path, o)
	if err != nil {
		return nil, err
	}
	parsed, err := parseNotebook(e.path, text)
	if err != nil {
		return nil, err
	}
	path, err := e.conversation.root.RealPath(pathname.Tidy(e.path, o.Roots...))
	if err != nil {
		return nil, err
	}
	n := &openNotebook{Notebook: parsed, text: text, present: parsed.Fingerprints()}
	n.seen = e.known.lastSeen(path, n.present)

	lowest := 1
	if e.action == insertCell {
		lowest = 0
	}
	if e.number < lowest || e.number > len(n.seen.prints) {
		return nil, e.noSuchCell(len(n.seen.prints), len(n.present))
	}
	return n, nil
}

// compute works out the edit for the notebook as it is now. Its notes tell the model
// how that differs from the version it knew.
func (e *cellEdit) compute(src edits.Source, o *edits.Options) ([]edits.Edit, []string, error) {
	n, err := e.open(src, o)
	if err != nil {
		return nil, nil, err
	}
	news := newCellNews(n.Notebook, n.seen, n.present)
	i, err := e.locate(n.seen, news)
	e.conversation.cells.update(n.seen.path, n.present, news.learn)
	notes := news.notes(e.path)
	if err != nil {
		return nil, notes, err
	}
	after, err := e.change(n.Notebook, i)
	if err != nil {
		return nil, notes, err
	}
	if after == n.text {
		return nil, notes, e.refuse(edits.NoChange, fmt.Sprintf("cell %d already has this source.", i+1))
	}
	// The whole text has one place, and only the lines that differ are rewritten.
	return []edits.Edit{edits.Replace{Path: e.path, Old: n.text, New: after, Confirmed: true}}, notes, nil
}

// locate returns the present index of the cell that the model means, or of the new cell.
func (e *cellEdit) locate(seen *cellVersion, news *cellNews) (int, error) {
	if e.number == 0 {
		return 0, nil
	}
	cell := news.matching[e.number-1]
	place, tolerated := cell, noDoubt
	if e.action == insertCell {
		place, tolerated = news.matching.Gap(e.number), sourceUnseen
	}
	switch {
	case place == notebook.Lost:
		return 0, e.refuse(edits.Stale, fmt.Sprintf(
			"cell %d was changed, moved or deleted since you saw it. Look at the notebook as it is now, and send the call again with its present numbers.", e.number))
	case seen.doubts[e.number-1] <= tolerated:
		return place, nil
	}
	message := fmt.Sprintf("you have not seen cell %d since the notebook changed, so it may not be the cell that you mean. Check it, and send the call again.", e.number)
	if cell != notebook.Lost {
		message += "\n" + news.showCell(cell)
	}
	return 0, e.refuse(edits.Stale, message)
}

func (e *cellEdit) noSuchCell(seen, present int) error {
	if seen != present {
		return e.refuse(edits.NotFound, fmt.Sprintf(
			"there was no cell %d when you last saw the notebook. It had %s then and has %d now, so read it again.", e.number, quote.Count(seen, "cell"), present))
	}
	return e.refuse(edits.NotFound, fmt.Sprintf(
		"there is no cell %d: the notebook has %s. Cells count from 1. To add one, use insert with the cell that it goes after, or 0 for the top.", e.number, quote.Count(present, "cell")))
}

// change returns the notebook's text after the action at index i, and sets the outcome.
func (e *cellEdit) change(n *notebook.Notebook, i int) (after string, err error) {
	switch e.action {
	case replaceCell:
		after, err = n.Replace(i, e.cellType, e.source)
		e.outcome = fmt.Sprintf("Replaced cell %d, which was: %s", i+1, n.Cells[i].Summary())
	case insertCell:
		after, err = n.Insert(i, cmp.Or(e.cellType, notebook.Code), e.source)
		e.outcome = fmt.Sprintf("Inserted cell %d.", i+1)
		if i < len(n.Cells) {
			e.outcome += " The number of each later cell is now one higher."
		}
	case deleteCell:
		after = n.Delete(i)
		e.outcome = fmt.Sprintf("Deleted cell %d, which was: %s", i+1, n.Cells[i].Summary())
		if i+1 < len(n.Cells) {
			e.outcome += "\nThe number of each later cell is now one lower."
		}
	}
	if err != nil {
		return "", e.refuse(edits.Syntax, fmt.Sprintf("cell %d: %v.", e.number, err))
	}
	return after, nil
}
