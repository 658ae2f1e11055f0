package diffgen

import (
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// heading says what happens to the file, and all that its hunks cannot show.
func (s *section) heading() string {
	before, after := s.change.Before, s.change.After
	var text string
	switch {
	case !before.Exists:
		text = "create " + visiblePath(after.Path)
	case !after.Exists:
		text = "delete " + visiblePath(before.Path)
	case before.Path != after.Path:
		text = "rename " + visiblePath(before.Path) + " -> " + visiblePath(after.Path)
	default:
		text = "edit " + visiblePath(after.Path)
	}
	if remarks := s.remarks(); len(remarks) > 0 {
		text += " (" + strings.Join(remarks, ", ") + ")"
	}
	return text
}

func (s *section) remarks() (remarks []string) {
	before, after := s.change.Before, s.change.After
	// both describes the sides that exist, once if they agree.
	both := func(describe func(edits.File) string) string {
		switch from, to := describe(before), describe(after); {
		case !after.Exists:
			return from
		case !before.Exists || from == to:
			return to
		default:
			return from + " -> " + to
		}
	}
	switch {
	case isLink(before) || isLink(after):
		remarks = append(remarks, both(kind))
	case !before.Exists && after.Mode&0o111 != 0:
		remarks = append(remarks, "executable")
	case before.Exists && after.Exists && before.Mode != after.Mode:
		remarks = append(remarks, "mode "+both(func(f edits.File) string { return f.Mode.String() }))
	}
	switch {
	case s.binary && before.Data == after.Data:
		remarks = append(remarks, "binary, same content")
	case s.binary:
		remarks = append(remarks, "binary, "+both(func(f edits.File) string { return strconv.Itoa(len(f.Data)) })+" bytes")
	case before.Data == "" && after.Data == "":
		remarks = append(remarks, "empty")
	case s.crlf:
		remarks = append(remarks, "CRLF")
	case s.crOnly:
		remarks = append(remarks, "CR line endings")
	}
	return remarks
}

func kind(f edits.File) string {
	switch {
	case isLink(f):
		return "symbolic link"
	case f.Mode&0o111 != 0:
		return "executable file"
	}
	return "file"
}

// visiblePath quotes a name with spaces, which could pass for more of the heading.
func visiblePath(name string) string {
	name = strings.ReplaceAll(quote.Visible(name), "\t", "<U+0009>")
	if strings.ContainsAny(name, ` "`) {
		return strconv.Quote(name)
	}
	return name
}
