package notebook

import (
	"slices"
	"strings"
)

// How deep the parts of a notebook are nested.
const (
	listDepth  = 1
	cellDepth  = 2
	fieldDepth = 3
)

// A layout is how a notebook's JSON is spaced. Jupyter and VS Code indent by one
// space, and Colab by two or not at all.
type layout struct {
	// indent is one level of indentation. It counts only if multiline is set.
	indent       string
	multiline    bool
	colon, comma string
}

// layoutOf takes the layout from the first members of the outermost object.
func layoutOf(text string, top object) layout {
	l := layout{colon: ": ", comma: ","}
	if text[top[0].key.end():top[0].value.start] == ":" {
		l.colon = ":"
	}
	if len(top) < 2 {
		return l
	}
	gap := text[top[0].value.end():top[1].key.start]
	if i := strings.LastIndexByte(gap, '\n'); i >= 0 {
		l.multiline, l.indent = true, strings.ReplaceAll(gap[i+1:], ",", "")
	} else {
		l.comma = gap
	}
	return l
}

func (l layout) newline(depth int) string {
	if !l.multiline {
		return ""
	}
	return "\n" + strings.Repeat(l.indent, depth)
}

// separator is what stands between the items of an array or object at depth.
func (l layout) separator(depth int) string { return l.comma + l.newline(depth+1) }

// enclose writes an array or object at depth.
func (l layout) enclose(opening string, items []string, closing string, depth int) string {
	if len(items) == 0 {
		return opening + closing
	}
	return opening + l.newline(depth+1) + strings.Join(items, l.separator(depth)) + l.newline(depth) + closing
}

// lines writes a cell's source as a list of its lines.
func (l layout) lines(source string) string {
	var items []string
	for line := range strings.Lines(source) {
		items = append(items, quoted(line))
	}
	return l.enclose("[", items, "]", fieldDepth)
}

// set returns the text of a cell in which name has the JSON value. A new key goes
// before the first that sorts after it, since Jupyter sorts them.
func (l layout) set(cell, name, value string) string {
	fields, _ := node{text: cell}.object() // The cell was parsed before.
	if i := fields.index(name); i >= 0 {
		return splice(cell, fields[i].value.start, fields[i].value.end(), value)
	}
	added := quoted(name) + l.colon + value
	if i := slices.IndexFunc(fields, func(m member) bool { return m.name > name }); i >= 0 {
		at := fields[i].key.start
		return splice(cell, at, at, added+l.separator(cellDepth))
	}
	at := fields[len(fields)-1].value.end()
	return splice(cell, at, at, l.separator(cellDepth)+added)
}

// unset returns the text of a cell without the key name.
func unset(cell, name string) string {
	fields, _ := node{text: cell}.object() // The cell was parsed before.
	switch i := fields.index(name); {
	case i < 0:
		return cell
	case i == 0:
		return splice(cell, fields[0].key.start, fields[1].key.start, "")
	default:
		return splice(cell, fields[i-1].value.end(), fields[i].value.end(), "")
	}
}

func splice(text string, from, to int, replacement string) string {
	return text[:from] + replacement + text[to:]
}
