package edits

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/internal/quote"
)

// A Kind is the cause of a refusal. It is an error, for use with [errors.Is].
type Kind string

// The kinds of refusal.
const (
	Syntax         Kind = "syntax"          // the input is malformed
	Truncated      Kind = "truncated"       // the input stops early
	NotFound       Kind = "not_found"       // the old text is not in the file
	Ambiguous      Kind = "ambiguous"       // the edit fits several places
	AlreadyApplied Kind = "already_applied" // the new text is there in place of the old
	NoChange       Kind = "no_change"       // there is nothing to do
	Overlap        Kind = "overlap"         // two changes claim the same text
	Exists         Kind = "exists"          // the file to create has content
	Missing        Kind = "missing"         // the file does not exist
	BadPath        Kind = "path"            // the path is malformed or leaves the root
	Denied         Kind = "denied"          // the host forbids the file
	NotRegular     Kind = "not_regular"     // a folder, pipe or device
	Binary         Kind = "binary"          // the file is not text
	BadEncoding    Kind = "encoding"        // the text does not fit the file's encoding
	Stale          Kind = "stale"           // the file changed meanwhile
	Mismatch       Kind = "mismatch"        // other lines are at the stated place
	TooLarge       Kind = "too_large"       // past a limit or budget
	CheckFailed    Kind = "check"           // a check or verification failed
	Unplanned      Kind = "unplanned"       // verification changed other files
	Declined       Kind = "declined"        // the user said no
)

func (k Kind) Error() string { return string(k) }

// A Refusal says why one edit was not made. Its kind and fields are stable;
// the wording of Message is not.
type Refusal struct {
	Kind    Kind   `json:"kind"`
	Path    string `json:"path"`
	Message string `json:"message"`
	// Edit and Hunk count from 1, and are zero where they do not apply.
	Edit int `json:"edit,omitempty"`
	Hunk int `json:"hunk,omitempty"`
	// Line is the input line of a syntax error, or else the line of the file
	// where the closest region starts.
	Line int `json:"line,omitempty"`
	// Candidates are the lines where an ambiguous edit fits, at most 100.
	Candidates []int `json:"candidates,omitempty"`
	// Fix, sent in place of the refused edit or hunk, does what that meant.
	Fix *Replace `json:"fix,omitempty"`
	// Follows marks a refusal that an earlier one may have caused.
	Follows bool `json:"follows,omitempty"`
	// Seq is the refused frame's, and Hash the SHA-1 of its file at present.
	Seq  *int   `json:"seq,omitempty"`
	Hash string `json:"hash,omitempty"`
	// Confirmable marks an objection to new content, which the model may overrule
	// if it means what it wrote.
	Confirmable bool `json:"confirmable,omitempty"`
}

func (r *Refusal) Error() string { return r.Message }

// Unwrap returns the kind.
func (r *Refusal) Unwrap() error { return r.Kind }

// An Error is every refusal of one call. Its text is for the model, unchanged,
// and stays under 16 KB. An error of any other type is for the host.
type Error struct {
	Refusals []*Refusal `json:"refusals"`
	// Written lists the files that were changed all the same, as in a live stream.
	Written []string `json:"written,omitempty"`
	// Notes say what happened besides the refusal, such as the rollback of a
	// commit that a crash had left unfinished.
	Notes []string `json:"notes,omitempty"`
}

// Sizes of refusal texts, in bytes.
const (
	maxMessage = explain.MaxMessage
	maxReport  = 15000
)

func (e *Error) Error() string {
	var b strings.Builder
	if len(e.Notes) > 0 {
		b.WriteString(quote.Clip(strings.Join(e.Notes, "\n\n"), 2*maxMessage) + "\n\n")
	}
	switch {
	case len(e.Written) > 0:
		b.WriteString("Changes were written to " + quote.List(e.Written, 20) + ", but not all that you sent.")
	case len(e.Notes) > 0:
		b.WriteString("Nothing of this call was written.")
	default:
		b.WriteString("Nothing was written.")
	}
	retry := false
	for i, r := range e.Refusals {
		retry = retry || r.Kind != Declined && r.Kind != NoChange
		message := quote.Clip(r.Message, maxMessage)
		if b.Len()+len(message) > maxReport {
			fmt.Fprintf(&b, "\n\n%d more refusals are not shown.", len(e.Refusals)-i)
			break
		}
		b.WriteString("\n\n" + message)
	}
	switch {
	case retry && len(e.Written) > 0:
		b.WriteString("\n\nSend only the refused changes again, corrected.")
	case retry:
		b.WriteString("\n\nCorrect this and send everything again, including the changes that were not refused.")
	}
	return b.String()
}

// Unwrap returns the refusals.
func (e *Error) Unwrap() []error {
	errs := make([]error, len(e.Refusals))
	for i, r := range e.Refusals {
		errs[i] = r
	}
	return errs
}

// refuseList returns the refusal of a list as a whole.
func refuseList(kind Kind, message string) *Error {
	return &Error{Refusals: []*Refusal{{Kind: kind, Message: message}}}
}
