// Package retract lets a user of patch.Scan that can undo edits hear when the
// input takes some back. Any other user gets a refusal at that point.
package retract

import (
	"errors"
	"io"

	"github.com/patchkit/patchkit/edits"
)

// A Reader is the input of such a user. Its functions are called by the scan,
// in order with what it yields.
//
// With a Reader, the scan reads on after a syntax error, without yielding, since
// the faulty text may yet turn out to be reasoning.
type Reader struct {
	io.Reader
	// All says that every edit and error so far was part of the model's
	// reasoning. The scan goes on.
	All func()
	// Call says that the last n edits belong to a JSON call or a diff that is
	// invalid as a whole. The error that says why is yielded next.
	Call func(n int)
}

// Final reports whether err, which a scan yielded, drops the input after it.
// Every error does but the refusal of a single frame.
func Final(err error) bool {
	_, oneFrame := errors.AsType[*frameError](err)
	return !oneFrame
}

// OneFrame marks the refusal of a frame, after which the scan goes on.
func OneFrame(refused *edits.Error) error { return &frameError{refused} }

type frameError struct{ refused *edits.Error }

func (e *frameError) Error() string { return e.refused.Error() }
func (e *frameError) Unwrap() error { return e.refused }
