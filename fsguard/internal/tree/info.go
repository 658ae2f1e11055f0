package tree

import (
	"errors"
	"io/fs"
	"syscall"
)

// Info is what is known of a name without reading it. The zero Info says that
// nothing is there. Two are equal if the filesystem noted no change between.
type Info struct {
	Exists bool
	Mode   fs.FileMode
	Size   int64
	// Modified and Changed are Unix times in nanoseconds, of the content and of
	// anything at all. Changed is zero where the filesystem does not keep it.
	Modified, Changed int64
	Inode, Links      uint64
	Owner             Owner
	// Version is a hash of the content, where no times tell of a change.
	Version uint64
}

// An Owner is a user and a group, if Known.
type Owner struct {
	Known    bool
	UID, GID uint32
}

// Special is the part of a mode that grants rights.
const Special = fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// IsLink reports whether mode is that of a symbolic link.
func IsLink(mode fs.FileMode) bool { return mode&fs.ModeSymlink != 0 }

// IsFile reports whether a regular file or a symbolic link is there.
func (i Info) IsFile() bool { return i.Exists && (i.Mode.IsRegular() || IsLink(i.Mode)) }

// ReadOnly reports whether a regular file is there that has no write bit.
func (i Info) ReadOnly() bool { return i.Exists && i.Mode.IsRegular() && i.Mode&0o222 == 0 }

// describe copies the values, which in memory would change under the caller.
func describe(stat fs.FileInfo) Info {
	if info, ok := stat.Sys().(Info); ok {
		return info
	}
	info := Info{
		Exists:   true,
		Mode:     stat.Mode() & (fs.ModeType | fs.ModePerm | Special),
		Size:     stat.Size(),
		Modified: stat.ModTime().UnixNano(),
	}
	if stat.IsDir() {
		info.Mode |= fs.ModeDir
	}
	info.addSystem(stat)
	return info
}

// Lstat describes name, not following a link at its end.
func (t *Tree) Lstat(name string) (Info, error) {
	stat, showsLinks, err := lstat(t.fs, t.full(name))
	switch {
	case absent(err):
		return Info{}, nil
	case err != nil:
		return Info{}, Fault("stat", name, err)
	case !showsLinks && !inMemory(stat):
		return Info{}, hidesLinks(t.fs)
	}
	return describe(stat), nil
}

// Unshared reports whether it is certain that the file at name has no other name,
// and that no process has it open for writing.
func (t *Tree) Unshared(name string) bool {
	if t.disk == nil {
		return false
	}
	info, err := t.Lstat(name)
	return err == nil && info.Mode.IsRegular() && info.Links == 1 && t.disk.Idle(t.full(name))
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}
