// Package edits places a model's edits in files, exactly or not at all.
//
// [Resolve] turns a list of edits into a [Plan], and writes nothing. Old text
// must match to the character, and in one place. Only what a model cannot see
// is exempt: CRLF against LF, a byte order mark and a missing final newline
// neither refuse an edit nor change. Any other near miss is an [Error], whose
// text shows the model the file's lines and, where it is safe, the edit to send.
//
// Resolving costs about one pass over each file and one copy of it, however
// many edits there are. A [Resolver] cannot see the edits to come, so it pays a
// search for each old text that holds no rare whole line. Refusals are explained
// within a fixed budget that success never touches.
//
// The promise ends at the text: a match that is unique is taken to be the one
// that was meant. What may be read is up to the [Source], and a file can change
// after it was loaded; package fsguard sees to both.
package edits
