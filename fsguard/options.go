package fsguard

import (
	"cmp"
	"errors"
	"slices"
)

// Options say what may be written, and what must hold afterwards. The zero value
// allows every writable file outside .git, and keeps no history.
type Options struct {
	// Allow, if not empty, lists the only files in scope, and Deny takes files and
	// whole folders out of it. Both are globs from the root, where ** stands for
	// any number of folders. Deny ignores letter case.
	Allow, Deny []string
	// Unprotect lists globs of files that are not denied for being in .git or read-only.
	Unprotect []string
	// MaxFiles and MaxLines, if set, bound the files that a commit changes, and
	// the lines that it adds and removes.
	MaxFiles, MaxLines int
	// MaxFileBytes bounds a file that is read or written. Zero means 256 MiB.
	MaxFileBytes int64
	// History, if set, keeps backups for [Root.Undo].
	History *History
	// Checks judge each change before it is written.
	Checks []Check
	// StrictSyntax makes a refusal of a syntax error that a check would otherwise
	// only tell of in a note.
	StrictSyntax bool
	// Format runs once the files are written, and may change them. Verify runs
	// after that, and may not. If a step fails, the files are restored.
	Format, Verify []Step
	// Advise runs once the commit counts. What its steps find goes to the model
	// as notes, and nothing is rolled back.
	Advise []Step
	// Snapshot refuses a commit if any other file changes while its steps run.
	Snapshot bool
	// Ignore lists globs of files and folders that snapshots leave out, besides
	// what git ignores.
	Ignore []string
	// NoSync gives up surviving a loss of power, which may then leave files empty,
	// for speed. A kill is still survived.
	NoSync bool
}

// History says where backups are kept, and how many. Half of each bound goes
// to the newest entries, and the rest is shared out among the sessions; the newest
// always stays.
type History struct {
	// Dir is a folder used for nothing else, absolute or relative to the root.
	// Empty means ".patchkit".
	Dir string
	// Session names the writer. A root undoes only its own session's commits.
	Session string
	// MaxCount bounds the commits, and apart from them the marks and the undos.
	// Zero means 100.
	MaxCount int
	// MaxBytes bounds their size. Zero means 256 MiB.
	MaxBytes int64
}

const (
	defaultBytes = 256 << 20
	defaultCount = 100
)

// withDefaults returns a checked copy of o with the defaults filled in.
func (o *Options) withDefaults() (Options, error) {
	var s Options
	if o != nil {
		s = *o
	}
	var h History
	if s.History != nil {
		h = *s.History
		s.History = &h
	}
	s.Checks, s.Format, s.Verify = slices.Clone(s.Checks), slices.Clone(s.Format), slices.Clone(s.Verify)
	s.Advise = slices.Clone(s.Advise)
	switch {
	case min(s.MaxFiles, s.MaxLines, h.MaxCount) < 0 || min(s.MaxFileBytes, h.MaxBytes) < 0:
		return s, errors.New("a limit is negative")
	case slices.ContainsFunc(s.Checks, func(c Check) bool { return c == nil }):
		return s, errors.New("a check is nil")
	case slices.ContainsFunc(slices.Concat(s.Format, s.Verify, s.Advise), func(s Step) bool { return s == nil }):
		return s, errors.New("a step is nil")
	}
	s.MaxFileBytes = cmp.Or(s.MaxFileBytes, defaultBytes)
	h.MaxCount, h.MaxBytes = cmp.Or(h.MaxCount, defaultCount), cmp.Or(h.MaxBytes, defaultBytes)
	return s, nil
}
