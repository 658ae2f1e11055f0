// Package notebook shows and edits the cells of a Jupyter notebook, in version 4
// of nbformat.
//
// An edit changes the text of one cell and keeps every other byte, so a notebook
// stays as the program that saved it wrote it.
package notebook

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// blank is what an empty file stands for. VS Code leaves one for a new notebook.
const blank = `{
 "cells": [],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

// A Notebook is a file's text, and where its cells are.
type Notebook struct {
	Cells []Cell

	text string
	// list is the value of "cells", and minor that of "nbformat_minor".
	list   node
	minor  int
	layout layout
}

// A Cell is one cell of a notebook.
type Cell struct {
	Type, Source string
	// ID is empty if the cell has none.
	ID string

	node
	fields object
}

// Is reports whether a file's name is a notebook's.
func Is(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

// Parse reads a notebook. Its error says what is wrong in words for a model.
func Parse(text string) (*Notebook, error) {
	// A file that is cut off should not be blamed for the newline after the cut.
	content := strings.TrimRight(text, " \t\r\n")
	if content == "" {
		return Parse(blank)
	}
	top, err := node{text: content}.object()
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + strings.Count(text[:min(int(broken.ByteOffset), len(text))], "\n")
		return nil, fmt.Errorf("its JSON is broken at line %d: %w", line, broken.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("it %w", err)
	}
	if major := top.get("nbformat").text; major != "4" {
		return nil, fmt.Errorf(`its "nbformat" is %.20s, and only 4 is known`, cmp.Or(major, "missing"))
	}
	n := &Notebook{text: text, list: top.get("cells"), layout: layoutOf(text, top)}
	n.minor, _ = strconv.Atoi(top.get("nbformat_minor").text) // Without one it is 4.0.
	items, err := n.list.array()
	if err != nil {
		return nil, errors.New(`it has no list of "cells"`)
	}
	for i, item := range items {
		cell, err := parseCell(item)
		if err != nil {
			return nil, fmt.Errorf("cell %d %w", i+1, err)
		}
		n.Cells = append(n.Cells, cell)
	}
	return n, nil
}

func parseCell(item node) (Cell, error) {
	fields, err := item.object()
	if err != nil {
		return Cell{}, err
	}
	c := Cell{node: item, fields: fields, Type: fields.text("cell_type"), ID: fields.text("id")}
	if c.Type == "" {
		return c, errors.New(`has no "cell_type"`)
	}
	var ok bool
	c.Source, ok = fields.get("source").multiline()
	// The format allows types of cell from its later versions, with no source.
	if !ok && isKnown(c.Type) {
		return c, errors.New(`has no "source" that is a string or a list of strings`)
	}
	if c.ID == "" {
		// Colab keeps its ids here.
		metadata, _ := fields.get("metadata").object()
		c.ID = metadata.text("id")
	}
	return c, nil
}

func isKnown(cellType string) bool {
	return cellType == Code || cellType == Markdown || cellType == Raw
}
