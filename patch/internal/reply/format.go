// Package reply finds the patches in a model's reply. It passes over prose and
// reasoning, and hands the input to a format's [Grammar] where a patch starts.
// The grammar consumes the patch whole, so the markers of one format are only
// content inside another. The package knows no format itself.
package reply

import "github.com/patchkit/patchkit/patch/internal/lines"

// A Format describes one way to write edits.
type Format struct {
	Name string
	// Noun is what one patch is called, with its article.
	Noun string
	// Form shows the model how the format is written.
	Form string
	// Starts has the bytes that the first line of a patch can start with, after
	// any indentation.
	Starts string
}

// A Row pairs a format with its grammar.
type Row struct {
	Format *Format
	// New returns the grammar for one scan. It is nil for a variety of another
	// format, which that one's grammar reads.
	New func(*Scan) Grammar
}

// A Grammar reads the patches of one format.
type Grammar interface {
	// Read consumes the patch that starts at the present line, and reports
	// whether there is one. The first byte that is not indentation is at offset i.
	Read(i int) (bool, error)
	// Notice is shown each line outside any patch that is not blank. What is left
	// of a broken edit would pass for prose, so the grammar looks for that.
	Notice(l lines.Line) error
	// End is called at the end of the input, which may be where a patch was
	// about to start.
	End() error
}

// An InlineGrammar also has patches that start in the middle of a line.
type InlineGrammar interface {
	Grammar
	// ReadInline consumes the patch that starts at offset i, where there is a
	// bracket or a quote, and reports whether there is one. If only indentation
	// is before i on its line, leads is set.
	ReadInline(i int, leads bool) (bool, error)
}
