//go:build unix

package rootfs

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

const nonblock = unix.O_NONBLOCK

// blocked is false: no open file stands in the way of a rename here.
func blocked(error) bool { return false }

// RealPath returns the absolute path dir with no links in it.
func RealPath(dir string) (string, error) { return filepath.EvalSymlinks(dir) }

// TryLock takes the folder's lock, or returns nil if it is held. The lock is on
// the folder itself, so it leaves no file, and it ends with the process. Every
// folder above is locked shared, so that a root there waits too, and one beside
// this one does not. Goroutines that share f must take turns.
func (f Fs) TryLock() (unlock func(), err error) {
	if err := flock(f.top, unix.LOCK_EX); errors.Is(err, unix.EWOULDBLOCK) {
		return nil, nil
	} else if err != nil {
		return nil, os.NewSyscallError("flock", err)
	}
	for _, dir := range f.above {
		// A folder that cannot be locked at all has no writer to wait for.
		if errors.Is(flock(dir, unix.LOCK_SH), unix.EWOULDBLOCK) {
			f.unlock()
			return nil, nil
		}
	}
	return f.unlock, nil
}

func (f Fs) unlock() {
	for _, dir := range f.above {
		_ = flock(dir, unix.LOCK_UN) // it fails only if there was no lock
	}
	_ = flock(f.top, unix.LOCK_UN)
}

// flock never waits, and so is never interrupted.
func flock(dir *os.File, how int) error {
	conn, err := dir.SyscallConn()
	if err != nil {
		return err
	}
	if closed := conn.Control(func(fd uintptr) { err = unix.Flock(int(fd), how|unix.LOCK_NB) }); closed != nil {
		return os.ErrClosed
	}
	return err
}
