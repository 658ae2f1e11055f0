package fsguard

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

func isNotebook(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// asCode returns a change of a notebook as a change of the code in its cells. In the
// file that code is inside JSON strings, where no line of it looks like a comment.
// If either version is no valid notebook, the result changes nothing.
func asCode(c edits.Change) edits.Change {
	before, after := decoded(c)
	oldCode, wasValid := codeOfCells(before)
	newCode, isValid := codeOfCells(after)
	if !wasValid || !isValid {
		return edits.Change{}
	}
	code := edits.Change{Before: c.Before, After: c.After}
	code.Before.Data, code.After.Data = oldCode, newCode
	return code
}

// codeOfCells returns the sources of a notebook's code cells, one below the other.
func codeOfCells(notebook string) (code string, valid bool) {
	var parsed struct {
		Cells []struct {
			Type   string     `json:"cell_type"`
			Source cellSource `json:"source"`
		} `json:"cells"`
	}
	if json.Unmarshal([]byte(strings.TrimPrefix(notebook, byteOrderMark)), &parsed) != nil {
		return "", false
	}
	var b strings.Builder
	for _, cell := range parsed.Cells {
		if cell.Type == "code" {
			b.WriteString(strings.Join(cell.Source, "") + "\n")
		}
	}
	return b.String(), true
}

// A cellSource is the pieces of a cell's text, which is stored as a list or as one string.
type cellSource []string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(s))
	}
	*s = cellSource{""}
	return json.Unmarshal(data, &(*s)[0])
}
