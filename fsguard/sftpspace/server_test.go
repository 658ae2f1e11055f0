//go:build unix

package sftpspace_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pkg/sftp"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/sftpspace"
)

var serverProgram = flag.String("sftp-server", "", "test against this program, such as OpenSSH's sftp-server")

// A connection is a client and a server of its own, joined by pipes. It counts the
// requests, and can drop at one of them.
type connection struct {
	client   *sftp.Client
	requests atomic.Int64
	// dropAt, if set, is the number of the request at which the connection drops.
	// With deliver, the server carries it out, and only the reply is lost.
	dropAt  atomic.Int64
	deliver atomic.Bool
	// served is done once the server has stopped.
	served sync.WaitGroup
}

func connect(t *testing.T) *connection {
	t.Helper()
	c := &connection{}
	fromClient, clientOut := io.Pipe()
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	clientIn, toClient := io.Pipe()
	c.served.Go(func() {
		serve(t, serverIn, serverOut)
		serverOut.Close()
	})
	go func() {
		_, _ = io.Copy(toClient, fromServer)
		_, _ = io.Copy(io.Discard, fromServer)
		toClient.Close()
	}()
	go func() {
		c.forward(fromClient, toServer, toClient)
		fromClient.Close()
		toServer.Close()
	}()
	client, err := sftp.NewClientPipe(clientIn, clientOut)
	if err != nil {
		t.Fatal(err)
	}
	c.client = client
	t.Cleanup(c.close)
	return c
}

func (c *connection) close() {
	c.client.Close()
	c.served.Wait()
}

func serve(t *testing.T, in io.Reader, out io.WriteCloser) {
	if *serverProgram != "" {
		cmd := exec.Command(*serverProgram)
		cmd.Stdin, cmd.Stdout = in, out
		if err := cmd.Run(); err != nil {
			t.Error(err)
		}
		return
	}
	server, err := sftp.NewServer(struct {
		io.Reader
		io.WriteCloser
	}{in, out})
	if err == nil {
		err = server.Serve()
	}
	if err != nil {
		t.Error(err)
	}
}

// forward passes on requests, each of which starts with its length.
func (c *connection) forward(from io.Reader, to io.Writer, replies io.Closer) {
	for {
		packet := make([]byte, 4)
		if _, err := io.ReadFull(from, packet); err != nil {
			return
		}
		packet = append(packet, make([]byte, binary.BigEndian.Uint32(packet))...)
		if _, err := io.ReadFull(from, packet[4:]); err != nil {
			return
		}
		drop := c.requests.Add(1) == c.dropAt.Load()
		if drop {
			replies.Close()
		}
		if !drop || c.deliver.Load() {
			_, _ = to.Write(packet)
		}
		if drop {
			return
		}
	}
}

// A tree maps paths to content. Content that starts with "->" is a link.
type tree map[string]string

func (files tree) create(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, data := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(data, "->"); ok {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(data), 0o644))
		}
	}
	return dir
}

func readTree(t *testing.T, dir string) tree {
	t.Helper()
	files, fsys := tree{}, os.DirFS(dir)
	must(t, fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || e.IsDir():
			return err
		case e.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(fsys, name)
			files[name] = "->" + target
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files[name] = string(data)
		return err
	}))
	return files
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) (*connection, *sftpspace.Workspace) {
	t.Helper()
	c := connect(t)
	ws, err := sftpspace.New(c.client, dir)
	must(t, err)
	return c, ws
}

func guard(t *testing.T, ws fsguard.Workspace, o *fsguard.Options) *fsguard.Root {
	t.Helper()
	root, err := fsguard.Over(ws, o)
	must(t, err)
	t.Cleanup(func() { must(t, root.Close()) })
	return root
}
