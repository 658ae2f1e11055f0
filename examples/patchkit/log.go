package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
)

// A history is what log prints as JSON. Both lists have the newest first.
type history struct {
	OK      bool            `json:"ok"`
	Message string          `json:"message"`
	Entries []fsguard.Entry `json:"entries"`
	Marks   []fsguard.Mark  `json:"marks,omitempty"`
}

func (c *command) log(context.Context) int {
	h, code := c.readHistory(), exitDone
	if !h.OK {
		code = exitFault
	}
	if c.json {
		c.out.json(h)
		return code
	}
	lines := h.lines()
	for _, line := range lines {
		c.out.line(line)
	}
	switch {
	case !h.OK:
		c.err.line("patchkit: " + h.Message)
	case h.Message != "":
		c.err.line(h.Message)
	case len(lines) == 0:
		c.err.line("The history is empty.")
	}
	return code
}

// readHistory returns all that can be read, also if some of it cannot.
func (c *command) readHistory() history {
	entries, err := c.kit.Root().Log()
	marks, marksErr := c.kit.Root().Checkpoints().Marks()
	if session := c.options.Guard.History.Session; session != "" {
		entries = slices.DeleteFunc(entries, func(e fsguard.Entry) bool { return e.Session != session })
		marks = slices.DeleteFunc(marks, func(m fsguard.Mark) bool { return m.Session != session })
	}
	h := history{OK: true, Message: c.historyNote(), Entries: append([]fsguard.Entry{}, entries...), Marks: marks}
	if err := errors.Join(err, marksErr); err != nil {
		h.OK, h.Message = false, err.Error()
	}
	return h
}

// lines lists the commits, with the marks between them.
func (h history) lines() []string {
	var lines []string
	entries, marks := h.Entries, h.Marks
	for len(entries) > 0 || len(marks) > 0 {
		if len(entries) == 0 || len(marks) > 0 && marks[0].Time.After(entries[0].Time) {
			lines, marks = append(lines, markLine(marks[0])), marks[1:]
		} else {
			lines, entries = append(lines, commitLine(entries[0])), entries[1:]
		}
	}
	return lines
}

func commitLine(e fsguard.Entry) string {
	line := lineStart(e.ID, e.Time, e.Session) + quote.List(e.Paths, 5)
	if e.Undone {
		line += "  (undone)"
	}
	return line
}

func markLine(m fsguard.Mark) string {
	label := strings.Join(strings.Fields(m.Label), " ")
	return strings.TrimSuffix(lineStart(m.ID, m.Time, m.Session)+"mark: "+quote.Line(label, 200), ": ")
}

func lineStart(id string, at time.Time, session string) string {
	start := fmt.Sprintf("%4s  %s  ", id, at.Local().Format(time.DateTime))
	if session != "" {
		start += "[" + quote.Line(session, 80) + "]  "
	}
	return start
}
