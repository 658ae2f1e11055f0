package rootfs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A kernelRoot has the kernel resolve a whole name, with openat2. An [os.Root]
// takes two system calls for each folder on the way. The kernel is told to stay
// below the top folder, and to follow no link at all.
type kernelRoot struct {
	// top keeps the descriptor from being closed during a call.
	top syscall.RawConn
}

// beneath returns the operations below top, or nil if the kernel is too old for
// them or a sandbox forbids them.
func beneath(top *os.File) operations {
	conn, err := top.SyscallConn()
	if err != nil {
		return nil
	}
	k := kernelRoot{conn}
	fd, err := k.open(".", folderFlags, 0)
	if err != nil {
		return nil
	}
	unix.Close(fd)
	return k
}

const folderFlags = unix.O_PATH | unix.O_DIRECTORY

func (k kernelRoot) open(name string, flag int, perm fs.FileMode) (fd int, err error) {
	closed := k.top.Control(func(top uintptr) { fd, err = openBelow(int(top), name, flag, perm) })
	return fd, cmp.Or(closed, err)
}

func openBelow(dir int, name string, flag int, perm fs.FileMode) (fd int, err error) {
	if len(name) >= unix.PathMax {
		return openInTwoSteps(dir, name, flag, perm)
	}
	if flag&unix.O_PATH == 0 {
		flag |= unix.O_LARGEFILE // unlike openat, openat2 rejects flags that do not apply
	}
	how := unix.OpenHow{Flags: uint64(flag | unix.O_CLOEXEC), Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
	if flag&unix.O_CREAT != 0 {
		how.Mode = uint64(perm.Perm())
	}
	err = uninterrupted(func() (err error) {
		fd, err = unix.Openat2(dir, name, &how)
		return err
	})
	if errors.Is(err, unix.ELOOP) {
		err = unix.ENOTDIR // a link is in the way, as a file might be
	}
	return fd, err
}

// openInTwoSteps opens a name that is too long for one call, as that of a
// temporary file beside a long path can be.
func openInTwoSteps(dir int, name string, flag int, perm fs.FileMode) (int, error) {
	slash := strings.LastIndexByte(name[:unix.PathMax-1], '/')
	if slash < 0 {
		return -1, unix.ENAMETOOLONG
	}
	between, err := openBelow(dir, name[:slash], folderFlags, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(between)
	return openBelow(between, name[slash+1:], flag, perm)
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// inParent makes a system call on the last part of name, in its folder.
func (k kernelRoot) inParent(name string, call func(dir int, base string) error) (err error) {
	parent, base := path.Split(name)
	if base == ".." {
		return unix.EXDEV // as the kernel says of a folder that leads out
	}
	closed := k.top.Control(func(top uintptr) {
		dir := int(top)
		if parent != "" {
			dir, err = openBelow(dir, parent, folderFlags, 0)
			if err != nil {
				return
			}
			defer unix.Close(dir)
		}
		err = uninterrupted(func() error { return call(dir, base) })
	})
	return cmp.Or(closed, err)
}

// inParents is inParent for a call on two names.
func (k kernelRoot) inParents(from, to string, call func(fromDir int, fromBase string, toDir int, toBase string) error) error {
	return k.inParent(from, func(fromDir int, fromBase string) error {
		return k.inParent(to, func(toDir int, toBase string) error { return call(fromDir, fromBase, toDir, toBase) })
	})
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func (k kernelRoot) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	fd, err := k.open(name, flag, perm)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

func (k kernelRoot) Mkdir(name string, perm fs.FileMode) error {
	return pathError("mkdir", name, k.inParent(name, func(dir int, base string) error {
		return unix.Mkdirat(dir, base, uint32(perm.Perm()))
	}))
}

func (k kernelRoot) Remove(name string) error {
	return pathError("remove", name, k.inParent(name, func(dir int, base string) error {
		err := unix.Unlinkat(dir, base, 0)
		if errors.Is(err, unix.EISDIR) {
			return unix.Unlinkat(dir, base, unix.AT_REMOVEDIR)
		}
		return err
	}))
}

func (k kernelRoot) Rename(from, to string) error {
	return pathError("rename", to, k.inParents(from, to, unix.Renameat))
}

func (k kernelRoot) Link(from, to string) error {
	return pathError("link", to, k.inParents(from, to, func(fromDir int, fromBase string, toDir int, toBase string) error {
		return unix.Linkat(fromDir, fromBase, toDir, toBase, 0)
	}))
}

func (k kernelRoot) Lstat(name string) (fs.FileInfo, error) {
	info := &statInfo{name: name}
	err := k.inParent(name, func(dir int, base string) error {
		return unix.Fstatat(dir, base, &info.stat, unix.AT_SYMLINK_NOFOLLOW)
	})
	if err != nil {
		return nil, pathError("lstat", name, err)
	}
	return info, nil
}

// A statInfo is what package os would make of a stat, had it a way to take one.
type statInfo struct {
	name string
	stat unix.Stat_t
}

func (s *statInfo) Name() string       { return path.Base(s.name) }
func (s *statInfo) Size() int64        { return s.stat.Size }
func (s *statInfo) ModTime() time.Time { return time.Unix(s.stat.Mtim.Unix()) }
func (s *statInfo) IsDir() bool        { return s.Mode().IsDir() }
func (s *statInfo) Sys() any           { return &s.stat }

func (s *statInfo) Mode() fs.FileMode {
	mode := fs.FileMode(s.stat.Mode).Perm()
	switch s.stat.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	case unix.S_IFIFO:
		mode |= fs.ModeNamedPipe
	case unix.S_IFSOCK:
		mode |= fs.ModeSocket
	case unix.S_IFBLK:
		mode |= fs.ModeDevice
	case unix.S_IFCHR:
		mode |= fs.ModeDevice | fs.ModeCharDevice
	}
	if s.stat.Mode&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if s.stat.Mode&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if s.stat.Mode&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	return mode
}

// Overwrite moves the file at from over the file at to, as atomically as a rename,
// and reports whether it could. It exchanges the two and deletes the old one,
// because ext4 and btrfs take a rename over a file as a request to write it out.
func (f Fs) Overwrite(from, to string) (moved bool) {
	k, ok := f.ops.(kernelRoot)
	if !ok {
		return false
	}
	err := k.inParents(from, to, func(fromDir int, fromBase string, toDir int, toBase string) error {
		// In this order, the last that a file watcher hears of the target is that it arrived.
		exchange := func() error { return unix.Renameat2(toDir, toBase, fromDir, fromBase, unix.RENAME_EXCHANGE) }
		if err := exchange(); err != nil {
			return err
		}
		err := unix.Unlinkat(fromDir, fromBase, 0)
		if err == nil {
			return nil
		}
		// A folder may have taken the file's place. It goes back, for a rename to refuse.
		if exchange() != nil {
			return nil // the new file is in place, whatever lies beside it
		}
		return err
	})
	return err == nil
}
