// Package patchkit applies the edits that a language model writes. An edit lands
// exactly where it was meant, whole or not at all, and a refusal tells the model
// how to get it right on its next try.
//
// This package is only the map. Import what you need:
//
//   - [github.com/patchkit/patchkit/patch/tool] gives an agent its file tools. Start there.
//   - [github.com/patchkit/patchkit/patch] parses a reply into edits.
//   - [github.com/patchkit/patchkit/edits] places them, and gives a plan or a refusal.
//   - [github.com/patchkit/patchkit/diffgen] shows a plan as a diff.
//   - [github.com/patchkit/patchkit/fsguard] writes a plan, and can undo it.
//   - [github.com/patchkit/patchkit/patch/stream] does all of that as tokens arrive.
//
// The optional packages below those are listed in docs/architecture.md.
package patchkit
