package edits

// A Step is what one edit did. Its Change is an excerpt: the data holds only
// the changed lines and at least three on either side, decoded.
type Step struct {
	Change Change
	// LinesAbove is the number of the file's lines before the excerpt.
	LinesAbove int
}
