package rootfs

import (
	"os"

	"golang.org/x/sys/unix"
)

// Idle reports whether it is certain that no process has name open for writing.
// The kernel grants a read lease only then.
func (f Fs) Idle(name string) bool {
	file, err := f.ops.OpenFile(name, os.O_RDONLY|nonblock, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err != nil {
		return false
	}
	// Closing alone is not enough while a forked child shares the descriptor.
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	return err == nil
}
