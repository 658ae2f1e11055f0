package sftpspace_test

import (
	"context"
	"fmt"
	"log"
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
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	// A real host calls sftp.NewClient on its SSH connection.
	near, far := net.Pipe()
	server, err := sftp.NewServer(far, sftp.WithServerWorkingDirectory(dir))
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = server.Serve() }()
	client, err := sftp.NewClientPipe(near, near)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	ws, err := sftpspace.New(client, ".")
	if err != nil {
		log.Fatal(err)
	}
	root, err := fsguard.Over(ws, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer root.Close()
	if err := root.WriteFile(context.Background(), "docs/a.txt", []byte("hello\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "docs", "a.txt"))
	fmt.Printf("%s", data)
	// Output: hello
}
