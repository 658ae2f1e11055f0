package overlay

import (
	"fmt"

	"golang.org/x/text/encoding"
)

// A Problem is why a path cannot take an edit. Package explain words it.
type Problem struct {
	Cause Cause
	// Path is the other path that some causes name.
	Path string
	// Encoding is the file's, if it has one. Char is a character that it cannot take.
	Encoding encoding.Encoding
	Char     string
}

// A Cause is a kind of [Problem].
type Cause int

// The causes.
const (
	Missing        Cause = iota // nothing is there
	Removed                     // an earlier edit deleted or moved it
	Folder                      // a folder is there
	Special                     // a pipe, socket or device is there
	LinkLeavesRoot              // a link leads out of the root
	LinkLoop                    // links lead in a circle
	LinkOntoTarget              // a link is to be moved to Path, where it leads
	Binary                      // the file has a NUL
	Undecodable                 // the file is not valid in Encoding
	Unencodable                 // the file cannot take Char
	FolderInTheWay              // a file is to be made at the folder Path
	FileInTheWay                // a file is to be made below the file Path
	MoveOntoFile                // a file is to be moved to Path, which has content
	CopyOntoFile                // a file is to be copied to Path, which has content
)

func (p *Problem) Error() string { return fmt.Sprintf("overlay: problem %d", p.Cause) }
