package sftpspace_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/pkg/sftp"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/sftpspace"
)

func Example() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	// A real host calls sftp.NewClient on its SSH connection.
	near, far := net.Pipe()
	server, err := sftp.NewServer(far, sftp.WithServerWorkingDirectory(dir))
	if err != nil {
		panic(err)
	}
	go func() { _ = server.Serve() }()
	client, err := sftp.NewClientPipe(near, near)
	if err != nil {
		panic(err)
	}
	defer client.Close()

	ws, err := sftpspace.New(client, ".")
	if err != nil {
		panic(err)
	}
	root, err := fsguard.Over(ws, nil)
	if err != nil {
		panic(err)
	}
	defer root.Close()
	if err := root.WriteFile(context.Background(), "docs/a.txt", []byte("hello\n"), 0o644); err != nil {
		panic(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "docs", "a.txt"))
	fmt.Printf("%s", data)
	// Output: hello
}
