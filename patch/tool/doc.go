// Package tool has ready edit tools for an agent. Each is a name, a description,
// a JSON schema that strict function calling accepts, and a handler. None needs
// a vendor's SDK.
//
// Nothing is written that was not approved, and whatever a model sends, it gets
// a [Result] whose message says what was done or how to try again. Every write
// is checked first, backed up, and can be undone. Calls may run in parallel,
// also on one file, and all land.
//
// A call costs what edits.Resolve and fsguard's commit do, and one more dry run.
//
// The promise ends where the host's formatter starts: it may change what was
// approved, and the result shows the files as it left them. Parallel calls land
// in no set order, so one must not depend on another's edits or line numbers.
// The tools and their arguments are listed in docs/tools.md.
package tool
