//go:build !linux

package rootfs

// Idle reports whether it is certain that no process has a file open for
// writing. This system does not tell.
func (Fs) Idle(string) bool { return false }
