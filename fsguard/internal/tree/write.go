package tree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/afero"
)

// Put makes a file at name, where nothing may be, with f's content, mode, owner
// and attributes, and syncs it. It returns the mode that the file really has.
func (t *Tree) Put(name string, f File) (fs.FileMode, error) {
	if IsLink(f.Mode) {
		return t.symlink(name, f.Data)
	}
	// Only the kernel knows the umask and the folder's default permissions.
	perm := fs.FileMode(0o600)
	if f.Umask {
		perm = f.Mode.Perm()
	}
	out, err := t.fs.OpenFile(t.full(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return 0, Fault("create", name, err)
	}
	mode, err := t.fill(out, name, f)
	return mode, Fault("write", name, cmp.Or(err, out.Close()))
}

func (t *Tree) fill(out afero.File, name string, f File) (fs.FileMode, error) {
	if err := writeAll(out, f.Data); err != nil {
		return 0, err
	}
	stat, err := out.Stat()
	if err != nil {
		return 0, err
	}
	made := describe(stat)
	if f.Owner.Known && made.Owner.Known && f.Owner != made.Owner {
		owned := t.chown(name, f.Owner)
		if !owned {
			f.Mode &^= Special // it would grant the rights of the wrong user
		}
	}
	if onDisk, ok := out.(*os.File); ok {
		if err := f.Attrs.Apply(onDisk); err != nil {
			return 0, err
		}
	}
	// An access control list among the attributes has changed the mode.
	if !f.Umask && (made.Mode != f.Mode || len(f.Attrs) > 0) {
		if err := t.chmodOpen(out, name, f.Mode); err != nil {
			return 0, err
		}
		stat, err = out.Stat()
		if err != nil {
			return 0, err
		}
		made = describe(stat)
	}
	return made.Mode, t.sync(out)
}

func writeAll(out io.Writer, data string) error {
	n, err := out.Write(Bytes(data))
	if err == nil && n < len(data) {
		return io.ErrShortWrite
	}
	return err
}

// chown reports whether name got its owner. Most users may give only the group.
func (t *Tree) chown(name string, owner Owner) bool {
	if t.fs.Chown(t.full(name), int(owner.UID), int(owner.GID)) == nil {
		return true
	}
	_ = t.fs.Chown(t.full(name), -1, int(owner.GID))
	return false
}

// chmodOpen is chmod that does not look for the name again, where that can be avoided.
func (t *Tree) chmodOpen(f afero.File, name string, mode fs.FileMode) error {
	onDisk, ok := f.(*os.File)
	if !ok {
		return t.chmod(name, mode)
	}
	if err := onDisk.Chmod(mode); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func (t *Tree) chmod(name string, mode fs.FileMode) error {
	if err := t.fs.Chmod(t.full(name), mode&(fs.ModePerm|Special)); !errors.Is(err, errors.ErrUnsupported) {
		return Fault("chmod", name, err)
	}
	return nil
}

func (t *Tree) symlink(name, text string) (fs.FileMode, error) {
	linker, ok := t.fs.(afero.Linker)
	if !ok {
		return 0, Fault("symlink", name, afero.ErrNoSymlink)
	}
	if err := linker.SymlinkIfPossible(text, t.full(name)); err != nil {
		return 0, Fault("symlink", name, err)
	}
	info, err := t.Lstat(name)
	return info.Mode, err
}

// Extend replaces what follows the first size bytes of a file, and syncs it.
func (t *Tree) Extend(name string, size int64, data string) error {
	out, err := t.fs.OpenFile(t.full(name), os.O_WRONLY, 0)
	if err != nil {
		return Fault("open", name, err)
	}
	err = out.Truncate(size)
	if err == nil {
		_, err = out.Seek(size, io.SeekStart) // not every filesystem has a WriteAt that writes
	}
	if err == nil {
		err = writeAll(out, data)
	}
	if err == nil {
		err = t.sync(out)
	}
	return Fault("write", name, cmp.Or(err, out.Close()))
}

// Link gives the file at from the further name to, and reports whether it could.
func (t *Tree) Link(from, to string) bool {
	return t.disk != nil && t.disk.Link(t.full(from), t.full(to)) == nil
}

// Touch sets the time of a file's content to now, if this user may.
func (t *Tree) Touch(name string) {
	now := time.Now()
	_ = t.fs.Chtimes(t.full(name), now, now)
}

// Replace moves the file at from over the file at to.
func (t *Tree) Replace(from, to string) error {
	err := t.fs.Rename(t.full(from), t.full(to))
	if err == nil {
		err = t.confirmGone(from)
	}
	return Fault("replace", to, err)
}

// Overwrite is [Tree.Replace] where a file is known to be at to. Under NoSync it
// also spares the writing out that some filesystems start on their own.
func (t *Tree) Overwrite(from, to string) error {
	if t.NoSync && t.disk != nil {
		moved := t.disk.Overwrite(t.full(from), t.full(to))
		if moved {
			return nil
		}
	}
	return t.Replace(from, to)
}

// confirmGone checks that name is no more, unless the tree is on disk. Some of
// afero's filesystems report success for what they do not implement, and an
// overlay reports a file as missing when it cannot remove it from its base.
func (t *Tree) confirmGone(name string) error {
	if t.disk != nil {
		return nil
	}
	info, err := t.Lstat(name)
	if info.Exists {
		return errors.ErrUnsupported
	}
	return err
}

// Publish moves the file at from to to, unless something is there: that is [fs.ErrExist].
func (t *Tree) Publish(from, to string) error {
	linked := t.Link(from, to)
	if linked {
		return t.Remove(from)
	}
	// Without hard links, a look is the best there is.
	info, err := t.Lstat(to)
	switch {
	case err != nil:
		return err
	case info.Exists:
		return Fault("create", to, fs.ErrExist)
	}
	return t.Replace(from, to)
}

// Remove deletes the file at name, if there is one.
func (t *Tree) Remove(name string) error {
	err := t.fs.Remove(t.full(name))
	if err == nil || absent(err) {
		err = t.confirmGone(name)
	}
	return Fault("remove", name, err)
}

// RemoveAll deletes name and what is below it. It follows no link.
func (t *Tree) RemoveAll(name string) error {
	if t.disk != nil {
		return Fault("remove", name, t.fs.RemoveAll(t.full(name)))
	}
	// Elsewhere the call of that name may do nothing, or go through a link.
	info, err := t.Lstat(name)
	if !info.Exists {
		return err
	}
	if info.Mode.IsDir() {
		names, err := t.Names(name)
		if err != nil {
			return err
		}
		for _, base := range names {
			if err := t.RemoveAll(path.Join(name, base)); err != nil {
				return err
			}
		}
	}
	return t.Remove(name)
}

// RemoveEmpty deletes dir if it is an empty folder.
func (t *Tree) RemoveEmpty(dir string) error {
	if spot, err := t.Peek(dir); err != nil || !spot.Mode.IsDir() {
		return err
	}
	// MemMapFs would remove a full one.
	if names, err := t.Names(dir); err != nil || len(names) > 0 {
		return err
	}
	delete(t.folders, dir)
	return t.Remove(dir)
}

// Mkdir makes a folder with exactly mode or, if that is zero, as the umask has it.
func (t *Tree) Mkdir(dir string, mode fs.FileMode) error {
	perm := cmp.Or(mode.Perm(), fs.ModePerm)
	if mode == 0 && t.disk == nil {
		perm = 0o755
	}
	if err := t.fs.Mkdir(t.full(dir), perm); err != nil || mode == 0 {
		return Fault("mkdir", dir, err)
	}
	if info, err := t.Lstat(dir); err != nil || info.Mode == mode|fs.ModeDir {
		return err
	}
	return t.chmod(dir, mode)
}

// MkdirAll makes dir and its missing parents, and syncs the folders that gained
// one. A link or a file on the way is [fs.ErrExist].
func (t *Tree) MkdirAll(dir string) error {
	spot, err := t.Peek(dir)
	switch {
	case err != nil || spot.Mode.IsDir():
		return err
	case spot.Exists || spot.Blocker != "":
		return Fault("mkdir", cmp.Or(spot.Blocker, dir), fs.ErrExist)
	}
	var gained []string
	here := "."
	for part := range strings.SplitSeq(dir, "/") {
		here = path.Join(here, part)
		if Within(spot.Folder, here) {
			continue
		}
		if err := t.Mkdir(here, 0); err != nil {
			return err
		}
		gained = append(gained, path.Dir(here))
	}
	return t.Sync(gained...)
}

// Sync flushes folders or files, each once. Missing ones are passed over.
func (t *Tree) Sync(names ...string) error {
	if t.NoSync || !syncsByName {
		return nil
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return t.Each(len(names), func(i int) error {
		f, err := t.fs.Open(t.full(names[i]))
		if absent(err) {
			return nil
		}
		if err == nil {
			err = cmp.Or(t.sync(f), f.Close())
		}
		return Fault("sync", names[i], err)
	})
}

func (t *Tree) sync(f afero.File) error {
	if t.NoSync {
		return nil
	}
	// Some filesystems cannot sync a folder, and say so.
	if err := f.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
