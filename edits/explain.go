package edits

// An explainer holds what refusals may spend and share. Success never touches it.
type explainer struct {
	refused int      // refusals so far
	paths   []string // the source's files, once one was missing
}

// maxExplained is how many refusals of a list are explained in full; the text
// of an Error has no room for more.
const maxExplained = 32

// explains reports whether one more refusal, after those of earlier edits and
// the given number of this edit's, is worth the work.
func (x *explainer) explains(refused int) bool { return x.refused+refused < maxExplained }

// A miss is old text that is not in the file.
type miss struct {
	reading
	hunk    *hunk
	refused int               // the Update's refusals so far
	several bool              // the edit states a count, which no one fix can meet
	allows  func(extent) bool // whether the hunk's anchors let it go there
}

// A correction is a fix that the host has asked to have applied.
type correction struct {
	reading
	at extent
}

func (j *job) notFound(_ *document, m miss) (*Refusal, *correction) {
	if m.hunk != nil {
		return j.refuseHunk(m.hunk, NotFound, "its old lines are not in the file."), nil
	}
	return j.refuse(NotFound, j.words().Old+" is not in the file."), nil
}

func (j *job) noAnchor(_ *document, h *hunk, anchor string, _ int) *Refusal {
	return j.refuseHunk(h, NotFound, "no line has its anchor, "+anchor)
}
