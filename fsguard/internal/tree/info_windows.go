package tree

import (
	"io/fs"
	"os"
	"syscall"
)

// syncsByName is whether what was opened for reading can be synced.
const syncsByName = false

func (i *Info) addSystem(stat fs.FileInfo) {
	if _, ok := stat.Sys().(*syscall.Win32FileAttributeData); ok {
		i.Changed = i.Modified // a listing gives no better time
	}
}

// addOpen adds the number of names, which package os does not pass on.
func (i *Info) addOpen(f *os.File) {
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) == nil {
		i.Links = uint64(info.NumberOfLinks)
	}
}
