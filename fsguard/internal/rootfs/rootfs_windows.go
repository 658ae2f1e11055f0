package rootfs

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

const nonblock = 0

// blocked reports whether a scanner or an editor may be holding the file open.
func blocked(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// TryLock takes the folder's lock, or returns nil if it is held. Windows cannot
// lock a folder, so the lock is a kernel object named after it: whoever creates
// the object holds the lock, and the object ends with its last handle.
func (f Fs) TryLock() (unlock func(), err error) {
	dir, err := f.Root.Open(".")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	var id windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(dir.Fd()), &id); err != nil {
		return nil, os.NewSyscallError("GetFileInformationByHandle", err)
	}
	name := fmt.Sprintf(`Global\patchkit-%x-%x-%x`, id.VolumeSerialNumber, id.FileIndexHigh, id.FileIndexLow)
	object, err := windows.CreateMutex(nil, false, windows.StringToUTF16Ptr(name))
	release := func() { _ = windows.CloseHandle(object) }
	switch {
	case err == nil:
		return release, nil
	case errors.Is(err, windows.ERROR_ALREADY_EXISTS):
		release()
		return nil, nil
	case errors.Is(err, windows.ERROR_ACCESS_DENIED): // another user made it
		return nil, nil
	}
	return nil, os.NewSyscallError("CreateMutex", err)
}
