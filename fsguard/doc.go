// Package fsguard writes an [edits.Plan] to a tree of files: all of it or none,
// only inside the root and the scope that the host allows, and only over the
// content that the plan was made from.
//
// A [Root] is also the [edits.Source] that a plan is resolved against. The host
// may add checks, a formatter, verification and a history to undo from; see
// [Options]. A refusal is an [*edits.Error], whose text is for the model. Any
// other error is for the host.
//
// A commit takes time in proportion to the size of its files, and holds no copy
// of them. It syncs each new file and each changed folder once, many at a time.
//
// The promise ends at a program that writes without the lock in the instant
// between the last comparison and the rename, and at a filesystem whose locks,
// renames or syncs are not what they claim, as on some networks. A reader may see
// a plan half written, but never half a file.
package fsguard
