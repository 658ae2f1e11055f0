package edits

// A Source gives the files that edits are resolved against. If it also has a
// method FS() fs.FS, that tree is searched for paths similar to a missing one.
type Source interface {
	// Load returns what is at name, a clean relative path with slashes. It
	// follows links among the folders, but not one at the end. That nothing
	// is there is no error. For a folder, pipe or device it gives Mode and no
	// Data. To refuse a file, it returns an [*Error] or a [*Refusal].
	Load(name string) (File, error)
}
