package tool

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// A Page says which part of a file to read. The zero value is its start.
type Page struct {
	// Offset is the first line, from 1, and Limit how many, at most 2,000. In a
	// notebook they count cells.
	Offset, Limit int
	// Column, if set, asks for line Offset alone from that byte on, counting from 1.
	// It is the way to the rest of a very long line.
	Column int
}

// Read returns the tool "read", which shows a page of a file as numbered lines, a
// notebook as cells, or a folder as a list: {"path", "offset", "limit", "column"}.
// It asks nobody, and has the scope of [Options.ReadAllow].
func (s *Session) Read() Tool {
	const description = `Read a text file, or list a folder two levels deep. Each line is shown as its number, a "|", and its exact text; the number and the "|" are not part of the file. ` +
		`A page has at most 2000 lines or 64 KB, and ends with the offset to ask for next. A very long line is cut, with the column to ask for. ` +
		`A notebook (.ipynb) is shown as cells, and offset and limit then count cells.`
	return s.conversation.newTool(toolSpec{
		name: "read", description: description, readOnly: true,
		arguments: schema.Object(
			schema.String("path", `The file or folder, relative to the project root. The root is ".".`),
			schema.Optional(schema.Integer("offset", "The first line to show, from 1. Null is the top.")),
			schema.Optional(schema.Integer("limit", "How many lines to show. Null is a full page.")),
			schema.Optional(schema.Integer("column", "Null, unless a page cut the line at offset and named a column to go on from.")),
		),
		answers: func(ctx context.Context, v schema.Value) *Result {
			return s.ReadFile(ctx, v.Text("path"), Page{v.Int("offset"), v.Int("limit"), v.Int("column")})
		},
	})
}

// ReadFile is the read tool as a Go call. The page is the result's Message.
func (s *Session) ReadFile(ctx context.Context, path string, p Page) *Result {
	return s.conversation.answerRead(ctx, path, func(f *shownFile) (string, error) { return f.page(page.Request(p)) })
}

func (f *shownFile) page(req page.Request) (string, error) {
	isNotebook := notebook.Is(f.path)
	if !isNotebook && f.size > int64(f.conversation.memory.MaxText()) {
		// The memory would not keep the text, so it need not be held at all.
		digest := f.conversation.memory.NewDigest()
		p, err := page.Read(f.given, io.TeeReader(f.File, digest), f.encoding(), req)
		if err != nil {
			return "", err
		}
		f.content = digest.Content(p.Total)
		return f.record(p), nil
	}
	data, err := f.load()
	if err != nil {
		return "", err
	}
	// A broken notebook is refused with the cause. To repair it, its lines can be asked for.
	if isNotebook && f.content.Lines > 0 {
		p, err := f.conversation.cells.show(f.path, f.content.Text, req)
		if err == nil {
			f.inCells = true
			return p.Text, nil
		}
		if _, broken := parseNotebook(f.path, f.content.Text); broken == nil {
			return "", err
		}
		if req.Offset == 0 {
			return "", refusal(edits.Syntax, f.given, asRefusals(err).Refusals[0].Message+` To see its lines, set "offset" to 1.`)
		}
	}
	p, err := page.Read(f.given, strings.NewReader(data), f.encoding(), req)
	if err != nil {
		return "", err
	}
	return f.record(p), nil
}

// record notes which lines a page shows, and returns its text.
func (f *shownFile) record(p *page.Page) string {
	for _, r := range p.Whole {
		f.lines = append(f.lines, linemap.Range{Start: r.First, End: r.Last + 1})
	}
	f.parts = p.Parts
	return p.Text
}

// ReadText returns lines of a file with no numbers, for a framework that numbers
// them itself, and counts them as seen. They are decoded and end in LF. A Count of
// zero is all lines from Start on, and the zero Range is the whole file. An error
// that is an [*edits.Error] is for the model.
func (s *Session) ReadText(ctx context.Context, path string, lines Range) (string, error) {
	isFile := false
	text, notes, err := s.conversation.readPath(ctx, path, func(f *shownFile) (string, error) {
		isFile = true
		return f.text(lines)
	}, 0)
	if refused := asRefusals(err); refused != nil {
		return "", refused
	}
	if err == nil && !isFile {
		return "", page.Refuse(edits.NotRegular, path, "it is a folder. Name a file in it.")
	}
	for _, note := range notes {
		s.conversation.notify(note)
	}
	return text, err
}

func (f *shownFile) text(wanted Range) (string, error) {
	if _, err := f.load(); err != nil {
		return "", err
	}
	first, total := max(wanted.Start, 1), f.content.Lines
	if wanted.Start < 0 || wanted.Count < 0 || first > max(total, 1) {
		return "", page.Refuse(edits.Syntax, f.given, fmt.Sprintf("there are no such lines. They count from 1 to %d.", total))
	}
	count := total - first + 1
	if wanted.Count > 0 {
		count = min(count, wanted.Count)
	}
	f.lines = []linemap.Range{{Start: first, End: first + count}}
	start := skipLines(f.content.Text, 0, first-1)
	return f.content.Text[start:skipLines(f.content.Text, start, count)], nil
}

func skipLines(text string, offset, count int) int {
	for range count {
		offset = align.LineEnd(text, offset)
	}
	return offset
}

// Seen tells the session that a viewer of the host's own has shown the model those
// lines of a file, or all of it if none are given. Data is the whole file as the
// viewer read it, in its own encoding. It fails if the path is out of scope.
func (s *Session) Seen(ctx context.Context, path, data string, lines ...Range) error {
	conv := s.conversation
	if err := conv.memoryLock.acquire(ctx); err != nil {
		return err
	}
	defer conv.memoryLock.release()
	resolved, err := conv.realPath(path)
	if err != nil {
		return fmt.Errorf("tool: the path %q: %w", path, err)
	}
	f := &shownFile{conversation: conv, path: resolved}
	// The memory outlives the call, and must not keep a larger text of the host's alive.
	f.content = conv.memory.ContentOf(strings.Clone(data), f.encoding())
	for _, r := range lines {
		if r.Start < 1 || r.Count < 0 {
			return fmt.Errorf("tool: %d lines from line %d are no range", r.Count, r.Start)
		}
		f.lines = append(f.lines, linemap.Range{Start: r.Start, End: r.Start + min(r.Count, f.content.Lines)})
	}
	if len(lines) == 0 {
		f.lines = []linemap.Range{f.content.All()}
	}
	// The viewer has not told the model what changed, so none of that counts as seen.
	for _, note := range conv.recordShown(f, 0) {
		conv.notify(note)
	}
	return nil
}
