package preview

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/text"
)

// A textReader reads a body that is plain new text, and compares it with its site.
type textReader struct {
	*call
	site    site
	aligner *aligner
}

func (c *call) readText(b *body) *textReader {
	r := &textReader{call: c}
	r.site = r.findSite(b, c.lexer.endingWith(placeholder))
	r.aligner = newAligner(r.site)
	c.output.startHunk(r.site.path, r.site.line)
	return r
}

// findSite rehearses the edit with ending in place of its body and all after it.
// Without a plan, the site is only what the arguments say.
func (r *textReader) findSite(b *body, ending []byte) site {
	given := site{path: b.path, old: b.old}
	if !b.ready || !r.rehearser.due(r.lexer.pos) {
		return given
	}
	refusable := b.refusable
	// Whether such old text matches can depend on the new text.
	if r.tool.AcceptsFixes || strings.Contains(b.old, "\r") || strings.Contains(b.old, text.BOM) {
		refusable = slices.DeleteFunc(slices.Clone(refusable), func(k edits.Kind) bool { return k == edits.NotFound || k == edits.Ambiguous })
	}
	plan := r.rehearser.judge(ofPlaceholder(refusable), r.lexer.input[:r.edit.bodyStart], ending)
	if b.form == cellSource || !r.earlierIsKnown {
		return given
	}
	if found, ok := locate(plan, r.earlier, b.form); ok {
		return found
	}
	return given
}

func (r *textReader) line(t token) { r.output.add(r.aligner.line(t.text)...) }

func (r *textReader) end(t token) { r.output.add(r.aligner.end(t.text)...) }

func (r *textReader) reread(b *body, whole string, editEnd int) {
	after := r.lexer.input[r.edit.bodyEnd:editEnd]
	found := r.findSite(b, slices.Concat([]byte(placeholder+`"`), after, r.lexer.brackets()))
	if found == r.site {
		return
	}
	r.output.restartHunk(found.path, found.line)
	r.output.add(newAligner(found).end(whole)...)
}
