package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
)

// ipynb returns a notebook with a raw cell for each source.
func ipynb(sources ...string) string {
	cells := []map[string]any{}
	for _, source := range sources {
		cells = append(cells, map[string]any{"cell_type": "raw", "metadata": struct{}{}, "source": []string{source}})
	}
	return string(must(json.MarshalIndent(map[string]any{"cells": cells, "metadata": struct{}{}, "nbformat": 4, "nbformat_minor": 4}, "", " "))) + "\n"
}

// A cellChat is a conversation about the notebook n.ipynb.
type cellChat struct {
	*project
	tools tool.Set
}

func newCellChat(t *testing.T, content string, approve tool.Approver) cellChat {
	p := newProject(t, tree{"n.ipynb": content}, approve, nil)
	return cellChat{p, p.Session("").Tools()}
}

func (c cellChat) call(name, arguments string) *tool.Result {
	return c.tools.Call(c.t.Context(), name, []byte(arguments))
}

func (c cellChat) read() { outcome(c.t, c.call("read", `{"path": "n.ipynb"}`), "") }

func (c cellChat) edit(action string, cell int, source string) *tool.Result {
	return c.call("notebook_edit", fmt.Sprintf(`{"path": "n.ipynb", "cell": %d, "action": %q, "source": %q, "cell_type": "raw"}`, cell, action, source))
}

func (c cellChat) save(sources ...string) { c.write("n.ipynb", ipynb(sources...)) }

func (c cellChat) sources() (sources []string) {
	for _, cell := range must(notebook.Parse(c.tree()["n.ipynb"])).Cells {
		sources = append(sources, cell.Source)
	}
	return sources
}

func (c cellChat) has(sources ...string) {
	c.t.Helper()
	equal(c.t, "cells", sources, c.sources())
}

func TestCellNumbersCountInWhatTheModelMade(t *testing.T) {
	windows := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
	c := newCellChat(t, windows(ipynb("a", "b")), tool.ApproveAll)
	outcome(t, c.call("read", `{"path": "n.ipynb"}`), "", "--- cell 2 (raw) ---\nb\n")
	outcome(t, c.edit("insert", 0, "top"), "", "Inserted cell 1", "one higher")
	outcome(t, c.edit("replace", 3, "B"), "", "Replaced cell 3, which was: (raw) b")
	outcome(t, c.edit("delete", 2, ""), "", "Deleted cell 2")
	outcome(t, c.call("edit", `{"edits": [{"path": "n.ipynb", "old_text": "top", "new_text": "first"}]}`), "")
	outcome(t, c.edit("replace", 1, "1"), "")
	c.holds(tree{"n.ipynb": windows(ipynb("1", "B"))})
}

func TestACellIsFollowedWhenAPersonMovesIt(t *testing.T) {
	c := newCellChat(t, ipynb("a", "b"), tool.ApproveAll)
	c.read()
	c.save("mine", "a", "b")
	outcome(t, c.edit("replace", 2, "B"), "", "Replaced cell 3", "cells 1 to 2: now cells 2 to 3", "mine")
	again := c.edit("replace", 3, "C")
	if !again.OK || len(again.Notes) > 0 {
		t.Errorf("the change is told twice, or refused: %s", again.Message)
	}
	c.has("mine", "a", "C")
}

func TestACellThatAPersonChangedIsShownFirst(t *testing.T) {
	c := newCellChat(t, ipynb("a", "b"), tool.ApproveAll)
	c.read()
	c.save("a", "mine")
	outcome(t, c.edit("delete", 2, ""), edits.Stale, "mine")
	outcome(t, c.edit("replace", 2, "ours"), "")

	long := strings.Repeat("long ", 1000)
	c.save("a", long)
	outcome(t, c.edit("replace", 2, "x"), edits.Stale, "is cut")
	outcome(t, c.edit("replace", 2, "x"), edits.Stale, "is cut")
	c.read()
	outcome(t, c.edit("replace", 2, "x"), "")
	c.has("a", "x")
}

func TestAPageDoesNotRenumberTheCellsThatItLeavesOut(t *testing.T) {
	c := newCellChat(t, ipynb("a", "b", "c"), tool.ApproveAll)
	c.read()
	c.save("mine", "a", "b", "c")
	outcome(t, c.call("read", `{"path": "n.ipynb", "offset": 4}`), "")
	outcome(t, c.edit("delete", 2, ""), edits.Stale, "--- cell 2 (raw) ---\na")
	c.has("mine", "a", "b", "c")
}

func TestACellIsFollowedDuringTheApproval(t *testing.T) {
	var c cellChat
	asked := false
	c = newCellChat(t, ipynb("a", "b"), func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		if !asked {
			c.save("mine", "a", "b")
		}
		asked = true
		return plan, nil
	})
	c.read()
	outcome(t, c.edit("delete", 1, ""), "", "Deleted cell 2", "mine")
	c.has("mine", "b")
}

func TestADeclinedCellEditStillTellsTheNewNumbers(t *testing.T) {
	c := newCellChat(t, ipynb("a"), func(context.Context, *edits.Plan) (*edits.Plan, error) { return nil, edits.Declined })
	c.read()
	c.save("mine", "a")
	outcome(t, c.edit("delete", 1, ""), edits.Declined, "cell 1: now cell 2")
}

func TestADroppedNotebookCountsAsUnseen(t *testing.T) {
	c := newCellChat(t, ipynb("a", "b"), tool.ApproveAll)
	c.read()
	for _, name := range []string{"x.ipynb", "y.ipynb"} {
		c.write(name, ipynb(make([]string, 16_000)...))
		outcome(t, c.call("read", `{"path": "`+name+`"}`), "")
	}
	c.save("mine", "a", "b")
	outcome(t, c.edit("delete", 1, ""), edits.Stale, "mine")
}

func TestAnEmptyFileIsANotebookWithNoCells(t *testing.T) {
	c := newCellChat(t, "", tool.ApproveAll)
	c.read()
	outcome(t, c.edit("insert", 0, "a"), "")
	outcome(t, c.edit("insert", 1, "b"), "")
	c.has("a", "b")
}

func TestAPreviewOfACellEdit(t *testing.T) {
	c := newCellChat(t, ipynb("a"), tool.ApproveAll)
	c.read()
	c.save("mine", "a")
	preview := func(cell int) *tool.Result {
		p := c.tools[slices.IndexFunc(c.tools, func(t tool.Tool) bool { return t.Name == "notebook_edit" })].Preview(t.Context())
		p.Add(fmt.Sprintf(`{"path": "n.ipynb", "cell": %d, "action": "replace", "source": "b"}`, cell))
		return p.Refusal()
	}
	outcome(t, preview(2), edits.NotFound, "read it again")
	if early := preview(1); early != nil {
		t.Errorf("a good call is refused: %s", early.Message)
	}
	outcome(t, c.edit("replace", 1, "b"), "", "mine")
	c.has("mine", "b")
}

func TestBadCellEdits(t *testing.T) {
	c := newCellChat(t, ipynb("a"), tool.ApproveAll)
	c.write("broken.ipynb", "{\n<<<<<<< HEAD\n")
	for _, bad := range []struct {
		arguments string
		kind      edits.Kind
		says      string
	}{
		{`"path": "n.ipynb", "cell": 2, "action": "delete"`, edits.NotFound, "has 1 cell"},
		{`"path": "n.ipynb", "cell": 0, "action": "delete"`, edits.NotFound, "from 1"},
		{`"path": "n.ipynb", "cell": -1, "action": "insert", "source": ""`, edits.NotFound, "0 for the top"},
		{`"path": "n.ipynb", "cell": 1, "action": "replace", "source": null`, edits.Syntax, `"source"`},
		{`"path": "n.ipynb", "cell": 1, "action": "delete", "source": "x"`, edits.Syntax, `"source"`},
		{`"path": "n.ipynb", "cell": 1, "action": "replace", "source": "a"`, edits.NoChange, "already"},
		{`"path": "n.json", "cell": 1, "action": "delete"`, edits.Syntax, ".ipynb"},
		{`"path": "m.ipynb", "cell": 1, "action": "delete"`, edits.Missing, "m.ipynb"},
		{`"path": "../n.ipynb", "cell": 1, "action": "delete"`, edits.BadPath, "n.ipynb"},
		{`"path": "broken.ipynb", "cell": 1, "action": "delete"`, edits.Syntax, "line 2"},
	} {
		outcome(t, c.call("notebook_edit", "{"+bad.arguments+"}"), bad.kind, bad.says)
	}
	c.has("a")
}

// Whatever a person does after a read, the model's edit is on the cell that it saw,
// unchanged, or is refused. The cells have no ids.
func TestACellIsNeverEditedWrongly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	const rounds = 300
	refused := 0
	for range rounds {
		seen := []string{"a", "b", "c", "d", "e", "f"}
		c := newCellChat(t, ipynb(seen...), tool.ApproveAll)
		c.read()
		cells := slices.Clone(seen)
		for range 1 + random.IntN(2) {
			i, j := random.IntN(len(cells)), random.IntN(len(cells))
			switch random.IntN(4) {
			case 0:
				cells[i] += " changed"
			case 1:
				cells = slices.Insert(cells, i, "new")
			case 2:
				cells = slices.Delete(cells, i, i+1)
			case 3:
				cells[i], cells[j] = cells[j], cells[i]
			}
		}
		c.save(cells...)

		i := random.IntN(len(seen))
		result := c.edit("replace", i+1, "model")
		if at := slices.Index(cells, seen[i]); at >= 0 {
			outcome(t, result, "")
			cells[at] = "model"
		} else {
			outcome(t, result, edits.Stale)
			refused++
		}
		c.has(cells...)
	}
	t.Logf("%d of %d edits were refused", refused, rounds)
}
