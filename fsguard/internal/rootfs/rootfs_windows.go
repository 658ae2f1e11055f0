package rootfs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

const nonblock = 0

// blocked reports whether a scanner or an editor may be holding the file open.
func blocked(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// RealPath returns the absolute path dir with no links in it.
func RealPath(dir string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved, nil
	}
	// To package os a junction is neither a link nor a folder, so EvalSymlinks
	// cannot go through one. The system can.
	f, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer f.Close()
	final, err := FinalPath(f)
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, err
	}
	return strings.TrimPrefix(final, `\\?\`), err
}

// FinalPath returns the path of the open file f, which starts with \\?\.
func FinalPath(f *os.File) (string, error) {
	buf := make([]uint16, windows.MAX_PATH)
	for {
		n, err := windows.GetFinalPathNameByHandle(windows.Handle(f.Fd()), &buf[0], uint32(len(buf)), 0)
		if err != nil {
			return "", os.NewSyscallError("GetFinalPathNameByHandle", err)
		}
		if int(n) < len(buf) {
			return windows.UTF16ToString(buf[:n]), nil
		}
		buf = make([]uint16, n+1)
	}
}

// TryLock takes the folder's lock, or returns nil if it is held. Windows cannot
// lock a folder, so the lock is a kernel object named after it: whoever creates
// the object holds the lock, and the object ends with its last handle.
//
// For nested roots, a writer also holds an object for each folder above, which
// says that there is a writer below. It makes all its objects before it looks for
// those of others, so of two writers at least one sees the other.
func (f Fs) TryLock() (unlock func(), err error) {
	own, err := lockName(f.top)
	if err != nil {
		return nil, err
	}
	const below = "-below"
	var held objects
	if created, err := held.add(own); !created {
		held.release()
		return nil, err
	}
	rivals := []string{own + below}
	for _, dir := range f.above {
		// A folder that has no lock has no writer to wait for.
		if name, err := lockName(dir); err == nil {
			_, _ = held.add(name + below) // it is enough that the object exists
			rivals = append(rivals, name)
		}
	}
	for _, name := range rivals {
		if exists(name) {
			held.release()
			return nil, nil
		}
	}
	return held.release, nil
}

func lockName(dir *os.File) (string, error) {
	var id windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(dir.Fd()), &id); err != nil {
		return "", os.NewSyscallError("GetFileInformationByHandle", err)
	}
	return fmt.Sprintf(`Global\patchkit-%x-%x-%x`, id.VolumeSerialNumber, id.FileIndexHigh, id.FileIndexLow), nil
}

// objects are handles that keep kernel objects in being.
type objects []windows.Handle

// add holds the object of that name, and reports whether it is new.
func (o *objects) add(name string) (created bool, err error) {
	handle, err := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
	if handle != 0 {
		*o = append(*o, handle)
	}
	// Access is denied to an object that another user made.
	if errors.Is(err, windows.ERROR_ALREADY_EXISTS) || errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return false, nil
	}
	return err == nil, os.NewSyscallError("CreateMutex", err)
}

func (o objects) release() {
	for _, handle := range o {
		_ = windows.CloseHandle(handle)
	}
}

func exists(name string) bool {
	handle, err := windows.OpenMutex(windows.SYNCHRONIZE, false, windows.StringToUTF16Ptr(name))
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return err == nil || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}
