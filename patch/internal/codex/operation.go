package codex

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// An operation of the Responses API has the body of a section as its "diff".

// OperationForm shows the model how an operation is written.
const OperationForm = `Write each operation as JSON: {"type": "update_file", "path": "dir/file", "diff": "@@\n-old line\n+new line\n"}. ` +
	`The other types are "create_file", whose diff has only "+" lines, and "delete_file", with no diff.`

// CreateFile returns the edit of a create_file operation, or a refusal.
func CreateFile(path, diff string) (edits.Edit, error) {
	r := newDiffReader(path, diff)
	edit, err := r.newFile()
	if err == nil {
		err = r.checkDiffEnd()
	}
	if err != nil {
		return nil, err
	}
	return edit, nil
}

// UpdateFile returns the edit of an update_file operation, or a refusal. A move
// needs no diff. For joinLines, see patch.Options.
func UpdateFile(path, moveTo, diff string, joinLines bool) (edits.Edit, error) {
	r := newDiffReader(path, diff)
	r.body.Join = joinLines
	hunks, err := r.chunks()
	if err == nil {
		err = r.checkDiffEnd()
	}
	switch {
	case err != nil:
		return nil, err
	case len(hunks) > 0:
		return edits.Update{Path: path, Hunks: hunks, MoveTo: moveTo, Dialect: r.dialect}, nil
	case moveTo != "":
		return edits.Rename{From: path, To: moveTo, Dialect: r.dialect}, nil
	}
	return nil, r.in.Syntax(lines.Line{Number: 1}, "starts no hunk", OperationForm)
}

// DeleteFile returns the edit of a delete_file operation.
func DeleteFile(path string) edits.Edit {
	return edits.Delete{Path: path, Dialect: operationDialect()}
}

func operationDialect() *edits.Dialect {
	d := newDialect()
	d.Create, d.Delete = "a create_file operation", "a delete_file operation"
	return d
}

func newDiffReader(path, diff string) *sectionReader {
	in := lines.FromJSON("diff", diff, path)
	in.StartPatch(in.Peek(), "")
	return &sectionReader{in: in, dialect: operationDialect()}
}

// checkDiffEnd refuses whatever is left of the diff, but for an end marker.
func (r *sectionReader) checkDiffEnd() error {
	l := r.in.SkipBlank()
	if markerOf(l) == endPatch {
		r.in.Skip(l.Size)
		l = r.in.SkipBlank()
	}
	if l.EOF() {
		return nil
	}
	return r.badPrefix(l, " A diff has no file header, and a new file has only added lines.")
}
