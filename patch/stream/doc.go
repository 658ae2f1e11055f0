// Package stream applies a model's edits while the model is still writing them.
//
// Each edit is judged as soon as its text is complete, however the input is
// split, and yields an [Event] with its diff. A refused edit does not stop the
// others: the host asks for it again, and feeds the answer to the same stream.
// A live stream writes each edit at once, and a staged one all or nothing at the
// end. A failed check, a cancellation or input that is cut off undoes the whole
// stream. Neither a later edit nor that undoing loses an edit made by hand.
//
// A live stream holds a deletion back until what replaces the file has landed, and
// any stream withdraws edits that prove to be reasoning, or part of an invalid call.
//
// Prose is not kept: memory follows the files touched and the changes made.
// A staged frame costs a stat and time in proportion to its own size, plus a
// hash of the file if it names a new version. A live edit reads and writes its
// file.
//
// The promise ends at a cut that leaves well-formed input, as between two
// frames: a host that knows of one should call [Stream.Abort]. And other
// programs see a live stream's files before the checks have passed them.
// The manual is docs/streaming.md.
package stream
