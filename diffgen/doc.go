// Package diffgen shows what a plan changes: as a diff for tools, as a preview
// for people, and as data. It does no I/O.
//
// [Unified] is exact: git apply and patch -p1 turn it into the planned bytes.
// [Preview] is safe to print on a terminal, and is what to show when asking for
// approval. [Select] narrows a plan to the files or hunks that were approved.
//
// Only the spans that a change names are aligned. The rest of the file is
// scanned, for line numbers, but not split into lines. Time and memory are
// nearly linear on any input. Each span gets the shortest diff there is, unless
// it is over 1 MiB, or adds or removes more than a thousand lines that both
// sides hold; then its diff is still exact but may be longer.
//
// The promise ends where the tools do. Of the permissions, a diff carries only
// whether a file is executable. GNU patch cannot turn a file into a folder or
// the reverse, and git apply takes a diff with no context only with
// --unidiff-zero.
package diffgen

// Options adjust a diff. A nil *Options is the zero value.
type Options struct {
	// Context is the number of unchanged lines shown on either side of a
	// change. Zero means 3; a negative number means none.
	Context int
	// Color gives a preview ANSI colours and highlights the changed words. It
	// is ignored while the environment variable NO_COLOR is set and not empty.
	Color bool
}

func (o *Options) context() int {
	if o == nil || o.Context == 0 {
		return 3
	}
	return max(o.Context, 0)
}
