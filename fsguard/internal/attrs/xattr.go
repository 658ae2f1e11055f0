//go:build linux || darwin

package attrs

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// posixACL is the attribute in which Linux keeps a file's access control list.
const posixACL = "system.posix_acl_access"

// vouchesForContent reports whether an attribute holds only for the content that
// it was set on. A write in place drops or renews these too.
func vouchesForContent(name string) bool {
	return name == "security.capability" || name == "security.ima" || name == "security.evm"
}

// Read returns the attributes of f that this user may see.
func Read(f *os.File) (Set, error) {
	fd := int(f.Fd())
	names, err := list(fd)
	if err != nil {
		return nil, err
	}
	set := Set{}
	for _, name := range names {
		value, err := fetch(func(buf []byte) (int, error) { return unix.Fgetxattr(fd, name, buf) })
		switch {
		case err == nil && !vouchesForContent(name):
			set[name] = value
		case err != nil && !dispensable(name, err):
			return nil, fmt.Errorf("reading the attribute %s: %w", name, err)
		}
	}
	return set, nil
}

// Apply gives the new file f the attributes of set, as far as this user may.
// Setting an access control list also sets the permissions.
func (set Set) Apply(f *os.File) error {
	if set == nil {
		return nil
	}
	fd := int(f.Fd())
	for name, value := range set {
		if name == posixACL {
			continue // it comes last, since it may take away the right to set the others
		}
		err := unix.Fsetxattr(fd, name, []byte(value), 0)
		if err != nil && !dispensable(name, err) {
			return fmt.Errorf("keeping the attribute %s: %w", name, err)
		}
	}
	return set.applyACL(fd)
}

func (set Set) applyACL(fd int) error {
	if acl, ok := set[posixACL]; ok {
		return os.NewSyscallError("keeping the access control list", unix.Fsetxattr(fd, posixACL, []byte(acl), 0))
	}
	// A new file inherits its folder's default list, which the old file did not have.
	if _, err := unix.Fgetxattr(fd, posixACL, nil); err != nil {
		return nil
	}
	return os.NewSyscallError("removing an inherited access control list", unix.Fremovexattr(fd, posixACL))
}

// dispensable reports whether a write goes on without an attribute that failed
// with err. Never without the list: its mask would become the group's rights.
func dispensable(name string, err error) bool {
	return name != posixACL && unavailable(err)
}

func unavailable(err error) bool {
	return errors.Is(err, os.ErrPermission) || errors.Is(err, errors.ErrUnsupported)
}

func list(fd int) ([]string, error) {
	names, err := fetch(func(buf []byte) (int, error) { return unix.Flistxattr(fd, buf) })
	if unavailable(err) {
		return nil, nil
	}
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 }), os.NewSyscallError("listxattr", err)
}

// fetch calls get for the size of a value, and then for the value.
func fetch(get func(buf []byte) (int, error)) (string, error) {
	size, err := get(nil)
	if err != nil || size == 0 {
		return "", err
	}
	buf := make([]byte, size)
	size, err = get(buf)
	if err != nil {
		return "", err
	}
	return string(buf[:size]), nil
}
