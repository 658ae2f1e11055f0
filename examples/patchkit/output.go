package main

import (
	"bytes"
	"io"
	"os"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// An output gives a program exact text, and a terminal nothing that it would obey.
type output struct {
	w               io.Writer
	terminal, color bool
	// failure is the first error of a write.
	failure error
	encoded bytes.Buffer
}

func outputTo(f *os.File) *output {
	terminal := isTerminal(f)
	color := terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && showsColor(f)
	return &output{w: f, terminal: terminal, color: color}
}

// raw writes text as it is.
func (o *output) raw(text string) {
	if o.failure == nil {
		_, o.failure = io.WriteString(o.w, text)
	}
}

func (o *output) write(text []byte) {
	if o.failure == nil {
		_, o.failure = o.w.Write(text)
	}
}

// line writes text, which may hold anything, and a newline.
func (o *output) line(text string) {
	if o.terminal {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = quote.Visible(line)
		}
		text = strings.Join(lines, "\n")
	}
	o.raw(text + "\n")
}

func (o *output) notes(notes []string) {
	for _, note := range notes {
		o.line("Note: " + note)
	}
}

func (o *output) style() *diffgen.Options { return &diffgen.Options{Color: o.color} }

func (o *output) preview(plan *edits.Plan) { o.raw(diffgen.Preview(plan, o.style())) }

// diff writes the git diff of one file.
func (o *output) diff(text string) {
	if !o.terminal {
		o.raw(text)
		return
	}
	var b strings.Builder
	inHeader := true
	for line := range strings.Lines(text) {
		inHeader = inHeader && line[0] != '@'
		shown := quote.Visible(strings.TrimSuffix(line, "\n"))
		if style := lineStyle(line[0], inHeader); o.color && style != "" {
			shown = "\x1b[" + style + "m" + shown + "\x1b[0m"
		}
		b.WriteString(shown + "\n")
	}
	o.raw(b.String())
}

// lineStyle returns the ANSI style that a preview gives the same kind of line.
func lineStyle(prefix byte, inHeader bool) string {
	switch {
	case inHeader:
		return "1"
	case prefix == '-':
		return "31"
	case prefix == '+':
		return "32"
	case prefix == '@':
		return "36"
	}
	return ""
}
