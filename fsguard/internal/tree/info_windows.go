package tree

import (
	"io/fs"
	"syscall"
)

// syncsByName is whether what was opened for reading can be synced.
const syncsByName = false

func (i *Info) addSystem(stat fs.FileInfo) {
	if _, ok := stat.Sys().(*syscall.Win32FileAttributeData); ok {
		i.Changed = i.Modified // a listing gives no better time
	}
}
