// Package tool gives an agent its file tools. Each is a name, a description, a
// JSON schema that strict function calling accepts, and a handler. None needs a
// vendor's SDK.
//
// Start with a [Session], which is one model's conversation:
//
//	kit, err := tool.Open(dir, approve, nil)
//	chat := kit.Session(id)
//	for _, t := range chat.Tools() { // read, edit, write, replace_lines, notebook_edit, amend
//		register(t.Name, t.Description, t.Schema, t.Call)
//	}
//
// A session remembers, by content, what its model has seen. It carries line
// numbers through other people's changes, tells the model of those, and never
// overwrites lines that the model has not seen. After a refusal the model sends
// only the correction. A host with schemas of its own has the same as Go calls,
// such as [Session.ReadFile] and [Session.Apply].
//
// Nothing is written that the [Approver] has not approved, and whatever a model
// sends, it gets a [Result] whose message says what was done or how to try again.
// Every write is checked first, backed up, and can be undone. Calls may run in
// parallel, also on one file, and all land.
//
// The promise ends where the host's formatter starts: it may change what was
// approved, and the result shows the files as it left them. Parallel calls land
// in no set order, so one must not depend on another's edits; a [Turn] keeps their
// line numbers apart. The tools and their arguments are listed in docs/tools.md.
package tool
