package lines

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// MaxQuote is how many bytes of an input line a refusal shows.
const MaxQuote = 200

// PrefixAdvice says how the lines of a hunk are written.
const PrefixAdvice = `Start every line of a hunk with a space (unchanged), "-" (removed) or "+" (added).`

// SampleHunk is the body of a hunk, for showing the form of a patch.
const SampleHunk = " unchanged line\n-old line\n+new line\n"

// Refuse says that line l of the input has a problem, which completes the
// sentence "line 6 of your input ...", then quotes the line and advises.
func (in *Reader) Refuse(kind edits.Kind, l Line, problem, advice string) *edits.Refusal {
	var b strings.Builder
	if in.File != "" {
		b.WriteString(quote.Path(in.File) + ": line ")
	} else {
		b.WriteString("The text at line ")
	}
	source := "your input"
	if in.key != "" {
		source = "the string " + Quoted(in.key)
	}
	fmt.Fprintf(&b, "%d of %s %s", l.Number, source, problem)
	if l.Trimmed() != "" {
		b.WriteString(":\n    " + quote.Line(strings.TrimSuffix(l.Text, "\r"), MaxQuote) + "\n")
	} else {
		b.WriteString(".\n")
	}
	b.WriteString(advice)
	return &edits.Refusal{Kind: kind, Path: strings.Clone(in.File), Line: l.Number, Message: b.String()}
}

// Syntax is Refuse for malformed input.
func (in *Reader) Syntax(l Line, problem, advice string) error {
	return in.Refuse(edits.Syntax, l, problem, advice)
}

// Truncated refuses the part, opened at l, in which the input stops.
func (in *Reader) Truncated(l Line, part, advice string) error {
	return in.Refuse(edits.Truncated, l, "starts "+part+" that is cut off",
		advice+" If your reply was too long, send fewer changes at a time.")
}

// BadPrefix refuses lines of hunks that have no valid prefix, all at once, so
// that the model need not find them one try at a time.
func (in *Reader) BadPrefix(first Line, others []Line, moreAdvice string) error {
	return in.Syntax(first, "has an invalid hunk line prefix", ListMore(others)+PrefixAdvice+moreAdvice)
}

// ListMore lists further lines that have the fault of the one just quoted. It
// quotes as many as fit in a refusal, then gives numbers alone, then a count.
func ListMore(others []Line) string {
	const quoteBudget, numberBudget, width = 650, 850, 80
	if len(others) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("These lines have the same fault:")
	for i, l := range others {
		switch {
		case b.Len() < quoteBudget:
			fmt.Fprintf(&b, "\n  line %d: %s", l.Number, quote.Line(strings.TrimSuffix(l.Text, "\r"), width))
		case b.Len() < numberBudget:
			fmt.Fprintf(&b, "\n  line %d", l.Number)
		default:
			fmt.Fprintf(&b, "\n  and %d more, up to line %d\n", len(others)-i, others[len(others)-1].Number)
			return b.String()
		}
	}
	return b.String() + "\n"
}

// Quoted puts a word of the input in quotes.
func Quoted(word string) string { return `"` + quote.Line(word, 80) + `"` }

// AsRefusal returns the refusal that err is, or nil.
func AsRefusal(err error) *edits.Refusal {
	refusal, _ := errors.AsType[*edits.Refusal](err)
	return refusal
}
