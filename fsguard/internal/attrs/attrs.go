// Package attrs carries a file's extended attributes and access control list
// over to the file that replaces it.
package attrs

// A Set maps the names of a file's attributes to their values. Nil says that
// they are not known, and an empty set that the file has none.
type Set map[string]string
