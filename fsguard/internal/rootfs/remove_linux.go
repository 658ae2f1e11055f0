package rootfs

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// RemoveAll is [os.Root.RemoveAll], made quick for a folder of files, such as an
// old entry of the history. Freeing a file's blocks can mean a wait for the disk.
func (f Fs) RemoveAll(name string) error {
	if f.FollowsNoLinks() {
		removed := f.removeFlat(name)
		if removed {
			return nil
		}
	}
	return f.Root.RemoveAll(name)
}

// removeFlat removes the files in a folder, and reports whether the folder could go too.
func (f Fs) removeFlat(name string) (removed bool) {
	dir, err := f.ops.OpenFile(name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return false
	}
	// The folder's own blocks are freed when it is closed, which nobody need wait for.
	defer f.closing.Go(func() { dir.Close() })
	names, err := dir.Readdirnames(-1)
	unlinkAll(int(dir.Fd()), names)
	return errors.Join(err, f.ops.Remove(name)) == nil
}

// unlinkAll removes what it can of names in the folder dir. Many go side by side.
func unlinkAll(dir int, names []string) {
	const workers, fewest = 8, 16
	unlink := func(names []string) {
		for _, name := range names {
			_ = unix.Unlinkat(dir, name, 0) // what stays keeps the folder from being removed
		}
	}
	if len(names) <= fewest {
		unlink(names)
		return
	}
	var all sync.WaitGroup
	for part := range slices.Chunk(names, max(fewest, len(names)/workers+1)) {
		all.Go(func() { unlink(part) })
	}
	all.Wait()
}
