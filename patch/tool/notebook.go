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
	return s.desk.newTool(toolSpec{name: "notebook_edit", description: description, arguments: arguments, answers: s.editCell})
}

func (s *Session) editCell(ctx context.Context, v schema.Value) *Result {
	e := &cellEdit{
		path: v.Text("path"), number: v.Int("cell"), action: v.Text("action"), source: v.Text("source"), cellType: v.Text("cell_type"),
		desk: s.desk, known: s.desk.cells.state(),
	}
	switch {
	case !notebook.Is(e.path):
		return s.desk.fail(e.refuse(edits.Syntax, "this tool is for notebooks, whose names end in .ipynb. Edit any other file as text."))
	case e.action != deleteCell && !v.Has("source"):
		return s.desk.fail(e.refuse(edits.Syntax, `the action `+e.action+` needs "source", the cell's whole text.`))
	case e.action == deleteCell && e.source != "":
		return s.desk.fail(e.refuse(edits.Syntax, `the action delete takes no "source". Leave it out, or use replace.`))
	}
	result := s.desk.run(ctx, &call.Call{Compute: e.compute, Input: len(e.source)})
	if result.OK {
		result.Message = e.outcome + "\n" + result.Message
	}
	return result
}

// A cellEdit is one call of notebook_edit.
type cellEdit struct {
	path, action, source, cellType string
	number                         int

	desk *desk
	// known is the memory when the call came. What the model is told later, also by
	// a parallel call, cannot have changed what it meant by the number.
	known knownNotebooks
	// outcome says what the edit does, as it was last worked out.
	outcome string
}

func (e *cellEdit) refuse(kind edits.Kind, message string) error {
	return page.Refuse(kind, e.path, message)
}

// compute works out the edit for the notebook as it is now. Its notes tell the model
// how that differs from the version it knew.
func (e *cellEdit) compute(src edits.Source, o *edits.Options) ([]edits.Edit, []string, error) {
	before, err := edits.Read(src, e.path, o)
	if err != nil {
		return nil, nil, err
	}
	n, err := parseNotebook(e.path, before)
	if err != nil {
		return nil, nil, err
	}
	path, err := e.desk.root.RealPath(pathname.Tidy(e.path, o.Roots...))
	if err != nil {
		return nil, nil, err
	}
	present := n.Fingerprints()
	seen := e.known.lastSeen(path, present)
	news := newCellNews(n, seen, present)
	// This is deferred because a refusal may show one more cell.
	defer e.desk.cells.update(path, present, news.learn)

	i, err := e.locate(seen, news)
	if err != nil {
		return nil, news.notes(e.path), err
	}
	after, err := e.change(n, i)
	if err != nil {
		return nil, news.notes(e.path), err
	}
	if after == before {
		return nil, news.notes(e.path), e.refuse(edits.NoChange, fmt.Sprintf("cell %d already has this source.", i+1))
	}
	// The whole text has one place, and only the lines that differ are rewritten.
	return []edits.Edit{edits.Replace{Path: e.path, Old: before, New: after, Confirmed: true}}, news.notes(e.path), nil
}

// locate returns the present index of the cell that the model means, or of the new cell.
func (e *cellEdit) locate(seen *cellVersion, news *cellNews) (int, error) {
	lowest, tolerated := 1, noDoubt
	if e.action == insertCell {
		lowest, tolerated = 0, sourceUnseen
	}
	if e.number < lowest || e.number > len(seen.prints) {
		return 0, e.noSuchCell(len(seen.prints), len(news.notebook.Cells))
	}
	if e.number == 0 {
		return 0, nil
	}

	cell := news.matching[e.number-1]
	place := cell
	if e.action == insertCell {
		place = news.matching.Gap(e.number)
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
	has := "the notebook has " + quote.Count(present, "cell")
	if seen != present {
		has = "the notebook had " + quote.Count(seen, "cell") + " when you last saw it"
	}
	return e.refuse(edits.NotFound, fmt.Sprintf(
		"there is no cell %d: %s. Cells count from 1. To add one, use insert with the cell that it goes after, or 0 for the top.", e.number, has))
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
