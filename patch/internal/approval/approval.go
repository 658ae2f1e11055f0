// Package approval words the refusal of a change that was not approved, for tools
// and streams alike.
package approval

import (
	"errors"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// maxReason is the most bytes of a reason that the model is shown.
const maxReason = 1500

// Declined returns an [*edits.Error] that gives the model an approver's reason,
// which may be nil.
func Declined(reason error) error {
	message := "The change was not approved. Do not send it again as it is: ask the user what they want."
	// NoChange is no reason: it is how diffgen.Select says that no part was kept.
	if reason != nil && reason.Error() != "" && !errors.Is(reason, edits.NoChange) {
		message = "The change was not approved: " + quote.Clip(reason.Error(), maxReason)
	}
	return &edits.Error{Refusals: []*edits.Refusal{{Kind: edits.Declined, Message: message}}}
}
