//go:build unix

package tree

import (
	"io/fs"
	"syscall"
)

// syncsByName is whether what was opened for reading can be synced.
const syncsByName = true

func (i *Info) addSystem(stat fs.FileInfo) {
	if s, ok := stat.Sys().(*syscall.Stat_t); ok {
		i.Changed = changeTime(s)
		i.Inode, i.Links = s.Ino, uint64(s.Nlink) //nolint:unconvert // its width varies by system
		i.Owner = Owner{true, s.Uid, s.Gid}
	}
}
