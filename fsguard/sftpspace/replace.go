package sftpspace

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/pkg/sftp"

	"github.com/patchkit/patchkit/edits"
)

// A staged change has its new version in a temporary file, unless it is a deletion.
type staged struct {
	edits.Change
	temp string
	// owner is that of the temporary file, if the server tells.
	owner *sftp.FileStat
}

// Replace uploads the new versions, compares the old ones, and only then renames.
// The slow part thus comes before the comparison, and not between it and the renames.
func (w *Workspace) Replace(ctx context.Context, changes []edits.Change) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	client := w.client.Load()
	r := replacement{Workspace: w, client: client}
	err := r.run(ctx, changes)
	if err != nil {
		// What cannot be removed now stays noted for Reconnect.
		_ = w.removeLeftovers(client)
		for _, dir := range slices.Backward(r.madeFolders) {
			_ = client.RemoveDirectory(dir) // it stays if it has a file by now
		}
	}
	return err
}

func (w *Workspace) removeLeftovers(client *sftp.Client) error {
	for len(w.leftovers) > 0 {
		temp := w.leftovers[0]
		if err := client.Remove(temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault("remove", temp, err)
		}
		w.leftovers = w.leftovers[1:]
	}
	return nil
}

// A replacement is one call of Replace.
type replacement struct {
	*Workspace
	client      *sftp.Client
	madeFolders []string
}

func (r *replacement) run(ctx context.Context, changes []edits.Change) error {
	earlier := len(r.leftovers)
	all := make([]staged, len(changes))
	for i, c := range changes {
		all[i].Change = c
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.stage(&all[i]); err != nil {
			return fault("write", c.After.Path, err)
		}
	}
	for _, s := range all {
		old, err := r.compare(s.Before)
		if err == nil {
			err = r.keepOwner(s, old)
		}
		if err != nil {
			return fault("compare", s.Before.Path, err)
		}
	}
	for _, s := range all {
		if err := r.swap(s); err != nil {
			return fault("replace", s.After.Path, err)
		}
	}
	r.leftovers = r.leftovers[:earlier]
	return nil
}

// stage writes the new version beside its place.
func (r *replacement) stage(s *staged) error {
	if !s.After.Exists {
		return nil
	}
	dir := path.Dir(s.After.Path)
	s.temp = r.full(path.Join(dir, ".patchkit-"+rand.Text()))
	r.leftovers = append(r.leftovers, s.temp)
	err := r.put(s)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case s.Before.Exists:
		return edits.Stale // its folder is gone
	}
	if err := r.makeFolder(dir); err != nil {
		return err
	}
	return r.put(s)
}

// makeFolder makes dir, and its missing parents.
func (r *replacement) makeFolder(dir string) error {
	err := r.client.Mkdir(r.full(dir))
	if errors.Is(err, fs.ErrNotExist) && dir != "." {
		if err := r.makeFolder(path.Dir(dir)); err != nil {
			return err
		}
		err = r.client.Mkdir(r.full(dir))
	}
	if err == nil {
		r.madeFolders = append(r.madeFolders, r.full(dir))
	}
	return err
}

func (r *replacement) put(s *staged) error {
	if s.After.Mode&fs.ModeSymlink != 0 {
		return r.client.Symlink(s.After.Data, s.temp)
	}
	file, err := r.client.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	err = r.fill(file, s)
	return errors.Join(err, file.Close())
}

func (r *replacement) fill(file *sftp.File, s *staged) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	s.owner, _ = info.Sys().(*sftp.FileStat)
	// The mode is set first, so that a private file's content is never open to others.
	// Bits that lend rights wait until the owner is settled.
	if info.Mode().Perm() != s.After.Mode.Perm() {
		if err := file.Chmod(s.After.Mode.Perm()); err != nil {
			return err
		}
	}
	if s.After.Data != "" {
		if _, err := file.Write([]byte(s.After.Data)); err != nil {
			return err
		}
	}
	if version, _ := r.client.HasExtension("fsync@openssh.com"); version == "1" {
		return file.Sync()
	}
	return nil
}

// compare returns [edits.Stale] unless want is there. Otherwise it returns the
// file's attributes, if there is one.
func (r *replacement) compare(want edits.File) (*sftp.FileStat, error) {
	name := r.full(want.Path)
	info, err := r.client.Lstat(name)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return nil, err
	case missing == want.Exists:
		return nil, edits.Stale
	case missing:
		return nil, nil
	}
	var data string
	switch {
	case info.Mode()&want.Mode&fs.ModeSymlink != 0:
		data, err = r.client.ReadLink(name)
	case info.Mode() != want.Mode || info.Size() != int64(len(want.Data)):
		return nil, edits.Stale
	case info.Size() > 0:
		data, err = readStart(r.client, name, info.Size())
	}
	if err != nil {
		return nil, err
	}
	if data != want.Data {
		return nil, edits.Stale
	}
	attributes, _ := info.Sys().(*sftp.FileStat)
	return attributes, nil
}

// keepOwner gives the new version the old one's owner, as far as this user may, and
// then its setuid, setgid and sticky bits.
func (r *replacement) keepOwner(s staged, old *sftp.FileStat) error {
	if s.owner == nil || old == nil || !s.Before.Mode.IsRegular() {
		return nil
	}
	if old.UID != s.owner.UID || old.GID != s.owner.GID {
		if r.client.Chown(s.temp, int(old.UID), int(old.GID)) != nil {
			// Most users may give only the group. A lost connection shows at the rename.
			_ = r.client.Chown(s.temp, int(s.owner.UID), int(old.GID))
			return nil
		}
	}
	if s.After.Mode != s.After.Mode.Perm() {
		return r.client.Chmod(s.temp, s.After.Mode)
	}
	return nil
}

func (r *replacement) swap(s staged) error {
	name := r.full(s.After.Path)
	switch {
	case !s.After.Exists:
		return r.client.Remove(name)
	case !s.Before.Exists:
		// The protocol's own rename fails if a file has appeared meanwhile.
		return r.client.Rename(s.temp, name)
	}
	return r.client.PosixRename(s.temp, name)
}
