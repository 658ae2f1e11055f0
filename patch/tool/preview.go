package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/preview"
)

// A Preview follows one call while the model is still writing its arguments. It
// writes nothing, asks nobody, and leaves a session's memory as it is. How the
// arguments are split makes no difference, and its time is linear in them.
//
// It needs no closing, and is not safe for concurrent use.
type Preview struct {
	reader preview.Reader
	hunks  []previewHunk
}

type previewHunk struct {
	first PreviewLine
	lines []edits.Line
}

// A PreviewLine is one line of the diff of an unfinished call. The diff that
// counts is that of the finished call, which may be shorter.
type PreviewLine struct {
	// Path is the file, or "" while the arguments have not named it.
	Path string
	// Hunk counts the call's edits, or its patch's hunks, from 1.
	Hunk int
	// Op is [edits.Keep], [edits.Remove] or [edits.Add]. Lines may be removed
	// after those that replace them, since only later lines show that they are gone.
	Op edits.Op
	// Text has no line ending. It is not escaped for a terminal.
	Text string
	// Number is the line in the file as the call has left it so far; for a removed
	// line, where it was taken out. It is zero if that is not known.
	Number int
	// Restart says to drop the earlier lines of this hunk. They were shown before
	// a key, such as the path, that changes their meaning.
	Restart bool
}

// Preview starts the preview of one call. Give it the pieces of the arguments as
// they arrive, and the whole arguments to [Tool.Call] as always. A tool that
// changes nothing, or that the host has made itself, gives no lines.
func (t Tool) Preview(ctx context.Context) *Preview {
	spec := preview.Tool{Rehearse: func([]byte) (*edits.Plan, error) { return nil, nil }}
	if t.rehearse != nil {
		spec = preview.Tool{
			Name: t.kind, Keys: schemaKeys(t.PlainSchema()), MaxBytes: t.conversation.MaxBytes, AcceptsFixes: t.conversation.Edits.AcceptFixes,
			Rehearse: func(arguments []byte) (*edits.Plan, error) {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				return t.rehearse(ctx, arguments)
			},
		}
	}
	return &Preview{reader: preview.New(spec)}
}

// Add takes the next piece of the arguments, which may end anywhere, and returns
// the lines of the diff that it completes. After a refusal it returns none.
func (p *Preview) Add(piece string) []PreviewLine {
	var lines []PreviewLine
	for _, found := range p.reader.Add(piece) {
		line := PreviewLine(found)
		if line.Restart || line.Hunk > len(p.hunks) {
			p.hunks = append(p.hunks[:line.Hunk-1], previewHunk{first: line})
		}
		hunk := &p.hunks[line.Hunk-1]
		hunk.lines = append(hunk.lines, edits.Line{Op: line.Op, Text: line.Text})
		lines = append(lines, line)
	}
	return lines
}

// Refusal returns nil until the call is certain to be refused, however its
// arguments go on. The host can then stop the model, and answer the call with this
// result. If the call was finished all the same, give it to [Tool.Call], whose
// refusal a session remembers and can amend.
//
// It goes by the files and the session as they are now. Heed it only if every
// earlier call has been run, since one of those may make the file that this edits.
func (p *Preview) Refusal() *Result {
	if refused := p.reader.Refusal(); refused != nil {
		return Report(nil, refused)
	}
	return nil
}

// Diff returns all the lines so far in the form of a unified diff, for showing and
// not for applying. Each hunk counts its lines in the result of those before it,
// and has a bare "@@" if its place is not known. It is not escaped for a terminal.
func (p *Preview) Diff() string {
	var b strings.Builder
	for i, hunk := range p.hunks {
		if path := hunk.first.Path; i == 0 || path != p.hunks[i-1].first.Path {
			fmt.Fprintf(&b, "--- %s\n+++ %[1]s\n", path)
		}
		b.WriteString(hunk.header())
		for _, line := range preview.RemovalsFirst(hunk.lines) {
			b.WriteString(string(line.Op) + line.Text + "\n")
		}
	}
	return b.String()
}

func (h previewHunk) header() string {
	if h.first.Number == 0 {
		return "@@\n"
	}
	lineRange := func(without edits.Op) string {
		start, count := h.first.Number, 0
		for _, line := range h.lines {
			if line.Op != without {
				count++
			}
		}
		if count == 0 {
			start-- // an empty range names the line before it
		}
		return fmt.Sprintf("%d,%d", start, count)
	}
	return "@@ -" + lineRange(edits.Add) + " +" + lineRange(edits.Remove) + " @@\n"
}

// schemaKeys returns the names of the properties in a schema, at any depth.
func schemaKeys(schema json.RawMessage) map[string]bool {
	type node struct {
		Properties map[string]*node
		Items      *node
	}
	keys := map[string]bool{}
	var collect func(*node)
	collect = func(n *node) {
		if n == nil {
			return
		}
		for key, child := range n.Properties {
			keys[key] = true
			collect(child)
		}
		collect(n.Items)
	}
	var root node
	_ = json.Unmarshal(schema, &root) // the tool's own
	collect(&root)
	return keys
}
