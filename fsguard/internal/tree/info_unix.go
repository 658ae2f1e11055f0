//go:build unix

package tree

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// syncsByName is whether what was opened for reading can be synced.
const syncsByName = true

func (i *Info) addSystem(stat fs.FileInfo) {
	switch s := stat.Sys().(type) {
	case *syscall.Stat_t:
		i.Changed, i.Owner = changeTime(s), Owner{true, s.Uid, s.Gid}
		i.Inode, i.Links = s.Ino, uint64(s.Nlink) //nolint:unconvert // its width varies by system
	case *unix.Stat_t:
		i.Changed, i.Owner = s.Ctim.Nano(), Owner{true, s.Uid, s.Gid}
		i.Inode, i.Links = s.Ino, uint64(s.Nlink) //nolint:unconvert // its width varies by system
	}
}

// addOpen adds what only an open file tells, which here is nothing.
func (*Info) addOpen(*os.File) {}
