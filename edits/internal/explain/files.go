package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// BadPath refuses a path that has no clean form. The reason completes "the path ...".
func (e Edit) BadPath(reason error) string {
	return e.say("the path %v. Give a path relative to the project root, such as src/main.go.", reason)
}

// RootPath refuses a path that names the root.
func (e Edit) RootPath() string {
	return e.say("that is the project root, not a file. Name a file in it.")
}

// Problem words what is wrong with a path. For a file that is missing, similar
// are the paths to suggest.
func (e Edit) Problem(p *overlay.Problem, similar []string) string {
	switch other := quote.Path(p.Path); p.Cause {
	case overlay.Folder:
		return e.say("it is a folder. Name a file in it.")
	case overlay.Special:
		return e.say("it is a pipe, socket or device, not a file. It cannot be changed from here.")
	case overlay.LinkLeavesRoot:
		return e.say("it is a symbolic link that leads out of the project root. Files there cannot be changed from here.")
	case overlay.LinkLoop:
		return e.say("it is a symbolic link in a loop, so it leads to no file.")
	case overlay.LinkOntoTarget:
		return e.say("it is a symbolic link that leads to %s, so moving it there would destroy that file and leave a link to itself. To keep only the file, delete the link.", other)
	case overlay.Binary:
		return e.say("the file is binary (it has a NUL byte), so it cannot be edited as text. It can be deleted or renamed.")
	case overlay.Undecodable:
		return e.say("the file is not valid %v, so an edit would damage it. Leave it, and tell the user.", p.Encoding)
	case overlay.Unencodable:
		return e.unencodable(p)
	case overlay.FolderInTheWay:
		return e.say("%s is a folder. Name a file in it.", other)
	case overlay.FileInTheWay:
		return e.say("%s is a file, so nothing can be created below it. Choose another path.", other)
	case overlay.MoveOntoFile:
		return e.say("it cannot be moved to %s, which exists. Choose another name, or delete that file first.", other)
	case overlay.CopyOntoFile:
		return e.say("it cannot be copied to %s, which exists. Choose another name, or delete that file first.", other)
	}
	return e.missing(p.Cause == overlay.Removed, similar)
}

func (e Edit) unencodable(p *overlay.Problem) string {
	if p.Encoding != nil {
		return e.say("the file is in %v, which has no %q (%+[2]q). Write it another way, such as with an escape sequence.", p.Encoding, p.Char)
	}
	return e.say("the file is not UTF-8 and its encoding is not known, so %q (%+[1]q) cannot be added to it. Use only ASCII in new text, such as an escape sequence.", p.Char)
}

func (e Edit) missing(removed bool, similar []string) string {
	var s string
	switch {
	case removed:
		s = "the file is gone: an earlier change deleted or moved it."
	case len(similar) > 0:
		s = "there is no such file. Did you mean " + quote.List(similar, len(similar)) + "?"
	default:
		s = "there is no such file. Paths are relative to the project root."
	}
	if e.Form == Deletion {
		s += " If it is gone already, leave the deletion out."
	} else if e.Terms.Create != "" {
		s += " To create the file, use " + e.Terms.Create + "."
	}
	if e.Form == Frame {
		s += " A frame creates a file if it names the hash of empty content, " + text.SHA1("") + "."
	}
	return e.say("%s", s)
}

// Exists refuses to create a file with the wanted content over d, which is nil
// if the file is not text.
func (e Edit) Exists(d *text.Document, wanted string) string {
	s := "the file exists and has content, which would be lost."
	if d != nil {
		mayBeEqual := d.Len() <= 2*len(wanted)+len(text.BOM)
		if mayBeEqual && d.Shown(0, d.Size()) == wanted {
			return e.say("the file exists and has exactly this content already. Leave it out.")
		}
		s = fmt.Sprintf("the file exists, and its %s would be lost. It begins:\n%s",
			quote.Count(d.LineCount(), "line"), listing.Listing{First: 1, Last: 8, Size: 700}.Of(d))
	}
	s += "\nTo change the file, send the part to replace and what replaces it. For a new file, choose another name."
	if e.Terms.Delete != "" {
		s += " To start the file afresh, delete it first with " + e.Terms.Delete + "."
	}
	return e.aboutQuoted(e.say("%s", s))
}

// DeletionDiffers refuses a deletion that lists other lines than the file has.
func (e Edit) DeletionDiffers(d *text.Document, listed string) string {
	line := min(place.FirstDifferentLine(listed, d.Shown(0, d.Len())), max(d.LineCount(), 1))
	return e.aboutQuoted(e.say("it deletes the file and lists %s, but the file has %s. The first difference is at line %d:\n%s\n"+
		"If the whole file should go, list all of its lines. Otherwise send a change that removes only some.",
		quote.Count(strings.Count(listed, "\n"), "line"), quote.Count(d.LineCount(), "line"), line,
		listing.Listing{First: line, Last: line + 8, Size: 900}.Of(d)))
}

// FrameOnNoFile refuses a frame that expects lines in a file that does not exist.
func (e Edit) FrameOnNoFile() string {
	return e.say("the file does not exist yet, so a frame for it starts at line 1 and has no old lines.")
}

// LinkOnTheWay refuses a name with a link among its folders that cannot be followed.
func LinkOnTheWay(name string) string {
	return quote.Path(name) + ": a symbolic link on the way leads out of the project root, or in a loop. Choose another path."
}

// FileOnTheWay refuses a name that has a file among its folders.
func FileOnTheWay(name, file string) string {
	return quote.Path(name) + ": " + quote.Path(file) + " is a file, so nothing can be below it. Choose another path."
}
