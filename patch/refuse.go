package patch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// maxQuote is how many bytes of an input line a refusal shows.
const maxQuote = 200

// refusal says that line l of the input has a problem, which completes the
// sentence "line 6 of your input ...", then quotes the line and advises.
func (p *parser) refusal(kind edits.Kind, l line, problem, advice string) *edits.Refusal {
	var b strings.Builder
	if p.file != "" {
		b.WriteString(quote.Path(p.file) + ": line ")
	} else {
		b.WriteString("The text at line ")
	}
	source := "your input"
	if p.within.key != "" {
		source = "the string " + quoted(p.within.key)
	}
	fmt.Fprintf(&b, "%d of %s %s", l.number, source, problem)
	if text := strings.TrimSuffix(l.text, "\r"); strings.TrimSpace(text) != "" {
		b.WriteString(":\n    " + quote.Line(text, maxQuote) + "\n")
	} else {
		b.WriteString(".\n")
	}
	b.WriteString(advice)
	return &edits.Refusal{Kind: kind, Path: strings.Clone(p.file), Line: l.number, Message: b.String()}
}

func (p *parser) syntax(l line, problem, advice string) error {
	return p.refusal(edits.Syntax, l, problem, advice)
}

// truncated refuses the part, opened at l, in which the input stops.
func (p *parser) truncated(l line, part, advice string) error {
	return p.refusal(edits.Truncated, l, "starts "+part+" that is cut off",
		advice+" If your reply was too long, send fewer changes at a time.")
}

func (p *parser) tooManyEdits() error { return p.tooLarge(int64(p.options.MaxEdits), "edits") }

func (p *parser) tooLarge(limit int64, unit string) *edits.Refusal {
	return &edits.Refusal{
		Kind:    edits.TooLarge,
		Line:    p.in.number,
		Message: fmt.Sprintf("Your input has more than %d %s, which is the limit. Send the changes in smaller parts.", limit, unit),
	}
}

// public turns what ended the parser into the caller's error. A failure to
// read comes first: it is the cause of whatever then seemed to be missing.
func (p *parser) public(err error) error {
	failure := p.in.failure()
	refusal, ok := errors.AsType[*edits.Refusal](err)
	switch {
	case errors.Is(failure, errTooLarge):
		refusal = p.tooLarge(p.options.MaxBytes, "bytes")
	case failure != nil:
		return fmt.Errorf("patch: reading the input: %w", failure)
	case !ok:
		return err
	}
	return &edits.Error{Refusals: []*edits.Refusal{refusal}}
}

// quoted puts a word of the input in quotes.
func quoted(word string) string { return `"` + quote.Line(word, 80) + `"` }

func (f Format) noun() string {
	switch f {
	case Edits:
		return "a JSON edit"
	case Codex, SmartPatch:
		return `a "*** Begin Patch" envelope`
	case Unified:
		return "a unified diff"
	case Blocks:
		return "a SEARCH/REPLACE block"
	case Frames:
		return "a frame"
	}
	return "an edit"
}

// form shows the model how the format is written.
func (f Format) form() string {
	switch f {
	case Edits:
		return `Write each edit as JSON: {"path": "dir/file", "old_text": "exact text", "new_text": "its replacement"}`
	case Codex, SmartPatch:
		return "Write the patch like this:\n" + beginPatch + "\n" + updateFile + " dir/file\n@@\n" + sampleHunk + endPatch
	case Unified:
		return "Write each file's diff like this:\n--- a/dir/file\n+++ b/dir/file\n@@ -1,2 +1,2 @@\n" + strings.TrimSuffix(sampleHunk, "\n")
	case Blocks:
		return "Write each block like this:\ndir/file\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE"
	case Frames:
		return "Write each frame on one line, with these six keys:\n" +
			`{"path": "dir/file", "oldStart": 1, "oldLines": ["old"], "newLines": ["new"], "baseSha": "the file's SHA-1", "seq": 1}`
	}
	return `Send a unified diff, a "*** Begin Patch" envelope, SEARCH/REPLACE blocks or JSON edits. ` + Edits.form()
}

const sampleHunk = " unchanged line\n-old line\n+new line\n"

// asRefusal returns the refusal that err is, or nil.
func asRefusal(err error) *edits.Refusal {
	refusal, _ := errors.AsType[*edits.Refusal](err)
	return refusal
}
