//go:build !linux

package rootfs

import "os"

// beneath returns nil: only Linux resolves a whole name below a folder in one call.
func beneath(*os.File) operations { return nil }

// Idle reports whether it is certain that no process has a file open for
// writing. This system does not tell.
func (Fs) Idle(string) bool { return false }

// Overwrite reports that this system has nothing cheaper than a rename.
func (Fs) Overwrite(_, _ string) (moved bool) { return false }
