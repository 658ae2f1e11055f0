package call

import (
	"cmp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// A draft is a copy of an item that corrections change.
type draft struct {
	Item
	dropped      bool
	droppedHunks map[int]bool
	// after are corrections of hunks that are not whole lines, and so cannot be hunks.
	after []Item
}

func newDraft(it Item) draft {
	it.Origins = slices.Clone(it.Origins)
	if update, ok := it.Edit.(edits.Update); ok {
		update.Hunks = slices.Clone(update.Hunks)
		it.Edit = update
	}
	if it.Lines != nil {
		it.Lines = new(*it.Lines)
	}
	return draft{Item: it}
}

// partOf returns the index of the part that a refusal names.
func (d *draft) partOf(r *edits.Refusal) int { return max(min(r.Hunk, d.parts())-1, 0) }

// items returns what the draft has become.
func (d *draft) items() []Item {
	if d.dropped {
		return nil
	}
	update, isUpdate := d.Edit.(edits.Update)
	if !isUpdate || len(d.droppedHunks) == 0 {
		return []Item{d.Item}
	}
	all := update.Hunks
	update.Hunks = nil
	var origins []Origin
	for i, h := range all {
		if !d.droppedHunks[i] {
			update.Hunks, origins = append(update.Hunks, h), append(origins, d.Origins[i])
		}
	}
	changesLines := slices.ContainsFunc(update.Hunks, func(h edits.Hunk) bool { return !onlyNavigates(h) })
	if !changesLines && update.MoveTo == "" && update.Mode == 0 {
		return d.after
	}
	return append([]Item{{Edit: update, Origins: origins}}, d.after...)
}

// dropHunk leaves out a hunk, and if it is one that changes lines, those that lead to it.
func (d *draft) dropHunk(part int) {
	if !onlyNavigates(d.hunks()[part]) {
		d.dropGuides(part)
	}
	d.mark(part)
}

// dropGuides leaves out the hunks of context alone just above one. They would
// otherwise steer a hunk that they were not written for.
func (d *draft) dropGuides(part int) {
	for i := part - 1; i >= 0 && onlyNavigates(d.hunks()[i]); i-- {
		d.mark(i)
	}
}

func (d *draft) mark(part int) {
	if d.droppedHunks == nil {
		d.droppedHunks = map[int]bool{}
	}
	d.droppedHunks[part] = true
}

// asReplace returns a part as old and new text, and whether it has such.
func (d *draft) asReplace(part int) (edits.Replace, bool) {
	path, _ := d.Paths()
	switch e := d.Edit.(type) {
	case edits.Replace:
		return e, true
	case edits.Create:
		return edits.Replace{Path: path, New: e.Text}, true
	case edits.Update:
		if part < len(e.Hunks) {
			h := e.Hunks[part]
			return edits.Replace{Path: path, Old: side(h, edits.Add), New: side(h, edits.Remove), WholeLines: true}, true
		}
	}
	if d.Lines != nil {
		return edits.Replace{Path: path, New: d.Lines.New, WholeLines: true}, true
	}
	return edits.Replace{Path: path}, false
}

// hasContext reports whether a part is a hunk with unchanged lines.
func (d *draft) hasContext(part int) bool {
	hunks := d.hunks()
	return part < len(hunks) && slices.ContainsFunc(hunks[part].Lines, func(l edits.Line) bool { return l.Op == edits.Keep })
}

// side returns a hunk's text without the lines that have one operation.
func side(h edits.Hunk, without edits.Op) string {
	var b strings.Builder
	for _, line := range h.Lines {
		if line.Op != without {
			b.WriteString(line.Text + "\n")
		}
	}
	return b.String()
}

// setNew changes a part's new text, and keeps all that gives its place.
func (d *draft) setNew(part int, replacement string) {
	switch e := d.Edit.(type) {
	case edits.Replace:
		e.New, e.Confirmed = replacement, false
		d.Edit = e
	case edits.Create:
		e.Text, e.Confirmed = replacement, false
		d.Edit = e
	case edits.Update:
		if part < len(e.Hunks) {
			e.Hunks[part].Lines = hunkLines(side(e.Hunks[part], edits.Add), replacement)
		}
	default:
		if d.Lines != nil {
			d.Lines.New, d.Lines.Confirmed = replacement, false
		} else {
			path, _ := d.Paths()
			d.Edit = edits.Create{Path: path, Text: replacement}
		}
	}
}

// setLine makes a part start at a line.
func (d *draft) setLine(part, line int, origin Origin) {
	switch e := d.Edit.(type) {
	case edits.Replace:
		e.Line, e.Count, e.All = line, 0, false
		d.Edit = e
	case edits.Update:
		if part < len(e.Hunks) {
			// The line is the model's last word, so nothing else may speak against it.
			e.Hunks[part] = edits.Hunk{Lines: e.Hunks[part].Lines, Start: line}
			d.dropGuides(part)
			e.Base = ""
			d.Edit = e
		}
	}
	if d.Lines != nil {
		d.Lines = d.Lines.movedTo(line)
	}
	d.Origins[part] = origin
}

// put makes e stand for a part. With no old text, only the new text changes.
func (d *draft) put(part int, e edits.Replace, origin Origin) {
	if current, _ := d.asReplace(part); e.Old == "" && current.Old == "" {
		d.setNew(part, e.New)
		return
	}
	e.Confirmed = false
	update, _ := d.Edit.(edits.Update)
	switch {
	case len(update.Hunks) == 0:
		if sent, ok := d.Edit.(edits.Replace); ok {
			e.Dialect = sent.Dialect
		}
		d.Item = Item{Edit: e, Origins: []Origin{origin}}
	case e.WholeLines:
		d.dropGuides(part)
		update.Hunks[part] = edits.Hunk{Lines: hunkLines(e.Old, e.New), Start: e.Line}
		d.Origins[part] = origin
	default:
		d.dropHunk(part)
		e.Path, e.Dialect = cmp.Or(update.MoveTo, update.Path), nil
		d.after = append(d.after, Item{Edit: e, Origins: []Origin{origin}})
	}
}

// putInPlace is put for a correction of the texts alone. It keeps what the model
// said of the place: the line, and the anchors and hunks of context that are in the
// file and above the corrected text.
func (d *draft) putInPlace(part int, e edits.Replace, file string) {
	e.Line = d.line(part)
	hunks := d.hunks()
	if len(hunks) == 0 || !e.WholeLines {
		d.put(part, e, d.Origins[part])
		return
	}
	inOldText := func(s string) bool {
		s = strings.TrimSpace(s)
		return s != "" && strings.Contains(e.Old, s)
	}
	anchors := slices.DeleteFunc(slices.Clone(hunks[part].Anchors), func(anchor string) bool {
		return inOldText(anchor) || !strings.Contains(file, strings.TrimSpace(anchor))
	})
	for i := part - 1; i >= 0 && onlyNavigates(hunks[i]); i-- {
		if slices.ContainsFunc(strings.Split(side(hunks[i], edits.Add), "\n"), inOldText) {
			d.mark(i)
		}
	}
	hunks[part] = edits.Hunk{Lines: hunkLines(e.Old, e.New), Start: e.Line, Anchors: anchors}
}

func (d *draft) confirm() {
	switch e := d.Edit.(type) {
	case edits.Replace:
		e.Confirmed = true
		d.Edit = e
	case edits.Create:
		e.Confirmed = true
		d.Edit = e
	case edits.Update:
		e.Confirmed = true
		d.Edit = e
	}
	if d.Lines != nil {
		d.Lines.Confirmed = true
	}
}

// hunkLines returns the lines of a hunk that turns one text into another.
func hunkLines(before, after string) []edits.Line {
	old, now := align.SplitLines(before), align.SplitLines(after)
	var lines []edits.Line
	add := func(op edits.Op, texts []string) {
		for _, s := range texts {
			lines = append(lines, edits.Line{Op: op, Text: s})
		}
	}
	done := 0
	for _, s := range align.Tokens(old, now) {
		add(edits.Keep, old[done:s.OldStart])
		add(edits.Remove, old[s.OldStart:s.OldEnd])
		add(edits.Add, now[s.NewStart:s.NewEnd])
		done = s.OldEnd
	}
	add(edits.Keep, old[done:])
	return lines
}

// onlyInsideLines reports whether a file has old, but not as whole lines.
func onlyInsideLines(file, old string) bool {
	file, lines := text.Terminated(file), text.Terminated(old)
	return strings.Contains(file, old) && !strings.HasPrefix(file, lines) && !strings.Contains(file, "\n"+lines)
}
