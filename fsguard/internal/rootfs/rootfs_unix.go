//go:build unix

package rootfs

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const nonblock = unix.O_NONBLOCK

// blocked is false: no open file stands in the way of a rename here.
func blocked(error) bool { return false }

// TryLock takes the folder's lock, or returns nil if it is held. The lock is on
// the folder itself, so it leaves no file, and it ends with the process.
func (f Fs) TryLock() (unlock func(), err error) {
	dir, err := f.Root.Open(".")
	if err != nil {
		return nil, err
	}
	fd := int(dir.Fd())
	if err := unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		dir.Close()
		if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
			return nil, nil
		}
		return nil, os.NewSyscallError("flock", err)
	}
	return func() {
		// Closing alone is not enough while a forked child shares the descriptor.
		_ = unix.Flock(fd, unix.LOCK_UN)
		dir.Close()
	}, nil
}
