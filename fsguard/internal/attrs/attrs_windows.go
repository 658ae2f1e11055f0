package attrs

import (
	"os"

	"golang.org/x/sys/windows"

	"github.com/patchkit/patchkit/fsguard/internal/rootfs"
)

// dacl names the file's discretionary access control list, in its string form.
const dacl = "dacl"

// Read returns the access control list of f, unless it is wholly inherited: a new
// file beside f gets that one anyway.
func Read(f *os.File) (Set, error) {
	descriptor, err := windows.GetSecurityInfo(windows.Handle(f.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return nil, nil // the filesystem has no such lists
	}
	if !isProtected(descriptor) && !hasOwnEntry(descriptor) {
		return Set{}, nil
	}
	return Set{dacl: descriptor.String()}, nil
}

// isProtected reports whether the list is closed to what its folder hands down.
func isProtected(descriptor *windows.SECURITY_DESCRIPTOR) bool {
	control, _, err := descriptor.Control()
	return err == nil && control&windows.SE_DACL_PROTECTED != 0
}

func hasOwnEntry(descriptor *windows.SECURITY_DESCRIPTOR) bool {
	list, _, err := descriptor.DACL()
	if err != nil || list == nil {
		return false
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if windows.GetAce(list, i, &entry) == nil && entry.Header.AceFlags&windows.INHERITED_ACE == 0 {
			return true
		}
	}
	return false
}

// Apply gives the new file f the access control list of set, if that has one.
func (set Set) Apply(f *os.File) error {
	if set[dacl] == "" {
		return nil
	}
	descriptor, err := windows.SecurityDescriptorFromString(set[dacl])
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if isProtected(descriptor) {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	// The handle that package os opens lacks the right to change the list, so this goes by name.
	name, err := rootfs.FinalPath(f)
	if err != nil {
		return err
	}
	err = windows.SetNamedSecurityInfo(name, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, list, nil)
	return os.NewSyscallError("keeping the access control list", err)
}
