package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// firstMinorWithIDs is the version from which a cell must have an id. Before it,
// a cell must not have one.
const firstMinorWithIDs = 5

// Replace returns the notebook's text with a new source in the cell at index i.
// An empty cellType keeps the type. The cell keeps its id and metadata, and a code
// cell loses its outputs and its count.
func (n *Notebook) Replace(i int, cellType, source string) (string, error) {
	old := n.Cells[i]
	cellType = cmp.Or(cellType, old.Type)
	if !isKnown(old.Type) {
		return "", fmt.Errorf("it has the unknown type %.40q, so it can only be deleted", old.Type)
	}
	attachments, _ := old.fields.get("attachments").object()
	if cellType == Code && len(attachments) > 0 {
		return "", errors.New("it has attachments, which a code cell cannot hold. Insert a new cell instead")
	}
	source, err := n.restoreData(source)
	if err != nil {
		return "", err
	}
	if usesCRLF(old.Source) && !strings.Contains(source, "\r") {
		source = strings.ReplaceAll(source, "\n", "\r\n")
	}

	cell := n.withType(old.text, cellType)
	if _, isString := old.fields.get("source").string(); isString {
		cell = n.layout.set(cell, "source", quoted(source))
	} else {
		cell = n.layout.set(cell, "source", n.layout.lines(source))
	}
	return splice(n.text, old.start, old.end(), cell), nil
}

func usesCRLF(source string) bool {
	count := strings.Count(source, "\r\n")
	return count > 0 && count == strings.Count(source, "\n")
}

// withType returns the text of a cell with the keys that its new type must have,
// and without those that it must not.
func (n *Notebook) withType(cell, cellType string) string {
	if cellType == Code {
		cell = n.layout.set(cell, "outputs", "[]")
		cell = n.layout.set(cell, "execution_count", "null")
		cell = unset(cell, "attachments")
	} else {
		cell = unset(unset(cell, "outputs"), "execution_count")
	}
	return n.layout.set(cell, "cell_type", quoted(cellType))
}

// Insert returns the notebook's text with a new cell at index i.
func (n *Notebook) Insert(i int, cellType, source string) (string, error) {
	source, err := n.restoreData(source)
	if err != nil {
		return "", err
	}
	l := n.layout
	cell := l.enclose("{", []string{quoted("metadata") + l.colon + "{}"}, "}", cellDepth)
	cell = n.withType(cell, cellType)
	if n.minor >= firstMinorWithIDs {
		cell = l.set(cell, "id", quoted(n.newID(i, source)))
	}
	cell = l.set(cell, "source", l.lines(source))

	switch {
	case len(n.Cells) == 0:
		return splice(n.text, n.list.start, n.list.end(), l.enclose("[", []string{cell}, "]", listDepth)), nil
	case i == 0:
		at := n.Cells[0].start
		return splice(n.text, at, at, cell+l.separator(listDepth)), nil
	default:
		at := n.Cells[i-1].end()
		return splice(n.text, at, at, l.separator(listDepth)+cell), nil
	}
}

// newID returns an id that no cell has. It is not random, so that an insertion
// which is worked out again after its approval is still the same change.
func (n *Notebook) newID(i int, source string) string {
	seed := source
	if i > 0 {
		seed += n.Cells[i-1].ID
	}
	for number := crc32.ChecksumIEEE([]byte("cell" + seed)); ; number++ {
		id := fmt.Sprintf("%08x", number)
		if !slices.ContainsFunc(n.Cells, func(c Cell) bool { return c.ID == id }) {
			return id
		}
	}
}

// Delete returns the notebook's text without the cell at index i.
func (n *Notebook) Delete(i int) string {
	switch {
	case len(n.Cells) == 1:
		return splice(n.text, n.list.start, n.list.end(), "[]")
	case i == 0:
		return splice(n.text, n.Cells[0].start, n.Cells[1].start, "")
	default:
		return splice(n.text, n.Cells[i-1].end(), n.Cells[i].end(), "")
	}
}
