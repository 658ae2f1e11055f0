// Package sftpspace is a folder on an SFTP server as a [fsguard.Workspace].
//
// A file is replaced by writing a temporary one beside it and renaming that, so
// nobody ever sees half of it. A lost connection is an error for the host, never
// a refusal.
//
// SFTP has no lock. Each file is compared just before the renames, and a change
// that another program makes in those few round trips is lost.
package sftpspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pkg/sftp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// A Workspace is a folder on an SFTP server. It is safe for concurrent use.
type Workspace struct {
	client atomic.Pointer[sftp.Client]
	paths  []string

	// mu lets one Replace run at a time.
	mu sync.Mutex
	// leftovers are temporary files that could not be removed.
	leftovers []string
}

var _ fsguard.Workspace = (*Workspace)(nil)

// New returns the folder dir of the server, which must be able to rename one file
// over another, as OpenSSH can. The client stays the caller's to close.
func New(client *sftp.Client, dir string) (*Workspace, error) {
	if err := checkClient(client); err != nil {
		return nil, err
	}
	resolved, err := client.RealPath(dir)
	if err != nil {
		return nil, fault("open", dir, err)
	}
	info, err := client.Stat(resolved)
	if err != nil {
		return nil, fault("open", dir, err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("sftpspace: %s is not a folder", dir)
	}
	w := &Workspace{paths: []string{resolved}}
	if path.IsAbs(dir) {
		w.paths = slices.Compact([]string{path.Clean(dir), resolved})
	}
	w.client.Store(client)
	return w, nil
}

func checkClient(client *sftp.Client) error {
	if client == nil {
		return errors.New("sftpspace: the client is nil")
	}
	if _, ok := client.HasExtension("posix-rename@openssh.com"); !ok {
		return errors.New("sftpspace: the server lacks posix-rename@openssh.com, so it cannot replace a file atomically")
	}
	return nil
}

// Reconnect goes on with a new client of the same server, and removes the temporary
// files that the lost one left. The guard's next write, or [fsguard.Root.Recover],
// then rolls back a commit that was cut short.
func (w *Workspace) Reconnect(client *sftp.Client) error {
	if err := checkClient(client); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.client.Store(client)
	return w.removeLeftovers(client)
}

// Paths returns the folder's absolute path, as given and as the server resolves it.
func (w *Workspace) Paths() []string { return slices.Clone(w.paths) }

func (w *Workspace) full(name string) string { return path.Join(w.paths[len(w.paths)-1], name) }

// fault names the file that err is about. It returns nil for nil.
func fault(op, name string, err error) error {
	if err == nil {
		return nil
	}
	// Package sftp may report a lost connection as io.EOF, which a reader above
	// would take for the end of a file.
	if errors.Is(err, io.EOF) {
		err = sftp.ErrSSHFxConnectionLost
	}
	return &fs.PathError{Op: "sftp " + op, Path: name, Err: err}
}

// Load returns what is at name.
func (w *Workspace) Load(name string, limit int64) (edits.File, error) {
	client := w.client.Load()
	f := edits.File{Path: name}
	info, err := client.Lstat(w.full(name))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, fault("stat", name, err)
	}
	f.Exists, f.Mode = true, info.Mode()
	switch {
	case f.Mode&fs.ModeSymlink != 0:
		f.Data, err = client.ReadLink(w.full(name))
	case f.Mode.IsRegular():
		f.Data, err = readAll(client, w.full(name), info.Size(), limit)
	}
	return f, fault("read", name, err)
}

// readAll reads a file to its end. It had that size a moment ago, but may have
// been replaced since.
func readAll(client *sftp.Client, name string, size, limit int64) (string, error) {
	for size <= limit {
		data, err := readStart(client, name, size+1)
		if err != nil || int64(len(data)) <= size {
			return data, err
		}
		if size == limit {
			break
		}
		size = min(2*size+4096, limit)
	}
	return "", edits.TooLarge
}

// readStart reads at most n bytes of a file.
func readStart(client *sftp.Client, name string, n int64) (string, error) {
	file, err := client.Open(name)
	if err != nil {
		return "", err
	}
	data := make([]byte, n)
	read, err := file.ReadAt(data, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	// Only a Close that is answered shows that the end was the file's, and not the connection's.
	return string(data[:read]), errors.Join(err, file.Close())
}

// List returns what is in the folder dir.
func (w *Workspace) List(dir string) ([]fsguard.DirEntry, error) {
	infos, err := w.client.Load().ReadDir(w.full(dir))
	if err != nil {
		return nil, fault("list", dir, err)
	}
	entries := make([]fsguard.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = fsguard.DirEntry{Name: info.Name(), Mode: info.Mode(), Size: info.Size()}
	}
	return entries, nil
}

// RemoveEmpty removes dir if it is an empty folder.
func (w *Workspace) RemoveEmpty(dir string) error {
	// The protocol has no code for a folder that is not empty, so look first.
	entries, err := w.List(dir)
	if err != nil || len(entries) > 0 {
		return err
	}
	return fault("remove", dir, w.client.Load().RemoveDirectory(w.full(dir)))
}
