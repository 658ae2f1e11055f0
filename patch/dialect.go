package patch

import "github.com/patchkit/patchkit/edits"

// A wording is a format, or one tool's variety of it.
type wording struct {
	format Format
	tool   tool
}

// A tool is an agent's edit tool whose words differ from the format's own.
type tool int

const (
	plain tool = iota
	anthropic
	anthropicInsert
	claudeCode
	gemini
	mcp
	opencode
	responses
	cline
	roo
)

// dialect returns the dialect of w, which all edits of one scan share.
func (p *parser) dialect(w wording) *edits.Dialect {
	if p.dialects[w] == nil {
		if p.dialects == nil {
			p.dialects = map[wording]*edits.Dialect{}
		}
		d := w.dialect()
		p.dialects[w] = &d
	}
	return p.dialects[w]
}

func (w wording) dialect() edits.Dialect {
	switch w.format {
	case Edits:
		return w.tool.jsonDialect()
	case Frames:
		return edits.Dialect{Noun: "frame", Old: "oldLines", New: "newLines", Line: "oldStart"}
	case Blocks:
		d := edits.Dialect{
			Noun: "block", Old: "the SEARCH section", New: "the REPLACE section",
			Create: "a block with an empty SEARCH section", Spell: w.tool.spellBlock,
		}
		if w.tool == roo {
			d.Line = ":start_line:"
		}
		return d
	}
	d := edits.Dialect{Noun: "hunk", Old: `the context and "-" lines`, New: `the "+" lines`, Spell: w.format.spellHunk}
	if w.format == Unified {
		d.Line = `the first number of the "@@" header`
		d.Create, d.Delete = `a diff from "--- /dev/null"`, `a diff to "+++ /dev/null"`
		return d
	}
	d.Anchor = `a header "@@ text", where text is a line above it, such as the first line of its function`
	d.AtEOF = `a last line "` + endOfFile + `"`
	switch {
	case w.format == SmartPatch:
		d.Noun = "chunk"
	case w.tool == responses:
		d.Create, d.Delete = "a create_file operation", "a delete_file operation"
	default:
		d.Create, d.Delete = `"`+addFile+` path"`, `"`+deleteFile+` path"`
	}
	return d
}

func (t tool) jsonDialect() edits.Dialect {
	var d edits.Dialect
	switch t {
	case anthropic:
		return edits.Dialect{Old: "old_str", New: "new_str", Create: "the create command"}
	case anthropicInsert:
		return edits.Dialect{Noun: "insertion", New: "insert_text", Create: "the create command"}
	case claudeCode:
		d = edits.Dialect{Old: "old_string", New: "new_string", All: "replace_all"}
	case gemini:
		d = edits.Dialect{Old: "old_string", New: "new_string", All: "allow_multiple"}
	case mcp:
		d = edits.Dialect{Old: "oldText", New: "newText"}
	case opencode:
		d = edits.Dialect{Old: "oldString", New: "newString", All: "replaceAll"}
	default:
		d = edits.Dialect{Old: "old_text", New: "new_text", Line: "line", Count: "count"}
	}
	d.Create = "an empty " + d.Old
	return d
}
