package record

// A Purpose is the part of a header that sets a mark, an undo or a redo apart
// from a commit, which has none.
type Purpose struct {
	Kind  Kind `json:"kind,omitempty"`
	Label text `json:"label,omitempty"`
	// Undoes and Redoes are the ids of the entries that this one made undone, and
	// made count again.
	Undoes []string `json:"undoes,omitempty"`
	Redoes []string `json:"redoes,omitempty"`
}

// A Kind says what an entry of the history stands for.
type Kind string

// The kinds of entry. A rewind is an Undo of several commits.
const (
	Commit Kind = ""
	Mark   Kind = "mark"
	Undo   Kind = "undo"
	Redo   Kind = "redo"
)

// Marking returns the purpose of a mark with that label.
func Marking(label string) Purpose { return Purpose{Kind: Mark, Label: text(label)} }
