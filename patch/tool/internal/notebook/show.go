package notebook

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

// The most that is shown of one cell, in bytes.
const (
	maxOutputs = 1500
	maxSource  = page.Room - 2*maxOutputs
)

// Show returns a page of cells with their outputs in short. The numbers of the
// request and of the page count cells where they would count lines.
func (n *Notebook) Show(name string, req page.Request) (*page.Page, error) {
	req, err := req.WithDefaults(name)
	if err != nil {
		return nil, err
	}
	p := &page.Page{Total: len(n.Cells)}
	if p.Total == 0 && req.Offset == 1 {
		p.Text = "The notebook has no cells."
		return p, nil
	}
	if req.Offset > p.Total {
		return nil, page.Refuse(edits.Syntax, name, fmt.Sprintf("offset %d is past the end: in a notebook it counts cells, and this one has %d.", req.Offset, p.Total))
	}
	start := max(req.Column-1, 0)
	if length := len(n.Cells[req.Offset-1].shownSource()); start > 0 && start >= length {
		return nil, page.Refuse(edits.Syntax, name, fmt.Sprintf("column %d is past the end of cell %d, whose length is %d.", req.Column, req.Offset, length))
	}

	var b strings.Builder
	number := req.Offset
	for ; number <= p.Total && number < req.Offset+req.Limit; number++ {
		text, shown := n.ShowSource(number-1, start, maxSource)
		text += showOutputs(n.Cells[number-1])
		if b.Len() > 0 && b.Len()+len(text) > page.Room {
			break
		}
		b.WriteString(text)
		p.Record(shown)
	}
	if number <= p.Total {
		fmt.Fprintf(&b, "(The notebook has %d cells. For more, read with offset %d.)\n", p.Total, number)
	}
	p.Text = b.String()
	return p, nil
}

// ShowSource returns the heading of the cell at index i and at most width bytes of
// its source from start, and says which part that is.
func (n *Notebook) ShowSource(i, start, width int) (string, page.Part) {
	c := n.Cells[i]
	source := c.shownSource()
	from, to := page.Cut(source, start, width)
	text := fmt.Sprintf("--- cell %d (%s) ---\n", i+1, quote.Line(c.Type, 40))
	if from < to {
		text += source[from:to] + "\n"
	}
	if to < len(source) {
		text += fmt.Sprintf("(Cell %d is cut: these are bytes %d to %d of %d. For the rest, read with offset %d and column %d.)\n",
			i+1, from+1, to, len(source), i+1, to+1)
	}
	return text, page.Part{Line: i + 1, From: from + 1, To: to, Length: len(source)}
}

// Summary describes the cell in one short line.
func (c Cell) Summary() string {
	first, _, more := strings.Cut(strings.TrimSpace(c.shownSource()), "\n")
	if more {
		first += " …"
	}
	return fmt.Sprintf("(%s) %s", quote.Line(c.Type, 40), cmp.Or(quote.Line(first, 80), "[empty]"))
}

func (c Cell) shownSource() string {
	return strings.ReplaceAll(hideData(c.Source, nil), "\r\n", "\n")
}

// showOutputs returns the start and the end of a cell's outputs, since an error
// or a result comes last.
func showOutputs(c Cell) string {
	outputs, _ := c.fields.get("outputs").array() // Outputs that cannot be read are not shown.
	var b strings.Builder
	for _, output := range outputs {
		fields, _ := output.object()
		if text := strings.TrimRight(outputText(fields), "\r\n"); text != "" {
			b.WriteString(text + "\n")
		}
	}
	text := asOnTerminal(hideData(b.String(), nil))
	if text == "" {
		return ""
	}
	if len(text) > maxOutputs {
		_, headEnd := page.Cut(text, 0, maxOutputs*2/3)
		tailStart, _ := page.Cut(text, len(text)-maxOutputs/3, 0)
		text = fmt.Sprintf("%s\n[%d bytes of output are not shown]\n%s", text[:headEnd], tailStart-headEnd, text[tailStart:])
	}
	return "--- output ---\n" + text
}

func outputText(output object) string {
	switch output.text("output_type") {
	case "stream":
		return output.text("text")
	case "error":
		return output.text("ename") + ": " + output.text("evalue")
	}
	data, _ := output.get("data").object()
	var others []string
	for _, m := range data {
		if m.name != "text/plain" {
			others = append(others, m.name)
		}
	}
	text := data.text("text/plain")
	if len(others) == 0 {
		return text
	}
	return strings.TrimLeft(strings.TrimRight(text, "\n")+"\n", "\n") + "[not shown: " + quote.List(others, 5) + "]"
}

// asOnTerminal drops colour codes, and what a progress bar wrote over.
func asOnTerminal(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		pieces := strings.Split(line[strings.LastIndexByte(line, '\r')+1:], "\x1b[")
		b.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			// A control sequence is its parameters and one final letter.
			piece = strings.TrimLeft(piece, "0123456789;?")
			b.WriteString(piece[min(1, len(piece)):])
		}
		b.WriteByte('\n')
	}
	return b.String()
}
